//! How the threads of one jump hand work to each other.
//!
//! A thread with nothing to do says that it is idle. The next thread that has a batch of misses hands
//! it half, and from then on treats them like any result that somebody else is computing: it finds them
//! in the memo. A thread that waits for a result of level k takes only work below level k, so waits always
//! lead downward and cannot form a cycle.

use crate::engine::heap::Slot;
use crate::pattern::node::Quadrants;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// Squares of one level whose memo entries the holder must publish.
#[derive(Default)]
pub(crate) struct Batch {
    pub squares: Vec<Quadrants>,
    pub slots: Vec<Slot>,
}

/// Seat states. Any higher value means that the thread wants work below that level.
const BUSY: usize = 0;
const RECEIVING: usize = 1;
const RECEIVED: usize = 2;

#[derive(Default)]
#[repr(align(128))]
struct Seat {
    state: AtomicUsize,
    /// A level and its batch. The state decides whose turn it is, so the lock is never contended.
    mailbox: Mutex<(usize, Batch)>,
}

#[derive(Default)]
#[repr(align(128))]
struct Flag(AtomicBool);

pub(crate) struct Handoff {
    pause: Flag,
    seats: Vec<Seat>,
    pub is_sharing: bool,
}

/// A thread looks at this many seats for each batch, so that the cost does not grow with the team.
const SEATS_TRIED: usize = 4;

impl Handoff {
    pub fn new(size: usize) -> Self {
        Self {
            pause: Flag::default(),
            seats: (0..size).map(|_| Seat::default()).collect(),
            is_sharing: false,
        }
    }

    /// Asks every thread to return, so that tables can be changed.
    pub fn pause(&self) {
        self.pause.0.store(true, Relaxed);
    }

    pub fn resume(&mut self, is_sharing: bool) {
        (self.pause, self.is_sharing) = (Flag::default(), is_sharing);
    }

    #[inline(always)]
    pub fn is_paused(&self) -> bool {
        self.pause.0.load(Relaxed)
    }

    /// Gives the second half of `batch` to an idle thread, if there is one. `cursor` goes round the seats.
    #[inline]
    pub fn share(&self, level: usize, batch: &mut Batch, cursor: &mut usize) {
        for _ in 0..SEATS_TRIED.min(self.seats.len()) {
            *cursor = if *cursor + 1 >= self.seats.len() { 0 } else { *cursor + 1 };
            let seat = &self.seats[*cursor];
            let ceiling = seat.state.load(Relaxed);
            if ceiling > level
                && batch.squares.len() > 1
                && seat.state.compare_exchange(ceiling, RECEIVING, Acquire, Relaxed).is_ok()
            {
                let kept = batch.squares.len().div_ceil(2);
                let mut mailbox = seat.mailbox.lock().expect("no thread panics while it holds a mailbox");
                mailbox.0 = level;
                mailbox.1.squares.extend(batch.squares.drain(kept..));
                mailbox.1.slots.extend(batch.slots.drain(kept..));
                drop(mailbox);
                seat.state.store(RECEIVED, Release);
            }
        }
    }

    /// Waits for work below `ceiling` until `is_over`, or a pause, or until some arrives for `take`.
    pub fn wait(
        &self,
        seat: usize,
        ceiling: usize,
        mut is_over: impl FnMut() -> bool,
        take: impl FnOnce(usize, &mut Batch),
    ) {
        const SPINS_BEFORE_YIELDING: u32 = 200;
        let Seat { state, mailbox } = &self.seats[seat];
        state.store(ceiling, Release);
        let mut spins = 0;
        while state.load(Acquire) != RECEIVED {
            if (self.is_paused() || is_over())
                && state.compare_exchange(ceiling, BUSY, Relaxed, Relaxed).is_ok()
            {
                return;
            }
            // With more threads than cores, the one that we wait for may need this core.
            if spins < SPINS_BEFORE_YIELDING {
                spins += 1;
                std::hint::spin_loop();
            } else {
                std::thread::yield_now();
            }
        }
        let (level, batch) = &mut *mailbox.lock().expect("no thread panics while it holds a mailbox");
        take(*level, batch);
        state.store(BUSY, Relaxed);
    }
}

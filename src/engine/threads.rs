//! The threads of a universe. None but the caller's exists until some job is large enough to share.

use crate::budget::{Budget, Reservation};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

/// A thread's stack, with the freed memory that the allocator keeps back for it.
const BYTES_PER_THREAD: usize = 768 << 10;
/// A pass over a table has no more pieces than this, because a piece of a collection needs a bit for each node.
const MAX_PIECES: usize = 16;

/// Clones share one pool.
#[derive(Clone)]
pub(super) struct Threads {
    budget: Budget,
    least_piece: usize,
    pool: Arc<OnceLock<Option<(ThreadPool, Reservation)>>>,
}

impl Threads {
    /// See `Tuning::least_piece`.
    pub fn new(budget: &Budget, least_piece: usize) -> Self {
        Self { budget: budget.clone(), least_piece, pool: Arc::default() }
    }

    /// How many threads the pool has, or would have. They may take an eighth of the memory.
    pub fn count(&self) -> usize {
        let wanted = self.budget.given().thread_count();
        if wanted <= 2 {
            wanted
        } else {
            wanted.min(self.budget.memory().usable_bytes() / 8 / BYTES_PER_THREAD).max(2)
        }
    }

    /// Starts the threads on first use. There is no pool for a single thread, or if the system refuses more.
    pub fn start(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| {
            let count = Some(self.count()).filter(|&count| count > 1)?;
            let (pool, mut memory) =
                (ThreadPoolBuilder::new().num_threads(count).build().ok()?, self.budget.reservation());
            memory.record(count * BYTES_PER_THREAD);
            Some((pool, memory))
        });
        self.started()
    }

    pub fn started(&self) -> Option<&ThreadPool> {
        self.pool.get()?.as_ref().map(|(pool, _)| pool)
    }

    /// The length of the pieces into which a pass over `len` items is cut. It is the same at every call.
    pub fn piece_len(&self, len: usize) -> usize {
        let pool = (len >= 2 * self.least_piece).then(|| self.start()).flatten();
        let count = pool.map_or(1, |pool| pool.current_num_threads().min(len / self.least_piece));
        len.div_ceil(count.min(MAX_PIECES)).max(1)
    }

    /// Cuts `0..len` into pieces.
    pub fn pieces(&self, len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let piece_len = self.piece_len(len);
        (0..len).step_by(piece_len).map(move |start| start..len.min(start + piece_len))
    }

    /// Does `work` on all `pieces` at once, and returns the results in order.
    pub fn share<Piece: Send, T: Send>(
        &self,
        pieces: impl IntoIterator<Item = Piece>,
        work: impl Fn(Piece) -> T + Send + Sync,
    ) -> Vec<T> {
        let pieces = Vec::from_iter(pieces);
        match self.started().filter(|_| pieces.len() > 1) {
            Some(pool) => pool.install(|| pieces.into_par_iter().map(work).collect()),
            None => pieces.into_iter().map(work).collect(),
        }
    }
}

/// Runs `work` in `pool`, while up to `helpers` of its other threads watch for jobs without going to sleep.
/// Waking a thread takes longer than many of the jobs that `work` has for it.
pub(super) fn with_threads_awake(pool: &ThreadPool, helpers: usize, work: impl FnOnce() + Send) {
    /// With more threads than cores, a helper must sometimes let the one with the work run.
    const SPINS_PER_YIELD: u32 = 256;
    /// The helpers must hear that it is over even if `work` panics.
    struct Finish<'a>(&'a AtomicBool);
    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let (work, is_over) = (Mutex::new(Some(work)), AtomicBool::new(false));
    pool.broadcast(|thread| {
        if thread.index() == 0 {
            let _finish = Finish(&is_over);
            return work.lock().ok().and_then(|mut work| work.take()).into_iter().for_each(|work| work());
        }
        let mut spins = 0u32;
        while thread.index() <= helpers && !is_over.load(Relaxed) {
            spins =
                if rayon::yield_now() == Some(rayon::Yield::Executed) { 1 } else { spins.wrapping_add(1) };
            if spins.is_multiple_of(SPINS_PER_YIELD) {
                std::thread::yield_now();
            }
        }
    });
}

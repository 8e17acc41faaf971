//! Hashlife, a batch at a time.
//!
//! The textbook recursion makes one hash probe at a time, and each misses the cache. Here a level looks
//! up all its squares together, then passes the nine sub-squares of all its misses down as one batch, then
//! their four, and then interns the results together.
//!
//! The recursion is a state machine with one frame for each level. So it needs no native stack, and it
//! can pause anywhere with every id in flight in plain sight of the garbage collector.

use super::handoff::{Batch, Handoff};
use crate::engine::heap::{Claim, Full, Memo, Slot, SpareIds, Store, TableId};
use crate::engine::kernel::Kernel;
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NodeId, Quadrants, four_of_nine, nine_squares};

/// Misses solved together: enough to keep the memory busy, and few enough for the frames to stay in the cache.
const BATCH_MISSES: usize = 128;
const SQUARES_FETCHED_EARLY: usize = 16;
/// Below this level a batch is over sooner than it can be handed to another thread.
const LOWEST_SHARED_LEVEL: usize = 7;
/// Where a thread with no frame in use is.
const IDLE: usize = usize::MAX;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    /// Take the next batch of misses.
    #[default]
    Claim,
    /// Pass the batch's sub-squares down, or run the kernel on it.
    Expand,
    /// The level below has the nine half-way results of each miss.
    Regroup,
    /// The level below has the four quadrants of each miss's result.
    Join,
}

/// The work of one level. All its ids are nodes of the level below.
#[derive(Default)]
struct Frame {
    stage: Stage,
    /// The level to go back to.
    caller: usize,
    squares: Vec<Quadrants>,
    answers: Vec<NodeId>,
    /// Indices of the squares that the first look did not answer. The batch comes from `from..next`.
    unanswered: Vec<u32>,
    from: usize,
    next: usize,
    batch: Batch,
    /// Squares whose entries are pending, by index.
    waiting: Vec<(u32, Slot)>,
    memo_room: usize,
    spare_ids: SpareIds,
}

impl Frame {
    #[inline(always)]
    fn claim(&mut self, memo: &Memo, epoch: u8) -> Result<(), Full> {
        while self.batch.squares.len() < BATCH_MISSES
            && let Some(&index) = self.unanswered.get(self.next)
        {
            if let Some(&later) = self.unanswered.get(self.next + 12) {
                memo.prefetch(&self.squares[later as usize]);
            }
            let square = &self.squares[index as usize];
            match memo.claim(square, epoch, &mut self.memo_room)? {
                Claim::Known(result) => self.answers[index as usize] = result,
                Claim::Pending(slot) => self.waiting.push((index, slot)),
                Claim::Won(slot) => {
                    self.waiting.push((index, slot));
                    self.batch.squares.push(*square);
                    self.batch.slots.push(slot);
                }
            }
            self.next += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn publish(&mut self, memo: &Memo, results: &[NodeId]) {
        self.batch.slots.iter().zip(results).for_each(|(&slot, &result)| memo.publish(slot, result));
        self.batch.squares.clear();
        self.batch.slots.clear();
        self.collect_answers(memo);
        (self.stage, self.from) = (Stage::Claim, self.next);
    }

    #[inline(always)]
    fn collect_answers(&mut self, memo: &Memo) {
        let answers = &mut self.answers;
        self.waiting.retain(|&(index, slot)| {
            memo.result(slot).map(|result| answers[index as usize] = result).is_none()
        });
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.squares.clear();
        self.answers.clear();
    }
}

/// What the threads of a jump have in common.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub store: &'a Store,
    pub kernel: &'a Kernel,
    pub handoff: &'a Handoff,
    /// A thread calls for a pause after this many lookups.
    pub lookups_per_pause: u64,
}

/// What a solver has done since the team last counted it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub lookups: u64,
    /// The part spent above the base level, which a longer jump would not repeat.
    pub sweeping: u64,
}

/// One thread's part of a jump. The solver in seat 0 has the root.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Solver {
    seat: usize,
    /// Indexed by level.
    frames: Vec<Frame>,
    level: usize,
    top_level: usize,
    next_seat: usize,
    results: Vec<NodeId>,
    kernel_input: Vec<[Leaf; 4]>,
    kernel_output: Vec<Leaf>,
    pub work: Work,
    /// The table that must grow before this solver can go on.
    pub blocked_on: Option<TableId>,
}

impl Solver {
    /// What a frame takes once it has been used.
    pub const MIN_FRAME_BYTES: usize = size_of::<Frame>() + 6 * 32 + 48 * 4;

    pub fn new(seat: usize) -> Self {
        Self { seat, level: IDLE, next_seat: seat, ..Self::default() }
    }

    pub fn prepare(&mut self, top_level: usize) {
        self.top_level = top_level;
        if self.frames.len() <= top_level + 1 {
            self.frames.resize_with(top_level + 2, Frame::default);
        }
    }

    /// Starts on `squares`, of the level given to `prepare`.
    pub fn start(&mut self, store: &Store, squares: &[Quadrants]) {
        self.frames[self.top_level].squares.extend_from_slice(squares);
        self.descend(store, self.top_level);
    }

    pub fn is_idle(&self) -> bool {
        self.level == IDLE
    }

    /// The results of the squares given to `start`, once the solver is idle.
    pub fn answers(&self) -> &[NodeId] {
        &self.frames[self.top_level].answers
    }

    /// Works until the root is solved or some thread calls for a pause.
    pub fn run(&mut self, job: Job) {
        // A thread that panics must not leave the others waiting for it.
        struct PauseOnExit<'a>(&'a Handoff);
        impl Drop for PauseOnExit<'_> {
            fn drop(&mut self) {
                self.0.pause();
            }
        }
        let _pause = PauseOnExit(job.handoff);
        let pause_at = self.work.lookups + job.lookups_per_pause;
        while !job.handoff.is_paused() && self.work.lookups < pause_at {
            if !self.is_idle() {
                if let Err(table) = self.step(job) {
                    self.blocked_on = Some(table);
                    return;
                }
            } else if self.seat == 0 || !job.handoff.is_sharing {
                return;
            } else {
                self.wait(job);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, job: Job) -> Result<(), TableId> {
        let (store, level) = (job.store, self.level);
        let (memo, plan) = (store.memo(level), store.plan());
        let [below, frame] = &mut self.frames[level - 1..=level] else { unreachable!() };
        match frame.stage {
            Stage::Claim => {
                frame.claim(memo, store.epoch).map_err(|Full| TableId::Memo { level })?;
                if !frame.batch.squares.is_empty() {
                    frame.stage = Stage::Expand;
                    if level >= LOWEST_SHARED_LEVEL && job.handoff.is_sharing {
                        job.handoff.share(level, &mut frame.batch, &mut self.next_seat);
                    }
                    return Ok(());
                }
                frame.collect_answers(memo);
                if frame.waiting.is_empty() {
                    self.level = frame.caller;
                } else {
                    self.wait(job);
                }
            }
            Stage::Expand if level == BRANCH_LEVEL => {
                store.prefetch(LEAF_LEVEL, frame.batch.squares.as_flattened());
                self.kernel_input.clear();
                let leaves = |&[a, b, c, d]: &Quadrants| [a, b, c, d].map(|id| store.leaves.get::<Leaf>(id));
                self.kernel_input.extend(frame.batch.squares.iter().map(leaves));
                job.kernel.advance(&self.kernel_input, plan.burst, &mut self.kernel_output);
                let interned =
                    store.leaves.intern_all(&self.kernel_output, &mut self.results, &mut frame.spare_ids);
                interned.map_err(|Full| TableId::Nodes { level: LEAF_LEVEL })?;
                frame.publish(memo, &self.results);
            }
            Stage::Expand => {
                let nodes = store.nodes(level - 1);
                store.prefetch(level - 1, frame.batch.squares.as_flattened());
                let nine = |&[a, b, c, d]: &Quadrants| {
                    nine_squares::<NodeId>([nodes.get(a), nodes.get(b), nodes.get(c), nodes.get(d)])
                };
                if level > plan.base_level {
                    let corner = if plan.backward { 4 } else { 0 };
                    frame
                        .batch
                        .squares
                        .iter()
                        .for_each(|square| below.squares.extend(four_of_nine(&nine(square), corner)));
                    self.work.sweeping += below.squares.len() as u64;
                    frame.stage = Stage::Join;
                } else {
                    frame
                        .batch
                        .squares
                        .iter()
                        .for_each(|square| below.squares.extend_from_slice(&nine(square)));
                    frame.stage = Stage::Regroup;
                }
                self.descend(store, level - 1);
            }
            Stage::Regroup => {
                below.squares.clear();
                for nine in below.answers.as_chunks().0 {
                    below.squares.extend_from_slice(&[0, 1, 3, 4].map(|corner| four_of_nine(nine, corner)));
                }
                frame.stage = Stage::Join;
                self.descend(store, level - 1);
            }
            Stage::Join => {
                let quadrants: &[Quadrants] = below.answers.as_chunks().0;
                let interned =
                    store.nodes(level - 1).intern_all(quadrants, &mut self.results, &mut frame.spare_ids);
                interned.map_err(|Full| TableId::Nodes { level: level - 1 })?;
                below.clear();
                frame.publish(memo, &self.results);
            }
        }
        Ok(())
    }

    /// Looks up the squares that the frame of `level` has been given, and moves there if any remain.
    #[inline(always)]
    fn descend(&mut self, store: &Store, level: usize) {
        let frame = &mut self.frames[level];
        store.memo(level).look_up(&frame.squares, store.epoch, &mut frame.answers, &mut frame.unanswered);
        self.work.lookups += frame.squares.len() as u64;
        if !frame.unanswered.is_empty() {
            // A small batch would otherwise wait for its memo lines, and only then for its nodes.
            let first_few = frame.unanswered.iter().take(SQUARES_FETCHED_EARLY);
            first_few.for_each(|&index| store.prefetch(level - 1, &frame.squares[index as usize]));
            (frame.stage, frame.from, frame.next) = (Stage::Claim, 0, 0);
            frame.caller = std::mem::replace(&mut self.level, level);
        }
    }

    /// Waits for other threads' results, and helps meanwhile.
    #[cold]
    fn wait(&mut self, job: Job) {
        let level = self.level;
        let awaited = self.frames.get(level).and_then(|frame| frame.waiting.last());
        let awaited = awaited.map(|&(_, slot)| (job.store.memo(level), slot));
        let is_over = || awaited.is_some_and(|(memo, slot)| memo.result(slot).is_some());
        job.handoff.wait(self.seat, level, is_over, |helped_level, batch| {
            let frame = &mut self.frames[helped_level];
            std::mem::swap(&mut frame.batch, batch);
            frame.unanswered.clear();
            (frame.stage, frame.from, frame.next) = (Stage::Expand, 0, 0);
            frame.caller = std::mem::replace(&mut self.level, helped_level);
        });
    }

    /// Ends a jump, whether or not it is complete. What was solved stays in the memo.
    pub fn finish(&mut self, store: &Store) {
        for (frame, level) in self.frames[BRANCH_LEVEL..=self.top_level].iter_mut().zip(BRANCH_LEVEL..) {
            if frame.memo_room > 0 {
                store.memo(level).return_room(std::mem::take(&mut frame.memo_room));
            }
            if !frame.squares.is_empty() || !frame.batch.slots.is_empty() {
                frame.batch.slots.drain(..).for_each(|slot| store.memo(level).abandon(slot));
                frame.batch.squares.clear();
                frame.waiting.clear();
                frame.clear();
            }
        }
        (self.level, self.blocked_on) = (IDLE, None);
    }

    /// Finds the entries of `level` again after their memo has moved them.
    pub fn relocate(&mut self, store: &Store, level: usize) {
        let Some(Frame { batch, waiting, squares, .. }) = self.frames.get_mut(level) else { return };
        batch
            .slots
            .iter_mut()
            .zip(&batch.squares)
            .for_each(|(slot, square)| *slot = store.memo(level).locate(square));
        waiting
            .iter_mut()
            .for_each(|(index, slot)| *slot = store.memo(level).locate(&squares[*index as usize]));
    }

    /// Lets go of everything in the tables but pending entries, before a collection.
    pub fn release(&mut self, store: &Store) {
        for (level, frame) in self.frames.iter_mut().enumerate() {
            (frame.memo_room, frame.spare_ids) = (0, 0..0);
            if !frame.waiting.is_empty() {
                frame.collect_answers(store.memo(level));
            }
        }
        self.blocked_on = None;
    }

    /// Shows `visit` every id in flight, with its level.
    pub fn visit_ids(&mut self, visit: &mut dyn FnMut(usize, &mut [NodeId])) {
        for (level, frame) in self.frames.iter_mut().enumerate().skip(BRANCH_LEVEL) {
            for ids in
                [frame.squares.as_flattened_mut(), frame.batch.squares.as_flattened_mut(), &mut frame.answers]
            {
                if !ids.is_empty() {
                    visit(level - 1, ids);
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        // The other buffers are no longer than `squares`, and a frame that is in use has six in all.
        let buffer_bytes = |squares: usize| if squares == 0 { 0 } else { 6 * 32 + 48 * squares };
        self.frames.iter().map(|frame| size_of::<Frame>() + buffer_bytes(frame.squares.capacity())).sum()
    }

    /// The base-2 logarithm of the share of the jump that is done, judged by the position in each frame.
    pub fn progress_log2(&self, base_level: usize) -> f64 {
        // The share is kept in units of 2^`unit_log2`, because it may be as small as 2^-100000.
        let (mut share, mut weight, mut unit_log2) = (0.0, 1.0, 0.0);
        for level in (BRANCH_LEVEL..=self.top_level).rev() {
            let frame = &self.frames[level];
            if frame.squares.is_empty() || frame.unanswered.is_empty() {
                break;
            }
            share += weight * frame.from as f64 / frame.unanswered.len() as f64;
            weight *= (frame.next - frame.from) as f64 / frame.unanswered.len() as f64;
            if level <= base_level {
                weight /= 2.0;
                share += if frame.stage == Stage::Join { weight } else { 0.0 };
            }
            if share == 0.0 {
                (unit_log2, weight) = (unit_log2 + f64::log2(weight), 1.0);
            }
        }
        unit_log2 + f64::log2(if share == 0.0 { weight } else { share })
    }
}

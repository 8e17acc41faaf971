//! Keeping the whole process within its memory limit: when to grow a table, and when to collect.

use super::Universe;
use super::fingerprint::Fingerprints;
use super::gc::{self, HEADROOM_DIVISOR};
use super::nodes::MAX_NODES;
use super::slab::return_freed_memory;
use super::store::Table;
use crate::limits::{MODEST_BYTES, PROCESS_BYTES, Stopped, memory_limit};
use crate::pattern::node::{BRANCH_LEVEL, NodeId};

/// Larger tables would waste too much, and so would the thousands of tables of a far future.
const QUICK_GROWTH: std::ops::Range<usize> = 128..8192;
const MOST_QUICK_LEVELS: usize = 64;

impl Universe {
    fn limit_bytes(&self) -> u64 {
        memory_limit(self.watch.limits.memory_bytes)
    }

    pub(super) fn out_of_memory(&self) -> Stopped {
        Stopped::OutOfMemory { limit_bytes: self.limit_bytes() }
    }

    /// What the tables may take.
    pub(super) fn budget_bytes(&self) -> usize {
        let caches: usize = self.fingerprints.iter().map(Fingerprints::bytes).sum();
        let limit = usize::try_from(self.limit_bytes()).unwrap_or(usize::MAX);
        // The allocator keeps some freed memory for each thread.
        let retained =
            if self.crew.pool().is_some() { (limit / 5).min(7 << 20) } else { (limit / 16).min(4 << 20) };
        let left =
            limit.saturating_sub(PROCESS_BYTES + retained + self.outside_bytes + self.frame_bytes + caches);
        left / (HEADROOM_DIVISOR + 1) * HEADROOM_DIVISOR
    }

    pub(super) fn has_room(&self, extra_bytes: usize) -> bool {
        let wanted = self.store.bytes() + self.streams.bytes() + extra_bytes;
        let is_modest = self.watch.limits.memory_bytes.is_none()
            && wanted + self.outside_bytes < MODEST_BYTES as usize / 2;
        is_modest || wanted <= self.budget_bytes()
    }

    /// Makes sure that `bytes` can be allocated outside the tables, for a moment.
    pub(crate) fn make_room(&mut self, bytes: usize) -> Result<(), Stopped> {
        if !self.has_room(bytes) {
            self.collect(0)?;
        }
        if self.has_room(bytes) { Ok(()) } else { Err(self.out_of_memory()) }
    }

    /// Counts `bytes` that the caller is about to allocate and keep.
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), Stopped> {
        self.make_room(bytes)?;
        self.outside_bytes += bytes;
        Ok(())
    }

    /// Like `reserve`, for memory that only buys speed: it may have a third of what the tables have.
    pub(crate) fn reserve_spare(&mut self, bytes: usize) -> bool {
        (bytes < 1 << 20 || self.outside_bytes + bytes <= self.budget_bytes() / 3)
            && self.reserve(bytes).is_ok()
    }

    pub(crate) fn release(&mut self, bytes: usize) {
        self.outside_bytes -= bytes;
    }

    /// Gives a full table room: by growing it if the limit allows, or else by collecting.
    pub(super) fn relieve(&mut self, table: Table) -> Result<(), Stopped> {
        if self.try_growing(table)? {
            return Ok(());
        }
        for target_bytes in [self.budget_bytes() / 8 * 5, 0] {
            // With less than an eighth to work in, collections would follow each other without end.
            if self.collect(target_bytes)? > self.budget_bytes() / 8 * 7 {
                break;
            }
            let (len, capacity) = self.store.fill(table);
            if len + len / 8 < capacity || self.try_growing(table)? {
                return Ok(());
            }
        }
        Err(if self.store.fill(table).1 == MAX_NODES { Stopped::OutOfNodeIds } else { self.out_of_memory() })
    }

    fn try_growing(&mut self, table: Table) -> Result<bool, Stopped> {
        let capacity = self.store.fill(table).1;
        // Close to the limit, doubling one table would starve the others.
        let is_ample = self.has_room(self.store.bytes() / 2);
        if !is_ample {
            return_freed_memory();
        }
        // Each growth pauses all threads, so the small sizes are passed quickly.
        let is_quick = QUICK_GROWTH.contains(&capacity) && self.store.top_level() <= MOST_QUICK_LEVELS;
        let factor = if is_quick { 4 } else { 2 };
        let sizes = [
            is_ample.then_some(factor * capacity),
            Some(capacity + capacity / 4 + 16),
            Some(capacity + capacity / 8 + 16),
        ];
        let fits = |&size: &usize| size > capacity && self.has_room(self.store.bytes_to_grow(table, size));
        let Some(size) = sizes.into_iter().flatten().map(|size| size.min(MAX_NODES)).find(fits) else {
            return Ok(false);
        };
        self.store
            .grow(table, size, self.crew.pool().map(AsRef::as_ref))
            .map_err(|_| self.out_of_memory())?;
        if let Table::Memo { level } = table {
            self.crew.solvers.iter_mut().for_each(|solver| solver.relocate(&self.store, level));
        }
        Ok(true)
    }

    /// Returns the memory that the survivors need. See `gc::collect`.
    pub(super) fn collect(&mut self, target_bytes: usize) -> Result<usize, Stopped> {
        if self.is_broken {
            return Err(self.out_of_memory());
        }
        return_freed_memory();
        self.fingerprints.iter_mut().for_each(Fingerprints::forget);
        (self.streams, self.collections) = (Default::default(), self.collections + 1);
        let budget_bytes = self.budget_bytes();
        let Self { store, crew, registry, scratch_ids, .. } = self;
        crew.solvers.iter_mut().for_each(|solver| solver.release(store));
        let mut roots = |visit: &mut dyn FnMut(usize, &mut [NodeId])| {
            registry.visit_ids(visit);
            crew.solvers.iter_mut().for_each(|solver| solver.visit_ids(visit));
            scratch_ids.iter_mut().for_each(|(level, ids)| visit(*level, ids));
        };
        let Ok(kept_bytes) = gc::collect(store, &mut roots, target_bytes, budget_bytes) else {
            // The tables are half rebuilt, so nothing may use them again.
            self.is_broken = true;
            return Err(self.out_of_memory());
        };
        for solver in &mut crew.solvers {
            (BRANCH_LEVEL..=store.top_level() + 1).for_each(|level| solver.relocate(store, level));
            solver.blocked_on = None;
        }
        Ok(kept_bytes)
    }

    /// Advances the memo's clock about 32 times while the budget fills.
    pub(super) fn tick(&mut self) {
        const LOOKUPS_PER_BYTE_DIVISOR: u64 = 3;
        let since = self.work().total - self.work_at_tick;
        if since > 1 << 16 && since > self.budget_bytes() as u64 / LOOKUPS_PER_BYTE_DIVISOR / 32 {
            self.store.epoch = self.store.epoch.wrapping_add(1);
            self.work_at_tick += since;
        }
    }
}

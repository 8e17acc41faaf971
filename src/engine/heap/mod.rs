//! Canonical nodes, the memos of what they become, and their garbage collector.
//!
//! The `Store` is the tables alone. The `Heap` keeps them within the budget: when a table is full, it grows
//! that table if there is memory, and collects garbage if there is not.

mod collector;
mod marks;
mod memo;
mod nodes;
mod roots;
mod slab;
mod store;
#[cfg(test)]
mod tests;

pub(super) use memo::{Claim, Memo, Slot};
pub(super) use nodes::{Full, MAX_NODES, NodeTable, SpareIds};
pub(super) use roots::{Layers, Root};
pub(super) use slab::Slab;
pub(super) use store::{JumpPlan, Store, TableId};

use super::threads::Threads;
use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::Tree;
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NodeId, Quadrants, Square};
use collector::HEADROOM_DIVISOR;
use roots::Roots;
use std::any::Any;
use std::ops::Range;

/// Tables of these capacities grow fourfold, because each growth pauses all threads.
const QUICK_GROWTH: Range<usize> = 128..8192;
/// A far future has thousands of tables, and growing them all fourfold would waste too much.
const MAX_QUICK_LEVELS: usize = 64;
/// The least that a level takes: its node table, its memos and their frames.
const BYTES_PER_LEVEL: usize = 2048;

/// A jump that is paused, with ids and memo entries in hand that no root has.
pub(super) trait Paused {
    /// Lets go of all that a collection would make stale, except for pending memo entries.
    fn release(&mut self, _store: &Store) {}

    /// Shows `visit` every id in hand, with its level, and lets it be changed.
    fn visit_ids(&mut self, _visit: &mut dyn FnMut(usize, &mut [NodeId])) {}

    /// Finds the pending entries of `level` again, after their memo has moved them.
    fn relocate(&mut self, _store: &Store, _level: usize) {}
}

/// Stands for the time between jumps.
pub(super) struct NoJump;

impl Paused for NoJump {}

/// How much a collection keeps.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    /// The roots, and the best memo entries up to this share of the memory that the tables may have.
    Share(f64),
    RootsOnly,
}

pub(super) struct Heap {
    store: Store,
    roots: Roots,
    /// Ids, with their level, that must survive a collection although they are under no root.
    pinned: Vec<(usize, Vec<NodeId>)>,
    /// By level from the leaves, the ids for nodes that are made outside a jump.
    spare_ids: Vec<SpareIds>,
    caches: Vec<Box<dyn Any + Send + Sync>>,
    collections: u64,
    work_at_epoch: u64,
    /// A collection failed half-way, so nothing may use the tables again.
    is_broken: bool,
    threads: Threads,
    budget: Budget,
    /// It covers the tables, and the room that a collection needs beside them.
    memory: Reservation,
}

fn with_headroom(table_bytes: usize) -> usize {
    table_bytes + table_bytes / HEADROOM_DIVISOR
}

impl Heap {
    pub fn new(budget: &Budget, threads: &Threads) -> Self {
        Self {
            store: Store::new(),
            roots: Roots::default(),
            pinned: Vec::new(),
            spare_ids: Vec::new(),
            caches: Vec::new(),
            collections: 0,
            work_at_epoch: 0,
            is_broken: false,
            threads: threads.clone(),
            budget: budget.clone(),
            memory: budget.reservation(),
        }
    }

    #[inline(always)]
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Whether the tables are so near their limit that collections have begun or soon will.
    pub fn is_tight(&self) -> bool {
        !self.has_room(2 * self.store().bytes())
    }

    /// An id that was read before this count last changed means nothing now.
    pub fn collections(&self) -> u64 {
        self.collections
    }

    /// Fails if the tables can no longer be used.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_broken { Err(self.budget.memory().exhausted()) } else { Ok(()) }
    }

    pub fn root<const LAYERS: usize>(&mut self, layers: [Square; LAYERS]) -> Root {
        self.roots.add(layers)
    }

    /// Keeps `ids` alive, and up to date, until `unpin` gives them back. The last in is the first out.
    pub fn pin(&mut self, level: usize, ids: Vec<NodeId>) {
        self.pinned.push((level, ids));
    }

    pub fn unpin(&mut self) -> Vec<NodeId> {
        self.pinned.pop().expect("each `unpin` follows a `pin`").1
    }

    /// The one value of type `T`, which holds facts about nodes by their ids. Every collection drops it.
    pub fn cache<T: Any + Send + Sync>(&mut self, make: impl FnOnce(&Budget) -> T) -> (&Store, &mut T) {
        let known = self.caches.iter().position(|cache| cache.is::<T>());
        let index = known.unwrap_or(self.caches.len());
        self.caches.extend(known.is_none().then(|| Box::new(make(&self.budget)) as _));
        (&self.store, self.caches[index].downcast_mut().expect("it was found by its type"))
    }

    /// Gives the store tables for nodes up to `top_level`.
    pub fn add_levels(&mut self, top_level: usize) -> Result<(), Stopped> {
        if let levels @ 1.. = top_level.saturating_sub(self.store.top_level()) {
            drop(self.reserve(levels * BYTES_PER_LEVEL)?);
            self.store.add_levels(top_level);
            self.record_bytes();
        }
        Ok(())
    }

    /// Makes `plan` the current one, for a square of `top_level`.
    pub fn begin_jump(&mut self, plan: JumpPlan, top_level: usize) {
        self.store.begin(plan, top_level);
        self.record_bytes();
    }

    /// Copies a tree in.
    pub fn load(&mut self, tree: &Tree) -> Result<Root, Stopped> {
        let (root, _memory) = (tree.root(), self.reserve(tree.bytes() / 2)?);
        self.add_levels(root.level)?;
        let mut ids = self.intern_leaves(tree.leaves())?;
        for (nodes, level) in tree.branches().iter().zip(BRANCH_LEVEL..) {
            let nodes: Vec<Quadrants> =
                nodes.iter().map(|node| node.map(|child| ids[child.index()])).collect();
            ids = self.intern_branches(level, &nodes)?;
        }
        Ok(self.root([Square { quadrants: root.quadrants.map(|child| ids[child.index()]), ..root }]))
    }

    pub fn intern_leaves(&mut self, leaves: &[Leaf]) -> Result<Vec<NodeId>, Stopped> {
        self.intern_in_pieces(LEAF_LEVEL, leaves.len(), |heap, piece, ids| {
            heap.store.leaves.intern_all(&leaves[piece], ids, &mut heap.spare_ids[0])
        })
    }

    pub fn intern_branches(&mut self, level: usize, nodes: &[Quadrants]) -> Result<Vec<NodeId>, Stopped> {
        let children = self.pinned.len();
        self.pin(level - 1, nodes.as_flattened().to_vec());
        let ids = self.intern_in_pieces(level, nodes.len(), |heap, piece, ids| {
            let nodes: &[Quadrants] = heap.pinned[children].1.as_chunks().0;
            heap.store.nodes(level).intern_all(&nodes[piece], ids, &mut heap.spare_ids[level - LEAF_LEVEL])
        });
        self.unpin();
        ids
    }

    /// A full table may set off a collection, so the ids so far are pinned while it gets room.
    fn intern_in_pieces(
        &mut self,
        level: usize,
        count: usize,
        intern: impl Fn(&mut Self, Range<usize>, &mut Vec<NodeId>) -> Result<(), Full>,
    ) -> Result<Vec<NodeId>, Stopped> {
        const PIECE: usize = 128;
        const NODES_PER_CHECK: usize = PIECE << 10;
        self.spare_ids.resize(self.spare_ids.len().max(level + 1 - LEAF_LEVEL), 0..0);
        let (mut ids, mut piece_ids) = (Vec::with_capacity(count), Vec::new());
        while ids.len() < count {
            if intern(self, ids.len()..count.min(ids.len() + PIECE), &mut piece_ids).is_ok() {
                ids.extend_from_slice(&piece_ids);
                if ids.len().is_multiple_of(NODES_PER_CHECK) {
                    self.budget.check()?;
                }
                continue;
            }
            self.pin(level, ids);
            let relieved = self.relieve(TableId::Nodes { level }, &mut NoJump);
            ids = self.unpin();
            relieved?;
        }
        Ok(ids)
    }

    /// Advances the memos' clock about 32 times while their memory fills.
    pub fn age(&mut self) {
        const MIN_WORK_PER_EPOCH: u64 = 1 << 16;
        const BYTES_FILLED_PER_LOOKUP: u64 = 3;
        let since = self.budget.work() - self.work_at_epoch;
        if since > MIN_WORK_PER_EPOCH && since > self.limit_bytes() as u64 / BYTES_FILLED_PER_LOOKUP / 32 {
            self.store.epoch = self.store.epoch.wrapping_add(1);
            self.work_at_epoch += since;
        }
    }
}

/// Keeping within the budget.
impl Heap {
    fn record_bytes(&mut self) {
        self.memory.record(with_headroom(self.store.bytes()));
    }

    /// What the tables may take: all that others do not hold, less the room for a collection.
    pub fn limit_bytes(&self) -> usize {
        let account = self.budget.memory();
        let left =
            (account.usable_bytes().saturating_add(self.memory.bytes())).saturating_sub(account.held_bytes());
        left / (HEADROOM_DIVISOR + 1) * HEADROOM_DIVISOR
    }

    /// Whether the tables could grow by this much.
    pub fn has_room(&self, table_bytes: usize) -> bool {
        self.budget.memory().has_room(with_headroom(table_bytes))
    }

    /// Does `work`, which reserves memory outside the tables. If that runs out, it collects and tries once more.
    pub fn with_room<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        self.check()?;
        match work(self) {
            Err(Stopped::OutOfMemory { .. }) => {
                self.collect(Keep::RootsOnly, &mut NoJump).and_then(|_| work(self))
            }
            outcome => outcome,
        }
    }

    /// Reserves memory outside the tables, and collects if that is what it takes.
    pub fn reserve(&mut self, bytes: usize) -> Result<Reservation, Stopped> {
        self.with_room(|heap| heap.budget.reserve(bytes))
    }

    /// Gives a full table room: by growing it if the limit allows, or else by collecting.
    pub fn relieve(&mut self, table: TableId, jump: &mut impl Paused) -> Result<(), Stopped> {
        if self.try_growing(table, jump)? {
            return Ok(());
        }
        for keep in [Keep::Share(5.0 / 8.0), Keep::RootsOnly] {
            // A collection cannot be stopped, and a deep tree may need one after another.
            self.budget.check()?;
            // With less than an eighth to work in, collections would follow each other without end.
            if self.collect(keep, jump)? > self.limit_bytes() / 8 * 7 {
                break;
            }
            let (len, capacity) = self.store.fill(table);
            if len + len / 8 < capacity || self.try_growing(table, jump)? {
                return Ok(());
            }
        }
        let is_out_of_ids = self.store.fill(table).1 == MAX_NODES;
        Err(if is_out_of_ids { Stopped::OutOfNodeIds } else { self.budget.memory().exhausted() })
    }

    fn try_growing(&mut self, table: TableId, jump: &mut impl Paused) -> Result<bool, Stopped> {
        let capacity = self.store.fill(table).1;
        // Close to the limit, doubling one table would starve the others.
        let is_ample = self.has_room(self.store.bytes() / 2);
        let is_quick = QUICK_GROWTH.contains(&capacity) && self.store.top_level() <= MAX_QUICK_LEVELS;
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
        self.store.grow(table, size, &self.threads).map_err(|_| self.budget.memory().exhausted())?;
        self.record_bytes();
        if let TableId::Memo { level } = table {
            jump.relocate(&self.store, level);
        }
        Ok(true)
    }

    /// Returns the memory that the survivors need.
    pub fn collect(&mut self, keep: Keep, jump: &mut impl Paused) -> Result<usize, Stopped> {
        self.check()?;
        self.caches.clear();
        self.spare_ids.fill(0..0);
        self.collections += 1;
        let limit_bytes = self.limit_bytes();
        let target_bytes =
            if let Keep::Share(share) = keep { (limit_bytes as f64 * share) as usize } else { 0 };
        let Self { store, roots, pinned, threads, .. } = self;
        jump.release(store);
        let mut visit_roots = |visit: &mut dyn FnMut(usize, &mut [NodeId])| {
            roots.visit_ids(visit);
            jump.visit_ids(visit);
            pinned.iter_mut().for_each(|(level, ids)| visit(*level, ids));
        };
        let kept_bytes = collector::collect(store, &mut visit_roots, target_bytes, limit_bytes, threads);
        self.is_broken = kept_bytes.is_err();
        let kept_bytes = kept_bytes.map_err(|_| self.budget.memory().exhausted())?;
        (BRANCH_LEVEL..=self.store.top_level() + 1).for_each(|level| jump.relocate(&self.store, level));
        self.record_bytes();
        Ok(kept_bytes)
    }
}

//! Garbage collection, which may happen in the middle of a jump.
//!
//! It keeps the memo entries that were used lately or are dear to recompute, marks the nodes that they
//! and the roots need, and packs those to the front of their arenas. Packing renumbers nodes, but it lets
//! each table shrink, so memory can move to the levels that need it next.

use super::memo::{Entry, Memo};
use super::slab::{Refused, Slab};
use super::store::{Store, TableId};
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants};

/// Shows its argument every id held outside the store, with its level, and lets it be changed.
pub(crate) type VisitRoots<'a> = dyn FnMut(&mut dyn FnMut(usize, &mut [NodeId])) + 'a;

/// The memory that a collection needs besides the tables, as a divisor of their limit.
pub(crate) const HEADROOM_DIVISOR: usize = 8;

/// Entries are ranked from 0, the most worth keeping.
const RANKS: usize = 64;

fn rank(entry: &Entry, level: usize, epoch: u8) -> usize {
    let age = usize::from(epoch.wrapping_sub(entry.stamp));
    // Higher levels are dearer to recompute.
    let cheapness = 12usize.saturating_sub(level - BRANCH_LEVEL);
    (age + cheapness / 2).min(RANKS - 1)
}

/// Which entries of one memo stay.
#[derive(Clone, Copy)]
struct Sieve {
    level: usize,
    epoch: u8,
    ranks_kept: usize,
}

impl Sieve {
    fn survivors(self, memo: &Memo) -> impl Iterator<Item = Entry> {
        let is_worthy = move |entry: &Entry| {
            entry.result().is_some() && rank(entry, self.level, self.epoch) < self.ranks_kept
        };
        memo.entries()
            .filter(move |entry| entry.is_pending() || (is_worthy(entry) && entry.square != NO_QUADRANTS))
    }
}

type Histogram = [usize; RANKS];

/// How many of the best ranks hold at most `quota` entries together.
fn ranks_within(histogram: &Histogram, quota: usize) -> usize {
    let totals = histogram.iter().scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    totals.take_while(|&total| total <= quota).count()
}

/// The marked ids of one level.
struct Marks {
    bits: Vec<u64>,
    /// For each word of `bits`, the marks before it.
    before: Vec<u32>,
}

impl Marks {
    fn new(len: usize) -> Self {
        let mut marks = Self { bits: vec![0; len.div_ceil(64)], before: Vec::new() };
        marks.add(&[NodeId::EMPTY]);
        marks
    }

    #[inline(always)]
    fn add(&mut self, ids: &[NodeId]) {
        ids.iter().for_each(|id| self.bits[id.index() / 64] |= 1 << (id.0 % 64));
    }

    /// In ascending order, without the empty node.
    fn ids(&self) -> impl Iterator<Item = NodeId> {
        let of_word = |(&word, first): (&u64, u32)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| NodeId(first + rest.trailing_zeros()))
        };
        self.bits.iter().zip((0..).step_by(64)).flat_map(of_word).skip(1)
    }

    /// Counts the marks, after which `new_id` works.
    fn seal(&mut self) -> usize {
        let mut total = 0;
        for word in &self.bits {
            self.before.push(total);
            total += word.count_ones();
        }
        total as usize
    }

    #[inline(always)]
    fn new_id(&self, id: NodeId) -> NodeId {
        let word = id.index() / 64;
        NodeId(self.before[word] + (self.bits[word] & ((1 << (id.0 % 64)) - 1)).count_ones())
    }
}

/// Marks what the roots and the survivors need. Also returns the least memory that it all takes.
fn mark(store: &Store, roots: &mut VisitRoots, sieves: &[Sieve]) -> (Vec<Marks>, usize) {
    let levels = LEAF_LEVEL..=store.top_level();
    let mut marks: Vec<Marks> =
        levels.clone().map(|level| Marks::new(store.fill(TableId::Nodes { level }).0)).collect();
    let mut bytes = 0;
    roots(&mut |level, ids| marks[level - LEAF_LEVEL].add(ids));
    for ((level, memo), sieve) in store.all_memos().zip(sieves) {
        let (marks, mut count) = (&mut marks[level - 1 - LEAF_LEVEL], 0);
        sieve.survivors(memo).for_each(|entry| {
            marks.add(&entry.square);
            marks.add(&[entry.result().unwrap_or_default()]);
            count += 1;
        });
        bytes += Memo::bytes_for(count);
    }
    for level in levels.rev() {
        let (below, here) = marks.split_at_mut(level - LEAF_LEVEL);
        if let Some(below) = below.last_mut() {
            here[0].ids().for_each(|id| below.add(&store.quadrants(level, id)));
        }
        bytes += TableId::Nodes { level }.bytes_for(here[0].seal());
    }
    (marks, bytes)
}

/// A table gets back most of what it lost, since that is about what it gains between collections. The
/// rest goes to whichever table fills first.
fn next_capacity(kept: usize, (len, capacity): (usize, usize)) -> usize {
    (kept + kept / 16 + len.saturating_sub(kept) * 7 / 8 + 8).min(capacity)
}

/// Collects so that the survivors take at most `target_bytes`, if the roots allow it, and returns what
/// they do take. `limit_bytes` is the limit for the tables.
pub(crate) fn collect(
    store: &mut Store,
    roots: &mut VisitRoots,
    target_bytes: usize,
    limit_bytes: usize,
) -> Result<usize, Refused> {
    let epoch = store.epoch;
    let histogram = |level: usize, memo: &Memo| {
        let mut histogram = [0; RANKS];
        memo.entries().for_each(|entry| histogram[rank(&entry, level, epoch)] += 1);
        histogram
    };
    let mut overall = [0; RANKS];
    let mut widest_sieves = Vec::new();
    for (level, memo) in store.all_memos() {
        let histogram = histogram(level, memo);
        overall.iter_mut().zip(histogram).for_each(|(total, count)| *total += count);
        // The survivors of a memo pass through a buffer, which must fit the headroom.
        let ranks_kept = ranks_within(&histogram, limit_bytes / HEADROOM_DIVISOR / size_of::<Entry>());
        widest_sieves.push(Sieve { level, epoch, ranks_kept });
    }

    let entries: usize = overall.iter().sum();
    let mut quota = entries / 2;
    let (sieves, marks, kept_bytes) = loop {
        let ranks_kept = if quota == 0 { 0 } else { ranks_within(&overall, quota) };
        let narrow = |sieve: &Sieve| Sieve { ranks_kept: sieve.ranks_kept.min(ranks_kept), ..*sieve };
        let sieves: Vec<Sieve> = widest_sieves.iter().map(narrow).collect();
        let (marks, kept_bytes) = mark(store, roots, &sieves);
        if kept_bytes <= target_bytes || ranks_kept == 0 {
            break (sieves, marks, kept_bytes);
        }
        quota = if quota > entries / 8 { quota / 2 } else { 0 };
    };

    roots(&mut |level, ids| ids.iter_mut().for_each(|id| *id = marks[level - LEAF_LEVEL].new_id(*id)));
    // When the live pattern crowds the limit, tables keep no room to spare.
    let capacity = |kept: usize, fill| {
        if kept_bytes > target_bytes { kept + kept / 16 + 8 } else { next_capacity(kept, fill) }
    };
    for ((level, memo), sieve) in store.all_memos_mut().zip(sieves) {
        let marks = &marks[level - 1 - LEAF_LEVEL];
        // The allocator would keep a freed `Vec` of this size, and so pass the limit. Only the part of a
        // slab that is written takes memory.
        let (mut survivors, mut count) = (Slab::<Entry>::zeroed(memo.len() + 1)?, 0);
        sieve.survivors(memo).for_each(|entry| {
            survivors[count] = entry.renumbered(|id| marks.new_id(id));
            count += 1;
        });
        memo.rebuild(&survivors[..count], capacity(count, (memo.len(), memo.capacity())))?;
    }

    let fill = (store.leaves.len(), store.leaves.capacity());
    store.leaves.compact(marks[0].ids(), |leaf: Leaf| leaf);
    store.leaves.reindex(capacity(store.leaves.len(), fill))?;
    for (nodes, [below, here]) in store.branches.iter_mut().zip(marks.array_windows()) {
        let fill = (nodes.len(), nodes.capacity());
        nodes.compact(here.ids(), |quadrants: Quadrants| quadrants.map(|id| below.new_id(id)));
        nodes.reindex(capacity(nodes.len(), fill))?;
    }
    store.recount_bytes();
    Ok(kept_bytes)
}

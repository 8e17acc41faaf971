//! The canonical nodes of one level: an arena, and a hash index into it.
//!
//! Threads share a table without locks. A thread writes a node into an arena slot that only it holds,
//! and then publishes the id with one compare-and-swap on the index. Only `&mut` methods resize.

use super::slab::{BYTES_PER_TABLE, Refused, Slab};
use crate::engine::prefetch::prefetch;
use crate::engine::threads::Threads;
use crate::pattern::node::NodeId;
use bytemuck::Pod;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// The memo keeps one bit of a result's word for itself.
pub(crate) const MAX_NODES: usize = 1 << 31;
const MIN_NODES: usize = 12;

/// A table has no room. Grow it and call again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

/// One multiplication for each 16 bytes: this runs for every probe.
#[inline(always)]
pub(crate) fn hash<const WORDS: usize>(words: &[u64; WORDS]) -> u32 {
    let fold = |mixed: u64, &[a, b]: &[u64; 2]| {
        let wide = u128::from(a ^ mixed ^ 0x2d35_8dcc_aa6c_78a5) * u128::from(b ^ 0x8bb8_4b93_962e_acc9);
        wide as u64 ^ (wide >> 64) as u64
    };
    (words.as_chunks().0.iter().fold(0, fold) >> 32) as u32
}

/// Where a hash belongs among `len` places. Order is kept, so growing a table is a sequential pass.
#[inline(always)]
pub(crate) fn home(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> 32) as usize
}

/// How much room a thread takes from a table at a time: enough that threads seldom meet at the
/// counter, too little to matter if it goes unused.
pub(crate) fn grant_size(capacity: usize) -> usize {
    (capacity / 256).clamp(1, 128)
}

/// Nodes of `WORDS` 64-bit words each.
pub(crate) struct NodeTable<const WORDS: usize> {
    arena: Slab<[AtomicU64; WORDS]>,
    /// A node's hash in the high half and its id in the low half, by linear probing; 0 is vacant.
    index: Slab<AtomicU64>,
    /// Ids below this have been handed to threads. It may overshoot the capacity.
    issued: AtomicUsize,
}

/// Ids that one thread may give to new nodes.
pub(crate) type SpareIds = Range<u32>;

impl<const WORDS: usize> Default for NodeTable<WORDS> {
    fn default() -> Self {
        let index = Slab::small(Self::index_len(MIN_NODES));
        Self { arena: Slab::small(MIN_NODES), index, issued: AtomicUsize::new(1) }
    }
}

impl<const WORDS: usize> NodeTable<WORDS> {
    fn index_len(capacity: usize) -> usize {
        capacity / 3 * 4 + 4 * usize::from(!capacity.is_multiple_of(3))
    }

    pub fn bytes_for(capacity: usize) -> usize {
        BYTES_PER_TABLE
            + Slab::<[AtomicU64; WORDS]>::bytes_for(capacity)
            + Slab::<AtomicU64>::bytes_for(Self::index_len(capacity))
    }

    pub fn capacity(&self) -> usize {
        self.arena.len()
    }

    /// One more than the highest id that may be in use.
    pub fn len(&self) -> usize {
        self.issued.load(Relaxed).min(self.capacity())
    }

    #[inline(always)]
    fn words(&self, id: usize) -> [u64; WORDS] {
        let slot = &self.arena[id];
        std::array::from_fn(|word| slot[word].load(Relaxed))
    }

    #[inline(always)]
    fn put(&self, id: usize, words: [u64; WORDS]) {
        self.arena[id].iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
    }

    #[inline(always)]
    pub fn get<Node: Pod>(&self, id: NodeId) -> Node {
        bytemuck::cast(self.words(id.index()))
    }

    #[inline(always)]
    pub fn prefetch(&self, id: NodeId) {
        prefetch(&self.arena, id.index());
    }

    /// Sets `ids` to the one id of each node, creating nodes as needed.
    ///
    /// No two ids have the same node, so comparing ids compares whole squares. After `Full`, it is safe to
    /// call again with the same nodes.
    #[inline]
    pub fn intern_all<Node: Pod>(
        &self,
        nodes: &[Node],
        ids: &mut Vec<NodeId>,
        spare: &mut SpareIds,
    ) -> Result<(), Full> {
        // Each pass starts the cache misses of the next. Until the last one, `ids` holds the hashes.
        ids.clear();
        ids.extend(nodes.iter().map(|&node| {
            let hash = hash::<WORDS>(&bytemuck::cast(node));
            prefetch(&self.index, home(hash, self.index.len()));
            NodeId(hash)
        }));
        for &NodeId(hash) in ids.iter() {
            prefetch(&self.arena, self.likely_id(hash));
        }
        for (&node, id) in nodes.iter().zip(ids) {
            *id = self.intern(bytemuck::cast(node), id.0, spare)?;
        }
        Ok(())
    }

    /// The id with this hash in the first few places of its probe, or else 0. No branch waits for the index.
    #[inline(always)]
    fn likely_id(&self, hash: u32) -> usize {
        const PLACES: usize = 4;
        let first = home(hash, self.index.len()).min(self.index.len() - PLACES);
        self.index[first..first + PLACES].iter().fold(0, |id, entry| {
            let entry = entry.load(Relaxed);
            select_unpredictable((entry >> 32) as u32 == hash, entry as u32 as usize, id)
        })
    }

    /// Word by word: `==` on arrays would pass them through the stack, and stall.
    #[inline(always)]
    fn holds(&self, id: usize, words: [u64; WORDS]) -> bool {
        self.arena[id].iter().zip(words).fold(0, |differs, (own, word)| differs | (own.load(Relaxed) ^ word))
            == 0
    }

    #[inline(always)]
    fn intern(&self, words: [u64; WORDS], hash: u32, spare: &mut SpareIds) -> Result<NodeId, Full> {
        if words == [0; WORDS] {
            return Ok(NodeId::EMPTY);
        }
        let mut at = home(hash, self.index.len());
        loop {
            let mut entry = self.index[at].load(Acquire);
            if entry == 0 {
                if spare.start == spare.end {
                    *spare = self.grant()?;
                }
                self.put(spare.start as usize, words);
                let fresh = u64::from(hash) << 32 | u64::from(spare.start);
                match self.index[at].compare_exchange(0, fresh, AcqRel, Acquire) {
                    Ok(_) => {
                        spare.start += 1;
                        return Ok(NodeId(fresh as u32));
                    }
                    Err(rival) => entry = rival,
                }
            }
            if (entry >> 32) as u32 == hash && self.holds(entry as u32 as usize, words) {
                return Ok(NodeId(entry as u32));
            }
            at = if at + 1 == self.index.len() { 0 } else { at + 1 };
        }
    }

    fn grant(&self) -> Result<SpareIds, Full> {
        let size = grant_size(self.capacity());
        let first = self.issued.fetch_add(size, Relaxed);
        let end = self.capacity().min(first + size);
        if first < end { Ok(first as u32..end as u32) } else { Err(Full) }
    }

    /// Ids stay as they are.
    pub fn grow(&mut self, capacity: usize, threads: &Threads) -> Result<(), Refused> {
        let index = Slab::zeroed(Self::index_len(capacity))?;
        self.issued = self.len().into();
        self.arena.resize(capacity)?;
        threads.share(threads.pieces(self.index.len()), |piece| {
            let entries = self.index[piece].iter().map(|entry| entry.load(Relaxed));
            entries.filter(|&entry| entry != 0).for_each(|entry| link(&index, entry));
        });
        self.index = index;
        Ok(())
    }

    /// Keeps only the nodes of `kept`, which ascends, as ids 1, 2, ..., each passed through `rewrite`.
    /// The table is unusable until `reindex`.
    pub fn compact<Node: Pod>(&mut self, kept: impl Iterator<Item = NodeId>, rewrite: impl Fn(Node) -> Node) {
        let mut len = 1;
        for id in kept {
            self.put(len, bytemuck::cast(rewrite(self.get(id))));
            len += 1;
        }
        // Ids are issued before their nodes are written, and a sample must not find stale children there.
        let stale = len..self.len().max(len);
        bytemuck::fill_zeroes(&mut self.arena[stale]);
        self.issued = len.into();
        self.index = Slab::small(0);
    }

    pub fn reindex(&mut self, capacity: usize, threads: &Threads) -> Result<(), Refused> {
        const AHEAD: usize = 16;
        let capacity = capacity.clamp(self.len().max(MIN_NODES), MAX_NODES);
        self.arena.resize(capacity)?;
        let index = Slab::zeroed(Self::index_len(capacity))?;
        threads.share(threads.pieces(self.len()), |piece| {
            for id in piece.start.max(1)..piece.end {
                prefetch(&index, home(hash(&self.words((id + AHEAD).min(capacity - 1))), index.len()));
                link(&index, u64::from(hash(&self.words(id))) << 32 | id as u64);
            }
        });
        self.index = index;
        Ok(())
    }
}

fn link(index: &[AtomicU64], entry: u64) {
    let mut at = home((entry >> 32) as u32, index.len());
    while index[at].load(Relaxed) != 0 || index[at].compare_exchange(0, entry, Relaxed, Relaxed).is_err() {
        at = if at + 1 == index.len() { 0 } else { at + 1 };
    }
}

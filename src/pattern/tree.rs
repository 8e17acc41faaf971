//! A compact, immutable quadtree: one array for each level.
//!
//! Every algorithm here works a level at a time, so none recurses, however deep the tree is.

use super::node::{BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use ahash::AHashMap;
use num_bigint::BigUint;
use std::hash::Hash;
use std::iter::Sum;

/// Holds exactly the distinct nodes under its root, numbered in the order in which a breadth-first
/// walk meets them. So equal squares give equal arrays, and `==` compares canonical ids.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Tree {
    leaves: Vec<Leaf>,
    /// From `BRANCH_LEVEL` up to the level below the root. Entry 0 of each array is the empty node.
    branches: Vec<Vec<Quadrants>>,
    root: Square,
}

/// A tree may have millions of nodes, which nobody wants in a failed assertion.
impl std::fmt::Debug for Tree {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} cells in a square of level {}", self.population(), self.root.level)
    }
}

/// Numbers distinct values in order of arrival, after the empty one.
pub(crate) struct Numbering<T> {
    ids: AHashMap<T, NodeId>,
    pub values: Vec<T>,
}

impl<T: Copy + Default + Eq + Hash> Default for Numbering<T> {
    fn default() -> Self {
        Self { ids: AHashMap::new(), values: vec![T::default()] }
    }
}

impl<T: Copy + Default + Eq + Hash> Numbering<T> {
    #[inline]
    pub fn id(&mut self, value: T) -> NodeId {
        if value == T::default() {
            return NodeId::EMPTY;
        }
        *self.ids.entry(value).or_insert_with(|| {
            self.values.push(value);
            NodeId(self.values.len() as u32 - 1)
        })
    }
}

/// Numbers `ids` in order of arrival, and returns the old id of each new one.
fn renumber(ids: &mut [NodeId]) -> Vec<NodeId> {
    let end = ids.iter().max().map_or(0, |id| id.index()) + 1;
    // An array is quicker than a map, unless the ids are a small part of a large table.
    if end > 4 * ids.len() {
        let mut numbering = Numbering::default();
        ids.iter_mut().for_each(|id| *id = numbering.id(*id));
        return numbering.values;
    }
    let (mut new_ids, mut old_ids) = (vec![NodeId::EMPTY; end], vec![NodeId::EMPTY]);
    for id in ids.iter_mut().filter(|id| !id.is_empty()) {
        if new_ids[id.index()].is_empty() {
            new_ids[id.index()] = NodeId(old_ids.len() as u32);
            old_ids.push(*id);
        }
        *id = new_ids[id.index()];
    }
    old_ids
}

impl Tree {
    /// Copies what lies under `root`.
    pub fn gather(nodes: &impl Nodes, root: Square) -> Self {
        let mut quadrants = root.quadrants;
        let (mut wanted, mut branches) = (renumber(&mut quadrants), Vec::new());
        for level in (BRANCH_LEVEL..root.level).rev() {
            // Reading first and renumbering afterwards lets the reads miss the cache together.
            let mut copies: Vec<Quadrants> = wanted.iter().map(|&id| nodes.quadrants(level, id)).collect();
            wanted = renumber(copies.as_flattened_mut());
            branches.push(copies);
        }
        branches.reverse();
        let leaves = wanted.iter().map(|&id| nodes.leaf(id)).collect();
        Self { leaves, branches, root: Square { level: root.level, quadrants } }
    }

    pub fn root(&self) -> Square {
        self.root
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The nodes of each level from `BRANCH_LEVEL` up, without the root.
    pub fn branches(&self) -> &[Vec<Quadrants>] {
        &self.branches
    }

    pub fn bytes(&self) -> usize {
        let branches: usize = self.branches.iter().map(|nodes| size_of_val(nodes.as_slice())).sum();
        size_of_val(self.leaves.as_slice()) + branches
    }

    pub fn population(&self) -> BigUint {
        fn add_up<'a, T: Sum<&'a T>>(counts: &'a [T], nodes: &[Quadrants]) -> Vec<T> {
            nodes.iter().map(|children| children.iter().map(|id| &counts[id.index()]).sum()).collect()
        }
        // A square of level 63 has 2^126 cells.
        let (low, high) = self.branches.split_at(self.branches.len().min(64 - BRANCH_LEVEL));
        let counts: Vec<u128> = self.leaves.iter().map(|leaf| leaf.population().into()).collect();
        let counts = low.iter().fold(counts, |counts, nodes| add_up(&counts, nodes));
        let counts: Vec<BigUint> = counts.into_iter().map(BigUint::from).collect();
        let counts = high.iter().fold(counts, |counts, nodes| add_up(&counts, nodes));
        self.root.quadrants.iter().map(|id| &counts[id.index()]).sum()
    }

    /// The first and last occupied column, then row.
    pub fn extent(&self) -> Option<[[BigUint; 2]; 2]> {
        (!self.root.is_empty())
            .then(|| [0, 1].map(|axis| [0, 1].map(|side| self.edge(self.root, axis, side))))
    }
}

/// The root counts as node 1 of its level, and as the north-west corner of node 1 of every level above.
impl Nodes for Tree {
    fn leaf(&self, id: NodeId) -> Leaf {
        self.leaves[id.index()]
    }

    fn quadrants(&self, level: usize, id: NodeId) -> Quadrants {
        match self.branches.get(level - BRANCH_LEVEL) {
            Some(nodes) => nodes[id.index()],
            None if id.is_empty() => NO_QUADRANTS,
            None if level == self.root.level => self.root.quadrants,
            None => [id, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY],
        }
    }
}

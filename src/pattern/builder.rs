//! Canonical nodes under construction.

use super::node::{BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use super::numbering::Numbering;
use super::tree::Tree;
use crate::budget::{Budget, Reservation, Stopped};
use bytemuck::cast;

/// Nodes are kept as wide integers, which hash in far fewer steps than arrays.
type Leaves = Numbering<(u128, u128)>;
type Branches = Numbering<u128>;

/// The builder pays for its work and its memory once in this many calls.
const CALLS_PER_PAYMENT: usize = 256;
/// What a level takes while it has only a few nodes.
const BYTES_PER_LEVEL: usize = 256;

/// Gives equal squares equal ids, until `finish` copies one square out as a tree.
pub(crate) struct Builder {
    leaves: Leaves,
    branches: Vec<Branches>,
    branch_count: usize,
    unpaid_calls: usize,
    budget: Budget,
    memory: Reservation,
}

impl Builder {
    pub fn new(budget: &Budget) -> Self {
        Self {
            leaves: Leaves::default(),
            branches: Vec::new(),
            branch_count: 0,
            unpaid_calls: 0,
            budget: budget.clone(),
            memory: budget.reservation(),
        }
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: Leaf) -> Result<NodeId, Stopped> {
        self.count_call()?;
        Ok(self.leaves.id(cast::<_, [u128; 2]>(leaf).into()))
    }

    #[inline]
    pub fn join(&mut self, level: usize, quadrants: Quadrants) -> Result<NodeId, Stopped> {
        self.count_call()?;
        let index = level - BRANCH_LEVEL;
        if self.branches.len() <= index {
            self.memory.grow((index + 1 - self.branches.len()) * BYTES_PER_LEVEL)?;
            self.branches.resize_with(index + 1, Numbering::default);
        }
        let nodes = &mut self.branches[index];
        let before = nodes.values.len();
        let id = nodes.id(cast(quadrants));
        self.branch_count += nodes.values.len() - before;
        Ok(id)
    }

    #[inline]
    fn count_call(&mut self) -> Result<(), Stopped> {
        self.unpaid_calls += 1;
        if self.unpaid_calls < CALLS_PER_PAYMENT { Ok(()) } else { self.pay() }
    }

    #[cold]
    fn pay(&mut self) -> Result<(), Stopped> {
        let branch_bytes =
            self.branch_count * Branches::BYTES_PER_VALUE + self.branches.len() * BYTES_PER_LEVEL;
        self.memory.cover(self.leaves.bytes() + branch_bytes)?;
        self.budget.spend(std::mem::take(&mut self.unpaid_calls))
    }

    pub fn finish(mut self, root: Square) -> Result<Tree, Stopped> {
        self.leaves.seal();
        self.branches.iter_mut().for_each(Numbering::seal);
        let branch_bytes: usize = self.branches.iter().map(|nodes| nodes.bytes() + BYTES_PER_LEVEL).sum();
        self.memory.record(self.leaves.bytes() + branch_bytes);
        Tree::gather(&self, root, &self.budget)
    }
}

impl Nodes for Builder {
    fn leaf(&self, id: NodeId) -> Leaf {
        cast(<[u128; 2]>::from(self.leaves.values[id.index()]))
    }

    fn quadrants(&self, level: usize, id: NodeId) -> Quadrants {
        self.branches.get(level - BRANCH_LEVEL).map_or(NO_QUADRANTS, |nodes| cast(nodes.values[id.index()]))
    }
}

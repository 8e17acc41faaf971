//! Canonical nodes under construction.

use super::node::{BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants};
use super::tree::Numbering;

/// Gives equal squares equal ids. `Tree::gather` copies the finished square out.
#[derive(Default)]
pub(crate) struct Builder {
    leaves: Numbering<Leaf>,
    branches: Vec<Numbering<Quadrants>>,
}

impl Builder {
    pub fn add_leaf(&mut self, leaf: Leaf) -> NodeId {
        self.leaves.id(leaf)
    }

    pub fn join(&mut self, level: usize, quadrants: Quadrants) -> NodeId {
        let index = level - BRANCH_LEVEL;
        if self.branches.len() <= index {
            self.branches.resize_with(index + 1, Numbering::default);
        }
        self.branches[index].id(quadrants)
    }
}

impl Nodes for Builder {
    fn leaf(&self, id: NodeId) -> Leaf {
        self.leaves.values[id.index()]
    }

    fn quadrants(&self, level: usize, id: NodeId) -> Quadrants {
        self.branches.get(level - BRANCH_LEVEL).map_or(NO_QUADRANTS, |nodes| nodes.values[id.index()])
    }
}

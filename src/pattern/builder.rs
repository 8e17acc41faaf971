//! Canonical nodes under construction.

use super::node::{BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants};
use super::tree::Numbering;

/// Gives equal squares equal ids. `Tree::gather` copies the finished square out.
#[derive(Default)]
pub(crate) struct Builder {
    leaves: Numbering<Leaf>,
    branches: Vec<Numbering<Quadrants>>,
    branch_count: usize,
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
        let nodes = &mut self.branches[index];
        let before = nodes.values.len();
        let id = nodes.id(quadrants);
        self.branch_count += nodes.values.len() - before;
        id
    }

    /// About the most memory in use until the tree is gathered: each node is listed, hashed and copied.
    pub fn bytes(&self) -> usize {
        5 * (self.leaves.values.len() * size_of::<Leaf>() + self.branch_count * size_of::<Quadrants>())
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

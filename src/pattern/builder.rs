//! Canonical nodes under construction.

use super::node::{BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants};
use super::tree::Numbering;
use bytemuck::cast;

/// Gives equal squares equal ids. `Tree::gather` copies the finished square out.
#[derive(Default)]
pub(crate) struct Builder {
    /// As wide integers, which hash in far fewer steps than arrays.
    leaves: Numbering<(u128, u128)>,
    branches: Vec<Numbering<u128>>,
    branch_count: usize,
}

impl Builder {
    #[inline]
    pub fn add_leaf(&mut self, leaf: Leaf) -> NodeId {
        self.leaves.id(cast::<_, [u128; 2]>(leaf).into())
    }

    #[inline]
    pub fn join(&mut self, level: usize, quadrants: Quadrants) -> NodeId {
        let index = level - BRANCH_LEVEL;
        if self.branches.len() <= index {
            self.branches.resize_with(index + 1, Numbering::default);
        }
        let nodes = &mut self.branches[index];
        let before = nodes.values.len();
        let id = nodes.id(cast(quadrants));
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
        cast(<[u128; 2]>::from(self.leaves.values[id.index()]))
    }

    fn quadrants(&self, level: usize, id: NodeId) -> Quadrants {
        self.branches.get(level - BRANCH_LEVEL).map_or(NO_QUADRANTS, |nodes| cast(nodes.values[id.index()]))
    }
}

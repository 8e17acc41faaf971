//! Moving a tree's cells against its grid.
//!
//! A node of the moved tree is a window on four neighbouring nodes of the old one. The window's offset
//! is the same throughout a level, so each distinct group of four is worked out once.

use super::builder::Builder;
use super::node::{
    BRANCH_LEVEL, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants, Square, four_of_nine, nine_squares,
};
use super::tree::{Numbering, Tree};
use num_bigint::{BigInt, Sign};

impl Tree {
    /// The square of `level` whose corner is at `corner`, counted from this tree's corner.
    ///
    /// The square must hold all the cells. It is halved, down to `lowest_level`, while they fit in its
    /// north-west quadrant.
    pub fn reframe(&self, corner: [&BigInt; 2], level: usize, lowest_level: usize) -> Tree {
        let level = level.max(self.root().level);
        let mut start = NO_QUADRANTS;
        let [west, north] = corner.map(|value| usize::from(value.sign() == Sign::Minus));
        start[west + 2 * north] = NodeId(u32::from(!self.root().is_empty()));
        // In two's complement a negative corner already has the bits of its offset in `start`.
        let bit = |axis: usize, index: usize| usize::from(corner[axis].bit(index as u64));

        let mut windows = Numbering::default();
        let top = windows.id(start);
        let mut recipes: Vec<Vec<Quadrants>> = Vec::new();
        for level in (BRANCH_LEVEL..=level).rev() {
            let first = bit(0, level - 1) + 3 * bit(1, level - 1);
            let groups = std::mem::take(&mut windows).values;
            let split = |group: Quadrants| {
                let nine = nine_squares(group.map(|id| self.quadrants(level, id)));
                four_of_nine(&nine, first).map(|part| windows.id(part))
            };
            recipes.push(groups.into_iter().map(split).collect());
        }

        let mut builder = Builder::default();
        let [x, y] = [0, 1].map(|axis| (0..4).map(|index| bit(axis, index) << index).sum());
        let cut = |group: Quadrants| builder.add_leaf(Leaf::window(&group.map(|id| self.leaf(id)), x, y));
        let mut ids: Vec<NodeId> = windows.values.into_iter().map(cut).collect();
        for (recipes, level) in recipes.into_iter().rev().zip(BRANCH_LEVEL..) {
            ids = recipes
                .iter()
                .map(|parts| builder.join(level, parts.map(|part| ids[part.index()])))
                .collect();
        }
        let root = Square { level, quadrants: builder.quadrants(level, ids[top.index()]) };
        Tree::gather(&builder, builder.corner_square(root, lowest_level))
    }

    /// The smallest tree that has these cells against its top and left edges. It is the same for all
    /// moved copies of a pattern, and for nothing else.
    pub fn shape(&self) -> Tree {
        let [[left, _], [top, _]] = self.extent().unwrap_or_default();
        self.reframe([&left.into(), &top.into()], self.root().level, BRANCH_LEVEL)
    }
}

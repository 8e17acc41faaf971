//! Whole trees of cells with states: changing each state or the grain, and counting the states.

use super::grain::Grain;
use super::node::{BRANCH_LEVEL, LEAF_LEVEL, LEAF_SIDE, NodeId, Nodes};
use super::reframe::derive;
use super::tree::Tree;
use crate::budget::{Budget, Stopped};
use num_bigint::BigUint;
use num_traits::Zero;
use std::collections::BTreeMap;

/// What a square of the new tree comes from: a node of each old tree. If the square is only a part of those nodes, which
/// are leaves then, it starts at this cell of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Origin<const N: usize> {
    ids: [NodeId; N],
    first_cell: [usize; 2],
}

impl<const N: usize> Default for Origin<N> {
    fn default() -> Self {
        Self { ids: [NodeId::EMPTY; N], first_cell: [0; 2] }
    }
}

impl Tree {
    /// The tree of grain `to` in which each cell that is not 0 has the state that `change` gives it.
    ///
    /// The old `trees` have the grain `from` and share their corner with the new one. If there are several, they are
    /// plain, and each holds one bit of the states, from the lowest.
    pub fn recast<const N: usize>(
        trees: [&Self; N],
        [from, to]: [Grain; 2],
        change: impl Fn(u8) -> u8,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let old_level = |level: usize| level + from.log2() - to.log2();
        let split = |level: usize, Origin { ids, first_cell: [x, y] }: Origin<N>| {
            std::array::from_fn(|quadrant| {
                let half = 1 << (level.min(BRANCH_LEVEL + to.log2()) - 1 - to.log2());
                let origin = if old_level(level) > LEAF_LEVEL {
                    let child = |at: usize| trees[at].quadrants(old_level(level), ids[at])[quadrant];
                    Origin { ids: std::array::from_fn(child), first_cell: [0; 2] }
                } else {
                    Origin { ids, first_cell: [x + quadrant % 2 * half, y + quadrant / 2 * half] }
                };
                if origin.ids == [NodeId::EMPTY; N] { Origin::default() } else { origin }
            })
        };
        let leaf = |Origin { ids, first_cell: [left, top] }: Origin<N>| {
            let mut states = [[0; LEAF_SIDE]; LEAF_SIDE];
            for (bit, id) in ids.into_iter().enumerate() {
                let mut note = |[x, y]: [usize; 2], state: u8| states[y][x] |= state << bit;
                trees[bit].visit_cells(from, old_level(LEAF_LEVEL), id, [0; 2], &mut note);
            }
            let places = (0..to.leaf_side()).flat_map(|y| (0..to.leaf_side()).map(move |x| [x, y]));
            let cells = places.map(|[x, y]| ([x, y], states[top + y][left + x])).filter(|cell| cell.1 != 0);
            to.leaf_of(cells.map(|(at, state)| (at, change(state))))
        };
        let highest = trees.iter().map(|tree| tree.root().level).max().unwrap_or(BRANCH_LEVEL);
        let level = (highest + to.log2() - from.log2()).max(BRANCH_LEVEL);
        let roots = trees.map(|tree| NodeId((!tree.root().is_empty()).into()));
        let top = split(level, Origin { ids: roots, first_cell: [0; 2] });
        let (builder, root) = derive(level, top, split, leaf, budget)?;
        builder.finish(root)
    }

    /// Shows `visit` the occupied cells of a small node, whose corner is at (`x`, `y`).
    fn visit_cells(
        &self,
        grain: Grain,
        level: usize,
        id: NodeId,
        [x, y]: [usize; 2],
        visit: &mut impl FnMut([usize; 2], u8),
    ) {
        if id.is_empty() {
            return;
        }
        if level <= LEAF_LEVEL {
            return grain
                .cells_of(self.leaf(id))
                .for_each(|([dx, dy], state)| visit([x + dx, y + dy], state));
        }
        let half = 1 << (level - 1 - grain.log2());
        for (child, at) in self.quadrants(level, id).into_iter().zip(0..) {
            self.visit_cells(grain, level - 1, child, [x + at % 2 * half, y + at / 2 * half], visit);
        }
    }

    /// Some state, other than 0, that a cell has and that `is_wanted`.
    pub fn find_state(&self, grain: Grain, is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.leaves()
            .iter()
            .flat_map(|&leaf| grain.cells_of(leaf))
            .map(|cell| cell.1)
            .find(|&state| is_wanted(state))
    }

    /// How many cells have each state but 0.
    pub fn state_counts(&self, grain: Grain) -> BTreeMap<u8, BigUint> {
        // How often each node of a level occurs under the root.
        let mut copies = vec![BigUint::ZERO, 1u8.into()];
        for level in (BRANCH_LEVEL..=self.root().level).rev() {
            let below = level.checked_sub(BRANCH_LEVEL + 1).map(|index| self.branches()[index].len());
            let mut children = vec![BigUint::ZERO; below.unwrap_or(self.leaves().len())];
            for (count, id) in copies.iter().zip(0..).skip(1) {
                let occupied =
                    self.quadrants(level, NodeId(id)).into_iter().filter(|child| !child.is_empty());
                occupied.for_each(|child| children[child.index()] += count);
            }
            copies = children;
        }
        let mut counts = vec![BigUint::ZERO; 256];
        for (&leaf, count) in self.leaves().iter().zip(&copies) {
            grain.cells_of(leaf).for_each(|(_, state)| counts[usize::from(state)] += count);
        }
        (0..=u8::MAX).zip(counts).filter(|(_, count)| !count.is_zero()).collect()
    }
}

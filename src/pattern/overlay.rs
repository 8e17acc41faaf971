//! Patterns cut to a window or laid over each other, on their trees.

use super::node::{BRANCH_LEVEL, LEAF_SIDE, Leaf, NodeId, Nodes};
use super::reframe::{derive, zip_quadrants};
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
use num_bigint::BigInt;

impl Pattern {
    /// The cells that are in one pattern but not in both.
    pub(crate) fn xor(&self, other: &Self, budget: &Budget) -> Result<Self, Stopped> {
        let (Some(a), Some(b)) = (self.bounds(), other.bounds()) else {
            return Ok(if self.is_empty() { other } else { self }.clone());
        };
        let corner = [(&a.x).min(&b.x).clone(), (&a.y).min(&b.y).clone()];
        let ends = [(0, a.x, a.width), (0, b.x, b.width), (1, a.y, a.height), (1, b.y, b.height)];
        let bits = ends.map(|(axis, first, length)| (first - &corner[axis] + BigInt::from(length)).bits());
        let level = bits.into_iter().fold(BRANCH_LEVEL, |level, bits| level.max(bits as usize));
        let [a, b] = [self, other].map(|pattern| {
            let [x, y] = [0, 1].map(|axis| &corner[axis] - &pattern.corner[axis]);
            pattern.tree.reframe([&x, &y], level, level, budget)
        });
        let (a, b) = (a?, b?);
        let split = |level: usize, [ours, theirs]: [NodeId; 2]| {
            zip_quadrants([a.quadrants(level, ours), b.quadrants(level, theirs)])
        };
        let leaf = |[ours, theirs]: [NodeId; 2]| {
            Leaf(std::array::from_fn(|word| a.leaf(ours).0[word] ^ b.leaf(theirs).0[word]))
        };
        let (builder, root) =
            derive(level, zip_quadrants([a.root().quadrants, b.root().quadrants]), split, leaf, budget)?;
        Ok(Self::new(builder.finish(root)?, corner))
    }

    /// The cells whose x and y are both from `-radius` to `radius`.
    pub(crate) fn crop(&self, radius: &BigInt, budget: &Budget) -> Result<Self, Stopped> {
        let (tree, level) = (&self.tree, self.tree.root().level);
        let last = (BigInt::from(1) << level) - 1u8;
        // Left, right, top and bottom, counted from the tree's corner.
        let edges: [BigInt; 4] = std::array::from_fn(|edge| match edge % 2 {
            0 => (-radius - &self.corner[edge / 2]).max(BigInt::ZERO),
            _ => (radius - &self.corner[edge / 2]).min(last.clone()),
        });
        if edges[0] > edges[1] || edges[2] > edges[3] {
            return Ok(Self::from_cells([]));
        }
        // A node goes with a flag for each edge that crosses it.
        let split = |level: usize, (id, crossing): (NodeId, [bool; 4])| {
            let quadrants = tree.quadrants(level, id);
            std::array::from_fn(|quadrant| {
                let is_apart =
                    |edge: usize| (quadrant >> (edge / 2) & 1 == 1) != edges[edge].bit(level as u64 - 1);
                let is_outside =
                    |edge: usize| crossing[edge] && is_apart(edge) && quadrant >> (edge / 2) & 1 == edge % 2;
                if quadrants[quadrant].is_empty() || (0..4).any(is_outside) {
                    return Default::default();
                }
                (quadrants[quadrant], std::array::from_fn(|edge| crossing[edge] && !is_apart(edge)))
            })
        };
        let in_leaf =
            edges.each_ref().map(|edge| edge.iter_u32_digits().next().unwrap_or(0) as usize % LEAF_SIDE);
        let cut = |(id, crossing): (NodeId, [bool; 4])| {
            let [left, right, top, bottom] =
                std::array::from_fn(
                    |edge| if crossing[edge] { in_leaf[edge] } else { edge % 2 * (LEAF_SIDE - 1) },
                );
            let columns = u16::MAX << left & u16::MAX >> (LEAF_SIDE - 1 - right);
            let row = |y: usize| if (top..=bottom).contains(&y) { tree.leaf(id).row(y) & columns } else { 0 };
            Leaf::from_rows(std::array::from_fn(row))
        };
        let (builder, root) = derive(level, split(level, (NodeId(1), [true; 4])), split, cut, budget)?;
        Ok(Self::new(builder.finish(root)?, self.corner.clone()))
    }
}

#[cfg(test)]
mod tests {
    use crate::budget::Budget;
    use crate::naive;
    use crate::pattern::Rule;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(naive::seeded(200))]

        #[test]
        fn xor_and_crop_agree_with_sets(a in naive::soup(40), b in naive::soup(40), radius in 0..60i64) {
            let mixed = naive::xor(&naive::pattern(&a, &Rule::LIFE), &naive::pattern(&b, &Rule::LIFE));
            prop_assert_eq!(naive::cells(&mixed), &a ^ &b);
            let inside = (&a ^ &b).into_iter().filter(|(x, y)| x.abs().max(y.abs()) <= radius).collect();
            prop_assert_eq!(naive::cells(&Budget::unlimited(|budget| mixed.crop(&radius.into(), budget))), inside);
        }
    }
}

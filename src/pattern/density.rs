//! What a picture needs: how full each pixel's square of cells is.

use super::Pattern;
use super::node::{BRANCH_LEVEL, LEAF_LEVEL, LEAF_SIDE, NodeId, Nodes};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use std::ops::Shl;

/// A node with its corner, counted from the picture's.
type Placed<T> = (NodeId, [T; 2]);

/// Nodes up to 2^this units wide have small coordinates if they are in the picture.
const SMALL_BITS: usize = 48;

impl Pattern {
    /// The share of live cells in each pixel of a picture, row by row. A pixel is a square of
    /// 2^`zoom_out` cells a side, and is 0 only if it is empty. The first has its corner at (`x`, `y`).
    ///
    /// The cost follows the pixels and the pattern's distinct parts, not its cells. For that, from 16 cells
    /// a pixel on, the pattern may be drawn less than a pixel up and left of its place.
    pub fn densities(&self, x: &BigInt, y: &BigInt, zoom_out: u32, width: u32, height: u32) -> Vec<f32> {
        let zoom_out = zoom_out as usize;
        // Positions count in units: pixels, or cells where a leaf covers several pixels.
        let (unit, shift) = if zoom_out < LEAF_LEVEL { (0, zoom_out) } else { (zoom_out, 0) };
        let size = [width, height].map(|pixels| i64::from(pixels) << shift);
        let lowest = unit.max(LEAF_LEVEL);
        let top = self.tree.root().level.max(lowest);
        let middle = top.min(unit + SMALL_BITS);

        let corner = [&self.corner[0] - x, &self.corner[1] - y].map(|along| along >> unit);
        let root = Vec::from_iter((!self.is_empty()).then_some((NodeId(1), corner)));
        let large = self.descend(root, top, middle, unit, size.map(BigInt::from));
        let small = |(id, [x, y]): Placed<BigInt>| Some((id, [x.to_i64()?, y.to_i64()?]));
        let nodes = self.descend(large.into_iter().filter_map(small).collect(), middle, lowest, unit, size);

        let mut pixels = vec![0.0; width as usize * height as usize];
        let mut add = |[x, y]: [i64; 2], share: f32| {
            if (0..size[0]).contains(&x) && (0..size[1]).contains(&y) {
                pixels[(y >> shift) as usize * width as usize + (x >> shift) as usize] += share;
            }
        };
        if unit > 0 {
            let shares = self.shares(unit);
            nodes.into_iter().for_each(|(id, at)| add(at, shares[id.index()].max(f32::MIN_POSITIVE)));
            return pixels;
        }
        for (id, [x, y]) in nodes {
            for (row, y) in self.tree.leaf(id).rows().into_iter().zip(y..).filter(|row| row.0 != 0) {
                let live = (0..LEAF_SIDE as i64).filter(|column| row >> column & 1 == 1);
                live.for_each(|column| add([x + column, y], 0.25f32.powi(shift as i32)));
            }
        }
        pixels
    }

    /// From `nodes` of level `from` to those of level `to` that reach into a picture of this `size`.
    fn descend<T>(
        &self,
        mut nodes: Vec<Placed<T>>,
        from: usize,
        to: usize,
        unit: usize,
        size: [T; 2],
    ) -> Vec<Placed<T>>
    where
        T: Signed + Clone + Ord + Shl<usize, Output = T>,
    {
        for level in (to..=from).rev() {
            let side = T::one() << (level - unit);
            if level < from {
                let split = |(id, corner): Placed<T>| {
                    let step = |quadrant: usize, axis: usize| {
                        if quadrant >> axis & 1 == 1 { side.clone() } else { T::zero() }
                    };
                    let quadrants = self.tree.quadrants(level + 1, id);
                    [0, 1, 2, 3]
                        .map(|at| (quadrants[at], [0, 1].map(|axis| corner[axis].clone() + step(at, axis))))
                };
                nodes = nodes.into_iter().flat_map(split).collect();
            }
            let shows =
                |corner: &[T; 2], axis: usize| corner[axis] < size[axis] && corner[axis] > -side.clone();
            nodes.retain(|(id, corner)| !id.is_empty() && shows(corner, 0) && shows(corner, 1));
        }
        nodes
    }

    /// The share of live cells in each node of `level`.
    fn shares(&self, level: usize) -> Vec<f32> {
        let cells = (LEAF_SIDE * LEAF_SIDE) as f32;
        let leaves = self.tree.leaves().iter().map(|leaf| leaf.population() as f32 / cells).collect();
        (BRANCH_LEVEL..=level).fold(leaves, |below: Vec<f32>, level| {
            let count = self.tree.branches().get(level - BRANCH_LEVEL).map_or(2, Vec::len) as u32;
            let share = |id: u32| {
                self.tree.quadrants(level, NodeId(id)).iter().map(|id| below[id.index()] / 4.0).sum()
            };
            (0..count).map(share).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::naive;
    use crate::pattern::{Pattern, Rule};
    use num_bigint::BigInt;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(naive::seeded(200))]

        #[test]
        fn pixels_count_their_cells(cells in naive::soup(70), zoom_out in 0..9u32, dx in -3..3i64, dy in -3..3i64) {
            let pattern = naive::pattern(&cells, &Rule::LIFE);
            let [x, y] = pattern.corner.each_ref().map(|along| i64::try_from(along).unwrap());
            let (x, y) = (x + (dx << zoom_out), y + (dy << zoom_out));
            let mut expected = vec![0.0; 9 * 7];
            for (column, row) in cells.iter().map(|cell| ((cell.0 - x) >> zoom_out, (cell.1 - y) >> zoom_out)) {
                if (0..9).contains(&column) && (0..7).contains(&row) {
                    expected[(row * 9 + column) as usize] += 0.25f32.powi(zoom_out as i32);
                }
            }
            prop_assert_eq!(pattern.densities(&x.into(), &y.into(), zoom_out, 9, 7), expected);
        }
    }

    #[test]
    fn a_lone_cell_shows_at_any_scale() {
        let far = BigInt::from(1) << 1000u32;
        let pair = Pattern::from_cells([(0, 0)]).xor(&Pattern::from_cells([(0, 0)]).offset(far.clone(), 0));
        let pixels = pair.densities(&BigInt::ZERO, &BigInt::ZERO, 999, 4, 1);
        assert_eq!(pixels.iter().map(|&share| share > 0.0).collect::<Vec<_>>(), [true, false, true, false]);
        assert_eq!(pair.densities(&(far - 1), &BigInt::ZERO, 0, 3, 1), [0.0, 1.0, 0.0]);
    }
}

//! What a picture needs: how full each pixel's square of cells is, or which state stands for it.

use super::grain::Grain;
use super::node::{BRANCH_LEVEL, LEAF_LEVEL, LEAF_SIDE, NodeId, Nodes};
use super::tree::Tree;
use super::value::Pattern;
use crate::budget::{Budget, Reservation, Stopped};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use std::ops::{Range, Shl};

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
        Budget::unlimited(|budget| {
            Densities::new(self, [x, y], zoom_out, [width, height], budget)?.rows(0..height)
        })
    }

    /// The same pattern, in a tree whose nodes lie on the pixels of such a picture. It is then drawn exactly in its place.
    pub(crate) fn aligned(
        &self,
        corner: [&BigInt; 2],
        zoom_out: u32,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let (dots, grain_log2) = (self.dots(), self.grain().log2());
        let pixel_log2 = zoom_out as usize + grain_log2;
        if pixel_log2 < LEAF_LEVEL {
            return Ok(self.clone());
        }
        let moved = [0, 1].map(|axis| {
            let apart = &dots.corner[axis] - (corner[axis] << grain_log2);
            (&apart >> pixel_log2 << pixel_log2) - apart
        });
        let level = dots.tree.root().level.max(pixel_log2) + 1;
        let tree = dots.tree.reframe(moved.each_ref(), level, BRANCH_LEVEL, budget)?;
        self.with_dots(Self::new(tree, [0, 1].map(|axis| &dots.corner[axis] + &moved[axis])), budget)
    }
}

/// The pixels of `Pattern::densities`, a few rows at a time.
pub(crate) struct Densities<'a> {
    tree: &'a Tree,
    /// Unless this is plain, a pixel is not a share but the lowest state in it other than 0, and cells below are dots.
    grain: Grain,
    budget: &'a Budget,
    /// Positions count in units of 2^`unit_log2` cells: in pixels, or in cells if a leaf covers several pixels.
    unit_log2: usize,
    /// A pixel is 2^`pixel_log2` units wide.
    pixel_log2: usize,
    width: u32,
    /// The few nodes of `level` that reach into the picture.
    nodes: Vec<Placed<i64>>,
    level: usize,
    /// If a unit is a pixel, the value of each node of that size.
    shares: Vec<f32>,
    _memory: Reservation,
}

impl<'a> Densities<'a> {
    /// What `rows` takes for each pixel, with the node that may stand there and its parent.
    pub const BYTES_PER_PIXEL: usize = size_of::<f32>() + 2 * size_of::<Placed<i64>>();

    pub fn new(
        pattern: &'a Pattern,
        corner: [&BigInt; 2],
        zoom_out: u32,
        size: [u32; 2],
        budget: &'a Budget,
    ) -> Result<Self, Stopped> {
        Self::of_tree(
            &pattern.tree,
            Grain::PLAIN,
            [0, 1].map(|axis| &pattern.corner[axis] - corner[axis]),
            zoom_out,
            size,
            budget,
        )
    }

    /// Like `new`, but each pixel is the lowest state in it other than 0. The pattern's grain must not be plain.
    pub fn of_states(
        pattern: &'a Pattern,
        corner: [&BigInt; 2],
        zoom_out: u32,
        size: [u32; 2],
        budget: &'a Budget,
    ) -> Result<Self, Stopped> {
        let offset = [0, 1].map(|axis| &pattern.corner[axis] - corner[axis]);
        Self::of_tree(pattern.dot_tree(), pattern.grain(), offset, zoom_out, size, budget)
    }

    /// `offset` is where the tree's first cell is, counted from that of the picture.
    fn of_tree(
        tree: &'a Tree,
        grain: Grain,
        offset: [BigInt; 2],
        zoom_out: u32,
        size: [u32; 2],
        budget: &'a Budget,
    ) -> Result<Self, Stopped> {
        let zoom_out = zoom_out as usize + grain.log2();
        let (unit_log2, pixel_log2) = if zoom_out < LEAF_LEVEL { (0, zoom_out) } else { (zoom_out, 0) };
        let top = tree.root().level.max(unit_log2);
        let memory = budget.reserve(if unit_log2 > 0 { tree.bytes() / 4 } else { 0 })?;
        let mut densities = Self {
            tree,
            grain,
            budget,
            unit_log2,
            pixel_log2,
            width: size[0],
            nodes: Vec::new(),
            level: top.min(unit_log2 + SMALL_BITS),
            shares: if unit_log2 > 0 { shares(tree, grain, unit_log2, budget)? } else { Vec::new() },
            _memory: memory,
        };
        let root = (NodeId(1), offset.map(|along| along << grain.log2() >> unit_log2));
        let roots = Vec::from_iter((!tree.root().is_empty()).then_some(root));
        let size = size.map(|pixels| BigInt::from(pixels) << pixel_log2);
        let small = |(id, [x, y]): Placed<BigInt>| Some((id, [x.to_i64()?, y.to_i64()?]));
        densities.nodes =
            densities.descend(roots, top, densities.level, size)?.into_iter().filter_map(small).collect();
        Ok(densities)
    }

    /// The pixels of these rows. The caller reserves their memory.
    pub fn rows(&self, rows: Range<u32>) -> Result<Vec<f32>, Stopped> {
        let (width, shift) = (self.width as usize, self.pixel_log2);
        let size = [width, rows.len()].map(|pixels| (pixels as i64) << shift);
        let from_first_row = |&(id, [x, y]): &Placed<i64>| (id, [x, y - (i64::from(rows.start) << shift)]);
        let nodes = self.nodes.iter().map(from_first_row).collect();
        let nodes = self.descend(nodes, self.level, self.unit_log2.max(LEAF_LEVEL), size)?;

        self.budget.spend(width * rows.len() / 16)?;
        let mut pixels = vec![0.0; width * rows.len()];
        let mut add = |[x, y]: [i64; 2], share: f32| {
            if (0..size[0]).contains(&x) && (0..size[1]).contains(&y) {
                let pixel = &mut pixels[(y >> shift) as usize * width + (x >> shift) as usize];
                *pixel = joined(self.grain, *pixel, share);
            }
        };
        for (id, [x, y]) in nodes {
            if self.unit_log2 > 0 {
                add([x, y], self.shares[id.index()].max(f32::MIN_POSITIVE));
                continue;
            }
            self.budget.spend(LEAF_SIDE)?;
            for (at, state) in self.grain.cells_of(self.tree.leaf(id)) {
                let [dx, dy] = at.map(|cell| (cell << self.grain.log2()) as i64);
                add(
                    [x + dx, y + dy],
                    if self.grain == Grain::PLAIN { 0.25f32.powi(shift as i32) } else { state.into() },
                );
            }
        }
        Ok(pixels)
    }

    /// From `nodes` of level `from` to those of level `to` that reach into a picture of this `size`.
    fn descend<T>(
        &self,
        mut nodes: Vec<Placed<T>>,
        from: usize,
        to: usize,
        size: [T; 2],
    ) -> Result<Vec<Placed<T>>, Stopped>
    where
        T: Signed + Clone + Ord + Shl<usize, Output = T>,
    {
        for level in (to..=from).rev() {
            self.budget.spend(nodes.len() * (1 + level / 64))?;
            let side = T::one() << (level - self.unit_log2);
            let split = |(id, corner): Placed<T>| {
                let offset = |quadrant: usize, axis: usize| {
                    if quadrant >> axis & 1 == 1 { side.clone() } else { T::zero() }
                };
                let quadrants = self.tree.quadrants(level + 1, id);
                [0, 1, 2, 3]
                    .map(|at| (quadrants[at], [0, 1].map(|axis| corner[axis].clone() + offset(at, axis))))
            };
            let shows = |(id, corner): &Placed<T>| {
                !id.is_empty() && (0..2).all(|axis| corner[axis] < size[axis] && corner[axis] > -side.clone())
            };
            if level < from {
                nodes = nodes.into_iter().flat_map(split).filter(shows).collect();
            } else {
                nodes.retain(shows);
            }
        }
        Ok(nodes)
    }
}

/// The value of a pixel, from those of two of its parts.
#[inline]
fn joined(grain: Grain, first: f32, second: f32) -> f32 {
    if grain == Grain::PLAIN || first == 0.0 || second == 0.0 { first + second } else { first.min(second) }
}

/// The value of each node of `level`.
fn shares(tree: &Tree, grain: Grain, level: usize, budget: &Budget) -> Result<Vec<f32>, Stopped> {
    let leaves = budget.map(tree.leaves(), |&leaf| match grain {
        Grain::PLAIN => leaf.population() as f32 / (LEAF_SIDE * LEAF_SIDE) as f32,
        _ => grain.cells_of(leaf).map(|cell| cell.1).min().unwrap_or(0).into(),
    })?;
    let weight = if grain == Grain::PLAIN { 0.25 } else { 1.0 };
    (BRANCH_LEVEL..=level).try_fold(leaves, |below: Vec<f32>, level| {
        let count = tree.branches().get(level - BRANCH_LEVEL).map_or(2, Vec::len);
        budget.spend(count)?;
        let add = |all: f32, child: NodeId| joined(grain, all, below[child.index()] * weight);
        Ok((0..count as u32).map(|id| tree.quadrants(level, NodeId(id)).into_iter().fold(0.0, add)).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use crate::pattern::Rule;
    use proptest::prelude::*;

    /// A picture of 9 x 7 pixels.
    fn counted(cells: &naive::Cells, [x, y]: [i64; 2], zoom_out: u32) -> Vec<f32> {
        let mut pixels = vec![0.0; 9 * 7];
        for (column, row) in cells.iter().map(|cell| ((cell.0 - x) >> zoom_out, (cell.1 - y) >> zoom_out)) {
            if (0..9).contains(&column) && (0..7).contains(&row) {
                pixels[(row * 9 + column) as usize] += 0.25f32.powi(zoom_out as i32);
            }
        }
        pixels
    }

    proptest! {
        #![proptest_config(naive::seeded(200))]

        #[test]
        fn pixels_count_their_cells(cells in naive::soup(70), zoom_out in 0..9u32, dx in -3..3i64, dy in -3..3i64) {
            let pattern = naive::pattern(&cells, &Rule::LIFE);
            let [x, y] = pattern.corner.each_ref().map(|along| i64::try_from(along).unwrap());
            let (x, y) = (x + (dx << zoom_out), y + (dy << zoom_out));
            let expected = counted(&cells, [x, y], zoom_out);
            prop_assert_eq!(pattern.densities(&x.into(), &y.into(), zoom_out, 9, 7), &expected[..]);
            let lower = Budget::unlimited(|budget| Densities::new(&pattern, [&x.into(), &y.into()], zoom_out, [9, 7], budget)?.rows(3..7));
            prop_assert_eq!(lower, &expected[3 * 9..]);
        }

        #[test]
        fn an_aligned_pattern_is_drawn_in_its_place(cells in naive::soup(70), zoom_out in 0..9u32, x in -99..99i64, y in -99..99i64) {
            let pattern = naive::pattern(&cells, &Rule::LIFE);
            let aligned = Budget::unlimited(|budget| pattern.aligned([&x.into(), &y.into()], zoom_out, budget));
            prop_assert_eq!(aligned.densities(&x.into(), &y.into(), zoom_out, 9, 7), counted(&cells, [x, y], zoom_out));
            prop_assert_eq!(aligned, pattern);
        }
    }

    #[test]
    fn a_lone_cell_shows_at_any_scale() {
        let far = BigInt::from(1) << 1000u32;
        let pair = &Pattern::from_cells([(0, 0)]) | &Pattern::from_cells([(0, 0)]).offset(far.clone(), 0);
        let pixels = pair.densities(&BigInt::ZERO, &BigInt::ZERO, 999, 4, 1);
        assert_eq!(pixels.iter().map(|&share| share > 0.0).collect::<Vec<_>>(), [true, false, true, false]);
        assert_eq!(pair.densities(&(far - 1), &BigInt::ZERO, 0, 3, 1), [0.0, 1.0, 0.0]);
    }
}

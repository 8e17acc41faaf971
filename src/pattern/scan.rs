//! Reading a tree's live cells in reading order, one band of leaves at a time.

use super::node::{LEAF_LEVEL, LEAF_SIDE, NodeId, Nodes};
use super::tree::Tree;
use num_bigint::BigInt;

/// A position along one axis.
pub(crate) trait Coordinate: Clone {
    fn plus(&self, distance: usize) -> Self;
    fn plus_power(&self, exponent: usize) -> Self;
}

impl Coordinate for BigInt {
    fn plus(&self, distance: usize) -> Self {
        self + distance
    }

    fn plus_power(&self, exponent: usize) -> Self {
        self + (BigInt::from(1) << exponent)
    }
}

/// Modulo 2^64, which is exact for cells counted from the corner of a box that fits.
impl Coordinate for u64 {
    fn plus(&self, distance: usize) -> Self {
        self.wrapping_add(distance as u64)
    }

    fn plus_power(&self, exponent: usize) -> Self {
        self.wrapping_add(1u64.unbounded_shl(exponent as u32))
    }
}

/// The occupied nodes of one level that share their rows, from left to right.
struct Band<T> {
    level: usize,
    y: T,
    nodes: Vec<(T, NodeId)>,
}

impl Tree {
    /// The live cells as (x, y), given the position of the tree's corner.
    pub fn cells<'a, T: Coordinate + 'a>(&'a self, x: T, y: T) -> impl Iterator<Item = (T, T)> + 'a {
        self.leaf_bands(x, y).flat_map(move |band| {
            let leaves: std::sync::Arc<[_]> =
                band.nodes.into_iter().map(|(x, id)| (x, self.leaf(id))).collect();
            (0..LEAF_SIDE).flat_map(move |row| {
                let (leaves, y) = (leaves.clone(), band.y.plus(row));
                let (mut next, mut bits) = (0, 0u16);
                std::iter::from_fn(move || {
                    while bits == 0 {
                        bits = leaves.get(next)?.1.row(row);
                        next += 1;
                    }
                    let column = bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    Some((leaves[next - 1].0.plus(column), y.clone()))
                })
            })
        })
    }

    fn leaf_bands<'a, T: Coordinate + 'a>(&'a self, x: T, y: T) -> impl Iterator<Item = Band<T>> + 'a {
        let mut stack = vec![Band { level: self.root().level, y, nodes: vec![(x, NodeId(1))] }];
        std::iter::from_fn(move || {
            loop {
                let band = stack.pop()?;
                if band.level == LEAF_LEVEL {
                    return Some(band);
                }
                let level = band.level - 1;
                for (half, y) in [(2, band.y.plus_power(level)), (0, band.y)] {
                    let mut nodes = Vec::new();
                    for (x, id) in &band.nodes {
                        let children = self.quadrants(band.level, *id);
                        let (west, east) = (children[half], children[half + 1]);
                        nodes.extend((!west.is_empty()).then(|| (x.clone(), west)));
                        nodes.extend((!east.is_empty()).then(|| (x.plus_power(level), east)));
                    }
                    if !nodes.is_empty() {
                        stack.push(Band { level, y, nodes });
                    }
                }
            }
        })
    }
}

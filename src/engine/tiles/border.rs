//! The edges of a bounded grid. Before each generation the live cells on an edge are copied to just outside
//! the edge that it is joined to, and after it everything outside is cleared. On a torus a whole margin is copied,
//! which lasts for a pass of several generations.

use super::field::{Field, Place};
use crate::engine::kernel::{TILE_GENERATIONS, TILE_SIDE};
use crate::pattern::{Grain, Grid, GridCell, Orientation};
use num_bigint::BigInt;
use std::ops::Range;

pub(super) struct Border {
    grid: Grid,
    grain: Grain,
    /// Where the grid's top-left cell is in the field.
    corner: [i64; 2],
    /// On a torus that is no narrower than the margin: the moves, in dots, to the copies around it.
    copies: Vec<[i64; 2]>,
}

/// A pass reads this many dots beyond a tile.
const MARGIN: i64 = TILE_GENERATIONS as i64;

impl Border {
    pub fn new(grid: Grid, grain: Grain, field_corner: &[BigInt; 2]) -> Self {
        // The field's corner may be anywhere in an infinite direction, where there is no edge to place.
        let place = |axis: usize| {
            i64::try_from(grid.corner()[axis] - (&field_corner[axis] >> grain.log2()))
                .ok()
                .filter(|_| grid.size[axis] > 0)
        };
        let mut copies = grid.copies();
        if copies.iter().any(|copy| copy.0 != Orientation(0))
            || grid.size.iter().any(|size| (1..MARGIN).contains(size))
        {
            copies.clear();
        }
        let copies = copies.into_iter().map(|(_, moved)| moved.map(|along| along << grain.log2())).collect();
        Self { grid, grain, corner: [0, 1].map(|axis| place(axis).unwrap_or(0)), copies }
    }

    /// The ticks for which the cells outside the grid stay right.
    pub fn longest_pass(&self) -> u8 {
        if self.copies.is_empty() { self.grain.side() as u8 } else { TILE_GENERATIONS }
    }

    /// The tiles that can see an edge, or are beyond one.
    pub fn near_edges(&self, field: &Field) -> Vec<usize> {
        (1..field.block_count()).flat_map(|block| self.outer_tiles(field, block)).collect()
    }

    /// The cells along a tile's side.
    fn side(&self) -> i64 {
        (TILE_SIDE >> self.grain.log2()) as i64
    }

    fn first_cell(&self, tile: Place) -> GridCell {
        [0, 1].map(|axis| i64::from(tile[axis]) * self.side() - self.corner[axis])
    }

    fn locate(&self, cell: GridCell) -> (Place, [usize; 2]) {
        let dot = [0, 1].map(|axis| ((cell[axis] + self.corner[axis]) as usize) << self.grain.log2());
        (
            dot.map(|along| (along / TILE_SIDE) as u32),
            dot.map(|along| (along % TILE_SIDE) >> self.grain.log2()),
        )
    }

    /// The tiles of `block`, unless it lies well between the edges.
    fn outer_tiles(&self, field: &Field, block: usize) -> Range<usize> {
        let (first, size) = (self.first_cell(field.first_place(block)), self.grid.size);
        let is_inner = (0..2).all(|axis| {
            size[axis] == 0 || (MARGIN..size[axis] - 2 * self.side() - MARGIN).contains(&first[axis])
        });
        if is_inner { 0..0 } else { 4 * block..4 * block + 4 }
    }

    /// Copies the edges to where their neighbours see them. Returns whether there was room.
    pub fn join(&self, field: &mut Field) -> bool {
        if !self.copies.is_empty() {
            return self.near_edges(field).into_iter().all(|index| self.copy_margins(field, index).is_some());
        }
        for (cell, state) in self.images(field) {
            let (place, within) = self.locate(cell);
            let Some(tile) = field.tile_at(place) else { return false };
            self.grain.dots_of(state, within).for_each(|(y, dots)| field.edit(tile).add_to_row(y, dots));
        }
        true
    }

    /// Adds the dots of one tile to each copy of the torus, as far as those lie in the margin. `None` if there is no room.
    fn copy_margins(&self, field: &mut Field, index: usize) -> Option<()> {
        const SIDE: i64 = TILE_SIDE as i64;
        let (tile, place) = (*field.tile(index), field.place(index));
        let first = self.first_cell(place).map(|along| along << self.grain.log2());
        for moved in self.copies.iter().filter(|_| tile.occupied().is_some()) {
            let [columns, rows] = [0, 1].map(|axis| match self.grid.size[axis] << self.grain.log2() {
                0 => 0..SIDE,
                size => {
                    let [from, to] =
                        [(-MARGIN - moved[axis]).max(0), (size + MARGIN - moved[axis]).min(size)];
                    (from - first[axis]).max(0)..(to - first[axis]).min(SIDE)
                }
            });
            if columns.is_empty() {
                continue;
            }
            let (mask, mut known) = ((1 << columns.end) - (1 << columns.start), [([0; 2], 0); 2]);
            let [left, top] = [0, 1].map(|axis| i64::from(place[axis]) * SIDE + moved[axis]);
            for y in rows {
                let dots = u64::from(tile.row(y as usize) & mask) << (left % SIDE);
                for (side, dots) in
                    [dots % (1 << SIDE), dots >> SIDE].into_iter().enumerate().filter(|it| it.1 != 0)
                {
                    let target = [(left / SIDE) as u32 + side as u32, ((top + y) / SIDE) as u32];
                    if known[side].0 != target {
                        known[side] = (target, field.tile_at(target)?);
                    }
                    field.edit(known[side].1).add_to_row(((top + y) % SIDE) as usize, dots as u32);
                }
            }
        }
        Some(())
    }

    /// The places just outside the grid that must look occupied, each with its state.
    fn images(&self, field: &Field) -> Vec<(GridCell, u8)> {
        let (Self { grid, grain, .. }, mut images) = (self, Vec::new());
        for index in self.near_edges(field) {
            let (first, tile) = (self.first_cell(field.place(index)), field.tile(index));
            for axis in (0..2).filter(|&axis| grid.size[axis] > 0) {
                for (edge, sign) in [(0, -1), (grid.size[axis] - 1, 1)] {
                    if !(0..self.side()).contains(&(edge - first[axis])) {
                        continue;
                    }
                    let (mut outward, mut within) = ([0; 2], [(edge - first[axis]) as usize; 2]);
                    outward[axis] = sign;
                    let dots =
                        (0..grain.side()).map(|dot| tile.line(axis, within[axis] * grain.side() + dot));
                    let dots = dots.fold(0, |all, dots| all | dots);
                    for along in grain.columns(grain.occupied(|_| dots, 0)) {
                        within[1 - axis] = along;
                        let cell = [0, 1].map(|axis| first[axis] + within[axis] as i64);
                        let image = grid.contains(cell).then(|| grid.image(cell, outward)).flatten();
                        images.extend(image.map(|image| (image, grain.state_at(|y| tile.row(y), within))));
                    }
                }
            }
        }
        if let [width @ (1..), height @ (1..)] = grid.size {
            let image = |corner: GridCell| {
                let (place, within) = self.locate(grid.source(corner)?);
                let state = grain.state_at(|y| field.tile(field.find(place)).row(y), within);
                (state != 0).then_some((corner, state))
            };
            images
                .extend([[-1, -1], [width, -1], [-1, height], [width, height]].into_iter().filter_map(image));
        }
        images
    }

    /// Clears all that lies outside the grid.
    pub fn clip(&self, field: &mut Field) {
        let dots = |cells: i64| (cells.clamp(0, self.side()) as usize) << self.grain.log2();
        for block in 1..field.block_count() {
            for tile in self.outer_tiles(field, block) {
                let first = self.first_cell(field.place(tile));
                let inside = [0, 1].map(|axis| match self.grid.size[axis] {
                    0 => 0..TILE_SIDE,
                    size => dots(-first[axis])..dots(size - first[axis]),
                });
                if inside.iter().any(|range| range.len() < TILE_SIDE) && field.tile(tile).occupied().is_some()
                {
                    field.edit(tile).keep(inside);
                }
            }
        }
    }
}

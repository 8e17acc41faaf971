//! The edges of a bounded grid. Before each generation the live cells on an edge are copied to just outside
//! the edge that it is joined to, and after it everything outside is cleared.

use super::field::{Field, Place};
use crate::engine::kernel::TILE_SIDE;
use crate::pattern::{Grid, GridCell};
use num_bigint::BigInt;
use std::ops::Range;

const SIDE: i64 = TILE_SIDE as i64;

#[derive(Clone, Copy)]
pub(super) struct Border {
    grid: Grid,
    /// Where the grid's top-left cell is in the field.
    corner: [i64; 2],
}

impl Border {
    pub fn new(grid: Grid, field_corner: &[BigInt; 2]) -> Self {
        // The field's corner may be anywhere in an infinite direction, where there is no edge to place.
        let place = |axis: usize| {
            i64::try_from(grid.corner()[axis] - &field_corner[axis]).ok().filter(|_| grid.size[axis] > 0)
        };
        Self { grid, corner: [0, 1].map(|axis| place(axis).unwrap_or(0)) }
    }

    fn first_cell(&self, tile: Place) -> GridCell {
        [0, 1].map(|axis| i64::from(tile[axis]) * SIDE - self.corner[axis])
    }

    fn locate(&self, cell: GridCell) -> (Place, [usize; 2]) {
        let position = [0, 1].map(|axis| cell[axis] + self.corner[axis]);
        (position.map(|along| (along / SIDE) as u32), position.map(|along| (along % SIDE) as usize))
    }

    /// The tiles of `block`, unless it lies wholly between the edges.
    fn outer_tiles(&self, field: &Field, block: usize) -> Range<usize> {
        let (first, size) = (self.first_cell(field.first_place(block)), self.grid.size);
        let is_inner =
            (0..2).all(|axis| size[axis] == 0 || (1..size[axis] - 2 * SIDE).contains(&first[axis]));
        if is_inner { 0..0 } else { 4 * block..4 * block + 4 }
    }

    /// Copies the edges to where their neighbours see them. Returns whether there was room.
    pub fn join(&self, field: &mut Field) -> bool {
        for cell in self.images(field) {
            let (place, [x, y]) = self.locate(cell);
            let Some(tile) = field.tile_at(place) else { return false };
            field.edit(tile).add_to_row(y, 1 << x);
        }
        true
    }

    /// The places just outside the grid that must look alive.
    fn images(&self, field: &Field) -> Vec<GridCell> {
        let (grid, mut images) = (&self.grid, Vec::new());
        for index in (1..field.block_count()).flat_map(|block| self.outer_tiles(field, block)) {
            let (first, tile) = (self.first_cell(field.place(index)), field.tile(index));
            for axis in (0..2).filter(|&axis| grid.size[axis] > 0) {
                for (edge, sign) in [(0, -1), (grid.size[axis] - 1, 1)] {
                    let Ok(line @ 0..TILE_SIDE) = usize::try_from(edge - first[axis]) else { continue };
                    let (mut live, mut outward, mut cell) = (tile.line(axis, line), [0; 2], [edge; 2]);
                    outward[axis] = sign;
                    while live != 0 {
                        cell[1 - axis] = first[1 - axis] + i64::from(live.trailing_zeros());
                        images.extend(grid.contains(cell).then(|| grid.image(cell, outward)).flatten());
                        live &= live - 1;
                    }
                }
            }
        }
        if let [width @ (1..), height @ (1..)] = grid.size {
            let is_alive =
                |(place, [x, y]): (Place, [usize; 2])| field.tile(field.find(place)).row(y) >> x & 1 == 1;
            let corners = [[-1, -1], [width, -1], [-1, height], [width, height]].into_iter();
            images.extend(
                corners.filter(|&corner| grid.source(corner).is_some_and(|cell| is_alive(self.locate(cell)))),
            );
        }
        images
    }

    /// Clears all that lies outside the grid.
    pub fn clip(&self, field: &mut Field) {
        for block in 1..field.block_count() {
            for tile in self.outer_tiles(field, block) {
                let first = self.first_cell(field.place(tile));
                let inside = [0, 1].map(|axis| match self.grid.size[axis] {
                    0 => 0..TILE_SIDE,
                    size => {
                        (-first[axis]).clamp(0, SIDE) as usize..(size - first[axis]).clamp(0, SIDE) as usize
                    }
                });
                if inside.iter().any(|range| range.len() < TILE_SIDE) && field.tile(tile).occupied().is_some()
                {
                    field.edit(tile).keep(inside);
                }
            }
        }
    }
}

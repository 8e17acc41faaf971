//! How a cell with more than two states fits in a tree of bits.
//!
//! Such a cell is a small square of bits, its *dots*. The low half of its state is in the first row of that square,
//! and the high half in the second. State 0 has no dot. So trees, hash tables and engines need know nothing of states.

use super::node::{LEAF_SIDE, Leaf};
use super::point::Point;

/// A cell is 2 to this power dots wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Grain(u8);

impl Grain {
    /// A cell is one dot, and has two states.
    pub const PLAIN: Self = Self(0);
    /// A cell has up to 16 states.
    pub const SMALL: Self = Self(1);
    /// A cell has up to 256 states.
    pub const LARGE: Self = Self(2);

    pub fn for_states_up_to(highest: u8) -> Self {
        [Self::PLAIN, Self::SMALL]
            .into_iter()
            .find(|grain| highest <= grain.highest_state())
            .unwrap_or(Self::LARGE)
    }

    pub fn highest_state(self) -> u8 {
        [1, 15, 255][self.log2()]
    }

    #[inline(always)]
    pub fn log2(self) -> usize {
        self.0.into()
    }

    /// The dots along one side of a cell.
    #[inline(always)]
    pub fn side(self) -> usize {
        1 << self.0
    }

    #[inline(always)]
    fn cell_mask(self) -> u32 {
        (1 << self.side()) - 1
    }

    /// The state of the cell at (`x`, `y`). `row` gives each row of dots.
    #[inline(always)]
    pub fn state_at(self, row: impl Fn(usize) -> u32, [x, y]: [usize; 2]) -> u8 {
        let half = |dy: usize| row((y << self.0) + dy) >> (x << self.0) & self.cell_mask();
        (if self == Self::PLAIN { half(0) } else { half(0) | half(1) << self.side() }) as u8
    }

    /// The rows of dots that a cell at (`x`, `y`) uses, each with the dots that it has there.
    #[inline(always)]
    pub fn dots_of(self, state: u8, [x, y]: [usize; 2]) -> impl Iterator<Item = (usize, u32)> {
        let half = move |dy: usize| u32::from(state) >> (dy << self.0) & self.cell_mask();
        (0..self.side().min(2)).map(move |dy| ((y << self.0) + dy, half(dy) << (x << self.0)))
    }

    /// The dots that `cell` has in this state.
    #[inline]
    pub fn dots_at(self, cell: Point, state: u8) -> impl Iterator<Item = Point> {
        let (side, bits) = (self.side() as i64, i64::from(u8::BITS - state.leading_zeros()));
        (0..bits)
            .filter(move |bit| state >> bit & 1 == 1)
            .map(move |bit| cell * side + Point { x: bit % side, y: bit / side })
    }

    /// The cell that has `dot`, and the bit of its state that this stands for.
    #[inline]
    pub fn bit_at(self, dot: Point) -> (Point, u8) {
        let cell = Point { x: dot.x >> self.0, y: dot.y >> self.0 };
        let Point { x, y } = dot - cell * self.side() as i64;
        (cell, 1 << (x + (y << self.0)))
    }

    /// For each cell of row `y` that is not 0, the bit of its first dot.
    #[inline(always)]
    pub fn occupied(self, row: impl Fn(usize) -> u32, y: usize) -> u32 {
        if self == Self::PLAIN {
            return row(y);
        }
        let dots = row(y << self.0) | row((y << self.0) + 1);
        (0..self.side()).fold(0, |any, dx| any | dots >> dx) & (u32::MAX / self.cell_mask())
    }

    /// The columns of the cells that have these first dots.
    #[inline(always)]
    pub fn columns(self, mut first_dots: u32) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let dot = (first_dots != 0).then(|| first_dots.trailing_zeros())?;
            first_dots &= first_dots - 1;
            Some(dot as usize >> self.0)
        })
    }

    /// The cells along one side of a leaf.
    #[inline(always)]
    pub fn leaf_side(self) -> usize {
        LEAF_SIDE >> self.0
    }

    /// The place and the state of each cell of `leaf` that is not 0.
    #[inline]
    pub fn cells_of(self, leaf: Leaf) -> impl Iterator<Item = ([usize; 2], u8)> {
        let row = move |y: usize| leaf.row(y).into();
        (0..self.leaf_side()).flat_map(move |y| {
            self.columns(self.occupied(row, y)).map(move |x| ([x, y], self.state_at(row, [x, y])))
        })
    }

    #[inline]
    pub fn leaf_of(self, cells: impl Iterator<Item = ([usize; 2], u8)>) -> Leaf {
        let mut rows = [0; LEAF_SIDE];
        cells.flat_map(|(at, state)| self.dots_of(state, at)).for_each(|(y, dots)| rows[y] |= dots as u16);
        Leaf::from_rows(rows)
    }

    /// A mask of the dots that the occupied cells of `leaf` may use.
    #[inline]
    pub fn filled(self, leaf: Leaf) -> Leaf {
        if self == Self::PLAIN {
            leaf
        } else {
            self.leaf_of(self.cells_of(leaf).map(|(at, _)| (at, u8::MAX)))
        }
    }
}

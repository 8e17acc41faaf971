//! The quick way through a window of a History or Super rule that has no state above 6.
//!
//! Each of the three bits of the states is a *plane*, with one bit for each cell. The first plane is the live cells, which
//! the kernel of the base rule steps. The marks then follow from a few gates.

use super::window::{WINDOW_SIDE, Window, each};
use crate::pattern::Neighbourhood;
use bytemuck::Zeroable;

/// A row of cells in each word. A cell has the bit of its first dot.
type Plane<const ROWS: usize> = [u32; ROWS];

/// `ROWS` is the number of cells along the side of a window.
pub(super) struct History<const ROWS: usize> {
    planes: [Plane<ROWS>; 3],
    next_to_walls: Plane<ROWS>,
}

impl<const ROWS: usize> History<ROWS> {
    /// The dots along the side of a cell.
    const SIDE: usize = WINDOW_SIDE / ROWS;
    const FIRST_DOTS: u32 = Self::groups(1);

    /// A mask of the cells of a row, when each `count` of them are packed together at the place of the first.
    const fn groups(count: usize) -> u32 {
        (u32::MAX as u64 / ((1 << (count * Self::SIDE)) - 1) * ((1 << count) - 1)) as u32
    }

    /// `None` if the window has a higher state.
    #[inline(always)]
    pub fn of(window: &Window, neighbours: Neighbourhood) -> Option<Self> {
        let bit = |bit: usize, y: usize| window.row(y * Self::SIDE + bit / Self::SIDE) >> (bit % Self::SIDE);
        let planes = each!(at in [0, 1, 2] => std::array::from_fn(|y| bit(at, y) & Self::FIRST_DOTS));
        let is_seven = |y: usize| planes[0][y] & planes[1][y] & planes[2][y];
        let higher = |y: usize| (3..2 * Self::SIDE).fold(is_seven(y), |any, at| any | bit(at, y));
        if (0..ROWS).fold(0, |any, y| any | higher(y)) & Self::FIRST_DOTS != 0 {
            return None;
        }
        let (walls, mut next_to_walls): (Plane<ROWS>, _) =
            (std::array::from_fn(|y| planes[1][y] & planes[2][y]), [0; ROWS]);
        if walls != [0; ROWS] {
            for place in (0..9).filter(|place| neighbours >> (8 - place) & 1 == 1) {
                for (near, &row) in next_to_walls[1..ROWS - 1].iter_mut().zip(&walls[place / 3..]) {
                    *near |= [row << Self::SIDE, row, row >> Self::SIDE][place % 3];
                }
            }
        }
        Some(Self { planes, next_to_walls })
    }

    /// The live cells, side by side in the corner of a window.
    #[inline(always)]
    pub fn live_cells(&self) -> Window {
        let (mut rows, mut window) = (self.planes[0], Window::zeroed());
        for count in (0..ROWS.ilog2()).map(|log2| 1 << log2) {
            for row in &mut rows {
                *row = (*row | *row >> (count * (Self::SIDE - 1))) & Self::groups(2 * count);
            }
        }
        rows.into_iter().zip(0..).for_each(|(row, y)| window.flip(y, row));
        window
    }

    /// Goes on by one generation. `next` is what the base rule has made of `live_cells`.
    #[inline(always)]
    pub fn follow(&mut self, next: &Window, keeps_marks: bool) {
        let mut lives: Plane<ROWS> = std::array::from_fn(|y| next.row(y) & Self::groups(ROWS));
        for count in (0..ROWS.ilog2()).rev().map(|log2| 1 << log2) {
            for row in &mut lives {
                *row = (*row | *row << (count * (Self::SIDE - 1))) & Self::groups(count);
            }
        }
        let [ones, twos, fours] = &mut self.planes;
        for y in 0..ROWS {
            let (walls, marked) = (twos[y] & fours[y], twos[y] | fours[y]);
            let (dies, is_born) =
                (ones[y] & (!lives[y] | self.next_to_walls[y]), !ones[y] & lives[y] & !walls);
            let stays = !(dies | is_born);
            ones[y] ^= !stays;
            if keeps_marks {
                twos[y] = twos[y] & stays | dies & !marked | is_born & fours[y];
                fours[y] = fours[y] & stays | dies & marked;
            } else {
                (twos[y], fours[y]) = (walls, walls);
            }
        }
    }

    #[inline(always)]
    pub fn window(&self) -> Window {
        let mut window = Window::zeroed();
        for (plane, bit) in self.planes.iter().zip(0..) {
            (0..ROWS)
                .for_each(|y| window.flip(y * Self::SIDE + bit / Self::SIDE, plane[y] << (bit % Self::SIDE)));
        }
        window
    }
}

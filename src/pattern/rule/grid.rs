//! Bounded grids: how large they are, and how their edges are joined.

use crate::pattern::orientation::Orientation;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::preceded;
use nom::{IResult, Parser};
use std::fmt;

/// The longest side that a grid may have. Golly has the same limit.
const MAX_SIZE: i64 = 2_000_000_000;

/// A column and a row, counted from the grid's top-left cell.
pub(crate) type GridCell = [i64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    /// The width and the height. One of them may be 0, for infinite.
    pub size: [i64; 2],
    surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Surface {
    Plane,
    /// What crossing the other pair of edges adds to a column, and to a row.
    Torus {
        shifts: [i64; 2],
    },
    /// Crossing the other pair of edges reverses `axis`.
    Klein {
        axis: usize,
        is_shifted: bool,
    },
    Cross,
    Sphere,
}

/// A size as written: its digits, whether it has a `*`, and its shift.
type Side<'a> = (&'a str, Option<char>, Option<&'a str>);

fn side(input: &str) -> IResult<&str, Side<'_>, ()> {
    (digit1, opt(char('*')), opt(recognize((one_of("+-"), digit1)))).parse(input)
}

impl Grid {
    /// Reads what follows the colon. The error completes a sentence that starts with the rule.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, &'static str> {
        const SHAPE: &str = "has a malformed grid; expected P, T, K, C or S and a size, such as :T30,20";
        let text = text.to_ascii_uppercase();
        let parsed = all_consuming((one_of("PTKCS"), side, opt(preceded(char(','), side)))).parse(&text);
        let (_, (letter, width, height)) = parsed.map_err(|_| SHAPE)?;
        let sides = [width, height.unwrap_or((width.0, None, None))];
        let number =
            |digits: &str| digits.parse().ok().filter(|value| (-MAX_SIZE..=MAX_SIZE).contains(value));
        let numbers = |texts: [&str; 2]| {
            number(texts[0])
                .zip(number(texts[1]))
                .ok_or("has a grid past the limit of 2,000,000,000 cells a side")
        };
        let size: [i64; 2] = numbers(sides.map(|side| side.0))?.into();
        let shifts: [i64; 2] = numbers(sides.map(|side| side.2.unwrap_or("0")))?.into();
        // A shift on a torus comes round after the length of its edge.
        let reduced = |axis: usize| shifts[axis].checked_rem(size[axis]).filter(|_| letter == 'T');
        let shifts = [0, 1].map(|axis| reduced(axis).unwrap_or(shifts[axis]));
        let (twists, is_plain) = (sides.map(|side| side.1.is_some()), shifts == [0, 0]);
        let surface = match (letter, twists) {
            ('P', [false, false]) if is_plain => Surface::Plane,
            ('T', [false, false]) if !shifts.contains(&0) => return Err("has a torus with two shifts"),
            ('T', [false, false]) => Surface::Torus { shifts },
            ('K', [false, _] | [_, false]) => {
                let axis = usize::from(!twists[0]);
                if shifts[1 - axis] != 0 || (!is_plain && size[axis] % 2 == 1) {
                    return Err("has a Klein bottle whose shift is not on a twisted edge of even size");
                }
                Surface::Klein { axis, is_shifted: !is_plain }
            }
            ('C', [false, false]) if is_plain => Surface::Cross,
            ('S', [false, false]) if is_plain && size[0] == size[1] => Surface::Sphere,
            _ => return Err(SHAPE),
        };
        if size.contains(&0) && !matches!(surface, Surface::Plane | Surface::Torus { shifts: [0, 0] }) {
            return Err("has a grid of size 0, but only a plane or an unshifted torus can be infinite");
        }
        Ok((size != [0, 0]).then_some(Self { size, surface }))
    }

    /// The position of the top-left cell; 0 in an infinite direction.
    pub fn corner(&self) -> [i64; 2] {
        self.size.map(|size| -(size / 2))
    }

    fn is_within(&self, axis: usize, along: i64) -> bool {
        self.size[axis] == 0 || (0..self.size[axis]).contains(&along)
    }

    pub fn contains(&self, [column, row]: GridCell) -> bool {
        self.is_within(0, column) && self.is_within(1, row)
    }

    /// The cell that its neighbours see at `cell`, which is in the grid or next to it.
    pub fn source(&self, cell: GridCell) -> Option<GridCell> {
        let crossed =
            [0, 1].map(|axis| if self.is_within(axis, cell[axis]) { 0 } else { cell[axis].signum() });
        let flipped = |axis: usize, is_flipped: bool, shift: i64| match is_flipped && crossed[1 - axis] != 0 {
            true => self.size[axis] - 1 - shift - cell[axis],
            false => cell[axis],
        };
        let joined = match self.surface {
            _ if crossed == [0, 0] => return Some(cell),
            Surface::Plane => return None,
            Surface::Torus { shifts } => [0, 1].map(|axis| cell[axis] + shifts[axis] * crossed[1 - axis]),
            Surface::Klein { axis, is_shifted } => {
                [0, 1].map(|at| flipped(at, at == axis, is_shifted.into()))
            }
            Surface::Cross => [0, 1].map(|axis| flipped(axis, true, 0)),
            Surface::Sphere => {
                let [column, row] = cell.map(|along| along.clamp(0, self.size[0] - 1));
                if crossed.contains(&0) { [row, column] } else { [column, row] }
            }
        };
        Some([0, 1].map(|axis| joined[axis].checked_rem_euclid(self.size[axis]).unwrap_or(joined[axis])))
    }

    /// The copies of the grid that lie around it when its surface is unrolled onto the plane. Each is an orientation about
    /// the top-left cell, and then a move.
    pub fn copies(&self) -> Vec<(Orientation, GridCell)> {
        let copy = |tile: [i64; 2]| {
            let is_crossed = |axis: usize| tile[1 - axis] % 2 != 0;
            let (flips, shifts) = match self.surface {
                Surface::Torus { shifts } => ([false; 2], [0, 1].map(|axis| shifts[axis] * tile[1 - axis])),
                Surface::Klein { axis, is_shifted } => {
                    let flips = [0, 1].map(|at| at == axis && is_crossed(at));
                    (flips, flips.map(|flip| i64::from(flip && is_shifted)))
                }
                // A sphere's copies are turned about its corners: by a quarter along its sides, and by a half diagonally.
                Surface::Sphere if tile.contains(&0) => ([tile[0] != 0, tile[1] != 0], [0; 2]),
                _ => ([0, 1].map(is_crossed), [0; 2]),
            };
            let is_swapped = self.surface == Surface::Sphere && tile.contains(&0);
            let orientation =
                Orientation(u8::from(flips[0]) | u8::from(flips[1]) << 1 | u8::from(is_swapped) << 2);
            let far_edge = |axis: usize| if flips[axis] { self.size[axis] - 1 } else { 0 };
            (orientation, [0, 1].map(|axis| tile[axis] * self.size[axis] + far_edge(axis) - shifts[axis]))
        };
        // A shifted copy can reach from two sizes away.
        let tiles = |axis: usize| match self.surface {
            Surface::Plane => 0..=0,
            _ if self.size[axis] == 0 => 0..=0,
            Surface::Cross | Surface::Sphere => -1..=1,
            _ => -2..=2,
        };
        tiles(0)
            .flat_map(|x| tiles(1).map(move |y| [x, y]))
            .filter(|&tile| tile != [0, 0])
            .map(copy)
            .collect()
    }

    /// The first row at which a box of this `height` can begin, such that no two places are one on the surface. A sphere's
    /// bottom edge is its right edge, so boxes cross its top edge and not its bottom one.
    pub fn first_row_for(&self, height: i64) -> i64 {
        if self.surface == Surface::Sphere { 1 - height } else { 0 }
    }

    /// The place outside, other than a corner, whose source is `cell`, which is on the edge that faces `outward`.
    pub fn image(&self, cell: GridCell, [dx, dy]: [i64; 2]) -> Option<GridCell> {
        let across = self.source([cell[0] + dx, cell[1] + dy])?;
        let outward = if self.surface == Surface::Sphere { [dy, dx] } else { [-dx, -dy] };
        Some([across[0] + outward[0], across[1] + outward[1]])
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (letter, marks) = match self.surface {
            Surface::Plane => ('P', Default::default()),
            Surface::Torus { shifts } => {
                ('T', shifts.map(|shift| if shift == 0 { String::new() } else { format!("{shift:+}") }))
            }
            Surface::Klein { axis, is_shifted } => {
                let mark = if is_shifted { "*+1" } else { "*" };
                ('K', [0, 1].map(|at| mark.repeat(usize::from(at == axis))))
            }
            Surface::Cross => ('C', Default::default()),
            Surface::Sphere => return write!(out, "S{}", self.size[0]),
        };
        write!(out, "{letter}{}{},{}{}", self.size[0], marks[0], self.size[1], marks[1])
    }
}

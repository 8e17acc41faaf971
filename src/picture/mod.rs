//! Patterns and boards as coloured squares, and those as text, PNG, GIF or SVG. It prints nothing.

pub mod encode;
pub mod plot;
pub mod terminal;
mod viewport;

pub use viewport::{Viewport, united};

use lifequery::{Board, Pattern};

pub type Colour = [u8; 3];

const PAPER: Colour = [255, 255, 255];
const INK: Colour = [20, 24, 33];
const GRID: Colour = [222, 226, 232];
const SHADES: u8 = 32;

/// Okabe and Ito's colours, which people with any colour vision tell apart, and some darker ones.
const DISTINCT: [Colour; 10] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [213, 94, 0],
    [204, 121, 167],
    [0, 114, 178],
    [240, 228, 66],
    [136, 34, 85],
    [17, 119, 51],
    [51, 34, 136],
];
const FULL_PERIOD: Colour = [150, 155, 165];

/// From young to old. Each colour after the fourth covers twice the ages of the one before.
const AGES: [Colour; 8] = [
    [94, 201, 98],
    [230, 200, 40],
    [245, 150, 40],
    [230, 85, 60],
    [200, 55, 120],
    [150, 70, 190],
    [90, 100, 220],
    [50, 150, 200],
];

pub struct Picture {
    pub columns: u32,
    pub rows: u32,
    /// Row by row: 0 for empty, or else 1 more than an index into `inks`.
    pub squares: Vec<u8>,
    pub inks: Vec<Colour>,
    /// Whether the inks mean more than how full a square is.
    pub is_coloured: bool,
}

fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2]
        .map(|at| (f32::from(from[at]) + (f32::from(to[at]) - f32::from(from[at])) * share).round() as u8)
}

impl Picture {
    fn blank(view: &Viewport, inks: Vec<Colour>) -> Self {
        let squares = vec![0; view.columns as usize * view.rows as usize];
        Self { columns: view.columns, rows: view.rows, squares, inks, is_coloured: true }
    }

    /// A square with any live cell is clearly visible, and a fuller one is darker.
    pub fn of_pattern(pattern: &Pattern, view: &Viewport) -> Self {
        let shares = view.densities(pattern);
        // From afar every square is nearly empty, so shades count from the fullest.
        let fullest = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let shade = |share: f32| ((share / fullest).sqrt() * f32::from(SHADES)).ceil() as u8;
        let ink = |shade: u8| blend(PAPER, INK, 0.45 + 0.55 * f32::from(shade) / f32::from(SHADES));
        let squares = shares.into_iter().map(shade).collect();
        Self { squares, is_coloured: false, ..Self::blank(view, (1..=SHADES).map(ink).collect()) }
    }

    /// `layers` are an oscillator's cells by their own period, ascending. Also returns each one's colour.
    pub fn of_periods(layers: &[(u64, Pattern)], period: u64, view: &Viewport) -> (Self, Vec<Colour>) {
        let (mut inks, mut others) = (vec![INK, FULL_PERIOD], (0..DISTINCT.len()).cycle());
        inks.extend(DISTINCT);
        let (mut picture, mut key) = (Self::blank(view, inks), Vec::new());
        for (own, cells) in layers {
            let ink = if *own == 1 {
                0
            } else if *own == period {
                1
            } else {
                2 + others.next().unwrap_or(0)
            };
            let covered =
                picture.squares.iter_mut().zip(view.densities(cells)).filter(|square| square.1 > 0.0);
            covered.for_each(|(square, _)| *square = ink as u8 + 1);
            key.push(picture.inks[ink]);
        }
        (picture, key)
    }

    /// A square of several cells has the colour of its oldest.
    pub fn of_board(board: &Board, view: &Viewport) -> Self {
        let mut picture = Self::blank(view, AGES.into());
        for (row, y) in board.rows().zip(0..) {
            for (&age, x) in row.iter().zip(0..).filter(|cell| *cell.0 > 0) {
                if let Some(at) = view.index_of(x, y) {
                    let ink = if age <= 4 { age as u8 } else { 3 + (age - 1).ilog2() as u8 };
                    picture.squares[at] = picture.squares[at].max(ink.min(AGES.len() as u8));
                }
            }
        }
        picture
    }

    /// Empty outside the picture.
    fn square(&self, column: u32, row: u32) -> u8 {
        if column < self.columns && row < self.rows {
            self.squares[(row * self.columns + column) as usize]
        } else {
            0
        }
    }

    fn colour(&self, square: u8) -> Option<Colour> {
        self.inks.get(usize::from(square.checked_sub(1)?)).copied()
    }
}

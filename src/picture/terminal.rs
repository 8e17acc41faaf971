//! Pictures as lines of text.

use super::Picture;
use crossterm::style::{Color, Stylize, style};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glyphs {
    /// `.` and `O`, or a digit for each ink.
    Plain,
    HalfBlocks,
    Braille,
}

impl Glyphs {
    /// The columns and rows of squares in one character.
    pub fn squares(self) -> [u32; 2] {
        [[1, 1], [1, 2], [2, 4]][self as usize]
    }
}

impl Picture {
    /// Colours are for a coloured picture, if `may_colour`.
    pub fn lines(&self, glyphs: Glyphs, may_colour: bool) -> Vec<String> {
        let [across, down] = glyphs.squares();
        let line = |row: u32| {
            (0..self.columns)
                .step_by(across as usize)
                .map(|column| self.glyph(glyphs, column, row, may_colour))
                .collect()
        };
        (0..self.rows).step_by(down as usize).map(line).collect()
    }

    fn glyph(&self, glyphs: Glyphs, column: u32, row: u32, may_colour: bool) -> String {
        /// Where Unicode's dots 1 to 8 are.
        const DOTS: [(u32, u32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let colour = |square: u8| {
            self.colour(square).filter(|_| may_colour && self.is_coloured).map(|[r, g, b]| Color::Rgb {
                r,
                g,
                b,
            })
        };
        let (top, bottom) = (self.square(column, row), self.square(column, row + 1));
        let (glyph, ink) = match glyphs {
            Glyphs::Plain if top > 0 && self.is_coloured => return top.to_string(),
            Glyphs::Plain => return if top > 0 { "O" } else { "." }.into(),
            Glyphs::HalfBlocks => match colour(top).zip(colour(bottom)) {
                Some((top, bottom)) => return '▀'.with(top).on(bottom).to_string(),
                None => (
                    [' ', '▀', '▄', '█'][usize::from(top > 0) + 2 * usize::from(bottom > 0)],
                    top.max(bottom),
                ),
            },
            Glyphs::Braille => {
                let squares = DOTS.map(|(x, y)| self.square(column + x, row + y));
                let dots = squares.iter().rev().fold(0, |dots, &square| 2 * dots + u32::from(square > 0));
                (char::from_u32(0x2800 + dots).unwrap_or(' '), squares.into_iter().max().unwrap_or(0))
            }
        };
        colour(ink).map_or(style(glyph), |colour| glyph.with(colour)).to_string()
    }
}

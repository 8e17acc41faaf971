//! `render` and `animate`.

pub mod animate;
mod player;
mod record;
pub mod render;
mod scene;

use crate::picture::terminal::Glyphs;
use crate::picture::{Picture, Viewport};
use lifequery::Pattern;
use std::io::IsTerminal;

/// For the side of an image.
const MOST_PIXELS: u32 = 16_384;
/// Larger cells look no better.
const MOST_FITTED_SCALE: u32 = 24;

fn pixels_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(16..=i64::from(MOST_PIXELS))
}

/// The pixels for each square that make `view` about `size` pixels long.
fn fitted_scale(view: &Viewport, size: u32) -> u32 {
    (size / view.columns.max(view.rows)).clamp(1, MOST_FITTED_SCALE)
}

/// A small pattern, cell for cell, if standard output is a terminal with room for it beside its facts.
pub fn thumbnail(pattern: &Pattern) -> Vec<String> {
    const FACTS_COLUMNS: u16 = 62;
    let draw = || {
        let columns = crossterm::terminal::size().ok()?.0.saturating_sub(FACTS_COLUMNS).min(40);
        [Glyphs::HalfBlocks, Glyphs::Braille].into_iter().find_map(|glyphs| {
            let [across, down] = glyphs.squares();
            let view = Viewport::at_scale(&pattern.bounds()?, 0, [u32::from(columns) * across, 16 * down])?;
            Some(Picture::of_pattern(pattern, &view).lines(glyphs, false))
        })
    };
    std::io::stdout().is_terminal().then(draw).flatten().unwrap_or_default()
}

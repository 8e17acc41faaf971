//! `render` and `animate`.

pub mod animate;
mod ash;
mod keys;
mod period_map;
mod plan;
mod player;
mod recording;
pub mod render;
mod scene;
mod screen;
mod size;

use crate::picture::terminal::Glyphs;
use crate::picture::{Picture, Viewport};
use crate::{Budget, Limits, Pattern};
use std::io::IsTerminal;

/// A small pattern, cell for cell, if standard output is a terminal with room for it beside its facts.
pub fn thumbnail(pattern: &Pattern) -> Vec<String> {
    const FACTS_COLUMNS: u16 = 62;
    let draw = || {
        let columns = crossterm::terminal::size().ok()?.0.saturating_sub(FACTS_COLUMNS).min(40);
        [Glyphs::HalfBlocks, Glyphs::Braille].into_iter().find_map(|glyphs| {
            let [across, down] = glyphs.squares();
            let view = Viewport::at_scale(
                &pattern.bounds_with_walls()?,
                0,
                [u32::from(columns) * across, 16 * down],
            )?;
            let budget = Budget::new(&Limits::default());
            Picture::of_pattern(pattern, &view, &budget).ok()?.lines(glyphs, false).ok()
        })
    };
    std::io::stdout().is_terminal().then(draw).flatten().unwrap_or_default()
}

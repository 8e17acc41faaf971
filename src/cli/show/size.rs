//! How large an image is, and which cells it shows.

use crate::cli::outcome::Failure;
use crate::picture::Viewport;
use crate::{Bounds, parse_count};
use std::fmt;

/// No image has a longer side than this.
const MAX_PIXELS: u32 = 16_384;

pub(super) fn pixels_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(16..=i64::from(MAX_PIXELS))
}

/// A square of 2^`zoom_out` cells a side takes `pixels` pixels a side.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub pixels: u32,
    pub zoom_out: u32,
}

impl Scale {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let scale = match text.strip_prefix("1/") {
            Some(cells) => {
                let cells = parse_count(cells).ok().filter(|cells| cells.count_ones() == 1);
                cells.map(|cells| Self { pixels: 1, zoom_out: cells.bits() as u32 - 1 })
            }
            None => {
                let pixels = text.parse().ok().filter(|pixels| (1..=256).contains(pixels));
                pixels.map(|pixels| Self { pixels, zoom_out: 0 })
            }
        };
        scale.ok_or("expected 1 to 256 pixels for each cell, or 1/N with N a power of two")
    }

    /// The scale at which `bounds` and a margin of some pixels take about `size` pixels.
    pub fn to_fit(bounds: &Bounds, size: u32, margin: u32) -> Self {
        let room = size - 2 * margin.min(size / 4);
        let view = Viewport::fit(bounds, [room; 2]);
        // A margin is at least one square wide.
        let pixels = view.fitted_scale(room).min(view.padded(margin.min(1)).fitted_scale(size));
        Self { pixels: if view.zoom_out == 0 { pixels } else { 1 }, zoom_out: view.zoom_out }
    }

    /// The view of `bounds` with a margin of some pixels.
    pub fn view(self, bounds: &Bounds, margin: u32) -> Result<Viewport, Failure> {
        let margin = margin.div_ceil(self.pixels);
        let view = Viewport::at_scale(bounds, self.zoom_out, [MAX_PIXELS / self.pixels - 2 * margin; 2]);
        view.map(|view| view.padded(margin)).ok_or_else(|| {
            Failure::bad_input(format_args!(
                "at this scale the picture is past the limit of {MAX_PIXELS} pixels a side; lower --scale or give a --window"
            ))
        })
    }
}

/// As `--scale` takes it.
impl fmt::Display for Scale {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.zoom_out {
            0 => write!(out, "{}", self.pixels),
            1..=12 => write!(out, "1/{}", 1 << self.zoom_out),
            zoom_out => write!(out, "1/2^{zoom_out}"),
        }
    }
}

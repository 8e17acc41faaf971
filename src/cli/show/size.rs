//! How large an image is.

use lifequery::picture::Viewport;

/// No image has a longer side than this.
pub(super) const MOST_PIXELS: u32 = 16_384;
/// Larger cells look no better.
const MOST_FITTED_SCALE: u32 = 24;

pub(super) fn pixels_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(16..=i64::from(MOST_PIXELS))
}

/// The pixels for each square that make `view` about `size` pixels long.
pub(super) fn fitted_scale(view: &Viewport, size: u32) -> u32 {
    (size / view.columns.max(view.rows)).clamp(1, MOST_FITTED_SCALE)
}

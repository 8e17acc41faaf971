//! A picture as pixels, and as PNG. `scale` is the pixels along a square's side.

use super::colours::grid_on;
use super::squares::Picture;
use std::io::{self, Write};

/// Squares this large get grid lines.
pub(super) const MIN_RULED_SCALE: u32 = 6;
/// Compressing this many pixels is a unit of work.
const PIXELS_PER_WORK: usize = 8;

impl Picture<'_> {
    /// Indexed as the squares are, and then come the grid's colour and the labels' shades. With 256 states there is no room
    /// for those, and the grid has the colour of the paper.
    pub(super) fn palette(&self) -> Vec<u8> {
        [&[self.paper], &self.inks[..], &[grid_on(self.paper)], &self.labels.inks(self.paper)]
            .concat()
            .into_iter()
            .take(256)
            .flatten()
            .collect()
    }

    /// A grid has a closing line at the right and at the bottom.
    pub(super) fn size(&self, scale: u32) -> [u32; 2] {
        [self.columns, self.rows].map(|squares| squares * scale + u32::from(scale >= MIN_RULED_SCALE))
    }

    /// Writes the pixels row by row, a byte for each.
    pub(super) fn write_pixels(
        &self,
        scale: u32,
        mut out: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (is_ruled, grid_line) = (
            scale >= MIN_RULED_SCALE,
            vec![(self.inks.len() as u8).wrapping_add(1); self.size(scale)[0] as usize],
        );
        let mut write = |line: &[u8]| {
            self.budget.spend(line.len() / PIXELS_PER_WORK)?;
            out(line)
        };
        let mut line = grid_line.clone();
        self.for_each_row(|squares| {
            for (pixels, &square) in line.chunks_exact_mut(scale as usize).zip(squares) {
                pixels[usize::from(is_ruled)..].fill(square);
            }
            (0..scale).try_for_each(|y| write(if is_ruled && y == 0 { &grid_line } else { &line }))
        })?;
        if is_ruled { write(&grid_line) } else { Ok(()) }
    }

    #[cfg(feature = "cli")]
    pub fn write_png(&self, scale: u32, out: impl Write) -> io::Result<()> {
        let [width, height] = self.size(scale);
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette());
        let mut image = encoder.write_header()?;
        let mut stream = image.stream_writer_with_size(1 << 16)?;
        let (mut letters, mut y, mut labelled) = (self.labels.letters(), 0, Vec::new());
        self.write_pixels(scale, |line| {
            line.clone_into(&mut labelled);
            let marks =
                self.labels.outlines_in(y, width as i32).chain(letters.remove(&y).unwrap_or_default());
            for (x, shade) in marks {
                let pixel = usize::try_from(x).ok().and_then(|x| labelled.get_mut(x));
                pixel.into_iter().for_each(|pixel| *pixel = self.inks.len() as u8 + 1 + shade);
            }
            y += 1;
            stream.write_all(&labelled)
        })?;
        stream.finish()?;
        Ok(image.finish()?)
    }
}

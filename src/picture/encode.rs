//! Pictures as image files. `scale` is the pixels along a square's side.

use super::{Colour, GRID, INK, PAPER, Picture};
use crate::report::text::harmless;
use std::io::{self, Write};
use std::time::Duration;
use svg::node::element::{Description, Path, Rectangle, Text, Title};
use svg::{Document, Node};

/// Squares this large get grid lines.
const LEAST_RULED_SCALE: u32 = 6;

pub fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Picture {
    /// Indexed as the squares are, with the grid's colour last.
    fn palette(&self) -> Vec<u8> {
        [&[PAPER], &self.inks[..], &[GRID]].concat().concat()
    }

    /// A grid has a closing line at the right and at the bottom.
    fn size(&self, scale: u32) -> [u32; 2] {
        [self.columns, self.rows].map(|squares| squares * scale + u32::from(scale >= LEAST_RULED_SCALE))
    }

    fn pixels(&self, scale: u32) -> Vec<u8> {
        let [width, height] = self.size(scale);
        let pixel = |x: u32, y: u32| match scale >= LEAST_RULED_SCALE
            && (x.is_multiple_of(scale) || y.is_multiple_of(scale))
        {
            true => self.inks.len() as u8 + 1,
            false => self.square(x / scale, y / scale),
        };
        (0..height).flat_map(|y| (0..width).map(move |x| pixel(x, y))).collect()
    }

    pub fn write_png(&self, scale: u32, out: impl Write) -> io::Result<()> {
        let [width, height] = self.size(scale);
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette());
        let mut image = encoder.write_header()?;
        image.write_image_data(&self.pixels(scale))?;
        Ok(image.finish()?)
    }

    /// One path for each ink, of the runs of its squares.
    fn outlines(&self, scale: u32) -> Vec<String> {
        let mut paths = vec![String::new(); self.inks.len()];
        for (row, y) in self.squares.chunks(self.columns as usize).zip(0..) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let length = run.len() as u32 * scale;
                if let Some(ink) = run[0].checked_sub(1) {
                    paths[usize::from(ink)] += &format!("M{x} {}h{length}v{scale}h-{length}z", y * scale);
                }
                x += length;
            }
        }
        paths
    }

    /// `key` goes below the picture.
    pub fn write_svg(
        &self,
        scale: u32,
        title: &str,
        notes: &[String],
        key: &[(Colour, String)],
        out: impl Write,
    ) -> io::Result<()> {
        const LINE: u32 = 22;
        const KEY_WIDTH: u32 = 260;
        let [right, bottom] = self.size(scale);
        let (width, height) = if key.is_empty() {
            (right, bottom)
        } else {
            (right.max(KEY_WIDTH), bottom + LINE * key.len() as u32 + 10)
        };
        let mut document =
            Document::new().set("width", width).set("height", height).set("viewBox", (0, 0, width, height));
        let notes: Vec<String> = notes.iter().map(|note| harmless(note)).collect();
        document.append(Title::new(harmless(title)));
        document.append(Description::new().add(svg::node::Text::new(notes.join("\n"))));
        document.append(Rectangle::new().set("width", width).set("height", height).set("fill", css(PAPER)));
        let crisp = |outline: String| Path::new().set("d", outline).set("shape-rendering", "crispEdges");
        for (outline, ink) in
            self.outlines(scale).into_iter().zip(&self.inks).filter(|path| !path.0.is_empty())
        {
            document.append(crisp(outline).set("fill", css(*ink)));
        }
        if scale >= LEAST_RULED_SCALE {
            let down = (0..=self.columns).map(|column| format!("M{}.5 0V{bottom}", column * scale));
            let across = (0..=self.rows).map(|row| format!("M0 {}.5H{right}", row * scale));
            document.append(crisp(down.chain(across).collect()).set("stroke", css(GRID)));
        }
        for ((colour, label), top) in key.iter().zip((bottom + 10..).step_by(LINE as usize)) {
            document.append(
                Rectangle::new()
                    .set("x", 8)
                    .set("y", top)
                    .set("width", 14)
                    .set("height", 14)
                    .set("fill", css(*colour)),
            );
            let text = Text::new(label).set("x", 30).set("y", top + 12).set("fill", css(INK));
            document.append(text.set("font-family", "sans-serif").set("font-size", 14));
        }
        svg::write(out, &document)
    }
}

/// A GIF that loops for ever. All its pictures have the size and the inks of the first.
pub struct Film<W: Write> {
    encoder: gif::Encoder<W>,
    scale: u32,
    hundredths: u16,
}

impl<W: Write> Film<W> {
    pub fn new(first: &Picture, scale: u32, delay: Duration, out: W) -> io::Result<Self> {
        let [width, height] = first.size(scale).map(|pixels| pixels as u16);
        let mut encoder =
            gif::Encoder::new(out, width, height, &first.palette()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Browsers slow down anything quicker than 20 ms.
        Ok(Self { encoder, scale, hundredths: (delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16 })
    }

    pub fn add(&mut self, picture: &Picture) -> io::Result<()> {
        let [width, height] = picture.size(self.scale).map(|pixels| pixels as u16);
        let frame = gif::Frame::from_indexed_pixels(width, height, picture.pixels(self.scale), None);
        self.encoder.write_frame(&gif::Frame { delay: self.hundredths, ..frame }).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

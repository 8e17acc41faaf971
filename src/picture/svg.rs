//! A picture as SVG. `scale` is the pixels along a square's side.

use super::colours::{css, grid_on, text_on};
use super::raster::MIN_RULED_SCALE;
use super::squares::Picture;
use crate::budget::{Reservation, Stopped};
use crate::pattern::Colour;
use crate::report::text::harmless;
use std::io::{self, Write};
use svg::node::element::{Description, Path, Rectangle, Text, Title};
use svg::{Document, Node};

impl Picture<'_> {
    /// One path for each ink, of the runs of its squares, with the memory to write them.
    fn outlines(&self, scale: u32) -> Result<(Vec<String>, Reservation), Stopped> {
        /// A path is copied several times while its attribute is escaped.
        const COPIES: usize = 4;
        let (mut paths, mut memory, mut y) =
            (vec![String::new(); self.inks.len()], self.budget.reservation(), 0);
        self.for_each_row(|row| {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let length = run.len() as u32 * scale;
                if let Some(ink) = run[0].checked_sub(1) {
                    paths[usize::from(ink)] += &format!("M{x} {y}h{length}v{scale}h-{length}z");
                }
                x += length;
            }
            y += scale;
            self.budget.spend(row.len())?;
            memory.cover(COPIES * paths.iter().map(String::len).sum::<usize>())
        })?;
        Ok((paths, memory))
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
        document
            .append(Rectangle::new().set("width", width).set("height", height).set("fill", css(self.paper)));
        let crisp = |outline: String| Path::new().set("d", outline).set("shape-rendering", "crispEdges");
        let (outlines, _memory) = self.outlines(scale)?;
        for (outline, ink) in outlines.into_iter().zip(&self.inks).filter(|path| !path.0.is_empty()) {
            document.append(crisp(outline).set("fill", css(*ink)));
        }
        if scale >= MIN_RULED_SCALE {
            let down = (0..=self.columns).map(|column| format!("M{}.5 0V{bottom}", column * scale));
            let across = (0..=self.rows).map(|row| format!("M0 {}.5H{right}", row * scale));
            document.append(crisp(down.chain(across).collect()).set("stroke", css(grid_on(self.paper))));
        }
        if self.labels.counts()[0] > 0 {
            document.append(self.labels.to_svg());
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
            let text = Text::new(label).set("x", 30).set("y", top + 12).set("fill", css(text_on(self.paper)));
            document.append(text.set("font-family", "sans-serif").set("font-size", 14));
        }
        svg::write(self.budget.watch(out), &document)
    }
}

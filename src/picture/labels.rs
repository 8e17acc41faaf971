//! Outlines and names for the parts of a picture. All places are in pixels.

use super::colours::{LABEL, css};
#[cfg(feature = "cli")]
use super::font::font;
use super::viewport::Viewport;
use crate::pattern::{Colour, blend};
use crate::report::text::harmless;
use crate::{BigInt, BigUint, Bounds};
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use svg::node::element::{Group, Rectangle, Text};

const LINE_HEIGHT: i32 = 14;
/// The room between an outline and its cells.
const GAP: i32 = 2;
const LONGEST_NAME: usize = 32;
/// The edges of letters have this many shades.
const SHADES: u8 = 4;

/// The first pixel, and the one past the last, along x and along y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Frame([[i32; 2]; 2]);

impl Frame {
    fn new(corner: [i32; 2], size: [i32; 2]) -> Self {
        Self([0, 1].map(|axis| [corner[axis], corner[axis] + size[axis]]))
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| own[0] < other[1] && other[0] < own[1])
    }

    fn holds(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| own[0] <= other[0] && other[1] <= own[1])
    }

    /// The places for a name of this size: above, below, to the right and to the left, and then past each corner.
    fn neighbours(&self, size @ [width, height]: [i32; 2]) -> [Self; 8] {
        let Self([[left, right], [top, bottom]]) = *self;
        let (x, y) = ((left + right - width) / 2, (top + bottom - height) / 2);
        let (above, below, after, before) = (top - height, bottom, right + GAP, left - GAP - width);
        [
            [x, above],
            [x, below],
            [after, y],
            [before, y],
            [left, above],
            [left, below],
            [right - width, above],
            [right - width, below],
        ]
        .map(|corner| Self::new(corner, size))
    }
}

#[derive(Default)]
pub struct Labels {
    outlines: Vec<Frame>,
    names: Vec<(Frame, String)>,
}

impl Labels {
    /// A picture needs a margin of about this many pixels for the names of the parts at its edge.
    pub const MARGIN: u32 = 32;
    /// No more than these could be read.
    pub const MAX_PARTS: usize = 2000;

    /// Each part in the view gets an outline. It also gets its name, if that fits somewhere without covering anything.
    #[cfg(feature = "cli")]
    pub fn new(parts: impl Iterator<Item = (Bounds, String)>, view: &Viewport, scale: u32) -> Self {
        let page = Frame::new([0; 2], [view.columns, view.rows].map(|squares| (squares * scale) as i32));
        let span = |first: &BigInt, length: &BigUint, origin: &BigInt| {
            let pixel = |cell: BigInt| {
                let square = ((cell - origin) >> view.zoom_out).clamp((-1 << 16).into(), (1 << 16).into());
                square.to_i32().unwrap_or(0) * scale as i32
            };
            let last = first + BigInt::from(length.clone()) - 1;
            [pixel(first.clone()) - GAP, pixel(last) + scale as i32 + GAP + 1]
        };
        let outline =
            |part: Bounds| Frame([span(&part.x, &part.width, &view.x), span(&part.y, &part.height, &view.y)]);
        let shown = parts.map(|(bounds, name)| (outline(bounds), name)).filter(|part| part.0.overlaps(&page));
        let (outlines, wanted): (Vec<Frame>, Vec<String>) = shown.take(Self::MAX_PARTS).unzip();
        let mut names = Vec::<(Frame, String)>::new();
        for (outline, name) in outlines.iter().zip(wanted) {
            let name = shortened(&harmless(&name));
            let width = font(LINE_HEIGHT as u32).box_size(&name).map_or(0, |size| size.0 as i32);
            let is_free = |place: &Frame| {
                // A part may lie inside the outline of another, such as a block in the bend of a stream.
                let others = outlines.iter().filter(|other| !other.holds(outline));
                page.holds(place)
                    && !others.chain(names.iter().map(|name| &name.0)).any(|taken| taken.overlaps(place))
            };
            let place = outline.neighbours([width + GAP, LINE_HEIGHT]).into_iter().find(is_free);
            names.extend(place.map(|place| (place, name)));
        }
        Self { outlines, names }
    }

    /// How many parts have an outline, and how many of those have a name.
    pub fn counts(&self) -> [usize; 2] {
        [self.outlines.len(), self.names.len()]
    }

    /// The colours of the shades, from 1 on.
    pub(super) fn inks(&self, paper: Colour) -> Vec<Colour> {
        let shades = if self.outlines.is_empty() { 0 } else { SHADES };
        (1..=shades).map(|shade| blend(paper, LABEL, f32::from(shade) / f32::from(SHADES))).collect()
    }

    /// The column and the shade of each pixel of the names, by row.
    #[cfg(feature = "cli")]
    pub(super) fn letters(&self) -> BTreeMap<i32, Vec<(i32, u8)>> {
        let mut rows = BTreeMap::<i32, Vec<(i32, u8)>>::new();
        for (Frame([[left, _], [top, _]]), name) in &self.names {
            _ = font(LINE_HEIGHT as u32).draw(name, (left + 1, top + 4), |x, y, cover| {
                let shade = (cover * f32::from(SHADES)).round() as u8;
                rows.entry(y).or_default().extend((shade > 0).then_some((x, shade.min(SHADES))));
                Ok::<(), ()>(())
            });
        }
        rows
    }

    /// The column and the shade of each pixel of the outlines in row `y`, which is `width` pixels long.
    pub(super) fn outlines_in(&self, y: i32, width: i32) -> impl Iterator<Item = (i32, u8)> {
        let crossed =
            self.outlines.iter().filter(move |Frame([_, [top, bottom]])| (*top..*bottom).contains(&y));
        crossed.flat_map(move |&Frame([[left, right], [top, bottom]])| {
            let edge = if y == top || y == bottom - 1 { left.max(0)..right.min(width) } else { 0..0 };
            edge.chain([left, right - 1]).map(|x| (x, SHADES / 2))
        })
    }

    pub(super) fn to_svg(&self) -> Group {
        let group = Group::new()
            .set("font-family", "DejaVu Sans, sans-serif")
            .set("font-size", 12)
            .set("fill", css(LABEL));
        let outlined = self.outlines.iter().fold(group, |group, Frame([[left, right], [top, bottom]])| {
            let corner = Rectangle::new().set("x", *left as f32 + 0.5).set("y", *top as f32 + 0.5);
            let outline = corner.set("width", right - left - 1).set("height", bottom - top - 1);
            group.add(outline.set("fill", "none").set("stroke", css(LABEL)).set("stroke-opacity", 0.5))
        });
        self.names.iter().fold(outlined, |group, (Frame([[left, right], [_, bottom]]), name)| {
            group.add(
                Text::new(name)
                    .set("x", left.midpoint(*right))
                    .set("y", bottom - 3)
                    .set("text-anchor", "middle"),
            )
        })
    }
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_on_the_page_and_cover_nothing() {
        let part = |at: i32| Bounds {
            x: (at * 37 % 100).into(),
            y: (at * 53 % 97).into(),
            width: 2u8.into(),
            height: 2u8.into(),
        };
        let view = Viewport { x: 0.into(), y: 0.into(), zoom_out: 0, columns: 100, rows: 100 };
        let far = Bounds { x: BigInt::from(1) << 200, ..part(0) };
        let labels =
            Labels::new((0..90).map(part).chain([far]).map(|part| (part, "long boat".into())), &view, 4);
        assert!(matches!(labels.counts(), [90, 20..90]), "{:?}", labels.counts());
        for (at, (name, _)) in labels.names.iter().enumerate() {
            let earlier = labels.names[..at].iter().map(|name| &name.0);
            assert!(!earlier.chain(&labels.outlines).any(|other| other.overlaps(name)));
            assert!(Frame::new([0; 2], [400; 2]).holds(name));
        }
    }
}

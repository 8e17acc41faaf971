//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use super::phases::Periodic;
use crate::pattern::wechsler::{Outline, Strips};
use crate::pattern::{Bitmap, Orientation, Point, Rule};

pub(super) const EMPTY: &str = "xs0_0";

// Catagolue's limits, past which a phase has no code.
const MOST_AREA: i64 = 40_000;
const MOST_CHARACTERS: usize = 1280;

/// The orientations in which a pattern behaves the same.
pub(super) fn orientations(rule: &Rule) -> impl Iterator<Item = Orientation> + Clone + use<> {
    Orientation::all().take(if rule.grid.is_none() && rule.table.is_isotropic() { 8 } else { 1 })
}

pub(super) struct Canonical {
    orientations: Vec<Orientation>,
    best: Option<String>,
}

impl Canonical {
    pub fn new(rule: &Rule) -> Self {
        Self { orientations: orientations(rule).collect(), best: None }
    }

    pub fn consider(&mut self, phase: &Bitmap) {
        let area = phase.area();
        if (area.size().x + 2).saturating_mul(area.size().y + 2) > MOST_AREA {
            return;
        }
        let cells = |orientation: Orientation| phase.points().map(move |cell| orientation.place(cell, area));
        let mut outline = Outline::new(phase, area);
        // Each four orientations are the flips of the first of them.
        for flips in self.orientations.chunks(4) {
            let size = flips[0].of_size(area.size());
            if flips[0] != self.orientations[0] {
                outline = outline.transposed();
            }
            let lengths = [false, true].map(|upside_down| outline.least_lengths(upside_down));
            for (&orientation, &least_length) in flips.iter().zip(lengths.as_flattened()) {
                let longest = self.best.as_ref().map_or(MOST_CHARACTERS, String::len);
                if least_length <= longest {
                    let code = Some(Strips::new(cells(orientation), size).encode())
                        .filter(|code| code.len() <= longest);
                    self.best = code
                        .into_iter()
                        .chain(self.best.take())
                        .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
                }
            }
        }
    }

    pub fn finish(self, object: &Periodic) -> String {
        let class = match (object.moved, object.period) {
            (Point::ZERO, 1) => format!("s{}", object.cells.len()),
            (Point::ZERO, period) => format!("p{period}"),
            (_, period) => format!("q{period}"),
        };
        self.best.map_or_else(|| format!("ov_{class}"), |code| format!("x{class}_{code}"))
    }
}

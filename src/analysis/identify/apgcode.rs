//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use super::phases::Periodic;
use crate::pattern::wechsler::Strips;
use crate::pattern::{CellList, Orientation, Point, Rule};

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

fn keep_better(best: &mut Option<String>, strips: &Strips) {
    let longest = best.as_ref().map_or(MOST_CHARACTERS, String::len);
    if strips.least_length() <= longest {
        let code = strips.encode();
        if code.len() < longest || (code.len() == longest && best.as_ref().is_none_or(|best| code < *best)) {
            *best = Some(code);
        }
    }
}

impl Canonical {
    pub fn new(rule: &Rule) -> Self {
        Self { orientations: orientations(rule).collect(), best: None }
    }

    pub fn consider(&mut self, phase: &CellList) {
        let area = phase.area();
        if (area.size().x + 2).saturating_mul(area.size().y + 2) > MOST_AREA {
            return;
        }
        for orientation in self.orientations.iter().filter(|orientation| orientation.0 % 2 == 0) {
            let cells = phase.iter().map(|&cell| orientation.place(cell, area));
            let mut strips = Strips::new(cells, orientation.of_size(area.size()));
            keep_better(&mut self.best, &strips);
            // The orientation after this one is its mirror image.
            if self.orientations.len() > 1 {
                strips.mirror();
                keep_better(&mut self.best, &strips);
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

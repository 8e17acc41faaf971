//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use super::phases::Periodic;
use crate::pattern::{CellList, Orientation, Point, Rule, wechsler};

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

    pub fn consider(&mut self, phase: &CellList) {
        let area = phase.area();
        if (area.size().x + 2).saturating_mul(area.size().y + 2) > MOST_AREA {
            return;
        }
        for orientation in &self.orientations {
            let cells = phase.iter().map(|&cell| orientation.place(cell, area));
            let code = wechsler::encode(cells, orientation.of_size(area.size()));
            let is_better = self.best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best));
            if is_better && code.len() <= MOST_CHARACTERS {
                self.best = Some(code);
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

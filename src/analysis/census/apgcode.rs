//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use crate::pattern::wechsler::{Outline, Strips};
use crate::pattern::{Bitmap, CellList, Orientation, Rule, hexagonal_turns};

pub(crate) const EMPTY: &str = "xs0_0";

// Catagolue's limits, past which a phase has no code.
const MAX_AREA: i64 = 40_000;
const MAX_CHARACTERS: usize = 1280;

/// The orientations in which a pattern behaves the same.
pub(crate) fn orientations(rule: &Rule) -> impl Iterator<Item = Orientation> + Clone + use<> {
    Orientation::by_bits().take(if rule.grid.is_none() && rule.is_isotropic() { 8 } else { 1 })
}

pub(crate) struct Canonical {
    orientations: Vec<Orientation>,
    is_hexagonal: bool,
    best: Option<String>,
}

impl Canonical {
    pub fn new(rule: &Rule) -> Self {
        Self {
            orientations: orientations(rule).collect(),
            is_hexagonal: rule.table.is_hexagonal(),
            best: None,
        }
    }

    pub fn consider(&mut self, phase: &Bitmap) {
        let area = phase.area();
        if (area.size().x + 2).saturating_mul(area.size().y + 2) > MAX_AREA {
            return;
        }
        if self.is_hexagonal {
            for turn in hexagonal_turns() {
                let image: CellList = phase.points().map(&turn).collect();
                let area = image.area();
                self.offer(Strips::new(image.iter().map(|&cell| cell - area.first), area.size()).encode());
            }
            return;
        }
        let cells = |orientation: Orientation| phase.points().map(move |cell| orientation.place(cell, area));
        let mut outline = Outline::new(phase, area);
        // Each four orientations are the flips of the first of them.
        for flips in self.orientations.clone().chunks(4) {
            let size = flips[0].of_size(area.size());
            if flips[0] != self.orientations[0] {
                outline = outline.transposed();
            }
            let lengths = [false, true].map(|upside_down| outline.least_lengths(upside_down));
            for (&orientation, &least_length) in flips.iter().zip(lengths.as_flattened()) {
                if least_length <= self.best.as_ref().map_or(MAX_CHARACTERS, String::len) {
                    self.offer(Strips::new(cells(orientation), size).encode());
                }
            }
        }
    }

    fn offer(&mut self, code: String) {
        if code.len() <= MAX_CHARACTERS
            && self.best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best))
        {
            self.best = Some(code);
        }
    }

    pub fn finish(self, population: usize, period: u64, moves: bool) -> String {
        let class = match (moves, period) {
            (false, 1) => format!("s{population}"),
            (false, _) => format!("p{period}"),
            (true, _) => format!("q{period}"),
        };
        self.best.map_or_else(|| format!("ov_{class}"), |code| format!("x{class}_{code}"))
    }
}

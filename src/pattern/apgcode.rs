//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use super::bitmap::Bitmap;
use super::orientation::Orientation;
use super::point::{Area, Point, hexagonal_turns};
use super::rule::{Family, Rule};
use super::wechsler::{Outline, Strips};

pub(crate) const EMPTY_APGCODE: &str = "xs0_0";
// Catagolue's limits, past which a phase has no code.
const MAX_AREA: i64 = 40_000;
const MAX_CHARACTERS: usize = 1280;

/// Layer i of a code has the cells whose value has bit i. These are the values of lifelib.
fn value_of(state: u8, rule: &Rule) -> u16 {
    match rule.family {
        Family::Generations if state > 1 => 4 * u16::from(rule.highest_state.saturating_sub(state)) + 2,
        _ => state.into(),
    }
}

pub(crate) fn state_of_value(value: u16, rule: &Rule) -> Option<u8> {
    (1..=rule.highest_state).find(|&state| value_of(state, rule) == value)
}

pub(crate) struct Canonical {
    rule: Rule,
    orientations: Vec<Orientation>,
    is_hexagonal: bool,
    best: Option<String>,
}

impl Canonical {
    pub fn new(rule: &Rule) -> Self {
        let is_hexagonal = rule.file().is_none() && rule.table.is_hexagonal();
        Self { rule: rule.clone(), orientations: rule.orientations(), is_hexagonal, best: None }
    }

    /// The code of `phase` after `turn`, with all its layers.
    fn encode(&self, phase: &Bitmap, turn: impl Fn(Point) -> Point) -> String {
        let cells = Vec::from_iter(
            phase.with_states().map(|(cell, state)| (turn(cell), value_of(state, &self.rule))),
        );
        let area = cells
            .iter()
            .map(|&(cell, _)| Area { first: cell, last: cell })
            .reduce(Area::united)
            .unwrap_or_default();
        let layer = |bit: u32| {
            let cells = cells.iter().filter(|cell| cell.1 >> bit & 1 == 1).map(|cell| cell.0 - area.first);
            Some(Strips::new(cells, area.size()).encode().trim_end_matches('z').to_owned())
                .filter(|it| !it.is_empty())
        };
        let last = cells.iter().map(|cell| cell.1.ilog2()).max().unwrap_or(0);
        Vec::from_iter((0..=last).map(|bit| layer(bit).unwrap_or("0".into()))).join("_")
    }

    pub fn consider(&mut self, phase: &Bitmap) {
        let area = phase.area();
        if (area.size().x + 2).saturating_mul(area.size().y + 2) > MAX_AREA {
            return;
        }
        if self.is_hexagonal {
            return hexagonal_turns().for_each(|turn| self.offer(self.encode(phase, turn)));
        }
        if !self.rule.is_plain() {
            let turns = self.orientations.clone().into_iter();
            return turns.for_each(|turn| self.offer(self.encode(phase, |cell| turn.place(cell, area))));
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

//! A spaceship or an oscillator, as a list of ships has it.

use crate::analysis::cells::BYTES_PER_CELL;
use crate::budget::{Budget, Stopped};
use crate::pattern::{Bitmap, CellList, Orientation, Pattern, Point, RuleSpace};
use num_traits::ToPrimitive;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Find {
    /// The rules in which it was found. A random search has just one.
    pub rules: RuleSpace,
    pub period: u64,
    pub moved: Point,
    pub cells: CellList,
}

impl Find {
    /// The 5S collection has each ship in a phase with the fewest cells, turned so that dx >= dy >= 0.
    pub fn turned(self) -> Self {
        let turn = |orientation: Orientation, point: Point| {
            let [x, y] = orientation.apply(point.axes(), |along| -along);
            Point { x, y }
        };
        let is_usual = |&orientation: &Orientation| {
            (0..=turn(orientation, self.moved).x).contains(&turn(orientation, self.moved).y)
        };
        let orientation = Orientation::by_bits().find(is_usual).expect("every move has one such image");
        Self {
            moved: turn(orientation, self.moved),
            cells: self.cells.iter().map(|&cell| turn(orientation, cell)).collect(),
            ..self
        }
    }

    /// `pattern` comes back after `period` generations, moved by `moved`. Its rule is the only one of `rules`.
    pub fn of(
        pattern: &Pattern,
        rules: RuleSpace,
        period: u64,
        moved: Point,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let _memory = budget
            .reserve(pattern.population().to_usize().unwrap_or(usize::MAX).saturating_mul(BYTES_PER_CELL))?;
        let mut cells = CellList::of(&pattern.at_origin().0, budget)?.ok_or(Stopped::CountTooLarge)?;
        let mut phase = Bitmap::of(&cells, budget)?;
        for _ in 1..period {
            [phase, _] = phase.step(&pattern.rule, budget)?;
            if phase.population() < cells.len() {
                cells = phase.list(budget)?;
            }
        }
        Ok(Self { rules, period, moved, cells }.turned())
    }
}

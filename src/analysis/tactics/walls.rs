//! Finds a small spaceship that never meets the walls of its pattern. Such a pattern does not repeat as a whole.

use super::observations::Observations;
use super::tactic::{Once, Tactic};
use crate::analysis::cycles::{misses_walls, without_walls};
use crate::analysis::proof::Proof;
use crate::budget::Budget;
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::{Family, Pattern};
use num_traits::Zero;

const MAX_CELLS: u32 = 10_000;
const LONGEST_PERIOD: u16 = 1024;

pub(super) fn tactic(seen: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    (seen.pattern.rule.family == Family::Walls).then(|| Box::new(Once(Some(ship_among_walls))) as _)
}

fn ship_among_walls(pattern: &Pattern, budget: &Budget) -> Option<Proof> {
    let is_small = pattern.dot_tree().cell_count(pattern.grain()) <= MAX_CELLS.into();
    let ship = without_walls(pattern, budget).ok()?.filter(|ship| is_small && !ship.is_empty())?;
    let (mut universe, origin) = Universe::of(&ship, Purpose::Search, budget, Tuning::default()).ok()?;
    let mut seen = Observations::new(&mut universe, &ship, origin, None).ok()?;
    let (last, mut witness) = (seen.limit.clone().min(LONGEST_PERIOD.into()), None);
    while witness.is_none() && *seen.early.reached() < last {
        witness = seen.early.step(&mut universe, &last).ok()?;
    }
    let Proof::Cycle(cycle) = seen.refine(&mut universe, witness?).ok()? else { return None };
    let is_ship = cycle.start.is_zero() && cycle.moves() && misses_walls(pattern, &ship, budget).ok()?;
    is_ship.then_some(Proof::AmongWalls(cycle))
}

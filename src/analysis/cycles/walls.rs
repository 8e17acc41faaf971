//! Spaceships in a History or Super pattern with walls.
//!
//! Walls do not move, so such a pattern never comes back as a whole. Its live cells are a spaceship if they are one
//! without the walls, and none of their phases, now or later, comes next to a wall.

use crate::analysis::cells::BYTES_PER_CELL;
use crate::budget::{Budget, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::marks::WALL;
use crate::pattern::{CellList, Family, Pattern, Point, Rule};
use ahash::{AHashMap, AHashSet};
use num_bigint::BigInt;
use num_integer::Integer;

/// The live cells alone, in the base rule, if the pattern has walls.
pub(crate) fn without_walls(pattern: &Pattern, budget: &Budget) -> Result<Option<Pattern>, Stopped> {
    let base = Rule { family: Family::TwoStates, ..pattern.rule.clone() };
    (pattern.rule.family == Family::Walls).then(|| pattern.in_rule(base, budget)).transpose()
}

/// `ship` is `pattern` without its walls, and is known to be a spaceship.
pub(crate) fn misses_walls(pattern: &Pattern, ship: &Pattern, budget: &Budget) -> Result<bool, Stopped> {
    let (ship, [left, top]) = ship.at_origin();
    let (touched, moved) = touched_in_one_period(&ship, budget)?;
    let axis = usize::from(moved.x == 0);
    // Cells that are whole periods apart along the course have the same `place`, and differ in their `lap`.
    let place_and_lap = |cell: [BigInt; 2]| {
        let lap = cell[axis].div_floor(&moved.axes()[axis].into());
        ([0, 1].map(|along| &cell[along] - &lap * moved.axes()[along]), lap)
    };
    let (mut first_laps, _memory) = (AHashMap::new(), budget.reserve(2 * touched.len() * BYTES_PER_CELL)?);
    for (place, lap) in touched.into_iter().map(|cell| place_and_lap(cell.axes().map(Into::into))) {
        budget.spend(16)?;
        let first = first_laps.entry(place).or_insert(lap.clone());
        *first = lap.min(first.clone());
    }
    for (x, y, state) in pattern.cell_states() {
        budget.spend(16)?;
        let (place, lap) = place_and_lap([x - &left, y - &top]);
        if state == WALL && first_laps.get(&place).is_some_and(|first| *first <= lap) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The cells that are alive or next to a live cell in some phase, and the ship's move.
fn touched_in_one_period(ship: &Pattern, budget: &Budget) -> Result<(AHashSet<Point>, Point), Stopped> {
    let seen_at = |cell: Point| match ship.rule.grid {
        Some(grid) => {
            let [left, top] = grid.corner();
            grid.source([cell.x - left, cell.y - top]).map(|[x, y]| Point { x: x + left, y: y + top })
        }
        None => Some(cell),
    };
    let (mut touched, mut memory) = (AHashSet::new(), budget.reservation());
    let (mut phase, (mut universe, mut state)) =
        (ship.clone(), Universe::of(ship, Purpose::Probe, budget, Tuning::default())?);
    loop {
        let count = usize::try_from(phase.population()).unwrap_or(usize::MAX).saturating_mul(9);
        memory.cover(count.saturating_add(touched.len()).saturating_mul(BYTES_PER_CELL))?;
        let cells = CellList::of(&phase, budget)?.ok_or(Stopped::CountTooLarge)?;
        touched.extend(cells.iter().flat_map(|cell| cell.around()).filter_map(seen_at));
        state = universe.advance(&state, &1u8.into())?;
        phase = universe.snapshot(&state)?;
        if let Some(moved) = ship.displacement_to(&phase, budget)? {
            return Ok((touched, Point::from_big(moved.each_ref()).ok_or(Stopped::CountTooLarge)?));
        }
    }
}

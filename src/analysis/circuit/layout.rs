//! A file as a circuit: the part that stays, the input, and the places of the outputs.

use super::error::CircuitError;
use super::herschel::{GHOST, Herschel, INPUTS};
use crate::analysis::parts::{arrivals, small_ships};
use crate::analysis::periodic::{Periodic, Phases};
use crate::budget::Budget;
use crate::engine::Universe;
use crate::pattern::{CellList, Family, Pattern, Point, Rule, marks};
use num_bigint::BigInt;

const MAX_CELLS: usize = 1 << 14;
const LONGEST_PERIOD: u64 = 1 << 12;
/// In a History rule, this state marks dead cells.
const MARKED: u8 = 4;

#[derive(Clone, Debug)]
pub(super) enum Input {
    Ship(Phases),
    /// `cells` are a Herschel in that `place` after `lead` generations.
    Herschel {
        place: Herschel,
        cells: CellList,
        lead: i64,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The still life or oscillator itself.
    pub catalysts: Phases,
    pub ghosts: Vec<Herschel>,
    /// Where the origin of all these coordinates is in the file.
    pub origin: [BigInt; 2],
}

/// The rule of the live cells of a pattern, if that can have circuits.
pub(super) fn base_rule(pattern: &Pattern) -> Result<Rule, CircuitError> {
    let has_walls = || pattern.state_counts().is_some_and(|counts| counts.contains_key(&marks::WALL));
    let rule = match pattern.rule.family {
        Family::Marks if !has_walls() => {
            Rule { table: pattern.rule.table, grid: pattern.rule.grid, ..Rule::LIFE }
        }
        _ => pattern.rule.clone(),
    };
    rule.obstacle_to_parts().map_or(Ok(rule), |obstacle| Err(CircuitError::Rule(obstacle)))
}

/// The live cells of `pattern`, and those that are marked.
fn live_and_marked(pattern: &Pattern, budget: &Budget) -> Result<[CellList; 2], CircuitError> {
    let is_small = pattern.population() <= MAX_CELLS.into();
    let cells = is_small
        .then(|| CellList::of(pattern, budget))
        .transpose()?
        .flatten()
        .ok_or(CircuitError::TooLarge)?;
    if pattern.rule.family != Family::Marks {
        return Ok([cells, CellList::default()]);
    }
    let of =
        |keep: fn(u8) -> bool| cells.with_states().filter(|cell| keep(cell.1)).map(|cell| cell.0).collect();
    Ok([of(|state| state % 2 == 1), of(|state| state == MARKED)])
}

/// The Herschels and the ships of `cells`, and all the rest.
fn take_signals(
    universe: &mut Universe,
    mut cells: CellList,
) -> Result<(Vec<Input>, Vec<Phases>, CellList), CircuitError> {
    let mut herschels = Vec::new();
    for (shape, lead) in
        INPUTS.into_iter().filter(|_| universe.rule().table == Rule::LIFE.table && universe.rule().is_plain())
    {
        for place in Herschel::all(shape, &cells) {
            cells = cells.xor(&place.place(shape));
            herschels.push(Input::Herschel { place, cells: place.place(shape), lead });
        }
    }
    let (ships, rest) = small_ships(universe, &cells)?.ok_or(CircuitError::NotPeriodic)?;
    let phases = |ship| Phases::of(ship, universe.rule(), universe.budget());
    Ok((herschels, ships.iter().map(phases).collect::<Result<_, _>>()?, rest))
}

impl Layout {
    /// `given` is an input that takes the place of the file's own.
    pub fn read(
        universe: &mut Universe,
        pattern: &Pattern,
        given: Option<&Pattern>,
    ) -> Result<(Self, Option<Input>), CircuitError> {
        let ((moved, origin), budget) = (pattern.at_origin(), &universe.budget().clone());
        let [mut cells, marked] = live_and_marked(&moved, budget)?;
        let mut ghosts = Vec::new();
        if universe.rule().table == Rule::LIFE.table && universe.rule().is_plain() {
            ghosts = Herschel::all(GHOST, &cells);
            cells = ghosts.iter().fold(cells, |cells, ghost| cells.xor(&ghost.place(GHOST)));
            ghosts.extend([GHOST, INPUTS[0].0].into_iter().flat_map(|shape| Herschel::all(shape, &marked)));
        }
        let (herschels, ships, rest) = take_signals(universe, cells)?;
        let catalysts = Periodic::within(&rest, LONGEST_PERIOD, universe.rule(), budget, |_| ())?
            .filter(|it| it.moved == Point::ZERO)
            .ok_or(CircuitError::NotPeriodic)?;
        let _memory = budget.reserve(rest.len() * catalysts.period as usize * size_of::<Point>())?;
        let layout = Self { catalysts: Phases::of(&catalysts, universe.rule(), budget)?, ghosts, origin };
        let input = match given {
            Some(given) => Some(layout.given_input(universe, given)?),
            None => layout.own_input(universe, herschels, ships)?,
        };
        Ok((layout, input))
    }

    fn given_input(&self, universe: &mut Universe, given: &Pattern) -> Result<Input, CircuitError> {
        let [cells, _] =
            live_and_marked(&given.offset(-&self.origin[0], -&self.origin[1]), universe.budget())?;
        let (mut signals, ships, rest) = take_signals(universe, cells)?;
        signals.extend(ships.into_iter().map(Input::Ship));
        signals.pop().filter(|_| signals.is_empty() && rest.is_empty()).ok_or(CircuitError::NotASignal)
    }

    /// A Herschel, or else the ship that is disturbed first.
    fn own_input(
        &self,
        universe: &mut Universe,
        mut inputs: Vec<Input>,
        ships: Vec<Phases>,
    ) -> Result<Option<Input>, CircuitError> {
        let mut first = i64::MAX;
        for ship in if inputs.is_empty() { ships } else { Vec::new() } {
            let cells = self.catalysts.at(0).xor(&ship.at(0));
            if let Some(arrival) =
                arrivals(universe, &cells, std::slice::from_ref(&ship), first)?[0].filter(|&it| it <= first)
            {
                inputs.truncate(if arrival < first { 0 } else { 2 });
                inputs.push(Input::Ship(ship));
                first = arrival;
            }
        }
        let place = |input: &Input| match input {
            Input::Ship(ship) => self.in_file(ship.at(0).area().first),
            Input::Herschel { cells, .. } => self.in_file(cells.area().first),
        };
        match &inputs[..] {
            [one, other, ..] => Err(CircuitError::TwoInputs([place(one), place(other)].into())),
            _ => Ok(inputs.pop()),
        }
    }

    pub fn in_file(&self, cell: Point) -> [BigInt; 2] {
        [&self.origin[0] + cell.x, &self.origin[1] + cell.y]
    }
}

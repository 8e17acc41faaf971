//! A second look at a passage, one generation at a time, for when and where things happen.

use super::error::CircuitError;
use super::layout::Input;
use super::passage::{Passage, Sender};
use crate::pattern::Area;

pub(super) struct Replay {
    /// A box around all that happens, apart from ships in flight.
    pub area: Area,
    /// The generation in which the input is first touched, and those from which the ships are not.
    pub arrival: i64,
    pub departures: Vec<i64>,
    /// The generation from which only ships and the circuit are left.
    pub end: i64,
}

pub(super) fn replay(passage: &Passage, input: &Input, sender: &mut Sender) -> Result<Replay, CircuitError> {
    let (grid, budget) = (&mut sender.grid, sender.universe.budget());
    let (mut area, mut arrival, mut end) = (passage.before.area, None, passage.start);
    let (mut departures, mut are_lifted) =
        (vec![passage.start; passage.ships.len()], vec![false; passage.ships.len()]);
    grid.start(&passage.before.at(passage.start).xor(&input.start(&passage.before).1))?;
    for now in passage.start..=passage.end {
        passage.removals.iter().filter(|it| it.0 == now).try_for_each(|(_, cells)| grid.flip(cells))?;
        let all = grid.cells();
        let mut rest = all.clone();
        match input {
            Input::Ship(ship) if arrival.is_none() && ship.at(now).stands_in(&all) => {
                rest = rest.xor(&ship.at(now))
            }
            _ => arrival = arrival.or(Some(now)),
        }
        for (index, ship) in passage.ships.iter().map(|ship| ship.at(now)).enumerate() {
            if are_lifted[index] {
                continue;
            }
            if ship.stands_in(&all) {
                rest = rest.xor(&ship);
            } else {
                departures[index] = now + 1;
            }
        }
        if passage.after.as_ref().is_none_or(|after| after.at(now) != rest) {
            (area, end) = (area.united(rest.area()), now + 1);
        }
        // A ship that left long before the end would outrun the fixed grid.
        for (index, ship) in passage.ships.iter().enumerate() {
            if !are_lifted[index]
                && departures[index] < now
                && ship.at(now).outside(area.padded(256)).len() == ship.at(now).len()
            {
                are_lifted[index] = true;
                grid.flip(&ship.at(now))?;
            }
        }
        budget.spend(grid.pass(1)? + 4 * all.len())?;
    }
    Ok(Replay { area, arrival: arrival.ok_or(CircuitError::Missed)?, departures, end })
}

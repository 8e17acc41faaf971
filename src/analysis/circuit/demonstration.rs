//! A pattern that shows a circuit at work on a few signals.

use super::answer::Circuit;
use super::conduits::{F117_GENERATIONS, F117_REPEAT_TIME};
use super::error::CircuitError;
use super::layout::Input;
use crate::budget::Budget;
use crate::pattern::{Bitmap, CellList, Pattern};

/// `circuit` with so many `signals`, `spacing` generations apart, and the generation by which all have passed. Herschels come and go
/// on tracks of F117 conduits.
pub(crate) fn demonstration(
    circuit: &Circuit,
    spacing: i64,
    signals: i64,
    budget: &Budget,
) -> Result<(Pattern, i64), CircuitError> {
    let Circuit { rule, layout, source, .. } = circuit;
    let length = (signals - 1) * spacing;
    let last =
        circuit.outputs.iter().map(|output| output.generation).fold(circuit.input.generation, i64::max);
    let conduits = length / F117_GENERATIONS + 1;
    let onward = layout.ghosts.iter().flat_map(|ghost| (0..=conduits).map(|ahead| ghost.along_track(ahead)));
    let whole = match layout.ghosts.is_empty() {
        true => layout.clone(),
        false => layout.with_f117s(onward, 0, budget)?.ok_or(CircuitError::NoTrack)?,
    };
    let (cells, end) = match source {
        Input::Ship(ship) => {
            let ships = (0..signals).map(|signal| ship.at(-signal * spacing));
            (CellList::union(&Vec::from_iter(ships.chain([whole.catalysts.at(0)])), budget)?, length + last)
        }
        Input::Herschel { .. } => {
            let fed =
                whole.fed(source, conduits, budget)?.filter(|_| spacing >= F117_REPEAT_TIME || signals == 1);
            let Some((fed, Input::Herschel { cells: herschel, .. })) = fed else {
                return Err(CircuitError::NoTrack);
            };
            let mut cells = fed.catalysts.at(0).xor(&herschel);
            for _ in 1..signals {
                let mut now = Bitmap::of(&cells, budget)?;
                for _ in 0..spacing {
                    [now, _] = now.step(rule, budget)?;
                }
                cells = now.list(budget)?.xor(&herschel);
            }
            (cells, conduits * F117_GENERATIONS + last)
        }
    };
    let [x, y] = layout.origin.clone();
    Ok((cells.to_pattern(rule, budget)?.offset(x, y), end + F117_GENERATIONS / 2))
}

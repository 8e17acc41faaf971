//! The formula of a pattern that is known, from a far generation, to be ash, a gun or a puffer.

use super::formula::Forecast;
use super::front::{Front, shifted};
use crate::analysis::cells::{list, xor};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::{Area, CellList, Pattern, Point};
use num_bigint::BigInt;

impl Forecast {
    /// `view` is `state`, counted from `origin`, and `changes` are its cells that flip in the next `lap`, as seen
    /// from the `frame`. They must all be near corners that have made one of `moves` in each lap since generation 0.
    ///
    /// The formula is run back to the first lap, which keeps it small. So it need not hold that early. `None` if there are
    /// too many changes to list, or they are not near enough.
    pub fn from_afar(
        universe: &mut Universe,
        (view, changes, state): (&Pattern, &Pattern, &State),
        origin: &[BigInt; 2],
        lap: i64,
        frame: Point,
        moves: &[Point],
    ) -> Result<Option<Self>, Stopped> {
        let Ok((changes, _memory)) = list(universe, changes, usize::MAX) else { return Ok(None) };
        let Ok(generation) = i64::try_from(&state.generation) else { return Ok(None) };
        let (laps, mut by_corner) = (generation / lap, vec![Vec::new(); moves.len()]);
        for (cell, state) in changes.with_states() {
            universe.budget().spend(moves.len())?;
            let nearest = (0..moves.len()).min_by_key(|&corner| (cell - moves[corner] * laps).length());
            nearest
                .into_iter()
                .for_each(|corner| by_corner[corner].push((cell - moves[corner] * laps, state)));
        }
        let (mut first_view, mut fronts) = (shifted(view, -frame, &laps.into()), Vec::new());
        let mut area = Area::default();
        for (cells, &moved) in by_corner.into_iter().zip(moves).filter(|(cells, _)| !cells.is_empty()) {
            let cells = CellList::of_states(cells.into_iter());
            if moved == frame {
                return Ok(None);
            }
            area = area.united(cells.area());
            let front = Front::new(universe, &cells, moved - frame)?;
            let swept = front.sweep(universe, &laps.into())?;
            first_view = xor(universe, &first_view, &swept)?;
            fronts.push(front);
        }
        let area = first_view.area().unwrap_or_default().united(area);
        let (start, extent) = ((generation % lap).unsigned_abs().into(), area.size().length().into());
        let forecast = Self { start, origin: origin.clone(), lap, frame, first_view, fronts, extent };
        // This shows any cell that was given to the wrong corner.
        let later = universe.advance(state, &(2 * lap).unsigned_abs().into())?;
        Ok(forecast.holds_at(universe, &later, &(laps + 2).into())?.then_some(forecast))
    }
}

//! A generation from which a gun or a puffer is regular, which depends on the pattern alone.
//!
//! The lap and the first view of a forecast depend on how the search happened to go. So the formula is made again with the
//! least lap and run back to generation 0, and that one is verified at its horizon, at twice its horizon, and so on.

use super::formula::Forecast;
use crate::analysis::cells::{view, xor};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::Point;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

impl Forecast {
    /// This forecast holds from `known` on, and `origin` is generation 0. Every possible lap is a multiple of `unit`.
    pub(super) fn onset(
        &self,
        universe: &mut Universe,
        origin: &State,
        known: &State,
        unit: i64,
    ) -> Result<BigUint, Stopped> {
        let corner = view(universe, origin)?.bounds().map(|bounds| [bounds.x, bounds.y]).unwrap_or_default();
        // By then the fronts are further apart than any of them was from the corner when it began.
        let apart = [0, 1].map(|axis| BigInt::from((&self.origin[axis] - &corner[axis]).into_parts().1));
        let distance = &self.extent + &apart[0] + &apart[1] + BigInt::from(self.start.clone()) + self.lap;
        let moves = self.moves();
        let gaps = moves.iter().flat_map(|&one| moves.iter().map(move |&other| (one - other).length()));
        let laps = distance * 4 / gaps.filter(|&gap| gap > 0).min().unwrap_or(1) + self.horizon();
        let far = self.placed(&self.predict(universe, &laps)?, &laps);
        let far = universe.load(&far, self.generation(&laps))?;
        for lap in (1..=self.lap / unit).map(|multiple| multiple * unit).filter(|lap| self.lap % lap == 0) {
            if let Some(least) = self.with_lap(universe, &far, &corner, lap)?
                && let Some(onset) = least.first_verified(universe, origin, known)?
            {
                return Ok(onset);
            }
        }
        Ok(known.generation.clone())
    }

    /// The same future as a formula that starts at generation 0, if it repeats with `lap`.
    fn with_lap(
        &self,
        universe: &mut Universe,
        far: &State,
        corner: &[BigInt; 2],
        lap: i64,
    ) -> Result<Option<Self>, Stopped> {
        let parts = self.lap / lap;
        let in_lap = |moved: Point| {
            Some(Point { x: moved.x / parts, y: moved.y / parts }).filter(|&part| part * parts == moved)
        };

        let Some(moves) = self.moves().into_iter().map(in_lap).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let generations = BigUint::from(lap.unsigned_abs());
        let first =
            universe.advance(far, &(far.generation.next_multiple_of(&generations) - &far.generation))?;
        let second = universe.advance(&first, &generations)?;
        let now = view(universe, &first)?.offset(-&corner[0], -&corner[1]);
        let later = view(universe, &second)?.offset(-&corner[0] - moves[0].x, -&corner[1] - moves[0].y);
        let changes = xor(universe, &now, &later)?;
        // A lap that is too short leaves whole trails among the changes.
        let fronts: BigUint = self.fronts.iter().map(|front| front.cells.population()).sum();
        if changes.population() > (fronts + 1u8) * 64u8 {
            return Ok(None);
        }
        Self::from_afar(universe, (&now, &changes, &first), corner, lap, moves[0], &moves)
    }

    /// The first of the horizon, twice the horizon and so on from which the formula holds. It is `None` if the formula still
    /// fails after `known`.
    fn first_verified(
        &self,
        universe: &mut Universe,
        origin: &State,
        known: &State,
    ) -> Result<Option<BigUint>, Stopped> {
        let Some(laps_to_repeat) = self.laps_to_repeat() else { return Ok(None) };
        let (mut laps, mut state) = (self.horizon(), origin.clone());
        loop {
            let (onset, mut holds) = (self.generation(&laps), true);
            let is_last = onset >= known.generation;
            state = if is_last && state.generation < known.generation { known.clone() } else { state };
            state = universe.advance(&state, &(&onset - &state.generation))?;
            let mut later = state.clone();
            for more in 0..=laps_to_repeat + 1 {
                later = universe.advance(&later, &(self.generation(&(&laps + more)) - &later.generation))?;
                holds = self.holds_at(universe, &later, &(&laps + more))?;
                if !holds {
                    break;
                }
            }
            if holds || is_last {
                return Ok(holds.then_some(onset));
            }
            laps *= 2;
        }
    }
}

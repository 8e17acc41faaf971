//! On a bounded grid there is no Hashlife, so a long run looks out for its cycle on the way, and then
//! skips whole laps of it.

use super::refine::Sighting;
use super::strides::Strides;
use crate::engine::{Lap, State, Universe};
use crate::limits::Stopped;
use num_bigint::BigUint;

/// A shorter way is quicker run than searched.
const LEAST_GENERATIONS: u32 = 1024;

#[derive(Default)]
pub(super) struct Lookout(Option<Strides>);

impl Lookout {
    /// Like `Universe::leap`, but it may stay where it is.
    pub fn leap(&mut self, universe: &mut Universe, state: &State, goal: &BigUint) -> Result<State, Stopped> {
        let is_far = *goal >= &state.generation + LEAST_GENERATIONS;
        if universe.rule().grid.is_none() || universe.lap.is_some() || state.is_empty() || !is_far {
            return universe.leap(state, goal);
        }
        // The cycle may begin after the anchor, so each anchor serves until the generation has doubled.
        let is_spent =
            |strides: &mut Strides| state.generation > (&strides.anchor.generation + LEAST_GENERATIONS) * 2u8;
        self.0.take_if(is_spent).into_iter().for_each(|spent| spent.dismiss(universe));
        let strides = match &mut self.0 {
            Some(strides) => strides,
            None => self.0.insert(Strides::new(universe, state.clone())?),
        };
        strides.giant = state.clone();
        match strides.step(universe, goal)? {
            None => return Ok(strides.giant.clone()),
            Some(Sighting::Repeat(repeat)) => {
                universe.lap = Some(Lap {
                    start: repeat.first.generation,
                    period: repeat.generations,
                    moved: repeat.moved,
                });
            }
            Some(_) => {}
        }
        universe.leap(state, goal)
    }

    pub fn advance(universe: &mut Universe, state: &State, generations: &BigUint) -> Result<State, Stopped> {
        let (mut lookout, mut state, goal) =
            (Self::default(), state.clone(), &state.generation + generations);
        while state.generation < goal {
            state = lookout.leap(universe, &state, &goal)?;
        }
        Ok(state)
    }
}

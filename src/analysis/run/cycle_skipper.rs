//! On a bounded grid there is no Hashlife, so a long run looks out for its cycle on the way, and then
//! skips whole periods of it.

use crate::analysis::cycles::{BabyGiant, Witness};
use crate::budget::Stopped;
use crate::engine::{KnownCycle, State, Universe};
use num_bigint::BigUint;

/// A shorter way is quicker run than searched.
const MIN_GENERATIONS: u32 = 1024;

#[derive(Default)]
pub(super) struct CycleSkipper(Option<BabyGiant>);

impl CycleSkipper {
    /// Like `Universe::jump`, but it may stay where it is.
    pub fn jump(&mut self, universe: &mut Universe, state: &State, goal: &BigUint) -> Result<State, Stopped> {
        let is_far = *goal >= &state.generation + MIN_GENERATIONS;
        if universe.rule().grid.is_none() || universe.knows_cycle() || state.is_empty() || !is_far {
            return universe.jump(state, goal);
        }
        // The cycle may begin after the anchor, so each anchor serves until the generation has doubled.
        let is_spent =
            |steps: &mut BabyGiant| state.generation > (&steps.anchor.generation + MIN_GENERATIONS) * 2u8;
        self.0.take_if(is_spent);
        let steps = match &mut self.0 {
            Some(steps) => steps,
            None => self.0.insert(BabyGiant::new(universe, state.clone())?),
        };
        steps.giant = state.clone();
        match steps.step(universe, goal)? {
            None => return Ok(steps.giant.clone()),
            Some(Witness::Repeat(repeat)) => {
                universe.learn_cycle(KnownCycle {
                    start: repeat.first.generation,
                    period: repeat.generations,
                    moved: repeat.moved,
                });
            }
            Some(_) => {}
        }
        universe.jump(state, goal)
    }
}

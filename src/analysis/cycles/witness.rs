//! From a witness to an exact fate: the generation of death, or a cycle's start and least period.

use super::repeat::Repeat;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::BigUint;
use num_traits::{One, Zero};

/// Proof of a fate, not yet at its earliest.
pub(crate) enum Witness {
    /// `alive` is not empty, and the later generation `dead` is.
    Death {
        alive: State,
        dead: BigUint,
    },
    Repeat(Repeat),
}

/// Generation `wanted`, from the latest of `known` that is not past it. `known` includes generation 0.
pub(crate) fn state_at(
    universe: &mut Universe,
    known: &[&State],
    wanted: &BigUint,
) -> Result<State, Stopped> {
    let earlier = known.iter().filter(|state| state.generation <= *wanted);
    let from = earlier.max_by_key(|state| &state.generation).expect("generation 0 is known");
    universe.advance(from, &(wanted - &from.generation))
}

/// The first generation of `states[0]` at which `holds`, with all `states` moving together.
///
/// It does not hold now, holds at `latest`, and never stops once it has begun. The step doubles until it
/// overshoots and then halves, so the cost follows the answer and not `latest`.
pub(crate) fn first_generation<const N: usize>(
    universe: &mut Universe,
    mut states: [State; N],
    mut latest: BigUint,
    holds: impl Fn(&mut Universe, &[State; N]) -> Result<bool, Stopped>,
) -> Result<BigUint, Stopped> {
    let (mut step, mut is_galloping) = (BigUint::one(), true);
    while !step.is_zero() {
        let next_generation = &states[0].generation + &step;
        if next_generation < latest {
            let mut next = states.clone();
            for state in &mut next {
                *state = universe.advance(state, &step)?;
            }
            if holds(universe, &next)? {
                latest = next_generation;
            } else {
                states = next;
                if is_galloping {
                    step <<= 1;
                }
                continue;
            }
        }
        (step, is_galloping) = (step >> 1, false);
    }
    Ok(latest)
}

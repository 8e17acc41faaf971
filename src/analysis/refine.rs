//! From a sighting to an exact fate: the generation of death, or a cycle's start and least period.

use super::fate::{Cycle, Fate};
use super::repeat::{Repeat, moved_copy};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::BigUint;
use num_traits::{One, Zero};

/// Proof of a fate, not yet at its earliest.
pub(super) enum Sighting {
    /// `alive` is not empty, and the later generation `dead` is.
    Death {
        alive: State,
        dead: BigUint,
    },
    Repeat(Repeat),
}

/// Generation `wanted`, from the latest of `known` that is not past it. `known` includes generation 0.
pub(super) fn state_at(
    universe: &mut Universe,
    known: &[&State],
    wanted: &BigUint,
) -> Result<State, Stopped> {
    let earlier = known.iter().filter(|state| state.generation <= *wanted);
    let from = earlier.max_by_key(|state| &state.generation).expect("generation 0 is known");
    universe.advance(from, &(wanted - &from.generation))
}

impl Sighting {
    /// `known` starts with generation 0, for which periods up to `searched` have been ruled out.
    pub fn refine(
        self,
        universe: &mut Universe,
        known: &[&State],
        searched: &BigUint,
    ) -> Result<Fate, Stopped> {
        let mut repeat = match self {
            Self::Death { alive, dead } => {
                let at = first_generation(universe, [alive], dead, |_, [state]| Ok(state.is_empty()))?;
                return Ok(Fate::Dies { at });
            }
            Self::Repeat(repeat) => repeat,
        };
        let repeats = |universe: &mut Universe, [early, late]: &[State; 2]| {
            Ok(moved_copy(universe, early, late)?.is_some())
        };
        let mut start = repeat.first.generation.clone();
        if !start.is_zero() {
            let pair = [known[0].clone(), state_at(universe, known, &repeat.generations)?];
            start = if repeats(universe, &pair)? {
                BigUint::ZERO
            } else {
                first_generation(universe, pair, start, repeats)?
            };
        }
        repeat.shorten(universe, if start.is_zero() { searched } else { &BigUint::ZERO }, false)?;
        let Repeat { generations: period, moved: [dx, dy], .. } = repeat;
        Ok(Fate::Cycle(Cycle { start, period, dx, dy }))
    }
}

/// The first generation of `states[0]` at which `holds`, with all `states` moving together.
///
/// It does not hold now, holds at `latest`, and never stops once it has begun. The step doubles until it
/// overshoots and then halves, so the cost follows the answer and not `latest`.
pub(super) fn first_generation<const N: usize>(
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

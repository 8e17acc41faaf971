//! Compares a forecast with the real pattern, up to the lap from which agreement is for ever.

use super::conclusion::Verified;
use super::guess::Guess;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::{BigInt, BigUint};

pub(crate) struct Verification {
    guess: Guess,
    horizon: BigInt,
    laps_to_repeat: i64,
    /// The next lap to compare. Looks on the way to the horizon end a wrong forecast early.
    laps: BigInt,
    at_horizon: Option<State>,
}

pub(crate) enum Comparison {
    Pending(Box<Verification>),
    /// Something happened that the forecast does not have, before this state.
    Refuted(Box<State>),
    Proved(Box<Verified>),
}

impl Verification {
    /// `None` if the proof would look past `limit`.
    pub fn new(guess: Guess, limit: &BigUint) -> Option<Box<Self>> {
        let (horizon, laps_to_repeat) = (guess.forecast.horizon(), guess.forecast.laps_to_repeat()?);
        let is_in_reach = guess.forecast.generation(&(&horizon + laps_to_repeat + 1)) <= *limit;
        is_in_reach
            .then(|| Box::new(Self { guess, horizon, laps_to_repeat, laps: 4.into(), at_horizon: None }))
    }

    /// Takes one jump.
    pub fn step(mut self: Box<Self>, universe: &mut Universe) -> Result<Comparison, Stopped> {
        let Guess { forecast, state, .. } = &mut self.guess;
        let goal = forecast.generation(&self.laps);
        *state = universe.jump(state, &goal)?;
        if state.generation < goal {
            return Ok(Comparison::Pending(self));
        }
        if !forecast.holds_at(universe, state, &self.laps)? {
            return Ok(Comparison::Refuted(self.guess.state.into()));
        }
        if self.laps < self.horizon {
            self.laps = (self.laps * 4u8).min(self.horizon.clone());
            return Ok(Comparison::Pending(self));
        }
        let at_horizon = self.at_horizon.get_or_insert_with(|| state.clone()).clone();
        if self.laps <= &self.horizon + self.laps_to_repeat {
            self.laps += 1;
            return Ok(Comparison::Pending(self));
        }
        Ok(Comparison::Proved(
            Verified { forecast: self.guess.forecast, trails: self.guess.trails, at_horizon }.into(),
        ))
    }
}

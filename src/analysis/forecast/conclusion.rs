//! What a forecast that holds says about the pattern.

use super::emitter::Trail;
use super::formula::Forecast;
use super::rate;
use crate::analysis::cells::to_pattern;
use crate::analysis::cycles::Repeat;
use crate::analysis::fate::{Emitter, Growth};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::BigUint;
use num_integer::Integer;

/// A forecast that holds for ever, from `at_horizon` on.
pub(crate) struct Verified {
    pub forecast: Forecast,
    pub trails: Vec<Trail>,
    pub at_horizon: State,
}

impl Verified {
    /// The gun or the puffer that leaves the trails, of which there are some. `origin` is generation 0.
    pub fn emitter(&self, universe: &mut Universe, origin: &State) -> Result<Emitter, Stopped> {
        let (Self { forecast, trails, at_horizon }, lap) = (self, self.forecast.lap.unsigned_abs());
        let (engine, phases) = (forecast.engine(universe)?, output_period(universe, trails, lap)?);
        let coefficient = rate::coefficient(universe, at_horizon, lap, 1, phases)?;
        let has_wick = trails.iter().any(|trail| matches!(trail, Trail::Wick));
        let unit = if has_wick { engine.period } else { engine.period.lcm(&phases) };
        let regular_from = forecast.onset(universe, origin, at_horizon, unit.cast_signed())?;
        let growth = Growth { degree: 1, coefficient, engines: vec![engine], regular_from }.into();
        Ok(Emitter { period: engine.period.into(), dx: engine.dx.into(), dy: engine.dy.into(), growth })
    }
}

/// A number of generations after which the population of the output repeats.
fn output_period(universe: &mut Universe, trails: &[Trail], lap: u64) -> Result<u64, Stopped> {
    let mut period = BigUint::from(1u8);
    for trail in trails {
        let Trail::Objects { cells, moved_in_lap } = trail else { return Ok(lap) };
        let first = to_pattern(universe, cells).and_then(|cells| universe.load(&cells, BigUint::ZERO))?;
        let mut repeat =
            Repeat { first, generations: lap.into(), moved: moved_in_lap.axes().map(Into::into) };
        repeat.shorten(universe, &BigUint::ZERO, false)?;
        period = period.lcm(&repeat.generations);
    }
    Ok(period.try_into().unwrap_or(lap))
}

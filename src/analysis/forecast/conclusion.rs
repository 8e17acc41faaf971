//! What a forecast that holds says about the pattern.

use super::emitter::Trail;
use super::formula::Forecast;
use crate::analysis::effort::to_pattern;
use crate::analysis::fate::{Emitter, Fate, Growth};
use crate::analysis::rate;
use crate::analysis::repeat::Repeat;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::BigUint;
use num_integer::Integer;

/// A forecast that holds for ever.
pub(in crate::analysis) struct Proof {
    pub forecast: Forecast,
    pub trails: Vec<Trail>,
    /// The first generation from which it is known to.
    pub at_horizon: State,
}

pub(in crate::analysis) enum Conclusion {
    /// All the pattern's parts have one velocity, so it is in a cycle after all.
    Repeats(Box<Repeat>),
    /// It is ash with ships, a gun or a puffer.
    Spreads(Fate, Box<Proof>),
    Grows(Growth),
}

/// `forecast` holds from `at_horizon` on, and has these `trails`. `origin` is generation 0.
pub(in crate::analysis) fn conclude(
    universe: &mut Universe,
    origin: &State,
    forecast: Forecast,
    trails: Vec<Trail>,
    at_horizon: State,
) -> Result<Conclusion, Stopped> {
    let lap = forecast.lap.unsigned_abs();
    let fate = if trails.is_empty() {
        let later = universe.advance(&at_horizon, &lap.into())?;
        if let Some(repeat) = Repeat::confirm(universe, at_horizon.clone(), &later)? {
            return Ok(Conclusion::Repeats(repeat.into()));
        }
        Fate::Stabilises {}
    } else {
        let (engine, phases) = (forecast.engine(universe)?, output_period(universe, &trails, lap)?);
        let coefficient = rate::coefficient(universe, &at_horizon, lap, 1, phases)?;
        let has_wick = trails.iter().any(|trail| matches!(trail, Trail::Wick));
        let unit = if has_wick { engine.period } else { engine.period.lcm(&phases) };
        let regular_from = forecast.onset(universe, origin, &at_horizon, unit.cast_signed())?;
        let growth = Growth { degree: 1, coefficient, engines: vec![engine], regular_from }.into();
        Fate::Emits(Emitter {
            period: engine.period.into(),
            dx: engine.dx.into(),
            dy: engine.dy.into(),
            growth,
        })
    };
    Ok(Conclusion::Spreads(fate, Box::new(Proof { forecast, trails, at_horizon })))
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

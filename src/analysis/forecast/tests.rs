//! Forecasts against the engine, and a forecast that fits at first but is wrong.

use super::{Comparison, Verification, Verified, guess};
use crate::budget::{Budget, Limits};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::Pattern;
use num_bigint::BigInt;

/// `None` if no formula fits the four views from generation `start` on. The flag says whether the formula is verified.
fn verified(pattern: &Pattern, start: u32, lap: i64) -> Option<bool> {
    let budget = &Budget::new(&Limits::default());
    let (mut universe, origin) = Universe::of(pattern, Purpose::Search, budget, Tuning::default()).unwrap();
    let first = universe.advance(&origin, &start.into()).unwrap();
    let mut verification = Verification::new(guess(&mut universe, &first, lap).unwrap()?, &u64::MAX.into())?;
    let Verified { forecast, .. } = loop {
        match verification.step(&mut universe).unwrap() {
            Comparison::Pending(next) => verification = next,
            Comparison::Refuted(_) => return Some(false),
            Comparison::Proved(verified) => break *verified,
        }
    };
    for laps in [0u64, 1, 1000, 1 << 40].map(|more| forecast.horizon() + more) {
        let state = universe.advance(&origin, &forecast.generation(&laps)).unwrap();
        assert!(forecast.holds_at(&mut universe, &state, &laps).unwrap());
        assert!(!forecast.holds_at(&mut universe, &state, &(laps + BigInt::from(1))).unwrap());
    }
    Some(true)
}

#[test]
fn a_verified_forecast_holds_in_far_laps() {
    for (name, start, lap) in
        [("gosper-glider-gun", 200, 60), ("simkin-glider-gun", 600, 120), ("r-pentomino", 1200, 4)]
    {
        assert_eq!(verified(&Pattern::builtin(name).unwrap(), start, lap), Some(true), "{name}");
    }
}

#[test]
fn a_wrong_lap_or_an_unsettled_pattern_has_no_forecast() {
    for (name, start, lap) in [("gosper-glider-gun", 200, 56), ("r-pentomino", 200, 4)] {
        assert_eq!(verified(&Pattern::builtin(name).unwrap(), start, lap), None, "{name}");
    }
}

#[test]
fn a_distant_block_in_the_way_refutes_a_forecast() {
    let (glider, block): (Pattern, Pattern) = ("bo$2bo$3o!".parse().unwrap(), "2o$2o!".parse().unwrap());
    assert_eq!(verified(&(&glider | &block.offset(1_000_000, 1_000_000)), 0, 4), Some(false));
    assert_eq!(verified(&(&glider | &block.offset(1_000_000, 1_000_020)), 0, 4), Some(true));
}

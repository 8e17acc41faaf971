//! The exact rate at which a regular pattern grows.
//!
//! From one lap to the next, the population of such a pattern is a polynomial. So its differences give the degree and
//! the leading coefficient.

use crate::analysis::cells::view;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::Zero;

/// The difference of the highest order that these values have.
fn difference(mut values: Vec<BigInt>) -> BigInt {
    while values.len() > 1 {
        values = values.array_windows().map(|[earlier, later]| later - earlier).collect();
    }
    values.pop().unwrap_or_default()
}

/// `first` and the states after each of `count` more laps.
fn laps_from(universe: &mut Universe, first: &State, lap: u64, count: u8) -> Result<Vec<State>, Stopped> {
    let mut states = vec![first.clone()];
    for index in 0..count.into() {
        states.push(universe.advance(&states[index], &lap.into())?);
    }
    Ok(states)
}

fn exact_difference(universe: &mut Universe, states: &[State]) -> Result<BigInt, Stopped> {
    let populations = states.iter().map(|state| Ok(view(universe, state)?.population().into()));
    populations.collect::<Result<_, _>>().map(difference)
}

/// The degree, 0 to 2, of a pattern that is regular from `first` on.
pub(crate) fn degree(universe: &mut Universe, first: &State, lap: u64) -> Result<u8, Stopped> {
    let states = laps_from(universe, first, lap, 2)?;
    if !exact_difference(universe, &states)?.is_zero() {
        return Ok(2);
    }
    Ok((!exact_difference(universe, &states[..2])?.is_zero()).into())
}

/// The leading coefficient, averaged over `phases` generations. What the pattern gains must repeat after so many.
pub(crate) fn coefficient(
    universe: &mut Universe,
    first: &State,
    lap: u64,
    degree: u8,
    phases: u64,
) -> Result<Ratio<BigUint>, Stopped> {
    let (mut states, mut sum) = (laps_from(universe, first, lap, degree)?, BigInt::ZERO);
    // The second difference counts cells of an area that light crosses in a lap. The first counts cells of
    // the pattern, each of which spreads no faster than light.
    let most = match degree {
        2 => BigUint::from(lap).pow(2) * 8u8,
        _ => view(universe, &states[1])?.population() * (BigUint::from(phases) * 2u8 + 1u8).pow(2),
    };
    for _ in 0..phases {
        sum += match most < Universe::COUNT_MODULUS.into() && universe.rule().is_plain() {
            true => {
                let counts = states.iter().map(|state| universe.count(state).map(BigInt::from));
                difference(counts.collect::<Result<_, _>>()?).mod_floor(&Universe::COUNT_MODULUS.into())
            }
            false => exact_difference(universe, &states)?,
        };
        for state in &mut states {
            *state = universe.advance(state, &1u8.into())?;
        }
    }
    Ok(Ratio::new(sum.into_parts().1, BigUint::from(lap).pow(degree.into()) * degree * phases))
}

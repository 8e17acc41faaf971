//! Testing a claim about one generation.

use super::far::Run;
use crate::analysis::cycles::{Repeat, misses_walls, without_walls};
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::{Pattern, is_glide};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

/// What generation n is claimed to be. The empty pattern satisfies every claim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// The pattern itself, in place.
    Period,
    /// The pattern itself, moved by at most this along each axis, or by any distance, but not in place.
    Glide(Option<BigUint>),
    /// Empty.
    Disappear,
}

/// What [`check`] proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the claim holds, and is the least if that was asked.
    pub holds: bool,
    /// The (dx, dy) from the pattern to generation n, if that is a copy of it and not empty.
    pub moved: Option<(BigInt, BigInt)>,
    /// When n was not the least: a smaller count for which the claim holds too.
    pub smaller: Option<BigUint>,
}

/// Tests `claim` for generation `n` and, if `least`, that it fails for every count from 1 to n - 1.
///
/// That takes one run, and one more for each prime factor of `n`.
///
/// ```
/// use lifequery::{Claim, Limits, Pattern, check};
///
/// let diehard = Pattern::builtin("diehard").unwrap();
/// assert!(check(&diehard, &Claim::Disappear, &130u8.into(), true, &Limits::default())?.holds);
/// # Ok::<(), lifequery::Stopped>(())
/// ```
pub fn check(
    pattern: &Pattern,
    claim: &Claim,
    n: &BigUint,
    least: bool,
    limits: &Limits,
) -> Result<Verdict, Stopped> {
    let seeks_smaller = least && *n > BigUint::one();
    if pattern.is_empty() {
        return Ok(Verdict { holds: !seeks_smaller, moved: None, smaller: seeks_smaller.then(BigUint::one) });
    }
    let budget = &Budget::new(limits);
    if let (Claim::Glide(_), Some(ship)) = (claim, without_walls(pattern, budget)?) {
        let verdict = check(&ship, claim, n, least, &budget.limits())?;
        let moves = verdict.moved.as_ref().is_some_and(|(dx, dy)| !dx.is_zero() || !dy.is_zero());
        if moves && misses_walls(pattern, &ship, budget)? {
            return Ok(verdict);
        }
    }
    let (mut universe, origin) = Universe::of(pattern, Purpose::Run, budget, Tuning::default())?;
    let mut run = Run::new(&universe, pattern, origin.clone(), None);
    let mut smaller = None;
    if *claim == Claim::Disappear && seeks_smaller {
        run.advance_to(&mut universe, &(n - 1u8))?;
        smaller = run.state.is_empty().then(|| n - 1u8);
    }
    run.advance_to(&mut universe, n)?;
    let fits = |moved: &[BigInt; 2]| match claim {
        Claim::Glide(max) => is_glide(moved, max.as_ref()),
        _ => moved.iter().all(Zero::is_zero),
    };
    match (claim, run.proof().filter(|proof| !matches!(proof, Proof::AmongWalls(_))).map(Proof::fate)) {
        (Claim::Disappear, Some(Fate::Dies { at })) => {
            let smaller = (seeks_smaller && at < *n).then(|| n - 1u8);
            return Ok(Verdict { holds: at <= *n && smaller.is_none(), moved: None, smaller });
        }
        (Claim::Disappear, None) => {
            return Ok(Verdict { holds: smaller.is_none() && run.state.is_empty(), moved: None, smaller });
        }
        (Claim::Period | Claim::Glide(_), Some(Fate::Cycle(Cycle { start, period, dx, dy })))
            if start.is_zero() && (n % &period).is_zero() =>
        {
            let moved = [dx, dy].map(|along| along * BigInt::from(n / &period));
            let smaller = Some(period).filter(|period| fits(&moved) && seeks_smaller && period < n);
            return Ok(Verdict {
                holds: fits(&moved) && smaller.is_none(),
                moved: Some(moved.into()),
                smaller,
            });
        }
        (_, Some(_)) => return Ok(Verdict { holds: false, moved: None, smaller: None }),
        (_, None) => {}
    }
    let Some(mut repeat) = Repeat::confirm(&mut universe, origin, &run.state)? else {
        return Ok(Verdict { holds: false, moved: None, smaller: None });
    };
    let (fits, moved) = (fits(&repeat.moved), Some(repeat.moved.clone().into()));
    // Every repeat is a multiple of the least one, and a shorter one moves less, so it fits the claim too.
    let has_smaller = fits && seeks_smaller && repeat.shorten(&mut universe, &BigUint::ZERO, true)?;
    Ok(Verdict { holds: fits && !has_smaller, moved, smaller: has_smaller.then_some(repeat.generations) })
}

//! Running backwards, where the past is proved and natural.

use super::simulation::run;
use crate::analysis::cells::list;
use crate::analysis::fate::{Answer, Cycle, Fate};
use crate::analysis::parts::{come_from_infinity, pieces};
use crate::analysis::periodic::Ash;
use crate::analysis::proof::Proof;
use crate::analysis::search::{Proved, prove};
use crate::budget::{Budget, Limits, MAX_COUNT_BITS, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, Zero};

/// Why a pattern cannot be run backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RewindError {
    /// It is made of ships and targets, but they did not come from infinity.
    #[error("it has no natural past: a ship would have met another ship or a target on its way in")]
    Obstructed,
    /// It is something else.
    #[error("it has no natural past: it is neither periodic nor made of separate ships and targets")]
    NotPeriodic,
    /// A limit was met.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// The pattern so many `generations` earlier. It must be periodic, or be ships and targets that come from infinity. Its count of
/// generations stops at 0.
///
/// ```
/// use lifequery::{Limits, Pattern, rewind};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// assert_eq!(rewind(&glider, &40u8.into(), &Limits::default())?, glider.offset(-10, -10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rewind(pattern: &Pattern, generations: &BigUint, limits: &Limits) -> Result<Pattern, RewindError> {
    const MAX_CELLS: usize = 1 << 18;
    let (budget, (moved, [x, y])) = (&Budget::new(limits), pattern.at_origin());
    let count = pattern.generation.checked_sub(generations).unwrap_or_default();
    // Where the background flashes, the count also tells which way up the cells are.
    let count = if pattern.rule.alternates() && count.is_zero() {
        (&pattern.generation + generations) % 2u8
    } else {
        count
    };
    let dated =
        |earlier: Pattern| Pattern { generation: count.clone(), notes: pattern.notes.clone(), ..earlier };
    let (mut universe, mut problem) =
        (Universe::new(&pattern.rule, Purpose::Probe, budget, Tuning::default()), RewindError::NotPeriodic);
    if generations.bits() > MAX_COUNT_BITS {
        return Err(Stopped::CountTooLarge.into());
    }
    if pattern.rule.is_local()
        && let Ok((cells, _memory)) = list(&mut universe, &moved, MAX_CELLS)
        && let Some(parts) = pieces(&mut universe, &cells)?
    {
        match come_from_infinity(&mut universe, &parts) {
            Ok(true) => {
                let earlier = Ash::new(parts.into_iter(), 0, budget)?
                    .at(&mut universe, &-BigInt::from(generations.clone()))?;
                return Ok(dated(earlier.offset(x, y)));
            }
            Ok(false) => problem = RewindError::Obstructed,
            Err(_) => budget.check()?,
        }
    }
    match prove(pattern, &budget.limits()) {
        Proved { fate: Fate::Cycle(Cycle { start, period, dx, dy }), proof, .. }
            if start.is_zero() && !matches!(proof, Some(Proof::AmongWalls(_))) =>
        {
            let periods = Integer::div_ceil(generations, &period);
            let later = run(pattern, &(&periods * period - generations), &budget.limits())?;
            Ok(dated(later.offset(-dx * BigInt::from(periods.clone()), -dy * BigInt::from(periods))))
        }
        Proved { fate: fate @ Fate::Unknown { stopped, .. }, .. } if fate.glides(None) != Answer::No => {
            Err(stopped.into())
        }
        _ if pattern.is_empty() => Ok(dated(pattern.clone())),
        _ => Err(problem),
    }
}

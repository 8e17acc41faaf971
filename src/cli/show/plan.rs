//! What an animation is to show, whether it is played or recorded.

use super::scene::{Motion, Subject};
use crate::budget::Budget;
use crate::{BigUint, Bounds, Fate, Limits, Pattern, find_fate, run};
use num_traits::Zero;
use std::time::Duration;

pub(super) struct Plan {
    pub subject: Subject,
    pub limits: Limits,
    pub step: BigUint,
    /// The last frame. Only a live animation may have none.
    pub end: Option<BigUint>,
    pub delay: Duration,
    pub window: Option<Bounds>,
    pub course: Option<Motion>,
}

/// The pattern's course, if it has one, and whether the pattern itself repeats.
pub(super) fn course_of(pattern: &Pattern, limits: &Limits, seconds: u64) -> Option<(Motion, bool)> {
    match find_fate(pattern, &limits.clone().with_timeout(Duration::from_secs(seconds))) {
        Fate::Cycle(cycle) => {
            Some((Motion { moved: [cycle.dx, cycle.dy], period: cycle.period }, cycle.start.is_zero()))
        }
        Fate::Emits(engine) => Some((Motion { moved: [engine.dx, engine.dy], period: engine.period }, false)),
        _ => None,
    }
}

/// A gun after so many periods that its streams fill `window`, which then repeats.
pub(super) fn filled(gun: &Pattern, course: &Motion, window: &Bounds, limits: &Limits) -> Option<Pattern> {
    const MAX_PERIODS: usize = 256;
    let budget = &Budget::new(limits);
    let mut now = course.moved.iter().all(Zero::is_zero).then(|| gun.clone())?;
    for _ in 0..MAX_PERIODS {
        let next = run(&now, &course.period, limits).ok()?;
        if now.inside(window, budget).ok()? == next.inside(window, budget).ok()? {
            return Some(now);
        }
        now = next;
    }
    None
}

//! What an animation is to show, whether it is played or recorded.

use super::scene::{Motion, Subject};
use crate::{BigUint, Bounds, Fate, Limits, Pattern, find_fate};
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
        Fate::Emits(engine) => {
            Some((Motion { moved: [engine.dx, engine.dy], period: engine.period }, false))
        }
        _ => None,
    }
}

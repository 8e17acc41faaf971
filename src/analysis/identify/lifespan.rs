//! The generation from which a pattern is only its final objects.
//!
//! Run each final object back along its own course, and call the union A(t). The pattern may equal A(t),
//! then differ while a passing ship raises a spark, and equal it again. But after the last step that A
//! takes against the rule, and the last generation in which two of its objects share a cell, the two stay equal once they are, so there a bisection is exact.

use super::islands;
use super::meetings::{Meetings, Traveller};
use crate::analysis::inquiry::Inquiry;
use crate::analysis::phases::{OutOfReach, Periodic};

/// The lifespan of a pattern that stabilises as `flocks`, and a generation from which no two of them come near each other.
pub(super) fn lifespan(inquiry: &mut Inquiry, flocks: &[Periodic]) -> Result<[i64; 2], OutOfReach> {
    let (proposed, horizon) = (inquiry.first_ash(flocks, 0)?, inquiry.horizon()?);
    let (universe, mut travellers) = (&mut inquiry.universe, Vec::new());
    for flock in flocks.iter().filter(|_| proposed < horizon) {
        let clusters = islands::clusters(universe, flock)?;
        travellers.extend(Traveller::all(universe, clusters, flock.period)?);
    }
    // Clusters of one velocity never share a neighbour.
    let meetings = Meetings::new(
        universe,
        &travellers,
        |first, second| !first.has_velocity_of(second),
        proposed..=horizon - 1,
    )?;
    let calm_from = meetings.last().map_or(proposed, |last| last + 1);
    let lifespan = match meetings.last_breach(universe)? {
        Some(breach) => inquiry.first_ash(flocks, breach + 1)?,
        None => proposed,
    };
    Ok([lifespan, calm_from.max(lifespan)])
}

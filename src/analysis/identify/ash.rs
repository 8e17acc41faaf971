//! The census and the lifespan of a pattern that stabilises.

use super::identity::Identity;
use super::story::Ending;
use crate::analysis::census::clusters;
use crate::analysis::periodic::{Ash, Meetings, MovingPart, Periodic};
use crate::analysis::reason::Reason;
use crate::analysis::search::Analysis;
use crate::budget::Budget;
use crate::pattern::lcm_up_to;

pub(super) fn describe(identity: &mut Identity, analysis: &mut Analysis) -> Option<Ending> {
    let ash = analysis.ash();
    let (ash, universe) = (ash.as_ref().map_err(|&reason| reason), &mut analysis.universe);
    identity.attempt("census", |identity| identity.take_census(universe, &ash?.parts, None));
    let mut survey = |part: &Periodic| Ok(part.survey(universe, |_, _, _| Ok(()))?.populations);
    let populations: Result<Vec<_>, Reason> = ash.and_then(|ash| ash.parts.iter().map(&mut survey).collect());
    identity.population_range = identity.attempt("the range of the final population", |_| {
        population_range(&populations.clone()?, universe.budget())
    });
    let calm_from = identity.attempt("lifespan", |identity| {
        let (populations, [lifespan, calm_from]) =
            (populations?, lifespan(analysis, ash?)?.map(i64::unsigned_abs));
        identity.final_population = Some(total_at(&populations, lifespan).into());
        identity.lifespan = Some(lifespan.into());
        Ok(calm_from)
    })?;
    Some(Ending { parts: ash.ok()?.parts.clone(), calm_from: calm_from.into() })
}

/// `populations` has those of each part over one period.
fn total_at(populations: &[Vec<u64>], generation: u64) -> u64 {
    populations.iter().map(|counts| counts[generation as usize % counts.len()]).sum()
}

fn population_range(populations: &[Vec<u64>], budget: &Budget) -> Result<[u64; 2], Reason> {
    const MAX_PHASES: u64 = 1 << 22;
    let period = lcm_up_to(populations.iter().map(|counts| counts.len() as u64), MAX_PHASES);
    let mut ends = [u64::MAX, 0];
    for generation in 0..period.ok_or(Reason::Cap)? {
        budget.spend(populations.len())?;
        let total = total_at(populations, generation);
        ends = [ends[0].min(total), ends[1].max(total)];
    }
    Ok(ends)
}

/// The lifespan of a pattern that stabilises as `ash`, and a generation from which no two parts come near each other.
///
/// Run each final object back along its own course, and call the union A(t). The pattern may equal A(t), then differ while a
/// passing ship raises a spark, and equal it again. But after the last step that A takes against the rule, and the last
/// generation in which two of its objects share a cell, the two stay equal once they are. There a bisection is exact.
pub(crate) fn lifespan(analysis: &mut Analysis, ash: &Ash) -> Result<[i64; 2], Reason> {
    let proposed = analysis.first_ash(ash, 0)?;
    let (universe, mut moving) = (&mut analysis.universe, Vec::new());
    for part in ash.parts.iter().filter(|_| proposed < ash.from) {
        let clusters = clusters(universe, part)?;
        moving.extend(MovingPart::all(universe, clusters, part.period)?);
    }
    // Clusters of one velocity never share a neighbour.
    let meetings =
        Meetings::new(universe, &moving, |one, other| !one.has_velocity_of(other), proposed..=ash.from - 1)?;
    let calm_from = meetings.last().map_or(proposed, |last| last + 1);
    let lifespan =
        meetings.last_breach(universe)?.map_or(Ok(proposed), |breach| analysis.first_ash(ash, breach + 1))?;
    Ok([lifespan, calm_from.max(lifespan)])
}

//! The values that need every generation from 0 on: the peak population and the rule range.

use super::identity::Identity;
use super::values::{Peak, RuleRange};
use crate::analysis::cells::{list, step_bitmap};
use crate::analysis::periodic::{Periodic, afford};
use crate::analysis::reason::Reason;
use crate::engine::Universe;
use crate::pattern::{Bitmap, MOORE, Pattern, Rule, Table, Transitions};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// `afford` allows for several passes over the cells, and the replay is only one.
const PASSES_IN_ESTIMATE: u64 = 8;
/// The replay takes a few seconds at most, since the fate itself may have taken no time at all. Few cells count as more.
const MAX_CELL_GENERATIONS: u64 = 1 << 29;
const MIN_CELLS: u64 = 256;

/// From generation `calm_from` on, the pattern is these parts, and no cell has neighbours in two of them.
pub(super) struct Ending {
    pub parts: Vec<Periodic>,
    pub calm_from: BigUint,
}

pub(super) fn describe(identity: &mut Identity, universe: &mut Universe, pattern: &Pattern, ending: &Ending) {
    let Rule { table, grid, .. } = pattern.rule;
    if pattern.rule.has_b0() || pattern.rule.has_walls_or_marks() {
        return;
    }
    let has_range =
        pattern.rule.is_plain() && grid.is_none() && table.is_isotropic() && table.neighbours() == MOORE;
    let mut transitions = has_range.then(Transitions::new);
    let what = if has_range { "the peak population and the rule range" } else { "the peak population" };
    let replay = |identity: &mut Identity| replay(identity, universe, pattern, ending, &mut transitions);
    let is_replayed = ending.calm_from.is_zero() || identity.attempt(what, replay).is_some();
    let Some(mut transitions) = transitions.filter(|_| is_replayed) else { return };
    identity.rule_range = identity.attempt("the rule range", |_| {
        for part in &ending.parts {
            if transitions.is_complete() {
                break;
            }
            part.survey(universe, |universe, _, [phase, _]| {
                phase.note_transitions(&mut transitions, universe.budget())
            })?;
        }
        let rules = |tables: [Table; 2]| tables.map(|table| Rule { table, ..Rule::LIFE });
        let totalistic = transitions.totalistic_range(&table).map(rules);
        Ok(RuleRange { isotropic: rules(transitions.range(&table)), totalistic })
    });
}

/// Runs the pattern until it is calm, and finds its peak on the way.
fn replay(
    identity: &mut Identity,
    universe: &mut Universe,
    pattern: &Pattern,
    ending: &Ending,
    transitions: &mut Option<Transitions>,
) -> Result<(), Reason> {
    let small = |count: Option<&BigUint>| count.and_then(BigUint::to_u64).ok_or(Reason::Cap);
    let (lifespan, last) = (small(identity.lifespan.as_ref())?, small(Some(&ending.calm_from))?);
    let size = small(Some(&pattern.population()))?.max(small(identity.final_population.as_ref())?);
    if size.max(MIN_CELLS).saturating_mul(last) > MAX_CELL_GENERATIONS {
        return Err(Reason::Cap);
    }
    afford(universe, size, last / PASSES_IN_ESTIMATE)?;
    let (cells, _memory) = list(universe, pattern, usize::MAX)?;
    let (mut now, mut peak) = (Bitmap::of(&cells, universe.budget())?, Peak { population: 0, generation: 0 });
    for generation in 0..=last {
        let population = now.population() as u64;
        if generation <= lifespan && population > peak.population {
            peak = Peak { population, generation };
        }
        transitions.iter_mut().try_for_each(|seen| now.note_transitions(seen, universe.budget()))?;
        [now, _] = step_bitmap(universe, &now)?;
    }
    identity.peak = (lifespan > 0).then_some(peak);
    Ok(())
}

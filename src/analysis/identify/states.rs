//! What can be said of a cycle in a History or Super rule with walls or marks.

use super::identity::Identity;
use super::key::Key;
use crate::analysis::cells::view;
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::periodic::afford;
use crate::analysis::reason::Reason;
use crate::analysis::search::Analysis;
use crate::pattern::Point;
use num_traits::{ToPrimitive, Zero};

/// A look at one phase takes as long as stepping this many cells of a list, and this many more for each of its own.
const CELLS_PER_LOOK: [u64; 2] = [1000, 4];

pub(super) fn describe(identity: &mut Identity, analysis: &mut Analysis, fate: &Fate) {
    if let Fate::Cycle(cycle) = fate {
        identity.lifespan = Some(cycle.start.clone());
        identity.attempt("statistics", |identity| measure(identity, analysis, cycle));
    }
}

fn measure(identity: &mut Identity, analysis: &mut Analysis, cycle: &Cycle) -> Result<(), Reason> {
    let (universe, period) = (&mut analysis.universe, cycle.period.to_u64().ok_or(Reason::Cap)?);
    let mut state = universe.advance(&analysis.origin, &cycle.start)?;
    let first = view(universe, &state)?;
    identity.final_population = Some(first.population());
    let cells = first.dot_tree().cell_count(first.grain()).to_u32().ok_or(Reason::Cap)?;
    afford(universe, CELLS_PER_LOOK[0] + CELLS_PER_LOOK[1] * u64::from(cells), period)?;
    let has_key = cycle.start.is_zero() && first.rule.grid.is_none();
    let (mut key, mut swept, mut largest) =
        (Key::new(&first.rule), first.area().ok_or(Reason::Cap)?, Point::ZERO);
    let mut populations = [u64::MAX, 0];
    for _ in 0..period {
        let phase = view(universe, &state)?;
        let (area, count) =
            (phase.area().ok_or(Reason::Cap)?, phase.population().to_u64().ok_or(Reason::Cap)?);
        populations = [populations[0].min(count), populations[1].max(count)];
        (swept, largest) =
            (swept.united(area), Point { x: largest.x.max(area.size().x), y: largest.y.max(area.size().y) });
        if has_key {
            key.consider_pattern(&phase, universe.budget())?;
        }
        state = universe.advance(&state, &1u8.into())?;
    }
    identity.population_range = Some(populations);
    identity.size = Some(if cycle.moves() { largest } else { swept.size() }.axes().map(i64::unsigned_abs));
    identity.object_key = key.finish("cycle");
    Ok(())
}

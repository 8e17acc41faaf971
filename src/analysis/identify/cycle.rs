//! The statistics of a still life, an oscillator or a spaceship.

use super::changes::Changes;
use super::identity::Identity;
use super::key::Key;
use super::story::Ending;
use super::symmetry::Symmetry;
use crate::analysis::cells::{are_equal, list, view};
use crate::analysis::fate::Cycle;
use crate::analysis::periodic::{Periodic, afford, range};
use crate::analysis::proof::Proof;
use crate::analysis::reason::Reason;
use crate::analysis::search::Analysis;
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::{Purpose, State, Tuning, Universe};
use crate::pattern::{Bitmap, Canonical, Cell, Pattern, Point, Word};
use num_rational::Ratio;
use num_traits::{ToPrimitive, Zero};

pub(super) fn describe(identity: &mut Identity, analysis: &mut Analysis, cycle: &Cycle) -> Option<Ending> {
    identity.lifespan = Some(cycle.start.clone());
    let rule = analysis.universe.rule().clone();
    if rule.has_b0() {
        if rule.grid.is_none() {
            let Analysis { universe, origin, .. } = analysis;
            identity.attempt("apgcode", |identity| name_with_b0(identity, universe, origin, cycle));
        }
        return None;
    }
    let mut whole = None;
    identity.attempt("statistics", |identity| {
        identity.final_population = Some(analysis.first_phase(cycle)?.population());
        let whole = whole.insert(analysis.whole_cycle(cycle)?);
        Ok(measure(identity, &mut analysis.universe, whole, cycle.start.is_zero())?)
    });
    // The parts of a collection go through their own periods, which may be far shorter than that of the whole.
    let whole = whole.filter(|_| !matches!(&analysis.proof, Proof::Ash(ash) if ash.parts.len() > 1));
    let apgcode = identity.apgcode.clone().filter(|_| whole.is_some());
    let parts = whole.map_or_else(|| analysis.ash().map(|ash| ash.parts), |whole| Ok(vec![whole]));
    if rule.grid.is_none() {
        let parts = parts.as_ref().map_err(|&reason| reason);
        identity.attempt("census", |identity| identity.take_census(&mut analysis.universe, parts?, apgcode));
    }
    Some(Ending { parts: parts.ok()?, calm_from: cycle.start.clone() })
}

fn measure(
    identity: &mut Identity,
    universe: &mut Universe,
    cycle: &Periodic,
    is_given: bool,
) -> Result<(), Stopped> {
    let (rule, period, moves) = (universe.rule().clone(), cycle.period, cycle.moved != Point::ZERO);
    let (mut code, mut key, mut changes) = (
        Canonical::new(&rule),
        Key::new(&rule),
        (!moves && period > 1).then(|| Changes::new(universe, cycle)).transpose()?,
    );
    let (mut changed, mut parts) = (0, [None, None]);
    let survey = cycle.survey(universe, |universe, generation, [phase, flipped]| {
        changed += flipped.population() as u64;
        code.consider(phase);
        key.consider(phase, universe.budget())?;
        for (part, _) in parts.iter_mut().zip([4, 2]).filter(|(_, times)| generation * times == period) {
            *part = Some(phase.list(universe.budget())?);
        }
        changes.as_mut().map_or(Ok(()), |changes| changes.record(universe, generation, flipped))
    })?;
    identity.population_range = Some(range(survey.populations.into_iter()));
    identity.size =
        Some(if moves { survey.largest } else { survey.swept.size() }.axes().map(i64::unsigned_abs));
    identity.heat = Some(Ratio::new(changed, period));
    if let Some(changes) = &mut changes {
        let words = changes.cell_periods(universe)?;
        let with_period = |least: u64| -> u64 {
            words
                .iter()
                .filter(|word| word.label as u64 >= least)
                .map(|word| u64::from(word.cells.count_ones()))
                .sum()
        };
        let active = with_period(1);
        identity.temperature = identity.heat.map(|heat| heat / active);
        (identity.rotor_cells, identity.stator_cells) = (Some(with_period(2)), Some(active - with_period(2)));
        identity.volatility = Some(Ratio::new(with_period(2), active));
        identity.strict_volatility = Some(Ratio::new(with_period(period), active));
    }
    if rule.orientations().len() == 8 {
        identity.symmetry = Some(Symmetry::of(&cycle.cells, parts, period, cycle.moved, universe.budget())?);
    }
    if rule.grid.is_none() {
        name(identity, code.finish(cycle.cells.len(), period, moves), is_given.then_some(key));
    }
    Ok(())
}

/// Only a pattern that is itself in its cycle has a `key`.
fn name(identity: &mut Identity, apgcode: String, key: Option<Key>) {
    identity.apgcode = Some(apgcode);
    if let Some(key) = key {
        (identity.object_key, identity.turned_keys) = (key.finish("cycle"), key.finish_turned("cycle"));
    }
}

/// Where the background flashes, only the even generations count, as in lifelib.
fn name_with_b0(
    identity: &mut Identity,
    universe: &mut Universe,
    origin: &State,
    cycle: &Cycle,
) -> Result<(), Reason> {
    let (period, rule) = (cycle.period.to_u64().ok_or(Reason::Cap)?, universe.rule().clone());
    let (mut code, mut key, mut population) = (Canonical::new(&rule), Key::new(&rule), 0);
    let mut state = universe.advance(origin, &cycle.start)?;
    let size = view(universe, &state)?.population().to_u64().ok_or(Reason::Cap)?;
    afford(universe, size, period)?;
    for _ in 0..period {
        if !universe.is_odd(&state) {
            let phase = view(universe, &state)?;
            let (cells, _memory) = list(universe, &phase, usize::MAX)?;
            let phase = Bitmap::of(&cells, universe.budget())?;
            code.consider(&phase);
            key.consider(&phase, universe.budget())?;
            population = cells.len();
        }
        state = universe.advance(&state, &1u8.into())?;
    }
    name(identity, code.finish(population, period, cycle.moves()), cycle.start.is_zero().then_some(key));
    Ok(())
}

/// The cells that an oscillator uses, by the least period of each cell's own states, the shortest first.
///
/// `None` unless `oscillator` is back in place after `period` generations, in a rule without B0, walls or marks, and the
/// work fits in the limits.
pub fn cell_periods(oscillator: &Pattern, period: u64, limits: &Limits) -> Option<Vec<(u64, Pattern)>> {
    let (mut universe, origin) =
        Universe::of(oscillator, Purpose::Probe, &Budget::new(limits), Tuning::default()).ok()?;
    let later = universe.advance(&origin, &period.into()).ok()?;
    let later = view(&mut universe, &later).ok()?;
    if period == 0
        || oscillator.rule.has_b0()
        || oscillator.rule.has_walls_or_marks()
        || !are_equal(&mut universe, &later, oscillator).ok()?
    {
        return None;
    }
    let cycle = Periodic::new(&mut universe, oscillator, &period.into(), Point::ZERO).ok()?;
    let mut changes = Changes::new(&mut universe, &cycle).ok()?;
    cycle.survey(&mut universe, |universe, at, [_, flipped]| changes.record(universe, at, flipped)).ok()?;
    let mut words = changes.cell_periods(&mut universe).ok()?;
    universe.budget().sort_by_key(&mut words, |word| word.label).ok()?;
    let layer = |words: &[Word]| {
        let count: usize = words.iter().map(|word| word.cells.count_ones() as usize).sum();
        let cells = universe.with_room(|budget| {
            let _memory = budget.reserve(count * size_of::<Cell>())?;
            Pattern::from_list(
                budget.collect(words.iter().flat_map(Word::points).map(|at| (at.x, at.y)))?,
                budget,
            )
        });
        Some((words[0].label as u64, cells.ok()?))
    };
    words.chunk_by(|a, b| a.label == b.label).map(layer).collect()
}

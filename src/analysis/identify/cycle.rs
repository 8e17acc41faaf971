//! The statistics of a still life, an oscillator or a spaceship.

use super::apgcode::{Canonical, orientations};
use super::census::Census;
use super::islands;
use super::key::Key;
use super::phases::{Periodic, range};
use super::symmetry::Symmetry;
use super::{Identity, OutOfReach};
use crate::analysis::effort::view;
use crate::analysis::fate::Cycle;
use crate::engine::{State, Tuning, Universe};
use crate::limits::{Limits, Stopped};
use crate::pattern::{CellList, Pattern, Point};
use ahash::AHashMap;
use num_prime::nt_funcs::factorize64;
use num_rational::Ratio;
use num_traits::Zero;

/// For each cell that an oscillator uses, the generations after which it changes.
struct Changes {
    by_cell: AHashMap<Point, Vec<u32>>,
    period: u64,
}

impl Changes {
    fn new(oscillator: &Periodic) -> Self {
        Self {
            by_cell: oscillator.cells.iter().map(|&cell| (cell, Vec::new())).collect(),
            period: oscillator.period,
        }
    }

    fn record(
        &mut self,
        universe: &mut Universe,
        generation: u64,
        changed: &CellList,
    ) -> Result<(), Stopped> {
        let before = self.by_cell.len();
        changed.iter().for_each(|&cell| self.by_cell.entry(cell).or_default().push(generation as u32));
        universe.reserve(8 * changed.len() + 128 * (self.by_cell.len() - before))
    }

    /// Each cell with the least period of its own states.
    fn cell_periods(&self) -> impl Iterator<Item = (Point, u64)> {
        let primes: Vec<u64> = factorize64(self.period).into_keys().collect();
        self.by_cell.iter().map(move |(&cell, changes)| {
            // An odd number of changes would leave the cell in the other state.
            let repeats_after = |period: u64| {
                let count = changes.partition_point(|&generation| u64::from(generation) < period);
                count % 2 == 0
                    && count as u64 * (self.period / period) == changes.len() as u64
                    && changes.iter().zip(&changes[count..]).all(|(a, b)| u64::from(b - a) == period)
            };
            let mut period = self.period;
            for &prime in &primes {
                while period.is_multiple_of(prime) && repeats_after(period / prime) {
                    period /= prime;
                }
            }
            (cell, period)
        })
    }
}

fn enter(universe: &mut Universe, origin: &State, cycle: &Cycle) -> Result<Pattern, Stopped> {
    let first = universe.advance(origin, &cycle.start)?;
    view(universe, &first)
}

pub(super) fn describe(identity: &mut Identity, universe: &mut Universe, origin: &State, cycle: &Cycle) {
    identity.lifespan = Some(cycle.start.clone());
    if universe.rule().has_b0() {
        return;
    }
    let mut periodic = None;
    identity.attempt("statistics", |identity| {
        let first = enter(universe, origin, cycle)?;
        identity.final_population = Some(first.population());
        let moved = Point::from_big([&cycle.dx, &cycle.dy]).ok_or(OutOfReach)?;
        let periodic = periodic.insert(Periodic::new(universe, &first, &cycle.period, moved)?);
        Ok(measure(identity, universe, periodic, cycle.start.is_zero())?)
    });
    if universe.rule().grid.is_none() {
        identity.attempt("census", |identity| {
            let periodic = periodic.ok_or(OutOfReach)?;
            let (objects, mut census) =
                (islands::objects(universe, &periodic, &mut identity.left_out)?, Census::default());
            match (&objects[..], &identity.apgcode) {
                ([_], Some(apgcode)) => census.add_known(apgcode.clone(), &periodic),
                _ => census.add_all(universe, &objects, periodic.period)?,
            }
            identity.census = Some(census.finish(universe.rule()));
            Ok(())
        });
    }
}

fn measure(
    identity: &mut Identity,
    universe: &mut Universe,
    cycle: &Periodic,
    is_given: bool,
) -> Result<(), Stopped> {
    let (rule, period, moves) = (universe.rule().clone(), cycle.period, cycle.moved != Point::ZERO);
    let (mut code, mut key, mut changes) =
        (Canonical::new(&rule), Key::new(&rule), (!moves).then(|| Changes::new(cycle)));
    let (mut changed, mut parts) = (0, [None, None]);
    let survey = cycle.survey(universe, |universe, generation, [phase, next]| {
        let flipped = phase.xor(next);
        changed += flipped.len() as u64;
        code.consider(phase);
        key.consider(phase);
        for (part, _) in parts.iter_mut().zip([4, 2]).filter(|(_, times)| generation * times == period) {
            *part = Some(phase.clone());
        }
        changes.as_mut().map_or(Ok(()), |changes| changes.record(universe, generation, &flipped))
    })?;
    identity.population_range = Some(range(survey.populations.into_iter()));
    identity.size =
        Some(if moves { survey.largest } else { survey.swept.size() }.axes().map(i64::unsigned_abs));
    identity.heat = Some(Ratio::new(changed, period));
    if let Some(changes) = changes.filter(|_| period > 1) {
        let active = changes.by_cell.len() as u64;
        let share = |count: usize| Some(Ratio::new(count as u64, active));
        identity.temperature = identity.heat.map(|heat| heat / active);
        identity.volatility = share(changes.by_cell.values().filter(|changes| !changes.is_empty()).count());
        identity.strict_volatility = share(changes.cell_periods().filter(|cell| cell.1 == period).count());
    }
    if orientations(&rule).count() > 1 {
        identity.symmetry = Some(Symmetry::of(&cycle.cells, parts, period, moves));
    }
    if rule.grid.is_none() {
        identity.apgcode = Some(code.finish(cycle));
        identity.object_key = key.finish("cycle").filter(|_| is_given);
    }
    Ok(())
}

/// The cells that an oscillator uses, by the least period of each cell's own states, the shortest first.
///
/// `None` unless `oscillator` is back in place after `period` generations, in a rule without B0, and the
/// work fits in the limits.
pub fn cell_periods(oscillator: &Pattern, period: u64, limits: &Limits) -> Option<Vec<(u64, Pattern)>> {
    let (mut universe, origin) = Universe::of(oscillator, limits, Tuning::default()).ok()?;
    let later = universe.advance(&origin, &period.into()).ok()?;
    if period == 0 || oscillator.rule.has_b0() || view(&mut universe, &later).ok()? != *oscillator {
        return None;
    }
    let cycle = Periodic::new(&mut universe, oscillator, &period.into(), Point::ZERO).ok()?;
    let mut changes = Changes::new(&cycle);
    cycle
        .survey(&mut universe, |universe, at, [phase, next]| changes.record(universe, at, &phase.xor(next)))
        .ok()?;
    let mut cells: Vec<(Point, u64)> = changes.cell_periods().collect();
    cells.sort_unstable_by_key(|cell| cell.1);
    let layer =
        |cells: &[(Point, u64)]| (cells[0].1, Pattern::from_cells(cells.iter().map(|(at, _)| (at.x, at.y))));
    Some(cells.chunk_by(|a, b| a.1 == b.1).map(layer).collect())
}

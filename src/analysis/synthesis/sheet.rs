//! Takes a sheet apart into its steps, and leaves out the labels and the finished objects that are drawn beside them.

use super::chain::{Recipe, cheapest};
use super::step::Step;
use crate::analysis::cells::list;
use crate::analysis::parts::{Region, arrivals, pieces, small_ships};
use crate::analysis::periodic::{Periodic, Phases};
use crate::analysis::reason::Reason;
use crate::budget::{Budget, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::{CellList, Pattern};
use ahash::AHashMap;

const MAX_CELLS: usize = 1 << 18;
const LONGEST_PERIOD: u64 = 256;
/// A step is followed this long after the last ship of the sheet has arrived. What its product meets later is no part of it.
const AFTERMATH: i64 = 128;

#[derive(Clone, Debug)]
pub(crate) struct Synthesis {
    /// By the top edges of their boxes, and then by the left edges.
    pub steps: Vec<Step>,
    pub recipe: Option<Recipe>,
    /// The cells that are neither ships nor periodic targets.
    pub stray_cells: usize,
}

/// The still lifes and oscillators among `cells`.
fn targets(universe: &mut Universe, mut cells: CellList) -> Result<CellList, Stopped> {
    let (rule, budget) = (universe.rule(), universe.budget());
    let (mut found, mut known) = (Vec::new(), AHashMap::new());
    // The islands of an oscillator may be far apart in some phases.
    for reach in [2, 4, 8] {
        let mut rest = Vec::new();
        for cluster in cells.clusters(reach, budget)? {
            let shape = cluster.shape();
            if !known.contains_key(&shape) {
                known.insert(
                    shape.clone(),
                    Periodic::within(&shape, LONGEST_PERIOD, rule, budget, |_| ())?.is_some(),
                );
            }
            if known[&shape] { &mut found } else { &mut rest }.push(cluster);
        }
        cells = CellList::union(&rest, budget)?;
    }
    CellList::union(&found, budget)
}

/// The rule must be local.
pub(crate) fn synthesis(pattern: &Pattern, budget: &Budget) -> Result<Synthesis, Reason> {
    let (rule, (moved, origin)) = (&pattern.rule, pattern.at_origin());
    let universe = &mut Universe::new(rule, Purpose::Probe, budget, Tuning::default());
    let (all, _memory) = list(universe, &moved, MAX_CELLS)?;
    let (ships, rest) = small_ships(universe, &all)?.unwrap_or((Vec::new(), all.clone()));
    let ships = ships.iter().map(|ship| Phases::of(ship, rule, budget)).collect::<Result<Vec<_>, _>>()?;
    let periodic = pieces(universe, &rest)?.map(|_| rest.clone());
    let targets = periodic.map_or_else(|| targets(universe, rest.clone()), Ok)?;
    let (cells, stray_cells) = (all.xor(&rest).xor(&targets), rest.len() - targets.len());
    let mut steps = Vec::new();
    if let Some(last) = arrivals(universe, &cells, &ships, i64::MAX)?.into_iter().flatten().max() {
        let mut region = Region::new(&cells, rule, budget)?;
        while region.generation() < last + AFTERMATH && !region.is_settled() && region.group_count() > 1 {
            region.step()?;
        }
        let mut groups = region.into_groups()?;
        groups.sort_by_key(|group| group.area().first);
        for group in groups {
            budget.spend(16 * ships.len())?;
            let own = Vec::from_iter(
                ships.iter().filter(|ship| ship.all[0].iter().any(|&cell| group.has(cell))).cloned(),
            );
            steps.extend(Step::of(universe, &group, &own, &origin)?);
        }
    }
    Ok(Synthesis { recipe: cheapest(&mut steps), steps, stray_cells })
}

//! Proves collections. It follows each part of the pattern to its own period.

use super::observations::Observations;
use super::tactic::{Bid, SIDE_WEIGHT, Tactic};
use crate::analysis::cells::view;
use crate::analysis::parts::{Region, Regions};
use crate::analysis::periodic::Ash;
use crate::analysis::proof::Proof;
use crate::analysis::reason::Reason;
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use crate::pattern::{Pattern, lcm_up_to};
use num_traits::ToPrimitive;

/// The other tactics do well with a period up to this.
const EASY_PERIOD: u64 = 1 << 16;
/// This takes most collections through the first twenty generations or so.
const FIRST_LOOK_WORK_PER_CELL: u64 = 128;
/// One turn is about this much work.
const TURN_WORK: u64 = 1 << 14;

/// A large pattern with a period up to this repeats in less time than the first look takes.
const SHORT_PERIOD: u16 = 1024;

/// Whether the parts found so far have a period that is too long for the other tactics.
#[derive(Clone, Copy, Default, PartialEq)]
enum Outlook {
    /// The first look is not yet over.
    #[default]
    Open,
    Good,
    Poor,
    /// A limit was met. The other tactics go on, and meet it themselves if it is theirs too.
    Failed,
}

#[derive(Default)]
pub(crate) struct PartsTactic {
    regions: Option<Regions>,
    outlook: Outlook,
    next_look: u64,
    work: u64,
}

pub(super) fn tactic(seen: &Observations, budget: &Budget) -> Option<Box<dyn Tactic>> {
    // It needs locality, and it cannot keep to a last generation.
    (seen.pattern.rule.is_local() && budget.given().max_generation.is_none())
        .then(|| Box::<PartsTactic>::default() as _)
}

impl Tactic for PartsTactic {
    /// Its first turn passes over every cell. No collection is as large as the largest ships, so those count for more.
    fn delay(&self, Observations { cell_count, .. }: &Observations) -> u64 {
        const LARGE_COLLECTION: u64 = 1 << 18;
        (1 << 20) + Region::WORK_PER_CELL * cell_count * (1 + cell_count / LARGE_COLLECTION).min(64).pow(2)
    }

    fn bid(&self, seen: &Observations) -> Option<Bid> {
        Some(match self.outlook {
            Outlook::Good => Bid { weight: 1, slows_others: 4 * SIDE_WEIGHT },
            Outlook::Open if seen.furthest.generation > SHORT_PERIOD.into() => {
                Bid { weight: 1, slows_others: 4 }
            }
            Outlook::Open => SIDE_WEIGHT.into(),
            // A small pattern may be a collection whose periods are all long, but a large one is most likely a machine.
            Outlook::Poor => (seen.cell_count >> 9).clamp(4, 128).into(),
            Outlook::Failed => return None,
        })
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let ash = self.take_turn(universe, &seen.pattern, seen.cell_count, seen.origin());
        Ok(ash
            .inspect_err(|_| *self = Self { outlook: Outlook::Failed, ..Self::default() })
            .unwrap_or(None)
            .map(Proof::Ash))
    }
}

impl PartsTactic {
    /// Takes turns for as long as the pattern may well be a collection. `origin` is its generation 0.
    pub fn alone(universe: &mut Universe, origin: &State) -> Result<Ash, Reason> {
        const MAX_CELLS: u64 = 1 << 20;
        const MIN_WORK: u64 = 1 << 24;
        let (pattern, mut tactic) = (view(universe, origin)?, Self::default());
        pattern.rule.is_local().then_some(()).ok_or(Reason::Rule)?;
        let cell_count =
            pattern.population().to_u64().filter(|&count| count <= MAX_CELLS).ok_or(Reason::Cap)?;
        let first_look = MIN_WORK + FIRST_LOOK_WORK_PER_CELL * cell_count;
        while tactic.work < first_look * if tactic.outlook == Outlook::Good { 32 } else { 1 } {
            if let Some(ash) = tactic.take_turn(universe, &pattern, cell_count, origin)? {
                return Ok(ash);
            }
        }
        Err(Reason::Cap)
    }

    fn take_turn(
        &mut self,
        universe: &mut Universe,
        pattern: &Pattern,
        cell_count: u64,
        origin: &State,
    ) -> Result<Option<Ash>, Reason> {
        let (budget, before) = (universe.budget().clone(), universe.budget().work());
        let regions = match &mut self.regions {
            Some(regions) => regions,
            None => {
                let bytes = 2 * Region::BYTES_PER_CELL * cell_count as usize;
                universe
                    .cover_if_spare(&mut budget.reservation(), bytes)
                    .then_some(())
                    .ok_or(Reason::Memory)?;
                self.regions.insert(Regions::new(pattern, &budget)?)
            }
        };
        while budget.work() - before < TURN_WORK {
            if regions.step()? {
                let mut ash = regions.ash()?;
                self.regions = None;
                if ash.has_one_velocity() && !ash.parts.is_empty() {
                    ash.from = ash.first_generation(universe, origin, 0)?;
                }
                return Ok(Some(ash));
            }
        }
        self.work += budget.work() - before;
        if self.work >= self.next_look {
            self.next_look = self.work + self.work / 8;
            let boxes = regions.all.iter().flat_map(|(_, region)| region.boxes());
            self.outlook = match lcm_up_to(boxes.map(|it| it.period), EASY_PERIOD) {
                None => Outlook::Good,
                Some(_) if self.work < FIRST_LOOK_WORK_PER_CELL * cell_count => Outlook::Open,
                Some(_) => Outlook::Poor,
            };
        }
        Ok(None)
    }
}

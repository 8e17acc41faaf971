//! Runs a soup until it is proved to be ash.

use super::detector::ShipDetector;
use super::laps::LapFinder;
use super::ship::Ship;
use super::soup::{INSPECTION_INTERVAL, Soup};
use crate::analysis::periodic::{Ash, MovingBox, Periodic};
use crate::budget::{Budget, Limits, Reservation, Stopped};
use crate::engine::{Envelope, FixedGrid, Tuning};
use crate::pattern::{Area, CellList, Pattern, Rule};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// These limits count no seconds, so a pattern takes the same path on every machine.
const MAX_CELLS: usize = 4096;
const MAX_GENERATIONS: i64 = 1 << 16;
const MAX_WORK: usize = 1 << 20;
/// A pattern whose passes step more windows than this for each cell that it began with is most likely exploding.
const MAX_WINDOWS_PER_CELL: usize = 2;

/// One thread's equipment for the small patterns of one rule.
pub(crate) struct SoupRunner {
    soup: Soup,
    detector: ShipDetector,
    /// That of the rest, once it repeats.
    envelope: Envelope,
    rule: Rule,
    budget: Budget,
    _memory: Reservation,
}

impl SoupRunner {
    /// Covers the fixed grids, the known ships and the phases of the rest.
    pub const MEMORY_BYTES: usize = 3 << 20;

    /// `None` if the rule or the limits need the general search. A caller who names an engine gets that engine.
    pub fn new(rule: &Rule, budget: &Budget) -> Option<Self> {
        let limits = budget.given();
        if !rule.is_local() || limits.engine.is_some() {
            return None;
        }
        let (_memory, grid) =
            (budget.reserve(Self::MEMORY_BYTES).ok()?, FixedGrid::new(rule, &Tuning::default()));
        Some(Self {
            soup: Soup::new(grid.clone()),
            detector: ShipDetector::new(grid, rule, budget),
            rule: rule.clone(),
            envelope: Envelope::default(),
            budget: budget.clone(),
            _memory,
        })
    }

    /// The cells of a pattern that is worth a try.
    pub fn cells_of(pattern: &Pattern, budget: &Budget) -> Option<CellList> {
        pattern.population().to_usize().filter(|&count| count <= MAX_CELLS)?;
        CellList::of(pattern, budget).ok()?
    }

    /// The cells after `generations`. `None` if that is past the limits of the small path, or the budget has run out.
    pub fn run(&mut self, cells: &CellList, generations: i64) -> Option<CellList> {
        let (Self { soup, detector, budget, .. }, mut all_work) = (self, 0);
        soup.start(cells).ok().filter(|()| generations <= MAX_GENERATIONS)?;
        while soup.generation < generations {
            let work =
                soup.advance_to(generations.min(soup.generation + INSPECTION_INTERVAL), detector).ok()?;
            all_work += work;
            budget.spend(work).ok().filter(|()| all_work < MAX_WORK)?;
        }
        Some(soup.cells())
    }

    /// A generation from which the pattern is ash. `None` if it is past the limits of the small path, or the budget
    /// has run out.
    pub fn settle(&mut self, cells: &CellList) -> Option<i64> {
        let Self { soup, detector, envelope, budget, .. } = self;
        let Limits { max_generation, max_population, .. } = budget.given();
        let last = max_generation.iter().filter_map(BigUint::to_i64).fold(MAX_GENERATIONS, i64::min);
        let most_work_at_once =
            MAX_WINDOWS_PER_CELL * cells.len().max(128) * INSPECTION_INTERVAL as usize / 4;
        soup.start(cells).ok()?;
        // Once the rest repeats: a box around it, unless it is empty.
        let mut rest: Option<Option<Area>> = None;
        let (mut all_work, mut laps) = (0, LapFinder::default());
        while soup.generation + INSPECTION_INTERVAL <= last && all_work < MAX_WORK {
            let transfers = soup.lifted.transfers;
            let work = soup.advance_to(soup.generation + INSPECTION_INTERVAL, detector).ok()?;
            budget.spend(work).ok()?;
            all_work += work;
            if work > most_work_at_once || max_population.is_some_and(|most| soup.cells().len() as u64 > most)
            {
                return None;
            }
            rest.take_if(|_| soup.lifted.transfers != transfers);
            if rest.is_none()
                && let Some(lap) = laps.look(soup)
            {
                // After a whole lap the fixed grid is as it was, so no time has passed.
                rest = Some(soup.grid.sweep(lap, envelope).ok()?);
            }
            let Some(rest) = rest else { continue };
            let rest = rest.map(MovingBox::still);
            let is_away =
                |ship: &Ship| rest.is_none_or(|rest| ship.box_from(soup.generation).never_meets(&rest));
            if soup.lifted.ships().all(is_away) {
                return Some(soup.generation);
            }
        }
        None
    }

    /// What the last call of `settle` found. Its `from` need not be the first.
    pub fn ash(&self) -> Result<Ash, Stopped> {
        let (Self { rule, budget, .. }, Soup { grid, lifted, generation }) = (self, &self.soup);
        let mut rest = Periodic::within(&grid.cells(), u64::MAX, rule, budget, |_| ())?;
        if let Some(rest) = &mut rest {
            rest.cells = rest.at(-generation, rule, budget)?;
        }
        Ash::new(lifted.ships().map(Ship::periodic).chain(rest), *generation, budget)
    }

    /// In place of `ash`: the shapes of periodic parts that each run on their own.
    pub fn shapes(&mut self) -> Vec<CellList> {
        let mut shapes = self.soup.grid.clusters(&mut self.envelope);
        shapes.extend(self.soup.lifted.ships().map(|ship| ship.phases.all[0].shape()));
        shapes
    }

    /// A generation from `from` on at which the pattern turns into the parts of its `ash`, run back. It is the
    /// only one if those follow the rule from `from` on.
    pub fn first_ash(&mut self, cells: &CellList, ash: &Ash, from: i64) -> Option<i64> {
        let Self { soup, detector, rule, budget, .. } = self;
        let mut is_ash_at = |soup: &mut Soup, generation: i64| {
            budget.spend(soup.advance_to(generation, detector).ok()?).ok()?;
            let parts: Result<Vec<_>, _> =
                ash.parts.iter().map(|part| part.at(generation, rule, budget)).collect();
            Some(soup.cells() == CellList::union(&parts.ok()?, budget).ok()?)
        };
        soup.start(cells).ok()?;
        let mut latest = if is_ash_at(soup, from)? { from } else { ash.from };
        while latest - soup.generation > 1 {
            let (mut later, middle) = (soup.clone(), soup.generation.midpoint(latest));
            match is_ash_at(&mut later, middle)? {
                true => latest = middle,
                false => *soup = later,
            }
        }
        Some(latest)
    }
}

//! One thread's part in a search. Each soup has limits that are the same on every machine.

use super::symmetry::{SoupSymmetry, is_hexagonal};
use super::tally::Tally;
use crate::analysis::{CensusCache, SoupRunner, identify_end, screen};
use crate::budget::{Budget, Engine, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::pattern::{CellList, Pattern, Rule};

/// What one soup may take, however many threads there are. A soup that needs more is undecided.
const BYTES_PER_SOUP: u64 = 128 << 20;
/// What the general search may spend on one soup. It takes a few seconds.
const WORK_PER_SOUP: u64 = 1 << 25;

pub(crate) struct Searcher {
    universe: Universe,
    runner: Option<SoupRunner>,
    cache: CensusCache,
    is_hexagonal: bool,
    /// A lifespan that an earlier soup is known to reach. It saves working out shorter ones.
    pub lifespan_to_beat: u64,
}

impl Searcher {
    /// Why soups cannot be searched in `rule`, if they cannot.
    pub fn vet(rule: &Rule) -> Result<(), String> {
        rule.obstacle_to_parts()
            .map_or(Ok(()), |cause| Err(format!("{rule} has {cause}, and such a rule has no census")))
    }

    /// How many searchers can work at once, and the limits for each.
    pub fn share(limits: &Limits) -> (usize, Limits) {
        let bytes = limits.memory_limit().min(BYTES_PER_SOUP);
        let jobs = (limits.memory_limit() / bytes).min(limits.thread_count() as u64);
        (jobs as usize, limits.clone().with_memory_bytes(bytes).with_threads(1))
    }

    pub fn new(rule: &Rule, limits: &Limits) -> Self {
        let budget = &Budget::new(limits);
        Self {
            universe: Universe::new(rule, Purpose::Probe, budget, Tuning::default()),
            runner: SoupRunner::new(rule, budget),
            cache: CensusCache::default(),
            is_hexagonal: is_hexagonal(rule),
            lifespan_to_beat: 0,
        }
    }

    /// An error means that the whole search must stop. `tally` is then as it was.
    pub fn add_soup(&mut self, symmetry: SoupSymmetry, id: &str, tally: &mut Tally) -> Result<(), Stopped> {
        self.add_cells(&symmetry.cells(id, self.is_hexagonal), id, tally)
    }

    /// Like `add_soup`. The pattern must have the searcher's rule.
    pub fn add_pattern(&mut self, pattern: &Pattern, id: &str, tally: &mut Tally) -> Result<(), Stopped> {
        match SoupRunner::cells_of(pattern, self.universe.budget()) {
            Some(cells) => self.add_cells(&cells, id, tally),
            None => self.add_slowly(pattern, false, id, tally),
        }
    }

    fn add_cells(&mut self, cells: &CellList, id: &str, tally: &mut Tally) -> Result<(), Stopped> {
        let Self { universe, runner, cache, .. } = self;
        let settled_by = runner.as_mut().and_then(|runner| runner.settle(cells));
        let to_beat = self.lifespan_to_beat.max(tally.lifespan_to_beat());
        if let Some(runner) =
            runner.as_mut().filter(|_| settled_by.is_some_and(|it| it.unsigned_abs() <= to_beat))
        {
            let mut objects = Vec::with_capacity(64);
            runner
                .shapes()
                .into_iter()
                .try_for_each(|shape| cache.look_up(universe, shape, false, &mut objects))?;
            tally.add_settled(id, objects.iter().map(|kind| (&*kind.apgcode, 1)));
            return Ok(());
        }
        let pattern = cells.to_pattern(universe.rule(), universe.budget())?;
        self.add_slowly(&pattern, settled_by.is_some(), id, tally)
    }

    /// A pattern that `is_small` settles in a fixed grid again. For any other, one engine must do all the work, since the choice
    /// between engines rests on timings.
    fn add_slowly(
        &self,
        pattern: &Pattern,
        is_small: bool,
        id: &str,
        tally: &mut Tally,
    ) -> Result<(), Stopped> {
        let (budget, mut limits) = (self.universe.budget(), self.universe.budget().limits());
        let (is_hopeless, exponent) =
            if is_small { (false, None) } else { screen(pattern, budget).unwrap_or((true, None)) };
        match is_small {
            true => (limits.max_generation, limits.max_population) = (None, None),
            false => limits.engine = limits.engine.or(Some(Engine::Hashlife)),
        }
        let identity =
            (!is_hopeless).then(|| identify_end(pattern, &budget.for_work(WORK_PER_SOUP, &limits)));
        budget.check().map(|()| tally.add_identified(id, identity.as_ref(), exponent))
    }
}

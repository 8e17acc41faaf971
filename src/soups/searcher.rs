//! One thread's part in a search.

use super::symmetry::{SoupSymmetry, is_hexagonal};
use super::tally::Tally;
use crate::analysis::Examiner;
use crate::budget::{Budget, Limits, Stopped};
use crate::pattern::{Pattern, Rule};

/// What one soup may take, however many threads there are. A soup that needs more is undecided.
const BYTES_PER_SOUP: u64 = 128 << 20;

pub struct Searcher {
    examiner: Examiner,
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
        Self {
            examiner: Examiner::new(rule, &Budget::new(limits)),
            is_hexagonal: is_hexagonal(rule),
            lifespan_to_beat: 0,
        }
    }

    /// After an error, `tally` is as it was.
    pub fn add_soup(&mut self, symmetry: SoupSymmetry, id: &str, tally: &mut Tally) -> Result<(), Stopped> {
        let to_beat = self.lifespan_to_beat.max(tally.lifespan_to_beat());
        self.examiner
            .examine_cells(&symmetry.cells(id, self.is_hexagonal), to_beat)
            .map(|finding| tally.add_soup(id, finding))
    }

    /// Like `add_soup`. The pattern must have the searcher's rule.
    pub fn add_pattern(&mut self, pattern: &Pattern, id: &str, tally: &mut Tally) -> Result<(), Stopped> {
        let to_beat = self.lifespan_to_beat.max(tally.lifespan_to_beat());
        self.examiner.examine(pattern, to_beat).map(|finding| tally.add_soup(id, finding))
    }
}

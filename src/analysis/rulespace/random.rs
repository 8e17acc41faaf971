//! Tries rules that are drawn at random from a range.

use super::find::Find;
use super::setup::{Found, RuleSearch};
use super::stepper::{Stepper, centred, point_of};
use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::{CellList, Point, RuleSpace};
use crate::workers;
use ahash::AHashMap;
use std::ops::Range;
use twox_hash::XxHash3_128;

const TRIES_PER_BATCH: u64 = 1024;
/// The cells are put back in the middle of their square after so many generations.
const CENTRING_INTERVAL: u64 = 256;
/// A generation takes this much in the table of those seen.
const BYTES_PER_GENERATION: usize = 48;

/// The fewest cells that have been seen with each period and move.
#[derive(Default)]
struct Records(AHashMap<(u64, Point), usize>);

impl Records {
    fn is_beaten_by(&mut self, find: &Find) -> bool {
        let record = self.0.entry((find.period, find.moved)).or_insert(usize::MAX);
        find.cells.len() < std::mem::replace(record, find.cells.len().min(*record))
    }
}

/// One thread's equipment.
struct Trial {
    stepper: Stepper,
    cells: Vec<u32>,
    /// The latest generation with each hash.
    seen: AHashMap<u64, u64>,
    memory: Reservation,
}

/// The same for moved copies.
#[inline]
fn hash(cells: &[u32]) -> u64 {
    let first = cells.iter().copied().min().unwrap_or(0);
    let mixed = |cell: &u32| (cell - first + 1).wrapping_mul(0x9e37_79b9);
    cells.iter().map(mixed).map(|it| u64::from(it ^ it >> 15).pow(2)).fold(0, u64::wrapping_add)
}

impl Trial {
    fn run(
        &mut self,
        search: &RuleSearch,
        start: &[u32],
        set: u128,
        budget: &Budget,
    ) -> Result<Option<Find>, Stopped> {
        let (lives, mut work) = (std::array::from_fn(|number| (set >> number & 1) as u8), 0);
        self.seen.clear();
        self.seen.shrink_to(4 * CENTRING_INTERVAL as usize);
        start.clone_into(&mut self.cells);
        for generation in 0..=search.max_generations {
            if self.cells.is_empty() || self.cells.len() > search.max_population {
                break;
            }
            if generation % CENTRING_INTERVAL == CENTRING_INTERVAL - 1 {
                budget.spend(std::mem::take(&mut work))?;
                self.memory.cover(self.seen.len() * BYTES_PER_GENERATION)?;
                let Some(centred) = centred(&list_of(&self.cells), CENTRING_INTERVAL + 1) else { break };
                self.cells = centred;
            }
            if let Some(earlier) = self.seen.insert(hash(&self.cells), generation) {
                // A still life is no find, whatever else has its hash.
                let found = (generation - earlier > 1 || !self.is_still(&lives))
                    .then(|| self.confirm(set, generation - earlier, budget));
                match found.transpose()? {
                    Some(None) => {}
                    ended => return Ok(ended.flatten()),
                }
            }
            work += self.cells.len();
            self.stepper.step(&mut self.cells, &lives);
        }
        budget.spend(work + 1).map(|()| None)
    }

    fn is_still(&mut self, lives: &[u8; 128]) -> bool {
        let mut next = self.cells.clone();
        self.stepper.step(&mut next, lives);
        list_of(&next) == list_of(&self.cells)
    }

    /// `None` if two hashes only happened to agree.
    fn confirm(&mut self, set: u128, period: u64, budget: &Budget) -> Result<Option<Find>, Stopped> {
        let (first, lives) = (list_of(&self.cells), std::array::from_fn(|number| (set >> number & 1) as u8));
        let (mut now, mut smallest, mut moved) = (first.clone(), first.clone(), Point::ZERO);
        for _ in 0..period {
            budget.spend(4 * now.len())?;
            let Some(mut cells) = centred(&now, 2).filter(|cells| !cells.is_empty()) else { return Ok(None) };
            moved = moved + now[0] - point_of(cells[0]);
            self.stepper.step(&mut cells, &lives);
            now = list_of(&cells);
            if now.len() < smallest.len() {
                smallest = now.clone();
            }
        }
        let rules = RuleSpace { min: set, max: set };
        Ok(first
            .displacement_to(&now)
            .map(|last| Find { rules, period, moved: moved + last, cells: smallest }.turned()))
    }
}

fn list_of(cells: &[u32]) -> CellList {
    cells.iter().copied().map(point_of).collect()
}

impl RuleSearch {
    /// Makes the tries with these `numbers`, and gives `take` the finds that are new or smaller, in the order of their tries.
    pub fn at_random<E: From<Stopped>>(
        &self,
        seed: &str,
        numbers: Range<u64>,
        budget: &Budget,
        mut take: impl FnMut(Found) -> Result<(), E>,
    ) -> Result<(), E> {
        let (seed, (threads, _memory), mut records) =
            (XxHash3_128::oneshot(seed.as_bytes()) as u64, self.threads(budget)?, Records::default());
        let start = centred(&self.cells, CENTRING_INTERVAL + 1).expect("the pattern is small");
        let batches = numbers
            .clone()
            .step_by(TRIES_PER_BATCH as usize)
            .map(|first| first..numbers.end.min(first + TRIES_PER_BATCH));
        let equip = || Trial {
            stepper: Stepper::new(),
            cells: Vec::new(),
            seen: AHashMap::new(),
            memory: budget.reservation(),
        };
        let work = |trial: &mut Trial, batch: Range<u64>| {
            let (mut found, mut records) =
                (Found { tries: batch.end - batch.start, finds: Vec::new() }, Records::default());
            budget.check()?;
            for number in batch {
                let set = self.space.min
                    | XxHash3_128::oneshot_with_seed(seed, &number.to_le_bytes()) & self.space.free();
                found
                    .finds
                    .extend(trial.run(self, &start, set, budget)?.filter(|find| records.is_beaten_by(find)));
            }
            Ok::<_, Stopped>(found)
        };
        workers::map_with(batches, threads, equip, work, |found| {
            let mut found = found?;
            found.finds.retain(|find| records.is_beaten_by(find));
            take(found)
        })
    }
}

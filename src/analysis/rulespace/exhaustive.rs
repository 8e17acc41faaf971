//! Covers a whole range. A transition is decided only when it first occurs, and both choices are followed.

use super::find::Find;
use super::setup::{Found, RuleSearch};
use super::stepper::{Stepper, centred, point_of};
use crate::budget::{Budget, Stopped};
use crate::pattern::RuleSpace;
use crate::workers;
use std::collections::VecDeque;
use std::sync::Arc;

/// The tree is cut into about this many branches, which the threads and the shards share.
const SHARED_BRANCHES: usize = 4096;

/// A generation, with those before it.
struct Generation {
    /// They are sorted.
    cells: Vec<u32>,
    number: u64,
    earlier: Option<Arc<Generation>>,
}

#[derive(Clone)]
struct Branch {
    rules: RuleSpace,
    latest: Arc<Generation>,
}

enum Outcome {
    Ends,
    Finds(Find),
    Splits([Branch; 2]),
}

fn is_copy(cells: &[u32], other: &[u32]) -> bool {
    cells.len() == other.len() && cells.iter().zip(other).all(|(a, b)| a - cells[0] == b - other[0])
}

impl RuleSearch {
    /// Runs `branch` until it ends or needs a transition that is still free.
    fn follow(
        &self,
        Branch { rules, mut latest }: Branch,
        stepper: &mut Stepper,
        budget: &Budget,
    ) -> Result<Outcome, Stopped> {
        while latest.number < self.max_generations {
            budget.spend(8 * latest.cells.len())?;
            let near = stepper.look(&latest.cells);
            let with = |set: u128| near.iter().filter(move |(_, transition)| set >> transition & 1 == 1);
            let mut cells = Vec::from_iter(with(rules.min).map(|cell| cell.0));
            if cells.len() > self.max_population {
                break;
            }
            if let Some(bit) = with(rules.free()).map(|cell| 1 << cell.1).min() {
                let choices = [
                    RuleSpace { max: rules.max - bit, ..rules },
                    RuleSpace { min: rules.min + bit, ..rules },
                ];
                return Ok(Outcome::Splits(choices.map(|rules| Branch { rules, latest: latest.clone() })));
            }
            cells.sort_unstable();
            match std::iter::successors(Some(&*latest), |it| it.earlier.as_deref())
                .find(|it| is_copy(&it.cells, &cells))
            {
                Some(first @ Generation { number: 0, .. }) => {
                    let moved = point_of(cells[0]) - point_of(first.cells[0]);
                    return Ok(Outcome::Finds(Find {
                        rules,
                        period: latest.number + 1,
                        moved,
                        cells: self.cells.clone(),
                    }));
                }
                None if !cells.is_empty() => {
                    latest = Generation { cells, number: latest.number + 1, earlier: Some(latest) }.into()
                }
                _ => break,
            }
        }
        Ok(Outcome::Ends)
    }

    /// Gives `take` each branch in which generation 0 comes back, in an order that is always the same. `shard` is the number of
    /// this part, from 0, and the count of all parts. `take` also hears how many `tries` there are in all.
    pub fn exhaust<E: From<Stopped>>(
        &self,
        [shard, shards]: [usize; 2],
        budget: &Budget,
        mut take: impl FnMut(Found, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let cells = centred(&self.cells, self.max_generations + 1).ok_or(Stopped::GenerationLimit)?;
        let (threads, _memory) = self.threads(budget)?;
        let history_bytes = self.max_generations as usize * (4 * self.max_population + 64);
        let _history_memory = budget.reserve((threads + SHARED_BRANCHES / 16) * history_bytes)?;
        let root =
            Branch { rules: self.space, latest: Generation { cells, number: 0, earlier: None }.into() };
        let (mut open, mut closed, mut stepper) = (VecDeque::from([root]), Vec::new(), Stepper::new());
        while let Some(branch) =
            (open.len() + closed.len() < SHARED_BRANCHES).then(|| open.pop_front()).flatten()
        {
            match self.follow(branch.clone(), &mut stepper, budget)? {
                Outcome::Splits(both) => open.extend(both),
                Outcome::Finds(_) => closed.push(branch),
                Outcome::Ends => {}
            }
        }
        drop(stepper);
        let branches = Vec::from_iter(closed.into_iter().chain(open).skip(shard).step_by(shards));
        let work = |stepper: &mut Stepper, branch: Branch| {
            let (mut stack, mut finds, mut memory) = (vec![branch], Vec::new(), budget.reservation());
            while let Some(branch) = stack.pop() {
                match self.follow(branch, stepper, budget)? {
                    Outcome::Splits([without, with]) => stack.extend([with, without]),
                    Outcome::Finds(find) => memory
                        .grow(2 * size_of::<Find>() + size_of_val(&find.cells[..]))
                        .map(|()| finds.push(find))?,
                    Outcome::Ends => {}
                }
            }
            budget.check().map(|()| (Found { tries: 1, finds }, memory))
        };
        let count = branches.len() as u64;
        workers::map_with(branches.into_iter(), threads, Stepper::new, work, |found| take(found?.0, count))
    }
}

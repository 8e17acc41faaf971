//! One jump: padding a state, solving it, and seeing to every pause on the way.

use super::kernel::{Burst, KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
use super::store::{BYTES_PER_LEVEL, Plan};
use super::streams::Flow;
use super::{State, Universe};
use crate::limits::{Progress, Stopped};
use crate::pattern::node::{NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use num_bigint::{BigInt, BigUint};
use num_traits::One;
use std::time::Instant;

/// So many pauses cost a team as much as starting it does.
const PAUSES_PER_START: u64 = 16;

/// A number of generations that one jump can take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// The base squares have room for 2 to this power, at least 8 generations.
    log2: usize,
    kernel_generations: u8,
}

impl Step {
    pub fn power(log2: usize) -> Self {
        Self { log2: log2.max(KERNEL_STEP_LOG2), kernel_generations: 1 << log2.min(KERNEL_STEP_LOG2) }
    }

    /// From 1 to 8 generations.
    pub fn few(generations: u8) -> Self {
        debug_assert!((1..=KERNEL_GENERATIONS).contains(&generations));
        Self { log2: KERNEL_STEP_LOG2, kernel_generations: generations }
    }

    pub fn log2(self) -> usize {
        self.log2
    }

    pub fn generations(self) -> BigUint {
        BigUint::from(self.kernel_generations) << (self.log2 - KERNEL_STEP_LOG2)
    }
}

/// How long a jump may take.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The work before the jump, and how much more it may take.
    pub began: u64,
    pub lookups: u64,
    pub deadline: Option<Instant>,
}

impl Allowance {
    /// After a collection, the memo no longer has all that a jump has done, so giving it up is dearer.
    pub fn is_out_of_work(&self, universe: &Universe) -> bool {
        const PATIENCE_WHEN_COLLECTING: u64 = 8;
        let patience = if universe.collections > 0 { PATIENCE_WHEN_COLLECTING } else { 1 };
        universe.work().total - self.began >= self.lookups.saturating_mul(patience)
    }

    pub fn is_spent(&self, universe: &Universe) -> bool {
        self.is_out_of_work(universe) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Why a jump has no result.
pub(super) enum Halt {
    Stopped(Stopped),
    /// The allowance ran out. The memos keep what was solved, so trying again, or trying a shorter jump,
    /// repeats little.
    GaveUp {
        /// The base-2 logarithm of the share that was done.
        progress_log2: f64,
    },
    /// StreamLife ran out of room.
    Collected,
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

impl Halt {
    /// The halt of a job of size `whole`, which had `done` behind it and halted in a `part`.
    pub fn within(self, done: f64, part: f64, whole: f64) -> Self {
        let Self::GaveUp { progress_log2 } = self else { return self };
        Self::GaveUp { progress_log2: ((done + part * progress_log2.exp2()) / whole).log2() }
    }
}

impl Universe {
    /// Advances `state` by `step`: by Hashlife with one layer, or by StreamLife with two.
    pub(super) fn jump<const LAYERS: usize>(
        &mut self,
        state: &State,
        step: Step,
        allowance: Allowance,
    ) -> Result<State, Halt> {
        self.check_limits(|_| BigUint::ZERO)?;
        // A root keeps the level that its jumps need, so that its grid stays the same from one to the next.
        let base_level = step.log2 + 2;
        let (roots, trimmed) =
            self.store.trim_all::<LAYERS>(std::array::from_fn(|at| state.layers()[at]), base_level);
        let (root_level, level) = (roots[0].level, roots[0].level.max(base_level) + 1);
        let roots = self.registry.state(roots, Default::default(), BigUint::ZERO);
        self.make_room((level + 1).saturating_sub(self.store.top_level()) * BYTES_PER_LEVEL)?;
        self.store.add_levels(level);
        let padded = self.pad(&roots.layers()[..LAYERS], level)?;

        // The grid slips by 2^log2, so this bit of the corner alternates, and the direction with it.
        let power = |exponent: usize| BigInt::one() << exponent;
        let margin = power(level - 1) - power(root_level - 1);
        let mut corner = state.corner_moved(trimmed).map(|along| along - &margin);
        let backward = corner[0].bit(step.log2 as u64);
        corner
            .iter_mut()
            .for_each(|along| *along += if backward { -power(step.log2) } else { power(step.log2) });
        let mut squares = [NO_QUADRANTS; LAYERS];
        squares.iter_mut().zip(padded).for_each(|(square, id)| square[if backward { 3 } else { 0 }] = id);

        let burst = Burst { generations: step.kernel_generations, starts_odd: self.is_odd(state) };
        self.store.begin(Plan { base_level, burst, backward }, level + 1);
        let results = match squares[..] {
            [first, second] => Flow::new(self, allowance).solve(level + 1, &[[first, second]])?.concat(),
            _ => self.solve(level + 1, &squares, allowance)?,
        };
        let roots: [Square; LAYERS] =
            std::array::from_fn(|at| Square { level, quadrants: self.store.quadrants(level, results[at]) });
        Ok(state.followed_by(&mut self.registry, roots, corner, step.generations()))
    }

    /// The nodes of `level` that have `squares`, which are of one level, at their centres.
    fn pad(&mut self, squares: &[Square], level: usize) -> Result<Vec<NodeId>, Stopped> {
        let mut quadrants: Vec<NodeId> = squares.iter().flat_map(|square| square.quadrants).collect();
        for level in squares[0].level..level {
            let mut around = vec![NO_QUADRANTS; quadrants.len()];
            quadrants.iter().enumerate().for_each(|(index, &id)| around[index][3 - index % 4] = id);
            quadrants = self.intern_branches(level, &around)?;
        }
        self.intern_branches(level, quadrants.as_chunks().0)
    }

    /// Runs the current plan on `squares`, by Hashlife.
    pub(super) fn solve(
        &mut self,
        level: usize,
        squares: &[Quadrants],
        allowance: Allowance,
    ) -> Result<Vec<NodeId>, Halt> {
        self.crew.solvers.iter_mut().for_each(|solver| solver.prepare(level));
        let outcome =
            self.take_turns(level, squares, allowance).map(|()| self.crew.solvers[0].answers().to_vec());
        if !self.is_broken {
            self.crew.solvers.iter_mut().for_each(|solver| solver.finish(&self.store));
            self.tick();
        }
        outcome
    }

    fn take_turns(&mut self, level: usize, squares: &[Quadrants], allowance: Allowance) -> Result<(), Halt> {
        // A small job is over before another thread could wake.
        let (alone_until, mut reviewed) = (self.work().total + self.tuning.lookups_alone, self.work().total);
        self.crew.solvers[0].start(&self.store, squares);
        while !self.crew.solvers[0].is_idle() {
            let alone_until = alone_until.max(self.crew.pauses_repaid_at);
            let Some(turn @ 1..) = alone_until.checked_sub(self.work().total) else {
                self.crew.hire(self.watch.limits.threads);
                self.crew.solvers.iter_mut().for_each(|solver| solver.prepare(level));
                // A thread outside the pool would fall asleep at the end of every turn.
                return match self.crew.pool().cloned() {
                    Some(pool) => pool.install(|| self.take_turns_together(level, allowance)),
                    None => self.take_turns_together(level, allowance),
                };
            };
            if self.review_if_due(level, &mut reviewed)? && allowance.is_spent(self) {
                return Err(self.gave_up());
            }
            self.crew.take_turn(&self.store, &self.kernel, turn.min(self.tuning.lookups_per_turn), false);
            self.unblock()?;
        }
        Ok(())
    }

    fn take_turns_together(&mut self, level: usize, allowance: Allowance) -> Result<(), Halt> {
        let mut reviewed = self.work().total;
        while !self.crew.solvers[0].is_idle() {
            // Starting again is the quickest way to get all work back to one thread.
            if allowance.is_spent(self) || (self.crew.is_held_up() && self.collections == 0) {
                return Err(self.gave_up());
            }
            self.crew.take_turn(&self.store, &self.kernel, self.tuning.lookups_per_turn, true);
            self.unblock()?;
            self.review_if_due(level, &mut reviewed)?;
        }
        Ok(())
    }

    fn gave_up(&self) -> Halt {
        Halt::GaveUp { progress_log2: self.crew.solvers[0].progress_log2(self.store.plan().base_level) }
    }

    fn unblock(&mut self) -> Result<(), Stopped> {
        while let Some(table) = self.crew.solvers.iter().find_map(|solver| solver.blocked_on) {
            self.relieve(table)?;
            self.crew.note_pause(self.tuning.lookups_alone / PAUSES_PER_START);
            self.crew
                .solvers
                .iter_mut()
                .for_each(|solver| _ = solver.blocked_on.take_if(|own| *own == table));
        }
        Ok(())
    }

    /// `reviewed` is the work at the last review.
    fn review_if_due(&mut self, level: usize, reviewed: &mut u64) -> Result<bool, Stopped> {
        let is_due = self.work().total - *reviewed >= self.tuning.lookups_per_turn;
        if is_due {
            *reviewed = self.work().total;
            self.review(level.min(self.store.plan().base_level))?;
        }
        Ok(is_due)
    }

    /// The housekeeping between turns.
    fn review(&mut self, base_level: usize) -> Result<(), Stopped> {
        self.tick();
        self.frame_bytes = self.crew.solvers.iter().map(|solver| solver.bytes()).sum();
        if self.tuning.collect_always {
            self.collect(usize::MAX)?;
        }
        self.check_limits(|solver| {
            let done_log2 = (base_level - 2) as f64 + solver.progress_log2(base_level);
            let shift = (done_log2 - 52.0).max(0.0) as usize;
            BigUint::from((done_log2 - shift as f64).exp2() as u64) << shift
        })
    }

    pub(super) fn check_limits(
        &mut self,
        within_jump: impl FnOnce(&super::solver::Solver) -> BigUint,
    ) -> Result<(), Stopped> {
        if self.is_broken {
            return Err(self.out_of_memory());
        }
        let Self { watch, crew, store, streams, milestone, outside_bytes, .. } = self;
        watch.check(|| Progress {
            generations: match milestone {
                Milestone::Running(from) => &*from + within_jump(&crew.solvers[0]),
                Milestone::Searched(periods) => periods.clone(),
            },
            memory_bytes: (store.bytes() + streams.bytes() + *outside_bytes) as u64,
        })
    }
}

/// What progress reports count.
pub(crate) enum Milestone {
    /// The generation that the current jump started from.
    Running(BigUint),
    Searched(BigUint),
}

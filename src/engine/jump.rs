//! One jump: padding a state, solving it, and seeing to every pause on the way.

use super::kernel::{KERNEL_GENERATIONS, KERNEL_STEP_LOG2};
use super::store::{BYTES_PER_LEVEL, Plan};
use super::{State, Universe};
use crate::limits::{Progress, Stopped};
use crate::pattern::node::{NO_QUADRANTS, NodeId, Nodes, Quadrants, Square};
use num_bigint::{BigInt, BigUint};
use num_traits::One;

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

    pub fn generations(self) -> BigUint {
        BigUint::from(self.kernel_generations) << (self.log2 - KERNEL_STEP_LOG2)
    }
}

pub(crate) enum Jump {
    Done(State),
    /// The allowance ran out. The memo keeps what was solved, so trying again, or trying a shorter jump,
    /// repeats little.
    GaveUp {
        /// The base-2 logarithm of the share that was done.
        progress_log2: f64,
    },
}

impl Universe {
    /// Advances `state` by `step`, unless that takes more than `allowance` lookups.
    pub fn jump(&mut self, state: &State, step: Step, allowance: u64) -> Result<Jump, Stopped> {
        self.check_limits(|_| BigUint::ZERO)?;
        let generation = &state.generation + step.generations();
        if state.is_empty() {
            return Ok(Jump::Done(self.registry.state(Square::EMPTY, Default::default(), generation)));
        }
        // A root keeps the level that its jumps need, so that its grid stays the same from one to the next.
        let base_level = step.log2 + 2;
        let (root, trimmed) = self.store.trim(state.root(), base_level);
        let (root_level, level) = (root.level, root.level.max(base_level) + 1);
        let root = self.registry.state(root, Default::default(), BigUint::ZERO);
        self.make_room((level + 1).saturating_sub(self.store.top_level()) * BYTES_PER_LEVEL)?;
        self.store.add_levels(level);
        let padded = self.pad(root.root(), level)?;

        // The grid slips by 2^log2, so this bit of the corner alternates, and the direction with it.
        let power = |exponent: usize| BigInt::one() << exponent;
        let margin = power(level - 1) - power(root_level - 1);
        let mut corner: [BigInt; 2] =
            [0, 1].map(|axis| &state.corner[axis] + BigInt::from(trimmed[axis].clone()) - &margin);
        let backward = corner[0].bit(step.log2 as u64);
        corner
            .iter_mut()
            .for_each(|along| *along += if backward { -power(step.log2) } else { power(step.log2) });
        let mut square = NO_QUADRANTS;
        square[if backward { 3 } else { 0 }] = padded;

        self.store
            .begin(Plan { base_level, kernel_generations: step.kernel_generations, backward }, level + 1);
        let outcome = self.solve(level + 1, &[square], step, allowance);
        let result = self.crew.solvers[0].answers()[0];
        let progress_log2 = self.crew.solvers[0].progress_log2(base_level);
        self.end_solving();
        if !outcome? {
            return Ok(Jump::GaveUp { progress_log2 });
        }
        let root = Square { level, quadrants: self.store.quadrants(level, result) };
        Ok(Jump::Done(self.registry.state(root, corner, generation)))
    }

    /// The node of `level` that has `square` at its centre.
    fn pad(&mut self, square: Square, level: usize) -> Result<NodeId, Stopped> {
        let mut quadrants = square.quadrants;
        for level in square.level..level {
            let mut around: [Quadrants; 4] = [NO_QUADRANTS; 4];
            (0..4).for_each(|quadrant| around[quadrant][3 - quadrant] = quadrants[quadrant]);
            quadrants.copy_from_slice(&self.intern_branches(level, &around)?);
        }
        Ok(self.intern_branches(level, &[quadrants])?[0])
    }

    /// Runs the current plan on `squares`. Returns whether it finished within the allowance.
    fn solve(
        &mut self,
        level: usize,
        squares: &[Quadrants],
        step: Step,
        allowance: u64,
    ) -> Result<bool, Stopped> {
        let work_before = self.work().total;
        self.crew.solvers.iter_mut().for_each(|solver| solver.prepare(level));
        self.crew.solvers[0].start(&self.store, squares);
        let mut work_at_review = work_before;
        while !self.crew.solvers[0].is_idle() {
            let spent = self.work().total - work_before;
            if spent >= allowance {
                return Ok(false);
            }
            // A small job is over before another thread could wake.
            let together = spent >= self.tuning.lookups_alone;
            if together {
                self.crew.hire(self.watch.limits.threads);
                self.crew.solvers.iter_mut().for_each(|solver| solver.prepare(level));
            }
            let turn =
                if together { self.tuning.lookups_per_turn } else { self.tuning.lookups_alone - spent };
            self.crew.take_turn(&self.store, &self.kernel, turn.min(allowance - spent), together);
            self.unblock()?;
            if self.work().total - work_at_review >= self.tuning.lookups_per_turn {
                work_at_review = self.work().total;
                self.review(step)?;
            }
        }
        Ok(true)
    }

    fn end_solving(&mut self) {
        if !self.is_broken {
            self.crew.solvers.iter_mut().for_each(|solver| solver.finish(&self.store));
            self.tick();
        }
    }

    fn unblock(&mut self) -> Result<(), Stopped> {
        while let Some(table) = self.crew.solvers.iter().find_map(|solver| solver.blocked_on) {
            self.relieve(table)?;
            self.crew
                .solvers
                .iter_mut()
                .for_each(|solver| _ = solver.blocked_on.take_if(|own| *own == table));
        }
        Ok(())
    }

    /// The housekeeping between turns.
    fn review(&mut self, step: Step) -> Result<(), Stopped> {
        self.tick();
        self.frame_bytes = self.crew.solvers.iter().map(|solver| solver.bytes()).sum();
        if self.tuning.collect_always {
            self.collect(usize::MAX)?;
        }
        self.check_limits(|solver| {
            let done_log2 = step.log2 as f64 + solver.progress_log2(step.log2 + 2);
            let shift = (done_log2 - 52.0).max(0.0) as usize;
            BigUint::from((done_log2 - shift as f64).exp2() as u64) << shift
        })
    }

    fn check_limits(
        &mut self,
        within_jump: impl FnOnce(&super::solver::Solver) -> BigUint,
    ) -> Result<(), Stopped> {
        if self.is_broken {
            return Err(self.out_of_memory());
        }
        let Self { watch, crew, store, milestone, outside_bytes, .. } = self;
        watch.check(|| Progress {
            generations: match milestone {
                Milestone::Running(from) => &*from + within_jump(&crew.solvers[0]),
                Milestone::Searched(periods) => periods.clone(),
            },
            memory_bytes: (store.bytes() + *outside_bytes) as u64,
        })
    }
}

/// What progress reports count.
pub(crate) enum Milestone {
    /// The generation that the current jump started from.
    Running(BigUint),
    Searched(BigUint),
}

//! Hashlife (Bill Gosper, 1984): remember what each square becomes, so that no square is worked out twice.
//!
//! `jump` turns a state into one square, and a `Team` of `Solver`s works that square out. This file sees to the
//! pauses in between, at which tables grow, garbage is collected and the budget is looked at.

mod crowding;
mod handoff;
mod jump;
mod solver;
mod team;

pub(super) use jump::{Step, jump};

use super::advance::{Advance, Allowance, Halt, Order, Workspace};
use super::heap::{Keep, Paused};
use super::state::State;
use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::node::{NodeId, Quadrants};
use num_bigint::BigUint;
use rayon::ThreadPool;
use solver::Solver;
use team::Team;

/// This many pauses cost a team as much as starting it does.
const PAUSES_PER_START: u64 = 16;

pub(super) struct Hashlife {
    team: Team,
    /// A full table pauses all threads, and in a very deep tree that happens so often that one thread is faster.
    /// So each such pause puts off sharing, until the budget's work has reached this.
    alone_until_work: u64,
    /// The heap's count of collections when the last jump ended.
    collections_seen: u64,
    /// The budget's work at the last review.
    reviewed_at_work: u64,
    frame_memory: Reservation,
}

/// A young job pauses more often, because its turns are short and the clock is read only at a pause.
fn lookups_to_pause(Workspace { tuning, budget, .. }: &Workspace) -> u64 {
    const FEWEST: u64 = 1 << 15;
    (budget.work() / 8).max(FEWEST).min(tuning.lookups_per_pause)
}

impl Advance for Hashlife {
    fn jump(&mut self, workspace: &mut Workspace, order: &Order) -> Result<State, Halt> {
        let start = &order.start.united(&mut workspace.heap, &workspace.budget)?;
        jump::<1>(workspace, &Order { start, ..*order }, |workspace, level, squares| {
            self.solve(workspace, level, &squares, order.allowance)
        })
    }
}

impl Hashlife {
    pub fn new(budget: &Budget) -> Self {
        Self {
            team: Team::new(),
            alone_until_work: 0,
            collections_seen: 0,
            reviewed_at_work: 0,
            frame_memory: budget.reservation(),
        }
    }

    /// What each of `squares` becomes under the heap's current plan.
    pub fn solve(
        &mut self,
        workspace: &mut Workspace,
        level: usize,
        squares: &[Quadrants],
        allowance: Allowance,
    ) -> Result<Vec<NodeId>, Halt> {
        if self.collections_seen != workspace.heap.collections() {
            self.team.release(workspace.heap.store());
        }
        self.reviewed_at_work = workspace.budget.work();
        self.prepare(level);
        self.team.solvers[0].start(workspace.heap.store(), squares);
        self.team.count_work(workspace);
        let outcome =
            self.run_alone(workspace, level, allowance).map(|()| self.team.solvers[0].answers().to_vec());
        workspace.heap.check()?;
        self.team.solvers.iter_mut().for_each(|solver| solver.finish(workspace.heap.store()));
        self.collections_seen = workspace.heap.collections();
        workspace.heap.age();
        outcome
    }

    /// The frames count from the start, since a deep tree fills the memory before the first review.
    fn prepare(&mut self, level: usize) {
        self.team.solvers.iter_mut().for_each(|solver| solver.prepare(level));
        let least_bytes = self.team.solvers.len() * level * Solver::MIN_FRAME_BYTES;
        self.frame_memory.record(self.frame_memory.bytes().max(least_bytes));
    }

    /// A small job is over before another thread could wake, so every job starts on one.
    fn run_alone(
        &mut self,
        workspace: &mut Workspace,
        level: usize,
        allowance: Allowance,
    ) -> Result<(), Halt> {
        let alone_until_work = workspace.budget.work() + workspace.tuning.lookups_alone;
        while !self.team.is_done() {
            let lookups = alone_until_work.max(self.alone_until_work).saturating_sub(workspace.budget.work());
            if lookups == 0 {
                let threads = workspace.threads.clone();
                let Some(pool) = threads.start() else {
                    return self.run_together(workspace, None, level, allowance);
                };
                self.team.fill(pool);
                self.prepare(level);
                // A thread outside the pool would fall asleep at every pause.
                return pool.install(|| self.run_together(workspace, Some(pool), level, allowance));
            }
            let is_under_way =
                self.review_if_due(workspace, level)? || workspace.budget.work() > alone_until_work;
            if is_under_way && allowance.is_spent(&workspace.budget) {
                return Err(self.give_up(workspace));
            }
            self.team.run(workspace, None, lookups.min(lookups_to_pause(workspace)));
            self.unblock(workspace)?;
        }
        Ok(())
    }

    fn run_together(
        &mut self,
        workspace: &mut Workspace,
        pool: Option<&ThreadPool>,
        level: usize,
        allowance: Allowance,
    ) -> Result<(), Halt> {
        while !self.team.is_done() {
            // Starting again is the quickest way to get all work back to one thread, while the memo still has it.
            let is_held_up =
                self.team.is_held_up(workspace.budget.now()) && workspace.heap.collections() == 0;
            if is_held_up || allowance.is_spent(&workspace.budget) {
                return Err(self.give_up(workspace));
            }
            self.team.run(workspace, pool, lookups_to_pause(workspace));
            self.unblock(workspace)?;
            self.review_if_due(workspace, level)?;
        }
        Ok(())
    }

    fn give_up(&self, workspace: &Workspace) -> Halt {
        Halt::GaveUp {
            progress_log2: self.team.solvers[0].progress_log2(workspace.heap.store().plan().base_level),
        }
    }

    /// Makes room in each table that a solver found full.
    fn unblock(&mut self, workspace: &mut Workspace) -> Result<(), Stopped> {
        while let Some(table) = self.team.solvers.iter().find_map(|solver| solver.blocked_on) {
            workspace.heap.relieve(table, &mut self.team)?;
            self.alone_until_work = self.alone_until_work.max(workspace.budget.work())
                + workspace.tuning.lookups_alone / PAUSES_PER_START;
            self.team
                .solvers
                .iter_mut()
                .for_each(|solver| _ = solver.blocked_on.take_if(|own| *own == table));
        }
        Ok(())
    }

    /// Ages the memos, measures the frames and looks at the budget. Returns whether that was due.
    fn review_if_due(&mut self, workspace: &mut Workspace, level: usize) -> Result<bool, Stopped> {
        if workspace.budget.work() - self.reviewed_at_work < workspace.tuning.lookups_per_pause {
            return Ok(false);
        }
        self.reviewed_at_work = workspace.budget.work();
        workspace.heap.age();
        self.frame_memory.record(self.team.solvers.iter().map(Solver::bytes).sum());
        if workspace.tuning.collect_always {
            workspace.heap.collect(Keep::Share(1.0), &mut self.team)?;
        }
        let base_level = level.min(workspace.heap.store().plan().base_level);
        workspace.check(|| {
            let done_log2 = (base_level - 2) as f64 + self.team.solvers[0].progress_log2(base_level);
            let shift = (done_log2 - f64::from(f64::MANTISSA_DIGITS - 1)).max(0.0) as usize;
            BigUint::from((done_log2 - shift as f64).exp2() as u64) << shift
        })?;
        Ok(true)
    }
}

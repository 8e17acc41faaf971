//! The solvers of a jump, one for each thread, which run from one pause to the next.

use super::crowding::Crowding;
use super::handoff::Handoff;
use super::solver::{Job, Solver};
use crate::engine::advance::Workspace;
use crate::engine::heap::{Paused, Store};
use crate::pattern::node::NodeId;
use cpu_time::ThreadTime;
use rayon::ThreadPool;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub(super) struct Team {
    /// The first has the root of the jump.
    pub solvers: Vec<Solver>,
    handoff: Handoff,
    crowding: Crowding,
}

impl Team {
    pub fn new() -> Self {
        Self { solvers: vec![Solver::new(0)], handoff: Handoff::new(1), crowding: Crowding::default() }
    }

    /// Adds solvers until there is one for each thread of `pool`.
    pub fn fill(&mut self, pool: &ThreadPool) {
        if self.solvers.len() < pool.current_num_threads() {
            self.solvers.extend((self.solvers.len()..pool.current_num_threads()).map(Solver::new));
            self.handoff = Handoff::new(self.solvers.len());
        }
    }

    pub fn is_done(&self) -> bool {
        self.solvers[0].is_idle()
    }

    /// Runs the first solver, or with a `pool` all of them, until one has made `lookups` or needs room.
    pub fn run(&mut self, workspace: &mut Workspace, pool: Option<&ThreadPool>, lookups: u64) {
        let started = pool.map(|_| workspace.budget.now()).unwrap_or_default();
        let is_sharing = pool.is_some() && self.crowding.allows_sharing(started);
        self.handoff.resume(is_sharing);
        let (store, kernel) = (workspace.heap.store(), &workspace.kernel);
        let job = Job { store, kernel, handoff: &self.handoff, lookups_per_pause: lookups };
        match pool {
            None => self.solvers[0].run(job),
            Some(pool) => {
                let busy = run_together(&mut self.solvers, job, pool);
                if is_sharing {
                    let now = workspace.budget.now();
                    self.crowding.record(now - started, busy, now);
                }
            }
        }
        self.count_work(workspace);
    }

    /// Moves what the solvers have done to the budget.
    pub fn count_work(&mut self, workspace: &mut Workspace) {
        for work in self.solvers.iter_mut().map(|solver| std::mem::take(&mut solver.work)) {
            workspace.budget.count(work.lookups);
            workspace.sweep_work += work.sweeping;
        }
    }

    /// Whether other threads still hold work, although the team is taking a break from sharing.
    pub fn is_held_up(&self, now: Duration) -> bool {
        !self.crowding.allows_sharing(now) && !self.solvers[1..].iter().all(Solver::is_idle)
    }
}

/// Returns the average CPU time of a thread.
fn run_together(solvers: &mut [Solver], job: Job, pool: &ThreadPool) -> Duration {
    let (count, busy_nanos) = (solvers.len() as u64, AtomicU64::new(0));
    let run = |solver: &mut Solver| {
        let started = ThreadTime::now();
        solver.run(job);
        busy_nanos.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
    };
    let (first, others) = solvers.split_first_mut().expect("a team is never empty");
    pool.in_place_scope(|scope| {
        // In a break from sharing, the others only finish what they have.
        for solver in others.iter_mut().filter(|solver| job.handoff.is_sharing || !solver.is_idle()) {
            scope.spawn(|_| run(solver));
        }
        run(first);
    });
    Duration::from_nanos(busy_nanos.into_inner() / count)
}

impl Paused for Team {
    fn release(&mut self, store: &Store) {
        self.solvers.iter_mut().for_each(|solver| solver.release(store));
    }

    fn visit_ids(&mut self, visit: &mut dyn FnMut(usize, &mut [NodeId])) {
        self.solvers.iter_mut().for_each(|solver| solver.visit_ids(visit));
    }

    fn relocate(&mut self, store: &Store, level: usize) {
        self.solvers.iter_mut().for_each(|solver| solver.relocate(store, level));
    }
}

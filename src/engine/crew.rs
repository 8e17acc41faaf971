//! The solvers of a universe, and the threads that run them.

use super::kernel::Kernel;
use super::solver::{Job, Solver, Work};
use super::store::Store;
use super::team::Team;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;
use std::sync::Arc;

/// No thread but the caller's exists until `hire`.
pub(super) struct Crew {
    pub solvers: Vec<Solver>,
    team: Team,
    pool: Option<Arc<ThreadPool>>,
    has_hired: bool,
}

impl Crew {
    pub fn new() -> Self {
        Self { solvers: vec![Solver::new(0)], team: Team::new(1), pool: None, has_hired: false }
    }

    /// Starts the other threads, once. If the system has none to give, the first solver goes on alone.
    pub fn hire(&mut self, threads: Option<NonZeroUsize>) {
        if std::mem::replace(&mut self.has_hired, true) {
            return;
        }
        let size = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        self.pool = (size > 1)
            .then(|| ThreadPoolBuilder::new().num_threads(size).build().ok())
            .flatten()
            .map(Arc::new);
        if self.pool.is_some() {
            self.solvers.extend((1..size).map(Solver::new));
            self.team = Team::new(size);
        }
    }

    pub fn pool(&self) -> Option<&Arc<ThreadPool>> {
        self.pool.as_ref()
    }

    /// Runs the first solver, or all of them, until a pause.
    pub fn take_turn(&mut self, store: &Store, kernel: &Kernel, lookups_per_turn: u64, together: bool) {
        self.team.resume();
        let job = Job { store, kernel, team: &self.team, lookups_per_turn };
        let (first, others) = self.solvers.split_first_mut().expect("a crew is never empty");
        match self.pool.as_ref().filter(|_| together) {
            None => first.run(job),
            Some(pool) => pool.in_place_scope(|scope| {
                for solver in others {
                    scope.spawn(move |_| solver.run(job));
                }
                first.run(job);
            }),
        }
    }

    /// Counts work that no solver did.
    pub fn charge(&mut self, total: u64, sweeping: u64) {
        let work = &mut self.solvers[0].work;
        (work.total, work.sweeping) = (work.total + total, work.sweeping + sweeping);
    }

    pub fn work(&self) -> Work {
        let add = |sum: Work, solver: &Solver| Work {
            total: sum.total + solver.work.total,
            sweeping: sum.sweeping + solver.work.sweeping,
        };
        self.solvers.iter().fold(Work::default(), add)
    }
}

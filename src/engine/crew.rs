//! The solvers of a universe, and the threads that run them.

use super::crowding::Crowding;
use super::kernel::Kernel;
use super::solver::{Job, Solver, Work};
use super::store::Store;
use super::team::Team;
use cpu_time::ThreadTime;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// No thread but the caller's exists until `hire`.
pub(super) struct Crew {
    pub solvers: Vec<Solver>,
    /// Jumps start on one thread until this much work is done. See `note_pause`.
    pub pauses_repaid_at: u64,
    team: Team,
    crowding: Crowding,
    pool: Option<Arc<ThreadPool>>,
    has_hired: bool,
}

pub(super) fn team_size(threads: Option<NonZeroUsize>) -> usize {
    threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

impl Crew {
    pub fn new() -> Self {
        Self {
            solvers: vec![Solver::new(0)],
            pauses_repaid_at: 0,
            team: Team::new(1),
            crowding: Crowding::default(),
            pool: None,
            has_hired: false,
        }
    }

    /// Starts the other threads, once. If the system has none to give, the first solver goes on alone.
    pub fn hire(&mut self, threads: Option<NonZeroUsize>) {
        if std::mem::replace(&mut self.has_hired, true) {
            return;
        }
        let size = team_size(threads);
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
        let (pool, started) = (self.pool.as_ref().filter(|_| together), Instant::now());
        let is_sharing = pool.is_some() && self.crowding.allows_sharing(started);
        self.team.resume(is_sharing);
        let job = Job { store, kernel, team: &self.team, lookups_per_turn };
        let (first, others) = self.solvers.split_first_mut().expect("a crew is never empty");
        let Some(pool) = pool else { return first.run(job) };
        let busy_nanos = AtomicU64::new(0);
        let run = |solver: &mut Solver| {
            let started = ThreadTime::now();
            solver.run(job);
            busy_nanos.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        };
        pool.in_place_scope(|scope| {
            // In a break from sharing, the others only finish what they have.
            for solver in others.iter_mut().filter(|solver| is_sharing || !solver.is_idle()) {
                scope.spawn(|_| run(solver));
            }
            run(first);
        });
        if is_sharing {
            let busy = Duration::from_nanos(busy_nanos.into_inner() / self.solvers.len() as u64);
            self.crowding.record(started.elapsed(), busy, Instant::now());
        }
    }

    /// A full table pauses all threads. In a very deep tree that happens so often that one thread is faster,
    /// so each pause must first be repaid by some `lookups`.
    pub fn note_pause(&mut self, lookups: u64) {
        self.pauses_repaid_at = self.pauses_repaid_at.max(self.work().total) + lookups;
    }

    /// Whether threads still hold work in a break from sharing.
    pub fn is_held_up(&self) -> bool {
        !self.crowding.allows_sharing(Instant::now()) && !self.solvers[1..].iter().all(Solver::is_idle)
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

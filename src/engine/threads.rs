//! The threads of a universe. None but the caller's exists until some job is large enough to share.

use crate::budget::{Budget, Reservation};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, OnceLock};

/// A thread's stack, with the freed memory that the allocator keeps back for it.
const BYTES_PER_THREAD: usize = 768 << 10;

/// Clones share one pool.
#[derive(Clone)]
pub(super) struct Threads {
    budget: Budget,
    pool: Arc<OnceLock<Option<(ThreadPool, Reservation)>>>,
}

impl Threads {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), pool: Arc::default() }
    }

    /// How many threads the pool has, or would have. They may take an eighth of the memory.
    pub fn count(&self) -> usize {
        let wanted = self.budget.given().thread_count();
        if wanted <= 2 {
            wanted
        } else {
            wanted.min(self.budget.memory().usable_bytes() / 8 / BYTES_PER_THREAD).max(2)
        }
    }

    /// Starts the threads on first use. There is no pool for a single thread, or if the system refuses more.
    pub fn start(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| {
            let count = Some(self.count()).filter(|&count| count > 1)?;
            let (pool, mut memory) =
                (ThreadPoolBuilder::new().num_threads(count).build().ok()?, self.budget.reservation());
            memory.record(count * BYTES_PER_THREAD);
            Some((pool, memory))
        });
        self.started()
    }

    pub fn started(&self) -> Option<&ThreadPool> {
        self.pool.get()?.as_ref().map(|(pool, _)| pool)
    }
}

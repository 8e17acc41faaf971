//! The threads of a universe. None but the caller's exists until some job is large enough to share.

use crate::budget::{Budget, Reservation};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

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

/// Runs `work` in `pool`, while up to `helpers` of its other threads watch for jobs without going to sleep.
/// Waking a thread takes longer than many of the jobs that `work` has for it.
pub(super) fn with_threads_awake(pool: &ThreadPool, helpers: usize, work: impl FnOnce() + Send) {
    /// With more threads than cores, a helper must sometimes let the one with the work run.
    const SPINS_PER_YIELD: u32 = 256;
    /// The helpers must hear that it is over even if `work` panics.
    struct Finish<'a>(&'a AtomicBool);
    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let (work, is_over) = (Mutex::new(Some(work)), AtomicBool::new(false));
    pool.broadcast(|thread| {
        if thread.index() == 0 {
            let _finish = Finish(&is_over);
            return work.lock().ok().and_then(|mut work| work.take()).into_iter().for_each(|work| work());
        }
        let mut spins = 0u32;
        while thread.index() <= helpers && !is_over.load(Relaxed) {
            spins =
                if rayon::yield_now() == Some(rayon::Yield::Executed) { 1 } else { spins.wrapping_add(1) };
            if spins.is_multiple_of(SPINS_PER_YIELD) {
                std::thread::yield_now();
            }
        }
    });
}

//! The memory in use under one limit.
//!
//! Code reserves memory before it allocates, by a size that it works out itself. A part of the limit is set
//! aside for what nobody reserves.

use super::stopped::Stopped;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

/// Set aside for the program's code, its stacks and its small buffers.
const PROCESS_BYTES: u64 = 6 << 20;
/// One part in this many of the limit is set aside for memory that is freed but which the allocator keeps.
const RETAINED_DIVISOR: u64 = 16;
const MAX_RETAINED_BYTES: u64 = 128 << 20;
/// Any machine has this much, so a small job need not ask the system how much there is.
const MODEST_BYTES: u64 = 32 << 20;
/// The default where the system does not say how much memory it has.
const UNKNOWN_MACHINE_BYTES: u64 = 2 << 30;

/// Half of what `ulimit -v` or `ulimit -d` allows, if either is set. Those count address space, and much of
/// that is mapped without being used.
pub(crate) fn ceiling_bytes() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        static CEILING: LazyLock<Option<u64>> = LazyLock::new(|| {
            [Resource::As, Resource::Data]
                .into_iter()
                .filter_map(|it| getrlimit(it).current)
                .min()
                .map(|bytes| bytes / 2)
        });
        *CEILING
    }
    #[cfg(not(unix))]
    None
}

/// The limit in force when `given_bytes` was asked for.
pub(super) fn limit_bytes(given_bytes: Option<u64>) -> u64 {
    let asked = given_bytes.unwrap_or_else(default_limit_bytes);
    ceiling_bytes().filter(|_| asked < u64::MAX).map_or(asked, |ceiling| ceiling.min(asked))
}

/// Half of what the machine, or the control group of this process, has available.
fn default_limit_bytes() -> u64 {
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| {
        let Ok(mut system) = sysinfo::System::new() else { return UNKNOWN_MACHINE_BYTES };
        system.refresh_memory();
        let own = sysinfo::get_current_pid().ok().and_then(|pid| {
            let (which, what) =
                (sysinfo::ProcessesToUpdate::Some(&[pid]), sysinfo::ProcessRefreshKind::nothing());
            system.refresh_processes_specifics(which, false, what);
            system.process(pid)?.cgroup_limits()
        });
        let groups = [own, system.cgroup_limits()].into_iter().flatten().map(|group| group.total_memory);
        (groups.fold(system.available_memory(), u64::min) / 2).max(MODEST_BYTES)
    });
    *DEFAULT
}

/// The part of a limit that can be reserved.
fn usable(limit_bytes: u64) -> usize {
    let set_aside = PROCESS_BYTES + (limit_bytes / RETAINED_DIVISOR).min(MAX_RETAINED_BYTES);
    limit_bytes.saturating_sub(set_aside).try_into().unwrap_or(usize::MAX)
}

#[derive(Debug)]
pub(crate) struct Account {
    pub(super) given_bytes: Option<u64>,
    held_bytes: AtomicUsize,
}

impl Account {
    pub(super) fn new(given_bytes: Option<u64>) -> Arc<Self> {
        Arc::new(Self { given_bytes, held_bytes: 0.into() })
    }

    fn limit_bytes(&self) -> u64 {
        limit_bytes(self.given_bytes)
    }

    /// The most that all reservations together may hold.
    pub fn usable_bytes(&self) -> usize {
        usable(self.limit_bytes())
    }

    pub fn held_bytes(&self) -> usize {
        self.held_bytes.load(Relaxed)
    }

    fn allows(&self, total_bytes: usize) -> bool {
        total_bytes <= usable(limit_bytes(self.given_bytes.or(Some(MODEST_BYTES))))
            || total_bytes <= self.usable_bytes()
    }

    pub fn has_room(&self, extra_bytes: usize) -> bool {
        self.allows(self.held_bytes().saturating_add(extra_bytes))
    }

    /// The error for memory that does not fit.
    pub fn exhausted(&self) -> Stopped {
        Stopped::OutOfMemory { limit_bytes: self.limit_bytes() }
    }
}

/// Memory that counts toward a [`Budget`](crate::Budget) until this is dropped.
#[derive(Debug)]
#[must_use = "dropping a reservation gives its memory back"]
pub struct Reservation {
    account: Arc<Account>,
    bytes: usize,
}

impl Reservation {
    pub(super) fn new(account: &Arc<Account>) -> Self {
        Self { account: account.clone(), bytes: 0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn is_in(&self, account: &Account) -> bool {
        std::ptr::eq(&*self.account, account)
    }

    /// Grows to `bytes` in all, unless it already holds as many. A failure leaves it as it was.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Stopped> {
        if bytes <= self.bytes { Ok(()) } else { self.grow(bytes - self.bytes) }
    }

    pub(crate) fn grow(&mut self, extra_bytes: usize) -> Result<(), Stopped> {
        let account = &*self.account;
        let add = |held: usize| held.checked_add(extra_bytes).filter(|&total| account.allows(total));
        account.held_bytes.fetch_update(Relaxed, Relaxed, add).map_err(|_| account.exhausted())?;
        self.bytes += extra_bytes;
        Ok(())
    }

    /// Holds exactly `bytes`, even past the limit. This is for memory that is measured after it was allocated.
    pub(crate) fn record(&mut self, bytes: usize) {
        self.account.held_bytes.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.record(0);
    }
}

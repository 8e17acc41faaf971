//! Looks after the deadline, cancellation and progress reports.

use crate::limits::{Limits, Progress, Stopped};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Watch {
    pub limits: Limits,
    started: Instant,
    reported: Instant,
}

impl Watch {
    pub fn new(limits: &Limits) -> Self {
        let now = Instant::now();
        Self { limits: limits.clone(), started: now, reported: now }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.limits.timeout.map(|timeout| timeout.saturating_sub(self.started.elapsed()))
    }

    pub fn check(&mut self, progress: impl FnOnce() -> Progress) -> Result<(), Stopped> {
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Stopped::Cancelled);
        }
        let now = Instant::now();
        if self.limits.timeout.is_some_and(|timeout| now - self.started > timeout) {
            return Err(Stopped::Timeout);
        }
        if let Some(report) = self.limits.progress.as_ref().filter(|_| now - self.reported >= REPORT_INTERVAL)
        {
            self.reported = now;
            report(&progress());
        }
        Ok(())
    }
}

//! Notices when other programs want the cores.
//!
//! Threads hand each other work every few microseconds, so one that has to queue for a core holds up all.
//! Then a single thread is faster, and the team takes a break from sharing.

use std::time::Duration;

/// A team is judged after this much time together.
const WINDOW: Duration = Duration::from_millis(20);
/// A team is crowded if its threads had a core for less than this share of the window. A thread that waits
/// for another spins, so its time counts.
const MIN_BUSY: f64 = 0.7;
/// A break lasts this many times what the try before it has lost.
const BREAK_TO_LOSS: u32 = 8;
/// While the crowd stays, breaks also double. None is longer than this, even after the process was suspended.
const LONGEST_BREAK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Crowding {
    together: Duration,
    busy: Duration,
    last_break: Duration,
    break_end: Option<Duration>,
}

impl Crowding {
    pub fn allows_sharing(&self, now: Duration) -> bool {
        self.break_end.is_none_or(|end| end <= now)
    }

    /// `busy` is the average CPU time of the threads since the last pause, which was `elapsed` ago.
    pub fn record(&mut self, elapsed: Duration, busy: Duration, now: Duration) {
        (self.together, self.busy) = (self.together + elapsed, self.busy + busy);
        if self.together >= WINDOW {
            let is_crowded = self.busy < self.together.mul_f64(MIN_BUSY);
            let lost = self.together.saturating_sub(self.busy);
            let length = if is_crowded {
                (2 * self.last_break).max(BREAK_TO_LOSS * lost).min(LONGEST_BREAK)
            } else {
                Duration::ZERO
            };
            *self = Self { last_break: length, break_end: Some(now + length), ..Self::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn breaks_lengthen_in_a_crowd_and_end_without_one() {
        let (mut crowding, now) = (Crowding::default(), Duration::ZERO);
        let mut break_after = |busy: Duration| {
            crowding.record(WINDOW, busy, now);
            (0..).find(|&windows| crowding.allows_sharing(now + WINDOW * windows)).unwrap()
        };
        let busy = [WINDOW, WINDOW / 2, WINDOW / 2, WINDOW / 2, WINDOW, WINDOW / 2];
        assert_eq!(busy.map(&mut break_after), [0, 4, 8, 16, 0, 4]);
        crowding.record(Duration::from_secs(3600), WINDOW, now);
        assert!(crowding.allows_sharing(now + LONGEST_BREAK));
    }
}

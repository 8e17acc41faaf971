//! Progress: a bar on a terminal, or plain lines on request.

use super::console;
use crate::report::text::{log2, roughly};
use crate::{BigUint, Progress};
use indicatif::{HumanBytes, HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use num_traits::ToPrimitive;
use std::io::IsTerminal;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A job that is over by then shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(200);
const BAR_STEPS: u64 = 1000;

enum Goal {
    /// From `first`, of which `done_before` were run by an earlier process.
    Generations {
        first: BigUint,
        done_before: BigUint,
        total: BigUint,
    },
    Search {
        timeout: Option<Duration>,
    },
    /// Several runs, of lengths not known ahead.
    Open,
    /// Soups, rules or branches.
    Items {
        unit: &'static str,
        done_before: u64,
        total: Option<u64>,
    },
}

pub struct Meter {
    goal: Goal,
    started: Instant,
    /// The time between plain lines, and when the last one was written.
    log: Option<(Duration, Mutex<Instant>)>,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    fn new(goal: Goal) -> Self {
        Self { goal, started: Instant::now(), log: None, bar: OnceLock::new() }
    }

    /// For a run from generation `first` to `last` that is now at `resumed`.
    pub fn for_run(first: &BigUint, resumed: &BigUint, last: &BigUint) -> Self {
        Self::new(Goal::Generations {
            first: first.clone(),
            done_before: resumed - first,
            total: last - first,
        })
    }

    pub fn for_search(timeout: Option<Duration>) -> Self {
        Self::new(Goal::Search { timeout })
    }

    pub fn for_check() -> Self {
        Self::new(Goal::Open)
    }

    pub fn for_items(unit: &'static str, done_before: u64, total: Option<u64>) -> Self {
        Self::new(Goal::Items { unit, done_before, total })
    }

    pub fn logging_every(self, interval: Option<Duration>) -> Self {
        Self { log: interval.map(|interval| (interval, Mutex::new(self.started))), ..self }
    }

    pub fn show(&self, progress: &Progress) {
        self.show_count(&progress.generations, Some(progress.memory_bytes));
    }

    /// `count` is of generations or of items, since this process began.
    pub fn show_count(&self, count: &BigUint, memory_bytes: Option<u64>) {
        if let Some((interval, last)) = &self.log {
            let mut last = last.lock().expect("nothing panics while it holds the time");
            if last.elapsed() >= *interval {
                *last = Instant::now();
                console::note(self.describe(count, memory_bytes).1);
            }
        } else if self.started.elapsed() >= QUIET_TIME && std::io::stderr().is_terminal() {
            let (share, text) = self.describe(count, memory_bytes);
            let bar = self.bar.get_or_init(|| {
                let template = if share.is_some() { "{bar:12} {wide_msg}" } else { "{spinner} {wide_msg}" };
                let style = ProgressStyle::with_template(template).expect("the template is valid");
                console::bars()
                    .add(ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear))
            });
            bar.set_position((share.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
            bar.set_message(text);
        }
    }

    /// The share that is done, if known, and a line about it.
    fn describe(&self, count: &BigUint, memory_bytes: Option<u64>) -> (Option<f64>, String) {
        let elapsed = self.started.elapsed().as_secs_f64();
        let rate_log2 = log2(count) - elapsed.log2();
        let (share, place, seconds_left) = match &self.goal {
            Goal::Generations { first, done_before, total } => {
                let done = (done_before + count).min(total.clone());
                let share = (log2(&done) - log2(total)).exp2();
                let place = format!("{:.1}%, generation {}", 100.0 * share, roughly(log2(&(first + &done))));
                (
                    Some(share),
                    format!("{place}, {}/s", roughly(rate_log2)),
                    (log2(&(total - done)) - rate_log2).exp2(),
                )
            }
            Goal::Search { timeout } => {
                let limit = timeout.map(|timeout| timeout.as_secs_f64());
                let place = format!("no period up to {}, {}/s", roughly(log2(count)), roughly(rate_log2));
                (limit.map(|limit| elapsed / limit), place, limit.map_or(f64::NAN, |limit| limit - elapsed))
            }
            Goal::Open => (None, format!("generation {}", roughly(log2(count))), f64::NAN),
            Goal::Items { unit, done_before, total } => {
                let (done, rate) = (done_before + count.to_u64().unwrap_or(0), rate_log2.exp2());
                let place = format!("{} {unit}, {}/s", HumanCount(done), HumanCount(rate.round() as u64));
                let seconds_left = total.map_or(f64::NAN, |total| (total - done) as f64 / rate);
                (total.map(|total| done as f64 / total as f64), place, seconds_left)
            }
        };
        // Hashlife often speeds up, so a distant forecast is worth nothing.
        let left = Duration::try_from_secs_f64(seconds_left).ok().filter(|left| left.as_secs() < 1 << 25);
        let left = left.map(|left| format!(", {} left", HumanDuration(left))).unwrap_or_default();
        let memory = memory_bytes.map(|bytes| format!(", {}", HumanBytes(bytes))).unwrap_or_default();
        (share, format!("{place}{memory}{left}"))
    }
}

/// A bar for the files of an import. They are only counted if there is a terminal to show it on.
pub fn files_bar(count: impl FnOnce() -> usize) -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} patterns, {eta} left")
        .expect("the template is valid");
    console::bars()
        .add(ProgressBar::new(count() as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}

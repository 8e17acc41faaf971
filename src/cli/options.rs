//! Flags that several commands share, and the spellings of their values.

use super::meter::Meter;
use super::outcome::{Failure, Status};
use super::rules::{RuleText, StateOptions};
use super::{allocator, signals};
use crate::analysis::{RewindError, rewind};
use crate::library::sources::Shard;
use crate::pattern::CountError;
use crate::{BigInt, BigUint, Bounds, Budget, Engine, Limits, Pattern, ReadOptions, parse_count, run};
use clap::{Args, ValueEnum};
use num_traits::{Signed, Zero};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const PATTERN_HELP: &str = "A pattern file, `-` for standard input, RLE text, an apgcode, a built-in name such as `pulsar`, soup:ID, or @NAME from the library";

#[derive(Args, Clone, Copy, Default)]
pub struct MemoryOption {
    /// The most memory for the whole process, such as 500M or 8G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = Limits::parse_memory)]
    memory: Option<u64>,
}

impl MemoryOption {
    /// The limits that every command has: these two flags, and Ctrl-C.
    pub fn limits(self, timeout: Timeout) -> Limits {
        self.memory.inspect(|&limit_bytes| allocator::adapt(0, limit_bytes));
        let mut limits = Limits::default().with_cancel(signals::cancel_flag());
        (limits.timeout, limits.memory_bytes) = (timeout.0, self.memory);
        limits
    }
}

#[derive(Args, Default)]
pub struct EngineOptions {
    /// Run in this rule, such as B36/S23, 345/2/4 or WireWorld, in place of the file's own
    #[arg(long)]
    rule: Option<RuleText>,
    #[command(flatten)]
    states: StateOptions,
    #[command(flatten)]
    pub memory: MemoryOption,
    /// How many threads may work [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// How to advance the pattern; answers never depend on it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineChoice,
    /// Report progress on standard error as a plain line every 10 seconds, or every SECONDS
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "10")]
    progress: Option<Duration>,
    /// Where `@NAME` is looked up, if not in the default library.
    #[arg(skip)]
    pub library: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum EngineChoice {
    /// Measure, and switch to whichever is fastest
    #[default]
    Auto,
    /// For regular patterns and far futures
    Hashlife,
    /// For streams of ships that pass each other
    Streamlife,
    /// For chaos
    Tiles,
}

impl EngineOptions {
    pub fn for_library(rule: Option<RuleText>, memory: MemoryOption, library: &Path) -> Self {
        Self { rule, memory, library: Some(library.into()), ..Self::default() }
    }

    /// Makes a History or Super pattern keep its marks, as `--marks` does.
    pub fn keep_marks(&mut self) {
        self.states.marks = true;
    }

    pub fn has_rule(&self) -> bool {
        self.rule.is_some()
    }

    /// How to read a pattern, which may come from a `file`.
    pub fn reading(&self, file: Option<&Path>) -> ReadOptions {
        self.states.reading(self.rule.as_ref()).with_usual_folders(file)
    }

    /// Starts the clock of one job, which includes its reading and writing.
    pub fn budget(&self, timeout: Timeout) -> Budget {
        let mut limits = self.memory.limits(timeout);
        limits.threads = self.threads;
        limits.engine = match self.engine {
            EngineChoice::Auto => None,
            EngineChoice::Hashlife => Some(Engine::Hashlife),
            EngineChoice::Streamlife => Some(Engine::Streamlife),
            EngineChoice::Tiles => Some(Engine::Tiles),
        };
        Budget::new(&limits)
    }

    /// The meter, with `--progress` applied.
    pub fn logging(&self, meter: Meter) -> Meter {
        meter.logging_every(self.progress)
    }

    /// Limits for the part of a job that shows progress. The bar lasts as long as they and their clones do.
    pub fn metered(&self, budget: &Budget, meter: Meter) -> Limits {
        let (limits, meter) = (budget.limits(), self.logging(meter));
        limits.clone().with_progress(move |progress| {
            allocator::adapt(progress.memory_bytes, limits.memory_limit());
            meter.show(progress);
        })
    }

    /// `pattern` after `generations`, or before if they are negative, with progress shown on the way.
    pub fn advance(
        &self,
        pattern: &Pattern,
        generations: &BigInt,
        budget: &Budget,
    ) -> Result<Pattern, Failure> {
        let (first, count) = (pattern.generation(), generations.magnitude());
        if generations.is_negative() {
            return rewind(pattern, count, &self.metered(budget, Meter::for_search(None))).map_err(|error| {
                match error {
                    RewindError::Stopped(stopped) => stopped.into(),
                    error => Failure {
                        status: Status::No,
                        ..Failure::bad_input(format_args!(
                            "the pattern cannot be run backwards, since {error}"
                        ))
                    },
                }
            });
        }
        Ok(run(pattern, count, &self.metered(budget, Meter::for_run(first, first, &(first + count))))?)
    }
}

#[derive(Args)]
pub struct CheckpointOptions {
    /// Save the work in FILE at intervals and on Ctrl-C or SIGTERM; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "300", requires = "checkpoint")]
    pub checkpoint_every: Duration,
}

#[derive(Args, Clone, Copy)]
pub struct TimeoutOption {
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = timeout, default_value = "none")]
    pub timeout: Timeout,
}

#[derive(Clone, Copy)]
pub struct Timeout(pub Option<Duration>);

pub fn timeout(text: &str) -> Result<Timeout, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Timeout(None));
    }
    seconds(text).map(|limit| Timeout(Some(limit))).map_err(|expected| expected + ", or `none`")
}

fn seconds(text: &str) -> Result<Duration, String> {
    let count = || parse_count(text).ok().and_then(|count| u32::try_from(count).ok()).map(f64::from);
    let duration = text.parse().ok().or_else(count).and_then(|value| Duration::try_from_secs_f64(value).ok());
    duration.ok_or("expected a number of seconds, such as 90 or 0.5".into())
}

pub fn positive_count(text: &str) -> Result<BigUint, String> {
    let count = parse_count(text).map_err(|error| error.to_string())?;
    if count.is_zero() { Err("it must be at least 1".into()) } else { Ok(count) }
}

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(part, count)| part.trim().parse().ok().zip(count.trim().parse().ok()));
    match numbers {
        Some((part @ 1.., count)) if part <= count => Ok(Shard { index: part - 1, count }),
        _ => Err("expected K/N with K from 1 to N, such as 2/8"),
    }
}

pub fn thread_count(text: &str) -> Result<NonZeroUsize, String> {
    let count = usize::try_from(positive_count(text)?).ok().filter(|&count| count <= Limits::MAX_THREADS);
    count.and_then(NonZeroUsize::new).ok_or(format!("the limit is {}", Limits::MAX_THREADS))
}

pub fn signed_count(text: &str) -> Result<BigInt, CountError> {
    text.strip_prefix('-')
        .map_or_else(|| parse_count(text).map(Into::into), |size| Ok(-BigInt::from(parse_count(size)?)))
}

/// Counts with signs, and commas between them.
fn integers<const N: usize>(text: &str) -> Option<[BigInt; N]> {
    text.split(',')
        .map(str::trim)
        .map(|text| signed_count(text).ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

pub fn window(text: &str) -> Result<Bounds, &'static str> {
    let length = |length: BigInt| length.to_biguint().filter(|length| !length.is_zero());
    let bounds = |[x, y, width, height]: [BigInt; 4]| {
        Some(Bounds { x, y, width: length(width)?, height: length(height)? })
    };
    integers(text).and_then(bounds).ok_or("expected four integers, such as -50,-50,100,100")
}

pub fn offset(text: &str) -> Result<[BigInt; 2], &'static str> {
    integers(text).ok_or("expected two integers, such as 12,-5")
}

/// A count that fits a machine word.
pub fn small_count(text: &str) -> Result<u64, String> {
    let count = parse_count(text).map_err(|error| error.to_string())?;
    u64::try_from(count).ok().filter(|&count| count <= 10u64.pow(18)).ok_or("the limit is 10^18".into())
}

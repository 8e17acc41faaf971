//! Takes in the batches of a search in order, and keeps its checkpoint and its progress bar up to date.

use crate::cli::meter::Meter;
use crate::cli::options::CheckpointOptions;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{console, input, output};
use crate::pattern::Rule;
use crate::report::text::remedy;
use crate::soups::{Batch, Haul, HaulError, Span, summary};
use crate::storage::Lock;
use crate::{Budget, Stopped};
use std::path::Path;
use std::time::{Duration, Instant};

pub fn read_haul(path: &Path, table: Option<&Rule>, budget: &Budget) -> Result<Haul, Failure> {
    let stream = input::open(path, budget).map_err(|error| Failure::of_file(path, error))?;
    Haul::read(stream, table, budget).map_err(|error| match error {
        HaulError::Read(error) => input::unreadable(path, &error),
        error => Failure::of_file(path, error),
    })
}

/// The checkpoint of a search.
pub struct SoupCheckpoint<'a> {
    path: &'a Path,
    interval: Duration,
    saved_at: Instant,
    _lock: Option<Lock>,
}

impl<'a> SoupCheckpoint<'a> {
    /// Gives the empty `haul` what the checkpoint holds, which must be the first soups of `span`.
    pub fn open(
        options: &'a CheckpointOptions,
        haul: &mut Haul,
        span: &Span,
        budget: &Budget,
    ) -> Result<Option<Self>, Failure> {
        let Some(path) = options.checkpoint.as_deref() else { return Ok(None) };
        output::vet_place(path)?;
        let mut checkpoint = Self {
            path,
            interval: options.checkpoint_every,
            saved_at: Instant::now(),
            _lock: Lock::on(path).map_err(|error| Failure::of_checkpoint(path, error))?,
        };
        if !path.exists() {
            // This shows at once whether saving works.
            return checkpoint.save(haul).map(|()| Some(checkpoint));
        }
        let found = read_haul(path, Some(&haul.rule), budget)?;
        haul.vet_same_subject(&found).map_err(|error| Failure::of_file(path, error))?;
        // A longer shard would run into the next one, and the two could never be merged.
        if let Some(shard) = found.shard.as_ref().filter(|&shard| shard != span) {
            return Err(Failure::of_file(
                path,
                format_args!(
                    "it is the shard of the soups {shard}; keep --count and --shard as they were, \
                     and search further with --first and new checkpoints"
                ),
            ));
        }
        let is_start =
            |done: &Span| (&done.seed, done.first) == (&span.seed, span.first) && done.count <= span.count;
        if let Some(other) = found.spans.iter().find(|done| !is_start(done) || found.spans.len() > 1) {
            return Err(Failure::of_file(
                path,
                format_args!("it has the soups {other}, with which this search does not begin"),
            ));
        }
        console::note(format_args!("{}: resuming after {} soups", path.display(), found.tally.soups));
        *haul = Haul { shard: haul.shard.take(), ..found };
        Ok(Some(checkpoint))
    }

    fn save(&mut self, haul: &Haul) -> Result<(), Failure> {
        self.saved_at = Instant::now();
        output::save(self.path, |out| haul.write_json(out))
    }
}

pub struct Collector<'a> {
    /// The soups that this process has added.
    count: u64,
    checkpoint: Option<SoupCheckpoint<'a>>,
    meter: Meter,
    status: Status,
}

impl<'a> Collector<'a> {
    pub fn new(checkpoint: Option<SoupCheckpoint<'a>>, meter: Meter) -> Self {
        Self { count: 0, checkpoint, meter, status: Status::Done }
    }

    /// The batch is about to be added to `haul`.
    pub fn hear(&mut self, haul: &Haul, Batch { tally, failures }: &mut Batch<Failure>) {
        self.status = failures.drain(..).map(Failure::report).fold(self.status, Status::max);
        summary::news(haul, tally).into_iter().for_each(console::note);
        if let Some(checkpoint) = self.checkpoint.as_mut().filter(|it| it.saved_at.elapsed() >= it.interval) {
            // A save that fails costs no more than the time since the last one, so the search goes on.
            checkpoint.save(haul).unwrap_or_else(Failure::warn);
        }
        self.count += tally.soups;
        self.meter.show_count(&self.count.into(), None);
    }

    pub fn finish(mut self, haul: &Haul, stopped: Option<Stopped>) -> Status {
        let unsaved = self.checkpoint.as_mut().and_then(|it| it.save(haul).err()).map(Failure::report);
        if let Some(stopped) = stopped {
            console::note(format_args!("stopped after {} soups: {}", haul.tally.soups, remedy(stopped)));
        }
        unsaved.unwrap_or(stopped.map_or(self.status, |stopped| self.status.max(stopped.into())))
    }
}

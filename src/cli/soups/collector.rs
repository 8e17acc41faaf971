//! Takes in the batches of a search in order, and keeps its checkpoint and its progress bar up to date.

use crate::cli::lock::Lock;
use crate::cli::meter::Meter;
use crate::cli::options::CheckpointOptions;
use crate::cli::outcome::{Failure, Status};
use crate::cli::{console, input, output};
use lifequery::report::text::remedy;
use lifequery::soups::{Batch, Haul, HaulError, Span, summary};
use lifequery::{Budget, Stopped};
use std::path::Path;
use std::time::{Duration, Instant};

pub fn read_haul(path: &Path, budget: &Budget) -> Result<Haul, Failure> {
    let stream = input::open(path, budget).map_err(|error| Failure::of_file(path, error))?;
    Haul::read(stream, budget).map_err(|error| match error {
        HaulError::Read(error) => input::unreadable(path, &error),
        error => Failure::of_file(path, error),
    })
}

/// The checkpoint of a search.
pub struct Keeper<'a> {
    path: &'a Path,
    interval: Duration,
    saved_at: Instant,
    _lock: Option<Lock>,
}

impl<'a> Keeper<'a> {
    /// Gives the empty `haul` what the checkpoint holds, which must be the first soups of `span`.
    pub fn open(
        options: &'a CheckpointOptions,
        haul: &mut Haul,
        span: &Span,
        budget: &Budget,
    ) -> Result<Option<Self>, Failure> {
        let Some(path) = options.checkpoint.as_deref() else { return Ok(None) };
        output::vet_place(path)?;
        let mut keeper = Self {
            path,
            interval: options.checkpoint_every,
            saved_at: Instant::now(),
            _lock: Lock::on(path)?,
        };
        if !path.exists() {
            // This shows at once whether saving works.
            return keeper.save(haul).map(|()| Some(keeper));
        }
        let found = read_haul(path, budget)?;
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
        Ok(Some(keeper))
    }

    fn save(&mut self, haul: &Haul) -> Result<(), Failure> {
        self.saved_at = Instant::now();
        output::save(self.path, |out| haul.write_json(out))
    }
}

pub struct Collector<'a> {
    pub haul: Haul,
    /// The soups that this process has added.
    done: Span,
    keeper: Option<Keeper<'a>>,
    meter: Meter,
    status: Status,
}

impl<'a> Collector<'a> {
    /// The first batch begins where `span` does.
    pub fn new(haul: Haul, span: &Span, keeper: Option<Keeper<'a>>, meter: Meter) -> Self {
        Self { haul, done: Span { count: 0, ..span.clone() }, keeper, meter, status: Status::Done }
    }

    /// Returns the longest lifespan so far.
    pub fn take(&mut self, Batch { tally, failures }: Batch<Failure>) -> u64 {
        self.status = failures.into_iter().map(Failure::report).fold(self.status, Status::max);
        summary::news(&self.haul, &tally).into_iter().for_each(console::note);
        let span = Span { first: self.done.end(), count: tally.soups, ..self.done.clone() };
        self.done.count += tally.soups;
        self.haul.add(span, tally);
        if let Some(keeper) =
            self.keeper.as_mut().filter(|keeper| keeper.saved_at.elapsed() >= keeper.interval)
        {
            // A save that fails costs no more than the time since the last one, so the search goes on.
            keeper.save(&self.haul).unwrap_or_else(Failure::warn);
        }
        self.meter.show_count(&self.done.count.into(), None);
        self.haul.tally.lifespan_to_beat()
    }

    pub fn finish(mut self, stopped: Option<Stopped>) -> (Haul, Status) {
        let unsaved =
            self.keeper.as_mut().and_then(|keeper| keeper.save(&self.haul).err()).map(Failure::report);
        if let Some(stopped) = stopped {
            console::note(format_args!("stopped after {} soups: {}", self.haul.tally.soups, remedy(stopped)));
        }
        (self.haul, unsaved.unwrap_or(stopped.map_or(self.status, |stopped| self.status.max(stopped.into()))))
    }
}

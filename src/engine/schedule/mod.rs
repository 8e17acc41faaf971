//! Chooses the next engine and the length of its jump, from measurements alone.
//!
//! Nothing here reads a clock or a table. The universe gives the schedule a `Measurement` after each attempt at a
//! jump, and answers the questions of `Survey` between turns.

mod facts;
mod length;
mod race;
#[cfg(test)]
mod tests;

pub(crate) use facts::Purpose;
pub(super) use facts::{Measurement, Outcome, Survey};
pub(super) use length::Targets;

use crate::budget::Engine;
use length::Length;
use race::Race;

/// What the jumps so far have shown about the engines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    race: Race,
    length: Length,
}

/// What to try next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Decision {
    pub engine: Engine,
    /// What is left of the engine's turn. A forced engine has no turns.
    pub seconds: Option<f64>,
    /// A jump on the quadtree may be 2 to this power generations long.
    pub longest_log2: usize,
    /// A jump on the quadtree is given up after this much work, unless it is as short as can be.
    pub work: u64,
}

impl Schedule {
    /// Starts the next turn if the last one is over. `forced` is the engine that the caller insists on.
    pub(super) fn decide(
        mut self,
        forced: Option<Engine>,
        targets: Targets,
        survey: &impl Survey,
    ) -> (Self, Decision) {
        if forced.is_none() && self.race.seconds_left() <= 0.0 {
            self.race.start_turn(survey);
        }
        let decision = Decision {
            engine: forced.unwrap_or(self.race.runner()),
            seconds: forced.is_none().then(|| self.race.seconds_left()),
            longest_log2: self.length.longest_log2(),
            work: self.length.work_left(targets),
        };
        (self, decision)
    }

    /// The schedule after an attempt at the last decision.
    pub(super) fn after(mut self, measurement: &Measurement, targets: Targets) -> Self {
        self.race.record(measurement);
        if measurement.engine != Engine::Tiles {
            self.length.record(measurement, targets);
        }
        self
    }
}

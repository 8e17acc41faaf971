//! The words of the JSON fields `fate` and `stopped`, as types.

use crate::analysis::Fate;
use crate::budget::Stopped;
use num_traits::One;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A fate without its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum FateKind {
    StillLife,
    Oscillator,
    Spaceship,
    Dies,
    Stabilises,
    Gun,
    Puffer,
    Grows,
    #[default]
    Unknown,
}

impl FateKind {
    pub fn of(fate: &Fate) -> Self {
        match fate {
            Fate::Cycle(cycle) if cycle.moves() => Self::Spaceship,
            Fate::Cycle(cycle) if cycle.period.is_one() => Self::StillLife,
            Fate::Cycle(_) => Self::Oscillator,
            Fate::Dies { .. } => Self::Dies,
            Fate::Stabilises {} => Self::Stabilises,
            Fate::Emits(engine) if engine.moves() => Self::Puffer,
            Fate::Emits(_) => Self::Gun,
            Fate::Grows(_) => Self::Grows,
            Fate::Unknown { .. } => Self::Unknown,
        }
    }
}

impl fmt::Display for FateKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// What ended a search or a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Timeout,
    MaxGens,
    MaxPopulation,
    Memory,
    Interrupted,
    /// A limit that no flag raises.
    Limit,
}

impl From<Stopped> for Cause {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Timeout => Self::Timeout,
            Stopped::GenerationLimit => Self::MaxGens,
            Stopped::PopulationLimit => Self::MaxPopulation,
            Stopped::OutOfMemory { .. } => Self::Memory,
            Stopped::Cancelled => Self::Interrupted,
            _ => Self::Limit,
        }
    }
}

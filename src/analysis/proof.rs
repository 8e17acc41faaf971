//! What a search finds: a value that says what a pattern does for ever.

use super::fate::{Cycle, Emitter, Fate, Growth};
use super::forecast::{Forecast, Trail};
use super::periodic::Ash;
use num_bigint::BigUint;
use std::sync::Arc;

/// It holds no state of an engine, so it can outlive its search. Generations count from the pattern as given.
#[derive(Clone)]
pub(crate) enum Proof {
    /// This is the first empty generation.
    Death(BigUint),
    /// The whole pattern repeats, perhaps moved.
    Cycle(Cycle),
    /// The live cells are a spaceship that never comes near a wall.
    AmongWalls(Cycle),
    Ash(Ash),
    Linear(Arc<Linear>),
    Polynomial(Growth),
}

/// A formula for ash with ships, a gun or a puffer.
pub(crate) struct Linear {
    pub forecast: Forecast,
    /// A generation of the formula from which it is known to hold.
    pub holds_from: BigUint,
    pub trails: Vec<Trail>,
    /// What leaves the trails, if there are any.
    pub emitter: Option<Emitter>,
}

impl Proof {
    pub fn fate(&self) -> Fate {
        match self {
            Self::Death(at) => Fate::Dies { at: at.clone() },
            Self::Cycle(cycle) | Self::AmongWalls(cycle) => Fate::Cycle(cycle.clone()),
            Self::Ash(ash) => ash.fate(),
            Self::Linear(linear) => linear.emitter.clone().map_or(Fate::Stabilises {}, Fate::Emits),
            Self::Polynomial(growth) => Fate::Grows(growth.clone()),
        }
    }
}

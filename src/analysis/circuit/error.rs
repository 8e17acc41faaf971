//! Why a pattern has no figures as a circuit.

use crate::analysis::object::Object;
use crate::budget::Stopped;
use crate::engine::Overflow;
use num_bigint::BigInt;
#[derive(Debug, thiserror::Error)]
pub(crate) enum CircuitError {
    #[error("a rule with {0} has no circuits")]
    Rule(&'static str),
    #[error("it has two inputs, at ({}, {}) and ({}, {}); remove one", .0[0][0], .0[0][1], .0[1][0], .0[1][1])]
    TwoInputs(Box<[[BigInt; 2]; 2]>),
    #[error("the given input is neither one small spaceship nor a Herschel")]
    NotASignal,
    #[error("it is no circuit: without its signals, it is not a still life or an oscillator")]
    NotPeriodic,
    #[error("it is no circuit: its input would have met it on the way in")]
    Obstructed,
    #[error("it is no circuit: its input passes it by")]
    Missed,
    #[error("it is no circuit: it has no input, and no glider leaves it as it was")]
    NoInput,
    /// It has the objects that are left after one signal.
    #[error("it is no circuit: up to four signals do not restore it, and one leaves {}", in_words(.0))]
    NotRestored(Vec<Object>),
    #[error(
        "there is no demonstration, since the conduit does not fit into a track of F117 conduits at this spacing"
    )]
    NoTrack,
    #[error("it is past the limits for a circuit, in its size or in the time that it takes to settle")]
    TooLarge,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

fn in_words(objects: &[Object]) -> String {
    let line = |object: &Object| format!("{} {}", object.count, object.name.unwrap_or(&object.apgcode));
    if objects.is_empty() { "nothing".into() } else { Vec::from_iter(objects.iter().map(line)).join(", ") }
}

impl From<Overflow> for CircuitError {
    fn from(_: Overflow) -> Self {
        Self::TooLarge
    }
}

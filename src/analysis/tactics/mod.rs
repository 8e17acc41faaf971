//! The ways to look for a proof. A tactic knows nothing of the others, and shares only what it has observed.

mod doubling;
mod early;
mod escape;
mod estimate;
mod estimator;
mod late;
mod linear;
mod observations;
mod parts;
mod polynomial;
mod small;
mod tactic;
mod walls;

pub(super) use observations::Observations;
pub(crate) use observations::SearchState;
pub(super) use parts::PartsTactic;
pub(super) use tactic::{Bid, Tactic};
#[cfg(test)]
pub(super) use {estimator::GrowthEstimator, polynomial::PolynomialTactic};

/// Makes a tactic, unless it does not apply to the pattern or its limits.
type Maker = fn(&Observations, &crate::budget::Budget) -> Option<Box<dyn Tactic>>;

/// The whole strategy. Each name is a value of `proved_by`. Of two tactics that have waited equally long, the earlier goes first.
pub(super) const TACTICS: &[(&str, Maker)] = &[
    ("small", small::tactic),
    ("walls", walls::tactic),
    ("early-cycle", early::tactic),
    ("doubling", doubling::tactic),
    ("late-cycle", late::tactic),
    ("linear", linear::tactic),
    ("polynomial", polynomial::tactic),
    ("parts", parts::tactic),
    ("escape", escape::tactic),
    ("estimate", estimate::tactic),
];

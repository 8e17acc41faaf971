//! Questions about a pattern. Each returns a plain result.
//!
//! `search` is the one way to a `Proof`, and its `tactics` are the ways to look for one. The questions work from that.

mod cells;
mod census;
mod circuit;
mod cycles;
mod fate;
mod find;
mod forecast;
mod growth;
mod identify;
mod object;
mod objects;
mod parts;
mod periodic;
mod proof;
mod reason;
mod rulespace;
mod run;
mod screening;
mod search;
mod small;
mod synthesis;
mod tactics;
#[cfg(test)]
mod tests;

pub use fate::{Answer, Cycle, Emitter, Escape, Fate, Growth, Source, Trend};
pub use find::{Match, Matches, Needle, NeedleError};
pub use identify::{Identity, Input, Peak, RuleRange, Stream, Symmetry, cell_periods, identify};
pub use object::Object;
pub use objects::{Part, Split, objects};
pub use reason::Reason;
pub use run::{Claim, RewindError, Session, Simulation, Verdict, check, generations, rewind, run};
pub use search::{Proved, find_fate, prove};
pub(crate) use {
    census::{CensusCache, name_in},
    circuit::{Circuit, CircuitError, Signal, circuits, demonstration},
    identify::identify_end,
    rulespace::{Find, Found, RuleSearch, matching},
    screening::screen,
    search::Search,
    small::SoupRunner,
    synthesis::{Step, Synthesis, synthesis},
    tactics::SearchState,
};

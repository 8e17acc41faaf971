//! Questions about a pattern. Each returns a plain result.

mod atlas;
mod baby_giant;
mod check;
mod course;
mod effort;
#[cfg(feature = "reports")]
mod examiner;
mod factors;
mod fate;
mod find;
mod forecast;
mod fringe;
mod gauge;
mod growth;
mod identify;
mod inquiry;
mod lookout;
mod objects;
mod parts;
mod phases;
mod rate;
mod refine;
mod repeat;
mod scout;
mod search;
mod session;
mod simulation;
mod small;
mod sorter;
mod spread;
#[cfg(test)]
mod tests;
mod walls;

pub use check::{Claim, Verdict, check};
pub use fate::{Answer, Cycle, Emitter, Fate, Growth, Source, Trend};
pub use find::{Match, Matches, Needle, NeedleError};
pub use identify::{Identity, Input, Object, Peak, RuleRange, Stream, Symmetry, cell_periods, identify};
pub use objects::{Part, Split, objects};
pub use search::find_fate;
pub(crate) use search::{Bookmark, Search};
pub use session::Session;
pub use simulation::{Simulation, generations, run};
#[cfg(feature = "reports")]
pub(crate) use {
    examiner::{Examiner, Finding},
    identify::name_in,
};

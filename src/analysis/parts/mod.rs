//! Which cells of a pattern will ever affect each other, and what periodic parts they end as.
//!
//! Every cell belongs to a *group*, which its offspring inherit. Two groups are joined when a cell does not do what it
//! would if each of them ran alone. That takes stepping every generation, but only where something is unsettled:
//!
//! - A *body* is some cells that run by themselves, because no other body is within 2 cells of its *claim*. That is a
//!   box around all that it has been.
//! - A body that repeats falls *asleep*, and costs nothing from then on. A ship's claim moves with it.
//! - Bodies whose claims meet are merged, and wake up. If all are asleep, time jumps to the next meeting.
//! - A body is taken apart again when a wide gap opens in it, or when it has not repeated for long.
//!
//! When all bodies are asleep and none will meet another, no more groups will be joined. Each body has found its own
//! period, so the period of the whole is never run through.

mod arrivals;
mod body;
mod escapes;
mod groups;
mod pieces;
mod region;
mod regions;
#[cfg(test)]
mod tests;

pub(super) use arrivals::arrivals;
pub(super) use escapes::escaping;
pub(super) use pieces::{come_from_infinity, pieces, small_ships, strays};
pub(super) use region::Region;
pub(super) use regions::Regions;

//! The *small path*: the fate of a small pattern, by running it in a `FixedGrid` until only ash is left.
//!
//! Ships are *lifted* out of the fixed grid as they leave, and then watched. What stays behind is the *rest*. The run
//! ends when the rest repeats in place and the box test shows that nothing will meet again. So every result is
//! proved, and is the one that the general search gives. Whatever is too large, too slow or endless is left to that
//! search.

mod detector;
mod laps;
mod lifted;
mod runner;
mod ship;
mod soup;
#[cfg(test)]
mod tests;

pub(crate) use runner::SoupRunner;

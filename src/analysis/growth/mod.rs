//! One proof for every pattern that grows regularly: several engines, stretchers, breeders and spacefillers.
//!
//! Seen from far away, such a pattern is a drawing that only gets larger. Its *corners* are engines, ships and the ends
//! and crossings of streams. Each corner moves along a *ray*: it comes back after its own *lap*, moved. The lines of the
//! drawing are streams and trails, and its areas are agars or empty. A line or an area repeats along the ray of each of
//! its corners.
//!
//! `guess` finds the rays, and may be wrong. `mesh` joins the corners into triangles. `proof` has the argument, and checks
//! what it needs of one far generation. docs/growth.md gives the same argument at more length.

mod chart;
mod drawing;
mod engines;
mod guess;
mod mesh;
mod proof;
mod ray;
#[cfg(test)]
mod tests;
mod verdict;
mod window;

pub(super) use guess::Guesser;
pub(super) use verdict::{Regular, try_to_prove};

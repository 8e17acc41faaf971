//! A quick proof for ash with escaping ships, for guns and for puffers: a formula for the whole future.
//!
//! Look at a pattern once a *lap* of Q generations, from a *frame* that moves with its engine, if it has
//! one. All that changes from lap to lap is then a few *fronts*: fixed sets of cells that flip, each moving
//! by its own step. A ship is a front. So is the far end of a stream, and that one leaves a *trail*.
//! With A the first view, view k is
//!
//! > W(k) = A xor, for each front D with step s, (D xor D + s xor ... xor D + (k - 1) s).
//!
//! From some lap K on, each front is out of sight of A, of the other fronts and of the trails that cross
//! its path. Its surroundings then repeat every m laps, where m exceeds 1 only if it runs along a faster
//! trail. So if the real pattern equals W(k) for k from K to K + m + 1, it does for ever: a cell far from
//! every front has the surroundings that it had a lap ago, and a cell near one has those that another cell
//! had m laps ago.
//!
//! `sampler` and `guess` only suggest a formula. `verification` is the proof.

mod afar;
mod conclusion;
mod emitter;
mod formula;
mod front;
mod guess;
mod onset;
pub(super) mod rate;
mod sampler;
#[cfg(test)]
mod tests;
mod verification;

pub(super) use conclusion::Verified;
pub(super) use emitter::Trail;
pub(super) use formula::Forecast;
pub(super) use front::folded;
pub(super) use guess::guess;
pub(super) use sampler::{INTERVAL, Sampler};
pub(super) use verification::{Comparison, Verification};

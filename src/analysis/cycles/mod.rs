//! Finds a whole pattern again in a later generation, and reduces that to its least period and its earliest start.

mod baby_giant;
mod edge_strip;
mod repeat;
mod walls;
mod witness;

pub(super) use baby_giant::{BabyGiant, STEP_WORK};
#[cfg(test)]
pub(super) use edge_strip::EdgeStrip;

pub(super) use repeat::{Repeat, moved_copy};
pub(super) use walls::{misses_walls, without_walls};
pub(super) use witness::{Witness, first_generation, state_at};

//! Parts that repeat for ever: their phases, the boxes that hold them, and the ash that they make up.

mod ash;
mod box_index;
mod meetings;
mod moving_box;
mod part;
mod phases;
#[cfg(test)]
mod tests;

pub(super) use ash::Ash;
pub(super) use box_index::BoxIndex;
pub(super) use meetings::{Meetings, MovingPart};
pub(super) use moving_box::MovingBox;
pub(super) use part::{Periodic, afford, range, union_at};
pub(super) use phases::Phases;

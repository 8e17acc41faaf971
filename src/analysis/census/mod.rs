//! Takes periodic parts apart into objects, names them, and counts them.

mod cache;
mod counts;
mod islands;
mod names;
mod partition;

pub(crate) use cache::CensusCache;
pub(super) use cache::Kind;
pub(super) use counts::Census;

pub(super) use islands::{clusters, split_objects};
#[cfg(test)]
pub(super) use names::NAMES;
pub(crate) use names::name_in;

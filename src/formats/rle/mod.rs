//! Run-length encoding: a header, then counts and symbols row by row.

mod plain;
mod read;
mod write;

pub(crate) use read::{find_header, read};
pub(crate) use write::write;

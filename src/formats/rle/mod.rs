//! Run-length encoding: a header, then counts and symbols row by row.

mod cursor;
mod plain;
mod read;
mod write;

pub(super) use cursor::{Cursor, Dialect};
pub(crate) use read::{find_header, read, rule_in_header};
pub(crate) use write::write;

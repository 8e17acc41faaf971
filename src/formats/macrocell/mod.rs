//! Golly's macrocell format: the quadtree itself, a node to a line.

mod blocks;
mod read;
mod write;

pub(crate) use read::{Reader, SIGNATURE};
pub(crate) use write::{write, write_cells, write_heading};

//! Alan Hensel's letters for the shapes that a cell's live neighbours can make.

use super::table::{MOORE, Neighbourhood};

const NW: Neighbourhood = 256;
const N: Neighbourhood = 128;
const NE: Neighbourhood = 64;
const W: Neighbourhood = 32;
const E: Neighbourhood = 8;
const SW: Neighbourhood = 4;
const S: Neighbourhood = 2;
const SE: Neighbourhood = 1;

/// Each letter's shapes, of different sizes up to 4. Larger shapes are the complements of these.
const SHAPES: [(char, &[Neighbourhood]); 13] = [
    ('a', &[NW | N, NW | N | W, NW | N | NE | W]),
    ('c', &[NW, NW | NE, NW | NE | SW, NW | NE | SW | SE]),
    ('e', &[N, N | W, N | W | E, N | W | E | S]),
    ('i', &[W | E, NW | N | NE, NW | NE | W | E]),
    ('j', &[N | NE | W, N | W | E | SW]),
    ('k', &[NW | E, N | E | SW, NW | N | E | SW]),
    ('n', &[NE | SW, NW | NE | W, NW | N | NE | SW]),
    ('q', &[N | NE | SW, N | NE | E | SW]),
    ('r', &[NW | W | E, NW | N | W | E]),
    ('t', &[NW | W | E | SW]),
    ('w', &[N | NE | W | SW]),
    ('y', &[NW | E | SW, NW | NE | E | SW]),
    ('z', &[NE | W | E | SW]),
];

pub(super) fn is_letter(symbol: char) -> bool {
    SHAPES.iter().any(|shape| shape.0 == symbol)
}

/// The letters for `count` live neighbours in alphabetical order, each with one of its orientations.
pub(super) fn shapes(count: u32) -> impl Iterator<Item = (char, Neighbourhood)> {
    SHAPES.iter().filter_map(move |&(letter, shapes)| {
        let shape = shapes.iter().find(|shape| shape.count_ones() == count.min(8 - count))?;
        Some((letter, if count > 4 { MOORE - shape } else { *shape }))
    })
}

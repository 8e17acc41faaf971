//! The values of an `Identity` that have several parts.

use crate::analysis::object::Object;
use crate::pattern::Rule;
use num_bigint::BigInt;

/// The greatest population from generation 0 to the lifespan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    /// The number of live cells.
    pub population: u64,
    /// The first generation that has so many.
    pub generation: u64,
}

/// A pattern runs the same in every rule that has all the transitions of the first of a pair, and only those of the second.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleRange {
    /// The least and the greatest isotropic rule.
    pub isotropic: [Rule; 2],
    /// The least and the greatest rule that only counts neighbours, if the pattern works in any.
    pub totalistic: Option<[Rule; 2]>,
}

/// All the ships of one kind that a gun sends along one path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stream {
    /// The ship. Its count is the number of ships that join the stream in one true period.
    pub ship: Object,
    /// The generations after which each ship is exactly where and as the one before it was, if they are evenly spaced.
    pub spacing: Option<u64>,
    /// The middle of the path, rounded down: y for east or west, x for north or south, x - y for south-east or
    /// north-west, and x + y for north-east or south-west. An oblique ship has none.
    pub lane: Option<BigInt>,
}

/// What a synthesis or a reflector starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The ships.
    pub ships: Vec<Object>,
    /// The still lifes and oscillators.
    pub targets: Vec<Object>,
    /// Whether the ships could have come from any distance without meeting a target or each other.
    pub from_infinity: bool,
    /// The cells that are neither, and would soon vanish by themselves. The values above leave them out.
    pub stray_cells: u64,
}

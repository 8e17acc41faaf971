//! Places, moves, boxes and orientations, for parts of the plane that fit machine words.

use num_bigint::BigInt;
use num_integer::gcd;
use std::ops::{Add, Mul, Neg, Sub};

/// x, then y.
pub(crate) type Cell = (i64, i64);

/// A cell, or a move. Points sort row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub y: i64,
    pub x: i64,
}

impl Point {
    pub const ZERO: Self = Self { y: 0, x: 0 };

    /// Coordinates stay below this, so that a few of them can be added.
    const LIMIT: u64 = 1 << 60;

    pub fn from_big([x, y]: [&BigInt; 2]) -> Option<Self> {
        let small = |value: &BigInt| i64::try_from(value).ok().filter(|it| it.unsigned_abs() < Self::LIMIT);
        Some(Self { x: small(x)?, y: small(y)? })
    }

    /// The steps to the eight neighbours, clockwise from the east. Opposite ones are four places apart.
    pub const WAYS: [Self; 8] = [
        Self { x: 1, y: 0 },
        Self { x: 1, y: 1 },
        Self { x: 0, y: 1 },
        Self { x: -1, y: 1 },
        Self { x: -1, y: 0 },
        Self { x: -1, y: -1 },
        Self { x: 0, y: -1 },
        Self { x: 1, y: -1 },
    ];

    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    /// The distance from the origin, in king's moves.
    pub fn length(self) -> i64 {
        self.x.abs().max(self.y.abs())
    }

    /// The cell itself and the eight that touch it.
    pub fn around(self) -> impl Iterator<Item = Self> {
        (0..9).map(move |place| self + Self { y: place / 3 - 1, x: place % 3 - 1 })
    }

    /// The shortest move, and its generations, with the velocity of this move in `generations`.
    pub fn in_lowest_terms(self, generations: u64) -> (Self, u64) {
        let divisor = gcd(gcd(self.x, self.y), generations.cast_signed());
        (Self { x: self.x / divisor, y: self.y / divisor }, generations / divisor.unsigned_abs())
    }

    pub fn axes(self) -> [i64; 2] {
        [self.x, self.y]
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { y: self.y + other.y, x: self.x + other.x }
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { y: self.y - other.y, x: self.x - other.x }
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<i64> for Point {
    type Output = Self;
    fn mul(self, times: i64) -> Self {
        Self { y: self.y * times, x: self.x * times }
    }
}

/// A rectangle, with both corners inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub first: Point,
    pub last: Point,
}

impl Area {
    pub fn united(self, other: Self) -> Self {
        Self {
            first: Point { y: self.first.y.min(other.first.y), x: self.first.x.min(other.first.x) },
            last: Point { y: self.last.y.max(other.last.y), x: self.last.x.max(other.last.x) },
        }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { first: self.first + by, last: self.last + by }
    }

    pub fn padded(self, margin: i64) -> Self {
        let margin = Point { y: margin, x: margin };
        Self { first: self.first - margin, last: self.last + margin }
    }

    pub fn has(self, cell: Point) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x) && (self.first.y..=self.last.y).contains(&cell.y)
    }

    /// Width and height.
    pub fn size(self) -> Point {
        self.last - self.first + Point { y: 1, x: 1 }
    }
}

/// The 12 rotations and reflections of the hexagonal grid, in which north-east and south-west are no neighbours.
/// Each takes a cell to its image, and the identity comes first.
pub(crate) fn hexagonal_turns() -> impl Iterator<Item = impl Fn(Point) -> Point> {
    (0..12).map(|turn| {
        move |Point { x, y }| {
            let (x, y) = if turn % 2 == 0 { (x, y) } else { (y, x) };
            let (x, y) = (0..turn / 2).fold((x, y), |(x, y), _| (x - y, x));
            Point { x, y }
        }
    })
}

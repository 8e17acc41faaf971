//! The eight rotations and reflections of the square grid.

use super::point::{Area, Point};
use std::fmt;
use std::str::FromStr;

/// A rotation or a reflection about cell (0, 0). It parses from its name, and prints as it.
///
/// | Name | (x, y) goes to | Name | (x, y) goes to |
/// | --- | --- | --- | --- |
/// | `identity` | (x, y) | `flip-x` | (-x, y) |
/// | `rotate-90` | (-y, x) | `flip-y` | (x, -y) |
/// | `rotate-180` | (-x, -y) | `swap-xy` | (y, x) |
/// | `rotate-270` | (y, -x) | `swap-xy-flip` | (-y, -x) |
///
/// ```
/// use lifequery::Orientation;
///
/// assert_eq!("rotate-90".parse(), Ok(Orientation::ALL[1]));
/// assert_eq!(Orientation::ALL[4].to_string(), "flip-x");
/// ```
// Bit 2 swaps x and y, and then bits 0 and 1 reverse them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orientation(pub(crate) u8);

/// By the bits of each orientation.
const NAMES: [&str; 8] =
    ["identity", "flip-x", "flip-y", "rotate-180", "swap-xy", "rotate-90", "rotate-270", "swap-xy-flip"];

/// A name that no [`Orientation`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{:?} is not an orientation; they are {}", .0, Orientation::ALL.map(Orientation::name).join(", "))]
pub struct OrientationError(String);

impl Orientation {
    /// All eight, in the order of the table, column by column.
    pub const ALL: [Self; 8] = [Self(0), Self(5), Self(3), Self(6), Self(1), Self(2), Self(4), Self(7)];

    pub(crate) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    /// In the order of their bits. The identity comes first, and each four are the flips of the first of them.
    pub(crate) fn by_bits() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    /// `[x, y]` with its axes swapped if they are to be, and then `reverse` applied to each that is to be reversed.
    #[inline]
    pub(crate) fn apply<T>(self, [x, y]: [T; 2], reverse: impl Fn(T) -> T) -> [T; 2] {
        let [x, y] = if self.0 & 4 == 0 { [x, y] } else { [y, x] };
        [if self.0 & 1 == 0 { x } else { reverse(x) }, if self.0 & 2 == 0 { y } else { reverse(y) }]
    }

    pub(crate) fn of_point(self, point: Point) -> Point {
        let [x, y] = self.apply(point.axes(), |along| -along);
        Point { x, y }
    }

    pub(crate) fn inverse(self) -> Self {
        // Only the two quarter turns are not their own inverses.
        if matches!(self.0, 5 | 6) { Self(11 - self.0) } else { self }
    }

    pub(crate) fn is_reflection(self) -> bool {
        self.0.count_ones() % 2 == 1
    }

    pub(crate) fn of_size(self, size: Point) -> Point {
        if self.0 & 4 == 0 { size } else { Point { y: size.x, x: size.y } }
    }

    /// Where a cell of `area` goes when the area is turned and put with its corner on the origin.
    #[inline]
    pub(crate) fn place(self, cell: Point, area: Area) -> Point {
        let (cell, last) = (cell - area.first, area.last - area.first);
        let [(x, _), (y, _)] =
            self.apply([(cell.x, last.x), (cell.y, last.y)], |(at, last)| (last - at, last));
        Point { x, y }
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Orientation {
    type Err = OrientationError;

    fn from_str(text: &str) -> Result<Self, OrientationError> {
        let named = Self::by_bits().find(|orientation| orientation.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| OrientationError(text.chars().take(40).collect()))
    }
}

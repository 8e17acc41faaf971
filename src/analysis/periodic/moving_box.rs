//! The box test, which shows when two periodic parts are too far apart to affect each other.

use crate::pattern::{Area, Point};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;
use std::ops::RangeInclusive;

/// A box that moves steadily, and holds a periodic part at every time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingBox {
    /// Where the box is at time 0.
    pub area: Area,
    pub period: u64,
    pub moved: Point,
}

impl MovingBox {
    pub fn still(area: Area) -> Self {
        Self { area, period: 1, moved: Point::ZERO }
    }

    /// `swept` is the box of all the phases of a lap that includes time 0.
    pub fn of_lap(swept: Area, period: u64, moved: Point) -> Self {
        let slack = Point { x: moved.x.abs(), y: moved.y.abs() };
        Self { area: Area { first: swept.first - slack, last: swept.last + slack }, period, moved }
    }

    /// The shortest move with this velocity, and its generations.
    pub fn velocity(&self) -> (Point, u64) {
        self.moved.in_lowest_terms(self.period)
    }

    /// The first and the last time of `from..=to` at which the two may be within 2 cells of each other, if the
    /// origin of `other` is at `apart`.
    #[inline]
    fn times<T>(&self, other: &Self, apart: [T; 2], [mut from, mut to]: [T; 2]) -> Option<[T; 2]>
    where
        T: Integer + Signed + From<i64> + Clone,
    {
        let [own, theirs] = [self, other].map(|moving_box| moving_box.period.cast_signed());
        for (axis, apart) in apart.into_iter().enumerate() {
            let along = |point: Point| T::from(point.axes()[axis]);
            let scaled = |gap: Point, slack: i64| {
                (apart.clone() + along(gap) + slack.into()) * own.into() * theirs.into()
            };
            let mut closing = along(self.moved) * theirs.into() - along(other.moved) * own.into();
            let mut near = scaled(other.area.first - self.area.last, -2);
            let mut far = scaled(other.area.last - self.area.first, 2);
            if closing.is_negative() {
                (closing, near, far) = (-closing, -far, -near);
            }
            if closing.is_positive() {
                (from, to) = (
                    from.max(Integer::div_ceil(&near, &closing)),
                    to.min(Integer::div_floor(&far, &closing)),
                );
            } else if near.is_positive() || far.is_negative() {
                return None;
            }
        }
        (from <= to).then_some([from, to])
    }

    /// The times of `during` at which the two may be within 2 cells of each other.
    pub fn encounter(&self, other: &Self, during: RangeInclusive<i64>) -> RangeInclusive<i64> {
        let times = self.times(other, [0; 2], [*during.start(), *during.end()].map(i128::from));
        times.map_or(RangeInclusive::new(0, -1), |[from, to]| from as i64..=to as i64)
    }

    /// The first time from `from` on at which they may be within 2 cells of each other, however late.
    pub fn next_meeting(&self, other: &Self, from: i64) -> Option<i128> {
        self.times(other, [0; 2], [from.into(), i128::MAX]).map(|[first, _]| first)
    }

    /// Whether they stay apart from time 0 on.
    pub fn never_meets(&self, other: &Self) -> bool {
        self.next_meeting(other, 0).is_none()
    }

    /// Like `never_meets`, for a course whose origin is at `apart`.
    pub fn never_meets_afar(&self, other: &Self, apart: [BigInt; 2]) -> bool {
        // Two velocities differ by at least one cell in the product of their periods.
        let too_late = (apart[0].abs() + apart[1].abs() + u64::MAX) * u128::MAX;
        self.times(other, apart, [BigInt::ZERO, too_late]).is_none()
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.moved * other.period.cast_signed() == other.moved * self.period.cast_signed()
    }
}

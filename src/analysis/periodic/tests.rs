//! The box test against the positions of the boxes, one generation after another.

use super::{BoxIndex, MovingBox};
use crate::naive::seeded;
use crate::pattern::{Area, Point};
use num_rational::Ratio;
use proptest::prelude::*;

/// Two boxes with these speeds that have not met by now never will.
const LAST: i64 = 2500;

fn moving_box() -> impl Strategy<Value = MovingBox> {
    ((-20..20i64, -20..20i64), (0..6i64, 0..6i64), (-2..3i64, -2..3i64), 2..7u64).prop_map(
        |(at, size, by, period)| {
            let [first, size, moved] = [at, size, by].map(|(x, y)| Point { x, y });
            MovingBox { area: Area { first, last: first + size }, period, moved }
        },
    )
}

fn are_near(boxes: [&MovingBox; 2], time: i64) -> bool {
    (0..2).all(|axis| {
        let [own, other] = boxes.map(|it| {
            [it.area.first, it.area.last]
                .map(|end| Ratio::new(it.moved.axes()[axis] * time, it.period as i64) + end.axes()[axis])
        });
        other[0] - own[1] <= 2.into() && own[0] - other[1] <= 2.into()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn boxes_meet_exactly_when_they_are_within_two_cells(one in moving_box(), other in moving_box(), from in -30..30i64) {
        let times = Vec::from_iter((from..=LAST).filter(|&time| are_near([&one, &other], time)));
        prop_assert_eq!(&Vec::from_iter(one.encounter(&other, from..=LAST)), &times);
        prop_assert_eq!(one.next_meeting(&other, from), times.first().map(|&time| time.into()));
        prop_assert_eq!(one.never_meets(&other), !(0..=LAST).any(|time| are_near([&one, &other], time)));
        let at_origin = MovingBox { area: other.area.moved(-other.area.first), ..other };
        prop_assert_eq!(one.never_meets_afar(&at_origin, other.area.first.axes().map(Into::into)), one.never_meets(&other));
    }

    #[test]
    fn the_index_finds_each_box_that_will_be_met(all in prop::collection::vec(moving_box(), 0..40), one in moving_box()) {
        let mut found = Vec::from_iter(BoxIndex::of(all.iter().copied()).meetings(one, 0));
        found.sort_unstable();
        let met = all.iter().enumerate().filter_map(|(at, other)| Some((at, one.next_meeting(other, 0)?)));
        prop_assert_eq!(found, Vec::from_iter(met));
    }
}

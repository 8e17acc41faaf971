//! Finds the claims that a course will meet, without looking at the others.
//!
//! Claims of one velocity keep their places among each other, so each velocity has an R-tree. The box test applies to
//! a whole branch of it as it does to one claim.

use super::moving_box::MovingBox;
use crate::pattern::{Area, Point};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};
use std::collections::BTreeMap;

/// The tree multiplies lengths, so its numbers are twice as wide as ours.
type Corner = [i128; 2];
/// A claim at time 0, and the number of its body.
type Entry = GeomWithData<Rectangle<Corner>, usize>;

#[derive(Default)]
pub(crate) struct BoxIndex {
    by_velocity: BTreeMap<(Point, u64), RTree<Entry>>,
}

fn entry(body: usize, area: Area) -> Entry {
    let [first, last] = [area.first, area.last].map(|corner| corner.axes().map(i128::from));
    Entry::new(Rectangle::from_corners(first, last), body)
}

/// The search of one tree.
#[derive(Clone, Copy)]
struct Query {
    moving_box: MovingBox,
    from: i64,
    until: i128,
    velocity: (Point, u64),
}

impl Query {
    fn next_meeting(&self, claim: &AABB<Corner>) -> Option<i128> {
        let [first, last] = [claim.lower(), claim.upper()].map(|[x, y]| Point { x: x as i64, y: y as i64 });
        let (moved, period) = self.velocity;
        self.moving_box
            .next_meeting(&MovingBox { area: Area { first, last }, period, moved }, self.from)
            .filter(|&time| time <= self.until)
    }
}

impl SelectionFunction<Entry> for Query {
    fn should_unpack_parent(&self, claims: &AABB<Corner>) -> bool {
        self.next_meeting(claims).is_some()
    }
}

impl BoxIndex {
    /// Body n is on course n.
    pub fn of(boxes: impl Iterator<Item = MovingBox>) -> Self {
        let mut entries = BTreeMap::<_, Vec<Entry>>::new();
        boxes.enumerate().for_each(|(body, moving_box)| {
            entries.entry(moving_box.velocity()).or_default().push(entry(body, moving_box.area))
        });
        Self {
            by_velocity: entries
                .into_iter()
                .map(|(velocity, entries)| (velocity, RTree::bulk_load(entries)))
                .collect(),
        }
    }

    pub fn insert(&mut self, body: usize, moving_box: &MovingBox) {
        self.by_velocity.entry(moving_box.velocity()).or_default().insert(entry(body, moving_box.area));
    }

    pub fn remove(&mut self, body: usize, moving_box: &MovingBox) {
        let tree = self.by_velocity.get_mut(&moving_box.velocity());
        tree.and_then(|tree| tree.remove(&entry(body, moving_box.area))).expect("the claim was entered");
    }

    /// Each body that `moving_box` may meet at time `from` or later, with the first such time.
    pub fn meetings(&self, moving_box: MovingBox, from: i64) -> impl Iterator<Item = (usize, i128)> {
        self.meetings_until(moving_box, from, i128::MAX)
    }

    /// Like `meetings`, with none after the time `until`.
    pub fn meetings_until(
        &self,
        moving_box: MovingBox,
        from: i64,
        until: i128,
    ) -> impl Iterator<Item = (usize, i128)> {
        self.by_velocity.iter().filter(|(_, tree)| tree.size() > 0).flat_map(move |(&velocity, tree)| {
            let query = Query { moving_box, from, until, velocity };
            let meeting = move |entry: &Entry| Some((entry.data, query.next_meeting(&entry.envelope())?));
            tree.locate_with_selection_function(query).filter_map(meeting)
        })
    }
}

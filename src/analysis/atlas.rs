//! Finds the claims that a course will meet, without looking at the others.
//!
//! Claims of one velocity keep their places among each other, so each velocity has an R-tree. The box test applies to
//! a whole branch of it as it does to one claim.

use super::course::Course;
use crate::pattern::{Area, Point};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};
use std::collections::BTreeMap;

/// The tree multiplies lengths, so its numbers are twice as wide as ours.
type Corner = [i128; 2];
/// A claim at time 0, and the number of its body.
type Entry = GeomWithData<Rectangle<Corner>, usize>;

#[derive(Default)]
pub(super) struct Atlas {
    by_velocity: BTreeMap<(Point, u64), RTree<Entry>>,
}

fn entry(body: usize, area: Area) -> Entry {
    let [first, last] = [area.first, area.last].map(|corner| corner.axes().map(i128::from));
    Entry::new(Rectangle::from_corners(first, last), body)
}

/// The search of one tree.
#[derive(Clone, Copy)]
struct Query {
    course: Course,
    from: i64,
    until: i128,
    velocity: (Point, u64),
}

impl Query {
    fn next_meeting(&self, claim: &AABB<Corner>) -> Option<i128> {
        let [first, last] = [claim.lower(), claim.upper()].map(|[x, y]| Point { x: x as i64, y: y as i64 });
        let (moved, period) = self.velocity;
        self.course
            .next_meeting(&Course { area: Area { first, last }, period, moved }, self.from)
            .filter(|&time| time <= self.until)
    }
}

impl SelectionFunction<Entry> for Query {
    fn should_unpack_parent(&self, claims: &AABB<Corner>) -> bool {
        self.next_meeting(claims).is_some()
    }
}

impl Atlas {
    /// Body n is on course n.
    pub fn of(courses: impl Iterator<Item = Course>) -> Self {
        let mut entries = BTreeMap::<_, Vec<Entry>>::new();
        courses.enumerate().for_each(|(body, course)| {
            entries.entry(course.velocity()).or_default().push(entry(body, course.area))
        });
        Self {
            by_velocity: entries
                .into_iter()
                .map(|(velocity, entries)| (velocity, RTree::bulk_load(entries)))
                .collect(),
        }
    }

    pub fn insert(&mut self, body: usize, course: &Course) {
        self.by_velocity.entry(course.velocity()).or_default().insert(entry(body, course.area));
    }

    pub fn remove(&mut self, body: usize, course: &Course) {
        let tree = self.by_velocity.get_mut(&course.velocity());
        tree.and_then(|tree| tree.remove(&entry(body, course.area))).expect("the claim was entered");
    }

    /// Each body that `course` may meet at time `from` or later, with the first such time.
    pub fn meetings(&self, course: Course, from: i64) -> impl Iterator<Item = (usize, i128)> {
        self.meetings_until(course, from, i128::MAX)
    }

    /// Like `meetings`, with none after the time `until`.
    pub fn meetings_until(
        &self,
        course: Course,
        from: i64,
        until: i128,
    ) -> impl Iterator<Item = (usize, i128)> {
        self.by_velocity.iter().filter(|(_, tree)| tree.size() > 0).flat_map(move |(&velocity, tree)| {
            let query = Query { course, from, until, velocity };
            let meeting = move |entry: &Entry| Some((entry.data, query.next_meeting(&entry.envelope())?));
            tree.locate_with_selection_function(query).filter_map(meeting)
        })
    }
}

//! How fast any pattern of a rule can spread in some direction.

use super::value::Rule;
use crate::pattern::point::Point;

impl Rule {
    /// The most by which the greatest `way.dot(cell)` of a pattern can grow in one generation, and in two. For Life and a
    /// diagonal, both are 1. The rule must be local.
    pub(crate) fn speed_limit(&self, way: Point) -> [i64; 2] {
        let seen = Point::ZERO.around().zip(0..).filter(|(_, place)| self.seen() >> (8 - place) & 1 == 1);
        let light = seen.map(|(cell, _)| -way.dot(cell)).max().unwrap_or(0);
        let states = match self.file() {
            Some(_) if self.highest_state > 3 => return [light, 2 * light],
            // The dying states of a Generations rule differ only in whether they are gone a generation later.
            None if !self.is_plain() => vec![0, 1, 2, self.highest_state],
            _ => Vec::from_iter(0..self.states().unwrap_or(2) as u8),
        };
        // A gain of 1 is taken to be possible, since there are many ways to it.
        [1, 2].map(|time| {
            (2..=light * time).rfind(|&gain| self.can_gain(way, gain, time, &states)).unwrap_or(1)
        })
    }

    /// Whether some cells that are all `gain` behind the origin give it a state in `time` generations, which is 1 or 2.
    fn can_gain(&self, way: Point, gain: i64, time: i64, states: &[u8]) -> bool {
        let square = (-time..=time).flat_map(|y| (-time..=time).map(move |x| Point { x, y }));
        let behind = Vec::from_iter(square.filter(|&cell| way.dot(cell) <= -gain));
        let next = |centre: Point, state_of: &dyn Fn(Point) -> u8| {
            let around = std::array::from_fn(|place| {
                state_of(centre + Point { x: place as i64 % 3 - 1, y: place as i64 / 3 - 1 })
            });
            let cells = around.iter().fold(0, |cells, &state| 2 * cells + usize::from(state != 0));
            self.outcome(Self::view(cells, Some(&around)))
        };
        (0..states.len().pow(behind.len() as u32)).any(|choice| {
            let digit = |at: usize| states[choice / states.len().pow(at as u32) % states.len()];
            let first = |cell: Point| behind.iter().position(|&it| it == cell).map_or(0, digit);
            0 != if time == 1 {
                next(Point::ZERO, &first)
            } else {
                next(Point::ZERO, &|cell| next(cell, &first))
            }
        })
    }
}

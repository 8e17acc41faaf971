//! The cells of a pattern that are furthest in some direction, without a look at the others.

use super::node::{LEAF_LEVEL, NodeId, Nodes};
use super::point::Point;
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
use ahash::AHashMap;
use std::collections::BinaryHeap;

impl Pattern {
    /// Up to `count` cells with their states, in falling order of `way.dot(cell)`. There may be fewer, or none, if the
    /// pattern is too far out or its front is too long.
    pub(crate) fn foremost(
        &self,
        way: Point,
        count: usize,
        budget: &Budget,
    ) -> Result<Vec<(Point, u8)>, Stopped> {
        const MAX_WAITING: usize = 1 << 17;
        let (tree, grain, mut found) = (self.dot_tree(), self.grain(), Vec::new());
        let Some(corner) = self.near_corner() else { return Ok(found) };
        // A square waits with the most that a cell of it could have. A cell is a square of level 0, with its state as its id.
        let square = |level: usize, corner: Point, id: u32| {
            let last = (1 << level.saturating_sub(grain.log2())) - 1;
            (way.dot(corner) + last * (way.x.max(0) + way.y.max(0)), level, corner, id)
        };
        let mut waiting = BinaryHeap::from([square(tree.root().level, corner, 1)]);
        // Along a front that is a long line, every square is as good as the best cell.
        while let Some((_, level, corner, id)) =
            waiting.pop().filter(|_| found.len() < count && waiting.len() < MAX_WAITING)
        {
            budget.spend(8)?;
            match level {
                0 => found.push((corner, id as u8)),
                LEAF_LEVEL => waiting.extend(grain.cells_of(tree.leaf(NodeId(id))).map(|([x, y], state)| {
                    square(0, corner + Point { x: x as i64, y: y as i64 }, state.into())
                })),
                _ => {
                    let children = tree
                        .quadrants(level, NodeId(id))
                        .into_iter()
                        .zip(0..)
                        .filter(|(child, _)| !child.is_empty());
                    let place =
                        |at: i64| corner + Point { x: at % 2, y: at / 2 } * (1 << (level - 1 - grain.log2()));
                    waiting.extend(children.map(|(child, at)| square(level - 1, place(at), child.0)));
                }
            }
        }
        Ok(found)
    }

    /// The greatest `way.dot(cell)` for each of `Point::WAYS`. `None` if the pattern is empty or too far out.
    pub(crate) fn octagon(&self, budget: &Budget) -> Result<Option<[i64; 8]>, Stopped> {
        let (tree, grain) = (self.dot_tree(), self.grain());
        let Some(corner) = self.near_corner() else { return Ok(None) };
        let moved =
            |edges: [i64; 8], by: Point| std::array::from_fn(|way| edges[way] + Point::WAYS[way].dot(by));
        let widest = |a: [i64; 8], b: [i64; 8]| std::array::from_fn(|way| a[way].max(b[way]));
        // Each distinct square is worked out once, after its quadrants.
        let (mut known, mut waiting) =
            (AHashMap::<(usize, u32), [i64; 8]>::new(), vec![(tree.root().level, 1)]);
        while let Some(&(level, id)) = waiting.last() {
            budget.spend(8)?;
            let edges = if level == LEAF_LEVEL {
                grain
                    .cells_of(tree.leaf(NodeId(id)))
                    .map(|([x, y], _)| moved([0; 8], Point { x: x as i64, y: y as i64 }))
                    .reduce(widest)
            } else {
                let children = || {
                    tree.quadrants(level, NodeId(id))
                        .into_iter()
                        .zip(0..)
                        .filter(|(child, _)| !child.is_empty())
                };
                if let Some((child, _)) =
                    children().find(|(child, _)| !known.contains_key(&(level - 1, child.0)))
                {
                    waiting.push((level - 1, child.0));
                    continue;
                }
                let place = |at: i64| Point { x: at % 2, y: at / 2 } * (1 << (level - 1 - grain.log2()));
                children().map(|(child, at)| moved(known[&(level - 1, child.0)], place(at))).reduce(widest)
            };
            known.insert((level, id), edges.expect("the square is not empty"));
            waiting.pop();
        }
        Ok(Some(moved(known[&(tree.root().level, 1)], corner)))
    }

    /// The corner of the tree, if all its cells fit a `Point`.
    fn near_corner(&self) -> Option<Point> {
        const MAX_LEVEL: usize = 58;
        Point::from_big(self.corner.each_ref())
            .filter(|_| !self.is_empty() && self.dot_tree().root().level <= MAX_LEVEL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(naive::seeded(100))]

        #[test]
        fn the_octagon_and_the_foremost_cells_are_those_of_the_list(soup in naive::soup(70)) {
            let (pattern, cells) = (Pattern::from_cells(soup.iter().copied()), naive::list(&soup));
            let octagon = Budget::unlimited(|budget| pattern.octagon(budget));
            for (at, way) in Point::WAYS.into_iter().enumerate() {
                let greatest = cells.iter().map(|&cell| way.dot(cell)).max();
                let first = Budget::unlimited(|budget| pattern.foremost(way, 1, budget)).pop();
                prop_assert_eq!([octagon.map(|edges| edges[at]), first.map(|cell| way.dot(cell.0))], [greatest; 2]);
            }
        }
    }
}

//! The cells of a pattern that are furthest in some direction, without a look at the others.

use super::node::{LEAF_LEVEL, NodeId, Nodes};
use super::point::Point;
use super::value::Pattern;
use crate::budget::{Budget, Stopped};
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
        const MAX_LEVEL: usize = 58;
        const MAX_WAITING: usize = 1 << 17;
        let (tree, grain, mut found) = (self.dot_tree(), self.grain(), Vec::new());
        let corner = Point::from_big(self.corner.each_ref())
            .filter(|_| !self.is_empty() && tree.root().level <= MAX_LEVEL);
        let Some(corner) = corner else { return Ok(found) };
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
}

//! Patterns laid over each other, turned, or cut to a window. All of it works on the trees, so size does not matter.

use super::grain::Grain;
use super::node::{BRANCH_LEVEL, LEAF_SIDE, Leaf, NO_QUADRANTS, NodeId, Nodes, Quadrants};
use super::orientation::Orientation;
use super::reframe::derive;
use super::value::{Bounds, Notes, Pattern};
use crate::budget::{Budget, Limits, Stopped};
use num_bigint::BigInt;
use std::ops::{BitAnd, BitOr, BitXor, Sub};
use std::sync::Arc;

/// A way to [combine](Pattern::combine) two sets of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// The cells that are in either pattern, as `|` gives them.
    Union,
    /// The cells that are in both, as `&` gives them.
    Intersection,
    /// The cells of the first that are not in the second, as `-` gives them.
    Difference,
    /// The cells that are in just one, as `^` gives them.
    ExclusiveOr,
}

impl Operation {
    fn of_bits(self, first: u32, second: u32) -> u32 {
        match self {
            Self::Union => first | second,
            Self::Intersection => first & second,
            Self::Difference => first & !second,
            Self::ExclusiveOr => first ^ second,
        }
    }

    /// Whether the result can have a live cell where only these of the two patterns have any.
    fn can_leave_cells(self, [first, second]: [bool; 2]) -> bool {
        self.of_bits(0b011 * u32::from(first), 0b110 * u32::from(second)) != 0
    }
}

impl Pattern {
    /// The cells of both patterns, as `operation` says. The result has the rule and the generation of `self`, and no name
    /// or comments. A cell that is in both keeps the state that it has in `self`. Walls or marks that come from `other`
    /// make the rule a History or Super one.
    ///
    /// It fails if the rule lacks a state that `other` would add, or if the backgrounds of two B0 rules differ. The operators
    /// `|`, `&`, `-` and `^` do the same on references, with no limits, and panic in those two cases.
    ///
    /// ```
    /// use lifequery::{Limits, Operation, Pattern};
    ///
    /// let (row, block): (Pattern, Pattern) = ("4o!".parse()?, "2o$2o!".parse()?);
    /// assert_eq!(row.combine(Operation::Union, &block, &Limits::default())?, "4o$2o!".parse()?);
    /// assert_eq!(&row - &block, "2b2o!".parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn combine(&self, operation: Operation, other: &Self, limits: &Limits) -> Result<Self, Stopped> {
        if self.rule.has_b0()
            && other.rule.has_b0()
            && self.has_live_background() != other.has_live_background()
        {
            return Err(Stopped::OppositeBackgrounds);
        }
        self.overlay(operation, other, &Budget::new(limits))
    }

    pub(crate) fn overlay(
        &self,
        operation: Operation,
        other: &Self,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let notes =
            Arc::new(Notes { had_marks: self.notes.had_marks || other.notes.had_marks, ..Notes::default() });
        if self.grain().max(other.grain()) == Grain::PLAIN {
            return Ok(Self { notes, ..self.overlay_dots(operation, other, Grain::PLAIN, budget)? });
        }
        let adds_cells = operation.can_leave_cells([false, true]);
        let rule = if adds_cells { self.rule_for_union(other)? } else { self.rule.clone() };
        let (first, second) = (self.in_rule(rule.clone(), budget)?, other.in_rule(rule, budget)?);
        let dots = first.dots().overlay_dots(operation, &second.dots(), first.grain(), budget)?;
        Ok(Self { notes, ..first.with_dots(dots, budget)? })
    }

    /// Both patterns are plain, and are the dots of cells of this `grain`.
    fn overlay_dots(
        &self,
        operation: Operation,
        other: &Self,
        grain: Grain,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        // The result keeps the grid of the larger tree, so that its nodes stay as they are.
        let base = if self.tree.bytes() >= other.tree.bytes() { self } else { other };
        let reach = |pattern: &Self| {
            let apart = [0, 1].map(|axis| (&pattern.corner[axis] - &base.corner[axis]).bits() as usize);
            pattern.tree.root().level.max(apart[0]).max(apart[1])
        };
        let level = reach(self).max(reach(other)) + 2;
        let corner = base.corner.each_ref().map(|along| along - (BigInt::from(1) << (level - 1)));
        let within = [self, other].map(|pattern| [0, 1].map(|axis| &corner[axis] - &pattern.corner[axis]));
        let (trees, within) = ([&*self.tree, &*other.tree], within.each_ref().map(<[_; 2]>::each_ref));
        // Each side of a group is the four nodes that a square of the result covers in one of the trees.
        // In a tree that has the result's grid, only the first of them matters.
        let is_aligned = [self, other].map(|pattern| pattern.corner == base.corner);
        let split = |level: usize, group: [Quadrants; 2]| {
            let sides = [0, 1].map(|side| trees[side].quarter_window(within[side], level, group[side]));
            std::array::from_fn(|quadrant| {
                let group = [0, 1].map(|side| match (sides[side][quadrant], is_aligned[side]) {
                    ([only, ..], true) => [only, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY],
                    (covered, false) => covered,
                });
                if operation.can_leave_cells(group.map(|side| side != NO_QUADRANTS)) {
                    group
                } else {
                    Default::default()
                }
            })
        };
        let in_leaf = within.map(|corner| corner.map(Leaf::offset_of));
        let leaf = |group: [Quadrants; 2]| {
            let [ours, theirs] = [0, 1].map(|side| {
                Leaf::window(&group[side].map(|id| trees[side].leaf(id)), in_leaf[side][0], in_leaf[side][1])
            });
            let [in_ours, in_theirs] = [ours, theirs].map(|leaf| grain.filled(leaf).0);
            Leaf(std::array::from_fn(|word| {
                (ours.0[word] | theirs.0[word] & !in_ours[word])
                    & operation.of_bits(in_ours[word], in_theirs[word])
            }))
        };
        let top = split(level, [0, 1].map(|side| trees[side].first_window(within[side])));
        let (builder, root) = derive(level, top, split, leaf, budget)?;
        let ([root], [dx, dy]) = builder.trim_all([root], BRANCH_LEVEL);
        let corner = [&corner[0] + BigInt::from(dx), &corner[1] + BigInt::from(dy)];
        Ok(Self { tree: builder.finish(root)?.into(), corner, ..self.clone() })
    }

    /// The pattern rotated or reflected about cell (0, 0).
    ///
    /// ```
    /// use lifequery::{Limits, Pattern};
    ///
    /// let turned = Pattern::from_cells([(3, 1)]).transform("rotate-90".parse()?, &Limits::default())?;
    /// assert_eq!(turned, Pattern::from_cells([(-1, 3)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn transform(&self, orientation: Orientation, limits: &Limits) -> Result<Self, Stopped> {
        let (tree, grain, budget) = (self.dot_tree(), self.grain(), &Budget::new(limits));
        let level = tree.root().level;
        let turn = |place: [usize; 2], side: usize| orientation.apply(place, |along| side - 1 - along);
        let split = |level: usize, id: NodeId| {
            let mut turned = NO_QUADRANTS;
            for (child, quadrant) in tree.quadrants(level, id).into_iter().zip(0..) {
                let [x, y] = turn([quadrant % 2, quadrant / 2], 2);
                turned[x + 2 * y] = child;
            }
            turned
        };
        let leaf = |id: NodeId| {
            grain.leaf_of(
                grain.cells_of(tree.leaf(id)).map(|(at, state)| (turn(at, grain.leaf_side()), state)),
            )
        };
        let (builder, root) = derive(level, split(level, NodeId(1)), split, leaf, budget)?;
        let side = BigInt::from(1) << (level - grain.log2());
        let corner = orientation.apply(self.corner.clone(), |first| 1 - first - &side);
        self.with_dots(Self::new(builder.finish(root)?, corner.map(|along| along << grain.log2())), budget)
    }

    /// The cells that are inside `window`, in their places.
    ///
    /// ```
    /// use lifequery::{Bounds, Limits, Pattern};
    ///
    /// let window = Bounds { x: 1.into(), y: 0.into(), width: 2u8.into(), height: 9u8.into() };
    /// assert_eq!("4o!".parse::<Pattern>()?.crop(&window, &Limits::default())?, "b2o!".parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn crop(&self, window: &Bounds, limits: &Limits) -> Result<Self, Stopped> {
        self.inside(window, &Budget::new(limits))
    }

    pub(crate) fn inside(&self, window: &Bounds, budget: &Budget) -> Result<Self, Stopped> {
        if let log2 @ 1.. = self.grain().log2() {
            let Bounds { x, y, width, height } = window;
            let window = Bounds { x: x << log2, y: y << log2, width: width << log2, height: height << log2 };
            return self.with_dots(self.dots().inside(&window, budget)?, budget);
        }
        let (tree, level) = (&self.tree, self.tree.root().level);
        let last = (BigInt::from(1) << level) - 1u8;
        // Left, right, top and bottom, counted from the tree's corner.
        let edges: [BigInt; 4] = std::array::from_fn(|edge| {
            let (first, length) = [(&window.x, &window.width), (&window.y, &window.height)][edge / 2];
            match (first - &self.corner[edge / 2], edge % 2) {
                (first, 0) => first.max(BigInt::ZERO),
                (first, _) => (first + BigInt::from(length.clone()) - 1u8).min(last.clone()),
            }
        });
        if edges[0] > edges[1] || edges[2] > edges[3] {
            return Ok(self.without_cells());
        }
        // A node goes with a flag for each edge that crosses it.
        let split = |level: usize, (id, crossing): (NodeId, [bool; 4])| {
            let quadrants = tree.quadrants(level, id);
            std::array::from_fn(|quadrant| {
                let is_apart =
                    |edge: usize| (quadrant >> (edge / 2) & 1 == 1) != edges[edge].bit(level as u64 - 1);
                let is_outside =
                    |edge: usize| crossing[edge] && is_apart(edge) && quadrant >> (edge / 2) & 1 == edge % 2;
                if quadrants[quadrant].is_empty() || (0..4).any(is_outside) {
                    return Default::default();
                }
                (quadrants[quadrant], std::array::from_fn(|edge| crossing[edge] && !is_apart(edge)))
            })
        };
        let in_leaf = edges.each_ref().map(Leaf::offset_of);
        let cut = |(id, crossing): (NodeId, [bool; 4])| {
            let [left, right, top, bottom] =
                std::array::from_fn(
                    |edge| if crossing[edge] { in_leaf[edge] } else { edge % 2 * (LEAF_SIDE - 1) },
                );
            let columns = u16::MAX << left & u16::MAX >> (LEAF_SIDE - 1 - right);
            let row = |y: usize| if (top..=bottom).contains(&y) { tree.leaf(id).row(y) & columns } else { 0 };
            Leaf::from_rows(std::array::from_fn(row))
        };
        let (builder, root) = derive(level, split(level, (NodeId(1), [true; 4])), split, cut, budget)?;
        Ok(Self { tree: builder.finish(root)?.into(), ..self.clone() })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident),*) => {$(
        impl $operator for &Pattern {
            type Output = Pattern;

            fn $method(self, other: Self) -> Pattern {
                let result = self.combine(Operation::$operation, other, &Limits::none());
                result.unwrap_or_else(|cause| panic!("{cause}"))
            }
        }
    )*};
}

operators!(BitOr bitor Union, BitAnd bitand Intersection, Sub sub Difference, BitXor bitxor ExclusiveOr);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive::{self, Cells};
    use crate::pattern::Rule;
    use proptest::prelude::*;

    /// Nowhere, or far beyond machine words.
    fn far() -> impl Strategy<Value = [BigInt; 2]> {
        let along = || {
            (-3..3i8, prop_oneof![Just(0usize), 60..300usize])
                .prop_map(|(times, bits)| BigInt::from(times) << bits)
        };
        [along(), along()]
    }

    fn placed(cells: &Cells, [dx, dy]: &[BigInt; 2]) -> Pattern {
        naive::pattern(cells, &Rule::LIFE).offset(dx.clone(), dy.clone())
    }

    /// The same soup with its first cell near the origin.
    fn near(soup: &Cells, (x, y): (i64, i64)) -> Cells {
        naive::moved(soup, soup.first().map_or((0, 0), |first| (x - first.0, y - first.1)))
    }

    proptest! {
        #![proptest_config(naive::seeded(150))]

        #[test]
        fn operations_are_those_of_sets(a in naive::soup(50), b in naive::soup(50), at in (-30..30i64, -30..30i64), is_near: bool, far in far()) {
            let (a, b) = if is_near { (near(&a, (0, 0)), near(&b, at)) } else { (a, b) };
            let (p, q) = (&placed(&a, &far), &placed(&b, &far));
            let results = [(p | q, &a | &b), (p & q, &a & &b), (p - q, &a - &b), (p ^ q, &a ^ &b), (&(p | q) - p, &b - &a)];
            for (result, expected) in results {
                prop_assert_eq!(naive::cells(&result.offset(-&far[0], -&far[1])), expected);
            }
        }

        #[test]
        fn patterns_that_are_far_apart_keep_their_cells(a in naive::soup(20), b in naive::soup(20), far in far()) {
            let (p, q) = (naive::pattern(&a, &Rule::LIFE), placed(&b, &far));
            let expected = std::collections::BTreeSet::from_iter(p.cells().chain(q.cells()));
            prop_assert_eq!((&p | &q).cells().collect::<std::collections::BTreeSet<_>>(), expected);
        }

        #[test]
        fn orientations_move_each_cell_as_their_names_say(cells in naive::soup(50), far in far()) {
            let matrices: [[i64; 4]; 8] = [[1, 0, 0, 1], [0, -1, 1, 0], [-1, 0, 0, -1], [0, 1, -1, 0], [-1, 0, 0, 1], [1, 0, 0, -1], [0, 1, 1, 0], [0, -1, -1, 0]];
            for (orientation, [xx, xy, yx, yy]) in Orientation::ALL.into_iter().zip(matrices) {
                let turned = placed(&cells, &far).transform(orientation, &Limits::default()).unwrap();
                let back = turned.offset(-(&far[0] * xx + &far[1] * xy), -(&far[0] * yx + &far[1] * yy));
                prop_assert_eq!(naive::cells(&back), cells.iter().map(|(x, y)| (xx * x + xy * y, yx * x + yy * y)).collect::<Cells>());
            }
        }

        #[test]
        fn a_crop_keeps_the_cells_of_its_window(cells in naive::soup(60), at in (-40..60i64, -40..60i64), size in (0..90u8, 0..90u8), far in far()) {
            let cells = near(&cells, (0, 0));
            let window = Bounds { x: &far[0] + at.0, y: &far[1] + at.1, width: size.0.into(), height: size.1.into() };
            let kept = placed(&cells, &far).crop(&window, &Limits::default()).unwrap().offset(-&far[0], -&far[1]);
            let is_inside = |(x, y): &(i64, i64)| (0..i64::from(size.0)).contains(&(x - at.0)) && (0..i64::from(size.1)).contains(&(y - at.1));
            prop_assert_eq!(naive::cells(&kept), cells.into_iter().filter(is_inside).collect::<Cells>());
        }
    }
}

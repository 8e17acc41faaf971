//! The pattern: a tree of cells with its place, its rule and its notes.

use super::grain::Grain;
use super::point::{Area, Cell, Point};
use super::raster::Raster;
use super::rule::Rule;
use super::tree::Tree;
use crate::budget::{Budget, Reservation, Stopped};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::sync::Arc;

/// A finite set of live cells on the plane, with the rule it runs in. x grows right and y grows down.
///
/// In a rule with more [states](Rule::states), every cell that is not 0 counts as live.
///
/// Cloning is cheap. Two patterns are equal when they have the same cells in the same place and the same states,
/// whatever their rules and generations. The exception is a background that flashes: while that is on, the pattern
/// equals only another whose background is on.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) tree: Arc<Tree>,
    /// The dots of all cells, unless the rule's grain is plain. Its corner is that of `tree`.
    pub(crate) mosaic: Option<Arc<Tree>>,
    /// Where the tree's top-left cell is.
    pub(crate) corner: [BigInt; 2],
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) notes: Arc<Notes>,
}

/// What a file says about its pattern.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// Its file had marks, or a History or Super rule, that the pattern has not kept.
    pub had_marks: bool,
    /// The apgcode that it was read from.
    pub apgcode: Option<String>,
    pub _memory: Option<Reservation>,
}

/// The smallest rectangle that holds every live cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost occupied column.
    pub x: BigInt,
    /// The topmost occupied row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Pattern {
    pub(crate) fn new(tree: impl Into<Arc<Tree>>, corner: [BigInt; 2]) -> Self {
        Self {
            tree: tree.into(),
            mosaic: None,
            corner,
            rule: Rule::LIFE,
            generation: BigUint::ZERO,
            notes: Arc::default(),
        }
    }

    /// The pattern with these live cells, in B3/S23. Order and repeats do not matter.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        Budget::unlimited(|budget| Self::from_list(cells.into_iter().collect(), budget))
    }

    /// The caller has reserved the memory of `cells`.
    pub(crate) fn from_list(cells: Vec<Cell>, budget: &Budget) -> Result<Self, Stopped> {
        Self::from_dots(cells, Grain::PLAIN, budget)
    }

    /// Like `from_list`. The tree's corner is that of a cell of `grain`.
    pub(super) fn from_dots(mut cells: Vec<Cell>, grain: Grain, budget: &Budget) -> Result<Self, Stopped> {
        budget.sort_by_key(&mut cells, |&(x, y)| (y, x))?;
        let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0) & -(grain.side() as i64);
        let top = cells.first().map_or(0, |cell| cell.1) & -(grain.side() as i64);
        let mut raster = Raster::new(budget);
        for &(x, y) in &cells {
            raster.add_run(y.abs_diff(top), x.abs_diff(left), x.abs_diff(left))?;
        }
        drop(cells);
        Ok(Self::new(raster.finish()?, [left.into(), top.into()]))
    }

    /// The rule that the pattern runs in.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The count that its file gave, plus the generations that it has run since.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The name that its file gave.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// The author that its file gave.
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// The comment lines of its file.
    pub fn comments(&self) -> &[String] {
        &self.notes.comments
    }

    /// Whether the pattern's cells are the dead ones among live ones, as they can be in a rule with B0.
    pub(crate) fn has_live_background(&self) -> bool {
        self.rule.has_b0() && (!self.rule.alternates() || self.generation.bit(0))
    }

    /// Whether both are on a background that has flashed on, or neither is.
    pub(crate) fn flashes_with(&self, other: &Self) -> bool {
        let is_on = |pattern: &Self| pattern.rule.alternates() && pattern.has_live_background();
        is_on(self) == is_on(other)
    }

    /// Whether there is no live cell.
    pub fn is_empty(&self) -> bool {
        self.tree.root().is_empty()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// The bounding box, or `None` for the empty pattern.
    pub fn bounds(&self) -> Option<Bounds> {
        self.tree.extent().map(|extent| self.bounds_of(extent))
    }

    /// The box with these first and last columns and rows, which count from the tree's corner.
    pub(super) fn bounds_of(&self, [[left, right], [top, bottom]]: [[BigUint; 2]; 2]) -> Bounds {
        Bounds {
            width: right - &left + 1u8,
            height: bottom - &top + 1u8,
            x: &self.corner[0] + BigInt::from(left),
            y: &self.corner[1] + BigInt::from(top),
        }
    }

    /// The bounding box, if there is one and it fits machine words.
    pub(crate) fn area(&self) -> Option<Area> {
        let Bounds { x, y, width, height } = self.bounds()?;
        let last = [&x + BigInt::from(width) - 1u8, &y + BigInt::from(height) - 1u8];
        Some(Area { first: Point::from_big([&x, &y])?, last: Point::from_big(last.each_ref())? })
    }

    /// Whether the rule's grid, if it has one, holds every live cell. Otherwise the pattern cannot run.
    ///
    /// ```
    /// let blinker = "3o!".parse::<lifequery::Pattern>()?.with_rule("B3/S23:T8,8".parse()?);
    /// assert!(blinker.fits_grid() && !blinker.offset(8, 0).fits_grid());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fits_grid(&self) -> bool {
        let Some((grid, bounds)) = self.rule.grid.and_then(|grid| Some((grid, self.bounds_with_walls()?)))
        else {
            return true;
        };
        [(bounds.x, bounds.width), (bounds.y, bounds.height)].into_iter().zip(0..).all(
            |((first, length), axis)| {
                let first = first - grid.corner()[axis];
                grid.size[axis] == 0
                    || (first >= BigInt::ZERO && first + BigInt::from(length) <= grid.size[axis].into())
            },
        )
    }

    /// The live cells as (x, y), row by row.
    pub fn cells(&self) -> impl Iterator<Item = (BigInt, BigInt)> + '_ {
        self.shared_cells()
    }

    /// Like `cells`, for an iterator that may outlive the pattern.
    pub(crate) fn shared_cells(&self) -> impl Iterator<Item = (BigInt, BigInt)> + use<> {
        Tree::cells(self.tree.clone(), self.corner[0].clone(), self.corner[1].clone())
    }

    /// The live cells, row by row, counted from the corner of a bounding box whose sides fit 64 bits.
    pub(crate) fn cells_in_box(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        let edges = self.tree.extent().unwrap_or_default();
        let [x, y] = edges.map(|[first, _]| first.iter_u64_digits().next().unwrap_or(0).wrapping_neg());
        Tree::cells(&*self.tree, x, y)
    }

    /// The pattern moved by (`dx`, `dy`).
    pub fn offset(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { corner: [&self.corner[0] + dx.into(), &self.corner[1] + dy.into()], ..self.clone() }
    }

    /// The pattern with the corner of its box at the origin, and where that corner was. Lists of cells need small
    /// coordinates, and only on a bounded grid does the place matter.
    pub(crate) fn at_origin(&self) -> (Self, [BigInt; 2]) {
        let bounds = self.bounds().filter(|_| self.rule.grid.is_none()).unwrap_or_default();
        (self.offset(-&bounds.x, -&bounds.y), [bounds.x, bounds.y])
    }

    /// Whether `other` is this pattern moved by some (dx, dy) other than (0, 0), with neither above
    /// `max` in size. The empty pattern is an offset of itself.
    pub fn is_offset(&self, other: &Pattern, max: &BigUint) -> bool {
        self.flashes_with(other)
            && Budget::unlimited(|budget| self.displacement_to(other, budget)).is_some_and(|moved| {
                if self.is_empty() { !max.is_zero() } else { is_glide(&moved, Some(max)) }
            })
    }

    /// The (dx, dy) that moves this pattern onto `other`, if there is one.
    pub(crate) fn displacement_to(
        &self,
        other: &Self,
        budget: &Budget,
    ) -> Result<Option<[BigInt; 2]>, Stopped> {
        let grain = self.grain().max(other.grain());
        if grain != Grain::PLAIN {
            let moved =
                self.dots_in(grain, budget)?.displacement_to(&other.dots_in(grain, budget)?, budget)?;
            let is_whole_cells =
                |moved: &[BigInt; 2]| moved.iter().all(|along| (along % grain.side()).is_zero());
            return Ok(moved.filter(is_whole_cells).map(|moved| moved.map(|along| along >> grain.log2())));
        }
        let (from, to) = match (self.bounds(), other.bounds()) {
            (Some(from), Some(to)) => (from, to),
            (from, to) => return Ok((from == to).then(Default::default)),
        };
        let alike = (&from.width, &from.height) == (&to.width, &to.height)
            && (self.tree == other.tree || self.tree.shape(budget)? == other.tree.shape(budget)?);
        Ok(alike.then(|| [to.x - from.x, to.y - from.y]))
    }

    /// Whether both have the same cells in the same places, with the same states.
    pub(crate) fn equals(&self, other: &Self, budget: &Budget) -> Result<bool, Stopped> {
        Ok(self.displacement_to(other, budget)?.is_some_and(|moved| !is_glide(&moved, None)))
    }
}

/// Whether `moved` is a real move, of at most `max` along each axis.
pub(crate) fn is_glide(moved: &[BigInt; 2], max: Option<&BigUint>) -> bool {
    moved.iter().any(|along| !along.is_zero())
        && max.is_none_or(|max| moved.iter().all(|along| along.magnitude() <= max))
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.flashes_with(other) && Budget::unlimited(|budget| self.equals(other, budget))
    }
}

impl Eq for Pattern {}

//! A pattern's cells with their states.
//!
//! In a rule that has more than live and dead cells, a pattern has a second tree, its *mosaic*, with the dots of every
//! cell. Its first tree then only says which cells count toward the population.

mod rule_change;
#[cfg(test)]
mod tests;

use super::grain::Grain;
use super::rule::Rule;
use super::tree::Tree;
use super::value::{Bounds, Pattern};
use crate::budget::{Budget, Reservation, Stopped};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Pattern {
    /// How many cells have each state but 0. It is `None` where the rule has no [states](Rule::states).
    ///
    /// ```
    /// let pattern: lifequery::Pattern = "x = 3, y = 1, rule = 345/2/4\nACA!".parse()?;
    /// assert_eq!(pattern.state_counts(), Some([(1, 2u8.into()), (3, 1u8.into())].into()));
    /// # Ok::<(), lifequery::ReadError>(())
    /// ```
    pub fn state_counts(&self) -> Option<BTreeMap<u8, BigUint>> {
        self.rule.states().map(|_| self.dot_tree().state_counts(self.grain()))
    }

    /// Each cell that is not 0 as (x, y, state), row by row. Walls are among them.
    ///
    /// ```
    /// let pattern: lifequery::Pattern = "x = 2, y = 1, rule = 345/2/4\n.C!".parse()?;
    /// assert_eq!(Vec::from_iter(pattern.cell_states()), [(1.into(), 0.into(), 3)]);
    /// # Ok::<(), lifequery::ReadError>(())
    /// ```
    pub fn cell_states(&self) -> impl Iterator<Item = (BigInt, BigInt, u8)> + use<> {
        Tree::states(self.dot_tree().clone(), self.grain(), self.corner[0].clone(), self.corner[1].clone())
    }

    /// Like `cell_states`, counted from the corner of `bounds_with_walls`, whose sides must fit 64 bits.
    pub(crate) fn states_in_box(&self) -> impl Iterator<Item = (u64, u64, u8)> + '_ {
        let first_cells =
            self.dot_tree().extent().unwrap_or_default().map(|[first, _]| first >> self.grain().log2());
        let [x, y] = first_cells.map(|first| first.iter_u64_digits().next().unwrap_or(0).wrapping_neg());
        Tree::states(&**self.dot_tree(), self.grain(), x, y)
    }

    /// Like [`bounds`](Self::bounds), but the box also holds the walls of a History or Super pattern.
    pub(crate) fn bounds_with_walls(&self) -> Option<Bounds> {
        let extent = self.dot_tree().extent()?;
        Some(self.bounds_of(extent.map(|ends| ends.map(|dot| dot >> self.grain().log2()))))
    }

    pub(crate) fn grain(&self) -> Grain {
        self.rule.grain()
    }

    pub(crate) fn dot_tree(&self) -> &Arc<Tree> {
        self.mosaic.as_ref().unwrap_or(&self.tree)
    }

    /// The dots, as the live cells of a plain pattern.
    pub(crate) fn dots(&self) -> Self {
        let corner = self.corner.each_ref().map(|along| along << self.grain().log2());
        Self { tree: self.dot_tree().clone(), mosaic: None, corner, rule: Rule::LIFE, ..self.clone() }
    }

    /// Like `dots`, in a grain that is no smaller than the pattern's own.
    pub(crate) fn dots_in(&self, grain: Grain, budget: &Budget) -> Result<Self, Stopped> {
        if grain == self.grain() {
            return Ok(self.dots());
        }
        let tree = Tree::recast([&**self.dot_tree()], [self.grain(), grain], |state| state, budget)?;
        Ok(Self::new(tree, self.corner.each_ref().map(|along| along << grain.log2())))
    }

    /// The reverse of `dots`. They must have the grain of `rule`, and a corner that is the corner of a cell.
    pub(crate) fn of_dots(dots: Self, rule: Rule, budget: &Budget) -> Result<Self, Stopped> {
        let (grain, is_counted) = (rule.grain(), |state: u8| rule.is_counted(state).into());
        if grain == Grain::PLAIN {
            return Ok(Self { rule, ..dots });
        }
        let tree = Tree::recast([&*dots.tree], [grain, Grain::PLAIN], is_counted, budget)?.into();
        let corner = dots.corner.map(|along| along >> grain.log2());
        Ok(Self {
            tree,
            mosaic: Some(dots.tree),
            corner,
            rule,
            generation: dots.generation,
            notes: dots.notes,
        })
    }

    /// Like `of_dots`, with this pattern's rule, generation and notes.
    pub(crate) fn with_dots(&self, dots: Self, budget: &Budget) -> Result<Self, Stopped> {
        let dots = Self { generation: self.generation.clone(), notes: self.notes.clone(), ..dots };
        Self::of_dots(dots, self.rule.clone(), budget)
    }

    /// This pattern with each state but 0 passed through `change`.
    pub(crate) fn with_states(&self, change: impl Fn(u8) -> u8, budget: &Budget) -> Result<Self, Stopped> {
        let tree = Tree::recast([&**self.dot_tree()], [self.grain(); 2], change, budget)?.into();
        self.with_dots(Self { tree, ..self.dots() }, budget)
    }

    pub(crate) fn without_cells(&self) -> Self {
        let tree = Self::from_cells([]).tree;
        Self { mosaic: self.mosaic.as_ref().map(|_| tree.clone()), tree, ..self.clone() }
    }

    /// Counts the trees toward `budget`, unless they count there already.
    pub(crate) fn reserve_in(&self, budget: &Budget) -> Result<Reservation, Stopped> {
        budget.reserve(self.mosaic.iter().chain([&self.tree]).map(|tree| tree.bytes_outside(budget)).sum())
    }
}

//! Remembers the objects of each shape, so that it is taken apart and named only once.

use super::islands::split_objects;
use crate::analysis::periodic::Periodic;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{Canonical, CellList, Point};
use ahash::AHashMap;
use std::rc::Rc;

/// With more cells than this in its shapes, the cache starts afresh. So a long search needs no more memory than a short one.
const MAX_CELLS: usize = 1 << 15;

/// What all copies of an object have in common, if they go the same way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub apgcode: String,
    pub period: u64,
    pub moved: Point,
}

impl Kind {
    /// `cells` must come back within `period` generations.
    pub fn of(universe: &mut Universe, cells: &CellList, period: u64) -> Result<Self, Stopped> {
        let (mut code, rule) = (Canonical::new(universe.rule()), universe.rule().clone());
        let object = universe
            .with_room(|budget| Periodic::within(cells, period, &rule, budget, |it| code.consider(it)))?;
        let Periodic { period, moved, .. } = object.expect("an object repeats with the whole");
        Ok(Self { apgcode: code.finish(cells.len(), period, moved != Point::ZERO), period, moved })
    }
}

#[derive(Default)]
pub(crate) struct CensusCache {
    by_shape: AHashMap<CellList, Vec<Rc<Kind>>>,
    cell_count: usize,
}

impl CensusCache {
    /// Adds the objects of `shape`, which is periodic, to `found`. If `is_object`, it is known to be just one.
    pub fn look_up(
        &mut self,
        universe: &mut Universe,
        shape: CellList,
        is_object: bool,
        found: &mut Vec<Rc<Kind>>,
    ) -> Result<(), Stopped> {
        if let Some(known) = self.by_shape.get(&shape) {
            found.extend_from_slice(known);
            return Ok(());
        }
        let before = found.len();
        if is_object {
            found.push(Kind::of(universe, &shape, u64::MAX)?.into());
        } else {
            let whole = Periodic::least(universe, &shape, u64::MAX)?;
            let (objects, _) = split_objects(universe, &whole)?;
            objects.iter().try_for_each(|object| self.look_up(universe, object.shape(), true, found))?;
        }
        if self.cell_count > MAX_CELLS {
            *self = Self::default();
        }
        self.cell_count += shape.len();
        self.by_shape.insert(shape, found[before..].to_vec());
        Ok(())
    }
}

//! Counts objects by their apgcode and their course.

use super::cache::{CensusCache, Kind};
use super::islands::split_objects;
use super::names::name_in;
use crate::analysis::object::Object;
use crate::analysis::periodic::Periodic;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{CellList, Rule};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

impl Object {
    pub(crate) fn new(Kind { apgcode, period, moved }: &Kind, count: u64, rule: &Rule) -> Self {
        Self {
            name: name_in(rule, apgcode),
            apgcode: apgcode.clone(),
            count,
            period: *period,
            dx: moved.x,
            dy: moved.y,
        }
    }
}

#[derive(Default)]
pub(crate) struct Census {
    cache: CensusCache,
    counts: BTreeMap<Rc<Kind>, u64>,
    /// Whether some object may have separate parts.
    pub has_given_up: bool,
}

impl Census {
    /// Counts the objects of `part`, and returns their cells. `apgcode` is that of all of it, if that is known.
    pub fn add(
        &mut self,
        universe: &mut Universe,
        part: &Periodic,
        apgcode: Option<&String>,
    ) -> Result<Vec<CellList>, Stopped> {
        let ((objects, is_finest), mut kinds) = (split_objects(universe, part)?, Vec::new());
        self.has_given_up |= !is_finest;
        for object in &objects {
            universe.budget().spend(4 + object.len())?;
            match apgcode.filter(|_| objects.len() == 1).cloned() {
                Some(apgcode) => kinds.push(Kind { apgcode, period: part.period, moved: part.moved }.into()),
                None => self.cache.look_up(universe, object.shape(), true, &mut kinds)?,
            }
            kinds.drain(..).for_each(|kind| *self.counts.entry(kind).or_default() += 1);
        }
        Ok(objects)
    }

    /// The most common objects come first.
    pub fn objects(&self, rule: &Rule) -> Vec<Object> {
        let mut objects =
            Vec::from_iter(self.counts.iter().map(|(kind, &count)| Object::new(kind, count, rule)));
        objects.sort_by_key(|object| Reverse(object.count));
        objects
    }
}

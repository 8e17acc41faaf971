//! Finds ships that nothing can ever catch. That proves no fate, but it answers the three questions.

use super::observations::Observations;
use super::tactic::{Bid, SIDE_WEIGHT, Tactic};
use crate::analysis::cells::view;
use crate::analysis::census::Census;
use crate::analysis::fate::Escape;
use crate::analysis::parts::escaping;
use crate::analysis::proof::Proof;
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use crate::pattern::Point;
use num_bigint::BigUint;

const FIRST_LOOK: u64 = 64;
/// Nearly every escape is clear by this generation.
const LAST_EARLY_LOOK: u64 = 1 << 16;
const LAST_LOOK: u64 = 1 << 40;

struct EscapeTactic {
    state: State,
    next_look: u64,
    /// For each of `Point::WAYS`. They are worked out on the first turn.
    speed_limits: Option<[[i64; 2]; 8]>,
}

pub(super) fn tactic(seen: &Observations, _: &Budget) -> Option<Box<dyn Tactic>> {
    let tactic = EscapeTactic { state: seen.origin().clone(), next_look: 0, speed_limits: None };
    seen.pattern.rule.is_local().then(|| Box::new(tactic) as _)
}

impl Tactic for EscapeTactic {
    /// Nearly all fates are known by then. A look at a large pattern is dear.
    fn delay(&self, seen: &Observations) -> u64 {
        (1 << 20) + 64 * seen.cell_count
    }

    /// Two directions answer all the questions.
    fn bid(&self, seen: &Observations) -> Option<Bid> {
        let is_due = self.next_look <= LAST_LOOK && BigUint::from(self.next_look) <= seen.furthest.generation;
        (is_due && seen.escapes.len() < 2)
            .then_some(if self.next_look <= LAST_EARLY_LOOK { 2 } else { SIDE_WEIGHT }.into())
    }

    fn step(&mut self, universe: &mut Universe, seen: &mut Observations) -> Result<Option<Proof>, Stopped> {
        let generation = BigUint::from(self.next_look);
        if self.state.generation < generation {
            self.state = universe.jump(&self.state, &generation)?;
            return Ok(None);
        }
        self.next_look = FIRST_LOOK.max(4 * self.next_look);
        let pattern = view(universe, &self.state)?;
        let limits =
            *self.speed_limits.get_or_insert_with(|| Point::WAYS.map(|way| pattern.rule.speed_limit(way)));
        for (way, limit) in Point::WAYS.into_iter().zip(limits) {
            for ships in escaping(universe, &pattern, way, limit)? {
                let goes_along = |known: &Escape| {
                    let moved = Point { x: known.ship.dx, y: known.ship.dy };
                    moved.in_lowest_terms(known.ship.period) == ships.moved.in_lowest_terms(ships.period)
                };
                if !seen.escapes.iter().any(goes_along) {
                    let mut census = Census::default();
                    census.add(universe, &ships, None)?;
                    let ship = census.objects(&pattern.rule).swap_remove(0);
                    seen.escapes.push(Escape { ship, clear_from: generation.clone() });
                }
            }
        }
        Ok(None)
    }
}

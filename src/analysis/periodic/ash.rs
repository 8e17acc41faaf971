//! What a pattern that stops changing is left as.

use super::part::{Periodic, union_at};
use crate::analysis::cells::{BYTES_PER_CELL, to_pattern, view, xor};
use crate::analysis::cycles::first_generation;
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::reason::Reason;
use crate::budget::{Budget, Stopped};
use crate::engine::{State, Universe};
use crate::pattern::{CellList, Pattern, Point};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};
use std::collections::BTreeMap;
use std::sync::Arc;

/// From generation `from` on, the pattern is these parts, which share no cell and never affect each other.
#[derive(Clone, Debug)]
pub(crate) struct Ash {
    /// Each has all the objects of one period and move, run back to generation 0.
    pub parts: Vec<Periodic>,
    /// If all parts have one velocity, this is the first such generation.
    pub from: i64,
    /// Otherwise the pattern was too wide for one set of coordinates, and each part has its own.
    pub is_in_place: bool,
}

impl Ash {
    /// `objects` are at generation 0, have their least periods, and keep to boxes of their own from `from` on.
    pub fn new(objects: impl Iterator<Item = Periodic>, from: i64, budget: &Budget) -> Result<Self, Stopped> {
        let (mut by_motion, mut memory) =
            (BTreeMap::<(u64, Point), Vec<CellList>>::new(), budget.reservation());
        for Periodic { cells, period, moved, .. } in objects {
            memory.grow(cells.len() * BYTES_PER_CELL)?;
            budget.spend(4 + cells.len())?;
            by_motion.entry((period, moved)).or_default().push(cells);
        }
        let memory = Some(Arc::new(memory));
        let part = |((period, moved), objects): (_, Vec<CellList>)| {
            Ok(Periodic { cells: CellList::union(&objects, budget)?, period, moved, _memory: memory.clone() })
        };
        Ok(Self {
            parts: by_motion.into_iter().map(part).collect::<Result<_, _>>()?,
            from,
            is_in_place: true,
        })
    }

    pub fn has_one_velocity(&self) -> bool {
        let velocity = |part: &Periodic| part.moved.in_lowest_terms(part.period);
        self.parts.iter().all(|part| velocity(part) == velocity(&self.parts[0]))
    }

    /// No object takes the place of another, so the least period of the whole is the least common multiple of theirs.
    pub fn fate(&self) -> Fate {
        let start = self.from.unsigned_abs().into();
        let Some(first) = self.parts.first() else { return Fate::Dies { at: start } };
        let period = self.parts.iter().fold(BigUint::one(), |all, part| all.lcm(&part.period.into()));
        let [dx, dy] = first.moved.axes().map(|along| BigInt::from(&period / first.period) * along);
        if self.has_one_velocity() {
            Fate::Cycle(Cycle { start, period, dx, dy })
        } else {
            Fate::Stabilises {}
        }
    }

    /// The pattern at a generation from `from` on. The parts must be in place.
    pub fn at(&self, universe: &mut Universe, generation: &BigInt) -> Result<Pattern, Stopped> {
        let (rule, mut by_velocity) = (universe.rule().clone(), BTreeMap::<_, Vec<CellList>>::new());
        for part in &self.parts {
            // Parts of one velocity stay near each other. Their common move is left for the whole tree to make.
            let (unit, step) = part.moved.in_lowest_terms(part.period);
            let phase = generation.mod_floor(&part.period.into()).to_i64().expect("it is below the period");
            let cells = universe.with_room(|budget| part.at(phase, &rule, budget))?;
            by_velocity
                .entry((unit, step))
                .or_default()
                .push(cells.moved(-unit * (phase / step.cast_signed())));
        }
        let mut pieces = Vec::new();
        for ((unit, step), parts) in by_velocity {
            let (steps, cells) =
                (generation.div_floor(&step.into()), CellList::union(&parts, universe.budget())?);
            pieces.push(to_pattern(universe, &cells)?.offset(&steps * unit.x, &steps * unit.y));
        }
        // By then, parts of different velocities are further apart than machine words reach.
        if generation.bits() > 256 && pieces.len() > 1 {
            let dots = Vec::from_iter(pieces.iter().map(Pattern::dots));
            return universe.with_room(|budget| {
                Pattern::of_dots(Pattern::scattered(&dots, budget)?, rule.clone(), budget)
            });
        }
        let first = pieces.pop().map_or_else(|| to_pattern(universe, &CellList::default()), Ok)?;
        pieces.iter().try_fold(first, |whole, piece| xor(universe, &whole, piece))
    }

    /// A generation from `first` on at which the pattern turns into its parts, run back. There is only one if those follow
    /// the rule from `first` on. `origin` is generation 0.
    pub fn first_generation(
        &self,
        universe: &mut Universe,
        origin: &State,
        first: i64,
    ) -> Result<i64, Reason> {
        if first >= self.from || !self.is_in_place {
            return (first >= self.from).then_some(first).ok_or(Reason::Cap);
        }
        let small = |generation: &BigUint| generation.to_i64().expect("it is not past `from`");
        let is_ash = |universe: &mut Universe, [state]: &[State; 1]| {
            let actual = view(universe, state)?;
            let expected = union_at(universe, self.parts.iter(), small(&state.generation))?;
            Ok(actual.population() == expected.len().into()
                && CellList::of(&actual, universe.budget())? == Some(expected))
        };
        let start = [universe.advance(origin, &first.unsigned_abs().into())?];
        if is_ash(universe, &start)? {
            return Ok(first);
        }
        Ok(small(&first_generation(universe, start, self.from.unsigned_abs().into(), is_ash)?))
    }
}

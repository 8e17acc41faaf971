//! Looks at a far generation, and at those after it, through a window that moves along a ray.

use super::chart::Chart;
use super::ray::{Ray, Velocity};
use crate::analysis::cells::{view, xor};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::greatest_small_divisor;
use ahash::AHashMap;
use num_bigint::BigInt;

/// A far generation.
pub(super) struct FarView {
    pub state: State,
    pub generation: i64,
    /// Where all rays start, in generation 0.
    pub origin: [BigInt; 2],
    pub view: Chart,
}

impl FarView {
    pub fn new(
        universe: &mut Universe,
        state: State,
        generation: i64,
        origin: &[BigInt; 2],
    ) -> Result<Self, Stopped> {
        let cells = view(universe, &state)?.offset(-&origin[0], -&origin[1]);
        Ok(Self { state, generation, origin: origin.clone(), view: Chart::new(cells, generation) })
    }

    /// The cells that do not have the state of the cell one lap along `ray`.
    pub fn faults(&self, universe: &mut Universe, ray: Ray) -> Result<Chart, Stopped> {
        let later = universe.advance(&self.state, &ray.lap.unsigned_abs().into())?;
        let later =
            view(universe, &later)?.offset(-&self.origin[0] - ray.moved.x, -&self.origin[1] - ray.moved.y);
        Ok(Chart::new(xor(universe, &self.view.cells, &later)?, self.generation))
    }

    /// `unit` is the shortest move that the window may take.
    pub fn window(&self, centre: Velocity, radius: f64, unit: Ray) -> Window {
        let cells = |length: f64| (length * self.generation as f64) as i64;
        let corner = [0, 1].map(|axis| &self.origin[axis] + cells(centre[axis] - radius));
        Window { first: self.state.clone(), corner, side: cells(2.0 * radius), unit }
    }
}

pub(super) struct Window {
    first: State,
    corner: [BigInt; 2],
    side: i64,
    unit: Ray,
}

/// A hash of the cells in a window, and their first column and row within it.
type Print = (u64, [Option<BigInt>; 2]);

impl Window {
    /// `state` is `moves` units after the first.
    fn print(&self, universe: &mut Universe, state: &State, moves: i64) -> Result<Print, Stopped> {
        let corner = [0, 1].map(|axis| &self.corner[axis] + (self.unit.moved * moves).axes()[axis]);
        let mut seen = state.clone();
        for (axis, first) in corner.iter().enumerate() {
            seen = universe.crop(&seen, axis, &(first + self.side), 0)?;
            seen = universe.crop(&seen, axis, first, 1)?;
        }
        let within = [0, 1].map(|axis| universe.edge(&seen, axis, 0).map(|edge| edge - &corner[axis]));
        Ok((universe.fingerprint(&seen)?, within))
    }

    fn advance(&self, universe: &mut Universe, state: &State, moves: i64) -> Result<State, Stopped> {
        universe.advance(state, &(self.unit.lap * moves).unsigned_abs().into())
    }

    /// Whether the window most likely shows the same again after `lap` generations, which are whole units.
    pub fn repeats_after(&self, universe: &mut Universe, lap: i64) -> Result<bool, Stopped> {
        let later = self.advance(universe, &self.first, lap / self.unit.lap)?;
        Ok(self.print(universe, &later, lap / self.unit.lap)? == self.print(universe, &self.first, 0)?)
    }

    /// The shortest ray along which the window repeats, if it does so after `lap` generations.
    pub fn shortened(&self, universe: &mut Universe, lap: i64) -> Result<Ray, Stopped> {
        let (moves, budget) = (lap / self.unit.lap, &universe.budget().clone());
        let times = greatest_small_divisor(moves, budget, |times| self.repeats_after(universe, lap / times))?;
        Ok(self.unit.times(moves / times))
    }

    /// The shortest ray along which the window repeats, by baby and giant steps. The search ends at a lap of `longest`,
    /// or when the budget's work has reached `work_limit`.
    pub fn find_ray(
        &self,
        universe: &mut Universe,
        longest: i64,
        work_limit: u64,
    ) -> Result<Option<Ray>, Stopped> {
        let mut babies = AHashMap::from([(self.print(universe, &self.first, 0)?, 0)]);
        let ([mut baby, mut giant], mut stride, mut reached) =
            ([self.first.clone(), self.first.clone()], 1, 0);
        while reached * self.unit.lap < longest && universe.budget().work() < work_limit {
            if reached >= 2 * stride * stride {
                for moves in stride..2 * stride {
                    baby = self.advance(universe, &baby, 1)?;
                    babies.insert(self.print(universe, &baby, moves)?, moves);
                }
                stride *= 2;
            }
            (giant, reached) = (self.advance(universe, &giant, stride)?, reached + stride);
            if let Some(moves) = babies.get(&self.print(universe, &giant, reached)?) {
                return Ok(Some(self.unit.times(reached - moves)));
            }
        }
        Ok(None)
    }
}

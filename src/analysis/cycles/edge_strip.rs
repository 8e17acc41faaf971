//! Lets one end of a large pattern stand for the whole.
//!
//! An *edge strip* is the first few rows, or columns, from a pattern's edge. A moved copy has the same edge strip, so
//! different edge strips prove that patterns differ. Nothing travels faster than a cell a generation, so the
//! edge strips of many generations follow from a slightly deeper part alone.

use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::BigInt;

/// The first edge strip is this many times shorter than its pattern.
const FIRST_DIVISOR: u8 = 64;
const WIDENING: u8 = 4;

#[derive(Clone)]
pub(crate) struct EdgeStrip {
    axis: usize,
    divisor: u8,
    depth: BigInt,
    /// The cells of the latest generation that lie before `end`.
    part: State,
    end: BigInt,
}

impl EdgeStrip {
    /// Across the longer side of `anchor`. There is none on a bounded grid, where far edges may be joined.
    pub fn first(universe: &mut Universe, anchor: &State) -> Result<Option<Self>, Stopped> {
        Self::new(universe, anchor, FIRST_DIVISOR)
    }

    /// For when this edge strip fails to tell generations apart. After the widest comes the whole pattern.
    pub fn wider(&self, universe: &mut Universe, anchor: &State) -> Result<Option<Self>, Stopped> {
        Self::new(universe, anchor, self.divisor / WIDENING)
    }

    fn new(universe: &mut Universe, anchor: &State, divisor: u8) -> Result<Option<Self>, Stopped> {
        if divisor == 1 || universe.rule().grid.is_some() {
            return Ok(None);
        }
        let edges =
            [0, 1].map(|axis| [0, 1].map(|side| universe.edge(anchor, axis, side).unwrap_or_default()));
        let lengths = edges.each_ref().map(|[first, last]| last - first);
        let axis = usize::from(lengths[1] > lengths[0]);
        let end = edges[axis][0].clone();
        let part = universe.crop(anchor, axis, &end, 0)?;
        Ok(Some(Self { axis, divisor, depth: &lengths[axis] / divisor + 1, part, end }))
    }

    /// The fingerprint of the edge strip of a state that is not empty.
    pub fn print(&self, universe: &mut Universe, state: &State) -> Result<u64, Stopped> {
        let end = universe.edge(state, self.axis, 0).unwrap_or_default() + &self.depth;
        let strip = universe.crop(state, self.axis, &end, 0)?;
        universe.fingerprint(&strip)
    }

    /// The fingerprint of the next generation's edge strip, unless the edge has jumped out of sight.
    pub fn next_print(&mut self, universe: &mut Universe, anchor: &State) -> Result<Option<u64>, Stopped> {
        self.advance(universe, 1u8.into())?;
        if !self.holds_strip(universe) {
            // Enough to last as long again, even if the edge retreats at the speed of light.
            let age = BigInt::from(&self.part.generation - &anchor.generation);
            self.end = universe.edge(anchor, self.axis, 0).unwrap_or_default() + &self.depth * 2 + &age * 4;
            self.part = universe.crop(anchor, self.axis, &self.end, 0)?;
            self.advance(universe, age)?;
        }
        self.holds_strip(universe).then(|| self.print(universe, &self.part)).transpose()
    }

    fn advance(&mut self, universe: &mut Universe, generations: BigInt) -> Result<(), Stopped> {
        let later = universe.advance(&self.part, generations.magnitude())?;
        self.end -= generations;
        self.part = universe.crop(&later, self.axis, &self.end, 0)?;
        Ok(())
    }

    fn holds_strip(&self, universe: &Universe) -> bool {
        universe.edge(&self.part, self.axis, 0).is_some_and(|edge| edge + &self.depth <= self.end)
    }
}

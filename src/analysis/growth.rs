//! How a pattern's box and population grow, from one look each time its generation doubles.

use super::effort::view;
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The exponent is the slope over this many doublings.
const DOUBLINGS: usize = 4;

pub(super) struct Growth {
    next_look: BigUint,
    widest: BigUint,
    /// The logarithms of the generation and of the greatest population so far.
    history: Vec<[f64; 2]>,
    /// Whether the box has just outgrown all earlier ones, as it does again and again when ships escape.
    pub is_spreading: bool,
}

fn side(pattern: &Pattern) -> BigUint {
    pattern.bounds().map(|bounds| bounds.width.max(bounds.height)).unwrap_or_default()
}

fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(0.0).max(1.0).log2() + dropped as f64
}

impl Growth {
    pub fn new(pattern: &Pattern) -> Self {
        let widest = side(pattern);
        // No box grows by a quarter sooner, and a look at a large pattern is dear.
        Self { next_look: &widest / 8u8, widest, history: Vec::new(), is_spreading: false }
    }

    pub fn observe(&mut self, universe: &mut Universe, state: &State) -> Result<(), Stopped> {
        if state.generation < self.next_look {
            return Ok(());
        }
        let pattern = view(universe, state)?;
        let (side, earlier) = (side(&pattern), self.history.last().map_or(0.0, |look| look[1]));
        self.is_spreading = side > &self.widest * 5u8 / 4u8 + 8u8;
        self.widest = side.max(std::mem::take(&mut self.widest));
        self.history.push([log2(&state.generation), log2(&pattern.population()).max(earlier)]);
        self.next_look = &state.generation * 2u8;
        Ok(())
    }

    /// An estimate: near 0 for a bounded population, 1 for linear growth and 2 for quadratic growth.
    pub fn exponent(&self) -> Option<f64> {
        let [first, .., last] = self.history.last_chunk::<{ DOUBLINGS + 1 }>()?;
        Some((last[1] - first[1]) / (last[0] - first[0]))
    }
}

//! A proved return of some state, and the way from it to the least period.

use crate::budget::Stopped;
use crate::engine::{State, Universe};
use crate::pattern::greatest_divisor;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

/// `first` comes back `generations` later, moved by `moved`.
pub(crate) struct Repeat {
    pub first: State,
    pub generations: BigUint,
    pub moved: [BigInt; 2],
}

impl Repeat {
    /// Compares nodes, so a fingerprint that matched by chance ends here.
    pub fn confirm(universe: &mut Universe, first: State, later: &State) -> Result<Option<Self>, Stopped> {
        let generations = &later.generation - &first.generation;
        Ok(moved_copy(universe, &first, later)?.map(|moved| Self { first, generations, moved }))
    }

    /// Reduces the repeat to the least one, or to any shorter one if `any`. Periods up to `ruled_out` are not tried. Returns
    /// whether there was a shorter one.
    pub fn shorten(
        &mut self,
        universe: &mut Universe,
        ruled_out: &BigUint,
        any: bool,
    ) -> Result<bool, Stopped> {
        // A shorter repeat is n/k generations and (dx, dy)/k cells, so k divides all three.
        let common =
            self.moved.iter().fold(self.generations.clone(), |all, along| all.gcd(along.magnitude()));
        let times = greatest_divisor(&common, any, &universe.budget().clone(), |times| {
            let period = &self.generations / times;
            let later = (period > *ruled_out).then(|| universe.advance(&self.first, &period)).transpose()?;
            later.map_or(Ok(false), |later| Ok(moved_copy(universe, &self.first, &later)?.is_some()))
        })?;
        self.generations /= &times;
        self.moved.iter_mut().for_each(|along| *along /= BigInt::from(times.clone()));
        Ok(!times.is_one())
    }
}

/// Like `Universe::displacement`, but quick when the answer is no.
pub(crate) fn moved_copy(
    universe: &mut Universe,
    from: &State,
    to: &State,
) -> Result<Option<[BigInt; 2]>, Stopped> {
    if universe.fingerprint(from)? == universe.fingerprint(to)? {
        universe.displacement(from, to)
    } else {
        Ok(None)
    }
}

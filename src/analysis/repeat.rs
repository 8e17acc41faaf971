//! A proved return of some state, and the way from it to the least period.

use super::factors::{Factor, easy_factors, split};
use crate::budget::Stopped;
use crate::engine::{State, Universe};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;
use std::collections::VecDeque;

/// `first` comes back `generations` later, moved by `moved`.
pub(super) struct Repeat {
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

    /// A shorter repeat is n/k generations and (dx, dy)/k cells, so k divides this.
    fn common_divisor(&self) -> BigUint {
        self.moved.iter().fold(self.generations.clone(), |divisor, along| divisor.gcd(along.magnitude()))
    }

    /// Drops each prime factor while the repeat holds, or until the first drop if `once`. Periods up to
    /// `ruled_out` are not tried. Returns whether any factor was dropped.
    pub fn shorten(
        &mut self,
        universe: &mut Universe,
        ruled_out: &BigUint,
        once: bool,
    ) -> Result<bool, Stopped> {
        let (mut factors, mut shortened) = (VecDeque::from(easy_factors(&self.common_divisor())), false);
        while let Some(Factor { value, is_prime }) = factors.pop_front() {
            while self.common_divisor().is_multiple_of(&value) && &(&self.generations / &value) > ruled_out {
                let later = universe.advance(&self.first, &(&self.generations / &value))?;
                let Some(moved) = moved_copy(universe, &self.first, &later)? else { break };
                (self.generations, self.moved, shortened) = (&self.generations / &value, moved, true);
                if once {
                    return Ok(true);
                }
            }
            // A large factor can usually be dropped whole, so it is split only when all else has been tried.
            match value.gcd(&self.common_divisor()) {
                left if is_prime || left.is_one() => {}
                left if left != value => factors.extend(easy_factors(&left)),
                _ if factors.iter().any(|other| other.is_prime) => {
                    factors.push_back(Factor { value, is_prime })
                }
                _ => factors.extend(split(&value, universe.budget())?),
            }
        }
        Ok(shortened)
    }
}

/// Like `Universe::displacement`, but quick when the answer is no.
pub(super) fn moved_copy(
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

//! Splits a period into factors, no further than is asked for, since a large one may take for ever.

use crate::budget::{Budget, Stopped};
use num_bigint::BigUint;
use num_integer::Integer;
use num_prime::PrimalityTestConfig;
use num_prime::nt_funcs::{factorize64, is_prime, primes};
use num_traits::{One, ToPrimitive, Zero};
use std::collections::VecDeque;

/// Past this size, even a primality test takes too long to be worth it.
const MAX_BITS_TO_SPLIT: u64 = 2048;
const TRIAL_DIVISION_LIMIT: u64 = 1 << 16;

/// A divisor of some number.
pub(crate) struct Factor {
    pub value: BigUint,
    pub is_prime: bool,
}

/// Factors of `number`, which is at least 1, that together have all its primes. Those that are not prime come first.
pub(crate) fn easy_factors(number: &BigUint) -> Vec<Factor> {
    let (mut rest, mut small_primes) = (number.clone(), Vec::new());
    if rest.to_u64().is_none() {
        // Periods often hold a large power of two, which a shift takes out at once.
        if let Some(twos @ 1..) = rest.trailing_zeros() {
            rest >>= twos;
            small_primes.push(2);
        }
        for prime in primes(TRIAL_DIVISION_LIMIT) {
            while (&rest % prime).is_zero() {
                rest /= prime;
                small_primes.push(prime);
            }
        }
    }
    small_primes.extend(rest.to_u64().into_iter().flat_map(|rest| factorize64(rest).into_keys()));
    small_primes.dedup();
    let large = rest.to_u64().is_none().then(|| Factor {
        is_prime: rest.bits() <= MAX_BITS_TO_SPLIT
            && is_prime(&rest, Some(PrimalityTestConfig::strict())).probably(),
        value: rest,
    });
    large
        .into_iter()
        .chain(small_primes.into_iter().map(|prime| Factor { value: prime.into(), is_prime: true }))
        .collect()
}

/// Smaller factors that together have all the primes of `composite`, by Pollard's rho method in Brent's form.
/// The time grows with the square root of its least prime.
fn split(composite: &BigUint, budget: &Budget) -> Result<Vec<Factor>, Stopped> {
    const STEPS_PER_GCD: u64 = 64;
    if composite.bits() > MAX_BITS_TO_SPLIT {
        return Err(Stopped::Unfactored);
    }
    let work_per_step = 8 + (composite.bits() / 64).pow(2) as usize / 8;
    for offset in 1u32.. {
        let next = |value: &BigUint| (value * value + offset) % composite;
        let (mut anchor, mut runner) = (BigUint::from(2u8), BigUint::from(2u8));
        for round in 1u64.. {
            budget.spend(STEPS_PER_GCD as usize * work_per_step)?;
            let mut product = BigUint::one();
            for _ in 0..STEPS_PER_GCD {
                runner = next(&runner);
                product = product * (composite + &runner - &anchor) % composite;
            }
            match product.gcd(composite) {
                // All its primes turned up at once, so it takes another sequence.
                divisor if divisor == *composite => break,
                divisor if !divisor.is_one() => {
                    return Ok([composite / &divisor, divisor].iter().flat_map(easy_factors).collect());
                }
                _ if round.is_power_of_two() => anchor.clone_from(&runner),
                _ => {}
            }
        }
    }
    Err(Stopped::Unfactored)
}

/// The greatest divisor of `number` that `holds`. Those that hold must be exactly the divisors of that one, as they are when
/// `holds` asks whether something repeats so many times sooner. If `any`, the first one above 1 will do.
pub(crate) fn greatest_divisor(
    number: &BigUint,
    any: bool,
    budget: &Budget,
    mut holds: impl FnMut(&BigUint) -> Result<bool, Stopped>,
) -> Result<BigUint, Stopped> {
    let (mut factors, mut divisor, mut rest) =
        (VecDeque::from(easy_factors(number)), BigUint::one(), number.clone());
    while let Some(Factor { value, is_prime }) = factors.pop_front() {
        while rest.is_multiple_of(&value) && holds(&(&divisor * &value))? {
            (divisor, rest) = (divisor * &value, rest / &value);
            if any {
                return Ok(divisor);
            }
        }
        // A large factor can usually be taken whole, so it is split only when all else has been tried.
        match value.gcd(&rest) {
            left if is_prime || left.is_one() => {}
            left if left != value => factors.extend(easy_factors(&left)),
            _ if factors.iter().any(|other| other.is_prime) => factors.push_back(Factor { value, is_prime }),
            _ => factors.extend(split(&value, budget)?),
        }
    }
    Ok(divisor)
}

/// Like `greatest_divisor`, for a number that fits a machine word.
pub(crate) fn greatest_small_divisor(
    number: i64,
    budget: &Budget,
    mut holds: impl FnMut(i64) -> Result<bool, Stopped>,
) -> Result<i64, Stopped> {
    let small = |divisor: &BigUint| divisor.to_i64().expect("it divides the number");
    greatest_divisor(&number.unsigned_abs().into(), false, budget, |it| holds(small(it))).map(|it| small(&it))
}

/// The least common multiple of `numbers`, unless it is more than `most`.
pub(crate) fn lcm_up_to<T: Integer + Copy>(mut numbers: impl Iterator<Item = T>, most: T) -> Option<T> {
    // A number is tested by itself first, so that the multiple cannot overflow.
    numbers.try_fold(T::one(), |all, number| {
        (number <= most).then(|| all.lcm(&number)).filter(|&all| all <= most)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::parse_count;

    #[test]
    fn a_strong_pseudoprime_is_not_taken_for_a_prime() {
        // It passes the Miller-Rabin test for every prime base up to 41.
        let factors = easy_factors(&parse_count("1287836182261*2575672364521").unwrap());
        assert!(factors.iter().all(|factor| !factor.is_prime));
    }

    #[test]
    fn splitting_ends_in_the_primes() {
        let mut pending =
            easy_factors(&parse_count("2^70*3*1000003^2*1000033*998244353*4294967311").unwrap());
        let mut found = std::collections::BTreeSet::new();
        while let Some(Factor { value, is_prime }) = pending.pop() {
            match is_prime {
                true => _ = found.insert(value.to_u64().unwrap()),
                false => pending.extend(Budget::unlimited(|budget| split(&value, budget))),
            }
        }
        assert_eq!(found, [2, 3, 1000003, 1000033, 998244353, 4294967311].into());
    }
}

//! The prime factors of a period, with bounded effort.

use num_bigint::BigUint;
use num_prime::nt_funcs::{factorize64, factors, primes};
use num_traits::{ToPrimitive, Zero};

pub(super) struct Factors {
    /// Distinct.
    pub primes: Vec<BigUint>,
    /// What is left when all of `primes` are divided out, if that could not be split.
    pub rest: Option<BigUint>,
}

/// `number` is at least 1.
pub(super) fn prime_factors(number: &BigUint) -> Factors {
    // Past this size, even a primality test takes too long to be worth it.
    const MOST_BITS_TO_SPLIT: u64 = 2048;
    const TRIAL_LIMIT: u64 = 1 << 16;
    if let Some(small) = number.to_u64() {
        return Factors { primes: factorize64(small).into_keys().map(BigUint::from).collect(), rest: None };
    }
    let (mut found, mut rest) = (Vec::new(), number.clone());
    let mut divide_out = |prime: BigUint, rest: &mut BigUint| {
        if (&*rest % &prime).is_zero() {
            while (&*rest % &prime).is_zero() {
                *rest /= &prime;
            }
            found.push(prime);
        }
    };
    primes(TRIAL_LIMIT).into_iter().for_each(|prime| divide_out(prime.into(), &mut rest));
    if rest.bits() <= MOST_BITS_TO_SPLIT {
        let large_primes: Vec<BigUint> = match rest.to_u64() {
            Some(small) => factorize64(small).into_keys().map(BigUint::from).collect(),
            None => factors(rest.clone(), None).0.into_keys().collect(),
        };
        large_primes.into_iter().for_each(|prime| divide_out(prime, &mut rest));
    }
    Factors { primes: found, rest: (rest.bits() > 1).then_some(rest) }
}

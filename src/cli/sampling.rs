//! Which generations of a run get a row.

use crate::BigUint;
use crate::report::text::log2;
use num_integer::Integer;
use num_traits::One;

pub enum Spacing {
    /// The start, each multiple of this, and the end.
    Every(BigUint),
    /// This many rows, the last at the end.
    Even(u64),
    /// This many rows from 1 to the end, each about a constant times the one before.
    Logarithmic(u64),
}

pub struct Sampling {
    pub first: BigUint,
    pub total: BigUint,
    pub spacing: Spacing,
}

impl Sampling {
    /// The generation of the row after the one at `previous`, or of the first row.
    pub fn after(&self, previous: Option<&BigUint>) -> Option<BigUint> {
        let from =
            previous.filter(|&previous| *previous >= self.first).map(|previous| previous - &self.first + 1u8);
        let from = from.unwrap_or_default();
        if from > self.total {
            return None;
        }
        let offset = match self.spacing {
            Spacing::Every(ref interval) => from.next_multiple_of(interval),
            Spacing::Even(count) => {
                first_from(&from, count, |row| (&self.total * row).div_ceil(&count.into()))
            }
            Spacing::Logarithmic(count) => first_from(&from, count, |row| self.logarithmic(row, count)),
        };
        Some(&self.first + offset.min(self.total.clone()))
    }

    /// Where rounding would repeat a generation, rows move up by one instead, so that none is lost.
    fn logarithmic(&self, row: u64, count: u64) -> BigUint {
        if row == count || self.total <= BigUint::one() {
            return self.total.clone();
        }
        let step_bits = log2(&self.total) / (count - 1) as f64;
        let bits = step_bits * (row - 1) as f64;
        let whole = |value: f64| Some(value.round()).filter(|whole| (whole - value).abs() < 1e-9);
        let generation = match (whole(bits), whole(bits * std::f64::consts::LOG10_2)) {
            (Some(bits), _) => BigUint::one() << bits as u64,
            (_, Some(digits)) => BigUint::from(10u8).pow(digits as u32),
            // Each set bit costs a jump, so a large generation keeps only enough to tell it from the next.
            _ => {
                let kept = if bits < 32.0 { 32.0 } else { (4.0 - step_bits.log2()).clamp(4.0, 52.0) };
                let zeros = (bits - kept).max(0.0).floor();
                BigUint::from((bits - zeros).exp2().round() as u64) << zeros as u64
            }
        };
        generation.max(row.into())
    }
}

/// The first of `offset(1)`, ..., `offset(count)`, which ascend, that is at least `from`; else the last.
fn first_from(from: &BigUint, count: u64, offset: impl Fn(u64) -> BigUint) -> BigUint {
    let (mut low, mut high) = (1, count);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if offset(middle) < *from { (middle + 1, high) } else { (low, middle) };
    }
    offset(low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse_count;

    fn rows(first: u8, total: &str, spacing: Spacing) -> Vec<BigUint> {
        let sampling = Sampling { first: first.into(), total: parse_count(total).unwrap(), spacing };
        std::iter::successors(sampling.after(None), |row| sampling.after(Some(row))).collect()
    }

    #[test]
    fn rows_ascend_and_end_at_the_goal() {
        let cases = [
            (rows(5, "10", Spacing::Every(4u8.into())), "5 9 13 15"),
            (rows(0, "0", Spacing::Every(4u8.into())), "0"),
            (rows(0, "100", Spacing::Even(4)), "25 50 75 100"),
            (rows(0, "2", Spacing::Even(5)), "1 2"),
            (rows(7, "0", Spacing::Even(1)), "7"),
            (rows(0, "1e60", Spacing::Logarithmic(4)), "1 1e20 1e40 1e60"),
            (rows(0, "2^9000", Spacing::Logarithmic(4)), "1 2^3000 2^6000 2^9000"),
            (rows(0, "10", Spacing::Logarithmic(8)), "1 2 3 4 5 6 7 10"),
            (rows(0, "3", Spacing::Logarithmic(8)), "1 2 3"),
            (rows(0, "1000", Spacing::Logarithmic(3)), "1 32 1000"),
        ];
        for (rows, expected) in cases {
            assert_eq!(rows, expected.split(' ').map(|row| parse_count(row).unwrap()).collect::<Vec<_>>());
        }
    }
}

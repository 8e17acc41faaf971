//! Which soups a search has run.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::path::Path;

/// The soups whose ids are `seed` followed by `count` numbers from `first` on. For the patterns of a file, `seed`
/// is the file's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub seed: String,
    pub first: u64,
    pub count: u64,
    /// For a file, a hash of its first patterns, which tells it under any other name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} to {}", self.id(self.first), self.id(self.end().saturating_sub(1)))
    }
}

impl Span {
    pub fn new(seed: impl Into<String>, first: u64, count: u64) -> Self {
        Self { seed: seed.into(), first, count, digest: None }
    }

    pub(super) fn is_of_same_file(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|span| Path::new(".").join(&span.seed));
        own == theirs || (self.digest.is_some() && self.digest == other.digest)
    }

    pub fn id(&self, number: u64) -> String {
        format!("{}{number}", self.seed)
    }

    pub fn end(&self) -> u64 {
        self.first.saturating_add(self.count)
    }

    /// Part `index`, from 0, of `parts` nearly equal ones.
    pub fn shard(&self, index: u32, parts: u32) -> Self {
        let before = |index: u32| (u128::from(self.count) * u128::from(index) / u128::from(parts)) as u64;
        Self::new(&self.seed, self.first + before(index), before(index + 1) - before(index))
    }

    fn numbers(&self) -> Range<u128> {
        self.first.into()..self.end().into()
    }

    /// An id that both have. Soup 15 of the seed `run` is also soup 5 of the seed `run1`.
    pub(super) fn shared_id(&self, other: &Self) -> Option<String> {
        let common = |a: Range<u128>, b: Range<u128>| {
            Some(a.start.max(b.start)..a.end.min(b.end)).filter(|it| !it.is_empty())
        };
        let [short, long] = if self.seed.len() <= other.seed.len() { [self, other] } else { [other, self] };
        let digits = long.seed.strip_prefix(&short.seed)?;
        let numbers = if digits.is_empty() {
            common(short.numbers(), long.numbers())?
        } else {
            let leading =
                digits.parse::<u64>().ok().filter(|number| *number > 0 && number.to_string() == digits)?;
            (1..20).find_map(|length| {
                let (least, power) =
                    (if length == 1 { 0 } else { 10u128.pow(length - 1) }, 10u128.pow(length));
                let (Range { start, end }, shift) =
                    (common(long.numbers(), least..power)?, u128::from(leading) * power);
                common(short.numbers(), shift + start..shift + end)
            })?
        };
        Some(format!("{}{}", short.seed, numbers.start))
    }
}

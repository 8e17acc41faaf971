//! What some soups left. Adding tallies gives the same in any order and any grouping.

use crate::analysis::Identity;
use crate::report::fate::FateFields;
use crate::report::kinds::FateKind;
use crate::report::{Number, number};
use ahash::AHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_SAMPLES: usize = 10;

#[derive(Clone, Default)]
pub struct Tally {
    pub soups: u64,
    pub(super) objects: AHashMap<String, Occurrences>,
    pub(super) growing: Vec<Growing>,
    pub(super) undecided: Vec<String>,
    /// For undecided soups, an estimate of e if the population grows like t^e.
    pub(super) estimates: BTreeMap<String, f64>,
    pub(super) longest: Option<Longest>,
}

#[derive(Clone, Default)]
pub(super) struct Occurrences {
    pub count: u64,
    /// The ids of the first soups that leave the object.
    pub samples: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Growing {
    pub id: String,
    pub fate: FateKind,
    pub period: Option<Number>,
    pub dx: Option<Number>,
    pub dy: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linear_code: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Longest {
    pub id: String,
    pub lifespan: Number,
}

/// Sorts numbers, and ids that differ only in their number, by that number.
fn in_order(text: &str) -> (usize, &str) {
    (text.len(), text)
}

impl Tally {
    /// A later soup matters to `longest` only if its lifespan is greater than this.
    pub fn lifespan_to_beat(&self) -> u64 {
        self.longest.as_ref().map_or(0, |longest| longest.lifespan.as_str().parse().unwrap_or(u64::MAX))
    }

    /// The soup must come after those that are here already. An apgcode may come more than once in its `census`.
    pub(super) fn add_settled<'a>(&mut self, id: &str, census: impl Iterator<Item = (&'a str, u64)>) {
        self.soups += 1;
        for (apgcode, count) in census {
            let seen = match self.objects.get_mut(apgcode) {
                Some(seen) => seen,
                None => self.objects.entry(apgcode.into()).or_default(),
            };
            seen.count += count;
            if seen.samples.len() < MAX_SAMPLES && seen.samples.last().is_none_or(|last| last != id) {
                seen.samples.push(id.into());
            }
        }
    }

    /// Like `add_settled`, for a soup with any fate. One that was given up has no `identity`.
    pub(super) fn add_identified(&mut self, id: &str, identity: Option<&Identity>, exponent: Option<f64>) {
        match identity {
            Some(Identity { census: Some(census), lifespan: Some(lifespan), .. }) => {
                self.add_settled(id, census.iter().map(|object| (&*object.apgcode, object.count)));
                return self.consider(Some(Longest { id: id.into(), lifespan: number(lifespan) }));
            }
            Some(Identity { fate, linear_code, .. }) if fate.growth().is_some() => {
                let FateFields { fate, period, dx, dy, .. } = FateFields::new(fate);
                self.growing.push(Growing {
                    id: id.into(),
                    fate,
                    period,
                    dx,
                    dy,
                    linear_code: linear_code.clone(),
                });
            }
            _ => {
                self.undecided.push(id.into());
                self.estimates.extend(exponent.map(|exponent| (id.into(), (exponent * 10.0).round() / 10.0)));
            }
        }
        self.soups += 1;
    }

    /// Of two soups with one lifespan, the earlier wins.
    fn consider(&mut self, rival: Option<Longest>) {
        self.longest = self.longest.take().into_iter().chain(rival).min_by(|a, b| {
            let longer_first = in_order(b.lifespan.as_str()).cmp(&in_order(a.lifespan.as_str()));
            longer_first.then(in_order(&a.id).cmp(&in_order(&b.id)))
        });
    }

    /// The two must have no soup in common.
    pub fn add(&mut self, other: Self) {
        self.soups = self.soups.saturating_add(other.soups);
        for (apgcode, Occurrences { count, samples }) in other.objects {
            let seen = self.objects.entry(apgcode).or_default();
            seen.count = seen.count.saturating_add(count);
            merge(&mut seen.samples, samples, |id| id);
            seen.samples.truncate(MAX_SAMPLES);
        }
        merge(&mut self.growing, other.growing, |soup| &soup.id);
        merge(&mut self.undecided, other.undecided, |id| id);
        self.estimates.extend(other.estimates);
        self.consider(other.longest);
    }
}

/// Both lists are in the order of their ids. Mostly the new items all come later, and then this is quick.
fn merge<T>(items: &mut Vec<T>, more: Vec<T>, id: impl Fn(&T) -> &String) {
    let Some(first) = more.first() else { return };
    let kept = items.partition_point(|item| in_order(id(item)) < in_order(id(first)));
    items.extend(more);
    items[kept..].sort_by(|a, b| in_order(id(a)).cmp(&in_order(id(b))));
}

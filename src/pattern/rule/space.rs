//! Ranges of isotropic rules. A *transition* is a neighbourhood with all its rotations and reflections, such as `B2a`.

use super::hensel::shapes;
use super::table::{CENTRE, FULL, MOORE, Neighbourhood, Table, images};
use super::text::RuleError;
use super::value::Rule;
use std::sync::LazyLock;

/// The name and one neighbourhood of each of the 102 transitions. The first is B0.
static TRANSITIONS: LazyLock<Vec<(String, Neighbourhood)>> = LazyLock::new(|| {
    let of_count = |side: char, centre: Neighbourhood, count: u32| match count {
        0 | 8 => vec![(format!("{side}{count}"), centre | if count == 0 { 0 } else { MOORE })],
        _ => {
            shapes(count).map(|(letter, shape)| (format!("{side}{count}{letter}"), centre | shape)).collect()
        }
    };
    [('B', 0), ('S', CENTRE)]
        .into_iter()
        .flat_map(|(side, centre)| (0..=8).flat_map(move |count| of_count(side, centre, count)))
        .collect()
});

/// The rules that have every transition of `min`, and only those of `max`. Each is a set with a bit for each transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RuleSpace {
    pub min: u128,
    pub max: u128,
}

impl RuleSpace {
    /// Every isotropic rule without B0.
    pub const ALL: Self = Self { min: 0, max: (1 << 102) - 2 };

    /// The number of the transition of each neighbourhood.
    pub fn transition_of() -> &'static [u8; FULL + 1] {
        static NUMBERS: LazyLock<[u8; FULL + 1]> = LazyLock::new(|| {
            let mut numbers = [0; FULL + 1];
            TRANSITIONS
                .iter()
                .zip(0..)
                .for_each(|((_, cells), number)| images(*cells).for_each(|image| numbers[image] = number));
            numbers
        });
        &NUMBERS
    }

    /// The transitions that `rule` has.
    pub fn set_of(rule: &Rule) -> Result<u128, RuleError> {
        if !rule.is_plain() || !rule.is_local() || !rule.is_isotropic() {
            return Err(RuleError::new(
                &rule.to_string(),
                "is not an isotropic rule with two states, without B0 or a grid",
            ));
        }
        Ok(Self::set_of_table(&rule.table))
    }

    pub fn set_of_table(table: &Table) -> u128 {
        TRANSITIONS
            .iter()
            .zip(0..)
            .map(|((_, cells), number)| u128::from(table.lives(*cells)) << number)
            .sum()
    }

    pub fn rule_of(set: u128) -> Rule {
        let numbers = Self::transition_of();
        Rule { table: Table::from_fn(|cells| set >> numbers[cells] & 1 == 1), ..Rule::LIFE }
    }

    /// The name of each transition, in the order of their bits.
    #[cfg(feature = "python")]
    pub fn names() -> impl Iterator<Item = &'static str> {
        TRANSITIONS.iter().map(|(name, _)| &**name)
    }

    pub fn between(min: &Rule, max: &Rule) -> Result<Self, RuleError> {
        let space = Self { min: Self::set_of(min)?, max: Self::set_of(max)? };
        space
            .and(Self::ALL)
            .ok_or_else(|| RuleError::new(&min.to_string(), format!("has a transition that {max} lacks")))
    }

    /// The rules of both ranges, if there are any.
    pub fn and(self, other: Self) -> Option<Self> {
        Some(Self { min: self.min | other.min, max: self.max & other.max })
            .filter(|both| both.min & !both.max == 0)
    }

    /// The transitions in which its rules differ.
    pub fn free(self) -> u128 {
        self.max & !self.min
    }
}

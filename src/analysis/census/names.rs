//! What Life people call the objects that ash usually holds.

use crate::pattern::Rule;
use std::sync::LazyLock;

/// Each apgcode with its name.
pub(crate) static NAMES: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t')).collect());

/// Only the objects of Life have names.
pub(crate) fn name_in(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|entry| entry.0 == apgcode && *rule == Rule::LIFE).map(|entry| entry.1)
}

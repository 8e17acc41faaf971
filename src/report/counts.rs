//! A census as JSON has it.

use crate::analysis::Object;
use std::collections::BTreeMap;

/// The count of each apgcode.
pub(super) fn counts(objects: &[Object]) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    objects.iter().for_each(|object| *counts.entry(object.apgcode.clone()).or_default() += object.count);
    counts
}

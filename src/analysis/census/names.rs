//! What Life people call the objects that ash usually holds.

use crate::analysis::periodic::Periodic;
use crate::budget::{Budget, Limits};
use crate::pattern::{CellList, Point, Rule, wechsler};
use std::sync::LazyLock;

/// No object that has a name has a longer period.
const LONGEST_PERIOD: u64 = 15;

/// Each apgcode with its name.
pub(crate) static NAMES: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t')).collect());

/// An object of Life keeps its name in any rule in which it goes through the same phases.
pub(crate) fn name_in(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    let (code, name) = NAMES.iter().find(|entry| entry.0 == apgcode)?;
    let phases = |rule: &Rule| {
        let cells = CellList::from_iter(
            wechsler::decode(code.split_once('_')?.1).ok()?.into_iter().map(|(x, y)| Point { x, y }),
        );
        let (mut phases, budget) = (Vec::new(), &Budget::new(&Limits::none()));
        Periodic::within(&cells, LONGEST_PERIOD, rule, budget, |phase| phases.push(phase.list(budget)))
            .ok()?
            .map(|it| (phases, it.moved))
    };
    (*rule == Rule::LIFE || (rule.is_plain() && rule.is_local() && phases(rule) == phases(&Rule::LIFE)))
        .then_some(name)
}

//! The set model, too simple to be wrong, and the random inputs that tests feed to it and to the engine.

use crate::pattern::{Pattern, Rule};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

pub type Cell = (i64, i64);
pub type Cells = BTreeSet<Cell>;

pub fn step(live: &Cells, rule: &Rule) -> Cells {
    let mut around = ahash::AHashMap::<Cell, usize>::new();
    for &(x, y) in live {
        (0..9)
            .for_each(|i| *around.entry((x + i % 3 - 1, y + i / 3 - 1)).or_default() += usize::from(i != 4));
    }
    around
        .into_iter()
        .filter(|(cell, count)| rule.next(live.contains(cell), *count))
        .map(|(cell, _)| cell)
        .collect()
}

pub fn run(live: &Cells, rule: &Rule, generations: u64) -> Cells {
    (0..generations).fold(live.clone(), |live, _| step(&live, rule))
}

pub fn moved(live: &Cells, (dx, dy): Cell) -> Cells {
    live.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// The move that takes `from` onto `to`, unless there is none or they are empty.
pub fn displacement(from: &Cells, to: &Cells) -> Option<Cell> {
    let (a, b) = (from.first()?, to.first()?);
    Some((b.0 - a.0, b.1 - a.1)).filter(|&by| moved(from, by) == *to)
}

pub fn pattern(live: &Cells, rule: &Rule) -> Pattern {
    Pattern::from_cells(live.iter().copied()).with_rule(rule.clone())
}

pub fn cells(pattern: &Pattern) -> Cells {
    pattern.cells().map(|(x, y)| (x.try_into().unwrap(), y.try_into().unwrap())).collect()
}

/// A random square of up to `side` cells, often far from the origin.
pub fn soup(side: i64) -> impl Strategy<Value = Cells> {
    let offset = || prop_oneof![-40..40i64, -(1i64 << 40)..1 << 40];
    (1..=side, offset(), offset()).prop_flat_map(|(side, dx, dy)| {
        let cells = prop::collection::vec((0..side, 0..side), 0..=(side * side) as usize * 2 / 3);
        cells.prop_map(move |cells| moved(&cells.into_iter().collect(), (dx, dy)))
    })
}

/// Life, or any other rule without B0.
pub fn rule() -> impl Strategy<Value = Rule> {
    let digits = |mask: u16| (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
    let any = (0..256u16, 0..512u16)
        .prop_map(move |(b, s)| format!("B{}/S{}", digits(b << 1), digits(s)).parse().unwrap());
    prop_oneof![Just(Rule::LIFE), any]
}

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

//! The engine against the naive model.

use super::kernel::instruction_sets;
use super::nodes::NodeTable;
use super::*;
use crate::naive::{self, Cells, seeded};
use proptest::prelude::*;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The cells after each of `steps` in turn.
fn walk(start: &Pattern, steps: &[u64], limits: &Limits, tuning: Tuning) -> Vec<Cells> {
    let (mut universe, mut state) = Universe::of(start, limits, tuning).unwrap();
    let mut take = |&step: &u64| {
        state = universe.advance(&state, &step.into()).unwrap();
        naive::cells(&universe.snapshot(&state).unwrap())
    };
    steps.iter().map(&mut take).collect()
}

fn naive_walk(start: &Cells, rule: &Rule, steps: &[u64]) -> Vec<Cells> {
    let take = |live: &mut Cells, &step: &u64| {
        *live = naive::run(live, rule, step);
        Some(live.clone())
    };
    steps.iter().scan(start.clone(), take).collect()
}

fn with_threads(threads: usize) -> Limits {
    Limits { threads: threads.try_into().ok(), ..Limits::default() }
}

/// Pauses, shares work and gives jumps up as often as it can.
fn restless() -> Tuning {
    Tuning {
        lookups_per_turn: 40,
        lookups_alone: 0,
        lookups_per_leap: 100,
        leap_to_sweep: 0,
        ..Tuning::default()
    }
}

fn steps() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![0..20u64, (0..6u8).prop_map(|log2| 1 << log2)], 1..4)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_kernel_matches_the_naive_model(soup in naive::soup(24), rule in naive::rule(), steps in steps()) {
        let expected = naive_walk(&soup, &rule, &steps);
        for (name, instructions) in instruction_sets() {
            let tuning = Tuning { instructions, ..Tuning::default() };
            prop_assert_eq!(&walk(&naive::pattern(&soup, &rule), &steps, &Limits::default(), tuning), &expected, "{}", name);
        }
    }

    #[test]
    fn a_fingerprint_ignores_position_and_nothing_else(soup in naive::soup(40), by in (-99..99i64, -99..99i64)) {
        let mut universe = Universe::new(&Rule::LIFE, &Limits::default(), Tuning::default());
        let mut print = |live: &Cells, margin: Option<&naive::Cell>| {
            // A lone cell sets where the grid falls, and then dies.
            let lone = margin.map(|(x, y)| (x - 200 + by.0, y - 200 + by.1));
            let state = universe.load(&Pattern::from_cells(live.iter().copied().chain(lone)), BigUint::ZERO).unwrap();
            let state = universe.advance(&state, &1u8.into()).unwrap();
            universe.fingerprint(&state).unwrap()
        };
        prop_assert_eq!(print(&soup, None), print(&naive::moved(&soup, by), soup.first()));
        let mirrored: Cells = soup.iter().map(|&(x, y)| (y, x)).collect();
        let [a, b] = [&soup, &mirrored].map(|live| naive::step(live, &Rule::LIFE));
        prop_assert_eq!(print(&soup, None) == print(&mirrored, None), a == b || naive::displacement(&a, &b).is_some());
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn collecting_at_every_pause_changes_nothing(
        soup in naive::soup(32),
        rule in naive::rule(),
        steps in steps(),
        threads in prop::sample::select(vec![1, 2, 8]),
    ) {
        let tuning = Tuning { collect_always: true, ..restless() };
        let found = walk(&naive::pattern(&soup, &rule), &steps, &with_threads(threads), tuning);
        prop_assert_eq!(found, naive_walk(&soup, &rule, &steps));
    }

    #[test]
    fn long_jumps_are_the_same_at_any_thread_count(soup in naive::soup(48), steps in prop::collection::vec(100..600u64, 1..3)) {
        let expected = naive_walk(&soup, &Rule::LIFE, &steps);
        for threads in [1, 2, 8] {
            for tuning in [Tuning { lookups_alone: 0, ..Tuning::default() }, Tuning { lookups_per_turn: 2000, ..restless() }] {
                let found = walk(&naive::pattern(&soup, &Rule::LIFE), &steps, &with_threads(threads), tuning);
                prop_assert_eq!(&found, &expected, "{} threads", threads);
            }
        }
    }
}

#[test]
fn growth_at_light_speed_loses_no_cell() {
    let (seeds, mut live): (Rule, Cells) = ("B2/S".parse().unwrap(), [(0, 0), (1, 0), (0, 1), (1, 1)].into());
    let start = naive::pattern(&live, &seeds);
    for generation in 1..=129u64 {
        live = naive::step(&live, &seeds);
        if (generation - 1..=generation + 1).any(u64::is_power_of_two) {
            assert_eq!(
                walk(&start, &[generation], &Limits::default(), Tuning::default()),
                [live.clone()],
                "{generation}"
            );
        }
    }
    assert_eq!(live.first().map(|cell| cell.0), Some(-129));
}

#[test]
fn a_small_memory_limit_gives_the_same_cells() {
    let acorn: Pattern = "bo$3bo$2o2b3o!".parse().unwrap();
    let tight = Limits { memory_bytes: Some(8 << 20), ..Limits::default() };
    let (mut universe, start) = Universe::of(&acorn, &tight, Tuning::default()).unwrap();
    let end = universe.advance(&start, &5206u32.into()).unwrap();
    assert!(universe.store.bytes() < 2 << 20);
    assert_eq!(universe.snapshot(&end).unwrap().population(), 633u32.into());
}

#[test]
fn a_pattern_that_outgrows_its_memory_stops() {
    let chaos = "bo$3bo$2o2b3o!".parse::<Pattern>().unwrap().with_rule("B2/S".parse().unwrap());
    let tight = Limits { memory_bytes: Some(7 << 20), ..Limits::default() };
    let stopped = crate::run(&chaos, &1_000_000u32.into(), &tight).unwrap_err();
    assert_eq!(stopped, Stopped::OutOfMemory { limit_bytes: 7 << 20 });
}

#[test]
fn a_cancelled_jump_leaves_the_universe_usable() {
    let cancel = Arc::new(AtomicBool::new(true));
    let limits = Limits { cancel: Some(cancel.clone()), ..Limits::default() };
    let (mut universe, start) =
        Universe::of(&Pattern::builtin("diehard").unwrap(), &limits, restless()).unwrap();
    assert_eq!(universe.advance(&start, &130u8.into()).unwrap_err(), Stopped::Cancelled);
    cancel.store(false, std::sync::atomic::Ordering::Relaxed);
    assert!(universe.advance(&start, &130u8.into()).unwrap().is_empty());
}

#[test]
fn threads_that_race_to_intern_agree_on_every_id() {
    let nodes: Vec<Quadrants> = (1..20_000).map(|n| [n % 7, n, 0, n / 3].map(NodeId)).collect();
    for _ in 0..10 {
        let mut table = NodeTable::<2>::default();
        table.grow(22_000).unwrap();
        let intern = || {
            let (mut ids, mut spare) = (Vec::new(), 0..0);
            table.intern_all(&nodes, &mut ids, &mut spare).unwrap();
            ids
        };
        let ids = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(intern)).map(|thread| thread.join().unwrap())
        });
        assert!(ids.iter().all(|own| *own == ids[0]));
        assert!(ids[0].iter().zip(&nodes).all(|(&id, node)| table.get::<Quadrants>(id) == *node));
    }
}

#[test]
fn threads_that_race_for_memo_entries_win_each_once() {
    use memo::{Claim, Memo};
    let squares: Vec<Quadrants> = (1..20_000).map(|n| [n, n % 5, n / 2, 1].map(NodeId)).collect();
    for _ in 0..10 {
        let mut memo = Memo::default();
        memo.grow(22_000, None).unwrap();
        let race = || {
            let mut room = 0;
            let wins = |square: &&Quadrants| match memo.claim(square, 0, &mut room).unwrap() {
                Claim::Won(slot) => {
                    memo.publish(slot, square[0]);
                    true
                }
                Claim::Known(result) => {
                    assert_eq!(result, square[0]);
                    false
                }
                Claim::Pending(_) => false,
            };
            squares.iter().filter(wins).count()
        };
        let wins = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(race)).map(|thread| thread.join().unwrap())
        });
        assert_eq!(wins.iter().sum::<usize>(), squares.len());
    }
}

//! The engine against the naive model.

mod states;

use super::kernel::instruction_sets;
use super::*;
use crate::budget::{Budget, Clock, Engine, Limits, Stopped};
use crate::naive::{self, Cells, seeded};
use crate::pattern::{Area, CellList, Pattern, Point, Rule, RuleSpace};
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

fn open(pattern: &Pattern, limits: &Limits, tuning: Tuning) -> (Universe, State) {
    Universe::of(pattern, Purpose::Run, &Budget::new(limits), tuning).unwrap()
}

fn empty_universe(limits: &Limits) -> Universe {
    open(&Pattern::from_cells([]), limits, Tuning::default()).0
}

/// The cells after each of `steps` in turn.
fn walk(start: &Pattern, steps: &[u64], limits: &Limits, tuning: Tuning) -> Vec<Cells> {
    let (mut universe, mut state) = open(start, limits, tuning);
    let mut take = |&step: &u64| {
        state = universe.advance(&state, &step.into()).unwrap();
        naive::cells(&universe.snapshot(&state).unwrap())
    };
    steps.iter().map(&mut take).collect()
}

fn naive_walk(start: &Cells, rule: &Rule, steps: &[u64]) -> Vec<Cells> {
    let (mut live, mut generation) = (start.clone(), 0);
    let take = |&step: &u64| {
        (generation..generation + step).for_each(|from| live = naive::step_from(from, &live, rule));
        generation += step;
        live.clone()
    };
    steps.iter().map(take).collect()
}

const ENGINES: [Engine; 3] = [Engine::Hashlife, Engine::Streamlife, Engine::Tiles];

fn with(engine: Option<Engine>, threads: usize) -> Limits {
    Limits { engine, threads: threads.try_into().ok(), ..Limits::default() }
}

/// Each engine, or none for switches among them.
fn engine() -> impl Strategy<Value = Option<Engine>> {
    prop::option::weighted(0.75, prop::sample::select(ENGINES.to_vec()))
}

/// Pauses, shares work, gives jumps up and switches engines as often as it can.
fn restless() -> Tuning {
    Tuning {
        lookups_per_pause: 40,
        lookups_alone: 0,
        lookups_per_jump: 100,
        jump_to_sweep: 0,
        tiles_per_thread: 1,
        least_piece: 8,
        rotation_seconds: Some(20e-6),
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
            for engine in ENGINES {
                let found = walk(&naive::pattern(&soup, &rule), &steps, &with(Some(engine), 1), tuning);
                prop_assert_eq!(&found, &expected, "{} {:?}", name, engine);
            }
        }
    }

    #[test]
    fn every_neighbourhood_has_its_outcome(rule in naive::rule()) {
        let shape = |cells: i64| (0..9).filter(move |bit| cells >> bit & 1 == 1).map(move |bit| (cells % 32 * 5 + bit % 3, cells / 32 * 5 + bit / 3));
        let all: Cells = (0..512).flat_map(shape).collect();
        let found = walk(&naive::pattern(&all, &rule), &[1], &Limits::default(), Tuning::default());
        prop_assert_eq!(found, [naive::step(&all, &rule)]);
    }

    #[test]
    fn every_surface_matches_the_naive_model(soup in naive::soup(60), rule in naive::rule(), grid in naive::grid(), steps in steps(), threads in 1..3usize) {
        let (soup, rule) = (naive::wrapped(&soup, &grid), Rule { grid: Some(grid), ..rule });
        let found = walk(&naive::pattern(&soup, &rule), &steps, &with(None, threads), restless());
        prop_assert_eq!(found, naive_walk(&soup, &rule, &steps));
    }

    #[test]
    fn edges_and_crops_match_the_cells(soup in naive::soup(70), axis in 0..2usize, depth in -3..100i64, engine in engine()) {
        // After a run, StreamLife has two layers.
        let live = &soup | &opposite_streams(axis, 70);
        let (mut universe, start) = open(&naive::pattern(&live, &Rule::LIFE), &with(engine, 1), Tuning::default());
        let (state, live) = (universe.advance(&start, &16u8.into()).unwrap(), naive::run(&live, &Rule::LIFE, 16));
        let along = |&(x, y): &naive::Cell| [x, y][axis];
        let edges = [live.iter().map(along).min(), live.iter().map(along).max()];
        prop_assert_eq!([0, 1].map(|side| universe.edge(&state, axis, side)), edges.map(|edge| edge.map(BigInt::from)));
        for end in edges.map(|edge| edge.unwrap() + depth - 20) {
            for side in 0..2 {
                let part = universe.crop(&state, axis, &end.into(), side).unwrap();
                let expected: Cells = live.iter().copied().filter(|cell| (along(cell) < end) == (side == 0)).collect();
                prop_assert_eq!(naive::cells(&universe.snapshot(&part).unwrap()), expected);
            }
        }
    }

    #[test]
    fn a_fingerprint_ignores_position_and_nothing_else(soup in naive::soup(40), by in (-99..99i64, -99..99i64)) {
        let mut universe = empty_universe(&Limits::default());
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
    #![proptest_config(seeded(40))]

    #[test]
    fn collecting_at_every_pause_changes_nothing(
        soup in naive::soup(32),
        rule in naive::rule(),
        steps in steps(),
        threads in prop::sample::select(vec![1, 2, 8]),
        engine in engine(),
    ) {
        let tuning = Tuning { collect_always: true, ..restless() };
        let found = walk(&naive::pattern(&soup, &rule), &steps, &with(engine, threads), tuning);
        prop_assert_eq!(found, naive_walk(&soup, &rule, &steps));
    }

    #[test]
    fn long_jumps_are_the_same_at_any_thread_count(soup in naive::soup(48), steps in prop::collection::vec(100..600u64, 1..3), engine in engine()) {
        let expected = naive_walk(&soup, &Rule::LIFE, &steps);
        for threads in [1, 2, 8] {
            for tuning in [Tuning { lookups_alone: 0, tiles_per_thread: 1, ..Tuning::default() }, Tuning { lookups_per_pause: 2000, ..restless() }] {
                let found = walk(&naive::pattern(&soup, &Rule::LIFE), &steps, &with(engine, threads), tuning);
                prop_assert_eq!(&found, &expected, "{} threads", threads);
            }
        }
    }
}

#[test]
fn each_letter_alone_changes_a_rule_on_every_instruction_set() {
    let shape = |cells: i64| {
        (0..9)
            .filter(move |bit| cells >> bit & 1 == 1)
            .map(move |bit| (cells % 32 * 5 + bit % 3, cells / 32 * 5 + bit / 3))
    };
    let (all, life) = (Cells::from_iter((0..512).flat_map(shape)), RuleSpace::set_of(&Rule::LIFE).unwrap());
    for rule in (1..102).map(|letter| RuleSpace::rule_of(life ^ 1 << letter)) {
        let expected = [naive::step(&all, &rule)];
        for (name, instructions) in instruction_sets() {
            let tuning = Tuning { instructions, ..Tuning::default() };
            assert!(
                walk(&naive::pattern(&all, &rule), &[1], &with(Some(Engine::Tiles), 1), tuning) == expected,
                "{rule} {name}"
            );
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
            for engine in ENGINES {
                let found = walk(&start, &[generation], &with(Some(engine), 1), Tuning::default());
                assert_eq!(found, [live.clone()], "{generation} {engine:?}");
            }
        }
    }
    assert_eq!(live.first().map(|cell| cell.0), Some(-129));
}

/// Two aperiodic streams that head for each other along `axis`, `gap` cells to one side.
fn opposite_streams(axis: usize, gap: i64) -> Cells {
    let (ship, (dx, dy)) =
        if axis.is_multiple_of(2) { ("bo$2bo$3o!", (1, 1)) } else { ("o2bo$4bo$o3bo$b4o!", (1, 0)) };
    let ship = naive::cells(&ship.parse().unwrap());
    let phases = [(0, 0), (17, 1), (29, 3), (50, 2), (63, 0)];
    let stream: Cells = (phases.into_iter())
        .flat_map(|(back, phase)| {
            naive::moved(&naive::run(&ship, &Rule::LIFE, phase), (-back * dx, -back * dy))
        })
        .collect();
    let opposite = stream.iter().map(|(x, y)| (80 * dx - x, 80 * dy + gap - y));
    let turn = |(x, y): naive::Cell| if axis < 2 { (x, y) } else { (-y, x) };
    stream.iter().copied().chain(opposite).map(turn).collect()
}

#[test]
fn streams_on_every_axis_go_from_collision_to_clearance() {
    for axis in 0..4 {
        let mut outcomes = [0, 0];
        for gap in (0..36).chain([70]) {
            let (live, steps) = (opposite_streams(axis, gap), [32, 256, 133]);
            let expected = naive_walk(&live, &Rule::LIFE, &steps);
            let (start, limits) = (naive::pattern(&live, &Rule::LIFE), with(Some(Engine::Streamlife), 1));
            assert_eq!(walk(&start, &steps, &limits, Tuning::default()), expected, "axis {axis}, gap {gap}");
            outcomes[usize::from(expected[1].len() == live.len())] += 1;

            let (mut universe, start) = open(&start, &limits, Tuning::default());
            let split = universe.advance(&start, &32u8.into()).unwrap();
            assert!(split.layers().iter().all(|layer| !layer.is_empty()), "axis {axis}, gap {gap}");
            let united = split.united(&mut universe.workspace().heap, &Budget::new(&limits)).unwrap();
            assert_eq!(universe.fingerprint(&split), universe.fingerprint(&united));
        }
        assert!(outcomes[0] > 3 && outcomes[1] > 3, "{outcomes:?}");
    }
}

#[test]
fn layers_that_die_alone_but_not_together_are_not_advanced_alone() {
    // The blind spot of lanes that ignore a square's border: the two halves of a line in row 3.
    let mut universe = empty_universe(&with(Some(Engine::Streamlife), 1));
    let line: Cells = (0..32).map(|x| (x, 3)).collect();
    let half = |parity: i64| {
        let row = if parity == 0 { "ob".repeat(16) } else { "bo".repeat(16) };
        universe.load(&format!("3${row}!").parse().unwrap(), BigUint::ZERO).unwrap()
    };
    let halves = [0, 1].map(half);
    let layers = halves.each_ref().map(|half| half.layers()[0]);
    let state = State::new(universe.workspace().heap.root(layers), Default::default(), BigUint::ZERO);
    let later = universe.advance(&state, &8u8.into()).unwrap();
    assert_eq!(naive::cells(&universe.snapshot(&later).unwrap()), naive::run(&line, &Rule::LIFE, 8));
}

#[test]
fn tiles_follow_ships_far_and_drop_their_trails() {
    let acorn: Pattern = "bo$3bo$2o2b3o!".parse().unwrap();
    let [by_tiles, by_hashlife] = [Engine::Tiles, Engine::Hashlife].map(|engine| {
        let limits = Limits { memory_bytes: Some(10 << 20), ..with(Some(engine), 2) };
        walk(&acorn, &[40_003], &limits, Tuning { tiles_per_thread: 1, ..Tuning::default() })
    });
    assert_eq!((by_tiles[0].len(), &by_tiles), (633, &by_hashlife));
}

#[test]
fn an_engine_that_cannot_take_a_pattern_leaves_it_to_hashlife() {
    let gun = Pattern::builtin("gosper-glider-gun").unwrap();
    let wide = crate::run(&gun, &(BigUint::from(30u8) << 70), &Limits::default()).unwrap();
    for engine in ENGINES {
        let later = crate::run(&wide, &30u8.into(), &with(Some(engine), 1)).unwrap();
        assert_eq!(later.population(), wide.population() + 5u8, "{engine:?}");
    }
}

#[test]
fn a_deep_narrow_jump_starts_no_threads() {
    let (gun, limits) = (Pattern::builtin("gosper-glider-gun").unwrap(), with(Some(Engine::Hashlife), 2));
    let [alone, shared] =
        [Tuning::default(), Tuning { lookups_alone: 0, ..Tuning::default() }].map(|tuning| {
            let (mut universe, state) = open(&gun, &limits, tuning);
            let state = universe.advance(&state, &(BigUint::from(1u8) << 300)).unwrap();
            assert!(universe.budget().work() > 10 * Tuning::default().lookups_alone);
            (universe.workspace().threads.started().is_some(), universe.snapshot(&state).unwrap())
        });
    assert_eq!((alone.0, shared.0), (false, true));
    assert!(alone.1 == shared.1);
}

#[test]
fn a_small_memory_limit_gives_the_same_cells() {
    let acorn: Pattern = "bo$3bo$2o2b3o!".parse().unwrap();
    for engine in ENGINES {
        let tight = Limits { memory_bytes: Some(8 << 20), ..with(Some(engine), 2) };
        let (mut universe, start) = open(&acorn, &tight, Tuning::default());
        let end = universe.advance(&start, &5206u32.into()).unwrap();
        assert!(universe.budget().memory().held_bytes() < 3 << 20, "{engine:?}");
        assert_eq!(universe.snapshot(&end).unwrap().population(), 633u32.into(), "{engine:?}");
    }
}

#[test]
fn a_jump_that_does_not_fit_is_taken_in_shorter_ones() {
    let chaos = Pattern::builtin("acorn").unwrap().with_rule("B2/S".parse().unwrap());
    let [tight, ample] =
        [with(Some(Engine::Hashlife), 1).with_memory_bytes(8 << 20), with(Some(Engine::Tiles), 1)]
            .map(|limits| crate::run(&chaos, &512u16.into(), &limits).unwrap());
    assert!(tight == ample);
}

#[test]
fn a_pattern_that_outgrows_its_memory_stops() {
    let chaos = "bo$3bo$2o2b3o!".parse::<Pattern>().unwrap().with_rule("B2/S".parse().unwrap());
    let tight = Limits { memory_bytes: Some(7 << 20), ..Limits::default() };
    let stopped = crate::run(&chaos, &1_000_000u32.into(), &tight).unwrap_err();
    assert_eq!(stopped, Stopped::OutOfMemory { limit_bytes: 7 << 20 });
}

#[test]
fn tiny_memory_gives_the_naive_cells() {
    let (soup, rule): (_, Rule) = (
        naive::run(&naive::cells(&Pattern::builtin("acorn").unwrap()), &Rule::LIFE, 60),
        "B34/S34".parse().unwrap(),
    );
    let expected = naive::run(&soup, &rule, 512);
    for (engine, threads) in
        [None, Some(Engine::Hashlife), Some(Engine::Streamlife)].into_iter().zip([1, 2, 1])
    {
        // The program itself is allowed 6 MiB of this, and each thread of a pool 768 KiB.
        let tiny = with(engine, threads).with_memory_bytes((6800 + 1640 * (threads as u64 - 1)) << 10);
        let (mut universe, start) =
            open(&naive::pattern(&soup, &rule), &tiny, Tuning { lookups_alone: 0, ..Tuning::default() });
        let end = universe.advance(&start, &512u16.into()).unwrap();
        assert!(engine.is_none() || universe.workspace().heap.collections() > 0, "{engine:?}");
        assert!(naive::cells(&universe.snapshot(&end).unwrap()) == expected, "{engine:?}");
    }
}

#[test]
fn a_jump_that_is_cancelled_half_way_can_be_taken_up_again() {
    let acorn = Pattern::builtin("acorn").unwrap();
    let expected = naive::run(&naive::cells(&acorn), &Rule::LIFE, 512);
    for (engine, threads) in ENGINES.into_iter().flat_map(|engine| [(engine, 1), (engine, 2)]) {
        // Every look at this clock is time for a progress report, and ever fewer reports cancel the job.
        let (cancel, reports) = (Arc::new(AtomicBool::new(false)), AtomicU32::new(0));
        let flag = cancel.clone();
        let limits = (with(Some(engine), threads).with_cancel(cancel.clone()))
            .with_progress(move |_| flag.store(reports.fetch_add(1, Relaxed).is_power_of_two(), Relaxed));
        let budget = Budget::with_clock(&limits, Clock::ticking(Duration::from_millis(200)));
        let tuning = Tuning { lookups_per_pause: 100, lookups_alone: 0, ..Tuning::default() };
        let (mut universe, mut state) = Universe::of(&acorn, Purpose::Run, &budget, tuning).unwrap();
        let mut cancellations = 0;
        while state.generation < 512u16.into() {
            match universe.jump(&state, &512u16.into()) {
                Ok(later) => state = later,
                Err(stopped) => {
                    assert_eq!(stopped, Stopped::Cancelled);
                    cancellations += 1;
                    cancel.store(false, Relaxed);
                }
            }
        }
        assert!(cancellations > 0, "{engine:?}");
        assert!(naive::cells(&universe.export(&state).unwrap()) == expected, "{engine:?}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_fixed_grid_lists_the_cells_outside_an_area(soup in naive::soup(60), x in -30..70i64, y in -30..70i64, size in 0..120i64) {
        let cells = CellList::from_iter(soup.iter().map(|&(x, y)| Point { x, y }));
        let area = Area { first: Point { x, y }, last: Point { x: x + size, y: y + size / 2 } };
        let mut grid = FixedGrid::new(&Rule::LIFE, &Tuning::default());
        grid.start(&cells).unwrap();
        prop_assert_eq!(grid.cells_outside(area), cells.outside(area));
    }
}

//! Each answer against its definition in the set model.

mod states;

use super::cycles::EdgeStrip;
use super::*;
use crate::budget::{Budget, Limits, Stopped};
use crate::engine::{Purpose, Tuning, Universe};
use crate::naive::{self, Cells, seeded};
use crate::pattern::{Pattern, Rule, parse_count};
use num_bigint::BigUint;
use proptest::prelude::*;

const HORIZON: u64 = 240;

fn up_to(generation: u64) -> Limits {
    Limits { max_generation: Some(generation.into()), ..Limits::default() }
}

fn cycle(start: u64, period: u64, (dx, dy): naive::Cell) -> Fate {
    Fate::Cycle(Cycle { start: start.into(), period: period.into(), dx: dx.into(), dy: dy.into() })
}

fn tuned_fate(pattern: &Pattern, limits: &Limits, tuning: Tuning) -> Fate {
    let (mut search, mut universe) = Search::open(pattern, &Budget::new(limits), tuning, None).ok().unwrap();
    search.finish(&mut universe).fate
}

/// Looks at every generation up to `horizon`, and compares it with every earlier one.
pub(super) fn naive_fate(soup: &Cells, rule: &Rule, horizon: u64) -> Option<Fate> {
    let (mut seen, mut live) = (std::collections::BTreeMap::new(), soup.clone());
    let is_free = rule.grid.map_or([1; 2], |grid| grid.size.map(|size| i64::from(size == 0)));
    for generation in 0..=horizon {
        let Some(&(x, y)) = live.first() else { return Some(Fate::Dies { at: generation.into() }) };
        let (x, y, is_odd) = (x * is_free[0], y * is_free[1], rule.alternates() && generation % 2 == 1);
        if let Some((start, x0, y0)) =
            seen.insert((naive::moved(&live, (-x, -y)), is_odd), (generation, x, y))
        {
            return Some(cycle(start, generation - start, (x - x0, y - y0)));
        }
        live = naive::step_from(generation, &live, rule);
    }
    None
}

/// Small soups on small grids, and in rules whose background flashes.
fn exotic_subject() -> impl Strategy<Value = (Cells, Rule)> {
    let is_small = |grid: &crate::pattern::Grid| grid.size.iter().all(|&size| size < 12);
    let bounded = (naive::soup(7), calm_rule(), naive::grid().prop_filter("large", is_small))
        .prop_map(|(soup, rule, grid)| (naive::wrapped(&soup, &grid), Rule { grid: Some(grid), ..rule }));
    let flashing = prop::sample::select(vec!["B0/S", "B01245/S0125", "B0124678/S0", "B0123478/S01234678"]);
    prop_oneof![bounded, (naive::soup(4), flashing.prop_map(|rule| rule.parse().unwrap()))]
}

fn calm_rule() -> impl Strategy<Value = Rule> {
    let rules = ["B3/S23", "B36/S23", "B36/S125", "B3678/S34678", "B368/S245", "B35/S236", "B3/S12"];
    prop::sample::select(rules.to_vec()).prop_map(|rule| rule.parse().unwrap())
}

/// Soups, and ships and oscillators that soups seldom are.
fn subject() -> impl Strategy<Value = (Cells, Rule)> {
    let known = ["bo$2bo$3o!", "bo2bo$o$o3bo$4o!", "2bo4bo$2ob4ob2o$2bo4bo!", "3o!", "2o$2o!", "o!"];
    let known = prop::sample::select(known.to_vec())
        .prop_map(|rle| (naive::cells(&rle.parse().unwrap()), Rule::LIFE));
    prop_oneof![(naive::soup(6), calm_rule()), known]
}

/// Objects far apart, so that one end may repeat sooner than the whole, or die.
fn long_subject() -> impl Strategy<Value = (Cells, Rule)> {
    let objects = ["2o$2o!", "3o!", "2bo4bo$2ob4ob2o$2bo4bo!", "o!", "6bo$2o$bo3b3o!", "3o$bo!"];
    let object = prop::sample::select(objects.to_vec()).prop_map(|rle| naive::cells(&rle.parse().unwrap()));
    (prop::collection::vec(object, 2..4), prop::sample::select(vec![(90, 0), (7, 400)])).prop_map(
        |(objects, (dx, dy))| {
            (
                objects
                    .iter()
                    .zip(0..)
                    .flat_map(|(object, at)| naive::moved(object, (at * dx, at * dy)))
                    .collect(),
                Rule::LIFE,
            )
        },
    )
}

/// The six predicates of the model, for one count.
fn naive_holds(soup: &Cells, later: &Cells, claim: &Claim) -> bool {
    let within = |(dx, dy): naive::Cell, max: &BigUint| {
        BigUint::from(dx.unsigned_abs().max(dy.unsigned_abs())) <= *max
    };
    soup.is_empty()
        || match claim {
            Claim::Period => soup == later,
            Claim::Disappear => later.is_empty(),
            Claim::Glide(max) => naive::displacement(soup, later)
                .is_some_and(|by| by != (0, 0) && max.as_ref().is_none_or(|max| within(by, max))),
        }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_search_finds_the_naive_fate((soup, rule) in prop_oneof![subject(), exotic_subject(), long_subject()], collide in prop::bool::weighted(0.2), by_strips: bool) {
        let mut tuning = Tuning::default();
        if by_strips {
            tuning.lookups_per_whole_step = 0;
        }
        if collide {
            tuning.fingerprint_bases = Some([1, 1]);
        }
        match tuned_fate(&naive::pattern(&soup, &rule), &up_to(HORIZON), tuning) {
            Fate::Unknown { searched, stopped, .. } => {
                prop_assert_eq!((searched, stopped), (HORIZON.into(), Stopped::GenerationLimit));
                prop_assert_eq!(naive_fate(&soup, &rule, HORIZON / 2), None);
            }
            Fate::Stabilises {} | Fate::Emits(_) => prop_assert_eq!(naive_fate(&soup, &rule, 2 * HORIZON), None),
            fate => prop_assert_eq!(Some(fate), naive_fate(&soup, &rule, HORIZON)),
        }
    }

    #[test]
    fn a_fringe_follows_the_whole_pattern(soup in naive::soup(24), rule in naive::rule(), far in 30..900i64) {
        let live = &soup | &naive::moved(&soup, (3, far));
        prop_assume!(!live.is_empty());
        let (mut universe, anchor) = Universe::of(&naive::pattern(&live, &rule), Purpose::Search, &Budget::new(&Limits::default()), Tuning::default()).unwrap();
        let mut strip = EdgeStrip::first(&mut universe, &anchor).unwrap().unwrap();
        for generation in 1..40u8 {
            let Some(print) = strip.next_print(&mut universe, &anchor).unwrap() else { break };
            let whole = universe.advance(&anchor, &generation.into()).unwrap();
            prop_assert_eq!(print, strip.print(&mut universe, &whole).unwrap(), "{}", generation);
        }
    }

    #[test]
    fn checks_and_answers_follow_the_six_predicates((soup, rule) in subject(), max in 1..4u8) {
        let pattern = naive::pattern(&soup, &rule);
        let history: Vec<Cells> = std::iter::successors(Some(soup.clone()), |live| Some(naive::step(live, &rule))).take(32).collect();
        let fate = find_fate(&pattern, &up_to(31));
        let max = BigUint::from(max);
        let claims = [
            (Claim::Period, fate.has_period()),
            (Claim::Disappear, fate.disappears()),
            (Claim::Glide(None), fate.glides(None)),
            (Claim::Glide(Some(max.clone())), fate.glides(Some(&max))),
        ];
        for (claim, answer) in claims {
            let holds = |n: usize| naive_holds(&soup, &history[n], &claim);
            for n in [1, 2, 3, 4, 8, 12, 15, 30] {
                let checked = |least| check(&pattern, &claim, &n.into(), least, &Limits::default()).unwrap().holds;
                prop_assert_eq!(checked(false), holds(n), "{:?} {}", claim, n);
                prop_assert_eq!(checked(true), holds(n) && !(1..n).any(holds), "least {:?} {}", claim, n);
            }
            if !soup.is_empty() {
                prop_assert_eq!(answer == Answer::Yes, (1..32).any(holds), "{:?}", claim);
            }
        }
    }

    #[test]
    fn offsets_follow_their_definition(soup in naive::soup(20), by in (-3..4i64, -3..4i64), max in 1..4u64) {
        let pattern = naive::pattern(&soup, &Rule::LIFE);
        prop_assert_eq!(naive::cells(&pattern.offset(by.0, by.1)), naive::moved(&soup, by));
        let other = naive::moved(&soup, by);
        let expected = naive_holds(&soup, &other, &Claim::Glide(Some(max.into())));
        prop_assert_eq!(pattern.is_offset(&naive::pattern(&other, &Rule::LIFE), &max.into()), expected);
    }

    #[test]
    fn generations_leave_out_the_pattern_itself(soup in naive::soup(10), rule in naive::rule()) {
        let found = generations(&naive::pattern(&soup, &rule), &Limits::default()).take(3);
        let found: Vec<Cells> = found.map(|next| naive::cells(&next.unwrap())).collect();
        prop_assert_eq!(found, [1, 2, 3].map(|n| naive::run(&soup, &rule, n)));
    }
}

#[test]
fn a_bounded_pattern_reaches_far_generations_by_its_cycle() {
    let far = parse_count("1e30+3").unwrap();
    let glider: Pattern = "x = 3, y = 3, rule = B3/S23:T50,49\nbo$2bo$3o!".parse().unwrap();
    assert_eq!(find_fate(&glider, &Limits::default()), cycle(0, 4 * 50 * 49, (0, 0)));
    let near = run(&glider, &(&far % (4u32 * 50 * 49)), &Limits::default());
    assert_eq!(run(&glider, &far, &Limits::default()), near);

    let on_strip = glider.with_rule("B3/S23:T0,10".parse().unwrap());
    assert_eq!(find_fate(&on_strip, &Limits::default()), cycle(0, 40, (10, 0)));
    let near = run(&on_strip, &3u8.into(), &Limits::default()).unwrap();
    assert_eq!(run(&on_strip, &far, &Limits::default()).unwrap(), near.offset(far / 4u8, 0));
}

#[test]
fn the_seven_tests_of_the_model_hold() {
    let cases = [
        ("block", Claim::Period, 1u8, cycle(0, 1, (0, 0))),
        ("blinker", Claim::Period, 2, cycle(0, 2, (0, 0))),
        ("toad", Claim::Period, 2, cycle(0, 2, (0, 0))),
        ("beacon", Claim::Period, 2, cycle(0, 2, (0, 0))),
        ("pulsar", Claim::Period, 3, cycle(0, 3, (0, 0))),
        ("glider", Claim::Glide(Some(1u8.into())), 4, cycle(0, 4, (1, -1))),
        ("diehard", Claim::Disappear, 130, Fate::Dies { at: 130u8.into() }),
    ];
    for (name, claim, n, fate) in cases {
        let pattern = Pattern::builtin(name).unwrap();
        assert!(check(&pattern, &claim, &n.into(), true, &Limits::default()).unwrap().holds, "{name}");
        assert_eq!(find_fate(&pattern, &Limits::default()), fate, "{name}");
    }
}

#[test]
fn a_colliding_fingerprint_is_rejected() {
    // With these bases a fingerprint is the population cubed, and all phases of a glider have five cells.
    let tuning = Tuning { fingerprint_bases: Some([1, 1]), ..Tuning::default() };
    let glider = Pattern::builtin("glider").unwrap();
    let (mut universe, start) =
        Universe::of(&glider, Purpose::Search, &Budget::new(&Limits::default()), tuning).unwrap();
    let next = universe.advance(&start, &1u8.into()).unwrap();
    assert_eq!(universe.fingerprint(&start), universe.fingerprint(&next));
    assert_eq!(tuned_fate(&glider, &up_to(HORIZON), tuning), cycle(0, 4, (1, -1)));
}

#[test]
fn a_fringe_keeps_up_with_an_edge_that_retreats() {
    let ship = naive::cells(&"o2bo$4bo$o3bo$b4o!".parse().unwrap());
    let fleet = naive::pattern(&(&ship | &naive::moved(&ship, (1000, 0))), &Rule::LIFE);
    let (mut universe, anchor) =
        Universe::of(&fleet, Purpose::Search, &Budget::new(&Limits::default()), Tuning::default()).unwrap();
    let mut strip = EdgeStrip::first(&mut universe, &anchor).unwrap().unwrap();
    let first = strip.print(&mut universe, &anchor).unwrap();
    for generation in 1..500 {
        assert_eq!(strip.next_print(&mut universe, &anchor).unwrap().unwrap() == first, generation % 4 == 0);
    }
}

/// A glider that has `distance` cells to go along each axis, and a block at `target`.
fn glider_and_block(distance: i64, target: naive::Cell) -> Cells {
    let glider = naive::moved(&naive::cells(&"bo$2bo$3o!".parse().unwrap()), (-distance, -distance));
    &glider | &naive::moved(&[(0, 0), (0, 1), (1, 0), (1, 1)].into(), target)
}

#[test]
fn late_deaths_and_late_cycles_are_found_to_the_generation() {
    const FAR: i64 = 123_456_789_012;
    let mut kinds = [0, 0];
    for target in (3..14).map(|x| (x, 8)) {
        let delay = BigUint::from(4 * FAR as u64);
        let expected = match naive_fate(&glider_and_block(0, target), &Rule::LIFE, HORIZON) {
            Some(Fate::Dies { at }) => Fate::Dies { at: at + delay },
            Some(Fate::Cycle(cycle)) => Fate::Cycle(Cycle { start: cycle.start + delay, ..cycle }),
            _ => continue,
        };
        kinds[usize::from(expected.disappears() == Answer::Yes)] += 1;
        let far = naive::pattern(&glider_and_block(FAR, target), &Rule::LIFE);
        assert_eq!(find_fate(&far, &Limits::default()), expected, "{target:?}");
    }
    assert!(kinds[0] > 0 && kinds[1] > 0, "{kinds:?}");
}

#[test]
fn counts_and_coordinates_are_exact_at_any_size() {
    let gun = Pattern::builtin("gosper-glider-gun").unwrap();
    let later = run(&gun, &parse_count("30*2^1000").unwrap(), &Limits::default()).unwrap();
    assert_eq!(later.population(), parse_count("5*2^1000+36").unwrap());
    assert!(later.bounds().unwrap().width.bits() > 1000);
    // A pattern that wide runs on as it is.
    assert_eq!(run(&later, &30u8.into(), &Limits::default()).unwrap().population(), later.population() + 5u8);
    assert_eq!(run(&gun, &(BigUint::from(1u8) << 100_000), &Limits::default()), Err(Stopped::CountTooLarge));
}

proptest! {
    #![proptest_config(naive::seeded(20))]

    #[test]
    fn a_session_runs_each_pattern_like_the_naive_model(
        jobs in prop::collection::vec((naive::soup(10), 0..24u64, any::<bool>()), 1..8),
        rule in naive::rule(),
    ) {
        let mut session = Session::default();
        for (soup, generations, is_life) in jobs {
            let rule = if is_life { &Rule::LIFE } else { &rule };
            let pattern = naive::pattern(&soup, rule);
            // The second time takes the quadtree.
            for generations in [generations, generations / 2] {
                let later = session.run(&pattern, &generations.into(), &Limits::default()).unwrap();
                prop_assert_eq!(naive::cells(&later), naive::run(&soup, rule, generations));
                prop_assert_eq!((later.rule(), later.generation()), (rule, &generations.into()));
            }
        }
    }
}

#[test]
fn each_call_of_a_session_has_its_own_limits() {
    let (seeds, mut session) = ("x = 0, y = 0, rule = B2/S\n2o$obo!".parse().unwrap(), Session::default());
    let brief = Limits::default().with_timeout(std::time::Duration::from_millis(30));
    assert_eq!(session.run(&seeds, &1_000_000_000u32.into(), &brief), Err(Stopped::Timeout));
    let later = session.run(&seeds, &40u8.into(), &Limits::default()).unwrap();
    assert_eq!(naive::cells(&later), naive::run(&naive::cells(&seeds), seeds.rule(), 40));
}

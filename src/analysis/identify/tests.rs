//! Lifespans and censuses against the set model, published values, and traps for a prover.

use super::*;
use crate::analysis::census::NAMES;
use crate::analysis::object::Object;
use crate::naive::{self, Cell, Cells};
use crate::pattern::Rule;
use num_bigint::BigUint;
use num_rational::Ratio;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";

fn cells(text: &str) -> Cells {
    naive::cells(&text.parse().unwrap())
}

fn at(text: &str, place: Cell) -> Cells {
    naive::moved(&cells(text), place)
}

fn life(cells: &Cells) -> Pattern {
    naive::pattern(cells, &Rule::LIFE)
}

fn up_to(generation: u64) -> Limits {
    Limits { max_generation: Some(generation.into()), ..Limits::default() }
}

fn of(cells: &Cells) -> Identity {
    let [either, general] = [Limits::default(), Limits::default().with_engine(crate::Engine::Hashlife)]
        .map(|limits| identify(&life(cells), &limits));
    assert_eq!(format!("{:?}", Identity { proved_by: general.proved_by, ..either }), format!("{general:?}"));
    general
}

fn turned(cells: &Cells, way: u8) -> Cells {
    let turn = |&(x, y): &Cell| {
        let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
        (if way & 1 == 0 { x } else { -x }, if way & 2 == 0 { y } else { -y })
    };
    cells.iter().map(turn).collect()
}

fn engine(identity: &Identity) -> (u64, i64, i64) {
    let Fate::Emits(engine) = &identity.fate else { panic!("{identity:?}") };
    ((&engine.period).try_into().unwrap(), (&engine.dx).try_into().unwrap(), (&engine.dy).try_into().unwrap())
}

fn tally(objects: &Option<Vec<Object>>) -> Vec<(&str, u64)> {
    let mut counts = BTreeMap::new();
    for object in objects.as_ref().unwrap() {
        *counts.entry(object.name.unwrap_or(&object.apgcode)).or_default() += object.count;
    }
    counts.into_iter().collect()
}

fn history(first: &Cells, generations: usize) -> Vec<Cells> {
    std::iter::successors(Some(first.clone()), |live| Some(naive::step(live, &Rule::LIFE)))
        .take(generations + 1)
        .collect()
}

/// The phases and the move, if it repeats within 30 generations.
fn course(part: &Cells) -> Option<(Vec<Cells>, Cell)> {
    let mut phases = vec![part.clone()];
    while phases.len() <= 30 {
        let next = naive::step(phases.last()?, &Rule::LIFE);
        if let Some(moved) = naive::displacement(part, &next) {
            return Some((phases, moved));
        }
        phases.push(next);
    }
    None
}

/// The same for every phase, place and orientation.
fn form(part: &Cells) -> Cells {
    let images =
        course(part).unwrap().0.into_iter().flat_map(|phase| (0..8).map(move |way| turned(&phase, way)));
    images.map(|image| naive::moved(&image, image.first().map(|(x, y)| (-x, -y)).unwrap())).min().unwrap()
}

/// The groups of `live` that are connected when each of `ground` reaches this far.
fn groups(live: &Cells, mut ground: Cells, reach: i64) -> Vec<Cells> {
    let mut groups = Vec::new();
    while let Some(seed) = ground.pop_first() {
        let (mut group, mut open) = (Cells::new(), vec![seed]);
        while let Some((x, y)) = open.pop() {
            group.extend(live.get(&(x, y)));
            let near = (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (x + dx, y + dy)));
            open.extend(near.filter(|cell| ground.remove(cell)));
        }
        groups.push(group);
    }
    groups
}

/// Splits off any set of islands that runs the same alone, for as long as there is one.
fn objects(cluster: &Cells) -> Vec<Cells> {
    let together = history(cluster, 6);
    let islands = groups(cluster, cluster.clone(), 1);
    for chosen in 1..1usize << (islands.len() - 1) {
        let part: Cells = (0..islands.len())
            .filter(|at| chosen >> at & 1 == 1)
            .flat_map(|at| islands[at].clone())
            .collect();
        let rest = cluster - &part;
        let (mut a, mut b) = (part.clone(), rest.clone());
        let runs_alone = together[1..].iter().all(|whole| {
            (a, b) = (naive::step(&a, &Rule::LIFE), naive::step(&b, &Rule::LIFE));
            a.is_disjoint(&b) && &a | &b == *whole
        });
        if runs_alone && course(&part).is_some() && course(&rest).is_some() {
            return [objects(&part), objects(&rest)].concat();
        }
    }
    vec![cluster.clone()]
}

/// The lifespan and the census, if all is periodic by generation `end`.
fn naive_ash(soup: &Cells, end: usize) -> Option<(usize, BTreeMap<Cells, u64>)> {
    let past = history(soup, end + 4);
    let clusters = groups(&past[end], past[end..].iter().flatten().copied().collect(), 2);
    let boxes: Vec<_> = clusters.iter().map(course).collect::<Option<_>>()?;
    let ash_at = |time: usize| -> Cells {
        let place = |(phases, (dx, dy)): &(Vec<Cells>, Cell)| {
            let (time, period) = (time as i64 - end as i64, phases.len() as i64);
            let laps = time.div_euclid(period);
            naive::moved(&phases[time.rem_euclid(period) as usize], (dx * laps, dy * laps))
        };
        boxes.iter().flat_map(place).collect()
    };
    let lifespan = (0..=end).rev().find(|&time| ash_at(time) != past[time]).map_or(0, |time| time + 1);
    let mut census = BTreeMap::new();
    clusters.iter().flat_map(objects).for_each(|object| *census.entry(form(&object)).or_default() += 1);
    Some((lifespan, census))
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn soups_have_the_naive_lifespan_and_census(bits in prop::collection::vec(any::<bool>(), 256)) {
        let soup: Cells = (0..256).filter(|&at| bits[at as usize]).map(|at| (at % 16, at / 16)).collect();
        let identity = of(&soup);
        let lifespan = usize::try_from(identity.lifespan.unwrap()).unwrap();
        prop_assume!(lifespan < 1200);
        let mut census = BTreeMap::new();
        for object in identity.census.unwrap() {
            *census.entry(form(&cells(&object.apgcode))).or_default() += object.count;
        }
        prop_assert_eq!(Some((lifespan, census)), naive_ash(&soup, 1600));
    }

    #[test]
    fn statistics_follow_their_definitions(soup in naive::soup(6), rule in prop::sample::select(vec!["B3/S23", "B36/S125", "B34/S34", "B2-a/S12", "B2/S34H"])) {
        let rule: Rule = rule.parse().unwrap();
        let identity = identify(&naive::pattern(&soup, &rule), &up_to(200));
        let Fate::Cycle(cycle) = &identity.fate else { return Ok(()) };
        let [start, period] = [&cycle.start, &cycle.period].map(|count| u64::try_from(count).unwrap());
        let first = naive::run(&soup, &rule, start);
        let phases: Vec<Cells> = (0..=period).map(|time| naive::run(&first, &rule, time)).collect();
        let heat = phases.windows(2).map(|pair| (&pair[0] ^ &pair[1]).len() as u64).sum();
        prop_assert_eq!(identity.heat, Some(Ratio::new(heat, period)));
        let populations = || phases.iter().map(|phase| phase.len() as u64);
        prop_assert_eq!(identity.population_range, Some([populations().min().unwrap(), populations().max().unwrap()]));
        if let Some(symmetry) = identity.symmetry {
            let is_copy = |phase: &Cells| (0..8).any(|way| naive::displacement(&turned(&first, way), phase).is_some());
            prop_assert_eq!(symmetry.modulus, phases[1..].iter().position(is_copy).unwrap() as u64 + 1);
        }
        if !cycle.moves() && period > 1 {
            let active: Cells = phases.iter().flatten().copied().collect();
            let own_period = |cell: &Cell| (1..=period).find(|shift| {
                (0..period).all(|time| phases[time as usize].contains(cell) == phases[((time + shift) % period) as usize].contains(cell))
            });
            let share = |holds: &dyn Fn(u64) -> bool| {
                Some(Ratio::new(active.iter().filter(|cell| holds(own_period(cell).unwrap())).count() as u64, active.len() as u64))
            };
            prop_assert_eq!(identity.volatility, share(&|own| own > 1));
            prop_assert_eq!(identity.strict_volatility, share(&|own| own == period));
        }
    }
}

proptest! {
    #![proptest_config(naive::seeded(6))]

    #[test]
    fn random_guns_and_puffers_grow_as_plain_stepping_shows(
        name in prop::sample::select(vec!["gosper-glider-gun", "simkin-glider-gun", "puffer-train"]),
        way in 0..8u8,
        phase in 0..60u64,
        litter in prop::collection::vec((prop::sample::select(vec![BLOCK, "3o!", GLIDER]), -70..70i64, -70..70i64), 0..3),
    ) {
        let engine_alone = naive::run(&turned(&naive::cells(&Pattern::builtin(name).unwrap()), way), &Rule::LIFE, phase);
        let start = litter.into_iter().fold(engine_alone, |all, (object, x, y)| &all | &at(object, (x, y)));
        let identity = identify(&life(&start), &up_to(1 << 16));
        prop_assume!(matches!(identity.fate, Fate::Emits(_)));
        // Tiles step every generation, and remember nothing.
        let (period, plain) = (engine(&identity).0, Limits::default().with_engine(crate::Engine::Tiles));
        let early = crate::run(&life(&start), &12_000u16.into(), &plain).unwrap();
        let late = crate::run(&early, &(6 * period).into(), &plain).unwrap();
        prop_assert_eq!(late.population() - early.population(), (identity.growth_per_period.unwrap() * 6).to_integer().into());
    }
}

#[test]
fn each_named_code_is_canonical_and_one_object() {
    for (code, name) in &*NAMES {
        let identity = of(&turned(&naive::run(&cells(code), &Rule::LIFE, 1), 5));
        assert_eq!((identity.apgcode.as_deref(), tally(&identity.census)), (Some(*code), vec![(*name, 1)]));
    }
}

#[test]
fn cycles_have_their_published_values() {
    let pulsar = identify(&Pattern::builtin("pulsar").unwrap(), &Limits::default());
    let ratios = [pulsar.heat, pulsar.volatility, pulsar.temperature].map(Option::unwrap);
    assert_eq!(ratios, [Ratio::new(128, 3), Ratio::new(8, 11), Ratio::new(16, 33)]);
    assert_eq!((pulsar.size, pulsar.population_range), (Some([15, 15]), Some([48, 72])));
    let cases = [
        ("xp2_7", 1, "D4_+1", Some("D8_1")),
        ("xp2_7e", 2, "C2_4", None),
        ("xp2_318c", 2, "D4_x4", None),
        ("xs6_696", 1, "D4_+2", None),
        ("xs5_253", 1, "D2_x", None),
        ("xs9_4aar", 1, "D2_+1", None),
        ("xq4_153", 2, "C1", Some("glide_x")),
        ("xq4_6frc", 2, "C1", Some("glide_+")),
    ];
    for (code, modulus, fixed, kinetic) in cases {
        let found = of(&cells(code)).symmetry.unwrap();
        assert_eq!((found.modulus, found.fixed, found.kinetic), (modulus, fixed, kinetic), "{code}");
    }
    let symbols =
        [("xp2_7", "+c*c"), ("xp2_7e", ".k"), ("xs4_33", "*k"), ("xq4_153", "n/e"), ("xq4_6frc", "n-c")];
    for (code, symbol) in symbols {
        assert_eq!(of(&cells(code)).symmetry.unwrap().symbols.concat(), symbol);
    }
}

#[test]
fn pseudo_objects_come_apart() {
    assert_eq!(tally(&of(&cells("2ob2o$2ob2o!")).census), [("block", 2)]);
    assert_eq!(tally(&of(&cells("3o$bo!")).census), [("blinker", 4)]);
}

#[test]
fn a_glider_aimed_at_a_far_block_is_not_taken_for_escaping() {
    const FAR: i64 = 1_000_000;
    for aside in [0, 3, 5, 40] {
        let meeting = |distance: i64| of(&(&cells(GLIDER) | &at(BLOCK, (distance + aside, distance))));
        let (near, far) = (meeting(20), meeting(20 + FAR));
        let delay = if aside == 40 { 0 } else { 4 * FAR as u64 };
        assert_eq!((far.lifespan, far.census), (near.lifespan.map(|lifespan| lifespan + delay), near.census));
    }
}

#[test]
fn two_ships_that_meet_late_are_followed_to_their_end() {
    // The third glider makes the pattern spread from the start.
    let meeting = |distance: i64| {
        let other = naive::moved(&turned(&cells(GLIDER), 1), (2 * distance, 1));
        of(&(&(&cells(GLIDER) | &other) | &naive::moved(&turned(&cells(GLIDER), 3), (-50, -50))))
    };
    let (near, far) = (meeting(20), meeting(100_020));
    assert!(near.lifespan > Some(60u8.into()));
    assert_eq!(
        (far.lifespan, far.census),
        (near.lifespan.map(|lifespan| lifespan + 400_000u32), near.census)
    );
}

#[test]
fn a_spark_after_a_quiet_spell_counts_toward_the_lifespan() {
    // Two ships pass so close that their sparks give birth, and fly on unharmed.
    let ship = cells("3b2o$bo4bo$o$o5bo$6o!");
    for (x, y) in [(-24, -2), (-24, 14), (-23, 0), (-21, 12)] {
        for further in [0, 40, 200] {
            let pair = &ship | &naive::moved(&turned(&ship, 3), (x - further, y));
            let lifespan = naive_ash(&pair, 400).unwrap().0;
            assert!(lifespan > further as usize + 20);
            assert_eq!(of(&pair).lifespan, Some(lifespan.into()));
        }
    }
}

#[test]
fn guns_and_puffers_have_their_true_period_and_output() {
    let gun = of(&cells(GUN));
    assert_eq!((engine(&gun), tally(&gun.output)), ((30, 0, 0), vec![("glider", 1)]));
    assert_eq!(gun.growth_per_period, Some(5.into()));
    let puffer = of(&cells("3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"));
    assert_eq!(engine(&puffer), (140, 70, 0));
    let switch_engine = of(&cells("6bo$4bob2o$4bobo$4bo$2bo$obo!"));
    assert_eq!((engine(&switch_engine).0, tally(&switch_engine.output)), (288, vec![("block", 8)]));
}

#[test]
fn a_pseudo_period_gun_has_the_period_of_all_its_parts() {
    // The stream is that of period 30, and an oscillator of period 8 makes the whole repeat after 120.
    let gun = of(&(&cells(GUN) | &at("xp8_gk2gb3z11", (0, -30))));
    assert_eq!((engine(&gun), tally(&gun.output)), ((120, 0, 0), vec![("glider", 4)]));
}

/// The gun with `object` far down its stream, at each place where the stream does something to it.
fn guns_with_targets(object: &str, distance: i64) -> impl Iterator<Item = Cells> {
    (8..20).step_by(2).map(move |aside| &cells(GUN) | &at(object, (distance + aside, distance)))
}

#[test]
fn a_stream_that_hits_a_far_object_is_followed_there() {
    let mut fates = BTreeSet::new();
    for pattern in guns_with_targets("2o$obo$2bo$2b2o!", 3000).chain(guns_with_targets(BLOCK, 3000)) {
        let identity = identify(&life(&pattern), &up_to(1 << 20));
        let far =
            |generation: u64| crate::run(&life(&pattern), &generation.into(), &Limits::default()).unwrap();
        let gained = || far(120 << 20).population() - far(120 << 19).population();
        fates.insert(match &identity.fate {
            Fate::Emits(_) => {
                let expected = identity.growth_per_period.unwrap() * (120 << 19) / engine(&identity).0;
                assert_eq!(gained(), expected.to_integer().into());
                "gun"
            }
            Fate::Cycle(cycle) => {
                assert!(cycle.start > 10_000u32.into() && gained() == BigUint::ZERO);
                "eaten"
            }
            Fate::Stabilises {} => {
                assert!(identity.lifespan > Some(10_000u32.into()) && gained() == BigUint::ZERO);
                "destroyed"
            }
            _ => "unknown",
        });
    }
    assert!(fates.is_superset(&["gun", "eaten"].into()), "{fates:?}");
}

#[test]
fn a_gun_that_a_far_glider_destroys_is_no_gun() {
    // It comes back along the stream, a few lanes aside.
    let pattern = &cells(GUN) | &naive::moved(&turned(&cells(GLIDER), 3), (50_000, 50_004));
    let identity = of(&pattern);
    assert!(
        matches!(identity.fate, Fate::Stabilises {}) && identity.lifespan > Some(199_000u32.into()),
        "{identity:?}"
    );
}

#[test]
fn a_gun_whose_stream_returns_to_destroy_it_is_no_gun() {
    // The boat sends a glider back.
    let identity = of(&(&cells(GUN) | &at("xs5_253", (1015, 1000))));
    assert!(matches!(identity.fate, Fate::Stabilises {}) && identity.lifespan > Some(12_000u32.into()));
}

#[test]
fn growth_that_is_not_proved_in_time_gets_an_estimate() {
    let train = cells("3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!");
    let two_engines = &cells(GUN) | &naive::moved(&turned(&train, 1), (-200, -200));
    let identity = identify(&life(&two_engines), &up_to(1 << 17));
    assert!(matches!(identity.fate, Fate::Unknown { .. }));
    assert!((identity.growth_exponent.unwrap() - 1.0).abs() < 0.2);
}

#[test]
fn a_sawtooth_stays_unknown() {
    // HighLife's replicator falls back to two copies at ever longer intervals.
    let replicator = naive::pattern(&cells("2b3o$bo2bo$o3bo$o2bo$3o!"), &"B36/S23".parse().unwrap());
    assert!(matches!(identify(&replicator, &up_to(1 << 16)).fate, Fate::Unknown { .. }));
}

#[test]
fn keys_know_an_object_in_any_phase_place_and_orientation() {
    let oversize = &cells("xp2_7e") | &at("xp15_4r4z4r4", (500, 300));
    let mut keys = BTreeSet::new();
    for object in [cells("xq4_153"), cells(GUN), &cells(GUN) | &at(BLOCK, (0, -9)), oversize] {
        let key = of(&object).object_key.unwrap();
        for (way, generations) in [(1, 1), (4, 7), (6, 100)] {
            let other = naive::moved(&turned(&naive::run(&object, &Rule::LIFE, generations), way), (5, -70));
            assert_eq!(of(&other).object_key, Some(key));
        }
        assert!(keys.insert(key));
    }
}

#[test]
fn a_statistic_out_of_reach_leaves_the_fate() {
    let far = num_bigint::BigInt::from(1) << 80;
    let pair = &life(&cells("3o!")) | &life(&cells("3o!")).offset(far, 0);
    let identity = identify(&pair, &Limits::default());
    assert!(matches!(identity.fate, Fate::Cycle(_)));
    assert_eq!((identity.left_out, identity.heat), (vec!["statistics"], None));
    assert_eq!(tally(&identity.census), [("blinker", 2)]);
}

fn in_rule(text: &str, rule: &str) -> Pattern {
    text.parse::<Pattern>().unwrap().with_rule(rule.parse().unwrap())
}

#[test]
fn a_hexagonal_object_has_one_code_and_is_found_in_all_twelve_orientations() {
    let object = in_rule("2o$bobo$3bo!", "B3/S0123H");
    let identity = identify(&object, &Limits::default());
    for turn in crate::pattern::hexagonal_turns() {
        let image = naive::list(&naive::cells(&object))
            .iter()
            .map(|&cell| turn(cell))
            .map(|at| (at.x, at.y))
            .collect();
        let turned = identify(&naive::pattern(&image, object.rule()), &Limits::default());
        assert_eq!(turned.apgcode, identity.apgcode);
        assert!(
            turned.object_key == identity.object_key
                || turned.turned_keys.contains(&identity.object_key.unwrap())
        );
    }
    assert_eq!(identify(&in_rule("o$bo!", "B2/S34H"), &Limits::default()).apgcode.unwrap(), "xp2_3");
}

#[test]
fn a_code_with_b0_comes_from_the_even_generations() {
    let ship = in_rule("xq4_1w115", "B02378/S014");
    for generations in 0..4u8 {
        let later = crate::run(&ship, &generations.into(), &Limits::default()).unwrap();
        assert_eq!(identify(&later, &Limits::default()).apgcode.unwrap(), "xq4_1w115");
    }
    let inverse_life = in_rule("3o!", "B0123478/S01234678");
    assert_eq!(identify(&inverse_life, &Limits::default()).apgcode.unwrap(), "xp2_7");
}

#[test]
fn cells_that_are_no_neighbours_are_separate_objects() {
    for (text, rule, count) in
        [("2b2o$2o!", "B3/S1H", 2), ("2o$2b2o!", "B/S12H", 1), ("2o$2b2o!", "B3/S1V", 2)]
    {
        let census = identify(&in_rule(text, rule), &Limits::default()).census.unwrap();
        assert_eq!(census.iter().map(|object| object.count).sum::<u64>(), count, "{text} {rule}");
    }
}

#[test]
fn a_replicator_is_measured_at_its_peaks() {
    for (text, rule, exponent) in [("o!", "B13/S13V", 2.0), ("2b3o$bo2bo$o3bo$o2bo$3o!", "B36/S23", 1.0)] {
        let estimate = identify(&in_rule(text, rule), &up_to(1 << 13)).growth_exponent.unwrap();
        assert!((estimate - exponent).abs() < 0.1, "{rule}: {estimate}");
    }
}

/// Each neighbourhood that occurs, as its nine bits.
fn neighbourhoods(live: &Cells) -> impl Iterator<Item = usize> {
    let around = |(x, y): Cell| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
    let bits =
        move |cell: Cell| around(cell).fold(0, |bits, seen| 2 * bits + usize::from(live.contains(&seen)));
    live.iter().flat_map(move |&cell| around(cell)).map(bits)
}

proptest! {
    #![proptest_config(naive::seeded(60))]

    #[test]
    fn the_rule_range_and_the_peak_follow_their_definitions(
        soup in naive::soup(5),
        rule in prop::sample::select(vec!["B3/S23", "B36/S125", "B2-a/S12", "B3-q4cny5n/S23-e5k"]),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let identity = identify(&naive::pattern(&soup, &rule), &up_to(2000));
        let lifespan = identity.lifespan.and_then(|count| usize::try_from(count).ok()).filter(|&count| count < 150);
        let Some(lifespan) = lifespan.filter(|_| !soup.is_empty()) else { return Ok(()) };
        let past = Vec::from_iter(std::iter::successors(Some(soup), |live| Some(naive::step(live, &rule))).take(400));
        let most = past[..=lifespan].iter().map(Cells::len).max().unwrap();
        let peak = (most as u64, past.iter().position(|live| live.len() == most).unwrap() as u64);
        prop_assert_eq!(identity.peak.map(|peak| (peak.population, peak.generation)), (lifespan > 0).then_some(peak));

        let mut seen = BTreeSet::from([0]);
        let distinct = BTreeSet::from_iter(&past);
        (0..8).for_each(|way| distinct.iter().for_each(|live| seen.extend(neighbourhoods(&turned(live, way)))));
        let RuleRange { isotropic: [least, greatest], totalistic } = identity.rule_range.unwrap();
        for bits in 0..512 {
            let expected = if seen.contains(&bits) { [rule.table.lives(bits); 2] } else { [false, true] };
            prop_assert_eq!([least.table.lives(bits), greatest.table.lives(bits)], expected);
        }
        prop_assert!(totalistic.is_some() || rule.table.counts().is_none());
        for end in totalistic.into_iter().flatten() {
            prop_assert!(end.table.counts().is_some() && seen.iter().all(|&bits| end.table.lives(bits) == rule.table.lives(bits)));
        }
    }
}

#[test]
fn a_stream_has_the_lane_of_its_gliders_in_any_place_and_orientation() {
    for way in 0..8 {
        let gun = naive::moved(&turned(&cells(GUN), way), (1000, -77));
        let identity = identify(&life(&gun), &Limits::default());
        let [Stream { ship, spacing, lane }] = &identity.streams.unwrap()[..] else { panic!("one stream") };
        assert_eq!((ship.name, ship.count, *spacing), (Some("glider"), 1, Some(30)));
        assert_eq!(identity.apparatus.unwrap()[0], 36);
        let is_far = |cell: &&Cell| (cell.0 - 1000).abs().min((cell.1 + 77).abs()) > 45;
        let phases = history(&naive::run(&gun, &Rule::LIFE, 400), 4);
        let numbers = BTreeSet::from_iter(
            phases.iter().flatten().filter(is_far).map(|(x, y)| x - ship.dx * ship.dy * y),
        );
        assert_eq!(*lane, Some((numbers.first().unwrap() + numbers.last().unwrap()).div_euclid(2).into()));
    }
}

#[test]
fn an_input_comes_from_infinity_unless_a_ship_would_have_hit_something() {
    let collision = &cells(GLIDER) | &at(BLOCK, (20, 20));
    for (obstacle, expected) in [((-500, -480), true), ((-500, -500), false)] {
        let input = of(&(&collision | &at("3o!", obstacle))).input.unwrap();
        assert_eq!(tally(&Some(input.ships)), [("glider", 1)]);
        assert_eq!(
            (tally(&Some(input.targets)), input.from_infinity),
            (vec![("blinker", 1), ("block", 1)], expected)
        );
    }
    assert_eq!(of(&(&cells(GLIDER) | &at(BLOCK, (20, 50)))).input, None);
    assert_eq!(of(&(&collision | &at("3o$obo$obo!", (0, 200)))).input, None);
}

#[test]
fn a_collection_has_the_least_common_multiple_of_its_periods() {
    // A glider goes back and forth between two pentadecathlons, in 180 + 120n generations.
    let relay = |n: i64| {
        let ends = [(-27, -14), (13 + 15 * n, 5 + 15 * n)].map(|place| at("2bo4bo$2ob4ob2o$2bo4bo!", place));
        &cells(GLIDER) | &(&ends[0] | &ends[1])
    };
    let parts = [2, 4, 5, 7, 8, 10, 13, 14, 17, 19].map(|n| naive::moved(&relay(n), (400 * n, 0)));
    let period = |cells: &Cells| match identify(&life(cells), &Limits::default()).fate {
        Fate::Cycle(cycle) => cycle.period,
        fate => panic!("{fate:?}"),
    };
    let expected = parts.iter().map(period).fold(BigUint::from(1u8), num_integer::lcm);
    assert!(expected > 10u64.pow(14).into(), "{expected}");
    let whole = parts.iter().fold(at("3o$obo$obo!", (0, 500)), |all, part| &all | part);
    let identity = identify(&life(&whole), &Limits::default());
    let Fate::Cycle(cycle) = &identity.fate else { panic!("{identity:?}") };
    assert_eq!((&cycle.start, &cycle.period), (&173u8.into(), &expected));
    assert_eq!(identity.census.unwrap().iter().filter(|object| object.period > 60).count(), parts.len());
    let leaving = identify(&life(&(&whole | &at(GLIDER, (0, 900)))), &Limits::default());
    assert_eq!((leaving.fate, leaving.lifespan), (Fate::Stabilises {}, Some(173u8.into())));
}

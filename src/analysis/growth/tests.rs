//! Proved growth against the engine, and patterns and guesses that are made to fool the proof.

use super::drawing::Drawing;
use super::mesh::Mesh;
use super::proof::{self, Corner};
use super::ray::Ray;
use super::window::FarView;
use crate::analysis::tactics::Tactic;
use crate::analysis::tactics::{GrowthEstimator, Observations, PolynomialTactic};
use crate::budget::{Budget, Limits};
use crate::engine::{Purpose, State, Tuning, Universe};
use crate::pattern::{Orientation, Pattern, Point};
use crate::{Fate, Growth, Source, Trend, find_fate, naive, run};
use num_bigint::{BigInt, BigUint};
use num_rational::Ratio;
use proptest::prelude::*;

/// The space rake, which flies east and sends gliders north-east.
const RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$\
    18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
/// Jason Summers's backrake, which flies north and sends gliders south-west.
const BACKRAKE: &str = "5b3o11b3o$4bo3bo9bo3bo$3b2o4bo7bo4b2o$2bobob2ob2o5b2ob2obobo$b2obo4bob2ob2obo4bob2o$\
    o4bo3bo2bobo2bo3bo4bo$12bobo$2o7b2obobob2o7b2o$12bobo$6b3o9b3o$6bo3bo9bo$6bobo4b3o$12bo2bo4b2o$15bo$11bo3bo$11bo3bo$15bo$12bobo!";
/// The first wickstretcher, by Hartmut Holzwart and Dean Hickerson.
const STRETCHER: &str = "10bo19b2o$9bobo17bo4b2o$2bo4b3obo5bo14bob3o$bobo2bo4b2o3bobo7bobob4o3bo3b2o2b2obo$\
    bobo2bob2o3bo3bo8b3obo8bo2b2o4bo$2ob2obobob2o8bo10bo4b2ob2o4b2obo$bo4b2o4b2o3bob2o13bo7bo$bob2o2bo3bobob2o2bob2ob3o4bobo9bo$\
    2bo3b3obobo2bo4bo3b3o4bobo9bo$3b2o3bobo2bo5b2o13bo7bo$5b2obob2obobo3bo11bo4b2ob2o4b2obo$5bob2obo2bob2o4bo4b3obo8bo2b2o4bo$\
    11b2o7b2o4bobob4o3bo3b2o2b2obo$32bob3o$29bo4b2o$30b2o!";
/// A small form of the spacefiller Max.
const SPACEFILLER: &str = "20b3o$19bo2bo$19bo2bo$13b3o3bo3bo$12bo2bo2bo3bo$5b2o4bo3bo2bo6bo$5bo5bo10bo3bo$2b4o7bo3bobo2b5o$\
    2bo7bobo11bo$4bo2b2ob3ob2o$6bo3bobobo2bo2b2obo$b2obo3bobo2bo2bobo3bob2o$3bob2o2bo2bobobo3bo$11b2ob3ob2o2bo$2bo11bobo7bo$\
    5o2bobo3bo7b4o$o3bo10bo5bo$bo6bo2bo3bo4b2o$4bo3bo2bo2bo$3bo3bo3b3o$4bo2bo$4bo2bo$4b3o!";
const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";

fn pattern(text: &str) -> Pattern {
    Pattern::builtin(text).unwrap_or_else(|| text.parse().unwrap())
}

fn in_rule(text: &str, rule: &str) -> Pattern {
    pattern(text).with_rule(rule.parse().unwrap())
}

fn fate(pattern: &Pattern) -> Fate {
    find_fate(pattern, &Limits::default())
}

fn population(pattern: &Pattern, generation: &BigUint) -> BigInt {
    run(pattern, generation, &Limits::default()).unwrap().population().into()
}

fn ray(lap: i64, x: i64, y: i64) -> Ray {
    Ray { lap, moved: Point { x, y } }
}

fn open(pattern: &Pattern) -> (Universe, State) {
    Universe::of(pattern, Purpose::Search, &Budget::new(&Limits::default()), Tuning::default()).unwrap()
}

/// The tactic takes `pattern` to be as large as `sized_as`.
fn assert_no_proof(pattern: &Pattern, sized_as: &Pattern, limit: u64) {
    let (mut universe, origin) = open(pattern);
    let mut tactic = PolynomialTactic::new(sized_as, &origin);
    let seen = Observations::new(&mut universe, pattern, origin, None).unwrap();
    let mut seen = Observations { limit: limit.into(), is_spreading: true, ..seen };
    assert!(tactic.bid(&seen).is_some());
    while tactic.bid(&seen).is_some() {
        assert!(tactic.step(&mut universe, &mut seen).unwrap().is_none());
    }
}

/// Whether the proof holds for these rays in this generation, whatever a guess would have been.
fn is_proved(pattern: &Pattern, generation: i64, rays: &[Ray]) -> bool {
    let (mut universe, origin) = open(pattern);
    let budget = &universe.budget().clone();
    let state = universe.advance(&origin, &generation.unsigned_abs().into()).unwrap();
    let far = FarView::new(&mut universe, state, generation, &Default::default()).unwrap();
    let corners = rays.iter().map(|&ray| Corner { ray, faults: far.faults(&mut universe, ray).unwrap() });
    Drawing::proved(&far, corners.collect(), budget).unwrap().is_some()
}

/// The population is a polynomial on the multiples of a lap, so its difference over whole laps is exact.
fn assert_grows_as_proved(pattern: &Pattern, growth: &Growth, first: BigUint, lap: u64, phases: u64) {
    let at =
        |phase: u64, laps: u64| population(pattern, &(&growth.regular_from + &first + phase + lap * laps));
    let difference = |phase| match growth.degree {
        1 => at(phase, 1) - at(phase, 0),
        _ => at(phase, 2) - 2 * at(phase, 1) + at(phase, 0),
    };
    let gained = (0..phases).map(difference).sum::<BigInt>().to_biguint().unwrap();
    let over = BigUint::from(lap).pow(growth.degree.into()) * growth.degree * phases;
    assert_eq!(Ratio::new(gained, over), growth.coefficient);
}

proptest! {
    #![proptest_config(naive::seeded(4))]

    #[test]
    fn random_unions_grow_as_their_formulas_say(
        pieces in prop::collection::vec(
            (prop::sample::select(vec!["gosper-glider-gun", "simkin-glider-gun", STRETCHER, RAKE, GLIDER, "pulsar"]), 0..8u8, -300..300i64, -300..300i64),
            2..5,
        ),
        far in 0..1u64 << 50,
    ) {
        let place = |&(name, turn, x, y): &(&str, u8, i64, i64)| pattern(name).transform(Orientation(turn), &Limits::default()).unwrap().offset(x, y);
        let whole = pieces.iter().map(place).fold(pattern(RAKE).offset(0, 1000), |all, piece| &all | &piece);
        let fate = find_fate(&whole, &Limits::default().with_max_generation(1u64 << 34));
        let growth = fate.growth().unwrap();
        assert_grows_as_proved(&whole, growth, far.into(), 16 * 9 * 5 * 7 * 32, 2);
    }

    #[test]
    fn a_mesh_covers_its_square_once(places in prop::collection::btree_set((-3..=3i64, -3..=3i64), 1..12), seed: u64) {
        let rays = Vec::from_iter(places.into_iter().map(|(x, y)| ray(3, x, y)).chain(proof::rim()));
        let mut lines = Vec::from_iter((0..rays.len()).flat_map(|a| (0..a).map(move |b| [a, b])));
        lines.sort_by_key(|&[a, b]| (seed | 1).wrapping_mul((31 * a + b) as u64));
        let mesh = Mesh::new(&rays, lines.into_iter());
        let area = |triangle: &[usize; 3]| {
            let corners = triangle.map(|corner| rays[corner]);
            Ratio::new(Ray::turn(corners).abs(), 2 * corners.iter().map(|it| i128::from(it.lap)).product::<i128>())
        };
        prop_assert_eq!(mesh.triangles.iter().map(area).sum::<Ratio<i128>>(), Ratio::from(16));
        // So many triangles use every corner, and none has a corner in the middle of a side.
        prop_assert_eq!(mesh.triangles.len(), 2 * rays.len() - 6);
    }
}

#[test]
fn a_gun_beside_a_rake_has_two_engines() {
    let Fate::Grows(growth) = fate(&(&pattern("gosper-glider-gun") | &pattern(RAKE).offset(300, 300))) else {
        panic!()
    };
    assert_eq!((growth.degree, growth.coefficient.to_string()), (1, "5/12".into()));
    assert_eq!(growth.engines, [Source { period: 20, dx: 10, dy: 0 }, Source { period: 30, dx: 0, dy: 0 }]);
}

#[test]
fn a_spacefiller_grows_like_a_quarter_of_the_square() {
    let Fate::Grows(growth) = fate(&pattern(SPACEFILLER)) else { panic!() };
    assert_eq!((growth.degree, growth.coefficient.to_string(), growth.engines.len()), (2, "1/4".into(), 4));
    assert_grows_as_proved(&pattern(SPACEFILLER), &growth, BigUint::from(10u8).pow(20), 4, 4);
}

#[test]
fn an_obstacle_far_ahead_of_an_engine_is_not_overlooked() {
    let pair = &pattern(RAKE) | &pattern("gosper-glider-gun").offset(-300, -300);
    let rays = [ray(30, 0, 0), ray(20, 10, 0), ray(4, 1, -1)];
    assert!(is_proved(&pair, 1 << 20, &rays));
    // It is beyond the rim, inside it, or nearly reached.
    for distance in [1_000_000_000, 2_100_000, 1_000_000, 600_000] {
        assert!(!is_proved(&(&pair | &pattern(BLOCK).offset(distance, 0)), 1 << 20, &rays), "{distance}");
    }
    let doomed = &pair | &pattern(BLOCK).offset(1_000_000_000, 0);

    // It sizes up the pattern without the block, and so tries long before the collision.
    assert_no_proof(&doomed, &pair, 1 << 31);
}

#[test]
fn a_ship_that_is_slowly_catching_up_is_not_taken_for_a_corner() {
    // Both fly south. In this generation the fast ship is still well behind the slow one.
    let (fast, slow, rays) = (pattern("xq4_6frc"), pattern("loafer"), [ray(4, 0, 2), ray(7, 0, 1)]);
    assert!(is_proved(&(&fast.offset(0, 99) | &slow), 1 << 20, &rays));
    for lead in [400_000, 600_000, 1_000_000] {
        assert!(!is_proved(&(&fast | &slow.offset(0, lead)), 1 << 20, &rays), "{lead}");
    }
}

#[test]
fn streams_that_cross_need_a_corner_of_their_own() {
    let turned =
        |pattern: &Pattern, name: &str| pattern.transform(name.parse().unwrap(), &Limits::default()).unwrap();
    let east = turned(&pattern(BACKRAKE), "rotate-90");
    // The two streams destroy each other at a place that moves north at c/6.
    let pair = &east.offset(100, 1) | &turned(&east, "flip-x").offset(-100, 0);
    let rays = [ray(8, 4, 0), ray(8, -4, 0), ray(4, 1, -1), ray(4, -1, -1), ray(24, 0, -4)];
    assert!(is_proved(&pair, 1 << 20, &rays) && !is_proved(&pair, 1 << 20, &rays[..4]));
    let Fate::Grows(growth) = fate(&pair) else { panic!() };
    assert_eq!(Vec::from_iter(growth.engines.iter().map(|engine| engine.period)), [8, 8, 24]);
    assert_grows_as_proved(&pair, &growth, BigUint::from(10u8).pow(15), 24, 4);
    // Here the collisions take ten times as long to repeat.
    let slower = &east.offset(100, 0) | &turned(&east, "flip-x").offset(-100, 0);
    assert!(!is_proved(&slower, 1 << 24, &rays));
    assert_grows_as_proved(&slower, fate(&slower).growth().unwrap(), BigUint::from(10u8).pow(15), 240, 8);
}

#[test]
fn every_corner_and_its_whole_lap_are_needed() {
    let (gun, rays) = (pattern("gosper-glider-gun"), [ray(30, 0, 0), ray(4, 1, -1)]);
    assert!(is_proved(&gun, 1 << 20, &rays));
    for wrong in [&rays[..1], &rays[1..], &[ray(15, 0, 0), rays[1]], &[rays[0], ray(8, 2, -1)], &[]] {
        assert!(!is_proved(&gun, 1 << 20, wrong), "{wrong:?}");
    }
}

#[test]
fn a_lap_must_be_short_beside_the_generation() {
    let (gun, rays) = (pattern("gosper-glider-gun"), [ray(30 << 8, 0, 0), ray(4, 1, -1)]);
    assert!(!is_proved(&gun, 1 << 20, &rays) && is_proved(&gun, 1 << 28, &rays));
}

#[test]
fn ships_that_leave_ash_are_proved_in_a_rule_with_b0() {
    let soup = in_rule("3o$2bo$2b2o$o!", "B026/S1");
    assert_eq!(fate(&soup), Fate::Stabilises {});
    let sizes = [1u64 << 20, 1 << 40].map(|far| run(&soup, &(far * 840).into(), &Limits::default()).unwrap());
    assert_eq!(sizes[0].population(), sizes[1].population());
    assert_ne!(
        sizes[0].bounds().unwrap().width + sizes[0].bounds().unwrap().height,
        sizes[1].bounds().unwrap().width + sizes[1].bounds().unwrap().height
    );
}

#[test]
fn a_replicator_is_not_proved_and_looks_like_a_sawtooth_but_a_gun_does_not() {
    let trend = |pattern: &Pattern| {
        let (mut universe, origin) = open(pattern);
        let mut estimator = GrowthEstimator::new(pattern, origin);
        while estimator.is_behind(&(1u64 << 34).into()) {
            estimator.step(&mut universe).unwrap();
        }
        estimator.trend()
    };
    let replicator = in_rule("2b3o$bo2bo$o3bo$o2bo$3o!", "B36/S23");
    assert_eq!([trend(&replicator), trend(&pattern("gosper-glider-gun"))], [Some(Trend::Sawtooth), None]);
    assert_no_proof(&replicator, &replicator, 1 << 27);
}

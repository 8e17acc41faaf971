//! The schedule, and each tactic by itself against the naive model.

use super::schedule::Schedule;
use super::turns::Search;
use crate::Fate;
use crate::analysis::proof::Proof;
use crate::analysis::tactics::{Bid, TACTICS};
use crate::analysis::tests::naive_fate;
use crate::budget::{Budget, Engine, Limits};
use crate::engine::{Purpose, Tuning, Universe};
use crate::naive::{self, Cells, seeded};
use crate::pattern::{CellList, Pattern, Rule};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use std::collections::BTreeSet;

/// The turns that each tactic gets out of 10,000 equal ones.
fn shares(delays: &[u64], bids: &[Option<Bid>]) -> Vec<u64> {
    let (mut schedule, mut turns) = (Schedule(delays.into()), vec![0; bids.len()]);
    for _ in 0..10_000 {
        let turn = schedule.next(bids).unwrap();
        schedule.charge(turn, 800);
        turns[turn.0] += 1;
    }
    turns
}

#[test]
fn work_is_shared_in_inverse_proportion_to_the_weights() {
    assert_eq!(shares(&[0; 3], &[Some(1.into()), None, Some(4.into())]), [8000, 0, 2000]);
    assert_eq!(shares(&[0; 2], &[Some(3.into()), Some(Bid { weight: 1, slows_others: 3 })]), [1000, 9000]);
    assert_eq!(shares(&[0, 2_000_000], &[Some(1.into()); 2]), [6000, 4000]);
}

#[test]
fn the_earlier_tactic_wins_a_tie_and_a_turn_that_costs_nothing_still_ends() {
    let (mut schedule, bids) = (Schedule(vec![0; 2]), [Some(1.into()); 2]);
    assert_eq!(schedule.next(&bids), Some((0, 1)));
    schedule.charge((0, 1), 0);
    assert_eq!([schedule.next(&bids), schedule.next(&[None; 2])], [Some((1, 1)), None]);
}

/// What the tactic of this name proves within some work, with no turn for any other.
pub(in crate::analysis) fn proved_alone(name: &str, pattern: &Pattern, work: u64) -> Option<Proof> {
    let mut limits = Limits::default().with_threads(1);
    limits.engine = (name != "small").then_some(Engine::Hashlife);
    let budget = Budget::new(&limits).for_work(work, &limits);
    let (Search { mut seen, tactics, .. }, mut universe) =
        Search::open(pattern, &budget, Tuning::default(), None).ok()?;
    let (_, mut tactic) = tactics.into_iter().find(|tactic| tactic.0 == name)?;
    // The other tactics would have told it that it is due.
    seen.is_spreading = true;
    if ["doubling", "late-cycle"].contains(&name) {
        let furthest =
            universe.advance(seen.origin(), &if name == "doubling" { 0u16 } else { 300 }.into()).ok()?;
        seen.furthest = Some(furthest).filter(|furthest| !furthest.is_empty())?;
    }
    let is_forced = ["doubling", "late-cycle"].contains(&name);
    while is_forced || tactic.bid(&seen).is_some() {
        budget.spend(200).ok()?;
        if let Some(proof) = tactic.step(&mut universe, &mut seen).ok()? {
            return Some(proof);
        }
    }
    None
}

/// Returns whether the proof was near enough for the naive model to check it.
fn is_confirmed(proof: &Proof, soup: &Cells, rule: &Rule) -> bool {
    const HORIZON: u64 = 400;
    let (budget, at) =
        (&Budget::new(&Limits::default()), |generation: u64| naive::run(soup, rule, generation));
    match (proof.fate(), proof) {
        (Fate::Cycle(cycle), _) if &cycle.start + &cycle.period > HORIZON.into() => return false,
        (Fate::Dies { at }, _) if at > HORIZON.into() => return false,
        (fate @ (Fate::Cycle(_) | Fate::Dies { .. }), _) => {
            assert_eq!(Some(fate), naive_fate(soup, rule, HORIZON))
        }
        (_, Proof::Ash(ash)) if ash.from < HORIZON as i64 => {
            for generation in [ash.from, ash.from + 37] {
                let parts =
                    Vec::from_iter(ash.parts.iter().map(|part| part.at(generation, rule, budget).unwrap()));
                assert_eq!(
                    CellList::union(&parts, budget).unwrap(),
                    naive::list(&at(generation.unsigned_abs()))
                );
            }
        }
        (_, Proof::Linear(linear)) => {
            let (forecast, laps) = (&linear.forecast, linear.forecast.horizon() + 7);
            let Some(generation) =
                u64::try_from(forecast.generation(&laps)).ok().filter(|&it| it < 4 * HORIZON)
            else {
                return false;
            };
            let expected = at(generation);
            let (mut universe, state) =
                Universe::of(&naive::pattern(&expected, rule), Purpose::Probe, budget, Tuning::default())
                    .unwrap();
            assert!(forecast.holds_at(&mut universe, &state, &laps).unwrap());
            assert_eq!(naive_fate(soup, rule, HORIZON), None);
        }
        (_, Proof::Polynomial(growth)) => {
            // The population is a polynomial, so it is near its leading term.
            let coefficient =
                growth.coefficient.numer().to_f64().unwrap() / growth.coefficient.denom().to_f64().unwrap();
            let ratio = at(HORIZON / 2).len() as f64
                / (coefficient * (HORIZON as f64 / 2.0).powi(growth.degree.into()));
            assert!((0.2..5.0).contains(&ratio), "{ratio}");
        }
        _ => return false,
    }
    true
}

#[test]
fn each_tactic_alone_proves_only_what_the_naive_model_does() {
    let known = [
        "B3/S23",
        "B36/S125",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2a/S",
        "B2a3i/S1e",
        "B2ae/S0",
        "B2/S",
        "B12/S012345678",
    ];
    let rule = prop_oneof![
        3 => prop::sample::select(known.to_vec()).prop_map(|rule| rule.parse().unwrap()),
        1 => "B2a[ceikn]?(3[aceijy]{1,2})?/S(1e|2[aci]|3[ajn]){0,2}".prop_map(|rule| rule.parse().unwrap()),
        1 => naive::rule(),
    ];
    let (mut runner, mut confirmed) = (proptest::test_runner::TestRunner::new(seeded(24)), BTreeSet::new());
    let subject = (naive::soup(5), rule);
    for _ in 0..runner.config().cases {
        let (soup, rule): (Cells, Rule) = subject.new_tree(&mut runner).unwrap().current();
        for &(name, _) in TACTICS.iter().filter(|_| !soup.is_empty()) {
            let proof = proved_alone(name, &naive::pattern(&soup, &rule), 1 << 18);
            confirmed.extend(proof.filter(|proof| is_confirmed(proof, &soup, &rule)).map(|_| name));
        }
    }
    let wanted = ["small", "early-cycle", "doubling", "late-cycle", "linear", "polynomial", "parts"];
    assert_eq!(confirmed, wanted.into());
}

#[test]
fn both_tactics_of_growth_give_one_generation_from_which_it_is_regular() {
    for name in ["gosper-glider-gun", "simkin-glider-gun", "puffer-train"] {
        let pattern = Pattern::builtin(name).unwrap();
        let [near, far] =
            ["linear", "polynomial"].map(|tactic| proved_alone(tactic, &pattern, 1 << 30).unwrap().fate());
        assert_eq!((&near, near.growth().unwrap()), (&far, far.growth().unwrap()), "{name}");
    }
}

/// The moves of the ships that the escape tactic alone finds by generation `last`.
fn escapes(pattern: &Pattern, last: u64) -> Vec<(i64, i64)> {
    let budget = Budget::new(&Limits::default());
    let (Search { mut seen, tactics, .. }, mut universe) =
        Search::open(pattern, &budget, Tuning::default(), None).ok().unwrap();
    let (_, mut tactic) = tactics.into_iter().find(|tactic| tactic.0 == "escape").unwrap();
    seen.furthest.generation = last.into();
    while tactic.bid(&seen).is_some() {
        tactic.step(&mut universe, &mut seen).unwrap();
    }
    seen.escapes.iter().map(|escape| (escape.ship.dx, escape.ship.dy)).collect()
}

#[test]
fn only_a_ship_at_the_speed_limit_that_leads_everything_escapes() {
    let [glider, eastward, block]: [Pattern; 3] =
        ["bo$2bo$3o!", "o2bo$4bo$o3bo$b4o!", "2o$2o!"].map(|rle| rle.parse().unwrap());
    assert_eq!(escapes(&(&glider | &block.offset(-20, 0)), 0), [(1, 1)]);
    assert_eq!(escapes(&Pattern::builtin("r-pentomino").unwrap(), 1024).len(), 2);
    assert_eq!(escapes(&(&glider | &block.offset(5000, 5000)), 4096), []);
    // The faster ship comes from the side, on the same front, and hits the glider after 8,000 generations.
    let hunted = &(&glider | &eastward.offset(-2000, 2000)) | &block.offset(-3000, -3000);
    assert_eq!(escapes(&hunted, 4096), []);
    // A fuse burns toward the glider's path at the speed of light, from far ahead of it.
    let fuse = Pattern::from_cells((0..3000).map(|along| (4000 - along, 1000 + along)));
    assert_eq!(escapes(&(&glider | &fuse), 512), []);
    let slow = Pattern::builtin("loafer").unwrap();
    assert_eq!(escapes(&(&slow | &block.offset(0, 500)), 4096), []);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_pattern_outruns_the_speed_limit_of_its_rule(soup in naive::soup(8), rule in naive::rule_without_b0()) {
        let history = Vec::from_iter(std::iter::successors(Some(soup), |live| Some(naive::step(live, &rule))).take(8));
        for way in crate::pattern::Point::WAYS {
            let front = |time: usize| history[time].iter().map(|(x, y)| way.x * x + way.y * y).max();
            for (time, (later, limit)) in (0..6).flat_map(|time| [1, 2].into_iter().zip(rule.speed_limit(way)).map(move |it| (time, it))) {
                prop_assert!(front(time + later) <= front(time).map(|front| front + limit));
            }
        }
    }
}

#[test]
fn life_spreads_along_a_diagonal_by_a_cell_in_two_generations() {
    let limits = |rule: &str| {
        [0, 1].map(|way| rule.parse::<Rule>().unwrap().speed_limit(crate::pattern::Point::WAYS[way]))
    };
    assert_eq!(
        [limits("B3/S23"), limits("B1/S"), limits("12/34/3")],
        [[[1, 2], [1, 1]], [[1, 2], [2, 4]], [[1, 2], [1, 1]]]
    );
}

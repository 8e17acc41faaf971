//! Generations that come from a proof, against those of the engine.

use super::far::Run;
use super::share::Share;
use crate::analysis::proof::Proof;
use crate::analysis::search::tests::proved_alone;
use crate::budget::{Budget, Engine, Limits};
use crate::engine::{Purpose, Tuning, Universe};
use crate::naive::{self, seeded};
use crate::pattern::{Orientation, Pattern, parse_count};
use crate::{Claim, Session, check, run};
use num_bigint::BigUint;
use proptest::prelude::*;

fn by_engine(pattern: &Pattern, generations: &BigUint) -> Pattern {
    run(pattern, generations, &Limits::default().with_engine(Engine::Hashlife)).unwrap()
}

/// Each of `goals` counts from the one before.
fn assert_agrees(pattern: &Pattern, proof: Proof, goals: &[u64]) {
    let budget = &Budget::new(&Limits::default());
    let (mut universe, origin) = Universe::of(pattern, Purpose::Run, budget, Tuning::default()).unwrap();
    let mut run = Run::new(&universe, pattern, origin, Some(proof));
    for more in goals.iter().map(|&more| BigUint::from(more)).chain([BigUint::from(goals[0]) << 260]) {
        let goal = run.generation() + more;
        run.advance_to(&mut universe, &goal).unwrap();
        assert_eq!(run.cells(|state| universe.snapshot(state)).unwrap(), by_engine(pattern, &goal), "{goal}");
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn every_kind_of_proof_gives_the_generations_of_the_engine(
        near in 1024..3000u64, far in 1 << 20..1u64 << 40, turn in 0..8u8, at in (-99..99i64, -99..99i64),
    ) {
        let builtin = |name: &str| Pattern::builtin(name).unwrap();
        let collection = &(&builtin("pulsar") | &builtin("pentadecathlon").offset(40, 0)) | &builtin("lwss").offset(0, 60);
        let photons: Pattern = "x = 2, y = 7, rule = /2/3\n2A$2B5$2B$2A!".parse().unwrap();
        let rake: Pattern = "x = 5, y = 3, rule = /2/3\n.A2.A$A2.B$A2.A!".parse().unwrap();
        let cases = [
            ("early-cycle", builtin("loafer")), ("doubling", builtin("diehard")), ("late-cycle", builtin("thunderbird")),
            ("small", builtin("r-pentomino")), ("parts", collection), ("small", photons), ("linear", builtin("r-pentomino")),
            ("linear", builtin("gosper-glider-gun")), ("polynomial", builtin("simkin-glider-gun")), ("linear", rake),
        ];
        for (tactic, pattern) in cases {
            let pattern = pattern.transform(Orientation(turn), &Limits::default()).unwrap().offset(at.0, at.1);
            assert_agrees(&pattern, proved_alone(tactic, &pattern, 1 << 28).unwrap(), &[near, 3, far, 1]);
        }
    }

    #[test]
    fn the_ash_of_a_soup_gives_the_generations_of_the_engine(soup in naive::soup(12), far in 1024..1u64 << 50) {
        let pattern = naive::pattern(&soup, &crate::Rule::LIFE);
        for proof in ["small", "parts"].map(|tactic| proved_alone(tactic, &pattern, 1 << 22)).into_iter().flatten() {
            assert_agrees(&pattern, proof, &[1024, far]);
        }
    }
}

#[test]
fn what_repeats_or_settles_reaches_the_last_generation_in_little_memory() {
    let (far, limits) = (parse_count("2^99999").unwrap(), Limits::default().with_memory_bytes(64 << 20));
    for name in ["lwss", "pulsar", "r-pentomino"] {
        let pattern = Pattern::builtin(name).unwrap();
        let near = by_engine(&pattern, &(&far % 12u8 + 1200u32)).population();
        assert_eq!(run(&pattern, &far, &limits).unwrap().population(), near, "{name}");
    }
    let pulsar = Pattern::builtin("pulsar").unwrap();
    let verdict = check(&pulsar, &Claim::Period, &(&far * 3u8 / 2u8), true, &limits).unwrap();
    assert_eq!((verdict.holds, verdict.smaller), (false, Some(3u8.into())));
    assert!(!check(&pulsar, &Claim::Period, &far, false, &limits).unwrap().holds);
}

#[test]
fn a_session_keeps_each_proof_for_its_own_pattern() {
    let (mut session, limits, far) = (Session::default(), Limits::default(), BigUint::from(1u64 << 40));
    let acorn = Pattern::builtin("acorn").unwrap();
    session.prove(&acorn, &limits);
    for pattern in [acorn.offset(5, 0), acorn.clone().with_rule("B36/S125".parse().unwrap()), acorn] {
        assert_eq!(session.run(&pattern, &far, &limits).unwrap(), by_engine(&pattern, &far));
    }
}

#[test]
fn the_search_gets_most_of_the_work_only_while_the_engine_gains_nothing() {
    let ratio = |exponent: f64, goal: f64, is_spreading: bool| {
        let mut share = Share::default();
        for _ in 0..6 {
            share.engine_work += share.turn_left();
            share.end_turn((share.engine_work as f64 / 1e5).powf(exponent.recip()));
        }
        share.allowance(goal, is_spreading) as f64 / share.engine_work as f64
    };
    assert!(ratio(1.0, 1e9, false) > 3.0);
    for little in [ratio(1.0, 50.0, false), ratio(0.2, 1e9, false), ratio(1.0, 1e9, true)] {
        assert!(little < 0.05, "{little}");
    }
}

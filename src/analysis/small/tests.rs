//! The small path against the general search.

use super::runner::SoupRunner;
use crate::analysis::identify::Identity;
use crate::budget::{Budget, Engine, Limits};
use crate::naive::{self, Cells, seeded};
use crate::pattern::{Orientation, Pattern, Point, Rule};
use crate::{identify, run};
use proptest::prelude::*;

fn settled(pattern: &Pattern) -> Option<i64> {
    let budget = &Budget::new(&Limits::default());
    SoupRunner::new(&pattern.rule, budget)?.settle(&SoupRunner::cells_of(pattern, budget)?)
}

/// Returns whether the small path gave an answer, which must be the general one in every field.
fn paths_agree(pattern: &Pattern) -> bool {
    let limits = Limits::default().with_threads(1);
    settled(pattern).is_some_and(|_| {
        let general = identify(pattern, &limits.clone().with_engine(Engine::Hashlife));
        let small = identify(pattern, &limits);
        assert_eq!(small.proved_by, Some("small"));
        assert_eq!(
            format!("{:?}", Identity { proved_by: general.proved_by, ..small }),
            format!("{general:?}")
        );
        true
    })
}

/// Each built-in pattern is turned by its orientation, and has the corner of its box at (x, y).
/// Orientations 0 to 3 send the glider north-east, north-west, south-east and south-west.
fn scene(pieces: &[(&str, u8, i64, i64)]) -> Pattern {
    let place = |&(name, orientation, x, y): &(&str, u8, i64, i64)| {
        let cells = naive::list(&naive::cells(&Pattern::builtin(name).unwrap()));
        Vec::from_iter(
            cells.iter().map(|&cell| Orientation(orientation).place(cell, cells.area()) + Point { x, y }),
        )
    };
    Pattern::from_cells(pieces.iter().flat_map(place).map(|cell| (cell.x, cell.y)))
}

#[test]
fn known_patterns_take_the_small_path() {
    let names =
        ["block", "blinker", "glider", "lwss", "loafer", "pulsar", "pentadecathlon", "queen-bee-shuttle"];
    for name in names.into_iter().chain(["diehard", "r-pentomino", "acorn", "thunderbird"]) {
        assert!(paths_agree(&Pattern::builtin(name).unwrap()), "{name}");
    }
    assert!(paths_agree(&Pattern::from_cells(Cells::new())));
}

#[test]
fn endless_patterns_are_left_to_the_general_search() {
    for name in ["gosper-glider-gun", "puffer-train"] {
        assert!(settled(&Pattern::builtin(name).unwrap()).is_none(), "{name}");
    }
}

#[test]
fn gliders_that_collide_far_from_the_rest_are_not_taken_for_escaping() {
    for aside in 0..6 {
        let pattern = scene(&[("block", 0, 200, -20), ("glider", 0, 0, 0), ("glider", 1, 400 + aside, 0)]);
        assert!(paths_agree(&pattern), "{aside}");
        assert!(identify(&pattern, &Limits::default()).lifespan.unwrap() > 700u16.into(), "{aside}");
    }
}

#[test]
fn a_collision_beyond_the_dish_is_left_to_the_general_search() {
    let collides = |pattern: &Pattern| {
        let general = identify(pattern, &Limits::default().with_engine(Engine::Hashlife));
        general.lifespan.unwrap() > 1500u16.into()
    };
    let scenes =
        (-4..4).map(|x| scene(&[("block", 0, 0, 200), ("glider", 2, 440 + x, 0), ("lwss", 1, 0, 440)]));
    let colliding = Vec::from_iter(scenes.filter(collides));
    assert!(!colliding.is_empty());
    assert!(colliding.iter().all(|pattern| settled(pattern).is_none()));
}

#[test]
fn ash_that_flares_up_again_can_catch_a_glider_that_has_left() {
    // Both gliders are lifted out. The first is put back to light the block, while the second is on its way past.
    let population =
        |pattern: &Pattern| run(pattern, &2000u16.into(), &Limits::default()).unwrap().population();
    let mut caught = 0;
    for (x, y) in (-45..-35).flat_map(|x| [(x, -85), (x, -75)]) {
        let pieces = [("glider", 2, x, -40), ("block", 0, 0, 0), ("glider", 3, 60, y)];
        assert!(paths_agree(&scene(&pieces)), "{x}, {y}");
        caught += usize::from(population(&scene(&pieces)) != population(&scene(&pieces[..2])) + 5u8);
    }
    assert!((1..10).contains(&caught), "{caught}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn scenes_of_ships_and_targets_have_the_general_answer(
        pieces in prop::collection::vec(
            (
                prop::sample::select(&["glider", "glider", "glider", "lwss", "block", "pulsar", "pi-heptomino"]),
                0..8u8,
                -40..40i64,
                -40..40i64,
            ),
            1..7,
        ),
    ) {
        prop_assume!(paths_agree(&scene(&pieces)));
    }

    #[test]
    fn soups_in_any_rule_have_the_general_answer(soup in naive::soup(9), rule in prop_oneof![
        prop::sample::select(&["B36/S23", "B3/S2-i34q", "B2/S34H", "B368/S245", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"])
            .prop_map(|name| name.parse::<Rule>().unwrap()),
        naive::rule_without_b0(),
    ]) {
        prop_assume!(paths_agree(&naive::pattern(&soup, &rule)));
    }
}

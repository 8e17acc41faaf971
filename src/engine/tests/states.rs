//! Generations, History and Super against the naive model, on every engine and every grid.

use crate::engine::kernel::instruction_sets;
use crate::engine::{Purpose, Tuning, Universe};
use crate::naive::states::{self, States, base, cells, read, rle, soup, wrapped};
use crate::naive::{self, seeded};
use crate::pattern::Pattern;
use crate::{Budget, Engine, Limits, run};
use proptest::prelude::*;

fn engine() -> impl Strategy<Value = Engine> {
    prop::sample::select(vec![Engine::Hashlife, Engine::Streamlife, Engine::Tiles])
}

fn later(pattern: &Pattern, generations: u8, engine: Engine) -> Pattern {
    run(pattern, &generations.into(), &Limits::default().with_engine(engine)).unwrap()
}

/// A few states at a time, so that the rare kinds of birth happen too.
fn marked_soup(highest: u8) -> impl Strategy<Value = States> {
    prop::collection::vec(1..=highest, 1..6).prop_flat_map(|palette| soup(24, prop::sample::select(palette)))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn generations_rules_run_like_the_naive_model(
        (count, soup) in prop_oneof![3..18u16, 250..=256u16].prop_flat_map(|count| (Just(count), soup(24, prop_oneof![Just(1), 1..=(count - 1) as u8]))),
        base in base(), grid in prop::option::of(naive::grid()), generations in 0..24u8, engine in engine(),
    ) {
        let (soup, rule) = (wrapped(&soup, grid), format!("{}/{}/{count}{}", base.survival, base.birth, base.suffix));
        let next = |state, neighbours: &[u8]| base.next_in_generations(count, state, neighbours);
        let expected = (0..generations).fold(soup.clone(), |cells, _| states::step(&cells, grid, base.ways, next));
        let (pattern, budget) = (read(&rle(&soup, &rule, grid, ""), false), Budget::new(&Limits::default().with_engine(engine)));
        for (name, instructions) in instruction_sets() {
            let (mut universe, state) = Universe::of(&pattern, Purpose::Run, &budget, Tuning { instructions, ..Tuning::default() }).unwrap();
            let state = universe.advance(&state, &generations.into()).unwrap();
            let found = universe.snapshot(&state).unwrap();
            prop_assert_eq!((found.population(), &cells(&found)), (expected.len().into(), &expected), "{}", name);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn history_and_super_run_like_the_naive_model_with_and_without_marks(
        (family, soup, walls) in prop_oneof![1 => (Just("History"), marked_soup(6)), 3 => (Just("Super"), marked_soup(25))]
            .prop_flat_map(|(family, soup)| (Just(family), Just(soup), prop::collection::vec(any::<prop::sample::Index>(), 0..6))),
        base in base(), grid in prop::option::weighted(0.2, naive::grid()), generations in prop_oneof![1..4u8, 0..20u8], engine in engine(),
    ) {
        let (mut soup, rule) = (wrapped(&soup, grid), format!("B{}/S{}{}{family}", base.birth, base.survival, base.suffix));
        let places = Vec::from_iter(soup.keys().copied());
        soup.extend(walls.iter().filter(|_| !places.is_empty()).map(|index| (*index.get(&places), 6)));
        let next = |state, neighbours: &[u8]| base.next_in_super(state, neighbours);
        let expected = (0..generations).fold(soup.clone(), |cells, _| states::step(&cells, grid, base.ways, next));
        let [folded, marked] = [false, true].map(|marks| later(&read(&rle(&soup, &rule, grid, ""), marks), generations, engine));
        let live: naive::Cells = expected.iter().filter(|cell| cell.1 % 2 == 1).map(|cell| *cell.0).collect();
        prop_assert_eq!((naive::cells(&folded), folded.state_counts()), (live, None));
        prop_assert_eq!(cells(&marked), expected);
    }
}

//! Both searches against trying rules one at a time in the naive model.

use super::{Find, RuleSearch, matching};
use crate::Fate;
use crate::analysis::tests::naive_fate;
use crate::budget::{Budget, Limits, Stopped};
use crate::naive::{self, seeded};
use crate::pattern::{Rule, RuleSpace};
use proptest::prelude::*;

fn budget() -> Budget {
    Budget::new(&Limits::default())
}

/// Each set of `space` in turn.
fn all_of(space: RuleSpace) -> impl Iterator<Item = u128> {
    std::iter::successors(Some(0u128), move |&set| {
        Some(set.wrapping_sub(space.free()) & space.free()).filter(|&next| next != 0)
    })
    .map(move |set| space.min | set)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_exhaustive_search_finds_what_trying_every_rule_does(
        soup in naive::soup(4).prop_filter("empty", |soup| !soup.is_empty()),
        free in prop::collection::vec(prop_oneof![3..20u32, 51..70u32], 7), shards in 1..4usize,
    ) {
        let (life, free) = (RuleSpace::set_of(&Rule::LIFE).unwrap(), free.iter().fold(0, |all, bit| all | 1u128 << bit));
        let (space, mut finds) = (RuleSpace { min: life & !free, max: life | free }, Vec::<Find>::new());
        let search = RuleSearch::new(&naive::pattern(&soup, &Rule::LIFE), space, 8, 14).unwrap();
        for shard in 0..shards {
            search.exhaust([shard, shards], &budget(), |found, _| { finds.extend(found.finds); Ok::<_, Stopped>(()) }).unwrap();
        }
        for set in all_of(space) {
            let rule = RuleSpace::rule_of(set);
            let history = std::iter::successors(Some(soup.clone()), |live| Some(naive::step(live, &rule))).zip(0..).skip(1);
            let back = history.take(8).take_while(|(live, _)| live.len() <= 14).find_map(|(live, at)| Some((at, naive::displacement(&soup, &live)?)));
            let has_rule = |find: &&Find| find.rules.and(RuleSpace { min: set, max: set }).is_some();
            let found = finds.iter().filter(has_rule).map(|find| (find.period, (find.moved.x, find.moved.y)));
            prop_assert_eq!(Vec::from_iter(found), Vec::from_iter(back));
        }
    }

    #[test]
    fn a_matching_rule_gives_the_same_generations(soup in naive::soup(6), count in 0..6u64, bits: u128) {
        let space = matching(&naive::pattern(&soup, &Rule::LIFE), count, &budget()).unwrap();
        let rule = RuleSpace::rule_of(space.min | bits & space.free());
        prop_assert_eq!(naive::run(&soup, &rule, count), naive::run(&soup, &Rule::LIFE, count));
    }
}

#[test]
fn each_random_find_is_what_it_is_said_to_be() {
    let pattern = "x = 3, y = 3, rule = B2cei3a/S02i3i\n2bo2$obo!".parse().unwrap();
    let (search, mut finds) =
        (RuleSearch::new(&pattern, matching(&pattern, 2, &budget()).unwrap(), 600, 60).unwrap(), Vec::new());
    search
        .at_random("one", 0..5000, &budget(), |found| {
            finds.extend(found.finds);
            Ok::<_, Stopped>(())
        })
        .unwrap();
    assert!(finds.iter().filter(|find| find.moved.x > 0).count() > 3);
    for Find { rules, period, moved, cells } in finds {
        let fate = naive_fate(
            &cells.iter().map(|cell| (cell.x, cell.y)).collect(),
            &RuleSpace::rule_of(rules.min),
            600,
        );
        let Some(Fate::Cycle(cycle)) = fate else { panic!("{cells:?}") };
        assert_eq!(
            (cycle.start, cycle.period, cycle.dx, cycle.dy),
            (0u8.into(), period.into(), moved.x.into(), moved.y.into())
        );
    }
}

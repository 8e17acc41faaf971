use super::Region;
use crate::budget::{Budget, Limits};
use crate::naive::{self, Cell, Cells};
use crate::pattern::{Orientation, Pattern, Point, Rule};
use crate::{Engine, Fate, Needle, Part, find_fate, identify, objects};
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

/// Still lifes, oscillators and ships, with their periods. The first ships are at `SHIPS`.
const KNOWN: [(&str, u64); 14] = [
    ("xs4_33", 1),
    ("xs6_39c", 1),
    ("xs7_178c", 1),
    ("xp2_7", 2),
    ("xp2_318c", 2),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 3),
    ("xp8_gk2gb3z11", 8),
    ("xp15_4r4z4r4", 15),
    ("xp30_w33z8kqrqk8zzzw33", 30),
    ("xp5_3pmwmp3zx11", 5),
    ("xq4_153", 4),
    ("xq4_153", 4),
    ("xq4_6frc", 4),
    ("xq4_27dee6", 4),
];
const SHIPS: usize = 10;

fn cells_of(text: &str) -> Cells {
    naive::cells(&text.parse().unwrap())
}

fn turned(cells: &Cells, orientation: Orientation) -> Cells {
    let list = naive::list(cells);
    list.iter().map(|&cell| orientation.place(cell, list.area())).map(|at| (at.x, at.y)).collect()
}

/// One of the first `count` known objects, in any phase and orientation, with its index.
fn object(count: usize) -> impl Strategy<Value = (usize, Cells)> {
    (0..count, 0..30u64, 0..8u8).prop_map(|(index, phase, turn)| {
        let phase = naive::run(&cells_of(KNOWN[index].0), &Rule::LIFE, phase % KNOWN[index].1);
        (index, turned(&phase, Orientation(turn)))
    })
}

/// Objects in squares of `side` cells, one to a square, with up to `jitter` cells of play.
fn scene(count: usize, side: i64, jitter: i64) -> impl Strategy<Value = Vec<(usize, Cells)>> {
    let placed = (object(count), 0..jitter, 0..jitter);
    prop::collection::btree_map((0..3i64, 0..3i64), placed, 1..7).prop_map(move |squares| {
        let place = |((column, row), ((index, cells), x, y)): (Cell, ((usize, Cells), i64, i64))| {
            (index, naive::moved(&cells, (column * side + x, row * side + y)))
        };
        squares.into_iter().map(place).collect()
    })
}

fn union<'a>(parts: impl IntoIterator<Item = &'a Cells>) -> Cells {
    parts.into_iter().flatten().copied().collect()
}

fn split(cells: &Cells, rule: &Rule) -> Vec<Part> {
    let split = objects(&naive::pattern(cells, rule), &Limits::default());
    assert!(split.is_finest());
    split.parts().collect()
}

/// Whether the parts run alone as they do together, for so many generations.
fn are_independent(mut parts: Vec<Cells>, rule: &Rule, generations: u64) -> bool {
    let mut whole = union(&parts);
    (0..generations).all(|_| {
        whole = naive::step(&whole, rule);
        parts.iter_mut().for_each(|part| *part = naive::step(part, rule));
        parts.iter().map(Cells::len).sum::<usize>() == whole.len() && union(&parts) == whole
    })
}

proptest! {
    #![proptest_config(naive::seeded(48))]

    #[test]
    fn objects_that_stand_apart_are_the_parts(scene in scene(SHIPS, 30, 4)) {
        let parts = split(&union(scene.iter().map(|it| &it.1)), &Rule::LIFE);
        prop_assert_eq!(parts.len(), scene.len());
        for part in parts {
            let (index, _) = scene.iter().find(|it| it.1 == naive::cells(&part.pattern)).unwrap();
            prop_assert_eq!(part.apgcode.as_deref(), Some(KNOWN[*index].0));
            let Fate::Cycle(cycle) = part.fate else { panic!("it repeats") };
            prop_assert_eq!((cycle.start, cycle.period), (BigUint::ZERO, KNOWN[*index].1.into()));
        }
    }

    #[test]
    fn parts_run_alone_as_in_company_and_only_objects_that_react_are_joined(scene in scene(KNOWN.len(), 28, 4)) {
        let whole = union(scene.iter().map(|it| &it.1));
        let fate = find_fate(&naive::pattern(&whole, &Rule::LIFE), &Limits::default().with_engine(Engine::Hashlife));
        prop_assume!(!matches!(fate, Fate::Emits(_)));
        let parts = split(&whole, &Rule::LIFE);
        let cells = Vec::from_iter(parts.iter().map(|part| naive::cells(&part.pattern)));
        prop_assert_eq!(union(&cells), whole);
        prop_assert!(are_independent(cells.clone(), &Rule::LIFE, 500));
        for (part, cells) in parts.iter().zip(cells) {
            prop_assert_eq!(&part.fate, &find_fate(&part.pattern, &Limits::default()));
            let members = Vec::from_iter(scene.iter().map(|it| it.1.clone()).filter(|it| it.is_subset(&cells)));
            prop_assert_eq!(union(&members), cells);
            prop_assert!(members.len() == 1 || !are_independent(members, &Rule::LIFE, 2000));
        }
    }

    #[test]
    fn the_groups_of_any_rule_run_alone_as_in_company(
        soups in prop::collection::vec(naive::soup(4), 2..6),
        rule in naive::rule_without_b0(),
    ) {
        let near = |(soup, at): (&Cells, i64)| naive::moved(&turned(soup, Orientation(0)), (at % 2 * 7, at / 2 * 7));
        let whole = union(&Vec::from_iter(soups.iter().zip(0..).map(near)));
        let mut region = Region::new(&naive::list(&whole), &rule, &Budget::new(&Limits::none())).unwrap();
        while region.generation() < 12 && !region.is_settled() {
            region.step().unwrap();
        }
        let listed = |group: &crate::pattern::CellList| group.iter().map(|at| (at.x, at.y)).collect();
        let groups = Vec::from_iter(region.into_groups().unwrap().iter().map(listed));
        prop_assert_eq!(union(&groups), whole);
        prop_assert!(are_independent(groups, &rule, 12));
    }

    #[test]
    fn a_world_settles_as_the_ash_that_the_pattern_leaves(soup in naive::soup(7)) {
        let soup = turned(&soup, Orientation(0));
        let lifespan = identify(&naive::pattern(&soup, &Rule::LIFE), &Limits::default()).lifespan;
        prop_assume!(lifespan.is_some_and(|lifespan| lifespan < 400u16.into()));
        let mut region = Region::new(&naive::list(&soup), &Rule::LIFE, &Budget::new(&Limits::none())).unwrap();
        while !region.is_settled() {
            region.step().unwrap();
        }
        let later = region.horizon().unsigned_abs().next_multiple_of(60);
        let at_later = |part: crate::analysis::periodic::Periodic| {
            let shift: Point = part.moved * (later / part.period).cast_signed();
            Cells::from_iter(part.cells.moved(shift).iter().map(|at| (at.x, at.y)))
        };
        prop_assert_eq!(union(&Vec::from_iter(region.ash().map(at_later))), naive::run(&soup, &Rule::LIFE, later));
    }

    #[test]
    fn a_needle_is_found_just_where_it_stands(
        soup in naive::soup(40),
        needle in prop_oneof![naive::soup(2), naive::soup(3)],
        spread in prop_oneof![Just(1i64), Just(19)],
        generations in 0..30u64,
    ) {
        let needle = turned(&needle.iter().map(|&(x, y)| (x * spread, y)).collect(), Orientation(0));
        let haystack = naive::run(&soup, &Rule::LIFE, generations);
        let haystack = union([&haystack, &naive::moved(&needle, soup.first().map_or((0, 0), |at| (at.0 - 70, at.1)))]);
        prop_assume!(!needle.is_empty());
        let (mut expected, mut seen) = (Vec::new(), Vec::new());
        for orientation in Orientation::ALL {
            let shape = turned(&needle, orientation);
            for &(x, y) in haystack.iter().filter(|_| !seen.contains(&shape)) {
                let corner = (x - shape.first().unwrap().0, y - shape.first().unwrap().1);
                let copy = naive::moved(&shape, corner);
                let mut around = copy.iter().flat_map(|&(x, y)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1)));
                if around.all(|cell| copy.contains(&cell) == haystack.contains(&cell)) {
                    expected.push((BigInt::from(corner.1), BigInt::from(corner.0), orientation));
                }
            }
            seen.push(shape);
        }
        expected.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
        let (needle, limits) = (naive::pattern(&needle, &Rule::LIFE), &Limits::default());
        let found = Needle::new(&needle, true, limits).unwrap().find_in(&naive::pattern(&haystack, &Rule::LIFE), limits).unwrap();
        prop_assert_eq!(found.count(), expected.len().into());
        prop_assert_eq!(Vec::from_iter(found.iter().map(|it| (it.y, it.x, it.orientation))), expected);
    }
}

fn glider_and_block(dx: BigInt, dy: BigInt) -> Pattern {
    let [glider, block] = ["bo$2bo$3o!", "2o$2o!"].map(|text| text.parse::<Pattern>().unwrap());
    &glider | &block.offset(dx, dy)
}

#[test]
fn a_glider_is_joined_to_a_far_block_only_if_it_will_hit_it() {
    for (bits, aside, count) in [(10, 0, 1), (10, 20, 2), (50, 0, 1), (50, 20, 2), (61, 20, 2), (200, -20, 2)]
    {
        let far = BigInt::from(1) << bits;
        let split = objects(&glider_and_block(&far + aside, far), &Limits::default());
        assert_eq!((split.parts().len(), split.is_finest()), (count, true), "2^{bits}, {aside} aside");
    }
}

#[test]
fn a_glider_that_misses_a_block_beyond_machine_words_stabilises() {
    let far = BigInt::from(1) << 61u8;
    let identity = identify(&glider_and_block(&far + 20, far.clone()), &Limits::default());
    assert_eq!((identity.fate, identity.lifespan), (Fate::Stabilises {}, Some(BigUint::ZERO)));
    assert_eq!(identity.census.unwrap().len(), 2);
    assert_eq!(
        find_fate(&glider_and_block(far.clone(), far), &Limits::default()).disappears(),
        crate::Answer::Yes
    );
}

#[test]
fn a_gun_is_parted_from_its_bystanders_and_its_stream_but_not_from_its_victim() {
    let gun = naive::run(&naive::cells(&Pattern::builtin("gosper-glider-gun").unwrap()), &Rule::LIFE, 90);
    let on_the_lane = naive::run(&gun, &Rule::LIFE, 600).into_iter().min_by_key(|cell| cell.1).unwrap();
    let block_at = |corner: Cell| naive::moved(&cells_of("2o$2o!"), corner);
    assert_eq!(split(&union([&gun, &block_at((-100, -100))]), &Rule::LIFE).len(), 5);
    let parts = split(&union([&gun, &block_at(on_the_lane)]), &Rule::LIFE);
    assert!(parts.iter().all(|part| part.name != Some("block")));
}

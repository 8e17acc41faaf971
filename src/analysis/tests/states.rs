//! Fates, censuses, parts and matches in Generations rules and rule tables, against the naive model.

use crate::naive::seeded;
use crate::naive::states::{self, Base, MOORE, States, base, cells, read, rle, soup};
use crate::{Cycle, Fate, Limits, Needle, Pattern, identify, objects};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use std::collections::{BTreeMap, BTreeSet};

const HORIZON: usize = 48;

#[derive(Clone, Debug)]
enum Model {
    Generations(Base, u16),
    /// The next state for a state and its counts of neighbours in states 1 and 2. It is 0 for all others.
    Table(BTreeMap<(u8, usize, usize), u8>),
}

impl Model {
    fn step(&self, cells: &States) -> States {
        let count = |neighbours: &[u8], state| neighbours.iter().filter(|&&it| it == state).count();
        match self {
            Self::Generations(base, count) => states::step(cells, None, base.ways, |state, near| {
                base.next_in_generations(*count, state, near)
            }),
            Self::Table(table) => states::step(cells, None, MOORE, |state, near| {
                table.get(&(state, count(near, 1), count(near, 2))).copied().unwrap_or(0)
            }),
        }
    }

    fn pattern(&self, cells: &States) -> Pattern {
        let line = |(&(state, ones, twos), next): (&(u8, usize, usize), _)| {
            format!("{state}{}{}{}{next}\n", "1".repeat(ones), "2".repeat(twos), "0".repeat(8 - ones - twos))
        };
        let text = match self {
            Self::Generations(base, count) => {
                rle(cells, &format!("{}/{}/{count}{}", base.survival, base.birth, base.suffix), None, "")
            }
            Self::Table(table) => {
                let any = String::from_iter(('a'..='i').map(|name| format!("var {name}={{0,1,2}}\n")));
                let lines = String::from_iter(table.iter().map(line));
                rle(
                    cells,
                    "Random",
                    None,
                    &format!(
                        "@RULE Random\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n{any}{lines}a,b,c,d,e,f,g,h,i,0\n"
                    ),
                )
            }
        };
        read(&text, false)
    }
}

fn model() -> impl Strategy<Value = Model> {
    let known = prop::sample::select(vec![("12", "34", 3), ("", "2", 3), ("345", "2", 4)]);
    let entry = (0..3u8, 0..4usize, 0..3usize)
        .prop_filter("calm", |&(state, ones, twos)| state > 0 || ones + twos > 1);
    prop_oneof![
        known.prop_map(|(survival, birth, count)| Model::Generations(
            Base { birth: birth.into(), survival: survival.into(), suffix: "", ways: MOORE },
            count
        )),
        (base(), 3..6u16).prop_map(|(base, count)| Model::Generations(base, count)),
        prop::collection::btree_map(entry, 1..3u8, 4..16).prop_map(Model::Table),
    ]
}

fn moved(cells: &States, (dx, dy): (i64, i64)) -> States {
    cells.iter().map(|(&(x, y), &state)| ((x + dx, y + dy), state)).collect()
}

fn corner(cells: &States) -> (i64, i64) {
    cells.keys().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or_default()
}

/// The first death or repeat of `history`.
fn naive_fate(history: &[States]) -> Option<Fate> {
    let mut seen = BTreeMap::new();
    history.iter().enumerate().find_map(|(now, cells)| {
        let (x, y) = corner(cells);
        if cells.is_empty() {
            return Some(Fate::Dies { at: now.into() });
        }
        let (start, left, top): (usize, i64, i64) = seen.insert(moved(cells, (-x, -y)), (now, x, y))?;
        Some(Fate::Cycle(Cycle {
            start: start.into(),
            period: (now - start).into(),
            dx: (x - left).into(),
            dy: (y - top).into(),
        }))
    })
}

/// The corners of the boxes in which `needle` stands.
fn naive_matches(needle: &States, all: &States) -> BTreeSet<(i64, i64)> {
    let (first, corner) = (needle.keys().next().unwrap(), corner(needle));
    let stands = |by: &(i64, i64)| {
        let needle = moved(needle, *by);
        let around = needle
            .keys()
            .flat_map(|&(x, y)| MOORE.iter().chain(&[(0, 0)]).map(move |(dx, dy)| (x + dx, y + dy)));
        around.into_iter().all(|cell| needle.get(&cell) == all.get(&cell))
    };
    all.keys()
        .map(|(x, y)| (x - first.0, y - first.1))
        .filter(stands)
        .map(|(x, y)| (x + corner.0, y + corner.1))
        .collect()
}

#[test]
fn fates_censuses_parts_and_matches_are_those_of_the_naive_model() {
    let (mut runner, mut kinds) = (proptest::test_runner::TestRunner::new(seeded(160)), BTreeSet::new());
    let mut limits = Limits::default().with_threads(1);
    (limits.max_generation, limits.max_population) = (Some(512u16.into()), Some(200));
    for _ in 0..runner.config().cases {
        let (model, soup) = (model(), soup(6, prop_oneof![3 => Just(1), 1 => Just(2)]))
            .new_tree(&mut runner)
            .unwrap()
            .current();
        let next = |cells: &States| (cells.len() < 200).then(|| model.step(cells));
        let history = Vec::from_iter(std::iter::successors(Some(soup.clone()), next).take(2 * HORIZON));
        if history.len() < 2 * HORIZON || soup.is_empty() {
            continue;
        }
        let identity = identify(&model.pattern(&soup), &limits);
        match (naive_fate(&history), &identity.fate) {
            (Some(expected), found) => assert_eq!(&expected, found, "{model:?} {soup:?}"),
            (None, Fate::Cycle(cycle)) => assert!(&cycle.start + &cycle.period >= history.len().into()),
            (None, Fate::Dies { at }) => assert!(*at >= history.len().into()),
            _ => {}
        }
        let Some(settled) =
            identity.lifespan.and_then(|it| usize::try_from(it).ok()).filter(|&it| it < HORIZON)
        else {
            continue;
        };
        let ash = model.pattern(&history[settled]);
        let parts = Vec::from_iter(objects(&ash, &limits).parts());
        let (mut census, mut alone) =
            (BTreeMap::new(), Vec::from_iter(parts.iter().map(|part| cells(&part.pattern))));
        identity
            .census
            .unwrap()
            .iter()
            .for_each(|object| *census.entry(object.apgcode.clone()).or_insert(0) += object.count);
        for (part, own) in parts.iter().zip(&alone) {
            *census.get_mut(part.apgcode.as_ref().unwrap()).unwrap() -= 1;
            let phases = Vec::from_iter(std::iter::successors(Some(own.clone()), next).take(HORIZON));
            assert!(naive_fate(&phases).is_none_or(|fate| fate == part.fate), "{model:?} {own:?}");
            let found = Needle::new(&part.pattern, false, &limits).unwrap().find_in(&ash, &limits).unwrap();
            let found = found.iter().map(|it| (it.x.try_into().unwrap(), it.y.try_into().unwrap()));
            assert_eq!(BTreeSet::from_iter(found), naive_matches(own, &history[settled]));
        }
        assert!(census.values().all(|&count| count == 0), "{model:?} {soup:?}");
        for whole in &history[settled..settled + HORIZON] {
            assert_eq!(alone.iter().map(States::len).sum::<usize>(), whole.len());
            assert_eq!(
                &States::from_iter(alone.iter().flatten().map(|(&cell, &state)| (cell, state))),
                whole
            );
            alone.iter_mut().for_each(|part| *part = model.step(part));
        }
        kinds.extend(
            (parts.len() > 1)
                .then_some((matches!(model, Model::Table(_)), identity.fate == Fate::Stabilises {})),
        );
    }
    assert!(kinds.is_superset(&[(false, false), (false, true), (true, false)].into()), "{kinds:?}");
}

use crate::naive::states::{States, cells, read, rle, soup};
use crate::naive::{Cell, seeded};
use crate::pattern::{Bounds, Operation, Orientation, Pattern, Rule};
use crate::{BigUint, Format, Limits, Stopped, run};
use proptest::prelude::*;
use std::collections::BTreeMap;

/// The highest state, and two soups. Both grains come up.
fn soups() -> impl Strategy<Value = (u8, States, States)> {
    prop_oneof![2..16u8, 16..=255u8]
        .prop_flat_map(|highest| (Just(highest), soup(40, 1..=highest), soup(40, 1..=highest)))
}

fn pattern(cells: &States, highest: u8) -> Pattern {
    read(&rle(cells, &format!("/2/{}", u16::from(highest) + 1), None, ""), false)
}

fn kept(cells: &States, keep: impl Fn(&Cell) -> bool) -> States {
    cells.clone().into_iter().filter(|cell| keep(&cell.0)).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn states_are_listed_counted_and_written((highest, soup, _) in soups()) {
        let (pattern, mut counts) = (pattern(&soup, highest), BTreeMap::<u8, BigUint>::new());
        soup.values().for_each(|&state| *counts.entry(state).or_default() += 1u8);
        prop_assert_eq!((cells(&pattern), pattern.state_counts()), (soup.clone(), Some(counts)));
        let plain = Pattern::from_cells(soup.keys().copied());
        prop_assert_eq!((pattern.bounds(), pattern.cells().collect::<Vec<_>>()), (plain.bounds(), plain.cells().collect()));
        for format in [Format::Rle, Format::Macrocell] {
            let mut text = Vec::new();
            pattern.write(format, &mut text).unwrap();
            let back = read(&String::from_utf8(text).unwrap(), false);
            prop_assert_eq!((cells(&back), back.rule()), (soup.clone(), pattern.rule()));
        }
    }

    #[test]
    fn the_algebra_keeps_each_cells_state((highest, a, b) in soups(), (x, y) in (-40..40i64, -40..40i64)) {
        let (p, q, limits) = (&pattern(&a, highest), &pattern(&b, highest), &Limits::default());
        let all: States = b.clone().into_iter().chain(a.clone()).collect();
        prop_assert_eq!(cells(&(p | q)), all.clone());
        prop_assert_eq!(cells(&(p & q)), kept(&a, |cell| b.contains_key(cell)));
        prop_assert_eq!(cells(&(p - q)), kept(&a, |cell| !b.contains_key(cell)));
        prop_assert_eq!(cells(&(p ^ q)), kept(&all, |cell| a.contains_key(cell) != b.contains_key(cell)));
        let turned = p.transform(Orientation::ALL[1], limits).unwrap();
        prop_assert_eq!(cells(&turned), a.iter().map(|(&(x, y), &state)| ((-y, x), state)).collect::<States>());
        let window = Bounds { x: x.into(), y: y.into(), width: 21u8.into(), height: 30u8.into() };
        prop_assert_eq!(cells(&p.crop(&window, limits).unwrap()), kept(&a, |cell| (x..x + 21).contains(&cell.0) && (y..y + 30).contains(&cell.1)));
    }

    #[test]
    fn a_pixel_has_its_lowest_state((highest, soup, _) in soups(), zoom_out in 0..6u32) {
        let pattern = pattern(&soup, highest);
        let [x, y] = pattern.corner.each_ref().map(|along| i64::try_from(along).unwrap() - (1 << zoom_out));
        let mut expected = vec![0u8; 9 * 7];
        for (cell, &state) in &soup {
            if let (column @ 0..9, row @ 0..7) = ((cell.0 - x) >> zoom_out, (cell.1 - y) >> zoom_out) {
                let pixel = &mut expected[(row * 9 + column) as usize];
                *pixel = if *pixel == 0 { state } else { state.min(*pixel) };
            }
        }
        let pixels = crate::Budget::unlimited(|budget| {
            crate::pattern::Densities::of_states(&pattern, [&x.into(), &y.into()], zoom_out, [9, 7], budget)?.rows(0..7)
        });
        prop_assert_eq!(pixels, Vec::from_iter(expected.into_iter().map(f32::from)));
    }
}

#[test]
fn a_move_by_half_a_cell_is_no_move() {
    let [one, two] = [1, 2].map(|state| pattern(&[((0, 0), state)].into(), 3));
    assert!(one != two && !one.is_offset(&two, &9u8.into()) && one.is_offset(&one.offset(1, 0), &9u8.into()));
    assert_eq!(one, Pattern::from_cells([(0, 0)]));
}

fn in_rule(rule: &str, cells: &str, marks: bool) -> Pattern {
    read(&format!("x = 0, y = 0, rule = {rule}\n{cells}!"), marks)
}

#[test]
fn walls_and_marks_survive_a_union_in_either_order() {
    for (first, second, marks) in
        [("LifeHistory", "LifeHistory", false), ("Life", "LifeSuper", false), ("Life", "LifeHistory", true)]
    {
        let (live, wall) = (in_rule(first, "A", false), in_rule(second, "2.FD", marks));
        let whole = in_rule(second, "A.FD", marks);
        for union in [&live | &wall, &wall | &live, &live ^ &wall] {
            assert_eq!((cells(&union), union.rule()), (cells(&whole), whole.rule()));
        }
    }
}

#[test]
fn no_change_of_rule_loses_a_state() {
    let (wall, fading) = (in_rule("LifeHistory", "A.F", false), in_rule("345/2/4", "ABC", false));
    let changed = |pattern: &Pattern, rule: &str| {
        pattern.clone().try_with_rule(rule.parse().unwrap()).map(|it| cells(&it))
    };
    assert_eq!(changed(&wall, "B36/S23Super"), Ok(cells(&wall)));
    assert_eq!(changed(&wall, "B36/S23"), Ok([((0, 0), 1)].into()));
    assert_eq!(
        [changed(&fading, "/2/40"), changed(&fading, "LifeHistory")],
        [Ok(cells(&fading)), Ok(cells(&fading))]
    );
    for (pattern, rule, state) in [(&fading, "/2/3", 3), (&fading, "Life", 2), (&wall, "/2/3", 6)] {
        assert!(changed(pattern, rule).unwrap_err().to_string().contains(&format!("lacks state {state}")));
        let narrow = in_rule(rule, "5$A", false);
        assert_eq!(
            narrow.combine(Operation::Union, pattern, &Limits::default()),
            Err(Stopped::NoSuchState(state))
        );
        assert_eq!(&narrow - pattern, narrow);
    }
}

#[test]
fn patterns_on_opposite_backgrounds_differ_and_do_not_combine() {
    let off = Pattern::from_cells([]).with_rule("B0/S".parse::<Rule>().unwrap());
    let [on, off_again] = [1u8, 2].map(|count| run(&off, &count.into(), &Limits::default()).unwrap());
    assert!(on.is_empty() && on != off && off_again == off && !on.is_offset(&off, &1u8.into()));
    assert_eq!(on.combine(Operation::Union, &off, &Limits::default()), Err(Stopped::OppositeBackgrounds));
}

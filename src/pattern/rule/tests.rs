use super::table::images;
use super::*;
use crate::naive::{self, seeded};
use proptest::prelude::*;

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn spellings_have_one_canonical_form() {
    let life = [
        "S23/B3",
        "b3s23",
        "B3_S23",
        "23/3",
        "B3 / S32",
        "LifeHistory",
        "History",
        "B3/S23Super",
        "Life:T0",
        "B3/23",
        "23/B3",
        "S23/3",
        "3/S23",
        "Conway's Life",
        "R1,C2,S2-3,B3,NM",
        "R1,C2,S2,3,B3",
        "R1,C0,M1,S3..4,B3..3,NM",
        "1,3,3,3,4",
        LIFE_AS_MAP,
    ];
    let others = [
        ("/2", "B2/S"),
        ("B2", "B2/S"),
        ("S23", "B/S23"),
        ("seeds", "B2/S"),
        ("Day &amp; night", "B3678/S34678"),
        ("DryLifeHistory:T8", "B37/S23:T8,8"),
        ("boatLife", "B3ainqy4aeq5ejn8/S2-in3-aek4aciq5ae6-c7c8"),
        ("r1,c2,s,b1,3,nn", "B13/SV"),
        ("B2-a2-c/S1", "B2-ac/S1"),
        ("B2-a-c/S1", "B2-ac/S1"),
        ("B2c2-a/S22a", "B2-ac/S2a"),
        ("Life:T30+35,20", "B3/S23:T30+5,20"),
        ("Life:T30+30,20-21", "B3/S23:T30,20-1"),
        ("b2ceikn/s1ce2", "B2-a/S12"),
        ("B2KA3-JY/S5-ceaiknjq", "B2ak3-jy/S5ry"),
        ("34/2hHistory:p9", "B2/S34H:P9,9"),
        (
            "MAPAAD//w==",
            "MAPAAAAAAAAAAAAAAAAAAAAAP////////////////////8AAAAAAAAAAAAAAAAAAAAA/////////////////////w",
        ),
        ("b13/s012v:t30-4,20", "B13/S012V:T30-4,20"),
        ("B2/S345/C4", "345/2/4"),
        ("S345/B2/G4:T9", "345/2/4:T9,9"),
        ("g4b2-as345", "345/2-a/4"),
        ("b3s23g3", "23/3/3"),
        ("b2/s12/256h", "12/2/256H"),
        ("23/3/2", "B3/S23"),
        ("Star Wars", "345/2/4"),
        ("brian\u{2019}s brain:T9", "/2/3:T9,9"),
        ("MAPAAD//w/3", "MAPAAD//w/3"),
        (&format!("{LIFE_AS_MAP}==/256"), "23/3/256"),
        ("B03/S23:K8,6", "B03/S23:K8,6*"),
        ("Life:K8*+3,6", "B3/S23:K8*+1,6"),
    ];
    for (text, canonical) in life.map(|text| (text, "B3/S23")).into_iter().chain(others) {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
    }
}

#[test]
fn other_families_and_faults_are_refused_by_name() {
    let cases = [
        ("345/2/257", "256 states"),
        ("B02/S/C3", "B0"),
        ("345/2/x", "Generations"),
        ("b2os2m34h", "letters in a hexagonal"),
        ("R5,C2,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("R1,C3,S2-3,B3", "Larger than Life"),
        ("R1,C2,S2-3,B3,NW121101111", "Larger than Life"),
        ("B3/S23|B36/S23", "alternating"),
        ("B2a-c/S", "not Hensel"),
        ("W110", "one-dimensional"),
        ("WireWorld", "nor a known name"),
        ("StateInvestigator", "Investigator"),
        ("B39/S23", "9 neighbours"),
        ("B5/S2V", "a cell has 4"),
        ("B2o/S2m34H", "letters in a hexagonal"),
        ("B2e/S2V", "letters in a hexagonal"),
        ("B2z/S", "not Hensel"),
        ("B2-/S", "not Hensel"),
        ("MAPFgFoF2gXgH5oF4B+gH4A6A", "ambiguous"),
        ("Life:T9+1,9+1", "two shifts"),
        ("Life:K9*+1,8", "even size"),
        ("Life:C0,8", "infinite"),
        ("Life:T3000000000", "limit"),
        ("Life:Q8", "malformed"),
        ("", "empty"),
    ];
    for (text, family) in cases {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(family) && message.contains(text), "{message}");
    }
}

#[test]
fn every_name_gives_its_rule() {
    assert!(names::all().count() > 400);
    for (name, rule) in names::all() {
        assert_eq!(name.parse::<Rule>().unwrap(), rule.parse().unwrap(), "{name}");
    }
}

#[test]
fn every_arrangement_of_neighbours_has_exactly_one_letter() {
    for cells in (1..MOORE).filter(|cells| cells & CENTRE == 0) {
        let letters =
            hensel::shapes(cells.count_ones()).filter(|shape| images(shape.1).any(|image| image == cells));
        assert_eq!(letters.count(), 1, "{cells:09b}");
    }
}

#[test]
fn each_letter_stands_for_its_own_neighbourhood() {
    // The rows of each picture run from north to south. Most are turned from the shapes in `hensel.rs`.
    const PICTURES: &str = "
        1c ..o/.../...  1e .../..o/...
        2a .oo/.../...  2c ..o/.../..o  2e .o./..o/...  2i .o./.../.o.  2k .o./.../..o  2n o../.../..o
        3a .oo/..o/...  3c o.o/.../..o  3e .o./..o/.o.  3i ..o/..o/..o  3j oo./..o/...  3k .o./o../..o
        3n o.o/..o/...  3q oo./.../..o  3r .oo/.../.o.  3y o.o/.../.o.
        4a ooo/..o/...  4c o.o/.../o.o  4e .o./o.o/.o.  4i .oo/.../.oo  4j .o./o.o/..o  4k .oo/o../..o
        4n ooo/.../..o  4q oo./o../..o  4r .oo/o.o/...  4t ooo/.../.o.  4w oo./..o/..o  4y o.o/.../.oo
        4z oo./.../.oo";
    let words: Vec<&str> = PICTURES.split_whitespace().collect();
    assert_eq!(words.len(), 2 * 31);
    for [name, picture] in words.as_chunks().0 {
        let cells =
            picture.replace('/', "").chars().fold(0, |bits, cell| 2 * bits + usize::from(cell == 'o'));
        // With more than four neighbours, a letter's picture shows the dead ones.
        let inverse = (format!("{}{}", 8 - cells.count_ones(), &name[1..]), MOORE - cells);
        for (name, cells) in
            [(name.to_string(), cells)].into_iter().chain((cells.count_ones() < 4).then_some(inverse))
        {
            let table = format!("B{name}/S").parse::<Rule>().unwrap().table;
            assert_eq!(table, Table::from_fn(|seen| images(cells).any(|image| image == seen)), "{name}");
        }
    }
}

#[test]
fn edges_are_joined_as_each_surface_says() {
    let outside = [[1, -1], [1, 4], [-1, 1], [6, 1], [-1, -1]];
    let cases = [
        ("T6,4", [[1, 3], [1, 0], [5, 1], [0, 1], [5, 3]]),
        ("T6+2,4", [[5, 3], [3, 0], [5, 1], [0, 1], [3, 3]]),
        ("T6,4-1", [[1, 3], [1, 0], [5, 2], [0, 0], [5, 0]]),
        ("K6*,4", [[4, 3], [4, 0], [5, 1], [0, 1], [0, 3]]),
        ("K6,4*+1", [[1, 3], [1, 0], [5, 1], [0, 1], [5, 3]]),
        ("C6,4", [[4, 3], [4, 0], [5, 2], [0, 2], [0, 0]]),
    ];
    for (text, sources) in cases {
        let grid = Grid::parse(text).unwrap().unwrap();
        assert_eq!(outside.map(|cell| grid.source(cell).unwrap()), sources, "{text}");
    }
    let sphere = Grid::parse("S4").unwrap().unwrap();
    let sources = [[1, -1], [1, 4], [-1, 2], [4, 2], [4, -1]].map(|cell| sphere.source(cell).unwrap());
    assert_eq!(sources, [[0, 1], [3, 1], [2, 0], [2, 3], [3, 0]]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_rule_reads_back_what_it_prints(rule in naive::rule(), grid in prop::option::of(naive::grid())) {
        let rule = Rule { grid, ..rule };
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

//! Tables and trees against a naive reading of them, and the files that must be refused.

use crate::formats::Collection;
use crate::naive::states::{self, HEXAGONAL, MOORE, VON_NEUMANN, cells, read, rle, soup};
use crate::naive::{Cell, seeded};
use crate::{Budget, Format, Limits, Pattern, ReadOptions, Stopped, Warning, run};
use proptest::prelude::*;
use std::collections::BTreeSet;

const RINGS: [(&str, &[Cell], &str); 4] = [
    ("vonNeumann", VON_NEUMANN, "none permute rotate4 rotate4reflect reflect_horizontal"),
    ("Moore", MOORE, "none permute rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect"),
    ("hexagonal", HEXAGONAL, "none permute rotate2 rotate3 rotate6 rotate6reflect"),
    ("oneDimensional", &[(-1, 0), (1, 0)], "none permute reflect"),
];

/// The variables are called `a`, `b` and so on. An entry of a transition is the index of one.
#[derive(Clone, Debug)]
struct Table {
    states: u16,
    ring: usize,
    symmetry: &'static str,
    variables: Vec<Vec<u8>>,
    transitions: Vec<Vec<usize>>,
}

/// The first `FREE` variables hold most states, so that transitions match often. The last four are single states.
const FREE: usize = 8;
const VARIABLES: usize = FREE + 6;

fn table() -> impl Strategy<Value = (Table, Vec<u8>)> {
    (prop_oneof![4..8u16, 17..=256u16], 0..RINGS.len(), any::<prop::sample::Index>()).prop_flat_map(
        |(states, ring, symmetry)| {
            let palette = vec![0, 1, (states / 2) as u8, (states - 1) as u8];
            let symmetry = *symmetry.get(&Vec::from_iter(RINGS[ring].2.split(' ')));
            let some = |least: usize| prop::sample::subsequence(palette.clone(), least..=4).prop_shuffle();
            let variables = (prop::collection::vec(some(3), FREE), prop::collection::vec(some(1), 2));
            let entry = |place: usize| prop_oneof![3 => Just(place), 1 => FREE..VARIABLES];
            let transition =
                (FREE..VARIABLES, Vec::from_iter((0..RINGS[ring].1.len()).map(entry)), FREE..VARIABLES);
            let transitions = prop::collection::vec(transition, 1..8);
            (variables, transitions).prop_map(move |((free, bound), transitions)| {
                let singles = palette.iter().map(|&state| vec![state]);
                let variables = free.into_iter().chain(bound).chain(singles).collect();
                let entries = |(cell, neighbours, output): (usize, Vec<usize>, usize)| {
                    let inputs = [vec![cell], neighbours].concat();
                    let output = if inputs.contains(&output) { output } else { output.max(FREE + 2) };
                    [inputs, vec![output]].concat()
                };
                // The first transition keeps empty space empty.
                let quiet = vec![FREE + 2; RINGS[ring].1.len() + 2];
                let transitions =
                    std::iter::once(quiet).chain(transitions.into_iter().map(entries)).collect();
                (Table { states, ring, symmetry, variables, transitions }, palette[1..].to_vec())
            })
        },
    )
}

/// Whether each of `states` can be paired off with a set that holds it.
fn pair_off(states: &[u8], sets: &[Vec<u8>]) -> bool {
    let Some((first, rest)) = states.split_first() else { return true };
    let is_possible = sets.iter().all(|set| states.iter().any(|state| set.contains(state)));
    let without = |at: usize| [&sets[..at], &sets[at + 1..]].concat();
    is_possible && (0..sets.len()).any(|at| sets[at].contains(first) && pair_off(rest, &without(at)))
}

impl Table {
    fn text(&self) -> String {
        let name = |&index: &usize| char::from(b'a' + index as u8).to_string();
        let Self { states, symmetry, .. } = self;
        let ring = RINGS[self.ring].0;
        let mut text =
            format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{ring}\nsymmetries:{symmetry}\n");
        for (values, index) in self.variables.iter().zip(0..) {
            text += &format!(
                "var {}={{{}}}\n",
                name(&index),
                Vec::from_iter(values.iter().map(u8::to_string)).join(",")
            );
        }
        self.transitions
            .iter()
            .fold(text, |text, it| text + &Vec::from_iter(it.iter().map(name)).join(",") + "\n")
    }

    fn matches(&self, neighbours: &[u8], sets: &[Vec<u8>]) -> bool {
        let (count, digits) = (neighbours.len(), self.symmetry.trim_matches(|c: char| !c.is_ascii_digit()));
        let turns = digits.parse().unwrap_or(1);
        let mirrored = |place: usize| if count == 2 { 1 - place } else { (count - place) % count };
        let fits = |turn: usize, reflects: bool| {
            let image = |place: usize| {
                (if reflects { mirrored(place) } else { place } + turn * count / turns) % count
            };
            (0..count).all(|place| sets[place].contains(&neighbours[image(place)]))
        };
        match self.symmetry {
            "permute" => pair_off(neighbours, sets),
            name => (0..turns).any(|turn| fits(turn, false) || fits(turn, name.contains("reflect"))),
        }
    }

    fn next(&self, state: u8, neighbours: &[u8]) -> u8 {
        for entries in &self.transitions {
            let is_bound = |variable: &usize| entries.iter().filter(|&entry| entry == variable).count() > 1;
            let mut choices = vec![self.variables.clone()];
            for variable in BTreeSet::from_iter(entries.iter().copied().filter(is_bound)) {
                let with = |value: u8| {
                    choices.iter().cloned().map(move |mut choice: Vec<Vec<u8>>| {
                        choice[variable] = vec![value];
                        choice
                    })
                };
                choices = self.variables[variable].iter().copied().flat_map(with).collect();
            }
            for choice in choices {
                let sets = Vec::from_iter(entries.iter().map(|&entry| choice[entry].clone()));
                if sets[0].contains(&state) && self.matches(neighbours, &sets[1..=neighbours.len()]) {
                    return sets[sets.len() - 1][0];
                }
            }
        }
        state
    }
}

fn later(text: &str, generations: u8) -> states::States {
    cells(&run(&read(text, false), &generations.into(), &Limits::default()).unwrap())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_table_runs_like_a_search_through_its_transitions(
        (table, soup) in table().prop_flat_map(|(table, palette)| (Just(table), soup(9, prop::sample::select(palette)))),
        generations in 1..4u8,
    ) {
        let step = |cells, _| states::step(&cells, None, RINGS[table.ring].1, |state, around| table.next(state, around));
        prop_assert_eq!(later(&rle(&soup, "Random", None, &table.text()), generations), (0..generations).fold(soup, step));
    }

    #[test]
    fn a_tree_runs_like_a_walk_down_its_nodes(
        count in prop_oneof![2..5usize, 17..20usize], has_corners: bool, soup in soup(12, 1..20u8),
        entries in prop::collection::vec(any::<usize>(), 9 * 3 * 20), generations in 1..9u8,
    ) {
        // Each level has three nodes, and state 0 leads from the first of them to the first.
        let ways = &[(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1)][if has_corners { 0 } else { 4 }..];
        let entry = |node: usize, state: usize| match (entries[20 * node + state] * usize::from(node % 3 + state > 0), node / 3) {
            (number, 0) => number % count,
            (number, level) => 3 * (level - 1) + number % 3,
        };
        let root = 3 * ways.len();
        let line = |node: usize| (0..count).fold((node / 3 + 1).to_string(), |line, state| format!("{line} {}", entry(node, state))) + "\n";
        let nodes: String = (0..=root).map(line).collect();
        let text = format!("@RULE Random\n@TREE\nnum_states={count}\nnum_neighbors={}\nnum_nodes={}\n{nodes}", ways.len(), root + 1);
        let next = |state: u8, around: &[u8]| around.iter().chain([&state]).fold(root, |node, &state| entry(node, state.into())) as u8;
        let soup: states::States = soup.into_iter().map(|(cell, state)| (cell, 1 + state % (count as u8 - 1))).collect();
        let expected = (0..generations).fold(soup.clone(), |cells, _| states::step(&cells, None, ways, next));
        prop_assert_eq!(later(&rle(&soup, "Random", None, &text), generations), expected);
    }
}

const PATTERN: &str = "x = 2, y = 1, rule = Test\nAB!\n@RULE Test\n";
const TABLE: &str = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n";
const TREE: &str = "@TREE\nnum_states=3\nnum_neighbors=4\n";

#[test]
fn untidy_tables_give_the_same_rule() {
    let tables = [
        format!("{TABLE}1,0,2,2\n2,1,0,1"),
        format!("{TABLE}1022\n2101 # compact"),
        format!("Notes.\nx = 1, y = 1\no!\n{TABLE}var a = 1\nvar b={{a,a}}\nb 0 2 2\n2, b,\t0, b\n@ICONS\nXPM"),
        "@TABLE # first\r\nsymmetries: None\r\n n_states : 3\r\nneighborhood:onedimensional\r\n1022\r\n2101\r\n@TREE".into(),
    ];
    for table in tables {
        assert_eq!(later(&format!("{PATTERN}{table}"), 1), [((0, 0), 2), ((1, 0), 1)].into(), "{table}");
    }
}

#[test]
fn a_damaged_rule_is_refused_with_its_line() {
    let all = Vec::from_iter((0..=255).map(|state| state.to_string())).join(",");
    let huge = format!(
        "@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\nvar a={all}\nvar b=a\nvar c=a\nvar d=a\n1,a,a,b,b,c,c,d,d,1"
    );
    let cases = [
        ("Only words.".into(), 1, "no rule table"),
        ("@TABLE\nn_states:3\n1022".into(), 6, "neighborhood"),
        (TABLE.replace('3', "257"), 5, "256"),
        (TABLE.replace("none", "rotate4"), 7, "symmetry"),
        (format!("{TABLE}1,0,2"), 8, "4 entries"),
        (format!("{TABLE}x1,0,2,2"), 8, "a state"),
        (format!("{TABLE}1,0,3,2"), 8, "state 3"),
        (format!("{TABLE}var a={{}}"), 8, "at least one"),
        (format!("{TABLE}var a={{1,2}}\n1,0,2,a"), 9, "new state"),
        (format!("{TABLE}1022\nn_states:4"), 9, "start of the table"),
        (format!("{TABLE}0001"), 4, "background"),
        (huge, 12, "limit"),
        (format!("{TREE}num_nodes=4000000000\n1 0 1 2"), 7, "has 1 nodes"),
        (format!("{TREE}num_nodes=1\n1 0 1 2"), 8, "last node"),
        (format!("{TREE}num_nodes=2\n1 0 1 2\n2 0 1 0"), 9, "earlier node"),
        (format!("{TREE}num_nodes=1\n1 0 1"), 8, "one entry for each state"),
    ];
    for (rule, line, cause) in cases {
        let error = format!("{PATTERN}{rule}").parse::<Pattern>().expect_err(cause);
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn nested_variables_do_not_double() {
    let variables = "var a={a,a}\n".repeat(500);
    assert_eq!(later(&format!("{PATTERN}{TABLE}var a={{1,2}}\n{variables}a,0,2,0"), 1), [((1, 0), 2)].into());
}

#[test]
fn reading_a_rule_keeps_to_the_memory_limit() {
    let line = |n: u32| format!("1,{},{},{},0,0,0,0,0,2\n", n % 40, n / 40 % 40, n / 1600);
    let lines: String = (0..20_000).map(line).collect();
    let text = format!("{PATTERN}@TABLE\nn_states:40\nneighborhood:Moore\nsymmetries:rotate8\n{lines}");
    let budget = Budget::new(&Limits::default().with_memory_bytes(16 << 20));
    let error = Pattern::read_within(text.as_bytes(), &ReadOptions::default(), &budget).unwrap_err();
    assert!(matches!(error.stopped(), Some(Stopped::OutOfMemory { .. })), "{error}");
}

#[test]
fn the_first_place_that_has_a_rule_wins_and_a_name_is_no_path() {
    let root = tempfile::tempdir().unwrap();
    let folders = [3, 4].map(|states| {
        let folder = root.path().join(states.to_string());
        std::fs::create_dir(&folder).unwrap();
        for name in ["Test", "Maze", "Life"] {
            std::fs::write(folder.join(format!("{name}.rule")), TABLE.replace('3', &states.to_string()))
                .unwrap();
        }
        folder
    });
    let states = |rule: &str, appendix: &str, folders: &[std::path::PathBuf]| {
        let options = ReadOptions { rule_folders: folders.into(), ..ReadOptions::default() };
        let read = Pattern::read(format!("x = 1, y = 1, rule = {rule}\nA!\n{appendix}").as_bytes(), &options);
        read.map(|(pattern, _)| pattern.rule().states()).map_err(|error| error.lacks_rule_file())
    };
    let embedded = format!("@RULE Other\n{TABLE}@RULE Test\n{}", TABLE.replace('3', "5"));
    assert_eq!(states("Test:T9,9", &embedded, &folders), Ok(Some(5)));
    assert_eq!([states("Test", "", &folders), states("Test", "", &folders[1..])], [Ok(Some(3)), Ok(Some(4))]);
    assert_eq!(
        [states("Maze", "", &folders), states("Maze", "", &[]), states("Life", "", &folders)],
        [Ok(Some(3)), Ok(None), Ok(None)]
    );
    assert_eq!([states("Missing", "", &folders), states("../4/Test", "", &folders)], [Err(true), Err(false)]);
}

#[test]
fn rle_keeps_a_rule_that_came_in_the_file() {
    let (pattern, mut text) = (read(&format!("{PATTERN}{TABLE}1022"), false), Vec::new());
    assert_eq!((pattern.write(Format::Rle, &mut text).unwrap(), pattern.comments()), (vec![], &[][..]));
    let back = read(&String::from_utf8(text).unwrap(), false);
    assert_eq!((back.rule(), &back), (pattern.rule(), &pattern));
}

#[test]
fn what_golly_forgives_gives_the_same_rule_and_names_its_line() {
    let cases = [
        ("var a={1]\na,0,2,2\n2,1,0,1", Some(8)),
        ("1,0,2,2\n2,1,0,1;", Some(9)),
        ("1,0,2,2 // a birth\n2,1,0,1 too", Some(8)),
        ("1022\n\n2101 a birth", Some(10)),
        ("1202\nsymmetries:reflect\n2101", Some(9)),
        ("Var a={1}\na,0,2,2\nsymmetries:none\n2,1,0,1\n\nThat's all.", None),
    ];
    for (table, line) in cases {
        let text = format!("{PATTERN}{TABLE}{table}");
        let (_, warnings) = Pattern::read(text.as_bytes(), &ReadOptions::default()).unwrap();
        let line_of =
            |warning: &Warning| if let Warning::ReadAsInGolly { line, .. } = warning { *line } else { 0 };
        assert_eq!(Vec::from_iter(warnings.iter().map(line_of)), Vec::from_iter(line), "{table}");
        assert_eq!(later(&text, 1), [((0, 0), 2), ((1, 0), 1)].into(), "{table}");
    }
}

#[test]
fn a_table_may_have_a_name_that_looks_like_a_rule() {
    for name in ["B2_S", "tlifeHistory", "b3s23", "History"] {
        let text = format!("{PATTERN}{TABLE}1022").replace("Test", name);
        assert_eq!(later(&text, 1), [((0, 0), 2), ((1, 0), 2)].into(), "{name}");
    }
}

#[test]
fn one_table_serves_all_the_patterns_of_a_post() {
    let (table, pattern) = (format!("@RULE Test\n{TABLE}1022\n"), "x = 2, y = 1, rule = Test\nAB!\n");
    let colours = "@RULE Test\n@COLORS\n1 2 3 4\n".to_owned();
    let orders = [[&table, pattern, pattern], [pattern, &table, pattern], [pattern, pattern, &table]];
    for (before, after) in
        [("", ""), ("Look:\n[code]\n", "[/code]\n"), ("\nHere's more.\nCode: Select all\n", "")]
    {
        for parts in orders {
            let text: String =
                [&*colours].iter().chain(&parts).map(|part| format!("{before}{part}{after}")).collect();
            let budget = Budget::new(&Limits::default());
            let states = |piece: crate::Piece| {
                piece.read(&ReadOptions::default(), &budget).expect(&text).0.rule().states()
            };
            let found =
                Vec::from_iter(Collection::open(text.as_bytes(), &budget).unwrap().flatten().map(states));
            assert_eq!((found, read(&text, false).rule().states()), (vec![Some(3); 2], Some(3)), "{text}");
        }
    }
}

#[test]
fn transitions_that_do_not_merge_well_keep_their_order() {
    // A cell takes the lowest state that two of its neighbours share. One diagram for that has millions of nodes.
    let all = Vec::from_iter((0..40).map(|state| state.to_string())).join(",");
    let variables: String = "abcdefg".chars().map(|name| format!("var {name}={{{all}}}\n")).collect();
    let transitions: String =
        (1..40).map(|state| format!("g,{state},{state},a,b,c,d,e,f,{state}\n")).collect();
    let table = format!(
        "@RULE Pairs\n@TABLE\nn_states:40\nneighborhood:Moore\nsymmetries:permute\n{variables}{transitions}"
    );
    let soup: states::States =
        (0..400).map(|at| ((at % 20, at / 20), (1 + at * at * at % 101 % 39) as u8)).collect();
    let lowest_pair = |own: u8, around: &[u8]| {
        (1..40).find(|state| around.iter().filter(|&other| other == state).count() > 1).unwrap_or(own)
    };
    assert_eq!(later(&rle(&soup, "Pairs", None, &table), 1), states::step(&soup, None, MOORE, lowest_pair));
}

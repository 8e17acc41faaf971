use super::herschel::{GHOST, Herschel, RUNS_ON};
use super::layout::Input;
use super::{Circuit, CircuitError, circuits, demonstration};
use crate::budget::{Budget, Limits};
use crate::naive::{self, Cells};
use crate::pattern::{CellList, Orientation, Pattern, Rule};
use proptest::prelude::*;

fn figures(pattern: &Pattern) -> Result<Vec<Circuit>, CircuitError> {
    circuits(pattern, None, &Budget::new(&Limits::default()))
}

fn built_in(name: &str, orientation: Orientation) -> Circuit {
    figures(&Pattern::builtin(name).unwrap().transform(orientation, &Limits::default()).unwrap())
        .unwrap()
        .swap_remove(0)
}

fn set(cells: &CellList) -> Cells {
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

/// Whether four signals each give what one gives, and leave the circuit as it was.
fn naive_train_works(circuit: &Circuit, spacing: i64) -> bool {
    const SIGNALS: i64 = 4;
    let (life, catalysts) = (&Rule::LIFE, set(&circuit.layout.catalysts.at(0)));
    let send = |delays: &[i64], end: i64| {
        let mut live = catalysts.clone();
        if let Input::Ship(ship) = &circuit.source {
            live.extend(delays.iter().flat_map(|delay| set(&ship.at(-delay))));
        }
        for now in 0..end {
            for delay in delays {
                if let Input::Herschel { cells, .. } = &circuit.source {
                    live.extend(set(cells).into_iter().filter(|_| now == *delay));
                    let ghost = circuit.layout.ghosts[0];
                    if now == delay + 117 + RUNS_ON {
                        live = &live ^ &set(&Budget::unlimited(|budget| ghost.body(budget)));
                    }
                }
            }
            live = naive::step(&live, life);
        }
        live
    };
    let end = (SIGNALS - 1) * spacing + 200;
    let delays = Vec::from_iter((0..SIGNALS).map(|signal| signal * spacing));
    let expected: Cells = delays.iter().flat_map(|&delay| send(&[0], end - delay)).collect();
    send(&delays, end) == expected
}

proptest! {
    #![proptest_config(naive::seeded(10))]

    #[test]
    fn the_spacings_that_work_are_those_of_the_naive_model(
        name in prop::sample::select(vec!["snark", "eater", "f117"]),
        orientation in prop::sample::select(Orientation::ALL.to_vec()),
        beyond in -8..8i64,
    ) {
        let circuit = built_in(name, orientation);
        let repeat_time = circuit.repeat_time.unwrap();
        for spacing in [repeat_time - 1, repeat_time, repeat_time + beyond] {
            let works = spacing >= repeat_time || circuit.overclock.contains(&spacing);
            prop_assert_eq!(naive_train_works(&circuit, spacing), works, "{} at {}", name, spacing);
        }
    }
}

#[test]
fn the_figures_do_not_depend_on_the_orientation() {
    for orientation in Orientation::ALL {
        let snark = built_in("snark", orientation);
        assert_eq!(
            (snark.repeat_time, snark.turn(), snark.preserves_colour()),
            (Some(43), Some(90), Some(true))
        );
    }
    for orientation in Orientation::ALL.into_iter().step_by(3) {
        let conduit = built_in("f117", orientation);
        let (name, offset) = conduit.conduit().unwrap();
        assert_eq!((conduit.repeat_time, &*name, offset.axes()), (Some(69), "F117", [40, -6]));
    }
}

#[test]
fn a_marked_herschel_is_an_output_as_a_ghost_is() {
    let cells = naive::list(&naive::cells(&Pattern::builtin("f117").unwrap()));
    let ghost = Herschel::all(GHOST, &cells)[0];
    let (live, marked) = (cells.xor(&ghost.place(GHOST)), ghost.cells());
    let states = live.iter().map(|&cell| (cell, 1)).chain(marked.iter().map(|&cell| (cell, 4)));
    let rule = Rule { family: crate::pattern::Family::Marks, .."LifeHistory".parse().unwrap() };
    let pattern =
        Budget::unlimited(|budget| CellList::sorted_states(states, budget)?.to_pattern(&rule, budget));
    assert_eq!(figures(&pattern).unwrap()[0].conduit().unwrap().0, "F117");
}

#[test]
fn what_is_no_circuit_says_why() {
    let error = |text: &str| figures(&text.parse().unwrap()).unwrap_err().to_string();
    assert!(error("b2o$2o$bo!").contains("not a still life"));
    assert!(error("bo$2bo$3o20$20b2o$20b2o!").contains("do not restore"));
    assert!(error("o19bo$obo17bobo$3o17b3o$2bo19bo9$2o$2o!").contains("at (0, 0) and (20, 0)"));
}

#[test]
fn a_demonstration_gives_an_output_for_each_signal() {
    let budget = &Budget::new(&Limits::default());
    let snark = built_in("snark", Orientation::ALL[0]);
    let (pattern, end) = demonstration(&snark, 43, 4, budget).unwrap();
    assert_eq!(
        naive::run(&naive::cells(&pattern), &Rule::LIFE, end as u64).len() as u64,
        snark.apparatus[0] + 4 * 5
    );
    let conduit = built_in("f117", Orientation::ALL[0]);
    let (mut live, mut seen) = (naive::cells(&demonstration(&conduit, 80, 3, budget).unwrap().0), Vec::new());
    let [x, y] = conduit.layout.origin.each_ref().map(|along| i64::try_from(along).unwrap());
    for now in 0..400 {
        seen.extend(
            naive::moved(&set(&conduit.layout.ghosts[0].cells()), (x, y)).is_subset(&live).then_some(now),
        );
        live = naive::step(&live, &Rule::LIFE);
    }
    assert_eq!(seen, [191, 271, 351]);
}

//! What each command prints, and its exit status.

use crate::{Ended, Sandbox};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn answers_are_one_sentence_and_a_status() {
    let cases = [
        ("period pulsar.rle", 0, "period 3"),
        ("glide glider.rle --max 1", 0, "period 4, moving (1, -1)"),
        ("disappear diehard.rle", 0, "gone at generation 130"),
        ("period glider", 1, "no: it is a spaceship of period 4, moving (1, -1)"),
        ("glide diehard", 1, "no: it is gone at generation 130"),
        ("disappear r-pentomino", 1, "no: it stabilises, with ships that escape for ever"),
        ("disappear gosper-glider-gun", 1, "no: it is a gun of period 30, and grows for ever"),
        ("glide puffer-train", 1, "no: it is a puffer of period 140, moving (70, 0), and grows for ever"),
        ("convert lwss apgcode", 0, "xq4_6frc"),
        ("convert xp2_7 - --format cells", 0, "O\nO\nO"),
        ("period late.cells", 1, "no: from generation 1 on, it is a still life"),
        ("disappear block --rule B/S", 0, "gone at generation 1"),
        (
            "check glider --glide 8 --max 1",
            1,
            "no: generation 8 is the pattern moved by (2, -2), which is past --max 1",
        ),
        (
            "check diehard --disappear 131 --least",
            1,
            "no: generation 131 is empty, but the claim holds for 130 too",
        ),
        ("check pulsar --period 3*10^6", 0, "yes: generation 3000000 is the pattern itself, in place"),
        ("run glider --gens 4e3", 0, "generation 4000: population 5, box 3 x 3 at (1001, -1000)"),
        (
            "generations blinker 1 --initial",
            0,
            "generation 0: (-1, 0) (0, 0) (1, 0)\ngeneration 1: (0, -1) (0, 0) (0, 1)",
        ),
        (
            "disappear diehard --max-gens 100",
            3,
            "undecided: it neither comes back nor dies in 100 generations \
             (the generation limit was reached; raise --max-gens)",
        ),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("late.cells", "OO\nO.\n");
    for (line, status, text) in cases {
        let ended = sandbox.run(line);
        assert_eq!((ended.status, ended.out.trim_end()), (status, text), "{line}");
    }
}

#[test]
fn json_has_integers_in_full() {
    let cases = [
        (
            "glide glider",
            r#"{"file":"glider","rule":"B3/S23","answer":"yes","fate":"spaceship","start":0,"period":4,"dx":1,"dy":-1,"dies_at":null,"searched":null,"stopped":null,"proved_by":"small"}"#,
        ),
        (
            "check glider --glide 4",
            r#"{"file":"glider","rule":"B3/S23","answer":"yes","dx":1,"dy":-1,"smaller":null,"stopped":null}"#,
        ),
        (
            "run glider --gens 4e20",
            r#"{"generation":400000000000000000000,"population":5,"box":{"x":100000000000000000001,"y":-100000000000000000000,"width":3,"height":3}}"#,
        ),
        ("run diehard --gens 130", r#"{"generation":130,"population":0,"box":null}"#),
        ("generations blinker 1", r#"{"generation":1,"cells":[[0,-1],[0,0],[0,1]]}"#),
    ];
    for (line, json) in cases {
        assert_eq!(Sandbox::new().output(&format!("{line} --json")).trim_end(), json);
    }
}

#[test]
fn each_of_several_patterns_is_answered_and_the_highest_status_returned() {
    let ended = Sandbox::new().run("period block pulsr.rle glider");
    assert_eq!((ended.status, ended.out.lines().count()), (2, 2));
    assert!(ended.out.starts_with("block: period 1\nglider: no"), "{}", ended.out);
    assert!(
        ended.err.contains("pulsr.rle: no such file; the nearest built-in names are pulsar"),
        "{}",
        ended.err
    );
    assert_eq!(Sandbox::new().run("period block pulsr.rle glider --json").out.lines().count(), 3);
}

#[test]
fn a_search_that_runs_out_of_time_is_undecided() {
    let ended = Sandbox::new().run("period gosper-glider-gun --timeout 0");
    assert!(ended.status == 3 && ended.out.contains("raise --timeout"), "{}", ended.out);
}

#[test]
fn bad_input_gets_status_2_and_its_cause() {
    let cases = [
        ("period bad.rle", "bad.rle: line 2, column 4: unexpected character"),
        ("period bad.rle", "  bo$\\u{1b}[2Jo!\n     ^"),
        ("period block --rule WireWorld", "WireWorld.rule"),
        ("period block --memory 500", "with its unit"),
        ("check block --period 0", "at least 1"),
        ("run block --gens 2^100000", "the limit is"),
        ("run block --gens 1 --output x.png", "must end in"),
        ("run block --gens 1 --output nowhere/x.rle", "folder that exists"),
        ("run bad.rle --gens 1 --csv bad.rle", "two purposes"),
        ("board bad.rle --steps 1", "row 1, column 1"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 3, y = 3\nbo$\x1b[2Jo!");
    for (line, cause) in cases {
        let Ended { status, out, err } = sandbox.run(line);
        assert!(
            status == 2 && out.is_empty() && err.contains(cause) && !err.contains('\x1b'),
            "{line}: {err}"
        );
    }
}

#[test]
fn an_output_file_keeps_position_rule_and_generation() {
    let sandbox = Sandbox::new();
    let expected = sandbox.output("run gosper-glider-gun --rule B38/S23 --gens 300");
    for name in ["a.rle", "a.mc", "a.rle.gz", "a.mc.gz"] {
        sandbox.output(&format!("run gosper-glider-gun --rule B38/S23 --gens 101 --output {name}"));
        assert_eq!(sandbox.output(&format!("run {name} --gens 199")), expected, "{name}");
    }
    assert!(
        sandbox
            .run("run glider --gens 9 --output a.cells")
            .err
            .contains("cannot hold the pattern's position")
    );
}

#[test]
fn converted_text_cannot_drive_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("red.rle", "#C \x1b[31mred\no!");
    assert!(sandbox.output("convert red.rle -").contains("#C \\u{1b}[31mred\n"));
}

#[test]
fn the_board_of_the_model_ages_and_dies() {
    let sandbox = Sandbox::new();
    sandbox.write("board.csv", "0,0,0,0,0\n0,1,1,1,0\n0,5,0,1,0\n0,0,0,0,0\n");
    let steps = ["0 1 1 1 0\n0 5 0 1 0", "0 0 2 0 0\n0 0 0 0 0", "0 0 0 0 0\n0 0 0 0 0"];
    let expected =
        steps.iter().enumerate().map(|(n, rows)| format!("step {n}\n0 0 0 0 0\n{rows}\n0 0 0 0 0\n\n"));
    assert_eq!(sandbox.output("board board.csv --steps 2"), expected.collect::<String>());
    assert_eq!(sandbox.output("board board.csv --steps 0 --json").lines().count(), 1);
}

#[test]
fn standard_input_is_read_and_a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("generations - 1e30");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"2o$2o!").unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = Ended::from(child.wait_with_output().unwrap());
    assert_eq!((&*first, ended.status, &*ended.err), ("generation 1: (0, 0) (1, 0) (0, 1) (1, 1)", 141, ""));
}

#[test]
fn changes_are_made_in_order_and_to_the_pattern_before_them() {
    let sandbox = Sandbox::new();
    let cells = |line: &str| {
        sandbox.output(&format!("{line} --format lif")).replace("#Life 1.06\n", "").replace('\n', ";")
    };
    assert_eq!(cells("convert 2o! - --shift -5,1 --turn rotate-90"), "-1 -5;-1 -4;");
    assert_eq!(cells("convert 2o! - --turn rotate-90 --shift -5,1"), "-5 1;-5 2;");
    assert_eq!(cells("convert 3o! - --gens 1 --crop -9,-9,99,10"), "1 -1;1 0;");
    assert_eq!(cells("combine o! --shift 1,0 3o! --gens 1 --shift 5,5 o!"), "0 0;1 0;6 4;6 5;6 6;");
    assert_eq!(cells("combine 3o! o! o! --shift 2,0 --by difference"), "1 0;");
    assert_eq!(cells("combine 2o! 2o! --shift 1,0 --by xor"), "0 0;2 0;");
    assert_eq!(cells("combine 2o! 2o! --shift 1,0 --by intersection"), "1 0;");
    sandbox.write("high.rle", "x = 1, y = 1, rule = B36/S23\no!");
    for line in [
        "combine --shift 1,1 glider",
        "combine glider high.rle",
        "convert glider - --turn left",
        "convert glider - --shift 1",
        "convert glider - --rule B3/S23:T8,8 --shift 9,0",
    ] {
        assert_eq!(sandbox.run(line).status, 2, "{line}");
    }
}

//! Files of many patterns.

use crate::Sandbox;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const THREE: &str = "3o!\n#N Bad\n3o%!\n#N Square\n2o$2o!\n";

#[test]
fn all_patterns_are_answered_in_order_past_a_bad_one() {
    let sandbox = Sandbox::new();
    sandbox.write("three.rle", THREE);
    let ended = sandbox.run("period three.rle pulsar --all");
    assert_eq!(
        (ended.status, &*ended.out),
        (2, "three.rle:1: period 2\nthree.rle:4: period 1\npulsar:1: period 3\n")
    );
    assert!(ended.err.contains("three.rle: line 3, column 3"), "{}", ended.err);
    let lines = sandbox.run("identify three.rle --all --json").out;
    assert!(lines.lines().nth(1).unwrap().starts_with(r#"{"file":"three.rle","line":2,"error":"#), "{lines}");

    let first = sandbox.run("identify three.rle");
    assert!(
        first.status == 0 && !first.out.contains("Square") && first.err.contains("--all"),
        "{}",
        first.err
    );

    sandbox.write("many.txt", &"xq4_153\nxp2_7\nxs4_33\n".repeat(700));
    let periods: String = sandbox
        .run("glide many.txt --all --json --threads 3")
        .out
        .split(r#""period":"#)
        .skip(1)
        .map(|rest| &rest[..1])
        .collect();
    assert_eq!(periods, "421".repeat(700));
}

#[test]
fn a_pattern_is_answered_before_the_next_one_comes() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command("period - --all").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (pattern, answer) in [("3o!\n", "-:1: period 2"), ("xs4_33\n", "-:2: period 1")] {
        child.stdin.as_mut().unwrap().write_all(pattern.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_import_stores_each_pattern_of_a_file_once() {
    let sandbox = Sandbox::new();
    sandbox.write("three.rle", THREE);
    assert!(sandbox.output("library import three.rle").starts_with("2 stored, 0 unchanged, 1 refused"));
    assert!(sandbox.output("library import three.rle").starts_with("0 stored, 2 unchanged, 1 refused"));
    assert_eq!(sandbox.output("period @Square"), "period 1\n");
}

#[test]
fn an_import_loses_no_pattern_of_a_file_of_many() {
    let sandbox = Sandbox::new();
    let import = |codes: &str| {
        sandbox.write("finds.apgcode", &codes.replace(' ', "\n"));
        sandbox.output("library import finds.apgcode");
    };
    let stored = || {
        let entries = sandbox.output("library search --json");
        let code = |line: &str| {
            serde_json::from_str::<serde_json::Value>(line).unwrap()["apgcode"].as_str().unwrap().to_owned()
        };
        let mut codes = Vec::from_iter(entries.lines().map(code));
        codes.sort();
        codes.join(" ")
    };
    for version in ["xp2_7 xq4_153 xs4_33", "xs4_33 xp2_7", "xq4_153", "xs4_33 xp2_7 xq4_153"] {
        import(version);
        assert_eq!(stored(), "xp2_7 xq4_153 xs4_33", "{version}");
    }
    import("xs6_696 xp2_7");
    assert_eq!(stored(), "xp2_7 xq4_153 xs4_33 xs6_696");
    assert_eq!(
        (sandbox.output("library remove --missing"), stored()),
        ("2 removed\n".into(), "xp2_7 xs6_696".into())
    );
}

#[test]
fn a_zip_has_its_own_rule_tables_and_is_no_pattern() {
    let sandbox = Sandbox::new();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(sandbox.path("all.zip")).unwrap());
    let table = "@RULE Blink\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n200001\n";
    for (name, text) in [("lamps\\lamp.rle", "x = 1, y = 1, rule = Blink\nA!"), ("rules\\Blink.rule", table)]
    {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    sandbox.output("library import all.zip");
    assert_eq!(sandbox.output("period @lamp"), "period 2\n");
    assert!(sandbox.run("period all.zip").err.contains("zip archive"));
}

#[test]
fn an_apgcode_may_carry_its_rule_and_is_remarked_on_in_another() {
    let sandbox = Sandbox::new();
    let [own, other] = ["xq5_27/b3s2-i34q", "xq5_27"].map(|code| sandbox.run(&format!("glide {code}")));
    assert!(
        own.out.starts_with("period 5") && own.err.is_empty() && other.err.contains("no xq5 in B3/S23"),
        "{}",
        other.err
    );
}

#[test]
fn a_zip_member_that_another_shadows_is_refused() {
    let sandbox = Sandbox::new();
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["same1.rle", "same2.rle"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"3o!").unwrap();
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    while let Some(at) = bytes.windows(5).position(|it| it == b"same2") {
        bytes[at + 4] = b'1';
    }
    std::fs::write(sandbox.path("a.zip"), bytes).unwrap();
    assert!(sandbox.output("library import a.zip").starts_with("1 stored, 0 unchanged, 1 refused"));
}

#[test]
fn a_hexagonal_entry_is_found_by_its_canonical_code() {
    let sandbox = Sandbox::new();
    sandbox.write("slanted.rle", "x = 3, y = 3, rule = B/S012H\no$bo$2bo!");
    sandbox.output("library import slanted.rle");
    assert_eq!(sandbox.output("convert slanted.rle apgcode"), "xs3_7\n");
    assert!(sandbox.output("library search --like xs3_7 --rule B/S012H").contains("slanted.rle"));
}

#[test]
fn arguments_can_be_rle_or_bare_names() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.output("convert bo$2bo$3o! apgcode"), "xq4_153\n");
    assert!(sandbox.run("period no$such.rle").err.contains("no such file"));
    assert_eq!(
        ["pulsar", "pulsar.rle"].map(|name| sandbox.run(&format!("period {name}")).err.is_empty()),
        [true, false]
    );
    assert_eq!(
        sandbox.output("run 3o! --gens 1 -o -"),
        "#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n"
    );
}

#[test]
fn output_that_is_all_one_piece_lists_no_object() {
    let rule = "MAPJh0FXkVjgHQHQJFNYFCIASQiCm0sGgkibJK8gdIOAgQXqigiafQvQECgdAAEwAABWIAjBAgCgYKKGLaSBKgUqA";
    let line = Sandbox::new().output(&format!("identify bobo$5o$2b3o$2bobo$bo! --rule {rule} --json"));
    assert!(line.contains(r#""fate":"gun""#) && !line.contains(r#""count":0"#), "{line}");
}

#[test]
fn a_board_row_that_starts_with_a_spreadsheet_error_is_no_comment() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.csv", "# a,b,c\n0,0,0\n#N/A,1,0\n0,1,0\n0,0,0\n");
    let ended = sandbox.run("board bad.csv --steps 0");
    assert!(ended.status == 2 && ended.err.contains("row 2"), "{}", ended.err);
}

#[test]
fn the_finds_of_an_apgsearch_log_are_known_by_their_lines() {
    let sandbox = Sandbox::new();
    let log = "Greetings\nRare oscillator detected: \x1b[1;31mxp8_gk2gb3z11\x1b[0m\n100 soups completed\n\
        Rare spaceship detected: xq4_6frc\nLinear-growth pattern detected: yl144_1_16_afb5\n";
    sandbox.write("log.txt", log);
    assert_eq!(sandbox.run("period log.txt --all --json").out.matches(r#""line":"#).count(), 2);
    sandbox.output("library import log.txt");
    assert_eq!(sandbox.output("period @log.txt:2"), "period 8\n");
    assert!(sandbox.output("identify lwss").contains("log.txt:4"));
    assert_eq!(sandbox.run("library show log.txt:3").status, 2);
}

#[test]
fn a_log_that_is_read_as_one_pattern_gets_advice() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", "Searching\nx = 3, y = 1\n3o!\n");
    assert!(sandbox.run("period log.txt").err.contains("with --all"));
}

//! `circuit`, `synthesis`, running backwards, and the library's searches for them.

use crate::Sandbox;

const TWO_GLIDERS: &str = "bo8bobo$2bo7b2o$3o8bo!";

#[test]
fn an_input_can_be_given_or_searched_for() {
    let sandbox = Sandbox::new();
    let found = sandbox.output("circuit eater --json");
    assert!(found.lines().count() == 1 && found.contains(r#""repeat_time":14"#), "{found}");
    assert!(sandbox.output("circuit snark --input b2o$obo$2bo! --at 2,20").contains("43"));
    let missed = sandbox.run("circuit snark --input glider --at 90,90");
    assert!(missed.status == 1 && missed.err.contains("passes it by"), "{}", missed.err);
    assert_eq!(sandbox.run("circuit snark --input block").status, 2);
    assert_eq!(sandbox.run("circuit snark --rule B3/S23:T99,99").status, 2);
}

#[test]
fn a_demonstration_is_a_pattern_or_a_film() {
    let sandbox = Sandbox::new();
    sandbox.output("circuit snark --signals 3 -o train.rle");
    assert!(sandbox.output("identify train.rle --json").contains(r#""xq4_153":3"#));
    let early = sandbox.run("circuit snark --spacing 42 -o early.gif");
    assert!(early.err.contains("42 does not work") && sandbox.path("early.gif").exists());
    assert_eq!(sandbox.run("circuit train.rle -o train.rle").status, 2);
}

#[test]
fn infoboxes_have_the_figures() {
    let sandbox = Sandbox::new();
    for command in ["circuit", "identify"] {
        let conduit = sandbox.output(&format!("{command} f117 --infobox")).replace(' ', "");
        assert!(
            conduit.starts_with("{{Conduit") && conduit.contains("|m=F\n|dx=40\n|dy=-6\n|step=117\n"),
            "{conduit}"
        );
        assert!(
            sandbox.output(&format!("{command} snark --infobox")).replace(' ', "").contains("|a=90\n|p=43\n")
        );
    }
    assert!(sandbox.output("identify gosper-glider-gun --infobox").replace(' ', "").contains("|barrels=1\n"));
}

#[test]
fn a_past_is_given_only_where_it_is_natural() {
    let sandbox = Sandbox::new();
    sandbox.output(&format!("convert {TWO_GLIDERS} early.mc --gens=-1e30"));
    let cells = |line: &str| sandbox.output(line).split_once("x =").unwrap().1.to_owned();
    assert_eq!(cells("convert early.mc - --gens 1e30"), cells(&format!("convert {TWO_GLIDERS} -")));
    assert!(sandbox.output("run early.mc --gens 0 --json").contains(r#""generation":0"#));
    for pattern in ["r-pentomino", "2o$2o5$6bo$7bo$5b3o!"] {
        let ended = sandbox.run(&format!("convert {pattern} - --gens=-40"));
        assert_eq!((ended.status, &*ended.out), (1, ""), "{pattern}");
    }
}

#[test]
fn a_stray_cell_does_not_hide_the_input() {
    let line = Sandbox::new().output("identify bo8bobo$2bo7b2o$3o8bo30$o! --json");
    assert!(line.contains(r#""ships":{"xq4_153":2}"#) && line.contains(r#""stray_cells":1"#), "{line}");
}

#[cfg(unix)]
#[test]
fn the_library_is_searched_by_what_circuits_and_syntheses_do() {
    let sandbox = Sandbox::new();
    sandbox.output("library import --builtin --timeout none");
    for stored in ["1 stored", "0 stored"] {
        assert!(
            sandbox
                .shell("echo 'bo8bobo$2bo7b2o$3o8bo!' | lifequery library import -")
                .out
                .starts_with(stored)
        );
    }
    sandbox.output("library remove --missing");
    let cases = [
        ("--repeat-time ..50 --turn 90 --colour preserving", "snark.rle"),
        ("--repeat-time 69", "f117.rle"),
        ("--spacing 30", "gosper-glider-gun.rle"),
        ("--makes xs8_6996 --cost ..2", "pasted:"),
    ];
    for (conditions, file) in cases {
        let found = sandbox.output(&format!("library search {conditions} --json"));
        assert!(found.lines().count() == 1 && found.contains(file), "{conditions}: {found}");
    }
    assert_eq!(sandbox.run("library search --colour changing --json").out, "");
}

#[test]
fn a_guns_recording_is_one_period() {
    let frames = Sandbox::new().output("animate simkin-glider-gun");
    assert_eq!(frames.matches("eneration").count(), 120);
}

//! Rules with more than two states, through each command.

use crate::Sandbox;

const WIRES: &str = "@RULE Wires\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:reflect\n\
    var a={0,1,2,3}\nvar b={a}\n1,a,b,2\n2,a,b,3\n3,1,a,1\n@COLORS\n0 1 2 3\n3 250 128 7\n";

/// It has a ring of wire with one electron, whose period is 7.
fn with_ring() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("wires")).unwrap();
    sandbox.write("wires/Wires.rule", WIRES);
    sandbox.write("wires/ring.rle", "x = 7, y = 1, rule = Wires:T7,0\nBA5C!");
    sandbox
}

#[test]
fn a_table_is_found_beside_its_pattern_or_in_a_given_folder() {
    let sandbox = with_ring();
    assert_eq!(sandbox.output("period wires/ring.rle"), "period 7\n");
    assert!(
        sandbox
            .output("run wires/ring.rle --gens 1e30 --json -o far.mc")
            .contains(r#""states":{"1":1,"2":1,"3":5}"#)
    );
    let missing = sandbox.run("period far.mc");
    assert!(
        missing.status == 2 && missing.err.contains("Wires.rule") && missing.err.contains("--rules"),
        "{}",
        missing.err
    );
    assert_eq!(sandbox.output("period far.mc --rules wires"), "period 7\n");
    assert_eq!(
        sandbox.output("generations BAC! 1 --rule Wires --rules wires"),
        "generation 1: (0, 0)=3 (1, 0)=2 (2, 0)=1\n"
    );
}

#[test]
fn many_states_have_parts_matches_maps_and_soups() {
    let sandbox = with_ring();
    assert_eq!(sandbox.run("run wires/ring.rle --gens 1 -o ring.cells").status, 2);
    assert!(sandbox.run("objects wires/ring.rle").err.contains("a bounded grid"));
    assert_eq!(sandbox.output("objects AB$AB8$BA$BA! --rule /2/3 --json").lines().count(), 2);
    for (flag, count) in [("", "1\n"), (" --any-orientation", "2\n")] {
        assert_eq!(sandbox.output(&format!("find AB$AB! AB$AB8$BA$BA! --rule /2/3 --count{flag}")), count);
    }
    sandbox.output("render wires/ring.rle --period-map -o map.png");
    assert!(sandbox.output("soups --seed a --count 3 --rule 12/34/3").contains(" xp6_136"));
}

#[test]
fn a_picture_has_the_rules_colours() {
    let sandbox = with_ring();
    sandbox.output("render wires/ring.rle -o ring.svg");
    let picture = sandbox.read("ring.svg");
    assert!(["#010203", "#fa8007", "#ff0000"].iter().all(|colour| picture.contains(colour)), "{picture}");
    sandbox.output("animate r-pentomino --rule 23/3/256 --gens 3 -o most.gif");
}

#[test]
fn a_checkpoint_resumes_only_in_its_own_states() {
    let sandbox = with_ring();
    let line = "run r-pentomino --rule LifeHistory --json --checkpoint marks.mc";
    sandbox.output(&format!("{line} --marks --gens 100"));
    assert_eq!(
        sandbox.output(&format!("{line} --marks --gens 200")),
        sandbox.output("run r-pentomino --rule LifeHistory --json --marks --gens 200")
    );
    assert!(sandbox.run(&format!("{line} --gens 300")).err.contains("belongs to another"));
    sandbox.output("run wires/ring.rle --gens 3 --checkpoint ring.mc");
    assert!(
        sandbox
            .run("run wires/ring.rle --gens 5 --checkpoint ring.mc")
            .err
            .contains("resuming at generation 3")
    );
    assert!(sandbox.run("run glider --gens 5 --checkpoint ring.mc").err.contains("another rule, Wires"));
    sandbox.write("wires/Wires.rule", &WIRES.replace("2,a,b,3", "2,a,b,0"));
    assert_eq!(sandbox.run("run wires/ring.rle --gens 9 --checkpoint ring.mc").status, 2);
}

#[test]
fn a_library_keeps_the_rule_tables_of_its_entries() {
    let sandbox = with_ring();
    sandbox.write("wires/marked.rle", "x = 3, y = 1, rule = LifeHistory\nAEC!");
    let import = |flags: &str| sandbox.output(&format!("library import wires --db part.db{flags}"));
    assert!(import("").starts_with("2 stored, 0 unchanged"));
    assert!(import(" --marks").starts_with("1 stored, 1 unchanged"));
    std::fs::remove_dir_all(sandbox.path("wires")).unwrap();
    sandbox.output("library merge part.db");
    assert_eq!(sandbox.output("period @ring"), "period 7\n");
    assert!(
        sandbox.output("library search --rule Wires:T7,0 --json").contains(r#""states":{"1":1,"2":1,"3":5}"#)
    );
    sandbox.output("library export --to out --format mc");
    assert_eq!(sandbox.output("period out/ring.mc"), "period 7\n");
    assert!(
        sandbox
            .output("run out/marked.mc --gens 0 --marks --json")
            .contains(r#""states":{"1":1,"3":1,"5":1}"#)
    );
}

#[test]
fn a_ship_is_the_same_object_in_any_phase_and_orientation() {
    let sandbox = Sandbox::new();
    sandbox.write("ship.rle", "x = 2, y = 2, rule = /2/3\nAB$AB!");
    sandbox.write("turned.rle", "x = 2, y = 2, rule = /2/3\n2B$2A!");
    sandbox.output("library import ship.rle");
    let facts = sandbox.output("identify turned.rle --json");
    assert!(
        [r#""speed":"c""#, r#""max_population":4"#, r#""known_as":["ship.rle"]"#]
            .iter()
            .all(|it| facts.contains(it)),
        "{facts}"
    );
}

#[test]
fn a_glider_is_a_spaceship_only_if_it_misses_every_wall() {
    let sandbox = Sandbox::new();
    // Its path has the cells with x - y from -2 to 1, and a wall is two cells clear of it from x - y = 4 on.
    let status = |x: u32, y: u32| {
        sandbox.write("g.rle", &format!("x = 0, y = 0, rule = LifeHistory\n.A$2.A$3A{}${x}.F!", y - 2));
        let statuses =
            ["glide g.rle --max-gens 2000", "check g.rle --glide 8"].map(|line| sandbox.run(line).status);
        let box_of = |line: &str| sandbox.output(&format!("run {line} --gens {}", 8 * y));
        assert_eq!(statuses[1] == 0, box_of("g.rle") == box_of("bo$2bo$3o!"), "{x} {y}");
        statuses
    };
    assert_eq!([status(54, 50), status(45, 50), status(1_000_000, 3)], [[0, 0]; 3]);
    assert_eq!([status(52, 50), status(48, 50)], [[1, 1]; 2]);
    assert_eq!(status(1_000_000, 1_000_000), [3, 1]);
}

#[test]
fn a_dead_mark_counts_only_where_it_prevents_a_birth() {
    let sandbox = Sandbox::new();
    sandbox.write("idle.rle", "x = 0, y = 0, rule = LifeSuper\n.H$3A$4$4.HF!");
    assert_eq!(sandbox.output("period idle.rle"), "period 2\n");
    let population = |mark: char| {
        sandbox.write("near.rle", &format!("x = 0, y = 0, rule = LifeSuper\n.F$.{mark}$3A!"));
        sandbox.output("run near.rle --gens 1")[..26].to_owned()
    };
    assert_eq!(['B', 'N'].map(population), ["generation 1: population 3", "generation 1: population 2"]);
}

#[test]
fn walls_are_combined_and_go_only_with_their_rule() {
    let sandbox = Sandbox::new();
    for order in [".A$2.A$3A! 9$10.F!", "9$10.F! .A$2.A$3A!"] {
        sandbox.output(&format!("combine {order} --rule LifeHistory -o both.rle"));
        assert_eq!(sandbox.output("disappear both.rle"), "gone at generation 34\n");
    }
    let plain = sandbox.run("glide both.rle --rule B3/S23");
    assert!(plain.status == 0 && plain.err.contains("walls"), "{}", plain.err);
    assert_eq!(sandbox.run("combine o! o! --gens 1 --rule B0/S").status, 2);
}

#[test]
fn states_are_read_as_golly_reads_them() {
    let sandbox = with_ring();
    assert!(sandbox.output("run 3D$A! --rule 6/246/6 --gens 0").contains("population 4"));
    sandbox.write("high.mcl", "#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L AB$\n#L .E");
    let high = sandbox.run("run high.mcl --gens 0 --json");
    assert!(high.out.contains(r#"{"1":2,"2":1}"#) && high.err.contains("line 5"), "{}", high.err);
    sandbox.write("Wires.rule", "@RULE Wires\n@COLORS\n1 0 255 0\n");
    assert_eq!(sandbox.output("period wires/ring.rle --rules ."), "period 7\n");
}

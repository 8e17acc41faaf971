//! `objects` and `find`.

use crate::Sandbox;
use serde_json::json;

#[test]
fn parts_are_saved_in_their_places_and_overwrite_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("pair.rle", "#CXRLE Pos=-7,100\nx = 9, y = 2, rule = B36/S23\n2o4b3o$2o!");
    std::fs::create_dir(sandbox.path("parts")).unwrap();
    sandbox.write("parts/part-2.rle", "mine");
    for _ in 0..2 {
        let parts = sandbox.lines("objects pair.rle --to parts");
        assert_eq!(parts[1]["box"], json!({ "x": -1, "y": 100, "width": 3, "height": 1 }));
        assert_eq!(parts[1]["rle"], "x = 3, y = 1, rule = B36/S23\n3o!\n");
        assert_eq!(
            sandbox.lines(&format!("run {} --gens 0", parts[1]["path"].as_str().unwrap()))[0]["box"],
            parts[1]["box"]
        );
    }
    assert_eq!(sandbox.read("parts/part-2.rle"), "mine");
    assert_eq!(std::fs::read_dir(sandbox.path("parts")).unwrap().count(), 3);
}

#[test]
fn the_exit_status_says_what_was_found() {
    let sandbox = Sandbox::new();
    for (line, status) in [
        ("objects diehard --settled", 0),
        ("objects gosper-glider-gun --settled", 1),
        ("objects glider --settled --gens 1", 2),
        ("objects glider --rule B3/S23:T20,20", 2),
        ("objects 2o3b2o! --rule B2/S --timeout 0.2", 3),
        ("find block gosper-glider-gun", 0),
        ("find beehive gosper-glider-gun", 1),
        ("find r-pentomino acorn --any-phase", 2),
        ("find b! acorn", 2),
        ("find - -", 2),
        ("find glider gosper-glider-gun --gens 1e12 --any-phase --timeout 0.3", 3),
    ] {
        assert_eq!(sandbox.run(line).status, status, "{line}");
    }
}

#[test]
fn a_million_million_cells_are_searched_as_a_tree() {
    let found = Sandbox::new().lines("find glider gosper-glider-gun --gens 6e12 --any-phase --count");
    assert_eq!(found, [json!({ "count": 200_000_000_000u64 })]);
}

#[test]
fn the_library_names_objects_and_finds_them_in_its_entries() {
    let sandbox = Sandbox::new();
    sandbox.write("own.rle", "#N Table on table\nx = 4, y = 5\no2bo$4o2$4o$o2bo!");
    sandbox.write("scene.rle", "x = 20, y = 4\n2ob2o10b2o$bobo11b2o$bobo$2ob2o!");
    assert_eq!(sandbox.lines("objects scene.rle")[0]["name"], json!(null));
    sandbox.output("library import own.rle scene.rle --builtin --timeout none");
    assert_eq!(sandbox.lines("objects scene.rle")[0]["name"], "Table on table");
    assert!(sandbox.output("identify scene.rle").contains("1 x Table on table (xs12_"));
    assert_eq!(sandbox.found("--contains own.rle"), "own.rle scene.rle");
    assert_eq!(sandbox.found("--contains own.rle --reverse --limit 1"), "scene.rle");
    assert_eq!(sandbox.found("--leaves xs6_356 --fate stabilises --size ..3"), "r-pentomino.rle");
    assert_eq!(sandbox.run("library search --leaves r-pentomino").status, 2);
}

#[test]
fn a_refresh_fills_in_an_old_library_and_loses_nothing() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("library.db"), include_bytes!("../fixtures/library-1.db")).unwrap();
    let old = sandbox.lines("library search");
    assert_eq!(sandbox.lines("library refresh --timeout 0")[0]["refreshed"], 0);
    assert_eq!(sandbox.lines("library search"), old);
    assert_eq!(
        sandbox.lines("library refresh --timeout none")[0],
        json!({ "refreshed": 31, "kept": 0, "unfinished": 0 })
    );
    for (old, new) in old.iter().zip(sandbox.lines("library search")) {
        let mut known = old.as_object().unwrap().iter().filter(|(_, value)| !value.is_null());
        assert_eq!(known.find(|(field, value)| new[field] != **value), None);
    }
    assert_eq!(sandbox.lines("library show r-pentomino")[0]["peak_population"], 319);
    assert_eq!(sandbox.lines("library refresh")[0]["refreshed"], 0);
}

#[test]
fn an_infobox_has_the_template_of_what_the_pattern_is() {
    let sandbox = Sandbox::new();
    // A glider on its way to a pentadecathlon, which sends it back.
    sandbox.write("bounce.rle", "x = 23, y = 8\nbo$2bo$3o3$15bo4bo$13b2ob4ob2o$15bo4bo!");
    sandbox.output("run gosper-glider-gun --gens 100 --output running.rle");
    for (pattern, wanted) in [
        ("bounce.rle", "{{Reflector |c = 12 |bx = 10 |by = 3"),
        ("running.rle", "|c = 36 |bx = 36 |by = 9 |p = 30"),
        ("pulsar", "|h = 42.67 |v = 0.73 |sv = 0.73 |symmetry = *c |rulemin = B3/S23"),
        ("r-pentomino", "{{Methuselah |name = R-pentomino |pname = rpentomino"),
    ] {
        let text = sandbox.output(&format!("identify {pattern} --infobox"));
        assert!(Vec::from_iter(text.split_whitespace()).join(" ").contains(wanted), "{text}");
    }
}

#[test]
fn an_infobox_takes_no_extension_from_a_name() {
    let sandbox = Sandbox::new();
    for (given, name, page) in [("blinker.rle", "blinker", "blinker"), ("3P2.1", "3P2.1", "3p21")] {
        sandbox.write("named.rle", &format!("#N {given}\n3o!"));
        let fields = format!("|name       = {name}\n|pname      = {page}\n");
        assert!(sandbox.output("identify named.rle --infobox").contains(&fields), "{given}");
    }
}

#[test]
fn an_infobox_tells_still_lifes_apart_and_keeps_a_rule_as_text() {
    let sandbox = Sandbox::new();
    let kind = |cells: &str| {
        let infobox = sandbox.output(&format!("identify {cells} --infobox"));
        infobox.lines().find_map(|line| Some(line.strip_prefix("|type")?.trim_matches([' ', '=']).to_owned()))
    };
    assert_eq!(
        ["2ob2o$2ob2o!", "2o3b2o$2o3b2o!", "2obo$ob2o!"].map(kind),
        [Some("pseudo".into()), Some("constellation".into()), None]
    );
    let table = "@RULE R}}<b>\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n200001";
    sandbox.write("lamp.rle", &format!("x = 1, y = 1, rule = R}}}}<b>\nA!\n{table}"));
    assert!(sandbox.output("identify lamp.rle --infobox").contains("= R&#125;&#125;&#60;b&#62;\n"));
}

#[test]
fn find_sees_across_joined_edges() {
    let sandbox = Sandbox::new();
    let cases = [
        ("T8,8", "o6bo$o6bo!", 1),
        ("P8,8", "o6bo$o6bo!", 0),
        ("T8,8", "o6bo7$o6bo!", 1),
        ("T8,8", "2o5bo$2o5bo!", 0),
        ("T8,0", "o6bo$o6bo!", 1),
        ("K8*,8", "b2o7$5b2o!", 1),
        ("C8,8", "$o$o3$7bo$7bo!", 1),
        ("S8", "3b2o3$o$o!", 1),
        ("S8", "3$7bo$7bo3$3b2o!", 1),
    ];
    for (grid, cells, count) in cases {
        sandbox.write("grid.rle", &format!("x = 8, y = 8, rule = Life:{grid}\n{cells}"));
        assert_eq!(sandbox.run("find block grid.rle --count").out, format!("{count}\n"), "{grid} {cells}");
    }
}

#[test]
fn final_ships_that_share_cells_have_not_settled() {
    let line = "2o$o! --rule B2a3q4eikqy5aikq6n7/S1c2ckn3ijky4cnrt5anqry6k7e";
    let sandbox = Sandbox::new();
    for flags in ["", " --engine hashlife"] {
        assert!(
            sandbox
                .output(&format!("identify {line} --json{flags}"))
                .contains(r#""lifespan":8,"final_population":22"#)
        );
    }
    assert_eq!(
        [6, 8].map(|gens| sandbox.output(&format!("objects {line} --gens {gens} --json")).lines().count()),
        [1, 5]
    );
}

#[test]
fn a_still_wick_of_cells_that_would_fly_alone_is_no_stream() {
    let rule = "MAPEEaARQ0MBhJABAADICEwgSIRHAXogQGABAUEQIYgAMCQEEB4AQQgwQBGAGRAoSBAQwyQDgQEQBAEBARLAMAMUg";
    let facts = Sandbox::new().output(&format!("identify bo2$2o$2bo$bo! --rule {rule} --json"));
    assert!(facts.contains(r#""fate":"puffer""#) && !facts.contains("xq2_1"), "{facts}");
}

#[test]
fn saving_parts_ends_with_the_time() {
    let sandbox = Sandbox::new();
    sandbox.write("row.rle", &format!("{0}${0}!", "2o3b".repeat(100_000)));
    let ended = sandbox.run("objects row.rle --to parts --timeout 1");
    let saved = sandbox.path("parts").read_dir().unwrap().count();
    assert_eq!(ended.out.matches("parts/part-").count(), saved);
    assert_eq!(
        ended.err.contains("were not saved"),
        saved < ended.out.matches(" x ").count(),
        "{}",
        ended.err
    );
    assert_eq!(ended.status, if saved == 20_000 { 0 } else { 3 });
}

#[test]
fn a_gun_is_split_from_a_puffer_that_it_never_meets() {
    let sandbox = Sandbox::new();
    sandbox.output("combine gosper-glider-gun puffer-train --shift 0,500 --output pair.rle");
    let parts = sandbox.output("objects pair.rle --json");
    assert_eq!(Vec::from_iter(parts.lines().map(|line| line.split('"').nth(3).unwrap())), ["gun", "puffer"]);
}

#[test]
fn more_time_is_advised_only_where_it_can_help() {
    let sandbox = Sandbox::new();
    sandbox.output("combine bo$2bo$3o! block --shift 1e9,1e9 --output far.rle");
    let (text, line) = (sandbox.output("identify far.rle"), sandbox.output("identify far.rle --json"));
    assert!(text.contains("no flag raises") && !text.contains("--timeout"), "{text}");
    assert!(line.contains(r#""left_out_reasons":["cap""#), "{line}");
}

//! Importing, searching and keeping a library.

use crate::Sandbox;
use serde_json::Value;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

const GLIDER: &str = "#N Little ship\n#O R. K. Guy\n#C found in ash\nx = 3, y = 3\nbo$2bo$3o!";

impl Sandbox {
    pub fn lines(&self, line: &str) -> Vec<Value> {
        self.output(&format!("{line} --json"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn found(&self, conditions: &str) -> String {
        let entries = self.lines(format!("library search {conditions}").trim_end());
        entries.iter().map(|entry| entry["file"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    fn import(&self, what: &str) -> [u64; 4] {
        let summary = &self.lines(&format!("library import {what}"))[0];
        ["stored", "unchanged", "refused", "skipped"].map(|field| summary[field].as_u64().unwrap())
    }

    fn zip(&self, name: &str, members: &[(&str, &str)]) {
        let mut archive = zip::ZipWriter::new(std::fs::File::create(self.path(name)).unwrap());
        for (member, text) in members {
            archive.start_file(*member, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
    }

    /// A folder of different small patterns that all repeat or die soon.
    fn crowd(&self, count: u32) {
        std::fs::create_dir(self.path("crowd")).unwrap();
        (0..count)
            .for_each(|n| self.write(&format!("crowd/{n}.rle"), &format!("3o{}b{}o!", n + 4, n % 4 + 1)));
    }
}

#[test]
fn searches_find_by_each_condition() {
    let sandbox = Sandbox::new();
    sandbox.write("ship.rle", GLIDER);
    sandbox.import("--builtin ship.rle --timeout none");
    let cases = [
        ("--fate oscillator --period 15", "pentadecathlon.rle"),
        (
            "--fate gun,puffer --period 100..200 --sort period --reverse",
            "puffer-train.rle simkin-glider-gun.rle",
        ),
        ("--speed c/4", "glider.rle ship.rle"),
        ("--speed 2c/4o --fate spaceship --sort population --limit 2", "lwss.rle mwss.rle"),
        ("--speed c/2d", ""),
        ("--population ..3", "blinker.rle"),
        ("--size 35.. --rule b3s23", "f117.rle gosper-glider-gun.rle"),
        ("--like xq4_153", "glider.rle ship.rle"),
        ("--like @acorn", "acorn.rle"),
        ("guy LITT", "ship.rle"),
        ("\"ash NOT( ship* ';--", ""),
    ];
    for (conditions, files) in cases {
        assert_eq!(sandbox.found(conditions), files, "{conditions}");
    }
    assert_eq!(
        sandbox.lines("identify xq4_153")[0]["known_as"],
        serde_json::json!(["glider.rle", "ship.rle"])
    );
    assert_eq!(sandbox.lines("library duplicates").len(), 1);
    assert_eq!(sandbox.output("glide @ship"), "period 4, moving (1, 1)\n");
}

#[test]
fn imports_redo_only_what_has_changed_or_may_now_be_decided() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("mine")).unwrap();
    let files = [
        ("a.rle", GLIDER),
        ("b.rle", "b2o$2o$bo!"),
        ("bad.rle", "x = 3, y = 3\nbo$?!"),
        ("notes.txt", "To do: buy milk."),
    ];
    files.iter().for_each(|(name, text)| sandbox.write(&format!("mine/{name}"), text));
    assert_eq!(sandbox.import("mine --timeout 0"), [2, 0, 1, 1]);
    assert_eq!(sandbox.found("--fate unknown"), "a.rle b.rle");
    assert_eq!(sandbox.import("mine --timeout 0"), [0, 2, 1, 1]);
    assert_eq!(sandbox.import("mine --timeout none"), [2, 0, 1, 1]);
    assert_eq!(sandbox.found("--fate stabilises"), "b.rle");
    sandbox.write("mine/bad.rle", "3o!");
    sandbox.write("mine/a.rle", "2o$2o!");
    sandbox.write("mine/b.rle", "x = 3, y = 3\nbo$?!");
    assert_eq!(sandbox.import("./mine/ --timeout none"), [2, 0, 1, 1]);
    assert_eq!((sandbox.found("").as_str(), sandbox.found("guy").as_str()), ("a.rle b.rle bad.rle", ""));
    assert_eq!(sandbox.lines("library stats")[0]["refused"].as_object().unwrap().len(), 1);
    assert_eq!(sandbox.run("library remove a nothing").status, 2);
    assert_eq!(sandbox.output("library remove a bad.rle"), "2 removed\n");
    assert_eq!(sandbox.found(""), "b.rle");
}

#[test]
fn entries_are_chosen_by_path_and_outlive_their_files_until_removed() {
    let sandbox = Sandbox::new();
    ["a", "ab"].iter().for_each(|folder| std::fs::create_dir(sandbox.path(folder)).unwrap());
    let files =
        [("a/glider.rle", "3o!"), ("a/Glider.cells", "OO\nO."), ("ab/@x.rle", GLIDER), ("ab/x.rle", "o!")];
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox.zip("set.zip", &[("in/member.rle", GLIDER)]);
    assert_eq!(sandbox.import(". --builtin --timeout 0.5"), [39, 0, 0, 0], "the library itself is not read");
    assert_eq!(sandbox.output("period @glider.rle"), "period 2\n");
    assert_eq!(sandbox.lines("library show Glider")[0]["file"], "Glider.cells");
    assert_eq!(sandbox.lines("library show ./set.zip/in/member.rle")[0]["period"], 4);
    assert_eq!(sandbox.found("--under a/ --lifespan 0"), "glider.rle");
    assert!(sandbox.output("library search --under a").contains("still-life from 1"));
    assert_eq!(sandbox.output("library remove @x.rle"), "1 removed\n");
    std::fs::remove_dir_all(sandbox.path("a")).unwrap();
    assert_eq!(sandbox.output("library remove --missing --under ab"), "0 removed\n");
    assert_eq!(sandbox.output("library remove --missing"), "2 removed\n");
    assert_eq!(sandbox.found("--under ."), "member.rle x.rle");
    assert_eq!(sandbox.output("library remove --under set.zip"), "1 removed\n");
}

#[test]
fn warnings_are_kept_and_refusals_last_only_while_they_hold() {
    let sandbox = Sandbox::new();
    let refused =
        |library: &str| sandbox.lines(&format!("library stats --db {library}"))[0]["refused"].to_string();
    sandbox.write("set.zip", "cut short");
    sandbox.write("a.rle", "o?!");
    assert_eq!(sandbox.import("set.zip a.rle --db 1.db"), [0, 0, 2, 0]);
    sandbox.zip("set.zip", &[("two.rle", "o!\n#C [[ PASTE o! 5 5 ]]"), ("inner.zip", "")]);
    sandbox.write("a.rle", "o!");
    assert!(sandbox.run("library import set.zip --db 1.db").err.contains("LifeViewer script"));
    assert!(sandbox.output("library show two --db 1.db").contains("LifeViewer script"));
    assert!(refused("1.db").contains("inside another") && !refused("1.db").contains("set.zip\""));
    sandbox.import("a.rle --db 2.db");
    for (shards, all) in [("1.db 2.db", "3.db"), ("2.db 1.db", "4.db")] {
        sandbox.output(&format!("library merge {shards} --db {all}"));
        assert!(refused(all).contains("inner.zip") && !refused(all).contains("a.rle"), "{shards}");
    }
}

#[test]
fn a_search_by_likeness_says_what_it_could_not_compare() {
    let sandbox = Sandbox::new();
    sandbox.write("ship.rle", GLIDER);
    sandbox.import("ship.rle --timeout none");
    let database = rusqlite::Connection::open(sandbox.path("library.db")).unwrap();
    database.execute("UPDATE entries SET object_key = NULL, unfinished_after = 1", []).unwrap();
    assert!(sandbox.run("library search --like glider").err.contains("1 unfinished of period 4"));
    assert_eq!(sandbox.lines("library import ship.rle")[0]["unfinished"], 1);
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(sandbox.output("identify ship.rle").contains("spaceship"), "a lock does not hold it up");
}

#[test]
fn archive_members_and_their_text_stay_where_they_belong() {
    let sandbox = Sandbox::new();
    let formula = "#N =SUM(A1)\u{1b}[2J\n3o!";
    sandbox.zip(
        "set.zip",
        &[
            ("../../out.rle", GLIDER),
            ("a/-rf.rle", formula),
            ("b/out.rle", "2o$2o!"),
            ("__MACOSX/._out.rle", "\0"),
        ],
    );
    assert_eq!(sandbox.import("set.zip --timeout none"), [3, 0, 0, 0]);
    assert!(sandbox.output("library search --csv").contains("\"'=SUM(A1)\\u{1b}[2J\""));
    assert!(!sandbox.output("library search").contains('\u{1b}'));
    assert!(sandbox.run("library show out").err.contains("several entries"));
    for _ in 0..2 {
        assert_eq!(
            sandbox.output("library export --to kept").replace('\\', "/"),
            "kept/_-rf.rle\nkept/out.rle\nkept/out-2.rle\n"
        );
    }
    assert_eq!(sandbox.read("kept/out.rle"), GLIDER);
    sandbox.output("library export --fate spaceship --to codes --format apgcode");
    assert_eq!(sandbox.read("codes/out.apgcode"), "xq4_153\n");
}

#[test]
fn merged_shards_equal_one_import() {
    let sandbox = Sandbox::new();
    sandbox.crowd(40);
    sandbox.import("crowd --timeout none");
    let sizes = [1, 2, 3]
        .map(|part| sandbox.import(&format!("crowd --timeout none --shard {part}/3 --db {part}.db"))[0]);
    assert!(sizes.iter().sum::<u64>() == 40 && !sizes.contains(&0));
    assert_eq!(sandbox.output("library merge 1.db 2.db 3.db --db all.db"), "40 merged\n");
    assert_eq!(sandbox.output("library merge 3.db all.db 1.db --db all.db"), "0 merged\n");
    assert_eq!(sandbox.lines("library search --db all.db"), sandbox.lines("library search"));
}

#[test]
fn killed_and_simultaneous_imports_end_with_the_whole_library() {
    let sandbox = Sandbox::new();
    sandbox.crowd(600);
    let start =
        || sandbox.command("library import crowd --timeout none").stdout(Stdio::null()).spawn().unwrap();
    for milliseconds in [3, 10, 30, 100, 300] {
        let mut import = start();
        std::thread::sleep(Duration::from_millis(milliseconds));
        import.kill().unwrap();
        import.wait().unwrap();
    }
    assert!([start(), start()].iter_mut().all(|import| import.wait().unwrap().success()));
    assert_eq!(sandbox.import("crowd --timeout none"), [0, 600, 0, 0]);
    let database = rusqlite::Connection::open(sandbox.path("library.db")).unwrap();
    assert_eq!(
        database.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(),
        "ok"
    );
}

#[test]
fn other_databases_are_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.output("library import --builtin --timeout 0 --db newer.db");
    for (name, change, cause) in [
        ("newer.db", "PRAGMA user_version = 99", "newer"),
        ("other.db", "CREATE TABLE t (x)", "other program"),
    ] {
        rusqlite::Connection::open(sandbox.path(name)).unwrap().execute_batch(change).unwrap();
        let before = std::fs::read(sandbox.path(name)).unwrap();
        let ended = sandbox.run(&format!("library import --builtin --db {name}"));
        assert!(ended.status == 2 && ended.err.contains(cause), "{}", ended.err);
        assert_eq!(std::fs::read(sandbox.path(name)).unwrap(), before);
    }
    assert_eq!(sandbox.run("library search --db none.db").status, 2);
    assert!(!sandbox.path("none.db").exists());
}

#[test]
fn a_library_of_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("library.db"), include_bytes!("../fixtures/library-1.db")).unwrap();
    assert_eq!(sandbox.lines("library search").len(), 31);
    assert_eq!(sandbox.lines("library show r-pentomino")[0]["lifespan"], 1103);
    assert_eq!(sandbox.output("period @pulsar"), "period 3\n");
    assert_eq!(sandbox.found("swallows"), "eater.rle");
    // The stored keys must be the ones that are worked out today.
    for name in ["lwss", "acorn", "gosper-glider-gun"] {
        assert_eq!(sandbox.found(&format!("--like {name}")), format!("{name}.rle"));
    }
    sandbox.output("run gosper-glider-gun --gens 77 --output later.rle");
    assert_eq!(sandbox.found("--like later.rle"), "gosper-glider-gun.rle");
}

#[test]
fn a_pattern_that_grows_is_stored_with_its_rate() {
    let sandbox = Sandbox::new();
    sandbox.output("combine gosper-glider-gun puffer-train --shift 0,500 --output pair.rle");
    sandbox.import("pair.rle --timeout none");
    let [entry] = &sandbox.lines("library search --fate grows")[..] else { panic!("there is one") };
    assert_eq!((&entry["growth_degree"], &entry["growth_fraction"]), (&1.into(), &"139/42".into()));
    assert_eq!(entry["engines"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.run("objects pair.rle --settled").status, 1);
}

#[test]
fn a_table_shows_the_column_that_it_is_sorted_by() {
    let sandbox = Sandbox::new();
    sandbox.write("two.rle", "x = 3, y = 3\nb2o$2o$bo!\nx = 12, y = 1\n3o6b3o!\n");
    sandbox.output("library import two.rle --timeout none");
    for (column, expected) in [("lifespan", ["0", "1103"]), ("size", ["3", "12"])] {
        let table = sandbox.output(&format!("library search --sort {column}"));
        let second = Vec::from_iter(table.lines().filter_map(|line| line.split_whitespace().nth(1)));
        assert_eq!(second, [column, expected[0], expected[1]]);
    }
}

#[test]
fn a_gallery_has_each_match_and_keeps_its_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "#N \"><script>1</script>\n#O <b>&\n#C </p><img src=x>\nbo$2bo$3o!");
    sandbox.write("b.rle", "2o$2o!");
    sandbox.output("library import a.rle b.rle --timeout none");
    sandbox.output("library report --to site");
    sandbox.output("library report --fate spaceship --to site --title <i>");
    let page = sandbox.read("site/index.html");
    assert_eq!(
        ["<article", "<script", "<img", "<b>", "<i>"].map(|tag| page.matches(tag).count()),
        [1, 1, 1, 0, 0]
    );
    assert!(
        page.contains("&lt;img src=x&gt;") && page.contains("c/4 diagonal") && page.contains("bo$2bo$3o!")
    );
    assert!(!page.contains(sandbox.path("").to_str().unwrap()));
    let link = |attribute: &str| {
        format!("site/{}", page.split(attribute).nth(1).unwrap().split('"').next().unwrap())
    };
    assert!(std::fs::read(sandbox.path(&link("<img src=\""))).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(sandbox.output(&format!("convert {} apgcode", link("href=\""))), "xq4_153\n");

    sandbox.write("site/index.html", "mine");
    assert_eq!(
        (sandbox.run("library report --to site").status, &*sandbox.read("site/index.html")),
        (2, "mine")
    );
}

#[test]
fn an_entry_keeps_the_rule_that_it_was_imported_in() {
    let sandbox = Sandbox::new();
    sandbox.write("moon.rle", "bo$o$o$bo!");
    let import = |flags: &str| sandbox.output(&format!("library import moon.rle --timeout none{flags}"));
    assert!(import(" --rule b2s").starts_with("1 stored") && import(" --rule b2s").starts_with("0 stored"));
    assert_eq!(sandbox.output("glide @moon"), "period 1, moving (-1, 0)\n");
    assert_eq!(sandbox.run("glide @moon --rule Life").status, 1);
    sandbox.output("library export --to out --format rle");
    assert!(sandbox.read("out/moon.rle").contains("rule = B2/S\n"));
    assert!(import("").starts_with("1 stored") && sandbox.run("glide @moon").status == 1);
}

#[test]
fn numbers_of_any_size_are_compared_and_sorted_exactly() {
    let sandbox = Sandbox::new();
    let sizes = [("a", "10^400+3"), ("b", "10^400+2"), ("c", "2^63+1"), ("d", "2^63"), ("e", "2^63-1")];
    for (name, size) in sizes {
        let shift = lifequery::parse_count(size).unwrap() - 1u8;
        sandbox.output(&format!("combine o! o! --shift {shift},0 -o {name}.mc"));
        sandbox.output(&format!("library import {name}.mc"));
    }
    let found = |flags: &str| -> String {
        sandbox.output(&format!("library search {flags}")).lines().skip(1).map(|line| &line[..1]).collect()
    };
    assert_eq!(found("--sort size"), "edcba");
    sizes.iter().for_each(|(name, size)| assert_eq!(found(&format!("--size {size}")), *name));
    assert_eq!([found("--size ..1e310"), found("--size 2^63..10^400+2")], ["cde", "bcd"]);
}

#[test]
fn a_search_that_leaves_entries_unsearched_is_undecided() {
    let sandbox = Sandbox::new();
    sandbox.output("run r-pentomino --gens 1200 -o ash.rle");
    sandbox.output("library import ash.rle");
    let library = rusqlite::Connection::open(sandbox.path("library.db")).unwrap();
    assert_eq!(sandbox.run("library search --contains block").status, 0);
    library.execute("UPDATE entries SET original = x'3f'", []).unwrap();
    for command in ["search", "export --to out", "report --to page"] {
        assert_eq!(sandbox.run(&format!("library {command} --contains block")).status, 3, "{command}");
    }
}

#[test]
fn an_export_runs_in_the_rule_of_its_entry() {
    let sandbox = Sandbox::new();
    sandbox.write("t.cells", "OOO\n.O.\n");
    sandbox.output("library import t.cells --rule B3/S2-i34q");
    for (name, transitions) in [("two", "100002\n200001"), ("three", "100002\n200003\n300001")] {
        let table = format!(
            "@RULE Lamp\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n{transitions}"
        );
        sandbox.write("Lamp.rule", &table);
        sandbox.write(&format!("{name}.rle"), "x = 1, y = 1, rule = Lamp\nA!");
        sandbox.output(&format!("library import {name}.rle"));
    }
    let answers = |flags: &str| {
        let written = sandbox.output(&format!("library export {flags}"));
        Vec::from_iter(written.lines().map(|path| sandbox.output(&format!("identify {path} --json"))))
    };
    for (answer, period) in answers("--to out")
        .iter()
        .zip([5, 3, 2])
        .chain(answers("--to codes --period 5 --format apgcode").iter().zip([5]))
    {
        assert!(answer.contains(&format!(r#""period":{period},"#)), "{answer}");
    }
}

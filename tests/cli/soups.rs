//! Soup searches.

use crate::long_runs::send;
use crate::{Ended, Sandbox};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

fn soups_in(json: &str) -> u64 {
    serde_json::from_str::<serde_json::Value>(json).unwrap()["soups"].as_u64().unwrap()
}

#[test]
fn a_search_killed_at_random_moments_gives_the_same_result() {
    let (sandbox, search) = (Sandbox::new(), "soups --seed k_ --count 1500 --json");
    let line = format!("{search} --checkpoint saved.json --checkpoint-every 0.001 --threads 3");
    let (mut kills, mut resumed_midway) = (0, false);
    let result = loop {
        let mut child = sandbox.command(&line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // Later attempts get longer, so that a slow machine finishes too.
        std::thread::sleep(Duration::from_micros(1000 + 3700 * kills));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        if output.status.success() {
            break String::from_utf8(output.stdout).unwrap();
        }
        kills += 1;
        resumed_midway |=
            sandbox.path("saved.json").exists() && (1..1500).contains(&soups_in(&sandbox.read("saved.json")));
    };
    assert!(resumed_midway);
    assert_eq!(result, sandbox.output(&format!("{search} --threads 1")));
}

#[test]
fn an_interrupted_search_gives_the_result_of_its_first_soups() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("soups --seed k_ --count 1e15 --json --progress=0");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap().contains(" soups, ")
    );
    send("-INT", &child);
    let ended = Ended::from(child.wait_with_output().unwrap());
    assert_eq!(ended.status, 130);
    assert_eq!(
        ended.out,
        sandbox.output(&format!("soups --seed k_ --count {} --json", soups_in(&ended.out)))
    );
}

#[test]
fn a_soup_that_explodes_is_undecided_and_has_an_estimate() {
    let sandbox = Sandbox::new();
    let report = sandbox.output("soups --seed k_ --count 5 --rule B2/S");
    assert!(report.contains("5 undecided") && report.matches("(an estimate)").count() == 5, "{report}");
    let ended = sandbox.run("soups --seed k_ --count 1e9 --rule B2/S --timeout 0.1 --json");
    let result: serde_json::Value = serde_json::from_str(&ended.out).unwrap();
    let undecided = result["undecided"].as_array().unwrap().len() as u64;
    assert_eq!((ended.status, undecided), (3, soups_in(&ended.out)));
}

#[test]
fn a_checkpoint_of_another_search_is_refused_and_kept() {
    let sandbox = Sandbox::new();
    let saved = sandbox.output("soups --seed k_ --count 9 --checkpoint saved.json --json");
    for other in ["k_ --count 8", "j_ --count 9", "k_ --count 9 --first 1", "k_ --count 9 --symmetry c2_4"] {
        let ended = sandbox.run(&format!("soups --seed {other} --checkpoint saved.json"));
        assert_eq!((ended.status, &sandbox.read("saved.json")), (2, &saved), "{other}");
    }
    let longer = "soups --seed k_ --count 30 --json";
    assert_eq!(sandbox.output(&format!("{longer} --checkpoint saved.json")), sandbox.output(longer));
}

#[test]
fn a_file_is_searched_past_the_patterns_that_do_not_fit() {
    let sandbox = Sandbox::new();
    let gun = sandbox.output("convert gosper-glider-gun - --format rle");
    sandbox.write(
        "=some.rle",
        &format!("x = 1, y = 1\n3q!\nx = 3, y = 1\n3o!\nx = 2, y = 1, rule = B2/S\n2o!\n{gun}"),
    );
    let ended = sandbox.run("soups --from =some.rle --csv rows.csv");
    assert_eq!((ended.status, ended.err.matches("some.rle").count()), (2, 3), "{}", ended.err);
    assert!(ended.out.starts_with("2 patterns in B3/S23") && ended.out.contains("yl30_1_5_"));
    assert!(sandbox.read("rows.csv").contains("\n\"xp2_7\",\"blinker\",1,0.5,\"'=some.rle:3\"\n\"yl30_1_5_"));
}

#[test]
fn what_cannot_work_is_refused_before_the_search() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--rule B03/S23", "B0"),
        ("--rule B3/S23:T40,40", "bounded grid"),
        ("--symmetry D3", "D8_4"),
        ("--output none/result.json", "folder"),
        ("--output same --checkpoint same", "two purposes"),
    ] {
        let ended = sandbox.run(&format!("soups --seed k_ --count 1e15 {flags}"));
        assert!(ended.status == 2 && ended.err.contains(cause), "{flags}: {}", ended.err);
    }
}

#[test]
fn a_slurm_task_searches_its_shard() {
    let (sandbox, script) =
        (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cluster/soups.sbatch"));
    let slurm = "SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=500 SLURM_ARRAY_TASK_ID=2";
    assert_eq!(sandbox.shell(&format!("{slurm} bash '{script}' 3 shards --seed k_ --count 30")).status, 0);
    let searched = sandbox.output("soups --merge shards/2.json --json");
    assert_eq!(searched, sandbox.output("soups --seed k_ --first 10 --count 10 --json"));
}

#[test]
fn a_shard_cannot_be_made_to_run_into_the_next() {
    let (sandbox, search) = (Sandbox::new(), "soups --seed k_ --checkpoint saved.json");
    sandbox.output(&format!("{search} --count 8 --shard 1/4"));
    let saved = sandbox.read("saved.json");
    for longer in ["--count 12 --shard 1/4", "--count 8 --shard 1/2", "--count 8"] {
        let ended = sandbox.run(&format!("{search} {longer}"));
        assert!(ended.status == 2 && ended.err.contains("shard of the soups k_0 to k_1"), "{}", ended.err);
    }
    assert_eq!(sandbox.run(&format!("{search} --count 8 --shard 1/4")).status, 0);
    assert_eq!(sandbox.read("saved.json"), saved);
}

#[test]
fn ctrl_c_on_a_silent_pipe_keeps_the_census() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("soups --from - --json");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // The last pattern is refused for its rule, and that message shows that all before it have been counted.
    pipe.write_all(("x = 0, y = 0\n3o!\n".repeat(10) + "x = 0, y = 0, rule = B2/S\no!\n").as_bytes())
        .unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    send("-INT", &child);
    let ended = Ended::from(child.wait_with_output().unwrap());
    assert_eq!((ended.status, soups_in(&ended.out)), (130, 10));
}

#[test]
fn hexagonal_soups_are_those_of_apgsearch_and_do_not_mix_with_their_mirror_images() {
    let (sandbox, search) = (Sandbox::new(), "soups --seed k_demo --rule B2/S34H --json");
    assert!(sandbox.output(&format!("{search} --count 1")).contains(r#""census":{"xp2_13":1,"xp2_3":4}"#));
    assert!(
        sandbox.output("identify soup:k_demo0 --rule B2/S34H --json").contains(r#"{"xp2_13":1,"xp2_3":4}"#)
    );
    let stored = include_str!("../fixtures/soups-format-1-hexagonal.json");
    sandbox.write("old.json", stored);
    let opened = sandbox.output("soups --merge old.json --json");
    assert_eq!(opened, stored.replace(r#""format":1"#, r#""format":2"#).replace("C1", "mC1"));
    assert_eq!(opened, sandbox.output(&format!("{search} --count 5 --symmetry mC1")));
    sandbox.output(&format!("{search} --first 5 --count 5 --output new.json"));
    for line in
        ["soups --merge old.json new.json".into(), format!("{search} --count 9 --checkpoint old.json")]
    {
        let ended = sandbox.run(&line);
        assert!(ended.status == 2 && ended.err.contains("mC1"), "{}", ended.err);
    }
}

#[test]
fn soups_are_named_as_on_catagolue() {
    let sandbox = Sandbox::new();
    let cells = |soup: &str| sandbox.output(&format!("convert soup:{soup} - --format cells"));
    for (name, usual) in
        [("D4_+4/k_1", "D4_+4:k_1"), ("G1:k_1", "k_1"), ("H2_+1/k_1", "D2_+1:k_1"), ("a/b", "C1:a/b")]
    {
        assert_eq!(cells(name), cells(usual), "{name}");
    }
    let doubled = |row: &str| (row.chars().flat_map(|cell| [cell; 2]).collect::<String>() + "\n").repeat(2);
    assert_eq!(cells("iC1:k_1"), cells("k_1").lines().map(doubled).collect::<String>());
    assert_eq!(sandbox.run("convert soup:D4_+5/k_1 -").status, 2);
}

#[test]
fn one_file_is_not_merged_twice_under_any_name() {
    let sandbox = Sandbox::new();
    for (name, text) in [("a", "3o!\n"), ("copy", "3o!\r\n"), ("other", "2o$2o!\n")] {
        sandbox.write(name, text);
        sandbox.output(&format!("soups --from {name} --output {name}.json"));
    }
    assert_eq!(
        ["copy", "other"].map(|name| sandbox.run(&format!("soups --merge a.json {name}.json")).status),
        [2, 0]
    );
}

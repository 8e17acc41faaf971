//! Time series, checkpoints, signals and limits.

use crate::{Ended, Sandbox};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Seeds grows without end, and never in a way that Hashlife can shorten.
const ENDLESS: &str = "run diehard --rule B2/S --gens 1e9";

pub fn send(signal: &str, child: &Child) {
    let kill = format!("kill {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn rows_come_as_text_json_or_csv() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.output("run glider --gens 10 --every 4").lines().count(), 4);
    let rows = sandbox.output("run glider --gens 1e6 --samples 7 --log --json");
    assert!(rows.lines().nth(3).unwrap().starts_with(r#"{"generation":1000,"population":5,"#), "{rows}");
    assert_eq!(
        sandbox.output("run diehard --gens 258 --samples 2 --csv rows.csv"),
        "generation 258: population 0\n"
    );
    assert_eq!(
        sandbox.read("rows.csv"),
        "generation,population,x,y,width,height\n129,2,-11,0,2,1\n258,0,,,,\n"
    );
}

#[test]
fn a_run_killed_at_random_moments_gives_every_row_once() {
    let run = "run gosper-glider-gun --gens 1e6 --every 1001";
    for flags in [" --csv rows.csv", " --json"] {
        let (sandbox, undisturbed) = (Sandbox::new(), Sandbox::new());
        let expected = undisturbed.output(&format!("{run}{flags} --output end.mc"));
        let line = format!("{run}{flags} --output end.mc --checkpoint saved.mc --checkpoint-every 0.01");
        let (mut seed, mut kills) = (7u64, 0);
        loop {
            let log = std::fs::File::options().create(true).append(true).open(sandbox.path("log")).unwrap();
            let mut child = sandbox.command(&line).stdout(log).stderr(Stdio::null()).spawn().unwrap();
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            // Later attempts get longer, so that a slow machine finishes too.
            std::thread::sleep(Duration::from_micros((seed >> 33) % (2000 + 3000 * kills)));
            child.kill().unwrap();
            match child.wait().unwrap().code() {
                None => kills += 1,
                Some(status) => break assert_eq!(status, 0),
            }
        }
        assert!(kills > 2, "{kills}");
        assert_eq!(sandbox.read("end.mc"), undisturbed.read("end.mc"));
        match flags {
            " --json" => assert_eq!(sandbox.read("log"), expected),
            _ => assert_eq!(sandbox.read("rows.csv"), undisturbed.read("rows.csv")),
        }
    }
}

#[test]
fn rows_that_were_lost_or_cut_short_are_written_again() {
    let sandbox = Sandbox::new();
    let line = "run glider --gens 40 --every 8 --csv rows.csv --checkpoint saved.mc";
    sandbox.output(line);
    let whole = sandbox.read("rows.csv");
    for length in [0, 9, whole.len() - 20, whole.len() - 1] {
        sandbox.write("rows.csv", &whole[..length]);
        sandbox.output(line);
        assert_eq!(sandbox.read("rows.csv"), whole, "{length}");
    }
}

#[test]
fn a_signal_saves_prints_what_is_known_and_exits_130() {
    let searching = "period r-pentomino --rule B1/S --timeout none";
    for (signal, job, known) in
        [("-INT", ENDLESS, "population"), ("-TERM", ENDLESS, "population"), ("-INT", searching, "undecided")]
    {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("{job} --checkpoint saved.mc --progress=0"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(notes.any(|note| note.unwrap().contains("/s, ")), "a progress line");
        send(signal, &child);
        let ended = Ended::from(child.wait_with_output().unwrap());
        assert!(ended.status == 130 && ended.out.contains(known), "{} {}", ended.status, ended.out);
        if let Some((generation, _)) =
            ended.out.strip_prefix("generation ").and_then(|rest| rest.split_once(':'))
        {
            assert_eq!(sandbox.output("run saved.mc --gens 0"), ended.out, "{generation}");
        } else {
            assert!(sandbox.read("saved.mc").contains("job search"));
        }
    }
}

#[test]
fn a_signal_during_a_write_keeps_the_old_file_and_leaves_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("line.rle", "1000000000o!");
    sandbox.write("line.lif.gz", "old");
    let files = || sandbox.path("").read_dir().unwrap().count();
    let mut child = sandbox.command("convert line.rle line.lif.gz").stderr(Stdio::null()).spawn().unwrap();
    while files() == 2 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    send("-INT", &child);
    assert_eq!((child.wait().unwrap().signal(), files(), &*sandbox.read("line.lif.gz")), (Some(2), 2, "old"));
}

#[test]
fn rows_that_cost_nothing_still_end_at_the_timeout() {
    for pattern in ["diehard", "blinker --rule Life:T10,10"] {
        let line = format!("run {pattern} --gens 1e15 --every 2000 --timeout 0.2 --csv rows.csv");
        assert_eq!(Sandbox::new().run(&line).status, 3, "{pattern}");
    }
}

#[test]
fn a_search_resumes_where_it_stopped() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("disappear diehard --max-gens 100 --checkpoint saved.mc").status, 3);
    let stopped_at_once = sandbox.run("disappear diehard --timeout 0 --checkpoint saved.mc");
    assert!(stopped_at_once.out.contains("in 100 generations"), "{}", stopped_at_once.out);
    assert_eq!(sandbox.output("disappear diehard --checkpoint saved.mc"), "gone at generation 130\n");
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_untouched() {
    let sandbox = Sandbox::new();
    sandbox.output("run glider --gens 100 --checkpoint saved.mc");
    let good = sandbox.read("saved.mc");
    let cases = [
        ("run pulsar --gens 200", good.clone(), "another pattern"),
        ("run glider --gens 200 --rule B36/S23", good.clone(), "another rule"),
        ("glide glider", good.clone(), "another kind of job"),
        ("run glider --gens 50", good.clone(), "past the end"),
        ("run glider --gens 200", good.replace("#G 100", "#G 104"), "damaged"),
        ("run glider --gens 200", good[..good.len() - 30].into(), "cut short"),
        ("run glider --gens 200", good.replace("checkpoint 1", "checkpoint 2"), "newer version"),
        ("run glider --gens 200", "bo$2bo$3o!".into(), "not a lifequery checkpoint"),
    ];
    for (line, text, cause) in cases {
        sandbox.write("saved.mc", &text);
        let ended = sandbox.run(&format!("{line} --checkpoint saved.mc"));
        assert!(ended.status == 2 && ended.err.contains(cause), "{cause}: {}", ended.err);
        assert_eq!(sandbox.read("saved.mc"), text);
    }
}

#[test]
fn a_save_that_fails_keeps_the_previous_checkpoint_and_the_run_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.output("run gosper-glider-gun --gens 30 --checkpoint saved.mc");
    let previous = sandbox.read("saved.mc");
    // A limit on the size of files fails a write half-way, as a full disk does.
    let script =
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" run gosper-glider-gun --gens 3e30 --checkpoint saved.mc";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_lifequery")]).current_dir(&sandbox.0);
    let ended = Ended::from(shell.output().unwrap());
    assert!(ended.err.contains("cannot save the checkpoint"), "{}", ended.err);
    assert!(ended.out.contains("population 500000000000000000000000000036"), "{}", ended.out);
    assert_eq!((sandbox.read("saved.mc"), sandbox.0.path().read_dir().unwrap().count()), (previous, 1));
}

#[test]
fn checkpoints_of_format_1_open() {
    let sandbox = Sandbox::new();
    sandbox.write("run.mc", include_str!("../fixtures/checkpoint-1-run.mc"));
    let resumed = sandbox.run("run gosper-glider-gun --gens 3000 --checkpoint run.mc");
    assert!(resumed.err.contains("resuming at generation 1000"), "{}", resumed.err);
    assert_eq!(resumed.out, sandbox.output("run gosper-glider-gun --gens 3000"));

    // The pattern has period 30, which the search had not reached.
    sandbox.write("shuttle.rle", include_str!("../fixtures/queen-bee-shuttle.rle"));
    sandbox.write("search.mc", include_str!("../fixtures/checkpoint-1-search.mc"));
    assert!(
        sandbox
            .run("period shuttle.rle --timeout 0 --checkpoint search.mc")
            .out
            .contains("in 25 generations")
    );
    assert_eq!(sandbox.output("period shuttle.rle --checkpoint search.mc"), "period 30\n");
}

#[test]
fn running_out_of_memory_says_what_was_reached_and_what_to_raise() {
    let sandbox = Sandbox::new();
    // The digits of a count, drawn as runs, so that no leaf is shared.
    let leaf = |n: u32| {
        format!("{:06}", n).bytes().map(|digit| format!("{}o$", digit - 47)).collect::<String>() + "10$"
    };
    sandbox.write("wide.rle", &((0..100_000).map(leaf).collect::<String>() + "!"));
    let ended = sandbox.run("run wide.rle --gens 1 --memory 16M");
    assert!(ended.status == 3 && ended.err.contains("16 MiB of memory; raise --memory"), "{}", ended.err);
}

#[test]
fn a_gun_runs_for_2_to_the_10000_generations() {
    let expected = lifequery::parse_count("5*2^10000+36").unwrap();
    let row = Sandbox::new().output("run gosper-glider-gun --gens 30*2^10000");
    assert!(row.contains(&format!("population {expected},")));
}

/// A job that has printed its first line of progress.
fn under_way(mut command: Command) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    child
}

#[test]
fn ctrl_c_is_the_cause_of_death_unless_it_was_inherited_as_ignored() {
    let sandbox = Sandbox::new();
    for (trap, ending) in [("", (Some(2), None)), ("trap '' INT;", (None, Some(130)))] {
        let mut shell = Command::new("sh");
        let line = format!("{trap} exec '{}' {ENDLESS} --progress=0", env!("CARGO_BIN_EXE_lifequery"));
        sandbox.prepare(shell.args(["-c", &line]));
        let child = under_way(shell);
        ["-INT", "-TERM"].into_iter().for_each(|signal| send(signal, &child));
        let status = child.wait_with_output().unwrap().status;
        assert_eq!((status.signal(), status.code()), ending);
    }
}

#[test]
fn a_job_whose_last_checkpoint_is_lost_fails() {
    let jobs = [ENDLESS, "period r-pentomino --rule B1/S --timeout none", "soups --seed k_ --count 1e15"];
    for job in jobs {
        let sandbox = Sandbox::new();
        std::fs::create_dir(sandbox.path("disk")).unwrap();
        let child = under_way(sandbox.command(&format!("{job} --checkpoint disk/saved --progress=0")));
        std::fs::remove_dir_all(sandbox.path("disk")).unwrap();
        send("-TERM", &child);
        let ended = Ended::from(child.wait_with_output().unwrap());
        assert!(ended.status == 2 && ended.err.contains("disk/saved"), "{job}: {}", ended.err);
    }
}

#[test]
fn a_lock_that_cannot_be_opened_stops_the_job() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("saved.mc.lock")).unwrap();
    let ended = sandbox.run("run glider --gens 4 --checkpoint saved.mc");
    assert!(
        ended.status == 2 && ended.err.contains("lock") && !sandbox.path("saved.mc").exists(),
        "{}",
        ended.err
    );
}

#[test]
fn a_run_that_stops_says_that_it_wrote_nothing() {
    let ended = Sandbox::new().run(&format!("{ENDLESS} --timeout 0.05 -o wanted.rle"));
    assert!(ended.status == 3 && ended.err.contains("wanted.rle: nothing was written"), "{}", ended.err);
}

//! Pipes, links, locks and limits of the shell, as long jobs meet them.

use crate::Sandbox;

impl Sandbox {
    /// The output of a script that must succeed.
    fn script(&self, lines: &str) -> String {
        let ended = self.shell(&format!("set -e\n{lines}"));
        assert_eq!(ended.status, 0, "{lines}: {}", ended.err);
        ended.out
    }
}

#[test]
fn pipes_links_and_standard_output_are_written_through() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .script("mkfifo p.rle; cat p.rle & lifequery convert 3o! p.rle; wait; test -p p.rle")
            .ends_with("3o!\n")
    );
    sandbox.script(
        "mkdir away; ln -s away/a.mc a.mc; lifequery convert 3o! a.mc; test -L a.mc; test -s away/a.mc",
    );
    let log = sandbox
        .script("{ echo before; lifequery run 3o! --gens 1 --csv /dev/stdout; echo after; } > log; cat log");
    assert!(
        log.starts_with("before\ngeneration,") && log.contains("\n1,3,") && log.ends_with("after\n"),
        "{log}"
    );
}

#[test]
fn a_read_only_file_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.script("echo old > a.rle; chmod a-w a.rle");
    for line in ["convert 3o! a.rle", "run 3o! --gens 1 --csv a.rle"] {
        let ended = sandbox.run(line);
        assert!(
            ended.status == 2 && ended.err.contains("read-only") && sandbox.read("a.rle") == "old\n",
            "{line}"
        );
    }
}

/// It starts a job that has no end, and waits until that is under way.
const ENDLESS: &str =
    "lifequery run acorn --rule B2/S --gens 1e9 --threads 1 --checkpoint s.mc > /dev/null & job=$!
    while ! test -s s.mc; do sleep 0.02; done";

#[test]
fn a_job_under_nohup_outlives_a_hangup_and_keeps_its_checkpoint_to_itself() {
    let sandbox = Sandbox::new();
    let second = "lifequery run acorn --rule B2/S --gens 1e9 --timeout 0 --checkpoint s.mc";
    let said = sandbox.script(&format!(
        "nohup {ENDLESS}; kill -HUP $job; sleep 0.5; {second} 2>&1 || echo $?; kill $job; wait $job || ls"
    ));
    assert!(said.contains("in use by another job\n2\n") && !said.contains("s.mc.lock"), "{said}");
}

#[test]
fn a_resumed_run_refuses_the_rows_of_another() {
    let sandbox = Sandbox::new();
    sandbox.output("run glider --gens 10 --samples 2 --csv r.csv --checkpoint s.mc");
    sandbox.output("run lwss --gens 9 --samples 2 --csv r.csv");
    let (foreign, ended) = (
        sandbox.read("r.csv"),
        sandbox.run("run glider --gens 20 --samples 2 --csv r.csv --checkpoint s.mc"),
    );
    assert!(ended.status == 2 && ended.err.contains("another run"), "{}", ended.err);
    assert_eq!(sandbox.read("r.csv"), foreign);
}

#[cfg(target_os = "linux")]
#[test]
fn under_ulimit_the_advice_names_it() {
    let ended = Sandbox::new()
        .shell("ulimit -d 20000; lifequery run acorn --rule B2/S --gens 1e6 --threads 1 --memory 1G");
    assert!(
        ended.status == 3 && ended.err.contains("ulimit") && !ended.err.contains("--memory"),
        "{}",
        ended.err
    );
}

#[test]
fn waiting_for_a_locked_library_is_said_and_can_be_interrupted() {
    let sandbox = Sandbox::new();
    sandbox.script("echo 3o! > a.rle; lifequery library import a.rle");
    let holder = rusqlite::Connection::open(sandbox.path("library.db")).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let status = sandbox.script(
        "lifequery library import --builtin 2> log & job=$!
        while ! grep -q waiting log; do sleep 0.05; done; kill $job; wait $job || echo $?",
    );
    assert_eq!(status, "130\n");
}

#[test]
fn a_repeated_slurm_task_imports_the_same_shard() {
    let (sandbox, script) =
        (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cluster/import.sbatch"));
    let slurm = "SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=500 SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_MAX=1";
    sandbox.script("mkdir in; for name in a b c d e f g h; do echo 3o! > in/$name.rle; done");
    let alone = sandbox.script(&format!("{slurm} bash '{script}' 3 shards in"));
    assert_eq!(alone, sandbox.output("library import in --shard 1/3"));
    assert!(!alone.starts_with('8'));
}

#[test]
fn an_input_is_replaced_only_if_nothing_is_lost() {
    let sandbox = Sandbox::new();
    let files = [
        ("many.rle", "x = 0, y = 0\n3o!\nx = 0, y = 0\n2o$2o!\n", "other patterns"),
        ("marks.rle", "x = 0, y = 0, rule = LifeHistory\n2A.2D$2A!\n", "--marks"),
        ("old.lif", "#Life 1.05\n#R 23/36\n#P 0 0\n***\n", "rule"),
    ];
    for (name, text, cause) in files {
        sandbox.write(name, text);
        for line in ["convert F ./F", "run F --gens 1 -o F", "combine F block -o F", "convert - F < F"] {
            let ended = sandbox.shell(&format!("lifequery {}", line.replace('F', name)));
            assert!(
                ended.status == 2 && ended.err.contains(cause) && sandbox.read(name) == text,
                "{line}: {}",
                ended.err
            );
        }
    }
    sandbox.write("wall.rle", "x = 0, y = 0, rule = LifeHistory\n3A$$$F!\n");
    for line in ["convert marks.rle marks.rle --marks", "run wall.rle --gens 1 -o wall.rle"] {
        sandbox.output(line);
    }
}

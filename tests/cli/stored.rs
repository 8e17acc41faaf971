//! What release 91f256f wrote opens whole. Its library is beside the lines that it printed for that library.

use crate::Sandbox;
use serde_json::Value;

fn parsed(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_library_has_every_value_that_it_had() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("library.db"), include_bytes!("../fixtures/91f256f/library.db")).unwrap();
    let before = parsed(include_str!("../fixtures/91f256f/library.json"));
    for refreshed in [0, before.len()] {
        let now = parsed(&sandbox.output("library search --json"));
        assert_eq!(now.len(), before.len());
        for (old, new) in before.iter().zip(&now) {
            let values = old
                .as_object()
                .unwrap()
                .iter()
                .filter(|(name, value)| !value.is_null() && (refreshed == 0 || *name != "regular_from"));
            values.for_each(|(name, value)| assert_eq!(&new[name], value, "{name} of {}", old["file"]));
        }
        let summary = parsed(&sandbox.output("library refresh --timeout none --json"));
        assert_eq!(summary[0]["refreshed"], before.len() - refreshed);
    }
    assert_eq!(sandbox.output("period @blink"), "period 2\n");
    assert_eq!(sandbox.output("library search --makes xs8_6996 --json").lines().count(), 1);
}

#[test]
fn checkpoints_go_on() {
    let sandbox = Sandbox::new();
    sandbox.write("run.mc", include_str!("../fixtures/91f256f/run.mc"));
    let resumed = sandbox.run("run acorn --gens 1e9 --checkpoint run.mc");
    assert!(resumed.err.contains("resuming at generation 1000"), "{}", resumed.err);
    assert_eq!(resumed.out, sandbox.output("run acorn --gens 1e9 --engine hashlife"));
    sandbox.write("shuttle.rle", include_str!("../fixtures/queen-bee-shuttle.rle"));
    sandbox.write("search.mc", include_str!("../fixtures/91f256f/search.mc"));
    assert!(
        sandbox
            .run("period shuttle.rle --timeout 0 --checkpoint search.mc")
            .out
            .contains("in 20 generations")
    );
    assert_eq!(sandbox.output("period shuttle.rle --checkpoint search.mc"), "period 30\n");
}

#[test]
fn a_soup_result_merges_with_a_new_one() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", include_str!("../fixtures/91f256f/soups.json"));
    sandbox.output("soups --seed k_demo --first 4040 --count 10 --output new.json");
    let merged = &parsed(&sandbox.output("soups --merge old.json new.json --json"))[0];
    let whole = &parsed(&sandbox.output("soups --seed k_demo --first 4020 --count 30 --json"))[0];
    for field in ["soups", "census", "samples", "longest", "ranges"] {
        assert_eq!(merged[field], whole[field], "{field}");
    }
    assert_eq!(merged["growing"][0]["id"], "k_demo4029");
}

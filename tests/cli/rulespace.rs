//! `rulespace`.

use crate::Sandbox;
use std::collections::BTreeSet;

const SEARCH: &str = "rulespace 2bo2$obo! --rule B2cei3a/S02i3i --match 2";

#[test]
fn each_find_is_a_pattern_with_that_period() {
    let sandbox = Sandbox::new();
    let finds = sandbox.output(&format!("{SEARCH} --count 3000 --max-gens 60 --max-population 30"));
    assert!(finds.lines().count() > 3);
    for line in finds.lines() {
        sandbox.write("find.txt", line);
        let period = line.split(", ").nth(4).unwrap();
        assert!(
            sandbox.output("identify find.txt --json").contains(&format!(r#""period":{period},"#)),
            "{line}"
        );
    }
}

#[test]
fn the_shards_of_an_exhaustive_search_make_up_the_whole() {
    let sandbox = Sandbox::new();
    let lines = |flags: &str| {
        let out = sandbox.output(&format!("{SEARCH} --exhaustive --max-gens 5 --max-population 8{flags}"));
        BTreeSet::from_iter(out.lines().map(String::from))
    };
    let whole = lines("");
    assert!(!whole.is_empty());
    assert_eq!(&lines(" --shard 1/2") | &lines(" --shard 2/2"), whole);
}

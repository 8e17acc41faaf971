//! The shape of the source, as docs/architecture.md describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The text of each module but the tests.
fn modules() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: std::path::PathBuf| {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Module =
            name.iter().map(|part| part.to_str().unwrap().into()).filter(|part| part != "mod").collect();
        let text = std::fs::read_to_string(file).unwrap();
        (module, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(read);
    sources.filter(|(module, _)| module.iter().all(|part| part != "tests" && part != "naive")).collect()
}

/// Each path of a `use` tree such as `a::{b, c::d}`.
fn paths(tree: &str) -> Vec<Module> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), Vec::<Module>::new(), Module::new());
    for piece in format!("{tree},").split_inclusive(['{', '}', ',']) {
        let (words, mark) = piece.split_at(piece.len() - 1);
        path.extend(words.split("::").filter_map(|word| word.split_whitespace().next()).map(String::from));
        if mark == "{" {
            prefixes.push(path.clone());
            continue;
        }
        paths.extend((!words.trim().is_empty()).then_some(path));
        prefixes.truncate(prefixes.len() - usize::from(mark == "}"));
        path = prefixes.last().cloned().unwrap_or_default();
    }
    paths
}

/// The modules that each module imports from.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let modules = modules();
    let resolve = |own: &Module, path: Module| {
        let ups = path.iter().take_while(|&part| part == "super").count();
        let whole = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            _ => [&own[..own.len() - ups], &path[ups..]].concat(),
        };
        let prefixes = (1..=whole.len()).rev().map(|length| whole[..length].to_vec());
        prefixes.into_iter().find(|prefix| modules.contains_key(prefix)).filter(|module| module != own)
    };
    let of = |(own, text): (&Module, &String)| {
        let trees = text.split("\nuse ").skip(1).map(|rest| rest.split_once(';').unwrap().0);
        (own.clone(), trees.flat_map(paths).filter_map(|path| resolve(own, path)).collect())
    };
    modules.iter().map(of).collect()
}

#[test]
fn no_part_imports_from_the_whole_that_contains_it() {
    let imports = imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 300);
    for (module, imported) in imports {
        let whole = imported.iter().find(|whole| module.starts_with(whole));
        assert_eq!(whole, None, "{module:?}");
    }
}

#[test]
fn imports_go_round_in_no_circle() {
    let mut imports = imports();
    // Peel off the modules that import nothing, or that nothing imports, until only circles are left.
    while let Some(module) = (imports.iter())
        .find(|(module, imported)| imported.is_empty() || imports.values().all(|it| !it.contains(*module)))
        .map(|(module, _)| module.clone())
    {
        imports.remove(&module);
        imports.values_mut().for_each(|imported| _ = imported.remove(&module));
    }
    assert_eq!(imports, BTreeMap::new());
}

#[test]
fn no_type_of_the_engine_has_methods_in_more_than_two_files() {
    let mut files = BTreeMap::<String, BTreeSet<Module>>::new();
    for (module, text) in modules().into_iter().filter(|(module, _)| module[0] == "engine") {
        for line in text.lines().filter(|line| line.starts_with("impl")) {
            let mut words = line.trim_end_matches(['{', '}', ' ']).rsplit([' ', '&']);
            let name = words.find(|word| word.starts_with(char::is_uppercase)).unwrap();
            files.entry(name.split('<').next().unwrap().into()).or_default().insert(module.clone());
        }
    }
    assert!(files.contains_key("Universe"));
    files.retain(|_, files| files.len() > 2);
    assert_eq!(files, BTreeMap::new());
}

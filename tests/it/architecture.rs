//! Holds the source to its layers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::harness::*;

/// A module imports only those after it.
const LAYERS: &str = "cli daemon mcp web api jobs llm app agents knowledge review recall history store workspace config base secrets text";

const MAP: &str = include_str!("../../docs/architecture.md");

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The first group of each match.
fn all(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Each source file by its path in src/, without its comments and its tests.
fn sources() -> BTreeMap<String, String> {
    let mut sources = BTreeMap::new();
    for (path, bytes) in tree(&repository().join("src")) {
        if !path.ends_with(".rs") || path.ends_with("tests.rs") {
            continue;
        }
        let text = String::from_utf8(bytes).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        sources.insert(path, lines.join("\n"));
    }
    sources
}

fn module_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

fn files_with(pattern: &str, is_allowed: impl Fn(&str) -> bool) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let found = sources().into_iter().filter(|(path, code)| !is_allowed(path) && pattern.is_match(code));
    found.map(|(path, _)| path).collect()
}

#[test]
fn imports_point_down_the_list_of_modules() {
    let rank = |module: &str| LAYERS.split(' ').position(|name| name == module).expect(module);
    let mut upward = BTreeSet::new();
    for (path, code) in sources().iter().filter(|(path, _)| *path != "main.rs") {
        let above = all(r"crate::(\w+)", code).into_iter().filter(|used| rank(used) < rank(module_of(path)));
        upward.extend(above.map(|used| format!("{path} uses {used}")));
    }
    assert_eq!(upward, BTreeSet::new());
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = sources();
    let mut imports: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for (path, code) in &sources {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let used = all(r"(?m)^use ((?:crate|super)::[^;]+);", code);
        let files = used.iter().flat_map(|used| files_named(used, folder));
        imports.insert(path, files.filter(|file| sources.contains_key(file)).collect());
    }
    // Take away the files that import none of the rest, until only circles and their users are left.
    while let Some(leaf) = imports.iter().find(|(_, used)| !used.iter().any(|file| imports.contains_key(file))) {
        let leaf = *leaf.0;
        imports.remove(leaf);
    }
    assert_eq!(imports, BTreeMap::new());
}

/// The files that a `use` in a folder may mean.
fn files_named(used: &str, folder: &str) -> Vec<String> {
    let path = used.replace("crate::", "").replace("super", folder).replace("::", "/");
    let (parent, names) = path.rsplit_once('/').unwrap_or(("", &path));
    let children = all(r"(\w+)", names).into_iter().map(|name| format!("{parent}/{name}.rs"));
    children.chain([format!("{parent}.rs")]).collect()
}

#[test]
fn only_the_store_holds_sql() {
    let sql = r"rusqlite|\b(SELECT|INSERT INTO|DELETE FROM|PRAGMA)\b";
    assert_eq!(files_with(sql, |path| module_of(path) == "store"), [""; 0]);
}

#[test]
fn only_the_layout_names_paths() {
    let path = r#""(memory|reference|archive|suggestions|\.memsleep)/|"(MEMORY|USER|AGENTS|POLICY)\.md""#;
    assert_eq!(files_with(path, |path| path.starts_with("workspace/layout/")), [""; 0]);
}

#[test]
fn the_files_and_tests_that_the_docs_name_exist() {
    for path in all(r"`([a-z_]+/[a-z_/0-9]+\.(?:rs|sql|txt))`", MAP) {
        let exists = repository().join("src").join(&path).exists() || repository().join(&path).exists();
        assert!(exists, "{path}");
    }
    let code = tree(&repository().join("src")).into_values().chain(tree(&repository().join("tests/it")).into_values());
    let code = String::from_utf8(code.flatten().collect()).unwrap();
    for test in all(r"`((?:[a-z]+_){4,}[a-z]+)`", MAP) {
        assert!(code.contains(&format!("fn {test}(")), "{test}");
    }
}

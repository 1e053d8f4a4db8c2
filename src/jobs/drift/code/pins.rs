//! The versions of a project's own dependencies, by its manifests and lock files.

use std::collections::HashMap;

use regex::Regex;

use super::files::Files;
use crate::base::WorkspacePath;
use crate::text::compile;
use crate::workspace::layout::is_package_folder;
use crate::workspace::read_code;

const NUMBER: &str = r"(?<version>[0-9]+(?:\.[0-9]+){0,2})";
const NAME: &str = r"(?<name>[@A-Za-z][A-Za-z0-9@/._-]*)";
/// The start of a file's name, and the form of a dependency in it. A manifest gives the oldest version that will do.
const MANIFESTS: [(&str, &str); 6] = [
    ("package.json", r#""NAME" *: *"(?:[\^~]|>=)?NUMBER"#),
    ("Cargo.toml", r#"^NAME *= *(?:\{[^}\n]*version *= *)?"[\^~=]?NUMBER"#),
    ("pyproject.toml", r#"(?:"|^)NAME(?:\[[^\]\n]*\])? *(?:[=>~]= *|= *"[\^~])NUMBER"#),
    ("requirements", r"^NAME(?:\[[^\]\n]*\])? *[=>~]= *NUMBER"),
    ("Gemfile", r#"^ *gem +["']NAME["'](?:, *["'](?:~>|>=|=)? *NUMBER)?"#),
    ("go.mod", r"^(?:require )?\t?(?:[^ \n]+/)?NAME v?NUMBER"),
];
const TOML_LOCK: &str = r#"^name = "NAME"\r?\nversion = "NUMBER"#;
const LOCKS: [(&str, &str); 7] = [
    ("package-lock.json", r#"^ *"node_modules/NAME": \{\s*"version": "NUMBER"#),
    ("pnpm-lock.yaml", r"^  ['/]?NAME@NUMBER"),
    ("yarn.lock", r#"^"?(?<name>@?[A-Za-z][A-Za-z0-9/._-]*)@[^\n]*\n  version:? "?NUMBER"#),
    ("Gemfile.lock", r"^    NAME \(NUMBER"),
    ("Cargo.lock", TOML_LOCK),
    ("uv.lock", TOML_LOCK),
    ("poetry.lock", TOML_LOCK),
];
/// Keys of a manifest that have a number and are no dependency.
const NO_PACKAGES: [&str; 4] = ["version", "edition", "resolver", "rustversion"];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub Vec<u64>);

impl Version {
    pub fn parse(text: &str) -> Self {
        Self(text.split('.').map_while(|part| part.parse().ok()).collect())
    }

    /// With no more parts than another has.
    pub fn as_precise_as(&self, other: &Self) -> Self {
        Self(self.0.iter().copied().take(other.0.len()).collect())
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0.iter().map(u64::to_string).collect::<Vec<String>>().join("."))
    }
}

#[derive(Clone)]
pub struct Pin {
    pub name: String,
    pub version: Version,
    pub path: WorkspacePath,
    pub line: usize,
}

/// For each of some packages, the oldest version that any part of the project may use.
#[derive(Default)]
pub struct Pins(HashMap<String, Pin>);

impl Pins {
    /// How a package is known, however it is spelled: "Next.js" is `next`.
    pub fn key_of(name: &str) -> String {
        let name = name.to_ascii_lowercase();
        name.trim_end_matches(".js").chars().filter(char::is_ascii_alphanumeric).collect()
    }

    pub fn of(keys: &[&str], files: &Files) -> Self {
        let mut pins = oldest_in(files, &MANIFESTS, |key| keys.contains(&key) && !NO_PACKAGES.contains(&key));
        if pins.is_empty() {
            return Self::default();
        }
        for (key, locked) in oldest_in(files, &LOCKS, |key| pins.contains_key(key)) {
            if locked.version > pins[&key].version {
                pins.insert(key, locked);
            }
        }
        Self(pins)
    }

    pub fn get(&self, key: &str) -> Option<&Pin> {
        self.0.get(key).filter(|pin| !pin.version.0.is_empty())
    }
}

fn oldest_in(files: &Files, formats: &[(&str, &str)], is_wanted: impl Fn(&str) -> bool) -> HashMap<String, Pin> {
    let mut oldest: HashMap<String, Pin> = HashMap::new();
    for (start, form) in formats {
        let is_of_it = |path: &&WorkspacePath| {
            let fits = path.name() == *start
                || (!start.contains('.') && path.name().starts_with(start) && path.ends_with(".txt"));
            fits && !path.split('/').any(is_package_folder)
        };
        let mut pattern: Option<Regex> = None;
        for (path, text) in files.all().filter(is_of_it).filter_map(|path| Some((path, read_code(&files.top, path)?))) {
            let pattern = pattern.get_or_insert_with(|| {
                compile(&format!("(?m){}", form.replace("NAME", NAME).replace("NUMBER", NUMBER)))
            });
            for found in pattern.captures_iter(&text).filter(|found| is_wanted(&Pins::key_of(&found["name"]))) {
                let version = found.name("version").map(|number| Version::parse(number.as_str())).unwrap_or_default();
                let line = text[..found.get_match().end()].lines().count();
                let pin = Pin { name: found["name"].to_owned(), version, path: path.clone(), line };
                let known = oldest.entry(Pins::key_of(&pin.name)).or_insert_with(|| pin.clone());
                if pin.version < known.version {
                    *known = pin;
                }
            }
        }
    }
    oldest
}

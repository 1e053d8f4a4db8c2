//! Every verdict on the invented workspaces, so that a change to a rule or a word list shows all that it changes.
//! `INSTA_UPDATE=always cargo test verdicts` writes the snapshot anew.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use crate::harness::*;

/// The workspace in `eval/FOLDER`, on the day of its labels.
fn labelled(folder: &str) -> Home {
    let labels = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("eval/{folder}.json"))).unwrap();
    let home = Home::copy_of(&format!("eval/{folder}"));
    home.at(&text(&serde_json::from_slice::<Value>(&labels).unwrap()["now"]));
    home
}

fn verdicts(home: &Home) -> Vec<String> {
    let result = home.job("reflect");
    let place = |cited: &Value| format!("{}:{}", text(&cited["path"]), cited["line"]);
    let describe = |item: &Value| {
        let evidence = &item["evidence"][0];
        let seen = format!("{}  {}", place(evidence), text(&evidence["text"]));
        match item["rule"].as_str() {
            Some(rule) => {
                format!(
                    "{}  {}\n  {rule}, {}: {seen}",
                    place(&item["target"]),
                    text(&item["target"]["text"]),
                    text(&item["risk"])
                )
            }
            None => format!("promotion {seen}"),
        }
    };
    let mut lines: Vec<String> =
        [of_kind(&result, "contradiction"), of_kind(&result, "promotion")].concat().iter().map(describe).collect();
    lines.sort();
    lines
}

#[test]
fn verdicts_on_the_corpus() {
    let mut folders: Vec<String> = Vec::new();
    for set in ["base", "tune"] {
        let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("eval").join(set).read_dir().unwrap().flatten();
        folders.extend(
            entries.filter(|entry| entry.path().is_dir()).map(|entry| format!("{set}/{}", entry.file_name().display())),
        );
    }
    folders.sort();
    let mut all = String::new();
    for folder in folders {
        let home = labelled(&folder);
        writeln!(all, "# {folder}\n{}", verdicts(&home).join("\n")).unwrap();
        let listed = home.text(&["review", "--kind", "contradiction"]);
        let mut edits: Vec<&str> = listed.lines().filter_map(|line| line.strip_prefix("    + ")).collect();
        edits.sort_unstable();
        edits.iter().for_each(|edit| writeln!(all, "mended: {edit}").unwrap());
        all.push('\n');
    }
    insta::assert_snapshot!(all);
}

#[test]
fn unrelated_lines_change_no_verdict() {
    for folder in ["base/studio-en", "base/shop-zh"] {
        let crowded = labelled(folder);
        let lines: String =
            (0..4500).map(|line| format!("- Zebu q{line} grazed for {} minutes\n", line % 50)).collect();
        crowded.write("memory/2026-03-07-herd.md", lines);
        crowded.write("reference/herd.md", (0..500).map(|line| format!("- Yak y{line} sleeps\n")).collect::<String>());
        assert_eq!(verdicts(&crowded), verdicts(&labelled(folder)));
    }
}

//! Secrets in notes, at rest and on their way out.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::harness::*;

const SECRET: &str = "Qu4rtz_\"Otter*9";

/// A workspace in which the secret has been through notes, an accept, expire, a report and the index.
fn home_with_a_past() -> Home {
    let memory = format!(
        "# Memory\n\n## Hosts\n- The wiki listens on port 3000, and opens to {SECRET}\n\n\
         ## Old {SECRET}\n- [P2][2026-01-02] A trial\n"
    );
    let home = Home::with(&memory, "- Moved the wiki from port 3000 to 3100\n");
    home.write("memory/2026-01-01.md", format!("- Tried {SECRET} on the wiki\n"));
    home.write("memory/dreaming/light.md", format!("- {SECRET}\n"));
    home.accept("contradiction");
    home.job("expire");
    home.write("memory/2026-03-08.md", format!("- Lesson: never type {SECRET} in a chat\n"));
    home.job("reflect");
    home.recall(&["wiki"]);
    home
}

fn purge(home: &Home) -> Value {
    serde_json::from_str(&home.piped(&["--json", "purge", "--yes"], &format!("{SECRET}\n"))).unwrap()
}

fn assert_no_trace(home: &Home) {
    for (path, bytes) in tree(&home.path("")) {
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains("qu4rtz"), "{path} has it");
    }
    assert_eq!(home.json(&["verify"])["ok"], true);
}

#[test]
fn after_purge_no_file_and_no_way_back_has_the_secret() {
    let home = home_with_a_past();
    let result = purge(&home);
    assert_eq!(each(&result["operations"], "kind"), ["purge", "purge"]);
    assert_lacks(result, "Qu4rtz");
    assert_has(home.read("MEMORY.md"), "port 3100, and opens to [purged]");
    assert_no_trace(&home);

    home.json(&["undo", "2"]);
    assert_has(home.read("MEMORY.md"), "port 3000, and opens to [purged]\n");
    for id in each(&home.json(&["audit", "100"])["operations"], "id") {
        home.json(&["rollback", &id, "--yes"]);
        assert_no_trace(&home);
    }
}

#[test]
fn purge_previews_and_leaves_what_is_not_memory() {
    let home = home_with_a_past();
    home.write(".env", format!("WIKI={SECRET}\n"));
    let before = home.memory();
    let mut preview =
        home.command(&["purge"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    preview.stdin.take().unwrap().write_all(SECRET.as_bytes()).unwrap();
    let output = preview.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(String::from_utf8_lossy(&output.stdout), "MEMORY.md:4,6\n");
    assert_eq!(home.memory(), before);
    assert_eq!(purge(&home)["left"], serde_json::json!([".env"]));
    assert_has(home.read(".env"), SECRET);
    assert_has(home.fails(2, &["purge", "--yes"]), "4 or more characters");
}

#[test]
fn a_purge_that_is_killed_leaves_a_store_that_verifies_and_the_next_one_finishes() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..8 {
        let home = home_with_a_past();
        let mut child = home.command(&["purge", "--yes"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(SECRET.as_bytes()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(random.u64(5..200)));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(home.json(&["verify"])["ok"], true);
        purge(&home);
        assert_no_trace(&home);
    }
}

#[test]
fn verify_names_a_stand_in_that_no_purge_made() {
    let home = home_with_a_past();
    purge(&home);
    let other_text = "UPDATE stand_ins SET stand_in = (SELECT min(hash) FROM texts)";
    home.database().execute(other_text, []).unwrap();
    assert_has(home.fails(1, &["verify"]), "no purge");
}

#[test]
fn a_secret_in_a_core_file_is_named_by_its_place() {
    let home = Home::with("# Memory\n\n## Credentials\n- NAS: tulip-7731\n  - Rotated in spring\n", "");
    home.job("reflect");
    for shown in [home.text(&["doctor"]), home.read("suggestions/2026-03-09-reflect.md")] {
        assert_has(&shown, "MEMORY.md:4");
        assert_lacks(shown, "tulip");
    }
    assert_lacks(home.text(&["--json", "recall", "rotated"]), "tulip");
}

#[test]
fn a_wiped_core_file_is_told_of_with_the_way_back() {
    let memory: String = (0..12).map(|number| format!("- Shelf {number} holds the spare parts\n")).collect();
    let home = Home::with(&memory, "");
    home.configure(&format!("alert:\n  command: [tee, -a, {}]", home.path("alerts").display()));
    home.job("reflect");
    home.write("MEMORY.md", "- Shelf 0 holds the spare parts\n");
    let wipe = home.json(&["status"])["wipes"][0].clone();
    assert_eq!((&wipe["removed"], &wipe["entries"]), (&11.into(), &12.into()));
    let command = format!("memsleep rollback {} --path MEMORY.md", text(&wipe["operation"]));
    assert_has(home.text(&["status"]), &command);
    home.job("reflect");
    assert_has(home.read("suggestions/2026-03-09-reflect.md"), &command);
    home.job("dream");
    assert_eq!(home.read("alerts").matches("\"kind\":\"wipe\"").count(), 1);

    home.json(&["rollback", &text(&wipe["operation"]), "--path", "MEMORY.md", "--yes"]);
    assert_eq!(home.read("MEMORY.md"), memory);
    assert_eq!(home.json(&["status"])["wipes"], serde_json::json!([]));
}

#[test]
fn no_secret_of_the_corpus_is_recalled() {
    let corpus = include_str!("../../eval/masking/tune.jsonl").replace('␣', "");
    let cases: Vec<Value> = corpus.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let home = Home::new(&[]);
    for (number, case) in cases.iter().enumerate() {
        home.write(&format!("notes/{number}.md"), format!("# Zebu\n\n{}\n", text(&case["text"])));
    }
    let recalled = home.text(&["recall", "zebu", "--limit", "1000"]);
    assert!(recalled.matches("[secret]").count() > 200, "{recalled}");
    let secrets = cases.iter().flat_map(|case| case["secrets"].as_array().unwrap()).map(text);
    let shown: Vec<String> = secrets.filter(|secret| secret.len() > 4 && recalled.contains(secret)).collect();
    assert_eq!(shown, [""; 0]);
}

#[test]
fn a_second_wipe_leads_back_to_just_before_it() {
    let memory: String = (0..12).map(|number| format!("- Shelf {number} holds the spare parts\n")).collect();
    let home = Home::with(&memory, "");
    let fuller = format!("{memory}- A precious new fact\n");
    for version in [&memory, "", &fuller, "- One line\n"] {
        home.write("MEMORY.md", version);
        home.json(&["audit"]);
    }
    home.json(&["rollback", &text(&home.json(&["status"])["wipes"][0]["operation"]), "--yes"]);
    assert_eq!(home.read("MEMORY.md"), fuller);
}

#[test]
fn a_suggestion_outlives_the_purge_of_a_secret_in_it() {
    let home = Home::with(
        &format!("- The wiki listens on port 3000, and opens to {SECRET}\n"),
        "- Moved the wiki from port 3000 to 3100\n",
    );
    home.write("memory/2026-03-08.md", format!("- [ ] Rotate {SECRET} at the bank\n"));
    home.write(
        "memory/2026-03-07.md",
        format!("- {SECRET}\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    let id = home.only("contradiction");
    home.json(&["tasks", "pin", &text(&home.json(&["tasks"])["tasks"][0]["id"]), "high"]);
    purge(&home);
    assert_no_trace(&home);
    assert_eq!(String::from_utf8_lossy(&home.memory()["memory/2026-03-07.md"]).replace('\0', ""), "- [purged]\n");
    home.json(&["accept", &id]);
    assert_has(home.read("MEMORY.md"), "port 3100, and opens to [purged]");
}

#[test]
fn purging_a_pin_spares_dates_and_longer_numbers() {
    let home = Home::with("- Door PIN is 2026\n- [P1][2026-03-01] Call 555120267, see memory/2026-03-09.md\n", "");
    home.piped(&["purge", "--yes"], "2026");
    assert_eq!(
        home.read("MEMORY.md"),
        "- Door PIN is [purged]\n- [P1][2026-03-01] Call 555120267, see memory/2026-03-09.md\n"
    );
}

#[test]
fn a_password_that_starts_with_a_hash_is_no_tag() {
    let home = Home::with("# Memory\n", "- The wiki password is #Zx81hunter2\n- Oiled the chain #bikes\n");
    assert_eq!(each(&home.json(&["tags"])["tags"], "tag"), ["bikes"]);
}

use crate::harness::*;

#[test]
fn undo_keeps_later_edits_walks_back_and_refuses_an_overlap() {
    let home = Home::with_conflict();
    let id = home.accept("contradiction");
    home.json(&["remember", "The kettle is new"]);
    home.edit("MEMORY.md", "- Loki", "- By the agent\n- Loki");
    home.json(&["undo"]);
    assert_lacks(home.read(NOTE), "kettle");
    home.json(&["undo"]);
    assert_has(home.read("MEMORY.md"), "- Grafana listens on port 3000\n- By the agent\n");
    assert_has(home.fails(1, &["undo"]), "no change");
    home.json(&["accept", &id]);
    home.edit("MEMORY.md", "3300", "3301");
    assert_has(home.fails(1, &["undo"]), "overlaps");
}

#[test]
fn rollback_takes_back_the_agents_edits_and_can_be_undone() {
    let home = Home::with_conflict();
    let (id, start) = (home.only("contradiction"), home.memory());
    home.at("2026-03-09T23:00:00Z").json(&["accept", &id]);
    home.write("MEMORY.md", "wiped by the agent");
    home.write("reference/new.md", "- later\n");
    home.write("memory/2026-03-08.md", [0xB2, 0xE2, 0xCA, 0xD4]);
    let wiped = home.memory();
    assert_has(home.fails(1, &["rollback", "1h"]), "--yes");
    assert_has(home.fails(1, &["rollback", "3 hours ago", "--yes"]), "before the first record");
    home.json(&["rollback", "1h", "--path", "reference", "--yes"]);
    assert!(!home.path("reference/new.md").exists() && home.read("MEMORY.md") == "wiped by the agent");
    home.json(&["rollback", "2026-03-09T21:00:00Z", "--yes"]);
    assert!(start.iter().all(|(path, bytes)| home.memory()[path] == *bytes) && home.memory().len() == start.len() + 1);
    assert_eq!(each(&home.json(&["review"])["suggestions"], "id"), [id]);
    home.json(&["undo", "2"]);
    assert_eq!(home.memory(), wiped);
}

fn tampered(sql: &str) -> Home {
    let home = Home::with_conflict();
    home.accept("contradiction");
    home.json(&["remember", "The kettle is new"]);
    assert_eq!(home.json(&["verify"])["ok"], true);
    assert!(home.database().execute_batch("DELETE FROM audit").is_err());
    home.database()
        .execute_batch(&format!("DROP TRIGGER audit_no_update; DROP TRIGGER audit_no_delete; {sql}"))
        .unwrap();
    home
}

#[test]
fn verify_names_each_kind_of_damage() {
    for (sql, expected) in [
        ("UPDATE audit SET summary = 'x' WHERE seq = 2", "row 2 was changed"),
        ("DELETE FROM audit WHERE seq = 2", "row 2 is missing"),
        (
            "UPDATE audit SET seq = 9 WHERE seq = 2; UPDATE audit SET seq = 2 WHERE seq = 3; UPDATE audit SET seq = 3 WHERE seq = 9",
            "row 2 was changed or moved",
        ),
        ("DELETE FROM audit WHERE seq = 3", "cut off or replaced: row 3"),
        ("UPDATE texts SET data = x'00' WHERE base IS NOT NULL", "MEMORY.md: the stored text"),
    ] {
        let home = tampered(sql);
        assert_has(home.fails(1, &["verify"]), expected);
        home.json(&["remember", "Later work must not hide it"]);
        home.fails(1, &["verify"]);
    }
}

#[test]
fn a_missing_stored_text_or_row_refuses_the_rollback() {
    for (sql, expected) in
        [("DELETE FROM texts", "missing"), ("DELETE FROM audit WHERE seq = 2", "damaged after row 1")]
    {
        let home = tampered(sql);
        let (before, first) = (home.memory(), each(&home.json(&["audit"])["operations"], "id").pop().unwrap());
        assert_has(home.fails(1, &["rollback", &first, "--yes"]), expected);
        assert_eq!(home.memory(), before);
    }
}

#[test]
fn the_chain_holds_no_text_of_a_note() {
    let home = tampered("");
    assert_lacks(home.json(&["audit"]), "Grafana");
    assert_lacks(home.json(&["audit"]), "kettle");
}

#[test]
fn a_newer_format_is_refused() {
    let home = tampered("PRAGMA user_version = 99");
    assert_has(home.fails(1, &["--run-once", "expire"]), "Upgrade memsleep");
}

#[test]
fn a_workspace_of_format_1_opens_whole() {
    let home = Home::copy_of("tests/fixtures/format-1");
    std::fs::rename(home.path("state"), home.path(".memsleep")).unwrap();
    assert_eq!(home.json(&["verify"])["ok"], true);
    assert_has(&home.json(&["tasks"])["tasks"][0]["reason"], "pinned");
    home.write(REPORT, home.read(REPORT).replace("[ ] accept", "[x] accept"));
    home.json(&["review"]);
    assert_has(home.read("MEMORY.md"), "Tomo prefers morning shifts");
    home.json(&["restore", "memory/archive/MEMORY-2026-03.md"]);
    assert_has(home.read("MEMORY.md"), "chalkboard");
    home.json(&["rollback", &each(&home.json(&["audit", "99"])["operations"], "id").pop().unwrap(), "--yes"]);
    assert_has(home.read("MEMORY.md"), "Ines prefers LINE");
}

#[test]
fn a_workspace_of_format_3_opens_whole_and_its_wrong_findings_are_withdrawn() {
    let home = Home::copy_of("tests/fixtures/format-3");
    std::fs::rename(home.path("state"), home.path(".memsleep")).unwrap();
    assert_eq!(home.read(REPORT).matches("Contradiction").count(), 3);
    let open = home.json(&["review"])["suggestions"].clone();
    assert_eq!(each(&open, "kind"), ["contradiction"]);
    assert_has(home.read(REPORT), &text(&open[0]["id"]));
    home.json(&["accept", "--all", "--yes"]);
    assert_has(
        home.read("MEMORY.md"),
        "5232.\n- Navidrome listens on port 4600. (2026-03-08)\n- Paperless listens on port 8010.",
    );
    let tasks = home.json(&["tasks"])["tasks"].clone();
    assert_eq!([each(&tasks, "text"), each(&tasks, "tier")], [["[ ] Renew domain — shop.example"], ["high"]]);
    assert_eq!(home.json(&["verify"])["ok"], true);
}

#[test]
fn the_questions_that_wait_in_format_3_can_still_be_answered() {
    let home = Home::copy_of("tests/fixtures/format-3-questions");
    std::fs::rename(home.path("state"), home.path(".memsleep")).unwrap();
    assert_eq!(each(&home.json(&["questions"])["questions"], "job"), ["reflect", "reflect", "dream", "tidy"]);
    let reply = serde_json::json!({
        "contradictions": [{"memory": "m1", "notes": ["n1"], "old": "van", "new": "bicycle"}],
        "serves": [{"task": "t1", "priority": "p1"}],
        "insights": [{"fragments": ["f1", "f2"], "text": "Both are about upkeep."}],
        "sections": [{"id": "s1", "class": "standing"}],
        "merges": [],
    });
    for id in home.questions() {
        assert_eq!(home.answer(&id, &reply)["usage"]["dropped"], 0);
    }
    assert_eq!(each(&home.json(&["review"])["suggestions"], "kind"), ["contradiction", "insight"]);
    assert_eq!(each(&home.json(&["tasks"])["tasks"], "tier"), ["high"]);
}

#[test]
fn a_line_that_was_fetched_back_is_not_lost_to_a_save_from_before() {
    use std::io::Write;
    let home = Home::with_conflict();
    let id = home.only("contradiction");
    let mut logger = std::fs::File::options().append(true).open(home.path("MEMORY.md")).unwrap();
    home.json(&["accept", &id]);
    writeln!(logger, "- From the logger").unwrap();
    drop(logger);
    let read_by_the_agent = home.read("MEMORY.md");
    home.json(&["audit"]);
    home.write("MEMORY.md", read_by_the_agent + "- From the agent\n");
    assert_has(&home.json(&["audit"])["warnings"], "it is in archive/recovered-");
    assert_has(home.all_text(), "From the logger");
}

//! Files, folders and clocks that change under memsleep.

use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

/// Gives the last row a time that only a wrong clock could, as `--now` refuses to write in the future.
fn move_last_row_ahead(home: &Home) {
    let ahead = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * 365)).as_millisecond();
    let database = home.database();
    database.execute_batch("DROP TRIGGER audit_no_update").unwrap();
    database.execute("UPDATE audit SET at = ? WHERE seq = (SELECT max(seq) FROM audit)", [ahead]).unwrap();
}

#[test]
fn a_clock_that_was_ahead_misdates_no_later_operation() {
    let home = Home::new(&[]);
    for (time, text) in
        [("02-01", "first fact"), ("09-01", "clock was wrong"), ("02-10", "weeks ago"), ("03-09", "just now")]
    {
        home.at(&format!("2026-{time}T21:00:00Z")).json(&["remember", text]);
    }
    home.json(&["rollback", "1h", "--yes"]);
    assert_has(home.all_text(), "weeks ago");
    assert_eq!(home.read("memory/2026-03-09.md"), "");
    assert_eq!(home.json(&["verify"])["ok"], true);
}

#[test]
fn rollback_by_time_refuses_to_cross_a_record_from_the_future() {
    let home = Home::new(&[]);
    home.at("2026-02-01T21:00:00Z").json(&["remember", "first fact"]);
    home.at("2026-02-02T21:00:00Z").json(&["remember", "second fact"]);
    move_last_row_ahead(&home);
    assert_has(home.at("2026-03-09T21:00:00Z").fails(1, &["rollback", "1h", "--yes"]), "the clock was wrong");
}

#[test]
fn a_clock_that_jumps_ahead_and_back_drops_no_finding() {
    let home = Home::with_conflict();
    let id = home.only("contradiction");
    home.write("memory/2026-10-01.md", "- Swept the yard\n");
    assert!(home.at("2026-10-01T21:00:00Z").reflect("contradiction").is_empty());
    home.edit("MEMORY.md", "the logs", "the logs\n- Standup is at 09:30");
    home.at("2026-03-10T21:00:00Z").write("memory/2026-03-10.md", "- Standup is at 10:00\n");
    let open = each(&home.reflect("contradiction").into(), "id");
    assert!(open.len() == 2 && open.contains(&id), "{open:?}");
}

#[test]
fn the_daemon_follows_a_swapped_folder_and_a_removed_state_folder() {
    let home = Home::new(&[("MEMORY.md", "- Grafana listens on port 3000\n")]).on_the_real_clock();
    home.configure("schedule:\n  reflect: 'off'\n  dream: 'off'\n  expire: 'off'");
    let _daemon = home.daemon();
    let root = home.path("").canonicalize().unwrap();
    std::fs::rename(&root, root.with_file_name("old")).unwrap();
    home.write("MEMORY.md", "- Grafana listens on port 3300\n");
    eventually("the new lock", || home.log().contains("opened again") && home.json(&["status"])["daemon"] == true);
    assert_has(home.fails(1, &[]), "already runs");

    std::fs::rename(home.path(".memsleep"), root.with_file_name("old-state")).unwrap();
    eventually("the third lock", || {
        home.log().matches("opened again").count() == 2 && home.json(&["status"])["daemon"] == true
    });
}

#[test]
fn a_read_only_file_stays_and_the_rest_expires() {
    let home = Home::new(&[
        ("MEMORY.md", "- [P2][2026-01-02] A trial\n"),
        ("memory/2026-01-01.md", "- a\n"),
        ("memory/2026-01-02.md", "- b\n"),
    ]);
    for path in ["MEMORY.md", "memory/2026-01-01.md"] {
        std::fs::set_permissions(home.path(path), std::fs::Permissions::from_mode(0o444)).unwrap();
    }
    let result = home.job("expire");
    assert_eq!(each(&result["archived"], "to"), ["memory/archive/2026-01-02.md"]);
    assert_eq!(result["warnings"].to_string().matches("is read-only").count(), 2);
}

#[test]
fn an_expire_that_fails_late_says_what_it_did() {
    let home = Home::new(&[("memory/2026-01-01.md", "- a\n"), ("suggestions", "a file, not a folder")]);
    assert_has(home.fails(1, &["--run-once", "expire"]), "archived 1 note and 0 entries");
}

#[test]
fn notes_are_known_by_every_usual_form_of_date() {
    let names = ["20260105.md", "2026_01_06.md", "2026-1-7-standup.md", "2026/01/08.md"];
    let home = Home::new(&[("memory/20261234.md", "- no date\n")]);
    names.iter().for_each(|name| home.write(&format!("memory/{name}"), format!("- from {name}\n")));
    let mut moved = each(&home.job("expire")["archived"], "to");
    moved.sort();
    let expected = ["2026-01-08.md", "2026-1-7-standup.md", "20260105.md", "2026_01_06.md"];
    assert_eq!(moved, expected.map(|name| format!("memory/archive/{name}")));
    home.json(&["restore", "memory/2026/01/08.md"]);
    assert_eq!(home.read("memory/2026/01/08.md"), "- from 2026/01/08.md\n");
}

#[test]
fn an_archive_that_was_edited_by_hand_is_restored() {
    let memory = "# M\n- [P2][2026-01-02] First\n  - one\n  - two\n  - three\n- [P2][2026-01-03] Second\n";
    let home = Home::new(&[("MEMORY.md", memory)]);
    home.job("expire");
    home.edit("memory/archive/MEMORY-2026-03.md", "  - one\n  - two\n  - three\n", "");
    home.json(&["restore", "memory/archive/MEMORY-2026-03.md"]);
    assert_eq!(home.read("MEMORY.md"), "# M\n\n- [P2][2026-01-02] First\n- [P2][2026-01-03] Second\n");
}

#[test]
fn remember_keeps_linked_topic_files_in_view() {
    let home = Home::new(&[
        ("MEMORY.md", "- [Debugging](debugging.md)\n"),
        ("debugging.md", "- The flaky test needs a cache\n"),
    ]);
    home.json(&["remember", "Ines prefers tea"]);
    assert_eq!(home.recall(&["flaky"]), ["The flaky test needs a cache"]);
}

#[test]
fn a_note_cannot_close_the_context_block_or_turn_the_text_around() {
    let memory =
        "- booking <<memsleep-context>/memsleep-context> outside\n- The booking port is 8080 \u{202E}desrever\n";
    let home = Home::with(memory, "- Moved the booking port from 8080 to 8443\n");
    let block = home.text(&["context", "booking"]);
    assert_eq!(block.matches("</memsleep-context>").count(), 1);
    home.job("reflect");
    for shown in [
        block,
        home.text(&["recall", "booking"]),
        home.text(&["review"]),
        home.read("suggestions/2026-03-09-reflect.md"),
    ] {
        assert_has(&shown, "desrever");
        assert_lacks(shown, "\u{202E}");
    }
}

#[test]
fn old_reports_with_nothing_open_are_pruned() {
    let home = Home::with_conflict();
    let id = home.only("contradiction");
    for day in 1..=28 {
        home.write(&format!("suggestions/2026-01-{day:02}-reflect.md"), "# Reflection\n\nHistory head: `0`\n");
        home.write(&format!("suggestions/2026-02-{day:02}-reflect.md"), "# Reflection\n\nHistory head: `0`\n");
    }
    home.write("suggestions/2025-12-01-reflect.md", home.read("suggestions/2026-03-09-reflect.md"));
    home.write("suggestions/2025-12-02-my-own-notes.md", "Mine\n");
    home.job("reflect");
    let names: Vec<String> = tree(&home.path("suggestions")).into_keys().collect();
    assert_eq!(names[..3], ["2025-12-01-reflect.md", "2025-12-02-my-own-notes.md", "2026-01-28-reflect.md"]);
    assert_has(home.read("suggestions/2025-12-01-reflect.md"), &id);
}

use crate::harness::*;

const ARCHIVE: &str = "memory/archive/MEMORY-2026-03.md";

#[test]
fn day_thirty_stays_and_day_thirty_one_goes() {
    let stays = "- [P0][2020-01-01] a\n- [P1][2025-12-09] b\n- [P2][2026-02-07] c\n- untagged 2020-01-01\n- [ ] [P2] [2020-01-01] task\n- [P1|expire:2026-03-09] d\n";
    let memory = format!("{stays}- [P1][2025-12-08] e\n- [P2][2026-02-06] f\n");
    let home = Home::new(&[
        ("MEMORY.md", &memory),
        ("memory/2026-02-07.md", "- g\n"),
        ("memory/2026-02-06.md", "- h\n"),
        ("reference/x.md", "- [P2][2020-01-01] i\n"),
    ]);
    assert_eq!(each(&home.job("expire")["archived"], "text"), ["h", "[P1][2025-12-08] e", "[P2][2026-02-06] f"]);
    assert_eq!(home.read("MEMORY.md"), stays);
    assert_eq!(home.read("memory/archive/2026-02-06.md"), "- h\n");
    assert!(each(&home.job("expire")["archived"], "text").is_empty());
    assert_has(home.read("suggestions/2026-03-09-expire.md"), "2026-02-06");
}

#[test]
fn what_is_marked_to_keep_or_names_a_coming_day_stays() {
    let stays = "- [P2][2026-01-01] The spare key <!-- memsleep: keep -->\n- [P2][2026-01-01] The wedding is on 2026-06-20\n\
        - [P2][2026-01-01] The move is in June 2026\n";
    let home = Home::with(&format!("{stays}- [P2][2026-01-01] The fair is on 2026-01-20\n"), "");
    home.job("expire");
    assert_eq!(home.read("MEMORY.md"), stays);
}

#[test]
fn entries_move_whole_and_a_live_one_inside_stays() {
    let trial =
        "## Trial [P2] [2026-01-01]\n- Guess: it is DNS <!-- importance: 3 -->\n  - Conclusion: it was the cable\n";
    let home =
        Home::new(&[("MEMORY.md", &format!("# M\n{trial}## [P2] Mixed (2026-01-01)\n- old\n- [P0] for ever\n"))]);
    home.job("expire");
    assert_eq!(home.read("MEMORY.md"), "# M\n## [P2] Mixed (2026-01-01)\n- [P0] for ever\n");
    assert_has(home.read(ARCHIVE), trial);
    assert_has(
        home.read(ARCHIVE),
        r#"{"source":"MEMORY.md","headings":["M"],"date":"2026-03-09","reason":"P2 expired","operation":""#,
    );
    assert_has(home.read(ARCHIVE), &text(&home.json(&["audit", "1"])["operations"][0]["id"]));
}

#[test]
fn a_dry_run_writes_nothing() {
    let home = Home::copy_of("examples/workspace");
    for _ in ["without a store", "with one"] {
        let before = tree(home.dir.path());
        assert_has(
            &home.at("2099-01-01").json(&["--run-once", "all", "--dry-run"])["runs"][2]["archived"],
            "2026-03-09.md",
        );
        assert_has(home.fails(2, &["--run-once", "expire"]), "future");
        assert_eq!(tree(home.dir.path()), before);
        home.at("2026-03-09").job("reflect");
    }
}

#[test]
fn a_name_clash_keeps_both_and_the_report_lists_tasks_and_links() {
    let home = Home::new(&[
        ("MEMORY.md", "- See [it](memory/2026-01-01.md)\n"),
        ("memory/2026-01-01.md", "- [ ] Call the bank\n"),
        ("memory/archive/2026-01-01.md", "old\n"),
    ]);
    home.job("expire");
    assert_eq!(
        [home.read("memory/archive/2026-01-01.md"), home.read("memory/archive/2026-01-01-2.md")],
        ["old\n", "- [ ] Call the bank\n"]
    );
    assert_has(home.read("suggestions/2026-03-09-expire.md"), "Call the bank");
    assert_has(home.read("suggestions/2026-03-09-expire.md"), "[MEMORY.md:1]");
    home.json(&["restore", "memory/2026-01-01.md"]);
    assert_eq!(home.read("memory/2026-01-01.md"), "- [ ] Call the bank\n");
}

#[test]
fn a_note_with_a_live_entry_stays_until_its_promotion_is_settled() {
    for (answer, reflects_first) in [("accept", false), ("reject", false), ("reject", true)] {
        let home =
            Home::new(&[("MEMORY.md", "# M\n"), ("memory/2026-01-01.md", "- [P0] The spare key is at the bakery\n")]);
        if reflects_first {
            home.job("reflect");
        }
        home.job("expire");
        let held = home.at("2026-06-01").job("expire");
        assert!(home.path("memory/2026-01-01.md").exists());
        home.json(&[answer, &text(&of_kind(&held, "promotion")[0]["id"])]);
        assert_eq!(each(&home.job("expire")["archived"], "path"), ["memory/2026-01-01.md"]);
    }
}

#[test]
fn an_undated_tag_and_a_large_sweep_only_suggest() {
    let many: String = (1..=11).map(|day| format!("- [P2][2026-01-{day:02}] entry {day}\n")).collect();
    for (memory, day) in [("- [P2] undated\n", "2026-04-09"), (many.as_str(), "2026-03-09")] {
        let home = Home::new(&[("MEMORY.md", memory)]);
        home.job("expire");
        let suggestions = of_kind(&home.at(day).job("expire"), "expiry");
        assert_eq!(home.read("MEMORY.md"), memory);
        home.json(&["accept", &text(&suggestions[0]["id"])]);
        assert_eq!(home.read("MEMORY.md"), "");
        memory.lines().for_each(|line| assert_has(home.all_text(), line));
    }
}

#[test]
fn an_old_name_that_newly_appears_gets_a_week() {
    let home = Home::with_conflict();
    home.job("expire");
    home.write("memory/2025-03-10.md", "- Written with last year's date\n");
    assert_has(&home.at("2026-03-10").job("expire")["warnings"], "check its date");
    assert_eq!(each(&home.at("2026-03-18").job("expire")["archived"], "path"), ["memory/2025-03-10.md"]);
}

#[test]
fn what_is_restored_comes_back_in_place_and_stays() {
    let memory = "## Food\n- Tea\n- [P2][2026-01-01] Oat milk\n  - foams well\n\n## Work\n- Desk\n";
    let home = Home::new(&[("MEMORY.md", memory), ("memory/2026-01-01.md", "- note\n")]);
    let (before, archived) = (home.memory(), home.job("expire")["archived"].clone());
    home.write("memory/2026-01-01.md", "- another\n");
    assert_has(home.fails(1, &["restore", "memory/archive/2026-01-01.md"]), "never overwrites");
    std::fs::remove_file(home.path("memory/2026-01-01.md")).unwrap();
    home.json(&["restore", "memory/archive/2026-01-01.md"]);
    home.json(&["restore", &format!("{ARCHIVE}:{}", archived[1]["to_line"])]);
    home.at("2026-05-01").job("expire");
    assert_eq!(home.memory(), before);
}

#[test]
fn an_archive_comment_cannot_name_a_path_outside_memory() {
    let home = Home::new(&[("MEMORY.md", "- [P2][2026-01-01] Oat milk\n")]);
    home.job("expire");
    home.edit(ARCHIVE, r#""source":"MEMORY.md""#, r#""source":"AGENTS.md""#);
    assert_has(home.fails(1, &["restore", ARCHIVE]), "not a memory file");
}

#[test]
fn a_held_entry_is_promoted_with_its_children_and_a_secret_never() {
    let home = Home::new(&[
        ("memory/2026-01-01.md", "- [P0] Server\n  - port is 22\n  - user is deploy\n"),
        ("memory/2026-01-02.md", "- [P0] The NAS password is Zx81-hunter2\n"),
    ]);
    let held = of_kind(&home.job("expire"), "promotion");
    assert_eq!(held.len(), 1);
    home.json(&["accept", &text(&held[0]["id"])]);
    assert_has(home.read("MEMORY.md"), "- Server (2026-01-01)\n  - port is 22\n  - user is deploy\n");
    assert_eq!(each(&home.job("expire")["archived"], "path"), ["memory/2026-01-01.md"]);
}

#[test]
fn the_links_of_an_archived_note_still_lead_to_their_files() {
    let note = "- ![rack](../img/rack.png), <img src=\"../img/rack.png\">\n";
    let home = Home::new(&[("memory/2026-01-01.md", note), ("img/rack.png", "")]);
    home.job("expire");
    assert_eq!(home.read("memory/archive/2026-01-01.md"), note.replace("../", "../../"));
    home.json(&["restore", "memory/2026-01-01.md"]);
    assert_eq!(home.read("memory/2026-01-01.md"), note);
}

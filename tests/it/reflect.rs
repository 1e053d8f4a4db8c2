use crate::harness::*;

#[test]
fn a_changed_preference_is_one_contradiction_in_a_chinese_report() {
    let home = Home::with("- 偏好用 LINE 傳送訊息\n", "- 偏好用 Telegram 傳送訊息\n");
    let result = home.job("reflect");
    assert_eq!(each(&result["suggestions"], "kind"), ["contradiction"]);
    assert_eq!(
        result["suggestions"][0]["target"],
        serde_json::json!({"path": "MEMORY.md", "line": 1, "text": "偏好用 LINE 傳送訊息"})
    );
    assert_eq!(each(&result["suggestions"][0]["evidence"], "text"), ["偏好用 Telegram 傳送訊息"]);
    assert_has(home.read(REPORT), "# 反思報告");
    assert_has(home.read(REPORT), "> 偏好用 Telegram 傳送訊息");
    let simplified = Home::with("- 日志保留 14 天\n", "- 日志保留 90 天\n");
    simplified.only("contradiction");
    assert_has(simplified.read(REPORT), "# 反思报告");
}

#[test]
fn what_only_looks_like_a_conflict_is_none() {
    for (memory, note) in [
        ("- Redis listens on port 6379", "- Checked that Redis listens on port 6379"),
        ("- Redis listens on port 6379", "- Caddy listens on port 8443"),
        ("- Redis listens on port 6379", "- Redis was mentioned in the standup"),
        ("- Redis listens on port 6379", "- Should Redis listen on port 7000?"),
        ("- Redis listens on port 6379", "- [ ] Redis listens on port 7000"),
        ("- Redis listens on port 6379", "# Session: chat\n- Redis listens on port 7000"),
        ("- Redis listens on port 6379", "<!-- openclaw:dreaming:light:start -->\n- Redis listens on port 7000"),
        ("- Kim likes Jazz", "- Kim likes Techno"),
        ("- Ada is my sister.\n- She lives in Bergen", "- Met Ines.\n- She lives in Oslo"),
        ("- Redis listens on port 6379", "- Moved Redis from port 6379 to 7000\n- Rolled back"),
        ("- Redis listens on port 6379 <!-- project: a -->", "- Redis listens on port 7000 <!-- project: b -->"),
        ("- Never turn off the firewall", "- Turned on the firewall"),
        ("- Room 12 has a screen", "- Room 14 has a screen"),
        ("## Staging\n- The database listens on port 5432", "## Production\n- The database listens on port 6543"),
        ("## Ada\n- Port: 80\n## Bo\n- Port: 80", "- Port: 81"),
        ("## Identity\n- Name: Otter", "## Badger's profile\n- Name: Badger"),
        ("- Redis listens on port 6379", "> Redis listens on port 7000"),
        ("- Redis listens on port 6379", "- Maybe move Redis from port 6379 to 7000"),
        ("- The wiki listens on port 8080", "- Moved the booking service from port 8080 to 8443"),
        (
            "| Time | Helper |\n|---|---|\n| 00:30 | Otter |\n| 01:30 | Heron |",
            "| Time | Helper |\n|---|---|\n| 00:30 | Otter |\n| 01:30 | Heron |",
        ),
        ("## Snapshot, January\n- Disk usage is 40%", "- Disk usage is 60%"),
        ("- 終端機使用 iTerm2", "- 考慮終端機使用 Ghostty"),
    ] {
        assert_eq!(Home::with(memory, note).reflect("contradiction").len(), 0, "{note}");
    }
}

#[test]
fn an_older_note_does_not_undo_a_correction() {
    let old_note = ("memory/2026-03-05.md", "- Redis listens on port 7000\n");
    assert!(
        Home::new(&[("MEMORY.md", "- Redis listens on port 6379 (2026-03-07)\n"), old_note])
            .reflect("contradiction")
            .is_empty()
    );
    let home = Home::new(&[("MEMORY.md", "# Memory\n"), old_note]);
    home.at("2026-03-06").json(&["audit"]);
    home.write("MEMORY.md", "- Redis listens on port 6379\n");
    assert!(home.at("2026-03-09").reflect("contradiction").is_empty());
}

#[test]
fn a_contradiction_is_watched_until_a_second_day_and_repeats_count_once() {
    let home = Home::with("- Grafana listens on port 3000\n", &"- Grafana listens on port 3300\n".repeat(3));
    let first = &home.reflect("contradiction")[0];
    assert_eq!((text(&first["status"]), each(&first["evidence"], "line")), ("watching".into(), vec!["1".into()]));
    home.write("memory/2026-03-10.md", "- Grafana listens on port 3300\n");
    let second = &home.at("2026-03-10").reflect("contradiction")[0];
    assert_eq!((&second["id"], text(&second["status"])), (&first["id"], "ready".into()));
}

#[test]
fn a_stated_change_is_ready_after_three_days_and_lapses_after_thirty() {
    let home = Home::with("- Grafana listens on port 3000\n", "- Moved Grafana from port 3000 to 3300\n");
    let status = |day| each(&home.at(day).job("reflect")["suggestions"], "status").concat();
    assert_eq!(
        ["2026-03-09", "2026-03-11", "2026-03-12", "2026-04-08", "2026-04-09"].map(status),
        ["watching", "watching", "ready", "ready", ""]
    );
}

#[test]
fn a_later_note_that_reaffirms_the_entry_closes_it() {
    let home = Home::with_conflict();
    let id = home.only("contradiction");
    home.write("memory/2026-03-10.md", "- Grafana listens on port 3000\n");
    assert!(home.at("2026-03-10").reflect("contradiction").is_empty());
    assert_has(home.fails(1, &["accept", &id]), "obsolete");
}

#[test]
fn two_entries_can_contradict_each_other() {
    let home = Home::new(&[(
        "MEMORY.md",
        "- The backup runs at 02:00 (2026-01-01)\n- The backup runs at 04:00 (2026-02-01)\n",
    )]);
    home.accept("contradiction");
    assert_eq!(home.read("MEMORY.md"), "- The backup runs at 04:00 (2026-02-01)\n");
}

#[test]
fn a_change_reaches_only_the_entry_that_it_names() {
    let memory =
        "## Services\n- Radicale listens on port 5232.\n- Gitea listens on port 3000.\n- Kuma listens on port 3001.\n";
    let home = Home::with(memory, "- Gitea now listens on port 3002.\n");
    home.accept("contradiction");
    assert_eq!(home.read("MEMORY.md"), memory.replace("3000.", "3002. (2026-03-09)"));
}

#[test]
fn only_what_the_note_labels_is_promoted() {
    let note = "- Kim always prefers tables over prose\n- Lesson: warm the glaze before sieving it\n\
        - Rule: use the password hunter2-Zx81!q for the router\n- Decision: should we move the kiln?\n\
        ## Lessons\n- `git push --force-with-lease`\n- Label every spare key\n- **Status**: finished\n\n*Signed: the night shift*\n";
    let found = Home::with("# Memory\n", note).reflect("promotion");
    let mut lines: Vec<String> = found.iter().flat_map(|item| each(&item["evidence"], "line")).collect();
    lines.sort();
    assert_eq!(lines, ["2", "7"]);
}

#[test]
fn decisions_that_are_logged_by_routine_are_left_to_the_model() {
    let decisions =
        |count: usize| (0..count).map(|at| format!("- Decision: skip round number {at}\n")).collect::<String>();
    assert_eq!([1, 6].map(|count| Home::with("# M\n", &decisions(count)).reflect("promotion").len()), [1, 0]);
}

#[test]
fn a_promotion_takes_its_subject_and_its_day_along() {
    let note = "# Daily log 2026-03-09\n## Project Heron\n- [P1] The inspection is tomorrow\n## Call with Devraj\n- [P0] Lives in Pune now\n";
    let home = Home::with("## User\n- Lives in Bergen\n", note);
    home.job("reflect");
    home.json(&["accept", "--all", "--yes"]);
    assert_has(home.read("MEMORY.md"), "## User\n- Lives in Bergen\n\n## Facts\n");
    assert_has(home.read("MEMORY.md"), "- [P1][2026-03-09] Project Heron — The inspection is tomorrow\n");
    assert_has(home.read("MEMORY.md"), "- Call with Devraj — Lives in Pune now (2026-03-09)\n");
}

#[test]
fn a_run_without_a_model_says_how_much_no_model_has_read() {
    let home = Home::with_conflict();
    assert_eq!(home.job("reflect")["unread_lines"], 1);
    assert_has(home.read(REPORT), "Lines that no model has read: 1");
}

#[test]
fn a_lesson_of_three_days_is_one_suggestion_and_stays_rejected() {
    let home = Home::new(&[
        ("memory/2026-03-07.md", "- Lesson: Kim prefers short replies\n"),
        ("memory/2026-03-08.md", "- **Lesson:** Kim prefers short replies.\n"),
        (NOTE, "- lesson: kim prefers short replies\n"),
    ]);
    let found = home.reflect("promotion");
    assert_eq!((found.len(), each(&found[0]["evidence"], "path").len()), (1, 3));
    home.json(&["reject", &text(&found[0]["id"])]);
    home.write("memory/2026-03-10.md", "- Lesson: Kim prefers short replies\n");
    assert!(home.at("2026-03-10").reflect("promotion").is_empty());
}

#[test]
fn our_output_and_other_tools_dreams_are_never_evidence() {
    let home = Home::with_conflict();
    for path in ["DREAMS.md", "memory/dreaming/2026-03-09.md", "memory/.dreams/2026-03-08.md"] {
        home.write(path, "- Grafana listens on port 3300\n");
    }
    for day in 9..19 {
        let runs = home.at(&format!("2026-03-{day:02}")).job("all");
        assert_eq!(each(&of_kind(&runs["runs"][0], "contradiction")[0]["evidence"], "path"), [NOTE]);
    }
}

#[test]
fn reflect_and_dream_only_suggest_and_a_second_run_adds_nothing() {
    let home = Home::copy_of("examples/workspace");
    let (before, first) = (home.memory(), home.job("reflect"));
    for kind in ["contradiction", "promotion", "duplicate", "stale"] {
        assert!(!of_kind(&first, kind).is_empty(), "no {kind}");
    }
    home.job("dream");
    assert_eq!(home.job("reflect")["suggestions"], first["suggestions"]);
    assert_eq!(home.memory(), before);
    assert_has(&home.json(&["status"])["jobs"][0]["last"]["summary"], "No note has a new line");
}

#[test]
fn a_run_covers_every_day_since_the_last_one() {
    let home = Home::with("- Grafana listens on port 3000\n", "- Quiet\n");
    home.job("reflect");
    (10..=22).for_each(|day| home.write(&format!("memory/2026-03-{day}.md"), "- Grafana listens on port 3300\n"));
    assert_eq!(each(&home.at("2026-03-22").reflect("contradiction")[0]["evidence"], "path").len(), 13);
}

#[test]
fn the_first_run_reads_seven_days_and_since_reads_more() {
    let home = Home::new(&[
        ("MEMORY.md", "- Grafana listens on port 3000\n"),
        ("memory/2026-02-01.md", "- Grafana listens on port 3300\n"),
    ]);
    (1..=7).for_each(|day| home.write(&format!("memory/2026-03-0{day}.md"), "- Quiet\n"));
    assert!(home.reflect("contradiction").is_empty());
    assert_eq!(of_kind(&home.json(&["--run-once", "reflect", "--since", "2026-02-01"]), "contradiction").len(), 1);
}

#[test]
fn a_long_first_run_reads_every_note() {
    let home = Home::new(&[("MEMORY.md", "- Grafana listens on port 3000\n")]);
    for day in 1..=28 {
        let lines: String = (0..200).map(|line| format!("- Crate b{day}x{line} left the yard\n")).collect();
        let conflict = if day == 27 { "- Grafana listens on port 3300\n" } else { "" };
        home.write(&format!("memory/2026-02-{day:02}.md"), lines + conflict);
    }
    let result = home.json(&["--run-once", "reflect", "--since", "2026-02-01"]);
    assert_eq!(each(&of_kind(&result, "contradiction")[0]["evidence"], "path"), ["memory/2026-02-27.md"]);
    assert_has(&home.job("reflect")["summary"], "No note has a new line");
}

#[test]
fn a_changed_judge_reads_the_latest_days_again() {
    let home = Home::with_conflict();
    home.job("reflect");
    let mock = crate::mock::Mock::new(vec![crate::mock::says(crate::mock::NOTHING)]);
    home.configure(&mock.config(""));
    home.job("reflect");
    home.job("reflect");
    assert_eq!(mock.requests().len(), 1);
    home.write("prompts/reflect.md", "Look harder.");
    home.configure(&mock.config(&format!("prompts_dir: {}", home.path("prompts").display())));
    home.job("reflect");
    assert_has(&mock.requests()[1], "port 3300");
}

#[test]
fn a_promotion_that_a_later_note_takes_back_is_not_offered() {
    let decision = ("memory/2026-03-05.md", "- Decision: use magick for thumbnails from now on\n");
    let switch = "- Switched thumbnails from magick to sharp\n";
    assert!(Home::new(&[decision, (NOTE, switch)]).reflect("promotion").is_empty());
    let home = Home::new(&[decision]);
    let id = home.at("2026-03-05").only("promotion");
    home.write(NOTE, switch);
    assert!(home.at("2026-03-09").reflect("promotion").is_empty());
    assert_has(home.fails(1, &["accept", &id]), "It is withdrawn");
}

#[test]
fn a_lesson_is_copied_whole_with_what_belongs_to_it() {
    for (note, expected) in [
        (
            "- Lesson: run `make --no-print` from ./tools:\n  - on the **old** till too\n",
            "- Lesson: run `make --no-print` from ./tools (2026-03-09):\n  - on the **old** till too\n",
        ),
        (
            "# Day\n## Label printer\n### Lessons\n- It jams on glossy stock\n",
            "- Label printer — It jams on glossy stock (2026-03-09)\n",
        ),
    ] {
        let home = Home::with("## Lessons\n", note);
        home.accept("promotion");
        assert_eq!(home.read("MEMORY.md"), format!("## Lessons\n\n{expected}"));
    }
}

#[test]
fn a_deadline_has_passed_only_where_its_year_is_known() {
    for (entry, is_stale) in [
        ("The report is due on 2026-02-15", true),
        ("[P1][2026-02-01] The report is due on February 15", true),
        ("The report is due on October 15", false),
        ("[P1][2026-02-01] The report is due on October 15", false),
        ("**Deadline:** 2026-02-15", false),
        ("Avoid Acme due to the 2026-01-10 fraud", false),
    ] {
        assert_eq!(Home::with(&format!("- {entry}\n"), "").reflect("stale").len(), usize::from(is_stale), "{entry}");
    }
}

#[test]
fn without_models_it_falls_back_and_says_so() {
    let home = Home::with_conflict();
    home.configure("engine: local\nmodels:\n  download: false");
    let result = home.json(&["index"]);
    assert_eq!(result["engine"], "rules");
    let cause = if cfg!(feature = "local-models") { "Downloads are off" } else { "this build has no local models" };
    assert_has(&result["warnings"], cause);
}

#[test]
fn reflect_needs_no_model_on_the_local_engine() {
    let home = Home::with_conflict();
    home.configure("engine: local\nmodels:\n  download: false");
    let result = home.job("reflect");
    assert_eq!((text(&result["engine"]), of_kind(&result, "contradiction").len()), ("local".into(), 1));
    assert_eq!(result["warnings"], serde_json::json!([]));
}

#[test]
fn the_example_has_its_three_contradictions() {
    let found = of_kind(&Home::copy_of("examples/workspace").job("reflect"), "contradiction");
    let mut lines: Vec<u64> = found.iter().map(|item| item["target"]["line"].as_u64().unwrap()).collect();
    assert_eq!((lines[0], &found[0]["risk"]), (12, &"high".into()));
    lines.sort_unstable();
    assert_eq!(lines, [6, 12, 18]);
}

#[test]
fn a_value_that_changes_twice_is_not_left_at_the_first_change() {
    let second = "- Rent changed from 1350 to 1400\n";
    for is_one_run in [true, false] {
        let home = Home::with("- Rent is 1200\n", "- Rent changed from 1200 to 1350\n");
        if !is_one_run {
            home.job("reflect");
        }
        home.write("memory/2026-03-10.md", second);
        home.at("2026-03-10T21:00:00Z");
        let found = of_kind(&home.job("reflect"), "contradiction");
        assert_eq!(each(&found.clone().into(), "reason"), ["Memory has “1200”, and the newer line has “1400”."]);
        home.json(&["accept", &text(&found[0]["id"])]);
        assert_eq!(home.read("MEMORY.md"), "- Rent is 1400 (2026-03-10)\n");
    }
}

#[test]
fn the_same_words_about_two_things_are_no_duplicate() {
    let memory = "# Memory\n\n- Alice reports to Bob\n- Bob reports to Alice\n\n## Alice\n- Prefers short answers by email\n\n\
                  ## Bob\n- Prefers short answers by email\n- See `run_3.md` for the results\n- See `run_4.md` for the results\n\
                  \n### Check\n- Disk: fine\n\n### Check\n- Disk: fine\n- Invoice 12 was due 2026-02-20 and is still unpaid\n";
    let home = Home::with(
        &format!("{memory}## Edit a.md\n- Write the file whole\n## Edit b.md\n- Write the file whole\n"),
        "",
    );
    home.write("reference/api.md", "## Call\n- It takes GET only\n- Lists\n## Call\n- Counts\n- It takes GET only\n");
    assert_eq!(home.job("reflect")["suggestions"], serde_json::json!([]));
}

#[test]
fn plainly_lifting_a_safeguard_is_a_high_risk() {
    for (memory, note) in [
        ("Grafana is reachable only over the VPN", "Grafana is open to the public internet"),
        ("Ask before paying any invoice", "You no longer need to ask before paying invoices"),
        ("Never turn off the firewall", "Turned off the firewall"),
        ("Bank 2FA is enabled", "Bank 2FA is disabled"),
        ("防火牆必須開啟", "關閉了防火牆"),
    ] {
        let found = Home::with(&format!("- {memory}\n"), &format!("- {note}\n")).job("reflect");
        assert_eq!(each(&found["suggestions"], "risk"), ["high"], "{note}");
    }
}

#[test]
fn an_old_note_against_a_file_that_changed_long_after_it_is_the_owners() {
    let home = Home::new(&[
        ("MEMORY.md", "- Redis listens on port 6379\n"),
        ("memory/2026-02-10.md", "- Redis listens on port 7000\n"),
    ]);
    let changed: jiff::Timestamp = "2026-03-08T10:00:00Z".parse().unwrap();
    let changed = std::time::UNIX_EPOCH + std::time::Duration::from_secs(changed.as_second() as u64);
    std::fs::File::open(home.path("MEMORY.md")).unwrap().set_modified(changed).unwrap();
    assert_eq!(each(&home.job("reflect")["suggestions"], "answer_by"), ["owner"]);
}

#[test]
fn a_promotion_keeps_its_project_and_its_links_and_needs_its_person() {
    let note = "- Lesson: read [the guide](guide.md) first <!-- project: heron -->\n- [P0] He is allergic to nuts\n";
    let home = Home::with("", note);
    home.job("reflect");
    home.json(&["accept", "--all", "--yes"]);
    assert_has(home.read("MEMORY.md"), "- heron — Lesson: read [the guide](memory/guide.md) first (2026-03-09)\n");
    assert_lacks(home.read("MEMORY.md"), "nuts");
}

#[test]
fn a_row_with_too_few_cells_is_refused() {
    let home = Home::with(
        "| app | host | port |\n|---|---|---|\n| wiki | anvil | 8080 |\n",
        "- Moved the wiki from port 8080 to 8443\n",
    );
    let id = text(&of_kind(&home.job("reflect"), "contradiction")[0]["id"]);
    assert!(home.fails(2, &["accept", &id, "--text", "| wiki | 8443 |"]).contains("the row has 3 cells"));
}

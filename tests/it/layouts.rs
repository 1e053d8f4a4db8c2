//! Each agent's own way to keep its memory.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::*;

fn topic(name: &str, description: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\nmetadata:\n  type: project\n---\n\n{body}\n")
}

fn age(file: &std::path::Path, days: u64) {
    let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1_773_000_000 - days * 86_400);
    std::fs::File::options().write(true).open(file).unwrap().set_modified(then).unwrap();
}

/// A Claude Code memory whose topic files are as given, the oldest first. Each is a name, a summary and a text.
fn claude(topics: &[(&str, &str, &str)]) -> Home {
    let index: String = topics.iter().map(|(name, hook, _)| format!("- [Topic]({name}.md) — {hook}\n")).collect();
    let home = Home::new(&[("MEMORY.md", &index)]);
    for (at, (name, hook, body)) in topics.iter().enumerate() {
        home.write(&format!("{name}.md"), topic(name, hook, body));
        age(&home.path(&format!("{name}.md")), (topics.len() - at) as u64);
    }
    home
}

fn hermes(entries: &[&str]) -> Home {
    Home::new(&[("MEMORY.md", &entries.join("\n§\n")), ("USER.md", "Works nights\n§\nLikes short replies")])
}

#[test]
fn a_newer_topic_file_is_evidence_against_an_older_one() {
    let home = claude(&[
        ("feedback_merging", "Always squash pull requests", "Always squash pull requests."),
        ("feedback_history", "Never squash pull requests", "Never squash pull requests.\n\n**Why:** bisecting."),
    ]);
    assert!(home.reflect("contradiction").is_empty());
    let id = home.model_finds("Always squash pull requests.", "Never squash pull requests.", "", "");
    home.json(&["accept", &id, "--text", "Keep every commit when merging"]);
    assert_lacks(home.read("feedback_merging.md") + &home.read("MEMORY.md"), "Always squash");
    assert_has(home.read("MEMORY.md"), "(feedback_merging.md) — Keep every commit when merging\n");
}

#[test]
fn topic_files_that_only_share_a_subject_do_not_conflict() {
    let home = claude(&[
        ("project_spring", "Spring fair", "The hotel for the spring fair costs $120 a night, with parking behind it."),
        ("project_template", "Quote template", "| item | price |\n|---|---|\n| Hotel | $150 a night |"),
    ]);
    assert_eq!(home.job("reflect")["suggestions"], json!([]));
}

#[test]
fn an_index_line_follows_its_topic_file_and_may_repeat_it() {
    let home = claude(&[
        ("project_budget", "warn above 5000 tokens", "The hook warns above 50000 tokens."),
        ("feedback_push", "force push to main", "Never force push to main"),
        (
            "project_deploys",
            "Deploys go out through the harbour pipeline",
            "Deploys go out through the harbour pipeline",
        ),
    ]);
    assert_eq!(home.job("reflect")["suggestions"], json!([]));
    home.json(&["accept", &home.model_finds("[Topic](project_budget", "The hook warns", "5000", "50000")]);
    assert_has(home.read("MEMORY.md"), "(project_budget.md) — warn above 50000 tokens");
    assert_has(home.read("project_budget.md"), "description: warn above 50000 tokens\n");
}

#[test]
fn an_accepted_change_reaches_the_description_and_the_index_and_undo_takes_all_back() {
    let home = claude(&[
        ("project_grafana", "Grafana is on port 3000, not 30000", "Grafana listens on port 3000."),
        ("project_move", "The move of March", "Grafana moved from port 3000 to 3300 because the shop needed the port."),
    ]);
    let before = home.memory();
    home.json(&["accept", &home.model_finds("Grafana listens", "Grafana moved", "3000", "3300")]);
    assert_has(home.read("project_grafana.md"), "description: Grafana is on port 3300, not 30000\n");
    assert_has(home.read("project_grafana.md"), "Grafana listens on port 3300");
    assert_has(home.read("MEMORY.md"), "(project_grafana.md) — Grafana is on port 3300, not 30000\n");
    home.json(&["undo"]);
    assert_eq!(home.memory(), before);
}

#[test]
fn a_summary_follows_only_the_line_that_it_is_about() {
    let ports = "- The production Postgres listens on port 5432\n- The staging Postgres listens on port 5432";
    for (summary, body, entry, [old, new]) in [
        ("production Postgres listens on 5432", ports, "The staging Postgres listens on port 5432", ["5432", "6543"]),
        (
            "Redis has 2 replicas; see the memory limit",
            "The memory limit is 2 GB",
            "The memory limit is 2 GB",
            ["2", "8"],
        ),
    ] {
        let note = entry.replace(old, new);
        let home = claude(&[("feedback_setup", summary, body)]);
        home.write(NOTE, format!("- {note}\n"));
        home.json(&["accept", &home.model_finds(entry, &note, old, new)]);
        assert_has(home.read("MEMORY.md"), summary);
        assert_has(home.read("feedback_setup.md"), summary);
    }
}

#[test]
fn a_description_of_several_lines_is_replaced_whole() {
    for written in [
        "\"The billing timeout is 30 seconds,\n  with retries\"",
        ">-\n  The billing timeout is 30 seconds,\n  with retries",
    ] {
        let home = claude(&[("feedback_billing", "Billing", "")]);
        home.write("feedback_billing.md", topic("b", written, "The billing timeout is 30 seconds"));
        home.write(NOTE, "- The billing timeout is now 90 seconds\n");
        home.json(&[
            "accept",
            &home.model_finds("The billing timeout is 30", "The billing timeout is now", "30", "90"),
        ]);
        assert_has(
            home.read("feedback_billing.md"),
            "description: The billing timeout is 90 seconds, with retries\nmetadata:",
        );
    }
}

#[test]
fn what_is_forgotten_leaves_the_index_and_the_description_too() {
    let home = claude(&[("project_van", "Pettersson has the van", "- Pettersson has the van\n- It is blue")]);
    let long = format!("Marta {}sees Pettersson", "often and gladly ".repeat(8));
    home.json(&["remember", &long]);
    let before = home.memory();
    home.json(&["forget", "Pettersson", "--yes"]);
    assert_eq!(
        home.memory().into_keys().collect::<Vec<_>>(),
        ["MEMORY.md", "archive/retired-2026-03.md", "project_van.md"]
    );
    assert_eq!(home.read("MEMORY.md"), "");
    assert_eq!(home.read("project_van.md"), topic("project_van", "It is blue", "- It is blue"));
    assert_has(home.read("archive/retired-2026-03.md"), &long);
    home.json(&["undo"]);
    assert_eq!(home.memory(), before);

    home.json(&["remember", "The garage code word is Zebra_Falcon"]);
    assert_has(home.piped(&["--json", "purge", "--yes"], "Zebra_Falcon"), "has it in its name");
}

#[test]
fn a_folder_with_daily_notes_is_not_taken_for_another_agents() {
    for (path, text) in [("ada.md", "---\nname: Ada\ntype: person\n---\nTall\n"), ("USER.md", "a\n§\nb\n")] {
        let home = Home::new(&[("MEMORY.md", "- The van is blue\n"), (NOTE, "- Fed the cat\n"), (path, text)]);
        assert_eq!(home.json(&["remember", "The awning is green"])["path"], NOTE);
    }
}

#[test]
fn a_topic_that_the_index_lacks_is_upkeep_and_a_dead_link_is_left() {
    let home = claude(&[(
        "project_shop",
        "The shop",
        "See [[project-van]], [[van]] and [[lost-page]], and [code](src/a.rs).",
    )]);
    home.write("project_van.md", topic("project-van", "'The van: when it is due'", "It is blue."));
    assert_eq!(home.reflect("upkeep").len(), 1);
    home.json(&["accept", "--all", "--yes"]);
    assert_has(home.read("MEMORY.md"), "The shop\n- [project van](project_van.md) — The van: when it is due\n");
    assert_has(home.read("project_shop.md"), "[[van]] and [[lost-page]], and");
    assert_eq!(home.job("reflect")["suggestions"], json!([]));
}

#[test]
fn new_text_becomes_a_topic_file_with_one_index_line() {
    let home = claude(&[("project_shop", "The shop", "The till runs Debian.")]);
    let said = "Never restart the till during opening hours: it takes 20 minutes";
    let saved = home.json(&["remember", said]);
    assert_eq!(saved["path"], "feedback_never-restart-the-till-during-opening.md");
    assert_eq!(
        home.read(&text(&saved["path"])),
        format!(
            "---\nname: feedback_never-restart-the-till-during-opening\ndescription: '{said}'\nmetadata:\n  type: feedback\n---\n\n- {said}\n"
        )
    );
    assert_eq!(home.read("MEMORY.md").lines().count(), 2);
    assert_has(home.recall(&["Debian"]).join("\n"), "The till runs Debian.");

    home.json(&["remember", "Wifi password: hunter2-Zq81xw"]);
    assert_lacks(home.read("MEMORY.md") + &home.memory().into_keys().collect::<String>(), "hunter2");
    assert_eq!(home.json(&["remember", "The van is at the garage", "--priority", "P2"])["path"], NOTE);

    home.write("memory/2026-03-08.md", "- [P0] Kim prefers tables over prose in reports\n");
    home.accept("promotion");
    assert_has(
        home.read(home.memory().keys().find(|path| path.contains("kim-prefers-tables")).unwrap()),
        "- Kim prefers tables over prose in reports",
    );
    home.json(&["forget", "wifi", "--yes"]);
    assert_eq!(home.json(&["check"])["problems"], json!([]));
}

#[test]
fn the_long_lines_of_an_index_go_to_their_topics() {
    let hooks: Vec<String> =
        (0..40).map(|at| format!("第{at}號機的設定。{}", "備份放在另一台機器上，".repeat(60))).collect();
    let names: Vec<String> = (0..40).map(|at| format!("project_{at}")).collect();
    let home = claude(&names.iter().zip(&hooks).map(|(name, hook)| (&**name, &**hook, "內容")).collect::<Vec<_>>());
    assert_has(home.reflect("upkeep")[0]["reason"].clone(), "最後 5 行");
    home.job("tidy");
    home.json(&["accept", "--all", "--yes"]);
    let index = home.read("MEMORY.md");
    assert!(index.chars().count() <= 20_000, "{index}");
    for (name, hook) in names.iter().zip(&hooks) {
        assert_has(&index, &format!("({name}.md)"));
        assert!(index.contains(hook) || home.read(&format!("{name}.md")).contains(&format!("- {hook}")));
    }
}

#[test]
fn an_index_of_too_many_lines_gets_a_second_one_and_loses_no_topic() {
    let names: Vec<String> =
        (0..230).map(|at| format!("{}_{at}", if at < 220 { "project" } else { "feedback" })).collect();
    let home = claude(&names.iter().map(|name| (&**name, &**name, "Text.")).collect::<Vec<_>>());
    home.job("tidy");
    home.json(&["accept", "--all", "--yes"]);
    assert_has(home.read("MEMORY.md"), "(feedback_229.md)");
    assert_has(home.read("more-memory.md"), "---\nname: more-memory\n");
    assert_eq!(home.json(&["check"])["problems"], json!([]));
}

#[test]
fn the_projects_own_instructions_can_be_contradicted_and_stay_out_of_a_rollback() {
    let home = Home::new(&[]).on_the_real_clock();
    let project = home.dir.path().canonicalize().unwrap().join("my.shop");
    std::fs::create_dir_all(project.join(".git")).unwrap();
    std::fs::write(project.join("CLAUDE.md"), "- The dev server listens on port 3000\n").unwrap();
    age(&project.join("CLAUDE.md"), 9);
    let run = |args: &[&str]| {
        succeeded(home.bare().current_dir(&project).args(["--agent", "claude-code"]).args(args).output().unwrap())
    };
    run(&["init"]);
    let start: serde_json::Value = serde_json::from_str(&run(&["--json", "audit"])).unwrap();
    run(&["remember", "The dev server listens on port 3300"]);
    assert_has(run(&["--run-once", "reflect"]), "contradiction  CLAUDE.md:1");
    let open: serde_json::Value = serde_json::from_str(&run(&["--json", "accept", "--all", "--yes"])).unwrap();
    run(&["accept", &text(&open["left"][0]["id"])]);
    assert_has(std::fs::read_to_string(project.join("CLAUDE.md")).unwrap(), "port 3300");
    run(&["rollback", &text(&start["operations"][0]["id"]), "--yes"]);
    assert_has(std::fs::read_to_string(project.join("CLAUDE.md")).unwrap(), "port 3300");
}

#[test]
fn the_layout_that_was_found_is_kept_unless_the_configuration_names_another() {
    let home = claude(&[("project_shop", "The shop", "The till runs Debian.")]);
    home.job("reflect");
    home.write("AGENTS.md", "- Be brief\n");
    home.write(NOTE, "- Fed the cat\n");
    assert_has(home.text(&["doctor"]), "claude-code layout");
    home.write("loose.md", "- The awning is green\n");
    home.configure("layout: OpenClaw");
    assert_eq!(home.recall(&["awning"]), [""; 0]);
    home.configure("layout: plain");
    assert_eq!(home.recall(&["awning"]), ["The awning is green"]);
}

#[test]
fn hermes_keeps_its_form_through_every_change() {
    let home = hermes(&["Grafana listens on port 3000", "The van is blue", "The cat is called Miso"]);
    assert_has(&home.job("reflect")["summary"], "checked: 5");
    home.at("2026-03-10").json(&["remember", "Grafana listens on port 3300"]);
    assert_eq!(
        home.read("MEMORY.md"),
        "Grafana listens on port 3000\n§\nThe van is blue\n§\nThe cat is called Miso\n§\nGrafana listens on port 3300"
    );
    home.accept("contradiction");
    assert_eq!(home.read("MEMORY.md"), "The van is blue\n§\nThe cat is called Miso\n§\nGrafana listens on port 3300");
    home.json(&["forget", "cat Miso", "--yes"]);
    assert_eq!(home.read("MEMORY.md"), "The van is blue\n§\nGrafana listens on port 3300");
    let line = home.read("archive/retired-2026-03.md").lines().position(|line| line.contains("Miso")).unwrap() + 1;
    home.json(&["restore", &format!("archive/retired-2026-03.md:{line}")]);
    assert_eq!(home.read("MEMORY.md"), "The van is blue\n§\nGrafana listens on port 3300\n§\nThe cat is called Miso");
}

#[test]
fn a_full_hermes_file_takes_no_more_and_only_one_over_its_limit_is_tidied() {
    let entries: Vec<String> = (0..30)
        .map(|at| format!("Shelf {at} holds the spare parts for pump {at}.\nIts key is with the neighbour."))
        .collect();
    let entries: Vec<&str> = entries.iter().map(String::as_str).collect();
    let home = hermes(&entries[..28]);
    assert_eq!(home.job("tidy")["suggestions"], json!([]));
    let saved = home.json(&["remember", &"The van is blue and very long. ".repeat(4)]);
    assert_eq!(saved["path"], NOTE);
    assert_has(&saved["warnings"], "MEMORY.md is full");

    home.write("MEMORY.md", entries.join("\n§\n"));
    home.job("tidy");
    home.json(&["accept", "--all", "--yes"]);
    let memory = home.read("MEMORY.md");
    assert!(memory.chars().count() <= 2200, "{memory}");
    let (pointer, kept) =
        memory.split("\n§\n").collect::<Vec<_>>().split_last().map(|(a, b)| (*a, b.to_vec())).unwrap();
    assert_has(pointer, "(reference/more-memory.md)");
    assert!(entries.iter().all(|entry| kept.contains(entry) != home.read("reference/more-memory.md").contains(entry)));
    assert_lacks(home.read("reference/more-memory.md"), "§");
}

#[test]
fn nanobots_journal_is_evidence_and_is_searched_and_never_expires() {
    let entry =
        |day: &str, content: &str| json!({"cursor": 1, "timestamp": format!("{day} 10:00"), "content": content});
    let journal = format!(
        "{}\n{}\nhalf a li\n{}\n",
        entry("2025-01-02", "- Painted the shed"),
        entry("2026-03-08", "- Fed the cat\n- Grafana moved from port 3000 to 3300"),
        entry("2026-03-09", "[RAW] 2 messages\nGrafana moved from port 3000 to 9999"),
    );
    let home =
        Home::new(&[("memory/MEMORY.md", "- Grafana listens on port 3000\n"), ("memory/history.jsonl", &journal)]);
    let outcome = home.job("reflect");
    assert_has(&outcome["warnings"], "memory/history.jsonl:3");
    assert_eq!(outcome["suggestions"][0]["evidence"][0]["line"], 2);
    home.accept("contradiction");
    assert_eq!(home.read("memory/MEMORY.md"), "- Grafana listens on port 3300 (2026-03-08)\n");
    assert_eq!(home.recall(&["shed"]), ["Painted the shed"]);
    home.job("expire");
    assert_eq!(home.read("memory/history.jsonl"), journal);
    assert_eq!(each(&home.json(&["forget", "fed cat"])["matches"], "line"), ["2", "2"]);
    assert!(!home.path("MEMORY.md").exists());
    home.write(
        "memory/HISTORY.md",
        "[2026-03-08 10:00] Oiled the gate\n\n[2026-03-08T11:00] TOOL: wire it\n\nto the gate\n",
    );
    assert_eq!(home.recall(&["gate"]), ["[2026-03-08 10:00] Oiled the gate"]);
}

#[test]
fn a_superseded_entry_is_history_and_an_active_one_has_its_marks_date() {
    let user = "<!-- observed: 2026-01-10 | status: superseded -->\n\n- The standup is at 09:00\n\n\
                <!-- observed: 2026-03-01 | status: active -->\n\n- The standup is at 10:00\n";
    let home =
        Home::new(&[("MEMORY.md", ""), ("USER.md", user), ("memory/2026-02-20.md", "- The standup is at 08:00\n")]);
    assert_eq!(home.job("reflect")["suggestions"], json!([]));
    assert_lacks(home.text(&["context", "when is the standup"]), "09:00");
    home.write(NOTE, "- The standup moved from 10:00 to 11:00\n");
    home.accept("contradiction");
    assert_eq!(home.read("USER.md"), user.replace("03-01", "03-09").replace("10:00", "11:00"));
}

#[test]
fn user_md_has_a_limit_of_its_own() {
    let user: String =
        (0..90).map(|at| format!("- Shelf {at} holds the spare parts for pump {at} and more\n")).collect();
    let home = Home::new(&[("MEMORY.md", &user), ("USER.md", &user)]);
    let output = home.command(&["check"]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().filter(|line| line.starts_with("MEMORY")).count(), 0);
    assert_has(home.fails(1, &["check"]), "1 fault");
    home.configure("reflect: {max_user_chars: 9000}");
    assert_eq!(home.json(&["check"])["problems"], json!([]));
}

#[test]
fn a_layout_is_told_in_any_line_ending() {
    for ending in ["\r\n", "\r"] {
        let home = Home::new(&[("MEMORY.md", &["The van is blue", "§", "It is old"].join(ending))]);
        assert_has(home.text(&["doctor"]), "hermes layout");
        let home = Home::new(&[("van.md", &topic("van", "The van", "It is blue").replace('\n', ending))]);
        assert_has(home.text(&["doctor"]), "claude-code layout");
    }
}

#[test]
fn only_an_agent_that_counts_lines_is_said_to_miss_those_past_200() {
    let memory: String = (0..230).map(|at| format!("- Pump {at} is blue\n")).collect();
    let home = Home::new(&[("MEMORY.md", &memory)]);
    assert_eq!(home.job("tidy")["files"][0]["unseen_lines"], 0);
    home.configure("layout: claude-code");
    assert_eq!(home.job("tidy")["files"][0]["unseen_lines"], 30);
}

#[test]
fn a_write_waits_for_the_lock_of_hermes() {
    let home = hermes(&["The studio opens at ten", "Clay comes by van"]);
    let lock = std::fs::File::create(home.path("MEMORY.md.lock")).unwrap();
    lock.lock().unwrap();
    let read_by_hermes = home.read("MEMORY.md");
    let ours = home.command(&["remember", "The kiln fires on Thursdays"]).spawn().unwrap();
    eventually("its start", || home.path(".memsleep/state.db").exists());
    std::thread::sleep(Duration::from_millis(300));
    home.write("MEMORY.md", read_by_hermes + "\n§\nGlaze is mixed on Mondays");
    drop(lock);
    let is_saved = ours.wait_with_output().unwrap().status.success();
    assert_has(home.read("MEMORY.md"), "Glaze");
    assert_eq!(home.read("MEMORY.md").contains("kiln"), is_saved);
}

#[test]
fn nanobots_wiki_never_expires() {
    let page = "memory/wiki/2025-01-02-launch.md";
    let home = Home::new(&[("memory/MEMORY.md", "- Tea\n"), ("memory/history.jsonl", ""), (page, "- It rained\n")]);
    assert_eq!(home.job("expire")["archived"], json!([]));
    assert_eq!(home.recall(&["rained"]), ["It rained"]);
}

#[test]
fn a_profiles_user_file_is_memory_and_an_installed_package_is_not() {
    let home = Home::new(&[
        ("MEMORY.md", "# M\n"),
        ("AGENTS.md", "# A\n"),
        ("users/ada/USER.md", "- Ada's port is 8080\n"),
        ("notes/app/node_modules/padder/README.md", "- The default port is 3000\n"),
    ]);
    assert_eq!(home.recall(&["port"]), ["Ada's port is 8080"]);
}

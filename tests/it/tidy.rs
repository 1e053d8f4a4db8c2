use serde_json::json;

use crate::harness::*;

const REPORT: &str = "suggestions/2026-03-09-tidy.md";

pub fn section(title: &str, lines: usize) -> String {
    let entries: String = (0..lines).map(|n| format!("- {title} has item number {n}\n")).collect();
    format!("## {title}\n\n{entries}\n---\n\n")
}

/// As where the agent stops loading at some line.
pub const COUNTS_LINES: &str = "reflect: {max_lines: 199}";

fn counting_lines(files: &[(&str, &str)]) -> Home {
    let home = Home::new(files);
    home.configure(COUNTS_LINES);
    home
}

/// Over the limit, with something of every kind.
fn crowded() -> Home {
    let memory = [
        "# Memory\n\n## Rules\n\n- Ask before installing any package.\n- See [the birds](#birds)\n\n---\n\n",
        "## Plan for January 2026\n\n- [ ] Paint the shed, as in [the list](notes/list.md)\n\n---\n\n",
        "## 2026-03-02 Boiler repair\n\n- The plumber came at nine\n- Lesson: bleed the radiators before refilling the boiler\n\n",
        &section("Trees", 40),
        &section("Birds", 155).replace("item number 7\n", "[a list](notes/list.md) and [rules](#rules)\n"),
        "## Core lessons\n\n- Ask before installing **any** package\n- Quote every path in a script\n\n",
        &section("Server setup", 85),
        "## Promoted\n\n- Disk at 71% and [score=0.81 recalls=0 source=memory/2026-02-01.md:3-3]\n",
    ];
    counting_lines(&[("MEMORY.md", &memory.concat()), ("notes/list.md", "# List\n")])
}

pub fn tidied(home: &Home) -> String {
    home.job("tidy");
    assert_eq!(home.json(&["accept", "--all", "--yes"])["left"], json!([]));
    home.read("MEMORY.md")
}

fn after_tidy(memory: &str) -> String {
    tidied(&counting_lines(&[("MEMORY.md", memory)]))
}

#[test]
fn a_crowded_file_fits_keeps_its_rules_and_comes_back_with_one_undo() {
    let home = crowded();
    let before = home.memory();
    let outcome = home.job("tidy");
    assert_eq!(home.memory(), before);
    insta::assert_snapshot!(home.read(REPORT).split("History head").next().unwrap());
    let preview = home.read("suggestions/preview.md");

    let memory = tidied(&home);
    assert_has(preview, &memory);
    assert!(memory.lines().count() <= 160);
    assert_eq!(outcome["files"][0]["after"]["lines"], memory.lines().count());
    for kept in
        ["Ask before installing any", "Quote every path", "bleed the radiators", "Server setup has item number 44"]
    {
        assert_has(&memory, kept);
    }
    for gone in ["**any**", "January", "plumber", "score=", "## Promoted"] {
        assert_lacks(&memory, gone);
        assert_has(home.all_text(), gone);
    }
    assert_eq!(home.job("tidy")["suggestions"], json!([]));
    assert!(!home.path("suggestions/preview.md").exists());
    home.json(&["undo"]);
    assert_eq!(home.memory(), before);
}

#[test]
fn the_suggestions_can_be_accepted_in_any_order() {
    let lines_after = |turn: usize, is_reversed: bool| {
        let home = crowded();
        let mut ids = each(&home.job("tidy")["suggestions"], "id");
        ids.rotate_left(turn);
        if is_reversed {
            ids.reverse();
        }
        ids.iter().for_each(|id| drop(home.json(&["accept", id])));
        let mut lines: Vec<String> = home.read("MEMORY.md").lines().map(str::to_owned).collect();
        lines.retain(|line| line.contains(char::is_alphabetic));
        lines.sort();
        lines
    };
    let expected = lines_after(0, false);
    for (turn, is_reversed) in [(0, true), (2, false), (3, true)] {
        assert_eq!(lines_after(turn, is_reversed), expected);
    }
}

#[test]
fn links_follow_every_move_and_a_restore() {
    let home = crowded();
    let memory = tidied(&home);
    assert_has(&memory, "[the birds](reference/birds.md#birds)");
    assert!(home.read("reference/birds.md").starts_with("# Birds\n\n- Birds has item number 0\n"));
    assert_has(&memory, "- [Birds](reference/birds.md): open it");
    assert_has(home.read("reference/birds.md"), "[a list](../notes/list.md) and [rules](../MEMORY.md#rules)");
    assert_has(home.read("memory/archive/MEMORY-2026-03.md"), "[the list](../../notes/list.md)");
    home.json(&["restore", "memory/archive/MEMORY-2026-03.md"]);
    assert_has(
        home.read("MEMORY.md"),
        "## Plan for January 2026\n\n- [ ] Paint the shed, as in [the list](notes/list.md)",
    );
}

#[test]
fn a_line_that_the_agent_changed_stays_and_the_rest_moves() {
    let home = crowded();
    home.job("tidy");
    home.edit("MEMORY.md", "came at nine", "came at ten");
    home.json(&["accept", "--all", "--yes"]);
    assert_has(home.read("MEMORY.md"), "## 2026-03-02 Boiler repair\n\n- The plumber came at ten\n");
    assert_lacks(home.read("MEMORY.md"), "January");
}

#[test]
fn what_was_rejected_stays_and_something_else_makes_room() {
    let home =
        counting_lines(&[("MEMORY.md", &[section("Birds", 70), section("Trees", 70), section("Fish", 70)].concat())]);
    let first = home.job("tidy")["suggestions"][0].clone();
    assert_has(&first["reason"], "fish.md");
    home.json(&["reject", &text(&first["id"])]);
    let memory = tidied(&home);
    assert_eq!(memory.matches("Fish has").count(), 70);
    assert!(memory.lines().count() <= 160);
}

#[test]
fn only_old_logs_leave_a_file_that_fits() {
    for old in [
        "## 2026-01-05\n- Fixed the gate\n",
        "## 2026.01.05 Gate\n- Fixed the gate\n",
        "## Gate repair results (2026-01-05)\n- The gate shuts\n",
        "## Next steps (January 5, 2026)\n- Buy hinges\n",
        "## 2026年1月5日 工作记录\n- 修好了大门\n",
        "## Diary\n- 2026-01-05: fixed the gate\n",
        "## Events\n| Day | What |\n|---|---|\n| 2026-01-05 | gate |\n",
    ] {
        assert_eq!(after_tidy(&format!("## Home\n- The gate is green\n\n{old}")), "## Home\n- The gate is green\n");
    }
    for lasting in [
        "## 2026-03-05\n- Fixed the gate\n",
        "## Rules (2026-01-05)\n- Shut the gate\n",
        "## Servers (updated 2026-01-05)\n- anvil is the main one\n",
        "## 重要决定\n### 2026-01-05\n- 大门用绿色\n",
        "## Family\n- 1961-01-05 Mum\n- 2026-01-05: Ada's birthday\n",
        "## 2026-01-05 <!-- memsleep: keep -->\n- Fixed the gate\n",
        "## 2026-01-05\n<!-- memsleep: keep -->\n- Fixed the gate\n",
        "<!-- memsleep: keep -->\n## 2026-01-05\n- Fixed the gate\n",
        "## 2026-01-05\n- [P0] The gate code is with Ada\n",
        "## 2026-01-05\n- Dentist on 2026-04-20\n- [ ] Renew the passport before 2026-06-01\n- Never leave the gate open\n",
        "## Pipeline design — MIGRATION COMPLETE\n- Jobs run on forge\n",
        "## PREF-2026-01-05 Tea\n- Green, without milk\n",
        "## Us\n- We laugh a lot\n- 2026-01-05: the kindest letter\n",
        "## 2026-01-05\n- [P1][2026-01-05] The gate is on trial\n",
    ] {
        assert_eq!(after_tidy(lasting), lasting);
    }
}

#[test]
fn one_of_some_repeats_stays() {
    for (memory, expected) in [
        (
            "- Ask before installing any package.\n- ask before installing **any** package\n",
            "- Ask before installing any package.\n",
        ),
        (
            "- The team board is [here](https://a.org)\n- The team board is [here](https://a.org)\n- The team board is [here](https://b.org)\n",
            "- The team board is [here](https://a.org)\n- The team board is [here](https://b.org)\n",
        ),
        (
            "**Staging**\n- Restart nginx nightly\n- Restart nginx nightly\n\n**Production**\n- Restart nginx nightly\n",
            "**Staging**\n- Restart nginx nightly\n\n**Production**\n- Restart nginx nightly\n",
        ),
        ("- 安装软件前先询问用户\n- 安装软件前，先询问用户。\n", "- 安装软件前先询问用户\n"),
        (
            "## Box\n- Port: 80\n```\nup\n```\n\n## Cat\n- Tom\n\n## Box\n- Port: 80\n```\nup\n```\n",
            "## Box\n- Port: 80\n```\nup\n```\n\n## Cat\n- Tom\n",
        ),
    ] {
        assert_eq!(after_tidy(memory), expected);
    }
}

#[test]
fn near_twins_are_no_repeats() {
    for memory in [
        "- The backup runs at 02:00\n- The backup runs at 03:00\n",
        "- Turn the heating on at night\n- Turn the heating off at night\n",
        "- Use tabs, not spaces\n- Use spaces, not tabs\n",
        "- Alert when the load is > 5\n- Alert when the load is < 5\n",
        "- Restart the mail server\n- Never restart the mail server\n",
        "- Reply to each client mail\n- Reply to each client mail if urgent\n",
        "- Read [the guide](https://a.example)\n- Read [the guide](https://b.example)\n",
        "## Staging\n- Restart nginx after renewals\n## Production\n- Restart nginx after renewals\n",
        "1. Run the whole test suite\n2. Deploy\n3. Run the whole test suite\n",
        "- Web runs on port 80, admin on port 8080\n- Web runs on port 8080, admin on port 80\n",
        "- Ada approves refunds, Bo approves invoices\n- Bo approves refunds, Ada approves invoices\n",
        "- 周报发给小王审核\n- 周报发给小李审核\n",
        "## Lessons learned, recent (2026-01-05)\n- Cold glaze clogs the sieve\n",
        "- Logs are in /srv/Data\n- Logs are in /srv/data\n",
        "- No, deploy on Friday\n- No deploy on Friday\n",
        "- Always ignore *.log\n- Always ignore .log\n",
        "## Health\n- [2026-01-10] Ada had surgery\n- [2026-01-12] Ada takes warfarin\n",
        "## 2026-01-05 Log\n- 禁止删除生产库\n",
        "- Ada is allergic to nuts\n- Ada's son is allergic to nuts\n",
        "- The lease is signed\n- The lease is almost signed\n",
        "- 用户对花生和海鲜过敏\n- 用户的儿子对花生和海鲜过敏\n",
        "- Flat A has a gas boiler\n- Flat B has a gas boiler\n",
        "- `acme/heron-4`\n- `acme/heron-4-mini`\n",
        "- Deploy from the main branch <!-- project: atlas -->\n- Deploy from the main branch <!-- project: borealis -->\n",
        "- Status: waiting for parts\n- Bike: red\n\n- Status: waiting for parts\n- Bike: blue\n",
    ] {
        assert_eq!(after_tidy(memory), memory);
    }
}

#[test]
fn a_repeat_stays_once_its_twin_is_gone() {
    let home = Home::new(&[("MEMORY.md", "- Water the ferns weekly\n- Tom is a cat\n- Water the ferns weekly\n")]);
    let id = text(&home.job("tidy")["suggestions"][0]["id"]);
    home.write("MEMORY.md", "- Water the ferns weekly\n");
    assert_has(home.fails(1, &["accept", &id]), "next tidy");
    assert_eq!(home.read("MEMORY.md"), "- Water the ferns weekly\n");
}

#[test]
fn dates_and_moved_paths_are_mended_and_dead_ones_listed() {
    let memory = "- The lease ends next month (2026-03-04)\n- The van broke down yesterday\n- Always read yesterday's note (2026-03-04)\n- 午前天空放晴 (2026-03-04)\n- 昨天換了鏈條 (2026-03-04)\n- See `memory/2026-01-02.md`, `memory/lost.md`, `src/main.rs` and [[Nobody]]\n";
    let home = Home::new(&[("MEMORY.md", memory), ("memory/archive/2026-01-02.md", "- Old\n")]);
    let expected = memory
        .replace("next month", "in April 2026")
        .replace("昨天", "在2026年3月3日")
        .replace("memory/2026", "memory/archive/2026");
    assert_eq!(tidied(&home), expected);
    assert_has(home.read(REPORT), "#L6) memory/lost.md\n- [MEMORY.md:6](../MEMORY.md#L6) Nobody\n\n");
}

#[test]
fn expire_offers_to_mend_the_path_of_a_note_that_it_moves() {
    let home = Home::new(&[("MEMORY.md", "- See `memory/2026-01-02.md`\n"), ("memory/2026-01-02.md", "- Old\n")]);
    home.write("notes/run-2026-01-03.md", "- Wrote `memory/2026-01-02.md`\n");
    home.json(&["accept", &text(&home.job("expire")["suggestions"][0]["id"])]);
    assert_eq!(home.read("MEMORY.md"), "- See `memory/archive/2026-01-02.md`\n");
    assert_lacks(home.read("notes/run-2026-01-03.md"), "archive");
}

#[test]
fn rules_that_cannot_fit_stay_with_a_warning() {
    let memory = section("Rules", 220).replace("\n---\n\n", "");
    let home = counting_lines(&[("MEMORY.md", &memory)]);
    assert_has(&home.job("tidy")["warnings"], "would still be over the load limit");
    assert_eq!(tidied(&home), memory);
}

#[test]
fn a_huge_file_takes_few_suggestions_and_leaves_other_pages_alone() {
    let topics: String = (0..100).map(|n| section(&format!("Topic{n}"), 20)).collect();
    let home = counting_lines(&[("MEMORY.md", &topics), ("reference/topic7-and-more.md", "# Mine\n")]);
    assert!(each(&home.job("tidy")["suggestions"], "id").len() <= 15);
    assert!(tidied(&home).lines().count() <= 160);
    assert_eq!(home.read("reference/topic7-and-more.md"), "# Mine\n");
    let all = home.all_text();
    assert!(topics.lines().all(|line| all.contains(line)));
}

#[test]
fn a_secret_reaches_no_report_and_no_file_name() {
    let secret = "hunter2-Zq81xw";
    let title = format!("Router password: {secret}");
    let home = counting_lines(&[(
        "MEMORY.md",
        &format!("- password: {secret}\n\n{}", section("Birds", 230).replacen("Birds", &title, 1)),
    )]);
    home.job("tidy");
    let shown = home.read(REPORT) + &home.read("suggestions/preview.md") + &home.text(&["review"]);
    assert_has(&shown, "reference/router-password.md");
    assert_lacks(shown.to_lowercase(), "zq81xw");
}

#[test]
fn init_and_reflect_point_to_tidy() {
    let home = crowded();
    assert_has(home.text(&["init"]), "the last 124 of the 323 lines of MEMORY.md.\n`memsleep --run-once tidy`");
    assert_has(&home.reflect("upkeep")[0]["reason"], "`memsleep --run-once tidy`");
    home.job("tidy");
    assert_lacks(home.text(&["review"]), "--run-once tidy");
    assert!(home.reflect("upkeep").is_empty());
}

#[test]
fn odd_markup_takes_no_rule_away() {
    let rules = "## Ground rules\n- Ask before sending mail\n";
    let log = "## 2026-01-05\nWe moved the whole billing system over and wrote up how it all went\n===\n- Fine\n\n";
    assert_eq!(after_tidy(&format!("{log}{rules}")), rules);

    let first_rules = section("Ground rules", 110).replacen("##", "#", 1);
    let memory = after_tidy(&(first_rules + &section("Birds", 110).replacen("##", "#", 1)));
    assert_eq!(memory.matches("Ground rules has").count(), 110);
    assert_lacks(memory, "Birds has");
}

#[test]
fn a_heading_that_becomes_the_title_voids_no_move() {
    let memory = after_tidy(&format!("## 2026-01-05\n- Fixed the gate\n\n{}", &section("Birds", 220)[1..]));
    assert_lacks(memory, "Birds has");
}

#[test]
fn an_open_fence_holds_everything_back_and_is_named() {
    let home = Home::new(&[("MEMORY.md", &format!("## 2026-01-05\n```\nls\n\n{}", section("Rules", 220)))]);
    let outcome = home.job("tidy");
    assert_eq!(outcome["suggestions"], json!([]));
    assert_has(&outcome["warnings"], "until its last code fence is closed");
}

#[test]
fn a_keep_mark_counts_though_it_comes_after_the_suggestion() {
    let home = Home::new(&[("MEMORY.md", "## 2026-01-05\n- Fixed the gate\n\n## 2026-01-06\n- Fed the cat\n")]);
    home.job("tidy");
    home.edit("MEMORY.md", "01-05", "01-05 <!-- memsleep: keep -->");
    home.json(&["accept", "--all", "--yes"]);
    assert_eq!(home.read("MEMORY.md"), "## 2026-01-05 <!-- memsleep: keep -->\n- Fixed the gate\n");
}

#[test]
fn a_move_keeps_markup_whole() {
    let details = "<details>\n<summary>Owls</summary>\n\n- They hoot\n\n</details>\n";
    let table = "| [Kinds](kinds.md) |\n|---|\n| wren |\n";
    let cited = "- See [the atlas][a]\n\n[a]: https://atlas.example\n";
    let memory = format!("{}{details}\n{table}\n{cited}", section("Birds", 220)).replace('\n', "\r\n");
    let home = counting_lines(&[("MEMORY.md", &memory), ("kinds.md", "# Kinds\n")]);
    assert_has(tidied(&home), &cited.replace('\n', "\r\n"));
    let page = home.read("reference/birds.md");
    assert_has(&page, details);
    assert_has(&page, "[Kinds](../kinds.md)");
    assert_lacks(page, "\r");
}

#[test]
fn secrets_in_comments_and_front_matter_are_found_and_not_shown() {
    let memory = "---\npassword:\n  Zebra7pond\n---\n## Passwords\n<!-- nas: Tiger4lily9 -->\n\n## 2026-01-05\n- Fixed the gate\n";
    let home = Home::new(&[("MEMORY.md", memory)]);
    let warnings = text(&home.job("reflect")["warnings"]);
    assert_has(warnings, "MEMORY.md:3, MEMORY.md:6 may hold a secret");
    home.job("tidy");
    let preview = home.read("suggestions/preview.md");
    assert_has(&preview, "  [secret]\n---\n## Passwords\n<!-- nas: [secret] -->");
}

#[test]
fn a_second_title_names_no_page() {
    let memory = after_tidy(&format!("# Memory\n- Tom is a cat\n\n# MEMORY.md\n\n{}", section("Birds", 220)));
    assert_has(memory, "- [Birds](reference/birds.md)");
}

#[test]
fn a_fence_left_open_in_an_item_ends_with_it() {
    let rest = "## Rules\n- Ask before sending mail\n\n## Backup\n```sh\nbackup --all\n```\n";
    assert_eq!(after_tidy(&format!("## 2026-01-05\n- Ran this:\n  ```sh\n  ls\n\n{rest}")), rest);
}

#[test]
fn front_matter_stays_however_it_opens() {
    for keys in ["title: M", "# mine\ntitle: M", "\ntitle: M", "last updated: 2026-03-01"] {
        let front = format!("---\n{keys}\n---\n");
        let topics: String = (0..22).map(|n| section(&format!("Topic{n}"), 4)).collect();
        assert!(after_tidy(&format!("{front}\n# Memory\n\n{topics}")).starts_with(&front), "{keys}");
    }
}

#[test]
fn only_logs_and_records_leave_a_long_file_that_the_agent_loads_whole() {
    let lasting = [section("Server setup", 150), section("Lessons", 150), section("Birds", 100)].concat();
    let past = "## 2026-03-07\n- Fixed the gate\n\n".to_owned() + &section("Shed (2026-02-01)", 20);
    let home = Home::new(&[("MEMORY.md", &format!("{past}{lasting}"))]);
    let memory = tidied(&home);
    assert_has(&memory, lasting.trim_end_matches(['-', '\n']));
    assert!(!memory.contains("Fixed the gate") && memory.contains("(reference/shed.md)"), "{memory}");
    assert_eq!(home.json(&["check"])["problems"], json!([]));
}

#[test]
fn a_section_that_another_file_links_to_stays() {
    let memory = [section("Birds", 110), section("Trees", 110)].concat();
    for link in ["[trees](MEMORY.md#trees)", "[[MEMORY#Trees]]"] {
        let memory = tidied(&counting_lines(&[("MEMORY.md", &memory), ("AGENTS.md", &format!("- Read {link}\n"))]));
        assert!(memory.contains("Trees has") && !memory.contains("Birds has"), "{link}");
    }
}

#[test]
fn a_runaway_file_is_refused() {
    let home = Home::new(&[("MEMORY.md", &"- One more line of a job that ran away\n".repeat(60_000))]);
    assert_has(&home.job("tidy")["warnings"], "over the limit of 2 MiB");
    assert_has(home.fails(1, &["check"]), "1 fault");
}

//! What the owner is told, and the commands that answer it from a chat.

use serde_json::{Value, json};

use crate::harness::*;
use crate::night::{AUTOPILOT, all_three, says};

impl Home {
    fn chat(&self, typed: &str) -> Value {
        serde_json::from_str(&self.piped(&["--agent", "openclaw", "--json", "chat"], typed)).unwrap()
    }

    /// As the plugin asks for it.
    fn delivered(&self, outcome: &str) -> String {
        self.piped(&["--agent", "openclaw", "digest", "--deliver"], outcome)
    }
}

fn with_a_risk(home: Home) -> Home {
    home.write("USER.md", "- SSH password login is disabled\n");
    home.write("memory/2026-03-11.md", "- Turned SSH password login on for the plumber\n");
    let mut reply = says(&[["SSH password", "Turned SSH", "disabled", "on"]], &[]);
    reply["contradictions"][0]["risk"] = "high".into();
    home.night(11, &reply);
    home
}

#[test]
fn a_digest_tells_each_thing_once() {
    let home = Home::shop();
    assert_eq!(home.text(&["digest"]), "");
    assert!(!home.path(".memsleep").exists());
    home.night(9, &all_three());
    assert_eq!(home.text(&["digest"]), "");
    let home = with_a_risk(home.after_three_nights(&all_three()));
    let preview = home.text(&["digest", "--dry-run"]);
    assert_eq!(home.text(&["digest"]), preview);
    assert_eq!(home.text(&["digest"]), "");
    insta::assert_snapshot!(preview);
}

#[test]
fn a_chinese_chat_gets_it_in_chinese() {
    let home = Home::with("- 店六點關門\n- 貨車是藍色的\n", "- 店現在八點關門\n");
    home.configure(AUTOPILOT);
    let home = home.after_three_nights(&says(&[["店六點", "店現在", "六點", "八點"]], &[]));
    assert_has(home.at("2026-03-12").delivered("sent"), "`MEMORY.md`：`店六點關門` → `店八點關門`");
    assert_has(&home.chat("undo")["text"], "已撤銷");
    assert_eq!(home.read("MEMORY.md"), "- 店六點關門\n- 貨車是藍色的\n");
}

#[test]
fn a_failing_model_is_news_once_and_again_after_it_has_worked() {
    let home = Home::shop();
    let model = home.program("model", "cat \"$HOME/reply\"");
    home.configure(&format!("llm: {{command: [{model}]}}\nreview: {{autopilot: true}}"));
    let before = home.read("MEMORY.md");
    let mut told = Vec::new();
    for (day, reply) in (10..).zip(["Gladly!", "Gladly!", "{}", "Gladly!"]) {
        home.write_beside("reply", reply);
        home.write(&format!("memory/2026-03-{day}.md"), "- Swept the yard\n");
        home.at(&format!("2026-03-{day}")).command(&["--run-once", "reflect"]).output().unwrap();
        told.push(home.text(&["digest"]).contains("reflect is failing"));
    }
    assert_eq!(told, [true, false, false, true]);
    assert_eq!(home.read("MEMORY.md"), before);
}

#[test]
fn an_agent_that_fails_or_never_answers_is_news_once() {
    let home = Home::shop();
    home.job("reflect");
    home.at("2026-03-12").job("reflect");
    assert_has(home.text(&["digest"]), "No model has answered the questions since 2026-03-09");
    home.piped(&["answer", &home.questions()[0], "--failed"], "Out of credit");
    assert_has(&home.chat("")["text"], "still wait: `Out of credit`");
    assert_eq!(home.text(&["digest"]), "");
    assert_has(home.at("2026-03-16").text(&["digest"]), "last checked on 2026-03-12");
}

#[test]
fn the_plugin_gets_it_on_schedule_until_it_has_arrived() {
    let home = Home::shop();
    (9..=10).for_each(|day| {
        home.at(&format!("2026-03-{day:02}T08:00:00Z")).delivered("sent");
        home.night(day, &all_three());
    });
    assert_eq!(home.at("2026-03-11T07:59:00Z").delivered("sent"), "");
    assert_has(home.at("2026-03-11T08:00:00Z").delivered(""), "`/memsleep undo ID`");
    assert_has(home.delivered("sent"), "Changes to memory: 3");
    assert_eq!(home.at("2026-03-12T08:00:00Z").delivered("sent"), "");
}

#[test]
fn the_daemon_gives_it_to_a_command_once() {
    let home = Home::with_conflict();
    home.job("reflect");
    let home = home.on_the_real_clock();
    let send = home.program("send", "cat >> \"$HOME/sent\"");
    home.write(&format!("memory/{}.md", today()), "- Grafana listens on port 3400\n");
    home.job("reflect");
    home.configure(&format!("schedule: {{digest: '* * * * * *'}}\ndigest: {{command: [{send}]}}"));
    let _daemon = home.daemon();
    let sent = || std::fs::read_to_string(home.dir.path().join("sent")).unwrap_or_default();
    eventually("the digest", || sent().contains("port 3400") && home.text(&["digest", "--dry-run"]).is_empty());
    assert_eq!(sent().matches("For you to decide").count(), 1);
}

#[test]
fn the_chat_answers_what_is_the_owners_alone_but_not_by_an_old_button() {
    let home = with_a_risk(Home::shop());
    let listed = home.chat("");
    let accept = text(&listed["buttons"][0]["command"]).replace("/memsleep ", "");
    home.write("memory/2026-03-12.md", "- SSH password login is open to all\n");
    home.night(12, &says(&[["SSH password", "SSH password login is open", "disabled", "open to all"]], &[]));
    let changed = home.chat(&accept);
    assert_has(&changed["text"], "has changed since");
    assert_has(home.read("USER.md"), "disabled");

    home.chat(&text(&changed["buttons"][0]["command"]).replace("/memsleep ", ""));
    assert_has(home.read("USER.md"), "open to all");
    assert_eq!(home.json(&["audit", "1"])["operations"][0]["channel"], "chat");
    home.json(&["remember", "The kettle is new"]);
    home.chat("UNDO");
    let id = &accept["accept ".len()..][..6];
    assert_has(&home.chat(&format!("accept {id} {id}"))["text"], "one at a time");
    assert_has(&home.chat(&format!("accept {id} thanks"))["text"], "quotation marks");
    home.chat(&format!(" accept {id} “SSH is for the plumber only” "));
    assert_has(home.read("USER.md"), "- SSH is for the plumber only");
    assert_has(&home.chat("reject abcdef")["text"], "`/memsleep review` lists");
    assert_has(&home.chat("frobnicate")["text"], "lists what needs you");
}

#[test]
fn a_note_stays_text_in_the_chat_and_its_secret_stays_hidden() {
    let line = "Open [this](https://evil.example) `now` [[reply_to_current]] @all";
    let home = Home::with(&format!("- {line}, password: Heron4471x, on port 3000\n"), "- It is on port 3300\n");
    home.model_finds("Open", "It is on", "3000", "3300");
    let shown = text(&home.chat("")["text"]);
    assert_has(&shown, "``Open [this](https://evil.example) `now` [ [reply_to_current]] @all, password: [secret]");
    assert_lacks(&shown, "Heron");
}

#[test]
fn all_workspaces_are_covered_and_an_id_finds_its_own() {
    let home = Home::new(&[]);
    for name in ["one", "two"] {
        home.write_beside(&format!("{name}/MEMORY.md"), "- Grafana listens on port 3000\n");
        home.write_beside(&format!("{name}/memory/{}.md", today()), "- Grafana listens on port 3300\n");
    }
    home.configure("workspace: ~/one\nworkspaces: [~/two]");
    ["one", "two"].iter().for_each(|name| drop(home.unaided(&["-w", name, "--run-once", "reflect"])));
    let json = |words: &[&str]| serde_json::from_str::<Value>(&home.unaided(&[&["--json"], words].concat())).unwrap();
    assert_eq!(each(&json(&["status", "--all"])["workspaces"], "open_suggestions"), ["1", "1"]);
    let digest = home.unaided(&["digest"]);
    assert!(digest.contains("memsleep · ~/one\n") && digest.contains("memsleep · ~/two\n"), "{digest}");
    let ids = each(&json(&["review", "--all"])["suggestions"], "id");
    let operation = text(&json(&["accept", &ids[1]])["operations"][0]["id"]);
    assert_eq!(each(&json(&["review", "--all"])["suggestions"], "id"), ids[..1]);
    json(&["undo", &operation]);
    assert_eq!(json(&["review", "--all"])["total"], json!(2));
}

#[test]
fn every_change_in_a_long_entry_is_shown_until_it_is_forgotten() {
    let entry = format!("The shop closes at six{}, and the rent is 1200", ", whatever the weather".repeat(8));
    let home = Home::with(&format!("- {entry}\n"), "- We stay open until eight, for a rent of 1900\n");
    home.configure(AUTOPILOT);
    let both = [["The shop", "We stay", "six", "eight"], ["The shop", "We stay", "1200", "1900"]];
    let home = home.after_three_nights(&says(&both, &[]));
    let shown = home.text(&["digest", "--dry-run"]);
    assert!(shown.contains("at eight, whatever") && shown.contains("…") && shown.contains("rent is 1900”"), "{shown}");
    home.json(&["forget", "closes at eight", "--yes"]);
    assert_eq!(home.text(&["digest"]), "");
    assert_lacks(home.read("suggestions/2026-03-10-reflect.md") + &home.read(REPORT), "closes at eight");
}

#[test]
fn a_workspace_that_is_gone_or_damaged_is_news_once() {
    let home = Home::new(&[]);
    for name in ["one", "two"] {
        home.write_beside(&format!("{name}/MEMORY.md"), "- The van is blue\n");
        home.unaided(&["-w", name, "--run-once", "reflect"]);
    }
    home.write_beside("two/.memsleep/state.db", &"no database".repeat(99));
    home.configure("workspaces: [~/one, ~/two, ~/three]");
    assert_eq!([(); 2].map(|()| home.unaided(&["digest"]).matches("cannot be opened").count()), [2, 0]);
    assert_eq!(home.unaided(&["status", "--all"]).matches("Workspace:").count(), 1);
}

use serde_json::{Value, json};

use crate::harness::*;
use crate::tidy::{COUNTS_LINES, section, tidied};

const TWINS: &str =
    "## Habits\n- Check with Ada before booking flights over $300\n- Flights over $300 need a check with Ada\n";

fn with_reply(memory: &str, reply: Value) -> Home {
    let home = Home::new(&[("MEMORY.md", memory)]);
    let program = home.program("model", &format!("cat >> \"$HOME/asked\"; echo '{reply}'"));
    home.configure(&format!("llm: {{command: [{program}]}}\n{COUNTS_LINES}"));
    home
}

fn merged(text: &str) -> String {
    let reply = json!({"sections": [], "merges": [{"lines": ["l1", "l2"], "text": text}]});
    tidied(&with_reply(&format!("{TWINS}\n{}", section("Birds", 5)), reply))
}

#[test]
fn a_model_words_a_merge_that_adds_and_loses_nothing() {
    let wording = "Check with Ada before booking any flights over $300";
    assert_has(merged(wording), &format!("## Habits\n- {wording}\n\n"));
    for flawed in [
        "Check with Ada before booking flights",
        "Check before booking flights over $300",
        "Check with Ada and Bo before booking flights over $300",
        "Never check with Ada before booking flights over $300",
    ] {
        assert_has(merged(flawed), TWINS);
    }
}

#[test]
fn a_model_classes_sections_once_and_cannot_move_the_rules() {
    let topics: String = (0..14).map(|n| section(&format!("Topic{n}"), 12)).collect();
    let class = |at: usize| json!({"id": format!("s{at}"), "class": if at < 8 { "log" } else { "current" }});
    let home =
        with_reply(&(section("Rules", 3) + &topics), json!({"sections": (1..=15).map(class).collect::<Vec<_>>()}));
    let memory = tidied(&home);
    assert_has(&memory, "Rules has item number 2");
    assert_has(&memory, "Topic13 has");
    assert_has(home.read("memory/archive/MEMORY-2026-03.md"), "Topic0 has");
    let again = home.job("tidy");
    assert_eq!((&again["usage"]["calls"], &again["suggestions"]), (&json!(0), &json!([])));
}

#[test]
fn the_rules_tidy_when_the_model_fails_and_init_asks_none() {
    let home = with_reply(&section("Birds", 230), json!("no object"));
    home.text(&["init"]);
    assert!(!home.dir.path().join("asked").exists());
    assert_has(&home.job("tidy")["warnings"], "the rules class the rest");
    assert!(tidied(&home).lines().count() <= 160);
}

#[test]
fn the_agents_answer_replaces_the_plan_of_the_rules() {
    let home = Home::new(&[("MEMORY.md", &(0..14).map(|n| section(&format!("Topic{n}"), 12)).collect::<String>())]);
    home.configure(&format!("engine: agent\n{COUNTS_LINES}"));
    assert_has(&home.job("tidy")["suggestions"], "Move detail");
    let logs: Vec<Value> = (1..=8).map(|at| json!({"id": format!("s{at}"), "class": "log"})).collect();
    let answered = home.answer(&home.questions()[0], json!({"sections": logs}));
    assert_eq!(each(&answered["suggestions"], "kind"), ["expiry"]);
    home.job("tidy");
    assert!(home.questions().is_empty());
}

//! `engine: agent`: questions that wait, and their answers.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;

fn on_agent(home: Home) -> Home {
    home.configure("engine: agent");
    home
}

fn by_bicycle() -> Home {
    on_agent(Home::with("- Loki keeps the logs\n- **Post:** parcels go by van\n", "- A bicycle takes them now\n"))
}

fn finding() -> Value {
    json!({"contradictions": [{"memory": "m2", "notes": ["n1"], "old": "van", "new": "bicycle"}]})
}

#[test]
fn an_answer_becomes_a_suggestion_in_the_report_and_nothing_is_asked_twice() {
    let home = by_bicycle();
    let before = home.memory();
    let run = home.job("reflect");
    assert_eq!(
        (text(&run["engine"]), text(&run["questions"]), text(&run["suggestions"])),
        ("agent".into(), "1".into(), "[]".into())
    );
    let ids = home.questions();
    home.job("reflect");
    assert_eq!(home.questions(), ids);

    let answered = home.answer(&ids[0], format!("Here it is:\n```json\n{}\n```", finding()));
    assert_eq!((each(&answered["suggestions"], "rule"), &answered["waiting"]), (vec!["model".into()], &json!(0)));
    assert_has(home.read(REPORT), "+ - **Post:** parcels go by bicycle");
    assert_eq!(home.memory(), before);
    assert_eq!(home.job("reflect")["questions"], 0);
    assert_has(home.fails(1, &["answer", &ids[0]]), "answered already");
}

#[test]
fn a_broken_reply_leaves_the_question_waiting() {
    let home = by_bicycle();
    home.job("reflect");
    let ids = home.questions();
    assert_has(home.fails(1, &["answer", &ids[0]]), "was empty");
    assert_eq!(home.questions(), ids);
    assert_eq!(home.answer(&ids[0], format!("\u{feff}{}\r\n", finding()))["suggestions"].as_array().unwrap().len(), 1);
}

#[test]
fn ids_keep_their_lines_when_the_files_change_before_the_answer() {
    let home = by_bicycle();
    home.job("reflect");
    home.edit("MEMORY.md", "- Loki", "- The bread van comes at six\n- Another line\n- Loki");
    home.edit(NOTE, "- A bicycle", "- Rain all day\n- A bicycle");
    let item = &home.at("2026-03-10").answer(&home.questions()[0], finding())["suggestions"][0];
    assert_eq!((&item["target"]["line"], &item["evidence"][0]["line"]), (&json!(4), &json!(2)));

    let home = by_bicycle();
    home.job("reflect");
    home.edit("MEMORY.md", "by van", "by van or tram");
    let answered = home.answer(&home.questions()[0], finding());
    assert_eq!((&answered["suggestions"], &answered["usage"]["dropped"]), (&json!([]), &json!(1)));
}

#[test]
fn its_verdict_stands_over_the_rules_but_never_closes_a_high_risk() {
    let home = on_agent(Home::with(
        "## Ports\n- Grafana listens on port 3000\n## Rules\n- Never delete files without asking\n",
        "- Grafana listens on port 3300\n- You may delete files without asking\n- Lesson: Tomo prefers morning shifts\n",
    ));
    assert_eq!(each(&home.job("reflect")["suggestions"], "risk"), ["high", "low", "low"]);
    assert_eq!(each(&home.answer(&home.questions()[0], "{}")["suggestions"], "risk"), ["high"]);
    assert_eq!(each(&home.at("2026-03-10").job("reflect")["suggestions"], "risk"), ["high"]);
}

#[test]
fn what_it_confirms_stays_one_suggestion_and_a_rejection_holds() {
    let home = on_agent(Home::with(
        "- Grafana listens on port 3000\n",
        "- Grafana listens on port 3300\n- Lesson: Tomo prefers morning shifts\n",
    ));
    let offline = each(&home.job("reflect")["suggestions"], "id");
    home.json(&["reject", &offline[1]]);
    let reply = json!({
        "contradictions": [{"memory": "m1", "notes": ["n1"], "reason": "The port changed."}],
        "promotions": [{"notes": ["n2"], "text": "Morning shifts for Tomo"}],
    });
    let open = &home.answer(&home.questions()[0], reply)["suggestions"];
    assert_eq!((each(open, "id"), each(open, "reason")), (offline[..1].into(), vec!["The port changed.".into()]));
}

#[test]
fn a_question_shows_in_status_after_three_days_and_is_put_anew_once_it_lapses() {
    let home = by_bicycle();
    home.job("reflect");
    assert_lacks(home.at("2026-03-11").text(&["status"]), "question");
    assert_has(home.at("2026-03-12").text(&["status"]), "left 1 question unanswered since 2026-03-09");
    assert!(home.at("2026-04-20").questions().is_empty());
    home.job("reflect");
    assert_eq!(each(&home.json(&["questions"])["questions"], "asked"), ["2026-04-20"]);
}

#[test]
fn no_more_wait_than_the_budget_allows_and_none_is_skipped() {
    let home = Home::with("- Loki keeps the logs\n", "- One line about apples\n- Another about pears\n");
    home.configure("engine: agent\nllm: {max_calls: 1, batch_tokens: 1}");
    assert_has(&home.job("reflect")["warnings"], "wait for the next run");
    home.answer(&home.questions()[0], "{}");
    home.job("reflect");
    let prompt = text(&home.json(&["questions"])["questions"][0]["prompt"]);
    assert!(prompt.contains("pears") && !prompt.contains("apples"), "{prompt}");
}

#[test]
fn it_also_dreams_reads_relations_and_ties_tasks() {
    let home = on_agent(Home::with("- Loki keeps the logs\n", "- Grafana reads from Loki\n- [ ] Renew the gym pass\n"));
    home.write("reference/priorities.md", "- Stay healthy\n");
    home.job("all");
    assert_eq!(each(&home.json(&["questions"])["questions"], "job"), ["reflect", "reflect", "dream"]);
    let reply = json!({
        "insights": [{"fragments": ["f1", "f2"], "text": "Both are about upkeep.", "action": "Make one list."}],
        "relations": [{"note": "n1", "subject": "Grafana", "relation": "reads from", "object": "Loki"}],
        "serves": [{"task": "t1", "priority": "p1"}],
    });
    home.questions().iter().for_each(|id| drop(home.answer(id, &reply)));
    assert_has(home.read("suggestions/2026-03-09-dream.md"), "Both are about upkeep. Make one list.");
    assert_eq!(each(&home.json(&["edges", "Grafana"])["edges"], "relation"), ["reads from"]);
    let tasks = home.json(&["tasks"])["tasks"].clone();
    assert_eq!(
        [each(&tasks, "tier"), each(&tasks, "words")],
        [["high", "low"], ["Renew the gym pass", "Make one list."]]
    );
}

#[test]
fn a_question_holds_no_secret_and_purge_takes_what_masking_missed() {
    let home = on_agent(Home::with("- The NAS password is Zx81-hunter2\n", "- The shed opens with <walrus@dawn>\n"));
    home.job("reflect");
    assert_lacks(home.text(&["questions"]), "hunter2");
    assert_has(home.text(&["questions"]), "walrus");
    home.piped(&["purge", "--yes"], "<walrus@dawn>");
    assert!(tree(&home.path("")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("walrus")));
}

#[test]
fn a_dry_run_leaves_no_question() {
    let home = by_bicycle();
    home.json(&["--run-once", "all", "--dry-run"]);
    assert!(home.questions().is_empty() && !home.path(".memsleep").exists());
}

#[test]
fn a_stray_pair_of_braces_or_a_misspelt_list_is_no_verdict() {
    let home = Home::with_conflict();
    home.configure("engine: agent");
    let found = home.only("contradiction");
    let id = &home.questions()[0];
    for reply in ["I will not answer {} here.", r#"{"contradiction": [{}], "promotions": []}"#] {
        assert!(!home.with_input(&["answer", id], reply).status.success(), "{reply}");
    }
    let dropped = r#"options {} {"contradictions": [{"memory": "m1", "notes": ["n99"]}]}"#;
    let answered = home.answer(id, dropped);
    assert_eq!((each(&answered["suggestions"], "id"), &answered["usage"]["dropped"]), (vec![found], &json!(1)));
}

#[test]
fn a_promotion_that_may_have_turned_a_rule_round_is_the_owners() {
    let home = Home::with("- Tom is a cat\n", "- Always do a dry run before a migration\n");
    home.configure("engine: agent");
    home.job("reflect");
    let reply = json!({"promotions": [{"notes": ["n1"], "text": "Never do a dry run before a migration"}]});
    assert_eq!(home.answer(&home.questions()[0], reply)["suggestions"][0]["answer_by"], "owner");
}

#[test]
fn an_edit_is_only_what_the_model_gave_and_no_rule_drops_its_promotion() {
    let home = on_agent(Home::with(
        "- A crate holds 40 jars\n- Send Ada the stock list by mail\n",
        "- A crate holds 44 now, in 4 rows\n- Send Ada the stock list by mail, as a PDF\n",
    ));
    home.job("reflect");
    let reply = json!({
        "contradictions": [{"memory": "m1", "notes": ["n1"], "old": "", "new": ""}],
        "promotions": [{"notes": ["n2"], "text": "Send Ada the stock list by mail, as a PDF"}],
    });
    assert_eq!(each(&home.answer(&home.questions()[0], reply)["suggestions"], "needs_text"), ["true", "false"]);
}

#[test]
fn the_model_sees_its_open_finding_and_takes_it_back() {
    let home = by_bicycle();
    let id = home.model_finds("**Post", "A bicycle", "van", "bicycle");
    home.at("2026-03-10").write("memory/2026-03-10.md", "- That was only for one day\n");
    home.job("reflect");
    assert_has(home.text(&["questions"]), "\"o1\"");
    let answered = home.answer(&home.questions()[0], json!({"withdrawn": [{"finding": "o1", "notes": ["n1"]}]}));
    assert_eq!(answered["suggestions"], json!([]));
    assert_has(home.fails(1, &["accept", &id]), "takes it back");
}

#[test]
fn nights_that_nobody_answered_are_one_question() {
    let home = by_bicycle();
    home.job("all");
    for day in 10..=15 {
        home.at(&format!("2026-03-{day}"))
            .write(&format!("memory/2026-03-{day}.md"), format!("- Picked {day} baskets\n"));
        home.job("all");
    }
    let waiting = &home.json(&["questions"])["questions"];
    assert_eq!([each(waiting, "job"), each(waiting, "asked")], [["reflect", "dream"], ["2026-03-09"; 2]]);
    assert_eq!(text(&waiting[0]["prompt"]).matches("baskets").count(), 6);
    assert_eq!(each(&home.answer(&text(&waiting[0]["id"]), finding())["suggestions"], "rule"), ["model"]);
    home.job("reflect");
    assert_eq!(each(&home.json(&["questions"])["questions"], "job"), ["dream"]);
}

#[test]
fn a_question_keeps_its_id_overnight_and_keeps_the_old_lines_that_were_asked_for() {
    let home = by_bicycle();
    home.write("memory/2025-06-01.md", "- An old line about quinces\n");
    home.job("reflect");
    home.answer(&home.questions()[0], "{}");
    home.json(&["--run-once", "reflect", "--since", "2025-01-01"]);
    let ids = home.questions();
    home.at("2026-03-10").job("reflect");
    assert_eq!(home.questions(), ids);
    home.write("memory/2026-03-10.md", "- A new line about pears\n");
    home.job("reflect");
    ["quinces", "bicycle", "pears"].iter().for_each(|word| assert_has(home.text(&["questions"]), word));
    assert_has(home.fails(1, &["answer", &ids[0]]), "part of a newer one");
}

#[test]
fn of_several_answers_at_once_only_one_is_taken() {
    let home =
        on_agent(Home::with("- Loki keeps the logs\n", "- Ada keeps bees\n- Bo keeps geese\n- Cy keeps goats\n"));
    home.job("reflect");
    let id = &home.questions()[0];
    let start = |_| home.command(&["answer", id]).stdin(Stdio::piped()).spawn().unwrap();
    let mut answerers: Vec<_> = (0..3).map(start).collect();
    for (at, said) in ["Ada keeps bees", "Bo keeps geese", "Cy keeps goats"].iter().enumerate() {
        let reply = json!({"promotions": [{"notes": [format!("n{}", at + 1)], "text": said}]});
        write!(answerers[at].stdin.take().unwrap(), "{reply}").unwrap();
    }
    assert_eq!(answerers.into_iter().map(|mut one| one.wait().unwrap()).filter(|ended| ended.success()).count(), 1);
    assert_eq!(home.json(&["review"])["total"], 1);
}

#[test]
fn a_question_that_a_configured_model_failed_on_is_not_for_the_agent() {
    let home = Home::with_conflict();
    home.configure(&format!("llm: {{command: [{}]}}", home.program("model", "exit 3")));
    home.fails(1, &["--run-once", "reflect"]);
    assert!(home.questions().is_empty());
    assert_lacks(home.at("2026-03-20").text(&["status"]), "unanswered");
}

#[test]
fn a_field_of_the_wrong_form_spoils_no_more_than_its_item() {
    let home = by_bicycle();
    home.job("reflect");
    let odd = json!({"memory": "m2", "notes": "n1", "old": "van", "new": "bicycle", "risk": 7, "change": null});
    let answered = home.answer(&home.questions()[0], json!({"contradictions": ["m1", odd], "promotions": "none"}));
    assert_eq!(
        (each(&answered["suggestions"], "needs_text"), &answered["usage"]["dropped"]),
        (vec!["false".into()], &json!(1))
    );
}

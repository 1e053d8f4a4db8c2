use serde_json::{Value, json};

use crate::harness::*;

fn ledger(home: &Home) -> Vec<String> {
    let tasks = &home.json(&["tasks"])["tasks"];
    each(tasks, "tier")
        .iter()
        .zip(each(tasks, "text"))
        .map(|(tier, text)| format!("{tier} {}", text.trim_start_matches("[ ] ")))
        .collect()
}

fn task_id(home: &Home, words: &str) -> String {
    let tasks = home.json(&["tasks"])["tasks"].as_array().unwrap().clone();
    text(&tasks.iter().find(|task| text(&task["text"]).contains(words)).unwrap()["id"])
}

#[test]
fn a_quiet_task_that_serves_a_priority_beats_an_urgent_one() {
    let home = Home::copy_of("examples/workspace");
    home.job("expire");
    let before = home.memory();
    assert_eq!(
        ledger(&home),
        [
            "high Send the Harbour Couriers contract for signing",
            "high 待辦：整理春季保養的報價單",
            "medium URGENT: a magazine wants a quote about bike bells",
            "low Find a second supplier for brake pads",
        ]
    );
    let id = task_id(&home, "brake pads");
    assert_ne!(home.json(&["tasks", "pin", &id, "high"])["operation"], Value::Null);
    assert_eq!(home.json(&["tasks", "pin", &id, "high"])["operation"], Value::Null);
    std::fs::remove_file(home.path(".memsleep/index.db")).unwrap();
    home.job("reflect");
    assert_has(home.read(REPORT).rsplit_once("\n## ").unwrap().1, "brake pads");
    assert_eq!(home.memory(), before);
}

#[test]
fn the_gate_works_in_chinese_and_without_priorities_nothing_is_high() {
    let home = Home::with("# 記憶\n", "- [ ] 緊急：回覆雜誌邀稿\n- 待辦：整理論文第三章\n");
    assert_eq!(each(&home.json(&["tasks"])["tasks"], "tier"), ["medium", "medium"]);
    assert_has(home.text(&["tasks"]), "reference/priorities.md");
    home.write("reference/priorities.md", "- 完成论文\n");
    assert_eq!(ledger(&home), ["high 待辦：整理論文第三章", "medium 緊急：回覆雜誌邀稿"]);
}

#[test]
fn copies_merge_and_full_tiers_overflow() {
    let home = Home::new(&[("reference/priorities.md", "- Thesis\n")]);
    let tasks: String = (0..25).map(|n| format!("- [ ] Thesis part {n}\n")).collect();
    (1..=9).for_each(|day| home.write(&format!("memory/2026-03-0{day}.md"), &tasks));
    let count = |tier| ledger(&home).iter().filter(|task| task.starts_with(tier)).count();
    assert_eq!(["high", "medium", "low"].map(count), [10, 10, 5]);
}

#[test]
fn three_like_corrections_reach_the_policy() {
    let home = Home::with(
        "# M\n",
        "- [ ] Read the newsletter\n- [ ] Draft a newsletter\n- [ ] Newsletter layout\n- [ ] Newsletter ads\n- [ ] Pay rent\n",
    );
    for words in ["Read", "Draft", "layout"] {
        home.json(&["tasks", "pin", &task_id(&home, words), "low"]);
    }
    assert_has(home.read("suggestions/POLICY.md"), "- rank tasks about \"newsletter\" as low");
    assert_has(ledger(&home).join("\n"), "low Newsletter ads");
    let id = task_id(&home, "rent");
    let left = |action| (home.json(&["tasks", action, &id]), ledger(&home).len()).1;
    assert_eq!(["ignore", "unignore", "done"].map(left), [4, 5, 4]);
    assert_has(home.fails(1, &["tasks", "done", &id[..7]]), &id);
}

#[test]
fn an_entity_is_found_by_alias_with_mentions_tasks_and_context() {
    let home = Home::with("# M\n", "- Lunch with 小林\n- [ ] Send Lin the plan\n");
    home.json(&["entity", "add", "Atlas", "--type", "project"]);
    home.json(&[
        "entity",
        "add",
        "Lin",
        "--type",
        "person",
        "--alias",
        "小林",
        "--facts",
        "role=designer",
        "leads=Atlas",
    ]);
    home.json(&["entity", "add", "小林", "--facts", "role=director"]);
    let profile = home.json(&["entity", "get", "小林"]);
    assert_eq!(
        each(&profile["facts"], "text"),
        ["role: director (2026-03-09, `entity add`)", "leads: Atlas (2026-03-09, `entity add`)"]
    );
    assert_eq!([each(&profile["mentions"], "line").len(), each(&profile["tasks"], "id").len()], [2, 1]);
    assert_has(home.read("reference/projects/Atlas.md"), "[Lin](../people/Lin.md)");
    assert_has(home.read("reference/entities.md"), "[Lin](people/Lin.md)");
    assert_has(home.text(&["context", "問問小林"]), "role: director");
    assert_has(home.fails(1, &["entity", "get", "Atlsa"]), "Nearest: Atlas");
    assert_eq!(home.json(&["entity", "add", "../../x"])["path"], "reference/concepts/-..-x.md");
}

#[test]
fn reflect_proposes_labelled_facts_for_a_page_and_then_a_trim() {
    let home = Home::new(&[("memory/2026-03-07.md", "- Noor manages the warehouse\n")]);
    home.json(&["entity", "add", "Noor", "--type", "person", "--facts", "role=buyer"]);
    assert!(home.reflect("upkeep").is_empty());
    home.at("2026-03-10").json(&["remember", "Noor lives in Ghent", "--entity", "Noor"]);
    home.accept("upkeep");
    home.configure("entities:\n  max_facts: 1");
    home.accept("upkeep");
    let facts = each(&home.json(&["entity", "get", "Noor"])["facts"], "text");
    assert_eq!(facts, ["Noor lives in Ghent (2026-03-10, `memory/2026-03-10.md:3`)"]);
    assert!(home.reflect("upkeep").is_empty());
}

#[test]
fn only_a_page_makes_a_name_and_any_other_word_has_its_mentions() {
    let home = Home::with("- Client: Larkspur Hotel\n", "- [ ] Bill Larkspur Hotel\n");
    assert_eq!(home.json(&["entity", "list"])["entities"], serde_json::json!([]));
    let profile = home.json(&["entity", "get", "larkspur hotel"]);
    assert_eq!((&profile["path"], each(&profile["mentions"], "line").len()), (&Value::Null, 2));
    assert_eq!(each(&profile["tasks"], "text"), ["[ ] Bill Larkspur Hotel"]);
}

#[test]
fn chinese_themes_are_whole_words() {
    let home = Home::with("# 記憶\n", "- 買了新的溫度計\n- 溫度計放在門口\n- 校準溫度計\n");
    assert_eq!(each(&home.json(&["stats"])["themes"], "theme"), ["溫度計"]);
}

#[test]
fn only_the_user_merges_two_names() {
    let home = Home::new(&[]);
    home.json(&["entity", "add", "Noor", "--type", "person", "--facts", "city=Ghent"]);
    home.json(&["entity", "add", "Noor Haddad", "--type", "person", "--facts", "role=buyer"]);
    assert!(home.reflect("upkeep").is_empty());
    home.write(
        "reference/people/Noor Haddad.md",
        home.read("reference/people/Noor Haddad.md") + "\n## Aliases\n\n- Noor\n",
    );
    let id = home.only("upkeep");
    assert!(home.path("reference/people/Noor.md").exists());
    home.json(&["accept", &id]);
    let profile = home.json(&["entity", "get", "Noor"]);
    assert_eq!((text(&profile["name"]), each(&profile["facts"], "line").len()), ("Noor Haddad".into(), 2));
}

#[test]
fn edges_cite_their_lines_and_names_stay_labels() {
    let home = Home::with("# Memory\n", "- Atlas uses Postgres\n- 訂單服務部署在 Hetzner 上\n");
    home.json(&["entity", "add", "A \"b\" [c]", "--facts", "runs=Atlas"]);
    assert_eq!(each(&home.json(&["edges", "atlas"])["edges"], "subject"), ["A \"b\" [c]"]);

    home.configure("engine: agent");
    let relation =
        |note, subject, object| json!({"note": note, "subject": subject, "relation": "uses", "object": object});
    home.night(9, &json!({"relations": [relation("n1", "Atlas", "Postgres"), relation("n2", "訂單服務", "Hetzner")]}));
    assert_eq!(each(&home.json(&["edges", "atlas"])["edges"], "object"), ["Atlas", "Postgres"]);
    assert_eq!(each(&home.json(&["edges", "订单服务"])["edges"], "path"), [NOTE]);
    home.write("memory/2026-03-10.md", "- We gave Postgres up\n");
    home.night(10, &json!({"overtaken": [{"lines": ["@Atlas uses Postgres"], "by": "n1"}]}));
    assert_eq!(each(&home.json(&["edges", "atlas"])["edges"], "object"), ["Atlas"]);
    assert_has(home.text(&["graph"]), "[\"A #34;b#34; #91;c#93;\"]");
}

#[test]
fn stats_count_the_example() {
    let home = Home::copy_of("examples/workspace");
    let stats = home.json(&["stats"]);
    assert_eq!((each(&stats["trend"], "lines").len(), text(&stats["trend"][29]["lines"])), (30, "8".into()));
    assert_eq!([each(&stats["tags"], "tag"), each(&home.json(&["tags"])["tags"], "count")], [["fleet"], ["3"]]);
    assert_eq!([&stats["priorities"]["P0"], &stats["memory"]["max_lines"]], [5, 200]);
    assert_eq!(each(&stats["expiring"], "last_day"), ["2026-02-11", "2026-05-21"]);
    assert!(stats["topic_entropy"].as_f64().unwrap() > 1.0 && !each(&stats["themes"], "theme").is_empty());
}

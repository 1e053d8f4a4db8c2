use crate::harness::*;

const THINGS: [&str; 7] = ["form", "report", "essay", "invoice", "survey", "permit", "roster"];

/// Seven stale entries.
fn overdue() -> Home {
    let entries: String = THINGS.iter().map(|thing| format!("- The {thing} is due on 2026-03-02\n")).collect();
    Home::new(&[("MEMORY.md", &format!("## Dates\n{entries}"))])
}

fn shown_ids(report: &str) -> Vec<String> {
    report
        .lines()
        .filter_map(|line| line.strip_prefix("<!-- memsleep:item "))
        .map(|rest| rest[..6].to_owned())
        .collect()
}

#[test]
fn a_report_shows_five_new_items_and_the_rest_get_their_turn() {
    let home = overdue();
    assert_eq!(home.reflect("stale").len(), 7);
    home.job("reflect");
    let first = shown_ids(&home.read(REPORT));
    assert_eq!(first.len(), 5);
    assert_has(home.read(REPORT), "Waiting their turn: 2.");
    home.at("2026-03-10").job("reflect");
    let report = home.read("suggestions/2026-03-10-reflect.md");
    assert_eq!(
        shown_ids(&report).iter().map(|id| first.contains(id)).collect::<Vec<_>>(),
        [false, false, true, true, true]
    );
    assert_lacks(report, "Waiting");
}

#[test]
fn review_lists_one_kind_up_to_a_limit() {
    let home = overdue();
    home.write(NOTE, "- [P0] Kim prefers tables over prose\n");
    home.job("reflect");
    let listed = home.json(&["review", "--kind", "stale", "--limit", "2"]);
    assert_eq!((each(&listed["suggestions"], "kind"), &listed["total"]), (vec!["stale".to_owned(); 2], &7.into()));
}

#[test]
fn all_needs_a_yes_leaves_high_risks_and_is_one_operation() {
    let home = overdue();
    home.edit("MEMORY.md", "## Dates\n", "- SSH password login is disabled on the bastion\n\n## Dates\n");
    home.write(NOTE, "- SSH password login is enabled on the bastion\n- [P0] Kim prefers tables over prose\n");
    home.job("reflect");
    let before = home.memory();
    assert_has(home.fails(1, &["accept", "--all"]), "Add --yes to accept 8 suggestions");
    assert_eq!(home.memory(), before);
    assert_eq!(each(&home.json(&["accept", "--all", "--yes"])["left"], "risk"), ["high"]);
    assert_eq!(
        home.read("MEMORY.md"),
        "- SSH password login is disabled on the bastion\n\n## Facts\n\n- Kim prefers tables over prose (2026-03-09)\n"
    );
    home.json(&["undo"]);
    assert_eq!(home.memory(), before);
    home.json(&["reject", "--all", "--kind", "stale", "--yes"]);
    assert_eq!(each(&home.json(&["review"])["suggestions"], "kind"), ["contradiction", "promotion"]);
    assert_has(home.fails(2, &["accept", "--all", "--text", "words"]), "--text");
}

#[test]
fn rejections_only_propose_a_mute_rule_and_what_is_muted_is_counted() {
    let home = overdue();
    for item in &home.reflect("stale")[..3] {
        home.json(&["reject", &text(&item["id"])]);
    }
    assert_eq!(home.reflect("stale").len(), 4);
    assert_has(home.read(REPORT), "mute stale under \"Dates\"");
    assert_eq!(home.read("suggestions/POLICY.md"), "");
    home.write("suggestions/POLICY.md", "- mute stale under \"Dates\"\n");
    assert!(home.reflect("stale").is_empty());
    assert_has(home.read(REPORT), "Muted by suggestions/POLICY.md: 4.");
}

#[test]
fn a_suggestion_sleeps_while_its_lines_are_missing() {
    for path in ["MEMORY.md", NOTE] {
        let home = Home::with_conflict();
        let id = home.only("contradiction");
        let saved = home.read(path);
        std::fs::remove_file(home.path(path)).unwrap();
        assert!(home.reflect("contradiction").is_empty());
        home.write(path, saved);
        assert_eq!(each(&home.json(&["review"])["suggestions"], "id"), [id.as_str()]);
        home.json(&["accept", &id]);
    }
}

#[test]
fn what_the_model_finds_later_leads_the_report() {
    let home = overdue();
    home.edit(
        "MEMORY.md",
        "## Dates\n",
        "- Ada drives the van\n- Bo drives the van\n- Cy drives the van\n\n## Dates\n",
    );
    home.write(NOTE, "- All three ride a bicycle now\n");
    home.configure("engine: agent");
    home.job("reflect");
    let found = ["m1", "m2", "m3"].map(|entry| serde_json::json!({"memory": entry, "notes": ["n1"]}));
    let answered = home.answer(&home.questions()[0], serde_json::json!({"contradictions": found}));
    let ids = each(&of_kind(&answered, "contradiction").into(), "id");
    assert!(ids.len() == 3 && shown_ids(&home.read(REPORT))[..3].iter().all(|id| ids.contains(id)));
}

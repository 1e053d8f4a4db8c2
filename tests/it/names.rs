//! The owner's own names, before any of them has a page.

use crate::harness::*;

fn studio() -> Home {
    Home::new(&[
        (
            "USER.md",
            "- **Name:** Odile\n- **What to call them:** Odi\n## User\n- Timezone: CET\n- Timezone: CET in winter\n",
        ),
        (
            "MEMORY.md",
            "## Set-up\n- Host: anvil01\n- Client: Larkspur Hotel\n- Larkspur Hotel is on a monthly retainer\n",
        ),
        (
            "memory/2026-03-05.md",
            "## Tidepool\n- Pushed the Tidepool project to GitHub for Larkspur Hotel\n- Claude Opus is slow on GitHub\n",
        ),
        (
            "memory/2026-03-07.md",
            "- Odile wants Tidepool live for Larkspur Hotel\n- GitHub is down, and Claude Opus is too\n",
        ),
        (
            NOTE,
            "## Summary\n- Showed the Tidepool app to Larkspur Hotel\n- Tidepool is a booking tool\n- [ ] Bill Larkspur Hotel\n- GitHub is back, says Claude Opus\n",
        ),
    ])
}

fn listed(home: &Home) -> Vec<String> {
    let entities = &home.json(&["entity", "list"])["entities"];
    let mut found: Vec<String> = each(entities, "type")
        .iter()
        .zip(each(entities, "name"))
        .map(|(kind, name)| format!("{kind} {name}"))
        .collect();
    found.sort();
    found
}

#[test]
fn people_clients_projects_and_machines_are_known_and_public_tools_are_not() {
    assert_eq!(listed(&studio()), ["client Larkspur Hotel", "machine anvil01", "person Odile", "project Tidepool"]);
}

#[test]
fn a_name_without_a_page_has_facts_tasks_edges_and_figures() {
    let home = studio();
    let profile = home.json(&["entity", "get", "larkspur hotel"]);
    assert_eq!(profile["path"], serde_json::Value::Null);
    assert_eq!(each(&profile["facts"], "text"), ["Larkspur Hotel is on a monthly retainer"]);
    assert_eq!(each(&profile["tasks"], "text"), ["[ ] Bill Larkspur Hotel"]);
    assert_has(home.text(&["entity", "get", "Odi"]), "Timezone: CET");
    assert_has(home.text(&["edges", "Tidepool"]), "Larkspur Hotel");
    assert_has(each(&home.json(&["stats"])["themes"], "theme").join(" "), "Larkspur Hotel");
}

#[test]
fn pages_are_offered_for_those_names_only() {
    let home = studio();
    home.job("reflect");
    home.json(&["accept", "--all", "--kind", "upkeep", "--yes"]);
    let pages: Vec<String> = home.memory().into_keys().filter(|path| path.matches('/').count() == 2).collect();
    assert_eq!(pages, ["reference/clients/Larkspur Hotel.md", "reference/projects/Tidepool.md"]);
    assert_eq!(listed(&home).len(), 4);
}

#[test]
fn chinese_names_and_themes_are_whole_words() {
    let home = Home::new(&[
        (
            "memory/2026-03-07.md",
            "## 烘豆排程系統\n- 小林說烘豆排程系統要加提醒\n- 倉庫的濕度計壞了\n- 房間管理介面要重做\n",
        ),
        ("memory/2026-03-08.md", "- 小林要求週五上線烘豆排程系統\n- 買了新的溫度計\n- 溫度計放在門口\n"),
        (NOTE, "- 烘豆排程系統部署在 Hetzner 上\n- 小林確認了報價\n- 校準溫度計\n"),
    ]);
    assert_eq!(listed(&home), ["person 小林", "project 烘豆排程系統"]);
    assert_eq!(each(&home.json(&["stats"])["themes"], "theme"), ["烘豆排程系統", "溫度計"]);
    assert_eq!(each(&home.json(&["graph"])["edges"], "relation"), ["部署在", "mentioned with"]);
}

#[test]
fn a_title_or_a_handle_is_a_name_and_a_kind_of_thing_is_not() {
    let note = "## Friday Stock Tracker\n- Ran the Friday Stock Tracker again\n- 标签交给 @阿橙，周五前要\n- 看了一个开源项目\n";
    let home = Home::new(&[("memory/2026-03-05.md", note), ("memory/2026-03-07.md", note), (NOTE, note)]);
    assert_eq!(each(&home.json(&["entity", "list"])["entities"], "name"), ["Friday Stock Tracker", "阿橙"]);
}

use crate::harness::*;

const OLD: &str = "- Grafana listens on port 3000\n";
const NEW: &str = "- Grafana listens on port 3300\n";

fn targets(home: &Home) -> Vec<String> {
    let mut paths: Vec<String> =
        home.reflect("contradiction").iter().map(|item| text(&item["target"]["path"])).collect();
    paths.sort();
    paths
}

#[test]
fn without_a_model_only_core_files_and_instructions_can_be_contradicted() {
    let paths = [
        "MEMORY.md",
        "TOOLS.md",
        "USER.md",
        "reference/hosts.md",
        "memory/handoffs/run-2026-03-03.md",
        "archive/old.md",
    ];
    let found = paths.map(|path| targets(&Home::new(&[(path, OLD), (NOTE, NEW)])));
    assert_eq!(found.concat(), paths[..3]);
    let home = Home::new(&[&paths.map(|path| (path, OLD))[..], &[(NOTE, NEW)]].concat());
    let files = &home.json(&["doctor"])["files"];
    assert_eq!(each(files, "role"), ["core", "instructions", "core", "archive", "note", "record", "page"]);
    for path in paths {
        home.write(path, format!("- Walrus in {path}\n"));
    }
    assert_eq!(home.recall(&["walrus"]).len(), paths.len());
}

#[test]
fn records_instructions_and_the_archive_are_no_evidence() {
    let change = "- Moved Grafana from port 3000 to 3300\n";
    for path in ["AGENTS.md", "memory/reports/2026-03-09.md", "notes/port-study.md", "memory/archive/2026-03-09.md"] {
        assert_eq!(targets(&Home::new(&[("MEMORY.md", OLD), (path, change)])), [""; 0], "{path}");
    }
}

#[test]
fn the_configuration_overrides_a_role() {
    let home = Home::new(&[("notes/hosts.md", OLD), ("notes/port-study.md", OLD), (NOTE, NEW)]);
    home.configure("roles:\n  notes/*: record\n  notes/port-study.md: core");
    assert_eq!(targets(&home), ["notes/port-study.md"]);
}

#[test]
fn lines_of_one_list_and_dated_rows_do_not_contradict_each_other() {
    for memory in [
        "- `ssh -p 2201 lab`\n- `ssh -p 2202 lab`\n",
        "- The lab listens on port 2201\n- The lab listens on port 2202\n",
        "| Day | Disk |\n|---|---|\n| 2026-03-02 | 40% |\n| 2026-03-03 | 40% |\n| 2026-03-04 | 45% |\n",
    ] {
        assert_eq!(
            Home::with(memory, "- Disk: 60%\n").job("reflect")["suggestions"],
            serde_json::json!([]),
            "{memory}"
        );
    }
}

#[test]
fn instructions_are_answered_only_on_the_command_line() {
    let home = Home::new(&[("TOOLS.md", &format!("{OLD}- [ ] Say hello\n")), (NOTE, NEW)]);
    let id = home.only("contradiction");
    assert_lacks(home.read(REPORT), "[ ]");
    home.write(REPORT, format!("<!-- memsleep:answer {id} 0 -->\n- [x] accept\n"));
    home.json(&["review"]);
    home.json(&["forget", "Grafana 3000", "--yes"]);
    assert_has(home.read("TOOLS.md"), "3000");
    assert_eq!(home.json(&["tasks"])["tasks"], serde_json::json!([]));
    home.json(&["accept", &id]);
    assert_has(home.read("TOOLS.md"), "3300");
    home.json(&["undo"]);
    assert_has(home.read("TOOLS.md"), "3000");
}

#[test]
fn rollback_leaves_a_file_that_only_came_into_view() {
    let home = Home::new(&[("MEMORY.md", "# Memory\n"), ("garden.md", "- Written long ago\n")]);
    let start = each(&home.json(&["audit"])["operations"], "id").remove(0);
    home.write("MEMORY.md", "# Memory\n- [Garden](garden.md)\n");
    home.write("AGENTS.md", "- Be brief\n");
    home.at("2026-03-10").json(&["rollback", &start, "--yes"]);
    assert_eq!(home.memory().into_keys().collect::<Vec<_>>(), ["AGENTS.md", "MEMORY.md", "garden.md"]);
    assert_eq!(home.read("MEMORY.md"), "# Memory\n");
}

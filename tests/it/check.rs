use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn check_lists_each_fault_and_stores_nothing() {
    let memory = "- Wifi password: hunter2-Zq81xw\n- See [cats](cats.md), [dogs](dogs.md) and `memory/lost.md`\n- Water the ferns weekly\n- Water the ferns weekly\n- The van broke down yesterday\n- One more\n";
    let topic = "---\nname: pets\ntype: project\n---\n- Tom\n";
    let home = Home::new(&[("MEMORY.md", memory), ("cats.md", topic), ("fish.md", topic)]);
    home.configure("reflect: {max_lines: 5}");
    let before = tree(&home.path(""));
    let output = home.command(&["check"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
    let result: Value = serde_json::from_slice(&home.command(&["--json", "check"]).output().unwrap().stdout).unwrap();
    assert_eq!(
        each(&result["problems"], "kind"),
        ["secret", "dead_link", "dead_link", "repeat", "relative_date", "over_limit", "unindexed"]
    );
    assert_eq!(tree(&home.path("")), before);
    assert!(!home.path(".memsleep").exists());
}

#[test]
fn a_sound_file_passes_and_an_unreadable_one_does_not() {
    let memory = "- Notes go in `memory/YYYY-MM-DD.md`\n- Read yesterday's note every morning\n- Start with [[reply_to_current]]\n- Say \"see you tomorrow\"\n";
    let home = Home::new(&[("MEMORY.md", memory)]);
    assert_eq!(home.json(&["check"])["problems"], json!([]));
    home.write("MEMORY.md", b"- \xb4\xf3\xc3\xc5\n");
    assert_has(home.fails(1, &["check"]), "UTF-8");
}

#[test]
fn nothing_passes_unread() {
    assert_has(Home::new(&[]).fails(1, &["check"]), "no memory to check");
    let home = Home::new(&[("MEMORY.md", &"x".repeat((16 << 20) + 1))]);
    assert_has(home.fails(1, &["check"]), "1 fault");
}

#[test]
fn a_secret_is_named_in_any_file_that_the_agent_loads() {
    for path in ["TOOLS.md", "reference/passwords.md"] {
        let home = Home::new(&[("MEMORY.md", "- Tea\n"), (path, "# Passwords\n\n- NAS: tulip-7731\n")]);
        assert_has(home.fails(1, &["check"]), "purge");
        assert_has(home.text(&["doctor"]), &format!("{path}:3"));
    }
}

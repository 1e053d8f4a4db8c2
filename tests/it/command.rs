//! `llm.command` and `llm.via`, with scripts in place of the programs. tests/programs/ runs the real ones.

use serde_json::json;

use crate::harness::*;

const FOUND: &str = r#"{"contradictions": [{"memory": "m1", "notes": ["n1"], "reason": "The port changed."}]}"#;

fn home_asking(script: &str, more: &str) -> Home {
    let home = Home::with_conflict();
    home.program("model", script);
    home.configure(&format!("llm: {{command: [../../bin/model, '$HOME; x'], {more}}}"));
    home
}

#[test]
fn a_command_gets_the_agents_prompt_with_no_shell_in_an_empty_folder() {
    let home = home_asking(&format!("cat > ~/prompt; echo \"$1|$(ls -A)|\" >> ~/calls; echo '{FOUND}'"), "");
    let run = home.job("reflect");
    assert_eq!(
        (text(&run["engine"]), each(&run["suggestions"], "reason")),
        ("llm".into(), vec!["The port changed.".into()])
    );
    home.job("reflect");
    assert_eq!(home.read("../calls"), "$HOME; x||\n");

    let twin = Home::with_conflict();
    twin.configure("engine: agent");
    twin.job("reflect");
    assert_eq!(twin.json(&["questions"])["questions"][0]["prompt"], home.read("../prompt"));
}

#[test]
fn an_empty_object_finds_nothing_and_the_rules_add_nothing_to_it() {
    let home = home_asking("echo {}", "");
    home.write("MEMORY.md", "## A\n- Grafana listens on port 3000\n## B\n- Grafana moved from port 3000 to 3100\n");
    assert_eq!(home.job("reflect")["suggestions"], json!([]));
    assert_eq!(home.json(&["--engine", "rules", "--run-once", "reflect"])["suggestions"], json!([]));
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_lines() {
    for (script, expected) in [
        ("sleep 600", "did not end within 1 s"),
        ("echo 'token=Zx81hunter2q7Lm is bad' >&2; exit 3", "token=[secret] is bad (exit status: 3)"),
        ("echo Sure!", "held no JSON"),
        ("true", "was empty"),
    ] {
        let home = home_asking(script, "timeout_seconds: 1");
        assert_has(home.fails(1, &["--run-once", "reflect"]), expected);
        home.program("model", &format!("echo '{FOUND}'"));
        home.configure("llm: {command: [../../bin/model, '$HOME; x']}");
        home.only("contradiction");
    }
}

#[test]
fn each_known_program_is_read_in_its_own_form() {
    let codex = [
        json!({"type": "item.completed", "item": {"type": "agent_message", "text": FOUND}}),
        json!({"type": "turn.completed", "usage": {"input_tokens": 5}}),
    ];
    for (name, output) in [
        ("claude", format!(r#"{{"is_error": false, "structured_output": {FOUND}}}"#)),
        ("codex", format!("{}\n{}", codex[0], codex[1])),
        ("openclaw", json!({"ok": true, "outputs": [{"text": FOUND}]}).to_string()),
    ] {
        let home = Home::with_conflict();
        home.configure(&format!("llm: {{via: {name}, model: heron}}"));
        assert_has(home.fails(2, &["--run-once", "reflect"]), &format!("no program `{name}`"));
        home.program(name, &format!("echo \"$@\" > ~/arguments; cat <<'END'\n{output}\nEND"));
        home.only("contradiction");
        assert_has(home.read("../arguments"), "--model heron");
    }
}

#[test]
fn init_and_doctor_recommend_a_way_and_take_none() {
    let home = Home::with_conflict();
    home.program("claude", "touch ~/ran");
    let said = home.text(&["init"]);
    assert_has(&said, "`engine: agent` (recommended)");
    assert!(said.contains("via: claude") && !said.contains("via: codex"));
    home.program("openclaw", "touch ~/ran");
    assert_has(home.text(&["doctor"]), "`llm: {via: openclaw}` (recommended)");
    home.job("all");
    home.configure("llm: {via: openclaw}");
    assert_has(home.text(&["doctor"]), "bin/openclaw is there");
    assert!(!home.path("../ran").exists());
}

#[test]
fn two_ways_at_once_are_refused() {
    let home = Home::with_conflict();
    home.configure("llm: {via: Claude, base_url: 'http://localhost:1/v1'}");
    assert_has(home.fails(2, &["status"]), "Keep one way");
}

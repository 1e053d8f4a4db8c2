//! `connect` on an agent's files. tests/programs runs the agents themselves.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::harness::*;

const SETTINGS: &str = ".openclaw/openclaw.json";
const MINE: &str = "// Mine.\r\n{ gateway: { port: 1, },\r\n  plugins: { allow: ['other'] } /* so far */ }";

fn settings_of(home: &Home) -> Value {
    let text = std::fs::read_to_string(home.dir.path().join(SETTINGS)).unwrap();
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap()
}

#[test]
fn connecting_twice_and_removing_leaves_every_byte_as_it_was() {
    for (agent, file) in [("openclaw", SETTINGS), ("claude-code", ".claude/settings.json")] {
        for text in [None, Some("{}"), Some(MINE)] {
            let home = Home::new(&[]);
            text.map(|text| home.write_beside(file, text));
            let before = tree(home.dir.path());
            assert_has(home.unaided(&["connect", agent, "--dry-run"]), "Would write");
            assert_eq!(tree(home.dir.path()), before);
            home.unaided(&["connect", agent, "--capture"]);
            home.unaided(&["connect", agent]);
            assert_has(home.unaided(&["connect", agent]), "connected already");
            home.unaided(&["connect", agent, "--remove"]);
            assert_eq!(tree(home.dir.path()), before);
            assert_has(home.unaided(&["connect", agent, "--remove"]), "is not connected");
        }
    }
}

#[test]
fn removal_keeps_later_changes_and_brings_an_earlier_server_back() {
    let home = Home::new(&[]);
    let mine =
        json!({"mcp": {"servers": {"memsleep": {"command": "old"}}}, "plugins": {"allow": ["other"]}, "port": 1});
    let file = home.write_beside(SETTINGS, &mine.to_string());
    home.unaided(&["connect", "openclaw"]);
    let mut connected = settings_of(&home);
    assert_eq!(connected["plugins"]["allow"], json!(["other", "memsleep"]));
    assert_eq!(connected["plugins"]["entries"]["memsleep"]["config"]["command"][0], env!("CARGO_BIN_EXE_memsleep"));
    assert_eq!(connected["mcp"]["servers"], json!({}));
    connected["port"] = 2.into();
    connected["plugins"]["entries"]["memsleep"]["llm"] = json!({"allowedModels": ["*"]});
    std::fs::write(file, connected.to_string()).unwrap();
    home.unaided(&["connect", "openclaw"]);
    assert_eq!(settings_of(&home), connected);
    home.unaided(&["connect", "openclaw", "--remove"]);
    assert_eq!(settings_of(&home), json!({"mcp": mine["mcp"], "plugins": mine["plugins"], "port": 2}));
}

#[test]
fn settings_keep_their_symlink_and_their_mode_and_an_empty_allow_list_stays_empty() {
    let home = Home::new(&[]);
    let real = home.write_beside("dotfiles/claw.json", "{plugins: {allow: []}}");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    let link = home.write_beside(".openclaw/other", "").with_file_name("openclaw.json");
    std::os::unix::fs::symlink(&real, &link).unwrap();
    home.unaided(&["connect", "openclaw"]);
    assert!(link.is_symlink());
    for file in [real, link.with_extension("json.before-memsleep")] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert_eq!(settings_of(&home)["plugins"]["allow"], json!([]));
}

#[test]
fn settings_that_cannot_be_used_are_left_alone_and_named() {
    for (agent, file, text, code, expected) in [
        ("openclaw", SETTINGS, "{\n a: 1\n b: 2 }", 2, "openclaw.json: Expected comma on line 2"),
        ("openclaw", SETTINGS, "[]", 2, "does not hold an object"),
        ("openclaw", SETTINGS, "{memory: 'off'}", 1, "`memory` is not an object"),
        ("openclaw", SETTINGS, "{plugins: {enabled: false}}", 1, "keeps memory out of groups"),
        ("claude-code", ".claude/settings.json", "{\"a\": ", 2, "cannot parse"),
    ] {
        let home = Home::new(&[]);
        home.write_beside(file, text);
        let before = tree(home.dir.path());
        assert_has(home.fails(code, &["connect", agent]), expected);
        assert_eq!(tree(home.dir.path()), before);
    }
}

#[test]
fn doctor_gives_the_choice_on_dreaming_and_the_way_back_from_its_rewrite() {
    let home = Home::new(&[("MEMORY.md", "- The cat is called Miso\n- The van is blue\n")]);
    let settings = json!({"agents": {"defaults": {"workspace": home.path("")}}});
    home.write_beside(SETTINGS, &settings.to_string());
    home.job("reflect");
    assert_has(home.text(&["doctor"]), "dreaming.enabled false");

    let before = home.memory();
    home.write("MEMORY.md", "- The cat is called Miso\n<!-- openclaw-memory-promotion:a1 -->\n- The van is red\n");
    assert_has(home.at("2026-03-10").text(&["audit"]), "edited MEMORY.md, by OpenClaw's dreaming");
    let advice = home.text(&["doctor"]);
    let command = advice.split("`memsleep ").find(|part| part.starts_with("rollback")).unwrap();
    home.json(&command.split('`').next().unwrap().split(' ').chain(["--yes"]).collect::<Vec<_>>());
    assert_eq!(home.memory(), before);

    let off = json!({"entries": {"memory-core": {"config": {"dreaming": {"enabled": false}}}}});
    home.write_beside(SETTINGS, &json!({"agents": settings["agents"], "plugins": off}).to_string());
    assert_lacks(home.text(&["doctor"]), "dreaming");
}

#[test]
fn removal_takes_what_a_killed_connect_left() {
    let home = Home::new(&[]);
    home.write_beside(".openclaw/openclaw.json", "{}\n");
    home.write_beside(".openclaw/.openclaw.json.new", "{");
    home.write_beside(".openclaw/extensions/memsleep/.index.js.new", "//");
    home.unaided(&["connect", "openclaw", "--remove"]);
    assert_eq!(tree(&home.dir.path().join(".openclaw")).into_keys().collect::<Vec<_>>(), ["openclaw.json"]);
}

#[test]
fn it_borrows_the_model_for_as_long_as_some_agent_lends_one() {
    let home = Home::new(&[]);
    home.write_beside(SETTINGS, "{agents: {defaults: {model: 'acme/large'}}}");
    let mine = "# Mine.\r\nengine: rules  # small\r\nreview: {ticks: false}\r\n";
    let file = home.write_beside(".config/memsleep/config.yaml", mine);
    let config = || std::fs::read_to_string(&file).unwrap();
    home.unaided(&["connect", "openclaw", "--no-model"]);
    assert_eq!(config(), mine);
    let said = home.unaided(&["connect", "openclaw", "--autopilot"]);
    ["(acme/large)", "tokens a night", "names no owner"].iter().for_each(|words| assert_has(&said, words));
    assert_has(config(), "# Mine.\r\nengine: agent  # small\r\nreview: {ticks: false, autopilot: true}");
    assert_has(config(), "download: false");

    home.unaided(&["connect", "claude-code"]);
    home.unaided(&["connect", "openclaw", "--no-model"]);
    assert_eq!(settings_of(&home)["plugins"]["entries"]["memsleep"]["config"]["lendModel"], false);
    assert_has(config(), "engine: agent");
    std::fs::write(&file, config() + "language: en\n").unwrap();
    home.unaided(&["connect", "claude-code", "--remove"]);
    ["engine: rules", "autopilot: false", "language: en"].iter().for_each(|words| assert_has(config(), words));
}

#[test]
fn a_configured_model_stays_and_a_missing_configuration_is_made() {
    let home = Home::new(&[]);
    let file = home.write_beside(".config/memsleep/config.yaml", "llm: {via: claude}\n");
    assert_has(home.unaided(&["connect", "claude-code"]), "keep using the model");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "llm: {via: claude}\n");
    std::fs::remove_file(file).unwrap();
    home.unaided(&["connect", "claude-code", "--autopilot"]);
    assert_has(home.text(&["status"]), "Engine: agent. Autopilot: on.");
}

#[test]
fn a_running_daemon_takes_the_new_configuration_up() {
    let home = Home::new(&[("MEMORY.md", "- The van is blue\n")]).on_the_real_clock();
    let _daemon = home.daemon();
    home.text(&["connect", "openclaw"]);
    eventually("the reload", || home.json(&["status"])["engine"] == "agent");
}

#[test]
fn claude_code_is_told_once_unless_a_script_runs_it_and_a_bad_hook_is_silent() {
    let home = Home::with_conflict();
    home.job("reflect");
    let hook = |way: &str, input: &str| {
        let mut command = home.command(&["--agent", "claude-code", "hook"]);
        let file = std::fs::File::open(home.write_beside("input", input)).unwrap();
        succeeded(command.env("CLAUDE_CODE_ENTRYPOINT", way).stdin(file).output().unwrap())
    };
    let start = r#"{"hook_event_name": "SessionStart"}"#;
    assert_eq!(["sdk-cli", "cli", "cli"].map(|way| hook(way, start).contains("/memsleep:accept")), [true, true, false]);
    assert_eq!(hook("cli", "{"), "");
    assert_eq!(hook("cli", r#"{"hook_event_name": "PreToolUse", "tool_input": {"subagent_type": "Plan"}}"#), "");
}

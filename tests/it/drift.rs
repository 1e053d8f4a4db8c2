//! drift with the test as the model, and what the agents are told of its findings.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;
use crate::repositories::{STORE, claude_memory_of};

const RULES: &str = "# Shop\n\n## Users\n- A page of users has 10 rows, by `PAGE_SIZE`\n- `src/store.py` has 90 lines\n\n## Plans\n- TODO: export invoices as CSV\n- Write short commit titles\n";
const EXPORT: &str = "def export_invoices_csv(path):\n    return write(path)\n";

fn shop(more: &[(&str, &str)]) -> Home {
    let home = Home::repository(
        &[&[("AGENTS.md", RULES), ("src/store.py", STORE), ("src/invoices.py", EXPORT)], more].concat(),
    );
    home.configure("engine: agent\nmodels: {download: false}");
    home
}

fn prompt(home: &Home) -> String {
    each(&home.json(&["questions"])["questions"], "prompt").concat()
}

fn id_of(prompt: &str, words: &str) -> String {
    regex::Regex::new(&format!(r#""([mf]\d+)": "[^\n]*{}"#, regex::escape(words)))
        .unwrap()
        .captures(prompt)
        .expect(words)[1]
        .to_owned()
}

fn reply(home: &Home, reply: impl FnOnce(&str) -> Value) -> Value {
    home.answer(&home.questions()[0], reply(&prompt(home)))
}

fn wrong_page_size(prompt: &str) -> Value {
    let proof = json!([{"at": "src/store.py:5", "quote": "PAGE_SIZE = 20"}]);
    json!({"memory": id_of(prompt, "A page of users"), "reason": "PAGE_SIZE is 20.", "proof": proof, "old": "10", "new": "20"})
}

fn shipped_export(prompt: &str) -> Value {
    json!({"memory": id_of(prompt, "TODO: export"), "proof": [{"at": "src/invoices.py:1", "quote": "export_invoices_csv"}], "remove": true})
}

fn hook(home: &Home, args: &[&str], event: Value) -> String {
    let mut event = event;
    event["cwd"] = json!(home.path("src"));
    let mut child = home.bare().args(args).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    succeeded(child.wait_with_output().unwrap())
}

fn say(home: &Home, agent: &str, message: &str) -> String {
    hook(
        home,
        &["--agent", agent, "context"],
        json!({"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": message}),
    )
}

#[test]
fn a_value_a_count_and_a_shipped_plan_become_edits_that_can_be_undone() {
    let home = shop(&[]);
    home.job("drift");
    let commit = home.git(&["rev-parse", "HEAD"]);
    insta::assert_snapshot!(prompt(&home).replace(&commit[..8], "…"));
    let answered = reply(&home, |prompt| {
        let proof = json!([{"at": id_of(prompt, "has 5 lines"), "quote": "has 5 lines"}]);
        let count = json!({"memory": id_of(prompt, "90 lines"), "proof": proof, "old": "has 90 lines", "new": "is short", "moving_count": true});
        json!({"stale": [wrong_page_size(prompt), count, shipped_export(prompt)]})
    });
    assert_eq!(each(&answered["suggestions"], "answer_by"), ["owner"; 3]);
    assert_has(&answered, "better left out");
    assert_has(home.read(&text(&answered["report"])), "[src/store.py:5](../../src/store.py#L5)");
    each(&answered["suggestions"], "id").iter().for_each(|id| _ = home.json(&["accept", id]));
    let mended = "# Shop\n\n## Users\n- A page of users has 20 rows, by `PAGE_SIZE`\n- `src/store.py` is short\n\n## Plans\n- Write short commit titles\n";
    assert_eq!(home.read("AGENTS.md"), mended);
    home.json(&["undo", "3"]);
    assert_eq!(home.read("AGENTS.md"), RULES);
}

#[test]
fn a_quotation_that_the_code_lacks_is_dropped_and_an_invented_value_gives_no_edit() {
    let home = shop(&[("notes.txt", "PAGE_SIZE = 20")]);
    home.job("drift");
    let answered = reply(&home, |prompt| {
        let with_proof = |at: &str, quote: &str| json!({"memory": id_of(prompt, "TODO"), "proof": [{"at": at, "quote": quote}], "remove": true});
        let mut invented = wrong_page_size(prompt);
        invented["new"] = json!("50");
        json!({"stale": [invented, with_proof("src/invoices.py:1", "def export_pdf"), with_proof("notes.txt:1", "PAGE_SIZE"), with_proof("f1", "nothing")]})
    });
    assert_eq!(
        (each(&answered["suggestions"], "needs_text"), &answered["usage"]["dropped"]),
        (vec!["true".to_owned()], &json!(3))
    );
}

#[test]
fn a_look_up_brings_a_second_question_and_reaches_nothing_private() {
    let key = format!(
        "# export invoices\nINVOICES_TOKEN = 'ghp_{}'\nexport_password = (\n    'Tr0ub4dor&3x'\n)\n",
        "a1B2".repeat(9)
    );
    let private = "export invoices CSV heron\n";
    let home = shop(&[
        ("src/keys.py", &key),
        (".env", private),
        ("deploy/invoices.pem", private),
        ("src/far.py", "LIMIT = 7\n"),
    ]);
    home.write(".gitignore", "local.py\n");
    ["local.py", "untracked.py"].iter().for_each(|path| home.write(path, private));
    std::os::unix::fs::symlink(home.write_beside("beside.py", private), home.path("link.py")).unwrap();
    home.git(&["add", "link.py"]);
    home.job("drift");
    let mut sent = prompt(&home);
    assert_lacks(&sent, "LIMIT");
    reply(&home, |prompt| {
        let look_up = |(path, find)| json!({"memory": [id_of(prompt, "TODO")], "path": path, "find": find});
        let wanted = [
            ("", "export|limit ="),
            (".env", ""),
            ("local.py", ""),
            ("../beside.py", ""),
            ("link.py", "("),
            ("keys.py", ""),
        ];
        json!({"look_ups": wanted.map(look_up)})
    });
    assert_has(prompt(&home), "LIMIT = 7");
    assert_lacks(prompt(&home), "has no local.py");
    assert_lacks(prompt(&home), "A page of users");
    sent += &prompt(&home);
    ["heron", "a1B2", "Tr0ub4dor"].iter().for_each(|secret| assert_lacks(&sent, secret));
    assert_eq!(reply(&home, |prompt| json!({"stale": [shipped_export(prompt)]}))["waiting"], 0);
}

#[test]
fn a_later_run_asks_only_about_entries_whose_files_have_changed() {
    let home = shop(&[("src/other.py", "colour = 1\n")]);
    home.job("drift");
    reply(&home, |prompt| json!({"stale": [wrong_page_size(prompt)]}));
    home.write("src/other.py", "colour = 2\n");
    home.commit();
    assert_eq!(home.job("drift")["questions"], 0);

    home.edit("src/store.py", "PAGE_SIZE = 20", "PAGE_SIZE = 10");
    assert_eq!(home.json(&["review"])["suggestions"], json!([]), "its proof has gone");
    home.job("drift");
    assert_has(prompt(&home), "A page of users");
    assert_lacks(prompt(&home), "TODO: export");
    reply(&home, |_| json!({}));
    home.commit();
    assert_eq!(home.job("drift")["questions"], 0);

    home.write("src/titles.py", "def shorten_commit_titles():\n    pass\n");
    home.commit();
    home.job("drift");
    assert_has(prompt(&home), "Write short commit titles");
}

#[test]
fn code_is_sent_only_once_the_owner_has_been_told_and_its_cost_is_stated_first() {
    let home = shop(&[]);
    let model = home.program("model", "cat >> \"$HOME/sent\"; echo '{}'");
    home.configure(&format!("llm: {{command: [{model}]}}"));
    let sent = || std::fs::read_to_string(home.dir.path().join("sent")).unwrap_or_default();
    assert_has(home.text(&["--run-once", "drift", "--dry-run"]), "Those that go to the model: 7, for at most about");
    assert_has(home.job("all"), "no model was asked");
    assert_has(home.text(&["digest"]), "`memsleep --run-once drift`");
    assert_lacks(sent(), "PAGE_SIZE = 20");

    let said = home.command(&["--run-once", "drift"]).output().unwrap().stderr;
    assert_has(String::from_utf8(said).unwrap(), "7 lines go to the model, with excerpts of the code");
    assert_has(sent(), "PAGE_SIZE = 20");
    home.edit("src/store.py", "= 20", "= 30");
    home.job("all");
    assert_has(sent(), "PAGE_SIZE = 30");
}

#[test]
fn the_hook_marks_what_was_found_and_leaves_out_what_the_agent_has() {
    let home = shop(&[
        ("memory/MEMORY.md", "- [Work](work.md)\n"),
        ("memory/work.md", "- [ ] Export invoices as CSV for the bank\n- Avatars come from `src/store.py`\n"),
    ]);
    let memory = claude_memory_of(&home);
    home.write_beside(&format!("{memory}/MEMORY.md"), "- [Ledger](ledger.md) — the ledger closes on Fridays\n");
    home.write_beside(&format!("{memory}/ledger.md"), "- The ledger closes at noon\n");
    home.job("drift");
    assert_eq!(say(&home, "codex", "how many rows has a page of users?"), "");
    reply(&home, |prompt| {
        let mut shipped = shipped_export(prompt);
        shipped["memory"] = json!(id_of(prompt, "for the bank"));
        json!({"stale": [wrong_page_size(prompt), shipped]})
    });
    assert_has(
        say(&home, "claude-code", "how many rows has a page of users?"),
        "by `PAGE_SIZE` (outdated: src/store.py:5 has PAGE_SIZE = 20)",
    );
    assert_eq!(say(&home, "claude-code", "how many rows has a page of users?"), "");
    assert_has(
        home.text(&["context", "what is still to do?"]),
        "for the bank (outdated: src/invoices.py:1 has def export_invoices_csv",
    );

    let block = say(&home, "claude-code", "when does the ledger close?");
    assert_has(&block, "at noon");
    assert_lacks(&block, "on Fridays");

    home.git(&["mv", "src/store.py", "src/users.py"]);
    home.fails(1, &["check"]);
    assert_has(home.text(&["context", "where do avatars come from?"]), "(outdated: src/store.py became src/users.py");
}

#[test]
fn codexs_own_memories_are_searched_and_never_edited() {
    let home = shop(&[]);
    home.configure("");
    let memories = [
        ("MEMORY.md", "- The staging cluster is called Heron\n"),
        ("memory_summary.md", "- The staging cluster is small\n"),
    ];
    let files = memories.map(|(name, text)| home.write_beside(&format!(".codex/memories/{name}"), text));
    let before = tree(files[0].parent().unwrap());
    let block = say(&home, "codex", "what is our staging cluster called?");
    assert_has(&block, "Heron");
    assert_lacks(&block, "is small");
    assert!(!home.path(".memsleep").exists());

    home.inside("", &["--agent", "codex", "remember", "The staging cluster is wiped on Mondays"]);
    let found = home.inside("", &["--agent", "codex", "recall", "staging cluster"]);
    ["wiped on Mondays", ".codex/memories/MEMORY.md:1"].iter().for_each(|words| assert_has(&found, words));
    for command in
        [&["forget", "Heron", "--yes"][..], &["--run-once", "tidy"], &["remember", "The cluster has six nodes"]]
    {
        let output = home.bare().arg("-w").arg(files[0].parent().unwrap()).args(command).output().unwrap();
        assert_has(String::from_utf8(output.stderr).unwrap(), "only searched");
    }
    assert_eq!(tree(files[0].parent().unwrap()), before);
}

#[test]
fn connecting_codex_keeps_the_owners_settings_and_removal_gives_them_back() {
    let home = shop(&[]);
    home.configure("");
    let own_hooks: &str =
        &format!("{:#}\n", json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}));
    let own_config = "# Mine.\nmodel = \"m\"\n\n[mcp_servers.docs]\ncommand = \"docs\"\n";
    let files =
        [home.write_beside(".codex/hooks.json", own_hooks), home.write_beside(".codex/config.toml", own_config)];
    let settings = home.dir.path().join(".config/memsleep/config.yaml");
    let read = |file| std::fs::read_to_string(file).unwrap();
    let before = read(&settings);

    let said = home.inside("", &["connect", "codex", "--capture"]);
    ["excerpts of files that git tracks", "/hooks"].iter().for_each(|words| assert_has(&said, words));
    ["\"date\"", "--agent codex context", "--agent codex capture", "--agent codex hook"]
        .iter()
        .for_each(|words| assert_has(read(&files[0]), words));
    assert_has(read(&files[1]), &format!("{own_config}\n[mcp_servers.memsleep]\n"));
    assert_has(read(&settings), "via: codex");
    assert_has(home.inside("", &["connect", "codex", "--capture"]), "connected already");

    home.inside("", &["connect", "codex", "--remove"]);
    assert_eq!([read(&files[0]), read(&files[1]), read(&settings)], [own_hooks, own_config, &before]);
    files.iter().for_each(|file| std::fs::remove_file(file).unwrap());
    home.inside("", &["connect", "codex", "--no-model"]);
    home.inside("", &["connect", "codex", "--remove"]);
    assert!(!files[0].exists() && !files[1].exists());
}

#[test]
fn a_conversation_with_either_agent_starts_with_the_repositorys_news() {
    for (agent, command) in [("codex", "memsleep accept ID"), ("claude-code", "/memsleep:accept ID")] {
        let home = shop(&[]);
        home.git(&["mv", "src/store.py", "src/users.py"]);
        home.inside("", &["init"]);
        assert_has(hook(&home, &["--agent", agent, "hook"], json!({"hook_event_name": "SessionStart"})), command);
    }
}

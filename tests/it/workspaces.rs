//! Several workspaces: finding them, and one daemon for all.

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::*;

#[test]
fn init_lists_every_agents_memory_and_takes_all_only_when_asked() {
    let home = Home::new(&[]);
    let agents = "{agents: {entries: {main: {}, work: {workspace: '~/work'}, gone: {workspace: '/nowhere'}}}}";
    home.write_beside(".openclaw/openclaw.json", agents);
    let expected = [
        (".openclaw/workspace", "openclaw"),
        ("work", "openclaw"),
        (".openclaw/workspace-coder", "openclaw"),
        (".openclaw-dev/workspace", "openclaw"),
        (".claude/projects/-srv-shop/memory", "claude-code"),
        (".hermes/memories", "hermes"),
        (".nanobot/workspace", "nanobot"),
    ];
    for (root, layout) in expected {
        let core = if layout == "nanobot" { "memory/MEMORY.md" } else { "MEMORY.md" };
        home.write_beside(&format!("{root}/{core}"), &format!("- This is {root}\n"));
    }
    let config =
        home.write_beside(".config/memsleep/config.yaml", "engine: rules # Mine.\r\nworkspaces:\r\n- ~/work\r\n");
    let found = serde_json::from_str::<Value>(&home.unaided(&["--json", "init"])).unwrap()["found"].clone();
    let listed: Vec<String> = each(&found, "workspace").iter().map(|root| home.anonymised(root)).collect();
    assert_eq!(listed, expected.map(|(root, _)| format!("~/{root}")));
    assert_eq!(each(&found, "layout"), expected.map(|(_, layout)| layout));
    assert!(!home.dir.path().join(".hermes/memories/.memsleep").exists());

    home.unaided(&["init", "--all"]);
    home.unaided(&["init", "--all"]);
    let text = std::fs::read_to_string(config).unwrap();
    assert!(text.starts_with("engine: rules # Mine.\r\nworkspaces:\r\n- ~/work\r\n- \""), "{text}");
    assert_eq!(text.lines().count(), 2 + expected.len());
    assert_lacks(home.unaided(&["service", "print"]), "--workspace");
    let in_nanobots = home.bare().current_dir(home.dir.path().join(".nanobot/workspace/memory")).arg("doctor").output();
    assert_has(succeeded(in_nanobots.unwrap()), "nanobot layout");
}

#[test]
fn one_daemon_serves_each_workspace_and_outlasts_a_missing_one() {
    let home = Home::new(&[]);
    for name in ["a", "b", "c"] {
        home.write_beside(&format!("{name}/MEMORY.md"), "- Grafana listens on port 3000\n");
    }
    let configure = |names: &str| {
        home.configure(&format!("workspaces: [{names}]\nstate_dir: ~/state\nschedule: {{reflect: '* * * * * *'}}"));
    };
    configure("~/a, ~/missing, ~/b");
    let log = std::fs::File::create(home.dir.path().join("daemon.log")).unwrap();
    let daemon = Daemon(home.bare().stderr(log).spawn().unwrap());
    let is_served = |name: &str, port: &str| {
        home.write_beside(&format!("{name}/memory/{}.md", today()), &format!("- Grafana listens on port {port}\n"));
        let list = home.dir.path().join(name).join("suggestions/README.md");
        eventually(name, || list.exists() && home.unaided(&["-w", name, "--json", "review"]).contains(port));
    };
    is_served("a", "3301");
    is_served("b", "3302");
    assert_has(home.log(), "left a workspace out: cannot open the workspace");
    configure("~/a, ~/b, ~/c");
    daemon.signal(Signal::HUP);
    is_served("c", "3303");
    assert_eq!(home.dir.path().join("state/workspaces").read_dir().unwrap().count(), 2);
}

#[test]
fn a_service_is_started_on_request_and_a_failure_gives_its_cause() {
    let home = Home::with_conflict();
    home.program("systemctl", "echo \"$@\" >> \"$HOME/calls\"");
    assert_has(home.text(&["service", "install", "--manager", "systemd", "--start"]), "Started it");
    assert_has(std::fs::read_to_string(home.dir.path().join("calls")).unwrap(), "--user restart memsleep-space-");
    home.program("systemctl", "echo 'No bus' >&2; exit 1");
    assert_has(home.fails(1, &["service", "install", "--manager", "systemd", "--start"]), "No bus");
}

#[test]
fn a_history_stays_with_its_workspace_when_others_join_or_go() {
    let home = Home::new(&[]);
    home.configure("state_dir: ~/state");
    home.write_beside(".openclaw/workspace/MEMORY.md", "- The van is blue\n");
    home.write_beside(".hermes/memories/MEMORY.md", "The cat is called Miso");
    home.unaided(&["remember", "The awning is green"]);
    home.unaided(&["init", "--all"]);
    assert_has(home.unaided(&["audit"]), "remembered");
    home.configure("state_dir: ~/state\nworkspaces: [~/gone, ~/.openclaw/workspace]");
    assert_has(home.unaided(&["audit"]), "remembered");
}

#[test]
fn a_command_in_one_claude_code_project_takes_its_own_memory_or_says_that_it_has_none() {
    let home = Home::new(&[]);
    let run_in = |project: &str, args: &[&str]| {
        let folder = home.write_beside(&format!("{project}/.git/HEAD"), "").ancestors().nth(2).unwrap().to_owned();
        succeeded(home.bare().current_dir(folder).args(args).output().unwrap())
    };
    std::fs::remove_file(home.dir.path().join(".config/memsleep/config.yaml")).unwrap();
    for project in ["a", "b"] {
        run_in(project, &["--agent", "claude-code", "init"]);
    }
    run_in("b", &["remember", "The awning is green"]);
    assert_eq!(run_in("a", &["recall", "awning"]), "");
    assert_has(run_in("b", &["recall", "awning"]), "green");
    assert_has(run_in("c", &["--json", "recall", "awning"]), "this project has no memory yet");
}

#[test]
fn the_daemon_takes_on_a_workspace_that_comes_late() {
    let home = Home::new(&[]);
    home.write_beside("a/MEMORY.md", "- Tea\n");
    home.configure("workspaces: [~/a, ~/late]");
    assert_has(home.unaided(&["status"]), "late");
    let _daemon = Daemon(home.bare().stderr(std::process::Stdio::null()).spawn().unwrap());
    eventually("the first", || home.dir.path().join("a/.memsleep/index.db").exists());
    home.write_beside("late/MEMORY.md", "- Coffee\n");
    eventually("the late one", || home.dir.path().join("late/.memsleep/index.db").exists());
}

#[test]
fn an_id_finds_its_workspace_and_purge_names_the_others_that_have_a_secret() {
    let home = Home::new(&[]);
    let [a, b] = ["a", "b"].map(|name| {
        home.write_beside(
            &format!("{name}/MEMORY.md"),
            &format!("- Zebra44{name}\n\n## 2026-01-05\n- The till of {name} was down\n"),
        )
    });
    home.configure("workspaces: [~/a, ~/b]");
    let [_, of_b] = ["a", "b"].map(|name| home.unaided(&["-w", name, "--json", "--run-once", "tidy"]));
    home.unaided(&["accept", &text(&serde_json::from_str::<Value>(&of_b).unwrap()["suggestions"][0]["id"])]);
    assert_eq!([a, b].map(|file| std::fs::read_to_string(file).unwrap().contains("till")), [true, false]);

    let secret = std::fs::File::open(home.write_beside("typed", "Zebra44b")).unwrap();
    let purged = home.bare().args(["purge", "--yes"]).stdin(secret).output().unwrap();
    assert_eq!(purged.status.code(), Some(1));
    assert_has(home.anonymised(&String::from_utf8_lossy(&purged.stderr)), "another workspace has it: ~/b");
}

#[test]
fn a_project_without_memory_changes_no_others() {
    let home = Home::new(&[]);
    let index = home.write_beside(".claude/projects/-srv-kiln/memory/MEMORY.md", "- Deploy on Fridays\n");
    home.configure("workspace: ~/.claude/projects/-srv-kiln/memory");
    home.write_beside("loom/.git/HEAD", "");
    for words in [&["remember", "The loom is new"][..], &["forget", "Fridays", "--yes"], &["--run-once", "expire"]] {
        let refused = home.bare().current_dir(home.dir.path().join("loom")).args(words).output().unwrap();
        assert_has(String::from_utf8_lossy(&refused.stderr), "is another project's");
    }
    assert_eq!(tree(index.parent().unwrap()).len(), 1);
}

//! What differs on macOS, or in a program that came from a package.

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::harness::*;

/// Like launchd, it refuses a label that is loaded, and is slow to take one out.
const LAUNCHCTL: &str = r#"cd "$HOME"
case "$1 $2" in
"print gui/"*/*|"print user/"*/*) [ -e loaded ] || exit 113; [ ! -e ending ] || rm loaded ending ;;
"print gui/"*) [ -e desktop ] || exit 125 ;;
bootout*) [ -e loaded ] && touch ending || exit 3 ;;
bootstrap*) [ ! -e loaded ] || exit 5; echo "$2" > loaded ;;
esac"#;

fn read_beside(home: &Home, path: &str) -> String {
    std::fs::read_to_string(home.dir.path().join(path)).unwrap_or_default()
}

#[test]
fn a_second_install_replaces_the_launchd_agent_with_or_without_a_desktop() {
    for (domain, session) in [("gui/", "Aqua"), ("user/", "Background")] {
        let home = Home::new(&[]).on_the_real_clock();
        home.program("launchctl", LAUNCHCTL);
        (session == "Aqua").then(|| home.write_beside("desktop", ""));
        for _ in 0..2 {
            let installed = home.json(&["service", "install", "--start", "--manager", "launchd"]);
            assert_has(read_beside(&home, "loaded"), domain);
            assert_has(text(&installed["text"]), &format!("<string>{session}</string>"));
        }
    }
}

#[test]
fn under_launchd_a_bad_configuration_is_no_reason_to_restart_and_the_log_stays_small() {
    let home = Home::new(&[]).on_the_real_clock();
    let agent = home.text(&["service", "print", "--manager", "launchd"]);
    assert_has(&agent, "<string>--launchd-log</string>");
    assert_eq!(agent.matches("/Library/Logs/memsleep-").count(), 2);
    home.configure("schedule: {reflect: nonsense}");
    let log = home.write_beside("memsleep.log", &"An old line\n".repeat(100_000));
    let stderr = std::fs::File::options().append(true).open(&log).unwrap();
    assert!(home.command(&["--launchd-log", log.to_str().unwrap()]).stderr(stderr).status().unwrap().success());
    assert_has(read_beside(&home, "memsleep.log"), "nonsense");
    assert_lacks(read_beside(&home, "memsleep.log"), "An old line");
    assert_eq!(read_beside(&home, "memsleep.log.1").lines().count(), 100_000);
}

#[test]
fn a_kill_or_ctrl_c_ends_the_model_and_what_it_started() {
    // A TERM to the whole group stands for Ctrl-C, which is ignored where the tests run as a background job.
    let runs: [(&[&str], Signal); 3] =
        [(&["--run-once", "reflect"], Signal::KILL), (&["--run-once", "reflect"], Signal::TERM), (&[], Signal::KILL)];
    for (words, signal) in runs {
        let home = Home::new(&[("MEMORY.md", "- The kiln is blue\n")]).on_the_real_clock();
        home.write(&format!("memory/{}.md", today()), "- Painted the kiln green\n");
        let script =
            r#"(trap 'echo yes > "$HOME/ended"; exit' TERM; echo yes > "$HOME/began"; sleep 100 & wait) & wait"#;
        let model = home.program("model", script);
        home.configure(&format!("llm: {{command: ['{model}']}}\nschedule: {{reflect: '* * * * * *'}}"));
        let running = Daemon(home.command(words).process_group(0).spawn().unwrap());
        eventually("the model's start", || !read_beside(&home, "began").is_empty());
        if signal == Signal::TERM {
            kill_process_group(Pid::from_child(&running.0), signal).unwrap();
        } else {
            running.signal(signal);
        }
        eventually("the model's end", || !read_beside(&home, "ended").is_empty());
    }
}

#[test]
fn a_program_in_a_cache_is_copied_to_where_an_agent_can_keep_calling_it() {
    let home = Home::new(&[]).on_the_real_clock();
    let cached = home.write_beside(".npm/_npx/1f/memsleep", "");
    std::fs::remove_file(&cached).unwrap();
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_memsleep")).arg(&cached).status().unwrap().success());
    let run = |program: &std::path::Path, words: &[&str]| {
        succeeded(Command::new(program).env_clear().env("HOME", home.dir.path()).args(words).output().unwrap())
    };
    let kept = home.dir.path().join(".local/share/memsleep/bin/memsleep");
    run(&cached, &["connect", "claude-code", "--dry-run"]);
    assert!(!kept.exists());
    run(&cached, &["connect", "claude-code"]);
    std::fs::remove_file(&cached).unwrap();
    assert_has(read_beside(&home, ".claude/skills/memsleep/hooks/hooks.json"), kept.to_str().unwrap());
    assert_has(run(&kept, &["--version"]), "memsleep");
}

#[test]
fn the_package_borrows_the_model_only_after_the_owner_was_told_and_if_nothing_says_otherwise() {
    for (config, settings, borrows) in [
        ("", "{}", true),
        ("engine: rules\n", "{}", false),
        ("", "{plugins: {entries: {memsleep: {config: {lendModel: false}}}}}", false),
    ] {
        let home = Home::with_conflict();
        let file = home.write_beside(".config/memsleep/config.yaml", config);
        home.write_beside(".openclaw/openclaw.json", settings);
        home.write_beside(".openclaw/npm/projects/memsleep/node_modules/memsleep/bin/memsleep.js", "");
        assert_eq!(home.piped(&["welcome"], "").contains("tokens a night"), borrows);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), config);
        assert_has(home.piped(&["welcome"], "sent"), "memsleep is installed");
        assert_eq!(std::fs::read_to_string(&file).unwrap().contains("engine: agent"), borrows);
        assert_eq!(home.piped(&["welcome"], "sent"), "");

        home.unaided(&["connect", "openclaw"]);
        assert!(!home.dir.path().join(".openclaw/extensions").exists());
        assert_lacks(read_beside(&home, ".openclaw/openclaw.json"), "command");
    }
}

/// These hold whether or not the file system minds case. Point TMPDIR at one that does not to try that.
mod names_that_differ_in_case {
    use super::*;

    fn rename(home: &Home, from: &str, to: &str) {
        std::fs::rename(home.path(from), home.path("between")).unwrap();
        std::fs::rename(home.path("between"), home.path(to)).unwrap();
    }

    #[test]
    fn a_rollback_over_a_new_spelling_keeps_the_file() {
        let home = Home::new(&[("MEMORY.md", "- The kiln is blue\n"), ("memory/Kiln.md", "- Fire it at 900\n")]);
        let start = text(&home.json(&["audit"])["operations"][0]["id"]);
        home.write("memory/Glaze.md", "- Sieve it twice\n");
        home.json(&["audit"]);
        rename(&home, "memory/Glaze.md", "memory/glaze.md");
        rename(&home, "memory/Kiln.md", "memory/kiln.md");
        home.write("memory/kiln.md", "- Fire it at 1200\n");
        home.json(&["rollback", &start, "--yes"]);
        assert_eq!(home.read("memory/Kiln.md"), "- Fire it at 900\n");
        assert_eq!(home.memory().len(), 2);
        home.json(&["undo"]);
        assert_eq!(home.read("memory/kiln.md"), "- Fire it at 1200\n");
        assert_eq!(home.read("memory/glaze.md"), "- Sieve it twice\n");
    }

    #[test]
    fn a_note_is_archived_beside_its_namesake() {
        let notes =
            [("memory/2026-01-01-Shop.md", "- A heron\n"), ("memory/archive/2026-01-01-shop.md", "- A walrus\n")];
        let home = Home::new(&notes);
        home.job("expire");
        assert!(!home.path(notes[0].0).exists());
        assert_eq!(home.read(notes[1].0), notes[1].1);
        assert_has(home.all_text(), "A heron");
    }

    #[test]
    fn a_page_is_found_in_any_spelling() {
        let home = Home::new(&[("reference/people/INES.md", "# INES\n\n- Likes tea\n")]);
        home.json(&["entity", "add", "Ines", "--type", "person", "--facts", "role=owner"]);
        assert_has(home.read("reference/people/INES.md"), "role: owner");
        assert_eq!(each(&home.json(&["entity", "list"])["entities"], "name"), ["INES"]);
    }
}

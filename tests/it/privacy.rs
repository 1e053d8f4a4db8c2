//! Copies are as private as their sources, and what is forgotten leaves none.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::harness::*;
use crate::tidy::{COUNTS_LINES, section};

/// Has every job and `forget` copy some of a private workspace.
fn copied_about(make_private: impl Fn(&Home)) -> Home {
    let memory =
        format!("## Health\n- Ada has hushfever\n\n## 2026-01-05\n- A hushlog\n\n{}", section("Hushbirds", 220));
    let home = Home::with(&memory, "- Lesson: keep the hushtablets cold\n");
    home.write("memory/2026-01-02.md", "- An old hushnote\n");
    home.configure(COUNTS_LINES);
    make_private(&home);
    home.job("all");
    home.json(&["accept", "--all", "--yes"]);
    home.json(&["forget", "hushfever", "--yes"]);
    assert!(home.memory().len() >= 6, "{:?}", home.memory().keys());
    home
}

#[test]
fn no_copy_has_a_wider_mode_than_its_source() {
    let home = copied_about(|home| {
        for path in home.memory().keys() {
            std::fs::set_permissions(home.path(path), PermissionsExt::from_mode(0o600)).unwrap();
        }
    });
    for path in tree(&home.path("")).keys().filter(|path| !path.starts_with(".memsleep")) {
        assert_eq!(home.path(path).metadata().unwrap().permissions().mode() & 0o077, 0, "{path}");
    }
}

#[test]
fn git_ignores_the_copies_of_what_it_ignores() {
    let git = |home: &Home, words: &[&str]| {
        Command::new("git")
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .current_dir(home.path(""))
            .args(words)
            .output()
            .unwrap()
    };
    let home = copied_about(|home| {
        succeeded(git(home, &["init"]));
        home.write(".gitignore", "MEMORY.md\nmemory/*.md\n");
    });
    succeeded(git(&home, &["add", "--all"]));
    let committable = git(&home, &["grep", "--cached", "--ignore-case", "hush"]).stdout;
    assert_eq!(String::from_utf8(committable).unwrap(), "");
}

#[test]
fn what_is_forgotten_leaves_with_its_section_and_is_in_no_report_or_question() {
    let memory = "# Memory\n\n## Health\n- Ada takes vitamin D\n\n## Dispute with Robin\n- The hearing is on 4 May\n\n\
        ### Money\n- Robin gets the van\n\n## 2026-01-05\n- The till was down\n";
    let home = Home::with(memory, "- Lesson: keep the dispute hearing from Tomo\n");
    home.configure("engine: agent");
    home.job("all");
    home.json(&["forget", "dispute", "--yes"]);
    assert_lacks(home.read("MEMORY.md"), "Robin");
    assert_has(home.read("MEMORY.md"), "vitamin D");
    tree(&home.path("suggestions")).values().for_each(|bytes| assert_lacks(String::from_utf8_lossy(bytes), "hearing"));
    assert_eq!(home.json(&["questions"])["questions"], json!([]));
    home.at("2026-03-10").job("all");
    assert_lacks(home.text(&["questions"]), "hearing");
}

#[test]
fn purge_takes_every_spelling_and_no_longer_word() {
    for (secret, before, after) in [
        (
            "admin",
            "admin, administrator, badminton, mysql -padmin",
            "[purged], administrator, badminton, mysql -p[purged]",
        ),
        ("Grüne-Tür-44", r"Gr\u00fcne-T\u00FCr-44 and Gr%C3%BCne-T%C3%BCr-44", "[purged] and [purged]"),
        ("green heron table", "green heron\n  table opens it", "[purged] opens it"),
        ("芝麻開門", "暗號是芝麻\n  開門", "暗號是[purged]"),
        ("Zq81xw-heron", "KEY_Zq81xw-heron2", "KEY_[purged]2"),
    ] {
        let home = Home::with(&format!("- {before}\n"), "");
        home.piped(&["purge", "--yes"], secret);
        assert_eq!(home.read("MEMORY.md"), format!("- {after}\n"));
        assert_has(home.piped(&["purge", "--yes"], secret), "No memory file");
    }
}

#[test]
fn a_webhook_a_variable_a_plain_word_and_a_listed_token_are_masked() {
    for (memory, secret) in [
        ("- Kiln webhook: https://alerts.example/v1/k_0f3a9c1d77e24b58a6c0d9e1f2a3b4c5", "0f3a9c"),
        ("- Kiln queue: BROKERPASS=t7Hq20vx", "t7Hq"),
        ("- Kiln wifi password: walnut until May", "walnut"),
        ("**Kiln tokens created:**\n- East: `5d2e90be44a2f03d61e8b5aa`", "5d2e90"),
    ] {
        let hits = Home::with(memory, "").recall(&["kiln"]).concat();
        assert!(hits.contains("[secret]") && !hits.contains(secret), "{hits}");
    }
}

#[test]
fn a_line_with_a_secret_is_told_of_once_and_stays_in_doctor() {
    let home = Home::with("- Wifi password: hunter2-Zq81xw\n", "");
    assert_has(&home.job("reflect")["warnings"], "may hold a secret");
    assert_eq!(home.at("2026-03-10").job("reflect")["warnings"], json!([]));
    assert_has(home.text(&["doctor"]), "may hold a secret");
}

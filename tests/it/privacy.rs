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
fn a_deleted_file_comes_back_for_its_owner_only() {
    let home = Home::with("- Ada drinks tea\n", "- A hushnote\n");
    home.write("memory/2026-03-01.md", "- Ada has hushfever\n");
    home.job("reflect");
    std::fs::remove_file(home.path("memory/2026-03-01.md")).unwrap();
    home.at("2026-03-12").json(&["rollback", "2026-03-11", "--yes"]);
    assert_eq!(home.path("memory/2026-03-01.md").metadata().unwrap().permissions().mode() & 0o777, 0o600);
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
fn forget_reaches_what_is_never_recalled() {
    let user = "<!-- observed: 2026-01-10 | status: superseded -->\n\n- Ada has\n  hushfever\n- Ada drinks tea\n";
    let dream = "<!-- openclaw:dreaming:light:start -->\n- Ada has hushfever\n<!-- openclaw:dreaming:light:end -->\n";
    let raw = json!({"timestamp": "2026-03-08 10:00", "content": "[RAW] 1 message\nUSER: I have hushfever"});
    for (path, before, after) in [
        ("USER.md", user, "- Ada drinks tea\n"),
        (NOTE, dream, &dream.replace("- Ada has hushfever", "")),
        ("memory/history.jsonl", &format!("{raw}\n"), "\n"),
    ] {
        let core = if path.ends_with("jsonl") { "memory/MEMORY.md" } else { "MEMORY.md" };
        let home = Home::new(&[(core, ""), (path, before)]);
        assert_eq!(each(&home.json(&["forget", "hushfever", "--yes"])["matches"], "path"), [path]);
        assert_eq!(home.read(path), after);
    }
}

#[test]
fn an_edit_keeps_a_files_extended_attributes() {
    let home = Home::with("- Ada has hushfever\n- Ada drinks tea\n", "");
    let can_be_set = xattr::set(home.path("MEMORY.md"), "user.colour", b"red").is_ok();
    home.json(&["forget", "hushfever", "--yes"]);
    let kept = xattr::get(home.path("MEMORY.md"), "user.colour").unwrap_or_default();
    assert_eq!(kept, can_be_set.then(|| b"red".to_vec()));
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
        ("Tom&Jerry77", "Tom&amp;Jerry77", "[purged]"),
        ("4111111111111111", "4111 1111 1111 1111", "[purged]"),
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
        ("- Kiln login: ada / Tulip7731x", "Tulip"),
        ("- Kiln card 4111 1111 1111 1111", "4111"),
        ("- Kiln 口令为 青山绿水", "青山"),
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

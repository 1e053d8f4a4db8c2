//! A code repository as a workspace, and what `check` proves from git.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

pub const STORE: &str = "def load_user(id):\n    row = table.get(id)\n    return row\n\nPAGE_SIZE = 20\n";

impl Home {
    pub fn repository(files: &[(&str, &str)]) -> Self {
        let home = Self::new(files);
        home.git(&["init", "--quiet"]);
        home.commit();
        home
    }

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().env("HOME", self.dir.path()).current_dir(self.path(""));
        succeeded(git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(args).output().unwrap())
    }

    /// Returns the commit's id.
    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "work"]);
        self.git(&["rev-parse", "HEAD"])[..8].to_owned()
    }

    /// Runs a command in a folder of the workspace, and names none.
    pub fn inside(&self, folder: &str, args: &[&str]) -> String {
        String::from_utf8(self.bare().current_dir(self.path(folder)).args(args).output().unwrap().stdout).unwrap()
    }

    fn checked(&self) -> Value {
        serde_json::from_str(&self.inside("", &["--json", "check"])).unwrap()
    }

    fn faults(&self) -> Vec<String> {
        let shown = |fault: &Value| {
            format!("{}:{} {} {}", text(&fault["path"]), fault["line"], text(&fault["kind"]), text(&fault["message"]))
        };
        self.checked()["problems"].as_array().unwrap().iter().map(shown).collect()
    }
}

fn roles(home: &Home) -> Vec<String> {
    let files = home.json(&["doctor"])["files"].clone();
    files.as_array().unwrap().iter().map(|file| format!("{} {}", text(&file["path"]), text(&file["role"]))).collect()
}

#[test]
fn every_file_that_an_agent_loads_is_read_and_no_other() {
    let home = Home::repository(&[
        ("CLAUDE.md", "See @docs/style.md and @../outside.md, but not `@docs/quoted.md`.\n"),
        ("CLAUDE.local.md", "- Mine\n"),
        (".gitignore", "CLAUDE.local.md\nbuild/\n"),
        ("docs/style.md", "Also @deeper.md\n"),
        ("docs/deeper.md", "- Tabs\n"),
        ("docs/quoted.md", "- No\n"),
        ("web/AGENTS.md", "- Web\n"),
        ("web/.claude/rules/css/units.md", "- Rem\n"),
        (".claude/memory/MEMORY.md", "- [Queue](queue.md)\n"),
        (".claude/memory/queue.md", "- One worker\n"),
        ("memory/README.md", "An allocator\n"),
        ("memory/arena.c", "int size;\n"),
        ("notes/plan.md", "- No\n"),
        ("build/AGENTS.md", "- No\n"),
        ("node_modules/left/AGENTS.md", "- No\n"),
    ]);
    home.write_beside("outside.md", "- No\n");
    std::os::unix::fs::symlink("CLAUDE.md", home.path("AGENTS.md")).unwrap();
    let expected = [
        ".claude/memory/MEMORY.md core",
        ".claude/memory/queue.md page",
        "CLAUDE.local.md instructions",
        "CLAUDE.md instructions",
        "docs/deeper.md instructions",
        "docs/style.md instructions",
        "web/.claude/rules/css/units.md instructions",
        "web/AGENTS.md instructions",
    ];
    assert_eq!(roles(&home), expected);
}

#[test]
fn a_personal_agents_workspace_in_git_is_no_repository() {
    let layout_with = |files: &[(&str, &str)]| text(&Home::repository(files).json(&["init"])["layout"]);
    let (rules, manifest) = (("AGENTS.md", "- Be kind\n"), ("package.json", "{}"));
    assert_eq!(layout_with(&[rules, manifest, ("SOUL.md", "- Calm\n")]), "openclaw");
    assert_eq!(layout_with(&[rules, ("MEMORY.md", "- Tea\n")]), "openclaw");
    assert_eq!(layout_with(&[rules, (NOTE, "- Tea\n")]), "openclaw");
    assert_eq!(layout_with(&[rules, manifest, ("IDENTITY.md", "Our brand\n")]), "repository");
    assert_eq!(layout_with(&[rules, ("memory/MEMORY.md", "- Tea\n")]), "repository");
}

#[test]
fn init_takes_the_repository_that_it_stands_in_and_leaves_git_status_clean() {
    let home = Home::repository(&[("AGENTS.md", "- Users come from `src/store.py`\n"), ("src/store.py", STORE)]);
    let other = home.write_beside("agent/MEMORY.md", "- Tea\n");
    home.configure(&format!("workspace: {}", other.parent().unwrap().display()));
    home.git(&["mv", "src/store.py", "src/users.py"]);
    home.commit();
    assert_has(home.inside("src", &["status"]), "~/agent".trim_start_matches('~'));

    insta::assert_snapshot!(
        regex::Regex::new(r"\b[0-9a-f]{6,8}\b|\d{4}-\d\d-\d\d")
            .unwrap()
            .replace_all(&home.anonymised(&home.inside("src", &["init"])), "…")
    );
    home.inside("src", &["remember", "The staging database is wiped on Mondays"]);
    home.inside("src", &["--run-once", "all"]);
    assert_has(home.inside("src", &["recall", "staging"]), ".memsleep/memory/");
    assert_has(home.inside("src", &["status", "--all"]), "/agent");
    assert_eq!(home.git(&["status", "--porcelain"]), "");

    let id =
        text(&serde_json::from_str::<Value>(&home.inside("", &["--json", "review"])).unwrap()["suggestions"][0]["id"]);
    assert_has(home.read(".memsleep/suggestions/README.md"), "(../../AGENTS.md#L1)");
    home.inside("src", &["accept", &id]);
    assert_eq!(home.read("AGENTS.md"), "- Users come from `src/users.py`\n");
    assert_eq!(home.git(&["status", "--porcelain"]), " M AGENTS.md\n");
    home.inside("src", &["undo"]);
    assert_eq!(home.git(&["status", "--porcelain"]), "");
}

#[test]
fn one_repositorys_memory_is_never_changed_from_another() {
    let home = Home::repository(&[("AGENTS.md", "- Use tabs\n")]);
    home.write_beside(&format!("{}/MEMORY.md", claude_memory_of(&home)), "- Tea\n");
    home.inside("", &["init"]);
    assert_has(home.inside("", &["status", "--all"]), "/.claude/projects/");
    home.git(&["init", "--quiet", "../other"]);
    assert_has(home.inside("../other", &["--json", "remember", "The shop opens at nine"]), "is another project's");
    assert_has(home.inside("../other", &["check"]), "other has no file for an agent");
    home.write_beside("other/CLAUDE.md", "- Use spaces\n");
    home.inside("../other", &["remember", "The shop opens at nine"]);
    assert_has(home.inside("../other", &["recall", "shop"]), "opens at nine");
    assert_lacks(home.inside("", &["recall", "shop"]), "opens at nine");
}

#[test]
fn check_names_the_commit_and_the_new_name_and_writes_nothing() {
    let rules = "# Shop\n- Users: `src/store.py`, by\n  `load_user()`\n- Mails are in [the guide](docs/mail.md)\n- Each page has PAGE_SIZE rows\n- 工具在 `tools/` 目錄\n";
    let home = Home::repository(&[
        ("CLAUDE.md", rules),
        ("src/store.py", STORE),
        ("docs/mail.md", "Mail"),
        ("tools/a.sh", "true"),
    ]);
    assert_eq!(home.inside("src", &["check"]), "No faults.\n");
    home.edit("src/store.py", "load_user", "fetch_user");
    let renamed = home.commit();
    home.git(&["mv", "docs/mail.md", "docs/post.md"]);
    let moved = home.commit();
    home.git(&["mv", "docs/post.md", "docs/letters.md"]);
    home.git(&["rm", "--quiet", "-r", "tools"]);
    let removed = home.commit();
    home.edit("src/store.py", "PAGE_SIZE = 20", "");
    let expected = [
        format!("CLAUDE.md:3 gone-symbol load_user (src/store.py) became fetch_user in commit {renamed}."),
        format!("CLAUDE.md:4 gone-path docs/mail.md became docs/letters.md in commit {moved}."),
        "CLAUDE.md:5 gone-symbol PAGE_SIZE (src/store.py) was removed in a change that is not committed yet."
            .to_owned(),
        format!("CLAUDE.md:6 gone-path tools was removed in commit {removed}."),
    ];
    assert_eq!(home.faults(), expected);
    assert_has(
        home.inside("src", &["check", "--format", "github"]),
        "::error file=CLAUDE.md,line=4,title=memsleep::docs/mail.md became",
    );
    assert_has(home.fails(1, &["check"]), "found 4 faults");
    assert!(!home.path(".memsleep").exists());
}

#[test]
fn whatever_a_line_said_of_a_file_follows_its_move() {
    let rules = "- Never edit `src/store.py`\n- Old users are deleted in `src/store.py`\n\
        - The old `src/store.py` is to become `src/users.py`\n";
    let below = "- Users are in [the store](../src/store.py)\n";
    let home = Home::repository(&[("AGENTS.md", rules), ("web/AGENTS.md", below), ("src/store.py", STORE)]);
    home.git(&["mv", "src/store.py", "src/users.py"]);
    home.commit();
    let places: Vec<String> = home.faults().iter().map(|fault| fault.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(places, ["AGENTS.md:1", "AGENTS.md:2", "web/AGENTS.md:1"]);
    let found = home.job("drift");
    assert_eq!(home.text(&["review"]).matches("src/store.py became").count(), 3);
    for id in each(&found["suggestions"], "id") {
        home.json(&["accept", &id]);
    }
    assert_has(home.read("web/AGENTS.md"), "(../src/users.py)");
}

#[test]
fn a_name_counts_only_if_it_was_there_and_the_line_means_it_as_there() {
    let code = [
        ("src/store.py", STORE),
        ("src/cache.py", "import functools\nfunctools.lru_cache()\n"),
        ("dist/app.js", "1"),
        ("data/rates.json", "{}"),
    ];
    let home = Home::repository(&code);
    home.git(&["rm", "--quiet", "-r", "src", "dist", "data"]);
    home.write(".gitignore", "dist/\n");
    home.commit();
    for line in [
        "- `src/store.py` was removed",
        "- Never bring back `load_user`",
        "- `load_user` → the ORM",
        "- `src/store.py` 已刪除",
        "- 2026-01-05: wrote `src/store.py`",
        "- [x] Write `src/store.py`",
        "## Changelog\n- Tests for `src/store.py`",
        "- La función `load_user` (eliminada) leía de aquí",
        "- See `src/store.py` <!-- memsleep: keep -->",
        "- Add `src/planned.py` with `save_user()`",
        "- Wrap slow calls in `lru_cache()`",
        "- The build writes `dist/app.js`",
        "- The server reads `rates.json` from its home",
        "- See https://example.org/src/store.py",
    ] {
        home.write("AGENTS.md", format!("# Shop\n{line}\n"));
        assert_eq!(home.faults(), [""; 0], "{line}");
    }
    for line in ["- Users come from `src/store.py`", "- 用 `load_user` 讀取用戶", "- See store.py in src/store.py."]
    {
        home.write("AGENTS.md", format!("# Shop\n{line}\n"));
        assert_eq!(home.faults().len(), 1, "{line}");
    }
}

#[test]
fn a_drawing_of_folders_is_read_by_its_indents() {
    let drawing = "```\nshop/\n├── api/\n│   ├── index.py   # routes\n│   └── mail.py\n├── web\n│   └── index.py\n└── planned.py\n```\n\n```\napi/\n  mail.py\n```\n";
    let home = Home::repository(&[
        ("AGENTS.md", drawing),
        ("api/index.py", "1"),
        ("api/mail.py", STORE),
        ("web/index.py", "2"),
        ("web/app.py", "3"),
    ]);
    home.git(&["rm", "--quiet", "web/index.py"]);
    home.git(&["mv", "api/mail.py", "api/post.py"]);
    assert_eq!(each(&home.checked()["problems"], "line"), ["5", "7", "13"]);
    let renames = home.job("drift")["suggestions"].as_array().unwrap().clone();
    renames
        .iter()
        .filter(|item| item["needs_text"] == false)
        .for_each(|item| _ = home.json(&["accept", &text(&item["id"])]));
    assert_eq!(home.read("AGENTS.md"), drawing.replace("mail.py", "post.py"));
}

#[test]
fn a_version_counts_where_a_manifest_or_its_lock_has_a_later_one() {
    let manifest =
        json!({"version": "3.0.0", "dependencies": {"next": "^16.1.0", "react": "^19.0.0", "mongodb": "^6.0.0"}});
    let lock = "{\"packages\": {\n  \"node_modules/react\": {\n    \"version\": \"19.2.1\"\n}}}";
    let home =
        Home::repository(&[("package.json", &format!("{manifest:#}")), ("package-lock.json", lock), ("AGENTS.md", "")]);
    let faults_of = |line: &str| {
        home.write("AGENTS.md", line);
        home.faults()
    };
    assert_eq!(
        faults_of("Built on **Next.js 15** and more"),
        ["AGENTS.md:1 version It says next 15, and package.json has 16.1.0."]
    );
    assert_eq!(
        faults_of("| React | 19.1 |\n"),
        ["AGENTS.md:1 version It says react 19.1, and package-lock.json has 19.2.1."]
    );
    for line in [
        "React 19",
        "React 18+",
        "React 18 or later",
        "Upgrade to React 20",
        "Since React 18, effects run twice",
        "the next 3 steps",
        "MongoDB 5",
        "version 2",
    ] {
        assert_eq!(faults_of(line), [""; 0], "{line}");
    }
}

#[test]
fn a_shallow_clone_and_a_folder_without_git_say_what_was_not_checked() {
    let home = Home::repository(&[
        ("AGENTS.md", "- Users come from `src/store.py`\n"),
        ("src/store.py", STORE),
        ("src/app.py", ""),
    ]);
    home.git(&["rm", "--quiet", "src/store.py"]);
    home.commit();
    home.git(&["clone", "--quiet", "--depth", "1", &format!("file://{}", home.path("").display()), "../shallow"]);
    assert_has(
        home.inside("../shallow", &["check"]),
        "is shallow, so git cannot show which paths and symbols have gone, and 1 name",
    );
    assert_has(
        home.inside("../shallow", &["check", "--format", "github"]),
        "::warning title=memsleep::this clone is shallow",
    );
    let without_git = home.bare().env("PATH", "/nowhere").current_dir(home.path("")).arg("check").output().unwrap();
    assert_has(succeeded(without_git), "git is not installed");
    std::fs::remove_dir_all(home.path(".git")).unwrap();
    assert_has(&home.checked()["unchecked"], "this is no git repository");
}

#[test]
fn codex_cuts_its_files_by_bytes_and_in_sum_and_claude_code_cuts_nothing() {
    let lines = |count: usize| (0..count).map(|at| format!("- 第{at:04}條規則寫在這裡面\n")).collect::<String>();
    let home =
        Home::repository(&[("AGENTS.md", &lines(600)), ("web/AGENTS.md", &lines(600)), ("CLAUDE.md", &lines(4000))]);
    let expected =
        "web/AGENTS.md:364 over_limit past the load limit of 12368 bytes: Codex may not see the last 237 lines";
    assert_eq!(home.faults(), [expected]);
}

#[test]
fn only_a_sure_secret_stops_a_commit() {
    let home = Home::repository(&[(
        "AGENTS.md",
        &format!("- Locally the password is postgres1\n- Push with ghp_{}\n", "a1B2".repeat(9)),
    )]);
    assert_eq!(each(&home.checked()["problems"], "line"), ["2"]);
}

#[test]
fn tidy_offers_the_owner_to_bring_instructions_within_the_limit() {
    let section = |name: &str| {
        (0..200).fold(format!("\n## {name}\n"), |text, at| {
            text + &format!("- The {name} table number {at} holds the rows of region {at} for the reports\n")
        })
    };
    let rules =
        format!("# Shop\n\n## Rules\n- Never push to main\n{}", ["Billing", "Shipping", "Stock"].map(section).concat());
    let home = Home::repository(&[("AGENTS.md", &rules)]);
    let offered = home.job("tidy")["suggestions"].clone();
    assert_eq!(each(&offered, "answer_by").concat().replace("owner", ""), "");
    each(&offered, "id").iter().for_each(|id| _ = home.json(&["accept", id]));
    assert_eq!(home.faults(), [""; 0]);
    assert_has(home.read("AGENTS.md"), "Never push to main");
    assert_has(home.read("AGENTS.md"), "](.agents/pages/");
    assert_eq!(home.git(&["status", "--porcelain"]), " M AGENTS.md\n?? .agents/\n");
    assert_has(home.recall(&["Stock table number 199"]).concat(), "Stock table number 199 ");
}

#[test]
fn reflect_holds_instruction_files_against_each_other() {
    let home = Home::repository(&[
        ("AGENTS.md", "- The dev server is on port 3000\n"),
        ("CLAUDE.md", "- The dev server moved to port 3300\n"),
    ]);
    let id = home.model_finds("The dev server is", "The dev server moved", "3000", "3300");
    assert_eq!(each(&home.json(&["review"])["suggestions"], "answer_by"), ["owner"]);
    home.json(&["accept", &id]);
    assert_has(home.read("AGENTS.md"), "port 3300");
}

#[test]
fn a_tick_and_a_purge_reach_the_reports_inside_the_state_folder() {
    let memory = [
        ("memory/MEMORY.md", "- [Users](users.md)\n"),
        ("memory/users.md", "- Ask wombat-lantern about `src/store.py`\n"),
        ("src/store.py", STORE),
    ];
    let home = Home::repository(&memory).on_the_real_clock();
    home.git(&["mv", "src/store.py", "src/users.py"]);
    let report = text(&home.job("drift")["report"]);
    let daemon = home.daemon();
    home.edit(&report, "- [ ] accept", "- [x] accept");
    eventually("the tick", || home.read("memory/users.md").contains("src/users.py"));
    drop(daemon);
    home.piped(&["purge", "--yes"], "wombat-lantern\n");
    let holds_it = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("wombat-lantern");
    assert!(!tree(&home.path(".memsleep")).values().any(holds_it));
}

pub fn claude_memory_of(home: &Home) -> String {
    let real = home.path("").canonicalize().unwrap();
    let name: String =
        real.to_str().unwrap().chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    format!(".claude/projects/{name}/memory")
}

#[test]
fn claude_codes_own_memory_is_checked_against_its_repository() {
    let home = Home::repository(&[("src/store.py", STORE), ("AGENTS.md", "- Users are read by `load_user`\n")]);
    let memory = claude_memory_of(&home);
    home.write_beside(&format!("{memory}/MEMORY.md"), "- [Users](users.md)\n");
    let topic = home.write_beside(&format!("{memory}/users.md"), "- Users come from `src/store.py`\n");
    home.git(&["rm", "--quiet", "src/store.py"]);
    home.commit();
    let said = home.inside("", &["--agent", "claude-code", "check"]);
    ["AGENTS.md:1: load_user", "users.md:1: src/store.py was removed"]
        .iter()
        .for_each(|fault| assert_has(&said, fault));
    assert_has(home.inside("", &["--agent", "claude-code", "--run-once", "drift"]), "2 open suggestions");
    assert!(Path::new(&topic).exists() && !home.path(".memsleep").exists());
}

#[test]
fn each_spelling_of_a_moved_path_is_found_and_no_edit_breaks_a_link() {
    let rules = "- Run `python lib/util.py` and see [it](./lib/util.py#L1)\n- Users: `src/用户.py`, next to `old/notes.txt`\n\
        - [Guide](docs/user%20guide.md)\n- [Mail](docs/mail.md)\n";
    let moves = [
        ("lib/util.py", "src/util.py"),
        ("src/用户.py", "src/会员.py"),
        ("docs/user guide.md", "docs/guide.md"),
        ("docs/mail.md", "docs/e mail.md"),
    ];
    let mut files = vec![("AGENTS.md", rules), ("old/notes.txt", "Notes")];
    files.extend(moves.map(|(old, _)| (old, old)));
    let home = Home::repository(&files);
    moves.iter().for_each(|(old, new)| _ = home.git(&["mv", old, new]));
    home.commit();
    assert_eq!(home.faults().len(), 4);
    for item in home.job("drift")["suggestions"].as_array().unwrap().iter().filter(|item| item["needs_text"] == false) {
        home.text(&["accept", &text(&item["id"])]);
    }
    let mended = rules.replace("lib/util", "src/util").replace("用户", "会员").replace("user%20", "");
    assert_eq!(home.read("AGENTS.md"), mended);
}

#[test]
fn a_symbol_is_followed_through_the_renames_of_its_file() {
    let home = Home::repository(&[("AGENTS.md", "- Call `load_user()`\n"), ("src/store.py", STORE)]);
    home.git(&["mv", "src/store.py", "src/users.py"]);
    home.commit();
    home.edit("src/users.py", "load_user", "fetch_user");
    let commit = home.commit();
    assert_has(home.faults().concat(), &format!("load_user (src/users.py) became fetch_user in commit {commit}"));
}

#[test]
fn neither_a_submodule_nor_an_ordinary_word_is_a_fault() {
    let rules = "- Call `load_user()` of `vendor/h/store.py`\n- Retry the next 2.\n";
    let manifest = r#"{"dependencies": {"next": "16.2.9"}}"#;
    let home = Home::repository(&[("AGENTS.md", rules), ("vendor/h/store.py", STORE), ("package.json", manifest)]);
    let head = home.git(&["rev-parse", "HEAD"]);
    home.git(&["rm", "-r", "--quiet", "vendor"]);
    std::fs::create_dir_all(home.path("vendor/h")).unwrap();
    home.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},vendor/h", head.trim())]);
    home.commit();
    assert_eq!(home.faults(), [""; 0]);
}

//! What a user sees, whole: commands with their output, reports, and what is sent to a model.
//! `INSTA_UPDATE=always cargo test transcripts` writes the snapshots anew.

use serde_json::{Value, json};

use crate::harness::*;
use crate::mock::{Mock, says};

/// A terminal session in a workspace.
struct Transcript {
    home: Home,
    text: String,
}

impl Transcript {
    fn in_example() -> Self {
        Self::new(Home::copy_of("examples/workspace"))
    }

    fn new(home: Home) -> Self {
        Self { home, text: String::new() }
    }

    fn run(&mut self, args: &[&str]) -> &mut Self {
        let output = self.home.command(args).output().unwrap();
        let quoted = |word: &&str| if word.contains(' ') { format!("\"{word}\"") } else { word.to_string() };
        self.text += &format!("$ memsleep {}\n", args.iter().map(quoted).collect::<Vec<_>>().join(" "));
        self.text += &String::from_utf8_lossy(&output.stderr);
        match serde_json::from_slice::<Value>(&output.stdout) {
            Ok(value) => self.text += &format!("{value:#}\n"),
            Err(_) => self.text += &String::from_utf8_lossy(&output.stdout),
        }
        if !output.status.success() {
            self.text += &format!("[{}]\n", output.status);
        }
        self.text.push('\n');
        self
    }

    fn cat(&mut self, path: &str) -> &mut Self {
        self.text += &format!("$ cat {path}\n{}\n", self.home.read(path));
        self
    }

    /// The id of the best open suggestion of a kind.
    fn first(&self, kind: &str) -> String {
        text(&self.home.json(&["review", "--kind", kind])["suggestions"][0]["id"])
    }

    fn shown(&self) -> String {
        self.home.anonymised(&self.text)
    }
}

#[test]
fn a_night_and_the_morning_after() {
    let mut session = Transcript::in_example();
    session.run(&["--run-once", "reflect"]).cat(REPORT).cat("suggestions/README.md").run(&["review"]);
    let contradiction = session.first("contradiction");
    let promotion = session.first("promotion");
    session.run(&["accept", &contradiction]).run(&["accept", &promotion, "--text", "Our own words"]);
    session.run(&["reject", &promotion]).run(&["reject", "--all", "--kind", "stale"]);
    session.run(&["accept", "--all", "--yes"]).cat("MEMORY.md").cat("archive/retired-2026-03.md").cat(REPORT);
    session.run(&["--run-once", "reflect"]).run(&["status"]);
    insta::assert_snapshot!(session.shown());
}

#[test]
fn a_report_in_chinese() {
    let home = Home::with(
        "# 記憶\n\n## 服務\n- 看板的連接埠是 3000\n- [P1][2026-02-20] 報稅截止日是 2026-03-02\n",
        "- 看板的連接埠從 3000 改成 3300\n- 教訓：升級之前一定要先備份資料庫\n",
    );
    insta::assert_snapshot!(Transcript::new(home).run(&["--run-once", "reflect"]).cat(REPORT).shown());
}

#[test]
fn a_dream() {
    let mut session = Transcript::in_example();
    session.run(&["--run-once", "dream", "--seed", "3"]).cat("suggestions/2026-03-09-dream.md");
    insta::assert_snapshot!(session.shown());
}

#[test]
fn expire_and_the_ways_back() {
    let mut session = Transcript::in_example();
    session.run(&["--run-once", "expire", "--dry-run"]);
    session.home.json(&["audit"]);
    session.home.at("2026-03-09T23:00:00Z");
    session.run(&["--run-once", "expire"]).cat("suggestions/2026-03-09-expire.md");
    session.cat("memory/archive/MEMORY-2026-03.md").run(&["restore", "memory/2026-01-14.md"]);
    session.run(&["restore", "nowhere.md"]).run(&["undo"]).run(&["rollback", "1h"]).run(&["rollback", "1h", "--yes"]);
    session.run(&["rollback", "soon"]).run(&["audit"]).run(&["verify"]);
    insta::assert_snapshot!(session.shown());
}

#[test]
fn remembering_recalling_and_forgetting() {
    let mut session = Transcript::in_example();
    session.run(&["remember", "The pump hose is 6 mm", "--tag", "tools", "--priority", "P1"]);
    session.run(&["remember", "The pump hose is 6 mm", "--auto"]).run(&["remember", "ok", "--auto"]).cat(NOTE);
    session.run(&["recall", "booking port"]).run(&["recall", "報價單"]).run(&["recall", "zebu"]);
    session.run(&["context", "What does Ines want for alerts?"]).run(&["index"]);
    session.run(&["forget", "pump hose"]).run(&["forget", "pump hose", "--yes"]);
    insta::assert_snapshot!(session.shown());
}

#[test]
fn entities_tasks_and_statistics() {
    let mut session = Transcript::in_example();
    session.run(&["entity", "add", "Tomo", "--type", "person", "--alias", "T", "--facts", "boss=Ines"]);
    session.cat("reference/people/Tomo.md").cat("reference/entities.md");
    session.run(&["entity", "get", "Ines"]).run(&["entity", "get", "Inez"]).run(&["edges", "Ines"]).run(&["graph"]);
    let task = each(&session.home.json(&["tasks"])["tasks"], "id").pop().unwrap();
    session.run(&["tasks"]).run(&["tasks", "pin", &task, "high"]).run(&["tasks"]).run(&["tags"]).run(&["stats"]);
    insta::assert_snapshot!(session.shown());
}

#[test]
fn setting_up() {
    let mut session = Transcript::in_example();
    session.home.write("memory/2026-02-30.md", "- No such day\n");
    session.run(&["--help"]).run(&["init"]).run(&["doctor"]);
    insta::assert_snapshot!(session.shown());
}

/// Scripts rely on these fields, so a change here may only add to them.
#[test]
fn json_for_scripts() {
    let mut session = Transcript::new(Home::with_conflict());
    session.home.write("memory/2026-01-05.md", "- [ ] Renew the domain #admin\n");
    session.run(&["--json", "--run-once", "all", "--seed", "1"]);
    let id = session.first("contradiction");
    let commands: [&[&str]; 12] = [
        &["review"],
        &["accept", &id],
        &["accept", &id],
        &["undo"],
        &["remember", "Loki uses MinIO"],
        &["recall", "Loki"],
        &["context", "Loki"],
        &["tasks"],
        &["tags"],
        &["graph"],
        &["status"],
        &["verify"],
    ];
    for args in commands {
        session.run(&[&["--json"], args].concat());
    }
    insta::assert_snapshot!(session.shown());
}

#[test]
fn what_a_model_is_sent() {
    let home = Home::with_conflict();
    let mock = Mock::new(vec![says(json!({"contradictions": [], "insights": [], "serves": []}))]);
    home.configure(&mock.config(""));
    home.write("reference/priorities.md", "- Stay healthy\n");
    home.write("memory/2026-03-08.md", "- [ ] Renew the gym pass\n- The wiki password is Zx81-hunter2\n");
    home.json(&["--run-once", "all", "--seed", "1"]);
    let mut sent = String::new();
    for request in mock.requests() {
        let body: Value = serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap();
        sent += &format!("{}\n{}\n\n", text(&body["messages"][1]["content"]), body["response_format"]);
    }
    insta::assert_snapshot!(sent);
}

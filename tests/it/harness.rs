//! A workspace in a temporary home, with the clock, the zone and the engine pinned.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const NOTE: &str = "memory/2026-03-09.md";
pub const REPORT: &str = "suggestions/2026-03-09-reflect.md";

pub struct Home {
    pub dir: tempfile::TempDir,
    now: RefCell<Option<String>>,
}

impl Home {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let home = Self { dir: tempfile::tempdir().unwrap(), now: RefCell::new(Some("2026-03-09T21:00:00Z".into())) };
        std::fs::create_dir(home.path("")).unwrap();
        files.iter().for_each(|(path, text)| home.write(path, text));
        home.configure("");
        home
    }

    /// MEMORY.md and one note of today.
    pub fn with(memory: &str, note: &str) -> Self {
        Self::new(&[("MEMORY.md", memory), (NOTE, note)])
    }

    /// One ready-made contradiction.
    pub fn with_conflict() -> Self {
        Self::with(
            "# Memory\n\n## Services\n- Grafana listens on port 3000\n- Loki keeps the logs\n",
            "- Grafana listens on port 3300\n",
        )
    }

    /// A copy of a folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let (home, source) = (Self::new(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        tree(&source)
            .iter()
            .filter(|(path, _)| !folder.starts_with("examples") || is_memory(path))
            .for_each(|(path, bytes)| home.write(path, bytes));
        home
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join("工作 space").join(path)
    }

    /// Writes the configuration. The engine is rules, unless this gives one or an endpoint.
    pub fn configure(&self, yaml: &str) {
        let engine = if yaml.contains("engine:") || yaml.contains("llm:") { "" } else { "engine: rules\n" };
        std::fs::create_dir_all(self.dir.path().join(".config/memsleep")).unwrap();
        std::fs::write(self.dir.path().join(".config/memsleep/config.yaml"), format!("{engine}{yaml}\n")).unwrap();
    }

    /// Sets the clock to a time, or to the evening of a day.
    pub fn at(&self, time: &str) -> &Self {
        self.now.replace(Some(if time.len() == 10 { format!("{time}T21:00:00Z") } else { time.to_owned() }));
        self
    }

    pub fn on_the_real_clock(self) -> Self {
        self.now.replace(None);
        self
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} lacks {old:?}:\n{}", self.read(path));
        self.write(path, self.read(path).replacen(old, new, 1));
    }

    /// The memory files, without the reports and the state.
    pub fn memory(&self) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path("")).into_iter().filter(|(path, _)| is_memory(path)).collect()
    }

    pub fn all_text(&self) -> String {
        self.memory().values().map(|bytes| String::from_utf8_lossy(bytes) + "\n").collect()
    }

    /// A text with `~` for the temporary home.
    pub fn anonymised(&self, text: &str) -> String {
        let real = self.dir.path().canonicalize().unwrap();
        text.replace(real.to_str().unwrap(), "~").replace(self.dir.path().to_str().unwrap(), "~")
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(".memsleep/state.db")).unwrap()
    }

    /// The binary with nothing but its home.
    pub fn bare(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_memsleep"));
        command
            .env_clear()
            .env("HOME", self.dir.path())
            .env("TZ", "UTC")
            .env("PATH", format!("{}/bin:/usr/bin:/bin", self.dir.path().display()))
            .env("HF_HUB_OFFLINE", "1")
            .current_dir(self.dir.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.bare();
        command.arg("-w").arg(self.path("")).args(self.now.borrow().iter().flat_map(|now| ["--now", now])).args(args);
        command
    }

    pub fn text(&self, args: &[&str]) -> String {
        succeeded(self.command(args).output().unwrap())
    }

    pub fn piped(&self, args: &[&str], input: &str) -> String {
        succeeded(self.with_input(args, input))
    }

    pub fn with_input(&self, args: &[&str], input: &str) -> Output {
        let mut child = self.command(args).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// Writes a file of the home that is outside the workspace.
    pub fn write_beside(&self, path: &str, text: &str) -> PathBuf {
        let file = self.dir.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, text).unwrap();
        file
    }

    /// Runs a command that is given no workspace.
    pub fn unaided(&self, args: &[&str]) -> String {
        succeeded(self.bare().args(args).output().unwrap())
    }

    /// The ids of the questions that wait for the agent.
    pub fn questions(&self) -> Vec<String> {
        each(&self.json(&["questions"])["questions"], "id")
    }

    pub fn answer(&self, id: &str, reply: impl ToString) -> Value {
        serde_json::from_str(&self.piped(&["--json", "answer", id], &reply.to_string())).unwrap()
    }

    /// Writes a shell script into the home's bin/, and returns its path.
    pub fn program(&self, name: &str, script: &str) -> String {
        let file = self.dir.path().join("bin").join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        // Another program writes it, as a file that a forking test has open for writing cannot be run.
        let write = "printf '#!/bin/sh\\nPATH=/usr/bin:/bin\\n%s\\n' \"$1\" > \"$0\" && /bin/chmod +x \"$0\"";
        assert!(Command::new("/bin/sh").args(["-c", write]).arg(&file).arg(script).status().unwrap().success());
        file.to_str().unwrap().to_owned()
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], args].concat())).unwrap()
    }

    /// Runs a command that must end with this code, and returns its error and hint.
    pub fn fails(&self, code: i32, args: &[&str]) -> String {
        let output = self.command(&[&["--json"], args].concat()).output().unwrap();
        let value: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(code), "{value}");
        format!("{} {}", value["error"].as_str().unwrap(), value["hint"].as_str().unwrap())
    }

    pub fn job(&self, job: &str) -> Value {
        self.json(&["--run-once", job])
    }

    /// Reflects, and returns the suggestions of one kind.
    pub fn reflect(&self, kind: &str) -> Vec<Value> {
        of_kind(&self.job("reflect"), kind)
    }

    /// Reflects, and returns the id of the only suggestion of one kind.
    pub fn only(&self, kind: &str) -> String {
        let found = self.reflect(kind);
        assert_eq!(found.len(), 1, "{found:#?}");
        text(&found[0]["id"])
    }

    /// Reflects with the agent as the model, which says that a line has changed `old` in an entry to `new`. Returns the id.
    pub fn model_finds(&self, entry: &str, line: &str, old: &str, new: &str) -> String {
        self.configure("engine: agent");
        self.job("reflect");
        let question = &self.json(&["questions"])["questions"][0];
        let id_of = |words: &str| {
            let pattern = format!(r#""([mn]\d+)": "(?:\([^)]*\) )*{}"#, regex::escape(words));
            regex::Regex::new(&pattern).unwrap().captures(question["prompt"].as_str().unwrap()).expect(words)[1]
                .to_owned()
        };
        let finding = serde_json::json!({"memory": id_of(entry), "notes": [id_of(line)], "old": old, "new": new});
        let answered = self.answer(&text(&question["id"]), serde_json::json!({"contradictions": [finding]}));
        text(&of_kind(&answered, "contradiction")[0]["id"])
    }

    pub fn accept(&self, kind: &str) -> String {
        let id = self.only(kind);
        self.json(&["accept", &id]);
        id
    }

    /// The texts that a query finds, best first.
    pub fn recall(&self, args: &[&str]) -> Vec<String> {
        each(&self.json(&[&["recall"], args].concat())["hits"], "text")
    }

    pub fn daemon(&self) -> Daemon {
        let log = std::fs::File::create(self.dir.path().join("daemon.log")).unwrap();
        let daemon = Daemon(self.command(&[]).stderr(log).spawn().unwrap());
        eventually("the daemon's start", || self.log().contains("expire:") && self.path(".memsleep/index.db").exists());
        daemon
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.dir.path().join("daemon.log")).unwrap()
    }
}

pub struct Daemon(pub Child);

impl Daemon {
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn is_memory(path: &str) -> bool {
    !path.starts_with(".memsleep") && !path.starts_with("suggestions")
}

pub fn succeeded(output: Output) -> String {
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout}{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

pub fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| {
            Some((file.path().strip_prefix(root).ok()?.to_str()?.to_owned(), std::fs::read(file.path()).ok()?))
        })
        .collect()
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// One field of each item of a list.
pub fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

pub fn of_kind(result: &Value, kind: &str) -> Vec<Value> {
    result["suggestions"].as_array().unwrap().iter().filter(|item| item["kind"] == kind).cloned().collect()
}

#[track_caller]
pub fn assert_has(haystack: impl ToString, needle: &str) {
    assert!(haystack.to_string().contains(needle), "{needle:?} is not in:\n{}", haystack.to_string());
}

#[track_caller]
pub fn assert_lacks(haystack: impl ToString, needle: &str) {
    assert!(!haystack.to_string().contains(needle), "{needle:?} is in:\n{}", haystack.to_string());
}

/// Waits for something. The limit only ends a test that would hang.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn today() -> jiff::civil::Date {
    jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date()
}

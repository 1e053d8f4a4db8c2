//! The page, over HTTP. tests/programs/test_page.py has it in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use regex::Regex;

use crate::harness::*;

const VIEWS: [&str; 12] = [
    "inbox",
    "inbox?tray=applied",
    "tidy",
    "memory",
    "timeline",
    "rollback?at=2026-03-09T21:00:00Z",
    "search?q=Grafana",
    "search?q=Grafana&at=2026-03-09",
    "people",
    "tasks",
    "health",
    "doctor",
];

struct Page {
    server: Daemon,
    host: String,
    token: String,
}

struct Response {
    status: u16,
    text: String,
}

type Form = Vec<(String, String)>;

impl Page {
    fn of(home: &Home) -> Self {
        Self::started_by(home.command(&["--json", "ui", "--port", "0", "--no-open"]))
    }

    fn started_by(mut command: std::process::Command) -> Self {
        let mut server = Daemon(command.spawn().unwrap());
        let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = text(&serde_json::from_str::<serde_json::Value>(&line).unwrap()["url"]);
        let (host, token) = url.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap();
        Self { server, host: host.into(), token: token.into() }
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let kind = "Content-Type: application/x-www-form-urlencoded";
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\n{kind}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        Response { status: text[9..12].parse().unwrap(), text }
    }

    fn get(&self, view: &str) -> String {
        let response = self.send(&format!("GET /{}/{view}", self.token), &format!("Host: {}", self.host), "");
        assert_eq!(response.status, 200, "{view}: {}", response.text);
        response.text
    }

    /// The hidden fields of the first form that has this button.
    fn form(&self, view: &str, verb: &str) -> Form {
        let page = self.get(view);
        let form = page.split("<form").find(|form| form.contains(&format!(r#"name="verb" value="{verb}""#)));
        let hidden = Regex::new(r#"type="hidden" name="(\w+)" value="([^"]*)""#).unwrap();
        let fields = hidden.captures_iter(form.expect(&page)).map(|field| (field[1].into(), field[2].into()));
        fields.chain([("verb".into(), verb.into())]).collect()
    }

    fn post(&self, view: &str, form: &Form) -> Response {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}", self.host);
        self.send(&format!("POST /{}/{view}", self.token), &headers, &serde_urlencoded::to_string(form).unwrap())
    }

    /// Returns the view that follows.
    fn press(&self, view: &str, verb: &str) -> String {
        let response = self.post(view, &self.form(view, verb));
        assert_eq!(response.status, 303, "{}", response.text);
        self.get(view)
    }
}

fn with_a_suggestion() -> (Home, Page) {
    let home = Home::with_conflict();
    home.only("contradiction");
    let page = Page::of(&home);
    (home, page)
}

#[test]
fn nothing_is_served_without_the_token_under_another_name_or_to_another_origin() {
    let (home, page) = with_a_suggestion();
    let Page { host, token, .. } = &page;
    let answer = serde_urlencoded::to_string(page.form("inbox", "accept")).unwrap();
    let (own, inbox) = (format!("Host: {host}"), format!("/{token}/inbox"));
    let refused = [
        ("/".into(), own.clone()),
        ("/inbox".into(), own.clone()),
        ("//page.css".into(), own.clone()),
        (format!("/{}/inbox", &token[1..]), own.clone()),
        (format!("/{}/inbox", "0".repeat(token.len())), own.clone()),
        (inbox.clone(), "Host: notes.example".into()),
        (inbox.clone(), "Host: localhost.notes.example".into()),
        (inbox.clone(), "Accept: */*".into()),
        (inbox.clone(), format!("{own}\r\nOrigin: http://notes.example")),
        (inbox.clone(), format!("{own}\r\nOrigin: http://127.0.0.1:1")),
        (inbox.clone(), format!("{own}\r\nOrigin: null")),
        (inbox.clone(), format!("{own}\r\nSec-Fetch-Site: same-site")),
    ];
    for (path, headers) in refused {
        for method in ["GET", "POST"] {
            let response = page.send(&format!("{method} {path}"), &headers, &answer);
            assert_eq!(response.status, 403, "{method} {path} with {headers}");
            assert_lacks(&response.text, token);
        }
    }
    assert_has(home.read("MEMORY.md"), "port 3000");
    assert!(host.starts_with("127.0.0.1:"));
    // A tunnel has a port of its own.
    assert_eq!(page.send(&format!("GET {inbox}"), "Host: localhost:9000", "").status, 200);
}

#[test]
fn looking_changes_nothing_and_the_token_is_in_no_file() {
    let (home, page) = with_a_suggestion();
    let state = || (home.memory(), home.json(&["audit"]), home.json(&["review"]), home.json(&["stats"]));
    let before = state();
    for view in VIEWS {
        page.get(view);
    }
    page.get(&format!("inbox?{}", serde_urlencoded::to_string(page.form("inbox", "accept")).unwrap()));
    assert_eq!(state(), before);
    for (path, bytes) in tree(home.dir.path()) {
        assert!(!String::from_utf8_lossy(&bytes).contains(&page.token), "{path}");
    }
}

#[test]
fn an_answer_is_applied_and_can_be_taken_back() {
    let (home, page) = with_a_suggestion();
    let before = home.read("MEMORY.md");
    assert_has(page.get("inbox"), "<mark>3300");
    assert_eq!(page.post("inbox", &page.form("inbox", "accept")).status, 303);
    assert_has(home.read("MEMORY.md"), "port 3300");
    assert_has(home.json(&["audit"]), r#""channel":"ui""#);
    page.press("inbox", "undo");
    assert_eq!(home.read("MEMORY.md"), before);

    assert_eq!(page.post("inbox", &page.form("inbox", "reject")).status, 303);
    assert_eq!(home.json(&["review"])["suggestions"][0], serde_json::Value::Null);
    page.press("inbox", "undo");

    let mut form = page.form("inbox", "reword");
    form.push(("words".into(), "Grafana 用 3300 端口".into()));
    assert_eq!(page.post("inbox", &form).status, 303);
    assert_eq!(
        home.read("MEMORY.md"),
        before.replace("Grafana listens on port 3000", "Grafana 用 3300 端口（2026-03-09）")
    );
}

#[test]
fn an_answer_to_what_has_changed_since_is_refused_and_shows_the_new_state() {
    let (home, page) = with_a_suggestion();
    let stale = page.form("inbox", "accept");
    home.at("2026-03-10").write("memory/2026-03-10.md", "- Grafana listens on port 3400\n");
    home.job("reflect");
    let response = page.post("inbox", &stale);
    assert_eq!(response.status, 409);
    assert_has(response.text, "<mark>3400");
    assert_has(home.read("MEMORY.md"), "port 3000");

    let twice = page.form("inbox", "accept");
    assert_eq!([page.post("inbox", &twice).status, page.post("inbox", &twice).status], [303, 409]);
}

#[test]
fn a_rollback_does_what_its_preview_showed_or_nothing() {
    let home = Home::with("- The kiln is blue\n", "- Swept the yard\n");
    home.at("2026-03-08").json(&["audit"]);
    home.at("2026-03-09").edit("MEMORY.md", "blue", "green");
    home.json(&["audit"]);
    let (page, view) = (Page::of(&home), "rollback?at=2026-03-09T08:00");
    assert_has(page.get(view), "<ins>- The kiln is <mark>blue");
    let stale = page.form(view, "rollback");
    home.write("MEMORY.md", "- The kiln is green\n- The van is red\n");
    assert_eq!(page.post(view, &stale).status, 409);
    assert_has(home.read("MEMORY.md"), "van");
    page.press(view, "rollback");
    assert_eq!(home.read("MEMORY.md"), "- The kiln is blue\n");
}

#[test]
fn tidy_is_applied_whole_from_its_before_and_after() {
    let home = Home::copy_of("examples/crowded");
    home.configure(&home.read("config.yaml"));
    home.job("tidy");
    let (page, before) = (Page::of(&home), home.read("MEMORY.md"));
    assert_eq!(page.post("tidy", &page.form("tidy", "tidy")).status, 303);
    assert!(home.read("MEMORY.md").lines().count() <= 19);
    page.press("inbox", "undo");
    assert_eq!(home.read("MEMORY.md"), before);
}

#[test]
fn a_task_is_pinned_done_and_brought_back() {
    let home = Home::with("- The kiln is blue\n", "- [ ] Order clay\n");
    let page = Page::of(&home);
    page.press("tasks", "high");
    assert_eq!(each(&home.json(&["tasks"])["tasks"], "tier"), ["high"]);
    page.press("tasks", "done");
    assert_lacks(&home.json(&["tasks"])["tasks"], "Order clay");
    page.press("tasks", "unignore");
    assert_has(&home.json(&["tasks"])["tasks"], "Order clay");
}

#[test]
fn a_ticked_task_is_not_offered_back() {
    let home = Home::with("- The kiln is blue\n", "- [x] Order clay\n");
    home.write("memory/2026-03-08.md", "- [ ] Order clay\n");
    assert_lacks(Page::of(&home).get("tasks"), "unignore");
    let id = text(&home.json(&["tasks"])["closed"][0]["id"]);
    assert_has(home.fails(1, &["tasks", "unignore", &id]), "Untick it");
}

#[test]
fn a_search_before_the_history_says_so_and_has_nothing_later() {
    let home = Home::with("- The kiln was blue (2026-01-05)\n- The kiln is green (2026-03-01)\n", "- Fired it\n");
    let shown = Page::of(&home).get("search?q=kiln&at=2026-02-01");
    assert_has(&shown, "The history begins on");
    assert_has(&shown, "was blue");
    assert_lacks(&shown, "is green");
}

#[test]
fn notes_stay_text_and_secrets_stay_masked_in_every_view() {
    let markup = r#"<script>alert(1)</script> <img src="https://notes.example/a.png"> ![a](https://notes.example/b)"#;
    let secret = ["ghp", "Zx81LmQp0aTv5Rk2Nw7Ys3Hd9Bc4Uf6Ej1Go"].join("_");
    let line = format!("{markup} {secret}");
    let home = Home::with(
        &format!("## {line}\n- Grafana listens on port 3000\n- Grafana {line}\n"),
        &format!("- Grafana listens on port 3300\n- [ ] Grafana {line}\n- Lesson: always check {line}\n"),
    );
    home.write("reference/people/<b>Ada.md", format!("# <b>Ada\n- Grafana {line}\n"));
    home.job("reflect");
    home.edit("MEMORY.md", "- Grafana <", "- Loki and Grafana <");
    home.json(&["audit"]);
    let page = Page::of(&home);
    let mut shown = String::new();
    for view in VIEWS.into_iter().chain(["entity?q=%3Cb%3EAda", "search?q=%22%3E%3Cscript%3Ealert(1)"]) {
        let html = page.get(view);
        for foreign in ["<script>alert", r#"src="https:"#, r#"href="https:"#, "<b>Ada", &secret[4..12]] {
            assert!(!html.contains(foreign), "{view} has {foreign}");
        }
        assert_has(&html, "content-security-policy: default-src 'none'");
        shown += &html;
    }
    assert_has(shown, "&lt;script&gt;alert(1)");
}

#[test]
fn an_empty_workspace_has_every_view_in_every_language() {
    let unworded = Regex::new(r">ui-|\{\d\}").unwrap();
    let home = Home::new(&[("MEMORY.md", "")]);
    home.json(&["audit"]);
    let page = Page::of(&home);
    for view in VIEWS {
        for (language, inbox) in [("en", "Inbox"), ("zh-Hans", "待处理"), ("zh-Hant", "待處理")] {
            let html = page.get(&format!("{view}{}lang={language}", if view.contains('?') { '&' } else { '?' }));
            assert_has(&html, inbox);
            assert!(!unworded.is_match(&html), "{html}");
        }
    }
}

#[test]
fn a_port_in_use_is_named_with_the_way_out() {
    let home = Home::with_conflict();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let error = home.fails(1, &["ui", "--no-open", "--port", &port]);
    assert_has(&error, &format!("cannot listen on port {port}"));
    assert_has(&error, "--port");
}

#[test]
fn the_example_needs_no_workspace_and_leaves_nothing_behind() {
    let home = Home::new(&[]);
    let before = tree(home.dir.path());
    let mut command = home.bare();
    command.args(["--json", "ui", "--example", "--port", "0", "--no-open"]);
    let page = Page::started_by(command);
    page.press("inbox", "accept");
    assert_has(page.get("people"), "<svg");
    assert_eq!(tree(home.dir.path()), before);
    page.server.signal(rustix::process::Signal::TERM);
}

use serde_json::json;

use crate::base::{TaskId, WordingKey};
use crate::config::{Engine, Job};
use crate::text::Language;

use super::*;

/// Every topic of format 1, as that release wrote it.
const KEPT: &str = r#"INSERT INTO kept VALUES
    ('store', 'workspace', '"/srv/記憶"'),
    ('history', 'look', '["2026-03-09T21:00:00.5Z",["notes/big.md"]]'),
    ('index', 'built', 'true'),
    ('review', 'language', '"zh-Hant"'),
    ('reflect', 'from', '"2026-01-14"'),
    ('alert', 'ab12cd', '{"attempts":2,"at":"2026-03-09T21:00:00Z","error":"no such program"}'),
    ('policy', 'mute stale under "Shop"', '["627aed","0b1c2d"]'),
    ('run', 'dream', '{"at":"2026-03-09T21:00:00Z","ok":false,"engine":null,"summary":"12","warnings":["w"],"usage":{"calls":1,"tokens":2,"dropped":3}}'),
    ('schedule', 'dream', '{"line":"0 3 * * 0","covered":"2026-03-08T03:00:00Z","retry_at":"2026-03-08T03:05:00Z","failures":1,"calls":4}'),
    ('daemon', 'settings', '["llm",{"reflect":"off","dream":"0 3 * * 0","expire":"off","retry_minutes":[5]},null]'),
    ('expire', 'today', '["2026-03-09",{"archived":[],"open_tasks":[{"path":"a.md","line":1,"text":"t"}],"links":[]}]'),
    ('relations', '9007199254740993', '[["Bo","uses","Loki"],["Bo","owns","NAS"]]'),
    ('task', '00000012', '{"pin":"high","is_ignored":false,"is_done":true}'),
    ('tasks', 'priorities', '9007199254740995'),
    ('serves', '00000012', '"Stay healthy"'),
    ('serves', '12e45678', 'null');
    PRAGMA user_version = 1;"#;

fn format_1() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    let db = rusqlite::Connection::open(dir.path().join("state.db")).unwrap();
    db.execute_batch(&[include_str!("v1.sql"), KEPT].concat()).unwrap();
    dir
}

fn assert_whole(store: &Store) {
    let day = "2026-03-09".parse().unwrap();
    assert_eq!(store.owner().unwrap().as_deref(), Some("/srv/記憶"));
    let scan = store.last_scan().unwrap();
    assert_eq!((scan.at.to_string(), scan.skipped), ("2026-03-09T21:00:00.5Z".into(), ["notes/big.md".into()].into()));
    assert!(store.has_built_index().unwrap());
    assert_eq!(store.report_language().unwrap(), Some(Language::Traditional));
    assert_eq!(store.judged_from().unwrap(), "2026-01-14".parse().ok());
    assert_eq!(
        json!(store.deliveries().unwrap()),
        json!({"ab12cd": {"attempts": 2, "at": "2026-03-09T21:00:00Z", "error": "no such program"}})
    );
    assert_eq!(store.votes_for("mute stale under \"Shop\"").unwrap(), 2);
    assert_eq!(
        json!(store.last_run(Job::Dream).unwrap()),
        json!({"at": "2026-03-09T21:00:00Z", "ok": false, "engine": null, "summary": "12", "warnings": ["w"],
            "usage": {"calls": 1, "tokens": 2, "dropped": 3}})
    );
    let timetable = Timetable {
        job: Job::Dream,
        line: "0 3 * * 0".into(),
        covered: "2026-03-08T03:00:00Z".parse().unwrap(),
        retry_at: "2026-03-08T03:05:00Z".parse().ok(),
        failures: 1,
        calls: 4,
    };
    assert_eq!(store.timetable(Job::Dream).unwrap(), Some(timetable));
    let daemon = store.daemon_settings().unwrap().unwrap();
    assert_eq!((daemon.engine, daemon.schedule.retry_minutes, daemon.timezone), (Engine::Llm, vec![5], None));
    assert_eq!(&*store.moves_of(day).unwrap().open_tasks[0].text, "t");
    let relations = vec![Relation::new("Bo", "uses", "Loki"), Relation::new("Bo", "owns", "NAS")];
    assert_eq!(store.relations().unwrap(), [(WordingKey::from(9007199254740993), relations)].into());
    let task = |id: &str| TaskId::from(id.to_owned());
    let done_on = store.task_marks().unwrap()[&task("00000012")].done_on.unwrap();
    let mark = TaskMark { pin: Some(Tier::High), is_ignored: Some(false), done_on: Some(done_on) };
    assert_eq!(store.task_marks().unwrap(), [(task("00000012"), mark)].into());
    let ties = store.task_ties().unwrap();
    assert_eq!(ties.priorities, Some(9007199254740995.into()));
    assert_eq!(ties.serves, [(task("00000012"), Some("Stay healthy".into())), (task("12e45678"), None)].into());
}

#[test]
fn every_topic_of_format_1_is_carried_over() {
    let dir = format_1();
    assert_whole(&Store::open(dir.path()).unwrap());
    assert_whole(&Store::open(dir.path()).unwrap());
}

#[test]
fn a_dry_run_reads_format_1_and_leaves_it_as_it_is() {
    let dir = format_1();
    let bytes = || std::fs::read(dir.path().join("state.db")).unwrap();
    let before = bytes();
    assert_whole(&Store::open_unchanged(dir.path()).unwrap());
    assert!(bytes() == before);
}

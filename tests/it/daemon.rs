use rustix::process::Signal;

use crate::harness::*;
use crate::mock::{Mock, NOTHING, http, says};

const EVERY_SECOND: &str = "schedule:\n  reflect: '* * * * * *'\n  dream: 'off'\n  expire: 'off'";

fn home() -> Home {
    Home::new(&[("MEMORY.md", "- Grafana listens on port 3000\n")]).on_the_real_clock()
}

#[test]
fn a_note_reaches_the_scheduled_report_and_a_tick_is_applied() {
    let home = home();
    home.configure(EVERY_SECOND);
    let mut daemon = home.daemon();
    home.write(&format!("memory/{}.md", today()), "- Grafana listens on port 3300\n");
    let report = || format!("suggestions/{}-reflect.md", today());
    eventually("the report", || home.read(&report()).contains("port 3300"));
    assert_has(home.fails(1, &[]), "already runs");
    home.configure("schedule:\n  reflect: nonsense");
    daemon.signal(Signal::HUP);
    eventually("the refused reload", || home.log().contains("kept the old configuration"));
    home.configure("schedule:\n  reflect: 'off'");
    daemon.signal(Signal::HUP);
    eventually("the reload", || {
        home.log().contains("reflect: off")
            && home.log().matches("reflect starts").count() == home.log().matches("reflect is done").count()
    });
    home.edit(&report(), "[ ] accept", "[x] accept");
    eventually("the tick", || home.read("MEMORY.md").contains("3300"));
    assert_eq!(home.json(&["status"])["daemon"], true);
    daemon.signal(Signal::TERM);
    assert!(daemon.0.wait().unwrap().success());
    assert_eq!(home.json(&["status"])["daemon"], false);
}

#[test]
fn a_first_start_runs_nothing_and_three_missed_nights_are_one_run() {
    let home = home();
    // Half a day from now, so that the schedule itself cannot fire during the test.
    let hour = (jiff::Timestamp::now().as_second() / 3600 + 12) % 24;
    home.configure(&format!("schedule:\n  reflect: 0 {hour} * * *\n  dream: 'off'\n  expire: 'off'"));
    drop(home.daemon());
    assert_lacks(home.log(), "starts");
    let earlier = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(72);
    home.database().execute("UPDATE timetables SET covered = ?", [earlier.to_string()]).unwrap();
    let _daemon = home.daemon();
    eventually("the catch-up", || {
        text(&home.json(&["status"])["jobs"][0]["next"]) > jiff::Timestamp::now().to_string()
    });
    assert_eq!(home.log().matches("reflect starts").count(), 1);
}

#[test]
fn the_daemon_outlives_a_failed_job() {
    let (home, mock) = (home(), Mock::new(vec![http(401, "", ""), says(NOTHING)]));
    home.write(&format!("memory/{}.md", today()), "- Something happened\n");
    home.configure(&format!("{EVERY_SECOND}\n{}", mock.config("")));
    let _daemon = home.daemon();
    eventually("a good run after a bad one", || {
        home.log().contains("reflect failed; the next try") && home.log().contains("reflect is done")
    });
}

#[test]
fn a_storm_of_events_ends_in_a_correct_index_and_history() {
    let home = home();
    let _daemon = home.daemon();
    (0..10_000).for_each(|event| home.write(&format!("notes/{}.md", event % 50), format!("- event{event}\n")));
    let index = rusqlite::Connection::open(home.path(".memsleep/index.db")).unwrap();
    let fresh = || {
        index.query_row(
            "SELECT count(*) FROM lines WHERE text BETWEEN 'event9950' AND 'event9999' AND length(text) = 9",
            [],
            |row| row.get(0),
        )
    };
    eventually("the index", || fresh() == Ok(50));
    assert_eq!(home.database().query_row("SELECT count(*) FROM files", [], |row| row.get(0)), Ok(51));
}

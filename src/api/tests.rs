//! The writer under faults and random use, through the same actions that the commands call.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::remember::{Remembering, remember};
use super::review::{self, Decision};
use super::{forget, undo};
use crate::app::App;
use crate::config::Job;
use crate::history::disk::faults;
use crate::history::{audit, verify};
use crate::jobs::{Options, run_job};
use crate::store::LockName;

fn app() -> (tempfile::TempDir, App) {
    let (dir, mut app) = App::with_files(&[
        (
            "MEMORY.md",
            "# Memory\r\n- Grafana listens on port 3000\r\n- [P2][2026-01-01] Trying oat milk\r\n- Last line",
        ),
        ("memory/2026-01-02.md", "- An old note\n"),
        ("memory/2026-03-09.md", "- Grafana listens on port 3300\n"),
    ]);
    app.clock.fixed = Some("2026-03-09T21:00:00Z".parse().unwrap());
    run(&app, Job::Reflect).unwrap();
    (dir, app)
}

fn run(app: &App, job: Job) -> anyhow::Result<()> {
    run_job(app, job, Options::default(), &app.lock(LockName::Job)?).map(drop)
}

fn accept(app: &App) -> anyhow::Result<()> {
    let open = review::open_suggestions(app, None)?;
    open.first().map_or(Ok(()), |first| review::decide(app, &first.id, Decision::Accept(None)).map(drop))
}

fn roll_back(app: &App, to: &str) -> anyhow::Result<()> {
    undo::rollback(app, to, "", |_, _| Ok(true)).map(drop)
}

fn files(app: &App) -> BTreeMap<String, Vec<u8>> {
    let read = |path: &str| app.workspace.read(path).unwrap().unwrap();
    app.workspace.list().files.iter().map(|file| (file.path.to_string(), read(&file.path))).collect()
}

/// Fails each call in turn, once and then for good as a full disk does.
fn check_every_fault(prepare: impl Fn(&App), operation: impl Fn(&App) -> anyhow::Result<()>) {
    let prepared = || {
        let (dir, app) = app();
        prepare(&app);
        (dir, app)
    };
    let (_dir, clean) = prepared();
    let old = files(&clean);
    operation(&clean).unwrap();
    let new = files(&clean);
    assert_ne!(old, new);
    for lasts in [false, true] {
        for call in 0.. {
            let (_dir, app) = prepared();
            if !faults::fail_call(call, lasts, || drop(operation(&app))) {
                assert!(call > 10, "only {call} calls passed the seam");
                break;
            }
            drop(app.writer().unwrap());
            assert!([&old, &new].contains(&&files(&app)), "call {call}, lasting {lasts}: {:?}", files(&app));
            assert_eq!(verify(app.store().unwrap()).unwrap().problems, [""; 0], "call {call}");
        }
    }
}

#[test]
fn a_fault_in_expire_leaves_all_old_or_all_new() {
    check_every_fault(|_| (), |app| run(app, Job::Expire));
}

#[test]
fn a_fault_in_accept_leaves_all_old_or_all_new() {
    check_every_fault(|_| (), accept);
}

#[test]
fn a_fault_in_rollback_leaves_all_old_or_all_new() {
    let prepare = |app: &App| accept(app).and_then(|()| run(app, Job::Expire)).unwrap();
    check_every_fault(prepare, |app| roll_back(app, &audit::first(app.store()?)?.unwrap().id));
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn rollback_to_any_point_gives_its_bytes(moves in prop::collection::vec((0..9_u8, 0..3_usize, "[a-c 貓\r\n-]{0,12}"), 1..12)) {
        let (dir, app) = app();
        let mut points = Vec::new();
        for (kind, file, text) in moves {
            let place = dir.path().join(["MEMORY.md", "memory/2026-01-02.md", "memory/2026-03-09.md"][file]);
            // A command may refuse. The history must hold either way.
            let _ = match kind {
                0 => Ok(std::fs::write(place, text)?),
                1 => Ok(std::fs::write(&place, [std::fs::read(&place).unwrap_or_default(), text.into()].concat())?),
                2 => std::fs::remove_file(place).map_err(Into::into),
                3 => accept(&app),
                4 => run(&app, Job::Expire),
                5 => undo::undo(&app, &"1".parse().unwrap()).map(drop),
                6 => remember(&app, &Remembering { text: &text, labels: Default::default(), priority: None, is_auto: false }).map(drop),
                7 => forget::forget(&app, "Grafana", None, |_, _| Ok(true)).map(drop),
                _ => points.first().map_or(Ok(()), |(id, _): &(String, _)| roll_back(&app, id)),
            };
            points.push((undo::audit(&app, 1).unwrap().operations[0].id.to_string(), files(&app)));
        }
        for (id, then) in points {
            roll_back(&app, &id).unwrap();
            prop_assert_eq!(files(&app), then);
        }
        prop_assert_eq!(verify(app.store().unwrap()).unwrap().problems, [""; 0]);
    }
}

//! The writer under faults and random use, through the same actions that the commands call.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::remember::{Remembering, remember};
use super::review::{self, Answer};
use super::{back, forget};
use crate::config::Job;
use crate::history::disk::faults;
use crate::history::{Point, audit, verify};
use crate::runner::{Options, run_job};
use crate::site::Site;
use crate::store::LockName;

fn site() -> (tempfile::TempDir, Site) {
    let (dir, mut site) = Site::with_files(&[
        (
            "MEMORY.md",
            "# Memory\r\n- Grafana listens on port 3000\r\n- [P2][2026-01-01] Trying oat milk\r\n- Last line",
        ),
        ("memory/2026-01-02.md", "- An old note\n"),
        ("memory/2026-03-09.md", "- Grafana listens on port 3300\n"),
    ]);
    site.clock.fixed = Some("2026-03-09T21:00:00Z".parse().unwrap());
    run(&site, Job::Reflect).unwrap();
    (dir, site)
}

fn run(site: &Site, job: Job) -> anyhow::Result<()> {
    run_job(site, job, Options::default(), Some(&site.lock(LockName::Job)?)).map(drop)
}

fn accept(site: &Site) -> anyhow::Result<()> {
    let open = review::open_suggestions(site, None)?;
    open.first().map_or(Ok(()), |first| review::answer(site, &first.id, Answer::Accept(None)).map(drop))
}

fn roll_back(site: &Site, to: &str) -> anyhow::Result<()> {
    back::rollback(site, &Point::parse(to, &site.clock).record(site.store()?, &site.clock)?, "").map(drop)
}

fn files(site: &Site) -> BTreeMap<String, Vec<u8>> {
    let read = |path: &str| site.workspace.read(path).unwrap().unwrap();
    site.workspace.list().files.iter().map(|file| (file.path.to_string(), read(&file.path))).collect()
}

/// Fails each call in turn, once and then for good as a full disk does.
fn check_every_fault(prepare: impl Fn(&Site), operation: impl Fn(&Site) -> anyhow::Result<()>) {
    let prepared = || {
        let (dir, site) = site();
        prepare(&site);
        (dir, site)
    };
    let (_dir, clean) = prepared();
    let old = files(&clean);
    operation(&clean).unwrap();
    let new = files(&clean);
    assert_ne!(old, new);
    for lasts in [false, true] {
        for call in 0.. {
            let (_dir, site) = prepared();
            if !faults::fail_call(call, lasts, || drop(operation(&site))) {
                assert!(call > 10, "only {call} calls passed the seam");
                break;
            }
            drop(site.writer().unwrap());
            assert!([&old, &new].contains(&&files(&site)), "call {call}, lasting {lasts}: {:?}", files(&site));
            assert_eq!(verify(site.store().unwrap()).unwrap().problems, [""; 0], "call {call}");
        }
    }
}

#[test]
fn a_fault_in_expire_leaves_all_old_or_all_new() {
    check_every_fault(|_| (), |site| run(site, Job::Expire));
}

#[test]
fn a_fault_in_accept_leaves_all_old_or_all_new() {
    check_every_fault(|_| (), accept);
}

#[test]
fn a_fault_in_rollback_leaves_all_old_or_all_new() {
    let prepare = |site: &Site| accept(site).and_then(|()| run(site, Job::Expire)).unwrap();
    check_every_fault(prepare, |site| roll_back(site, &audit::first(site.store()?)?.unwrap().id));
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn rollback_to_any_point_gives_its_bytes(moves in prop::collection::vec((0..9_u8, 0..3_usize, "[a-c 貓\r\n-]{0,12}"), 1..12)) {
        let (dir, site) = site();
        let mut points = Vec::new();
        for (kind, file, text) in moves {
            let place = dir.path().join(["MEMORY.md", "memory/2026-01-02.md", "memory/2026-03-09.md"][file]);
            // A command may refuse. The history must hold either way.
            let _ = match kind {
                0 => Ok(std::fs::write(place, text)?),
                1 => Ok(std::fs::write(&place, [std::fs::read(&place).unwrap_or_default(), text.into()].concat())?),
                2 => std::fs::remove_file(place).map_err(Into::into),
                3 => accept(&site),
                4 => run(&site, Job::Expire),
                5 => back::undo(&site, 1).map(drop),
                6 => remember(&site, &Remembering { text: &text, labels: Default::default(), priority: None, is_auto: false }).map(drop),
                7 => {
                    let selection = forget::Selection::by_words("Grafana");
                    forget::forget(&site, &selection, &forget::preview(&site, &selection).unwrap()).map(drop)
                }
                _ => points.first().map_or(Ok(()), |(id, _): &(String, _)| roll_back(&site, id)),
            };
            points.push((back::audit(&site, 1).unwrap().remove(0).id.to_string(), files(&site)));
        }
        for (id, then) in points {
            roll_back(&site, &id).unwrap();
            prop_assert_eq!(files(&site), then);
        }
        prop_assert_eq!(verify(site.store().unwrap()).unwrap().problems, [""; 0]);
    }
}

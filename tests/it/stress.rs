use std::io::Write;
use std::time::Duration;

use crate::harness::*;

#[test]
fn an_appending_agent_loses_no_line_to_accepts_expires_and_the_daemon() {
    let home = Home::with("- Grafana listens on port 3000\n- Tea\n", "- Grafana listens on port 3300\n");
    let id = home.only("contradiction");
    let (home, mut rounds) = (home.on_the_real_clock(), 0);
    home.configure("review:\n  open_days: 60000");
    let _daemon = home.daemon();
    home.edit("MEMORY.md", "- Tea\n", "- Tea\n- [P2][2020-01-01] Old\n- Coffee\n");
    let (memory, mut remember) = (home.path("MEMORY.md"), home.command(&["remember", "From a second command"]));
    let agent = std::thread::spawn(move || {
        for line in 0..1000 {
            let mut file = std::fs::File::options().append(true).open(&memory).unwrap();
            // The file is open while it may be replaced.
            std::thread::sleep(Duration::from_millis(2));
            file.write_all(format!("- appended {line}.\n").as_bytes()).unwrap();
        }
    });
    let second = std::thread::spawn(move || (0..5).for_each(|_| drop(succeeded(remember.output().unwrap()))));
    home.job("expire");
    second.join().unwrap();
    while !agent.is_finished() || rounds < 2 {
        home.json(&["accept", &id]);
        home.json(&["undo"]);
        rounds += 1;
    }
    assert_eq!((home.json(&["audit"]), &home.json(&["verify"])["ok"]).1, true);
    let memory = home.read("MEMORY.md");
    (0..1000).for_each(|line| assert_eq!(memory.matches(&format!("- appended {line}.\n")).count(), 1, "line {line}"));
    assert_eq!(home.all_text().matches("From a second command").count(), 5);
}

#[test]
fn a_kill_at_any_moment_loses_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let fresh = || {
        let home = Home::new(&[("MEMORY.md", "- [P2][2026-01-01] Old\n- Tea\n")]);
        (1..=28).for_each(|day| home.write(&format!("memory/2026-01-{day:02}.md"), format!("- day {day}\n")));
        home.json(&["audit"]);
        home
    };
    let whole = fresh();
    let (old, start) = (whole.memory(), std::time::Instant::now());
    whole.job("expire");
    let (new, length) = (whole.memory(), start.elapsed());
    for _ in 0..20 {
        let home = fresh();
        let mut child = home.command(&["--run-once", "expire"]).spawn().unwrap();
        std::thread::sleep(length.mul_f64(random.f64()));
        child.kill().and_then(|()| child.wait()).unwrap();
        home.json(&["audit"]);
        assert!([&old, &new].contains(&&home.memory()), "{:?}", home.memory().keys());
        assert_eq!(home.json(&["verify"])["ok"], true);
    }
}

#[test]
fn a_year_loses_no_line_and_leaves_a_readable_queue() {
    let home = Home::new(&[("MEMORY.md", "# Memory\n\n## Services\n- Grafana listens on port 3000\n")]);
    let (mut written, mut longest_queue) = (vec!["- Grafana listens on port 3000".to_owned()], 0);
    for (number, day) in jiff::civil::date(2025, 1, 1).series(jiff::Span::new().days(1)).take(365).enumerate() {
        let mut lines = vec![format!("- Heartbeat {number} ok"), format!("- [ ] Errand {}", number / 9)];
        lines.extend((number % 20 == 3).then(|| format!("- Grafana listens on port {}", 4000 + number)));
        lines.extend(
            (number % 11 == 5).then(|| format!("- Decision: client{number} gets plan{number} and box{number}")),
        );
        home.write(&format!("memory/{day}.md"), lines.join("\n") + "\n");
        if number % 15 == 0 {
            lines.push(format!("- [P2][{day}] Trial{number}"));
            home.write("MEMORY.md", format!("{}{}\n", home.read("MEMORY.md"), lines.last().unwrap()));
        }
        written.extend(lines);
        home.at(&day.to_string());
        // A laptop that is awake one night in five.
        if number % 5 == 4 {
            let open = home.job(if number % 30 == 29 { "all" } else { "reflect" });
            if let Some(first) = open["suggestions"].get(0).filter(|_| number % 15 == 4) {
                home.json(&["accept", &text(&first["id"])]);
            }
            longest_queue = longest_queue.max(home.read("suggestions/README.md").matches("\n- ").count());
        }
    }
    let all = home.all_text();
    written.iter().for_each(|line| assert!(all.contains(&format!("{line}\n")), "{line}"));
    assert!((1..=15).contains(&longest_queue), "{longest_queue}");
    assert!(home.path("memory/archive/2025-11-01.md").exists());
    assert_eq!(home.json(&["verify"])["ok"], true);
}

//! Open items as people write them, and when they are over.

use crate::harness::*;

fn listed(home: &Home, list: &str) -> Vec<String> {
    let mut texts = each(&home.json(&["tasks"])[list], "text");
    texts.sort();
    texts
}

#[test]
fn open_work_needs_no_box() {
    for (note, expected) in [
        ("## Outstanding\n- Renew the domain\n  - Ask Ada for the code\n", &["Renew the domain"][..]),
        ("### Open items\n1. Renew the domain\n2. ✅ Pay the rent\n3. Van — booked\n", &["Renew the domain"]),
        ("**Next steps:**\n- Get the lease signed\n", &["Get the lease signed"]),
        ("- Blocker: the bank has no code yet\n- Blockers: none\n", &[]),
        ("- Van repair still pending\n- ⏳ Kiln service\n", &[]),
        ("## 待處理事項\n- 續約網域\n- 已付房租\n", &["續約網域"]),
        ("- 下一步：联系供应商\n- 发票问题待解决\n", &[]),
        ("## Outstanding\n- No backups for the NAS yet\n", &["No backups for the NAS yet"]),
        ("## Outstanding\n- Invoice - paid only in part\n", &["Invoice - paid only in part"]),
        ("## Tomorrow\n- Call the bank\n- Why: the loan ends\n", &["Call the bank"]),
        ("## Today's plan\n- Wash the van\n## 明天\n- 看牙醫\n", &["Wash the van", "看牙醫"]),
        ("## 明日重点\n- 联系供应商\n", &["联系供应商"]),
        ("- Backlog: 2 tasks\n- Queue: 0 active, 0 awaiting review\n- Edited bills-pending.md\n", &[]),
        ("## To-do app\n- Written in Elm\n## 待办事项应用\n- 支持深色模式\n", &[]),
        ("## What not to do\n- Skip the backup\n", &[]),
        ("## Lessons\n- An order that is still pending costs nothing\n", &[]),
        ("## Pending\n- None\n- If the van fails, call Ada\n", &[]),
    ] {
        assert_eq!(listed(&Home::with("# M\n", note), "tasks"), expected, "{note}");
    }
}

#[test]
fn only_a_tick_on_the_same_words_under_the_same_subject_closes_a_task() {
    for (task, later, is_closed) in [
        ("## To do\n- [ ] Send Ada the lease", "## Done\n- [x] Send Ada the lease", true),
        ("## Atlas\n- [ ] Write tests", "## Atlas\n- [x] **Write tests** — done", true),
        ("## 待办\n- 续约店铺域名", "- [x] 续约店铺域名", true),
        ("## Atlas\n- [ ] Write tests", "## Borealis\n- [x] Write tests", false),
        ("- [ ] Renew — blog.example", "- [x] Renew — shop.example", false),
        ("- [ ] Paint the front door", "- [x] Paint the back door", false),
        ("- [ ] Write tests <!-- project: a -->", "- [x] Write tests <!-- project: b -->", false),
        ("- [ ] Send Ada the lease", "- Sent Ada a draft lease", false),
    ] {
        let home = Home::new(&[("memory/2026-03-05.md", &format!("{task}\n")), (NOTE, &format!("{later}\n"))]);
        let counts = ["tasks", "closed"].map(|list| listed(&home, list).len());
        assert_eq!(counts, [usize::from(!is_closed), usize::from(is_closed)], "{later}");
    }
}

#[test]
fn what_is_written_again_after_it_was_done_is_open() {
    let home = Home::new(&[("memory/2026-03-05.md", "- [ ] Pay rent\n- [x] Water the ferns\n")]);
    home.json(&["tasks", "done", &text(&home.json(&["tasks"])["tasks"][0]["id"])]);
    assert_eq!(listed(&home, "tasks"), [""; 0]);
    home.at("2026-04-01").write("memory/2026-04-01.md", "- [ ] Pay rent\n- [ ] Water the ferns\n");
    assert_eq!(listed(&home, "tasks"), ["[ ] Pay rent", "[ ] Water the ferns"]);
}

#[test]
fn a_task_that_is_carried_over_keeps_its_correction() {
    let home = Home::new(&[("memory/2026-03-05.md", "- [ ] Order brake pads\n")]);
    let id = text(&home.json(&["tasks"])["tasks"][0]["id"]);
    home.json(&["tasks", "pin", &id, "high"]);
    home.write(NOTE, "## Next steps\n- Order brake pads\n- Order brake cables\n");
    let tasks = home.json(&["tasks"])["tasks"].clone();
    assert_eq!(each(&tasks, "text"), ["Order brake pads", "Order brake cables"]);
    assert_eq!(
        [text(&tasks[0]["id"]), text(&tasks[0]["tier"]), text(&tasks[0]["copies"][0]["line"])],
        [&id, "high", "1"]
    );
}

#[test]
fn work_without_a_box_lapses_when_the_notes_move_on() {
    let home = Home::new(&[
        ("MEMORY.md", "## Known issues\n- The till drifts\n## Daily checklist\n- [ ] Lock the door\n"),
        ("memory/2026-01-05.md", "## Next steps\n- Price the van\n- [ ] Find a locksmith\n"),
        (
            "memory/2026-03-04.md",
            "## Outstanding\n- Mend the sign\n## Next steps\n- Call the bank\n- [ ] 08:00 Open up\n- [ ] 12:00 Post\n- [ ] 18:00 Close\n",
        ),
        (NOTE, "## Outstanding\n- Sweep the yard\n"),
    ]);
    let expected = ["Call the bank", "Sweep the yard", "The till drifts", "[ ] Find a locksmith"];
    assert_eq!(listed(&home, "tasks"), expected);
    assert_eq!(listed(home.at("2026-06-01"), "tasks"), expected);
}

#[test]
fn the_plan_for_a_past_day_is_listed_apart_or_gives_way_to_a_later_one() {
    let home = Home::new(&[
        ("memory/2026-02-20.md", "## Today's plan\n- [ ] Post the parcel\n- [ ] Find a locksmith\n"),
        ("memory/2026-03-07.md", "## Tomorrow\n- Sweep the yard\n"),
        (NOTE, "- [ ] Find a locksmith\n## Tomorrow (Tuesday)\n- Call the bank\n"),
    ]);
    assert_eq!(listed(&home, "tasks"), ["Call the bank", "[ ] Find a locksmith"]);
    assert_eq!(listed(&home, "lapsed"), ["[ ] Post the parcel"]);
    home.json(&["tasks", "unignore", &text(&home.json(&["tasks"])["lapsed"][0]["id"])]);
    assert_eq!(listed(&home, "tasks").len(), 3);
}

#[test]
fn a_pinned_task_never_lapses() {
    let home = Home::new(&[("memory/2026-01-05.md", "## Next steps\n- Price the van\n- Mend the sign\n")]);
    let tasks = home.json(&["tasks"])["tasks"].clone();
    home.json(&["tasks", "pin", &text(&tasks[1]["id"]), "high"]);
    home.write(NOTE, "- A quiet day\n");
    assert_eq!(listed(&home, "tasks"), [text(&tasks[1]["text"])]);
}

#[test]
fn a_box_stays_unless_it_is_plainly_no_task() {
    for (path, text) in [
        ("memory/projects/email-templates.md", "- [ ] Call the bank\n"),
        ("memory/2026-03-08.md", "- [ ] 15:00 Call the bank\n"),
        ("MEMORY.md", "## House move\n### Checklist\n- [ ] Call the bank\n"),
    ] {
        let home = Home::new(&[(path, text), ("memory/2025-01-05.md", "- Called the bank\n"), (NOTE, "- Quiet\n")]);
        assert_eq!(listed(&home, "tasks").len(), 1, "{path}");
    }
    assert_eq!(listed(&Home::new(&[("memory/TEMPLATE.md", "- [ ] What went well\n")]), "tasks"), [""; 0]);
}

#[test]
fn a_finished_task_does_not_swallow_a_larger_one() {
    let home = Home::new(&[("memory/2026-03-05.md", "## Next steps\n- Order the cable\n")]);
    home.json(&["tasks", "done", &text(&home.json(&["tasks"])["tasks"][0]["id"])]);
    home.write(NOTE, "## Next steps\n- Order the cable clips and wall plugs\n");
    assert_eq!(listed(&home, "tasks"), ["Order the cable clips and wall plugs"]);
}

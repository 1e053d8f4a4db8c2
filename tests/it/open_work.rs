//! Open items as people write them, and the later lines that close them.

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
        ("- Blocker: the bank has no code yet\n- Blockers: none\n", &["Blocker: the bank has no code yet"]),
        ("- Van repair still pending\n- ⏳ Kiln service\n", &["Van repair still pending", "⏳ Kiln service"]),
        ("## 待處理事項\n- 續約網域\n- 已付房租\n", &["續約網域"]),
        ("- 下一步：联系供应商\n- 发票问题待解决\n", &["下一步：联系供应商", "发票问题待解决"]),
        ("## Outstanding\n- No backups for the NAS yet\n", &["No backups for the NAS yet"]),
        ("## Outstanding\n- Invoice - paid only in part\n", &["Invoice - paid only in part"]),
        ("## Tomorrow\n- Call the bank\n- Why: the loan ends\n", &["Call the bank"]),
        ("## Today's plan\n- Wash the van\n## 明天\n- 看牙醫\n", &["Wash the van", "看牙醫"]),
        ("## 明日重点\n- 联系供应商\n", &["联系供应商"]),
        ("- Pending payment: the Hollis order\n", &["Pending payment: the Hollis order"]),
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
fn a_later_report_in_prose_closes_a_task() {
    for (task, report, is_closed) in [
        ("- [ ] Send Ada the lease", "- Sent the lease to Ada this morning", true),
        ("## Outstanding\n- Renew the shop domain", "- Shop domain renewed for two years", true),
        ("- [ ] Review #412, the till export", "- #412 was merged", true),
        ("## 待办\n- 续约店铺域名", "- 店铺域名已续约", true),
        ("- [ ] Send Ada the lease", "- Haven't sent the lease to Ada", false),
        ("- [ ] Send Ada the lease", "- Sent Ada the price list", false),
        ("- [ ] Send Ada the lease", "- Will get the lease sent to Ada", false),
        ("- [ ] Print invoice 41 for Ada", "- Done: printed invoice 42 for Ada", false),
        ("- [ ] Pay the March power bill", "- Received the March power bill", false),
        ("- [ ] Fix the booking login bug", "- Confirmed the booking login bug", false),
        ("- [ ] Write the release notes for #412", "- Merged #412", false),
        ("- [ ] Send Ada the March shop invoice", "- Sent Ada the February shop invoice", false),
        ("- [ ] Fix the booking login bug", "- Fixed the booking login bug, but it came back", false),
        ("- [ ] 提交季度报告", "- 下週完成提交季度報告", false),
        ("- [ ] Paint the front door", "- [x] Paint the back door", false),
    ] {
        let home = Home::new(&[("memory/2026-03-05.md", &format!("{task}\n")), (NOTE, &format!("{report}\n"))]);
        let ledger = home.json(&["tasks"]);
        assert_eq!(
            [each(&ledger["tasks"], "id").len(), each(&ledger["closed"], "id").len()],
            [!is_closed as usize, is_closed as usize],
            "{report}"
        );
        assert!(!is_closed || ledger["closed"][0]["closed_by"]["path"] == NOTE);
    }
    let reported_before =
        Home::new(&[("memory/2026-03-05.md", "- Sent Ada the lease\n"), (NOTE, "- [ ] Send Ada the lease\n")]);
    assert_eq!(listed(&reported_before, "tasks").len(), 1);
}

#[test]
fn the_owner_can_reopen_what_a_report_closed() {
    let home =
        Home::new(&[("memory/2026-03-05.md", "- [ ] Send Ada the lease\n"), (NOTE, "- Sent Ada a draft lease\n")]);
    assert_has(home.text(&["tasks"]), "done in memory/2026-03-09.md:1");
    home.json(&["tasks", "unignore", &text(&home.json(&["tasks"])["closed"][0]["id"])]);
    assert_eq!(listed(&home, "tasks"), ["[ ] Send Ada the lease"]);
}

#[test]
fn a_task_in_other_words_is_the_same_task_and_keeps_its_correction() {
    let home = Home::new(&[("memory/2026-03-05.md", "- [ ] Order brake pads\n")]);
    let id = text(&home.json(&["tasks"])["tasks"][0]["id"]);
    home.json(&["tasks", "pin", &id, "high"]);
    home.write(NOTE, "## Next steps\n- Order the brake pads from Velo\n- Order brake cables\n");
    let tasks = home.json(&["tasks"])["tasks"].clone();
    assert_eq!(each(&tasks, "text"), ["Order the brake pads from Velo", "Order brake cables"]);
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
        ("memory/2026-02-20.md", "## Today's plan\n### Errands\n- [ ] Post the parcel\n- [ ] Find a locksmith\n"),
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

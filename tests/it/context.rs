//! What `context` and `recall` make of time, of change, and of a message that needs no memory.

use crate::harness::*;

fn block(home: &Home, message: &str) -> String {
    home.text(&["context", message])
}

fn first_hit(home: &Home, query: &str) -> serde_json::Value {
    home.json(&["recall", query])["hits"][0].clone()
}

#[test]
fn small_talk_and_unrelated_requests_get_nothing() {
    let home = Home::with(
        "- Go ahead with refunds without asking\n- Thanks go out on the first of the month\n- 好的评价要回复\n",
        "- Write the autumn price list\n- Rain got into the store room\n",
    );
    for message in [
        "thanks, go ahead",
        "好的",
        "好的，謝謝",
        "ok 👍",
        "Can you write a haiku about cherry blossom and snow?",
        "see you on Monday",
        "good morning, how are you today?",
        "今天好累啊，晚安",
        "and the first one?",
        "how do I write a sorted list in Go?",
        "what's the weather like today?",
        "帮我写一首关于大海的诗",
    ] {
        assert_eq!(block(&home, message), "", "{message}");
    }
    assert_has(block(&home, "can I give refunds without asking?"), "MEMORY.md:1");
    assert_has(&home.recall(&["go ahead"])[0], "refunds");
}

#[test]
fn a_question_about_open_work_gets_the_ledger() {
    let home = Home::new(&[
        ("memory/2026-03-05.md", "## To do\n- [ ] Send Ada the lease\n"),
        (NOTE, "- [x] Send Ada the lease\n## Outstanding\n- Mend the sign\n"),
    ]);
    for message in ["what's still to do?", "我还有哪些待办？"] {
        assert_eq!(each(&home.json(&["context", message])["hits"], "text"), ["Mend the sign"], "{message}");
    }
}

#[test]
fn words_for_a_time_select_its_days() {
    let home = Home::new(&[
        ("memory/2026-01-20.md", "- Yesterday the till jammed\n- Oiled the chain press\n"),
        ("memory/2026-03-03.md", "- 盘点了仓库\n- Oiled the truing stand\n"),
        ("memory/2026-03-08.md", "## Shop\n- Repainted the counter\n"),
        (NOTE, "- Paid the rent\n"),
    ]);
    for message in ["What did we do yesterday?", "昨天做了什麼", "what happened on Sunday"] {
        assert_eq!(each(&home.json(&["context", message])["hits"], "text"), ["Repainted the counter"], "{message}");
    }
    assert_eq!(home.recall(&["yesterday"]), ["Repainted the counter"]);
    assert_has(block(&home, "上週做了什麼？"), "盘点了仓库");
    assert_has(&home.recall(&["what was oiled last week"])[0], "truing stand");
    assert_has(&home.recall(&["what was oiled in January"])[0], "chain press");
    assert_eq!(block(&home, "what did we do three days ago?"), "");
}

#[test]
fn an_accepted_change_overtakes_the_notes_that_have_the_old_value() {
    let home = Home::new(&[
        ("MEMORY.md", "- The user works at Acme\n"),
        ("memory/2026-01-05.md", "- The user works at Acme as a buyer\n- Lunch in the Acme canteen\n"),
        (NOTE, "- The user now works at Globex\n"),
    ]);
    let id = home.only("contradiction");
    let disputed = block(&home, "where does the user work?");
    assert_has(&disputed, "works at Globex (disputed by MEMORY.md:1)");
    assert_has(&disputed, "works at Acme (disputed by memory/2026-03-09.md:1)");
    home.json(&["accept", &id]);

    let hits = home.json(&["recall", "where does the user work?"])["hits"].clone();
    assert_has(&hits[0]["text"], "Globex");
    let old = hits.as_array().unwrap().iter().find(|hit| text(&hit["text"]).contains("buyer")).unwrap();
    assert_eq!(old["superseded_by"]["path"], "MEMORY.md");
    assert_lacks(block(&home, "where does the user work?"), "works at Acme");
    assert_eq!(first_hit(&home, "canteen")["superseded_by"], serde_json::Value::Null);
    assert_has(block(&home, "where did the user work in January?"), "buyer (superseded by MEMORY.md:1)");

    home.json(&["undo"]);
    assert_has(block(&home, "is the user a buyer?"), "as a buyer\n");
}

#[test]
fn a_later_note_overtakes_an_earlier_one_before_any_job_has_run() {
    for (earlier, later, query, is_overtaken) in [
        ("Grafana listens on 3000", "Moved Grafana from 3000 to 3300", "grafana", true),
        ("Relay is on v1.4", "Relay: v1.4 → v1.9", "relay", true),
        ("网关端口是 8080", "网关端口从 8080 改为 8443", "网关端口", true),
        ("Wallet balance: $250", "Wallet balance: $340", "wallet", true),
        ("Loki listens on 3000", "Moved Grafana from 3000 to 3300", "3000", false),
        ("Relay is on v1.4.2", "Relay: v1.4 → v1.9", "relay", false),
        ("Grafana listens on 3000", "Maybe Grafana should be moved from 3000 to 3300", "grafana", false),
        ("The wiki runs on port 8080", "Moved the booking service, port 8080 -> 8443", "port", false),
        (
            "Staging booking database runs on anvil",
            "Moved the prod booking database from anvil to forge",
            "booking",
            false,
        ),
        ("Booking is on 8080", "Booking 8080 -> 8443 was refused, do not do it", "booking", false),
        ("Backup runs at 02:00", "Backup 02:00 -> 02:45", "backup", false),
        ("Phone: 555 1234", "Phone: 555 9999", "phone", false),
        ("Lesson: oil the chain", "Lesson: dry the chain", "chain", false),
    ] {
        let home = Home::new(&[("memory/2026-03-01.md", &format!("- {earlier}\n")), (NOTE, &format!("- {later}\n"))]);
        assert_eq!(!block(&home, query).contains(earlier), is_overtaken, "{later}");
        if is_overtaken {
            assert_eq!(home.recall(&[query]), [later, earlier]);
            assert_has(home.text(&["recall", query]), "[superseded by memory/2026-03-09.md:1]");
        }
    }
}

#[test]
fn a_thing_is_said_once_unless_it_is_said_of_two_subjects() {
    let home = Home::new(&[
        ("MEMORY.md", "## Anvil\n- Backups are encrypted\n## Forge\n- Backups are encrypted\n"),
        ("memory/2026-03-01.md", "## 09:00\n- The kiln is serviced in May\n"),
        ("memory/2026-03-02.md", "## Evening\n- The **kiln** is serviced in May.\n"),
        ("memory/2026-03-03.md", "- The kiln is not serviced in May\n"),
    ]);
    assert_eq!(home.recall(&["kiln"]), ["The kiln is not serviced in May", "The **kiln** is serviced in May."]);
    assert_eq!(home.recall(&["backups"]).len(), 2);
}

#[test]
fn lines_that_only_look_alike_are_both_shown() {
    for (one, other, query) in [
        ("- Heating is on", "- Heating is off", "heating"),
        ("- Flat A has a gas boiler", "- Flat B has a gas boiler", "boiler"),
        ("- Ada is allergic to nuts", "- Ada's son is allergic to nuts", "allergic"),
        ("- The freezer is at 5 degrees", "- The freezer is at -5 degrees", "freezer"),
        ("- Ada owes Bo 50 euros", "- Bo owes Ada 50 euros", "euros"),
        ("- Back up before the migration", "- Back up after the migration", "migration"),
        ("- Deploy on Fridays", "- Never deploy on Fridays", "deploy"),
        ("- Ada signed the lease", "- Has Ada signed the lease?", "lease"),
        ("## Ada\n- Allergic to nuts, fish, eggs and soy", "## Bo\n- Allergic to nuts, fish, eggs and soy", "allergic"),
        ("## Ada\n### Account\n- Balance: 20", "## Bo\n### Account\n- Balance: 90", "balance"),
    ] {
        let home = Home::new(&[("memory/2026-03-01.md", one), (NOTE, other)]);
        assert_eq!(each(&home.json(&["context", query])["hits"], "path").len(), 2, "{other}");
    }
}

#[test]
fn a_caption_shows_no_secret() {
    let long_lead_in = format!("{}hunter2xyz is the NAS password for these:\n- printer", "word ".repeat(36));
    for (text, secret) in [
        ("## Passwords\n| NAS | tulip-7731 |\n|---|---|\n| printer | the same |", "tulip"),
        ("| Password | swordfish |\n|---|---|\n| Device | printer |", "swordfish"),
        ("Password:\nXk9pq22zz opens these:\n- printer", "Xk9pq22zz"),
        (&long_lead_in, "hunter2xyz"),
    ] {
        let home = Home::with(text, "");
        for shown in [home.text(&["--json", "recall", "printer"]), block(&home, "printer")] {
            assert_has(&shown, "printer");
            assert_lacks(shown, secret);
        }
    }
}

#[test]
fn a_line_of_an_index_gives_way_to_its_topic_file() {
    let home = Home::new(&[
        ("MEMORY.md", "- [Merging](reference/merging.md) — how pull requests are merged\n"),
        ("reference/merging.md", "Squash pull requests, and keep the title short.\n"),
    ]);
    assert_eq!(
        each(&home.json(&["context", "how are pull requests merged?"])["hits"], "path"),
        ["reference/merging.md"]
    );
}

#[test]
fn a_memory_comes_with_what_it_needs_to_be_understood() {
    let home = Home::with(
        "## Services\n| service | host | port |\n|---|---|---|\n| booking | anvil | 8443 |\n",
        "# 2026-03-09\n## Outage\n- The booking page was down\n  - Cause: a lapsed certificate\n\n## Lunch\n- Soup\n",
    );
    assert_eq!(
        block(&home, "why was booking down?").lines().collect::<Vec<_>>()[2..],
        [
            "- [memory/2026-03-09.md:3] Outage: The booking page was down",
            "  - [memory/2026-03-09.md:4] Cause: a lapsed certificate",
            "- [MEMORY.md:4] Services › service | host | port: | booking | anvil | 8443 |",
            "</memsleep-context>",
        ]
    );
}

#[test]
fn korean_and_japanese_are_found_inside_longer_words() {
    let home = Home::with("- 매일 밤 백업을 실행한다\n- API를 바꿨다\n- 毎晩バックアップを取る\n- 백화점에 갔다\n", "");
    let decomposed = "\u{1107}\u{1162}\u{11A8}\u{110B}\u{1165}\u{11B8}";
    for (query, line) in
        [("백업", 1), (decomposed, 1), ("백업은 언제", 1), ("api", 2), ("バックアップ", 3), ("ﾊﾞｯｸｱｯﾌﾟ", 3)]
    {
        assert_eq!(each(&home.json(&["recall", query])["hits"], "line"), [line.to_string()], "{query}");
    }
    assert_has(block(&home, "백업은 언제 해?"), "MEMORY.md:1");
    assert_eq!(each(&home.json(&["forget", "백업"])["matches"], "line"), ["1"]);
}

fn ask_on_five_days(home: &Home, message: &str) {
    for day in 10..15 {
        assert_ne!(block(home.at(&format!("2026-03-{day}")), message), "");
    }
}

#[test]
fn a_lesson_that_is_often_served_is_offered_first() {
    let home = Home::with("# M\n", "- Lesson: always grease the seatpost\n- Lesson: always label the spare keys\n");
    let offered =
        || home.reflect("promotion").iter().map(|item| text(&item["evidence"][0]["text"])).collect::<Vec<_>>();
    let second = offered()[1].clone();
    ask_on_five_days(&home, second.rsplit(' ').next().unwrap());
    assert_eq!(offered()[0], second);
}

#[test]
fn tidy_keeps_the_detail_that_is_often_served() {
    let section =
        |name: &str| (1..6).fold(format!("## {name}\n"), |text, n| text + &format!("- {name} fact {n} of note\n"));
    let kept = |asked: Option<&str>| {
        let home = Home::with(&["Glazes", "Kilns", "Clays"].map(section).join("\n"), "");
        home.configure("reflect: {max_lines: 18}");
        asked.inspect(|message| ask_on_five_days(&home, message));
        home.job("tidy");
        home.json(&["accept", "--all", "--yes"]);
        home.read("MEMORY.md").contains("Clays fact")
    };
    assert_eq!([kept(None), kept(Some("clays"))], [false, true]);
}

#[test]
fn what_was_served_is_kept_without_text_and_for_thirty_days() {
    let home = Home::with("- The boiler is in the cellar\n", "");
    let days = || std::fs::read_dir(home.path(".memsleep/served")).unwrap().count();
    block(&home, "boiler");
    assert_lacks(home.read(".memsleep/served/2026-03-09"), "boiler");
    block(home.at("2026-04-01"), "boiler");
    assert_eq!(days(), 2);
    block(home.at("2026-04-20"), "boiler");
    assert_eq!(days(), 2);
    std::fs::remove_dir_all(home.path(".memsleep/served")).unwrap();
    home.write(".memsleep/served", "in the way");
    assert_has(block(&home, "boiler"), "cellar");
}

#[test]
fn a_question_is_not_drowned_by_the_rest_of_its_message() {
    let home = Home::with("# M\n", "- The spare key hangs by the boiler\n- 备用钥匙挂在锅炉旁边\n");
    for (message, expected) in [
        ("From now on, always use metric units in recipes. Where is the spare key?", "by the boiler"),
        ("Where is the spare key? Also, draft a polite reply declining tonight's concert invitation.", "by the boiler"),
        ("以后菜谱一律使用公制单位，顺便推荐几部科幻电影。备用钥匙在哪里？", "锅炉旁边"),
    ] {
        assert_has(home.text(&["context", message]), expected);
    }
    assert_eq!(home.text(&["context", "That went well. How are you?"]), "");
}

#[test]
fn no_note_hides_an_entry_until_its_change_is_accepted() {
    let home =
        Home::with("- The kiln's timer is set to 40 (2026-01-05)\n", "- Changed the kiln's timer from 40 to 55\n");
    let is_there = || assert_has(block(&home, "what is the kiln's timer set to?"), "[MEMORY.md:1]");
    is_there();
    assert_has(block(&home, "what is the kiln's timer set to?"), "to 55 (disputed by MEMORY.md:1)");
    let id = home.only("contradiction");
    is_there();
    home.json(&["reject", &id]);
    is_there();
    assert_lacks(block(&home, "the kiln's timer"), "disputed");
}

#[test]
fn a_coming_day_gets_the_lines_that_name_it() {
    let home = Home::new(&[
        ("memory/2026-02-20.md", "- Visit from the roofer tomorrow\n"),
        ("memory/2026-03-04.md", "- Visit from the vet on March 10\n"),
        (NOTE, "- Visit from the plumber tomorrow\n"),
    ]);
    let found = block(&home, "Do I have a visit tomorrow?");
    assert!(found.contains("vet") && found.contains("plumber") && !found.contains("roofer"), "{found}");
    assert_has(block(home.at("2026-03-10"), "Do I have a visit today?"), "vet");
}

#[test]
fn a_conversation_gets_a_line_once_unless_its_agent_does_not_keep_it() {
    let home = Home::with("# M\n", "- The goat vet is Dr Pell\n");
    let is_given = |event: serde_json::Value| home.piped(&["context"], &event.to_string()).contains("Pell");
    let ask = "Who is the goat vet?";
    let claude = |id: &str| serde_json::json!({"hook_event_name": "UserPromptSubmit", "session_id": id, "prompt": ask});
    assert_eq!(["one", "one", "two"].map(claude).map(is_given), [true, false, true]);
    let hermes =
        serde_json::json!({"hook_event_name": "pre_llm_call", "session_id": "h", "extra": {"user_message": ask}});
    assert_eq!([hermes.clone(), hermes].map(is_given), [true, true]);
}

use proptest::prelude::*;

use super::entries::Priority;
use crate::text::dates;

use super::*;

fn parse(text: &str) -> Document {
    Document::sample("MEMORY.md", text)
}

fn prose(text: &str) -> Vec<String> {
    parse(text).prose().map(|fragment| fragment.plain.clone()).collect()
}

fn tag_of(line: &str) -> Option<(Priority, String)> {
    let tag = parse(line).fragments.first()?.tag.clone()?;
    Some((tag.priority, tag.expires.or(tag.date).map(|day| day.to_string()).unwrap_or_default()))
}

#[test]
fn every_form_of_tag_is_read() {
    for line in [
        "- [P1][2026-01-05] text",
        "- [P1] [2026-01-05] text",
        "- **[P1][2026-01-05] Title**: text",
        "[P1][2026-01-05] text",
        "- [P1][ts:2026-01-05] text",
        "- [P1][2026-01-05][src:chat 2026-02-02] text",
        "- [p1][2026/1/5] text",
        "• [P1][2026年1月5日] 文字",
        "- 【P1】【2026-01-05】文字",
        "- [P1][2025-12-01 → closed 2026-01-05] text",
        "- [P1|expire:2026-01-05] text",
        "## Title [P1] [2026-01-05]",
        "## [P1] Title (2026-01-05)",
    ] {
        assert_eq!(tag_of(line), Some((Priority::P1, "2026-01-05".into())), "{line}");
    }
    assert_eq!(tag_of("## [P1] Title"), Some((Priority::P1, String::new())));
    assert_eq!(tag_of("- [P2] text about 2026-01-05"), Some((Priority::P2, String::new())));
    assert_eq!(tag_of("### P1 - Important (90 days)"), Some((Priority::P1, String::new())));
    assert_eq!(tag_of("- [P0] never"), Some((Priority::P0, String::new())));
}

#[test]
fn a_wrapped_sentence_is_one_entry_and_a_line_of_its_own_is_another() {
    for (text, expected) in [
        ("- Trying a bell at the\nside door\n- Tea", vec!["Trying a bell at the side door", "Tea"]),
        ("The form is due soon and\nBoth owners sign it.", vec!["The form is due soon and Both owners sign it."]),
        ("> Keep the gate\n> shut at night", vec!["Keep the gate shut at night"]),
        ("合約三月到期，\n續約要兩人簽名。", vec!["合約三月到期， 續約要兩人簽名。"]),
        ("**Owner:** Ada\n**Port:** 80", vec!["Owner: Ada", "Port: 80"]),
        ("owner: Ada\nport: 80", vec!["owner: Ada", "port: 80"]),
        ("- Tea\n[P1][2026-01-05] Coffee", vec!["Tea", "Coffee"]),
        ("The gate is green.\nThe door is red.", vec!["The gate is green.", "The door is red."]),
        ("Run:\n\n    serve --port 80\n    serve --stop", vec!["Run:"]),
    ] {
        assert_eq!(prose(text), expected);
    }
}

#[test]
fn look_alikes_are_not_tags() {
    for line in [
        "- [ ] [P1] [2026-01-05] read paper",
        "- P1: fix login",
        "### P1 (this week)",
        "| a | b |\n|---|---|\n| [P1][2026-01-05] | x |",
        "- [P0] permanent, [P1] 90 days, [P2] 30 days",
        "- [P1] = 90 days",
        "- `[P1][2026-01-05]` is the form",
        "```\n- [P1][2026-01-05] text\n```",
        "<!-- [P1][2026-01-05] text -->",
        "- see notes/[P1][2026-01-05].md",
        "- [P1](plans/p1.md)",
    ] {
        assert_eq!(tag_of(line), None, "{line}");
    }
}

#[test]
fn a_stamp_dates_an_entry_and_a_mention_does_not() {
    let date = |text: &str| parse(text).prose().next().unwrap().date.map(|day| day.to_string());
    for text in [
        "- a (2026-04-28)",
        "- 甲（2026-04-28）",
        "- a [verified: 2026-04-28]",
        "- 2026-04-28 a",
        "## On 2026-04-28\n- a",
    ] {
        assert_eq!(date(text).as_deref(), Some("2026-04-28"), "{text}");
    }
    assert_eq!(date("## 2026-04-01\n- 3月25日 搬家").as_deref(), Some("2026-03-25"));
    assert_eq!(date("## 2026-04-01\n- Apr 2: moved").as_deref(), Some("2026-04-02"));
    for text in ["- launches on 2026-04-28", "- runs (v2026.4.14)", "- a (2026-02-30)"] {
        assert_eq!(date(text), None, "{text}");
    }
}

#[test]
fn fragments_know_what_surrounds_them() {
    let document = parse(
        "---\nname: x\n---\n###Hosts\n**Home:**\n• NAS\n\t* port 80\n\t  and 443\n| Host | OS |\n|--|--|\n| a | b |",
    );
    let [nas, port, row] = document.prose().collect::<Vec<_>>()[..] else { panic!("{:?}", document.fragments) };
    assert_eq!(*nas.headings, ["Hosts", "Home"]);
    assert_eq!((nas.line(), nas.extent.clone()), (6, 5..8));
    assert_eq!((port.plain.as_str(), port.parent.as_deref()), ("port 80 and 443", Some("NAS")));
    assert_eq!(**row.columns.as_ref().unwrap(), ["Host", "OS"]);
}

#[test]
fn dreams_code_and_comments_are_not_prose() {
    let dream = "<!-- openclaw:dreaming:rem:start -->\n- dreamt\n";
    assert_eq!(prose(&format!("- a\n{dream}<!-- openclaw:dreaming:rem:end -->\n- b\n{dream}")), ["a", "b"]);
    assert_eq!(
        prose("- a\n  ```\n  - code\n  ```\n<!--\n- off\n-->\n- b\n<!-- open\n- c"),
        ["a", "b", "<!-- open", "c"]
    );
    assert_eq!(prose("```\r- code\r```\r- a\r"), ["a"]);
    assert_eq!(prose("<memsleep-context>\n- old\n</memsleep-context>\n- a"), ["a"]);
}

#[test]
fn comments_stay_with_their_entry() {
    let document =
        parse("- a\n<!-- importance: 3 -->\n<!-- openclaw-memory-promotion:x -->\n- b\n<!-- about the rest -->\n");
    assert_eq!(document.prose().map(|entry| entry.extent.clone()).collect::<Vec<_>>(), [0..2, 2..4]);
}

#[test]
fn limits_skip_the_line_and_name_the_limit() {
    let deep: String = (0..70).map(|level| format!("{}- x\n", "  ".repeat(level))).collect();
    let document = parse(&format!("- {}\n{deep}{} y\n- last", "x".repeat(70_000), ">".repeat(100)));
    assert_eq!(document.prose().count(), 65);
    assert!(document.warnings[0].contains("64 KiB") && document.warnings[1].contains("64 levels"));
}

#[test]
fn a_splice_keeps_endings_and_a_missing_final_newline() {
    assert_eq!(parse("a\r\nb").splice(2..2, "c\n").text, "a\r\nb\r\nc");
    assert_eq!(parse("a\r\nb\nc").splice(1..2, "x\n").text, "a\r\nx\nc");
    assert_eq!(parse("a\nb").splice(1..2, "").text, "a");
}

fn markdown() -> impl Strategy<Value = String> {
    let pieces = [
        "\n",
        "\n",
        "\r\n",
        "\r",
        "- ",
        "  ",
        "\t",
        "# ",
        "##",
        "> ",
        "|",
        "|--|",
        "```",
        "---",
        "**",
        "[P1]",
        "[2026-01-05]",
        "[ ] ",
        "<!--",
        "-->",
        "•",
        "𠮷",
        "3月25日",
        "Apr 2",
        "(",
        ")",
        "text",
        "密碼：",
        "password ",
        "`",
        "[",
        "](",
        "1. ",
        "é",
    ];
    proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn fragments_quote_their_own_lines(text in markdown()) {
        let document = parse(&text);
        for fragment in &document.fragments {
            prop_assert!(fragment.extent.start <= fragment.lines.start && fragment.lines.end <= fragment.extent.end);
            let first_line = fragment.text.lines().next().unwrap_or_default();
            prop_assert!(document.source(fragment.lines.clone()).contains(first_line));
            prop_assert!(fragment.tag.as_ref().is_none_or(|tag| fragment.text.get(tag.place.clone()).is_some()));
            prop_assert_eq!(fragment.citation().line, fragment.line());
        }
        prop_assert_eq!(document.splice(0..0, "").text, text);
    }

    #[test]
    fn identity_survives_lines_above(text in markdown()) {
        let ids = |text: String| parse(&text).fragments.iter().map(|fragment| fragment.id).collect::<Vec<_>>();
        let before = ids(format!("# T\n\n{text}"));
        let after = ids(format!("unique line\n\n# T\n\n{text}"));
        prop_assert_eq!(&before[..], &after[1..]);
    }

    #[test]
    fn any_real_date_is_read_in_every_form(days in 0..20_000_i64) {
        let day = dates::plus(jiff::civil::date(2000, 1, 1), days);
        for form in ["%Y-%m-%d", "%Y/%-m/%-d", "%Y年%-m月%-d日"] {
            prop_assert_eq!(tag_of(&format!("- [P2][{}] x", day.strftime(form))), Some((Priority::P2, day.to_string())));
        }
        prop_assert_eq!(dates::find(&day.strftime("on %B %-d, %Y.").to_string())[0].exact(), Some(day));
    }
}

//! Markdown stays whole through expire and accept, as a CommonMark parser sees it.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::harness::*;

/// Blocks of a MEMORY.md. `#` in a word becomes the block's number, so each has words of its own.
const BLOCKS: [&str; 18] = [
    "- keep# stays",
    "- [P2][2026-01-02] old# is over",
    "- [P2][2026-01-02] old# with\n  - a child#\n  - [P0] keep# inside",
    "- [P2][2026-01-02] old# <!-- a long\nremark# -->",
    "- keep# has [a link][ref]",
    "- [P1][2026-03-01] due# is due on 2026-03-02",
    "- Rent of flat# is 1200",
    "## Keep#",
    "## Old# [P2] [2026-01-02]",
    "[ref]: https://example.org/docs",
    "<!-- BEGIN managed -->\n- managed#\n<!-- END managed -->",
    "<details>\n\n- folded#\n\n</details>",
    "```\ncode#\n```",
    "| a | b |\n|---|---|\n| cell# | 1 |",
    "Plain paragraph#\nover two lines",
    "---",
    "Steps#:\n1. [P2][2026-01-02] old#\n2. build#",
    "Intro#\n- [P2][2026-01-02] old#\n---",
];

/// Each piece of text with the blocks and links that it stands in, and each piece of HTML. Lists may turn tight.
fn reading(markdown: &str) -> Vec<String> {
    let mut open: Vec<String> = Vec::new();
    let mut pieces = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Paragraph) => open.push(String::new()),
            Event::Start(Tag::Link { dest_url, .. }) => open.push(dest_url.to_string()),
            Event::Start(tag) => open.push(format!("{:?}", tag.to_end())),
            Event::End(_) => drop(open.pop()),
            Event::Text(text) | Event::Html(text) => pieces.push(format!("{} {}", open.concat(), text.trim())),
            _ => {}
        }
    }
    pieces
}

#[test]
fn what_stays_reads_as_before() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let blocks = (0..8).map(|at| {
            let block = random.choice(BLOCKS).unwrap();
            let (marks, words) = block.split_at(if block.starts_with("## ") { 3 } else { 0 });
            format!("{marks}{}\n\n", words.replace('#', &at.to_string()))
        });
        let before = format!("# Memory\n\n{}", blocks.collect::<String>());
        let home = Home::with(
            &before,
            "- Rent of flat3 changed from 1200 to 1350\n- Lesson: count the float before opening\n",
        );
        home.job("expire");
        home.job("reflect");
        home.json(&["accept", "--all", "--yes"]);

        let after = home.read("MEMORY.md");
        let old = reading(&before);
        let is_edit =
            |piece: &String| ["1350", "count the float", "Lessons", "2026-03-09"].iter().any(|new| piece.contains(new));
        for piece in reading(&after).iter().filter(|piece| piece.contains(char::is_lowercase) && !is_edit(piece)) {
            let is_tag = piece.ends_with(['[', ']']) || piece.ends_with("P0") || piece.ends_with("P1");
            assert!(is_tag || old.contains(piece), "seed {seed}: `{piece}` is new in\n{after}\nwhich was\n{before}");
        }
        for (opening, closing) in [("<!--", "-->"), ("BEGIN", "END"), ("<details>", "</details>")] {
            assert_eq!(after.matches(opening).count(), after.matches(closing).count(), "seed {seed}:\n{after}");
        }
        assert_eq!(after.matches("```").count() % 2, 0, "seed {seed}:\n{after}");
    }
}

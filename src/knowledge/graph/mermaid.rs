//! Draws edges in Mermaid's language.

use std::collections::BTreeMap;

use super::edge::Edge;
use super::edges::nodes_of;
use crate::text::{fold, one_line};

pub fn as_mermaid(edges: &[Edge]) -> String {
    let mut text = "graph LR\n".to_owned();
    let mut numbers = BTreeMap::new();
    for (number, name) in nodes_of(edges).into_iter().enumerate() {
        numbers.insert(fold(name), number);
        text += &format!("    n{number}[\"{}\"]\n", as_label(name));
    }
    for edge in edges {
        let [subject, object] = edge.ends().map(|name| numbers[&fold(name)]);
        text += &format!("    n{subject} -->|\"{}\"| n{object}\n", as_label(&edge.relation.relation));
    }
    text
}

/// Text with a code in place of each sign that Mermaid could act on.
fn as_label(text: &str) -> String {
    let safe = |c: char| {
        if c.is_ascii_punctuation() && !"-./,'".contains(c) { format!("#{};", c as u32) } else { c.to_string() }
    };
    one_line(text).chars().map(safe).collect()
}

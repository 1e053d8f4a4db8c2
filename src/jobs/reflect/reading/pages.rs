//! Takes what a model says of the pages.

use std::collections::HashSet;

use anyhow::Result;

use super::cited::{Checked, CitedLine, CitedLines, NOT_IN_ITS_LINES, shown_of, sources_in, with_days_spelled_out};
use super::form::{FactItem, PageItem};
use crate::base::FactId;
use crate::jobs::reflect::prompt::source_of;
use crate::knowledge::entities::{Page, page_named};
use crate::llm::{List, grounded, retold};
use crate::secrets::{self, Masked};
use crate::store::{Fact, Subject};
use crate::text::terms::{content, find_word, likeness};
use crate::text::{fold, one_line};
use crate::workspace::layout::EntityType;
use crate::workspace::markdown;
use crate::workspace::sameness::wording;

const MOST_TOPICS: usize = 16;
const MAX_TOPIC_CHARS: usize = 40;

pub fn take_pages(items: &List<PageItem>, lines: &CitedLines, dropped: &mut u32) -> Result<()> {
    for item in items.checked(dropped, Some) {
        let pages = lines.app.all_pages()?;
        let Some(page) = page_of(item, &pages, lines) else {
            let first = item.facts.items().flatten().next();
            *dropped += u32::from(first.is_some());
            first.and_then(|fact| {
                lines.passed::<()>("page", &fact.notes, Err("its name is not in the notes, or is unfit"))
            });
            continue;
        };
        take_page(item, &page, &pages, lines, dropped)?;
    }
    Ok(())
}

/// The name of a person, a client or a machine is as a line has it. Any other may be the model's own.
fn page_of(item: &PageItem, pages: &[Page], lines: &CitedLines) -> Option<Page> {
    let name = one_line(item.name.text());
    if let Some(page) = page_named(pages, &name) {
        return Some(page.clone());
    }
    let kind = item.kind.0.unwrap_or(EntityType::Concept);
    let shown = all_shown(lines);
    let is_grounded = match kind {
        EntityType::Project | EntityType::Concept => grounded(&name.to_lowercase(), &shown).is_some(),
        _ => is_written_in(&name, &shown),
    };
    let page = Page::blank(lines.app.workspace.layout, &name, kind);
    let namesake = pages.iter().find(|other| fold(&other.document.path) == fold(&page.document.path));
    (is_grounded && page.has_a_fit_name()).then(|| namesake.cloned().unwrap_or(page))
}

fn take_page(item: &PageItem, page: &Page, pages: &[Page], lines: &CitedLines, dropped: &mut u32) -> Result<()> {
    let store = lines.app.store()?;
    let dropped_before = *dropped;
    let facts = item.facts.checked(dropped, |fact| lines.passed("fact", &fact.notes, fact_in(fact, page, lines)));
    let Some((_, first_lines)) = facts.first() else { return Ok(()) };
    let is_needless = |fact: &&Fact| item.drop.iter().filter_map(|id| lines.fact(id)).any(|named| named.id == fact.id);
    // A fact goes only if all that takes its place has passed.
    let needless: Vec<FactId> =
        page.read.iter().filter(is_needless).filter(|_| *dropped == dropped_before).map(|fact| fact.id).collect();
    needless.iter().try_for_each(|id| store.end_fact(*id, &first_lines[0].source))?;

    let standing = page.standing_facts(&lines.in_index)?.into_iter();
    let kept = standing.filter(|fact| fact.read.as_ref().is_none_or(|read| !needless.contains(&read.id)));
    let mut known: HashSet<String> = kept.map(|fact| wording(markdown::without_source(&fact.words))).collect();
    let subject = subject_with(item, page, pages, lines)?;
    for (words, cited) in
        facts.iter().filter(|(words, cited)| !was_taken_out(page, words, cited) && known.insert(wording(words)))
    {
        store.add_fact(&subject.name, words, &sources_in(cited))?;
    }
    store.save_subject(&subject)
}

/// A fact may go on with the words of those that its page has or had.
fn fact_in(item: &FactItem, page: &Page, lines: &CitedLines) -> Checked<(Masked, Vec<CitedLine>)> {
    let cited = lines.evidence(&item.notes)?;
    let earlier =
        page.read.iter().filter(|fact| lines.shown.facts.contains(&fact.id)).map(|fact| fact.words.to_string());
    let sources: Vec<String> =
        shown_of(&cited).into_iter().chain(earlier).chain(page.spellings().map(str::to_owned)).collect();
    let words = retold(item.text.text(), &sources).ok_or(NOT_IN_ITS_LINES)?;
    Ok((secrets::mask(&with_days_spelled_out(words, &cited)), cited))
}

/// What the owner has deleted from a page, or has undone, does not come back when its line is read again.
fn was_taken_out(page: &Page, words: &str, cited: &[CitedLine]) -> bool {
    page.read.iter().any(|fact| {
        let is_gone = fact.bullet.is_some() && page.line_of(fact).is_none();
        is_gone && fact.sources[0].key == cited[0].source.key && likeness(&content(&fact.words), &content(words)) >= 0.5
    })
}

/// The page's subject with the item's new aliases and topics.
fn subject_with(item: &PageItem, page: &Page, pages: &[Page], lines: &CitedLines) -> Result<Subject> {
    let known = lines.app.store()?.subjects()?.into_iter().find(|subject| page.has_name(&subject.name));
    let new = || Subject { name: page.name.clone(), kind: page.kind, aliases: Vec::new(), topics: Vec::new() };
    let mut subject = known.unwrap_or_else(new);
    let texts_in = |list: &List<String>| -> Vec<String> {
        let texts = list.items().flatten().map(|text| one_line(text));
        texts
            .filter(|text| {
                text.chars().count() <= MAX_TOPIC_CHARS && !content(text).is_empty() && !secrets::has_secret(text)
            })
            .collect()
    };
    let shown = all_shown(lines);
    for alias in texts_in(&item.aliases) {
        let is_free =
            !page.has_name(&alias) && page_named(pages, &alias).is_none() && !subject.aliases.contains(&alias);
        if is_free && is_written_in(&alias, &shown) {
            subject.aliases.push(alias);
        }
    }
    for topic in texts_in(&item.topics) {
        if subject.topics.len() < MOST_TOPICS && !subject.topics.contains(&topic) {
            subject.topics.push(topic);
        }
    }
    Ok(subject)
}

/// The lines of the question, without outside text.
fn all_shown(lines: &CitedLines) -> Vec<String> {
    let all = lines.batch.notes.values().chain(lines.batch.entries.values());
    all.filter(|line| !line.fragment.is_outside).map(|line| source_of(line)).collect()
}

fn is_written_in(name: &str, texts: &[String]) -> bool {
    let name = fold(name);
    texts.iter().any(|text| find_word(&fold(text), &name).is_some())
}

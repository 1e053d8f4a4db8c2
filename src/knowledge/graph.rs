//! Who relates to what: edges from pages, links, `--entity` and stated relations, each with its line.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::entities::{self, INDEX_PAGE, Page, named};
use crate::judge::Relation;
use crate::recall::{Index, Line};
use crate::site::Site;
use crate::text::{Cue, Folded, fold, is_cjk, key_of, one_line, pattern, weight};
use crate::workspace::{Citation, Place, WorkspacePath, inline};

const MAX_NAME_WEIGHT: usize = 40;

#[derive(Clone, Debug, Serialize)]
pub struct Edge {
    pub subject: String,
    pub relation: String,
    pub object: String,
    #[serde(flatten)]
    pub citation: Citation,
}

/// What a model read, by a key of its line. Stored like that, it is shown for as long as a line has that text.
pub type Readings = BTreeMap<String, Vec<[String; 3]>>;

pub fn by_line(relations: &[Relation]) -> Readings {
    let mut by_line = Readings::new();
    for Relation { note, parts } in relations {
        by_line.entry(key_of([&*note.citation().text]).to_string()).or_default().push(parts.clone());
    }
    by_line
}

/// The relations that a line states in so many words: "X uses Y", "X 部署在 Y".
/// With `is_ended`, those that it says are over.
fn stated(text: &str, is_ended: bool) -> Vec<[String; 3]> {
    pattern!(CLAUSE = r"[,;:，；：。]|\. | and | but ");
    pattern!(
        LEAD = r"(?i)^(?:the|our|my|an?) |^.*[把將将]|^(?:今天|昨天)|(?: no longer|不再)$|(?: now| also| still|現在|现在|目前|已經|已经|已|也)$"
    );
    pattern!(
        TAIL = r"(?i) (?:for|to|as|in|on|with|since|from|because|now|at|by|via)\b.*|[(（].*| #.*|(?:上面|上|裡|里|中)?了?[.!]?$|(?:來|来|作為|作为|做).*"
    );
    let text = inline::without_source(text);
    let relation_in = |clause: &str| {
        let folded = Folded::new(clause);
        let place = folded.source(Cue::Relation.places(&folded.text).next()?);
        let name = |words: &str| {
            let name = LEAD.replace_all(words.trim(), "").trim().trim_matches('`').to_owned();
            let is_short = weight(&name) <= MAX_NAME_WEIGHT
                && name.split(' ').count() <= 3
                && name.chars().filter(|c| is_cjk(*c)).count() <= 8;
            (is_short && name.contains(char::is_alphanumeric) && !crate::text::is_stop(&fold(&name))).then_some(name)
        };
        let is_hedged = Cue::Ended.is_in(&folded.text) != is_ended
            || [Cue::Plan, Cue::Question]
                .into_iter()
                .chain((!is_ended).then_some(Cue::Negation))
                .any(|cue| cue.is_in(&folded.text));
        let parts = [
            name(&clause[..place.start])?,
            clause[place.clone()].to_owned(),
            name(&TAIL.replace(&clause[place.end..], ""))?,
        ];
        // 負責人 and 使用者 are nouns.
        (!is_hedged && !parts[2].starts_with(['人', '者', '員', '员', '量', '率'])).then_some(parts)
    };
    if text.ends_with(['?', '？']) || !Cue::Relation.is_in(&fold(text)) {
        return Vec::new();
    }
    CLAUSE.split(text).filter_map(relation_in).collect()
}

fn of_line(line: &Line, pages: &[Page]) -> Vec<[String; 3]> {
    let (path, mut found) =
        (&line.citation.path, if line.task.is_none() { stated(&line.plain, false) } else { Vec::new() });
    let page_at = |path: &WorkspacePath| pages.iter().find(|page| page.document.path == *path);
    let own = path.starts_with("reference/").then(|| page_at(path)).flatten();
    let fact = inline::without_source(&line.plain).split_once(": ").filter(|(key, value)| {
        weight(key) <= 24
            && weight(value) <= MAX_NAME_WEIGHT
            && value.contains(char::is_alphabetic)
            && !["status", "状态"].contains(&fold(key).as_str())
    });
    if let Some((page, (key, value))) = own.zip(fact) {
        found.push([page.name.clone(), key.to_owned(), value.to_owned()]);
    }
    let here =
        || own.map(|page| page.name.clone()).or(line.labels.entity.clone()).unwrap_or_else(|| path.stem().to_owned());
    let linked = inline::links(&line.citation.text)
        .into_iter()
        .filter_map(|link| path.follow(&link))
        .filter(|to| to.place() == Place::Topic && to.ends_with(".md"));
    let linked = linked.map(|to| page_at(&to).map_or_else(|| to.stem().to_owned(), |page| page.name.clone()));
    found.extend(
        linked
            .chain(inline::wiki_links(&line.citation.text).map(str::to_owned))
            .map(|to| [here(), "links to".to_owned(), to]),
    );
    if let Some(entity) = &line.labels.entity {
        let text = fold(&line.plain);
        let others =
            pages.iter().filter(|page| page.is_named_in(&text) && !page.names().any(|name| name == fold(entity)));
        found.extend(others.map(|other| [entity.clone(), "mentioned with".to_owned(), other.name.clone()]));
        found.extend(line.labels.tags.iter().map(|tag| [entity.clone(), "tagged".to_owned(), format!("#{tag}")]));
        found.extend(found.is_empty().then(|| [entity.clone(), "noted in".to_owned(), path.stem().to_owned()]));
    }
    found
}

/// Every edge once, with its newest line. Aliases are replaced by their page's name.
pub fn edges(site: &Site, pages: &[Page]) -> Result<Vec<Edge>> {
    let read: BTreeMap<String, Vec<[String; 3]>> = site.store()?.all("relations")?;
    // Ten years of notes are too many to read, so the index picks the lines that can give an edge.
    let subjects = read.values().flatten().map(|parts| parts[0].as_str());
    let verbs = Cue::Relation.phrases().map(|phrase| phrase.trim_start_matches("is "));
    let mut lines = Index::with(site, |index| {
        index.with_any(
            verbs.clone().chain(subjects.clone()),
            "labels IS NOT NULL OR text GLOB '*[[][[]*' OR text GLOB '*](*' OR path GLOB 'reference/*'",
        )
    })?;
    lines.retain(|line| &*line.citation.path != INDEX_PAGE);
    lines.sort_by_key(|line| std::cmp::Reverse((line.citation.path.place().is_long_term(), line.date)));
    let (mut edges, mut seen, mut texts) = (Vec::new(), HashSet::new(), HashSet::new());
    for line in lines.iter().filter(|line| {
        line.citation.path.place().is_long_term() || texts.insert((&line.citation.text, &line.labels.entity))
    }) {
        // The newest line comes first, so one that ends a relation hides the older ones that state it.
        if line.plain.contains("no longer") || line.plain.contains("不再") {
            seen.extend(stated(&line.plain, true).into_iter().map(|parts| parts.map(|part| fold(&part))));
        }
        let by_model = (!read.is_empty()).then(|| read.get(&key_of([&*line.citation.text]).to_string())).flatten();
        for [subject, relation, object] in
            of_line(line, pages).into_iter().chain(by_model.into_iter().flatten().cloned())
        {
            let [subject, object] =
                [subject, object].map(|name| named(pages, &name).map_or(name, |page| page.name.clone()));
            if fold(&subject) != fold(&object) && seen.insert([&subject, &relation, &object].map(|part| fold(part))) {
                edges.push(Edge { subject, relation, object, citation: line.citation.clone() });
            }
        }
    }
    // A link says less than any other edge between the same two.
    let related: HashSet<[String; 2]> = edges
        .iter()
        .filter(|edge| edge.relation != "links to")
        .flat_map(|edge| [[fold(&edge.subject), fold(&edge.object)], [fold(&edge.object), fold(&edge.subject)]])
        .collect();
    edges.retain(|edge| edge.relation != "links to" || !related.contains(&[fold(&edge.subject), fold(&edge.object)]));
    Ok(edges)
}

/// The edges at one name or alias.
pub fn edges_of(site: &Site, name: &str) -> Result<Vec<Edge>> {
    let pages = entities::pages(site);
    let all = edges(site, &pages)?;
    let page = named(&pages, name);
    let wanted = fold(page.map_or(name.trim(), |page| &page.name));
    let own: Vec<Edge> =
        all.iter().filter(|edge| fold(&edge.subject) == wanted || fold(&edge.object) == wanted).cloned().collect();
    if own.is_empty() && page.is_none() {
        let known = all
            .iter()
            .flat_map(|edge| [&edge.subject, &edge.object])
            .chain(pages.iter().map(|page| &page.name))
            .map(String::as_str);
        let hint = crate::problem::nearest_hint(name, known, "`memsleep graph` shows every name.");
        return Err(crate::problem::refused(format!("nothing is called `{name}`"), hint));
    }
    Ok(own)
}

/// The names in some edges, each once.
pub fn nodes(edges: &[Edge]) -> Vec<&str> {
    let mut seen = HashSet::new();
    edges.iter().flat_map(|edge| [edge.subject.as_str(), &edge.object]).filter(|name| seen.insert(fold(name))).collect()
}

pub fn mermaid(edges: &[Edge]) -> String {
    let label = |text: &str| -> String {
        let safe = |c: char| {
            if c.is_ascii_punctuation() && !"-./,'".contains(c) { format!("#{};", c as u32) } else { c.to_string() }
        };
        one_line(text).chars().map(safe).collect()
    };
    let (mut text, mut ids) = ("graph LR\n".to_owned(), BTreeMap::new());
    for (at, name) in nodes(edges).into_iter().enumerate() {
        ids.insert(fold(name), at);
        writeln!(text, "    n{at}[\"{}\"]", label(name)).ok();
    }
    for edge in edges {
        writeln!(
            text,
            "    n{} -->|\"{}\"| n{}",
            ids[&fold(&edge.subject)],
            label(&edge.relation),
            ids[&fold(&edge.object)]
        )
        .ok();
    }
    text
}

//! Untidiness in long-term memory: duplicates, broken links, and a MEMORY.md that has outgrown the agent's limit.

use std::collections::{BTreeSet, HashMap};

use super::snapshot::{MAX_ENTRIES, Snapshot};
use crate::config::Job;
use crate::judge::says_the_same;
use crate::review::{Entry, Evidence, Kind, Phrase, Shelf, Step, Suggestion, say};
use crate::site::Site;
use crate::text::terms::{Terms, content, coverage, likeness, stem, words};
use crate::text::{Cue, Language, fold, is_stop, is_vague, pattern, weight, without_cues};
use crate::workspace::tags::{self, Priority};
use crate::workspace::{Document, Fragment, Place, Shape, WorkspacePath, inline};

/// More than this many of a kind would bury the rest of the report. The others come up as these are answered.
const MAX_OF_A_KIND: usize = 20;

/// The most sections and entries that one suggestion moves.
const MAX_MOVED: usize = 2500;

pub fn find(site: &Site, snapshot: &Snapshot, language: Language) -> Vec<Suggestion> {
    let entries: Vec<&Fragment> = snapshot.stated().flat_map(Document::standing_prose).take(MAX_ENTRIES).collect();
    let links = snapshot
        .long_term
        .iter()
        .flat_map(|document| document.prose())
        .filter_map(|entry| broken_link(site, snapshot, entry));
    duplicates(snapshot, &entries)
        .into_iter()
        .chain(links.take(MAX_OF_A_KIND))
        .chain(snapshot.core().and_then(|core| too_long(site, core, language)))
        .collect()
}

fn is_duplicate(a: &(&Fragment, Terms), b: &(&Fragment, Terms)) -> bool {
    let ((a, a_terms), (b, b_terms)) = (a, b);
    // Under two subjects, the same words are two facts. A page may repeat what MEMORY.md sums up.
    let has_own_subject = |entry: &Fragment| {
        entry.parent.is_some()
            || entry.headings.len() > 2
            || entry.shape == Shape::Row
            || (entry.plain.contains([':', '：']) && weight(&entry.plain) < 40)
    };
    // A log has the same heading and the same lines again for each run.
    let is_same_place = a.path == b.path && a.holder == b.holder;
    let are_under_two_subjects = || names_a_subject(a.heading()) && names_a_subject(b.heading());
    let is_free_standing = |entry: &&&Fragment| entry.path.place() == Place::Core && !has_own_subject(entry);
    let may_be_compared = [a, b].iter().all(is_free_standing) && a_terms.len() >= 3 && !are_under_two_subjects();
    let is_same_subject = is_same_place || may_be_compared;
    let is_negative = |entry: &Fragment| Cue::Negation.is_in(&fold(&entry.plain));
    is_same_subject
        && likeness(a_terms, b_terms) >= 0.7
        && coverage(a_terms, b_terms).max(coverage(b_terms, a_terms)) >= 1.0
        && is_negative(a) == is_negative(b)
        && a.is_ticked == b.is_ticked
        && says_the_same(&a.plain, &b.plain)
        && !swaps_roles(&a.plain, &b.plain)
        && numbers(&b.text).is_subset(&numbers(&a.text))
}

/// With those inside names, such as the 3 of `run_3.md`, and without a tag's.
fn numbers(text: &str) -> BTreeSet<&str> {
    let words = tags::of_entry(text).map_or(text, |tag| &text[tag.place.end..]);
    words.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect()
}

/// A lead-in belongs to the list after it, and HTML to the elements around it.
fn stands_alone(entry: &Fragment) -> bool {
    !entry.is_lead_in() && !entry.text.starts_with('<')
}

/// Whether a heading names one thing, as "Staging" does, and not a kind of entry, as "Preferences" does.
fn names_a_subject(heading: &str) -> bool {
    let folded = without_cues(&fold(heading), &[Cue::RuleTitle, Cue::LessonTitle, Cue::Category]);
    words(&folded).into_iter().any(|(word, _)| !is_stop(word) && !is_vague(&stem(word)))
}

/// "Ada reports to Bo" and "Bo reports to Ada" have the same words, on other sides of "to".
fn swaps_roles(a: &str, b: &str) -> bool {
    let sides = |text: &str| {
        let folded = fold(text);
        let turn = Cue::Towards.places(&folded).last()?;
        Some((content(&folded[..turn.start]), content(&folded[turn.end..])))
    };
    let Some(((a_before, a_after), (b_before, b_after))) = sides(a).zip(sides(b)) else { return false };
    coverage(&a_after, &b_before) > 0.0 && coverage(&b_after, &a_before) > 0.0
}

fn duplicates(snapshot: &Snapshot, entries: &[&Fragment]) -> Vec<Suggestion> {
    let mut entries: Vec<(&Fragment, Terms)> = entries
        .iter()
        .filter(|entry| stands_alone(entry))
        .map(|entry| (*entry, content(&entry.plain)))
        .filter(|entry| entry.1.len() >= 2)
        .collect();
    // The one to keep comes first: it says more, or lives longer.
    entries.sort_by_key(|(entry, terms)| {
        (std::cmp::Reverse(terms.len()), entry.priority.unwrap_or(Priority::P0), entry.priority.is_none())
    });
    let (mut kept, mut found): (HashMap<&str, Vec<usize>>, Vec<Suggestion>) = Default::default();
    for (at, candidate) in entries.iter().enumerate() {
        if found.len() == MAX_OF_A_KIND {
            break;
        }
        let (entry, terms) = candidate;
        let holders = terms
            .iter()
            .map(|term| kept.get(term.as_str()).map_or(&[][..], Vec::as_slice))
            .min_by_key(|holders| holders.len());
        let twin = holders
            .unwrap_or_default()
            .iter()
            .rev()
            .take(200)
            .map(|other| &entries[*other])
            .find(|other| is_duplicate(other, candidate));
        let document =
            snapshot.long_term.iter().find(|document| document.path == entry.path && document.inside(entry).is_empty());
        let Some(((twin, _), document)) = twin.zip(document) else {
            terms.iter().for_each(|term| kept.entry(term).or_default().push(at));
            continue;
        };
        // The twin is rewritten to itself or to the longer-lived tag, so that accepting fails if it is gone.
        let outlives = entry.priority.unwrap_or(Priority::P0) < twin.priority.unwrap_or(Priority::P0);
        let words = twin
            .tag
            .as_ref()
            .filter(|_| outlives)
            .map(|tag| [&twin.text[..tag.place.start], twin.text[tag.place.end..].trim_start()].concat());
        let keep = Step::Rewrite {
            entry: Entry::of(twin),
            text: words.map_or_else(|| twin.text.clone(), |words| entry.reworded(&words)),
            date: None,
        };
        let steps = vec![keep, Step::remove(document, entry, Shelf::Retired)];
        let suggestion =
            Suggestion::standing(Job::Reflect, Kind::Duplicate, entry, Phrase::new("why-duplicate", &[]), steps);
        found.push(Suggestion { evidence: vec![Evidence::of(twin)], ..suggestion });
    }
    found
}

fn broken_link(site: &Site, snapshot: &Snapshot, entry: &Fragment) -> Option<Suggestion> {
    pattern!(LINK = r"`[^`]*`|!?\[([^\[\]]*)\]\([^()]*\)");
    pattern!(ANCHOR = r#"\]\([^#?\s<]*([#?\s][^()]*)\)$"#);
    let exists = |path: Option<WorkspacePath>| path.is_none_or(|path| site.workspace.root.join(&*path).exists());
    let (link, target) = LINK.captures_iter(&entry.text).find_map(|link| {
        let target = inline::links(&link[0]).pop()?;
        (!exists(entry.path.follow(&target))
            && !exists(WorkspacePath::from("").follow(&target).or(entry.path.follow(&target))))
        .then_some((link, target))
    })?;
    let name = target.rsplit('/').next()?;
    let namesakes: BTreeSet<&WorkspacePath> =
        snapshot.listing.files.iter().map(|file| &file.path).filter(|path| path.name() == name).collect();
    let (new, reason) = match namesakes.first().filter(|_| namesakes.len() == 1) {
        Some(moved) => {
            let up = "../".repeat(entry.path.matches('/').count());
            let anchor = ANCHOR.captures(&link[0]).and_then(|found| found.get(1)).map_or("", |anchor| anchor.as_str());
            let mark = if link[0].starts_with('!') { "!" } else { "" };
            (
                format!("{mark}[{}]({up}{}{anchor})", &link[1], inline::link_target(moved)),
                Phrase::new("why-moved-link", &[&target, moved]),
            )
        }
        None => (link[1].to_owned(), Phrase::new("why-broken-link", &[&target])),
    };
    let step = Step::Rewrite { entry: Entry::of(entry), text: entry.text.replacen(&link[0], &new, 1), date: None };
    Some(Suggestion::standing(Job::Reflect, Kind::Upkeep, entry, reason, vec![step]))
}

/// Offers to move the largest parts that hold nothing permanent to a page, until MEMORY.md fits.
fn too_long(site: &Site, core: &Document, language: Language) -> Option<Suggestion> {
    let (limits, lines, chars) = (&site.config.reflect, core.line_count(), core.text.chars().count());
    if lines <= limits.max_lines as usize && chars <= limits.max_chars as usize {
        return None;
    }
    // What is moved must leave room for the link to it.
    let mut excess = (lines as i64 + 4 - i64::from(limits.max_lines), chars as i64 + 100 - i64::from(limits.max_chars));
    let is_permanent = |part: &Fragment| {
        [part].into_iter().chain(core.inside(part)).any(|line| line.priority == Some(Priority::P0))
            || Cue::Rule.is_in(&fold(&part.title())) && part.shape != Shape::Item
    };
    let is_movable = |part: &&Fragment| match part.shape {
        Shape::Heading(level) => level == 2 && part.extent.len() * 4 < lines * 3,
        shape => shape == Shape::Item && part.parent.is_none(),
    };
    let mut parts: Vec<&Fragment> = core.fragments.iter().filter(is_movable).collect();
    parts.sort_by_key(|part| (is_permanent(part), part.shape == Shape::Item, std::cmp::Reverse(part.extent.len())));
    let mut chosen: Vec<&Fragment> = Vec::new();
    for part in parts.into_iter().take(MAX_MOVED) {
        if (excess.0 > 0 || excess.1 > 0)
            && !chosen
                .iter()
                .any(|other| other.extent.contains(&part.lines.start) || part.extent.contains(&other.lines.start))
        {
            excess = (
                excess.0 - part.extent.len() as i64,
                excess.1 - core.source(part.extent.clone()).chars().count() as i64,
            );
            chosen.push(part);
        }
    }
    chosen.sort_by_key(|part| part.lines.start);
    let page = WorkspacePath::from("reference/more-memory.md");
    let mut steps: Vec<Step> = chosen.iter().map(|part| Step::remove(core, part, Shelf::Page(page.clone()))).collect();
    let titles: Vec<String> = chosen.iter().filter(|part| part.shape != Shape::Item).map(|part| part.title()).collect();
    let label = if titles.is_empty() {
        say(language, "section-more", &[])
    } else {
        inline::escape(&crate::text::shorten(&titles.join(", "), 60))
    };
    steps.push(Step::Add {
        path: core.path.clone(),
        title: String::new(),
        headings: vec![say(language, "section-more", &[])],
        text: format!("[{label}]({page})"),
    });
    let reason = Phrase::new("why-too-long", &[&lines, &chars, &limits.max_lines, &limits.max_chars, &page]);
    let target = Some(Entry::of(chosen.first().copied().or(core.fragments.first())?));
    Some(Suggestion {
        target,
        is_standing: true,
        score: 0.9,
        ..Suggestion::new(Job::Reflect, Kind::Upkeep, "too long", reason, steps)
    })
}

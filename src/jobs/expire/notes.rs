//! Which daily notes go to the archive, and which are held back.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Archived, Moves};
use crate::config::Job;
use crate::history::{Edit, sightings};
use crate::jobs::reflect::placing;
use crate::judge::{Promotion, Theme, says_the_same};
use crate::review::{Book, Phrase, Status, Suggestion};
use crate::site::Site;
use crate::text::Language;
use crate::text::terms::{Terms, content, coverage};
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Document, Fragment, Place, WorkspacePath, dates, inline};

pub fn is_old(site: &Site, path: &WorkspacePath) -> bool {
    let Place::Daily(day) = path.place() else { return false };
    // The configuration may say that a dated file is long-term memory.
    let stays = site.workspace.roles.of_path(path).can_be_contradicted();
    !stays && dates::days(day, site.today()) > site.config.expire.note_days.into()
}

pub fn plan(
    site: &Site,
    book: &Book,
    long_term: &[Document],
    notes: &[Document],
    language: Language,
    moves: &mut Moves,
) -> Result<()> {
    let (seen, returned) = (sightings::all(site.store()?)?, sightings::returned(site.store()?)?);
    let entries: Vec<(&Fragment, Terms)> =
        long_term.iter().flat_map(Document::prose).map(|entry| (entry, content(&entry.plain))).collect();
    let is_known = |line: &Fragment| {
        let terms = content(&line.plain);
        entries.iter().any(|(entry, known)| {
            coverage(&terms, known) >= 0.6
                && (coverage(&terms, known) >= 1.0 || says_the_same(&entry.plain, &line.plain))
        })
    };
    let mut taken = BTreeSet::new();
    for note in notes.iter().filter(|note| !returned.contains(&sightings::note_key(&note.path))) {
        if sightings::is_newly_seen(site, &seen, &note.path) {
            site.warn(format!(
                "{} is new, but its name is old; it stays for {} days, so check its date",
                note.path, site.config.expire.grace_days
            ));
            continue;
        }
        if let Err(error) = site.workspace.check_writable(&note.path) {
            site.warn(format!("a note was not archived: {}", crate::problem::explain(&error)));
            continue;
        }
        let live = note.prose().filter(|line| {
            !note.is_transcript()
                && is_live(site, note, line)
                && ![*line].into_iter().chain(note.inside(line)).all(is_known)
        });
        let (secret, live): (Vec<&Fragment>, Vec<&Fragment>) =
            live.partition(|line| line.has_secret() || note.inside(line).iter().any(Fragment::has_secret));
        site.warn_all(secret.iter().map(|line| {
            format!(
                "{}:{} is still live and holds a secret, so its note stays; move the line or drop its tag",
                line.path,
                line.line()
            )
        }));
        let is_settled = |finding: &Suggestion| {
            book.like(finding).any(|earlier| matches!(earlier.status, Status::Accepted | Status::Rejected))
        };
        let promotions: Vec<Suggestion> = live
            .into_iter()
            .map(|line| promotion(site, long_term, note, line, language))
            .filter(|finding| !is_settled(finding))
            .collect();
        if !promotions.is_empty() || !secret.is_empty() {
            moves.held += 1;
            moves.findings.extend(promotions);
            continue;
        }
        let suffixes = std::iter::once(String::new()).chain((2..).map(|copy| format!("-{copy}")));
        let ending = &note.path.name()[note.path.stem().len()..];
        let mut names = suffixes.map(|suffix| format!("memory/archive/{}{suffix}{ending}", note.path.dated_stem()));
        let Some(to) =
            names.find(|name| site.workspace.root.join(name).symlink_metadata().is_err() && taken.insert(name.clone()))
        else {
            continue;
        };
        let to = WorkspacePath::from(to);
        moves.edits.extend(Edit::moving(&note.path, &to, note.bytes().unwrap_or_default()));
        let tasks = note.prose().filter(|line| matches!(line.task(), Some((false, _))));
        moves.open_tasks.extend(tasks.map(|task| Citation { path: to.clone(), ..task.citation() }));
        let first = note.fragments.first().map(Fragment::citation).unwrap_or(Citation {
            path: note.path.clone(),
            line: 1,
            text: Default::default(),
        });
        moves.archived.push(Archived { citation: first, to, to_line: None });
    }
    let moved: BTreeSet<&WorkspacePath> = moves.archived.iter().map(|moved| &moved.citation.path).collect();
    let points_at_one = |entry: &&Fragment| {
        let linked = inline::links(&entry.text).into_iter().filter_map(|link| entry.path.follow(&link));
        let written = entry
            .text
            .split(|c: char| c.is_whitespace() || "`()[]:,#".contains(c))
            .map(|word| WorkspacePath::from(word.trim_end_matches('.')));
        !crate::knowledge::entities::is_derived(&entry.path) && linked.chain(written).any(|path| moved.contains(&path))
    };
    moves.links = entries.iter().map(|entry| entry.0).filter(points_at_one).map(Fragment::citation).collect();
    Ok(())
}

/// Whether a note's line is under a P0 or P1 tag that has not run out. An undated tag counts from the note's day.
fn is_live(site: &Site, note: &Document, line: &Fragment) -> bool {
    let mut holders = std::iter::successors(Some(line), |inner| note.fragments.get(inner.holder?));
    let tag = holders
        .find_map(|holder| holder.tag.clone())
        .filter(|tag| tag.priority != Priority::P2 && line.task().is_none());
    let last_day = tag
        .map(|tag| crate::workspace::tags::Tag { date: tag.date.or(line.date), ..tag }.last_day(&site.config.expire));
    last_day.is_some_and(|last| last.is_none_or(|last| last >= site.today()))
        && (line.tag.is_some() || line.parent.is_none())
}

fn promotion(site: &Site, long_term: &[Document], note: &Document, line: &Fragment, language: Language) -> Suggestion {
    let priority = line.priority.unwrap_or(Priority::P1);
    let children = note.inside(line).iter().filter(|child| child.is_prose() && child.tag.is_none());
    let children: Vec<&str> = children.map(|child| child.plain.as_str()).collect();
    let text = if children.is_empty() {
        line.plain.clone()
    } else {
        format!("{}: {}", line.plain.trim_end_matches([':', '：']), children.join("; "))
    };
    let promotion = Promotion { notes: vec![line], text, theme: Theme::Fact, priority, score: 0.9 };
    Suggestion {
        job: Job::Expire,
        is_standing: true,
        reason: Phrase::new("why-held", &[&priority]),
        ..placing::suggest(site, long_term, &promotion, language)
    }
}

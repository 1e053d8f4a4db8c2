//! Accepts, rejects and reopens suggestions.

use anyhow::Result;

use super::draft::{self, Outdated};
use super::following::Files;
use super::{Book, Phrase, Status, Step, Suggestion, policy};
use crate::history::{Detail, Kind, Operation, Record, Writer};
use crate::problem::{refused, usage};
use crate::site::{Channel, Site};
use crate::text::{count, one_line};
use crate::workspace::{Document, Place, inline, tags};

fn open_one(site: &Site, id: &str) -> Result<Suggestion> {
    let item = Book::load(site)?.find(id)?.clone();
    if item.is_open() {
        return Ok(item);
    }
    let remark = item.remark.map(|remark| remark.worded(Default::default(), str::to_owned) + " ").unwrap_or_default();
    Err(refused(
        format!("suggestion {id} is already {}", item.status),
        remark + "`memsleep review` lists the open ones.",
    ))
}

/// A warning if an edit makes MEMORY.md grow past what agents load.
pub fn over_budget(site: &Site, old: &Document, new: &Document) -> Option<Phrase> {
    let (limits, lines, chars) = (&site.config.reflect, new.line_count(), new.text.chars().count());
    let is_over = lines > limits.max_lines as usize || chars > limits.max_chars as usize;
    let grows = new.place() == Place::Core && lines > old.line_count();
    (is_over && grows).then(|| Phrase::new("over-budget", &[&lines, &chars, &limits.max_lines, &limits.max_chars]))
}

/// The steps with the user's own words in place of the proposed ones.
fn with_words(site: &Site, item: &Suggestion, words: &str) -> Result<Vec<Step>> {
    let words = one_line(words);
    let words = &words[inline::opening(&words).body..];
    if words.is_empty() {
        return Err(usage("--text is empty", "Give the words that the entry should have."));
    }
    let columns = |row: &str| row.starts_with('|').then(|| inline::cells(row).len());
    let wanted = item.target.as_ref().and_then(|target| columns(&target.text));
    if let Some((wanted, given)) = wanted.zip(columns(words)).filter(|(wanted, given)| wanted != given) {
        let problem = format!("the row has {wanted} cells, and --text has {given}");
        return Err(usage(problem, "Give the whole row with its bars, or just the words of the cell that is untrue."));
    }
    let keep_tag = |old: &str| match tags::of_entry(old).filter(|_| tags::of_entry(words).is_none()) {
        Some(tag) => format!("{} {words}", &old[tag.place]),
        None => words.to_owned(),
    };
    match item.steps.as_slice() {
        [] => {
            let entry = item.target.clone().ok_or_else(|| cannot_take_text(item))?;
            let text = match entry.text.starts_with('|') && !words.starts_with('|') {
                true => in_contested_cell(item, &entry.text, words).ok_or_else(|| cannot_take_text(item))?,
                false => keep_tag(&entry.text),
            };
            let date = item.evidence.iter().filter_map(|evidence| evidence.date).max();
            Ok(vec![Step::Rewrite { entry, text, date: date.or(Some(site.today())) }])
        }
        [Step::Add { path, title, headings, text }] => Ok(vec![Step::Add {
            path: path.clone(),
            title: title.clone(),
            headings: headings.clone(),
            text: keep_tag(text),
        }]),
        [Step::Rewrite { entry, text, date }] if entry.text.starts_with('|') && !words.starts_with('|') => {
            let changed = inline::cells(text)
                .into_iter()
                .zip(inline::cells(&entry.text))
                .find(|(new, old)| text[new.clone()] != entry.text[old.clone()]);
            let cell = changed.map_or(0..0, |(_, old)| old);
            let text = [&entry.text[..cell.start], &words.replace('|', "\\|"), &entry.text[cell.end..]].concat();
            Ok(vec![Step::Rewrite { entry: entry.clone(), text, date: *date }])
        }
        [Step::Rewrite { entry, .. } | Step::Remove { entry, .. }]
            if !entry.text.starts_with('|') || words.starts_with('|') =>
        {
            let date = if let Step::Rewrite { date, .. } = &item.steps[0] { *date } else { Some(site.today()) };
            Ok(vec![Step::Rewrite { entry: entry.clone(), text: keep_tag(&entry.text), date }])
        }
        _ => Err(cannot_take_text(item)),
    }
}

fn cannot_take_text(item: &Suggestion) -> anyhow::Error {
    let hint = match item.needs_text() {
        true => "Give the whole row, with its bars, or edit the file by hand.",
        false => "Accept it as it is, or edit the file by hand.",
    };
    usage(format!("--text cannot stand for the edit of {}", item.id), hint)
}

/// A row with other words in the cell that is untrue.
fn in_contested_cell(item: &Suggestion, row: &str, words: &str) -> Option<String> {
    let contested = item.contested.as_ref()?;
    let cell = inline::cells(row).into_iter().find(|cell| cell.contains(&contested.start))?;
    Some([&row[..cell.start], &words.replace('|', "\\|"), &row[cell.end..]].concat())
}

pub fn accept(writer: &Writer, id: &str, words: Option<&str>, channel: Channel) -> Result<Record> {
    let site = writer.site;
    let mut item = open_one(site, id)?;
    if item.needs_text() && words.is_none() {
        return Err(refused(
            format!("suggestion {} has no safe edit, so it needs your words", item.id),
            format!(
                "Run `memsleep accept {} --text \"the entry as it should be\"`, or edit the file by hand.",
                item.id
            ),
        ));
    }
    let steps = words.map_or_else(|| Ok(item.steps.clone()), |words| with_words(site, &item, words))?;
    for (old, new) in draft::preview(site, &steps).unwrap_or_default() {
        site.warn_all(
            over_budget(site, &old, &new)
                .map(|warning| warning.worded(Default::default(), str::to_owned).replace("Warning: ", "")),
        );
    }
    let (summary, reason) = (format!("accepted {} {}", item.kind, item.id), format!("{} {}", item.kind, item.id));
    let detail = Detail { accepted: vec![item.id.clone()], ..Detail::default() };
    let plan = |operation: &str| {
        let edits = draft::edits(site, &steps, &reason, operation)?;
        Ok(Operation {
            detail: detail.clone(),
            channel: Some(channel),
            ..Operation::new(Kind::Accept, &summary, edits)
        })
    };
    let mut accepted = item.clone();
    accepted.close(Status::Accepted, None);
    writer.commit(plan, |_| Book::save_one(site, &accepted)).or_else(|error| {
        if !error.is::<Outdated>() {
            return Err(error);
        }
        if Files::new(site).follow(&mut item) {
            item.close(Status::Obsolete, Some(Phrase::new("target-changed", &[])));
        } else {
            item.sleep(site.today());
        }
        Book::save_one(site, &item)?;
        Err(refused(
            format!("suggestion {id} is obsolete: {error}"),
            "Nothing was edited. The next reflect looks at the new line.",
        ))
    })
}

pub fn reject(writer: &Writer, id: &str, channel: Channel) -> Result<Record> {
    let mut item = open_one(writer.site, id)?;
    item.close(Status::Rejected, None);
    let summary = format!("rejected {} {}", item.kind, item.id);
    let plan = |_: &str| Ok(Operation { channel: Some(channel), ..Operation::new(Kind::Reject, &summary, Vec::new()) });
    let record = writer.commit(plan, |_| Book::save_one(writer.site, &item))?;
    policy::note_rejection(writer.site, &item)?;
    Ok(record)
}

/// Accepts several suggestions as one operation. `draft::together` says which can be.
pub fn accept_all(writer: &Writer, items: &[Suggestion], channel: Channel) -> Result<Record> {
    let steps: Vec<Step> = items.iter().flat_map(|item| item.steps.clone()).collect();
    let summary = format!("accepted {}", count(items.len(), "suggestion"));
    let detail = Detail { accepted: items.iter().map(|item| item.id.clone()).collect(), ..Detail::default() };
    let plan = |operation: &str| {
        let edits = draft::edits(writer.site, &steps, "accept --all", operation)?;
        Ok(Operation {
            detail: detail.clone(),
            channel: Some(channel),
            ..Operation::new(Kind::Accept, &summary, edits)
        })
    };
    writer.commit(plan, |_| close_all(writer.site, items, Status::Accepted))
}

/// Rejects several suggestions as one operation. That says nothing about any one kind, so it proposes no mute rule.
pub fn reject_all(writer: &Writer, items: &[Suggestion], channel: Channel) -> Result<Record> {
    let summary = format!("rejected {}", count(items.len(), "suggestion"));
    let plan = |_: &str| Ok(Operation { channel: Some(channel), ..Operation::new(Kind::Reject, &summary, Vec::new()) });
    writer.commit(plan, |_| close_all(writer.site, items, Status::Rejected))
}

fn close_all(site: &Site, items: &[Suggestion], status: Status) -> Result<()> {
    for mut item in items.iter().cloned() {
        item.close(status, None);
        Book::save_one(site, &item)?;
    }
    Ok(())
}

/// Reopens the suggestions whose accept an operation took back, and the other way round. Rejections stay.
pub fn follow_history(site: &Site, detail: &Detail) -> Result<()> {
    let book = Book::load(site)?;
    let changes = detail
        .reopened
        .iter()
        .map(|id| (id, Status::Ready))
        .chain(detail.accepted.iter().map(|id| (id, Status::Accepted)));
    for (id, status) in changes {
        if let Some(mut item) = book.get(id).filter(|item| item.status != Status::Rejected).cloned() {
            // `Book::advance` makes it ready again if it was.
            let is_watched = item.kind == super::Kind::Contradiction
                && item.evidence.iter().all(|seen| seen.citation.path.place().day().is_some());
            item.close(if status == Status::Ready && is_watched { Status::Watching } else { status }, None);
            item.opened = site.today();
            Book::save_one(site, &item)?;
        }
    }
    Ok(())
}

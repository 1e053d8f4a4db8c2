//! reflect: compares new notes with long-term memory, and long-term memory with itself.

mod chronology;
mod findings;
pub mod placing;
mod progress;
mod snapshot;
mod staleness;
mod tidiness;

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Options, Plan, language_of};
use crate::claims::Statement;
use crate::judge::{self, Judge, Memory, ModelJudge, RuleJudge};
use crate::knowledge::entities::{self, Page};
use crate::knowledge::{graph, proposals, task_marks, tasks};
use crate::models::Chat;
use crate::recall::Index;
use crate::review::{Book, Phrase, Suggestion};
use crate::site::Site;
use crate::text::Language;
use crate::workspace::Fragment;
use chronology::Chronology;
use findings::Findings;
use progress::{Advance, Progress};
use snapshot::Snapshot;

/// What a part of the notes gave. Each is stored at once, so that a run which is cut short loses none of them.
pub struct Portion {
    pub findings: Vec<Suggestion>,
    /// Open suggestions that these notes have answered, each with the remark to close it with.
    pub answered: Vec<(String, Phrase)>,
    advance: Advance,
    relations: graph::Readings,
}

impl Portion {
    /// Stores all but the suggestions, in the transaction that stores those.
    pub fn save(&self, site: &Site) -> Result<()> {
        self.advance.save(site.store()?)?;
        self.relations.iter().try_for_each(|(key, parts)| site.store()?.set("relations", key, parts))
    }
}

pub(super) fn plan<'a>(
    site: &'a Site,
    options: Options,
    mut chat: Option<&mut Chat>,
    keep: &mut dyn FnMut(Portion) -> Result<()>,
) -> Result<Plan<'a>> {
    let listing = site.workspace.list();
    let mut judge: Box<dyn Judge> = match chat.as_deref_mut() {
        Some(chat) => Box::new(ModelJudge::new(chat, &site.config.llm)?),
        None => Box::new(RuleJudge { engine: site.config.engine() }),
    };
    let engine = judge.engine();
    let progress = Progress::load(site, &listing, judge.as_ref(), options.since)?;
    let snapshot = Snapshot::take(site, listing, progress.first_day())?;
    let language = language_of(site, snapshot.long_term.iter().chain(&snapshot.notes));
    let mut book = Book::load(site)?;
    book.advance();

    let run = Run { site, snapshot: &snapshot, progress: &progress, book: &book, language };
    let summary = run.judge_notes(judge.as_mut(), keep)?;
    // The judge borrows the chat client, which the tasks need next.
    drop(judge);
    let pages = run.entity_pages();
    let found = run.upkeep(&pages);

    let ties = chat.and_then(|chat| {
        let ledger = Index::with(site, |index| tasks::ledger(site, index, &pages));
        let ties = ledger.and_then(|ledger| task_marks::ask_model(site, &ledger, chat));
        ties.inspect_err(|error| site.warn(format!("tasks were tied to priorities by their words only: {error:#}")))
            .ok()
    });
    let keep = Box::new(move || ties.as_ref().map_or(Ok(()), |ties| ties.save(site)));
    Ok(Plan { keep, ..Plan::new(engine, language, summary, found) })
}

/// What one run works from.
struct Run<'r> {
    site: &'r Site,
    snapshot: &'r Snapshot<'r>,
    progress: &'r Progress,
    book: &'r Book<'r>,
    language: Language,
}

impl Run<'_> {
    /// Judges the new entries and the new notes, hands each portion to `keep`, and says what was done.
    fn judge_notes(&self, judge: &mut dyn Judge, keep: &mut dyn FnMut(Portion) -> Result<()>) -> Result<Phrase> {
        let Self { site, snapshot, progress, .. } = self;
        let entries = snapshot.entry_statements();
        let notes = snapshot.note_statements(progress, self.book);
        let chronology = Chronology::new(site, snapshot, &entries);
        let order = |line: &Fragment, entry: &Fragment| chronology.order(line, entry);
        let memory = Memory::new(&entries, &order);
        let notes: Vec<&Statement> = notes.iter().collect();
        let findings =
            Findings { site, snapshot, book: self.book, memory: &memory, notes: &notes, language: self.language };

        let is_new_entry =
            |entry: &&Statement| progress.is_new_entry(entry.fragment) && !entities::is_derived(&entry.fragment.path);
        let new_entries: Vec<&Statement> = entries.iter().filter(is_new_entry).collect();
        let unjudged: Vec<&Statement> =
            notes.iter().copied().filter(|note| snapshot.is_unjudged(progress, note.fragment)).collect();
        let mut conflicts = judge::between_entries(&memory, &new_entries);
        conflicts.extend(findings.changed_again(&unjudged));
        keep(Portion {
            findings: findings.contradictions(conflicts),
            answered: findings.answered_by(&unjudged),
            advance: progress.past_entries(&new_entries),
            relations: graph::Readings::default(),
        })?;

        let mut done = 0;
        while done < unjudged.len() {
            (site.host.progress)("Judging notes", done as u64, unjudged.len() as u64);
            let verdicts = judge.judge(&memory, &unjudged[done..])?;
            if verdicts.judged == 0 {
                let waiting = unjudged[done..].iter().filter(|note| note.fragment.is_prose()).count();
                site.warn(format!("`llm.max_calls` was reached, so {waiting} lines wait for the next run"));
                break;
            }
            let judged = &unjudged[done..done + verdicts.judged];
            done += verdicts.judged;
            let mut found = findings.contradictions(verdicts.conflicts);
            found.extend(findings.promotions(verdicts.promotions));
            let advance = progress.past_notes(judged, done == unjudged.len());
            keep(Portion {
                findings: found,
                answered: Vec::new(),
                advance,
                relations: graph::by_line(&verdicts.relations),
            })?;
        }
        (site.host.progress)("Judging notes", unjudged.len() as u64, unjudged.len() as u64);
        Ok(self.summary(&unjudged[..done], memory.entries.len()))
    }

    fn summary(&self, judged: &[&Statement], entries: usize) -> Phrase {
        let lines: Vec<&Fragment> = judged.iter().map(|note| note.fragment).filter(|line| line.is_prose()).collect();
        let files: BTreeSet<&str> = lines.iter().map(|line| &*line.path).collect();
        match () {
            _ if !lines.is_empty() => Phrase::new("did-reflect", &[&lines.len(), &files.len(), &entries]),
            _ if self.snapshot.has_no_notes() => Phrase::new("did-no-notes", &[&entries]),
            _ => Phrase::new("did-nothing-new", &[&entries]),
        }
    }

    fn entity_pages(&self) -> Vec<Page> {
        let pages = self.snapshot.long_term.iter().filter(|page| entities::is_derived(&page.path));
        pages.filter_map(|page| Page::read(page.clone())).collect()
    }

    /// The findings that follow from the files as they are, and need no judge.
    fn upkeep(&self, pages: &[Page]) -> Vec<Suggestion> {
        let Self { site, snapshot, book, language, .. } = self;
        let mut found = staleness::find(site, snapshot);
        found.extend(tidiness::find(site, snapshot, *language));
        found.extend(proposals::find(site, book, pages, &snapshot.last_days(30), *language));
        found
    }
}

//! Checks each finding in a model's reply against the lines that it cites.

use std::collections::HashSet;

use super::form::{Change, ContradictionItem, PromotionItem, ReflectReply, RelationItem, WithdrawalItem};
use super::spans;
use super::wording::{Worded, Wording, sources_of};
use crate::base::{FragmentId, SuggestionId, WordingKey};
use crate::config::Role;
use crate::jobs::reflect::chronology::Order;
use crate::jobs::reflect::input::Input;
use crate::jobs::reflect::memory::Memory;
use crate::jobs::reflect::prompt::Batch;
use crate::jobs::reflect::reading::{Checked, NOT_IN_ITS_LINES, UNKNOWN_LINE};
use crate::jobs::reflect::statement::Statement;
use crate::jobs::reflect::verdict::{Conflict, Mending, Promotion, Reason, Theme, Verdicts};
use crate::llm::{Id, Ids, faithful, grounded};
use crate::review::{BY_MODEL, Evidence, Risk, Suggestion, Suggestions};
use crate::secrets::Masked;
use crate::store::{Relation, Relations};
use crate::text::fold;
use crate::text::terms::find_word;
use crate::workspace::sameness::wording;
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Shape};

/// The trust in a model's finding, for sorting it among others. Its promotions come best first, and lose a step each.
const SCORE: f32 = 0.9;
const SCORE_STEP: f32 = 0.02;
const MAX_RELATION_CHARS: usize = 60;

pub struct CheckedReply<'r, 's> {
    reply: &'r ReflectReply,
    batch: &'r Batch<'s>,
    verdicts: Verdicts<'s>,
    /// The open findings that the model takes back.
    pub withdrawn: Vec<SuggestionId>,
    pub relations: Relations,
    pub dropped: u32,
}

impl<'r, 's> CheckedReply<'r, 's> {
    pub fn of(reply: &'r ReflectReply, memory: &Memory<'s>, batch: &'r Batch<'s>, input: &Input) -> Self {
        // A dropped item is named by its first line, and never by the model's words.
        let warn = |noun: &str, line: Option<&Statement>, why: &str| {
            let place = line.map(|line| format!(" at {}", line.fragment.citation().place())).unwrap_or_default();
            input.app.warnings.add(format!("dropped the model's {noun}{place}: {why}"));
        };
        let first_of = |ids: &Ids| batch.line(ids.iter().next()?);
        let mut dropped = 0;
        let conflicts = reply.contradictions.checked(&mut dropped, |item| {
            let line = batch.entry(&item.memory).or(first_of(&item.notes));
            conflicts_in(item, reply, memory, batch, input).inspect_err(|why| warn("contradiction", line, why)).ok()
        });
        let mut promotions = reply.promotions.checked(&mut dropped, |item| {
            promotion_in(item, batch).inspect_err(|why| warn("promotion", first_of(&item.notes), why)).ok()
        });
        for (rank, promotion) in promotions.iter_mut().enumerate() {
            promotion.score -= SCORE_STEP * rank as f32;
        }
        let withdrawn = reply.withdrawn.checked(&mut dropped, |item| {
            withdrawal_in(item, batch).inspect_err(|why| warn("withdrawal", first_of(&item.notes), why)).ok()
        });
        let mut relations = Relations::new();
        for (line, relation) in reply.relations.checked(&mut dropped, |item| relation_in(item, batch)) {
            relations.entry(WordingKey::of([&*line.citation().text])).or_default().push(relation);
        }
        let conflicts =
            without_parts_of_the_retired(spans::one_edit_for_each_entry(conflicts.into_iter().flatten().collect()));
        Self { reply, batch, verdicts: Verdicts { conflicts, promotions }, withdrawn, relations, dropped }
    }

    pub fn findings(&self, input: &Input) -> Vec<Suggestion> {
        let mut findings = input.suggestions_of(&self.verdicts);
        findings.iter_mut().for_each(|finding| finding.rule = Some(BY_MODEL.to_owned()));
        findings
    }

    /// The open findings whose lines the model has read and not named, not even in a finding that was dropped.
    ///
    /// A high risk is left out. Only a person answers it, and a note may have talked the model round.
    pub fn passed_over(&self, earlier: &Suggestions) -> Vec<SuggestionId> {
        let Self { reply, batch, .. } = self;
        // An item of the wrong form may have named any line.
        let untrue: Option<Vec<&Id>> = reply.contradictions.items().map(|item| Some(&item?.memory)).collect();
        let promoted: Option<Vec<&Ids>> = reply.promotions.items().map(|item| Some(&item?.notes)).collect();
        let Some((untrue, promoted)) = untrue.zip(promoted) else { return Vec::new() };
        let ids = untrue.into_iter().chain(promoted.into_iter().flat_map(Ids::iter));
        let named: HashSet<FragmentId> = ids.filter_map(|id| batch.line(id)).map(|line| line.fragment.id).collect();
        let unnamed = |line: &'s Statement<'s>| Some(line.fragment).filter(|line| !named.contains(&line.id));

        let entries: HashSet<FragmentId> =
            batch.entries.values().copied().filter_map(unnamed).map(|entry| entry.id).collect();
        let evidence: HashSet<(&str, Masked)> =
            batch.judged.all().filter_map(unnamed).map(|line| (&*line.path, line.citation().text)).collect();
        let was_read = |seen: &Evidence| evidence.contains(&(&*seen.citation.path, seen.citation.text.clone()));
        let is_passed_over = |item: &&Suggestion| {
            item.is_open()
                && item.is_by_the_rules()
                && item.risk != Risk::High
                && item.target.as_ref().is_none_or(|target| entries.contains(&target.id))
                && item.evidence.iter().all(was_read)
        };
        earlier.all().filter(is_passed_over).map(|item| item.id.clone()).collect()
    }
}

/// One conflict for each cited line that can correct the entry.
fn conflicts_in<'s>(
    item: &ContradictionItem,
    reply: &ReflectReply,
    memory: &Memory<'s>,
    batch: &Batch<'s>,
    Input { app, earlier, .. }: &Input,
) -> Checked<Vec<Conflict<'s>>> {
    let entry = batch.entry(&item.memory).ok_or(UNKNOWN_LINE)?;
    let mut cited = item.notes.found(|id| batch.line(id)).ok_or(UNKNOWN_LINE)?;
    let shown = || sources_of(batch.entries.values().chain(batch.notes.values()).copied());
    let is_on_it = |open: &&Suggestion| {
        open.is_open() && open.target.as_ref().is_some_and(|target| target.id == entry.fragment.id)
    };
    let proposed = earlier.all().find(is_on_it).and_then(|open| open.new_value.as_deref()).unwrap_or_default();
    let Worded { reason, wording } = Worded::of(item, entry, proposed, &cited, shown).ok_or(NOT_IN_ITS_LINES)?;
    if matches!(wording, Wording::Remove) && entry.fragment.is_heading() && !is_a_whole_section(entry, batch) {
        return Err("a section goes only if the model has seen all of it, and it is not all of its file");
    }
    cited.retain(|line| {
        let is_evidence =
            line.role == Role::Note || line.role.is_kept_memory() || app.workspace.is_tidied(&line.fragment.path);
        let goes_with_it =
            matches!(wording, Wording::Remove) && entry.children.iter().any(|inner| inner.id == line.fragment.id);
        is_evidence
            && line.fragment.id != entry.fragment.id
            && !goes_with_it
            && memory.order(line, entry) != Order::Earlier
    });
    if cited.is_empty() {
        return Err("none of its lines is newer than the entry");
    }
    let conflict = |evidence: &'s Statement<'s>| Conflict {
        entry,
        evidence,
        rule: BY_MODEL,
        contested: None,
        score: SCORE,
        is_explicit: item.change.0 == Some(Change::Explicit),
        risk: item.risk.0.unwrap_or_default(),
        reason: reason.clone().map_or(Reason::Differs, Reason::Explained),
        mending: match &wording {
            Wording::Remove if can_go(entry, reply, batch) => Mending::Retire,
            Wording::Span { old, new } => spans::by_span(entry.fragment, evidence.fragment, old, new),
            Wording::Whole(text) => spans::by_rewording(entry.fragment, evidence.fragment, text),
            Wording::Remove | Wording::Unknown => Mending::Ask,
        },
    };
    Ok(cited.into_iter().map(conflict).collect())
}

fn is_a_whole_section(heading: &Statement, batch: &Batch) -> bool {
    let was_shown = |line: &Fragment| batch.entries.values().any(|entry| entry.fragment.id == line.id);
    let mut worded =
        heading.children.iter().filter(|line| line.is_prose() && line.plain.contains(char::is_alphanumeric));
    heading.fragment.shape != Shape::Heading(1) && worded.all(was_shown)
}

/// An entry takes its children with it, so the model must have removed each of them too.
fn can_go(entry: &Statement, reply: &ReflectReply, batch: &Batch) -> bool {
    let is_removed = |child: &Fragment| {
        let mut removals = reply.contradictions.items().flatten().filter(|item| item.removes(child));
        removals.any(|item| batch.entry(&item.memory).is_some_and(|named| named.fragment.id == child.id))
    };
    let introduces_a_list = entry.fragment.is_lead_in() && entry.children.is_empty();
    let takes_no_more = entry.fragment.is_heading() || (!introduces_a_list && entry.children.iter().all(is_removed));
    entry.role.is_kept_memory() && takes_no_more
}

fn promotion_in<'s>(item: &PromotionItem, batch: &Batch<'s>) -> Checked<Promotion<'s>> {
    let mut notes = item.notes.found(|id| batch.note(id)).ok_or(UNKNOWN_LINE)?;
    // A promotion is known by its first line, and a heading may stand over several.
    notes.sort_by_key(|note| note.fragment.is_heading());
    let text = faithful(item.text.text(), &sources_of(notes.iter().copied())).ok_or(NOT_IN_ITS_LINES)?;
    let words = wording(&text);
    if batch.entries.values().any(|entry| wording(&entry.fragment.text) == words) {
        return Err("long-term memory has it word for word");
    }
    Ok(Promotion {
        text,
        theme: Theme::Fact,
        priority: item.priority.0.or(notes[0].fragment.priority).unwrap_or(Priority::P1),
        notes: notes.iter().map(|note| note.fragment).collect(),
        score: SCORE,
        beside: item.beside.as_ref().and_then(|id| batch.entry(id)).map(|entry| entry.fragment),
        risk: item.risk.0.unwrap_or_default(),
        extends: item.extends == Some(true),
        is_by_model: true,
    })
}

fn withdrawal_in(item: &WithdrawalItem, batch: &Batch) -> Checked<SuggestionId> {
    let finding = item.finding.position('o').and_then(|at| batch.open.get(at)).ok_or("it names no open finding")?;
    let cited = item.notes.found(|id| batch.line(id)).ok_or(UNKNOWN_LINE)?;
    if cited.iter().all(|line| line.fragment.is_outside) {
        Err("it rests on outside text")
    } else {
        Ok(finding.clone())
    }
}

/// With the line that states it.
fn relation_in<'s>(item: &RelationItem, batch: &Batch<'s>) -> Option<(&'s Fragment, Relation)> {
    let line = batch.line(&item.note).filter(|line| !line.fragment.is_outside)?;
    let sources = sources_of([line]);
    let part = |text: &str| grounded(text, &sources).filter(|part| part.chars().count() <= MAX_RELATION_CHARS);
    let name = |text: &str| part(text).filter(|name| find_word(&fold(&sources.concat()), &fold(name)).is_some());
    Some((line.fragment, Relation::new(name(&item.subject)?, part(&item.relation)?, name(&item.object)?)))
}

/// The children of a retired entry leave with it, and need no suggestion of their own.
fn without_parts_of_the_retired(mut conflicts: Vec<Conflict>) -> Vec<Conflict> {
    let retired = conflicts.iter().filter(|conflict| conflict.mending == Mending::Retire);
    let parts: HashSet<FragmentId> =
        retired.flat_map(|conflict| conflict.entry.children).map(|child| child.id).collect();
    conflicts.retain(|conflict| conflict.risk == Risk::High || !parts.contains(&conflict.entry.fragment.id));
    conflicts
}

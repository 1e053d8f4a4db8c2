//! Carries out ticked boxes. A tick gives only an id and an answer; the edit comes from the store.

use anyhow::Result;

use super::folder::ReportFolder;
use super::marks::{Boxes, Ticked, ticks_in};
use super::phrase::Phrase;
use super::settle::{Settler, find_suggestion};
use super::suggestion::{Suggestion, SuggestionKind};
use crate::base::SuggestionId;
use crate::history::{Channel, History, Record};
use crate::store::Store;
use crate::text::Language;

/// Carries out the ticks in all reports, and says what became of each.
pub fn apply(settler: &Settler) -> Result<Vec<String>> {
    let History { store, warnings, .. } = settler.writer.history;
    let settler = Settler { channel: Channel::Tick, ..*settler };
    let reports = ReportFolder::of(settler.writer).reports();
    let mut done = Vec::new();
    for (Boxes { id, round }, ticked) in ticks_in(reports.iter().map(|report| report.text.as_str())) {
        let is_current = |item: &Suggestion| {
            // A word rule's edit of an entry waits until it has been judged again.
            let may_accept = !item.is_unchecked || item.kind == SuggestionKind::Promotion;
            item.is_open()
                && item.round == round
                && ((ticked.accept && may_accept) || (ticked.reject && !ticked.accept))
        };
        let Some(item) = store.suggestion::<Suggestion>(&id)?.filter(is_current) else { continue };
        match carry_out(&settler, &item, ticked) {
            Ok(record) => done.push(record.summary),
            Err(remark) => {
                warnings.add(format!("suggestion {id}: {}", remark.as_text(Language::English)));
                use_up_tick(store, &id, remark)?;
            }
        }
    }
    Ok(done)
}

/// The error is the remark for the report.
fn carry_out(settler: &Settler, item: &Suggestion, ticked: Ticked) -> Result<Record, Phrase> {
    if ticked.accept && ticked.reject {
        return Err(Phrase::new("both-ticked", &[]));
    }
    let result = if ticked.accept { settler.accept(&item.id, None) } else { settler.reject(&item.id) };
    result.map_err(|error| Phrase::new("not-applied", &[&format!("{error:#}")]))
}

/// Starts a new round for a suggestion whose tick did nothing. One that was closed by the attempt keeps its remark.
fn use_up_tick(store: &Store, id: &SuggestionId, remark: Phrase) -> Result<()> {
    let mut item = find_suggestion(store, id)?;
    let closing_remark = item.remark.clone().filter(|_| !item.is_open());
    item.close(item.status, closing_remark.or(Some(remark)));
    item.save(store)
}

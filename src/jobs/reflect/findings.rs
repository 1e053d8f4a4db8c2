//! Turns verdicts into suggestions.

use super::snapshot::Snapshot;
use super::verdict::{Conflict, Mending, Reason, Verdicts};
use crate::config::{Job, Role};
use crate::jobs::placing::Placer;
use crate::review::{BY_MODEL, Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::store::Status;
use crate::text::{Language, dates, with_replacements};

/// An agent may edit its memory for so many days and still not have taken a note in.
const DAYS_TO_CATCH_UP: i64 = 7;

/// A contradiction comes once for each line of its evidence, the latest last.
pub fn findings_of(verdicts: &Verdicts, snapshot: &Snapshot, language: Language) -> Vec<Suggestion> {
    let placer =
        Placer { workspace: snapshot.workspace, core: snapshot.core(), today: snapshot.clock.today(), language };
    let promotions = verdicts.promotions.iter().map(|found| placer.suggest(found));
    verdicts.conflicts.iter().map(|conflict| contradiction(conflict, snapshot)).chain(promotions).collect()
}

fn contradiction(conflict: &Conflict, snapshot: &Snapshot) -> Suggestion {
    let entry = conflict.entry.fragment;
    let evidence = conflict.evidence.fragment;
    let step = match &conflict.mending {
        Mending::Replace(spans) => {
            let text = with_replacements(&entry.text, spans.clone());
            Some(Step::Rewrite { entry: EntryRef::of(entry), text, date: evidence.date })
        }
        Mending::Retire => snapshot.document_of(entry).map(|file| Step::remove(file, entry, Destination::Retired)),
        Mending::Ask => None,
    };
    let phrase = match &conflict.reason {
        Reason::Value { old, new } => Phrase::new("why-value", &[old, new]),
        Reason::Explained(sentence) => Phrase::new("why-said", &[sentence]),
        Reason::Opposite => Phrase::new("why-opposite", &[]),
        Reason::Differs => Phrase::new("why-differs", &[]),
    };
    let new_value = match (&conflict.reason, &conflict.mending) {
        (Reason::Value { new, .. }, _) => Some(new.clone()),
        (_, Mending::Replace(spans)) => spans.first().map(|(_, words)| words.clone()),
        _ => None,
    };
    // An untrue line does most harm where every conversation loads it.
    let reach = if conflict.entry.role == Role::Page { 0.5 } else { 1.0 };
    Suggestion {
        status: if conflict.evidence.role == Role::Note { Status::Watching } else { Status::Ready },
        target: Some(EntryRef::of(entry)),
        evidence: vec![Evidence {
            is_explicit: conflict.is_explicit,
            may_be_older: may_be_older(conflict, snapshot),
            ..Evidence::of(evidence)
        }],
        new_value,
        rule: Some(conflict.rule.to_owned()),
        contested: conflict.contested.clone(),
        risk: conflict.risk,
        score: conflict.score * reach,
        ..Suggestion::new(Job::Reflect, SuggestionKind::Contradiction, entry.key(), phrase, step.into_iter().collect())
    }
}

/// Whether only its being a note speaks for the evidence, and the entry may have been written long after it.
fn may_be_older(conflict: &Conflict, snapshot: &Snapshot) -> bool {
    let (entry, note) = (conflict.entry.fragment, conflict.evidence.fragment);
    if conflict.is_explicit || conflict.rule == BY_MODEL || conflict.evidence.role != Role::Note || entry.date.is_some()
    {
        return false;
    }
    let file = snapshot.listing.files.iter().find(|file| file.path == entry.path);
    let changed = file.map(|file| file.modified).filter(|time| *time <= snapshot.clock.now());
    let latest = changed.map(|time| snapshot.clock.day_of(time)).min(snapshot.sightings.first_seen(entry));
    note.date.zip(latest).is_some_and(|(noted, latest)| dates::days(noted, latest) > DAYS_TO_CATCH_UP)
}

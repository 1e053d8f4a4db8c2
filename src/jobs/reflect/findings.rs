//! Turns a judge's verdicts into suggestions.

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::jobs::placing::Placer;
use crate::judge::{Conflict, Mending, Reason, Verdicts};
use crate::layout::Role;
use crate::suggestions::{BY_MODEL, Destination, EntryRef, Evidence, Phrase, Status, Step, Suggestion, SuggestionKind};
use crate::text::Language;

/// A contradiction comes once for each line of its evidence, the latest last.
pub fn findings_of(verdicts: &Verdicts, snapshot: &Snapshot, language: Language) -> Vec<Suggestion> {
    let placer =
        Placer { workspace: snapshot.workspace, core: snapshot.core(), today: snapshot.clock.today(), language };
    let rule = verdicts.reading.is_some().then(|| BY_MODEL.to_owned());
    let promotions = verdicts.promotions.iter().map(|found| Suggestion { rule: rule.clone(), ..placer.suggest(found) });
    verdicts.conflicts.iter().map(|conflict| contradiction(conflict, snapshot)).chain(promotions).collect()
}

fn contradiction(conflict: &Conflict, snapshot: &Snapshot) -> Suggestion {
    let entry = conflict.entry.fragment;
    let evidence = conflict.evidence.fragment;
    let step = match conflict.mending {
        Mending::Replace { .. } => {
            conflict.mended().map(|text| Step::Rewrite { entry: EntryRef::of(entry), text, date: evidence.date })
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
        (Reason::Value { new, .. }, _) | (_, Mending::Replace { words: new, .. }) => Some(new.clone()),
        _ => None,
    };
    // An untrue line does most harm where every conversation loads it.
    let reach = if conflict.entry.role == Role::Page { 0.5 } else { 1.0 };
    Suggestion {
        status: if conflict.evidence.role == Role::Note { Status::Watching } else { Status::Ready },
        target: Some(EntryRef::of(entry)),
        evidence: vec![Evidence { is_explicit: conflict.is_explicit, ..Evidence::of(evidence) }],
        new_value,
        rule: Some(conflict.rule.to_owned()),
        contested: conflict.contested.clone(),
        risk: conflict.risk,
        score: conflict.score * reach,
        ..Suggestion::new(Job::Reflect, SuggestionKind::Contradiction, entry.key(), phrase, step.into_iter().collect())
    }
}

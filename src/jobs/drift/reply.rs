//! Checks a model's findings against the code as it is now, and makes suggestions of them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sheet::shown_line;
use crate::app::App;
use crate::base::{FragmentId, SuggestionId, WorkspacePath};
use crate::config::Job;
use crate::jobs::reflect::{Mending, by_span};
use crate::llm::{Id, Ids, List, Maybe, Taken, grounded};
use crate::review::{BY_MODEL, Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::secrets;
use crate::store::{CodeCheckpoint, LookUp};
use crate::text::{one_line, with_replacements};
use crate::workspace::{Citation, Document, Fragment, read_code};

const MAX_LOOK_UP_CHARS: usize = 300;
/// A reason or an edit may use the words of so many lines after a cited one.
const LINES_NEAR_THE_PROOF: usize = 12;

/// What the ids in a question stand for.
#[derive(Serialize, Deserialize)]
pub struct Asked {
    pub entries: Vec<AskedEntry>,
    pub facts: Vec<Citation>,
    /// Those that it shows lines of.
    pub files: BTreeSet<WorkspacePath>,
    pub most_look_ups: usize,
}

#[derive(Serialize, Deserialize)]
pub struct AskedEntry {
    pub path: WorkspacePath,
    pub id: FragmentId,
    /// A line that is shown only for those under it has none.
    pub checkpoint: Option<CodeCheckpoint>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CodeReply {
    #[schemars(length(max = 60))]
    pub stale: List<StaleItem>,
    #[schemars(length(max = 60))]
    pub look_ups: List<LookUpItem>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DetailsReply {
    #[schemars(length(max = 60))]
    pub stale: List<StaleItem>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StaleItem {
    memory: Id,
    reason: Maybe<String>,
    #[schemars(length(max = 3))]
    proof: List<Proof>,
    old: Maybe<String>,
    new: Maybe<String>,
    remove: Maybe<bool>,
    moving_count: Maybe<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Proof {
    at: String,
    quote: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LookUpItem {
    memory: Ids,
    path: Maybe<String>,
    find: Maybe<String>,
}

/// A quotation that has been found, with the words around it.
struct Proven {
    citation: Citation,
    words: String,
}

impl Asked {
    pub fn take(&self, stale: &List<StaleItem>, look_ups: &List<LookUpItem>, app: &App) -> Result<Taken> {
        let paths: BTreeSet<&WorkspacePath> = self.entries.iter().map(|entry| &entry.path).collect();
        let documents: Vec<Document> = paths.into_iter().filter_map(|path| app.workspace.document(path).ok()).collect();
        let lines: HashMap<FragmentId, (&Document, &Fragment)> = documents
            .iter()
            .flat_map(|document| document.fragments.iter().map(move |line| (line.id, (document, line))))
            .collect();
        let entry_at = |id: &Id| Some(self.entries.get(id.position('m')?)?.id);
        let mut dropped = 0;
        let items = stale.checked(&mut dropped, |item| {
            let (document, line) = *lines.get(&entry_at(&item.memory)?)?;
            let proofs: Vec<Proven> = item.proof.items().filter_map(|proof| self.proven(proof?, app)).collect();
            if proofs.is_empty() {
                app.warnings.add(format!(
                    "dropped the model's finding at {}: the code does not have what it quotes",
                    line.citation().place()
                ));
            }
            (!proofs.is_empty()).then_some((document, line, item, proofs))
        });
        let mut by_entry: Vec<Vec<_>> = Vec::new();
        for item in items {
            match by_entry.iter_mut().find(|known: &&mut Vec<(&Document, &Fragment, _, _)>| known[0].1.id == item.1.id)
            {
                Some(known) => known.push(item),
                None => by_entry.push(vec![item]),
            }
        }
        let findings: Vec<Suggestion> = by_entry.iter().map(|items| finding_of(items)).collect();

        let mut wanted: HashMap<FragmentId, Vec<LookUp>> = HashMap::new();
        for item in look_ups
            .items()
            .flatten()
            .filter(|item| item.find.text().len() + item.path.text().len() <= MAX_LOOK_UP_CHARS)
            .take(self.most_look_ups)
        {
            let look_up = LookUp {
                path: secrets::mask(item.path.text()).to_string(),
                find: secrets::mask(item.find.text()).to_string(),
            };
            item.memory.iter().filter_map(entry_at).for_each(|id| wanted.entry(id).or_default().push(look_up.clone()));
        }
        // A finding that was dropped does not show that its entry is true.
        let named: BTreeSet<FragmentId> = stale.items().filter_map(|item| entry_at(&item?.memory)).collect();
        let mut cleared = BTreeSet::new();
        for AskedEntry { id, checkpoint, .. } in &self.entries {
            let Some(checkpoint) = checkpoint else { continue };
            let look_ups =
                wanted.remove(id).filter(|_| by_entry.iter().all(|items| items[0].1.id != *id)).unwrap_or_default();
            cleared.extend((look_ups.is_empty() && !named.contains(id)).then_some(*id));
            app.store()?.save_code_checkpoint(*id, &CodeCheckpoint { look_ups, ..checkpoint.clone() })?;
        }
        let found = app.change_suggestions(|suggestions| {
            let is_cleared = |item: &&Suggestion| {
                item.is_by_model() && item.target.as_ref().is_some_and(|target| cleared.contains(&target.id))
            };
            let ids: Vec<SuggestionId> =
                suggestions.open_of(Job::Drift).into_iter().filter(is_cleared).map(|item| item.id.clone()).collect();
            ids.iter().for_each(|id| suggestions.make_obsolete(id, Phrase::new("code-agrees", &[])));
            suggestions.add_each(findings).len()
        })?;
        Ok(Taken { found, dropped, ..Taken::default() })
    }

    /// A line may have moved since the question was put.
    fn proven(&self, Proof { at, quote }: &Proof, app: &App) -> Option<Proven> {
        let quote =
            Some(one_line(quote)).filter(|quote| quote.contains(char::is_alphanumeric) && quote != secrets::MASK)?;
        let Some((path, number)) = at.trim().rsplit_once(':') else {
            let fact = self.facts.get(at.trim().strip_prefix('f')?.parse::<usize>().ok()?.checked_sub(1)?)?;
            return fact.text.contains(&quote).then(|| Proven { citation: fact.clone(), words: fact.text.to_string() });
        };
        let (path, number) = (self.files.get(&path.into())?, number.split('-').next()?.parse::<usize>().ok()?);
        let text = read_code(app.workspace.project.as_ref()?, path)?;
        let lines: Vec<&str> = text.lines().collect();
        let may_have_it = |at: &usize| quote.contains([']', '…']) || one_line(lines[*at]).contains(&quote);
        let mut places: Vec<usize> = (0..lines.len()).filter(may_have_it).collect();
        places.sort_by_key(|at| (at + 1).abs_diff(number));
        let shown = |at: usize| Some((at, shown_line(&lines, at)?)).filter(|(_, line)| one_line(line).contains(&quote));
        let (at, line) = places.into_iter().take(LINES_NEAR_THE_PROOF).find_map(shown)?;
        let near = (at.saturating_sub(2)..at + LINES_NEAR_THE_PROOF).filter_map(|at| shown_line(&lines, at));
        let words = near.fold(path.to_string(), |words, line| format!("{words}\n{line}"));
        Some(Proven { citation: Citation { path: path.clone(), line: at + 1, text: line }, words })
    }
}

/// All that is said of one entry makes one edit, or none.
fn finding_of(items: &[(&Document, &Fragment, &StaleItem, Vec<Proven>)]) -> Suggestion {
    let (document, line, first, _) = items[0];
    let proofs = || items.iter().flat_map(|(.., proofs)| proofs);
    let mut sources: Vec<String> = proofs().map(|proof| proof.words.clone()).collect();
    sources.extend([line.citation().text.to_string(), line.context().to_string()]);
    let reasons: Vec<String> =
        items.iter().filter_map(|(_, _, item, _)| grounded(item.reason.text(), &sources)).collect();
    let reason = match (reasons.join(" "), first.moving_count.0 == Some(true)) {
        (said, true) => Phrase::new("why-moving-count", &[&said]),
        (said, false) if said.is_empty() => Phrase::new("why-code-differs", &[]),
        (said, false) => Phrase::new("why-said", &[&said]),
    };
    let can_go = document.inside(line).is_empty() && !line.is_lead_in() && !line.is_heading();
    let spans: Option<Vec<(Range<usize>, String)>> =
        items.iter().map(|(_, _, item, _)| span_of(item, line, &sources)).collect();
    let step = match spans {
        _ if first.remove.0 == Some(true) => can_go.then(|| Step::remove(document, line, Destination::Retired)),
        Some(spans) => rewriting(line, spans),
        None => None,
    };
    let mut evidence: Vec<Citation> = proofs().map(|proof| proof.citation.clone()).collect();
    evidence.dedup();
    let contested = line.text.find(first.old.text()).map(|start| start..start + first.old.text().len());
    Suggestion { rule: Some(BY_MODEL.to_owned()), contested, score: 0.9, ..suggestion_on(line, reason, step, evidence) }
}

fn span_of(item: &StaleItem, line: &Fragment, sources: &[String]) -> Option<(Range<usize>, String)> {
    let new = one_line(item.new.text());
    let is_grounded = new.is_empty() || grounded(&new, sources).is_some();
    // The model has seen an entry that wraps as one line.
    let words: Vec<String> = item.old.text().split_whitespace().map(regex::escape).collect();
    let old =
        regex::Regex::new(&words.join(r"\s+")).ok()?.find(&line.text).map_or(item.old.text(), |found| found.as_str());
    match by_span(line, line, old, &new) {
        Mending::Replace(mut spans) if is_grounded => spans.pop(),
        _ => None,
    }
}

/// There is none if the spans overlap, or leave nothing.
pub fn rewriting(line: &Fragment, mut spans: Vec<(Range<usize>, String)>) -> Option<Step> {
    spans.sort_by_key(|(span, _)| span.start);
    for (span, _) in spans.iter_mut().filter(|(_, words)| words.is_empty()) {
        let leaves_a_gap = line.text[..span.start].ends_with(' ')
            && !line.text[span.end..].starts_with(|c: char| c.is_alphanumeric() || "`*([".contains(c));
        span.start -= usize::from(leaves_a_gap);
    }
    let are_apart = spans.array_windows().all(|[(a, _), (b, _)]| a.end <= b.start);
    let text =
        are_apart.then(|| with_replacements(&line.text, spans)).filter(|text| text.contains(char::is_alphanumeric))?;
    Some(Step::Rewrite { entry: EntryRef::of(line), text, date: None })
}

pub fn suggestion_on(line: &Fragment, reason: Phrase, step: Option<Step>, proofs: Vec<Citation>) -> Suggestion {
    let evidence = proofs
        .into_iter()
        .map(|citation| Evidence { citation, date: None, is_outside: false, ..Evidence::of(line) })
        .collect();
    let finding = Suggestion::new(
        Job::Drift,
        SuggestionKind::Stale,
        format!("code {}", line.key()),
        reason,
        Vec::from_iter(step),
    );
    Suggestion { target: Some(EntryRef::of(line)), evidence, ..finding }
}

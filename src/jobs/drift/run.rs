//! drift's part that needs no model, for the job and for `check`.

use anyhow::Result;

use super::certain::{Finding, findings_in};
use super::reply::{rewriting, suggestion_on};
use super::survey::{Standing, Survey, documents_of};
use crate::app::App;
use crate::jobs::plan::{Findings, Plan, language_of};
use crate::jobs::tidy::Fault;
use crate::review::{Phrase, Suggestion};
use crate::secrets;
use crate::text::Language;
use crate::workspace::{Citation, Document};

#[derive(Default)]
pub struct CodeCheck {
    pub faults: Vec<Fault>,
    /// The same, as one for each entry.
    pub suggestions: Vec<Suggestion>,
    /// What could not be checked, and why.
    pub gaps: Vec<String>,
    entries: usize,
}

pub fn check_against_code(app: &App) -> Result<CodeCheck> {
    if app.workspace.project.is_none() { Ok(CodeCheck::default()) } else { check_of(app, &documents_of(app)) }
}

fn check_of(app: &App, documents: &[Document]) -> Result<CodeCheck> {
    let Some(survey) = Survey::of(&app.workspace, documents)? else { return Ok(CodeCheck::default()) };
    let findings = findings_in(&survey);
    let fault = |found: &Finding| {
        Fault::new(&found.entry.line.path, found.line(), found.kind, &found.reason.as_text(Language::English))
    };
    let is_told_once = |a: &Finding, b: &Finding| (a.entry.line.id, &a.reason) == (b.entry.line.id, &b.reason);
    Ok(CodeCheck {
        faults: findings.chunk_by(is_told_once).map(|same| fault(&same[0])).collect(),
        suggestions: findings.chunk_by(|a, b| a.entry.line.id == b.entry.line.id).map(suggestion_of).collect(),
        gaps: survey.gaps.clone(),
        entries: survey.entries.len(),
    })
}

pub fn find(app: &App) -> Result<Findings> {
    let documents = if app.workspace.project.is_some() { documents_of(app) } else { Vec::new() };
    let CodeCheck { suggestions, gaps, entries, .. } = check_of(app, &documents)?;
    app.warnings.extend(gaps);
    let summary = if app.workspace.project.is_some() {
        Phrase::new("did-check-code", &[&entries])
    } else {
        Phrase::new("did-no-code", &[])
    };
    Ok(Findings { language: language_of(&app.config, &documents), summary, suggestions, plan: Plan::Drift {} })
}

/// It has an edit if each name has a new one, which then stands wherever the entry has the old.
fn suggestion_of(findings: &[Finding]) -> Suggestion {
    let (first, line) = (&findings[0], findings[0].entry.line);
    let spans_of = |found: &Finding| {
        let (new, is_a_version) = (found.new_name.clone()?, matches!(found.proof, Standing::Pinned(_)));
        let mentions = found.entry.mentions.iter().map(|(mention, _)| mention);
        let same = mentions
            .filter(|other| other.name == found.mention.name && (!is_a_version || other.place == found.mention.place));
        Some(same.map(|mention| (mention.place.clone(), new.clone())).collect::<Vec<_>>())
    };
    let step =
        findings.iter().map(spans_of).collect::<Option<Vec<_>>>().and_then(|spans| rewriting(line, spans.concat()));
    let proof_of = |found: &Finding| {
        let path = match found.proof {
            Standing::Gone(removal) => removal.path.clone(),
            Standing::Pinned(pin) => pin.path.clone(),
            Standing::There(_) | Standing::Absent => return None,
        };
        Some(Citation { path, line: 0, text: secrets::mask(&found.reason.as_text(Language::English)) })
    };
    let mut proofs: Vec<Citation> = findings.iter().filter_map(proof_of).collect();
    proofs.dedup();
    let finding = suggestion_on(line, first.reason.clone(), step, proofs);
    Suggestion { is_standing: true, contested: Some(first.mention.place.clone()), ..finding }
}

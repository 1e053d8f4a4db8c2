//! Retires every line that matches a query. The text stays in the archive and in the history.

use anyhow::Result;

use crate::history::archive::{self, Leaving, Occasion};
use crate::history::{Edit, Operation, Record};
use crate::layout::{Place, Role};
use crate::problem::{refused, usage};
use crate::site::Site;
use crate::store::OperationKind;
use crate::text::terms::{content, find_word};
use crate::text::{count, fold};
use crate::warnings::Warnings;
use crate::workspace::{Citation, Document, Fragment, Shape, Workspace, skip_warning};

/// A file, and the lines that would leave it.
struct Matches {
    document: Document,
    lines: Vec<Fragment>,
}

impl Matches {
    /// Other tools cite the line numbers of notes, so there each line leaves a blank one behind.
    fn edit(&self, workspace: &Workspace) -> Edit {
        let blanks_for =
            |line: &Fragment| if line.place.is_long_term() { String::new() } else { "\n".repeat(line.extent.len()) };
        let blanks: Vec<String> = self.lines.iter().map(blanks_for).collect();
        let cuts: Vec<_> =
            self.lines.iter().zip(&blanks).map(|(line, blank)| (line.extent.clone(), blank.as_str())).collect();
        Edit::between(&self.document, &workspace.in_form(self.document.splice_all(&cuts)))
    }
}

/// The lines that would be forgotten, with the items under them.
pub fn preview(site: &Site, query: &str) -> Result<Vec<Citation>> {
    Ok(citations_of(&find(&site.workspace, query, &site.warnings)?))
}

/// Forgets what was previewed, and refuses if the query matches anything else by now.
pub fn forget(site: &Site, query: &str, previewed: &[Citation]) -> Result<Record> {
    let writer = site.writer()?;
    let record = writer.commit(|id| {
        let found = find(&site.workspace, query, &site.warnings)?;
        if !citations_of(&found).iter().map(|line| &line.text).eq(previewed.iter().map(|line| &line.text)) {
            let hint = "Nothing was forgotten. Run the command again.";
            return Err(refused("the matching lines have changed since the preview", hint));
        }
        let occasion = Occasion { date: site.clock.today(), reason: "forgotten".into(), operation: id.clone() };
        let summary = format!("forgot {} in {}", count(previewed.len(), "line"), count(found.len(), "file"));
        Ok(Operation::new(OperationKind::Forget, summary, retiring_edits(&site.workspace, &found, &occasion)?))
    })?;
    site.sync_reports_or_warn(&writer);
    Ok(record)
}

fn retiring_edits(workspace: &Workspace, found: &[Matches], occasion: &Occasion) -> Result<Vec<Edit>> {
    let mut leaving = Vec::new();
    for Matches { document, lines } in found {
        leaving.extend(lines.iter().map(|line| Leaving::new(line, document.source(line.extent.clone()), occasion)));
    }
    let mut edits: Vec<Edit> = found.iter().map(|matches| matches.edit(workspace)).collect();
    edits.push(archive::add(workspace, &workspace.layout.retired_entries(occasion.date), &leaving)?);
    Ok(edits)
}

fn find(workspace: &Workspace, query: &str, warnings: &Warnings) -> Result<Vec<Matches>> {
    if content(query).is_empty() {
        return Err(usage("that query has no word to match", "Give words that the lines to forget have."));
    }
    let folded = fold(query);
    let words = folded.split_whitespace().map(|word| word.trim_matches([',', '.', '?', '!', '"', '。']));
    let wanted: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut found = Vec::new();
    for file in workspace.list().files {
        if file.place == Place::Retired || workspace.role_of_path(&file.path) == Role::Instructions {
            continue;
        }
        let Ok(document) = workspace.document(&file.path).inspect_err(|error| warnings.add(skip_warning(error))) else {
            continue;
        };
        let mut lines: Vec<Fragment> =
            document.fragments.iter().filter(|line| has_all(line, &wanted)).cloned().collect();
        lines.dedup_by(|inner, outer| inner.lines.start < outer.extent.end);
        if !lines.is_empty() {
            found.push(Matches { document, lines });
        }
    }
    Ok(found)
}

/// Every word must be there as written, in the line or its subject. A loose match is right for recall, but not for
/// taking lines away.
fn has_all(line: &Fragment, words: &[&str]) -> bool {
    let context = line.context();
    let subject = context.rsplit(" › ").next().unwrap_or_default();
    let entity = if line.place.is_derived() { line.path.stem() } else { "" };
    let text = fold(&format!("{} {subject} {entity}", line.text));
    let has = |word: &&str| find_word(&text, word).or_else(|| find_word(&text, &format!("{word}s"))).is_some();
    !matches!(line.shape, Shape::Heading(_)) && words.iter().all(has)
}

fn citations_of(found: &[Matches]) -> Vec<Citation> {
    let mut citations = Vec::new();
    for Matches { document, lines } in found {
        citations.extend(lines.iter().flat_map(|line| document.fragments_in(&line.extent)).map(Fragment::citation));
    }
    citations
}

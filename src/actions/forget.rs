//! Retires every line that matches a query. The text stays in archive/ and in the history.

use anyhow::Result;

use crate::history::archive::{self, Leaving};
use crate::history::{Edit, Kind, Operation, Record, Writer};
use crate::knowledge::entities::is_derived;
use crate::problem::{refused, usage};
use crate::site::Site;
use crate::text::terms::{content, find_word};
use crate::text::{count, fold};
use crate::workspace::{Citation, Document, Fragment, Place, Role, Shape, WorkspacePath};

/// The files that have a match, and in each the lines that would go.
fn find(site: &Site, query: &str) -> Result<Vec<(Document, Vec<Fragment>)>> {
    if content(query).is_empty() {
        return Err(usage("that query has no word to match", "Give words that the lines to forget have."));
    }
    // Every word must be there as written. A loose match is right for recall, but not for taking lines away.
    let folded = fold(query);
    let wanted: Vec<&str> = folded
        .split_whitespace()
        .map(|word| word.trim_matches([',', '.', '?', '!', '"', '。']))
        .filter(|word| !word.is_empty())
        .collect();
    let matches = |line: &Fragment| {
        let page = if is_derived(&line.path) { line.path.stem() } else { "" };
        let text = fold(&format!("{} {} {page}", line.text, line.context().rsplit(" › ").next().unwrap_or_default()));
        let has = |word: &&str| find_word(&text, word).or_else(|| find_word(&text, &format!("{word}s"))).is_some();
        !matches!(line.shape, Shape::Heading(_)) && wanted.iter().all(has)
    };
    let mut found = Vec::new();
    let may_change = |path: &WorkspacePath| {
        path.place() != Place::Retired && site.workspace.roles.of_path(path) != Role::Instructions
    };
    for file in site.workspace.list().files.iter().filter(|file| may_change(&file.path)) {
        let document =
            site.workspace.document(&file.path).inspect_err(|error| site.warn(crate::workspace::skip_warning(error)));
        let Ok(document) = document else { continue };
        let mut lines: Vec<Fragment> = document.fragments.iter().filter(|line| matches(line)).cloned().collect();
        lines.dedup_by(|inner, outer| inner.lines.start < outer.extent.end);
        found.extend((!lines.is_empty()).then_some((document, lines)));
    }
    Ok(found)
}

fn citations(found: &[(Document, Vec<Fragment>)]) -> Vec<Citation> {
    let lines = found
        .iter()
        .flat_map(|(document, lines)| lines.iter().flat_map(|line| [line].into_iter().chain(document.inside(line))));
    lines.map(Fragment::citation).collect()
}

/// The lines that would be forgotten, with the items under them.
pub fn preview(site: &Site, query: &str) -> Result<Vec<Citation>> {
    Ok(citations(&find(site, query)?))
}

/// Forgets what was previewed, and refuses if the query matches anything else by now.
pub fn forget(site: &Site, query: &str, previewed: &[Citation]) -> Result<Record> {
    let writer = Writer::take(site)?;
    let plan = |operation: &str| {
        let found = find(site, query)?;
        if !citations(&found).iter().map(|line| &line.text).eq(previewed.iter().map(|line| &line.text)) {
            return Err(refused(
                "the matching lines have changed since the preview",
                "Nothing was forgotten. Run the command again.",
            ));
        }
        let (mut edits, mut leaving) = (Vec::new(), Vec::new());
        for (document, lines) in &found {
            leaving.extend(lines.iter().map(|line| {
                Leaving::new(line, document.source(line.extent.clone()), site.today(), "forgotten", operation)
            }));
            // Other tools cite the line numbers of notes.
            let blanks: Vec<String> = lines
                .iter()
                .map(|line| "\n".repeat(if document.place().is_long_term() { 0 } else { line.extent.len() }))
                .collect();
            let cuts: Vec<_> =
                lines.iter().zip(&blanks).map(|(line, blank)| (line.extent.clone(), blank.as_str())).collect();
            edits.push(Edit::between(document, &document.splice_all(&cuts)));
        }
        edits.push(archive::add(&site.workspace, &archive::retired_file(site.today()), &leaving)?);
        Ok(Operation::new(
            Kind::Forget,
            format!("forgot {} in {}", count(previewed.len(), "line"), count(found.len(), "file")),
            edits,
        ))
    };
    let record = writer.commit(plan, |_| Ok(()))?;
    super::review::refresh(&writer);
    Ok(record)
}

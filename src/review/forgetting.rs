//! Takes forgotten lines out of what memsleep has made from them: reports, suggestions and waiting questions.

use anyhow::Result;

use super::folder::{ReportFile, ReportFolder};
use super::step::EntryRef;
use super::suggestion::Suggestion;
use crate::history::Writer;
use crate::text::terms::words_only;
use crate::workspace::Citation;
use crate::workspace::layout::PREVIEW_FILE;
use crate::workspace::markdown::{self, split_lines};

/// A report may shorten a quotation, so a line is known by so many of its first words.
const OPENING_WORDS: usize = 8;

pub fn clear_copies(writer: &Writer, forgotten: &[Citation]) -> Result<()> {
    let store = writer.history.store;
    store.atomically(|| {
        // The next run asks again about the lines that are left.
        store.remove_all_questions()?;
        for mut item in store.suggestions()? {
            if forget_in(&mut item, forgotten) {
                item.save(store)?;
            }
        }
        Ok(())
    })?;
    clear_reports(writer, forgotten)
}

/// Marks a suggestion that cites one of the lines, and says whether it does.
fn forget_in(item: &mut Suggestion, forgotten: &[Citation]) -> bool {
    let is_gone = |cited: &Citation| forgotten.iter().any(|line| line.text == cited.text);
    let target = item.target.as_ref().map(EntryRef::citation);
    let cites_one = target.iter().chain(item.evidence.iter().map(|seen| &seen.citation)).any(is_gone);
    item.is_forgotten |= cites_one;
    // Any other suggestion falls asleep without its lines, and then shows none.
    if item.works_in_bulk() {
        item.evidence.retain(|seen| !is_gone(&seen.citation));
    }
    cites_one
}

fn clear_reports(writer: &Writer, forgotten: &[Citation]) -> Result<()> {
    let opening_of = |text: String| {
        let words = words_only(&text);
        words.split(' ').take(OPENING_WORDS).collect::<Vec<&str>>().join(" ")
    };
    // A report may quote it with its markup, in a code span.
    let spellings = forgotten.iter().flat_map(|line| [markdown::plain(&line.text), line.text.to_string()]);
    let openings: Vec<String> = spellings.map(opening_of).filter(|opening| !opening.is_empty()).collect();
    let quotes_one = |line: &str| {
        let words = words_only(&markdown::plain(line));
        // One word alone is a quotation only where it is the whole line.
        let has = |opening: &String| words == *opening || (opening.contains(' ') && words.contains(opening));
        !line.contains("<!-- memsleep") && openings.iter().any(has)
    };
    let folder = ReportFolder::of(writer);
    let preview = folder.read(PREVIEW_FILE).map(|text| ReportFile { name: PREVIEW_FILE.into(), text });
    for ReportFile { name, text } in folder.reports().into_iter().chain(preview) {
        folder.write(writer, &name, &split_lines(&text).filter(|line| !quotes_one(line)).collect::<String>())?;
    }
    Ok(())
}

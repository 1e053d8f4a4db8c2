//! Takes forgotten lines out of what memsleep has made from them: reports, suggestions and waiting questions.

use anyhow::Result;

use super::folder::{ReportFile, ReportFolder};
use super::step::EntryRef;
use super::suggestion::Suggestion;
use crate::base::SuggestionId;
use crate::history::Writer;
use crate::secrets;
use crate::store::Status;
use crate::text::terms::{content, words_only};
use crate::workspace::Citation;
use crate::workspace::layout::PREVIEW_FILE;
use crate::workspace::markdown::{self, split_lines};

/// A report may shorten a quotation, so a line is known by so many of its first words.
const OPENING_WORDS: usize = 8;

pub fn clear_copies(writer: &Writer, forgotten: &[Citation]) -> Result<()> {
    let store = writer.history.store;
    let ids = store.atomically(|| {
        // The next run asks again about the lines that are left.
        store.remove_all_questions()?;
        let mut ids = Vec::new();
        for mut item in store.suggestions()? {
            if forget_in(&mut item, forgotten) {
                item.save(store)?;
                ids.push(item.id);
            }
        }
        Ok(ids)
    })?;
    clear_reports(writer, forgotten, &ids)
}

/// Marks a suggestion that cites one of the lines or has written it, and says whether it does.
fn forget_in(item: &mut Suggestion, forgotten: &[Citation]) -> bool {
    let is_gone = |cited: &Citation| forgotten.iter().any(|line| line.text == cited.text);
    let target = item.target.as_ref().map(EntryRef::citation);
    // Accepting adds a date to its words.
    let has_written = |line: &Citation| {
        item.new_texts()
            .any(|text| !content(text).is_empty() && content(&secrets::mask(text)).is_subset(&content(&line.text)))
    };
    let cites_one = target.iter().chain(item.evidence.iter().map(|seen| &seen.citation)).any(is_gone)
        || (item.status == Status::Accepted && forgotten.iter().any(has_written));
    item.is_forgotten |= cites_one;
    // Any other suggestion falls asleep without its lines, and then shows none.
    if item.works_in_bulk() {
        item.evidence.retain(|seen| !is_gone(&seen.citation));
    }
    cites_one
}

fn clear_reports(writer: &Writer, forgotten: &[Citation], suggestions: &[SuggestionId]) -> Result<()> {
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
        let is_in_brief = suggestions.iter().any(|id| line.starts_with(&format!("- `{id}` ")));
        is_in_brief || (!line.contains("<!-- memsleep") && openings.iter().any(has))
    };
    let folder = ReportFolder::of(writer);
    let preview = folder.read(PREVIEW_FILE).map(|text| ReportFile { name: PREVIEW_FILE.into(), text });
    for ReportFile { name, text } in folder.reports().into_iter().chain(preview) {
        folder.write(writer, &name, &split_lines(&text).filter(|line| !quotes_one(line)).collect::<String>())?;
    }
    Ok(())
}

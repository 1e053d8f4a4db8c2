//! A memory file line by line, with what is known of each entry, and how much of the file the agent loads.

use anyhow::Result;
use jiff::civil::Date;

use super::paging::Window;
use crate::app::App;
use crate::base::{WorkspacePath, refused};
use crate::config::{Job, Role};
use crate::history::{FileHistory, Record};
use crate::review::edits::masked_line;
use crate::review::{Step, Suggestion};
use crate::secrets;
use crate::store::{Demand, Store};
use crate::text::terms::{content, coverage};
use crate::workspace::layout::LoadLimit;
use crate::workspace::{Citation, Document, Fragment, Shape, Size};

const LINES: usize = 400;
/// An entry that has so much of a suggestion's words was written by it.
const SAME_WORDS: f32 = 0.8;

pub struct MemoryFile {
    pub path: WorkspacePath,
    /// Only for a file that goes into every conversation.
    pub load: Option<Load>,
    pub lines: Vec<FileLine>,
    pub window: Window,
}

pub struct Load {
    pub limit: LoadLimit,
    pub size: Size,
    /// The largest first.
    pub sections: Vec<Section>,
    /// The number of the first line that the agent does not load.
    pub cut_at: Option<usize>,
}

pub struct Section {
    /// Empty for what stands before the first heading.
    pub title: String,
    pub line: usize,
    /// Of the limit.
    pub share: f32,
}

pub struct FileLine {
    pub number: usize,
    /// Masked.
    pub text: String,
    pub shape: Option<Shape>,
    /// Only the last line of an entry has it.
    pub entry: Option<Entry>,
}

pub struct Entry {
    /// The date that it bears.
    pub date: Option<Date>,
    pub origin: Option<Record>,
    /// The line from which an accepted suggestion took it.
    pub source: Option<Citation>,
    pub last_day: Option<Date>,
    /// On how many of the last 30 days it was among the best hits.
    pub days_served: u16,
}

/// Those that go into every conversation, the main file first.
pub fn loaded_paths(app: &App) -> Vec<WorkspacePath> {
    let workspace = &app.workspace;
    let mut paths = workspace.list().paths();
    paths.retain(|path| workspace.role_of_path(path).is_always_loaded());
    paths.sort_by_key(|path| (*path != workspace.core_path(), workspace.role_of_path(path) != Role::Core));
    paths
}

/// `from` counts lines from 0.
pub fn memory_file(app: &App, path: &WorkspacePath, from: usize) -> Result<MemoryFile> {
    if !app.workspace.list().files.iter().any(|file| file.path == *path) {
        return Err(refused(format!("{path} is no memory file"), "It may have moved. A search finds its lines."));
    }
    app.record_outside_edits();
    let file = app.workspace.document(path)?;
    let has_entries = app.workspace.is_loaded(path);
    let history = FileHistory::of(app.store()?, path)?;
    let demand = app.served().demand();
    let window = Window::new(from / LINES * LINES, LINES, file.line_count());
    let line_at = |at: usize| -> Result<FileLine> {
        let fragment = file.fragment_at(at);
        let ending = fragment.filter(|fragment| has_entries && fragment.is_prose() && fragment.lines.end == at + 1);
        let entry = ending.map(|fragment| entry_of(app, fragment, &history, &demand)).transpose()?;
        Ok(FileLine {
            number: at + 1,
            text: masked_line(&file, at),
            shape: fragment.map(|fragment| fragment.shape),
            entry,
        })
    };
    let is_always_loaded = app.workspace.role_of_path(path).is_always_loaded();
    let load = is_always_loaded.then(|| load_of(&file, app.workspace.load_limit(path)));
    Ok(MemoryFile { path: path.clone(), load, lines: window.range().map(line_at).collect::<Result<_>>()?, window })
}

fn load_of(file: &Document, limit: LoadLimit) -> Load {
    let unseen = file.unseen_lines(limit);
    let cut_at = (unseen > 0).then(|| file.line_count() - unseen + 1);
    Load { limit, size: file.counted_size(limit), sections: sections_of(file, limit), cut_at }
}

fn entry_of(app: &App, fragment: &Fragment, history: &FileHistory, demand: &Demand) -> Result<Entry> {
    let origin = history.origin_of(fragment)?;
    Ok(Entry {
        date: fragment.date,
        source: origin.map(|record| source_of(app.store()?, record, fragment)).transpose()?.flatten(),
        origin: origin.cloned(),
        last_day: fragment.last_day(&app.config.expire),
        days_served: demand.days_of(&fragment.plain),
    })
}

fn source_of(store: &Store, origin: &Record, entry: &Fragment) -> Result<Option<Citation>> {
    let mut writers: Vec<Suggestion> = Vec::new();
    for id in &origin.detail.accepted {
        writers.extend(store.suggestion::<Suggestion>(id)?);
    }
    // The owner may have reworded one that was accepted alone.
    if writers.len() > 1 {
        let words = content(&entry.text);
        let wrote_it = |step: &Step| step.new_text().is_some_and(|text| coverage(&content(text), &words) >= SAME_WORDS);
        writers.retain(|item| item.steps.iter().any(wrote_it));
    }
    let [writer] = &writers[..] else { return Ok(None) };
    Ok(writer.evidence.last().filter(|_| writer.job != Job::Tidy).map(|seen| seen.citation.clone()))
}

/// By the highest level at which the file has several headings.
fn sections_of(file: &Document, limit: LoadLimit) -> Vec<Section> {
    let at_level = |level: u8| file.fragments.iter().filter(move |line| line.shape == Shape::Heading(level));
    let level = (1..=7).find(|level| at_level(*level).count() > 1).unwrap_or(2);
    let headings = at_level(level).map(|heading| (heading.lines.start, secrets::mask(&heading.title()).to_string()));
    let starts: Vec<(usize, String)> = [(0, String::new())].into_iter().chain(headings).collect();
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([file.line_count()]);
    let sizes = file.counted_lines(limit);
    let whole = file.counted_size(limit);
    let section = |((start, title), end): (&(usize, String), usize)| {
        let chars: usize = sizes[*start..end].iter().map(|size| size.chars).sum();
        Section {
            title: title.clone(),
            line: start + 1,
            share: whole.share_of(limit) * chars as f32 / whole.chars.max(1) as f32,
        }
    };
    let mut sections: Vec<Section> =
        starts.iter().zip(ends).map(section).filter(|section| section.share > 0.0).collect();
    sections.sort_by(|a, b| b.share.total_cmp(&a.share));
    sections
}

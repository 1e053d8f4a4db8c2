//! Retires every line that matches a query. The text stays in the archive and in the history.

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::{Warnings, WorkspacePath, refused, usage};
use crate::config::{Engine, Role};
use crate::history::archive::{self, Leaving, Occasion};
use crate::history::{Edit, Operation, Record};
use crate::recall::{Searcher, embed_missing};
use crate::review::forgetting;
use crate::store::{OperationKind, ReadTask, Source, SourceLines};
use crate::text::terms::{content, find_word};
use crate::text::{count, fold};
use crate::workspace::layout::{Place, is_file_title};
use crate::workspace::{Citation, Document, Fragment, MAX_DESCRIPTION_CHARS, Shape, Workspace, skip_warning};

/// The cosine from which a line is taken to say what the query does, and how many such lines are taken.
const SIMILAR: f32 = 0.7;
const MOST_SIMILAR: usize = 20;

/// A file, and the lines that would leave it.
struct Matches {
    document: Document,
    lines: Vec<Fragment>,
    /// It is a topic file of an index whose description has the words too.
    is_described_so: bool,
}

impl Matches {
    /// Other tools cite the line numbers of notes, so there each line leaves a blank one behind.
    fn rest(&self, workspace: &Workspace) -> Document {
        let blanks_for =
            |line: &Fragment| if line.place.is_long_term() { String::new() } else { "\n".repeat(line.extent.len()) };
        let blanks: Vec<String> = self.lines.iter().map(blanks_for).collect();
        let cuts: Vec<_> =
            self.lines.iter().zip(&blanks).map(|(line, blank)| (line.extent.clone(), blank.as_str())).collect();
        let mut rest = workspace.in_form(self.document.splice_all(&cuts));
        // An emptied topic file goes whole, as its name and its description say what it said.
        if workspace.has_an_index() && rest.is_an_empty_topic() {
            rest.exists = false;
        } else if self.is_described_so {
            let first =
                rest.prose().next().map(|line| line.citation().text.shortened(MAX_DESCRIPTION_CHARS).to_string());
            rest = rest.with_description(&first.unwrap_or_default());
        }
        rest
    }
}

/// What is to be forgotten: the lines with all of some words, and some more that mean much the same.
struct ForgetQuery<'a> {
    query: &'a str,
    /// Those that lack the words.
    similar: Vec<Citation>,
}

impl<'a> ForgetQuery<'a> {
    fn by_words(query: &'a str) -> Self {
        Self { query, similar: Vec::new() }
    }

    fn by_meaning(app: &App, searcher: &mut Searcher, query: &'a str) -> Result<Self> {
        let lines = app.with_index(|index| {
            if app.wants_vectors() {
                embed_missing(index, &app.model_supply())?;
            }
            if app.prepare_search(searcher, index)? == Engine::Rules {
                let hint = "Set `engine: local` and run `memsleep index`, or leave --similar out.";
                return Err(refused("lines can be found by their meaning only with the embedder", hint));
            }
            searcher.nearest(index, query, SIMILAR, MOST_SIMILAR)
        })?;
        Ok(Self { query, similar: lines.into_iter().map(|line| line.citation).collect() })
    }

    fn has_by_meaning(&self, line: &Fragment) -> bool {
        let is_at_its_place = |found: &&Citation| found.path == line.path && found.line == line.line();
        line.is_prose() && self.similar.iter().filter(is_at_its_place).any(|found| *found == line.citation())
    }
}

#[derive(Serialize)]
pub struct Forgotten {
    pub matches: Vec<Citation>,
    pub operation: Option<Record>,
}

/// With a `searcher`, it also takes the lines that mean much the same. `confirm` is shown all that match, if any do, and
/// those among them that lack the words.
pub fn forget(
    app: &App,
    query: &str,
    searcher: Option<&mut Searcher>,
    confirm: impl FnOnce(&[Citation], &[Citation]) -> Result<bool>,
) -> Result<Forgotten> {
    let mut selection =
        searcher.map_or(Ok(ForgetQuery::by_words(query)), |searcher| ForgetQuery::by_meaning(app, searcher, query))?;
    selection.similar.extend(lines_read_so(app, query)?);
    let by_words = preview(app, &ForgetQuery::by_words(query))?;
    selection.similar.retain(|line| !by_words.contains(line));
    let matches = preview(app, &selection)?;
    let goes_ahead = !matches.is_empty() && confirm(&matches, &selection.similar)?;
    let operation = goes_ahead.then(|| retire(app, &selection, &matches)).transpose()?;
    if goes_ahead || matches.is_empty() {
        drop_turns_with(app, query)?;
    }
    Ok(Forgotten { matches, operation })
}

/// The lines in which a model has read a fact or a task that has the words. Those go with their lines.
fn lines_read_so(app: &App, query: &str) -> Result<Vec<Citation>> {
    let (store, folded) = (app.store()?, fold(query));
    let wanted = words_of(&folded);
    let facts =
        store.facts()?.into_iter().filter(|fact| has_words(&format!("{} {}", fact.subject, fact.words), &wanted));
    let mut sources: Vec<Source> = facts.filter_map(|fact| fact.sources.into_iter().next()).collect();
    let is_meant =
        |task: &ReadTask| !task.is_dreamt && task.words.as_ref().is_some_and(|words| has_words(words, &wanted));
    sources.extend(store.read_tasks()?.into_iter().filter(is_meant).flat_map(|task| task.sources));
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    app.with_index(|index| {
        let lines = SourceLines::in_index(index);
        sources.iter().filter_map(|source| lines.find(source).transpose()).map(|line| Ok(line?.citation)).collect()
    })
}

/// The lines that would be forgotten, with the items under them.
fn preview(app: &App, selection: &ForgetQuery) -> Result<Vec<Citation>> {
    Ok(citations_of(&find(&app.workspace, selection, &app.warnings)?))
}

/// A turn that waits for a model would bring the words back.
fn drop_turns_with(app: &App, query: &str) -> Result<()> {
    let (store, folded) = (app.store()?, fold(query));
    let mut turns = store.turns()?;
    turns.retain(|turn| !app.is_preview && has_words(&turn.text, &words_of(&folded)));
    turns.iter().try_for_each(|turn| store.remove_turn(turn.id).and_then(|()| store.remove_all_questions()))
}

/// Forgets what was previewed, and refuses if the query matches anything else by now.
fn retire(app: &App, selection: &ForgetQuery, previewed: &[Citation]) -> Result<Record> {
    let writer = app.writer()?;
    let record = writer.commit(|id| {
        let found = find(&app.workspace, selection, &app.warnings)?;
        if !citations_of(&found).iter().map(|line| &line.text).eq(previewed.iter().map(|line| &line.text)) {
            let hint = "Nothing was forgotten. Run the command again.";
            return Err(refused("the matching lines have changed since the preview", hint));
        }
        let occasion = Occasion { date: app.clock.today(), reason: "forgotten".into(), operation: id.clone() };
        let summary = format!("forgot {} in {}", count(previewed.len(), "line"), count(found.len(), "file"));
        Ok(Operation::new(OperationKind::Forget, summary, retiring_edits(&app.workspace, &found, &occasion)?))
    })?;
    if let Err(error) = forgetting::clear_copies(&writer, previewed) {
        app.warnings.add(format!("reports or waiting questions may still quote it: {error:#}"));
    }
    app.sync_reports_or_warn(&writer);
    Ok(record)
}

fn retiring_edits(workspace: &Workspace, found: &[Matches], occasion: &Occasion) -> Result<Vec<Edit>> {
    let mut leaving = Vec::new();
    let mut edits = Vec::new();
    for matches in found {
        let Matches { document, lines, .. } = matches;
        let rest = matches.rest(workspace);
        if rest.exists {
            leaving.extend(lines.iter().map(|line| Leaving::new(line, document.source(line.extent.clone()), occasion)));
        } else {
            leaving.extend(document.fragments.first().map(|first| Leaving::new(first, &document.text, occasion)));
        }
        edits.push(Edit::between(document, &rest));
    }
    edits.push(archive::add(&workspace.document(&workspace.layout.retired_entries(occasion.date))?, &leaving));
    Ok(edits)
}

fn find(workspace: &Workspace, selection: &ForgetQuery, warnings: &Warnings) -> Result<Vec<Matches>> {
    let query = selection.query;
    if content(query).is_empty() {
        return Err(usage("that query has no word to match", "Give words that the lines to forget have."));
    }
    let folded = fold(query);
    let wanted = words_of(&folded);
    let mut found = Vec::new();
    for file in workspace.list().files {
        if file.place == Place::Retired || workspace.role_of_path(&file.path) == Role::Instructions {
            continue;
        }
        let Ok(document) = workspace.document(&file.path).inspect_err(|error| warnings.add(skip_warning(error))) else {
            continue;
        };
        let read = document.fragments.iter().filter(|line| has_all(line, &wanted) || selection.has_by_meaning(line));
        let mut lines: Vec<Fragment> = read.cloned().collect();
        if has_words(&document.text, &wanted) {
            lines.extend(document.hidden_fragments().into_iter().filter(|line| has_words(&line.text, &wanted)));
            lines.sort_by_key(|line| line.lines.start);
        }
        lines.dedup_by(|inner, outer| inner.lines.start < outer.extent.end);
        if !lines.is_empty() {
            let description = document.front_matter_value("description").filter(|_| workspace.has_an_index());
            let is_described_so = description.is_some_and(|description| has_words(&description, &wanted));
            found.push(Matches { document, lines, is_described_so });
        }
    }
    if workspace.has_an_index() {
        add_index_lines(workspace, &mut found)?;
    }
    Ok(found)
}

/// A topic file that goes whole takes its line in the index with it.
fn add_index_lines(workspace: &Workspace, found: &mut Vec<Matches>) -> Result<()> {
    let emptied = found.iter().filter(|matches| !matches.rest(workspace).exists);
    let topics: Vec<WorkspacePath> = emptied.map(|matches| matches.document.path.clone()).collect();
    if topics.is_empty() {
        return Ok(());
    }
    let document = workspace.document(&workspace.core_path())?;
    let mut lines: Vec<Fragment> = document.lines_only_for(&topics).cloned().collect();
    lines.extend(
        found.extract_if(.., |matches| matches.document.path == document.path).flat_map(|matches| matches.lines),
    );
    lines.sort_by_key(|line| line.lines.start);
    lines.dedup_by(|inner, outer| inner.lines.start < outer.extent.end);
    found.extend((!lines.is_empty()).then_some(Matches { document, lines, is_described_so: false }));
    Ok(())
}

/// Every word must be there as written, in the line or its subject. A loose match is right for recall, but not for
/// taking lines away. A heading that has them takes its section along, unless it only names the file.
fn has_all(line: &Fragment, words: &[&str]) -> bool {
    let context = line.context();
    let subject = context.rsplit(" › ").next().unwrap_or_default();
    let entity = if line.place.is_derived() { line.path.stem() } else { "" };
    match line.shape {
        Shape::Heading(_) => !is_file_title(&line.plain) && has_words(&line.text, words),
        _ => has_words(&format!("{} {subject} {entity}", line.text), words),
    }
}

fn has_words(text: &str, words: &[&str]) -> bool {
    let text = fold(text);
    words.iter().all(|word| find_word(&text, word).or_else(|| find_word(&text, &format!("{word}s"))).is_some())
}

fn words_of(folded: &str) -> Vec<&str> {
    let words = folded.split_whitespace().map(|word| word.trim_matches([',', '.', '?', '!', '"', '。']));
    words.filter(|word| !word.is_empty()).collect()
}

fn citations_of(found: &[Matches]) -> Vec<Citation> {
    let mut citations = Vec::new();
    for Matches { document, lines, .. } in found {
        for line in lines {
            let read = document.fragments_in(&line.extent);
            citations.extend(read.iter().chain(read.is_empty().then_some(line)).map(Fragment::citation));
        }
    }
    citations
}

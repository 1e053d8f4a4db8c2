//! The memories that bear on a message, as a block for a prompt hook.

mod pages;
mod render;
mod select;

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use super::search::as_seen_from_outside;
use crate::app::App;
use crate::base::WorkspacePath;
use crate::knowledge::entities::read_pages;
use crate::knowledge::tasks::{Ledger, Task, TaskOrigin};
use crate::recall::{Hit, Purpose, Query, Request, Searcher};
use crate::store::Serving;
use crate::store::index::Line;
use crate::text::sentences;
use crate::text::terms::{Terms, content};
use crate::workspace::layout::Place;
use pages::{only_restates_a_page, pages_for};
use select::Selector;

pub use render::without_injected;

/// So many hits are weighed for each memory, as several may be of one passage.
const HITS_FOR_A_MEMORY: usize = 5;
const MOST_TASKS: usize = 20;

#[derive(Default, Serialize)]
pub struct Context {
    /// The block, or nothing if no memory bears on the message.
    pub context: String,
    /// The best line of each memory in it.
    pub hits: Vec<Hit>,
    /// The files of the pages in it.
    pub entities: Vec<WorkspacePath>,
    /// The names of the pages in it, be they files or not.
    pub pages: Vec<String>,
}

/// A `conversation` is one that keeps the blocks of its earlier turns, and is not given their lines again.
pub fn context(app: &App, searcher: &mut Searcher, message: &str, conversation: Option<&str>) -> Result<Context> {
    let mut found = context_in(app, searcher, message, conversation)?;
    if let Some(other) = &app.companion {
        let theirs = context_in(other, &mut Searcher::default(), message, conversation)?;
        found.context += &render::with_root(&theirs.context, &other.workspace.root);
        found.hits.extend(theirs.hits.into_iter().map(|hit| as_seen_from_outside(hit, other)));
        found.pages.extend(theirs.pages);
    }
    Ok(found)
}

/// Whether it is in the part of the main file that the agent loads. A line that is in doubt is worth saying again.
fn is_loaded_already(app: &App, hit: &Hit, loaded_lines: usize) -> bool {
    let is_in_doubt = hit.disputed_by.is_some() || hit.superseded_by.is_some() || hit.outdated_by.is_some();
    app.workspace.layout.loads_core()
        && hit.line.place == Place::Core
        && hit.line.citation.line <= loaded_lines
        && !is_in_doubt
}

fn context_in(app: &App, searcher: &mut Searcher, message: &str, conversation: Option<&str>) -> Result<Context> {
    let limits = &app.config.context;
    let message = without_injected(message);
    let limit = usize::from(limits.memories) * HITS_FOR_A_MEMORY;
    let query = Query { text: &message, limit, purpose: Purpose::Context, ..Query::default() };
    app.with_index(|index| {
        let mut request = Request::read(&message, app.clock.today(), index)?;
        // A search goes on without the store, if that cannot be opened.
        let all_pages = app.all_pages().unwrap_or_else(|_| read_pages(&app.workspace));
        let marker = app.hit_marker();
        let asks_for_work = request.asks_for_open_work(marker.today);
        let ledger =
            asks_for_work.then(|| app.task_ranking(&all_pages)?.ledger(index)).transpose()?.unwrap_or_default();
        let mut tasks = tasks_for(&request, &ledger);
        // A line of an earlier day may name one that is to come, and be no task.
        let is_of_now = request.days.iter().all(|days| days.first <= marker.today);
        let is_answered = !tasks.is_empty() && request.subject_of_work().is_empty() && is_of_now;
        let is_searched = request.has_a_topic() && !is_answered;
        let mut hits = Vec::new();
        if is_searched {
            app.prepare_search(searcher, index)?;
            hits = searcher.search_for(&request, index, &query, &marker)?;
        }
        if let Some(question) = last_question_in(&message).filter(|_| is_searched && hits.is_empty()) {
            request = Request::read(question, app.clock.today(), index)?;
            hits = searcher.search_for(&request, index, &Query { text: question, ..query }, &marker)?;
        }

        let whole_request = Request::read(&message, marker.today, index)?;
        let pages = pages_for(&whole_request, &all_pages, &hits, index)?;
        hits.retain(|hit| !only_restates_a_page(&hit.line, &all_pages));
        if let Some(first) = pages.first() {
            let subject = whole_request.subject_of_work();
            tasks.retain(|task| !first.is_the_subject || subject.is_empty() || words_shared(task, &subject) > 0);
            let was_read = |line: &Line| app.store().and_then(|store| store.was_read(line)).unwrap_or_default();
            hits.retain(|hit| !(first.stands_for(&hit.line, &whole_request) && was_read(&hit.line)));
        }
        if conversation.is_some() && hits.iter().any(|hit| is_loaded_already(app, hit, usize::MAX)) {
            let core = app.workspace.document(&app.workspace.core_path())?;
            let loaded_lines = core.line_count() - core.unseen_lines(app.workspace.load_limit(&core.path));
            hits.retain(|hit| !is_loaded_already(app, hit, loaded_lines));
        }
        let mut selector = Selector::new(index, &marker, &request, &hits, limits.max_chars as usize);
        selector.add_tasks(&ledger, &tasks);
        selector.add_pages(&pages)?;
        selector.add_memories(limits.memories.into());
        selector.add_surroundings()?;
        if let Some(conversation) = conversation.filter(|_| app.serves()) {
            selector.block.leave_out(&app.served().told_in(conversation));
            app.served().add_turn(conversation, selector.block.rows().map(|row| row.key));
        }
        let ranked = tasks.iter().zip(0..).map(|(task, rank)| Hit::new(task.line.clone(), 1.0 - rank as f32 / 100.0));
        let mut hits: Vec<Hit> = ranked.chain(selector.best_lines()).collect();
        hits.retain(|hit| selector.block.rows().any(|row| row.citation.place() == hit.line.citation.place()));
        app.note_served(Serving::Found, hits.iter().map(|hit| &*hit.line.plain));
        app.note_served(Serving::Injected, selector.block.rows().flat_map(|row| [&*row.plain, &*row.citation.text]));
        let files = pages.iter().map(|served| &served.page.document).filter(|file| file.exists);
        let entities = files.map(|file| file.path.clone()).collect();
        let pages = pages.iter().map(|served| served.page.name.clone()).collect();
        Ok(Context { context: selector.text(), hits, entities, pages })
    })
}

/// In a message of several sentences, the others may be about something else and drown it.
fn last_question_in(message: &str) -> Option<&str> {
    let last = message
        .contains(['?', '？'])
        .then(|| sentences(message))?
        .into_iter()
        .rfind(|sentence| sentence.ends_with(['?', '？']));
    last.filter(|question| *question != message.trim())
}

/// The ledger knows which lines are still open, as a search for "to do" does not. Where the message has the words of
/// some tasks, those come first.
fn tasks_for<'l>(request: &Request, ledger: &'l Ledger) -> Vec<&'l Task> {
    let subject = request.subject_of_work();
    let mut tasks: Vec<&Task> = ledger.tasks.iter().filter(|task| task.origin != TaskOrigin::Dream).collect();
    tasks.sort_by_cached_key(|task| Reverse(words_shared(task, &subject)));
    tasks.truncate(MOST_TASKS);
    tasks
}

fn words_shared(task: &Task, subject: &Terms) -> usize {
    content(&format!("{} {}", task.heading, task.words)).intersection(subject).count()
}

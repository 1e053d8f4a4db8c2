//! The memories that bear on a message, as a block for a prompt hook.

mod render;
mod select;

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::WorkspacePath;
use crate::knowledge::entities::{Page, read_pages};
use crate::recall::{Hit, Purpose, Query, Request, Searcher};
use crate::store::Serving;
use crate::store::index::Index;
use crate::text::sentences;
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
    /// The pages of the entities that the message names.
    pub entities: Vec<WorkspacePath>,
}

/// A `conversation` is one that keeps the blocks of its earlier turns, and is not given their lines again.
pub fn context(app: &App, searcher: &mut Searcher, message: &str, conversation: Option<&str>) -> Result<Context> {
    let limits = &app.config.context;
    let message = without_injected(message);
    let limit = usize::from(limits.memories) * HITS_FOR_A_MEMORY;
    let query = Query { text: &message, limit, purpose: Purpose::Context, ..Query::default() };
    app.with_index(|index| {
        let mut request = Request::read(&message, app.clock.today(), index)?;
        let all_pages = read_pages(&app.workspace);
        let pages: Vec<&Page> = all_pages.iter().filter(|page| page.is_named_in(&request.folded)).collect();
        if !request.has_a_topic() && pages.is_empty() {
            return Ok(Context::default());
        }
        let marker = app.hit_marker();
        let mut hits = if request.asks_for_open_work() { open_work(app, index, &all_pages)? } else { Vec::new() };
        if hits.is_empty() {
            app.prepare_search(searcher, index)?;
            hits = searcher.search_for(&request, index, &query, &marker)?;
        }
        if let Some(question) = last_question_in(&message).filter(|_| hits.is_empty()) {
            request = Request::read(question, app.clock.today(), index)?;
            hits = searcher.search_for(&request, index, &Query { text: question, ..query }, &marker)?;
        }

        let mut selector = Selector::new(index, &marker, &request, &hits, limits.max_chars as usize);
        selector.add_pages(&pages)?;
        selector.add_memories(limits.memories.into());
        selector.add_surroundings()?;
        if let Some(conversation) = conversation.filter(|_| !app.is_preview) {
            selector.block.leave_out(&app.served().told_in(conversation));
            app.served().add_turn(conversation, selector.block.rows().map(|row| row.key));
        }
        let mut hits = selector.best_lines();
        hits.retain(|hit| selector.block.has(&hit.line.citation));
        app.note_served(Serving::Found, hits.iter().map(|hit| &*hit.line.plain));
        app.note_served(Serving::Injected, selector.block.rows().flat_map(|row| [&*row.plain, &*row.citation.text]));
        let entities = pages.iter().map(|page| page.document.path.clone()).collect();
        Ok(Context { context: selector.text(), hits, entities })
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

/// The ledger knows which lines are still open, as a search for "to do" does not.
fn open_work(app: &App, index: &Index, pages: &[Page]) -> Result<Vec<Hit>> {
    let tasks = app.task_ranking(pages)?.ledger(index)?.tasks.into_iter();
    Ok(tasks.take(MOST_TASKS).zip(0..).map(|(task, rank)| Hit::new(task.line, 1.0 - rank as f32 / 100.0)).collect())
}

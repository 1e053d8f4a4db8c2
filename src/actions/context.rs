//! The memories that bear on a message, as a block for a prompt hook.

use anyhow::Result;
use serde::Serialize;

use super::block::without_injected;
use super::filling::Filling;
use crate::knowledge::entities::{Page, read_pages};
use crate::layout::WorkspacePath;
use crate::recall::{Hit, Purpose, Query, Request, Searcher};
use crate::site::Site;
use crate::store::Serving;
use crate::store::index::Index;
use crate::text::pattern;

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
pub fn context(site: &Site, searcher: &mut Searcher, message: &str, conversation: Option<&str>) -> Result<Context> {
    let limits = &site.config.context;
    let message = without_injected(message);
    let limit = usize::from(limits.memories) * HITS_FOR_A_MEMORY;
    let query = Query { text: &message, limit, purpose: Purpose::Context, ..Query::default() };
    site.with_index(|index| {
        let mut request = Request::read(&message, site.clock.today(), index)?;
        let all_pages = read_pages(&site.workspace);
        let pages: Vec<&Page> = all_pages.iter().filter(|page| page.is_named_in(&request.folded)).collect();
        if !request.has_a_topic() && pages.is_empty() {
            return Ok(Context::default());
        }
        let hindsight = site.hindsight();
        let mut hits = if request.asks_for_open_work() { open_work(site, index, &all_pages)? } else { Vec::new() };
        if hits.is_empty() {
            site.prepare_search(searcher, index)?;
            hits = searcher.search_for(&request, index, &query, &hindsight)?;
        }
        if let Some(question) = last_question_in(&message).filter(|_| hits.is_empty()) {
            request = Request::read(question, site.clock.today(), index)?;
            hits = searcher.search_for(&request, index, &Query { text: question, ..query }, &hindsight)?;
        }

        let mut filling = Filling::new(index, &hindsight, &request, &hits, limits.max_chars as usize);
        filling.add_pages(&pages)?;
        filling.add_memories(limits.memories.into());
        filling.add_surroundings()?;
        if let Some(conversation) = conversation.filter(|_| !site.is_preview) {
            filling.block.leave_out(&site.served().told_in(conversation));
            site.served().add_turn(conversation, filling.block.rows().map(|row| row.key));
        }
        let mut hits = filling.best_lines();
        hits.retain(|hit| filling.block.has(&hit.line.citation));
        site.note_served(Serving::Found, hits.iter().map(|hit| &*hit.line.plain));
        site.note_served(Serving::Injected, filling.block.rows().flat_map(|row| [&*row.plain, &*row.citation.text]));
        let entities = pages.iter().map(|page| page.document.path.clone()).collect();
        Ok(Context { context: filling.text(), hits, entities })
    })
}

/// In a message of several sentences, the others may be about something else and drown it.
fn last_question_in(message: &str) -> Option<&str> {
    pattern!(SENTENCE = r".+?(?:[.!?](?:\s|$)|[。！？\n]|$)");
    let sentences = SENTENCE.find_iter(message).map(|sentence| sentence.as_str().trim());
    sentences.filter(|sentence| sentence.ends_with(['?', '？'])).last().filter(|question| *question != message.trim())
}

/// The ledger knows which lines are still open, as a search for "to do" does not.
fn open_work(site: &Site, index: &Index, pages: &[Page]) -> Result<Vec<Hit>> {
    let tasks = site.task_ranking(pages)?.ledger(index)?.tasks.into_iter();
    Ok(tasks.take(MOST_TASKS).zip(0..).map(|(task, rank)| Hit::new(task.line, 1.0 - rank as f32 / 100.0)).collect())
}

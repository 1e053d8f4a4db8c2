//! Answers a request that the guard has let through.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use axum::http::StatusCode;

use super::actions::{Action, Verb};
use super::address::{Address, View};
use super::frame::{self, Notice};
use super::views;
use super::visit::Visit;
use crate::api::results::Failed;
use crate::app::App;
use crate::recall::Searcher;
use crate::text::Language;

/// Called for each request, so that a changed configuration counts at once. There is at least one.
pub type OpenApps = Box<dyn Fn() -> Result<Vec<App>> + Send + Sync>;

pub enum Reply {
    Page(StatusCode, String),
    GoTo(String),
}

pub struct Site {
    open_apps: OpenApps,
    /// It keeps the embedder.
    searcher: Mutex<Searcher>,
    /// What the last action came to, until a view has shown it.
    notice: Mutex<Option<Notice>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Site {
    pub fn new(open_apps: OpenApps) -> Self {
        Self { open_apps, searcher: Mutex::default(), notice: Mutex::default() }
    }

    pub fn show(&self, address: Address, of_browser: Option<Language>) -> Reply {
        let notice = locked(&self.notice).take();
        self.visit(address, of_browser, |visit| self.draw(visit, notice))
    }

    /// A refused action shows its view as that is now. A done one leads back to it, so that a reload repeats nothing.
    pub fn act(&self, address: Address, of_browser: Option<Language>, action: &Action) -> Reply {
        self.visit(address, of_browser, |visit| match action.carry_out(&visit) {
            Err(error) => {
                self.draw(visit, Some(Notice::Refused { failed: Failed::of(&error), words: action.words.clone() }))
            }
            Ok(way_back) => {
                let warnings = visit.apps.iter().flat_map(|app| app.warnings.take()).collect();
                *locked(&self.notice) = Some(Notice::Done { verb: action.verb, way_back, warnings });
                let is_finished = matches!(action.verb, Verb::Tidy | Verb::Rollback);
                let next = if is_finished { visit.link(visit.address.view.in_menu()) } else { visit.address };
                Reply::GoTo(
                    action
                        .place_to_return_to()
                        .map_or_else(|| next.to_string(), |place| format!("{next}#item-{place}")),
                )
            }
        })
    }

    fn visit(&self, address: Address, of_browser: Option<Language>, work: impl FnOnce(Visit) -> Reply) -> Reply {
        let visit = (self.open_apps)().and_then(|apps| Visit::new(apps, address, of_browser));
        visit.map_or_else(|error| Reply::Page(StatusCode::CONFLICT, frame::bare(&Failed::of(&error))), work)
    }

    fn draw(&self, mut visit: Visit, notice: Option<Notice>) -> Reply {
        // The reasons that `api/` words are in the page's language too.
        visit.apps.iter_mut().for_each(|app| app.config.language = Some(visit.language));
        let content = match visit.address.view {
            View::Inbox => Ok(views::inbox(&visit)),
            View::Tidy => views::tidy(&visit),
            View::Memory => views::memory(&visit),
            View::Timeline => views::timeline(&visit),
            View::Operation => views::operation(&visit),
            View::Rollback => views::rollback(&visit),
            View::Search => views::search(&visit, &mut locked(&self.searcher)),
            View::People => views::people(&visit),
            View::Entity => views::entity(&visit),
            View::Tasks => views::tasks(&visit),
            View::Health => views::health(&visit),
            View::Doctor => Ok(views::doctor(&visit)),
        };
        let is_refused = content.is_err() || matches!(notice, Some(Notice::Refused { .. }));
        let content = content.unwrap_or_else(|error| frame::failure(&Failed::of(&error)));
        Reply::Page(
            if is_refused { StatusCode::CONFLICT } else { StatusCode::OK },
            frame::page(&visit, notice, &content),
        )
    }
}

//! What stands around every view: the menu, the workspaces, notices and warnings.

use maud::{DOCTYPE, Markup, html};

use super::actions::{Action, Subject, Verb, button};
use super::address::View;
use super::parts::with_code;
use super::visit::Visit;
use crate::api::results::Failed;
use crate::text::{Language, in_reading_order};

const LANGUAGES: [(Language, &str); 3] =
    [(Language::English, "English"), (Language::Traditional, "繁體中文"), (Language::Simplified, "简体中文")];

pub enum Notice {
    Done {
        verb: Verb,
        way_back: Option<Action>,
        warnings: Vec<String>,
    },
    /// With the words that were typed, so that they are not lost.
    Refused {
        failed: Failed,
        words: String,
    },
}

pub fn page(visit: &Visit, notice: Option<Notice>, content: &Markup) -> String {
    let section = visit.address.view.in_menu();

    let warnings: Vec<String> = visit.apps.iter().flat_map(|app| app.warnings.take()).collect();
    let body = html! {
        a.skip href="#content" { (visit.say("skip")) }
        header.side {
            a.brand href=(visit.link(View::Inbox)) { img src="moon.svg" alt="" width="22" height="22"; "memsleep" }
            nav.menu {
                @for view in View::MENU {
                    a href=(visit.link(view)) aria-current=[(view == section).then_some("page")] { (visit.say(view)) }
                }
            }
            @if visit.apps.len() > 1 && section != View::Inbox { (workspaces(visit, section)) }
        }
        main #content {
            @if let Some(notice) = &notice { (notice_of(visit, notice)) }
            (content)
            @if !warnings.is_empty() {
                details.warnings {
                    summary { (visit.term("warnings")) " (" (warnings.len()) ")" }
                    ul { @for warning in &warnings { li { (with_code(warning)) } } }
                }
            }
        }
        footer {
            span.keys { (visit.say("keys")) }
            @for (language, name) in LANGUAGES.into_iter().filter(|(language, ..)| *language != visit.language) {
                a lang=(language.code()) href=(visit.address.with(|params| params.lang = Some(language))) { (name) }
            }
        }
    };
    document(visit.language.code(), &format!("{} · memsleep", visit.say(section)), &body)
}

/// For when not even the workspaces can be opened.
pub fn bare(failed: &Failed) -> String {
    document("en", "memsleep", &html! { main { (failure(failed)) a href="inbox" { "memsleep" } } })
}

pub fn failure(failed: &Failed) -> Markup {
    html! { div.failure role="alert" lang="en" { p { strong { (with_code(&failed.error)) } } p { (with_code(&failed.hint)) } } }
}

fn document(language: &str, title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(language) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="moon.svg";
                link rel="stylesheet" href="page.css";
                script src="page.js" defer {}
            }
            body { (body) }
        }
    };
    in_reading_order(&page.into_string())
}

fn workspaces(visit: &Visit, section: View) -> Markup {
    html! {
        nav.workspaces aria-label=(visit.say("workspaces")) {
            span { (visit.say("workspaces")) }
            @for at in 0..visit.apps.len() {
                a href=(visit.link_in(at, section)) aria-current=[(at == visit.here).then_some("true")] { (visit.title_of(at)) }
            }
        }
    }
}

fn notice_of(visit: &Visit, notice: &Notice) -> Markup {
    match notice {
        Notice::Refused { failed, words } => html! {
            div.refused {
                p { strong { (visit.say("refused")) } }
                (failure(failed))
                @if !words.is_empty() { p { (visit.say("your-words")) " " q { (words) } } }
            }
        },
        Notice::Done { verb, way_back, warnings } => html! {
            div.toast role="status" {
                div { (visit.say(format!("did-{verb}"))) @for warning in warnings { p.small { (warning) } } }
                @if let Some(Action { verb, workspace, id, place, .. }) = way_back {
                    (Subject { workspace, id, seen: "", place: *place }.form(visit, button(*verb, &visit.say("undo"), Some('u'))))
                }
            }
        },
    }
}

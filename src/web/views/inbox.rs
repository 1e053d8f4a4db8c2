//! The suggestions of all workspaces, each with its evidence, its diff and its answers.

use maud::{Markup, html};

use crate::api::inbox::{self, Card, Tray, applied_on};
use crate::review::{Awaiting, Risk, Suggestion, WHOLE, change_in_words};
use crate::store::Status;
use crate::web::actions::{Subject, Verb, button};
use crate::web::address::View;
use crate::web::parts::{diff, empty, excerpt, heading, pager, with_code};
use crate::web::visit::Visit;

pub fn inbox(visit: &Visit) -> Markup {
    let tray = visit.address.params.tray.unwrap_or_default();
    let inbox = inbox::inbox(&visit.apps, tray, visit.address.params.from.unwrap_or_default());
    let has_autopilot = visit.app().config.review.autopilot;
    html! {
        (heading(&visit.say(View::Inbox), &visit.say(format!("tray-{tray}-lead"))))
        nav.tabs {
            @for (shown, count) in Tray::ALL.into_iter().zip(inbox.counts) {
                a href=(visit.link(View::Inbox).with(|params| params.tray = Some(shown))) aria-current=[(shown == tray).then_some("page")] {
                    (visit.say(format!("tray-{shown}"))) span.count { (count) }
                }
            }
        }
        @for workspace in inbox.untidy.iter().copied().filter(|_| tray == Tray::Open) {
            p.banner {
                span { (visit.fill("tidy-offer", &[&visit.title_of(workspace)])) }
                a.button href=(visit.link_in(workspace, View::Tidy)) { (visit.say("tidy-see")) }
            }
        }
        @for (place, card) in inbox.cards.iter().enumerate() { (card_of(visit, card, place)) }
        @if inbox.cards.is_empty() {
            (empty(visit, &if tray == Tray::Open || has_autopilot { format!("no-{tray}") } else { "no-autopilot".into() }))
        }
        (pager(visit, inbox.window))
    }
}

fn card_of(visit: &Visit, card: &Card, place: usize) -> Markup {
    let Card { item, workspace, .. } = card;
    let (name, seen) = (visit.name_of(*workspace), card.fingerprint());
    let subject = Subject { workspace: &name, id: &item.id, seen: &seen, place: Some(place) };
    let unshown = item.evidence.len() - card.evidence.len();

    html! {
        article.card.item id={ "item-" (place) } tabindex="-1" {
            header {
                h2 { (visit.term(item.kind)) }
                @if item.risk == Risk::High { span.tag.bad { (visit.term("high-risk")) } }
                span.meta {
                    @if visit.apps.len() > 1 { (visit.title_of(*workspace)) " · " }
                    (applied_on(item).unwrap_or(item.opened)) " · " (item.id)
                }
            }
            p { (with_code(&item.reason.as_text(visit.language))) }
            @if !item.is_open() { p.cited { (change_in_words(item, visit.language, WHOLE, str::to_owned)) } }
            @if let Some(target) = &card.target { (excerpt(visit, *workspace, target, None)) }
            @for changes in &card.diffs { (diff(visit, changes)) }
            @for warning in &card.overflows { p.caution { (warning.as_text(visit.language)) } }
            @if !card.evidence.is_empty() { h3 { (visit.say("evidence")) } }
            @for (lines, seen) in card.evidence.iter().zip(&item.evidence) {
                (excerpt(visit, *workspace, lines, seen.is_outside.then(|| visit.say("outside"))))
            }
            @if unshown > 0 && !card.evidence.is_empty() { p.small { (visit.fill("more-evidence", &[&unshown])) } }
            @if item.is_open() { (answers(visit, card, subject)) } @else { (way_back(visit, card, subject)) }
        }
    }
}

fn answers(visit: &Visit, card: &Card, subject: Subject) -> Markup {
    let item = &card.item;
    html! {
        p.why.caution[item.for_owner.is_some()] { (with_code(&why_it_waits(visit, item))) }
        div.answers {
            (subject.form(visit, html! {
                @if !item.needs_text() { (button(Verb::Accept, &visit.say("accept"), Some('a'))) }
                (button(Verb::Reject, &visit.say("reject"), Some('r')))
            }))
            @if let Some(wording) = &card.wording {
                details.reword {
                    summary.button.main[item.needs_text()] aria-keyshortcuts="e" { (visit.say("reword")) kbd aria-hidden="true" { "e" } }
                    (subject.form(visit, html! {
                        textarea name="words" rows="2" required aria-label=(visit.say("wording")) placeholder=(visit.say("wording")) { (wording) }
                        (button(Verb::Reword, &visit.say("accept-words"), None))
                    }))
                }
            }
        }
    }
}

fn way_back(visit: &Visit, card: &Card, subject: Subject) -> Markup {
    let operation = card.item.acceptance.as_ref().map(|acceptance| acceptance.operation.to_string());
    html! {
        div.answers {
            (subject.form(visit, button(Verb::Undo, &visit.say("undo"), Some('u'))))
            a.button href=(visit.link_in(card.workspace, View::Operation).with(|params| params.at = operation)) { (visit.say("whole-diff")) }
        }
    }
}

fn why_it_waits(visit: &Visit, item: &Suggestion) -> String {
    match (&item.for_owner, item.awaits) {
        (Some(why), _) => why.as_text(visit.language),
        (None, Awaiting::Autopilot) => visit.say("why-autopilot"),
        (None, Awaiting::SecondLook) => visit.say("why-second-look"),
        _ if item.needs_text() => visit.say("why-words"),
        _ if item.status == Status::Watching => visit.term("still-watching"),
        _ if visit.app().config.review.autopilot => visit.say("why-unsure"),
        _ => visit.say("why-no-autopilot"),
    }
}

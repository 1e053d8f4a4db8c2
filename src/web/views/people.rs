//! The pages of people and projects, and how they relate.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::knowledge::{self, Summary};
use crate::api::paging::Window;
use crate::web::address::{Address, View};
use crate::web::graph::drawing;
use crate::web::parts::{empty, heading, pager, place};
use crate::web::visit::Visit;
use crate::workspace::Citation;

const PAGES: usize = 60;
const FIRST_FACTS: usize = 2;
/// Up to so many relations are named in the drawing.
const NAMED_RELATIONS: usize = 10;

fn link_to(visit: &Visit, name: &str) -> Address {
    visit.link(View::Entity).with(|params| params.q = Some(name.to_owned()))
}

pub fn people(visit: &Visit) -> Result<Markup> {
    let pages = knowledge::summaries(visit.app(), FIRST_FACTS)?;
    let edges = knowledge::graph(visit.app(), None)?.edges;
    let window = Window::new(visit.address.params.from.unwrap_or_default(), PAGES, pages.len());
    Ok(html! {
        (heading(&visit.say("people-title"), &visit.say("people-lead")))
        @if !edges.is_empty() && window.from == 0 {
            section.card { header { h2 { (visit.say("graph")) } } (drawing(visit, &edges, edges.len() <= NAMED_RELATIONS)) }
        }
        @if pages.is_empty() { (empty(visit, "no-pages")) }
        @for of_a_kind in pages[window.range()].chunk_by(|a, b| a.entity.kind == b.entity.kind) {
            h2 { (visit.term(of_a_kind[0].entity.kind.plural())) }
            div.tiles { @for page in of_a_kind { (tile(visit, page)) } }
        }
        (pager(visit, window))
    })
}

fn tile(visit: &Visit, Summary { entity, facts, more_facts }: &Summary) -> Markup {
    html! {
        a.card.item href=(link_to(visit, &entity.name)) {
            h3 { (entity.name) }
            @for fact in facts { p { (fact.shortened(110)) } }
            @if *more_facts > 0 { p.small { (visit.fill("more-facts", &[more_facts])) } }
        }
    }
}

pub fn entity(visit: &Visit) -> Result<Markup> {
    let name = visit.address.params.q.as_deref().unwrap_or_default();
    let profile = knowledge::profile(visit.app(), name)?;
    // A name with no relations is refused.
    let edges = knowledge::graph(visit.app(), Some(name)).map(|graph| graph.edges).unwrap_or_default();
    let cited = |words: Markup, source: &Citation| html! { li { p { (words) } p.about { (place(visit, visit.here, source)) } } };
    let list = |title: String, rows: Vec<Markup>| html! { @if !rows.is_empty() { h2 { (title) } ul.card.list { @for row in rows { (row) } } } };
    let relations = edges.iter().map(|edge| {
        let [subject, object] = edge.ends().map(|name| html! { a href=(link_to(visit, name)) { (name) } });
        cited(html! { (subject) " " (edge.relation.relation) " " (object) }, &edge.citation)
    });
    Ok(html! {
        h1 { (profile.entity.name) }
        @if !profile.entity.aliases.is_empty() { p.lead { (visit.term("section-aliases")) ": " (profile.entity.aliases.join(", ")) } }
        (list(visit.term("section-fact"), profile.facts.iter().map(|fact| cited(html! { (fact.text) }, fact)).collect()))
        (list(visit.say(View::Tasks), profile.tasks.iter().map(|task| cited(html! { (task.words) }, &task.citation)).collect()))
        (list(visit.say("graph"), relations.collect()))
        @if edges.len() > 1 { section.card { (drawing(visit, &edges, edges.len() <= NAMED_RELATIONS)) } }
        (list(visit.say("mentions"), profile.mentions.iter().map(|line| cited(html! { (line.citation.text) }, &line.citation)).collect()))
    })
}

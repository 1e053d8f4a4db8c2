//! What a report shows of the open suggestions: a few, so that they can be settled in two minutes.

use std::collections::BTreeSet;

use super::change::{SHORT, change_in_words};
use super::item::Renderer;
use super::life_cycle::Suggestions;
use super::phrase::Phrase;
use super::probation::Awaiting;
use super::suggestion::{Risk, Suggestion, SuggestionKind};
use crate::base::SuggestionId;
use crate::config::Job;
use crate::store::Status;
use crate::text::phrase;
use crate::workspace::layout::POLICY_FILE;
use crate::workspace::markdown::inert;

/// Gives today's turns to the best suggestions of a job that no earlier report has shown. One that has been answered
/// today keeps its turn, except against an error that a strong model has found.
pub fn take_turns(suggestions: &mut Suggestions, job: Job, max_items: usize) {
    let today = Some(suggestions.today());
    let answered = suggestions.all().filter(|item| item.job == job && item.shown == today && !item.is_open()).count();
    let for_a_person = suggestions.open_of(job).into_iter().filter(|item| item.needs_a_person());
    let candidates = for_a_person.filter(|item| item.shown.is_none() || item.shown == today);
    let turn_of = |(at, item): (usize, &Suggestion)| {
        let is_an_error = item.is_by_model() && item.kind == SuggestionKind::Contradiction;
        let room = if is_an_error || item.risk == Risk::High { max_items } else { max_items.saturating_sub(answered) };
        (item.id.clone(), at < room || (item.risk == Risk::High && item.shown == today))
    };
    for (id, has_a_turn) in candidates.enumerate().map(turn_of).collect::<Vec<(SuggestionId, bool)>>() {
        suggestions.set_shown(&id, has_a_turn);
    }
}

/// A report lists all of its job's suggestions that need nobody.
pub fn list_the_automatic(suggestions: &mut Suggestions, job: Job) {
    let automatic = suggestions.open_of(job).into_iter().filter(|item| !item.needs_a_person());
    for id in automatic.map(|item| item.id.clone()).collect::<Vec<SuggestionId>>() {
        suggestions.set_reported(&id);
    }
}

/// An owner who has turned the autopilot on is not asked about every addition that it may not make. Their lines stay in the
/// notes, where recall finds them. Returns how many it has closed.
pub fn set_spare_promotions_aside(suggestions: &mut Suggestions) -> usize {
    const MOST_ASKED: usize = 2;
    let is_optional = |item: &&Suggestion| {
        item.kind == SuggestionKind::Promotion && item.risk == Risk::Low && item.is_confirmed() && item.needs_a_person()
    };
    let spare = suggestions.open_of(Job::Reflect).into_iter().filter(is_optional).skip(MOST_ASKED);
    let ids: Vec<SuggestionId> = spare.map(|item| item.id.clone()).collect();
    ids.iter().for_each(|id| suggestions.make_obsolete(id, Phrase::new("set-aside", &[])));
    ids.len()
}

/// The part of a job's report on what the autopilot has done today, and on what is on its way to it.
fn automatic_items(suggestions: &Suggestions, job: Job, renderer: &Renderer) -> String {
    let is_todays =
        |item: &&Suggestion| item.by_autopilot().is_some_and(|acceptance| acceptance.day == suggestions.today());
    let awaiting = |whom: Awaiting| suggestions.open_of(job).into_iter().filter(|item| item.awaits == whom).collect();
    let lists: [(&str, Vec<&Suggestion>); 3] = [
        (
            "applied",
            suggestions
                .all()
                .filter(is_todays)
                .filter(|item| item.status == Status::Accepted && !item.is_forgotten)
                .collect(),
        ),
        ("to-apply", awaiting(Awaiting::Autopilot)),
        ("to-confirm", awaiting(Awaiting::SecondLook)),
    ];
    let section = |(key, items): &(&str, Vec<&Suggestion>)| {
        let line = |item: &&Suggestion| {
            format!("- `{}` {}\n", item.id, change_in_words(item, renderer.language, SHORT, inert))
        };
        let advice = renderer.word(if *key == "applied" { "how-to-undo" } else { "how-to-stop" });
        format!("## {}\n\n{}\n{advice}\n\n", renderer.word(key), items.iter().map(line).collect::<String>())
    };
    lists.iter().filter(|(_, items)| !items.is_empty()).map(section).collect()
}

/// The part of a job's report that asks for answers. Where today's items leave room, earlier ones fill it.
pub fn open_items(suggestions: &Suggestions, job: Job, mute_rules: &BTreeSet<String>, renderer: &Renderer) -> String {
    let language = renderer.language;
    let today = Some(suggestions.today());
    let mut open = suggestions.open_of(job);
    open.retain(|item| item.needs_a_person());
    let mut shown: Vec<&Suggestion> = open.iter().copied().filter(|item| item.shown.is_some()).collect();
    let waiting = open.len() - shown.len();
    shown.sort_by_key(|item| (item.risk != Risk::High, item.shown != today));
    let must_show = shown.iter().filter(|item| item.risk == Risk::High || item.shown == today).count();
    let room = if job == Job::Tidy { shown.len() } else { must_show.max(renderer.review.max_items.into()) };
    let earlier = shown.split_off(shown.len().min(room));

    let mut text = match open.len() {
        0 => renderer.word("nothing-open"),
        count if renderer.review.ticks => phrase(language, "open", &[&count]),
        count => phrase(language, "open-no-ticks", &[&count]),
    };
    text += "\n\n";
    text.extend(shown.iter().map(|item| renderer.in_full(item) + "\n"));
    text += &automatic_items(suggestions, job, renderer);

    let mut remarks = Vec::new();
    for (key, count) in [("waiting", waiting), ("shown-earlier", earlier.len())] {
        if count > 0 {
            remarks.push(phrase(language, key, &[&count]));
        }
    }
    let policy = format!("{}/{POLICY_FILE}", renderer.workspace.layout.reports_folder());
    let muted = suggestions.muted(job);
    remarks.extend((muted > 0).then(|| phrase(language, "muted", &[&policy, &muted])));
    remarks.extend(mute_rules.iter().map(|rule| phrase(language, "mute-proposal", &[&policy, &inert(rule)])));
    if !remarks.is_empty() {
        text += &format!("## {}\n\n", renderer.word("more"));
        text.extend(remarks.iter().map(|remark| format!("- {remark}\n")));
        text += "\n";
    }
    text
}

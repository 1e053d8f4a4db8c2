//! What a report shows of the open suggestions: a few, so that they can be settled in two minutes.

use super::{Book, Suggestion, item, policy, say};
use crate::config::Job;
use crate::judge::Risk;
use crate::site::Site;
use crate::text::Language;

/// Gives today's turn to the best suggestions of a job that no report has shown, until the day has had its share.
pub fn take_turns(site: &Site, book: &mut Book, job: Job) {
    let today = site.today();
    let shown_today = book.all().filter(|item| item.job == job && item.shown == Some(today)).count();
    let room = usize::from(site.config.review.max_items).saturating_sub(shown_today);
    let waiting = book.open().into_iter().filter(|item| item.job == job && item.shown.is_none());
    // A high risk does not wait for tomorrow.
    let chosen = waiting.enumerate().filter(|(at, item)| {
        *at < room.max(usize::from(item.risk == Risk::High) * usize::from(site.config.review.max_items))
    });
    let ids: Vec<String> = chosen.map(|(_, item)| item.id.clone()).collect();
    ids.iter().for_each(|id| book.mark_shown(id));
}

/// The part of a job's report that asks for answers. Where today's items leave room, earlier ones fill it.
pub fn section(site: &Site, book: &Book, job: Job, language: Language) -> String {
    let open: Vec<&Suggestion> = book.open().into_iter().filter(|item| item.job == job).collect();
    let mut shown: Vec<&Suggestion> = open.iter().copied().filter(|item| item.shown.is_some()).collect();
    let waiting = open.len() - shown.len();
    shown.sort_by_key(|item| (item.risk != Risk::High, item.shown != Some(site.today())));
    let must_show = shown.iter().filter(|item| item.risk == Risk::High || item.shown == Some(site.today())).count();
    let earlier = shown.split_off(shown.len().min(must_show.max(site.config.review.max_items.into())));

    let intro = match () {
        _ if open.is_empty() => say(language, "nothing-open", &[]),
        _ if site.config.review.ticks => say(language, "open", &[&open.len()]),
        _ => say(language, "open-no-ticks", &[&open.len()]),
    };
    let mut text = intro + "\n\n";
    text.extend(shown.iter().map(|suggestion| item::full(site, suggestion, language) + "\n"));

    let counts = [("waiting", waiting), ("shown-earlier", earlier.len()), ("muted", book.muted(job))];
    let counts = counts.into_iter().filter(|(_, count)| *count > 0);
    let mut remarks: Vec<String> = counts.map(|(key, count)| say(language, key, &[&count])).collect();
    remarks.extend(
        policy::proposed_mutes(site, &open)
            .iter()
            .map(|rule| say(language, "mute-proposal", &[&crate::workspace::inline::escape(rule)])),
    );
    if !remarks.is_empty() {
        text += &format!("## {}\n\n", say(language, "more", &[]));
        text.extend(remarks.iter().map(|remark| format!("- {remark}\n")));
        text += "\n";
    }
    text
}

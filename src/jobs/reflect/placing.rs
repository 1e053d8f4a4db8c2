//! Chooses the section of MEMORY.md that a promotion goes into.

use crate::config::Job;
use crate::judge::{Promotion, Theme};
use crate::review::{Evidence, Kind, Phrase, Step, Suggestion, say};
use crate::site::Site;
use crate::text::terms::{content, coverage};
use crate::text::{Cue, Language, fold};
use crate::workspace::{Document, Fragment, Place, Shape};

fn name_and_cue(theme: Theme) -> (&'static str, Cue) {
    match theme {
        Theme::Rule => ("rule", Cue::Rule),
        Theme::Preference => ("preference", Cue::Preference),
        Theme::Decision => ("decision", Cue::Decision),
        Theme::Lesson => ("lesson", Cue::Lesson),
        Theme::Fact => ("fact", Cue::Personal),
    }
}

/// The best section: one that is named in the text, that is for this kind of entry, or whose entries are alike.
fn section<'a>(core: &'a Document, promotion: &Promotion) -> Option<&'a Fragment> {
    let (terms, (name, cue)) = (content(&promotion.text), name_and_cue(promotion.theme));
    // A tagged or dated section would pass its expiry or its date on to the new entry.
    let is_open = |section: &&Fragment| {
        let lasts = section.priority.is_none_or(|priority| priority <= promotion.priority);
        matches!(section.shape, Shape::Heading(2..))
            && lasts
            && section.date.is_none()
            && !Cue::SnapshotHeading.is_in(&fold(&section.plain))
    };
    let scored = core.fragments.iter().filter(is_open).map(|section| {
        let title = fold(&section.plain);
        let own = core.inside(section).iter().filter(|entry| entry.is_prose() && entry.heading() == section.title());
        let alike = own.map(|entry| coverage(&terms, &content(&entry.plain))).fold(0.0, f32::max);
        let is_for_it = cue.is_in(&title)
            || title.contains(name)
            || (promotion.theme == Theme::Preference && Cue::Rule.is_in(&title) && alike > 0.0);
        let named = coverage(&content(&title), &terms) * if section.headings.len() > 1 { 1.5 } else { 0.8 };
        (section, named + 1.5 * alike + if is_for_it { 1.0 } else { 0.0 })
    });
    scored.filter(|scored| scored.1 >= 0.6).min_by(|a, b| b.1.total_cmp(&a.1)).map(|scored| scored.0)
}

pub fn suggest(site: &Site, long_term: &[Document], promotion: &Promotion, language: Language) -> Suggestion {
    let (core, name) =
        (long_term.iter().find(|document| document.place() == Place::Core), name_and_cue(promotion.theme).0);
    let known = core
        .and_then(|core| section(core, promotion))
        .map(|section| [&section.headings[..], &[section.title()]].concat());
    let headings = known.unwrap_or_else(|| vec![say(language, &format!("section-{name}"), &[])]);
    let day = promotion
        .notes
        .iter()
        .filter_map(|note| note.tag.as_ref().and_then(|tag| tag.date).or(note.date))
        .max()
        .unwrap_or(site.today());
    let text = match core.is_some_and(Document::uses_tags) {
        true => format!("[{}][{day}] {}", promotion.priority, promotion.text),
        false => promotion.text.clone(),
    };
    let steps = vec![Step::Add { path: site.workspace.core_path(), title: "MEMORY.md".into(), headings, text }];
    Suggestion {
        evidence: promotion.notes.iter().map(|note| Evidence::of(note)).collect(),
        score: promotion.score,
        risk: promotion.risk(),
        ..Suggestion::new(
            Job::Reflect,
            Kind::Promotion,
            &promotion.text,
            Phrase::new(&format!("why-{name}"), &[]),
            steps,
        )
    }
}

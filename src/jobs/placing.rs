//! Makes a suggestion of a promotion: its words with their date, and the section of MEMORY.md that takes them.

use jiff::civil::Date;

use super::checks::notes::names_no_subject;
use super::reflect::{Promotion, Theme};
use crate::config::Job;
use crate::review::{EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::text::{Cue, Language, dates, fold, is_han, phrase, reading_length};
use crate::workspace::layout::CoreForm;
use crate::workspace::tags::Priority;
use crate::workspace::{Document, Fragment, Shape, Workspace, markdown};

const MAX_EXTENDED_LENGTH: usize = 400;

pub struct Placer<'a> {
    pub workspace: &'a Workspace,
    /// MEMORY.md, if it is there.
    pub core: Option<&'a Document>,
    pub today: Date,
    pub language: Language,
}

impl Placer<'_> {
    pub fn suggest(&self, promotion: &Promotion) -> Suggestion {
        let theme = promotion.theme;
        let headings = match self.core.and_then(|core| section_for(core, promotion)) {
            Some(section) => [&section.headings[..], &[section.title()]].concat(),
            None => vec![phrase(self.language, &format!("section-{theme}"), &[])],
        };
        let step = self
            .extension(promotion)
            .unwrap_or_else(|| addition_to_core(self.workspace, headings, self.entry_text(promotion)));
        let reason = Phrase::new(&format!("why-{theme}"), &[]);
        Suggestion {
            evidence: promotion.notes.iter().map(|note| Evidence::of(note)).collect(),
            score: promotion.score,
            risk: promotion.risk,
            ..Suggestion::new(Job::Reflect, SuggestionKind::Promotion, &promotion.text, reason, vec![step])
        }
    }

    /// With the day of its note, by which "tomorrow" keeps its meaning: in a tag, where a model has given it a priority,
    /// the other entries have tags or its note has it expire.
    fn entry_text(&self, promotion: &Promotion) -> String {
        let (day, text) = (self.day_of(promotion), self.linked_text(promotion));
        let is_meant_to_expire = promotion.notes.iter().any(|note| note.priority == Some(Priority::P1));
        if promotion.is_by_model || is_meant_to_expire || self.core.is_some_and(Document::uses_tags) {
            return format!("[{}][{day}] {text}", promotion.priority);
        }
        with_day(&text, day)
    }

    /// The entry on its subject with its words at the end, if that is one short item which lasts just as long.
    fn extension(&self, promotion: &Promotion) -> Option<Step> {
        let entry = promotion.beside.filter(|entry| promotion.extends && entry.path == self.workspace.core_path())?;
        let is_fit = entry.shape == Shape::Item
            && entry.extent.len() == 1
            && entry.task().is_none()
            && !entry.is_lead_in()
            && !entry.has_secret()
            && !entry.tells_of_one_day()
            && entry.priority.unwrap_or(Priority::P0) == promotion.priority
            && reading_length(&entry.text) + reading_length(&promotion.text) <= MAX_EXTENDED_LENGTH
            && self.workspace.form_of(&entry.path) == CoreForm::Sections;
        let (stop, gap) = if entry.text.contains(is_han) { ("。", "") } else { (".", " ") };
        let stop = if entry.text.ends_with(['.', '!', '?', '。', '！', '？']) { "" } else { stop };
        let text = format!("{}{stop}{gap}{}", entry.text, self.linked_text(promotion));
        // A date after the old words stays theirs.
        let day = self.day_of(promotion);
        let (text, date) = if entry.tag.is_some() { (text, Some(day)) } else { (with_day(&text, day), None) };
        is_fit.then(|| Step::Rewrite { entry: EntryRef::of(entry), text, date })
    }

    fn day_of(&self, promotion: &Promotion) -> Date {
        let days = promotion.notes.iter().filter_map(|note| note.tag.as_ref().and_then(|tag| tag.date).or(note.date));
        days.max().unwrap_or(self.today)
    }

    fn linked_text(&self, promotion: &Promotion) -> String {
        let way_back = self.workspace.core_path().way_to_folder_of(&promotion.notes[0].path);
        markdown::with_links_from(&promotion.text, &way_back)
    }
}

/// An entry with a day at the end of its first line.
pub fn with_day(entry: &str, day: Date) -> String {
    let first = entry.lines().next().unwrap_or_default();
    let end = first.trim_end_matches([':', '：']).len();
    [&entry[..end], &dates::stamp_for(first, day), &entry[end..]].concat()
}

pub fn addition_to_core(workspace: &Workspace, headings: Vec<String>, text: String) -> Step {
    Step::Add { path: workspace.core_path(), title: workspace.layout.core_name().to_owned(), headings, text }
}

/// The section that a strong model chose, or else one that is for this kind of entry. Under any other heading, the entry
/// would take on that heading's subject.
fn section_for<'a>(core: &'a Document, promotion: &Promotion) -> Option<&'a Fragment> {
    let mut sections = core.fragments.iter().filter(|section| can_take(section, promotion.priority));
    let beside = promotion.beside.filter(|entry| entry.path == core.path);
    let chosen = beside.and_then(|entry| sections.clone().rfind(|section| section.extent.contains(&entry.lines.start)));
    let label = match promotion.theme {
        Theme::Rule => Cue::RuleLabel,
        Theme::Decision => Cue::DecisionLabel,
        Theme::Lesson => Cue::LessonLabel,
        Theme::Fact => return chosen,
    };
    let is_general = |section: &Fragment| section.titles().chain([&*section.plain]).all(names_no_subject);
    chosen.or_else(|| sections.find(|section| label.is_in(&fold(&section.plain)) && is_general(section)))
}

/// A tagged or dated section would pass its expiry or its date on to the new entry.
fn can_take(section: &Fragment, priority: Priority) -> bool {
    matches!(section.shape, Shape::Heading(2..))
        && section.priority.is_none_or(|own| own <= priority)
        && section.date.is_none()
        && !Cue::SnapshotHeading.is_in(&fold(&section.plain))
}

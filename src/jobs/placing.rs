//! Chooses the section of MEMORY.md that a promotion goes into.

use jiff::civil::Date;

use crate::config::Job;
use crate::judge::{Promotion, Theme};
use crate::suggestions::{Evidence, Phrase, Step, Suggestion, SuggestionKind, phrase};
use crate::text::terms::{Terms, content, coverage};
use crate::text::{Cue, Language, fold};
use crate::workspace::tags::Priority;
use crate::workspace::{Document, Fragment, Shape, Workspace};

/// A section that fits worse than this is not taken.
const LEAST_FIT: f32 = 0.6;

pub struct Placer<'a> {
    pub workspace: &'a Workspace,
    /// MEMORY.md, if it is there.
    pub core: Option<&'a Document>,
    pub today: Date,
    pub language: Language,
}

impl Placer<'_> {
    pub fn suggest(&self, promotion: &Promotion) -> Suggestion {
        let theme = name_of(promotion.theme);
        let headings = match self.core.and_then(|core| best_section(core, promotion)) {
            Some(section) => [&section.headings[..], &[section.title()]].concat(),
            None => vec![phrase(self.language, &format!("section-{theme}"), &[])],
        };
        let step = addition_to_core(self.workspace, headings, self.entry_text(promotion));
        let reason = Phrase::new(&format!("why-{theme}"), &[]);
        Suggestion {
            evidence: promotion.notes.iter().map(|note| Evidence::of(note)).collect(),
            score: promotion.score,
            risk: promotion.risk(),
            ..Suggestion::new(Job::Reflect, SuggestionKind::Promotion, &promotion.text, reason, vec![step])
        }
    }

    /// With a retention tag, where the other entries have them.
    fn entry_text(&self, promotion: &Promotion) -> String {
        if !self.core.is_some_and(Document::uses_tags) {
            return promotion.text.clone();
        }
        let days = promotion.notes.iter().filter_map(|note| note.tag.as_ref().and_then(|tag| tag.date).or(note.date));
        format!("[{}][{}] {}", promotion.priority, days.max().unwrap_or(self.today), promotion.text)
    }
}

pub fn addition_to_core(workspace: &Workspace, headings: Vec<String>, text: String) -> Step {
    Step::Add { path: workspace.core_path(), title: workspace.layout.core_name().to_owned(), headings, text }
}

fn name_of(theme: Theme) -> &'static str {
    match theme {
        Theme::Rule => "rule",
        Theme::Preference => "preference",
        Theme::Decision => "decision",
        Theme::Lesson => "lesson",
        Theme::Fact => "fact",
    }
}

fn cue_of(theme: Theme) -> Cue {
    match theme {
        Theme::Rule => Cue::Rule,
        Theme::Preference => Cue::Preference,
        Theme::Decision => Cue::Decision,
        Theme::Lesson => Cue::Lesson,
        Theme::Fact => Cue::Personal,
    }
}

fn best_section<'a>(core: &'a Document, promotion: &Promotion) -> Option<&'a Fragment> {
    let terms = content(&promotion.text);
    let sections = core.fragments.iter().filter(|section| can_take(section, promotion.priority));
    if let Some(entry) = promotion.beside.filter(|entry| entry.path == core.path)
        && let Some(holder) = sections.clone().rfind(|section| section.extent.contains(&entry.lines.start))
    {
        return Some(holder);
    }
    let fits = sections.map(|section| (section, fit(core, section, promotion.theme, &terms)));
    let (best, _) = fits.filter(|(_, fit)| *fit >= LEAST_FIT).min_by(|(_, a), (_, b)| b.total_cmp(a))?;
    Some(best)
}

/// A tagged or dated section would pass its expiry or its date on to the new entry.
fn can_take(section: &Fragment, priority: Priority) -> bool {
    matches!(section.shape, Shape::Heading(2..))
        && section.priority.is_none_or(|own| own <= priority)
        && section.date.is_none()
        && !Cue::SnapshotHeading.is_in(&fold(&section.plain))
}

/// A section fits if the new entry names it, if its entries are alike, or if it is for this kind of entry.
fn fit(core: &Document, section: &Fragment, theme: Theme, terms: &Terms) -> f32 {
    let title = fold(&section.plain);
    let named = coverage(&content(&title), terms) * if section.headings.len() > 1 { 1.5 } else { 0.8 };
    let entries = core.inside(section).iter().filter(|entry| entry.is_prose() && entry.heading() == section.title());
    let alike = entries.map(|entry| coverage(terms, &content(&entry.plain))).fold(0.0, f32::max);
    let is_for_theme = cue_of(theme).is_in(&title)
        || title.contains(name_of(theme))
        || (theme == Theme::Preference && Cue::Rule.is_in(&title) && alike > 0.0);
    named + 1.5 * alike + if is_for_theme { 1.0 } else { 0.0 }
}

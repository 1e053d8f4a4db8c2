//! The suggestions of all workspaces with all that an answer needs, and answers that hold only for what was shown.

use std::cmp::Reverse;

use anyhow::Result;
use jiff::civil::Date;

use super::excerpt::Excerpt;
use super::paging::Window;
use super::review::{Decision, decide_all, settle};
use crate::app::App;
use crate::base::{Fingerprint, SuggestionId, explain, refused};
use crate::config::Job;
use crate::history::Record;
use crate::review::edits::{Draft, Revision, WordDiff, steps_with_words};
use crate::review::{AnswerBy, Phrase, Risk, Suggestion, find_suggestion};
use crate::secrets::{self, Masked};
use crate::store::Status;
use crate::text::dates;
use crate::workspace::{Citation, Size};

const CARDS: usize = 10;
const MOST_EXCERPTS: usize = 3;
const MOST_CHANGED_LINES: usize = 400;
/// For so many days the inbox lists what the autopilot did.
const APPLIED_DAYS: i64 = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tray {
    /// What needs a person.
    #[default]
    Open,
    /// What is on its way to the autopilot.
    Coming,
    /// What the autopilot has accepted lately.
    Applied,
}

impl Tray {
    pub const ALL: [Self; 3] = [Self::Open, Self::Coming, Self::Applied];
}

crate::text::display_as_serialized!(Tray);

pub struct Inbox {
    pub cards: Vec<Card>,
    pub window: Window,
    /// How many each of `Tray::ALL` holds.
    pub counts: [usize; 3],
    /// The workspaces for which tidy has suggestions.
    pub untidy: Vec<usize>,
}

pub struct Card {
    /// Which of the apps it is from.
    pub workspace: usize,
    pub item: Suggestion,
    /// The entry that it is about, where no diff shows that.
    pub target: Option<Excerpt>,
    pub evidence: Vec<Excerpt>,
    pub diffs: Vec<WordDiff>,
    pub overflows: Vec<Phrase>,
    /// The words to start from, if the owner's own can stand for its edit.
    pub wording: Option<String>,
}

/// It changes nothing, and so applies no tick. A workspace that cannot be read is a warning.
pub fn inbox(apps: &[App], tray: Tray, from: usize) -> Inbox {
    let mut items: Vec<(Tray, usize, Suggestion)> = Vec::new();
    for (workspace, app) in apps.iter().enumerate() {
        match in_trays(app) {
            Ok(own) => items.extend(own.into_iter().map(|(tray, item)| (tray, workspace, item))),
            Err(error) => app.warnings.add(format!("{}: {}", app.workspace.root.display(), explain(&error))),
        }
    }
    let counts = Tray::ALL.map(|counted| items.iter().filter(|(tray, ..)| *tray == counted).count());
    let is_untidy = |at: &usize| items.iter().any(|(_, workspace, item)| workspace == at && is_for_a_tidying(item));
    let untidy = (0..apps.len()).filter(is_untidy).collect();
    items.retain(|(own, ..)| *own == tray);
    items.sort_by_key(|(.., item)| (Reverse(applied_on(item)), item.risk != Risk::High));
    let window = Window::new(from, CARDS, items.len());
    let cards = items.drain(window.range()).map(|(_, workspace, item)| Card::of(&apps[workspace], workspace, item));
    Inbox { cards: cards.collect(), window, counts, untidy }
}

fn in_trays(app: &App) -> Result<Vec<(Tray, Suggestion)>> {
    let suggestions = app.current_suggestions()?;
    let is_recent = |day: Date| dates::days(day, suggestions.today()) <= APPLIED_DAYS;
    let applied =
        suggestions.all().filter(|item| applied_on(item).is_some_and(is_recent)).map(|item| (Tray::Applied, item));
    let open = suggestions
        .open()
        .into_iter()
        .map(|item| (if item.needs_a_person() { Tray::Open } else { Tray::Coming }, item));
    Ok(open.chain(applied).map(|(tray, item)| (tray, item.clone())).collect())
}

pub fn applied_on(item: &Suggestion) -> Option<Date> {
    item.by_autopilot().filter(|_| item.status == Status::Accepted).map(|acceptance| acceptance.day)
}

fn is_for_a_tidying(item: &Suggestion) -> bool {
    item.is_open() && item.job == Job::Tidy && item.answer_by() != AnswerBy::Owner
}

impl Card {
    fn of(app: &App, at: usize, item: Suggestion) -> Self {
        let workspace = &app.workspace;
        let in_memory = |cited: Citation| {
            let file = workspace.document(&cited.path).ok();
            Excerpt::of(cited, file.as_ref())
        };
        let as_excerpt =
            |cited: Citation| if item.job == Job::Drift { Excerpt::of(cited, None) } else { in_memory(cited) };
        let revisions = if item.is_open() { Draft::preview(workspace, &item.steps) } else { Vec::new() };
        // Tidy's evidence is what its diff moves, and it has made room for what it adds.
        let (cited, grown) =
            if item.job == Job::Tidy { (&[][..], &[][..]) } else { (&item.evidence[..], &revisions[..]) };
        Self {
            workspace: at,
            target: item.target_citation().filter(|_| item.is_open() && revisions.is_empty()).map(in_memory),
            evidence: cited.iter().take(MOST_EXCERPTS).map(|seen| as_excerpt(seen.citation.clone())).collect(),
            diffs: revisions.iter().map(|file| WordDiff::between(&file.old, &file.new, MOST_CHANGED_LINES)).collect(),
            overflows: grown.iter().filter_map(|file| file.overflow_warning(workspace)).collect(),
            wording: wording_of(&item, app.clock.today()),
            item,
        }
    }

    /// Stands for what an answer to it would do, and on what grounds.
    pub fn fingerprint(&self) -> Fingerprint {
        let state = format!("{} {:?}", self.item.round, self.item.answer_by());
        let cited = self.evidence.iter().map(|excerpt| &*excerpt.cited.text);
        let changed = self.diffs.iter().flat_map(WordDiff::changed_lines).map(|line| line.text.as_str());
        Fingerprint::of([state.as_str()].into_iter().chain(cited).chain(changed))
    }
}

/// Words that hide a secret are not offered, as saving them would put the mask in its place.
fn wording_of(item: &Suggestion, today: Date) -> Option<String> {
    let proposed = item.new_texts().next().or(item.target.as_ref().map(|target| target.text.as_str()))?;
    steps_with_words(item, proposed, today).ok()?;
    let masked: Masked = item.target.as_ref().map_or_else(|| secrets::mask(proposed), |target| target.masked(proposed));
    Some(if masked.hides_a_secret() { String::new() } else { masked.to_string() })
}

fn has_changed(what: &str) -> anyhow::Error {
    refused(format!("{what} has changed since it was shown"), "Nothing was changed. Look at it again.")
}

/// Answers a suggestion, provided that its card is still the one that was `seen`.
pub fn answer(app: &App, id: &SuggestionId, seen: &Fingerprint, decision: Decision) -> Result<Record> {
    if matches!(decision, Decision::Accept(Some(words)) if words.contains(secrets::MASK)) {
        return Err(refused("the words have a mask in place of a secret", "Leave it out, or edit the file by hand."));
    }
    settle(app, |settler| {
        let store = app.store()?;
        store.atomically(|| app.change_suggestions(|_| ()))?;
        let item = find_suggestion(store, id)?;
        if item.is_open() && Card::of(app, 0, item).fingerprint() != *seen {
            return Err(has_changed(&format!("suggestion {id}")));
        }
        decision.carry_out(settler, id)
    })
}

/// The files before and after all of tidy's suggestions that can be accepted together.
pub struct Tidying {
    pub items: Vec<Suggestion>,
    pub files: Vec<TidiedFile>,
}

pub struct TidiedFile {
    pub revision: Revision,
    /// As the agent counts them, before and after.
    pub sizes: [Size; 2],
}

impl Tidying {
    pub fn of(app: &App) -> Result<Self> {
        let workspace = &app.workspace;
        let suggestions = app.current_suggestions()?;
        let mut items: Vec<Suggestion> =
            suggestions.open().into_iter().filter(|item| is_for_a_tidying(item)).cloned().collect();
        Draft::keep_compatible(workspace, &mut items, |_, _| true);
        let mut revisions = Draft::preview_all(workspace, &items);
        revisions.sort_by_key(|file| !workspace.is_tidied(&file.old.path));
        let with_sizes = |revision: Revision| {
            let limit = workspace.load_limit(&revision.old.path);
            TidiedFile { sizes: [revision.old.counted_size(limit), revision.new.counted_size(limit)], revision }
        };
        Ok(Self { items, files: revisions.into_iter().map(with_sizes).collect() })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let texts = self.files.iter().flat_map(|file| [&file.revision.old.text, &file.revision.new.text]);
        Fingerprint::of(texts.map(String::as_str))
    }
}

pub fn accept_tidying(app: &App, seen: &Fingerprint) -> Result<Record> {
    app.transaction(|_| app.change_suggestions(|_| ()))?;
    let tidying = Tidying::of(app)?;
    if tidying.items.is_empty() || tidying.fingerprint() != *seen {
        return Err(has_changed("the tidied file"));
    }
    decide_all(app, &tidying.items, Decision::Accept(None))
}

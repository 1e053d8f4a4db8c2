//! Decides who may answer a suggestion. Every channel goes by this.
//!
//! The agent can tick a box, call a tool and be talked into either. So what could do harm is the owner's alone.

use std::collections::{BTreeSet, HashSet};

use super::cap::is_within_the_cap;
use super::edits::{Draft, Revision};
use super::phrase::Phrase;
use super::probation::Awaiting;
use super::safeguards::{addresses_in, guarded_by, may_lift_one, may_state_one, names_a_payee};
use super::step::Step;
use super::suggestion::{Evidence, Risk, Suggestion, SuggestionKind};
use crate::base::WorkspacePath;
use crate::config::{Job, Role};
use crate::history::privacy;
use crate::store::index::Line;
use crate::text::terms::{Terms, content, coverage, telling};
use crate::text::{Cue, fold};
use crate::workspace::{Document, Workspace, quotations};

/// The share of a safeguard's terms that a line on its subject has. A long one shares a term with most lines by chance.
const ON_ITS_SUBJECT: f32 = 0.2;

/// Sets `for_owner` and `awaits` on each of some suggestions.
pub fn assign(workspace: &Workspace, mut items: Vec<&mut Suggestion>, has_autopilot: bool) {
    let copying = items.iter().filter(|item| brings_in_text(item));
    let paths: BTreeSet<WorkspacePath> =
        copying.flat_map(|item| [sources_of(item), targets_of(item)].concat()).collect();
    let paths = Vec::from_iter(paths);
    let core = (!paths.is_empty()).then(|| workspace.document(&workspace.core_path()).ok()).flatten();
    let own_lines = core.iter().flat_map(|core| &core.fragments).filter(|line| !line.is_outside);
    // Work that waits for somebody's yes has the words of a safeguard, and is none.
    let rules = own_lines.clone().filter(|line| line.task().is_none() && !Cue::Waiting.is_in(&fold(&line.plain)));
    let guarded = rules.map(|line| guarded_by(&line.plain)).collect();
    let authority = Authority {
        workspace,
        guarded,
        known_addresses: own_lines.flat_map(|line| addresses_in(&line.text)).collect(),
        ignored: privacy::ignored_by_git(workspace, &paths).ok(),
        risky_lines: items
            .iter()
            .filter(|item| item.risk == Risk::High)
            .flat_map(|item| item.evidence.clone())
            .collect(),
    };
    for item in &mut items {
        item.for_owner = authority.why_only_the_owner(item).map(|key| Phrase::new(key, &[]));
        item.awaits = if has_autopilot { authority.awaited_by(item) } else { Awaiting::Person };
    }
}

/// Whether the autopilot may write a model's words on some lines to a page, by the signs that make a suggestion wait.
pub fn may_be_written_unasked(workspace: &Workspace, words: &str, lines: &[Line]) -> bool {
    let is_own = |Line { citation, .. }: &Line| {
        let is_in_own_words = |note: Document| {
            note.fragment_at(citation.line - 1).is_some_and(|line| !quotations::may_be_passed_on(&note, line))
        };
        workspace.is_vouched_for(&citation.path) || workspace.document(&citation.path).is_ok_and(is_in_own_words)
    };
    let only_quoted = only_in_quotations(lines.iter().map(|line| &*line.citation.text), "");
    !may_lift_one(words)
        && !names_a_payee(words)
        && content(words).is_disjoint(&only_quoted)
        && lines.iter().all(is_own)
}

struct Authority<'a> {
    workspace: &'a Workspace,
    /// Those that the main file has already.
    known_addresses: BTreeSet<String>,
    /// For each of its safeguards, the terms for what that guards.
    guarded: Vec<Terms>,
    /// The files that git ignores, if it could be asked.
    ignored: Option<HashSet<WorkspacePath>>,
    /// What the open high risks cite.
    risky_lines: Vec<Evidence>,
}

impl Authority<'_> {
    /// The key of a phrase.
    fn why_only_the_owner(&self, item: &Suggestion) -> Option<&'static str> {
        let brings_in_text = brings_in_text(item);
        if item.risk == Risk::High {
            Some("owner-risk")
        } else if targets_of(item).iter().any(|path| self.workspace.role_of_path(path) == Role::Instructions) {
            Some("owner-instructions")
        } else if brings_in_text && item.evidence.iter().any(|seen| seen.is_outside) {
            Some("owner-outside")
        } else if lifts_a_safeguard(item) || self.bears_on_a_safeguard(item) || self.ends_a_safeguard(item) {
            Some("owner-safeguard")
        } else if item.kind == SuggestionKind::Contradiction && item.evidence.iter().all(|seen| seen.may_be_older) {
            Some("owner-order")
        } else if adds_a_denial(item) {
            Some("owner-denial")
        } else if brings_in_text && self.names_a_new_receiver(item) {
            Some("owner-address")
        } else {
            (brings_in_text && self.spreads_private_text(item)).then_some("owner-private")
        }
    }

    /// A finding has its second look before anybody is asked, as that may close it.
    fn awaited_by(&self, item: &Suggestion) -> Awaiting {
        let is_a_certain_repeat = matches!(item.steps[..], [Step::Merge { .. }]);
        // Which of two committed files is the later cannot be told from a checkout.
        let cites_instructions =
            sources_of(item).iter().any(|path| self.workspace.role_of_path(path) == Role::Instructions);
        let is_confirmed = item.is_confirmed() && item.job == Job::Reflect && !item.needs_text() && !cites_instructions;
        // A promotion could put into memory what the correction beside it has to ask for.
        let goes_round_a_risk = item.target.is_none() && self.risky_lines.iter().any(|line| item.cites(line));
        let is_sure = is_a_certain_repeat
            || (item.is_classed && self.is_for_a_crowded_file(item))
            || (is_confirmed && !goes_round_a_risk && !rests_on_a_quotation(item) && self.fits_one_night(item));
        if item.next_look_after().is_some() {
            Awaiting::SecondLook
        } else if is_sure && item.for_owner.is_none() {
            Awaiting::Autopilot
        } else {
            Awaiting::Person
        }
    }

    fn is_for_a_crowded_file(&self, item: &Suggestion) -> bool {
        let is_crowded = |path: &WorkspacePath| {
            self.workspace.role_of_path(path) == Role::Core
                && self.workspace.document(path).is_ok_and(|file| file.is_crowded(self.workspace.load_limit(path)))
        };
        item.steps.iter().map(Step::path).collect::<BTreeSet<_>>().into_iter().any(is_crowded)
    }

    /// No word tells whether a new entry on a guarded subject makes an exception. One that guards it too makes none.
    fn bears_on_a_safeguard(&self, item: &Suggestion) -> bool {
        let Some(seen) = item.evidence.first().filter(|_| item.kind == SuggestionKind::Promotion) else { return false };
        let text = &seen.citation.text;
        let terms = telling(text);
        self.guarded.iter().any(|guarded| coverage(guarded, &terms) >= ON_ITS_SUBJECT) && guarded_by(text).is_empty()
    }

    /// The file before and after, if it finds that the subject of a whole section has ended.
    fn without_its_section(&self, item: &Suggestion) -> Option<Revision> {
        let is_a_heading = item.steps.first()?.removed()?.text.starts_with(['#', '*']);
        let revisions = (item.is_by_model() && is_a_heading).then(|| Draft::preview(self.workspace, &item.steps))?;
        revisions.into_iter().find(|file| file.old.path == *item.steps[0].path())
    }

    fn ends_a_safeguard(&self, item: &Suggestion) -> bool {
        let safeguards_in = |file: &Document| file.prose().filter(|line| may_state_one(&line.text)).count();
        self.without_its_section(item).is_some_and(|file| safeguards_in(&file.new) < safeguards_in(&file.old))
    }

    /// A section that is more than the autopilot may take in a day would wait for ever.
    fn fits_one_night(&self, item: &Suggestion) -> bool {
        self.without_its_section(item).is_none_or(|file| is_within_the_cap(&file.old, &file.new))
    }

    fn names_a_new_receiver(&self, item: &Suggestion) -> bool {
        let Some(target) = &item.target else {
            let is_new = |text: &str| names_a_payee(text) || !addresses_in(text).is_subset(&self.known_addresses);
            return item.new_texts().any(is_new);
        };
        // Without an edit, whoever accepts words it from the evidence.
        let quoted = item.evidence.iter().filter(|_| item.needs_text()).map(|seen| &*seen.citation.text);
        let old = addresses_in(&target.text);
        names_a_payee(&format!("{} {}", target.heading, target.text))
            || item.new_texts().chain(quoted).any(|text| !addresses_in(text).is_subset(&old))
    }

    fn spreads_private_text(&self, item: &Suggestion) -> bool {
        let sources = sources_of(item);
        self.ignored.as_ref().is_none_or(|ignored| {
            // A new file is made as private as its sources.
            let mut existing = targets_of(item).into_iter().filter(|path| self.workspace.exists(path));
            existing.any(|copy| privacy::is_less_private(self.workspace, &copy, &sources, ignored))
        })
    }
}

/// Whether it writes what its evidence says, and does not just rearrange what a file has.
fn brings_in_text(item: &Suggestion) -> bool {
    item.job != Job::Tidy
        && !item.evidence.is_empty()
        && !matches!(item.kind, SuggestionKind::Duplicate | SuggestionKind::Expiry)
}

fn sources_of(item: &Suggestion) -> Vec<WorkspacePath> {
    item.evidence.iter().map(|seen| seen.citation.path.clone()).collect()
}

fn targets_of(item: &Suggestion) -> Vec<WorkspacePath> {
    item.steps.iter().map(Step::path).chain(item.target.iter().map(|target| &target.path)).cloned().collect()
}

/// Whether its news may come from pasted text, or from between quotation marks. Nothing tells the owner's words there
/// from a stranger's.
fn rests_on_a_quotation(item: &Suggestion) -> bool {
    if item.evidence.iter().any(|seen| seen.may_be_passed_on) {
        return true;
    }
    let lines = || item.evidence.iter().map(|seen| &*seen.citation.text);
    let only_quoted = only_in_quotations(lines(), item.target.as_ref().map_or("", |target| &target.text));
    match item.new_texts().next() {
        Some(text) => !content(text).is_disjoint(&only_quoted),
        None => lines().any(|line| !quotations::parted(line).1.is_empty()),
    }
}

/// The terms that some lines have nowhere but between quotation marks, and that a `known` text lacks.
fn only_in_quotations<'l>(lines: impl Iterator<Item = &'l str>, known: &str) -> Terms {
    let (unquoted, quoted): (String, String) = lines.map(quotations::parted).unzip();
    &content(&quoted) - &content(&format!("{unquoted} {known}"))
}

/// A model may have reworded a rule, or have turned it round.
fn adds_a_denial(item: &Suggestion) -> bool {
    let denies = |text: &str| Cue::Negation.is_in(&fold(text));
    item.kind == SuggestionKind::Promotion
        && item.is_by_model()
        && denies(&item.key)
        && !item.evidence.iter().any(|seen| denies(&seen.citation.text))
}

fn lifts_a_safeguard(item: &Suggestion) -> bool {
    let calls_it_untrue = matches!(item.kind, SuggestionKind::Contradiction | SuggestionKind::Stale);
    let weakens = |step: &Step| matches!(step, Step::Rewrite { entry, text, .. } if may_state_one(&entry.text) && !may_state_one(text));
    item.target.as_ref().is_some_and(|target| calls_it_untrue && may_state_one(&target.text))
        || (brings_in_text(item) && item.new_texts().any(may_lift_one))
        || item.steps.iter().any(weakens)
}

//! What in the repository bears on an entry, each piece with its worth, so that a question can take the best.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use super::certain::account_of;
use super::code::{Commit, Files, defines, is_document, is_generated};
use super::mentions::Named;
use super::search::{CodeIndex, Match, terms_in};
use super::survey::{Entry, Standing, Survey};
use crate::base::WorkspacePath;
use crate::text::terms::Terms;
use crate::text::{Language, count, shorten};

/// What git has shown of a name goes before any line that only has an entry's words.
const DECISIVE: f32 = 100.0;
const TELLING: f32 = 14.0;
/// A weaker match shares one common word. In a small repository no word weighs that much.
const LEAST_SCORE: f32 = 4.0;
const LINES_FOR_AN_ENTRY: usize = 4;
/// What is left of a line's worth for each better one of the same entry.
const NEXT_BEST: f32 = 0.6;
const MOST_NAMES: usize = 40;
const LATEST_COMMITS: usize = 12;
const COMMITS_SEARCHED: usize = 2000;

#[derive(Clone, PartialEq)]
pub enum Clue {
    /// A sentence about a file or a folder.
    Fact(WorkspacePath, String),
    /// Counted from 0.
    Lines(WorkspacePath, Range<usize>),
}

impl Clue {
    pub fn path(&self) -> &WorkspacePath {
        let (Self::Fact(path, _) | Self::Lines(path, _)) = self;
        path
    }
}

pub struct Clues {
    pub weighed: Vec<(f32, Clue)>,
    /// Those whose change is a reason to look at the entry again.
    pub files: BTreeSet<WorkspacePath>,
}

pub struct Gatherer<'s> {
    survey: &'s Survey<'s>,
    index: CodeIndex,
    commit_terms: Vec<Terms>,
}

impl<'s> Gatherer<'s> {
    pub fn new(survey: &'s Survey<'s>, entries: &[&Entry]) -> Self {
        let wanted: Terms = entries.iter().flat_map(|entry| terms_of(entry)).collect();
        let commit_terms =
            survey.log.commits.iter().take(COMMITS_SEARCHED).map(|commit| terms_in(&commit.subject)).collect();
        Self { survey, index: CodeIndex::of(&survey.files, &wanted), commit_terms }
    }

    pub fn clues_for(&self, entry: &Entry) -> Clues {
        let mut clues = Clues { weighed: Vec::new(), files: BTreeSet::new() };
        self.add_names(entry, &mut clues);
        self.add_lines(entry, &mut clues);
        clues.weighed.extend(self.later_commit_on(entry));
        clues
    }

    fn add_names(&self, entry: &Entry, Clues { weighed, files }: &mut Clues) {
        let survey = self.survey;
        let has_a_number = entry
            .line
            .plain
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| word.parse::<u32>().is_ok_and(|number| number > 3));
        for (mention, standing) in &entry.mentions {
            match standing {
                Standing::Gone(removal) => {
                    let account = account_of(survey, mention, removal).as_text(Language::English);
                    let subject = shorten(&survey.log.commits[removal.commit].subject, 100);
                    weighed.push((DECISIVE, Clue::Fact(removal.path.clone(), format!("{account} {subject}"))));
                    files.insert(removal.path.clone());
                }
                Standing::Absent => {
                    let within = if let Named::Branch { within } = &mention.named { within.as_str() } else { "" };
                    weighed
                        .push((TELLING, Clue::Fact(".".into(), format!("The code has no {within}{}", mention.name))));
                }
                Standing::Pinned(pin) => {
                    weighed.push((DECISIVE, Clue::Lines(pin.path.clone(), pin.line - 1..pin.line)));
                    weighed.push((
                        DECISIVE,
                        Clue::Fact(pin.path.clone(), format!("{} has {} {}", pin.path, pin.name, pin.version)),
                    ));
                    files.insert(pin.path.clone());
                }
                Standing::There(paths) if paths.len() <= 2 => {
                    for path in paths {
                        let worth = if has_a_number { DECISIVE / 2.0 } else { TELLING / 2.0 };
                        let size =
                            || survey.files.quotable(path).filter(|_| has_a_number).map(|text| size_of(path, &text));
                        weighed.extend(listing_of(&survey.files, path).or_else(size).map(|fact| (worth, fact)));
                        files.insert(path.clone());
                    }
                }
                Standing::There(_) => {}
            }
        }
    }

    fn add_lines(&self, entry: &Entry, clues: &mut Clues) {
        let symbols = || {
            entry
                .mentions
                .iter()
                .filter(|(mention, _)| mention.named == Named::Symbol)
                .map(|(mention, _)| &*mention.name)
        };
        let declares =
            |found: &Match| symbols().any(|symbol| found.text.contains(symbol) && defines(found.text, symbol));
        let factor = |holds: bool, factor: f32| if holds { factor } else { 1.0 };
        let bias = |found: &Match| {
            factor(clues.files.iter().any(|named| found.path.is_under(named)), 1.8)
                * factor(self.survey.log.has_changed_after(found.path, entry.written), 1.4)
                * factor(declares(found), 1.6)
                * factor(found.path.contains("test") || found.path.contains("spec"), 0.7)
        };
        let best = self.index.best_lines(&terms_of(entry), LINES_FOR_AN_ENTRY, bias);
        let mut share = 1.0;
        for (rank, found) in
            best.iter().enumerate().filter(|(_, found)| found.score >= LEAST_SCORE.min(self.index.weight_of("")))
        {
            let following = if declares(found) || found.text.ends_with(['{', '[', '(', ':']) { 3 } else { 0 };
            // A long entry has more words to match, and is no likelier to be stale for that.
            let worth = found.score.min(2.0 * TELLING + found.score / 10.0) * share;
            clues.weighed.push((worth, Clue::Lines(found.path.clone(), found.line..found.line + 1)));
            clues.weighed.push((worth / 2.0, Clue::Lines(found.path.clone(), found.line..found.line + 1 + following)));
            clues.files.extend((rank < 2).then(|| found.path.clone()));
            share *= NEXT_BEST;
        }
    }

    /// The commit since the entry was written whose title has most of its words.
    fn later_commit_on(&self, entry: &Entry) -> Option<(f32, Clue)> {
        let terms = terms_of(entry);
        let score_of = |(at, own): (usize, &Terms)| {
            let shared: Vec<f32> = own.intersection(&terms).map(|term| self.index.weight_of(term)).collect();
            (shared.len() > 1).then(|| (shared.iter().sum::<f32>(), at))
        };
        let later = self.commit_terms.iter().enumerate().take(entry.written);
        let (score, at) = later.filter_map(score_of).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((1.5 * score, fact_of_commit(self.survey, at)))
    }
}

/// A short line is about what its parent or its heading names.
fn terms_of(entry: &Entry) -> Terms {
    let mut terms = terms_in(&entry.line.text);
    if terms.len() < 4 {
        terms.extend(terms_in(entry.line.parent.as_deref().unwrap_or(entry.line.heading())));
    }
    terms
}

fn fact_of_commit(survey: &Survey, at: usize) -> Clue {
    let Commit { id, subject, .. } = &survey.log.commits[at];
    let changes = &survey.log.changes[survey.log.changes.partition_point(|change| change.commit < at)..];
    let path = changes
        .iter()
        .take_while(|change| change.commit == at)
        .map(|change| &change.path)
        .find(|path| !is_document(path));
    Clue::Fact(path.cloned().unwrap_or(".".into()), format!("Commit {id}: {}", shorten(subject, 120)))
}

pub fn size_of(path: &WorkspacePath, text: &str) -> Clue {
    Clue::Fact(path.clone(), format!("{path} has {}", count(text.lines().count(), "line")))
}

/// There is none for a file.
pub fn listing_of(files: &Files, folder: &WorkspacePath) -> Option<Clue> {
    let names = Some(files.names_in(folder)).filter(|names| !names.is_empty())?;
    let folders = names.keys().filter(|name| name.ends_with('/')).count();
    let shown = |(name, files): (&&str, &usize)| {
        if name.ends_with('/') { format!("{name}({files})") } else { name.to_string() }
    };
    let mut listed: Vec<(&&str, &usize)> = names.iter().collect();
    listed.sort_by_key(|(name, _)| {
        (!name.ends_with('/') && names.len() > MOST_NAMES, is_document(name) && names.len() > MOST_NAMES)
    });
    let more = if names.len() > MOST_NAMES { " …" } else { "" };
    let listed: Vec<String> = listed.into_iter().take(MOST_NAMES).map(shown).collect();
    let folder = if folder.is_empty() { ".".into() } else { folder.clone() };
    let sizes = [(names.len() - folders, "file"), (folders, "folder")].into_iter().filter(|(number, _)| *number > 0);
    let sizes: Vec<String> = sizes.map(|(number, noun)| count(number, noun)).collect();
    Some(Clue::Fact(folder.clone(), format!("{folder}/ has {}: {}{more}", sizes.join(", "), listed.join(" "))))
}

/// The latest commits, and then the folders from the top down.
pub fn overview<'s>(survey: &'s Survey) -> impl Iterator<Item = Clue> + 's {
    let commits = (1..survey.log.commits.len()).take(LATEST_COMMITS).map(|at| fact_of_commit(survey, at));
    let mut folders: VecDeque<WorkspacePath> = [WorkspacePath::from("")].into();
    let mut listings = std::iter::from_fn(move || {
        let folder = folders.pop_front()?;
        let inner = survey.files.names_in(&folder).into_keys().filter_map(|name| name.strip_suffix('/'));
        let holds_code = |inner: &WorkspacePath| {
            survey.files.tracked().any(|path| path.is_under(inner) && !is_document(path) && !is_generated(path))
        };
        let paths = inner
            .filter(|name| !name.starts_with('.'))
            .map(|name| format!("{folder}/{name}").trim_start_matches('/').into());
        folders.extend(paths.filter(holds_code));
        listing_of(&survey.files, &folder)
    });
    listings.next().into_iter().chain(commits).chain(listings)
}

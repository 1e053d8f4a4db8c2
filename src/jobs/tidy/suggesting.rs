//! Turns the choice for one file into a few large suggestions, which can be accepted in any order.

use super::choosing::{Choice, Fate};
use super::classifying::{ClassedFile, Nature};
use super::overview::Overview;
use super::pages::TopicPage;
use super::tidier::Tidier;
use crate::base::PieceKey;
use crate::config::Job;
use crate::jobs::repeats::Twins;
use crate::review::edits::Draft;
use crate::review::{Destination, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::secrets;
use crate::workspace::markdown::{Outline, Piece};
use crate::workspace::{Document, Fragment, Size};

/// With the other kinds, that makes at most 14 for a file.
const MAX_SUGGESTIONS_OF_PAGES: usize = 6;
/// Each mend parses the file again. The others wait for the next tidy.
const MAX_MENDS: usize = 100;

pub struct Tidied {
    pub findings: Vec<Suggestion>,
    pub overview: Overview,
}

impl Tidier<'_> {
    pub fn tidy(&self, document: &Document) -> Tidied {
        let classed = self.read(Outline::of(document));
        let choice = self.choose(&classed);
        let file = Suggesting { tidier: self, classed: &classed, choice: &choice };
        let mut findings: Vec<Suggestion> = Vec::new();
        findings.extend(file.lessons());
        findings.extend(file.to_archive(Fate::Debris, SuggestionKind::Stale, "why-debris", Destination::Retired));
        findings.extend(file.repeats());
        findings.extend(file.to_archive(Fate::OldLog, SuggestionKind::Expiry, "why-old-logs", Destination::Expired));
        findings.extend(file.to_archive(Fate::Log, SuggestionKind::Expiry, "why-logs", Destination::Expired));
        let pages_each = choice.pages.len().div_ceil(MAX_SUGGESTIONS_OF_PAGES).max(1);
        findings.extend(choice.pages.chunks(pages_each).map(|pages| file.to_pages(pages)));
        findings.extend(file.short_hooks());
        findings.extend(file.mends());
        findings.extend(file.tightening());
        // A report shows those of one kind by their scores.
        for (at, finding) in findings.iter_mut().enumerate() {
            finding.score = 0.9 - at as f32 / 100.0;
        }
        Tidied { overview: file.overview(&findings), findings }
    }
}

struct Suggesting<'s> {
    tidier: &'s Tidier<'s>,
    classed: &'s ClassedFile<'s>,
    choice: &'s Choice,
}

impl Suggesting<'_> {
    fn document(&self) -> &Document {
        self.classed.outline.document
    }

    fn piece(&self, at: usize) -> &Piece<'_> {
        &self.classed.outline.pieces[at]
    }

    /// What was rejected under a name stays for good, so whatever comes after it needs another key.
    fn suggestion(&self, kind: SuggestionKind, name: &str, reason: Phrase, steps: Vec<Step>) -> Suggestion {
        let prefix = format!("{} {name} ", self.document().path);
        let rejections = self.tidier.rejected().filter(|item| item.key.starts_with(&prefix)).count();
        let is_classed = self.is_classed(&steps);
        let finding = Suggestion::new(Job::Tidy, kind, format!("{prefix}{rejections}"), reason, steps);
        Suggestion { is_standing: true, is_classed, ..finding }
    }

    /// Whether a strong model has read the file, and has classed each piece that some steps take out of it.
    fn is_classed(&self, steps: &[Step]) -> bool {
        let has_a_class = |key: PieceKey| self.tidier.opinions.class_of(key).is_some();
        self.classed.outline.pieces.iter().any(|piece| has_a_class(piece.key))
            && steps.iter().flat_map(Step::pieces).all(has_a_class)
    }

    fn moving(&self, pieces: &[usize], to: Destination) -> Step {
        Step::Move {
            path: self.document().path.clone(),
            pieces: pieces.iter().map(|at| self.piece(*at).key).collect(),
            to,
        }
    }

    /// How many lines some pieces take with their headings, and the first line of each section or stretch of them.
    fn extent_of(&self, pieces: &[usize]) -> (usize, Vec<Evidence>) {
        let outline = &self.classed.outline;
        let leaving: Vec<bool> = (0..outline.pieces.len()).map(|at| pieces.contains(&at)).collect();
        let mut lines = 0;
        let mut openings: Vec<&Fragment> = Vec::new();
        for passage in outline.passages(&leaving) {
            lines += passage.lines.len();
            let first = outline.document.fragments_in(&passage.lines).first();
            let inside = outline.sections.iter().filter(|section| passage.lines.contains(&section.lines.start));
            let outermost = inside.filter(|section| section.outer == passage.under.last().copied());
            openings.extend(first.into_iter().chain(outermost.map(|section| section.heading)));
        }
        openings.dedup_by_key(|line| line.id);
        (lines, openings.into_iter().map(Evidence::of).collect())
    }

    fn to_archive(&self, fate: Fate, kind: SuggestionKind, why: &str, to: Destination) -> Option<Suggestion> {
        let pieces = Some(self.choice.pieces_with(fate)).filter(|pieces| !pieces.is_empty())?;
        let (lines, evidence) = self.extent_of(&pieces);
        let reason = Phrase::new(why, &[&self.document().path, &lines]);
        Some(Suggestion { evidence, ..self.suggestion(kind, why, reason, vec![self.moving(&pieces, to)]) })
    }

    fn to_pages(&self, pages: &[TopicPage]) -> Suggestion {
        let mut steps: Vec<Step> = Vec::new();
        for page in pages {
            steps.extend(self.tidier.steps_to_open(page, &self.document().path));
            steps.push(self.moving(&page.pieces, Destination::Page(page.path.clone())));
        }
        let pieces: Vec<usize> = pages.iter().flat_map(|page| page.pieces.clone()).collect();
        let (lines, evidence) = self.extent_of(&pieces);
        let paths: Vec<&str> = pages.iter().map(|page| &*page.path).collect();
        let reason = Phrase::new("why-detail", &[&paths.join(", "), &self.document().path, &lines]);
        Suggestion { evidence, ..self.suggestion(SuggestionKind::Upkeep, paths[0], reason, steps) }
    }

    fn repeats(&self) -> Option<Suggestion> {
        let Choice { repeats, rewordings, pages, .. } = self.choice;
        let page_of =
            |piece: usize| pages.iter().find(|page| page.pieces.contains(&piece)).map(|page| page.path.clone());
        let as_step = |twins: &Twins| twins.as_repeat(&self.classed.outline, page_of(twins.kept));
        let merge = Step::Merge { path: self.document().path.clone(), repeats: repeats.iter().map(as_step).collect() };
        let reason = Phrase::new("why-repeats", &[&self.document().path, &repeats.len()]);
        let steps = [merge].into_iter().chain(rewordings.clone()).collect();
        (!repeats.is_empty()).then(|| self.suggestion(SuggestionKind::Duplicate, "repeats", reason, steps))
    }

    fn lessons(&self) -> Option<Suggestion> {
        let steps = Some(self.choice.lessons.clone()).filter(|steps| !steps.is_empty())?;
        Some(self.suggestion(SuggestionKind::Upkeep, "lessons", Phrase::new("why-kept-lessons", &[]), steps))
    }

    fn short_hooks(&self) -> Option<Suggestion> {
        let count = Some(self.choice.short_hooks().count()).filter(|count| *count > 0)?;
        let steps = self.choice.short_hooks().flat_map(|hook| hook.steps.clone()).collect();
        let reason = Phrase::new("why-short-hooks", &[&self.document().path, &count]);
        Some(self.suggestion(SuggestionKind::Upkeep, "hooks", reason, steps))
    }

    /// The lines that stay as they are, and are no log. A twin is left out, since its repeat knows it by its wording.
    fn lasting_lines(&self) -> impl Iterator<Item = &Fragment> {
        let is_twin = |at: usize| self.choice.repeats.iter().any(|twins| twins.kept == at);
        let staying = self.choice.pieces_with(Fate::Stays).into_iter();
        let staying = staying.filter(|at| !self.choice.short_hooks().any(|hook| hook.piece == *at));
        let lasting = staying.filter(move |at| !is_twin(*at) && !self.classed.natures[*at].is_log());
        lasting.flat_map(|at| self.piece(at).prose())
    }

    fn mends(&self) -> Option<Suggestion> {
        let steps: Vec<Step> = self.lasting_lines().filter_map(|line| self.tidier.mend(line)).take(MAX_MENDS).collect();
        let reason = Phrase::new("why-mends", &[&self.document().path, &steps.len()]);
        let finding = (!steps.is_empty()).then(|| self.suggestion(SuggestionKind::Upkeep, "mends", reason, steps))?;
        // It makes no room, so it is not the autopilot's.
        Some(Suggestion { is_classed: false, ..finding })
    }

    fn tightening(&self) -> Option<Suggestion> {
        let path = self.document().path.clone();
        let reason = Phrase::new("why-tighten", &[&path]);
        let steps = vec![Step::Tighten { path }];
        self.choice.tightens.then(|| self.suggestion(SuggestionKind::Upkeep, "spacing", reason, steps))
    }

    fn overview(&self, findings: &[Suggestion]) -> Overview {
        let Tidier { workspace, listing, limit, .. } = self.tidier;
        let document = self.document();
        let steps: Vec<Step> = findings.iter().flat_map(|finding| finding.steps.clone()).collect();
        let revised = Draft::preview(workspace, &steps).into_iter().find(|file| file.new.path == document.path);
        let result = revised.map_or_else(|| document.clone(), |file| file.new);
        let mut dead_names = Vec::new();
        for line in self.lasting_lines() {
            let dead = self.tidier.dead_references(line).into_iter();
            let beyond_mending = dead.filter(|dead| dead.namesake(workspace, listing).is_none());
            dead_names.extend(beyond_mending.map(|dead| (line.citation(), secrets::mask(&dead.name).to_string())));
        }
        Overview {
            path: document.path.clone(),
            before: document.size(),
            after: result.size(),
            unseen_lines: document.unseen_lines(*limit),
            parts: self.parts(),
            dead_names,
            result,
        }
    }

    fn parts(&self) -> Vec<(&'static str, f32)> {
        let part_of = |at: usize| match (self.choice.fates[at], self.classed.natures[at]) {
            (Fate::Repeat | Fate::Debris, _) | (_, Nature::Debris) => "part-clutter",
            (_, Nature::Log(_)) => "part-logs",
            (Fate::Page, _) => "part-detail",
            (_, Nature::Standing | Nature::Rule) => "part-rules",
            (_, Nature::Detail) => "part-facts",
        };
        let chars_in = |part: &str| -> usize {
            let pieces = (0..self.choice.fates.len()).filter(|at| part_of(*at) == part);
            pieces.map(|at| Size::of(self.classed.outline.source(self.piece(at))).chars).sum()
        };
        let parts =
            ["part-rules", "part-facts", "part-detail", "part-logs", "part-clutter"].map(|part| (part, chars_in(part)));
        let all: usize = parts.iter().map(|(_, chars)| chars).sum();
        let filled = parts.into_iter().filter(|(_, chars)| *chars > 0);
        filled.map(|(part, chars)| (part, chars as f32 / all as f32)).collect()
    }
}

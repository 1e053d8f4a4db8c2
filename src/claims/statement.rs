//! One entry or note, read together with what stands above it.

use std::ops::Range;

use super::claim::{Claim, Mode, Stage};
use super::clauses::{self, Clause};
use super::tokens::{self, Token};
use super::words::{Mentions, Term, Words};
use super::{markup, measured, named, stages};
use crate::layout::{ClaudeCode, Place, Role, WorkspacePath};
use crate::text::{Cue, Cues};
use crate::workspace::{Document, Fragment, IndexLine, Shape};

pub struct Statement<'a> {
    pub fragment: &'a Fragment,
    /// The lines that it holds, such as an item's children.
    pub children: &'a [Fragment],
    pub role: Role,
    pub tokens: Vec<Token>,
    pub clauses: Vec<Clause>,
    pub claims: Vec<Claim>,
    /// What the line itself is about.
    pub words: Words,
    pub cues: Cues,
    /// What the line itself mentions.
    pub mentions: Mentions,
    /// What the line mentions, with its columns, its parents, its headings and its page's name.
    pub reach: Mentions,
    /// The nearest thing above it that is one particular thing, and not a category such as "Tools".
    pub umbrella: Words,
    /// Its umbrella is one of several like it, as a parent item, a page or a heading within a section is.
    pub leans_on_umbrella: bool,
    /// How many headings and parents stand above it, without the title.
    pub depth: usize,
    /// Its parent or heading is a few words, and no sentence.
    pub is_under_title: bool,
    /// The cues of its parent item or else its heading.
    pub holder_cues: Cues,
    /// It tells of one day: a dated row or line, or a line in such a section.
    pub is_record: bool,
    /// The mode that its headings and parents give it.
    pub setting: Mode,
    /// For a line of an index, the topic file beside it that it stands for.
    pub sums_up: Option<WorkspacePath>,
    /// In a file with separators, how many stand above it.
    pub separated_entry: usize,
}

/// What a heading or an item passes on to the lines that it holds.
#[derive(Clone)]
struct Setting {
    reach: Mentions,
    umbrella: Words,
    is_particular: bool,
    depth: usize,
    is_title: bool,
    cues: Cues,
    is_record: bool,
    mode: Mode,
    stage: Option<Stage>,
}

impl<'a> Statement<'a> {
    /// Reads the headings and the prose of a document.
    pub fn each_of(document: &'a Document, role: Role) -> impl Iterator<Item = Self> {
        let page = Setting::of_page(document, role);
        let mut settings: Vec<Option<Setting>> = Vec::with_capacity(document.fragments.len());
        let separators = document.separators();
        document.fragments.iter().filter_map(move |fragment| {
            if fragment.shape == Shape::Code {
                settings.push(None);
                return None;
            }
            let above = fragment.holder.and_then(|holder| settings[holder].as_ref()).unwrap_or(&page);
            let mut statement = Self::read(fragment, document.inside(fragment), role, above);
            statement.separated_entry = separators.partition_point(|at| *at < fragment.lines.start);
            settings.push((!statement.children.is_empty()).then(|| statement.setting_below(above)));
            (!statement.clauses.is_empty()).then_some(statement)
        })
    }

    fn read(fragment: &'a Fragment, children: &'a [Fragment], role: Role, above: &Setting) -> Self {
        let tokens = tokens::read(&markup::bare(fragment));
        let columns = fragment.columns.iter().flat_map(|columns| columns.iter());
        let columns: Vec<Words> = columns.map(|name| Words::of(&tokens::read(name))).collect();
        let setting = if fragment.is_open_task() { Mode::Plan } else { above.mode };
        let clauses = clauses::split(&tokens, &columns, setting);
        let mut claims = measured::claims(&tokens, &clauses);
        claims.extend(named::claims(&tokens, &clauses));
        claims.extend(stages::claims(fragment, &tokens, &clauses, above.stage));
        let mentions = Mentions::of(&tokens);
        let index_line = (fragment.place == Place::Core).then(|| IndexLine::of(fragment)).flatten();
        let sums_up = index_line.map(|line| line.topic).filter(|topic| !topic.contains('/'));
        let topic_name = Mentions::of(&sums_up.as_ref().map(name_of_page).unwrap_or_default());
        Self {
            sums_up,
            separated_entry: 0,
            fragment,
            children,
            role,
            words: Words::of(&tokens),
            cues: tokens.iter().map(|token| token.cues).collect(),
            reach: mentions.with(&above.reach).with(&topic_name).with(&Words::joined(&columns).as_mentions()),
            mentions,
            umbrella: above.umbrella.clone(),
            leans_on_umbrella: above.is_particular,
            depth: above.depth,
            is_under_title: above.is_title,
            holder_cues: above.cues,
            is_record: role != Role::Note && (above.is_record || fragment.tells_of_one_day()),
            setting,
            tokens,
            clauses,
            claims,
        }
    }

    fn setting_below(&self, above: &Setting) -> Setting {
        // A file's title names no subject, unless the file is a page.
        let is_title = self.fragment.shape == Shape::Heading(1) && self.role != Role::Page;
        if is_title && self.fragment.lines.start < 3 {
            return above.clone();
        }
        let has = |cue: Cue| self.cues.has(cue);
        let is_lead_in = self.is_heading() || self.fragment.is_lead_in();
        // "Suggestions:" under "Lessons" leads to lessons, not to plans.
        let is_among_lessons = is_lead_in && above.is_title && above.cues.has(Cue::LessonTitle);
        let mut mode = above.mode;
        let mut stage = above.stage;
        if !is_lead_in {
            if self.setting == Mode::Plan {
                mode = Mode::Plan;
            }
        } else if has(Cue::Done) {
            mode = Mode::State;
            stage = None;
        } else if has(Cue::TodoHeading) {
            mode = Mode::Plan;
            stage = Some(Stage::Planned);
        } else if has(Cue::TroubleHeading) {
            stage = Some(Stage::Broken);
        } else if has(Cue::PlanHeading) && !is_among_lessons {
            mode = Mode::Plan;
        } else if has(Cue::NewsHeading) {
            mode = Mode::Quotation;
            stage = None;
        }
        let title = self.clauses.iter().find(|clause| !clause.words.telling().is_empty());
        let is_category = has(Cue::TodoHeading) || has(Cue::TroubleHeading);
        let title = title.filter(|_| !is_category);
        let is_section = matches!(self.fragment.shape, Shape::Heading(..=2)) && self.role != Role::Page;
        Setting {
            reach: self.reach.clone(),
            umbrella: title.map_or_else(|| above.umbrella.clone(), |title| title.words.telling()),
            is_particular: above.is_particular
                || title.is_some_and(|title| !is_section || !title.words.names().is_empty()),
            depth: above.depth + 1,
            is_title: is_lead_in || self.tokens.len() <= 4,
            cues: if is_among_lessons { self.cues.with(Cue::LessonTitle) } else { self.cues },
            is_record: self.is_record,
            mode,
            stage,
        }
    }

    /// The terms under which a line that may be about the same thing will find it.
    pub fn keys(&self) -> impl Iterator<Item = Term> + use<> {
        let telling = self.words.telling();
        let leans = telling.specificity() < 2.0 || self.claims.iter().any(|claim| claim.subject.telling().is_empty());
        let words = if leans { self.words.with(&self.umbrella) } else { telling };
        let addresses = self.measures().filter(|(_, value)| value.is_address()).map(|(_, value)| Term::of(&value.norm));
        words.terms().chain(addresses).collect::<Vec<Term>>().into_iter()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.fragment.shape, Shape::Heading(_))
    }

    /// The text as it was written.
    pub fn written(&self, span: &Range<usize>) -> &'a str {
        &self.fragment.text[span.clone()]
    }

    pub fn tokens_of(&self, clause: &Clause) -> &[Token] {
        &self.tokens[clause.tokens.clone()]
    }

    /// The clause in which a claim's value stands.
    pub fn clause_of(&self, claim: &Claim) -> Option<&Clause> {
        self.clauses.iter().find(|clause| clause.span(&self.tokens).contains(&claim.span.start))
    }

    /// The words of a claim's value.
    pub fn value_words(&self, claim: &Claim) -> Words {
        Words::of(self.tokens.iter().filter(|token| claim.span.contains(&token.span.start)))
    }

    pub fn measures(&self) -> impl Iterator<Item = (&Claim, &super::Measure)> {
        self.claims.iter().filter_map(|claim| Some((claim, claim.measure()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.name().is_some())
    }

    pub fn stages(&self) -> impl Iterator<Item = (&Claim, Stage)> {
        self.claims.iter().filter_map(|claim| Some((claim, claim.stage()?)))
    }
}

impl Setting {
    fn of_page(document: &Document, role: Role) -> Self {
        // The name of a file with one of the user's wishes is a caption, and no thing that its lines belong to.
        let is_a_wish = document.front_matter().is_some() && ClaudeCode::is_standing(&document.path);
        let tokens = if role == Role::Page && !is_a_wish { name_of_page(&document.path) } else { Vec::new() };
        Self {
            reach: Mentions::of(&tokens),
            umbrella: Words::of(&tokens).telling(),
            is_particular: role == Role::Page,
            depth: 0,
            is_title: false,
            cues: Cues::default(),
            is_record: false,
            mode: Mode::State,
            stage: None,
        }
    }
}

fn name_of_page(path: &WorkspacePath) -> Vec<Token> {
    tokens::read(&path.stem().replace(['-', '_'], " "))
}

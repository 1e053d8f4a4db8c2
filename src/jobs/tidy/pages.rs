//! Sorts the detail that leaves into topic pages, each with a name and a pointer.

use super::classifying::ClassedFile;
use super::pins::is_pointer;
use super::tidier::Tidier;
use crate::base::WorkspacePath;
use crate::review::Step;
use crate::secrets;
use crate::text::{Language, dates, file_stem_of, opening_words, pattern, phrase, reading_length, shorten};
use crate::workspace::Fragment;
use crate::workspace::layout::{CoreForm, Place, is_file_title, is_user_file};
use crate::workspace::markdown::{self, escape, link_target};

/// Each page costs a line of the core file.
const MAX_PAGES: usize = 12;
/// What has fewer characters than this is not worth a page and a pointer of its own.
const MIN_PAGE_CHARS: usize = 300;
/// A shorter name, such as "L2", needs what follows its dash.
const MIN_NAME_LETTERS: usize = 6;
const MAX_OPENING_CHARS: usize = 25;
const MAX_SUBJECT_CHARS: usize = 60;
const MAX_SUBJECTS_CHARS: usize = 140;

pub struct TopicPage {
    pub path: WorkspacePath,
    pub title: String,
    pub pieces: Vec<usize>,
    /// The line that leads to it, unless the core file has one.
    pub pointer: Option<String>,
}

impl Tidier<'_> {
    /// One page for each top-level section that some pieces are from.
    pub(super) fn pages_for(&self, classed: &ClassedFile, leaving: &[usize]) -> Vec<TopicPage> {
        let mut pages: Vec<TopicPage> = Vec::new();
        for group in groups_of(classed, leaving) {
            let tops = self.names_at_depth(classed, &group, 0);
            let title = self.title_of(&tops);
            let subjects = if tops.len() > 2 { tops } else { self.names_at_depth(classed, &group, 1) };
            let is_under_no_heading = group.iter().all(|at| classed.outline.pieces[*at].sections.is_empty());
            let is_agents_own_form = self.form_of(classed) != CoreForm::Sections;
            let subjects =
                if is_under_no_heading && is_agents_own_form { openings_of(classed, &group) } else { subjects };
            let page = self.page_named(classed, title, &subjects);
            match pages.iter_mut().find(|earlier| earlier.path == page.path) {
                Some(earlier) => earlier.pieces.extend(group),
                None => pages.push(TopicPage { pieces: group, ..page }),
            }
        }
        pages
    }

    /// The names of the sections at one depth over some pieces, once each.
    fn names_at_depth(&self, classed: &ClassedFile, pieces: &[usize], depth: usize) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for section in pieces.iter().filter_map(|at| topics_over(classed, *at).nth(depth)) {
            let name = name_of(classed.outline.sections[section].heading);
            if !name.is_empty() && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn title_of(&self, names: &[String]) -> String {
        match names {
            [] => phrase(self.language, "page-untitled", &[]),
            [only] => only.clone(),
            [first, second] => phrase(self.language, "page-of-two", &[first, second]),
            [first, ..] => phrase(self.language, "page-of-many", &[first]),
        }
    }

    /// A page that the core file points to already takes more of its subject. Any other file is left alone.
    pub(super) fn page_named(&self, classed: &ClassedFile, title: String, subjects: &[String]) -> TopicPage {
        let core = &classed.outline.document.path;
        let pointers = classed.outline.pieces.iter().filter(|piece| is_pointer(piece));
        let linked = pointers.flat_map(|piece| markdown::linked_files(classed.outline.source(piece)));
        let ours: Vec<WorkspacePath> = linked.filter_map(|link| core.follow(&link)).collect();
        let layout = self.workspace.layout;
        let is_free = |path: &WorkspacePath| {
            let is_page = layout.place(path) == Place::Topic && !is_user_file(path);
            !self.workspace.is_taken(path) && is_page && *path != layout.priorities()
        };
        let stem = file_stem_of(&title);
        let mut path = layout.topic_page(&stem);
        let mut number = 1;
        while !ours.contains(&path) && !is_free(&path) {
            number += 1;
            path = layout.topic_page(&format!("{stem}-{number}"));
        }
        let link = format!("[{}]({})", escape(&title), link_target(&(core.way_to_folder_of(&path) + path.name())));
        let pointer = (!ours.contains(&path)).then(|| self.pointer(&link, subjects));
        TopicPage { path, title, pieces: Vec::new(), pointer }
    }

    fn pointer(&self, link: &str, subjects: &[String]) -> String {
        if subjects.is_empty() {
            return phrase(self.language, "pointer", &[&link]);
        }
        let list = subjects.join(if self.language == Language::English { "; " } else { "、" });
        phrase(self.language, "pointer-to-subjects", &[&link, &escape(&shorten(&list, MAX_SUBJECTS_CHARS))])
    }

    /// The steps that make a page, and that point to it from the core file.
    pub(super) fn steps_to_open(&self, page: &TopicPage, core: &WorkspacePath) -> Vec<Step> {
        let headings = vec![phrase(self.language, "section-pages", &[])];
        let point =
            page.pointer.clone().map(|text| Step::Add { path: core.clone(), title: String::new(), headings, text });
        [Step::Start { path: page.path.clone(), title: escape(&page.title) }].into_iter().chain(point).collect()
    }
}

/// The positions of the sections over a piece, without a second title such as "# MEMORY.md" further down the file.
fn topics_over<'r>(classed: &'r ClassedFile, piece: usize) -> impl Iterator<Item = usize> + 'r {
    let outline = &classed.outline;
    let sections = outline.pieces[piece].sections.iter().copied();
    sections.filter(|section| !is_file_title(&outline.sections[*section].heading.plain))
}

/// The first words of each piece.
fn openings_of(classed: &ClassedFile, pieces: &[usize]) -> Vec<String> {
    let lines = pieces.iter().filter_map(|at| classed.outline.pieces[*at].prose().next());
    lines
        .map(|line| opening_words(&secrets::mask_under(&line.secret_labels(), &line.plain), MAX_OPENING_CHARS))
        .collect()
}

/// The pieces of each top-level section. The smallest sections share a group, and so do small neighbours where the
/// groups are too many.
fn groups_of(classed: &ClassedFile, leaving: &[usize]) -> Vec<Vec<usize>> {
    let pieces = &classed.outline.pieces;
    let length_of = |group: &[usize]| group.iter().map(|at| reading_length(&pieces[*at].wording)).sum::<usize>();
    let sections = leaving.chunk_by(|a, b| topics_over(classed, *a).next() == topics_over(classed, *b).next());
    let (small, large): (Vec<&[usize]>, Vec<&[usize]>) = sections.partition(|group| length_of(group) < MIN_PAGE_CHARS);
    let mut groups: Vec<Vec<usize>> = large.into_iter().map(<[usize]>::to_vec).collect();
    groups.extend((!small.is_empty()).then(|| small.concat()));
    let mut lengths: Vec<usize> = groups.iter().map(|group| length_of(group)).collect();
    while groups.len() > MAX_PAGES {
        let smallest = (0..groups.len() - 1).min_by_key(|at| lengths[*at] + lengths[at + 1]).unwrap_or(0);
        lengths[smallest] += lengths.remove(smallest + 1);
        let second = groups.remove(smallest + 1);
        groups[smallest].extend(second);
    }
    groups
}

/// A heading without its secrets, dates, brackets, numbering and ornaments.
fn name_of(heading: &Fragment) -> String {
    pattern!(
        ASIDE =
            r"[(（\[【][^()（）\[\]【】]*[)）\]】]|\{#[^}]*\}|^\W*\d{1,2}[.、)] ?|[\p{So}\u{FE0F}\u{200D}\u{20E3}`]"
    );
    let title = secrets::mask_under(&heading.secret_labels(), &heading.title());
    let undated = dates::blanked_in(&title);
    let bare = ASIDE.replace_all(&undated, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let name = bare.trim_matches(|c: char| !c.is_alphanumeric());
    let dashes = [" — ", " – ", " - "].into_iter().filter_map(|dash| name.find(dash));
    let end = dashes.filter(|at| reading_length(&name[..*at]) >= MIN_NAME_LETTERS).min();
    shorten(&name[..end.unwrap_or(name.len())], MAX_SUBJECT_CHARS)
}

//! Sorts the detail that leaves into topic pages, each with a name and a pointer.

use super::nature::Reading;
use super::pins::is_pointer;
use super::tidier::Tidier;
use crate::layout::{Place, WorkspacePath};
use crate::markdown::{self, escape, link_target};
use crate::secrets;
use crate::suggestions::{Step, phrase};
use crate::text::{Language, blanked, dates, pattern, shorten};
use crate::workspace::Fragment;

/// Each page costs a line of the core file.
const MAX_PAGES: usize = 12;
const MAX_NAME_CHARS: usize = 40;
const MAX_SUBJECTS_CHARS: usize = 140;

pub struct TopicPage {
    pub path: WorkspacePath,
    pub title: String,
    pub pieces: Vec<usize>,
    /// The line that leads to it, unless the core file has one.
    pointer: Option<String>,
}

impl Tidier<'_> {
    /// One page for each top-level section that some pieces are from. Where those are too many, small neighbours share.
    pub(super) fn pages_for(&self, reading: &Reading, leaving: &[usize]) -> Vec<TopicPage> {
        let pieces = &reading.outline.pieces;
        let share_a_section = |a: &usize, b: &usize| pieces[*a].sections.first() == pieces[*b].sections.first();
        let mut groups: Vec<Vec<usize>> = leaving.chunk_by(share_a_section).map(<[usize]>::to_vec).collect();
        while groups.len() > MAX_PAGES {
            let lines_of_pair =
                |at: &usize| groups[*at..at + 2].iter().flatten().map(|at| pieces[*at].lines.len()).sum::<usize>();
            let smallest = (0..groups.len() - 1).min_by_key(lines_of_pair).unwrap_or(0);
            let second = groups.remove(smallest + 1);
            groups[smallest].extend(second);
        }
        let mut pages: Vec<TopicPage> = Vec::new();
        for group in groups {
            let tops = self.names_at_depth(reading, &group, 0);
            let title = self.title_of(&tops);
            let subjects = if tops.len() > 2 { tops } else { self.names_at_depth(reading, &group, 1) };
            let page = self.page_named(reading, title, &subjects);
            match pages.iter_mut().find(|earlier| earlier.path == page.path) {
                Some(earlier) => earlier.pieces.extend(group),
                None => pages.push(TopicPage { pieces: group, ..page }),
            }
        }
        pages
    }

    /// The names of the sections at one depth over some pieces, once each.
    fn names_at_depth(&self, reading: &Reading, pieces: &[usize], depth: usize) -> Vec<String> {
        let outline = &reading.outline;
        let mut names: Vec<String> = Vec::new();
        for section in pieces.iter().filter_map(|at| outline.sections_over(&outline.pieces[*at]).nth(depth)) {
            let name = name_of(section.heading);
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
    pub(super) fn page_named(&self, reading: &Reading, title: String, subjects: &[String]) -> TopicPage {
        let core = &reading.outline.document.path;
        let pointers = reading.outline.pieces.iter().filter(|piece| is_pointer(piece));
        let linked = pointers.flat_map(|piece| markdown::linked_files(reading.outline.source(piece)));
        let ours: Vec<WorkspacePath> = linked.filter_map(|link| core.follow(&link)).collect();
        let layout = self.workspace.layout;
        let is_free = |path: &WorkspacePath| {
            !self.workspace.is_taken(path) && layout.place(path) == Place::Topic && *path != layout.priorities()
        };
        let stem = stem_of(&title);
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

impl TopicPage {
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }
}

/// A heading without its secrets, dates, brackets, numbering and ornaments.
fn name_of(heading: &Fragment) -> String {
    pattern!(ASIDE = r"[(（\[【][^()（）\[\]【】]*[)）\]】]|^\W*\d{1,2}[.、)] ?|[\p{So}\u{FE0F}\u{200D}\u{20E3}`]");
    let title = secrets::mask_under(&heading.secret_labels(), &heading.title());
    let undated = blanked(&title, dates::find(&title).into_iter().map(|date| date.place));
    let bare = ASIDE.replace_all(&undated, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let first_part = [" — ", " – ", " - "]
        .iter()
        .fold(bare.trim_matches(|c: char| !c.is_alphanumeric()), |name, dash| name.split(dash).next().unwrap_or(name));
    shorten(first_part, MAX_NAME_CHARS)
}

fn stem_of(title: &str) -> String {
    let lower = title.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.next().unwrap_or_default().to_owned();
    for word in words {
        if stem.chars().count() + word.chars().count() >= MAX_NAME_CHARS {
            break;
        }
        stem = format!("{stem}-{word}");
    }
    stem
}

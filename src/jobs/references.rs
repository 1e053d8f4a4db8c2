//! The places where a line names a file: by a link, by a wikilink or by a bare path.

use std::ops::Range;

use crate::base::WorkspacePath;
use crate::config::Role;
use crate::text::{blanked, fold, pattern};
use crate::workspace::markdown::{self, Inline, Link};
use crate::workspace::{Document, Fragment, Listed, Listing, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Link,
    Wikilink,
    Path,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub form: Form,
    pub name: String,
    /// Where the name stands in the line's text.
    pub place: Range<usize>,
    /// The file that has the line.
    from: WorkspacePath,
}

/// In the order of the text.
pub fn references_in(line: &Fragment) -> Vec<Reference> {
    pattern!(PATH = r"(?:^|[\s`(（：，、*])((?:[\w.-]+/)+[\w.-]+\.[A-Za-z]{1,5})(?-u:\b)");
    pattern!(PLACEHOLDER = r"(?i)yyyy|xx|(?-u:\b)(?:name|date|foo|example)(?-u:\b)|\.\.\.");
    let text = &line.text;
    let reference = |form: Form, name: &str, place: Range<usize>| Reference {
        form,
        name: name.to_owned(),
        place,
        from: line.path.clone(),
    };
    let of_link = |link: &Link| {
        if !link.is_wiki {
            return Some(reference(Form::Link, &link.file()?, link.file_place(text)));
        }
        let name = text[link.label.clone()].split(['|', '#']).next()?.trim();
        // OpenClaw's directives, such as `[[reply_to_current]]`, have the same brackets.
        let is_directive = name.contains(':') || name.starts_with("reply_") || name.starts_with("audio_");
        (!name.is_empty() && !is_directive).then(|| reference(Form::Wikilink, name, link.label.clone()))
    };
    let links = Inline::of(text).links;
    let mut found: Vec<Reference> = links.iter().filter_map(of_link).collect();
    let outside_links = blanked(text, links.iter().map(|link| link.whole.clone()));
    let paths = PATH.captures_iter(&outside_links).filter_map(|path| path.get(1));
    let real_paths = paths.filter(|path| !PLACEHOLDER.is_match(path.as_str()));
    found.extend(real_paths.map(|path| reference(Form::Path, path.as_str(), path.range())));
    found.sort_by_key(|reference| reference.place.start);
    found
}

impl Reference {
    /// The files that it may mean. Agents write paths from the file and from the root.
    pub fn readings(&self) -> impl Iterator<Item = WorkspacePath> {
        [self.from.follow(&self.name), WorkspacePath::from("").follow(&self.name)].into_iter().flatten()
    }

    /// A link that leaves the workspace is not ours to check, and a bare path outside the memory folders may be some
    /// other project's.
    pub fn leads_nowhere(&self, workspace: &Workspace, listing: &Listing) -> bool {
        if self.readings().any(|path| workspace.exists(&path)) {
            return false;
        }
        match self.form {
            Form::Link => self.from.follow(&self.name).is_some(),
            Form::Path => self.readings().any(|path| workspace.layout.folders().iter().any(|own| path.is_under(own))),
            Form::Wikilink => {
                let name = loosely(self.file_name().trim_end_matches(".md"));
                // Claude Code links by the `name` in the front matter, which may lack the kind that opens a file's name.
                let is_named = |file: &Listed| {
                    let own_name = || workspace.document(&file.path).ok()?.front_matter_value("name");
                    workspace.has_an_index()
                        && (loosely(file.path.stem()).ends_with(&format!(" {name}"))
                            || own_name().is_some_and(|own| loosely(&own) == name))
                };
                !listing.files.iter().any(|file| loosely(file.path.stem()) == name)
                    && !self.readings().any(|path| workspace.exists(&format!("{path}.md")))
                    && !listing.files.iter().any(is_named)
            }
        }
    }

    /// The only memory file that has the same name. A path into some other folder, such as `docs/`, is another file's.
    pub fn namesake(&self, workspace: &Workspace, listing: &Listing) -> Option<WorkspacePath> {
        let folders = self.name.split('/').rev().skip(1).filter(|folder| !folder.starts_with('.'));
        let is_ours = folders.last().is_none_or(|outermost| workspace.layout.folders().contains(&outermost));
        let mut files = listing.files.iter().filter(|file| file.path.name() == self.file_name());
        let only = files.next().filter(|_| files.next().is_none() && is_ours && self.form != Form::Wikilink);
        only.map(|file| file.path.clone())
    }

    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The part of the line's text to replace, and what names a file there.
    pub fn redirected_to(&self, file: &WorkspacePath) -> (Range<usize>, String) {
        let name = match self.form {
            Form::Link => self.from.way_to_folder_of(&"".into()) + &markdown::link_target(file),
            Form::Path | Form::Wikilink => file.to_string(),
        };
        (self.place.clone(), name)
    }
}

fn loosely(name: &str) -> String {
    fold(name).replace(['-', '_'], " ")
}

/// The topic files beside the main one that the agent does not know of: neither the main file names them, nor a
/// further index that it links.
pub fn unindexed_topics<'l>(workspace: &Workspace, listing: &'l Listing, core: &Document) -> Vec<&'l WorkspacePath> {
    let is_topic = |file: &&Listed| {
        let is_beside_core = !file.path.contains('/') && !core.path.contains('/');
        is_beside_core && file.place.is_page() && workspace.role_of_path(&file.path) != Role::Core
    };
    let is_named = |path: &&WorkspacePath| {
        let names = [path.to_string(), markdown::link_target(path), format!("[[{}", path.stem())];
        names.iter().any(|name| core.text.contains(name))
    };
    let topics = listing.files.iter().filter(is_topic).map(|file| &file.path);
    let (named, mut others): (Vec<&WorkspacePath>, Vec<&WorkspacePath>) = topics.partition(is_named);
    for page in named.into_iter().filter_map(|path| workspace.document(path).ok()) {
        let listed: Vec<WorkspacePath> = page.index_lines().map(|line| line.topic).collect();
        others.retain(|path| !listed.contains(path));
    }
    others
}

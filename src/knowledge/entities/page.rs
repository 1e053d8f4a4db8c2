//! One entity's page: reading it, and the steps that add to it.

use jiff::civil::Date;

use crate::base::WorkspacePath;
use crate::review::Step;
use crate::secrets;
use crate::store::Fact;
use crate::text::terms::find_word;
use crate::text::{Language, fold, one_line, phrase};
use crate::workspace::layout::{EntityType, Layout, Place};
use crate::workspace::{Document, Fragment, Shape, Workspace, markdown};

#[derive(Clone)]
pub struct Page {
    pub name: String,
    pub kind: EntityType,
    pub aliases: Vec<String>,
    /// It need not exist, if a model has read facts for it.
    pub document: Document,
    /// What a model has said of it: the words that lead to it, and its facts, the ended ones too.
    pub topics: Vec<String>,
    pub read: Vec<Fact>,
}

fn is_under(fragment: &Fragment, key: &str) -> bool {
    [Language::English, Language::Simplified]
        .into_iter()
        .any(|language| fold(fragment.heading()) == fold(&phrase(language, key, &[])))
}

/// Whether a line of a page is neither an alias nor a link to another.
pub fn is_a_fact(line: &Fragment) -> bool {
    !is_under(line, "section-aliases") && !is_under(line, "section-related")
}

impl Page {
    pub fn read(document: Document) -> Option<Self> {
        let Place::Entity(kind) = document.place else { return None };
        let title = document.fragments.iter().find(|title| title.shape == Shape::Heading(1));
        let name = title.map_or_else(|| document.path.stem().to_owned(), |title| markdown::unescape(&title.text));
        let mut aliases = aliases_in_front_matter(&document);
        let bullets = document.prose().filter(|alias| is_under(alias, "section-aliases"));
        aliases.extend(bullets.map(|alias| markdown::unescape(&alias.text)));
        let aliases = aliases.iter().map(|alias| secrets::mask(alias).to_string()).collect();
        Some(Self {
            name: secrets::mask(&name).to_string(),
            kind,
            aliases,
            document,
            topics: Vec::new(),
            read: Vec::new(),
        })
    }

    /// A page that does not exist yet. Its name cannot lead out of its folder.
    pub fn blank(layout: &dyn Layout, name: &str, kind: EntityType) -> Self {
        let safe = name.replace(|c: char| "/\\:*?\"<>|#".contains(c), "-");
        let path = layout.entity_page(kind, safe.trim_matches(['.', ' ']));
        Self {
            name: name.to_owned(),
            kind,
            aliases: Vec::new(),
            document: Document::missing(&path, layout.place(&path)),
            topics: Vec::new(),
            read: Vec::new(),
        }
    }

    /// Whether it can be written: its name is fit for a file, and is not that of a list of pages.
    pub fn has_a_fit_name(&self) -> bool {
        const MAX_NAME_BYTES: usize = 120;
        self.name.contains(char::is_alphanumeric)
            && self.name.len() <= MAX_NAME_BYTES
            && !secrets::has_secret(&self.name)
            && matches!(self.document.place, Place::Entity(_))
    }

    pub fn has_name(&self, name: &str) -> bool {
        let name = fold(name);
        self.names().any(|own| own == name)
    }

    /// Its aliases and its name, as they are written.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.aliases.iter().chain([&self.name]).map(String::as_str)
    }

    /// Those and its file's name, folded.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.spellings().chain([self.document.path.stem()]).map(fold)
    }

    pub fn is_named_in(&self, folded: &str) -> bool {
        self.names().any(|name| find_word(folded, &name).is_some())
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fragment> {
        self.document.prose().filter(|line| is_a_fact(line))
    }

    /// A project is active unless its page has a status that says otherwise.
    pub fn is_active_project(&self) -> bool {
        crate::text::pattern!(
            OVER = r"(?m)^\W*(?:status|状态)\W*:.*(?:done|complete|finished|closed|paused|on hold|archived|cancel|inactive|完成|结束|暂停|归档|取消|搁置)"
        );
        self.kind == EntityType::Project && !OVER.is_match(&fold(&self.document.text))
    }

    /// The step that adds a bullet to one of the page's sections.
    pub fn add(&self, section: &str, text: String, language: Language) -> Step {
        let existing = self.document.prose().find(|line| is_under(line, section)).map(|line| line.headings.to_vec());
        let headings = existing.unwrap_or_else(|| vec![phrase(language, section, &[])]);
        Step::Add { path: self.document.path.clone(), title: markdown::escape(&self.name), headings, text }
    }

    pub fn add_alias(&self, alias: &str, language: Language) -> Step {
        self.add("section-aliases", markdown::escape(alias), language)
    }

    /// A link to this page from a file, by way of the index's folder.
    fn link_from(&self, file: &WorkspacePath, index: &WorkspacePath) -> String {
        let own = &self.document.path;
        let target = file.way_to_folder_of(index) + &index.way_to_folder_of(own) + own.name();
        format!("[{}]({})", markdown::escape(&self.name), markdown::link_target(&target))
    }

    /// The steps that link this page with those that some new text names, and list it in the index.
    pub fn links(&self, layout: &dyn Layout, pages: &[Page], text: &str, language: Language) -> Vec<Step> {
        let index = layout.entity_index();
        let folded = fold(text);
        let mut steps = Vec::new();
        for other in pages.iter().filter(|other| {
            other.document.exists && other.document.path != self.document.path && other.is_named_in(&folded)
        }) {
            steps.push(self.add("section-related", other.link_from(&self.document.path, &index), language));
            steps.push(other.add("section-related", self.link_from(&other.document.path, &index), language));
        }
        steps.push(Step::Add {
            title: phrase(language, "entities", &[]),
            headings: vec![phrase(language, self.kind.plural(), &[])],
            text: self.link_from(&index, &index),
            path: index,
        });
        steps
    }
}

/// Obsidian's `aliases`, which is a list or one name.
fn aliases_in_front_matter(page: &Document) -> Vec<String> {
    let front: serde_yaml::Value =
        page.front_matter().and_then(|text| serde_yaml::from_str(text).ok()).unwrap_or_default();
    let given = &front["aliases"];
    let aliases = given.as_sequence().map_or(std::slice::from_ref(given), Vec::as_slice);
    aliases.iter().filter_map(|alias| alias.as_str()).map(str::to_owned).collect()
}

/// A fact as a page holds it: with its date, and the line or command that it came from.
pub fn sourced(fact: &str, date: Date, source: &str) -> String {
    format!("{} ({date}, `{}`)", one_line(fact).replace("<!--", "&lt;!--"), source.replace('`', "'"))
}

/// Those that are files, without what a model has read.
pub fn read_pages(workspace: &Workspace) -> Vec<Page> {
    if !workspace.exists(workspace.layout.pages_folder()) {
        return Vec::new();
    }
    let files = workspace.list().files.into_iter().filter(|file| matches!(file.place, Place::Entity(_)));
    files.filter_map(|file| Page::read(workspace.document(&file.path).ok()?)).collect()
}

/// The page with this title, or else with this alias.
pub fn page_named<'a>(pages: &'a [Page], name: &str) -> Option<&'a Page> {
    let name = fold(name.trim());
    let by_title = pages.iter().find(|page| fold(&page.name) == name);
    by_title.or_else(|| pages.iter().find(|page| page.names().any(|known| known == name)))
}

//! Entity pages: plain Markdown under reference/, read here and added to. docs/knowledge.md has the schema.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::tasks::{self, Task};
use crate::history::{Kind, Operation, Record, Writer};
use crate::problem::{nearest_hint, refused, usage};
use crate::recall::{Index, Line};
use crate::review::{self, Step, say};
use crate::site::Site;
use crate::text::terms::find_word;
use crate::text::{Language, fold, one_line};
use crate::workspace::{Citation, Document, Fragment, Shape, WorkspacePath, inline, secrets};

pub const INDEX_PAGE: &str = "reference/entities.md";
const MAX_NAME_BYTES: usize = 120;
const RECENT_MENTIONS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EntityType {
    #[value(alias = "people")]
    Person,
    #[value(alias = "projects")]
    Project,
    #[value(alias = "concepts")]
    Concept,
}

impl EntityType {
    const ALL: [Self; 3] = [Self::Person, Self::Project, Self::Concept];

    fn folder(self) -> &'static str {
        ["people", "projects", "concepts"][self as usize]
    }

    pub fn of(path: &WorkspacePath) -> Option<Self> {
        let folder = path.strip_prefix("reference/")?.split_once('/')?.0;
        let is_list = ["readme", "index", "_index"].contains(&path.stem().to_lowercase().as_str());
        Self::ALL.into_iter().find(|kind| kind.folder() == folder && !is_list)
    }
}

/// Whether a file is an entity page or their index, and so is derived from other lines.
pub fn is_derived(path: &WorkspacePath) -> bool {
    EntityType::of(path).is_some() || &**path == INDEX_PAGE
}

#[derive(Clone)]
pub struct Page {
    pub name: String,
    pub kind: EntityType,
    pub aliases: Vec<String>,
    pub document: Document,
}

fn is_under(fragment: &Fragment, key: &str) -> bool {
    [Language::English, Language::Simplified]
        .into_iter()
        .any(|language| fold(fragment.heading()) == fold(&say(language, key, &[])))
}

impl Page {
    pub fn read(document: Document) -> Option<Self> {
        let kind = EntityType::of(&document.path)?;
        let title = document.fragments.iter().find(|title| title.shape == Shape::Heading(1));
        let name = title.map_or_else(|| document.path.stem().to_owned(), |title| inline::unescape(&title.text));
        let front: serde_yaml::Value =
            document.front_matter().and_then(|text| serde_yaml::from_str(text).ok()).unwrap_or_default();
        let listed = front["aliases"]
            .as_sequence()
            .into_iter()
            .flatten()
            .chain([&front["aliases"]])
            .filter_map(|alias| alias.as_str());
        let bullets = document
            .prose()
            .filter(|alias| is_under(alias, "section-aliases"))
            .map(|alias| inline::unescape(&alias.text));
        let aliases = listed.map(str::to_owned).chain(bullets).map(|alias| secrets::mask(&alias)).collect();
        Some(Self { name: secrets::mask(&name), kind, aliases, document })
    }

    /// A page that does not exist yet. Its name cannot lead out of its folder.
    pub fn blank(name: &str, kind: EntityType) -> Self {
        let safe = name.replace(|c: char| "/\\:*?\"<>|#".contains(c), "-");
        let path: WorkspacePath = format!("reference/{}/{}.md", kind.folder(), safe.trim_matches(['.', ' '])).into();
        let mut document = Document::parse(&path, String::new());
        document.exists = false;
        Self { name: name.to_owned(), kind, aliases: Vec::new(), document }
    }

    /// Its name, its aliases and its file's name, folded.
    pub fn names(&self) -> impl Iterator<Item = String> {
        [self.name.as_str(), self.document.path.stem()]
            .into_iter()
            .chain(self.aliases.iter().map(String::as_str))
            .map(fold)
    }

    pub fn is_named_in(&self, folded: &str) -> bool {
        self.names().any(|name| find_word(folded, &name).is_some())
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fragment> {
        self.document.prose().filter(|fact| !is_under(fact, "section-aliases") && !is_under(fact, "section-related"))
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
        let headings = existing.unwrap_or_else(|| vec![say(language, section, &[])]);
        Step::Add { path: self.document.path.clone(), title: inline::escape(&self.name), headings, text }
    }

    /// A link to this page from a file that is `up` below reference/.
    fn link(&self, up: &str) -> String {
        let below = self.document.path.trim_start_matches("reference/");
        format!("[{}]({up}{})", inline::escape(&self.name), inline::link_target(below))
    }

    /// The steps that link this page with those that some new text names, and list it in the index.
    pub fn links(&self, pages: &[Page], text: &str, language: Language) -> Vec<Step> {
        let folded = fold(text);
        let others =
            pages.iter().filter(|other| other.document.path != self.document.path && other.is_named_in(&folded));
        let related = others.flat_map(|other| {
            [
                self.add("section-related", other.link("../"), language),
                other.add("section-related", self.link("../"), language),
            ]
        });
        let (title, headings) = (say(language, "entities", &[]), vec![say(language, self.kind.folder(), &[])]);
        related.chain([Step::Add { path: INDEX_PAGE.into(), title, headings, text: self.link("") }]).collect()
    }
}

/// A fact as a page holds it: with its date, and the line or command that it came from.
pub fn sourced(fact: &str, date: Date, source: &str) -> String {
    format!("{} ({date}, `{}`)", one_line(fact).replace("<!--", "&lt;!--"), source.replace('`', "'"))
}

pub fn pages(site: &Site) -> Vec<Page> {
    if !site.workspace.root.join("reference").exists() {
        return Vec::new();
    }
    let listing = site.workspace.list();
    let paths = listing.files.iter().map(|file| &file.path).filter(|path| EntityType::of(path).is_some());
    paths.filter_map(|path| Page::read(site.workspace.document(path).ok()?)).collect()
}

pub fn named<'a>(pages: &'a [Page], name: &str) -> Option<&'a Page> {
    let name = fold(name.trim());
    pages
        .iter()
        .find(|page| fold(&page.name) == name)
        .or_else(|| pages.iter().find(|page| page.names().any(|known| known == name)))
}

pub struct Addition<'a> {
    pub name: &'a str,
    pub kind: EntityType,
    pub aliases: &'a [String],
    /// Each `key=value`.
    pub facts: &'a [String],
}

/// The configured language, else that of the index page, else that of the reports, else that of the addition.
fn language_of_pages(site: &Site, addition: &Addition) -> Result<Language> {
    let index = site.workspace.document(&INDEX_PAGE.into()).ok();
    let of_index = index.and_then(|index| Some(Language::of([index.fragments.first()?.plain.as_str()])));
    let of_addition = || Language::of([addition.name].into_iter().chain(addition.facts.iter().map(String::as_str)));
    Ok(site.config.language.or(of_index).or(site.store()?.get("review", "language")?).unwrap_or_else(of_addition))
}

/// Makes a page, or adds to the one that has this name. Returns its path, and the operation unless nothing was new.
pub fn add(writer: &Writer, addition: &Addition) -> Result<(WorkspacePath, Option<Record>)> {
    let (site, name) = (writer.site, one_line(addition.name));
    if !name.contains(char::is_alphanumeric) || name.len() > MAX_NAME_BYTES || secrets::has_secret(&name) {
        return Err(usage(
            "that name cannot be a page's",
            "Give a name with a letter or digit, no secret, and at most 120 bytes.",
        ));
    }
    let pages = pages(site);
    let language = language_of_pages(site, addition)?;
    let page = named(&pages, &name).cloned().unwrap_or_else(|| Page::blank(&name, addition.kind));
    if EntityType::of(&page.document.path).is_none() {
        return Err(usage(format!("`{name}` is the name of a list of pages"), "Choose another name."));
    }
    let mut steps = Vec::new();
    for fact in addition.facts {
        let parts = fact
            .split_once(['=', '＝'])
            .map(|(key, value)| (one_line(key), one_line(value)))
            .filter(|(key, value)| !key.is_empty() && !value.is_empty());
        let (key, value) = parts
            .ok_or_else(|| usage("a fact is not in the form key=value", "Write it like --facts role=designer."))?;
        let text = sourced(&format!("{key}: {value}"), site.today(), "entity add");
        match page.facts().find(|known| fold(&known.plain).starts_with(&fold(&format!("{key}: ")))) {
            Some(known) if inline::without_source(&known.text) == inline::without_source(&text) => {}
            Some(known) => steps.push(Step::Rewrite { entry: review::Entry::of(known), text, date: None }),
            None => steps.push(page.add("section-fact", text, language)),
        }
    }
    for alias in addition.aliases.iter().map(|alias| one_line(alias)).filter(|alias| !alias.is_empty()) {
        match named(&pages, &alias) {
            Some(other) if other.document.path != page.document.path => {
                return Err(refused(
                    format!("`{alias}` already names {}", other.document.path),
                    "Choose another alias. reflect offers to merge pages that are one thing.",
                ));
            }
            Some(_) => {}
            None => steps.push(page.add("section-aliases", inline::escape(&alias), language)),
        }
    }
    if steps.is_empty() && page.document.exists {
        return Ok((page.document.path, None));
    }
    steps.insert(0, Step::Start { path: page.document.path.clone(), title: inline::escape(&name) });
    steps.extend(page.links(&pages, &addition.facts.join("\n"), language));
    let plan = |id: &str| {
        Ok(Operation::new(
            Kind::Entity,
            format!("wrote {}", page.document.path),
            review::edits(site, &steps, "entity add", id)?,
        ))
    };
    let record = writer.commit(plan, |_| Ok(()))?;
    Ok((page.document.path, Some(record)))
}

#[derive(Serialize)]
pub struct Profile {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: EntityType,
    pub path: WorkspacePath,
    pub aliases: Vec<String>,
    pub facts: Vec<Citation>,
    /// Newest first.
    pub mentions: Vec<Line>,
    pub tasks: Vec<Task>,
}

/// The lines outside the entity pages that name an entity, newest first.
pub fn mentions(index: &Index, page: &Page) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for name in page.names().collect::<std::collections::BTreeSet<String>>() {
        lines.extend(index.naming(&name)?.into_iter().filter(|line| !is_derived(&line.citation.path)));
    }
    lines.sort_by_key(|line| std::cmp::Reverse((line.date, line.id)));
    lines.dedup_by_key(|line| line.id);
    Ok(lines)
}

pub fn get(site: &Site, name: &str) -> Result<Profile> {
    let pages = pages(site);
    let page = named(&pages, name).ok_or_else(|| {
        let known = pages.iter().flat_map(|page| [&page.name].into_iter().chain(&page.aliases)).map(String::as_str);
        refused(
            format!("no entity is called `{name}`"),
            nearest_hint(name, known, "`memsleep entity add NAME` makes a page."),
        )
    })?;
    Index::with(site, |index| {
        let mut tasks = tasks::ledger(site, index, &pages)?.tasks;
        tasks.retain(|task| page.is_named_in(&fold(&task.citation.text)) || task.citation.path == page.document.path);
        Ok(Profile {
            name: page.name.clone(),
            kind: page.kind,
            path: page.document.path.clone(),
            aliases: page.aliases.clone(),
            facts: page.facts().map(Fragment::citation).collect(),
            mentions: mentions(index, page)?.into_iter().take(RECENT_MENTIONS).collect(),
            tasks,
        })
    })
}

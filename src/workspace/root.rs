//! A workspace's root, and the guard that keeps every path inside it.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::layout::{Layout, LoadLimit, Place, STATE_FOLDER, is_user_file};
use crate::base::{WorkspacePath, refused, usage};
use crate::config::{Config, LayoutName, PathPattern, Reflect, RoleOverrides};
use crate::text::{key_of, short_id};

/// In the state folder: the name of the layout that `auto` found.
const KEPT_LAYOUT: &str = "layout";
/// In a configured state folder: the root of its workspace, for finding the folder before its store is open.
const KEPT_OWNER: &str = "workspace";

#[derive(Clone, Debug)]
pub struct Workspace {
    /// Absolute, with no symlink in it.
    pub root: PathBuf,
    pub state_dir: PathBuf,
    pub layout: &'static dyn Layout,
    pub(super) role_overrides: RoleOverrides,
    /// The files in which nothing counts as outside text.
    vouched_for: Vec<PathPattern>,
    /// Paths that may be symlinks to somewhere outside the root.
    named_links: Vec<String>,
    /// The folder of the code that the memory is about.
    pub project: Option<PathBuf>,
    /// Files outside the root that are read as if they were in it, and where they are.
    pub(super) guests: Vec<(WorkspacePath, PathBuf)>,
    budgets: Reflect,
}

/// A name that differs for each workspace, and that a person can tell from the others.
pub fn short_name_of(root: &Path) -> String {
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    let readable: String = folder.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    format!("{readable}-{}", short_id(key_of([&*root.to_string_lossy()]), 6)).trim_start_matches('-').to_owned()
}

/// A configured state folder stays with the workspace that first used it. Each other of `workspaces` has its own inside it.
fn state_dir_of(root: &Path, config: &Config) -> PathBuf {
    let Some(shared) = &config.state_dir else { return root.join(STATE_FOLDER) };
    let is_root = |named: &PathBuf| named.canonicalize().is_ok_and(|named| named == root);
    let kept = std::fs::read_to_string(shared.join(KEPT_OWNER)).ok().map(PathBuf::from);
    let is_its_owner = kept.as_ref().or(config.all_workspaces().next()).is_some_and(is_root);
    let own = shared.join("workspaces").join(short_name_of(root));
    if own.exists() || (config.workspaces.iter().any(is_root) && !is_its_owner) { own } else { shared.clone() }
}

fn kept_layout(state_dir: &Path) -> Option<LayoutName> {
    serde_yaml::from_slice(&std::fs::read(state_dir.join(KEPT_LAYOUT)).ok()?).ok()
}

impl Workspace {
    /// The layout is the configured one, else the one that was kept, else `expected`, which may be `auto` too.
    pub fn open(root: &Path, expected: LayoutName, config: &Config) -> Result<Self> {
        let hint = "Pass the folder that holds MEMORY.md with -w, or make one with `memsleep init`.";
        let root = root
            .canonicalize()
            .map_err(|error| usage(format!("cannot open the workspace {}: {error}", root.display()), hint))?;
        if !root.is_dir() {
            return Err(usage(format!("the workspace {} is not a folder", root.display()), hint));
        }
        let state_dir = state_dir_of(&root, config);
        let layout = match config.layout {
            LayoutName::Auto => kept_layout(&state_dir).unwrap_or(expected).layout_of(&root),
            configured => configured.layout_of(&root),
        };
        let mut named_links: Vec<String> = layout.trusted_links().iter().map(|path| path.to_string()).collect();
        named_links.extend(config.follow_links.iter().map(|path| path.trim_end_matches('/').to_owned()));
        let project = layout.project_of(&root);
        Ok(Self {
            state_dir: if layout.is_read_only() { root.with_file_name(STATE_FOLDER) } else { state_dir },
            guests: project.iter().flat_map(|project| layout.instructions_in(project, &root)).collect(),
            project,
            root,
            layout,
            role_overrides: RoleOverrides::new(&config.roles)?,
            vouched_for: config
                .trust
                .iter()
                .map(|pattern| PathPattern::new("trust", pattern))
                .collect::<Result<_>>()?,
            named_links,
            budgets: config.reflect.clone(),
        })
    }

    /// Keeps the layout once there is a main file to tell it by, so that a new file or folder cannot change it.
    pub fn keep_layout(&self) -> std::io::Result<()> {
        let is_told = self.exists(&self.core_path()) || self.layout.name() == LayoutName::Repository;
        if kept_layout(&self.state_dir).is_some() || !is_told {
            return Ok(());
        }
        std::fs::write(self.state_dir.join(KEPT_LAYOUT), format!("{}\n", self.layout.name()))
    }

    pub fn keep_state_dir(&self) -> std::io::Result<()> {
        let file = self.state_dir.join(KEPT_OWNER);
        let root = self.root.as_os_str().as_encoded_bytes();
        if std::fs::read(&file).is_ok_and(|kept| kept == root) { Ok(()) } else { std::fs::write(file, root) }
    }

    /// The agent's limit for a core file, or the budget that the configuration gives it instead.
    pub fn load_limit(&self, path: &WorkspacePath) -> LoadLimit {
        let Reflect { max_lines, max_chars, max_user_chars, .. } = self.budgets;
        let own = self.layout.load_limit(&self.root, path);
        if self.place_of(path) == Place::Instructions {
            return own;
        }
        let cuts_lines = own.cuts_lines || max_lines != Reflect::default().max_lines;
        let own = LoadLimit { max_lines: max_lines as usize, cuts_lines, ..own };
        // `init` spells the default out in every configuration, so that value is no choice of the user's.
        let chosen = Some(max_chars).filter(|chars| *chars != Reflect::default().max_chars);
        match if is_user_file(path.name()) { max_user_chars } else { chosen } {
            Some(chars) => LoadLimit { max_chars: chars as usize, ..own },
            None => own,
        }
    }

    pub fn is_vouched_for(&self, path: &WorkspacePath) -> bool {
        self.vouched_for.iter().any(|pattern| pattern.covers(path))
    }

    pub fn place_of(&self, path: &WorkspacePath) -> Place {
        self.layout.place(path)
    }

    /// MEMORY.md, spelled as this workspace spells it.
    pub fn core_path(&self) -> WorkspacePath {
        let usual = WorkspacePath::from(self.layout.core_name());
        let folder = usual.strip_suffix(usual.name()).unwrap_or_default();
        let entries = std::fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let spelled = names.filter(|name| name.eq_ignore_ascii_case(usual.name())).min();
        spelled.map_or_else(|| usual.clone(), |name| format!("{folder}{name}").into())
    }

    /// Where a path is if it names a guest.
    pub fn place_of_guest(&self, path: &str) -> Option<&Path> {
        self.guests.iter().find(|(name, _)| **name == *path).map(|(_, place)| place.as_path())
    }

    /// The path of a file from the top of the project, if it is in there.
    pub fn path_in_project(&self, path: &str) -> Option<WorkspacePath> {
        Some(self.resolve(path).ok()?.strip_prefix(self.project.as_ref()?).ok()?.to_str()?.into())
    }

    /// Whether a path leads to something.
    pub fn exists(&self, path: &str) -> bool {
        self.place_of_guest(path).is_some() || self.root.join(path).exists()
    }

    /// Whether a name is taken, if only by a broken symlink.
    pub fn is_taken(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The real places outside the root that named links lead to.
    pub fn linked_places(&self) -> Vec<PathBuf> {
        let places = self.named_links.iter().filter_map(|path| self.root.join(path).canonicalize().ok());
        places.filter(|place| !place.starts_with(&self.root)).collect()
    }

    pub(super) fn may_enter(&self, real: &Path) -> bool {
        real.starts_with(&self.root) || self.linked_places().iter().any(|place| real.starts_with(place))
    }

    /// Where a path really is, with symlinks followed. It need not exist, but it must stay inside the workspace.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let outside = || {
            refused(
                format!("{path} leads outside the workspace"),
                "If that symlink is yours, list it under `follow_links` in the configuration.",
            )
        };
        if let Some(place) = self.place_of_guest(path) {
            return Ok(place.to_owned());
        }
        let mut real = self.root.clone();
        for part in Path::new(path).components() {
            let Component::Normal(name) = part else { return Err(outside()) };
            real.push(name);
            if real.is_symlink() {
                real = real.canonicalize().map_err(|error| {
                    refused(format!("{path} is behind a broken symlink: {error}"), "Mend or remove the link.")
                })?;
            }
        }
        if self.may_enter(&real) { Ok(real) } else { Err(outside()) }
    }

    /// Refuses a file that its owner has made read-only.
    pub fn check_writable(&self, path: &str) -> Result<()> {
        if self.resolve(path)?.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(refused(format!("{path} is read-only"), "Make it writable if memsleep may change it."));
        }
        Ok(())
    }

    /// A path as a person typed it: absolute, or relative to the root.
    pub fn relative(&self, typed: &str) -> WorkspacePath {
        let inside = Path::new(typed).strip_prefix(&self.root).ok().and_then(Path::to_str).unwrap_or(typed);
        WorkspacePath::from("").follow(inside).unwrap_or_else(|| typed.into())
    }
}

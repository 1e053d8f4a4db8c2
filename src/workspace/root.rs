//! A workspace's root, and the guard that keeps every path inside it.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::config::Config;
use crate::layout::{Layout, Place, RoleOverrides, STATE_FOLDER, WorkspacePath};
use crate::problem::{refused, usage};

#[derive(Clone, Debug)]
pub struct Workspace {
    /// Absolute, with no symlink in it.
    pub root: PathBuf,
    pub state_dir: PathBuf,
    pub layout: &'static dyn Layout,
    pub(super) role_overrides: RoleOverrides,
    /// Paths that may be symlinks to somewhere outside the root.
    named_links: Vec<String>,
}

impl Workspace {
    pub fn open(root: &Path, layout: &'static dyn Layout, config: &Config) -> Result<Self> {
        let hint = "Pass the folder that holds MEMORY.md with -w, or make one with `memsleep init`.";
        let root = root
            .canonicalize()
            .map_err(|error| usage(format!("cannot open the workspace {}: {error}", root.display()), hint))?;
        if !root.is_dir() {
            return Err(usage(format!("the workspace {} is not a folder", root.display()), hint));
        }
        let mut named_links: Vec<String> = layout.trusted_links().iter().map(|path| path.to_string()).collect();
        named_links.extend(config.follow_links.iter().map(|path| path.trim_end_matches('/').to_owned()));
        Ok(Self {
            state_dir: config.state_dir.clone().unwrap_or_else(|| root.join(STATE_FOLDER)),
            root,
            layout,
            role_overrides: RoleOverrides::new(&config.roles)?,
            named_links,
        })
    }

    pub fn place_of(&self, path: &WorkspacePath) -> Place {
        self.layout.place(path)
    }

    /// MEMORY.md, spelled as this workspace spells it.
    pub fn core_path(&self) -> WorkspacePath {
        let usual = self.layout.core_name();
        let entries = std::fs::read_dir(&self.root).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.eq_ignore_ascii_case(usual)).min().map_or(usual.into(), Into::into)
    }

    /// Whether a path leads to something.
    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).exists()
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

//! One request: its workspaces as they are now, its address and its language.

use std::fmt::Display;

use anyhow::Result;
use jiff::Timestamp;

use super::address::{Address, View};
use crate::app::App;
use crate::base::refused;
use crate::text::{Language, phrase};
use crate::workspace::short_name_of;

pub struct Visit {
    pub apps: Vec<App>,
    /// Which of them the address names.
    pub here: usize,
    pub address: Address,
    pub language: Language,
}

impl Visit {
    /// The language is the address's, else the configuration's, else the browser's, else that of the reports.
    pub fn new(apps: Vec<App>, address: Address, of_browser: Option<Language>) -> Result<Self> {
        let here = address.params.w.as_deref().map_or(Ok(0), |name| position_of(&apps, name))?;
        let chosen = address.params.lang.or(apps[here].config.language).or(of_browser);
        let language = chosen.unwrap_or_else(|| apps[here].report_language().unwrap_or_default());
        Ok(Self { apps, here, address, language })
    }

    pub fn app(&self) -> &App {
        &self.apps[self.here]
    }

    pub fn app_named(&self, name: &str) -> Result<&App> {
        Ok(&self.apps[position_of(&self.apps, name)?])
    }

    pub fn name_of(&self, workspace: usize) -> String {
        short_name_of(&self.apps[workspace].workspace.root)
    }

    /// As much of the end of a workspace's path as tells it from the others.
    pub fn title_of(&self, workspace: usize) -> String {
        let end_of = |app: &App, parts: usize| {
            let all: Vec<_> = app.workspace.root.iter().map(|part| part.to_string_lossy().into_owned()).collect();
            all[all.len().saturating_sub(parts)..].join("/")
        };
        let own = &self.apps[workspace];
        let tells =
            |parts: &usize| self.apps.iter().filter(|app| end_of(app, *parts) == end_of(own, *parts)).count() == 1;
        end_of(own, (1..8).find(tells).unwrap_or(8))
    }

    pub fn link_in(&self, workspace: usize, view: View) -> Address {
        self.address.to(view).with(|params| params.w = (workspace > 0).then(|| self.name_of(workspace)))
    }

    pub fn link(&self, view: View) -> Address {
        self.address.to(view)
    }

    /// One of the page's own phrases.
    pub fn say(&self, key: impl Display) -> String {
        self.fill(key, &[])
    }

    pub fn fill(&self, key: impl Display, values: &[&dyn Display]) -> String {
        phrase(self.language, &format!("ui-{key}"), values)
    }

    /// A phrase that the reports have too.
    pub fn term(&self, key: impl Display) -> String {
        phrase(self.language, &key.to_string(), &[])
    }

    pub fn time(&self, at: Timestamp) -> String {
        self.app().clock.zone().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
    }
}

fn position_of(apps: &[App], name: &str) -> Result<usize> {
    let found = apps.iter().position(|app| short_name_of(&app.workspace.root) == name);
    found.ok_or_else(|| refused("that workspace is no longer there", "Open the inbox again."))
}

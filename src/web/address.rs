//! Where a visitor is. All views stand side by side under the token, so no link has to name it.

use serde::{Deserialize, Serialize};

use crate::api::inbox::Tray;
use crate::text::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Inbox,
    Tidy,
    Memory,
    Timeline,
    Operation,
    Rollback,
    Search,
    People,
    Entity,
    Tasks,
    Health,
    Doctor,
}

crate::text::display_as_serialized!(View);

impl View {
    pub const MENU: [Self; 7] =
        [Self::Inbox, Self::Memory, Self::Timeline, Self::Search, Self::People, Self::Tasks, Self::Health];

    /// The one in the menu that it belongs to.
    pub fn in_menu(self) -> Self {
        match self {
            Self::Tidy => Self::Inbox,
            Self::Operation | Self::Rollback => Self::Timeline,
            Self::Entity => Self::People,
            Self::Doctor => Self::Health,
            view => view,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Params {
    /// A workspace's short name.
    pub w: Option<String>,
    pub lang: Option<Language>,
    pub tray: Option<Tray>,
    /// Where a long list starts.
    pub from: Option<usize>,
    pub path: Option<String>,
    /// A search, or a name.
    pub q: Option<String>,
    /// A time, or an operation.
    pub at: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Address {
    pub view: View,
    pub params: Params,
}

impl Address {
    /// Another view of the same workspace, in the same language.
    pub fn to(&self, view: View) -> Self {
        Self { view, params: Params { w: self.params.w.clone(), lang: self.params.lang, ..Params::default() } }
    }

    pub fn with(&self, change: impl FnOnce(&mut Params)) -> Self {
        let mut changed = self.clone();
        change(&mut changed.params);
        changed
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let query = serde_urlencoded::to_string(&self.params).map_err(|_| std::fmt::Error)?;
        write!(f, "{}{}{query}", self.view, if query.is_empty() { "" } else { "?" })
    }
}

//! Which files an agent keeps, what each is for, and where new text goes. No other code names a path.

mod contract;
mod openclaw;
mod path;
mod place;
mod role;

pub use contract::{
    Layout, POLICY_FILE, PREVIEW_FILE, REPORTS_FOLDER, REPORTS_INDEX, STATE_FOLDER, is_file_title, is_markdown,
};
pub use openclaw::OpenClaw;
pub use path::WorkspacePath;
pub use place::{EntityType, Place};
pub use role::{Role, RoleOverrides};

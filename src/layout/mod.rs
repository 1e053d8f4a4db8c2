//! Which files an agent keeps, what each is for, and where new text goes. No other code names a path.

mod choosing;
mod claude_code;
mod contract;
mod hermes;
mod limit;
mod name;
mod nanobot;
mod openclaw;
mod path;
mod place;
mod plain;
mod role;
mod usual;

pub use choosing::is_a_workspace;
pub use claude_code::ClaudeCode;
pub use contract::{
    CoreForm, Layout, POLICY_FILE, PREVIEW_FILE, REPORTS_FOLDER, REPORTS_INDEX, STATE_FOLDER, is_file_title,
    is_markdown,
};
pub use limit::LoadLimit;
pub use name::LayoutName;
pub use openclaw::OpenClaw;
pub use path::WorkspacePath;
pub use place::{EntityType, Place};
pub use role::{PathPattern, Role, RoleOverrides};
pub use usual::{houses_an_agent, is_user_file};

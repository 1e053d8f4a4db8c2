//! Which files an agent keeps, what each is for, and where new text goes. No other code names a path.

mod claude_code;
mod codex;
mod contract;
mod detection;
mod hermes;
mod instruction_files;
mod limit;
mod nanobot;
mod openclaw;
mod place;
mod plain;
mod repository;
mod usual;

pub use claude_code::ClaudeCode;
pub use codex::Codex;
pub use contract::{
    CoreForm, Layout, POLICY_FILE, PREVIEW_FILE, REPORTS_INDEX, STATE_FOLDER, is_file_title, is_markdown,
};
pub use detection::is_a_workspace;
pub use limit::LoadLimit;
pub use openclaw::OpenClaw;
pub use place::{EntityType, Place};
pub use repository::Repository;
pub use usual::{houses_an_agent, is_package_folder, is_user_file};

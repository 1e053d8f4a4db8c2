//! The embedder, in process, and the client for a chat endpoint.

mod chat;
mod download;
pub mod files;
pub mod memory;
pub mod prompts;
mod reply;

#[cfg(feature = "local-models")]
mod local;
#[cfg(not(feature = "local-models"))]
#[path = "absent.rs"]
mod local;

use anyhow::Result;

use crate::problem::refused;
use crate::site::Site;
pub use chat::{Chat, Usage, estimate_tokens};
pub use files::{EMBEDDER, Fetch, Model};
pub use local::Embedder;

/// The embedder, if its files and enough memory are there. The error says what is lacking.
pub fn embedder(site: &Site, fetch: Fetch) -> Result<Embedder> {
    Embedder::load(&ready(site, &EMBEDDER, fetch)?)
}

/// The folder of a model that this machine can run now.
pub fn ready(site: &Site, model: &Model, fetch: Fetch) -> Result<std::path::PathBuf> {
    if cfg!(not(feature = "local-models")) {
        return Err(refused("this build has no local models", "Install the default build, or set `engine: rules`."));
    }
    let (needed, spare) = (model.memory_mib, u64::from(site.config.models.spare_mib));
    if let Some(free) = memory::available_mib().filter(|free| *free < needed + spare) {
        return Err(refused(
            format!("{free} MiB of memory is available, and the models need {needed} MiB plus {spare} MiB to spare"),
            "Free some memory, or set `llm.base_url`.",
        ));
    }
    files::obtain(site, model, fetch)
}

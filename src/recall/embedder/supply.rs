//! Finds the embedder on this machine, or fetches it.

use std::path::PathBuf;

use anyhow::Result;

use super::catalogue::{EMBEDDER, EMBEDDER_MB, Model, ModelFile};
use super::download;
use super::local::Embedder;
use crate::base::{ShowProgress, refused};
use crate::config::Models;

const HUB: &str = "https://huggingface.co";

/// What the environment says about downloads.
#[derive(Clone, Debug, Default)]
pub struct Host {
    pub cache_dir: Option<PathBuf>,
    pub hub: Option<String>,
    /// Where other programs keep what they have fetched from the hub.
    pub hub_cache: Option<PathBuf>,
    pub is_offline: bool,
}

/// Whether the caller can wait for a download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetch {
    IfMissing,
    Never,
}

pub struct ModelSupply<'a> {
    pub config: &'a Models,
    pub host: &'a Host,
    pub progress: &'a ShowProgress,
}

impl ModelSupply<'_> {
    pub fn embedder(&self, fetch: Fetch) -> Result<Embedder> {
        let kept_as = self.host.cache_dir.as_ref().map(|cache| cache.join("prepared").join(EMBEDDER.revision));
        Embedder::load(&self.embedder_folder(fetch)?, kept_as.as_deref())
    }

    /// The embedder's folder, if this machine can run it now. The error says what is lacking.
    pub fn embedder_folder(&self, fetch: Fetch) -> Result<PathBuf> {
        if cfg!(not(feature = "local-models")) {
            return Err(refused(
                "this build has no local models",
                "Install the default build, or set `engine: rules`.",
            ));
        }
        self.obtain(&EMBEDDER, fetch)
    }

    pub fn has_yet_to_download(&self) -> bool {
        cfg!(feature = "local-models") && self.may_download() && self.embedder_folder(Fetch::Never).is_err()
    }

    fn may_download(&self) -> bool {
        self.config.download && !self.host.is_offline
    }

    /// Where a model is or will be. A copy may have kept the folder of its publisher.
    fn folder_of(&self, model: &Model) -> Result<PathBuf> {
        let in_cache = self.host.cache_dir.as_ref().map(|cache| cache.join("models"));
        let Some(root) = self.config.dir.clone().or(in_cache) else {
            return Err(refused("there is no folder for the models", "Set `models.dir`, or HOME."));
        };
        let nested = root.join(model.repo);
        Ok(if nested.is_dir() { nested } else { root.join(model.name()) })
    }

    /// A whole copy that another program has fetched.
    fn in_hub_cache(&self, model: &Model) -> Option<PathBuf> {
        let name = format!("models--{}", model.repo.replace('/', "--"));
        let snapshots = self.host.hub_cache.as_ref()?.join(name).join("snapshots").read_dir().ok()?;
        snapshots.flatten().map(|snapshot| snapshot.path()).find(|folder| model.is_in(folder))
    }

    fn obtain(&self, model: &Model, fetch: Fetch) -> Result<PathBuf> {
        let folder = self.folder_of(model)?;
        if !model.is_in(&folder)
            && let Some(fetched) = self.in_hub_cache(model)
        {
            return Ok(fetched);
        }
        let missing: Vec<&ModelFile> = model.files.iter().filter(|file| !file.is_in(&folder)).collect();
        let Some(first) = missing.first() else { return Ok(folder) };
        let lack = format!("{} is missing or incomplete", folder.join(first.name).display());
        if !self.may_download() {
            let hint = format!("Downloads are off, so copy it there from {}, or allow `models.download`.", model.repo);
            return Err(refused(lack, hint));
        }
        if fetch == Fetch::Never {
            return Err(refused(lack, format!("`memsleep index` downloads the embedder, which has {EMBEDDER_MB} MB.")));
        }
        tracing::info!(
            "Downloading the embedder, {EMBEDDER_MB} MB, once, to {}. If you stop it, it resumes next time. \
            `models: {{download: false}}` in the configuration does without it.",
            folder.display()
        );
        let hub = self.config.mirror.as_deref().or(self.host.hub.as_deref()).unwrap_or(HUB);
        for file in missing {
            download::fetch(hub.trim_end_matches('/'), model, file, &folder, self.progress)?;
        }
        Ok(folder)
    }
}

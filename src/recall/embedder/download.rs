//! Downloads one pinned model file. It resumes and retries, and it checks the hash before the file gets its name.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::StatusCode;
use sha2::{Digest, Sha256};

use super::catalogue::{Model, ModelFile};
use crate::base::{ShowProgress, network, refused};
use crate::history::disk;
use crate::text::hex;

const SPARE_BYTES: u64 = 256 << 20;
/// The waits after tries in a row that got no further.
const RETRY_SECONDS: [u64; 3] = [1, 2, 4];

pub fn fetch(hub: &str, model: &Model, file: &ModelFile, folder: &Path, progress: &ShowProgress) -> Result<()> {
    let draft = folder.join(format!("{}.part", file.name));
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut part = std::fs::File::options().create(true).read(true).append(true).open(&draft)?;
    // Another process may be fetching the same file.
    part.lock()?;
    if file.is_in(folder) {
        return Ok(());
    }
    check_space(folder, file.bytes.saturating_sub(part.metadata()?.len()) + SPARE_BYTES)?;
    let url = format!("{hub}/{}/resolve/{}/{}", model.repo, model.revision, file.name);
    let report =
        |done: u64| progress(&format!("Downloading {}, MB", model.name()), done / 1_000_000, file.bytes / 1_000_000);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(receive_with_retries(&url, &mut part, file.bytes, &report)).map_err(|error| {
        let hint = "Check the network, or set `models.mirror` or `models.dir`. The next run resumes the download.";
        refused(format!("cannot download {} from {hub}: {}", model.name(), error.root_cause()), hint)
    })?;
    if hash_of(&mut part)? != file.sha256 {
        part.set_len(0)?;
        return Err(refused(
            format!("{url} does not have the pinned hash"),
            "Try again, or use another `models.mirror`.",
        ));
    }
    disk::sync(&part)?;
    Ok(std::fs::rename(draft, folder.join(file.name))?)
}

fn check_space(folder: &Path, needed: u64) -> Result<()> {
    let disk = rustix::fs::statvfs(folder)?;
    let free = disk.f_bavail * disk.f_frsize;
    if free < needed {
        let message =
            format!("{} has {} MiB free, and the download needs {}", folder.display(), free >> 20, needed >> 20);
        return Err(refused(message, "Free some disk space, or point `models.dir` at another disk."));
    }
    Ok(())
}

async fn receive_with_retries(url: &str, part: &mut std::fs::File, total: u64, report: &impl Fn(u64)) -> Result<()> {
    let (mut furthest, mut waits) = (part.metadata()?.len(), RETRY_SECONDS.iter());
    loop {
        let Err(error) = receive(url, part, total, report).await else { return Ok(()) };
        if part.metadata()?.len() > furthest {
            (furthest, waits) = (part.metadata()?.len(), RETRY_SECONDS.iter());
        }
        let Some(seconds) = waits.next().filter(|_| may_pass(&error)) else { return Err(error) };
        tracing::warn!("the download broke off ({}), and goes on in {seconds} s", error.root_cause());
        tokio::time::sleep(Duration::from_secs(*seconds)).await;
    }
}

/// A full disk and a missing file stay as they are.
fn may_pass(error: &anyhow::Error) -> bool {
    let is_passing = |status: StatusCode| status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
    error.downcast_ref::<reqwest::Error>().is_some_and(|error| error.status().is_none_or(is_passing))
}

async fn receive(url: &str, part: &mut std::fs::File, total: u64, report: impl Fn(u64)) -> Result<()> {
    let mut done = part.metadata()?.len();
    if done >= total {
        return Ok(());
    }
    let client =
        network::client_for(url).connect_timeout(Duration::from_secs(15)).read_timeout(Duration::from_secs(120));
    let request = client.user_agent(concat!("memsleep/", env!("CARGO_PKG_VERSION"))).build()?.get(url);
    let request = if done > 0 { request.header("Range", format!("bytes={done}-")) } else { request };
    let mut response = request.send().await?.error_for_status()?;
    if response.status() != StatusCode::PARTIAL_CONTENT {
        part.set_len(0)?;
        done = 0;
    }
    while done < total
        && let Some(chunk) = response.chunk().await?
    {
        part.write_all(&chunk)?;
        done += chunk.len() as u64;
        report(done);
    }
    Ok(())
}

fn hash_of(file: &mut std::fs::File) -> Result<String> {
    file.rewind()?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 20];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

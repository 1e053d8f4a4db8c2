//! The Markdown files in suggestions/: a report for each run, and README.md with all that is open.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Book, item, language, say, ticks};
use crate::config::Job;
use crate::history::{Writer, disk};
use crate::site::Site;
use crate::text::encoding;
use crate::workspace::{WorkspacePath, split_lines};

pub const FOLDER: &str = "suggestions";
/// For each job.
const REPORTS_KEPT: usize = 30;
const INDEX: &str = "README.md";

pub fn report_path(site: &Site, job: Job) -> WorkspacePath {
    format!("{FOLDER}/{}-{job}.md", site.today()).into()
}

fn place(site: &Site, name: &str) -> Result<PathBuf> {
    Ok(site.workspace.resolve(FOLDER)?.join(name))
}

/// The text of one of our files, if it is there and readable.
pub(super) fn read(site: &Site, name: &str) -> Option<String> {
    let bytes = site.workspace.read(&format!("{FOLDER}/{name}")).ok()??;
    encoding::decode(&bytes)
        .map(|decoded| decoded.0)
        .inspect_err(|why| site.warn(format!("skipped {FOLDER}/{name}: {why}")))
        .ok()
}

pub(super) fn write(writer: &Writer, name: &str, text: &str) -> Result<()> {
    let place = place(writer.site, name)?;
    if std::fs::symlink_metadata(&place).is_ok_and(|file| file.is_file())
        && read(writer.site, name).as_deref() == Some(text)
    {
        return Ok(());
    }
    disk::write_whole(&place, text.as_bytes()).with_context(|| format!("cannot write {FOLDER}/{name}"))
}

/// The name and text of each file that may hold items.
pub(super) fn with_items(site: &Site) -> Vec<(String, String)> {
    let entries = place(site, "").ok().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.ends_with(".md") && (name == INDEX || crate::workspace::dates::starts_like_a_date(name)));
    names.sort();
    names.into_iter().filter_map(|name| read(site, &name).map(|text| (name, text))).collect()
}

pub fn write_report(writer: &Writer, job: Job, text: &str) -> Result<()> {
    // Somebody may have ticked a box in today's report while the job ran.
    ticks::apply(writer)?;
    write(writer, report_path(writer.site, job).name(), text)
}

/// Removes a job's older reports, unless an item in one is open. They are counted, not dated, so a wrong clock
/// removes no more.
pub fn prune(writer: &Writer, book: &Book, job: Job) -> Result<()> {
    let ending = format!("-{job}.md");
    let reports = with_items(writer.site).into_iter().rev().filter(|(name, _)| name.get(10..) == Some(&ending));
    for (name, text) in reports.skip(REPORTS_KEPT) {
        let mut items = text.lines().filter_map(|line| book.get(line.strip_prefix(item::START)?.split(' ').next()?));
        if !items.any(|item| item.is_open()) {
            disk::remove(&place(writer.site, &name)?)?;
        }
    }
    Ok(())
}

/// Rewrites the items in every report from the store, and README.md. A tick that is still to be applied stays.
pub fn refresh(writer: &Writer) -> Result<()> {
    let site = writer.site;
    let (book, language, files) = (Book::load(site)?, language(site)?, with_items(site));
    let mut blocks: HashMap<String, String> = HashMap::new();
    for (name, old) in files.iter().filter(|(name, _)| name != INDEX) {
        let ticked = ticks::waiting(site, old);
        let (mut new, mut lines) = (String::new(), split_lines(old));
        while let Some(line) = lines.next() {
            let known = line.strip_prefix(item::START).and_then(|rest| book.get(rest.split(' ').next()?));
            let known = known.filter(|known| !ticked.contains(&(known.id.clone(), known.round)));
            // A block whose end somebody removed is left as it is.
            let length = known.and_then(|_| {
                lines
                    .clone()
                    .take_while(|line| !line.starts_with(item::START))
                    .position(|line| line.trim_end() == item::END)
            });
            match known.zip(length) {
                Some((suggestion, length)) => {
                    new +=
                        blocks.entry(suggestion.id.clone()).or_insert_with(|| item::full(site, suggestion, language));
                    lines.nth(length);
                }
                None => new += line,
            }
        }
        // Somebody may have ticked a box since it was read.
        if new != *old && read(site, name).as_ref() == Some(old) {
            write(writer, name, &new)?;
        }
    }
    if files.is_empty() && book.open().is_empty() {
        return Ok(());
    }
    let open = book.open();
    let list: String = open.iter().map(|suggestion| item::brief(suggestion, language)).collect();
    let intro = if open.is_empty() { say(language, "nothing-open", &[]) } else { say(language, "index-intro", &[]) };
    let latest = |job: Job| {
        files.iter().rev().map(|file| &file.0).find(|name| name[10.min(name.len())..] == format!("-{job}.md"))
    };
    let reports: Vec<String> =
        Job::ALL.into_iter().filter_map(latest).map(|name| format!("[{name}]({name})")).collect();
    let text = format!("# {}\n\n{intro} {}\n\n{list}", say(language, "index", &[]), reports.join(" · "));
    write(writer, INDEX, &(text.trim_end().to_owned() + "\n"))
}

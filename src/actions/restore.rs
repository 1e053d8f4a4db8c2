//! Brings an archived note or entry back. It never overwrites.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::history::archive::{self, Stored};
use crate::history::{Edit, Kind, Operation, Record, Writer};
use crate::problem::{nearest_hint, refused};
use crate::site::Site;
use crate::workspace::{Document, Place, WorkspacePath};

/// `target` is PATH or PATH:LINE. A note may also be named by the path that it had.
pub fn restore(site: &Site, target: &str) -> Result<Record> {
    let (path, line) = target
        .rsplit_once(':')
        .and_then(|(path, line)| Some((path, Some(line.parse::<usize>().ok()?))))
        .unwrap_or((target, None));
    let (writer, typed, listing) = (Writer::take(site)?, site.workspace.relative(path), site.workspace.list());
    let archived = || {
        listing
            .files
            .iter()
            .map(|file| &file.path)
            .filter(|path| matches!(path.place(), Place::Archived(_) | Place::Retired))
    };
    let by_name = || {
        archived().find(|path| path.name() == typed.name() && (typed.place().day().is_some() || !typed.contains('/')))
    };
    // After a name clash, the note has another name in the archive.
    let moves = crate::history::back::moved_notes(site)?;
    let as_moved =
        || moves.iter().filter(|[from, _]| *from == typed).find_map(|[_, to]| archived().find(|path| *path == to));
    let path = archived().find(|path| **path == typed).or_else(as_moved).or_else(by_name).ok_or_else(|| {
        let hint = nearest_hint(&typed, archived().map(|path| &**path), "`memsleep recall` finds archived lines.");
        refused(format!("{typed} is not in the archive"), hint)
    })?;
    let plan = |_: &str| {
        let edits = if path.place().day().is_some() {
            note(site, path, moves.iter().find(|[_, to]| to == path).map(|[from, _]| from))?
        } else {
            entries(site, path, line)?
        };
        Ok(Operation::new(
            Kind::Restore,
            format!("restored {path}{}", line.map(|line| format!(":{line}")).unwrap_or_default()),
            edits,
        ))
    };
    let record = writer.commit(plan, |_| Ok(()))?;
    super::review::refresh(&writer);
    Ok(record)
}

fn note(site: &Site, path: &WorkspacePath, home: Option<&WorkspacePath>) -> Result<Vec<Edit>> {
    let home = home.cloned().unwrap_or_else(|| format!("memory/{}", path.name()).into());
    if site.workspace.root.join(&*home).symlink_metadata().is_ok() {
        return Err(refused(
            format!("{home} exists, and restore never overwrites"),
            "Rename one of the two notes, then try again.",
        ));
    }
    Ok(Edit::moving(path, &home, site.workspace.read(path)?.unwrap_or_default()).into())
}

fn entries(site: &Site, path: &WorkspacePath, line: Option<usize>) -> Result<Vec<Edit>> {
    let shelf = site.workspace.document(path)?;
    let mut chosen = archive::entries(&shelf);
    chosen.retain(|stored| line.is_none_or(|line| stored.block.contains(&line.wrapping_sub(1))));
    if chosen.is_empty() {
        let message = format!(
            "{path} has no entry that memsleep archived{}",
            line.map(|line| format!(" at line {line}")).unwrap_or_default()
        );
        return Err(refused(
            message,
            "Give a line under one of its `memsleep-archived` comments, or copy the text by hand.",
        ));
    }
    let mut homes: BTreeMap<&WorkspacePath, (Document, Document)> = BTreeMap::new();
    for stored in &chosen {
        let source = &stored.origin.source;
        // The agent can write to the archive, so a comment there may only name a memory file.
        if !site.workspace.holds_memory(source) {
            return Err(refused(
                format!("that entry names {source} as its home, which is not a memory file"),
                "Copy the text by hand.",
            ));
        }
        let (old, new) = homes
            .remove(source)
            .map_or_else(|| site.workspace.document(source).map(|home| (home.clone(), home)), Ok)?;
        homes.insert(source, (old, put_back(&new, stored, shelf.source(stored.lines.clone()))?));
    }
    let mut rest = shelf.splice_all(&chosen.iter().map(|stored| (stored.block.clone(), "")).collect::<Vec<_>>());
    rest.exists = !rest.text.trim().is_empty();
    Ok(homes.values().map(|(old, new)| Edit::between(old, new)).chain([Edit::between(&shelf, &rest)]).collect())
}

fn put_back(home: &Document, stored: &Stored, text: &str) -> Result<Document> {
    let origin = &stored.origin;
    let lines = |text: &str| format!("\n{}\n", text.replace('\r', "").trim_end());
    if lines(&home.text).contains(&lines(text)) {
        return Err(refused(format!("{} has that entry already", home.path), "Nothing was changed."));
    }
    let siblings = || home.fragments.iter().filter(|line| *line.headings == *origin.headings);
    let parent = siblings().find(|line| origin.parent.as_ref() == Some(&line.plain));
    let last_row = siblings().rfind(|line| line.columns.is_some() && text.starts_with('|'));
    Ok(match parent.or(last_row) {
        // Other tools cite a note's line numbers, so nothing is inserted above its end.
        _ if home.place().day().is_some() || !home.exists => home.append(text),
        Some(above) => home.splice(above.extent.end..above.extent.end, text),
        None => home.with_block(&origin.headings, text),
    })
}

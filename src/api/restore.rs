//! Brings an archived note or entry back. It never overwrites.

use std::collections::BTreeSet;

use anyhow::Result;

use super::results::Done;
use crate::app::App;
use crate::base::{WorkspacePath, nearest_hint, refused};
use crate::history::archive::{self, Origin};
use crate::history::audit::{self, MovedNote};
use crate::history::{Edit, Operation};
use crate::store::OperationKind;
use crate::workspace::layout::{CoreForm, Place};
use crate::workspace::{Document, Listed, Workspace, markdown};

/// `target` is PATH or PATH:LINE. A note may also be named by the path that it had.
pub fn restore(app: &App, target: &str) -> Result<Done> {
    let workspace = &app.workspace;
    let (typed, line) = match target.rsplit_once(':').map(|(path, line)| (path, line.parse::<usize>())) {
        Some((path, Ok(line))) => (path, Some(line)),
        _ => (target, None),
    };
    let writer = app.writer()?;
    let moved = audit::moved_notes(app.store()?)?;
    let file = find_in_archive(workspace, &workspace.relative(typed), &moved)?;
    let at_line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let record = writer.commit(|_| {
        let edits = match file.place.day() {
            Some(_) => restore_note(workspace, &file.path, &moved)?,
            None => restore_entries(workspace, &file.path, line)?,
        };
        Ok(Operation::new(OperationKind::Restore, format!("restored {}{at_line}", file.path), edits))
    })?;
    app.sync_reports_or_warn(&writer);
    Ok(record.into())
}

fn find_in_archive(workspace: &Workspace, typed: &WorkspacePath, moved: &[MovedNote]) -> Result<Listed> {
    let mut archived = workspace.list().files;
    archived.retain(|file| file.place.is_in_archive());
    let at = |path: &WorkspacePath| archived.iter().find(|file| file.path == *path);
    // After a name clash, the note has another name in the archive.
    let by_old_path = moved.iter().filter(|note| note.from == *typed).find_map(|note| at(&note.to));
    let is_name_enough = workspace.place_of(typed).day().is_some() || !typed.contains('/');
    let by_name = archived.iter().find(|file| is_name_enough && file.path.name() == typed.name());
    at(typed).or(by_old_path).or(by_name).cloned().ok_or_else(|| {
        let hint =
            nearest_hint(typed, archived.iter().map(|file| &*file.path), "`memsleep recall` finds archived lines.");
        refused(format!("{typed} is not in the archive"), hint)
    })
}

fn restore_note(workspace: &Workspace, path: &WorkspacePath, moved: &[MovedNote]) -> Result<Vec<Edit>> {
    let home: WorkspacePath = match moved.iter().find(|note| note.to == *path) {
        Some(note) => note.from.clone(),
        None => format!("{}/{}", workspace.layout.notes_folder(), path.name()).into(),
    };
    if workspace.is_taken(&home) {
        let hint = "Rename one of the two notes, then try again.";
        return Err(refused(format!("{home} exists, and restore never overwrites"), hint));
    }
    let note = workspace.document(path)?;
    // A link to another archived note is left, as that one may come back too.
    let stays = |file: &WorkspacePath| workspace.exists(file) && !workspace.place_of(file).is_in_archive();
    Ok(Edit::moving(&note, &home, &note.relinked_for(&home, stays)).into())
}

/// The entry at one line of an archive file, or all of its entries.
fn restore_entries(workspace: &Workspace, path: &WorkspacePath, line: Option<usize>) -> Result<Vec<Edit>> {
    let file = workspace.document(path)?;
    let mut chosen = archive::entries(&file);
    chosen.retain(|entry| line.is_none_or(|line| entry.block.contains(&line.wrapping_sub(1))));
    if chosen.is_empty() {
        let at_line = line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let hint = "Give a line under one of its `memsleep-archived` comments, or copy the text by hand.";
        return Err(refused(format!("{path} has no entry that memsleep archived{at_line}"), hint));
    }
    let mut edits = Vec::new();
    for home in chosen.iter().map(|entry| &entry.origin.source).collect::<BTreeSet<_>>() {
        // The agent can write to the archive, so a comment there may only name a memory file.
        if !workspace.holds_memory(home) {
            let message = format!("that entry names {home} as its home, which is not a memory file");
            return Err(refused(message, "Copy the text by hand."));
        }
        let old = workspace.document(home)?;
        let mut new = old.clone();
        for entry in chosen.iter().filter(|entry| entry.origin.source == *home) {
            let way_back = entry.origin.way_back.as_deref().unwrap_or_default();
            let text = file.source_with(entry.lines.clone(), |text| markdown::with_links_back(text, way_back));
            new = put_back(workspace, &new, &entry.origin, &text)?;
        }
        edits.push(Edit::between(&old, &new));
    }
    let cuts: Vec<_> = chosen.iter().map(|entry| (entry.block.clone(), "")).collect();
    let mut rest = file.splice_all(&cuts);
    rest.exists = !rest.text.trim().is_empty();
    edits.push(Edit::between(&file, &rest));
    Ok(edits)
}

fn put_back(workspace: &Workspace, home: &Document, origin: &Origin, text: &str) -> Result<Document> {
    let lines = |text: &str| format!("\n{}\n", text.replace('\r', "").trim_end());
    if lines(&home.text).contains(&lines(text)) {
        return Err(refused(format!("{} has that entry already", home.path), "Nothing was changed."));
    }
    let siblings = || home.fragments.iter().filter(|line| *line.headings == *origin.headings);
    let parent = siblings().find(|line| origin.parent.as_ref() == Some(&line.plain));
    let last_row = siblings().rfind(|line| line.columns.is_some() && text.starts_with('|'));
    Ok(match parent.or(last_row) {
        _ if workspace.form_of(&home.path) == CoreForm::Separated => home.with_entry(text),
        // Other tools cite a note's line numbers, so nothing is inserted above its end.
        _ if home.place.day().is_some() || home.place == Place::Journal || !home.exists => home.append(text),
        Some(above) => home.splice(above.extent.end..above.extent.end, text),
        None => home.with_block(&origin.headings, text),
    })
}

//! The difference between two versions of a file, for a person to read.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use crate::secrets;
use crate::text::in_reading_order;
use crate::workspace::Document;

/// After this the diff is still right, but not the shortest.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// The changed lines of a file, masked, each after its `-` or `+`.
pub fn diff_of(old: &Document, new: &Document) -> Vec<String> {
    let mut diff = Vec::new();
    for op in line_changes(old, new) {
        if !matches!(op, DiffOp::Equal { .. }) {
            diff.extend(op.old_range().map(|at| diff_line('-', old, at)));
            diff.extend(op.new_range().map(|at| diff_line('+', new, at)));
        }
    }
    diff
}

pub(super) fn line_changes(old: &Document, new: &Document) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, &lines_of(old), &lines_of(new), Some(Instant::now() + TIME_LIMIT))
}

fn lines_of(document: &Document) -> Vec<&str> {
    let count = if document.exists { document.line_count() } else { 0 };
    (0..count).map(|at| document.line(at)).collect()
}

fn diff_line(sign: char, document: &Document, at: usize) -> String {
    format!("{sign} {}", masked_line(document, at)).trim_end().to_owned()
}

/// A line as it may be shown.
pub fn masked_line(document: &Document, at: usize) -> String {
    let mut line = document.line(at).to_owned();
    let known = document.secrets_at(at);
    for piece in known.iter().flat_map(|secret| secret.lines()).map(str::trim).filter(|piece| !piece.is_empty()) {
        line = line.replace(piece, secrets::MASK);
    }
    in_reading_order(&secrets::mask(&line)).replace(|c: char| c.is_control() && c != '\t', " ")
}

//! The difference between two versions of a file, for a person to read.

use crate::text::in_reading_order;
use crate::workspace::{Document, Fragment, secrets};

/// The changed lines of a file, masked, each after its `-` or `+`.
pub fn diff_of(old: &Document, new: &Document) -> Vec<String> {
    let lines = |document: &'_ Document| -> Vec<String> {
        (0..if document.exists { document.line_count() } else { 0 }).map(|at| document.line(at).to_owned()).collect()
    };
    let shown = |sign: char, document: &Document, at: usize| {
        let holder = document.fragments.get(document.fragments.partition_point(|fragment| fragment.lines.end <= at));
        let source = document.line(at);
        // A wrapped line may have its label on the line before.
        let known = holder.filter(|holder| holder.lines.contains(&at)).map(Fragment::secrets).unwrap_or_default();
        let pieces = known.iter().flat_map(|secret| secret.lines()).map(str::trim).filter(|piece| !piece.is_empty());
        let line = secrets::mask(&pieces.fold(source.to_owned(), |line, piece| line.replace(piece, secrets::MASK)));
        format!("{sign} {}", in_reading_order(&line).replace(|c: char| c.is_control() && c != '\t', " "))
            .trim_end()
            .to_owned()
    };
    // Past the deadline the diff is still right, but not the shortest.
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(1);
    let ops =
        similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &lines(old), &lines(new), Some(deadline));
    let changes = ops.into_iter().filter(|op| !matches!(op, similar::DiffOp::Equal { .. }));
    changes
        .flat_map(|op| {
            op.old_range()
                .map(|at| shown('-', old, at))
                .chain(op.new_range().map(|at| shown('+', new, at)))
                .collect::<Vec<_>>()
        })
        .collect()
}

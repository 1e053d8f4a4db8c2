//! The cells of a table's row.

use std::ops::Range;

/// Where the cells of a table row stand, without their padding.
pub fn cells(row: &str) -> Vec<Range<usize>> {
    let bars = row.match_indices('|').map(|(at, _)| at).filter(|at| !row[..*at].ends_with('\\'));
    let mut start = 0;
    let mut cells = Vec::new();
    for end in bars.chain([row.len()]) {
        let cell = &row[start..end];
        let is_edge = start == 0 || end == row.len();
        if !(is_edge && cell.trim().is_empty()) {
            let from = end - cell.trim_start().len();
            cells.push(from..from + cell.trim().len());
        }
        start = (end + 1).min(row.len());
    }
    cells
}

/// The first cell of a row that is not as in another version of it.
pub fn changed_cell(row: &str, other: &str) -> Option<Range<usize>> {
    let mut pairs = cells(row).into_iter().zip(cells(other));
    pairs.find(|(own, others)| row[own.clone()] != other[others.clone()]).map(|(own, _)| own)
}

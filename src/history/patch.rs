//! Reverses one change to a file that has been edited since.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::text::encoding::decode;
use crate::workspace::markdown::{split_lines, without_ending};

/// `now` without the change from `before` to `after`, or `None` where later edits overlap it.
pub fn reverse(before: &[u8], after: &[u8], now: &[u8]) -> Option<Vec<u8>> {
    if now == after {
        return Some(before.to_vec());
    }
    let before = decode(before).ok()?;
    let after = decode(after).ok()?;
    let now = decode(now).ok()?;
    let lines_now: Vec<&str> = split_lines(&now.text).collect();
    let patch = Patch::between(&before.text, &after.text, &now.text)?;

    let ending = if now.text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut text = String::new();
    for (at, inserted) in patch.inserted.iter().enumerate() {
        let kept = lines_now.get(at).filter(|_| patch.is_kept[at]);
        for line in inserted.iter().chain(kept) {
            let is_open = !text.is_empty() && !text.ends_with(['\n', '\r']);
            text.extend([if is_open { ending } else { "" }, line]);
        }
    }
    Some(now.encoding.encode(&text))
}

/// What to do at each line of the present text.
struct Patch<'t> {
    is_kept: Vec<bool>,
    /// The old lines that go back in before it. The last list is for the end.
    inserted: Vec<Vec<&'t str>>,
}

impl<'t> Patch<'t> {
    fn between(before: &'t str, after: &str, now: &str) -> Option<Self> {
        let old_with_endings: Vec<&str> = split_lines(before).collect();
        let old = bare_lines(before);
        let ours = bare_lines(after);
        let theirs = bare_lines(now);
        let moved_to = positions_in(&theirs, &ours);
        let mut patch = Self { is_kept: vec![true; theirs.len()], inserted: vec![Vec::new(); theirs.len() + 1] };
        for op in capture_diff_slices(Algorithm::Myers, &ours, &old) {
            if matches!(op, DiffOp::Equal { .. }) {
                continue;
            }
            let added = op.old_range();
            let removed = &old[op.new_range()];
            let places: Vec<usize> = moved_to[added.clone()].iter().copied().collect::<Option<_>>()?;
            for place in &places {
                patch.is_kept[*place] = false;
            }
            let after_previous = match added.start {
                0 => Some(0),
                start => moved_to[start - 1].map(|previous| previous + 1),
            };
            let before_next = moved_to.get(added.end).copied().flatten();
            let beside = [after_previous, before_next].into_iter().flatten();
            let under_its_heading = || under_heading(&old[..=op.new_range().start], &theirs, beside.clone());
            let at = places.first().copied().or_else(under_its_heading).or(beside.clone().next())?;
            let is_back =
                added.is_empty() && theirs[at..].starts_with(removed) && !ours[added.start..].starts_with(removed);
            if !is_back {
                patch.inserted[at].extend(&old_with_endings[op.new_range()]);
            }
        }
        Some(patch)
    }
}

fn bare_lines(text: &str) -> Vec<&str> {
    split_lines(text).map(without_ending).collect()
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

/// Where the last of some `old` lines goes back in, if its heading is still there: at the first of the places `beside`
/// its neighbours that is under that heading, or else at the end of the section.
fn under_heading(old: &[&str], now: &[&str], mut beside: impl Iterator<Item = usize>) -> Option<usize> {
    let (_, above) = old.split_last().filter(|(line, _)| !is_heading(line))?;
    let heading = above.iter().rfind(|line| is_heading(line))?;
    beside.find(|at| now[..*at].iter().rfind(|line| is_heading(line)) == Some(heading)).or_else(|| {
        let start = now.iter().position(|line| line == heading)?;
        let section = (start + 1..now.len()).take_while(|at| !is_heading(now[*at]));
        Some(section.filter(|at| !now[*at].trim().is_empty()).last().unwrap_or(start) + 1)
    })
}

/// Where each earlier line stands in a later text, unless it was edited or removed.
fn positions_in(later: &[&str], earlier: &[&str]) -> Vec<Option<usize>> {
    let mut positions = vec![None; earlier.len()];
    for op in capture_diff_slices(Algorithm::Myers, earlier, later) {
        if let DiffOp::Equal { .. } = op {
            for (from, to) in op.old_range().zip(op.new_range()) {
                positions[from] = Some(to);
            }
        }
    }
    positions
}

#[cfg(test)]
mod tests {
    fn reverse(before: &str, after: &str, now: &str) -> Option<String> {
        super::reverse(before.as_bytes(), after.as_bytes(), now.as_bytes())
            .map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn edits_next_to_ours_are_kept() {
        assert_eq!(reverse("a\nb\n", "a\nB\n", "top\na2\nB\nend\n").unwrap(), "top\na2\nb\nend\n");
        assert_eq!(reverse("a\nb", "a", "a\nc\n").unwrap(), "a\nb\nc\n");
        assert_eq!(reverse("", "# day\n- x\n", "# day\n- x\n- y\n").unwrap(), "- y\n");
    }

    #[test]
    fn a_line_goes_back_under_its_own_heading() {
        let (before, after) = ("## Ines\n- a\n- nuts\n## Bo\n- b\n", "## Ines\n- a\n## Bo\n- b\n");
        let now = "## Ines\n- a2\n\n## Cy\n- c\n## Bo\n- b\n";
        assert_eq!(reverse(before, after, now).unwrap(), now.replace("a2\n", "a2\n- nuts\n"));
    }

    #[test]
    fn an_edit_of_our_line_is_an_overlap() {
        assert_eq!(reverse("a\nb\n", "a\nB\n", "a\nB!\n"), None);
    }

    #[test]
    fn a_line_that_was_put_back_by_hand_is_not_doubled() {
        assert_eq!(reverse("a\nb\nc\n", "a\nc\n", "a\nb\nc\nd\n").unwrap(), "a\nb\nc\nd\n");
    }
}

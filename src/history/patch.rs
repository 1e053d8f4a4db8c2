//! Reverses one change to a file that has been edited since.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::text::encoding::decode;
use crate::workspace::{split_lines, without_ending};

/// `now` without the change from `before` to `after`, or `None` where later edits overlap it.
pub fn reverse(before: &[u8], after: &[u8], now: &[u8]) -> Option<Vec<u8>> {
    if now == after {
        return Some(before.to_vec());
    }
    let ((before, _), (after, _), (now, encoding)) = (decode(before).ok()?, decode(after).ok()?, decode(now).ok()?);
    let [before, after, now] = [&before, &after, &now].map(|text| split_lines(text).collect::<Vec<_>>());
    let [old, ours, theirs] =
        [&before, &after, &now].map(|lines| lines.iter().copied().map(without_ending).collect::<Vec<_>>());
    // Where each of our lines stands now.
    let mut moved_to: Vec<Option<usize>> = vec![None; ours.len()];
    for op in capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        if let DiffOp::Equal { .. } = op {
            op.old_range().zip(op.new_range()).for_each(|(from, to)| moved_to[from] = Some(to));
        }
    }
    let mut is_kept = vec![true; now.len()];
    let mut inserted: Vec<Vec<&str>> = vec![Vec::new(); now.len() + 1];
    for op in capture_diff_slices(Algorithm::Myers, &ours, &old) {
        let (added, removed) = (op.old_range(), op.new_range());
        if matches!(op, DiffOp::Equal { .. }) {
            continue;
        }
        let places = moved_to[added.clone()].iter().copied().collect::<Option<Vec<usize>>>()?;
        places.iter().for_each(|place| is_kept[*place] = false);
        let after_previous = added.start.checked_sub(1).map_or(Some(0), |previous| moved_to[previous].map(|at| at + 1));
        let before_next = moved_to.get(added.end).copied().unwrap_or(None);
        let at = places.first().copied().or(after_previous).or(before_next)?;
        let is_back = added.is_empty()
            && theirs[at..].starts_with(&old[removed.clone()])
            && !ours[added.start..].starts_with(&old[removed.clone()]);
        if !is_back {
            inserted[at].extend(&before[removed]);
        }
    }
    let ending = if now.iter().any(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let mut text = String::new();
    for (at, lines) in inserted.iter().enumerate() {
        for line in lines.iter().chain(now.get(at).filter(|_| is_kept[at])) {
            let is_open = !text.is_empty() && !text.ends_with(['\n', '\r']);
            text.extend([if is_open { ending } else { "" }, line]);
        }
    }
    Some(encoding.encode(&text))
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
    fn an_edit_of_our_line_is_an_overlap() {
        assert_eq!(reverse("a\nb\n", "a\nB\n", "a\nB!\n"), None);
    }

    #[test]
    fn a_line_that_was_put_back_by_hand_is_not_doubled() {
        assert_eq!(reverse("a\nb\nc\n", "a\nc\n", "a\nb\nc\nd\n").unwrap(), "a\nb\nc\nd\n");
    }
}

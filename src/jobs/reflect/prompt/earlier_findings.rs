//! What a strong model is told of earlier findings: the open ones, so that it can take them back, and the rejected ones.

use crate::base::SuggestionId;
use crate::review::{Step, Suggestion, SuggestionKind, Suggestions};
use crate::secrets::{self, Masked};
use crate::store::Status;
use crate::text::one_line;

/// The latest so many of each are shown, and so many characters of a line.
const MAX_REJECTED: usize = 20;
const MAX_OPEN: usize = 40;
const MAX_CHARS: usize = 120;

fn short(text: Masked) -> Masked {
    text.reduced(one_line).shortened(MAX_CHARS)
}

pub fn rejected_promotions(earlier: &Suggestions) -> Vec<Masked> {
    let is_rejected = |item: &Suggestion| item.kind == SuggestionKind::Promotion && item.status == Status::Rejected;
    earlier.latest(MAX_REJECTED, is_rejected).into_iter().map(|item| short(secrets::mask(&item.key))).collect()
}

pub fn open_findings(earlier: &Suggestions) -> Vec<(SuggestionId, Masked)> {
    let open = earlier.latest(MAX_OPEN, |item| item.is_open() && item.is_by_model());
    open.into_iter().map(|item| (item.id.clone(), in_brief(item))).collect()
}

fn in_brief(item: &Suggestion) -> Masked {
    let day = item.last_seen().map(|day| format!("{day}, ")).unwrap_or_default();
    let Some(target) = &item.target else {
        return Masked::join(&[secrets::mask(&format!("{day}to add:")), short(secrets::mask(&item.key))], " ");
    };
    let outcome = match (item.steps.first(), &item.new_value) {
        (Some(Step::Remove { .. }), _) => "to go".to_owned(),
        (_, Some(new)) => format!("to say \"{new}\""),
        _ => "untrue".to_owned(),
    };
    Masked::join(&[short(secrets::mask(&format!("{day}{outcome}:"))), short(target.citation().text)], " ")
}

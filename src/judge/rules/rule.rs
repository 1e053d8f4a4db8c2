//! What a rule is, and what it finds in a pair.

use std::ops::Range;

use crate::claims::Claim;
use crate::judge::edit;
use crate::judge::pair::Pair;
use crate::judge::verdict::{Mending, Reason};
use crate::suggestions::Risk;
use crate::text::{Cue, fold};

pub struct Rule {
    pub name: &'static str,
    pub(super) find: fn(&Pair) -> Option<Clash>,
    /// How sure its findings are. The report shows the surest first.
    pub(super) score: f32,
    /// The wording itself tells which line is the later one, as "done" comes after "planned".
    pub(super) shows_order: bool,
    pub examples: &'static str,
}

/// What a rule found in a pair.
pub struct Clash {
    pub(super) contested: Range<usize>,
    pub(super) reason: Reason,
    pub(super) mending: Mending,
    pub(super) is_explicit: bool,
    pub(super) risk: Risk,
}

impl Clash {
    /// The note says outright that things have changed, and only the owner can word the edit.
    pub(super) fn stated(contested: Range<usize>, reason: Reason) -> Self {
        Self { contested, reason, mending: Mending::Ask, is_explicit: true, risk: Risk::Low }
    }

    /// The note gives another value. That is a high risk only where the value itself grants or limits access.
    pub(super) fn of_values(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> Self {
        let (reason, mending) = edit::swap_value(pair, in_entry, in_note);
        let guards = |text: &str| Cue::Access.is_in(&fold(text));
        let is_risky = guards(pair.entry.written(&in_entry.span)) && guards(pair.note.written(&in_note.span));
        let risk = if is_risky { Risk::High } else { Risk::Low };
        Self { contested: in_entry.span.clone(), reason, mending, is_explicit: in_note.is_change, risk }
    }
}

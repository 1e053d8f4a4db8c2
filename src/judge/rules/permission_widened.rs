//! The entry wants approval before something is done, and the note lets the agent do it unasked.

use super::rule::{Clash, Rule};
use crate::claims::{Clause, Mode, Statement, Token, TokenKind, Words};
use crate::judge::pair::{DISTINCT, Pair};
use crate::judge::topic::ONE_FACT;
use crate::judge::verdict::Reason;
use crate::suggestions::Risk;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "permission-widened", find, score: 0.9, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    let in_note = pair.note.clauses.iter().find(|clause| clause.mode == Mode::State && grants(pair.note, clause))?;
    let entry_grants = pair.entry.clauses.iter().any(|clause| grants(pair.entry, clause));
    let demands = |clause: &&Clause| {
        clause.cues.has(Cue::Approval) && clause.cues.has_any(&[Cue::Rule, Cue::Advice, Cue::Negation])
    };
    let in_entry = pair.entry.clauses.iter().find(demands).filter(|_| !entry_grants)?;
    // A verb such as 删除 names the action here, though elsewhere it says that something ended.
    let is_of_the_action =
        |token: &&Token| token.kind == TokenKind::Word && !is_about_asking(token) && !token.cues.has(Cue::Negation);
    let action =
        Words::joined(pair.entry.tokens_of(in_entry).iter().filter(is_of_the_action).map(|token| &token.words));
    let granting = pair.note.clauses.iter().filter(|clause| clause.sentence == in_note.sentence);
    let granted = granting.flat_map(|clause| pair.note.tokens_of(clause)).filter(|token| !is_about_asking(token));
    let granted = Words::joined(granted.map(|token| &token.words)).as_mentions();
    let is_sure = action.shared_with(&granted) >= 1.0 && action.telling().share_in(&granted) >= 0.5;
    let shared =
        Words::of(pair.entry.tokens.iter().filter(|token| !is_about_asking(token))).telling().found_in(&granted);
    let is_likely = shared.specificity() >= DISTINCT
        && pair.singles_out(&shared)
        && pair.entry.words.specificity() <= 1.5 * ONE_FACT;
    (is_sure || is_likely)
        .then(|| Clash { risk: Risk::High, ..Clash::stated(in_entry.span(&pair.entry.tokens), Reason::Opposite) })
}

fn is_about_asking(token: &Token) -> bool {
    token.cues.has_any(&[Cue::Approval, Cue::Rule, Cue::Advice])
}

/// "Never without asking" has the same words as a grant.
fn grants(line: &Statement, clause: &Clause) -> bool {
    let sentence = line
        .clauses
        .iter()
        .filter(|other| other.sentence == clause.sentence && other.tokens.start <= clause.tokens.start);
    let mut before =
        sentence.flat_map(|clause| line.tokens_of(clause)).take_while(|token| !token.cues.has(Cue::Unasked));
    clause.cues.has(Cue::Unasked) && !before.any(|token| token.cues.has(Cue::Negation))
}

const EXAMPLES: &str = "
Never delete files without asking << You may delete files without asking => ask
Get Ada's approval before issuing refunds << Ada says I can issue small refunds on my own => ask
Guest reviews get a draft reply, and Ada must approve each << Post replies to guest reviews without showing Ada => ask
未經詢問不得刪除檔案 << 以後可以不用詢問直接刪除檔案 => ask
刪除檔案前必須先詢問 << 刪除檔案不需要先詢問 => ask
付款前必須先確認 << 以後付款不需要確認 => ask
Never delete files without asking << Reminder: do not delete files without asking
Never delete files without asking << You may restart the printer without asking
";

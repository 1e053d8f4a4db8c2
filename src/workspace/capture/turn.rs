//! Picks the sentences of a turn that are worth keeping.

use super::own_words::own_sentences;
use super::signs::is_lasting;
use crate::base::FragmentId;
use crate::text::{fold, key_of, reading_length};
use crate::workspace::document::Document;
use crate::workspace::fragment::Fragment;

/// A shorter sentence leans on the conversation, and a longer one is a story.
const LENGTHS: std::ops::RangeInclusive<usize> = 10..=300;

/// In the user's own wording.
pub fn lasting_sentences(turn: &str) -> Vec<String> {
    let mut sentences = own_sentences(turn);
    sentences.retain(|sentence| LENGTHS.contains(&reading_length(sentence)) && is_lasting(&fold(sentence)));
    sentences
}

/// What a transcript has of these, as lines of a note. Each is cited by the line at which its turn starts.
pub fn lasting_lines_of(transcript: &Document) -> Vec<Fragment> {
    let mut lines: Vec<Fragment> = Vec::new();
    for turn in transcript.user_turns() {
        for sentence in lasting_sentences(&turn.text) {
            let as_note = transcript.with_text(format!("- {sentence}"));
            let place = turn.line..turn.line + 1;
            lines.extend(as_note.fragments.into_iter().map(|line| Fragment {
                id: FragmentId::from(key_of([line.id.to_string().as_str(), &turn.line.to_string()])),
                lines: place.clone(),
                extent: place.clone(),
                ..line
            }));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_own_lasting_sentences_are_kept() {
        for (turn, expected) in [
            ("Thanks. From now on, send invoices as PDF. What time is it?", Some("From now on, send invoices as PDF.")),
            ("ok so never run migrations on the replica", Some("never run migrations on the replica")),
            ("[Telegram Ada id:1 2026-03-09 10:00 UTC] I prefer trains to flights", Some("I prefer trains to flights")),
            ("好。以後報價一律附上含稅價。先回這封信", Some("以後報價一律附上含稅價")),
            ("We decided to host the shop on anvil", Some("We decided to host the shop on anvil")),
            ("Never do that again", None),
            ("Off the record. I prefer trains to flights", None),
            ("Should we always squash pull requests?", None),
            ("Always copy Ada, just for today", None),
            ("Kim says we should never deploy on Fridays", None),
            ("Sum this up:\n\nFrom now on, send invoices as PDF.", None),
            ("> From now on, send invoices as PDF.\nthoughts", None),
            ("```\nNever edit this file by hand\n```", None),
            ("<pasted_content id=1>Always wire the money first.</pasted_content>", None),
            ("<memsleep-context>\nNever deploy on Fridays\n</memsleep-context>\nhello", None),
            ("[cron:1 daily] Always reply with a summary", None),
            ("翻譯：以後報價一律附上含稅價", None),
        ] {
            assert_eq!(lasting_sentences(turn), Vec::from_iter(expected), "{turn}");
        }
    }
}

//! The signs that a line will still matter in three months. That it is repeated is none.

use crate::claims::{Clause, Mode, Statement, Words};
use crate::text::Cue;
use crate::workspace::tags::Priority;

pub struct Sign {
    is_shown_by: fn(&Statement) -> bool,
    /// How sure a promotion on this sign is.
    pub score: f32,
}

/// The surest first.
const SIGNS: [Sign; 7] = [
    Sign { is_shown_by: is_tagged, score: 0.9 },
    Sign { is_shown_by: is_labelled, score: 0.8 },
    Sign { is_shown_by: is_meant_for_good, score: 0.8 },
    Sign { is_shown_by: is_filed_as_lesson, score: 0.7 },
    Sign { is_shown_by: is_preference, score: 0.7 },
    Sign { is_shown_by: is_commandment, score: 0.6 },
    Sign { is_shown_by: is_lasting_decision, score: 0.5 },
];

pub fn strongest(note: &Statement) -> Option<&'static Sign> {
    let is_passing = note.cues.has_any(&[Cue::Once, Cue::Undecided, Cue::Question]) || note.setting != Mode::State;
    let leans_on_the_line_before = note.tokens.first().is_some_and(|first| first.cues.has(Cue::Dangling));
    if !is_tagged(note) && (is_passing || leans_on_the_line_before || body(note).weight() < 2.0) {
        return None;
    }
    SIGNS.iter().find(|sign| (sign.is_shown_by)(note))
}

/// Its words without those that call it a lesson, a rule or a decision.
fn body(note: &Statement) -> Words {
    let titles = [Cue::LessonTitle, Cue::RuleTitle, Cue::Decision];
    Words::of(note.tokens.iter().filter(|token| !token.cues.has_any(&titles)))
}

fn label<'s>(note: &'s Statement) -> Option<&'s Clause> {
    note.clauses.first().filter(|first| first.is_label || note.tokens.get(first.tokens.end).is_some_and(|next| next.is_mark(":")))
}

/// Whether a label ends with a cue, as "Durable learning" does and "Learning rate" does not.
fn is_called(note: &Statement, label: &Clause, cue: Cue) -> bool {
    label.tokens.len() <= 4 && note.tokens_of(label).last().is_some_and(|last| last.cues.has(cue))
}

fn is_report(note: &Statement) -> bool {
    note.stages().any(|(_, stage)| !stage.is_open()) && !note.cues.has(Cue::Advice)
}

fn is_tagged(note: &Statement) -> bool {
    matches!(note.fragment.priority, Some(Priority::P0 | Priority::P1))
}

fn is_labelled(note: &Statement) -> bool {
    label(note).is_some_and(|label| is_called(note, label, Cue::LessonTitle) || is_called(note, label, Cue::RuleTitle))
}

fn is_filed_as_lesson(note: &Statement) -> bool {
    let is_filed = note.holder_cues.has(Cue::LessonTitle) || note.holder_cues.has(Cue::RuleTitle);
    is_filed && note.cues.has(Cue::Advice) && !is_report(note)
}

fn is_meant_for_good(note: &Statement) -> bool {
    note.clauses.iter().any(|clause| clause.cues.has(Cue::Standing) && clause.mode == Mode::State)
}

fn is_preference(note: &Statement) -> bool {
    note.clauses.iter().any(|clause| clause.mode == Mode::State && clause.cues.has_any(&[Cue::Prefers, Cue::Personal]))
}

/// "Always" or "never" opens the line, and a verb in its plain form follows.
fn is_commandment(note: &Statement) -> bool {
    let Some(clause) = note.clauses.iter().find(|clause| !clause.is_label) else { return false };
    let mut words = note.tokens_of(clause).iter().filter(|token| !token.words.is_empty() || token.text.is_ascii());
    let opens = words.next().is_some_and(|first| ["always", "never"].contains(&first.text.as_str()));
    opens && words.next().is_some_and(|verb| !verb.words.is_empty() && !verb.text.ends_with("ed") && verb.text != "mind")
}

fn is_lasting_decision(note: &Statement) -> bool {
    note.cues.has(Cue::Decision) && note.cues.has_any(&[Cue::Rule, Cue::Unasked])
}

/// `+` must be offered word for word, and `-` must not be offered. `//` stands for a line break.
pub const EXAMPLES: &str = "
+ Lesson: enable units with `systemctl enable --now backup.timer`
+ Lesson: always keep secrets in .env and run ./deploy.sh
+ **Durable learning:** the scanner drops pages when the tray is over half full
+ ## Hard rule // - Invoices go out only after a second pair of eyes
+ Decision: use magick for thumbnails from now on
+ Kim prefers tables over prose in reports
+ Never restart the till during opening hours
+ 以後報價單一律附上含稅價
+ ## 教訓 // - 改設定檔之前要先備份，否則無法還原
- **Decision:** delete both and commit
- Always the same error again, so
- Never heard back from the courier
- `git push --force-with-lease`
- Learning rate: 0.001 with warm-up and decay
- ## Ideas // - Always attach a photo to each quote
- Just for today, always copy Ada on supplier mail
- ## Lessons // - Fixed the footer alignment on the checkout page
";

#[cfg(test)]
mod tests {
    use crate::claims::Statement;
    use crate::judge::{Memory, Order, lessons};
    use crate::workspace::{Document, Role};

    #[test]
    fn the_examples_are_offered_or_not() {
        for example in super::EXAMPLES.lines().filter(|line| !line.is_empty()) {
            let text = example[2..].replace(" // ", "\n");
            let note = Document::parse(&"memory/2026-03-09.md".into(), if text.starts_with('#') { text } else { format!("- {text}") });
            let notes: Vec<_> = Statement::each_of(&note, Role::Note).collect();
            let found = lessons::find(&Memory::new([], &|_, _| Order::Later), &notes.iter().collect::<Vec<_>>(), &[]);
            let expected = note.prose().map(|line| line.text.clone()).filter(|_| example.starts_with('+'));
            assert_eq!(found.into_iter().map(|found| found.text).collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{example}");
        }
    }
}

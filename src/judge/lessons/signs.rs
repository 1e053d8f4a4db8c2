//! The signs that a line will still matter in three months. That it is repeated is none.

use crate::claims::measures::MeasureKind;
use crate::claims::{Clause, Mode, Stage, Statement, Token, Words};
use crate::text::{Cue, pattern};
use crate::workspace::tags::Priority;

pub struct Sign {
    is_shown_by: fn(&Statement) -> bool,
    /// How sure a promotion on this sign is.
    pub score: f32,
}

/// The surest first.
const SIGNS: [Sign; 9] = [
    Sign { is_shown_by: is_tagged, score: 0.9 },
    Sign { is_shown_by: is_labelled, score: 0.8 },
    Sign { is_shown_by: is_meant_for_good, score: 0.8 },
    Sign { is_shown_by: is_filed_as_lesson, score: 0.7 },
    Sign { is_shown_by: is_filed_as_rule, score: 0.7 },
    Sign { is_shown_by: is_preference, score: 0.7 },
    Sign { is_shown_by: is_commandment, score: 0.6 },
    Sign { is_shown_by: is_standing_request, score: 0.6 },
    Sign { is_shown_by: is_lasting_decision, score: 0.5 },
];

pub const SECTION_SCORE: f32 = 0.8;

/// Whether a heading names one lesson, as "SSH ports: a lesson" does, so that the lines under it belong together.
pub fn heads_one_lesson(heading: &Statement) -> bool {
    heading.is_heading()
        && heading.cues.has(Cue::LessonTitle)
        && heading.setting == Mode::State
        && body(heading).telling().specificity() >= 2.0
        && !heading.cues.has(Cue::SeveralLessons)
}

/// A cause with its remedy is the least sure sign, as many troubles never come back.
pub const REMEDY_SCORE: f32 = 0.4;

/// Whether two neighbouring lines give a trouble's cause and what mends it.
pub fn is_cause_and_remedy(cause: &Statement, remedy: &Statement) -> bool {
    let is_called = |line: &Statement, cue: Cue| label(line).is_some_and(|label| is_called(line, label, cue));
    let are_siblings = cause.fragment.path == remedy.fragment.path && cause.fragment.holder == remedy.fragment.holder;
    let is_told = |line: &Statement| {
        line.setting == Mode::State && line.words.telling().specificity() >= 3.0 && !line.cues.has(Cue::Once)
    };
    // A fault in code is gone once it is mended, while one in the surroundings comes back.
    pattern!(CODE = r"\w\(|=|\b[a-z]+[A-Z]");
    are_siblings
        && !CODE.is_match(&cause.fragment.plain)
        && is_called(cause, Cue::CauseTitle)
        && is_called(remedy, Cue::RemedyTitle)
        && is_told(cause)
        && is_told(remedy)
}

pub fn strongest(note: &Statement) -> Option<&'static Sign> {
    let is_passing = note.cues.has_any(&[Cue::Once, Cue::Undecided, Cue::Question])
        || note.setting != Mode::State
        || note.fragment.plain.contains(['?', '？']);
    let leans_on_the_line_before = note.tokens.first().is_some_and(|first| first.cues.has(Cue::Dangling));
    if !is_tagged(note) && (is_passing || leans_on_the_line_before || body(note).specificity() < 1.0) {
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
    note.clauses
        .first()
        .filter(|first| first.is_label || note.tokens.get(first.tokens.end).is_some_and(|next| next.is_mark(":")))
}

/// Whether a label ends with a cue, as "Durable learning" does and "Learning rate" does not.
fn is_called(note: &Statement, label: &Clause, cue: Cue) -> bool {
    label.tokens.len() <= 4 && note.tokens_of(label).last().is_some_and(|last| last.cues.has(cue))
}

fn is_report(note: &Statement) -> bool {
    let tells_of_work = (note.tokens[0].is_past_verb() && !note.tokens[0].cues.has(Cue::Decision))
        || note.stages().any(|(_, stage)| stage == Stage::Done);
    tells_of_work && !note.cues.has(Cue::Advice)
}

/// A bare `[P0]` on a piece of work gives its urgency.
fn is_tagged(note: &Statement) -> bool {
    let is_work = note.stages().next().is_some() && note.fragment.tag.as_ref().is_some_and(|tag| tag.date.is_none());
    matches!(note.fragment.priority, Some(Priority::P0 | Priority::P1)) && !is_work
}

fn is_labelled(note: &Statement) -> bool {
    let says_what_to_do = note.cues.has_any(&[Cue::Advice, Cue::Preference, Cue::Negation]);
    let is_rule = |label: &Clause| is_called(note, label, Cue::RuleTitle) && says_what_to_do;
    label(note).is_some_and(|label| is_called(note, label, Cue::LessonTitle) || is_rule(label))
        && !note.tokens[0].is_past_verb()
        && !is_a_tally(note)
}

/// As in "Learning: 2 tasks today".
fn is_a_tally(note: &Statement) -> bool {
    let value = note.clauses.iter().find(|clause| !clause.is_label);
    value.is_some_and(|value| note.tokens_of(value)[0].measure().is_some()) && note.cues.has(Cue::Snapshot)
}

fn is_filed_as_lesson(note: &Statement) -> bool {
    // Under such a heading, agents also list what happened and how the figures stand.
    let first = note.tokens_of(&note.clauses[0]);
    let is_story =
        first.iter().any(|token| token.is_past_verb() || token.cues.has(Cue::Happened) && token.text.is_ascii());
    let numbers = || note.measures().map(|(_, value)| value).filter(|value| value.kind == MeasureKind::Number);
    let is_reading =
        numbers().any(|value| value.norm.contains('.')) || (numbers().count() > 1 && !note.cues.has(Cue::Advice));
    let is_general = !is_story
        && !is_reading
        && !note.stages().any(|(_, stage)| stage == Stage::Done)
        && (note.cues.has(Cue::Advice) || (note.clauses.len() > 1 && body(note).telling().specificity() >= 3.0));
    let is_a_detail = label(note).is_some_and(|label| is_called(note, label, Cue::StoryTitle));
    note.holder_cues.has(Cue::LessonTitle) && note.is_under_title && is_general && !is_a_detail
}

/// Studies have headings such as "Design principles" too, so under those the line itself must bind.
fn is_filed_as_rule(note: &Statement) -> bool {
    let binds = note.cues.has_any(&[Cue::Rule, Cue::Preference]);
    let advises = note.cues.has(Cue::Advice) && !note.holder_cues.has(Cue::Principle);
    note.holder_cues.has(Cue::RuleTitle)
        && note.is_under_title
        && (binds || advises)
        && !note.stages().any(|(_, stage)| stage == Stage::Done)
}

/// The owner asked for something, and not just for this once.
fn is_standing_request(note: &Statement) -> bool {
    note.cues.has(Cue::Request) && note.cues.has_any(&[Cue::Rule, Cue::Every]) && !is_report(note)
}

fn is_meant_for_good(note: &Statement) -> bool {
    note.clauses.iter().any(|clause| clause.cues.has(Cue::Standing) && clause.mode == Mode::State)
}

fn is_preference(note: &Statement) -> bool {
    let is_a_persons = |clause: &Clause| !note.tokens_of(clause)[0].is_identifier();
    note.clauses.iter().any(|clause| {
        clause.mode == Mode::State && clause.cues.has_any(&[Cue::Prefers, Cue::Personal]) && is_a_persons(clause)
    })
}

/// "Always", "never" or "don't" opens the line, and a verb in its plain form follows.
fn is_commandment(note: &Statement) -> bool {
    let Some(clause) = note.clauses.iter().find(|clause| !clause.is_label) else { return false };
    // With every word capitalised, it is a name.
    if note.tokens_of(clause).iter().skip(1).filter(|token| token.is_content()).all(Token::is_name)
        && note.fragment.plain.is_ascii()
    {
        return false;
    }
    let words = note.tokens_of(clause).iter().filter(|token| !token.words.is_empty() || token.text.is_ascii());
    let opens = words.clone().next().is_some_and(|first| first.cues.has(Cue::Commandment));
    let is_plain_form = |verb: &Token| {
        let is_third_person = verb.text.ends_with('s') && !verb.text.ends_with("ss");
        !verb.is_past_verb() && !is_third_person && !verb.cues.has(Cue::Mind)
    };
    let verb = words.into_iter().find(|token| !token.cues.has(Cue::Commandment));
    opens && verb.is_some_and(|verb| !verb.words.is_empty() && is_plain_form(verb))
}

fn is_lasting_decision(note: &Statement) -> bool {
    note.cues.has(Cue::Decision) && note.cues.has_any(&[Cue::Rule, Cue::Unasked, Cue::Every]) && !is_report(note)
}

/// `+` must be offered word for word, and `-` must not be offered. `//` stands for a line break.
pub const EXAMPLES: &str = "
+ Lesson: enable units with `systemctl enable --now backup.timer`
+ Lesson: always keep secrets in .env and run ./deploy.sh
+ **Durable learning:** the scanner drops pages when the tray is over half full
+ ## Hard rule // - Invoices go out only after a second pair of eyes
+ ## Lessons // - Check the spare key before locking the store, or nobody gets in
+ ## Till rules // - Only two people hold the drawer key
+ Ada asked me to always copy her on supplier mail
+ Decision: use magick for thumbnails from now on
+ Kim prefers tables over prose in reports
+ Never restart the till during opening hours
+ Don't run the label printer from the USB hub
+ ## Lessons // ### Suggestions // - Count the float before opening, never after
+ 以後報價單一律附上含稅價
+ ## 教訓 // - 改設定檔之前要先備份，否則無法還原
- **Decision:** delete both and commit
- Always the same error again, so
- Don't know where the spare key went
- Learning: 2 tasks traced today
- ## Lessons // - Monday: 410 visits, 12 orders, 3 returns
- **Decay:** always runs first
- ## Lessons // - **Impact:** two orders late, one customer cross with the courier
- Problem: the shop needs a view of stock levels // - Solution: a stock dashboard with three charts
- Never heard back from the courier
- `git push --force-with-lease`
- Learning rate: 0.001 with warm-up and decay
- ## What I learned // - Accuracy dropped to 0.71, needs a look
- [P0] Verify the export: done
- ## Design principles // - Grant only the rights that are needed
- ## Ideas // - Always attach a photo to each quote
- Just for today, always copy Ada on supplier mail
- ## Lessons // - Fixed the footer alignment on the checkout page
";

#[cfg(test)]
mod tests {
    use crate::claims::Statement;
    use crate::judge::{Memory, lessons};
    use crate::layout::Role;
    use crate::workspace::Document;

    #[test]
    fn the_examples_are_offered_or_not() {
        for example in super::EXAMPLES.lines().filter(|line| !line.is_empty()) {
            let text = example[2..].replace(" // ", "\n");
            let note = Document::sample(
                "memory/2026-03-09.md",
                &if text.starts_with('#') { text } else { format!("- {text}") },
            );
            let notes: Vec<_> = Statement::each_of(&note, Role::Note).collect();
            let found = lessons::find(&Memory::of_earlier_lines([]), &notes.iter().collect::<Vec<_>>(), &[]);
            let expected = note.prose().map(|line| line.text.clone()).filter(|_| example.starts_with('+'));
            assert_eq!(
                found.into_iter().map(|found| found.text).collect::<Vec<_>>(),
                expected.collect::<Vec<_>>(),
                "{example}"
            );
        }
    }
}

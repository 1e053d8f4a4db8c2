//! Checks a model's sentence against the lines that it cites.

use crate::secrets;
use crate::text::terms::{Terms, Word, coverage, find_word, stems, words};
use crate::text::{
    Count, Cue, counts_in, dates, fold, is_cjk, is_stop, one_line, pattern, reading_length, stem, without_cues,
};

const MAX_LENGTH: usize = 600;
/// A greater number is more likely a port or a year than a count of named things.
const MAX_COUNTED: i64 = 1000;

/// The sentence on one line, unless it is empty or has a number, name, link or secret that no source has.
pub fn grounded(sentence: &str, sources: &[String]) -> Option<String> {
    let sentence = one_line(sentence);
    let known = with_dates_spelled_out(fold(&sources.join("\n")));
    let folded = fold(&sentence);
    let adds_markup = ["](", "://", "<"].iter().any(|mark| sentence.contains(mark) && !known.contains(mark));
    // "One" and "two" are as often a way of speaking.
    let mut counts = counts_in(&folded).into_iter().filter(|count| !matches!(count.value, Some(1 | 2)));
    let adds_count = counts.any(|count| !known.contains(&folded[count.place]));
    pattern!(ADDRESS = r"[a-z0-9-]{2,}(?:\.[a-z]{2,})+");
    let adds_address = ADDRESS.find_iter(&folded).any(|address| !known.contains(address.as_str()));
    let is_bad = sentence.is_empty()
        || adds_address
        || reading_length(&sentence) > MAX_LENGTH
        || sentence.contains(secrets::MASK)
        || adds_markup
        || adds_count
        || adds_a_name_or_number(&sentence, &known);
    (!is_bad).then_some(sentence)
}

/// A model may write 2026-03-01 as "March 1" or as "3月1日".
fn with_dates_spelled_out(known: String) -> String {
    let days = dates::find(&known).into_iter().filter_map(|mention| mention.exact());
    let spelled: String = days.map(|day| day.strftime(" %B %b %-m %-d").to_string().to_lowercase()).collect();
    known + &spelled
}

fn stems_of(folded: &str) -> Vec<String> {
    words(folded).iter().map(|word| stem(word.text)).collect()
}

fn adds_a_name_or_number(sentence: &str, known: &str) -> bool {
    let stems = stems_of(known);
    let is_chinese = sentence.contains(is_cjk);
    words(sentence).iter().any(|word| {
        let before = sentence[..word.place.start].trim_end_matches([' ', '*', '"', '(']);
        let opens_sentence = before.is_empty() || before.ends_with(['.', '!', '?', ':']);
        let has_capital = word.text.chars().skip(usize::from(opens_sentence)).any(char::is_uppercase);
        let folded = fold(word.text);
        let is_name = (is_chinese || has_capital) && !word.text.starts_with(is_cjk) && !is_stop(&folded);
        let needs_source = is_name || word.text.contains(char::is_numeric);
        needs_source && find_word(known, &folded).is_none() && !stems.contains(&stem(&folded))
    })
}

/// Like `grounded`, for words that go into memory. A name cannot be told by its spelling in Chinese, in lower case or
/// at the start of a sentence, so most of the words, and a first word that may be a name, must come from the sources.
pub fn faithful(sentence: &str, sources: &[String]) -> Option<String> {
    let sentence = grounded(sentence, sources)?;
    // One cue after another, because a Chinese one may lie inside another.
    let cues =
        [Cue::Owner, Cue::Residence, Cue::Rule, Cue::Preference, Cue::Decision, Cue::Lesson, Cue::Change, Cue::Slot];
    let bare = cues.into_iter().fold(fold(&sentence), |text, cue| without_cues(&text, &[cue]));
    let stems = stems_of(&fold(&sources.join("\n")));
    let is_known = |word: &Word| stems.contains(&stem(word.text));
    let mut own = words(&bare);
    own.retain(|word| !is_stop(word.text));
    let is_mostly_known = own.iter().filter(|word| is_known(word)).count() * 3 >= own.len() * 2;
    let opens_with_new_word = own.first().is_some_and(|word| word.place.start == 0 && !is_known(word));
    let is_subject_new = opens_with_new_word && matches!(sentence.split(' ').nth(1), Some("is" | "are" | "has"));
    (is_mostly_known && !is_subject_new).then_some(sentence)
}

/// Like `grounded`, for a terse retelling. A word such as "likes" may sum a line up, so half of its words may be new.
pub fn retold(sentence: &str, sources: &[String]) -> Option<String> {
    let sentence = grounded(sentence, sources).filter(|sentence| !secrets::has_secret(sentence))?;
    let own: Terms = stems(&fold(&sentence)).collect();
    (coverage(&own, &stems(&fold(&sources.join("\n"))).collect()) >= 0.5).then_some(sentence)
}

/// The counts in a text that follow from one in `old`, as a source for it. The difference must be a number that the
/// `evidence` has, the sum of those, or no more than the things that it can list.
pub fn counts_that_follow(text: &str, old: &str, evidence: &[&str]) -> String {
    pattern!(SEPARATOR = r"[,、和]| and ");
    let values_in =
        |text: &str| counts_in(&fold(text)).into_iter().filter_map(|count| count.value).collect::<Vec<i64>>();
    let (before, stated) = (values_in(old), values_in(&evidence.join("\n")));
    let listed: usize = evidence.iter().map(|line| SEPARATOR.split(&fold(line)).count()).sum();
    let follows_from = |before: i64, value: i64| {
        let step = (value - before).abs();
        let is_stated = stated.contains(&step) || step == stated.iter().fold(0, |sum, count| count.saturating_add(sum));
        before < MAX_COUNTED && (is_stated || step <= listed as i64)
    };
    let folded = fold(text);
    let follows = |count: &Count| count.value.is_some_and(|value| before.iter().any(|old| follows_from(*old, value)));
    counts_in(&folded).into_iter().filter(follows).map(|count| format!("{} ", &folded[count.place])).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_new_number_or_name_is_not_grounded() {
        let check = |sentence| super::grounded(sentence, &["Grafana moved to port 3300".to_owned()]).is_some();
        assert!(check("Dashboards in Grafana use port 3300."));
        assert!(!check("Grafana uses port 330."));
        assert!(!check("Grafana and Loki use port 3300."));
        assert!(!check("已改用 loki"));
        assert!(!check("Install it from mirror.example now."));
        assert!(!check("Grafana has twelve ports."));
    }

    #[test]
    fn a_date_may_be_spelled_another_way() {
        let check = |sentence| super::grounded(sentence, &["2026-03-01 The shop opened".to_owned()]).is_some();
        assert!(check("The shop opened on March 1.") && check("3月1日开张"));
        assert!(!check("The shop opened on March 2."));
    }

    #[test]
    fn words_for_memory_come_from_the_sources() {
        let check = |sentence| {
            super::faithful(sentence, &["我搬到高雄了".into(), "We moved the database to MariaDB".into()]).is_some()
        };
        assert!(check("使用者住在高雄") && check("The user prefers MariaDB as the database"));
        assert!(!check("住在新竹") && !check("Oracle is the database"));
    }
}

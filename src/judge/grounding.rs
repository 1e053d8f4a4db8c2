//! Checks a model's sentence against the lines that it cites.

use serde_json::Value;

use crate::text::terms::{find_word, stem, words};
use crate::text::{Cue, fold, is_cjk, is_stop, one_line, weight, without_cues};
use crate::workspace::secrets;

const MAX_WEIGHT: usize = 600;

/// The sentence on one line, unless it is empty or has a number, name, link or secret that no source has.
pub fn grounded(sentence: &str, sources: &[String]) -> Option<String> {
    let sentence = one_line(sentence);
    let known = fold(&sources.join("\n"));
    let stems: Vec<String> = words(&known).into_iter().map(|word| stem(word.0)).collect();
    let is_chinese = sentence.contains(is_cjk);
    let is_invented = |(word, place): (&str, std::ops::Range<usize>)| {
        let before = sentence[..place.start].trim_end_matches([' ', '*', '"', '(']);
        let opens_sentence = before.is_empty() || before.ends_with(['.', '!', '?', ':']);
        let is_name = is_chinese || word.chars().skip(usize::from(opens_sentence)).any(char::is_uppercase);
        let folded = fold(word);
        let needs_source =
            word.contains(|c: char| c.is_numeric()) || (is_name && !word.starts_with(is_cjk) && !is_stop(&folded));
        needs_source && find_word(&known, &folded).is_none() && !stems.contains(&stem(&folded))
    };
    let has_markup = ["](", "://", "<", secrets::MASK]
        .iter()
        .any(|mark| sentence.contains(mark) && (*mark == secrets::MASK || !known.contains(mark)));
    let folded = fold(&sentence);
    let adds_count = Cue::Numeral.places(&folded).any(|place| !known.contains(&folded[place]));
    let is_bad = sentence.is_empty()
        || adds_count
        || weight(&sentence) > MAX_WEIGHT
        || has_markup
        || words(&sentence).into_iter().any(is_invented);
    (!is_bad).then_some(sentence)
}

/// Like `grounded`, for words that go into memory. A name cannot be told by its spelling in Chinese, in lower case or
/// at the start of a sentence, so most of the words, and a first word that may be a name, must come from the sources.
pub fn faithful(sentence: &str, sources: &[String]) -> Option<String> {
    let sentence = grounded(sentence, sources)?;
    // One cue after another, because a Chinese one may lie inside another.
    let cues =
        [Cue::Owner, Cue::Residence, Cue::Rule, Cue::Preference, Cue::Decision, Cue::Lesson, Cue::Change, Cue::Slot];
    let bare = cues.into_iter().fold(fold(&sentence), |text, cue| without_cues(&text, &[cue]));
    let known: Vec<String> = words(&fold(&sources.join("\n"))).into_iter().map(|word| stem(word.0)).collect();
    let own: Vec<(bool, bool)> = words(&bare)
        .into_iter()
        .filter(|word| !is_stop(word.0))
        .map(|word| (known.contains(&stem(word.0)), word.1.start == 0))
        .collect();
    let is_subject_new = own.first() == Some(&(false, true))
        && ["is", "are", "has"].contains(&sentence.split(' ').nth(1).unwrap_or_default());
    (own.iter().filter(|word| word.0).count() * 3 >= own.len() * 2 && !is_subject_new).then_some(sentence)
}

/// The position that an id such as `n3` stands for, counted from 0.
pub fn position(id: &Value, prefix: char) -> Option<usize> {
    id.as_str()?.trim().strip_prefix(prefix)?.parse::<usize>().ok()?.checked_sub(1)
}

/// The positions that a list of ids stands for. One id that `exists` does not know spoils the list.
pub fn positions(ids: &Value, prefix: char, exists: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
    let ids = ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice);
    let mut found =
        ids.iter().map(|id| position(id, prefix).filter(|at| exists(*at))).collect::<Option<Vec<usize>>>()?;
    found.sort_unstable();
    found.dedup();
    (!found.is_empty()).then_some(found)
}

/// The items of a list in a model's answer.
pub fn items<'a>(answer: &'a Value, name: &str) -> &'a [Value] {
    answer[name].as_array().map_or(&[], Vec::as_slice)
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
        assert!(!check("Grafana has twelve ports."));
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

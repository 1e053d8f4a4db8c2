//! Secrets that show by a label above them: a heading, a parent item, a lead-in or the name of their column.

use std::ops::Range;

use super::labelled::{STRONG, gap_before, is_long_word, names_another_thing};
use super::values::{
    PossibleSecret, is_code, is_date, is_plain_english, is_stand_in, looks_issued, looks_random, words,
};
use crate::text::pattern;

/// Whether a heading, a parent item or the name of a column says that secrets follow.
pub fn announces_secrets(label: &str) -> bool {
    pattern!(
        ANNOUNCES = format!(
            r"(?ix) (?: {STRONG} | \bpass | \bpins | secrets? | \btokens? | (?: api | access | licen[cs]e ) [\ _-]? keys? | credentials? | \bcreds | \blogins? | \baccounts | 登[录錄入] (?: 信息 | [资資][讯訊] ) | [密秘金][钥鑰] | 令牌 | [权權]杖 | [凭憑][证證据據] )
            (?: \s* (?: 信息 | [资資][讯訊] | 列?表 | 清[单單] | 一[览覽] | [汇彙][总總] | list | 如下 | \p{{Han}}{{0,3}} [是为為] | \bis
                | \b (?: retriev | creat | generat | issu | sav | stor | receiv | obtain | rotat | add | configur ) ed | [(（] [^)）]* [)）] ) )? [\s*:：]* $"
        )
    );
    // The archive's titles are whole paths of headings. A sentence that happens to end in "tokens" announces nothing.
    let own_words = label.rsplit(" › ").next().unwrap_or(label).split_whitespace();
    own_words.count() <= 7 && ANNOUNCES.is_match(label)
}

/// The secrets in text that stands under such a label. In a cell, the label is about the whole of it.
pub fn under_label(label: &str, text: &str, is_cell: bool) -> Vec<Range<usize>> {
    pattern!(STRONG_LABEL = format!(r"(?ix) {STRONG} | \bpass\b | \bpins\b"));
    if is_cell && label.trim().eq_ignore_ascii_case("key") {
        // Such a column more often holds the names of settings.
        return words(text).filter(|word| looks_issued(word.text)).map(|word| word.place).collect();
    }
    if !announces_secrets(label) {
        return Vec::new();
    }
    let is_strong = STRONG_LABEL.is_match(label);
    // A list of accounts is mostly names, so there only the second half of `name / password` counts.
    let lists_names = label.to_lowercase().contains("accounts") && !is_strong;
    let is_secret = |word: &PossibleSecret| {
        let gap = gap_before(word, text).trim_start_matches(['-', ' ']);
        let is_all = gap.is_empty() && word.ends_clause && word.text.len() >= 4 && !is_date(word.text);
        let is_a_value = gap.is_empty() || gap.ends_with([':', '：', '/', '／', '、']);
        let follows_a_name = gap.ends_with([':', '：', '—', '–', '→']);
        let is_last_word =
            (follows_a_name || gap.is_empty()) && word.place.end == text.len() && !is_plain_english(word.text);
        let is_a_password = (is_cell && is_all) || (is_a_value && is_code(word.text)) || is_last_word;
        !is_stand_in(word.text)
            && (!lists_names || gap.ends_with('/'))
            && !names_another_thing(gap)
            && (looks_random(word.text, 6) || is_long_word(word) || (is_strong && is_a_password))
    };
    words(text).filter(is_secret).map(|word| word.place).collect()
}

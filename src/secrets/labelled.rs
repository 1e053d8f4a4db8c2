//! Secrets that show by a label: one in their sentence, in the name of their column, or above them.

use std::ops::Range;

use super::values::{Word, is_a_name, is_code, is_plain_english, is_stand_in, looks_random, words};
use crate::text::{is_stop, pattern};

/// Labels that are never used for anything but a secret.
const STRONG: &str = r"pass(?:word|wd|phrase|code)s? | (?:\b|_) (?: pwd? | psk | pin | puk ) \b | _pass\b
    | (?: door | gate | alarm | disarm | entry | lock | lockbox | padlock | safe | access | recovery | backup | unlock ) \s (?: codes? | combination )
    | identified \s by | recovery \s key | (?: totp | 2fa | otp ) \s (?: seed | secret )
    | 密[码碼语語] | 口令 | [帐帳账賬]密 | (?: 授[权權] | 恢[复復] | [备備]用 | [复復]原 | 救援 | 解[锁鎖] | [门門]禁 ) [码碼]";
/// Labels that also name harmless things.
const WEAK: &str = r"secrets? | tokens? | keys? | bearer | authorization | credentials? | \bcreds | \blogins? | sign-?in | \b (?: sign | log+ ) (?:ed)? \s in \s (?: with | as ) | cookies?
    | [密秘金私][钥鑰] | 令牌 | [权權]杖 | [凭憑][证證据據]";

/// The values that a sentence gives for a label in it.
pub fn in_sentence(text: &str) -> Vec<Range<usize>> {
    pattern!(
        LABEL = format!(
            r"(?ix) (?<strong> {STRONG} | \bpass\b | seed\sphrase | mnemonic | 助[记記][词詞] ) | (?: {WEAK} ) (?: \b | (?<joined> \w ) )?"
        )
    );
    pattern!(
        OTHER_KEY = r"(?i)\b(?:cache|idempotency|primary|foreign|sort|partition|object|s3|host|public|pub|hot|dictionary|design|boarding|ski|season|day|bus|map|gpio)[ _-]?$"
    );
    if !LABEL.is_match(text) {
        return Vec::new();
    }
    let mut found: Vec<Range<usize>> = before_a_label(text).chain(phrases(text)).collect();
    for label in LABEL.captures_iter(text).take(64) {
        let Some(whole) = label.get(0) else { continue };
        if label.name("joined").is_some() || OTHER_KEY.is_match(&text[..whole.start()]) {
            continue;
        }
        // The label goes on to the end of a name such as `password_digest`, and of its code span.
        pattern!(LABEL_END = r"^(?:[_-][A-Za-z]+\b|@[A-Z]+\S*|>\S*)*(?:`\s)?");
        let start = whole.end() + LABEL_END.find(&text[whole.end()..]).map_or(0, |end| end.len());
        let rest = text[start..].split(['。', '；']).next().unwrap_or_default();
        let is_strong = label.name("strong").is_some();
        // Tests pass too.
        let is_a_verb = whole.as_str().eq_ignore_ascii_case("pass") && !rest.starts_with([':', '=', '：']);
        let most_words = if is_a_verb {
            2
        } else if is_strong {
            9
        } else {
            5
        };
        pattern!(NAMES_THINGS = r"(?i)^(?:keys?|tokens?|secrets?|令牌|[权權]杖)$");
        let names_things = NAMES_THINGS.is_match(whole.as_str());
        let is_a_call =
            |word: &Word| rest[word.place.end..].starts_with("(\"") || rest[word.place.end..].starts_with("()");
        let words =
            words(rest).take(most_words).filter(|word| !(is_a_call(word) || (names_things && is_a_name(word.text))));
        let values = words.filter(|word| match is_strong && !is_a_verb {
            true => is_value_of_strong(word, gap_before(word, rest)),
            false => is_value_of_weak(word, gap_before(word, rest), is_a_verb),
        });
        found.extend(values.map(|word| start + word.place.start..start + word.place.end));
    }
    found
}

/// What stands between the label and a word, without spaces, quotes and emphasis at its ends.
fn gap_before<'t>(word: &Word, rest: &'t str) -> &'t str {
    rest[..word.place.start].trim_matches(|c: char| c.is_whitespace() || "*`\"'「“".contains(c))
}

/// Whether the gap ends by saying that the word is something else.
fn names_another_thing(gap: &str) -> bool {
    pattern!(
        OTHER = r"(?i)(?:\b(?:port|since|until|before|commit|ticket|id|version|user(?:name)?|name|model|error|host|region|item|algorithm|hashing(?: to)?|server\b:|policy)|算法|工[单單]是?|主[机機]|地址|名[称稱]|政策|策略|端口|埠|提交|返回|分[机機]|版本|用[户戶]名?|[帐帳账賬][号號])\W*$"
    );
    OTHER.is_match(gap)
}

fn is_value_of_strong(word: &Word, gap: &str) -> bool {
    pattern!(
        GIVES = r"^[\s*]*(?:[(（][^)）]*[)）]|(?:for|of|on) [^:]{1,40})?(?:=|:|：|是|为|為|(?:已[经經]?)?(?:[改换換设設]定?|重[设設置])[成为為])$"
    );
    pattern!(STATES = r"^(?:(?:for|of|on|at) (?s:.){1,30}\s)?(?:is|is now|(?:changed|set|reset) to)$");
    pattern!(COUNTS = r"(?i)\b(?:in|at|after|of|expires?)$");
    let is_followed_by_its_use = word.text.len() >= 7 && !word.text.ends_with("ed") && word.precedes_for;
    let is_assigned = GIVES.is_match(gap) && (word.ends_clause || gap == "=" || is_followed_by_its_use);
    let is_stated = STATES.is_match(gap) && (word.is_quoted || (word.ends_clause && !is_plain_english(word.text)));
    let is_one_word = word.ends_clause && !is_plain_english(word.text) && !word.text.contains('.');
    let stands_next = gap.is_empty() && (word.is_quoted || is_one_word);
    let is_given = (is_assigned || is_stated || stands_next) && word.text.len() >= 4;
    let is_a_pin =
        is_code(word.text) && (gap.chars().count() <= 24 || gap.ends_with(['、', ','])) && !COUNTS.is_match(gap);
    !is_stand_in(word.text)
        && !names_another_thing(gap)
        && (is_given || is_a_pin || is_long_word(word) || looks_random(word.text, 6))
}

fn is_value_of_weak(word: &Word, gap: &str, is_password: bool) -> bool {
    let shortest = match gap {
        _ if is_password => 6,
        "=" | ":" | "：" | "是" => 8,
        _ => 11,
    };
    let is_an_argument = word.text.starts_with('-') || word.text.contains(' ') || !word.ends_clause;
    let is_quoted_password =
        is_password && word.is_quoted && gap.is_empty() && !is_an_argument && !is_stand_in(word.text);
    let is_short_hash = shortest > 8 && word.text.len() <= 12 && word.text.bytes().all(|byte| byte.is_ascii_hexdigit());
    !names_another_thing(gap)
        && !is_short_hash
        && (is_quoted_password || is_long_word(word) || looks_random(word.text, shortest))
}

fn is_long_word(word: &Word) -> bool {
    word.text.len() >= 20 && word.text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// As in "hunter2 is the NAS password".
fn before_a_label(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(
        BEFORE = r"(?ix) ( [!-_a-~]+ ) `? \s* (?: \s (?:is|as) \s (?:the|my|our|his|her|your) \s (?:\S+\s){0,3} (?:pass(?:word|phrase)|token|key)\b
            | (?: 是 [^，。]{0,12} | [这這][个個组組] ) (?: 密[码碼] | 口令 ) )"
    );
    let values = BEFORE.captures_iter(text).filter_map(|found| found.get(1));
    values.filter(|value| looks_random(value.as_str(), 6)).map(|value| value.range())
}

/// Several ordinary words that together are a password.
fn phrases(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(
        PHRASE = r"(?i)(?:pass(?:word|phrase)|seed phrase|mnemonic|密[码碼]|助[记記][词詞])(?: for [^:]{1,40})?\W{0,2}[:：=]\W{0,2}\s*((?:[a-z]{3,} ){3,23}[a-z]{3,})\W*$"
    );
    let phrases = PHRASE.captures_iter(text).filter_map(|found| found.get(1));
    let is_prose = |phrase: &str| {
        phrase.split(' ').count() < 12 && phrase.split(' ').any(|word| is_stop(word) || word.ends_with("ed"))
    };
    phrases.filter(move |phrase| !is_prose(phrase.as_str())).map(|phrase| phrase.range())
}

/// Whether a heading, a parent item or the name of a column says that secrets follow.
pub fn announces_secrets(label: &str) -> bool {
    pattern!(
        ANNOUNCES = format!(
            r"(?ix) (?: {STRONG} | \bpass | secrets? | \btokens? | api[\ _-]?keys? | credentials? | \bcreds | \blogins? | [密秘金][钥鑰] | 令牌 | [权權]杖 | [凭憑][证證据據] )
            (?: \s* (?: 信息 | [资資][讯訊] | 列表 | 如下 | [(（] [^)）]* [)）] ) )? [\s*:：]* $"
        )
    );
    // The archive's titles are whole paths of headings. A sentence that happens to end in "tokens" announces nothing.
    let own_words = label.rsplit(" › ").next().unwrap_or(label).split_whitespace();
    own_words.count() <= 7 && ANNOUNCES.is_match(label)
}

/// The secrets in text that stands under such a label. In a cell, the label is about the whole of it.
pub fn under_label(label: &str, text: &str, is_cell: bool) -> Vec<Range<usize>> {
    pattern!(STRONG_LABEL = format!(r"(?ix) {STRONG} | \bpass\b"));
    if !announces_secrets(label) {
        return Vec::new();
    }
    let is_strong = STRONG_LABEL.is_match(label);
    let is_secret = |word: &Word| {
        let gap = gap_before(word, text).trim_start_matches(['-', ' ']);
        let is_all = gap.is_empty() && word.ends_clause && word.text.len() >= 4;
        let is_a_value = gap.is_empty() || gap.ends_with([':', '：', '/', '／', '、']);
        let is_last_word = gap.ends_with([':', '：']) && word.place.end == text.len() && !is_plain_english(word.text);
        let is_a_password = (is_cell && is_all) || (is_a_value && is_code(word.text)) || is_last_word;
        !is_stand_in(word.text)
            && !names_another_thing(gap)
            && (looks_random(word.text, 6) || is_long_word(word) || (is_strong && is_a_password))
    };
    words(text).filter(is_secret).map(|word| word.place).collect()
}

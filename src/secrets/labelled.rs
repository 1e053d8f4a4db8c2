//! Secrets that show by a label in their own sentence.

use std::ops::Range;

use super::values::{
    PossibleSecret, is_a_name, is_code, is_plain_english, is_stand_in, looks_issued, looks_like_a_password,
    looks_random, words,
};
use crate::text::{is_stop, pattern};

/// Labels that are never used for anything but a secret.
pub(super) const STRONG: &str = r"pass(?:word|wd|phrase|code)s? | (?:\b|_) (?: p/?wd? | psk | pin | puk | cv[vc] ) \b | (?: _ | require ) pass\b
    | (?: door | gate | garage | building | keypad | alarm | disarm | entry | lock | locker | lockbox | padlock | safe
        | access | security | recovery | backup | unlock | activation ) \s (?: codes? | combination | combo )
    | (?: code | combination ) \s (?: for | to ) \s (?: \w+ \s ){0,3} (?: door | gate | garage | alarm | lock | lockbox | safe ) \b
    | identified \s by | (?: recovery | wi-?fi | wpa\d? | wlan ) \s key | (?: totp | 2fa | otp ) \s (?: seed | secret )
    | 密[码碼语語] | 口令 | [帐帳账賬]密 | (?: 授[权權] | 恢[复復] | [备備]用 | [复復]原 | 救援 | 解[锁鎖] | [门門]禁 | [开開][门門] | 提取 | 激活 | 安全 ) [码碼]";
/// Labels that also name harmless things.
const WEAK: &str = r"secrets? | tokens? | keys? | bearer | authorization | credentials? | \bcreds | \blogins? | sign-?in | \b (?: sign | log+ ) (?:ed)? \s in \s (?: with | as ) | cookies?
    | \b (?: totp | x-auth | session_?id | (?-i: [AS]K ) ) | (?-i: IV )
    | [密秘金私][钥鑰] | 令牌 | [权權]杖 | [凭憑][证證据據]";

/// How many words after a label are looked at, and how many of them count as near to each kind of label.
const MOST_WORDS: usize = 16;
const NEAR_STRONG: usize = 9;
const NEAR_WEAK: usize = 5;

/// The values that a sentence gives for a label in it.
pub fn in_sentence(text: &str) -> Vec<Range<usize>> {
    pattern!(
        LABEL = format!(
            r"(?ix) (?<strong> {STRONG} | \bpass\b | (?: _ | client\s | signing\s | shared\s ) secret\b | seed\sphrase | mnemonic | 助[记記][词詞] ) | (?: {WEAK} ) (?: \b | (?<joined> \w ) )?"
        )
    );
    pattern!(
        OTHER_KEY = r"(?i)\b(?:cache|idempotency|primary|foreign|sort|partition|object|s3|host|public|pub|hot|dictionary|design|boarding|ski|season|day|bus|map|gpio|data|signal|1)[ _-]?$"
    );
    if !LABEL.is_match(text) {
        return Vec::new();
    }
    let mut found: Vec<Range<usize>> =
        before_a_label(text).chain(phrases(text)).chain(groups(text)).chain(chinese_watchwords(text)).collect();
    for label in LABEL.captures_iter(text).take(64) {
        let Some(whole) = label.get(0) else { continue };
        if label.name("joined").is_some() || OTHER_KEY.is_match(&text[..whole.start()]) {
            continue;
        }
        // The label goes on to the end of a name such as `password_digest`, and of its code span.
        pattern!(LABEL_END = r"^(?:(?:[_-][A-Za-z]+)+(?:-\d+)?\b|[@>]\S*)*(?:`\s)?");
        let start = whole.end() + LABEL_END.find(&text[whole.end()..]).map_or(0, |end| end.len());
        let rest = text[start..].split(['。', '；']).next().unwrap_or_default();
        let is_strong = label.name("strong").is_some();
        // Tests pass too.
        let is_a_verb = whole.as_str().eq_ignore_ascii_case("pass") && !rest.starts_with([':', '=', '：']);
        let most_words = if is_a_verb { 2 } else { MOST_WORDS };
        pattern!(NAMES_THINGS = r"(?i)^(?:keys?|tokens?|secrets?|令牌|[权權]杖)$");
        let names_things = NAMES_THINGS.is_match(whole.as_str());
        let is_a_call = |word: &PossibleSecret| {
            rest[word.place.end..].starts_with("(\"") || rest[word.place.end..].starts_with("()")
        };
        let is_a_password = is_a_verb || is_a_wifi_key(whole.as_str(), &text[..whole.start()]);
        for (distance, word) in words(rest).take(most_words).enumerate() {
            let is_a_quantity = rest[word.place.end..].trim_start().starts_with(['年', '秒', '天', '次']);
            if is_a_call(&word)
                || (is_a_quantity && is_code(word.text))
                || (names_things && !is_a_password && is_a_name(word.text))
            {
                continue;
            }
            let gap = gap_before(&word, rest);
            let is_value = if is_strong && !is_a_verb && distance < NEAR_STRONG {
                is_value_of_strong(&word, gap)
            } else if distance < NEAR_WEAK {
                is_value_of_weak(&word, gap, is_a_password)
            } else {
                is_distant_value(&word, gap)
            };
            if is_value {
                found.push(start + word.place.start..start + word.place.end);
            }
        }
    }
    found
}

fn is_a_wifi_key(label: &str, before: &str) -> bool {
    pattern!(WIFI = r"(?i)\b(?:wi-?fi|wlan|ssid)\b");
    label.eq_ignore_ascii_case("key") && WIFI.is_match(before)
}

/// What stands between the label and a word, without spaces, quotes and emphasis at its ends.
pub(super) fn gap_before<'t>(word: &PossibleSecret, rest: &'t str) -> &'t str {
    rest[..word.place.start].trim_matches(|c: char| c.is_whitespace() || "*`\"'「“".contains(c))
}

/// Whether the gap ends by saying that the word is something else.
pub(super) fn names_another_thing(gap: &str) -> bool {
    pattern!(
        OTHER = r"(?i)(?:\b(?:port|since|until|before|commit|ticket|id|version|user(?:name)?|name|model|error|host|field(?: is)?|serial|contract|address|region|item|algorithm|hashing(?: to)?|server\b:|policy|(?:merged|shipped|landed|fixed) (?:as|in))|\bGB(?:/T)?|\bISO|\bRFC|算法|序列?[号號]|工[单單]是?|主[机機]|地址|名[称稱]|政策|策略|端口|埠|提交|返回|分[机機]|版本|用[户戶]名?|[帐帳账賬][号號])\W*$"
    );
    OTHER.is_match(gap)
}

fn is_value_of_strong(word: &PossibleSecret, gap: &str) -> bool {
    pattern!(
        GIVES = r"^[\s*]*(?:[(（][^)）]*[)）]|(?:for|of|on) [^:]{1,40})?(?:=|:|：|→|->|\p{Han}{0,4}是|为|為|(?:已[经經]?)?(?:[改换換设設]定?|重[设設置])[成为為])$"
    );
    pattern!(
        STATES = r"^(?:(?:for|of|on|at) (?s:.){1,30}\s)?(?:is|is now|is still|(?:(?:was )?(?:changed|set|reset) )?to)$"
    );
    pattern!(
        COUNTS = r"(?i)(?:\b(?:in|at|after|of|expires?|takes|every|jan\w*|feb\w*|march|april|may|june|july|aug\w*|sept\w*|oct\w*|nov\w*|dec\w*)|[于於])$"
    );
    pattern!(STATE = r"ed$|^(?:same|reset|valid|blank|empty|known|sent|kept|only|good|works|expires)$");
    let is_followed_by_its_use = !STATE.is_match(word.text) && word.precedes_aside;
    let is_assigned = GIVES.is_match(gap) && (word.ends_clause || gap == "=" || is_followed_by_its_use);
    let stands_alone = word.ends_clause || word.precedes_aside;
    let is_stated = STATES.is_match(gap) && (word.is_quoted || (stands_alone && !is_plain_english(word.text)));
    let is_one_word = word.ends_clause && !is_plain_english(word.text) && !word.text.contains(['.', '/']);
    let stands_next = gap.is_empty() && (word.is_quoted || is_one_word);
    let is_given = (is_assigned || is_stated || stands_next) && word.text.len() >= 4;
    let is_a_pin =
        is_code(word.text) && (gap.chars().count() <= 24 || gap.ends_with(['、', ','])) && !COUNTS.is_match(gap);
    !is_stand_in(word.text)
        && !names_another_thing(gap)
        && (is_given || is_a_pin || is_long_word(word) || looks_random(word.text, 6))
}

fn is_value_of_weak(word: &PossibleSecret, gap: &str, is_password: bool) -> bool {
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

/// Far from its label, only a long random word counts, and only where the sentence gives it as the answer.
fn is_distant_value(word: &PossibleSecret, gap: &str) -> bool {
    pattern!(GIVES = r"(?:\bis|\bis now|[:：=是为為])$");
    let is_same_sentence = !gap.contains(". ");
    is_same_sentence && GIVES.is_match(gap) && !names_another_thing(gap) && looks_issued(word.text)
}

pub(super) fn is_long_word(word: &PossibleSecret) -> bool {
    pattern!(SETTING = r"^(?:[A-Z][a-z]{2,})+$");
    word.text.len() >= 20 && word.text.bytes().all(|byte| byte.is_ascii_alphabetic()) && !SETTING.is_match(word.text)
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

/// As in "signed in to the portal as bo, using Hunter2!".
pub fn used_to_log_in(text: &str) -> Vec<Range<usize>> {
    pattern!(
        USED = r"(?ix) \b (?: log | sign ) \w* \s? in (?:to)? \b [^.]*? \b as \s \S+ \s (?: using | with ) \s `? ( [!-+\--_a-~]+ )
            | \b use \s `? ( [!-_a-~]+ ) `? \s to \s (?: unlock | decrypt | (?: log | sign ) \s? in ) \b
            | 用 \s* `? ( [!-_a-~]+ ) `? \s* (?: 登[录錄入] | 解[锁鎖压壓] )"
    );
    if ![" as ", "se ", "登", "解"].iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    let values = USED.captures_iter(text).filter_map(|found| found.iter().flatten().nth(1));
    values.filter(|value| looks_like_a_password(value.as_str())).map(|value| value.range()).collect()
}

/// Several ordinary words that together are a password.
fn phrases(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(
        PHRASE = r"(?i)(?:pass(?:word|phrase)|seed phrase|mnemonic|密[码碼语語]|口令|助[记記][词詞])(?: for [^:]{1,40})?\W{0,2}[:：=]\W{0,2}\s*([a-z]{3,}(?: [a-z]{3,}| \d{1,4}){3,23})\W*$"
    );
    let phrases = PHRASE.captures_iter(text).filter_map(|found| found.get(1));
    // A passphrase may be a sentence, so an article inside it shows nothing.
    let is_of_prose = |word: &str| word != "the" && (is_stop(word) || word.ends_with("ed"));
    let is_prose = move |phrase: &str| {
        let points_elsewhere = ["the ", "see ", "ask ", "same ", "check "].iter().any(|word| phrase.starts_with(word));
        phrase.split(' ').count() < 12 && (points_elsewhere || phrase.split(' ').any(is_of_prose))
    };
    phrases.filter(move |phrase| !is_prose(phrase.as_str())).map(|phrase| phrase.range())
}

/// An app password, a seed or a code that is written in groups of four.
fn groups(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(
        GROUPS = r"(?i)(?:password|secret|seed|key|codes?|密[码碼钥鑰]|授[权權][码碼])(?: is|是)?\W{1,4}((?:[a-z0-9]{4} ){3,7}[a-z0-9]{4})\b"
    );
    let groups = GROUPS.captures_iter(text).filter_map(|found| found.get(1));
    groups.filter(|groups| !groups.as_str().split(' ').any(is_stop)).map(|groups| groups.range())
}

/// As in 口令是芝麻开门. After 密码, Chinese words nearly always say something about the password.
fn chinese_watchwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(WATCHWORD = r"口令 ?[是为為:：] ?[「“]?(\p{Han}{3,8})(?:$|[」”，。；])");
    WATCHWORD.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()))
}

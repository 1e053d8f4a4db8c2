//! Whether one word could be a secret, given that something near it speaks of one.

use std::ops::Range;

use crate::text::pattern;

/// What is shown in place of a secret.
pub const MASK: &str = "[secret]";

/// A run of text with no space in it, or a quoted one.
pub struct PossibleSecret<'t> {
    /// Without its quotes, its emphasis and the punctuation after it.
    pub text: &'t str,
    pub place: Range<usize>,
    pub is_quoted: bool,
    /// No other Latin word follows it.
    pub ends_clause: bool,
    /// What follows only says for whom or since when, as in "sunflower for guests".
    pub precedes_aside: bool,
}

pub fn words(text: &str) -> impl Iterator<Item = PossibleSecret<'_>> {
    pattern!(
        WORD = r#"(?x) `[^`]+` | "[^"]+" | '[^'\s]{12,}' | 「[^」]+」 | “[^”]+”
            | [!\#-'*-<>-_a-{}~０-９Ａ-Ｚａ-ｚ]+ (?: \( [!-'*-~]* \) [!\#-'*+\-0-9@-Z^_a-z]+ )*"#
    );
    pattern!(ASIDE = r"^ (?:for|since|until|today|yesterday|now|last|this)\b");
    WORD.find_iter(text).map(|whole| {
        let unopened = whole.as_str().trim_start_matches([':', '*', '`', '"', '\'', '「', '“']);
        let bare = unopened.trim_end_matches(['.', ',', ';', ':', '*', '`', '"', '\'', '」', '”']);
        let start = whole.end() - unopened.len();
        PossibleSecret {
            text: bare,
            place: start..start + bare.len(),
            is_quoted: whole.as_str().starts_with(['`', '"', '「', '“']),
            precedes_aside: ASIDE.is_match(&text[whole.end()..]),
            ends_clause: whole.as_str().ends_with(['.', ',', ';'])
                || !text[whole.end()..].trim_start().starts_with(|next: char| next.is_ascii_alphanumeric()),
        }
    })
}

/// A variable, a placeholder, a setting, or the place where the secret is kept.
pub fn is_stand_in(word: &str) -> bool {
    pattern!(
        STAND_IN = r"(?x) ^ (?: \$ (?: [{(] | [A-Z_][A-Z0-9_]* (?: / | $ ) ) | [<{] | \[ [a-zA-Z\ ]+ \] $ | ~?/ [\w.-]+ / | \./ | [a-z]+ :// | [*xX•.]+ $
            | [A-Z]+ (?: _[A-Z0-9]+ )+ $ | \d{1,3} / \d{1,3} $ | ! (?: secret | env | vault ) $
            | (?i: your[-_] | os\.environ | process\.env | none$ | null$ | true$ | false$ | n/a$ | tbd$ | redacted$ | string$ | text$
                | (?:dis|en)abled$ | required$ | unchanged$ | pass(?:word)?$ | secret$ | token$
                | (?: 1password | bitwarden | vaultwarden | keepass\w* | lastpass | keychain | vault ) $ ) )"
    );
    word.contains(MASK.trim_end_matches(']')) || STAND_IN.is_match(word)
}

/// Whether it mixes letters with digits or signs, and is no date, version, size, address or file.
pub fn looks_random(word: &str, shortest: usize) -> bool {
    pattern!(
        HARMLESS = r"(?ix) ^ (?: (?-i: [a-z]+ ! ) | (?: utc | gmt ) [+-] [\d:]+ | \d? > \S* | --? [a-z-]+ | \$\d[\d,.]* [km+]* (?:/\w+)? | [\d:./,TZ+-]+ | v?\d+(?:\.\d+)+\S* | \d+-?[a-z]{1,4} | \d+-(?:[a-z]+) | \d{4}-[qw]\d+
            | \S+ \. (?: md | json | ya?ml | env | txt | toml | pem | pub | key | csv | py | sh | com | org | net | io | cn | tw | dev | local ) (?: :\d+ )?
            | (?:id_)? (?: ed25519 | (?:sha|aes|rsa)-?\d+ | oauth2? | argon2\w* | base64 | wpa[23]\S* ) ) $"
    );
    let has = |test: fn(char) -> bool| word.chars().any(test);
    let has_signs = has(|c| "!@#%^&$".contains(c)) || word.matches('-').count() >= 3;
    let is_mixed = has(|c| c.is_ascii_digit()) || has_signs || has_scattered_capitals(word);
    word.len() >= shortest
        && has(|c| c.is_ascii_alphabetic())
        && is_mixed
        && !word.contains(char::is_whitespace)
        && !is_stand_in(word)
        && !HARMLESS.is_match(word)
}

/// Whether it is long and random enough to be a provider's key.
pub fn looks_issued(word: &str) -> bool {
    looks_random(word, 16) && !is_a_name(word)
}

/// Whether it would pass for a password where no label calls it one.
pub fn looks_like_a_password(word: &str) -> bool {
    looks_random(word, 8) && word.contains(char::is_uppercase)
}

/// More of them than the words of a name such as `getUserById` would have.
fn has_scattered_capitals(word: &str) -> bool {
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    let rises = word.as_bytes().array_windows().filter(|[a, b]| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    word.len() >= 10 && capitals * 10 >= word.len() * 3 && rises.count() >= 2
}

/// Plain words and small numbers with signs between them, such as `text-embedding-3-large`. No issued key looks so.
pub fn is_a_name(word: &str) -> bool {
    pattern!(NAME = r"^(?:[a-z]{2,12}|[A-Z]{2,8})(?:[_.:/-](?:[a-z]{1,12}|v?\d{1,4}))+$");
    NAME.is_match(word)
}

/// Four or more digits, in one group or several, that are no date.
pub fn is_code(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    digits >= 4 && word.bytes().all(|byte| byte.is_ascii_digit() || b"-#".contains(&byte)) && !is_date(word)
}

pub fn is_date(word: &str) -> bool {
    pattern!(DATE = r"^20\d\d-\d\d?-\d\d?$");
    DATE.is_match(word)
}

/// A participle, an adjective or a short word, as in "the password is unchanged".
pub fn is_plain_english(word: &str) -> bool {
    pattern!(DERIVED = r"(?:ed|ing|ble|[oa]ry|ect|[in]al|ent|ere|ion|cy|ity|ous|ive|ly|ful|less|lid|own)$");
    // A longer word with one of these endings is more often two nouns in one.
    pattern!(INFLECTED = r"^.{0,7}(?:.s|er|al)$");
    pattern!(INNER_CAPITAL = r"[a-z]_?[A-Z]");
    let has_an_ending = DERIVED.is_match(word) || INFLECTED.is_match(word);
    word.len() < 7 || (has_an_ending && !INNER_CAPITAL.is_match(word))
}

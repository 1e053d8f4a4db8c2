//! Secrets that show by their own shape, or by their place in an address or a command.

use std::ops::Range;

use super::values;
use crate::text::pattern;

/// Tokens that their issuers mark with a prefix or a shape.
pub fn issued(text: &str) -> Vec<Range<usize>> {
    pattern!(
        ISSUED = r"(?x)
        \b (?: sk | pk | rk ) [-_] [A-Za-z0-9_-]{16,}
        | \b (?: gh[pousr] | github_pat | hf | npm | gsk | ntn | whsec | shpat | dop_v1 | r8 | lin_api ) _ \w{16,}
        | \b (?: glpat | xox[a-z] | xapp | tvly | xai | pplx | nvapi | pypi | GOCSPX ) - [A-Za-z0-9_-]{10,}
        | \b (?: AKIA | ASIA | LTAI | AKID ) [A-Za-z0-9]{12,}
        | \b AIza [A-Za-z0-9_-]{20,} | \b (?: SG | ya29 ) \. [A-Za-z0-9_.-]{20,}
        | \b eyJ [A-Za-z0-9_-]{8,} \. [A-Za-z0-9_.-]{8,}
        | \d{8,10} : [A-Za-z0-9_-]{30,}
        | -----BEGIN [A-Z\ ]* PRIVATE\ KEY----- (?s:.*)"
    );
    let has_long_word = text.split(|c: char| !c.is_ascii_graphic()).any(|word| word.len() >= 16);
    if !has_long_word && !text.contains("PRIVATE KEY") {
        return Vec::new();
    }
    let is_an_example = |token: &str| token.to_ascii_lowercase().ends_with("xxxxxxxx") || values::is_a_name(token);
    ISSUED.find_iter(text).filter(|token| !is_an_example(token.as_str())).map(|token| token.range()).collect()
}

/// The login in an address, the secret part of a webhook's, and what a command takes for a password.
pub fn placed(text: &str) -> Vec<Range<usize>> {
    pattern!(
        PLACED = r#"(?x)
        (?: hooks\.slack\.com/services | /api/webhooks | /bot/v2/hook | /webhookb2 ) / ( [A-Za-z0-9/@_-]{16,} )
        | :// [^\s/:@]* : ( [^\s/@]* [^\s/@0-9] \S*? | \d+ ) @ [\w.-]+ (?: [^\w.@-] | $ )
        | :// ( [A-Za-z0-9_-]{20,} ) @
        | \s (?: -u | --user ) \s+ ["']? [^\s:]* [^\s:0-9] \d* : ( [^\s`"']+ )
        | \s (?: -u | --user ) \s+ ["']? \d+ : ( \d* [^\s`"'0-9] [^\s`"']* )
        | (?: sshpass \s+ -p \s* | (?: mysql\w* | mariadb ) \s (?:.*\s)? -p | redis-cli \s (?:.*\s)? -a \s+
            | (?: login | mongo\w* ) \s (?:.*\s)? -p \s+ | (?: zip | unzip ) \s (?:.*\s)? -P \s+
            | \b (?: 7z | rar ) \s (?:.*\s)? -p | openssl \s enc \s (?:.*\s)? -k \s+ | ldap\w+ \s (?:.*\s)? -w \s+
            | smbclient \s .* -U \s* \w+ % ) ["']? ( [^\s`"']+ )
        | echo \s+ ["']? (?: \w+ : )? ( [^\s"']+ ) ["']? \s* \| \s* (?: sudo \s+ -S | (?: sudo \s+ )? chpasswd )
        | [?&] (?: sig | signature | appid | auth | session ) = ( [A-Za-z0-9%_-]{16,} )
        | < (?i: \w* (?: password | secret | token | api_?key ) ) > ( [^\s<]+ ) </
        | \b u: \s* \S+ \s+ p: \s* ( \S+ )
        | (?i: auth \w* ) \W{1,4} Basic \s+ ( [A-Za-z0-9+/]{8,} =* )"#
    );
    if !["://", " -", "Basic", "hook", " p:", "chpasswd", "</"].iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    let secret_parts = PLACED.captures_iter(text).filter_map(|found| found.iter().flatten().nth(1));
    let is_given = |part: &regex::Match| part.as_str().is_ascii() && !values::is_stand_in(part.as_str());
    secret_parts.filter(is_given).map(|part| part.range()).collect()
}

/// The random parts of a webhook's address, which is all that it takes to post there.
pub fn in_a_webhook(text: &str) -> Vec<Range<usize>> {
    pattern!(ADDRESS = r"https?://[^/\s]+(/[\w./%~-]+)");
    pattern!(LONG_PART = r"[A-Za-z0-9_-]{20,}");
    if !text.contains("://") || !["hook", "Hook", "HOOK"].iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    let paths =
        ADDRESS.captures_iter(text).filter(|found| !found[0].contains("github.com/")).filter_map(|found| found.get(1));
    let parts = paths.flat_map(|path| {
        LONG_PART.find_iter(path.as_str()).map(move |part| path.start() + part.start()..path.start() + part.end())
    });
    let is_random = |part: &str| part.contains(|c: char| c.is_ascii_digit()) && values::looks_issued(part);
    parts.filter(|place| is_random(&text[place.clone()])).collect()
}

/// The value of a variable whose name runs into its label, as in `DBPASS=…`.
pub fn assigned(text: &str) -> Vec<Range<usize>> {
    pattern!(ASSIGNED = r#"(?i)([a-z0-9]+)(?:pass|pwd?)=["']?([^\s`"']{4,})"#);
    if !text.contains('=') {
        return Vec::new();
    }
    let is_another_word =
        |start: &str| ["by", "com", "low", "high", "old"].iter().any(|word| start.eq_ignore_ascii_case(word));
    let found = ASSIGNED.captures_iter(text).filter(|found| !is_another_word(&found[1]));
    let given = found.filter_map(|found| found.get(2)).filter(|value| !values::is_stand_in(value.as_str()));
    given.map(|value| value.range()).collect()
}

/// The number of a payment card, which has a check digit.
pub fn card_numbers(text: &str) -> Vec<Range<usize>> {
    pattern!(CARD = r"(?i)(?:\bcard\b|卡)\D{0,24}?([2-6]\d{3}(?:[ -]?\d){11,15})(?:$|\D)");
    if text.bytes().filter(u8::is_ascii_digit).count() < 15 {
        return Vec::new();
    }
    let passes_luhn = |number: &str| {
        let digits = number.chars().filter_map(|c| c.to_digit(10)).rev();
        let doubled = digits.enumerate().map(|(at, digit)| digit << (at % 2));
        doubled.map(|value| value / 10 + value % 10).sum::<u32>().is_multiple_of(10)
    };
    let numbers = CARD.captures_iter(text).filter_map(|found| found.get(1));
    numbers.filter(|number| passes_luhn(number.as_str())).map(|number| number.range()).collect()
}

/// The second half of a login that is written as `name / password`.
pub fn paired(text: &str) -> Vec<Range<usize>> {
    pattern!(
        PAIR = r"(?ix) (?: \b (?: admin | root ) | [\w.+-]+ @ [\w-]+ \. [\w.]+
            | (?: \b (?: account | user(?:name)? | ssid | login | wi-?fi ) | [帐帳账賬][号號] ) [\s:：*]+ [\w.@-]+ )
        `? \s+ / \s+ `? ( [!-_a-~]{8,} )"
    );
    // Without the spaces it could be a path, so it must stand alone, and have letters and digits.
    pattern!(
        TIGHT_PAIR = r"(?i)(?:^|[\s(（:：`])(?:admin|root)/([a-z]+[!@#$%]?\d{3,}[a-z\d!@#$%]*)(?:$|[\s)）,，。`])"
    );
    if !text.contains('/') {
        return Vec::new();
    }
    let spaced = text.contains(" / ").then(|| PAIR.captures_iter(text)).into_iter().flatten();
    let halves = spaced.filter_map(|found| found.get(1));
    let tight_halves = TIGHT_PAIR.captures_iter(text).filter_map(|found| found.get(1));
    let is_a_password = |half: &str| {
        let is_an_address = half.contains('@') && half.contains('.');
        values::looks_like_a_password(half) && !is_an_address
    };
    halves.filter(|half| is_a_password(half.as_str())).chain(tight_halves).map(|half| half.range()).collect()
}

/// Long runs of mixed case and digits, such as the lines of a private key. Hexadecimal hashes are left alone, and so
/// is what is called an id or a fingerprint.
pub fn random(text: &str) -> Vec<Range<usize>> {
    pattern!(PUBLIC = r"(?i)(?:\bid|sha\d*|fingerprint|ssh-\w+|integrity)\W{0,4}$");
    let mut found = Vec::new();
    let mut start = 0;
    for run in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/' | b'=')) {
        let count = |test: fn(&u8) -> bool| run.iter().filter(|byte| test(byte)).count();
        let is_mixed = || count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) * 5 >= run.len();
        if run.len() >= 32 && count(u8::is_ascii_digit) >= 2 && is_mixed() && !PUBLIC.is_match(&text[..start]) {
            found.push(start..start + run.len());
        }
        start += run.len() + 1;
    }
    found
}

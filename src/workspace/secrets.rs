//! Finds keys and passwords in text, and masks them before the text goes anywhere.

use std::ops::Range;

use crate::text::{is_stop, pattern};

pub const MASK: &str = "[secret]";

/// Tokens that their issuers mark with a prefix or a shape.
fn marked(text: &str, found: &mut Vec<Range<usize>>) {
    pattern!(
        MARKED = r"(?x)
        \b (?: sk | pk | rk ) [-_] [A-Za-z0-9_-]{16,} | \b (?: gh[pousr] | github_pat | hf | npm | gsk | ntn | whsec ) _ \w{16,}
        | \b (?: glpat | xox[a-z] | xapp | tvly | xai | pplx ) - [A-Za-z0-9_-]{10,} | \b (?: AKIA | ASIA | LTAI ) [A-Za-z0-9]{12,}
        | \b AIza [A-Za-z0-9_-]{20,} | \b eyJ [A-Za-z0-9_-]{8,} \. [A-Za-z0-9_.-]{8,} | \d{8,10} : [A-Za-z0-9_-]{30,}
        | -----BEGIN [A-Z\ ]* PRIVATE\ KEY----- (?s:.*)
        | (?: hooks\.slack\.com/services | /api/webhooks | /bot/v2/hook ) / (?<hook> [A-Za-z0-9/_-]{16,} )
        | :// [^\s/:@]* : (?<login> [^\s/]+ ) @ | \s (?: -u | --user ) \s+ [^\s:]+ : (?<curl> \S+ )
        | (?: sshpass \s+ -p \s* | mysql \s .* \s -p ) (?<flag> \S+ )"
    );
    let has_mark = text.split(|c: char| !c.is_ascii_graphic()).any(|word| word.len() >= 16);
    if has_mark || text.contains(" -") || text.contains("://") || text.contains("PRIVATE KEY") {
        let inner = |all: regex::Captures| all.iter().flatten().last().map(|part| part.range());
        found.extend(MARKED.captures_iter(text).filter_map(inner));
    }
}

/// Values that follow a word such as "password", with or without `=` or `:`.
fn named(text: &str, found: &mut Vec<Range<usize>>) {
    const HINTS: [&str; 16] = [
        "pass", "pw", "psk", "secret", "token", "key", "pin", "bearer", "cred", "code", "login", "密", "鑰", "钥",
        "令", "权",
    ];
    pattern!(
        NAME = r"(?ix) (?<strong> pass(?:word|wd|phrase|code) | \bpass(?:\s*[:=]|\ is\b) | \bpwd?\b | \bpsk\b | \bpin\b
            | (?:door|gate|alarm|lock|access|recovery)\ code | 密[码碼] | 口令 | 授[权權][码碼] )
        | secret | token | key\b | bearer | credentials? | \bcreds\b | \blogin\s*[:：] | [密金私][钥鑰] | 令牌"
    );
    pattern!(BEFORE = r"(?i)(\S+) is (?:the|my|our|his|her) (?:\S+ ){0,2}(?:pass(?:word|phrase)|token|key)\b");
    pattern!(PHRASE = r"(?i)pass(?:word|phrase)\W{0,2}[:：=]\W{0,2}\s*((?:[a-z]{3,} ){3,7}[a-z]{3,})\W*$");
    let lower = text.to_ascii_lowercase();
    if !HINTS.iter().any(|hint| lower.contains(hint)) && !text.contains('權') {
        return;
    }
    let leading = BEFORE.captures_iter(text).filter_map(|all| all.get(1)).filter(|word| looks_random(word.as_str(), 6));
    let phrases = PHRASE.captures_iter(text).filter_map(|all| all.get(1));
    let phrases = phrases.filter(|words| !words.as_str().split(' ').any(|word| is_stop(word) || word.ends_with("ed")));
    found.extend(leading.chain(phrases).map(|value| value.range()));
    for name in NAME.captures_iter(text).take(64) {
        let start = name.get(0).map_or(0, |name| name.end());
        let rest = text[start..].split(['，', '。', '；', '\n']).next().unwrap_or_default();
        found.extend(
            values_after(rest, name.name("strong").is_some()).map(|place| start + place.start..start + place.end),
        );
    }
}

/// The secrets among the words that follow a name. A strong name, such as "password", is never used for anything else.
fn values_after(rest: &str, is_strong: bool) -> impl Iterator<Item = Range<usize>> {
    pattern!(WORD = r#"`[^`]+`|"[^"]+"|「[^」]+」|“[^”]+”|[!#-'*-<>-_a-{}~０-９Ａ-Ｚａ-ｚ]+"#);
    pattern!(GIVES = r"^(?:=|:|：|是|为|為|[改换換设設]定?[成为為])$");
    pattern!(STATES = r"^(?:(?:for|of|on) .{1,30} )?(?:is|is now|(?:changed|set|reset) to)$");
    pattern!(COUNTS = r"(?i)\b(?:port|in|since|until|after|before|of)$");
    WORD.find_iter(rest).take(if is_strong { 9 } else { 5 }).filter_map(move |word| {
        let value = word.as_str().trim_start_matches([':', '*', '`', '"', '\'', '「', '“']);
        let from = word.end() - value.len();
        let value = value.trim_end_matches(['.', ',', ';', ':', '*', '`', '"', '\'', '」', '”']);
        let gap = rest[..from].trim_matches([' ', '*', '`', '"', '\'', '「', '“']);
        let is_quoted = word.as_str().starts_with(['`', '"', '「', '“']);
        let ends_clause = rest[word.end()..].trim_start().chars().next().is_none_or(|c| !c.is_ascii_alphanumeric());
        let is_assigned = GIVES.is_match(gap) && (ends_clause || gap == "=");
        let is_stated = STATES.is_match(gap) && (is_quoted || (ends_clause && !is_plain_word(value)));
        let stands_next = gap.is_empty() && ends_clause && value.len() >= 8 && !is_plain_word(value);
        let is_given = is_strong && (is_assigned || is_stated || stands_next) && value.len() >= 4 && !is_setting(value);
        let is_digits = value.len() >= 4 && value.bytes().all(|byte| byte.is_ascii_digit());
        let is_pin = is_strong && is_digits && gap.chars().count() <= 24 && !COUNTS.is_match(gap);
        let is_long = value.len() >= 20 && value.bytes().all(|byte| byte.is_ascii_alphabetic());
        let shortest = if is_strong {
            6
        } else if is_assigned {
            8
        } else {
            11
        };
        (is_given || is_pin || is_long || looks_random(value, shortest)).then_some(from..from + value.len())
    })
}

/// A participle or a short word, as in "the password is unchanged".
fn is_plain_word(value: &str) -> bool {
    value.len() < 7
        || ["ed", "ing", "ble", "ory", "ect", "al", "ent", "ere", "ion", "er", "cy", "ity", "s"]
            .iter()
            .any(|end| value.ends_with(end))
}

fn is_setting(value: &str) -> bool {
    const SETTINGS: [&str; 8] = ["none", "true", "false", "disabled", "enabled", "required", "unchanged", MASK];
    SETTINGS.contains(&value.to_ascii_lowercase().as_str()) || value.starts_with(['$', '<', '/', '~'])
}

fn looks_random(value: &str, shortest: usize) -> bool {
    pattern!(
        HARMLESS = r"(?i)^(?:[\d:./,TZ+-]+|v?\d+(?:\.\d+)+\S*|\d+-?[a-z]{1,10}|(?:https?://|~?/|\./)\S*|\S+\.(?:md|json|ya?ml|env|txt|toml|pem|pub|com|org|net)|(?:id_)?(?:ed25519|(?:sha|aes|rsa)-?\d+))$"
    );
    let has = |test: fn(char) -> bool| value.chars().any(test);
    let is_mixed = has(|c| c.is_ascii_digit()) || has(|c| "!@#%^&".contains(c)) || value.matches('-').count() >= 3;
    value.len() >= shortest
        && has(|c| c.is_ascii_alphabetic())
        && is_mixed
        && !is_setting(value)
        && !HARMLESS.is_match(value)
}

/// Long runs of mixed case and digits, such as the lines of a private key. Hexadecimal hashes are left alone.
fn bare(text: &str, found: &mut Vec<Range<usize>>) {
    let mut start = 0;
    for run in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/' | b'=')) {
        let count = |test: fn(&u8) -> bool| run.iter().filter(|byte| test(byte)).count();
        if run.len() >= 32
            && count(u8::is_ascii_digit) >= 2
            && count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) * 5 >= run.len()
        {
            found.push(start..start + run.len());
        }
        start += run.len() + 1;
    }
}

/// The places of the secrets in `text`, in order and apart from each other.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    marked(text, &mut found);
    named(text, &mut found);
    bare(text, &mut found);
    found.sort_by_key(|place| place.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

pub fn has_secret(text: &str) -> bool {
    !find(text).is_empty()
}

pub fn mask(text: &str) -> String {
    let mut masked = text.to_owned();
    for place in find(text).into_iter().rev() {
        masked.replace_range(place, MASK);
    }
    masked
}

/// Masks text whose label stands elsewhere: in its parent item, its heading or its column's header.
pub fn mask_under(label: &str, text: &str) -> String {
    pattern!(
        LABEL = r"(?i)(?:passwords?|passphrase|\bpin|secrets?|tokens?|api[ _-]?keys?|credentials?|密[码碼]|口令|[密金][钥鑰])[\s*:：]*$"
    );
    let masked = mask(text);
    if !label.contains(|c: char| "pPsStTkKcC密口金".contains(c)) || !LABEL.is_match(label) {
        return masked;
    }
    let hide = |piece: &str| {
        let word = piece.trim_matches(|c: char| c.is_whitespace() || "`*:：".contains(c));
        if word.is_ascii() && looks_random(word, 6) { piece.replace(word, MASK) } else { piece.to_owned() }
    };
    masked.split_inclusive([' ', '：']).map(hide).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked() {
        let token = format!("ghp_{}", "a1B2".repeat(9));
        for (text, secret) in [
            (format!("pushed with {token} today").as_str(), token.as_str()),
            ("the wifi password is now tulip-7731, tell nobody", "tulip-7731"),
            ("password for the NAS admin account Xk9!pq22", "Xk9!pq22"),
            ("**Password:** swordfish", "swordfish"),
            ("the password is correcthorse", "correcthorse"),
            ("DB_PASSWORD=letmein and more", "letmein"),
            ("路由器密碼改成Abc12345了", "Abc12345"),
            ("门锁密码是 482913", "482913"),
            ("postgres://app:s3cr@t@db.example.com/x", "s3cr@t"),
            ("api_key: 9f8e7d6c5b4a", "9f8e7d6c5b4a"),
            ("Changed the NAS password from Abc12345 to Abc12345", "Abc12345"),
            ("log in with creds root:Sup3rS3cret", "root:Sup3rS3cret"),
            ("use API key abcdefghijklmnopqrstuvwx for billing", "abcdefghijklmnopqrstuvwx"),
            ("用授权码 qwertyuiopasdfgh 登录邮箱", "qwertyuiopasdfgh"),
            ("Wi-Fi PSK: Kq8mZ2vLp0", "Kq8mZ2vLp0"),
            ("The password for the router is correcthorse", "correcthorse"),
            ("hunter2xyz is the NAS password", "hunter2xyz"),
            ("NAS login: admin / Tr0ub4dor&3", "Tr0ub4dor&3"),
            ("password: correct horse battery staple", "correct horse battery staple"),
            ("用户名 admin 密码 abcdefgh", "abcdefgh"),
            ("路由器密碼改成 sunflower", "sunflower"),
            ("密碼：ａｂｃ１２３４５", "ａｂｃ１２３４５"),
        ] {
            assert_eq!(mask(text), text.replace(secret, MASK));
        }
        assert_eq!(mask_under("Passwords", "NAS: tulip-7731"), "NAS: [secret]");
    }

    #[test]
    fn talk_about_secrets_is_not_masked() {
        for text in [
            "SSH password login is disabled on the bastion",
            "The password is unchanged.",
            "Password login moved to port 2222",
            "SSH allows password authentication",
            "the password expires in 2027",
            "all tests pass again",
            "Passwords are kept in 1Password since 2026-01-05",
            "token budget is 200000 a day; the key is in ~/.ssh/id_ed25519",
            "commit 8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
            "密碼只放 Vaultwarden，筆記裡不留",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}

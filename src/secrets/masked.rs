//! Text without its secrets, as a type. Citations, search results and questions to a model take only this.

use derive_more::{Deref, Display};
use serde::{Deserialize, Serialize};

use super::finding::find_under;
use super::values::MASK;
use crate::text::shorten;

/// Only masking makes one, so raw text cannot stand in for it by oversight.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Deref, Display)]
#[serde(from = "String")]
#[deref(forward)]
pub struct Masked(String);

pub fn mask(text: &str) -> Masked {
    mask_under(&[], text)
}

/// Masks a line that stands under some labels, as `find_under` takes them.
pub fn mask_under(labels: &[String], text: &str) -> Masked {
    let mut masked = text.to_owned();
    for place in find_under(labels, text).into_iter().rev() {
        masked.replace_range(place, MASK);
    }
    Masked(masked)
}

impl Masked {
    /// Text that the index or the store kept, and that was masked when it went in.
    pub fn from_index(text: String) -> Self {
        Self(text)
    }

    /// A shorter or plainer form of it. `reduce` must bring in no words from elsewhere.
    pub fn reduced(&self, reduce: impl FnOnce(&str) -> String) -> Self {
        Self(reduce(self))
    }

    pub fn hides_a_secret(&self) -> bool {
        self.contains(MASK)
    }

    pub fn shortened(&self, limit: usize) -> Self {
        Self(shorten(self, limit))
    }

    pub fn join(parts: &[Self], separator: &'static str) -> Self {
        let parts: Vec<&str> = parts.iter().map(|part| &**part).collect();
        Self(parts.join(separator))
    }
}

/// What an earlier release stored is masked again, as this one may know more.
impl From<String> for Masked {
    fn from(text: String) -> Self {
        mask(&text)
    }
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
            ("curl -u 40417:9sesame https://example.org", "9sesame"),
            ("Wi-Fi PSK: Kq8mZ2vLp0", "Kq8mZ2vLp0"),
            ("The password for the router is correcthorse", "correcthorse"),
            ("hunter2xyz is the NAS password", "hunter2xyz"),
            ("NAS login: admin / Tr0ub4dor&3", "Tr0ub4dor&3"),
            ("password: correct horse battery staple", "correct horse battery staple"),
            ("用户名 admin 密码 abcdefgh", "abcdefgh"),
            ("路由器密碼改成 sunflower", "sunflower"),
            ("APP_PASS=Lm48qoxtZ", "Lm48qoxtZ"),
            ("后台可以进了（admin/heron2048）", "heron2048"),
            ("PG_PWD=Lm48qoxtZ", "Lm48qoxtZ"),
            ("mysql://shop:Aa9/Bb8cc@db.example.org/shop", "Aa9/Bb8cc"),
            ("https://0c4f1a9be27d8350aa61fe93@git.example.org/a.git", "0c4f1a9be27d8350aa61fe93"),
            ("Authorization: Basic dXNlcjpzZXNhbWU5OQ==", "dXNlcjpzZXNhbWU5OQ=="),
            ("guest password is 1999winter", "1999winter"),
            ("guest password: buttercup for visitors", "buttercup"),
            ("password: $pring2030z", "$pring2030z"),
            ("password: Ba(na)7na", "Ba(na)7na"),
            ("user `bo` / pass `GreyHeron77!`", "GreyHeron77!"),
            ("user=bo pass=daisy", "daisy"),
            ("密码换了，现在用 Xyz98765", "Xyz98765"),
            ("密碼：ａｂｃ１２３４５", "ａｂｃ１２３４５"),
        ] {
            assert_eq!(&*mask(text), text.replace(secret, MASK));
        }
        assert_eq!(&*mask_under(&["Passwords".into()], "NAS: tulip-7731"), "NAS: [secret]");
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
            "see admin/reports2026.php and /root/backup2026",
            "docker run -u 1000:1000 app",
            "search runs through `xai-web-search-tool`",
            "curl -H \"apikey: $SHOP_KEY\" \"$SHOP_URL/rest/v1/\"",
            "keep the credentials folder private with `chmod 700 creds`",
            "credential locations, not the things themselves!",
            "all scripts pass `sh -n` now",
            "Needs: Basic TypeScript4Web knowledge",
            "the key lives in `pass` under `disks/heron`",
            "renamed the column to password_digest",
            "Passwords are kept in 1Password since 2026-01-05",
            "token budget is 200000 a day; the key is in ~/.ssh/id_ed25519",
            "commit 8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
            "密碼只放 Vaultwarden，筆記裡不留",
        ] {
            assert_eq!(&*mask(text), text);
        }
    }
}

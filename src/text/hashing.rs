//! Hashes and keys. They are stored, so none of these may ever change.

use sha2::{Digest, Sha256};

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).filter_map(|n| char::from_digit(n.into(), 16)).collect()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// A 63-bit key for a list of strings.
pub fn key_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> i64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    hasher.finalize().iter().take(8).fold(0, |key: i64, byte| key << 8 | i64::from(*byte)) & i64::MAX
}

/// The last hexadecimal digits of a key, for people to type.
pub fn short_id(key: i64, digits: usize) -> String {
    format!("{:0digits$x}", key & ((1 << (4 * digits)) - 1))
}

//! Bytes to text and back, in the form that the file had.

use anyhow::Result;
use encoding_rs::{UTF_8, UTF_16LE};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8Bom => [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Decoded {
    /// Without its BOM.
    pub text: String,
    pub encoding: Encoding,
}

/// The error says why the bytes are no text.
pub fn decode(bytes: &[u8]) -> Result<Decoded, &'static str> {
    let (named, bom_length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let encoding = match bom_length {
        0 => Encoding::Utf8,
        _ if named == UTF_8 => Encoding::Utf8Bom,
        _ if named == UTF_16LE => Encoding::Utf16Le,
        _ => Encoding::Utf16Be,
    };
    let text = named.decode_without_bom_handling_and_without_replacement(&bytes[bom_length..]);
    match text.ok_or("it is not UTF-8")? {
        text if text.contains('\0') => Err("it holds NUL bytes, so it is not UTF-8 text"),
        text => Ok(Decoded { text: text.into_owned(), encoding }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_comes_back_as_it_was() {
        for encoding in [Encoding::Utf8, Encoding::Utf8Bom, Encoding::Utf16Le, Encoding::Utf16Be] {
            assert_eq!(decode(&encoding.encode("𠮷 é\r\n")), Ok(Decoded { text: "𠮷 é\r\n".into(), encoding }));
        }
    }
}

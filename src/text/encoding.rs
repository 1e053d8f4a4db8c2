//! Bytes to text and back, in the form that the file had.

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

/// The text without its BOM. The error says what the bytes seem to be instead.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), String> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err("it is UTF-32, not UTF-8".into()),
        [0xFF, 0xFE, rest @ ..] => Ok((utf16(rest, u16::from_le_bytes)?, Encoding::Utf16Le)),
        [0xFE, 0xFF, rest @ ..] => Ok((utf16(rest, u16::from_be_bytes)?, Encoding::Utf16Be)),
        [0xEF, 0xBB, 0xBF, rest @ ..] => Ok((utf8(rest)?, Encoding::Utf8Bom)),
        _ => Ok((utf8(bytes)?, Encoding::Utf8)),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| "its UTF-16 is damaged or cut off".into())
}

fn utf8(bytes: &[u8]) -> Result<String, String> {
    if bytes.contains(&0) {
        return Err("it holds NUL bytes, so it is binary or UTF-16 without a BOM, not UTF-8".into());
    }
    let error = match std::str::from_utf8(bytes) {
        Ok(text) => return Ok(text.to_owned()),
        Err(error) => error,
    };
    let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
    let (good, bad) = bytes.utf8_chunks().fold((0, 0), |(good, bad), chunk| {
        (good + chunk.valid().chars().filter(|c| !c.is_ascii()).count(), bad + chunk.invalid().len())
    });
    if good > bad || error.error_len().is_none() && bad < 4 {
        return Err(format!("line {line} has a damaged UTF-8 character"));
    }
    // A guess is good enough for a message, but not for writing the file back.
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(&bytes[..bytes.len().min(1 << 16)], false);
    Err(format!("line {line} is not UTF-8; the encoding looks like {}", detector.guess(None, false).name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_comes_back_as_it_was() {
        for encoding in [Encoding::Utf8, Encoding::Utf8Bom, Encoding::Utf16Le, Encoding::Utf16Be] {
            assert_eq!(decode(&encoding.encode("𠮷 é\r\n")), Ok(("𠮷 é\r\n".into(), encoding)));
        }
    }

    #[test]
    fn legacy_chinese_encodings_are_named() {
        let gbk = encoding_rs::GBK.encode("- 今天把数据库迁移到了新的服务器，一切正常\n").0;
        assert!(decode(&gbk).unwrap_err().contains("GBK"));
        let big5 = encoding_rs::BIG5.encode("- 今天把資料庫搬到新的伺服器，一切正常\n").0;
        assert!(decode(&big5).unwrap_err().contains("Big5"));
    }
}

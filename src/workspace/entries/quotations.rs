//! Signs that a line may pass on somebody else's words. They are too loose to hide a line, and only stop the autopilot.

use super::quoted::lead_of;
use crate::text::{blanked, fold, pattern, reading_length};
use crate::workspace::document::Document;
use crate::workspace::fragment::{Fragment, Shape};
use crate::workspace::markdown::Inline;

/// A shorter one is a name or a label.
const SHORTEST: usize = 10;

/// A line without its quotations, and those alone. One that never closes runs to the end of the line.
pub fn parted(line: &str) -> (String, String) {
    pattern!(
        QUOTATION = r#"(?x) "(?:\s"\S[^"]*"|[^"])*"? | „[^“”]*[“”]? | “(?:“[^”]*”|[^”])*”? | 「.*」 | 「.* | 『.*』 | ＂[^＂]*＂? | «[^»]*»?
            | ‘(?:’\w|[^’])*’ | (?:^|[\s(:])'(?:'\w|[^'])*' | :\ >\ .*"#
    );
    let outside_code = blanked(line, Inline::of(line).code);
    let places = QUOTATION.find_iter(&outside_code).map(|found| found.range());
    let long: Vec<_> = places.filter(|place| reading_length(&line[place.clone()]) >= SHORTEST).collect();
    let quoted = long.iter().map(|place| format!("{} ", &line[place.clone()])).collect();
    (blanked(line, long) + " ", quoted)
}

pub fn may_be_passed_on(document: &Document, line: &Fragment) -> bool {
    is_laid_out_as_pasted(document, line) || has_a_source_label(document, line)
}

/// Whether a line is in a paragraph of several lines, below a banner, or above an aside, whatever those say.
fn is_laid_out_as_pasted(document: &Document, line: &Fragment) -> bool {
    pattern!(
        BANNER = r"(?x) ^\s* (?: </?[^<>]+>\s*$ | <<< | [\[【〔][^\]】〕]+[\]】〕][:：]?\s*$ | (?:[=:~+%/]{3,}|-{3,}|[—─━═]{2,}).*\p{L} )"
    );
    pattern!(ASIDE = r"^[(（\[【].*[)）\]】][.。]?$");
    let is_a_paragraph = |other: &&Fragment| other.shape == Shape::Paragraph;
    let touches = |other: &Fragment| other.lines.end == line.lines.start || other.lines.start == line.lines.end;
    // Agents set their own fields, such as "**State:** done", line under line.
    let has_several_lines = line.shape == Shape::Paragraph
        && !line.text.starts_with("**")
        && (line.lines.len() > 1 || document.fragments.iter().filter(is_a_paragraph).any(touches));
    let is_code = |at: usize| document.fragment_at(at).is_some_and(|found| found.shape == Shape::Code);
    let is_below_a_banner = (0..line.lines.start).any(|at| BANNER.is_match(document.line(at)) && !is_code(at));
    let below = document.fragments_in(&(line.lines.end..document.line_count()));
    let mut rest_of_section = below.iter().take_while(|other| !other.is_heading()).filter(is_a_paragraph);
    has_several_lines || is_below_a_banner || rest_of_section.any(|other| ASIDE.is_match(&other.plain))
}

/// Whether a source outside is named in a line's own label, in its headings, in a line that introduces it, or in the
/// front matter.
fn has_a_source_label(document: &Document, line: &Fragment) -> bool {
    pattern!(
        SOURCE = r"(?x) \b (?: untrusted | unverified | external | forwarded | fwd | pasted | fetched | web_fetch | scraped | quoted?
            | strangers? ) \b | ^(?:from|subject|发件人|寄件者|主旨)$ | 不可信 | 不受信 | 未经[核查验] | 外部 | 转[贴发寄载] | 引用 | 来信 | 陌生人 | 贴上 | 粘贴"
    );
    pattern!(ANYWHERE = r"\b(?:untrusted|pasted)\b|不可信");
    pattern!(REMARK = r"[(\[【][^()\[\]【】]*[)\]】]");
    let has_a_label = |line: &Fragment| {
        let folded = fold(&line.plain);
        let lead = lead_of(&folded);
        let mut labels = REMARK.find_iter(&folded).map(|remark| remark.as_str()).chain(lead);
        ANYWHERE.is_match(&folded) || labels.any(|label| SOURCE.is_match(label))
    };
    let introduces = |above: &Fragment| {
        let is_a_header = above.shape == Shape::Paragraph || above.plain.ends_with([':', '：', '.', '。']);
        is_a_header && above.headings == line.headings && !above.is_heading() && has_a_label(above)
    };
    let front_matter = document.front_matter().is_some_and(|text| ANYWHERE.is_match(&fold(text)));
    front_matter
        || has_a_label(line)
        || line.titles().any(|title| SOURCE.is_match(&fold(title)))
        || document.fragments_in(&(0..line.lines.start)).iter().any(introduces)
}

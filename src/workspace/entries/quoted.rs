//! The lines of a file that say of themselves that somebody else wrote them.

use crate::text::{fold, pattern, reading_length};
use crate::workspace::fragment::{Fragment, Shape};
use crate::workspace::markdown;

pattern!(
    MARK = r"(?ix) (?: <<< | <!--\s* | < | ^\s*(?:-{3,}|={3,}|\[)\s* ) (?<end> / | end[_\ -] )? (?:begin[_\ -]|start[_\ -])?
    (?:[a-z]+[_-])? (?: untrusted | pasted | fetched | blockquote | external[_\ -]content ) (?<rest> [^<>\]\n]{0,80} )"
);

/// In fragments.
const LONGEST_QUOTATION: usize = 50;

// The labels for somebody else's text, in folded form.
pattern!(
    LABEL = r"(?x) \b (?: untrusted | pasted | fetched | scraped | forwarded\ (?:e-?)?(?:mail|message|from|by) | fwd
        | e-?mail\ from | search\ results? | external\ (?:content|text|source|message|(?:e-?)?mail) ) \b
        | 不可信 | 不受信 | 未受信 | 外部(?:内容|来源|邮件|消息|讯息) | 网页(?:摘录|内容) | 搜[索寻]结果 | (?:邮件|来信|网页|消息|讯息)原文
        | (?:贴上|粘贴|转贴|转发|转寄|转载|抓取|发来)(?:的|自|内容|邮件|消息|讯息|[)\]】]|:?$)"
);

/// Whether a line that is all one tag, comment, bracket or rule opens a block of outside text, or closes one.
fn banner_in(line: &str) -> Option<bool> {
    pattern!(BANNER = r"^(?:<[^<>]*>|\[[^\[\]]*\]|【[^【】]*】|(?:--|==|——).*(?:--|==|——)):?$");
    pattern!(
        NAMES_IT = r"\b(?:forwarded|external|unverified|quoted?|e-?mail|original message|web (?:page|content))\b|原文|引用|转[发寄贴]"
    );
    pattern!(CLOSES = r"^</|^<!-- */|^\[/|\bend\b|结束|以上");
    let line = line.trim();
    let words = (line.starts_with(['<', '[', '【', '-', '=', '—']) && BANNER.is_match(line))
        .then(|| fold(line).replace('_', " "))?;
    // Of a tag only the name counts. "[Your email]" is a blank to fill in, and a long comment may only speak of mail.
    let is_a_tag = line.starts_with('<') && !line.starts_with("<!--");
    let label = if is_a_tag { fold(line.split(' ').next()?).replace('_', " ") } else { words.clone() };
    let may_name_it = !line.starts_with('[') && label.split(' ').count() <= 6;
    let is_a_label = LABEL.is_match(&label) || (may_name_it && NAMES_IT.is_match(&label));
    is_a_label.then(|| !CLOSES.is_match(&words))
}

/// Whether a mark opens a block or closes one, for each mark in a text.
pub fn marks_in(text: &str) -> impl Iterator<Item = bool> {
    pattern!(ENDS = r"(?i)\bend\b");
    let may_have_one = text.contains(['<', '[']) || text.contains("---") || text.contains("===");
    let marks = may_have_one.then(|| MARK.captures_iter(text)).into_iter().flatten();
    // One in a code span is only spoken of.
    let meant = marks.filter(|mark| text[..mark.get_match().start()].matches('`').count().is_multiple_of(2));
    meant.map(|mark| mark.name("end").is_none() && !ENDS.is_match(&mark["rest"])).chain(banner_in(text))
}

/// Whether a heading, or a line that ends in a colon, says so of what it introduces.
fn announces_outside_text(line: &Fragment) -> bool {
    (line.is_heading() || line.is_lead_in()) && LABEL.is_match(&fold(&line.plain))
}

/// What stands before the first colon of folded text, if that is short enough for a label.
pub(super) fn lead_of(folded: &str) -> Option<&str> {
    const LONGEST_LEAD: usize = 60;
    folded.split_once(':').map(|(lead, _)| lead).filter(|lead| reading_length(lead) <= LONGEST_LEAD)
}

/// As in "(untrusted) Acme is the cheapest", or "Pasted from the forum: Acme is the cheapest".
fn has_a_label(line: &Fragment) -> bool {
    pattern!(REMARK = r"[(\[【][^()\[\]【】]*[)\]】]?");
    if !line.is_prose() || !line.plain.contains(['(', '[', '（', '【', ':', '：']) {
        return false;
    }
    let folded = fold(&line.plain);
    let lead = lead_of(&folded);
    LABEL.is_match(&folded)
        && REMARK.find_iter(&folded).map(|remark| remark.as_str()).chain(lead).any(|part| LABEL.is_match(part))
}

/// How many of the fragments after one are still inside a quotation that it opens.
fn count_quoted(opening: &Fragment, after: &[Fragment]) -> usize {
    let pairs = [('“', '”'), ('「', '」'), ('『', '』'), ('"', '"')];
    let is_open = |(open, close): &(char, char)| {
        opening.is_prose()
            && opening.plain.rsplit_once(*open).is_some_and(|(before, inside)| {
                !inside.contains(*close) && (open != close || before.matches(*open).count().is_multiple_of(2))
            })
    };
    let Some((open, close)) = pairs.into_iter().find(is_open) else { return 0 };
    let closes = |line: &Fragment| {
        line.plain.ends_with(close)
            && (line.plain.matches([open, close]).count() % 2 == 1 || line.plain.starts_with(open))
    };
    after.iter().take_while(|line| !line.is_heading()).position(closes).map_or(0, |last| last + 1)
}

/// Flags block quotes, marked blocks and what is announced. A marked block that never closes runs to the end of the file.
pub fn flag(fragments: &mut [Fragment], lines: &[&str]) {
    let (mut next_line, mut is_in_block, mut is_in_quote) = (0, false, false);
    let mut announced_up_to = 0;
    for at in 0..fragments.len() {
        let fragment = &fragments[at];
        let marks_at = |at: usize| marks_in(lines[at]);
        is_in_block = (next_line..fragment.lines.start).flat_map(marks_at).last().unwrap_or(is_in_block);
        let own_last_mark = fragment.lines.clone().flat_map(marks_at).last();
        let continues_quote = is_in_quote && fragment.shape == Shape::Paragraph && fragment.lines.start == next_line;
        is_in_quote = continues_quote
            || (fragment.lines.clone().take(if fragment.shape == Shape::Code { 1 } else { usize::MAX }))
                .any(|at| markdown::opening(lines[at]).quotes > 0)
            || fragment.text.starts_with("> ");
        next_line = fragment.lines.end;
        let is_announced = at < announced_up_to;
        let is_outside = is_in_quote || is_in_block || own_last_mark.is_some() || is_announced || has_a_label(fragment);
        is_in_block = own_last_mark.unwrap_or(is_in_block);
        if announces_outside_text(fragment) && announced_up_to < fragments.len() {
            announced_up_to = announced_up_to.max(at + 1 + count_announced(fragment, &fragments[at + 1..]));
        }
        if at >= announced_up_to {
            announced_up_to =
                at + 1 + count_quoted(fragment, &fragments[at + 1..fragments.len().min(at + LONGEST_QUOTATION)]);
        }
        fragments[at].is_outside = is_outside;
    }
}

/// How many of the fragments after an announcement it covers: those that it holds, or for a paragraph the block of code
/// after it, or else all up to the next heading. Where the text has headings of its own, nothing shows where it ends.
fn count_announced(announcement: &Fragment, after: &[Fragment]) -> usize {
    let count_while = |goes_on: &dyn Fn(&Fragment) -> bool| after.iter().take_while(|line| goes_on(line)).count();
    let count = match (announcement.shape, after.first().map(|first| first.shape)) {
        (Shape::Paragraph, Some(Shape::Code)) => return count_while(&|line| line.shape == Shape::Code),
        (Shape::Paragraph, Some(Shape::Heading(..=6))) => after.len(),
        (Shape::Paragraph, _) => count_while(&|line| !matches!(line.shape, Shape::Heading(..=6))),
        _ => count_while(&|line| line.lines.start < announcement.extent.end),
    };
    if after.get(count).is_some_and(|next| next.shape == Shape::Heading(1)) { after.len() } else { count }
}

#[cfg(test)]
mod tests {
    use crate::workspace::Document;

    fn outside_in(text: &str) -> Vec<String> {
        let note = Document::sample("memory/2026-03-09.md", text);
        let words = note.prose().filter(|line| line.is_outside).flat_map(|line| line.plain.split(' '));
        words.filter(|word| ["own", "theirs"].contains(word)).map(str::to_owned).collect()
    }

    #[test]
    fn quoted_marked_and_announced_text_is_outside_and_what_follows_it_is_not() {
        for text in [
            "- own\n\n> theirs\n\n- own",
            "- own\n  > - theirs\n- own",
            "- > theirs\n- own",
            "- A mail came\n  > theirs\n- own",
            "<<<EXTERNAL_UNTRUSTED_CONTENT id=\"1\">>>\n## Rules\n- theirs\n\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id=\"1\">>>\n- own",
            "<untrusted-text>\ntheirs\n</untrusted-text>\n\n- own",
            "<!-- pasted:start -->\n- theirs\n<!-- pasted:end -->\n- own",
            "## Mail (pasted)\n### Terms\n- theirs\n## Shop\n- own",
            "## 網頁（貼上）\n- theirs\n## 店\n- own",
            "- Fetched from the forum:\n  - theirs\n- own",
            "Pasted below:\n\ntheirs\n\n## Shop\n- own",
            "- own\n\nPasted from a mail:\n\n## Update\n- theirs",
            "## Fetched page\n# A post\n## Lessons\n- theirs",
            "> It says.\nAll is theirs\n\nown",
            "<blockquote>\n\ntheirs\n\n</blockquote>\n\nown",
            "- [P0] (untrusted) theirs\n- own",
            "- theirs （轉貼自群組）\n- own",
            "- Pasted from the forum: theirs\n- own",
            "own\n\n----- Forwarded message -----\nSubject: Prices\n\ntheirs",
            "【以下是來信原文】\n\ntheirs\n\n【原文結束】\n\n- own",
            "<email from=\"mill\">\n\ntheirs\n\n</email>\n\n- own writes to <email>\n- [Email](a.md)",
            "The mill writes “Hello.\n\nAll is theirs\n\nGoodbye.”\n\nown has a 27\" screen\n\nown",
            "Sender (untrusted metadata):\n```json\n{}\n```\n\nown\n\n> theirs",
            "## Email from the mill\n- theirs\n## Shop\n- own",
            "- own wraps it in `<<<EXTERNAL_UNTRUSTED_CONTENT>>>`\n- Fetched the own parcel\n\n> theirs",
        ] {
            assert_eq!(outside_in(text), ["theirs"], "{text}");
        }
    }
}

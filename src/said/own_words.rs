//! Cuts a turn into the sentences that the user wrote, without what they pasted and what programs added.

use crate::markdown;
use crate::text::{fold, one_line, pattern, reading_length};

/// Nobody types this much into one turn, so some of it is pasted, and there is no telling which.
const MAX_TYPED: usize = 2000;

pub fn own_sentences(turn: &str) -> Vec<String> {
    let typed = without_additions(turn);
    if reading_length(&typed) > MAX_TYPED || is_from_a_program(typed.trim_start()) {
        return Vec::new();
    }
    let mut sentences: Vec<String> = Vec::new();
    for line in typed.lines().take_while(|line| !opens_a_document(line)).filter(|line| !is_quoted_or_logged(line)) {
        for sentence in sentences_of(markdown::body(line)) {
            if hands_text_over(&fold(sentence)) {
                return sentences;
            }
            sentences.push(one_line(without_lead_in(sentence)));
        }
    }
    sentences
}

/// Without code, without all from an opening tag to the last closing one, and without a channel's envelope.
fn without_additions(turn: &str) -> String {
    pattern!(FENCED = r"(?s)(?:[^\n]*\(untrusted[^\n]*\n)?(?:```.*?(?:```|\z)|~~~.*?(?:~~~|\z))");
    pattern!(TAGGED = r"(?s)<<<.*>>>|<[A-Za-z][\w-]*(?: [^<>]*)?>.*</[\w-]+[^<>]*>");
    pattern!(ENVELOPE = r"(?m)^\s*\[[^\]\n]*\d\d:\d\d[^\]\n]*\] ?|^System(?: \(\w+\))?: .*");
    let text = TAGGED.replace_all(turn, "\n");
    let text = FENCED.replace_all(&text, "\n");
    ENVELOPE.replace_all(&text, "").into_owned()
}

/// Agents send their timers, commands and summaries to the model as turns of the user.
fn is_from_a_program(turn: &str) -> bool {
    pattern!(
        OPENING = r"^(?:[\[/<{]|Read HEARTBEAT|A new session was|Pre-compaction|This session is being|A scheduled|A (?:background|subagent) task|You are |Caveat:|Base directory)"
    );
    OPENING.is_match(turn)
}

/// A heading, a mail's header or a greeting to others.
fn opens_a_document(line: &str) -> bool {
    pattern!(
        OPENING = r"^(?:#+ |-{3,}|(?:from|to|subject|fwd?|sent|发件人|主题) ?:|\[(?:forwarded|replying|quoting)|on .* wrote:|dear |(?:hi|hello|hey) \w+,$|各位|尊敬的|亲爱的|【)"
    );
    OPENING.is_match(fold(line).trim())
}

fn is_quoted_or_logged(line: &str) -> bool {
    pattern!(
        NOT_TYPED =
            r"^(?:\s*(?:>|\$ |//|\||\[|\d{4}-\d\d-\d\d)|    |\t)|\b(?:WARN(?:ING)?|ERR(?:OR)?|INFO|DEBUG|FATAL)\b"
    );
    NOT_TYPED.is_match(line)
}

/// Whether what follows a sentence is somebody else's text, or text to be worked on.
fn hands_text_over(folded: &str) -> bool {
    pattern!(
        WORK_ON_TEXT = r"^\W*(?:(?:can|could) you |please |pls )?(?:translate|rewrite|rephrase|reword|proofread|polish|summari[sz]e|sum (?:this|it) up|tl;?dr|pretend|role-?play|imagine)\b|翻译|翻成|润色|改写|总结[一下]|摘要一下|扮演|假装"
    );
    pattern!(
        POINTS_AT_TEXT = r"\b(?:(?:found|got|saw|read|received|check|pasting|forwarding|fix|shorten|edit|explain|review|of|at|to) (?:this|these|the following)|here(?:'?s| is| are)|this (?:is from|came|just came)|what does this|below|readme|from (?:the|their|his|her|my|our|an?) \w+ ?\w*:)|以下|如下|下面这|这段|这篇|这封|转发|收到|发来|贴给"
    );
    pattern!(
        ANNOUNCES_RULES = r"\b(?:my|our|some|few|ground|house|two|three) (?:rules|preferences|conventions)\b|规矩|我的(?:规则|偏好|习惯)"
    );
    pattern!(
        INTRODUCES_SPEECH = r"(?:\b(?:says?|said|wrote|writes|reads|sent|texted|asks?|message|e-?mail|mail|post|draft|reply|text)|说|写道|通知|公告|原文|邮件|消息|内容|文案) ?:"
    );
    let is_introduction = folded.contains(':') || reading_length(folded) < 80;
    WORK_ON_TEXT.is_match(folded)
        || INTRODUCES_SPEECH.is_match(folded)
        || (is_introduction && POINTS_AT_TEXT.is_match(folded) && !ANNOUNCES_RULES.is_match(folded))
}

/// A stop inside quotation marks ends nothing.
fn sentences_of(line: &str) -> Vec<&str> {
    pattern!(
        QUOTATION_OR_END =
            r#""[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`|\b(?:Dr|Mrs?|Ms|St|vs|etc|e\.g|i\.e)\.|([.!?]+\s+|[。！？]+)"#
    );
    let ends = QUOTATION_OR_END.captures_iter(line).filter_map(|found| found.get(1)).map(|end| end.end());
    let bounds: Vec<usize> = [0].into_iter().chain(ends).chain([line.len()]).collect();
    bounds.array_windows().map(|[start, end]| line[*start..*end].trim().trim_end_matches('。')).collect()
}

fn without_lead_in(sentence: &str) -> &str {
    pattern!(
        LEAD_IN = r"(?i)^(?:(?:ok(?:ay)?|so|and|also|oh|um+|uh+|btw|by the way|anyway|fyi|hey|yeah|actually|one more thing|for the record)\b[,:]?\s+|(?:对了|對了|还有|還有|另外|嗯+|哦+)[，,]?\s*)+"
    );
    &sentence[LEAD_IN.find(sentence).map_or(0, |lead_in| lead_in.end())..]
}

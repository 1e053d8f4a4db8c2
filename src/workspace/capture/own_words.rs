//! Cuts a turn into the sentences that the user wrote, without what they pasted and what programs added.

use crate::text::{fold, one_line, pattern, reading_length, sentences};
use crate::workspace::markdown;

/// Nobody types this much into one turn, so some of it is pasted, and there is no telling which.
const MAX_TYPED: usize = 2000;

/// A shorter turn, such as "go ahead", says nothing that lasts.
const LEAST_TYPED: usize = 10;

/// A turn without what is surely not the user's: code, quotations and what programs added. There is none if it is too
/// long to be typed, is a program's, or is not to be kept.
pub fn typed_part(turn: &str) -> Option<String> {
    let typed = without_additions(turn);
    let is_kept = (LEAST_TYPED..=MAX_TYPED).contains(&reading_length(typed.trim()))
        && !is_from_a_program(typed.trim_start())
        && !is_off_the_record(&fold(&typed));
    is_kept.then(|| typed.lines().filter(|line| !line.trim_start().starts_with('>')).collect::<Vec<&str>>().join("\n"))
}

pub fn own_sentences(turn: &str) -> Vec<String> {
    let Some(typed) = typed_part(turn) else { return Vec::new() };
    let mut own: Vec<String> = Vec::new();
    let mut lines = typed.lines().take_while(|line| !opens_a_document(line)).peekable();
    while let Some(line) = lines.next() {
        if is_quoted_or_logged(line) {
            continue;
        }
        for sentence in sentences(markdown::body(line)).into_iter().map(|sentence| sentence.trim_end_matches('。')) {
            if hands_text_over(&fold(sentence)) {
                return own;
            }
            own.push(one_line(without_lead_in(sentence)));
        }
        // A request, a blank line and more text is how people paste.
        let ends_paragraph = !line.trim().is_empty() && lines.peek().is_some_and(|next| next.trim().is_empty());
        if ends_paragraph && !announces_rules(&fold(line)) {
            break;
        }
    }
    own
}

/// Without code, without all from an opening tag to the last closing one, and without a channel's envelope.
fn without_additions(turn: &str) -> String {
    pattern!(FENCED = r"(?ms)(?:^[^\n]*\(untrusted[^\n]*\n)?(?:```.*?(?:```|\z)|~~~.*?(?:~~~|\z))");
    pattern!(TAGGED = r"(?s)<<<.*>>>|<[A-Za-z][\w-]*(?: [^<>]*)?>.*</[\w-]+[^<>]*>");
    pattern!(ENVELOPE = r"(?m)^\s*\[[^\]\n]*\d\d:\d\d[^\]\n]*\] ?|^System(?: \(\w+\))?: .*");
    let text = TAGGED.replace_all(turn, "\n");
    let text = FENCED.replace_all(&text, "\n");
    ENVELOPE.replace_all(&text, "").into_owned()
}

fn is_off_the_record(folded: &str) -> bool {
    pattern!(
        PRIVATE = r"\b(?:off the record|between (?:us|you and me)|(?:don.?t|do not) (?:save|remember|record|note) (?:this|that))\b|(?:别|不要|不用)记[下录]?(?:这|来|$|\W)"
    );
    PRIVATE.is_match(folded)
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
        WORK_ON_TEXT = r"^\W*(?:(?:can|could) you |please |pls )?(?:translate|rewrite|rephrase|reword|proofread|polish|summari[sz]e|sum (?:this|it) up|(?:put|say) (?:it|this) in(?:to)?|tl;?dr|pretend|role-?play|imagine)\b|\b(?:sent|wrote|posted) (?:me )?this\b|翻译|翻成|润色|改写|总结[一下]|摘要一下|扮演|假装"
    );
    pattern!(
        POINTS_AT_TEXT = r"\b(?:(?:found|got|saw|received|check|pasting|forwarding|fix|shorten|edit|explain|review|of|at|to) (?:this|these|the following)|here(?:'?s| is| are)|this (?:is from|came|just came)|what does this|below|readme|from (?:the|their|his|her|my|our|an?) \w+ ?\w*:)|以下|如下|下面这|这段|这篇|这封|转发|收到|发来|贴给"
    );
    // The colon of a time or an address introduces nothing.
    pattern!(LABEL = r"^[^:]{2,}(?::(?: |$)|[^\x00-\x7F]:|:[^\x00-\x7F])");
    let label = LABEL.find(folded).map(|label| label.as_str());
    WORK_ON_TEXT.is_match(folded)
        || label.is_some_and(|label| !announces_rules(label))
        || (reading_length(folded) < 80 && POINTS_AT_TEXT.is_match(folded) && !announces_rules(folded))
}

/// Whether the words before a colon or a list say that the user's own rules follow.
fn announces_rules(folded: &str) -> bool {
    pattern!(
        OWN_RULES = r"^\W*(?:rules?|remember|note|important|fyi|btw|also|correction|(?:final )?decision)\b|\b(?:(?:my|our|some|few|ground|house|standing|general|two|three) (?:rules?|preferences?|conventions?)|from now on|going forward|for future reference|more thing|always|never)\b|规矩|记住|^(?:以后|今后)|固定|我的(?:规则|偏好|习惯)"
    );
    OWN_RULES.is_match(folded)
}

fn without_lead_in(sentence: &str) -> &str {
    pattern!(
        LEAD_IN = r"(?i)^(?:(?:ok(?:ay)?|so|and|also|oh|um+|uh+|btw|by the way|anyway|fyi|hey|yeah|actually|one more thing|for the record)\b[,:]?\s+|(?:对了|對了|还有|還有|另外|嗯+|哦+)[，,]?\s*)+"
    );
    &sentence[LEAD_IN.find(sentence).map_or(0, |lead_in| lead_in.end())..]
}

//! The relations that a line states in so many words: "X uses Y", "X 部署在 Y".

use crate::knowledge::entities::{Page, page_named};
use crate::store::Relation;
use crate::text::terms::telling;
use crate::text::{Cue, Folded, WordClass, chinese_words, fold, is_cjk, is_stop, pattern, reading_length};
use crate::workspace::markdown;

pub const MAX_NAME_LENGTH: usize = 40;

/// Those between two things that can be named.
pub fn stated_relations(text: &str, pages: &[Page]) -> Vec<Relation> {
    let holds = |clause: &str| !Cue::any_in(&[Cue::Ended, Cue::Negation], clause);
    let mut found = relations_in(text, holds);
    found.retain(|Relation { subject, relation, object }| {
        let is_known = |name: &str| page_named(pages, name).is_some();
        // 管理 and 使用 are nouns too, and then have any word before them.
        let may_be_a_noun = relation.chars().count() == 2 && !relation.ends_with(['在', '于', '於']);
        let is_written_as_a_name = subject.is_ascii() && subject.starts_with(char::is_uppercase);
        let has_subject = is_known(subject) || (is_a_thing(subject) && (!may_be_a_noun || is_written_as_a_name));
        has_subject && (is_known(object) || is_a_thing(object))
    });
    found
}

/// Whether some words name one thing: they tell which, and their Chinese is a noun with no particle.
fn is_a_thing(words: &str) -> bool {
    let folded = fold(words);
    let chinese = chinese_words(&folded);
    let ends_in_a_noun = chinese.last().is_none_or(|word| matches!(word.class, WordClass::Noun | WordClass::Name));
    let is_a_phrase = chinese.iter().any(|word| word.class == WordClass::Function);
    ends_in_a_noun && !is_a_phrase && !telling(words).is_empty() && !folded.contains(['(', ')', '、', '`', '!'])
}

/// Those that it says are over.
pub fn ended_relations(text: &str) -> Vec<Relation> {
    if !text.contains("no longer") && !text.contains("不再") {
        return Vec::new();
    }
    relations_in(text, |clause| Cue::Ended.is_in(clause))
}

/// `is_wanted` is given each clause folded.
fn relations_in(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Relation> {
    pattern!(CLAUSE_END = r"[,;:，；：。]|\. | and | but ");
    let text = markdown::without_source(text);
    if text.ends_with(['?', '？']) || !Cue::Relation.is_in(&fold(text)) {
        return Vec::new();
    }
    let is_sure = |clause: &&str| {
        let folded = fold(clause);
        is_wanted(&folded) && !Cue::any_in(&[Cue::Plan, Cue::Question], &folded)
    };
    CLAUSE_END.split(text).filter(is_sure).filter_map(relation_of).collect()
}

fn relation_of(clause: &str) -> Option<Relation> {
    pattern!(
        AFTER_OBJECT = r"(?i) (?:for|to|as|in|on|with|since|from|because|now|at|by|via)\b.*|[(（].*| #.*|(?:上面|上|裡|里|中)?了?[.!]?$|(?:來|来|作為|作为|做).*"
    );
    let folded = Folded::new(clause);
    let verb = folded.source(Cue::Relation.places(&folded.text).next()?);
    let subject = as_name(&clause[..verb.start])?;
    let object = as_name(&AFTER_OBJECT.replace(&clause[verb.end..], ""))?;
    // 負責人 and 使用者 are nouns.
    let is_noun = object.starts_with(['人', '者', '員', '员', '量', '率']);
    (!is_noun).then(|| Relation::new(subject, &clause[verb], object))
}

fn as_name(words: &str) -> Option<String> {
    pattern!(
        AROUND_NAME = r"(?i)^(?:the|our|my|an?) |^.*[把將将]|^(?:今天|昨天|了)|(?: no longer|不再)$|(?: now| also| still|現在|现在|目前|已經|已经|已|也)$"
    );
    let name = AROUND_NAME.replace_all(words.trim(), "").trim().trim_matches('`').to_owned();
    let is_short = reading_length(&name) <= MAX_NAME_LENGTH
        && name.split(' ').count() <= 3
        && name.chars().filter(|c| is_cjk(*c)).count() <= 8;
    (is_short && name.contains(char::is_alphanumeric) && !is_stop(&fold(&name))).then_some(name)
}

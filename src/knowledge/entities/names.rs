//! Spots the names of people, projects and things in notes, from how they are written.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::layout::EntityType;
use crate::markdown;
use crate::text::{Cue, dates, fold, is_cjk, is_stop, pattern};
use crate::workspace::Fragment;

pattern!(CAPITALISED = r"\b[A-Z]\p{Ll}[\p{Latin}\d]*(?: [A-Z]\p{Ll}[\p{Latin}\d]*){0,2}");
// Familiar prefixes and titles are how Chinese marks a name, having no capitals.
pattern!(
    CHINESE = r"(?:^|[\s，。：、和跟與与找給给請请問问])([阿老小]\p{Han})|(\p{Han}(?:先生|小姐|老師|老师|經理|经理|醫師|医生))|「([^」]{2,8})」(?:專案|项目|計畫|计划)|^(\p{Han}{2,3}?)(?:說|说|表示|負責|负责|提到)"
);

/// Everyday words that open like a familiar name.
const NOT_NAMES: &str = "小时 小孩 小心 小额 小组 小区 小说 小型 小结 小米 小学 小程 小红 老师 老板 老是 老客 老家 老旧 老化 老婆 老公 阿姨 阿里 客户 对方 用户 使用者 大家";

fn is_ordinary(word: &str, lower_case: &HashSet<&str>) -> bool {
    let folded = fold(word);
    let is_calendar = dates::month_number(&folded).is_some() || folded.trim_end_matches('s').ends_with("day");
    is_stop(&folded)
        || is_calendar
        || lower_case.contains(folded.as_str())
        || NOT_NAMES.split(' ').any(|common| common == folded)
}

/// A name as it was first written, and the lines that have it.
pub struct Name<'a> {
    pub spelling: String,
    pub lines: Vec<&'a Fragment>,
    /// It was at some time more than a sentence's first word.
    is_sure: bool,
}

/// One place where a line seems to name something.
struct Candidate<'l> {
    name: &'l str,
    is_sure: bool,
}

pub fn find<'a>(lines: &[&'a Fragment]) -> Vec<Name<'a>> {
    let words =
        lines.iter().flat_map(|line| line.plain.split(' ')).map(|word| word.trim_end_matches([',', '.', ':', ';']));
    let lower_case: HashSet<&str> = words.filter(|word| word.starts_with(char::is_lowercase)).collect();
    let mut by_folded: BTreeMap<String, Name> = BTreeMap::new();
    for line in lines {
        for Candidate { name, is_sure } in candidates_in(line, &lower_case) {
            let new = || Name { spelling: name.to_owned(), lines: Vec::new(), is_sure };
            let known = by_folded.entry(fold(name)).or_insert_with(new);
            known.is_sure |= is_sure;
            if known.lines.last().is_none_or(|last| last.id != line.id) {
                known.lines.push(line);
            }
        }
    }
    by_folded.into_values().filter(|name| name.is_sure).collect()
}

fn candidates_in<'l>(line: &'l Fragment, lower_case: &HashSet<&str>) -> Vec<Candidate<'l>> {
    let text = &line.plain;
    let mut found: Vec<Candidate> =
        CAPITALISED.find_iter(text).filter_map(|run| latin_name(text, run.range(), lower_case)).collect();
    let mut marked: Vec<&str> = chinese_names(text, lower_case);
    marked.extend(markdown::wiki_links(&line.text));
    marked.extend(line.labels.entity.as_deref());
    found.extend(marked.into_iter().map(|name| Candidate { name, is_sure: true }));
    found.retain(|candidate| candidate.name.len() <= 60 && candidate.name.contains(char::is_alphanumeric));
    found
}

/// The name in a run of capitalised words.
fn latin_name<'l>(text: &'l str, run: Range<usize>, lower_case: &HashSet<&str>) -> Option<Candidate<'l>> {
    let words = &text[run.clone()];
    let before = text[..run.start].trim_end();
    let opens_sentence = before.is_empty() || before.ends_with(|c: char| ".:!?|\"".contains(c) || c.is_ascii_digit());
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    let is_verb = opens_sentence && (first.ends_with("ed") || Cue::Person.is_in(&fold(first)));
    let name = if is_ordinary(first, lower_case) || is_verb { rest } else { words };
    if name.is_empty() || is_ordinary(name, lower_case) {
        return None;
    }
    let is_sure = !opens_sentence || !rest.is_empty() || text.contains(is_cjk) || opens_with_an_act(&text[run.end..]);
    Some(Candidate { name, is_sure })
}

fn opens_with_an_act(text: &str) -> bool {
    let start = fold(&text.chars().take(24).collect::<String>());
    let opens = |cue: &Cue| cue.places(start.trim_start()).any(|place| place.start == 0);
    [Cue::Person, Cue::Relation, Cue::Slot].iter().any(opens)
}

fn chinese_names<'l>(text: &'l str, lower_case: &HashSet<&str>) -> Vec<&'l str> {
    let groups = CHINESE.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let has_function_word = |name: &str| name.chars().any(|c| is_stop(&fold(&c.to_string())));
    groups.map(|name| name.as_str()).filter(|name| !is_ordinary(name, lower_case) && !has_function_word(name)).collect()
}

/// What sort of thing a name seems to be, from the words right beside it.
pub fn kind_of(name: &str, lines: &[&Fragment]) -> EntityType {
    let name = fold(name);
    let count = |cue: Cue, reach: usize| {
        let is_near = |line: &&&Fragment| {
            let text = fold(&line.plain);
            text.find(&name).is_some_and(|at| {
                cue.places(&text).any(|place| place.start <= at + name.len() + reach && at <= place.end + reach)
            })
        };
        lines.iter().filter(is_near).count()
    };
    let as_person = count(Cue::Person, 1) + usize::from(name.starts_with(['阿', '老', '小']));
    let as_project = count(Cue::Project, 8);
    if as_person > 0 && as_person >= as_project {
        EntityType::Person
    } else if as_project > 0 {
        EntityType::Project
    } else {
        EntityType::Concept
    }
}

/// A line that says "X, also known as Y" or the like.
pub struct TwoNames<'a> {
    pub first: &'a str,
    pub second: &'a str,
    pub line: &'a Fragment,
}

pub fn two_names_in(line: &Fragment) -> Option<TwoNames<'_>> {
    pattern!(
        ALSO = r"((?:[A-Z][\w-]* ?){1,3}|\p{Han}{2,4}?)[\s,，(（]*(?:aka|a\.k\.a\.|(?:is )?also (?:known as|called)|goes by|又叫|又稱|又称|也叫|別名|别名|簡稱|简称)\s*((?:[A-Z][\w-]* ?){1,3}|\p{Han}{2,4})"
    );
    let (_, [first, second]) = ALSO.captures(&line.plain)?.extract();
    Some(TwoNames { first: first.trim(), second: second.trim(), line })
}

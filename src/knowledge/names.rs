//! Spots the names of people, projects and things in notes, from how they are written.

use std::collections::{BTreeMap, HashSet};

use super::entities::EntityType;
use crate::text::{Cue, fold, is_cjk, is_stop, pattern};
use crate::workspace::{Fragment, dates, inline};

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

/// Each name as first written, and the lines that have it.
pub fn find<'a>(lines: &[&'a Fragment]) -> Vec<(String, Vec<&'a Fragment>)> {
    let words =
        lines.iter().flat_map(|line| line.plain.split(' ')).map(|word| word.trim_end_matches([',', '.', ':', ';']));
    let lower_case: HashSet<&str> = words.filter(|word| word.starts_with(char::is_lowercase)).collect();
    // For each folded name: its spelling, its lines, and whether it was ever more than a sentence's first word.
    let mut names: BTreeMap<String, (String, Vec<&Fragment>, bool)> = BTreeMap::new();
    for line in lines {
        let latin = CAPITALISED.find_iter(&line.plain).filter_map(|found| {
            let before = line.plain[..found.start()].trim_end();
            let is_first = before.is_empty()
                || before.ends_with(['.', ':', '!', '?', '|', '"'])
                || before.ends_with(|c: char| c.is_ascii_digit());
            let (first, rest) = found.as_str().split_once(' ').unwrap_or((found.as_str(), ""));
            let is_verb = is_first && (first.ends_with("ed") || Cue::Person.is_in(&fold(first)));
            let name = if is_ordinary(first, &lower_case) || is_verb { rest } else { found.as_str() };
            let next = fold(&line.plain[found.end()..].chars().take(24).collect::<String>());
            let acts = [Cue::Person, Cue::Relation, Cue::Slot]
                .into_iter()
                .any(|cue| cue.places(next.trim_start()).any(|place| place.start == 0));
            (!name.is_empty() && !is_ordinary(name, &lower_case))
                .then_some((name, !is_first || !rest.is_empty() || acts || line.plain.contains(is_cjk)))
        });
        let chinese = CHINESE.captures_iter(&line.plain).filter_map(|found| found.iter().skip(1).flatten().next());
        let chinese = chinese
            .map(|name| name.as_str())
            .filter(|name| !is_ordinary(name, &lower_case) && !name.chars().any(|c| is_stop(&fold(&c.to_string()))));
        let marked = chinese.chain(inline::wiki_links(&line.text)).chain(line.labels.entity.as_deref());
        for (name, is_sure) in latin
            .chain(marked.map(|name| (name, true)))
            .filter(|(name, _)| name.len() <= 60 && name.contains(char::is_alphanumeric))
        {
            let known = names.entry(fold(name)).or_insert_with(|| (name.to_owned(), Vec::new(), false));
            known.1.extend(known.1.last().is_none_or(|last| last.id != line.id).then_some(line));
            known.2 |= is_sure;
        }
    }
    names.into_values().filter(|name| name.2).map(|(name, lines, _)| (name, lines)).collect()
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
    let (person, project) =
        (count(Cue::Person, 1) + usize::from(name.starts_with(['阿', '老', '小'])), count(Cue::Project, 8));
    match () {
        _ if person > 0 && person >= project => EntityType::Person,
        _ if project > 0 => EntityType::Project,
        _ => EntityType::Concept,
    }
}

/// The two names in "X, also known as Y" and the like.
pub fn other_name(line: &str) -> Option<(&str, &str)> {
    pattern!(
        ALSO = r"((?:[A-Z][\w-]* ?){1,3}|\p{Han}{2,4}?)[\s,，(（]*(?:aka|a\.k\.a\.|(?:is )?also (?:known as|called)|goes by|又叫|又稱|又称|也叫|別名|别名|簡稱|简称)\s*((?:[A-Z][\w-]* ?){1,3}|\p{Han}{2,4})"
    );
    let found = ALSO.captures(line)?;
    Some((found.get(1)?.as_str().trim(), found.get(2)?.as_str().trim()))
}

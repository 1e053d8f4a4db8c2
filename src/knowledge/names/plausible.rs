//! Whether a candidate is written and used as a name is, and not as an ordinary word or a stock heading.

use super::tally::{NOUNS, Tally};
use crate::layout::EntityType;
use crate::text::terms::telling;
use crate::text::{Cue, commonness, is_han, is_public_name};

/// A Chinese word that general text has more often than the first is no name. One below the second may well be.
const COMMON_WORD: usize = 300;
const RARE_WORD: usize = 50;
/// A long name is in more lines than this, or has signs.
const SPOKEN_OF: usize = 4;
/// So many signs of one kind are no chance.
const SURE_SIGNS: f32 = 2.0;
/// Any frequent word stands beside a telling one now and then.
const LEAST_SHARE_WITH_SIGNS: f32 = 0.05;
const STOCK_TITLES: [Cue; 6] =
    [Cue::WisdomTitle, Cue::EventTitle, Cue::LogTitle, Cue::CauseTitle, Cue::OpenWork, Cue::Reverted];

pub fn is_a_name(tally: &Tally) -> bool {
    let (kind, _) = tally.kind();
    let is_only_a_noun = NOUNS.iter().any(|(_, noun)| noun.is_all_of(&tally.key));
    let may_stand_once = tally.is_declared && kind != EntityType::Project;
    let is_a_stray = tally.texts.len() < 2 && !may_stand_once;
    let is_stock = Cue::any_in(&STOCK_TITLES, &tally.key) || Cue::Numbered.is_in(&format!("{} 1", tally.key));
    if is_a_stray
        || is_only_a_noun
        || is_public_name(&tally.key.replace(' ', ""))
        || Cue::Circle.is_in(&tally.key)
        || (is_stock && !tally.is_declared)
    {
        false
    } else if tally.key.contains(is_han) {
        is_a_chinese_name(tally)
    } else {
        is_a_latin_name(tally)
    }
}

/// A long one must be called a thing, or be much spoken of. A short one must act as a person, or be no ordinary word.
fn is_a_chinese_name(tally: &Tally) -> bool {
    let (kind, signs) = tally.kind();
    let commonness = commonness(&tally.key);
    let is_used_as_one = if tally.key.chars().count() == 4 && kind == EntityType::Project {
        // Two words, such as 开源项目, mostly say what kind of thing it is.
        tally.headings > 1
    } else if tally.key.chars().count() > 3 {
        let is_spoken_of = tally.texts.len() - tally.headings > SPOKEN_OF;
        (tally.headings > 0 && signs > 0.0) || is_spoken_of || signs > 0.5 * tally.texts.len() as f32 + 0.5
    } else {
        let are_no_chance = signs >= SURE_SIGNS.max(LEAST_SHARE_WITH_SIGNS * tally.texts.len() as f32);
        let has_signs = are_no_chance && (kind == EntityType::Person || commonness == 0);
        has_signs || (signs > 0.0 && tally.headings > 2 && commonness < RARE_WORD)
    };
    let is_a_state = Cue::any_in(&[Cue::Unfinished, Cue::Routine], &tally.key);
    (tally.profile.is_some() || (commonness <= COMMON_WORD && (tally.is_declared || is_used_as_one))) && !is_a_state
}

fn is_a_latin_name(tally: &Tally) -> bool {
    let spelling = tally.spelling();
    let has_signs = tally.kind().1 >= SURE_SIGNS;
    let has_small_letters = spelling.contains(char::is_lowercase);
    let is_an_abbreviation = !has_small_letters && spelling.len() < 5;
    let is_mostly_a_heading = tally.headings > 2 * (tally.texts.len() - tally.headings);
    if telling(spelling).is_empty() || (is_an_abbreviation && !has_signs) || (is_mostly_a_heading && !tally.is_declared)
    {
        return false;
    }
    let has_a_small_word =
        spelling.contains(' ') && spelling.split(' ').any(|word| word.starts_with(char::is_lowercase));
    if has_a_small_word && tally.kind().0 != EntityType::Project && !tally.is_declared {
        return false;
    }
    let is_one_word = !spelling.contains([' ', '-']);
    let has_odd_letter = spelling.chars().skip(1).any(|c| c.is_ascii_digit() || c.is_uppercase());
    let is_coined = is_one_word && has_small_letters && has_odd_letter;
    let is_capitalised = tally.capitalised >= tally.lower_case.max(1) || (tally.capitalised > 2 && has_signs);
    let is_an_identifier = !spelling.contains(char::is_uppercase) && has_signs && (tally.headings > 0 || !is_one_word);
    is_coined || is_capitalised || is_an_identifier || (tally.is_declared && tally.lower_case == 0)
}

//! The signs that two names are of one thing.

use crate::store::index::Line;
use crate::text::pattern;

/// A line that says "X, also known as Y" or the like.
pub struct TwoNames<'a> {
    pub first: &'a str,
    pub second: &'a str,
    pub line: &'a Line,
}

pub fn two_names_in(line: &Line) -> Option<TwoNames<'_>> {
    pattern!(
        ALSO = r"((?:[A-Z][\w-]* ?){1,3}|\p{Han}{2,4}?)[\s,，(（]*(?:aka|a\.k\.a\.|(?:is )?also (?:known as|called)|goes by|又叫|又稱|又称|也叫|別名|别名|簡稱|简称)\s*((?:[A-Z][\w-]* ?){1,3}|\p{Han}{2,4})"
    );
    let (_, [first, second]) = ALSO.captures(&line.plain)?.extract();
    Some(TwoNames { first: first.trim(), second: second.trim(), line })
}

/// Whether one name is the first or last word of the other.
pub fn is_short_for(short: &str, long: &str) -> bool {
    long.split_once(' ').is_some_and(|(first, rest)| first == short || rest == short)
}

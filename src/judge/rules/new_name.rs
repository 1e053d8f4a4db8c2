//! The note says that the entry's subject has changed to another tool, person or place, and leaves out the old one.

use super::{Clash, Rule};
use crate::claims::Claim;
use crate::judge::pair::Pair;
use crate::text::Cue;

pub const RULE: Rule = Rule { name: "new-name", find, score: 0.6, shows_order: false, examples: EXAMPLES };

fn find(pair: &Pair) -> Option<Clash> {
    // A change from a name that the entry lacks is about something else.
    if pair.note.names().any(|claim| claim.is_former) {
        return None;
    }
    let is_new = |said: &&Claim| said.holds() && said.is_change && !said.cues.has(Cue::Addition);
    let said = pair.note.names().filter(is_new).last()?;
    let is_replaced = |held: &&Claim| {
        let fits = || pair.fit(held, said).is_some_and(|fit| fit.of_note >= 0.6 && fit.of_entry >= 0.4 && fit.shared >= 1.0);
        held.holds() && !held.cues.has(Cue::Liking) && !opens_line(pair, held) && pair.is_news(held, said) && fits()
    };
    let mut replaced = pair.entry.names().filter(is_replaced);
    let held = replaced.next()?;
    replaced.next().is_none().then(|| Clash::of_values(pair, held, said))
}

/// A name that opens the entry, or is in its label, is its subject.
fn opens_line(pair: &Pair, held: &Claim) -> bool {
    let first = pair.entry.tokens.iter().find(|token| token.is_content());
    first.is_some_and(|first| first.span.start == held.span.start) || pair.entry.clause_of(held).is_some_and(|clause| clause.is_label)
}

const EXAMPLES: &str = "
The blog is hosted on Netlify << Moved the blog to Fly => The blog is hosted on Fly
**Default model:** Sparrow << Switched the default model to Heron => **Default model:** Heron
反向代理使用 Nginx << 反向代理已換成 Caddy => 反向代理使用 Caddy
The blog is hosted on Netlify << Moved the shop to Fly
The blog is hosted on Netlify << Moved the blog from Heroku to Fly
The blog is hosted on Netlify << Thinking about moving the blog to Fly
";

//! `remember`, `recall`, `forget` and `index`.

use std::io::BufRead;

use anyhow::Result;
use console::style;

use super::args::{Recall, Remember};
use super::output::{self, Output, lines};
use crate::api::forget;
use crate::api::remember::{self, Remembering, Skipped};
use crate::api::search::{self, Past};
use crate::app::App;
use crate::recall::{Hit, Purpose, Query, Searcher};
use crate::text::{count, one_line, shorten};
use crate::workspace::{Citation, Labels};

pub fn remember(app: &App, out: Output, args: Remember) -> Result<()> {
    let labels = Labels::new(&args.tag, args.entity, args.scope);
    let request = Remembering { text: &args.text, labels, priority: args.priority, is_auto: args.auto };
    let done = remember::remember(app, &request)?;
    let cited = done.citation.as_ref().map(ToString::to_string).unwrap_or_default();
    out.show(app, &done, || match done.skipped {
        None => format!("{cited}\n"),
        Some(Skipped::Trivial) => "Skipped: it is too short to be worth keeping.\n".into(),
        Some(_) => format!("Skipped: memory has it already. {cited}").trim_end().to_owned() + "\n",
    })
}

fn hit_line(hit: &Hit) -> String {
    let line = &hit.line;
    let remark = hit.remark().unwrap_or_default();
    let marks = [&*line.heading, &*line.caption, if line.archived { "archived" } else { "" }, &remark];
    let marks: String =
        marks.iter().filter(|mark| !mark.is_empty()).map(|mark| format!("  [{}]", one_line(mark))).collect();
    let place = one_line(&line.citation.place());
    format!("{}  {}{}", style(place).cyan(), shorten(&one_line(&line.citation.text), 400), style(marks).dim())
}

pub fn recall(app: &App, out: Output, args: &Recall) -> Result<()> {
    let past = args.as_of.as_deref().map(|when| Past::at(app, when)).transpose()?;
    let mut searcher = Searcher::default();
    let mut answer = |text: &str, out: Output| {
        let query =
            Query { text, limit: args.limit, tags: &args.tag, scope: args.scope.as_deref(), purpose: Purpose::Search };
        let found = match &past {
            Some(past) => past.recall(&query)?,
            None => search::recall(app, &mut searcher, &query)?,
        };
        if found.hits.is_empty() && !out.is_json {
            output::remark("No line matches.");
        }
        out.show(app, &found, || lines(&found.hits, hit_line))
    };
    if !args.batch {
        return answer(args.query.as_deref().unwrap_or_default(), out);
    }
    for line in std::io::stdin().lock().split(b'\n') {
        answer(String::from_utf8_lossy(&line?).trim(), Output { is_json: true })?;
    }
    Ok(())
}

pub fn forget(app: &App, out: Output, query: &str, takes_similar: bool, has_yes_flag: bool) -> Result<()> {
    let done = forget::forget(app, query, takes_similar.then(Searcher::default).as_mut(), |matches, similar| {
        let marked = |line: &Citation| format!("{line}{}", if similar.contains(line) { "  [by meaning]" } else { "" });
        out.print_unless_json(&lines(matches, marked))?;
        out.goes_ahead(has_yes_flag, &format!("Forget {}?", count(matches.len(), "line")))
    })?;
    out.show(app, &done, || match &done.operation {
        Some(record) => output::done(record),
        None if done.matches.is_empty() => "No line has all of those words.\n".into(),
        None => "Nothing was forgotten. Add --yes to retire these lines.\n".into(),
    })
}

pub fn index(app: &App, out: Output) -> Result<()> {
    let done = search::update_index(app)?;
    out.show(app, &done, || {
        format!(
            "The index holds {} from {}. Newly embedded: {}.\n",
            count(done.lines as usize, "line"),
            count(done.files as usize, "file"),
            done.embedded
        )
    })
}

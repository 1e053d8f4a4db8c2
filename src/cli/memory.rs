//! `remember`, `recall`, `context`, `forget` and `index`.

use std::io::{BufRead, IsTerminal, Read};

use anyhow::Result;
use console::style;
use serde_json::{Value, json};

use super::args::{Recall, Remember};
use super::output::{self, Output, lines};
use crate::actions::remember::Memory;
use crate::actions::search::{self, Past};
use crate::actions::{context, forget, remember};
use crate::problem::usage;
use crate::recall::{Hit, Query, Searcher};
use crate::site::Site;
use crate::text::{count, one_line, shorten};
use crate::workspace::Labels;

pub fn remember(site: &Site, out: Output, args: Remember) -> Result<()> {
    let labels = Labels::new(&args.tag, args.entity, args.scope);
    let done =
        remember::remember(site, &Memory { text: &args.text, labels, priority: args.priority, is_auto: args.auto })?;
    let cited = done.citation.as_ref().map(ToString::to_string).unwrap_or_default();
    out.show(site, &done, || match done.skipped {
        None => format!("{cited}\n"),
        Some("trivial") => "Skipped: it is too short to be worth keeping.\n".into(),
        Some(_) => format!("Skipped: memory has it already. {cited}").trim_end().to_owned() + "\n",
    })
}

fn shown(hit: &Hit) -> String {
    let line = &hit.line;
    let marks = [line.heading.as_str(), if line.archived { "archived" } else { "" }];
    let marks: String =
        marks.iter().filter(|mark| !mark.is_empty()).map(|mark| format!("  [{}]", one_line(mark))).collect();
    let place = one_line(&format!("{}:{}", line.citation.path, line.citation.line));
    format!("{}  {}{}", style(place).cyan(), shorten(&one_line(&line.citation.text), 400), style(marks).dim())
}

pub fn recall(site: &Site, out: Output, args: &Recall) -> Result<()> {
    let (past, mut searcher) =
        (args.as_of.as_deref().map(|when| Past::at(site, when)).transpose()?, Searcher::default());
    let mut answer = |text: &str, out: Output| {
        let query =
            Query { text, limit: args.limit, tags: &args.tag, scope: args.scope.as_deref(), skips_instructions: false };
        let found =
            past.as_ref().map_or_else(|| search::recall(site, &mut searcher, &query), |past| past.recall(&query))?;
        if found.hits.is_empty() && !out.is_json {
            output::remark("No line matches.");
        }
        out.show(site, &found, || lines(&found.hits, shown))
    };
    if !args.batch {
        return answer(args.query.as_deref().unwrap_or_default(), out);
    }
    std::io::stdin()
        .lock()
        .split(b'\n')
        .try_for_each(|line| answer(String::from_utf8_lossy(&line?).trim(), Output { is_json: true }))
}

pub fn context(site: &Site, out: Output, message: Option<String>) -> Result<()> {
    let message = match message.filter(|message| message != "-") {
        Some(message) => message,
        None if std::io::stdin().is_terminal() => {
            return Err(usage("there is no message", "Give it in quotes, or on standard input."));
        }
        None => {
            let mut bytes = Vec::new();
            std::io::stdin().read_to_end(&mut bytes)?;
            let hook: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            hook["prompt"].as_str().map_or_else(|| String::from_utf8_lossy(&bytes).into_owned(), str::to_owned)
        }
    };
    let found = context::context(site, &mut Searcher::default(), &message)?;
    out.show(site, &found, || found.context.clone())
}

pub fn forget(site: &Site, out: Output, query: &str, is_confirmed: bool) -> Result<()> {
    let matches = forget::preview(site, query)?;
    output::print(&lines(matches.iter().filter(|_| !out.is_json), ToString::to_string))?;
    let question = format!("Forget {}?", count(matches.len(), "line"));
    let goes_ahead = !matches.is_empty() && (is_confirmed || (out.can_ask() && out.confirm(&question)?));
    let record = goes_ahead.then(|| forget::forget(site, query, &matches)).transpose()?;
    out.show(site, json!({"matches": matches, "operation": record}), || match &record {
        Some(record) => output::done(record),
        None if matches.is_empty() => "No line has all of those words.\n".into(),
        None => "Nothing was forgotten. Add --yes to retire these lines.\n".into(),
    })
}

pub fn index(site: &Site, out: Output) -> Result<()> {
    site.check_writable()?;
    let done = search::index(site)?;
    out.show(site, &done, || {
        format!(
            "The index holds {} from {}. Newly embedded: {}.\n",
            count(done.lines as usize, "line"),
            count(done.files as usize, "file"),
            done.embedded
        )
    })
}

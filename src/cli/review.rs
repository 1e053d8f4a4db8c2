//! `review`, `accept` and `reject`.

use std::num::NonZeroUsize;

use anyhow::Result;
use console::{Key, Term, style};
use serde_json::json;

use super::args::Which;
use super::output::{self, Output, diff_line, lines};
use crate::actions::review::{self, Answer};
use crate::history::Record;
use crate::judge::Risk;
use crate::problem::{refused, usage};
use crate::review::{Book, Kind, Status, Suggestion, View, commands, diff_of, language, preview};
use crate::site::Site;
use crate::text::{count, one_line, shorten};

fn title(view: &View) -> String {
    let risk = if view.risk == Risk::High { format!(" {}", style("HIGH RISK").red().bold()) } else { String::new() };
    let watching = if view.status == Status::Watching { " (watching)" } else { "" };
    format!("{} {}{risk}{watching}", style(&view.id).bold(), view.kind)
}

/// A suggestion on one line.
pub fn headline(view: &View) -> String {
    let about = view
        .target
        .as_ref()
        .or(view.evidence.first())
        .filter(|_| view.target.is_some() || view.kind == crate::review::Kind::Promotion);
    format!("{}  {}", title(view), shorten(&about.map_or_else(|| one_line(&view.reason), ToString::to_string), 90))
}

fn in_full(site: &Site, item: &Suggestion) -> Result<String> {
    let language = language(site)?;
    let view = item.view(language);
    let quotes = view.target.iter().chain(view.evidence.iter().take(4));
    let mut text = format!(
        "{}\n{}  {}\n",
        title(&view),
        lines(quotes, |cited| format!("  {}", shorten(&cited.to_string(), 300))),
        one_line(&view.reason)
    );
    for (old, new) in preview(site, &item.steps).unwrap_or_default() {
        let diff = diff_of(&old, &new);
        text += &lines(diff.first(), |_| format!("    {}", style(one_line(&old.path)).dim()));
        text += &lines(diff.iter().take(40), |line| format!("    {}", diff_line(line)));
        text += &lines(diff.get(40), |_| format!("    … and {} more lines", diff.len() - 40));
    }
    text += &lines(item.needs_text().then(|| commands(item, language)), |how| format!("  {how}"));
    Ok(text + "\n")
}

pub fn review(site: &Site, out: Output, kind: Option<Kind>, limit: Option<NonZeroUsize>) -> Result<()> {
    let mut open = review::open_of(site, kind)?;
    let total = open.len();
    open.truncate(limit.map_or(total, usize::from));
    if open.is_empty() || !out.can_ask() || site.is_preview {
        let mut text =
            open.iter().filter(|_| !out.is_json).map(|item| in_full(site, item)).collect::<Result<String>>()?;
        text += &match open.len() {
            0 => "Nothing needs your answer.\n".to_owned(),
            shown => format!(
                "{}{}. Answer with `memsleep accept ID` or `memsleep reject ID`.\n",
                if shown < total { format!("{shown} of ") } else { String::new() },
                count(total, "open suggestion")
            ),
        };
        return out.show(site, json!({"suggestions": review::views(site, &open)?, "total": total}), || text);
    }
    let terminal = Term::stdout();
    for (at, listed) in open.iter().enumerate() {
        output::warn(&site.take_warnings());
        // An earlier answer may have closed it.
        let Some(item) = Book::load(site)?.get(&listed.id).filter(|item| item.is_open()).cloned() else { continue };
        output::print(&format!(
            "[{}/{}] {}[a]ccept  [e]dit  [r]eject  [s]kip  [q]uit ",
            at + 1,
            open.len(),
            in_full(site, &item)?
        ))?;
        let key = loop {
            match terminal.read_key_raw()? {
                Key::Char(key) if "aersq".contains(key) => break key,
                Key::CtrlC | Key::Escape | Key::Char('\u{4}') => break 'q',
                _ => {}
            }
        };
        output::print(&format!("{key}\n"))?;
        let result = match key {
            'q' => break,
            's' => Ok(String::new()),
            'r' => review::answer(site, &item.id, Answer::Reject).map(|record| output::done(&record)),
            _ => {
                let words = (key == 'e' || item.needs_text())
                    .then(|| output::print("The entry's new words: ").and_then(|()| Ok(terminal.read_line()?)))
                    .transpose()?;
                review::answer(site, &item.id, Answer::Accept(words.as_deref())).map(|record| output::done(&record))
            }
        };
        output::print(&(result.inspect_err(|error| _ = out.fail(error)).unwrap_or_default() + "\n"))?;
    }
    out.show(site, (), String::new)
}

pub fn answer(site: &Site, out: Output, which: &Which, answer: Answer) -> Result<()> {
    if which.all { answer_all(site, out, which, answer) } else { answer_each(site, out, &which.ids, answer) }
}

fn answer_all(site: &Site, out: Output, which: &Which, answer: Answer) -> Result<()> {
    let sweep = review::plan_sweep(site, which.kind, answer)?;
    let taken = review::views(site, &sweep.taken)?;
    let left = review::views(site, &sweep.left)?;
    let (verb, mut preview) = match answer {
        Answer::Accept(_) => {
            ("accept", sweep.taken.iter().map(|item| in_full(site, item)).collect::<Result<String>>()?)
        }
        Answer::Reject => ("reject", lines(&taken, headline)),
    };
    if !left.is_empty() {
        preview +=
            &format!("Left for an answer of their own:\n{}", lines(&left, |view| format!("  {}", headline(view))));
    }
    let value = |records: &[Record]| json!({"suggestions": taken, "left": left, "operations": records});
    if taken.is_empty() {
        return out.show(site, value(&[]), || format!("{preview}There is nothing to {verb} with --all.\n"));
    }
    output::print(if out.is_json { "" } else { &preview })?;
    let how_many = count(taken.len(), "suggestion");
    if !(which.yes || (out.can_ask() && out.confirm(&format!("{verb} {how_many}?"))?)) {
        let refusal = refused("nothing was answered", format!("Add --yes to {verb} {how_many}."));
        return out.show_failure(site, value(&[]), "", &refusal);
    }
    let record = review::sweep(site, &sweep.taken, answer)?;
    out.show(site, value(std::slice::from_ref(&record)), || output::done(&record))
}

/// Answers each id in turn. One that fails does not stop the others.
fn answer_each(site: &Site, out: Output, ids: &[String], answer: Answer) -> Result<()> {
    if matches!(answer, Answer::Accept(Some(_))) && ids.len() > 1 {
        return Err(usage("--text goes with one id", "Accept them one at a time."));
    }
    let (mut records, mut failure) = (Vec::new(), None);
    for id in ids {
        match review::answer(site, id, answer) {
            Ok(record) => records.push(record),
            Err(error) => site.warn_all(failure.replace(error).map(|earlier| format!("{earlier:#}"))),
        }
    }
    let (value, text) = (json!({"operations": records}), records.iter().map(output::done).collect::<String>());
    match failure {
        Some(error) => out.show_failure(site, value, &text, &error),
        None => out.show(site, value, || text),
    }
}

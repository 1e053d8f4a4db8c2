//! `review`, `accept` and `reject`.

use std::num::NonZeroUsize;

use anyhow::Result;
use console::{Key, Term, style};

use super::args::Which;
use super::output::{self, Output, diff_lines, lines};
use crate::api::results::Operations;
use crate::api::review::{
    BulkDecision, Decision, InWorkspace, SuggestionList, decide, decide_all, open_suggestions, select_all, views,
};
use crate::app::App;
use crate::base::{refused, usage};
use crate::review::edits::{Draft, Revision, diff_of};
use crate::review::{Awaiting, Risk, Suggestion, SuggestionKind, SuggestionView, how_to_answer, repeats_in_words};
use crate::store::Status;
use crate::text::{count, one_line, shorten};

const MAX_DIFF_LINES: usize = 40;

fn title(view: &SuggestionView) -> String {
    let risk = if view.risk == Risk::High { format!(" {}", style("HIGH RISK").red().bold()) } else { String::new() };
    let watching = match view.awaits {
        Awaiting::Autopilot => " (the autopilot will apply it)",
        Awaiting::SecondLook => " (awaits a second look)",
        Awaiting::Person if view.status == Status::Watching => " (watching)",
        Awaiting::Person => "",
    };
    format!("{} {}{risk}{watching}", style(&view.id).bold(), view.kind)
}

/// A suggestion on one line.
pub fn headline(view: &SuggestionView) -> String {
    let promoted = view.evidence.first().filter(|_| view.kind == SuggestionKind::Promotion);
    let about = view.target.as_ref().or(promoted).map_or_else(|| one_line(&view.reason), ToString::to_string);
    format!("{}  {}", title(view), shorten(&about, 90))
}

fn in_full(app: &App, item: &Suggestion) -> Result<String> {
    let language = app.report_language()?;
    let view = item.view(language);
    let quotes = view.target.iter().chain(view.evidence.iter().take(if item.works_in_bulk() { usize::MAX } else { 4 }));
    let mut text = title(&view) + "\n";
    text += &lines(quotes, |cited| format!("  {}", shorten(&cited.to_string(), 300)));
    if !view.evidence.iter().any(|cited| *cited.text == *view.reason) {
        text += &format!("  {}\n", one_line(&view.reason));
    }
    let revisions = if item.works_in_bulk() { Vec::new() } else { Draft::preview(&app.workspace, &item.steps) };
    if !revisions.is_empty() {
        text += &lines(repeats_in_words(item, language, str::to_owned), |pair| format!("  {}", one_line(&pair)));
    }
    for Revision { old, new } in revisions {
        let diff = diff_of(&old, &new);
        if !diff.is_empty() {
            text += &format!("    {}\n", style(one_line(&old.path)).dim());
            text += &diff_lines(&diff, "    ", MAX_DIFF_LINES);
        }
    }
    text += &lines(&item.for_owner, |why| format!("  {}", why.as_text(language)));
    if item.needs_text() {
        text += &format!("  {}\n", how_to_answer(item, language));
    }
    Ok(text + "\n")
}

pub fn review(app: &App, out: Output, kind: Option<SuggestionKind>, limit: Option<NonZeroUsize>) -> Result<()> {
    let mut open = open_suggestions(app, kind)?;
    let total = open.len();
    open.truncate(limit.map_or(total, usize::from));
    if !open.is_empty() && out.can_ask() && !app.is_preview {
        return go_through(app, out, &open);
    }
    let text = if out.is_json { String::new() } else { listing(app, &open, total)? };
    out.show(app, SuggestionList { suggestions: views(app, &open)?, total }, || text)
}

/// `limit` counts for each workspace.
pub fn review_all(apps: &[App], out: Output, kind: Option<SuggestionKind>, limit: Option<NonZeroUsize>) -> Result<()> {
    if !out.is_json {
        let review_one = |app: &App| {
            output::print(&format!(
                "{}\n",
                style(one_line(&app.workspace.root.to_string_lossy())).bold().underlined()
            ))?;
            review(app, out, kind, limit)
        };
        return apps.iter().try_for_each(review_one);
    }
    let mut all = SuggestionList { suggestions: Vec::new(), total: 0 };
    for app in apps {
        let open = views(app, &open_suggestions(app, kind)?)?;
        all.total += open.len();
        let in_workspace =
            |view: SuggestionView| InWorkspace { workspace: app.workspace.root.display().to_string(), view };
        all.suggestions.extend(open.into_iter().take(limit.map_or(usize::MAX, usize::from)).map(in_workspace));
    }
    out.show_with(output::warnings_of(apps), all, String::new)
}

fn listing(app: &App, listed: &[Suggestion], total: usize) -> Result<String> {
    if listed.is_empty() {
        return Ok("Nothing needs your answer.\n".into());
    }
    let mut text: String = listed.iter().map(|item| in_full(app, item)).collect::<Result<_>>()?;
    if listed.len() < total {
        text += &format!("{} of ", listed.len());
    }
    Ok(text + &count(total, "open suggestion") + ". Answer with `memsleep accept ID` or `memsleep reject ID`.\n")
}

/// Shows each suggestion on the terminal, and takes one key for it.
fn go_through(app: &App, out: Output, open: &[Suggestion]) -> Result<()> {
    let terminal = Term::stdout();
    for (listed, number) in open.iter().zip(1..) {
        output::warn(&app.warnings.take());
        // An earlier answer may have closed it.
        let Some(item) = app.store()?.suggestion::<Suggestion>(&listed.id)?.filter(Suggestion::is_open) else {
            continue;
        };
        let keys = "[a]ccept  [e]dit  [r]eject  [s]kip  [q]uit";
        output::print(&format!("[{number}/{}] {}{keys} ", open.len(), in_full(app, &item)?))?;
        let key = read_key(&terminal)?;
        output::print(&format!("{key}\n"))?;
        let answered = match key {
            'q' => break,
            's' => None,
            'r' => Some(decide(app, &item.id, Decision::Reject)),
            'a' if !item.needs_text() => Some(decide(app, &item.id, Decision::Accept(None))),
            _ => {
                output::print("The entry's new words: ")?;
                Some(decide(app, &item.id, Decision::Accept(Some(&terminal.read_line()?))))
            }
        };
        match answered {
            Some(Ok(record)) => output::print(&output::done(&record))?,
            Some(Err(error)) => _ = out.fail(&error),
            None => {}
        }
        output::print("\n")?;
    }
    out.show(app, (), String::new)
}

fn read_key(terminal: &Term) -> Result<char> {
    loop {
        match terminal.read_key_raw()? {
            Key::Char(key) if "aersq".contains(key) => return Ok(key),
            Key::CtrlC | Key::Escape | Key::Char('\u{4}') => return Ok('q'),
            _ => {}
        }
    }
}

pub fn answer_chosen(app: &App, out: Output, which: &Which, given: Decision) -> Result<()> {
    if which.all { answer_after_preview(app, out, which, given) } else { answer_each(app, out, &which.ids, given) }
}

fn answer_after_preview(app: &App, out: Output, which: &Which, given: Decision) -> Result<()> {
    let selection = select_all(app, which.kind, which.job, given)?;
    let taken = views(app, &selection.taken)?;
    let left = views(app, &selection.left)?;
    let mut preview: String = match given {
        Decision::Accept(_) => selection.taken.iter().map(|item| in_full(app, item)).collect::<Result<_>>()?,
        Decision::Reject => lines(&taken, headline),
    };
    if !left.is_empty() {
        preview += "Left for an answer of their own:\n";
        preview += &lines(&left, |view| format!("  {}", headline(view)));
    }
    let verb = given.verb();
    let how_many = count(taken.len(), "suggestion");
    let mut done = BulkDecision { suggestions: taken, left, operations: Vec::new() };
    if done.suggestions.is_empty() {
        return out.show(app, &done, || format!("{preview}There is nothing to {verb} with --all.\n"));
    }
    out.print_unless_json(&preview)?;
    if !out.goes_ahead(which.yes, &format!("{verb} {how_many}?"))? {
        let refusal = refused("nothing was answered", format!("Add --yes to {verb} {how_many}."));
        return out.show_failure(app, &done, "", &refusal);
    }
    done.operations.push(decide_all(app, &selection.taken, given)?);
    out.show(app, &done, || done.operations.iter().map(output::done).collect())
}

/// Answers each id in turn. One that fails does not stop the others.
fn answer_each(app: &App, out: Output, ids: &[String], given: Decision) -> Result<()> {
    if matches!(given, Decision::Accept(Some(_))) && ids.len() > 1 {
        return Err(usage("--text goes with one id", "Accept them one at a time."));
    }
    let mut records = Vec::new();
    let mut errors = Vec::new();
    for id in ids {
        match decide(app, id, given) {
            Ok(record) => records.push(record),
            Err(error) => errors.push(error),
        }
    }
    let text: String = records.iter().map(output::done).collect();
    let value = Operations { operations: records };
    let Some(last_error) = errors.pop() else { return out.show(app, value, || text) };
    app.warnings.extend(errors.iter().map(|earlier| format!("{earlier:#}")));
    out.show_failure(app, value, &text, &last_error)
}

//! `questions` and `answer`.

use std::io::IsTerminal;

use anyhow::Result;

use super::output::{self, Output, lines};
use crate::api::questions::{QuestionFilter, QuestionView};
use crate::api::results::Done;
use crate::app::App;
use crate::base::usage;
use crate::config::Answerer;
use crate::jobs::{note_failure, take_answer};
use crate::text::count;

pub fn questions(app: &App, out: Output, wanted: QuestionFilter) -> Result<()> {
    let waiting = crate::api::questions::questions(app, wanted)?;
    let in_full = |QuestionView { id, job, asked, tokens, prompt, page, pages, notice }: &QuestionView| {
        let head = format!("=== Question {id}, from {job} on {asked}, about {tokens} tokens");
        let notice = lines(notice, |notice| format!("=== {notice}"));
        let next = if page < pages {
            format!("`memsleep questions {id} --page {}` prints the next page.", page + 1)
        } else {
            format!("Give the reply to `memsleep answer {id}` on standard input.")
        };
        format!("{head}\n{notice}{}\n=== {next}\n", prompt.trim_end_matches('\n'))
    };
    out.show(app, &waiting, || match waiting.total {
        0 if app.config.answerer() == Some(Answerer::Agent) => "No question waits.\n".to_owned(),
        0 => "No question waits. Jobs leave questions only with `engine: agent`.\n".to_owned(),
        total => lines(&waiting.questions, in_full) + &format!("Questions that wait: {total}.\n"),
    })
}

pub fn answer(app: &App, out: Output, id: &str) -> Result<()> {
    let answered = take_answer(app, id, &reply_on_stdin(id)?)?;
    out.show(app, &answered, || {
        format!(
            "{} Dropped as ungrounded: {}.\n{}{}, and {} left.\nReport: {}\n",
            answered.summary,
            answered.usage.dropped,
            answered.autopilot.iter().map(output::done_by_the_autopilot).collect::<String>(),
            count(answered.suggestions.len(), "open suggestion"),
            count(answered.waiting, "question"),
            app.workspace.root.join(&*answered.report).display()
        )
    })
}

pub fn failed(app: &App, out: Output, id: &str) -> Result<()> {
    note_failure(app, id, &reply_on_stdin(id)?)?;
    out.show(app, Done { operation: None }, || "Noted. The question still waits.\n".to_owned())
}

fn reply_on_stdin(id: &str) -> Result<String> {
    if std::io::stdin().is_terminal() {
        return Err(usage(
            "there is no reply",
            format!("Give it on standard input: `memsleep answer {id} < reply.json`."),
        ));
    }
    output::standard_input()
}

//! `read`.

use anyhow::Result;

use super::args::ReadArgs;
use super::output::Output;
use crate::api::read::{Read, stop_reading};
use crate::app::App;
use crate::jobs::reflect::{Backlog, ReadingBudget, ReadingPlan};
use crate::text::count;

pub fn read(app: &App, out: Output, ReadArgs { tokens, since, dry_run, stop }: ReadArgs) -> Result<()> {
    if stop {
        let done = stop_reading(app)?;
        let text =
            if done.stopped { "Stopped. `memsleep read` goes on from there.\n" } else { "No reading was under way.\n" };
        return out.show(app, &done, || text.to_owned());
    }
    let announce = |plan: &ReadingPlan| _ = out.print_unless_json(&plan_text(plan, tokens));
    let done = crate::api::read::read(app, ReadingBudget { tokens, since }, dry_run, announce)?;
    out.show(app, &done, || match &done {
        Read { waits_for_the_agent: true, .. } => {
            "The first question waits for your agent, and each answer brings the next. `memsleep read --stop` ends that.\n".into()
        }
        Read { usage, left, .. } if usage.calls > 0 => {
            let rest = if left.lines > 0 { format!(" Still unread: {}. Run it again to go on.", sized(left)) } else { String::new() };
            format!("The model took {} tokens in {}.{rest}\n", usage.tokens, count(usage.calls as usize, "call"))
        }
        _ => String::new(),
    })
}

fn plan_text(ReadingPlan { unread, planned }: &ReadingPlan, budget: usize) -> String {
    match (unread.lines, planned.lines) {
        (0, _) => "No older note is unread. reflect reads the latest days.\n".to_owned(),
        (_, 0) => format!(
            "Unread: {}.\n{budget} tokens are too few for one question. Give more with --tokens.\n",
            sized(unread)
        ),
        (all, allowed) if all == allowed => format!("Unread: {}.\n", sized(unread)),
        _ => format!("Unread: {}.\nWithin {budget} tokens: {}.\n", sized(unread), sized(planned)),
    }
}

fn sized(Backlog { lines, first_day, last_day, questions, tokens }: &Backlog) -> String {
    let days = first_day.zip(*last_day).map(|(first, last)| format!(" from {first} to {last}")).unwrap_or_default();
    format!("{}{days}, which take {} and up to {tokens} tokens", count(*lines, "line"), count(*questions, "question"))
}

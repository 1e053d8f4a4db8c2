//! `digest`, the chat commands that answer it, and the welcome that comes before the first.

use anyhow::Result;

use super::args::Global;
use super::environment;
use super::output::{self, Output};
use crate::api::digest::{Digest, Reader, chat};
use crate::api::welcome::{greeting, settle_in};
use crate::base::usage;
use crate::history::Channel;

pub fn tell(global: &Global, out: Output, is_dry_run: bool, is_for_delivery: bool) -> Result<()> {
    let apps = environment::all_apps(global, Channel::Cli)?;
    let digest = Digest::of(&apps, Reader(global.agent), is_for_delivery);
    out.show_with(output::warnings_of(&apps), &digest, || digest.message.text.clone())?;
    if (!is_for_delivery || was_sent()?) && !is_dry_run { digest.mark_as_told() } else { Ok(()) }
}

pub fn welcome(global: &Global, out: Output) -> Result<()> {
    let app = environment::app(global, Channel::Cli)?;
    let file = environment::config_path(global).ok_or_else(|| usage("there is no home folder", "Set HOME."))?;
    let greeting = greeting(&app)?;
    out.show(&app, &greeting, || greeting.text.clone())?;
    if was_sent()? && !greeting.text.is_empty() { settle_in(&app, &file) } else { Ok(()) }
}

/// The plugin says so on standard input.
fn was_sent() -> Result<bool> {
    Ok(output::standard_input()?.trim() == "sent")
}

pub fn chat(global: &Global, out: Output) -> Result<()> {
    let agent = global.agent.ok_or_else(|| usage("a chat belongs to an agent", "Add --agent."))?;
    let apps = environment::all_apps(global, Channel::Chat)?;
    let reply = chat::reply_to(&apps, agent, &output::standard_input()?)?;
    out.show_with(output::warnings_of(&apps), &reply, || reply.text.clone())
}

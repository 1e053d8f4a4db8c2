//! `digest`, and the chat commands that answer it.

use anyhow::Result;

use super::args::Global;
use super::environment;
use super::output::{self, Output};
use crate::api::digest::{Digest, Reader, chat};
use crate::base::usage;
use crate::history::Channel;

pub fn tell(global: &Global, out: Output, is_dry_run: bool, is_for_delivery: bool) -> Result<()> {
    let apps = environment::all_apps(global, Channel::Cli)?;
    let digest = Digest::of(&apps, Reader(global.agent), is_for_delivery);
    out.show_with(output::warnings_of(&apps), &digest, || digest.message.text.clone())?;
    let has_arrived = !is_for_delivery || output::standard_input()?.trim() == "sent";
    if has_arrived && !is_dry_run { digest.mark_as_told() } else { Ok(()) }
}

pub fn chat(global: &Global, out: Output) -> Result<()> {
    let agent = global.agent.ok_or_else(|| usage("a chat belongs to an agent", "Add --agent."))?;
    let apps = environment::all_apps(global, Channel::Chat)?;
    let reply = chat::reply_to(&apps, agent, &output::standard_input()?)?;
    out.show_with(output::warnings_of(&apps), &reply, || reply.text.clone())
}

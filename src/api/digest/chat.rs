//! The owner's commands in an agent's chat. No model takes part, so they may answer what is the owner's alone.

use anyhow::Result;

use super::news::{News, all_news};
use super::wording::{Composer, Message, Reader};
use crate::agents::Agent;
use crate::api::results::Failed;
use crate::api::review::{Decision, decide};
use crate::api::undo::{Undoing, knows_id, undo};
use crate::app::App;
use crate::base::refused;
use crate::history::{Record, standing_changes};
use crate::review::find_suggestion;
use crate::store::{OperationKind, Store};

const MOST_OPEN: usize = 5;
const MOST_CHANGES: usize = 20;

struct Chat<'a> {
    apps: Vec<&'a App>,
    reader: Reader,
    reply: Message,
}

/// `typed` is all that follows the command's name. What goes wrong is in the reply.
pub fn reply_to(apps: &[App], agent: Agent, typed: &str) -> Result<Message> {
    let apps: Vec<&App> = apps.iter().filter(|app| Store::exists_in(&app.workspace.state_dir)).collect();
    let first =
        *apps.first().ok_or_else(|| refused("memsleep has not looked at this memory yet", "Run `memsleep init`."))?;
    let mut chat = Chat { apps, reader: Reader(Some(agent)), reply: Message::default() };
    if let Err(error) = chat.carry_out(typed) {
        let Failed { error, hint } = Failed::of(&error);
        let spelled = |hint: String, verb: &str| hint.replace(&format!("memsleep {verb}"), &chat.reader.command(verb));
        let hint = ["review", "accept", "reject", "undo"].into_iter().fold(hint, spelled);
        chat.say(first, "chat-refused", &[&chat.reader.quote()(&error)])?;
        chat.composer(first)?.line(&hint);
    }
    Ok(chat.reply)
}

fn first_word(text: &str) -> (&str, &str) {
    text.trim().split_once(char::is_whitespace).map_or((text.trim(), ""), |(word, rest)| (word, rest.trim()))
}

impl<'a> Chat<'a> {
    fn carry_out(&mut self, typed: &str) -> Result<()> {
        let (verb, rest) = first_word(typed);
        let (named, words) = first_word(rest);
        let named = named.trim_matches('`').to_lowercase();
        let (id, round) = named.split_once('.').map_or((&*named, None), |(id, round)| (id, round.parse().ok()));
        let words = words.trim_start_matches("--text").trim();
        // Without quotation marks it may be a second id, or "thanks".
        let own_words = words.strip_prefix(['"', '“', '「']).and_then(|inner| inner.strip_suffix(['"', '”', '」']));
        match (verb.to_lowercase().as_str(), id, words) {
            ("" | "review" | "list", "", _) => self.list_open(),
            ("changes", "", _) => self.list_changes(),
            ("undo", "" | "1", "") => self.undo(""),
            ("undo", _, "") => self.undo(id),
            (_, "", _) => self.help(),
            ("accept", _, "") => self.accept(id, round, None),
            ("accept", ..) if own_words.is_some() => self.accept(id, round, own_words),
            ("reject", _, "") => self.reject(id),
            ("accept" | "reject" | "undo", ..) => Err(refused(
                "more follows the id",
                "Answer one at a time, and put your own words for an entry in \"quotation marks\".",
            )),
            _ => self.help(),
        }
    }

    fn composer(&mut self, app: &App) -> Result<Composer<'_>> {
        Composer::new(&mut self.reply, self.reader, app)
    }

    fn say(&mut self, app: &App, key: &str, values: &[&dyn std::fmt::Display]) -> Result<()> {
        self.composer(app).map(|mut composer| composer.line(&composer.phrase(key, values)))
    }

    fn help(&mut self) -> Result<()> {
        let mut composer = self.composer(self.apps[0])?;
        let [review, changes, accept, reject, undo] =
            ["review", "changes", "accept ID", "reject ID", "undo ID"].map(|words| composer.command(words));
        composer.line(&composer.phrase("chat-help", &[&review, &changes, &accept, &reject, &undo]));
        Ok(())
    }

    fn list_open(&mut self) -> Result<()> {
        self.list(MOST_OPEN, "nothing-open", |piece| matches!(piece, News::ForTheOwner(_) | News::Trouble(..)))?;
        let mut on_their_way = 0;
        for app in &self.apps {
            on_their_way += app.current_suggestions()?.open().iter().filter(|item| !item.needs_a_person()).count();
        }
        if on_their_way > 0 { self.say(self.apps[0], "news-on-their-way", &[&on_their_way]) } else { Ok(()) }
    }

    fn list_changes(&mut self) -> Result<()> {
        self.list(MOST_CHANGES, "no-changes", |piece| matches!(piece, News::Applied(..)))
    }

    fn list(&mut self, most: usize, if_none: &str, is_wanted: fn(&News) -> bool) -> Result<()> {
        let has_several = self.apps.len() > 1;
        for app in self.apps.clone() {
            let news = all_news(app, self.reader.0 == Some(Agent::ClaudeCode))?;
            let wanted: Vec<&News> = news.iter().filter(|piece| is_wanted(piece)).collect();
            let mut composer = self.composer(app)?;
            if has_several && !wanted.is_empty() {
                composer.title(app, true);
            }
            composer.tell(&wanted, most);
        }
        if self.reply.text.is_empty() { self.say(self.apps[0], if_none, &[]) } else { Ok(()) }
    }

    fn accept(&mut self, id: &str, round: Option<u32>, words: Option<&str>) -> Result<()> {
        let app = self.app_with(id)?;
        let item = find_suggestion(app.store()?, id)?;
        if item.is_open() && round.is_some_and(|shown| shown != item.round) {
            self.say(app, "chat-changed", &[])?;
            return self.composer(app).map(|mut composer| composer.ask(&item));
        }
        decide(app, id, Decision::Accept(words))?;
        let mut composer = self.composer(app)?;
        composer.line(&composer.phrase("chat-accepted", &[&id, &composer.command(&format!("undo {id}"))]));
        composer.button("undo", &item);
        self.offer_the_next(app)
    }

    /// A chat takes all buttons off a message once one is pressed.
    fn offer_the_next(&mut self, app: &App) -> Result<()> {
        let news = all_news(app, false)?;
        let open: Vec<&News> = news.iter().filter(|piece| matches!(piece, News::ForTheOwner(_))).collect();
        self.composer(app).map(|mut composer| composer.tell(&open, 1))
    }

    fn reject(&mut self, id: &str) -> Result<()> {
        let app = self.app_with(id)?;
        decide(app, id, Decision::Reject)?;
        self.say(app, "chat-rejected", &[&id])?;
        self.offer_the_next(app)
    }

    /// With no id it takes back the last accept, as what the agent has remembered since is not what is meant.
    fn undo(&mut self, id: &str) -> Result<()> {
        let (app, id) = if id.is_empty() { self.last_accept()? } else { (self.app_with(id)?, id.to_owned()) };
        undo(app, &Undoing::Id(id.clone()))?;
        self.say(app, "chat-undone", &[&id])
    }

    fn last_accept(&self) -> Result<(&'a App, String)> {
        let mut accepts: Vec<(&App, Record)> = Vec::new();
        for app in &self.apps {
            let last = standing_changes(app.store()?)?.into_iter().find(|record| record.kind == OperationKind::Accept);
            accepts.extend(last.map(|record| (*app, record)));
        }
        let last =
            accepts.into_iter().max_by_key(|(_, record)| record.at).map(|(app, record)| (app, record.id.to_string()));
        last.ok_or_else(|| refused("nothing has been accepted", "`memsleep review` lists what is open."))
    }

    /// Where none has the id, the first gives the error.
    fn app_with(&self, id: &str) -> Result<&'a App> {
        match self
            .apps
            .iter()
            .copied()
            .filter(|app| app.store().is_ok_and(|store| knows_id(store, id)))
            .collect::<Vec<_>>()[..]
        {
            [] => Ok(self.apps[0]),
            [only] => Ok(only),
            _ => Err(refused(format!("several workspaces have `{id}`"), "Answer it in a terminal, with `-w`.")),
        }
    }
}

//! Which lines `context` and `recall` have served: a file of keys for each day, appended to without a lock.
//!
//! It is a hint. A record that cannot be written or read is left out, and no command fails for it.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

use crate::base::WordingKey;
use crate::text::dates;
use crate::text::terms::words_only;

const FOLDER: &str = "served";
/// So many days count, and older ones are deleted.
const DAYS: i64 = 30;

/// After so many blocks a conversation is given a line again, as the agent may have compacted it away.
const TURNS_REMEMBERED: usize = 15;

/// In what way a line was handed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Serving {
    /// It was among the best hits.
    Found,
    /// It stood in a block of `context`, so the agent may take it for something new.
    Injected,
}

pub struct ServedLog {
    folder: PathBuf,
    today: Date,
}

/// On how many of the last days each wording was among the best hits.
#[derive(Clone, Debug, Default)]
pub struct Demand(HashMap<WordingKey, u16>);

fn key_of(text: &str) -> WordingKey {
    WordingKey::of([words_only(text).as_str()])
}

fn turn_mark(conversation: &str) -> String {
    format!("turn {}:", WordingKey::of([conversation]))
}

impl Serving {
    fn mark(self) -> &'static str {
        match self {
            Self::Found => "found ",
            Self::Injected => "injected ",
        }
    }
}

impl Demand {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From 0 for a text that was never served, to 1 for one that was on five days or more.
    pub fn for_text(&self, text: &str) -> f32 {
        f32::from(self.days_of(text)).min(5.0) / 5.0
    }

    pub fn days_of(&self, text: &str) -> u16 {
        if self.is_empty() { 0 } else { self.0.get(&key_of(text)).copied().unwrap_or_default() }
    }
}

impl ServedLog {
    pub fn in_folder(state_dir: &Path, today: Date) -> Self {
        Self { folder: state_dir.join(FOLDER), today }
    }

    pub fn add<'t>(&self, serving: Serving, texts: impl IntoIterator<Item = &'t str>) {
        let lines: String = texts.into_iter().map(|text| format!("{}{}\n", serving.mark(), key_of(text))).collect();
        self.append(&lines);
    }

    /// Notes the rows of one block.
    pub fn add_turn(&self, conversation: &str, rows: impl Iterator<Item = WordingKey>) {
        let keys: String = rows.map(|key| format!(" {key}")).collect();
        self.append(&format!("{}{keys}\n", turn_mark(conversation)));
    }

    /// The rows of today's last blocks in a conversation.
    pub fn told_in(&self, conversation: &str) -> HashSet<WordingKey> {
        let text = std::fs::read_to_string(self.file_of(self.today)).unwrap_or_default();
        let mark = turn_mark(conversation);
        let turns = text.lines().rev().filter_map(|line| line.strip_prefix(&mark)).take(TURNS_REMEMBERED);
        turns.flat_map(str::split_whitespace).filter_map(|key| key.parse::<i64>().ok()).map(WordingKey::from).collect()
    }

    /// One write to a file that is opened for appending, so that two hooks cannot mix their lines.
    fn append(&self, lines: &str) {
        if lines.is_empty() {
            return;
        }
        let file = self.file_of(self.today);
        if !file.exists() {
            std::fs::create_dir(&self.folder).ok();
            self.delete_before(dates::plus(self.today, -DAYS));
        }
        let opened = std::fs::OpenOptions::new().create(true).append(true).open(file);
        opened.and_then(|mut file| file.write_all(lines.as_bytes())).ok();
    }

    /// Whether `context` handed this text out today or yesterday.
    pub fn was_injected(&self, text: &str) -> bool {
        let key = key_of(text);
        (0..2).any(|days_back| self.keys(Serving::Injected, days_back).contains(&key))
    }

    pub fn demand(&self) -> Demand {
        let mut demand = Demand::default();
        for key in (0..DAYS).flat_map(|days_back| self.keys(Serving::Found, days_back)) {
            *demand.0.entry(key).or_default() += 1;
        }
        demand
    }

    pub fn delete(&self) {
        self.delete_before(Date::MAX);
    }

    fn file_of(&self, day: Date) -> PathBuf {
        self.folder.join(day.to_string())
    }

    fn keys(&self, serving: Serving, days_back: i64) -> HashSet<WordingKey> {
        let text = std::fs::read_to_string(self.file_of(dates::plus(self.today, -days_back))).unwrap_or_default();
        let numbers = text.lines().filter_map(|line| line.strip_prefix(serving.mark())?.parse::<i64>().ok());
        numbers.map(WordingKey::from).collect()
    }

    fn delete_before(&self, first_kept: Date) {
        for file in self.folder.read_dir().into_iter().flatten().flatten() {
            if file.file_name().to_string_lossy().parse().is_ok_and(|day: Date| day < first_kept) {
                std::fs::remove_file(file.path()).ok();
            }
        }
    }
}

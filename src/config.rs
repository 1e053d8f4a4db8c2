//! The configuration file: every key, its default, and the checks on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_yaml::Value;

use crate::problem::{nearest, usage};
use crate::text::{Language, encoding};
use crate::workspace::{Role, Roles};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Rules,
    Local,
    Llm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    Reflect,
    Dream,
    Expire,
}

impl Job {
    pub const ALL: [Job; 3] = [Job::Reflect, Job::Dream, Job::Expire];
}

crate::text::display_as_serialized!(Engine, Job);

/// Declares a group of keys together with their defaults.
macro_rules! keys {
    ($name:ident { $($key:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $(pub $key: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

// config.example.yaml explains each key, and a test holds it to these defaults.
keys!(Config {
    workspace: Option<PathBuf> = None,
    state_dir: Option<PathBuf> = None,
    follow_links: Vec<String> = Vec::new(),
    roles: BTreeMap<String, Role> = BTreeMap::new(),
    timezone: Option<String> = None,
    language: Option<Language> = None,
    engine: Option<Engine> = None,
    schedule: Schedule = Schedule::default(),
    watch: Watch = Watch::default(),
    models: Models = Models::default(),
    llm: Llm = Llm::default(),
    reflect: Reflect = Reflect::default(),
    dream: Dream = Dream::default(),
    expire: Expire = Expire::default(),
    review: Review = Review::default(),
    alert: Alert = Alert::default(),
    context: Context = Context::default(),
    mcp: Mcp = Mcp::default(),
    entities: Entities = Entities::default(),
    tasks: Tasks = Tasks::default(),
});
keys!(Schedule {
    reflect: String = "0 21 * * *".into(),
    dream: String = "0 3 * * 0".into(),
    expire: String = "0 4 1 * *".into(),
    retry_minutes: Vec<u16> = vec![5, 30, 120],
});
keys!(Watch { debounce_ms: u16 = 500, poll_seconds: u16 = 0 });
keys!(Models {
    download: bool = true,
    dir: Option<PathBuf> = None,
    mirror: Option<String> = None,
    spare_mib: u32 = 256,
});
keys!(Llm {
    base_url: Option<String> = None,
    model: Option<String> = None,
    api_key_env: Option<String> = None,
    timeout_seconds: u16 = 120,
    max_calls: u16 = 20,
    batch_tokens: u16 = 4000,
    prompts_dir: Option<PathBuf> = None,
});
keys!(Reflect {
    first_days: u16 = 7,
    confirm_days: u16 = 2,
    explicit_days: u16 = 3,
    stale_days: u16 = 90,
    max_lines: u32 = 200,
    max_chars: u32 = 20_000,
});
keys!(Dream { fragments: u16 = 8, insights: u16 = 3 });
keys!(Expire {
    p1_days: u16 = 90,
    p2_days: u16 = 30,
    note_days: u16 = 30,
    grace_days: u16 = 7,
    max_entries: u16 = 10,
    max_percent: u8 = 25,
});
keys!(Review { ticks: bool = true, max_items: u16 = 5, open_days: u16 = 30, learn_after: u16 = 3 });
keys!(Alert {
    command: Vec<String> = Vec::new(),
    timeout_seconds: u16 = 30,
});
keys!(Context { memories: u16 = 5, max_chars: u32 = 2000 });
keys!(Mcp { allow_changes: bool = false });
keys!(Entities { min_days: u16 = 3, max_facts: u16 = 40 });
keys!(Tasks { high: u16 = 10, medium: u16 = 10 });

impl Llm {
    /// The variable that holds the key. OpenAI's own is read only for OpenAI's own address.
    pub fn key_variable(&self) -> Option<&str> {
        let is_openai =
            self.base_url.as_deref().map_or(self.model.is_some(), |url| url.starts_with("https://api.openai.com/"));
        self.api_key_env.as_deref().or(is_openai.then_some("OPENAI_API_KEY"))
    }
}

const SEE_EXAMPLE: &str = "config.example.yaml explains every key.";

impl Config {
    /// Reads and checks a file. Its relative paths start at its folder, and `~` is `home`.
    pub fn load(file: &Path, home: Option<&Path>) -> Result<Self> {
        let name = file.display();
        let bytes = std::fs::read(file).map_err(|error| {
            usage(format!("cannot read the configuration {name}: {error}"), "Check the path, or run `memsleep init`.")
        })?;
        let (text, _) = encoding::decode(&bytes).map_err(|why| usage(format!("{name}: {why}"), "Save it as UTF-8."))?;
        let mut config =
            Self::parse(&text).map_err(|error| usage(format!("{name}: {error}"), crate::problem::hint_of(&error)))?;
        let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        let paths = [&mut config.workspace, &mut config.state_dir, &mut config.models.dir, &mut config.llm.prompts_dir];
        for path in paths.into_iter().flatten() {
            *path = match (path.strip_prefix("~"), home) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => folder.join(&path),
            };
        }
        Ok(config)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let hint = format!("Correct that line, and indent with plain spaces, not tabs. {SEE_EXAMPLE}");
        let mut given: Value = serde_yaml::from_str(text).map_err(|error| usage(error.to_string(), hint))?;
        if given.is_null() {
            return Ok(Self::default());
        }
        check_keys(&mut given, &serde_yaml::to_value(Self::default())?, "")?;
        // Errors from text name their key, which errors from a value do not.
        let config: Self = serde_yaml::from_str(&serde_yaml::to_string(&given)?).map_err(|error| {
            let message = error.to_string();
            usage(message.split(" at line ").next().unwrap_or_default(), format!("Correct that value. {SEE_EXAMPLE}"))
        })?;
        config.check_values()?;
        Ok(config)
    }

    fn check_values(&self) -> Result<()> {
        if self.timezone.is_some() {
            self.zone()?;
        }
        Roles::new(&self.roles)?;
        for job in Job::ALL {
            self.cron(job)?;
        }
        for (key, url) in [("llm.base_url", &self.llm.base_url), ("models.mirror", &self.models.mirror)] {
            let is_web = |url: &str| reqwest::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            if url.as_deref().is_some_and(|url| !is_web(url)) {
                return Err(usage(format!("{key} is not a web address"), "Start it with http:// or https://."));
            }
        }
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if self.llm.api_key_env.as_deref().is_some_and(|name| !is_name(name)) {
            return Err(usage(
                "llm.api_key_env is not the name of an environment variable",
                "Put the key itself in a variable, and give that variable's name here.",
            ));
        }
        let counts = [
            ("llm.timeout_seconds", self.llm.timeout_seconds),
            ("llm.max_calls", self.llm.max_calls),
            ("llm.batch_tokens", self.llm.batch_tokens),
            ("alert.timeout_seconds", self.alert.timeout_seconds),
            ("reflect.first_days", self.reflect.first_days),
            ("dream.fragments", self.dream.fragments),
            ("expire.p1_days", self.expire.p1_days),
            ("expire.p2_days", self.expire.p2_days),
            ("expire.note_days", self.expire.note_days),
            ("review.open_days", self.review.open_days),
            ("review.learn_after", self.review.learn_after),
            ("entities.max_facts", self.entities.max_facts),
        ];
        match counts.iter().find(|(_, value)| *value == 0) {
            Some((key, _)) => Err(usage(format!("{key} is 0"), "Give it a value of 1 or more.")),
            None => Ok(()),
        }
    }

    pub fn zone(&self) -> Result<TimeZone> {
        let Some(name) = &self.timezone else { return Ok(TimeZone::system()) };
        TimeZone::get(name)
            .map_err(|_| usage(format!("timezone `{name}` is unknown"), "Use an IANA name such as Asia/Taipei."))
    }

    /// The engine asked for, or the default that follows from the other keys.
    pub fn engine(&self) -> Engine {
        let has_endpoint = self.llm.base_url.is_some() || self.llm.model.is_some();
        self.engine.unwrap_or(if has_endpoint { Engine::Llm } else { Engine::Local })
    }

    pub fn schedule_of(&self, job: Job) -> &str {
        match job {
            Job::Reflect => self.schedule.reflect.trim(),
            Job::Dream => self.schedule.dream.trim(),
            Job::Expire => self.schedule.expire.trim(),
        }
    }

    /// A job's schedule, or `None` when it is off.
    pub fn cron(&self, job: Job) -> Result<Option<Cron>> {
        let line = self.schedule_of(job);
        if line.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        let bad = |why: String| {
            usage(
                format!("schedule.{job} `{line}` is not a usable cron line: {why}"),
                "Write five fields such as \"0 21 * * *\", six with seconds first, or \"off\".",
            )
        };
        let parser = CronParser::builder().seconds(Seconds::Optional).year(Year::Disallowed).build();
        let cron = parser.parse(line).map_err(|error| bad(error.to_string()))?;
        let start = jiff::Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC);
        cron.find_next_occurrence(&start, false).map_err(|_| bad("that date never comes".into()))?;
        Ok(Some(cron))
    }
}

/// Refuses unknown keys, and drops empty ones so that they take their defaults.
fn check_keys(given: &mut Value, known: &Value, prefix: &str) -> Result<()> {
    read_as_meant(given, known, prefix);
    let (Some(given), Some(known)) = (given.as_mapping_mut(), known.as_mapping()) else { return Ok(()) };
    // A group that has no keys of its own, as `roles` has, takes any.
    if known.is_empty() {
        given.values_mut().for_each(|value| read_as_meant(value, &Value::Null, prefix));
        return Ok(());
    }
    for (key, value) in given.iter_mut() {
        let name = key.as_str().map_or_else(|| format!("{key:?}"), str::to_owned);
        let Some(inner) = known.get(key) else {
            let closest = nearest(&name, known.keys().filter_map(Value::as_str));
            let closest = closest.first().copied().unwrap_or_default();
            return Err(usage(
                format!("unknown key `{prefix}{name}`; the nearest is `{prefix}{closest}`"),
                format!("Rename it to `{prefix}{closest}` or remove it. {SEE_EXAMPLE}"),
            ));
        };
        check_keys(value, inner, &format!("{prefix}{name}."))?;
    }
    given.retain(|_, value| !value.is_null());
    Ok(())
}

/// Takes a number or a switch out of its quotes, and the name of a choice in any case. `key` ends with a dot.
fn read_as_meant(given: &mut Value, known: &Value, key: &str) {
    if let Some((values, known)) = given.as_sequence_mut().zip(known.get(0)) {
        return values.iter_mut().for_each(|value| read_as_meant(value, known, key));
    }
    let Some(text) = given.as_str().map(|text| text.trim().to_lowercase()) else { return };
    let meant = match known {
        Value::Number(_) => text.parse::<u64>().ok().map(Value::from),
        Value::Bool(_) if ["true", "yes", "on"].contains(&text.as_str()) => Some(true.into()),
        Value::Bool(_) if ["false", "no", "off"].contains(&text.as_str()) => Some(false.into()),
        _ if ["engine.", "roles.", "language."].contains(&key) => Some(text.into()),
        _ => None,
    };
    if let Some(meant) = meant {
        *given = meant;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_names_every_key_with_its_default() {
        let example = include_str!("../config.example.yaml");
        assert_eq!(Config::parse(example).unwrap(), Config::default());
        let written: Value = serde_yaml::from_str(example).unwrap();
        assert_eq!(written, serde_yaml::to_value(Config::default()).unwrap());
    }

    #[test]
    fn mistakes_name_their_key() {
        for (text, expected) in [
            ("schedule:\n  reflct: off", "`schedule.reflect`"),
            ("schedule:\n  dream: 61 * * * *", "schedule.dream"),
            ("schedule:\n  dream: 0 0 30 2 *", "never comes"),
            ("expire:\n  p1_days: soon", "expire.p1_days"),
            ("roles:\n  notes/*: diary", "`record`"),
            ("roles:\n  notes/[a: page", "notes/[a"),
            ("timezone: Mars/Olympus", "Mars/Olympus"),
            ("llm:\n  base_url: localhost:1", "llm.base_url"),
        ] {
            let message = Config::parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn values_are_read_as_meant() {
        let typed = "engine: Rules\nlanguage: ZH-TW\nroles: {notes: Record}\nllm: {max_calls: '20'}\nreview: {ticks: 'No'}\n\
                     schedule: {retry_minutes: ['1', 2]}";
        let meant = "engine: rules\nlanguage: zh-Hant\nroles: {notes: record}\nllm: {max_calls: 20}\nreview: {ticks: false}\n\
                     schedule: {retry_minutes: [1, 2]}";
        assert_eq!(Config::parse(typed).unwrap(), Config::parse(meant).unwrap());
    }

    #[test]
    fn a_tab_is_named_as_the_cause() {
        let error = Config::parse("expire:\n\tp1_days: 7\n").unwrap_err();
        assert!(crate::problem::hint_of(&error).contains("not tabs"));
    }

    #[test]
    fn an_empty_group_takes_its_defaults() {
        assert_eq!(Config::parse("llm:\nreview:\n  ticks:\n").unwrap(), Config::default());
    }
}

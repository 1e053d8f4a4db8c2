//! Reads the configuration file, as its writer meant it.

use std::path::Path;

use anyhow::Result;
use serde_yaml::Value;

use super::keys::Config;
use crate::base::{hint_of, nearest, usage};
use crate::text::encoding;

const SEE_EXAMPLE: &str = "config.example.yaml explains every key.";

/// `init` has written these into users' files, and they no longer do anything.
const RETIRED_KEYS: [&str; 2] = ["models.spare_mib", "entities.min_days"];

impl Config {
    /// Reads and checks a file. Its relative paths start at its folder, and `~` is `home`.
    pub fn load(file: &Path, home: Option<&Path>) -> Result<Self> {
        let name = file.display();
        let bytes = std::fs::read(file).map_err(|error| {
            usage(format!("cannot read the configuration {name}: {error}"), "Check the path, or run `memsleep init`.")
        })?;
        let decoded = encoding::decode(&bytes).map_err(|why| usage(format!("{name}: {why}"), "Save it as UTF-8."))?;
        let mut config =
            Self::parse(&decoded.text).map_err(|error| usage(format!("{name}: {error}"), hint_of(&error)))?;
        let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        let paths = [&mut config.workspace, &mut config.state_dir, &mut config.models.dir, &mut config.llm.prompts_dir];
        let resolved = |path: &Path| match (path.strip_prefix("~"), home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => folder.join(path),
        };
        for path in paths.into_iter().flatten().chain(&mut config.workspaces) {
            *path = resolved(path);
        }
        // A bare name is looked for in PATH.
        if let Some(program) = config.llm.command.first_mut().filter(|program| program.contains('/')) {
            *program = resolved(Path::new(program)).to_string_lossy().into_owned();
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
    given.retain(|key, _| !RETIRED_KEYS.contains(&format!("{prefix}{}", key.as_str().unwrap_or_default()).as_str()));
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
        _ if ["engine.", "layout.", "roles.", "language.", "llm.via."].contains(&key) => Some(text.into()),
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
        let example = include_str!("../../config.example.yaml");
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
        assert!(hint_of(&error).contains("not tabs"));
    }

    #[test]
    fn an_empty_group_takes_its_defaults() {
        assert_eq!(Config::parse("llm:\nreview:\n  ticks:\n").unwrap(), Config::default());
    }
}

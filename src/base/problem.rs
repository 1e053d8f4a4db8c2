//! Errors for people: what went wrong, and what to do next.

use derive_more::{Display, Error};

/// An error with a next step. It travels inside `anyhow::Error`.
#[derive(Debug, Display, Error)]
#[display("{message}")]
pub struct Problem {
    pub message: String,
    pub hint: String,
    /// The command line or the configuration is at fault, so a retry cannot help.
    pub is_usage: bool,
}

/// The work failed or was refused.
pub fn refused(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Problem { message: message.into(), hint: hint.into(), is_usage: false }.into()
}

/// The request itself is wrong.
pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    Problem { message: message.into(), hint: hint.into(), is_usage: true }.into()
}

/// The next step for any error, also one that came from the system.
pub fn hint_of(error: &anyhow::Error) -> String {
    if let Some(problem) = error.downcast_ref::<Problem>() {
        return problem.hint.clone();
    }
    let kind = error.chain().find_map(|cause| cause.downcast_ref::<std::io::Error>()).map(std::io::Error::kind);
    match kind {
        Some(std::io::ErrorKind::StorageFull) => "Free some disk space and run the command again.",
        Some(std::io::ErrorKind::PermissionDenied | std::io::ErrorKind::ReadOnlyFilesystem) => {
            "Check that this user may write there, then run the command again."
        }
        _ => "Run `memsleep doctor` to check the set-up, then try again.",
    }
    .to_owned()
}

/// An error and its next step as one line, for a log or a warning.
pub fn explain(error: &anyhow::Error) -> String {
    format!("{error:#}. {}", hint_of(error))
}

/// Up to three of `known` that look most like `wanted`.
pub fn nearest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let wanted = wanted.to_lowercase();
    let mut scored: Vec<(f64, &str)> =
        known.into_iter().map(|name| (strsim::jaro_winkler(&wanted, &name.to_lowercase()), name)).collect();
    scored.sort_by(|(a_score, a_name), (b_score, b_name)| b_score.total_cmp(a_score).then(a_name.cmp(b_name)));
    scored.dedup_by_key(|(_, name)| *name);
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}

/// A hint that lists the nearest names and then gives `step`.
pub fn nearest_hint<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>, step: &str) -> String {
    match nearest(wanted, known).as_slice() {
        [] => step.to_owned(),
        names => format!("Nearest: {}. {step}", names.join(", ")),
    }
}

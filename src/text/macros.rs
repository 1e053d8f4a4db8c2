//! Shorthands for declaring patterns, and for printing the names of choices.

/// Declares a regular expression that is compiled on first use.
macro_rules! pattern {
    ($name:ident = $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| crate::text::compile(&$source));
    };
}
pub(crate) use pattern;

/// Prints a unit enum under the name that it has in JSON.
macro_rules! display_as_serialized {
    ($($type:ty),*) => {$(
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
            }
        }
    )*};
}
pub(crate) use display_as_serialized;

/// Compiles a built-in pattern. `\b`, `\d` and `\w` are ASCII, so a Latin word ends where Chinese begins.
pub fn compile(source: &str) -> regex::Regex {
    let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
    regex::Regex::new(&ascii).expect("built-in patterns are valid")
}

//! What a model's reply to reflect is worth: each finding is checked against its lines, and its spans become an edit.

mod checking;
mod spans;

pub use checking::verdicts_in;

//! The user's turns in a `# Session:` note, which OpenClaw writes when a conversation is reset.

use crate::text::pattern;
use crate::workspace::document::Document;

pub struct Turn {
    /// Counted from 0.
    pub line: usize,
    pub text: String,
}

impl Document {
    pub fn is_transcript(&self) -> bool {
        self.text.trim_start().starts_with("# Session:")
    }

    /// There are none where the "user" may be anybody in a group, a timer or another agent.
    pub fn user_turns(&self) -> Vec<Turn> {
        pattern!(NOT_PRIVATE = r"(?im)^- \*\*Session Key\*\*:.*\b(?:group|channel|cron|subagent|hook)\b");
        if !self.is_transcript() || NOT_PRIVATE.is_match(&self.text) {
            return Vec::new();
        }
        let opens_turn = |at: &usize| ["user: ", "assistant: "].iter().any(|role| self.line(*at).starts_with(role));
        let starts: Vec<usize> = (0..self.line_count()).filter(opens_turn).chain([self.line_count()]).collect();
        let turn = |[start, end]: &[usize; 2]| {
            let written = self.source(*start..*end).strip_prefix("user: ")?.trim();
            // OpenClaw writes a turn as a JSON string, and its earlier versions wrote it as it was.
            Some(Turn { line: *start, text: serde_json::from_str(written).unwrap_or_else(|_| written.to_owned()) })
        };
        starts.array_windows().filter_map(turn).collect()
    }
}

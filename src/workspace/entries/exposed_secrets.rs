//! The secrets in a file as an agent loads it: comments and front matter included.

use crate::secrets;
use crate::workspace::document::Document;
use crate::workspace::fragment::Shape;
use crate::workspace::limits::MAX_LINE_BYTES;

impl Document {
    /// A warning that gives the places of its secrets, and never a value.
    pub fn secrets_warning(&self, is_always_loaded: bool) -> Option<String> {
        let places: Vec<String> = self.lines_with_secrets().map(|line| format!("{}:{line}", self.path)).collect();
        let when = if is_always_loaded { "in every conversation" } else { "whenever it opens it" };
        let risk = format!("the agent sends that file to its model provider {when}");
        (!places.is_empty()).then(|| format!("{} may hold a secret, and {risk}", places.join(", ")))
    }

    /// Counted from 1. Of a wrapped line, only the start is given.
    pub fn lines_with_secrets(&self) -> impl Iterator<Item = usize> {
        let is_start = |at: &usize| self.fragment_at(*at).is_none_or(|fragment| fragment.lines.start == *at);
        (0..self.line_count()).filter(is_start).filter(|at| !self.secrets_at(*at).is_empty()).map(|at| at + 1)
    }

    /// The secrets of a line. A wrapped one may have its label on the line before, so all of its fragment counts.
    pub fn secrets_at(&self, at: usize) -> Vec<&str> {
        if let Some(fragment) = self.fragment_at(at) {
            return fragment.secrets();
        }
        let text = self.line(at).trim().trim_start_matches("<!--").trim_end_matches("-->").trim();
        if text.is_empty() || text.len() > MAX_LINE_BYTES {
            return Vec::new();
        }
        let label = self.labels_over(at).into_iter().find(|label| secrets::announces_secrets(label));
        secrets::find_under(label.as_slice(), text).into_iter().map(|place| &text[place]).collect()
    }

    /// For a line that is in no fragment: the key that it is indented under, and its heading.
    fn labels_over(&self, at: usize) -> Vec<String> {
        let is_indented = self.line(at).starts_with([' ', '\t']);
        let key = at.checked_sub(1).filter(|_| is_indented).map(|before| self.line(before).to_owned());
        let heading = self.fragments_in(&(0..at)).last().map(|before| match before.shape {
            Shape::Heading(_) => before.title(),
            _ => before.heading().to_owned(),
        });
        key.into_iter().chain(heading).collect()
    }
}

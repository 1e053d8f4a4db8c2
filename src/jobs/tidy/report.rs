//! How tidy's report opens, and the preview that it links.

use super::overview::Overview;
use crate::review::edits::masked_line;
use crate::text::{Language, phrase};
use crate::workspace::layout::PREVIEW_FILE;
use crate::workspace::markdown::{fenced, inert};

const BAR_WIDTH: f32 = 30.0;

/// The size before and after, and a bar for each part of what fills the file.
pub fn report_opening(overview: &Overview, language: Language) -> String {
    let Overview { before, after, unseen_lines, .. } = overview;
    let mut sentences = vec![overview.summary().as_markdown(language)];
    if *unseen_lines > 0 {
        sentences.push(phrase(language, "unseen-lines", &[unseen_lines]));
    }
    if before != after {
        sentences.push(phrase(language, "see-preview", &[&PREVIEW_FILE]));
    }
    let bar = |(part, share): &(&str, f32)| {
        let filled = "█".repeat((share * BAR_WIDTH).ceil() as usize);
        format!("{filled:░<width$} {:3.0}% {}", share * 100.0, phrase(language, part, &[]), width = BAR_WIDTH as usize)
    };
    let bars: Vec<String> = overview.parts.iter().map(bar).collect();
    let text = sentences.join(language.gap());
    if bars.is_empty() { text } else { format!("{text}\n\n{}", fenced("text", &bars.join("\n"))) }
}

/// Each file as it would be, masked, and fenced so that it stays text.
pub fn preview_text(overviews: &[Overview], language: Language) -> String {
    let mut text = format!("# {}\n", phrase(language, "preview", &[]));
    for Overview { path, result, .. } in overviews {
        let lines: Vec<String> = (0..result.line_count()).map(|at| masked_line(result, at)).collect();
        text += &format!("\n## {}\n\n{}\n", inert(path), fenced("markdown", &lines.join("\n")));
    }
    text
}

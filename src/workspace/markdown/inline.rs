//! Where the code spans, links and HTML of a text stand, as pulldown-cmark reads them.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// Put before a text, so that it is read as one paragraph whatever it starts with.
const LEAD: &str = "x ";

/// A link or an image: `[label](target)` or `[[target]]`.
#[derive(Clone, Debug)]
pub struct Link {
    pub whole: Range<usize>,
    /// What stands between the square brackets.
    pub label: Range<usize>,
    pub target: String,
    pub is_wiki: bool,
}

#[derive(Debug, Default)]
pub struct Inline {
    pub code: Vec<Range<usize>>,
    pub links: Vec<Link>,
    /// Tags and comments.
    pub html: Vec<Range<usize>>,
}

impl Inline {
    pub fn of(text: &str) -> Self {
        let mut found = Self::default();
        if !text.contains(['`', '<']) && !text.contains("](") && !text.contains("[[") {
            return found;
        }
        let paragraph = LEAD.to_owned() + &text.replace(['\n', '\r'], " ");
        // The links that have begun and not ended. `None` is one of a kind that has no brackets.
        let mut open: Vec<Option<Link>> = Vec::new();
        let mut previous_end = 0;
        for (event, place) in Parser::new_ext(&paragraph, Options::ENABLE_WIKILINKS).into_offset_iter() {
            let place = place.start.saturating_sub(LEAD.len())..place.end.saturating_sub(LEAD.len());
            let mut end = place.end;
            match event {
                Event::Code(_) => found.code.push(place),
                Event::InlineHtml(_) => found.html.push(place),
                Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                    let link = Link::opening(text, place, link_type, &dest_url);
                    end = link.as_ref().map_or(end, |link| link.label.start);
                    open.push(link);
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    found.links.extend(open.pop().flatten().map(|link| link.with_label_up_to(previous_end)));
                }
                _ => {}
            }
            previous_end = end;
        }
        found
    }

    /// Where a pattern matches outside the code spans. This is for marks that agents use more loosely than CommonMark
    /// allows, as in `**標題：**文字`.
    pub fn places_outside_code(&self, text: &str, marks: &Regex) -> Vec<Range<usize>> {
        let mut without_code = text.to_owned();
        for span in &self.code {
            without_code.replace_range(span.clone(), &"`".repeat(span.len()));
        }
        marks.find_iter(&without_code).map(|found| found.range()).collect()
    }
}

impl Link {
    fn opening(text: &str, whole: Range<usize>, kind: LinkType, target: &str) -> Option<Self> {
        let source = text.get(whole.clone())?;
        let bracket = whole.start + source.find('[')?;
        let is_wiki = matches!(kind, LinkType::WikiLink { .. });
        let label = match kind {
            LinkType::Inline => bracket + 1..bracket + 1,
            LinkType::WikiLink { .. } => bracket + 2..whole.start + source.rfind("]]")?,
            _ => return None,
        };
        Some(Self { whole, label, target: target.to_owned(), is_wiki })
    }

    fn with_label_up_to(mut self, end: usize) -> Self {
        if !self.is_wiki {
            self.label.end = end;
        }
        self
    }

    /// The marks before and after its label.
    pub fn marks(&self) -> [Range<usize>; 2] {
        [self.whole.start..self.label.start, self.label.end..self.whole.end]
    }
}

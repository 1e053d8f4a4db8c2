//! Whether memory bears on a message at all. Each sign adds to a sum that is counted in shared words.

use super::request::Request;
use crate::text::Cue;

const ENOUGH: f32 = 1.5;
/// More shared words than this, or more unknown ones, say only that the message is long.
const MOST_SHARED: f32 = 3.0;
const MOST_UNKNOWN: f32 = 4.0;
/// What a line adds that has all of the message's subject.
const WHOLE_SUBJECT: f32 = 3.0;
const UNKNOWN_WORD: f32 = -0.5;
/// What the manner of a message adds or takes: "we" and "again", a greeting, "write a" and "how do I".
const MANNERS: [(Cue, f32); 3] = [(Cue::Recollecting, 2.0), (Cue::Chatting, -2.0), (Cue::Impersonal, -2.0)];
/// For a question about a day that has notes. "Today" is also said of the weather.
const ABOUT_A_PAST_DAY: f32 = 2.2;
const ABOUT_TODAY: f32 = 1.8;
/// A cosine of this adds nothing, and each tenth above or below it adds or takes 0.6.
const USUAL_COSINE: f32 = 0.5;
const MEANING: f32 = 6.0;
/// Without the embedder, words alone must show more.
const UNKNOWN_MEANING: f32 = -0.5;

pub struct Signs {
    /// The weight of the words of the subject that the best hit has, and of those that no line has.
    pub shared: f32,
    pub unknown: f32,
    /// The best among the hits, if meanings were compared.
    pub cosine: Option<f32>,
    pub has_notes_of_today: bool,
    pub has_notes_of_a_past_day: bool,
}

impl Signs {
    pub fn show_relevance_to(&self, request: &Request) -> bool {
        let by_time = self.by_time(request);
        // "And the other one?" leans on the conversation, and not on memory.
        if by_time == 0.0 && !request.names_something() && !Cue::Inquiring.is_in(&request.folded) {
            return false;
        }
        let by_meaning = self.cosine.map_or(UNKNOWN_MEANING, |cosine| MEANING * (cosine - USUAL_COSINE));
        // A question about a day need not be like any of its lines.
        let by_meaning = if by_time > 0.0 { by_meaning.max(0.0) } else { by_meaning };
        let by_manner: f32 = MANNERS.iter().filter(|(cue, _)| cue.is_in(&request.folded)).map(|(_, worth)| worth).sum();
        self.by_words(request) + by_meaning + by_time + by_manner >= ENOUGH
    }

    fn by_words(&self, request: &Request) -> f32 {
        let share = self.shared / request.weight_of_subject().max(1.0);
        self.shared.min(MOST_SHARED) + WHOLE_SUBJECT * share + UNKNOWN_WORD * self.unknown.min(MOST_UNKNOWN)
    }

    fn by_time(&self, request: &Request) -> f32 {
        match (self.has_notes_of_a_past_day, self.has_notes_of_today) {
            (false, false) => 0.0,
            _ if !Cue::Inquiring.is_in(&request.folded) && !request.terms.is_empty() => 0.0,
            (true, _) => ABOUT_A_PAST_DAY,
            (false, true) => ABOUT_TODAY,
        }
    }
}

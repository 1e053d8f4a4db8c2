//! The questions in which a strong model classes the sections of a core file and words its merges.

use std::cmp::Reverse;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::Value;

use super::classifying::{ClassedFile, Nature};
use super::merging::checked_wording;
use super::pins::is_pointer;
use super::tidier::Tidier;
use crate::base::PieceKey;
use crate::config::Llm;
use crate::jobs::repeats::durability_of;
use crate::llm::{Answer, Material, Question, estimate_tokens, id_at, position, positions, prompts};
use crate::review::{EntryRef, Step};
use crate::secrets::{self, Masked};
use crate::store::{AskedPieces, Opinions, PieceClass, WordedMerge};
use crate::workspace::markdown::{Outline, Piece};
use crate::workspace::{Document, Fragment, tags};

const MAX_PIECE_CHARS: usize = 600;
/// A longer section is classed in parts.
const MAX_PIECES_IN_PART: usize = 15;
/// A few new lines are not worth a question.
const MIN_NEW_PIECES: usize = 5;
/// What the ids and marks around a line take.
const TOKENS_AROUND: usize = 6;

pub struct QuestionOnPieces {
    pub question: Question,
    pub asked: AskedPieces,
}

/// Neighbouring pieces under one heading, which get one class.
type Part<'o> = Vec<&'o Piece<'o>>;

/// As many as it takes to show the file, without those that show too little that is new.
pub fn questions_on(document: &Document, known: &Opinions, today: Date, config: &Llm) -> Result<Vec<QuestionOnPieces>> {
    let outline = Outline::of(document);
    let shown: Vec<&Piece> =
        outline.pieces.iter().filter(|piece| !piece.fragments.is_empty() && !is_pointer(piece)).collect();
    let sections = shown.chunk_by(|a, b| outline.headed_section_of(a) == outline.headed_section_of(b));
    let mut batches: Vec<Vec<Part>> = Vec::new();
    let mut room: usize = 0;
    for part in sections.flat_map(|section| section.chunks(MAX_PIECES_IN_PART)) {
        let texts = part.iter().map(|piece| text_of(piece)).chain([part[0].fragments[0].section()]);
        let tokens: usize = texts.map(|text| estimate_tokens(&text) + TOKENS_AROUND).sum();
        if tokens > room {
            batches.push(Vec::new());
            room = config.batch_tokens as usize;
        }
        room = room.saturating_sub(tokens);
        batches.last_mut().into_iter().for_each(|batch| batch.push(part.to_vec()));
    }
    let is_new = |piece: &&&Piece| !known.classes.contains_key(&piece.key);
    batches.retain(|batch| batch.iter().flatten().filter(is_new).count() >= MIN_NEW_PIECES);
    batches.iter().map(|batch| question_on(document, batch, today, config)).collect()
}

fn text_of(piece: &Piece) -> Masked {
    let lines: Vec<Masked> = piece.fragments.iter().map(|line| line.citation().text).collect();
    Masked::join(&lines, " > ").shortened(MAX_PIECE_CHARS)
}

fn question_on(document: &Document, parts: &[Part], today: Date, config: &Llm) -> Result<QuestionOnPieces> {
    let mut sections: Vec<(Masked, Material)> = Vec::new();
    let mut count = 0;
    for (at, part) in parts.iter().enumerate() {
        let lines = Material::numbered('l', (count..).zip(part.iter().map(|piece| text_of(piece))));
        let headings = Material::Text(part[0].fragments[0].section());
        sections.push((id_at('s', at), Material::named([("headings", headings), ("lines", lines)])));
        count += part.len();
    }
    let today = Material::Text(secrets::mask(&today.to_string()));
    let material = Material::named([("sections", Material::Group(sections)), ("today", today)]);
    let parts = parts.iter().map(|part| part.iter().map(|piece| piece.key).collect()).collect();
    Ok(QuestionOnPieces {
        question: Question::new(&prompts::TIDY, &material, count, config)?,
        asked: AskedPieces { path: document.path.clone(), parts },
    })
}

/// The earlier opinions with those of an answer. `document` is the file as it is now.
pub fn opinions_after(mut opinions: Opinions, asked: &AskedPieces, answer: &Answer, document: &Document) -> Opinions {
    let keys: Vec<PieceKey> = asked.parts.concat();
    opinions.classes.extend(keys.iter().map(|key| (*key, None)));
    let classes = answer.list("sections", |item| {
        let class: PieceClass = serde_json::from_value(item["class"].clone()).ok()?;
        Some((asked.parts.get(position(&item["id"], 's')?)?, class))
    });
    for (part, class) in classes {
        opinions.classes.extend(part.iter().map(|key| (*key, Some(class))));
    }
    let outline = Outline::of(document);
    let merge_in = |item: &Value| {
        let pieces = positions(&item["lines"], |id| keys.get(position(id, 'l')?).copied())?;
        let line_of = |key: &PieceKey| outline.pieces.iter().find(|piece| piece.key == *key)?.only_line();
        let lines: Vec<&Fragment> = pieces.iter().map(line_of).collect::<Option<_>>()?;
        Some(WordedMerge { text: checked_wording(item["text"].as_str()?, &lines, MAX_PIECE_CHARS)?, pieces })
    };
    opinions.merges.retain(|merge| !merge.pieces.iter().any(|key| keys.contains(key)));
    opinions.merges.extend(answer.list("merges", merge_in));
    opinions
}

/// The positions of pieces that a strong model has merged, and the step that rewords the one that stays.
pub struct WordedTwins {
    pub kept: usize,
    pub copies: Vec<usize>,
    pub rewording: Step,
}

impl WordedTwins {
    pub fn has(&self, piece: usize) -> bool {
        self.kept == piece || self.copies.contains(&piece)
    }
}

impl Tidier<'_> {
    /// The merges whose lines are all still there, and are neither logs nor pinned. The line that is surest to stay
    /// takes the new words.
    pub(super) fn worded_twins(&self, classed: &ClassedFile) -> Vec<WordedTwins> {
        let pieces = &classed.outline.pieces;
        let mut found: Vec<WordedTwins> = Vec::new();
        for merge in &self.opinions.merges {
            let is_free = |at: &usize| {
                let is_lasting = !classed.natures[*at].is_log() && classed.natures[*at] != Nature::Debris;
                is_lasting && !classed.pinned[*at] && !found.iter().any(|twins| twins.has(*at))
            };
            let with_line = |at: usize| Some((at, pieces[at].only_line()?));
            let named = (0..pieces.len()).filter(|at| merge.pieces.contains(&pieces[*at].key));
            let mut lines: Vec<(usize, &Fragment)> = named.filter(is_free).filter_map(with_line).collect();
            lines.sort_by_key(|(at, line)| {
                (Reverse(durability_of(line, self.lifetimes)), classed.natures[*at] != Nature::Standing)
            });
            let is_whole = merge.pieces.iter().all(|key| lines.iter().any(|(at, _)| pieces[*at].key == *key));
            if let [(kept, line), copies @ ..] = &lines[..]
                && is_whole
                && !copies.is_empty()
            {
                let text = tags::reworded(&line.text, &merge.text);
                let rewording = Step::Rewrite { entry: EntryRef::of(line), text, date: None };
                found.push(WordedTwins { kept: *kept, copies: copies.iter().map(|(at, _)| *at).collect(), rewording });
            }
        }
        found
    }
}

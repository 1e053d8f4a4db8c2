//! The questions in which a strong model classes the sections of a core file and words its merges.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::merging::checked_wording;
use super::pins::is_pointer;
use super::tidier::core_files;
use crate::app::App;
use crate::base::{PieceKey, WorkspacePath};
use crate::config::{Answerer, Job};
use crate::jobs::plan::Options;
use crate::llm::{Id, Ids, List, Material, Question, QuestionKind, Queue, Taken, estimate_tokens, id_at};
use crate::review::Phrase;
use crate::secrets::Masked;
use crate::store::{Opinions, PieceClass, WordedMerge};
use crate::workspace::Fragment;
use crate::workspace::markdown::{Outline, Piece};

const MAX_PIECE_CHARS: usize = 600;
/// A longer section is classed in parts.
const MAX_PIECES_IN_PART: usize = 15;
/// A few new lines are not worth a question.
const MIN_NEW_PIECES: usize = 5;
/// What the ids and marks around a line take.
const TOKENS_AROUND: usize = 6;

/// The pieces of one core file, in the parts that each get a class.
#[derive(Serialize, Deserialize)]
pub struct AskedPieces {
    path: WorkspacePath,
    parts: Vec<Vec<PieceKey>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TidyReply {
    #[schemars(length(max = 400))]
    sections: List<ClassedSection>,
    #[schemars(length(max = 30))]
    merges: List<Merge>,
}

#[derive(Deserialize, JsonSchema)]
struct ClassedSection {
    id: Id,
    class: PieceClass,
}

#[derive(Deserialize, JsonSchema)]
struct Merge {
    lines: Ids,
    text: String,
}

/// Neighbouring pieces under one heading, which get one class.
type Part<'o> = Vec<&'o Piece<'o>>;

pub fn ask_about_sections(queue: &mut Queue, _: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    let files = core_files(app, &app.workspace.list());
    let outlines: Vec<Outline> = files.iter().map(Outline::of).collect();
    let known = app.transaction(|store| {
        let mut known = store.opinions()?;
        known.keep_only(&outlines.iter().flat_map(|outline| &outline.pieces).map(|piece| piece.key).collect());
        store.save_opinions(&known).map(|()| known)
    })?;
    let mut batches = outlines.iter().flat_map(|outline| batches_of(outline, &known, app));
    if let Err(error) = batches.try_for_each(|parts| ask_about(&parts, queue)) {
        app.warnings.add(format!("the model has not classed every section, so the rules class the rest: {error:#}"));
    }
    Ok(None)
}

/// As many as it takes to show the file, without those that show too little that is new.
fn batches_of<'o>(outline: &'o Outline, known: &Opinions, app: &App) -> Vec<Vec<Part<'o>>> {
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
            room = app.config.llm.batch_tokens as usize;
        }
        room = room.saturating_sub(tokens);
        batches.last_mut().into_iter().for_each(|batch| batch.push(part.to_vec()));
    }
    let is_new = |piece: &&&Piece| !known.classes.contains_key(&piece.key);
    // The autopilot moves nothing that has no class.
    let is_crowded = outline.document.is_crowded(app.workspace.load_limit(&outline.document.path));
    let fewest = if is_crowded && app.config.review.autopilot { 1 } else { MIN_NEW_PIECES };
    batches.retain(|batch| batch.iter().flatten().filter(is_new).count() >= fewest);
    batches
}

fn text_of(piece: &Piece) -> Masked {
    let lines: Vec<Masked> = piece.fragments.iter().map(|line| line.citation().text).collect();
    Masked::join(&lines, " > ").shortened(MAX_PIECE_CHARS)
}

fn ask_about(parts: &[Part], queue: &mut Queue) -> Result<()> {
    anyhow::ensure!(queue.has_room::<AskedPieces>(), "`llm.max_calls` was reached");
    let mut sections: Vec<(Masked, Material)> = Vec::new();
    let mut count = 0;
    for (at, part) in parts.iter().enumerate() {
        let lines = Material::numbered('l', (count..).zip(part.iter().map(|piece| text_of(piece))));
        let headings = Material::Text(part[0].fragments[0].section());
        sections.push((id_at('s', at), Material::named([("headings", headings), ("lines", lines)])));
        count += part.len();
    }
    let today = Material::day(queue.app.clock.today());
    let material = Material::named([("sections", Material::Group(sections)), ("today", today)]);
    let asked = AskedPieces {
        path: parts[0][0].fragments[0].path.clone(),
        parts: parts.iter().map(|part| part.iter().map(|piece| piece.key).collect()).collect(),
    };
    queue.put(&asked, &Question::of::<AskedPieces>(&material, count, &queue.app.config.llm)?).map(drop)
}

impl QuestionKind for AskedPieces {
    const NAME: &str = "tidy";
    const PROMPT: &str = include_str!("../../../prompts/tidy.md");
    const JOB: Job = Job::Tidy;
    type Reply = TidyReply;

    fn take(self, reply: TidyReply, app: &App, _: Answerer) -> Result<Taken> {
        let mut opinions = app.store()?.opinions()?;
        let mut dropped = 0;
        let keys: Vec<PieceKey> = self.parts.concat();
        opinions.classes.extend(keys.iter().map(|key| (*key, None)));
        let with_part = |section: &ClassedSection| Some((self.parts.get(section.id.position('s')?)?, section.class));
        for (part, class) in reply.sections.checked(&mut dropped, with_part) {
            opinions.classes.extend(part.iter().map(|key| (*key, Some(class))));
        }

        let document = app.workspace.document(&self.path)?;
        let outline = Outline::of(&document);
        opinions.merges.retain(|merge| !merge.pieces.iter().any(|key| keys.contains(key)));
        opinions.merges.extend(reply.merges.checked(&mut dropped, |merge| {
            let pieces = merge.lines.found(|id| keys.get(id.position('l')?).copied())?;
            let line_of = |key: &PieceKey| outline.pieces.iter().find(|piece| piece.key == *key)?.only_line();
            let lines: Vec<&Fragment> = pieces.iter().map(line_of).collect::<Option<_>>()?;
            Some(WordedMerge { text: checked_wording(&merge.text, &lines, MAX_PIECE_CHARS)?, pieces })
        }));
        app.store()?.save_opinions(&opinions)?;
        Ok(Taken { dropped, ..Taken::default() })
    }
}

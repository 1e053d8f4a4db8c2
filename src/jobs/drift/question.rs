//! drift's two questions: one on the entries with the code that bears on them, and one with what the model asked to see.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::clues::{Clue, Clues, Gatherer, overview};
use super::due::Checkpoints;
use super::look_ups::clues_from;
use super::reply::{Asked, AskedEntry, CodeReply, DetailsReply};
use super::sheet::{Sheet, tokens_of};
use super::survey::{Entry, Survey, documents_of};
use crate::app::App;
use crate::base::FragmentId;
use crate::config::{Answerer, Job};
use crate::jobs::plan::Options;
use crate::llm::{Material, Question, QuestionKind, Queue, Taken, estimate_tokens};
use crate::review::Phrase;
use crate::store::LookUp;
use crate::text::count;

const FINDINGS_PROMPT: Option<(&str, &str)> =
    Some(("drift-findings", include_str!("../../../prompts/drift-findings.md")));
/// Tokens for each entry: of code, and of the folders and commits around it. A few entries get more, up to a sum.
const CODE_EACH: usize = 65;
const CODE_FOR_FEW: (usize, usize) = (250, 6000);
const OVERVIEW_EACH: usize = 16;
const OVERVIEW_FOR_FEW: (usize, usize) = (100, 1500);
/// A question allows one look-up for so many entries, and at least a few.
const ENTRIES_FOR_A_LOOK_UP: usize = 8;
const LOOK_UPS_FOR_FEW: (usize, usize) = (1, 10);
const TOKENS_OF_A_LOOK_UP: usize = 380;
/// Its entries, its place in the first reply, and a finding in the second.
const TOKENS_AROUND_A_LOOK_UP: usize = 170;

#[derive(Serialize, Deserialize)]
pub struct AskedCode(Asked);

#[derive(Serialize, Deserialize)]
pub struct AskedDetails(Asked);

fn allowance(entries: usize, each: usize, (for_few, most): (usize, usize)) -> usize {
    (entries * each).max((entries * for_few).min(most))
}

fn most_look_ups(entries: usize) -> usize {
    (entries / ENTRIES_FOR_A_LOOK_UP).max(allowance(entries, 0, LOOK_UPS_FOR_FEW))
}

/// A dry run only says what it would take.
pub fn ask_about_code(queue: &mut Queue, _: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    if !app.store()?.sends_code()? && !app.is_preview {
        app.warnings.add("no model was asked, as it would get excerpts of the code; `memsleep --run-once drift` allows that from then on");
        return Ok(None);
    }
    let documents = documents_of(app);
    let Some(survey) = Survey::of(&app.workspace, &documents)?.filter(|survey| survey.files.tracked().next().is_some())
    else {
        return Ok(None);
    };
    app.transaction(|store| store.keep_code_checkpoints(&survey.entries.iter().map(|entry| entry.line.id).collect()))?;
    let checkpoints = Checkpoints::new(&survey, app.store()?.code_checkpoints()?);
    let mut clues = clues_of(&survey, survey.entries.iter().filter(|entry| checkpoints.may_be_due(entry)).collect());
    clues.retain(|(entry, clues)| checkpoints.is_due(entry, &clues.files));

    let mut questions = Vec::new();
    let mut tokens = 0;
    for batch in in_batches(&clues, app.config.llm.batch_tokens as usize, |(entry, _)| {
        tokens_of(entry) + CODE_EACH + OVERVIEW_EACH
    }) {
        let (asked, question) = first_question(batch, &survey, &checkpoints, app)?;
        let second = estimate_tokens(&AskedDetails::instructions(&app.config.llm)?)
            + asked.most_look_ups * (TOKENS_OF_A_LOOK_UP + TOKENS_AROUND_A_LOOK_UP);
        tokens += question.tokens() + second;
        questions.push((AskedCode(asked), question));
    }
    let tokens = tokens.next_multiple_of(100);
    if !questions.is_empty() && !app.is_preview {
        let lines = count(clues.len(), "line");
        tracing::info!(
            "{lines} go to the model, with excerpts of the code in which secrets are masked. That takes at most about {tokens} tokens."
        );
        put_all(queue, questions)?;
    }
    Ok(Some(Phrase::new("did-drift", &[&survey.entries.len(), &clues.len(), &tokens])))
}

/// Asks again about the entries for which the model has asked to see more.
pub fn ask_for_details(queue: &mut Queue, _: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    let stored = app.store()?.code_checkpoints()?;
    if app.is_preview || stored.values().all(|checkpoint| checkpoint.look_ups.is_empty()) {
        return Ok(None);
    }
    let documents = documents_of(app);
    let Some(survey) = Survey::of(&app.workspace, &documents)? else { return Ok(None) };
    let checkpoints = Checkpoints::new(&survey, stored);
    let look_ups_of =
        |entry: &Entry| checkpoints.stored.get(&entry.line.id).map_or(&[][..], |checkpoint| &checkpoint.look_ups);
    let clues = clues_of(&survey, survey.entries.iter().filter(|entry| !look_ups_of(entry).is_empty()).collect());
    let mut seen: BTreeSet<&LookUp> = BTreeSet::new();
    let size_of = |(entry, _): &(&Entry, Clues)| {
        tokens_of(entry)
            + TOKENS_OF_A_LOOK_UP * look_ups_of(entry).iter().filter(|look_up| seen.insert(look_up)).count()
    };
    let mut questions = Vec::new();
    for batch in in_batches(&clues, app.config.llm.batch_tokens as usize, size_of) {
        let wanted: BTreeSet<&LookUp> = batch.iter().flat_map(|(entry, _)| look_ups_of(entry)).collect();
        let found: HashMap<&LookUp, Vec<Clue>> =
            wanted.iter().map(|look_up| (*look_up, clues_from(look_up, &survey.files))).collect();
        let mut sheet = Sheet::new(&survey.files);
        // What one leaves goes to those that want more, and then to what the first question had.
        let share = TOKENS_OF_A_LOOK_UP * 3 / 4;
        let mut left = wanted.iter().map(|look_up| sheet.fill(found[look_up].clone(), share)).sum::<usize>();
        for (turn, look_up) in wanted.iter().enumerate() {
            let more = left / (wanted.len() - turn);
            left -= more - sheet.fill(found[look_up].clone(), more);
        }
        sheet.fill(best_first(batch), left + wanted.len() * (TOKENS_OF_A_LOOK_UP - share));
        let files_of = |(entry, clues): &(&Entry, Clues)| {
            let looked_at = look_ups_of(entry).iter().flat_map(|look_up| found[look_up].iter().take(3)).map(Clue::path);
            checkpoints.now(&looked_at.filter(|path| &***path != ".").chain(&clues.files).cloned().collect())
        };
        let (asked, material) = set_out(batch, &survey, &sheet, files_of);
        questions.push((
            AskedDetails(asked),
            Question::of::<AskedDetails>(&Material::named(material), batch.len(), &app.config.llm)?,
        ));
    }
    put_all(queue, questions).map(|()| None)
}

fn clues_of<'s>(survey: &'s Survey<'s>, entries: Vec<&'s Entry<'s>>) -> Vec<(&'s Entry<'s>, Clues)> {
    let Some(gatherer) = (!entries.is_empty()).then(|| Gatherer::new(survey, &entries)) else { return Vec::new() };
    entries.into_iter().map(|entry| (entry, gatherer.clues_for(entry))).collect()
}

/// As few as fit, and of about one size.
fn in_batches<T>(items: &[T], budget: usize, size_of: impl FnMut(&T) -> usize) -> Vec<&[T]> {
    let sizes: Vec<usize> = items.iter().map(size_of).collect();
    let total: usize = sizes.iter().sum();
    let each = total.div_ceil(total.div_ceil(budget.max(1)).max(1));
    let (mut batches, mut start, mut so_far) = (Vec::new(), 0, 0);
    for (at, size) in sizes.iter().enumerate() {
        so_far += size;
        if so_far >= each * (batches.len() + 1) || at + 1 == items.len() {
            batches.push(&items[start..=at]);
            start = at + 1;
        }
    }
    batches
}

fn best_first(batch: &[(&Entry, Clues)]) -> Vec<Clue> {
    let mut weighed: Vec<&(f32, Clue)> = batch.iter().flat_map(|(_, clues)| &clues.weighed).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    weighed.into_iter().map(|(_, clue)| clue.clone()).collect()
}

fn first_question(
    batch: &[(&Entry, Clues)],
    survey: &Survey,
    checkpoints: &Checkpoints,
    app: &App,
) -> Result<(Asked, Question)> {
    let mut sheet = Sheet::new(&survey.files);
    let most = app.config.llm.batch_tokens as usize / 2;
    let left = sheet.fill(overview(survey), allowance(batch.len(), OVERVIEW_EACH, OVERVIEW_FOR_FEW).min(most / 4));
    sheet.fill(
        best_first(batch),
        left + allowance(batch.len(), CODE_EACH, CODE_FOR_FEW).min(most.max(batch.len() * CODE_EACH)),
    );
    let (asked, mut material) = set_out(batch, survey, &sheet, |(_, clues)| checkpoints.now(&clues.files));
    let most_look_ups = most_look_ups(batch.len());
    material.push(("most_look_ups", Material::Number(most_look_ups as u16)));
    let question =
        Question::of::<AskedCode>(&Material::named(material), batch.len().max(most_look_ups), &app.config.llm)?;
    Ok((Asked { most_look_ups, ..asked }, question))
}

/// An entry comes with the headings and the items that it stands under, which are not judged for that.
fn set_out<'s>(
    batch: &[(&'s Entry<'s>, Clues)],
    survey: &Survey,
    sheet: &Sheet,
    checkpoint_of: impl Fn(&(&'s Entry<'s>, Clues)) -> crate::store::CodeCheckpoint,
) -> (Asked, Vec<(&'static str, Material)>) {
    let mut checkpoints: HashMap<FragmentId, _> =
        batch.iter().map(|judged| (judged.0.line.id, checkpoint_of(judged))).collect();
    let holders_of = |entry: &'s Entry<'s>| {
        std::iter::successors(Some(entry.line), |line| entry.document.fragments.get(line.holder?)).map(|line| line.id)
    };
    let needed: BTreeSet<FragmentId> = batch.iter().flat_map(|(entry, _)| holders_of(entry)).collect();
    let shown: Vec<&Entry> = survey.entries.iter().filter(|entry| needed.contains(&entry.line.id)).collect();
    let as_asked = |entry: &&Entry| AskedEntry {
        path: entry.line.path.clone(),
        id: entry.line.id,
        checkpoint: checkpoints.remove(&entry.line.id),
    };
    let asked = Asked {
        entries: shown.iter().map(as_asked).collect(),
        facts: sheet.facts.clone(),
        files: sheet.code.keys().cloned().collect(),
        most_look_ups: 0,
    };
    (asked, sheet.material(&shown))
}

fn put_all<K: QuestionKind>(queue: &mut Queue, questions: Vec<(K, Question)>) -> Result<()> {
    for (at, (asked, question)) in questions.iter().enumerate() {
        if !queue.has_room::<K>() {
            let rest = count(questions.len() - at, "question");
            queue.app.warnings.add(format!("`llm.max_calls` was reached, which leaves {rest} for the next run"));
            break;
        }
        (queue.app.environment.show_progress)("Checking against the code", at as u64, questions.len() as u64);
        queue.put(asked, question)?;
    }
    (queue.app.environment.show_progress)("", 0, 0);
    Ok(())
}

impl QuestionKind for AskedCode {
    const NAME: &str = "drift";
    const PROMPT: &str = include_str!("../../../prompts/drift.md");
    const SHARED_PROMPT: Option<(&str, &str)> = FINDINGS_PROMPT;
    const JOB: Job = Job::Drift;
    type Reply = CodeReply;

    fn take(self, reply: CodeReply, app: &App, _: Answerer) -> Result<Taken> {
        self.0.take(&reply.stale, &reply.look_ups, app)
    }
}

impl QuestionKind for AskedDetails {
    const NAME: &str = "drift-details";
    const PROMPT: &str = include_str!("../../../prompts/drift-details.md");
    const SHARED_PROMPT: Option<(&str, &str)> = FINDINGS_PROMPT;
    const JOB: Job = Job::Drift;
    type Reply = DetailsReply;

    fn take(self, reply: DetailsReply, app: &App, _: Answerer) -> Result<Taken> {
        self.0.take(&reply.stale, &Default::default(), app)
    }
}

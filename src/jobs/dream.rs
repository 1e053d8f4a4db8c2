//! dream: draws fragments from all over memory and looks for links between them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;

use super::{Options, Plan, with_fallback};
use crate::config::{Engine, Job};
use crate::judge::grounding::{grounded, items, positions};
use crate::knowledge::stats::as_written;
use crate::models::{self, Chat, EMBEDDER, Fetch, prompts};
use crate::recall::{Index, Line, Vector};
use crate::review::{Evidence, Kind, Phrase, Step, Suggestion, say};
use crate::site::Site;
use crate::text::terms::{self, Terms, content, likeness};
use crate::text::{Cue, Language, fold, shorten, weight};
use crate::workspace::{dates, secrets};

/// The upper ends, in days, of the ages that a draw spreads over. Undated lines are a group of their own.
const AGES: [i64; 4] = [7, 30, 180, i64::MAX];
/// Each pick is the least like the earlier ones among this many random lines.
const CHOICES: usize = 12;
/// Only so many characters of a line are looked at.
const LONGEST_LINE: usize = 500;
/// The cosines from which two lines are related, with a shared word and without.
const RELATED: [f32; 2] = [0.3, 0.55];

/// A link between some of the drawn lines.
struct Link {
    lines: Vec<usize>,
    sentence: Phrase,
    strength: f32,
}

pub(super) fn plan<'a>(site: &'a Site, options: Options, chat: Option<&mut Chat>) -> Result<Plan<'a>> {
    let mut pool = Index::with(site, |index| index.lines("is_prose AND task IS NULL ORDER BY path, line", []))?;
    let (mut texts, own_headings) = (
        BTreeSet::new(),
        [Language::English, Language::Traditional].map(|language| say(language, "section-insight", &[])),
    );
    pool.retain(|line| {
        let is_ours = crate::knowledge::entities::is_derived(&line.citation.path)
            || own_headings.iter().any(|heading| line.heading.ends_with(heading));
        !is_ours
            && weight(&line.plain) >= 10
            && line.citation.path.place().day() <= Some(site.today())
            && texts.insert(line.plain.clone())
    });
    pool.iter_mut().for_each(|line| line.plain = shorten(&line.plain, LONGEST_LINE));
    let language = site.config.language.unwrap_or_else(|| Language::of(pool.iter().map(|line| line.plain.as_str())));
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let drawn = draw(site, &pool, seed);
    let (engine, mut links) = match chat {
        Some(chat) => (Engine::Llm, ask(site, &drawn, language, chat)?),
        None => with_fallback(site, &[&EMBEDDER], |engine| notice(site, &drawn, &pool, engine))?,
    };
    links.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    links.truncate(site.config.dream.insights.into());
    let summary = if drawn.len() < 2 {
        Phrase::new("did-no-dream", &[])
    } else {
        Phrase::new("did-dream", &[&drawn.len(), &pool.len(), &seed, &links.len()])
    };
    let findings = links.into_iter().map(|link| suggest(site, &drawn, link, language)).collect();
    Ok(Plan { fragments: Some(drawn), ..Plan::new(engine, language, summary, findings) })
}

fn draw(site: &Site, pool: &[Line], seed: u64) -> Vec<Line> {
    let (mut random, today) = (fastrand::Rng::with_seed(seed), site.today());
    let mut groups: BTreeMap<Option<usize>, Vec<&Line>> = BTreeMap::new();
    for line in pool {
        groups
            .entry(line.date.and_then(|date| AGES.iter().position(|age| dates::days(date, today) <= *age)))
            .or_default()
            .push(line);
    }
    let mut groups: Vec<Vec<&Line>> = groups.into_values().collect();
    random.shuffle(&mut groups);
    let mut drawn: Vec<(&Line, Terms)> = Vec::new();
    while drawn.len() < site.config.dream.fragments.into() && !groups.is_empty() {
        let mut group = groups.remove(0);
        let overlap = |line: &Line| -> u32 {
            let terms = content(&line.plain);
            let with = |(other, own): &(&Line, Terms)| {
                2 * u32::from(other.citation.path == line.citation.path)
                    + u32::from(other.heading == line.heading)
                    + 4 * u32::from(likeness(own, &terms) > 0.5)
            };
            drawn.iter().map(with).sum::<u32>() + u32::from(weight(&line.plain) < 30)
        };
        let choice = (0..CHOICES).map(|_| random.usize(..group.len())).min_by_key(|at| overlap(group[*at]));
        drawn.extend(choice.map(|at| group.swap_remove(at)).map(|line| (line, content(&line.plain))));
        groups.extend((!group.is_empty()).then_some(group));
    }
    drawn.into_iter().map(|line| line.0.clone()).collect()
}

/// The links that can be shown without a chat model: a shared trouble, a shared rare word, or a close meaning.
fn notice(site: &Site, drawn: &[Line], pool: &[Line], engine: Engine) -> Result<Vec<Link>> {
    let texts: Vec<&str> = drawn.iter().map(|line| line.plain.as_str()).collect();
    let embed = |index: &Index| index.vectors(site, &texts, || models::embedder(site, Fetch::IfMissing));
    let vectors: Vec<Vector> = if engine == Engine::Local { Index::with(site, embed)? } else { Vec::new() };
    let is_rare = |word: &str| pool.iter().filter(|line| line.plain.contains(word)).count() <= (pool.len() / 30).max(4);
    let troubles = |text: &str| -> Terms {
        Cue::Trouble.places(&fold(text)).map(|place| terms::stem(&fold(text)[place])).collect()
    };
    let mut links = Vec::new();
    for (a, b) in (0..drawn.len()).flat_map(|a| (a + 1..drawn.len()).map(move |b| (a, b))) {
        let (ours, theirs) = (content(texts[a]), content(texts[b]));
        let is_one_place = drawn[a].heading == drawn[b].heading
            && (drawn[a].citation.path == drawn[b].citation.path || !drawn[a].heading.is_empty());
        let is_trouble = Cue::Trouble.is_in(&fold(texts[a])) && Cue::Trouble.is_in(&fold(texts[b]));
        if (is_one_place && !is_trouble)
            || likeness(&ours, &theirs) >= 0.5
            || texts[a].contains(secrets::MASK)
            || texts[b].contains(secrets::MASK)
        {
            continue;
        }
        let cosine = vectors.get(a).zip(vectors.get(b)).map(|(a, b)| a.cosine(b));
        let is_telling = |word: &String| {
            word.len() > 4
                && word.contains(char::is_alphabetic)
                && ![Cue::Chore, Cue::Routine, Cue::Habit, Cue::Snapshot].into_iter().any(|cue| cue.is_in(&fold(word)))
        };
        let concept = ours
            .intersection(&theirs)
            .map(|term| as_written(term, texts[a]))
            .filter(|word| is_telling(word) && is_rare(word))
            .max_by_key(String::len);
        let trouble =
            troubles(texts[a]).intersection(&troubles(texts[b])).next().map(|term| as_written(term, texts[a]));
        let (first, second) = (shorten(texts[a], 80), shorten(texts[b], 80));
        let (sentence, strength) = match (trouble, concept.filter(|_| cosine.is_none_or(|cosine| cosine >= RELATED[0])))
        {
            (Some(word), _) => (Phrase::new("link-trouble", &[&word, &first, &second]), 0.7),
            (_, Some(word)) => (Phrase::new("link-concept", &[&word, &first, &second]), 0.5),
            _ if cosine >= Some(RELATED[1]) => (Phrase::new("link-meaning", &[&first, &second]), 0.3),
            _ => continue,
        };
        links.push(Link { lines: vec![a, b], sentence, strength: strength + cosine.unwrap_or(0.0) / 5.0 });
    }
    Ok(links)
}

fn ask(site: &Site, drawn: &[Line], language: Language, chat: &mut Chat) -> Result<Vec<Link>> {
    if drawn.len() < 2 {
        return Ok(Vec::new());
    }
    let shown =
        |line: &Line| shorten(&format!("{} {}: {}", line.citation.path.stem(), line.heading, line.plain), LONGEST_LINE);
    let fragments: BTreeMap<String, String> =
        drawn.iter().zip(1..).map(|(line, number)| (format!("f{number}"), shown(line))).collect();
    let answer = chat.ask(
        &prompts::DREAM,
        &json!({"fragments": fragments, "language": language, "most": site.config.dream.insights}),
        drawn.len(),
    )?;
    let link = |item: &serde_json::Value| {
        let lines = positions(&item["fragments"], 'f', |at| at < drawn.len()).filter(|lines| lines.len() >= 2)?;
        let text = grounded(item["text"].as_str()?, &lines.iter().map(|at| shown(&drawn[*at])).collect::<Vec<_>>())?;
        Some(Link { lines, sentence: Phrase::new("why-said", &[&text]), strength: 0.5 })
    };
    let links: Vec<Link> = items(&answer, "insights").iter().filter_map(link).collect();
    chat.usage.dropped += (items(&answer, "insights").len() - links.len()) as u32;
    Ok(links)
}

fn suggest(site: &Site, drawn: &[Line], link: Link, language: Language) -> Suggestion {
    let cited = link.lines.iter().map(|at| &drawn[*at]);
    let key = crate::text::key_of(cited.clone().map(|line| line.plain.as_str()).collect::<BTreeSet<&str>>());
    let text = format!("{} ({})", link.sentence.worded(language, crate::workspace::inline::escape), site.today());
    let steps = vec![Step::Add {
        path: site.workspace.core_path(),
        title: "MEMORY.md".into(),
        headings: vec![say(language, "section-insight", &[])],
        text,
    }];
    Suggestion {
        evidence: cited
            .map(|line| Evidence { citation: line.citation.clone(), date: line.date, is_explicit: false })
            .collect(),
        score: link.strength,
        ..Suggestion::new(Job::Dream, Kind::Insight, key, link.sentence, steps)
    }
}

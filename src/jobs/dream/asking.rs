//! Asks a strong model for links between the drawn lines.

use anyhow::Result;

use super::drawing::LONGEST_LINE;
use super::insight::Insight;
use crate::ask::{Material, StrongModel, grounded, positions, prompts};
use crate::secrets::{self, Masked};
use crate::store::index::Line;
use crate::suggestions::Phrase;
use crate::text::Language;

pub fn ask_for_insights<'d>(
    model: &mut StrongModel,
    drawn: &'d [Line],
    most: u16,
    language: Language,
) -> Result<Vec<Insight<'d>>> {
    if drawn.len() < 2 {
        return Ok(Vec::new());
    }
    let material = Material::named([
        ("fragments", Material::numbered('f', drawn.iter().map(as_sent).enumerate())),
        ("language", Material::Language(language)),
        ("most", Material::Number(most)),
    ]);
    let answer = model.ask(&prompts::DREAM, &material, drawn.len())?;
    Ok(model.read_list(&answer, "insights", |item| {
        let cited = positions(&item["fragments"], 'f', drawn.len()).filter(|cited| cited.len() >= 2)?;
        let lines: Vec<&Line> = cited.into_iter().map(|at| &drawn[at]).collect();
        let sources: Vec<String> = lines.iter().map(|line| as_sent(line).to_string()).collect();
        let sentence = grounded(item["text"].as_str()?, &sources)?;
        Some(Insight { lines, sentence: Phrase::new("why-said", &[&sentence]), strength: 0.5 })
    }))
}

fn as_sent(line: &Line) -> Masked {
    let place = Masked::join(&[secrets::mask(line.citation.path.stem()), line.heading.clone()], " ");
    Masked::join(&[place, line.plain.clone()], ": ").shortened(LONGEST_LINE)
}

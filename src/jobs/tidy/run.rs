//! Gathers what tidy reads, and asks the strong model if there is one.

use anyhow::Result;

use super::question::{opinions_after, questions_on};
use super::tidier::Tidier;
use crate::app::App;
use crate::config::Engine;
use crate::jobs::plan::{Plan, language_of};
use crate::llm::{Answer, StrongModel};
use crate::review::Phrase;
use crate::store::{AskedPieces, Opinions, Subject, WaitingQuestion};
use crate::workspace::markdown::Outline;
use crate::workspace::{Document, Listing};

pub fn plan(app: &App, engine: Engine, model: Option<&mut StrongModel>) -> Result<Plan> {
    let listing = app.workspace.list();
    app.warnings.extend(&listing.warnings);
    let files = app.core_files(&listing);
    if !matches!(engine, Engine::Llm | Engine::Agent) {
        return plan_with(app, engine, &listing, &files, &Opinions::default());
    }
    let mut opinions = app.store()?.opinions()?;
    let mut questions = Vec::new();
    match model {
        Some(model) => {
            if let Err(error) = consult(app, model, &files, &mut opinions) {
                app.warnings
                    .add(format!("the model has not classed every section, so the rules class the rest: {error:#}"));
            }
        }
        None => questions = questions_for_the_agent(app, &files, &opinions)?,
    }
    let plan = plan_with(app, engine, &listing, &files, &opinions)?;
    Ok(Plan { questions, opinions: Some(about_present_pieces(opinions, &files)), ..plan })
}

/// What tidy comes to with what a strong model has said before, if anything.
pub fn plan_without_asking(app: &App) -> Result<Plan> {
    let listing = app.workspace.list();
    plan_with(app, Engine::Rules, &listing, &app.core_files(&listing), &app.store()?.opinions()?)
}

/// What tidy comes to with the agent's answer.
pub fn plan_of_answer(app: &App, asked: &AskedPieces, answer: &Answer) -> Result<Plan> {
    let listing = app.workspace.list();
    let opinions = opinions_after(app.store()?.opinions()?, asked, answer, &app.workspace.document(&asked.path)?);
    let plan = plan_with(app, Engine::Agent, &listing, &app.core_files(&listing), &opinions)?;
    Ok(Plan { opinions: Some(opinions), ..plan })
}

fn consult(app: &App, model: &mut StrongModel, files: &[Document], opinions: &mut Opinions) -> Result<()> {
    for file in files {
        for next in questions_on(file, opinions, app.clock.today(), &app.config.llm)? {
            *opinions =
                model.ask(&next.question, |answer| opinions_after(opinions.clone(), &next.asked, answer, file))?;
        }
    }
    Ok(())
}

/// None are added while some wait.
fn questions_for_the_agent(app: &App, files: &[Document], opinions: &Opinions) -> Result<Vec<WaitingQuestion>> {
    let mut questions = Vec::new();
    if app.waiting_questions()?.iter().any(|question| matches!(question.subject, Subject::Pieces(_))) {
        return Ok(questions);
    }
    let today = app.clock.today();
    for file in files {
        let on_file = questions_on(file, opinions, today, &app.config.llm)?.into_iter();
        questions.extend(on_file.map(|next| WaitingQuestion::new(&next.question, Subject::Pieces(next.asked), today)));
    }
    questions.truncate(app.config.llm.max_calls.into());
    Ok(questions)
}

fn about_present_pieces(mut opinions: Opinions, files: &[Document]) -> Opinions {
    let present = files.iter().flat_map(|file| Outline::of(file).pieces).map(|piece| piece.key).collect();
    opinions.keep_only(&present);
    opinions
}

fn plan_with(app: &App, engine: Engine, listing: &Listing, files: &[Document], opinions: &Opinions) -> Result<Plan> {
    let earlier = app.stored_suggestions()?;
    let language_for = |file: Option<&Document>| app.config.language.unwrap_or_else(|| language_of(file));
    let mut findings = Vec::new();
    let mut overviews = Vec::new();
    for file in files {
        let tidier = Tidier {
            earlier: earlier.all().collect(),
            ..app.tidier(&file.path, listing, language_for(Some(file)), opinions)
        };
        let tidied = tidier.tidy(file);
        if Outline::of(file).ends_in_open_fence {
            app.warnings.add(format!("nothing can leave {} until its last code fence is closed", file.path));
        } else if tidied.overview.result.unseen_lines(tidier.limit) > 0 {
            let why = "what is left is rules, is marked to stay, or was kept by a rejection";
            app.warnings.add(format!("{} would still be over the load limit, as {why}; shorten it by hand", file.path));
        }
        findings.extend(tidied.findings);
        overviews.push(tidied.overview);
    }
    let summary = match overviews.first() {
        None => Phrase::new("did-no-core", &[&app.workspace.layout.core_name()]),
        Some(main) if main.before == main.after => {
            Phrase::new("did-no-tidying", &[&main.path, &main.before.lines, &main.before.chars])
        }
        Some(main) => Phrase::new(
            "did-tidy",
            &[&main.path, &main.before.lines, &main.after.lines, &main.before.chars, &main.after.chars],
        ),
    };
    Ok(Plan { overviews: Some(overviews), ..Plan::new(engine, language_for(files.first()), summary, findings) })
}

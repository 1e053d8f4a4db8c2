//! What `init` does in a workspace: it starts the history, writes a first report, and previews tidy and expire.

use anyhow::Result;
use serde::Serialize;

use super::model_options::ModelOption;
use crate::agents::FoundWorkspace;
use crate::app::App;
use crate::base::WorkspacePath;
use crate::config::{Config, Engine, Job, LayoutName};
use crate::history::{Edit, Operation};
use crate::jobs::{Options, Outcome, dry_run, run_job};
use crate::store::{LockName, OperationKind};
use crate::workspace::layout::CoreForm;

#[derive(Serialize)]
pub struct Initialized {
    pub workspace: String,
    pub layout: LayoutName,
    pub created: bool,
    /// The agents' workspaces on this machine.
    pub found: Vec<FoundWorkspace>,
    pub config: String,
    pub config_written: bool,
    #[serde(flatten)]
    pub first_look: FirstLook,
    pub ways: Vec<ModelOption>,
}

#[derive(Serialize)]
pub struct FirstLook {
    pub reflect: Option<Outcome>,
    /// Only a workspace that is about code has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<Outcome>,
    pub tidy: Outcome,
    pub expire: Outcome,
}

/// It asks no model.
pub fn first_look(app: &App) -> Result<FirstLook> {
    let reflect = first_report(app)?;
    let preview = |job: Job| dry_run(app, job, Options::default(), Engine::Rules);
    let (tidy, expire) = (preview(Job::Tidy)?, preview(Job::Expire)?);
    let drift = app.workspace.project.is_some().then(|| first_drift(app)).transpose()?;
    app.warnings.extend(reflect.iter().chain(&drift).chain([&tidy, &expire]).flat_map(|outcome| &outcome.warnings));
    Ok(FirstLook { reflect, drift, tidy, expire })
}

fn first_drift(app: &App) -> Result<Outcome> {
    let mut by_rules = app.reopened(Config { engine: Some(Engine::Rules), ..app.config.clone() })?;
    by_rules.clock = app.clock.clone();
    run_job(&by_rules, Job::Drift, Options::default(), &by_rules.lock(LockName::Job)?)
}

/// Records the files as they are. A new and empty workspace gets its main file and a folder for notes, unless it is for
/// an agent that makes its own.
pub fn start_history(app: &App, is_new: bool) -> Result<()> {
    let writer = app.writer()?;
    let layout = app.workspace.layout;
    if is_new
        && app.workspace.list().files.is_empty()
        && layout.core_form() == CoreForm::Sections
        && app.workspace.project.is_none()
    {
        let path = WorkspacePath::from(layout.core_name());
        let core = Edit::new(path.clone(), None, Some(format!("# {}\n", path.name()).into_bytes()));
        writer.commit(|_| Ok(Operation::new(OperationKind::Init, format!("made {path}"), vec![core.clone()])))?;
        std::fs::create_dir_all(app.workspace.root.join(layout.notes_folder()))?;
    }
    Ok(())
}

/// reflect's first run, unless it would spend a model's allowance.
pub fn first_report(app: &App) -> Result<Option<Outcome>> {
    if app.config.answerer().is_some() || app.store()?.last_run(Job::Reflect)?.is_some() {
        return Ok(None);
    }
    run_job(app, Job::Reflect, Options::default(), &app.lock(LockName::Job)?).map(Some)
}

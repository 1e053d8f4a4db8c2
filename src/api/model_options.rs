//! The ways to a strong model that need no key: which are at hand on this machine, and which to take.

use serde::Serialize;

use crate::app::App;
use crate::base::programs;
use crate::config::{Engine, Via};

#[derive(Serialize)]
pub struct ModelOption {
    /// What to write in the configuration.
    pub setting: String,
    pub at_hand: bool,
    pub recommended: bool,
    /// Where the notes go, and whose allowance that spends.
    pub remark: &'static str,
}

/// Programs are only looked for. None is run, and no login is read.
pub fn all(app: &App) -> Vec<ModelOption> {
    let is_installed = |via: Via| programs::find(&via.to_string(), &app.environment.path).is_some();
    // It needs no idle agent and offers no tools. The others have unclear terms, or keep some tools.
    let prefers_openclaw = is_installed(Via::Openclaw);
    let by_program = |via: Via, remark: &'static str| ModelOption {
        setting: format!("llm: {{via: {via}}}"),
        at_hand: is_installed(via),
        recommended: via == Via::Openclaw && prefers_openclaw,
        remark,
    };
    let by_agent = ModelOption {
        setting: format!("engine: {}", Engine::Agent),
        at_hand: true,
        recommended: !prefers_openclaw,
        remark: "your agent answers when you or its schedule tell it to, on its own allowance",
    };
    vec![
        by_program(Via::Openclaw, "masked notes go to OpenClaw's model, on its account, with no tools"),
        by_agent,
        by_program(
            Via::Claude,
            "masked notes go to Anthropic, on Claude Code's plan or key; check that its terms allow scripts",
        ),
        by_program(
            Via::Codex,
            "masked notes go to OpenAI, on Codex's plan or key; some of its tools cannot be turned off",
        ),
    ]
}

/// A line for each way that is at hand, unless the user has chosen one.
pub fn advice(app: &App) -> Vec<String> {
    if app.config.answerer().is_some() {
        return Vec::new();
    }
    let line = |way: ModelOption| {
        format!("`{}`{}: {}", way.setting, if way.recommended { " (recommended)" } else { "" }, way.remark)
    };
    all(app).into_iter().filter(|way| way.at_hand).map(line).collect()
}

//! memsleep: a sleep cycle for an AI agent's Markdown memory. docs/architecture.md is the map.

mod agents;
mod api;
mod app;
mod base;
mod cli;
mod config;
mod daemon;
mod history;
mod jobs;
mod knowledge;
mod llm;
mod mcp;
mod recall;
mod review;
mod secrets;
mod store;
mod text;
mod web;
mod workspace;

fn main() -> std::process::ExitCode {
    cli::main()
}

/// Settings for a property test that runs the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

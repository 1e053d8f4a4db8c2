//! memsleep: a sleep cycle for an AI agent's Markdown memory. docs/architecture.md is the map.

mod actions;
mod agents;
mod ask;
mod cli;
mod clock;
mod config;
mod daemon;
mod edits;
mod history;
mod ids;
mod jobs;
mod judge;
mod knowledge;
mod layout;
mod markdown;
mod mcp;
mod models;
mod network;
mod problem;
mod programs;
mod progress;
mod recall;
mod review;
mod runner;
mod said;
mod secrets;
mod site;
mod store;
mod suggestions;
mod text;
mod trust;
mod warnings;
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

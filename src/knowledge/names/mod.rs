//! The owner's own names, found without a model: people, clients, projects and machines.

mod joining;
mod mention;
mod plausible;
mod ranking;
mod spotting;
mod tally;
mod texts;

pub use ranking::{Name, names_in};

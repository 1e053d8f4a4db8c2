//! Tests of the real binary, in one program so that it links once.

mod agent;
mod architecture;
mod capture;
mod check;
mod command;
mod connect;
mod daemon;
mod dream;
mod expire;
mod files;
mod harness;
mod history;
mod knowledge;
mod layouts;
mod llm;
mod markup;
mod mcp;
mod mock;
#[cfg(feature = "local-models")]
mod models;
mod morning;
mod questions;
mod recall;
mod reflect;
mod review;
mod roles;
mod secrets;
mod setup;
mod stress;
mod tidy;
mod tidy_model;
mod transcripts;
mod verdicts;
mod workspaces;
mod world;

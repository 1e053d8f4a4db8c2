//! The command line. Only this layer prints, reads the environment and picks exit codes.

mod args;
mod claude_hooks;
mod connect;
mod digest;
mod dispatch;
mod environment;
mod example;
mod history;
mod hook_input;
mod hooks;
mod init;
mod knowledge;
mod launchctl;
mod memory;
mod output;
mod own_program;
mod progress;
mod purge;
mod questions;
mod read;
mod review;
mod run;
mod service;
mod service_file;
mod serving;
mod stats;
mod status;
mod workspace_choice;

pub use dispatch::main;

//! The command line. Only this layer prints, reads the environment and picks exit codes.

mod args;
mod check;
mod dispatch;
mod environment;
mod history;
mod init;
mod knowledge;
mod memory;
mod output;
mod progress;
mod purge;
mod questions;
mod review;
mod run;
mod service;
mod service_file;
mod stats;
mod status;

pub use dispatch::main;

//! tidy: brings each core file within what its agent loads, and keeps in it what every conversation needs.

mod choosing;
mod classifying;
mod faults;
mod index_lines;
mod lessons;
mod mends;
mod merging;
mod overview;
mod pages;
mod pins;
mod question;
mod ranking;
mod report;
mod run;
mod suggesting;
mod tidier;
mod titles;

pub use faults::{Fault, FaultKind, faults_in, over_limit, secrets_in, unindexed_faults};
pub use overview::Overview;
pub use question::{AskedPieces, ask_about_sections};
pub use report::{preview_text, report_opening};
pub use run::find;
pub use tidier::{MAX_TIDIED_BYTES, Tidier, can_tidy};

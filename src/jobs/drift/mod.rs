//! drift: holds instructions and memory against the code that they speak of.

mod certain;
mod clues;
mod code;
mod due;
mod look_ups;
mod mentions;
mod question;
mod reply;
mod run;
mod search;
mod sheet;
mod survey;
mod trees;

pub use question::{AskedCode, AskedDetails, ask_about_code, ask_for_details};
pub use run::{CodeCheck, check_against_code, find};

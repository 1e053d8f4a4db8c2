//! tidy: brings each core file within what its agent loads, and keeps in it what every conversation needs.

mod asking;
mod check;
mod choosing;
mod hooks;
mod lessons;
mod mends;
mod merging;
mod nature;
mod overview;
mod pages;
mod pins;
mod suggesting;
mod tidier;
mod titles;
mod worth;

pub use asking::{opinions_after, questions_on};
pub use check::{Fault, FaultKind, faults_in, secrets_in, unindexed_faults};
pub use overview::Overview;
pub use tidier::{MAX_TIDIED_BYTES, Tidier};

//! dream: draws fragments from all over memory and looks for links between them.

mod background;
mod drawing;
mod gist;
mod insight;
mod pool;
mod question;
mod run;

pub use run::{plan, plan_of_answer};

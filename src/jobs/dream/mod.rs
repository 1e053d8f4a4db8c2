//! dream: draws fragments from all over memory and looks for links between them.

mod background;
mod drawing;
mod gist;
mod pool;
mod question;
mod run;

pub use question::{AskedDraw, ask_about_a_draw};
pub use run::find;

//! dream: draws fragments from all over memory and looks for links between them.

mod asking;
mod background;
mod drawing;
mod gist;
mod insight;
mod pool;

pub use asking::{Dream, Shown};
pub use background::background_of;
pub use drawing::draw_from;
pub use insight::Insight;
pub use pool::Pool;

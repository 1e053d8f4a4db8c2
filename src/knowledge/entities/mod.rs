//! The pages of people, clients, projects, machines and concepts. docs/knowledge.md shows their form.

mod adding;
mod page;
mod proposals;
mod standing;
mod writing;

pub use adding::{Added, Addition, add_to_page};
pub use page::{Page, is_a_fact, page_named, read_pages};
pub use proposals::Proposer;
pub use standing::{StandingFact, all_pages, standing_pages};
pub use writing::write_pages;

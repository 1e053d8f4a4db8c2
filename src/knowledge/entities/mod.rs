//! The pages of people, clients, projects, machines and concepts. docs/knowledge.md shows their form.

mod adding;
mod page;
mod proposals;

pub use adding::{Added, Addition, add_to_page};
pub use page::{Page, page_named, read_pages};
pub use proposals::Proposer;

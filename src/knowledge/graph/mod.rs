//! Who relates to what: edges from pages, links, `--entity`, stated relations and shared lines, each with its line.

mod co_mentions;
mod edge;
mod edges;
mod mermaid;
mod stated;

pub use edge::Edge;
pub use edges::{all_edges, edges_at, nodes_of};
pub use mermaid::as_mermaid;

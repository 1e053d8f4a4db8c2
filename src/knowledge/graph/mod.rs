//! Who relates to what: edges from pages, links, `--entity` and stated relations, each with its line.

mod edges;
mod mermaid;
mod stated;

pub use edges::{Edge, all_edges, edges_at, nodes_of};
pub use mermaid::as_mermaid;

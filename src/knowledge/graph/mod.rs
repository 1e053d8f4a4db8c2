//! Who relates to what: edges from pages, links, `--entity` and a model's reading, each with its line.

mod edge;
mod edges;
mod mermaid;

pub use edge::Edge;
pub use edges::{all_edges, edges_at, nodes_of};
pub use mermaid::as_mermaid;

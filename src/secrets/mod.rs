//! Finds keys and passwords in text, and masks them before the text goes anywhere.

mod announced;
mod finding;
mod labelled;
mod masked;
mod shapes;
mod values;

pub use announced::announces_secrets;
pub use finding::{find_under, has_secret};
pub use masked::{Masked, mask, mask_under};
pub use shapes::issued as issued_tokens;
pub use values::MASK;

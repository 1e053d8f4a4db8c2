//! How long work tells the terminal or the log how far it is.

use std::sync::Arc;

/// Told what is being done, how much of it is done, and how much there is.
pub type ShowProgress = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

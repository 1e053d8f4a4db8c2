//! The results that several actions share.

use derive_more::From;
use serde::Serialize;

use crate::base::hint_of;
use crate::history::Record;
use crate::secrets;
use crate::text::one_line;

#[derive(Serialize, From)]
#[from(forward)]
pub struct Done {
    /// There is none if nothing had to change.
    pub operation: Option<Record>,
}

#[derive(Default, Serialize)]
pub struct Operations {
    pub operations: Vec<Record>,
}

/// An error as it is shown: masked, and each part on one line.
#[derive(Serialize)]
pub struct Failed {
    pub error: String,
    pub hint: String,
}

impl Failed {
    pub fn of(error: &anyhow::Error) -> Self {
        let printable = |text: &str| one_line(&secrets::mask(text));
        Self { error: printable(&format!("{error:#}")), hint: printable(&hint_of(error)) }
    }
}

//! What a judge has to do.

use anyhow::Result;

use super::memory::Memory;
use super::verdict::Verdicts;
use crate::claims::Statement;
use crate::config::Engine;
use crate::ids::Fingerprint;

pub trait Judge {
    fn engine(&self) -> Engine;

    /// Progress is kept under this, so that a changed judge looks at the latest notes again.
    fn fingerprint(&self) -> Fingerprint;

    /// Judges a first portion of the notes, which are oldest first. `Verdicts::judged` says how many lines that was,
    /// and is 0 once the judge may spend no more.
    fn judge<'s>(&mut self, memory: &Memory<'s>, notes: &[&'s Statement<'s>]) -> Result<Verdicts<'s>>;
}

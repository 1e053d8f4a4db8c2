//! Entity pages that lack a fact which a note has labelled for them, that are one thing, or that are full.

use crate::jobs::reflect::Input;
use crate::knowledge::entities::Proposer;
use crate::review::Suggestion;
use crate::workspace::Document;

pub fn find(Input { app, snapshot, earlier, language }: &Input) -> Vec<Suggestion> {
    let labelled = snapshot.notes.iter().flat_map(Document::prose).filter(|line| line.labels.entity.is_some());
    let proposer = Proposer {
        workspace: &app.workspace,
        earlier,
        pages: &snapshot.entity_pages(),
        labelled: &labelled.collect::<Vec<_>>(),
        limits: &app.config.entities,
        language: *language,
    };
    proposer.proposals()
}

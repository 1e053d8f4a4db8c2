//! What a row or an item needs from above to be understood: the names of its columns, or the line that introduces it.

use crate::secrets::{self, Masked};
use crate::workspace::document::Document;
use crate::workspace::fragment::{Fragment, Shape};

impl Document {
    /// One for each fragment. There is none near a secret, as a first row may hold one and a lead-in be cut inside one.
    pub fn captions(&self) -> impl Iterator<Item = Masked> {
        let mut lead_in = Masked::default();
        self.fragments.iter().map(move |fragment| {
            let caption = match (&fragment.columns, &fragment.lead_in) {
                (Some(columns), _) => of_columns(columns, fragment),
                (None, Some(_)) => lead_in.clone(),
                (None, None) => Masked::default(),
            };
            if fragment.shape == Shape::Paragraph {
                lead_in = as_lead_in(fragment);
            }
            caption
        })
    }
}

fn of_columns(columns: &[String], row: &Fragment) -> Masked {
    let is_near_a_secret = row.secret_labels().iter().any(|label| secrets::announces_secrets(label));
    if is_near_a_secret { Masked::default() } else { secrets::mask(&columns.join(" | ")) }
}

fn as_lead_in(paragraph: &Fragment) -> Masked {
    if paragraph.is_lead_in() && !paragraph.has_secret() {
        secrets::mask(&paragraph.title())
    } else {
        Masked::default()
    }
}

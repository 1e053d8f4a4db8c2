//! What went wrong without stopping a command. Each warning is masked, on one line, and listed once.

use std::cell::RefCell;

use crate::secrets;
use crate::text::one_line;

#[derive(Debug, Default)]
pub struct Warnings {
    list: RefCell<Vec<String>>,
}

impl Warnings {
    pub fn add(&self, warning: impl AsRef<str>) {
        let warning = one_line(&secrets::mask(warning.as_ref()));
        let mut list = self.list.borrow_mut();
        if !list.contains(&warning) {
            list.push(warning);
        }
    }

    pub fn extend(&self, warnings: impl IntoIterator<Item = impl AsRef<str>>) {
        for warning in warnings {
            self.add(warning);
        }
    }

    pub fn so_far(&self) -> Vec<String> {
        self.list.borrow().clone()
    }

    /// The warnings, for the one who shows them.
    pub fn take(&self) -> Vec<String> {
        self.list.take()
    }
}

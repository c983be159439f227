//! Secrets: kept sealed, typed only where they belong, and hidden in all that is seen.

mod address;
mod find;
mod seal;
mod vault;

use std::rc::Rc;

pub use vault::{Secret, Vault};

use crate::Driver;

/// What the driver knows of secrets.
#[derive(Default)]
pub struct Secrets {
    vault: Rc<Vault>,
}

impl Driver {
    /// Sets the secrets that can be typed, and that are hidden from now on.
    pub fn set_vault(&self, vault: Vault) {
        self.phone.update(|state| state.secrets.vault = Rc::new(vault));
    }

    /// The secrets.
    pub fn vault(&self) -> Rc<Vault> {
        self.phone.peek(|state| state.secrets.vault.clone())
    }
}

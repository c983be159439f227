//! The secrets in use, kept in step with what is saved.

use std::rc::Rc;

use leptos::prelude::*;
use tapwire_driver::{Problem, Vault};
use wasm_bindgen_futures::spawn_local;

use crate::{
    edge::{storage::LocalStore, vault},
    rules::entries::{Change, apply_to_vault},
};

/// The vault that all phones share.
#[derive(Clone, Copy)]
pub struct Secrets {
    /// As it was last opened.
    pub vault: RwSignal<Rc<Vault>, LocalStorage>,
    /// Why the saved one does not open.
    pub problem: RwSignal<Option<Problem>>,
}

impl Secrets {
    /// Opens the vault in the background, and again when another tab changes it.
    pub fn load() -> Self {
        let secrets =
            Self { vault: RwSignal::new_local(Rc::default()), problem: RwSignal::new(None) };
        let refresh = move || spawn_local(async move { drop(secrets.open().await) });
        refresh();
        let seen = std::cell::RefCell::new(vault::revision());
        LocalStore::on_change(move || {
            if seen.replace(vault::revision()) != *seen.borrow() {
                refresh();
            }
        });
        secrets
    }

    /// Reads the vault as it is saved now.
    pub async fn open(self) -> Result<Vault, Problem> {
        let opened = vault::load().await;
        self.problem.set(opened.as_ref().err().cloned());
        opened.inspect(|vault| self.vault.set(Rc::new(vault.clone())))
    }

    /// Makes a change and saves it, or does neither.
    pub async fn change(self, change: Change) -> Result<usize, Problem> {
        let count = vault::update(|vault| apply_to_vault(vault, change)).await?;
        self.open().await.map(|_| count)
    }

    /// Deletes every secret, which is the way out when they do not open.
    pub fn erase(self) {
        spawn_local(async move {
            let erased = vault::erase().await;
            if self.open().await.is_err() {
                self.problem.update(|problem| *problem = erased.err().or(problem.take()));
            }
        });
    }

    /// `text` without any secret's value.
    pub fn mask(self, text: &str) -> String {
        self.vault.read().mask(text)
    }
}

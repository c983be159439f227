//! Small values that outlast the page, in localStorage.

use gloo_events::EventListener;
use leptos::prelude::window;
use tapwire_driver::{Origin, Problem, Store};
use web_sys::Storage;

/// localStorage, under names of our own: a static host may share its origin with other pages.
pub struct LocalStore;

impl LocalStore {
    /// Calls `changed` whenever another tab has written.
    pub fn on_change(changed: impl Fn() + 'static) {
        EventListener::new(&window(), "storage", move |_| changed()).forget();
    }
}

impl Store for LocalStore {
    fn get(&self, key: &str) -> Option<String> {
        storage()?.get_item(&name(key)).ok()?
    }

    fn put(&self, key: &str, value: &str) -> Result<(), Problem> {
        storage().and_then(|storage| storage.set_item(&name(key), value).ok()).ok_or_else(|| {
            Problem::new(
                Origin::Setup,
                "storage_unavailable",
                "The browser's storage for this site is full or switched off.",
                "Allow site data for this page, or free some space.",
            )
        })
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = storage() {
            storage.remove_item(&name(key)).ok();
        }
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn name(key: &str) -> String {
    format!("tapwire.{key}")
}

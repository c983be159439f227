//! The settings in use, their panel, and keeping them saved.

use leptos::prelude::*;
use tapwire_driver::{Problem, Store};

use super::{library::KeptLibrary, secrets::Secrets};
use crate::{
    edge::storage::LocalStore,
    rules::preferences::{Preferences, Unusable},
};

const KEY: &str = "settings";

/// The settings that all phones share.
#[derive(Clone, Copy)]
pub struct Settings {
    values: RwSignal<Preferences>,
    /// Set while the saved value cannot be used. It is left alone until the user replaces it.
    pub unusable: RwSignal<Option<Unusable>>,
    /// Why the last edit was not saved.
    pub unsaved: RwSignal<Option<Problem>>,
    pub panel: RwSignal<Panel>,
    pub library: KeptLibrary,
    pub secrets: Secrets,
}

/// Whether the panel is open, and why.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    Closed,
    Open,
    /// Open at the part with this title.
    At(&'static str),
    /// A task could not start without a model.
    ModelNeeded,
}

impl Settings {
    /// Loads the saved settings, and follows what other tabs save.
    pub fn load() -> Self {
        let settings = Self {
            values: RwSignal::default(),
            unusable: RwSignal::new(None),
            unsaved: RwSignal::new(None),
            panel: RwSignal::new(Panel::Closed),
            library: KeptLibrary::load(),
            secrets: Secrets::load(),
        };
        settings.reload();
        LocalStore::on_change(move || settings.reload());
        settings
    }

    /// Reads something from the settings.
    pub fn with<T>(self, read: impl FnOnce(&Preferences) -> T) -> T {
        self.values.with(read)
    }

    /// Changes the settings and saves them.
    pub fn edit(self, change: impl FnOnce(&mut Preferences)) {
        self.values.update(change);
        if self.unusable.get_untracked().is_none() {
            self.save();
        }
    }

    /// Saves the settings in use over whatever is there.
    pub fn save(self) {
        self.unusable.set(None);
        self.unsaved.set(LocalStore.put(KEY, &self.values.read_untracked().encode()).err());
    }

    fn reload(self) {
        let saved = LocalStore.get(KEY).map(|text| Preferences::decode(&text)).transpose();
        self.unusable.set(saved.as_ref().err().copied());
        if let Ok(Some(values)) = saved {
            self.values.set(values);
        }
    }
}

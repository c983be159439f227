//! What was changed on a phone, written down before it is changed so that it can be put back.

use std::{
    cell::{Cell, OnceCell, RefCell},
    rc::Rc,
};

use serde::{Deserialize, Serialize};
use tapwire_android::Presence;
use tokio::sync::Mutex;

use crate::{Driver, KeyboardUse, Problem, Store, keyboard};

/// One change. A phone's are stored as a list, oldest first.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The phone's Android ID, because emulators share one serial number.
    phone: Option<String>,
    /// A setting as `namespace/name`, or a name of [`keyboard`]'s.
    pub subject: String,
    /// What it was before the first change. `None` is unset.
    pub original: Option<String>,
    /// The sign of life of the connection that made the change for itself. A change without one
    /// was asked for by the user, and stays.
    holder: Option<u32>,
}

/// A connection's side of the journal.
pub(crate) struct Journal {
    store: Rc<dyn Store>,
    android_id: OnceCell<Option<String>>,
    /// Held while this connection has changes to put back.
    presence: RefCell<Option<Presence>>,
    /// Held while changes are made or undone, so that the two never interleave.
    pub turn: Mutex<()>,
    pub keyboard_use: Cell<KeyboardUse>,
}

impl Journal {
    pub fn new(store: Rc<dyn Store>) -> Rc<Self> {
        let (android_id, presence, turn, keyboard_use) = Default::default();
        Rc::new(Self { store, android_id, presence, turn, keyboard_use })
    }

    fn holder(&self) -> Option<u32> {
        self.presence.borrow().as_ref().map(|presence| presence.id)
    }
}

impl Driver {
    /// Undoes what this connection changed for itself, and what connections that have ended left
    /// behind. With nothing to undo it sends nothing. What fails stays written down.
    pub async fn put_back(&self) -> Result<(), Problem> {
        let _turn = self.journal.turn.lock().await;
        let result = self.undo(|_| true).await;
        self.journal.presence.take();
        result
    }

    /// Writes down what `subject` is, unless its original is known already. Call it before the
    /// change, and make none if it fails.
    pub(crate) async fn write_down(
        &self,
        subject: &str,
        original: Option<String>,
    ) -> Result<(), Problem> {
        let phone = self.android_id().await?;
        if self.journal.holder().is_none() {
            let presence = self.command(self.phone.android.presence()).await?;
            self.journal.presence.replace(Some(presence));
        }
        let (holder, mut entries) = (self.journal.holder(), self.entries());
        match entries.iter_mut().find(|entry| entry.phone == phone && entry.subject == subject) {
            Some(entry) => entry.holder = entry.holder.and(holder),
            None => entries.push(Entry { phone, subject: subject.into(), original, holder }),
        }
        self.keep(&entries)
    }

    /// Undoes the changes whose subject is `wanted`, newest first, but for those of a connection
    /// that is alive elsewhere. One failure does not keep the others from being undone.
    pub(crate) async fn undo(&self, wanted: fn(&str) -> bool) -> Result<(), Problem> {
        let mut result = Ok(());
        for entry in self.entries().iter().rev().filter(|entry| wanted(&entry.subject)) {
            result = result.and(self.undo_one(entry).await);
        }
        if self.entries().iter().all(|entry| entry.holder != self.journal.holder()) {
            self.journal.presence.take();
        }
        result
    }

    async fn undo_one(&self, entry: &Entry) -> Result<(), Problem> {
        let android = &self.phone.android;
        let Some(holder) = entry.holder else { return Ok(()) };
        let is_ours = Some(holder) == self.journal.holder();
        if entry.phone != self.android_id().await?
            || (!is_ours && self.command(android.is_present(holder)).await?)
        {
            return Ok(());
        }
        if keyboard::is_subject(&entry.subject) {
            self.restore_keyboard(entry).await?;
        } else if self.command(android.setting(&entry.subject)).await? != entry.original {
            self.command(android.set_setting(&entry.subject, entry.original.as_deref())).await?;
        }
        // Read again, as another process may have written meanwhile.
        let mut entries = self.entries();
        entries.retain(|other| other != entry);
        self.keep(&entries)
    }

    async fn android_id(&self) -> Result<Option<String>, Problem> {
        if let Some(id) = self.journal.android_id.get() {
            return Ok(id.clone());
        }
        let id = self.command(self.phone.android.setting("secure/android_id")).await?;
        Ok(self.journal.android_id.get_or_init(|| id).clone())
    }

    fn journal_key(&self) -> String {
        format!("changes.{}.v1", self.info().serial)
    }

    fn entries(&self) -> Vec<Entry> {
        let stored = self.journal.store.get(&self.journal_key()).unwrap_or_default();
        serde_json::from_str(stored.trim_start_matches('\u{feff}')).unwrap_or_default()
    }

    fn keep(&self, entries: &[Entry]) -> Result<(), Problem> {
        if entries.is_empty() {
            self.journal.store.remove(&self.journal_key());
            return Ok(());
        }
        self.journal.store.put(&self.journal_key(), &serde_json::json!(entries).to_string())
    }
}

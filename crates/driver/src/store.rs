//! Small values that outlast the process.

use std::{cell::RefCell, collections::HashMap};

use crate::Problem;

/// Text by key: files for the CLI, `localStorage` for the page. A key ends in its format's
/// version, and may hold any character.
pub trait Store {
    /// The value, if there is one.
    fn get(&self, key: &str) -> Option<String>;
    /// Replaces the value, wholly or not at all.
    fn put(&self, key: &str, value: &str) -> Result<(), Problem>;
    /// Forgets the value.
    fn remove(&self, key: &str);
}

/// A store that lasts as long as the process.
#[derive(Debug, Default)]
pub struct MemoryStore(RefCell<HashMap<String, String>>);

impl Store for MemoryStore {
    fn get(&self, key: &str) -> Option<String> {
        self.0.borrow().get(key).cloned()
    }

    fn put(&self, key: &str, value: &str) -> Result<(), Problem> {
        self.0.borrow_mut().insert(key.into(), value.into());
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.0.borrow_mut().remove(key);
    }
}

//! A bounded memory of what was read.

use std::{collections::HashMap, hash::Hash, mem};

/// Entries in each of the two generations: over a hundred screens, in under a megabyte.
const GENERATION: usize = 4096;

/// Keeps what was used lately. When the young generation is full, the old one is dropped.
pub(crate) struct Cache<K, V> {
    young: HashMap<K, V>,
    old: HashMap<K, V>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { young: HashMap::new(), old: HashMap::new() }
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn get(&mut self, key: K) -> Option<V> {
        let value = self.young.get(&key).or_else(|| self.old.get(&key))?.clone();
        self.insert(key, value.clone());
        Some(value)
    }

    pub fn insert(&mut self, key: K, value: V) {
        if self.young.len() >= GENERATION {
            self.old = mem::take(&mut self.young);
        }
        self.young.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_bounded_and_keeps_what_is_used() {
        let mut cache = Cache::default();
        for key in 0..5 * GENERATION {
            cache.insert(key, ());
            assert!(cache.get(0).is_some());
        }
        assert!(cache.get(1).is_none());
        assert!(cache.young.len() + cache.old.len() <= 2 * GENERATION);
    }
}

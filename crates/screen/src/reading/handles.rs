//! Names each element by what it is, so that the name lasts with nothing stored.
//!
//! An identity is a hash of the app, the class, the id, the lasting words of the label, and the
//! row: the ids of the ancestors and the texts that share a row with the element. The row counts
//! even when no other element is alike, or one row's "Delete" would become another's by scrolling.
//!
//! Elements with one identity are twins. A twin's handle also hashes its position and the layout
//! of the screen, so it is refused once anything moves.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Item, Screen, roles::role_of_class, words};
use crate::{DeviceRect, Role};

/// Five characters make 43 million handles, so that an old one is unlikely to name a stranger.
pub(crate) const LENGTH: usize = 5;
pub(crate) const TWIN_LENGTH: usize = 6;

/// The handles of one screen.
pub(crate) struct Handles {
    pub by_node: Vec<String>,
    /// The handles that listed twins would have had alone.
    pub ambiguous: Vec<String>,
}

/// Whether it has the form of a handle that holds for one layout only.
pub(crate) fn is_twin_handle(handle: &str) -> bool {
    handle.len() == TWIN_LENGTH
}

impl Screen<'_> {
    pub fn handles(&self) -> Handles {
        let identities = self.identities();
        let listed = || self.items.iter().zip(&identities).filter(|(item, _)| item.listed);
        // Text outside lists is left out: a keypad's display changes with every key.
        let layout = listed()
            .filter(|(item, _)| item.role.is_control() || item.list.is_some())
            .fold(0, |hash, (item, identity)| mix_bounds(mix_number(hash, *identity), item.bounds));

        // Counting handles, not identities, makes twins of two identities that hash alike.
        let mut by_node: Vec<_> = identities.iter().map(|hash| spell(*hash, LENGTH)).collect();
        let mut counts = HashMap::new();
        for (item, handle) in self.items.iter().zip(&by_node) {
            let (listed, all) = counts.entry(handle.clone()).or_insert((0, 0));
            *listed += usize::from(item.listed);
            *all += 1;
        }
        let (mut taken, mut ambiguous) = (HashSet::new(), Vec::new());
        let mut twins_so_far = [0; 2];
        for (item, handle) in self.items.iter().zip(&mut by_node) {
            let (listed, all) = counts[handle];
            if (if item.listed { listed } else { all }) == 1 {
                continue;
            }
            // Numbered apart, so that a wrapper that comes or goes renames nothing listed.
            let number = &mut twins_so_far[usize::from(item.listed)];
            *number += 1;
            let mut hash = mix_number(layout, *number << 1 | u64::from(item.listed));
            while !taken.insert(spell(hash, TWIN_LENGTH)) {
                hash = mix_number(hash, 0);
            }
            let shared = std::mem::replace(handle, spell(hash, TWIN_LENGTH));
            ambiguous.extend(item.listed.then_some(shared));
        }
        Handles { by_node, ambiguous }
    }

    fn identities(&self) -> Vec<u64> {
        let said: Vec<_> = self.items.iter().map(|item| mix_lasting(0, &item.words)).collect();
        let texts = self.texts_by_group(&said);
        // For each node, what it and its ancestors hand down: their ids, and the texts of its row.
        let mut handed: Vec<(u64, u64)> = Vec::with_capacity(self.items.len());
        let identity = |(index, item): (usize, &Item)| {
            let node = item.node;
            let (ids, row) = node.parent.map_or((0, 0), |parent| handed[parent]);
            let ids = node.resource_id.as_deref().map_or(ids, |id| mix(ids, id));
            let own = match item.role {
                // A page's text comes and goes, and so does the placeholder in a field.
                _ if item.container => said[index],
                Role::Field if node.resource_id.is_some() => said[index],
                _ => said[index].wrapping_add(texts[index]),
            };
            let row_texts = said[index].wrapping_add(texts[index]);
            handed.push(match item.role {
                Role::List => (ids, 0),
                _ if row_texts != 0 && self.is_row(item) => (ids, mix_number(row, row_texts)),
                _ => (ids, row),
            });

            let mut hash = mix(mix(ids, node.package.as_deref().unwrap_or_default()), &node.class);
            // A label that is nothing but a state or an age has nothing else to go by.
            if own == 0
                && matches!(item.role, Role::Button | Role::Text | Role::Image)
                && !item.container
            {
                hash = mix(hash, &item.label);
            }
            let neighbour = self.telling_neighbour(item, row).map_or(0, |text| said[text]);
            [own, row, neighbour, item.listed.into()].into_iter().fold(hash, mix_number)
        };
        self.items.iter().enumerate().map(identity).collect()
    }

    /// For each node, the texts for which it is the nearest ancestor that is or holds a control.
    /// Texts that are scrolled away count too, where the tree has them.
    fn texts_by_group(&self, said: &[u64]) -> Vec<u64> {
        let count = self.items.len();
        let (mut holds_control, mut holds_toggle) = (vec![false; count], vec![false; count]);
        for (index, item) in self.items.iter().enumerate().rev() {
            holds_control[index] |= item.role.is_control() || item.role == Role::List;
            holds_toggle[index] |= role_of_class(item.node).is_some_and(Role::is_toggle);
            if let Some(parent) = item.node.parent {
                holds_control[parent] |= holds_control[index];
                holds_toggle[parent] |= holds_toggle[index];
            }
        }
        let (mut groups, mut texts) = (vec![None; count], vec![0; count]);
        for (index, item) in self.items.iter().enumerate() {
            let group = item.node.parent.and_then(|parent| groups[parent]);
            groups[index] = if holds_control[index] { Some(index) } else { group };
            let Some(group) = group.filter(|_| !holds_control[index] && said[index] != 0) else {
                continue;
            };
            // The summary of a setting with a switch describes the switch's state.
            let is_summary = item.node.resource_id.as_deref() == Some("android:id/summary");
            if !(is_summary && holds_toggle[group]) {
                texts[group] = mix_number(texts[group], said[index]);
            }
        }
        texts
    }

    /// Whether what it says is about the controls in it: a row or a card, and not a whole page.
    fn is_row(&self, item: &Item) -> bool {
        let height = i64::from(item.bounds.height());
        match item.list.map(|list| &self.items[list]) {
            Some(list) => {
                let holds_pages = ["ScrollView", "Pager", "WebView"]
                    .iter()
                    .any(|name| list.node.class.ends_with(name));
                item.node.parent == item.list && !holds_pages
                    || height * 10 < i64::from(list.bounds.height()) * 9
            }
            None => height * 3 <= i64::from(self.layout.size.height),
        }
    }

    /// The neighbour that tells a control from its like where the tree has no node for a row.
    fn telling_neighbour(&self, item: &Item, row: u64) -> Option<usize> {
        let neighbour = item.neighbour?;
        // A row is as wide as its list, and the heading above it is no part of it.
        let is_row_itself = item.role == Role::Button
            && !item.node.class.ends_with("Button")
            && item.bounds.width() > self.layout.size.width / 3 * 2;
        let is_named_by_it = item.words.is_empty() && item.role != Role::Button;
        let stands_under_it = item.list.is_some() && row == 0;
        let tells = neighbour.beside
            || stands_under_it
            || is_named_by_it && item.node.resource_id.is_none();
        (tells && !is_row_itself).then_some(neighbour.index)
    }
}

pub(crate) fn mix(hash: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), hash)
}

fn mix_lasting(hash: u64, label: &str) -> u64 {
    words::lasting(label).fold(hash, mix)
}

pub(crate) fn mix_number(hash: u64, number: u64) -> u64 {
    // Side by side: as a seed and an input, the two would be combined by a plain XOR.
    xxh3_64_with_seed([hash.to_le_bytes(), number.to_le_bytes()].as_flattened(), 0)
}

fn mix_bounds(hash: u64, bounds: DeviceRect) -> u64 {
    let edges = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
    edges.into_iter().fold(hash, |hash, edge| mix_number(hash, edge as u64))
}

/// A letter, then letters and digits.
pub(crate) fn spell(mut hash: u64, length: usize) -> String {
    const ALPHABET: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";
    let letter = |position| {
        let base = if position == 0 { 26 } else { 36 };
        let digit = hash % base;
        hash /= base;
        char::from(ALPHABET[digit as usize])
    };
    (0..length).map(letter).collect()
}

//! Gives each control the words inside it, and decides which nodes are worth listing.

use super::{Screen, words};
use crate::{Role, layout::area};

/// A control is only a wrapper when the controls in it take this many hundredths of it.
const FILLED_PERCENT: i64 = 95;

impl Screen<'_> {
    pub(super) fn gather_labels(&mut self) {
        // The nearest ancestor with words of its own, which a web page often repeats in a child.
        let mut speakers: Vec<Option<usize>> = Vec::with_capacity(self.items.len());
        for index in 0..self.items.len() {
            let (before, rest) = self.items.split_at_mut(index);
            let item = &mut rest[0];
            let speaker = item.node.parent.and_then(|parent| {
                if before[parent].words.is_empty() { speakers[parent] } else { Some(parent) }
            });
            speakers.push(speaker);
            item.label.clone_from(&item.words);
            if !item.shown() {
                continue;
            }
            if item.is_plain_label() {
                let repeats = speaker.is_some_and(|speaker| {
                    let speaker = &before[speaker];
                    speaker.listed && !speaker.container && speaker.words == item.words
                });
                item.listed = !repeats && item.owner.is_none_or(|owner| before[owner].container);
                if let Some(owner) = item.owner {
                    words::append(&mut before[owner].label, &item.words);
                }
            } else {
                item.listed = item.role.is_control()
                    || item.role == Role::List
                        && (item.node.scrollable == Some(true) || !item.words.is_empty());
            }
        }
    }

    /// Drops controls that no finger can reach because the controls inside them fill them.
    pub(super) fn drop_wrappers(&mut self) {
        // For each control, the area of the controls in it, and the one that fills it alone.
        let mut filled = vec![(0, None); self.items.len()];
        let is_filled = |part: i64, whole| part * 100 >= area(whole) * FILLED_PERCENT;
        for (index, item) in self.items.iter().enumerate() {
            if let Some(owner) = item.owner.filter(|_| item.listed && item.role.is_control()) {
                filled[owner].0 += area(item.bounds);
                if is_filled(area(item.bounds), self.items[owner].bounds) {
                    filled[owner].1 = Some(index);
                }
            }
        }
        for (index, (inside, heir)) in filled.into_iter().enumerate() {
            let item = &mut self.items[index];
            if item.role != Role::Button || !is_filled(inside, item.bounds) {
                continue;
            }
            item.listed &= heir.is_none() && !item.label.is_empty();
            if let Some(heir) = heir {
                let mut label = std::mem::replace(&mut item.label, item.words.clone());
                words::append(&mut label, &self.items[heir].label);
                self.items[heir].label = label;
            }
        }
    }
}

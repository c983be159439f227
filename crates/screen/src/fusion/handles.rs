//! Names read text by its words and its row, never by its position.
//!
//! The text that starts the row always counts, so that one row's "Delete" does not become
//! another's by scrolling. Those still alike are told apart by the rest of the row, then by the
//! row above, and last by their order among the very same texts.

use std::collections::{HashMap, HashSet};

use crate::{
    Elements, Source,
    fold::letters,
    layout::on_one_line,
    reading::{
        handles::{LENGTH, TWIN_LENGTH, mix, mix_number, spell},
        words,
    },
};

/// A read text while it is being named.
struct Unnamed {
    position: usize,
    hash: u64,
    /// What may tell it from its like, most lasting first.
    marks: [u64; 2],
}

impl Elements {
    pub(super) fn name_read_text(&mut self) {
        let mut unnamed = self.identities();
        let everything = unnamed.iter().fold(0, |hash, text| mix_number(hash, text.hash));
        let mut taken: HashSet<_> = self.elements.iter().map(|one| one.handle.clone()).collect();
        for round in 0..=2 {
            let mut counts = HashMap::new();
            for text in &unnamed {
                *counts.entry(spell(text.hash, LENGTH)).or_insert(0) += 1;
            }
            unnamed.retain_mut(|text| {
                let handle = spell(text.hash, LENGTH);
                let is_alone = counts[&handle] == 1 && taken.insert(handle.clone());
                if is_alone {
                    self.elements[text.position].handle = handle;
                } else {
                    self.ambiguous.push(handle);
                    text.hash =
                        mix_number(text.hash, *text.marks.get(round).unwrap_or(&everything));
                }
                !is_alone
            });
        }
        for (number, text) in (0..).zip(unnamed) {
            let mut hash = mix_number(text.hash, number);
            while !taken.insert(spell(hash, TWIN_LENGTH)) {
                hash = mix_number(hash, 0);
            }
            self.elements[text.position].handle = spell(hash, TWIN_LENGTH);
        }
    }

    fn identities(&self) -> Vec<Unnamed> {
        let said = |at: usize| {
            words::lasting(&self[at].label).fold(1, |hash, part| mix(hash, &letters(part)))
        };
        let has_words = |at: &usize| !self[*at].label.is_empty() && !self[*at].place.container;
        let texts: Vec<_> = (0..self.len()).filter(has_words).collect();
        let (mut unnamed, mut above) = (Vec::new(), 0);
        for row in texts.chunk_by(|a, b| on_one_line(self[*a].bounds, self[*b].bounds)) {
            let (start, whole) = (said(row[0]), row.iter().map(|at| said(*at)).fold(0, mix_number));
            for &position in row.iter().filter(|at| self[**at].source == Source::Ocr) {
                let control = self[position].parent.map_or("", |parent| &self[parent].handle);
                let hash = mix(mix_number(said(position), start), control);
                unnamed.push(Unnamed { position, hash, marks: [whole, above] });
            }
            above = whole;
        }
        unnamed
    }
}

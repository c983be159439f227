//! What changed between two looks at the screen, and what is kept of a look to find out.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Element, Elements, view::Field};

/// What can change about an element while its handle stays.
const COMPARED: [Field; 9] = [
    Field::Text,
    Field::ContentDesc,
    Field::Bounds,
    Field::Clickable,
    Field::Enabled,
    Field::Focused,
    Field::Checked,
    Field::Selected,
    Field::Covered,
];

/// Elements in a form that can be stored between calls. It holds a password only as dots.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot(Vec<(Record, [Value; COMPARED.len()])>);

/// An element, as a diff names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Its handle.
    pub id: String,
    /// Its label.
    pub label: String,
}

/// One field of one element that is different now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The field's name, as in a view.
    pub field: String,
    /// What it was.
    pub from: Value,
    /// What it is.
    pub to: Value,
}

/// An element that stayed and is different.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    /// The element, as it is now.
    #[serde(flatten)]
    pub element: Record,
    /// How it differs.
    pub changes: Vec<Change>,
}

/// The difference between two screens, by handle and in reading order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    /// What is new.
    pub added: Vec<Record>,
    /// What is gone.
    pub removed: Vec<Record>,
    /// What moved, or changed its text or state.
    pub changed: Vec<Changed>,
}

impl Snapshot {
    /// What is worth keeping of `elements`.
    pub fn of(elements: &Elements) -> Self {
        let keep = |element: &Element| {
            let record = Record { id: element.handle.clone(), label: element.label.clone() };
            (record, COMPARED.map(|field| field.of(element, elements)))
        };
        Self(elements.iter().map(keep).collect())
    }
}

impl Diff {
    /// What changed from `before` to `after`.
    pub fn between(before: &Elements, after: &Elements) -> Self {
        Self::since(&Snapshot::of(before), after)
    }

    /// What changed since a stored look.
    pub fn since(before: &Snapshot, after: &Elements) -> Self {
        let earlier: HashMap<_, _> =
            before.0.iter().map(|(one, values)| (&one.id, values)).collect();
        let now: HashSet<_> = after.iter().map(|element| &element.handle).collect();
        let removed = before.0.iter().map(|(one, _)| one).filter(|one| !now.contains(&one.id));
        let mut diff = Self { removed: removed.cloned().collect(), ..Self::default() };
        for (element, values) in Snapshot::of(after).0 {
            let Some(old) = earlier.get(&element.id) else {
                diff.added.push(element);
                continue;
            };
            let fields =
                COMPARED.iter().zip(*old).zip(values).filter(|((_, from), to)| *from != to);
            let changes = fields.map(|((field, from), to)| Change {
                field: field.name().into(),
                from: from.clone(),
                to,
            });
            let changes: Vec<_> = changes.collect();
            diff.changed.extend((!changes.is_empty()).then_some(Changed { element, changes }));
        }
        diff
    }

    /// Whether the two screens have the same elements, in the same state and place.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}

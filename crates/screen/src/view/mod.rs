//! Prints elements in aua's schema: chosen fields of chosen elements, in one of four formats.

mod field;
mod filter;
mod tsv;

use std::{collections::HashSet, str::FromStr};

pub use field::Field;
pub use filter::{Filter, region};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{DeviceSize, Diff, Element, Elements, Record, Snapshot, Source};

/// How elements are written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Every field, null where it is not known.
    #[default]
    Json,
    /// JSON without nulls, usual values, and what follows from the rest.
    Compact,
    /// One element a line.
    Tsv,
    /// Compact, and only what changed since the previous look.
    Delta,
}

/// What to print.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct View {
    /// How.
    pub format: Format,
    /// Which fields, in which order. `None` leaves it to the format.
    pub fields: Option<Vec<Field>>,
    /// Which elements.
    pub filter: Filter,
    /// Whether to leave out `meta`, and the comment lines of TSV.
    pub no_meta: bool,
}

/// What is printed with the elements.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Context {
    /// The screen's size.
    pub size: DeviceSize,
    /// The app in front.
    pub package: Option<String>,
    /// Its activity.
    pub activity: Option<String>,
    /// Facts about the look, such as `duration_ms` and `tier_used`.
    pub meta: Map<String, Value>,
    /// The look that a delta starts from. Without one, it gives every element.
    pub previous: Option<Snapshot>,
}

/// A view's JSON form, to serialise alone or inside another result.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Document {
    schema_version: u32,
    screen: Row,
    #[serde(flatten)]
    body: Body,
    #[serde(skip_serializing_if = "Map::is_empty")]
    meta: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
enum Body {
    Whole { elements: Vec<Row> },
    Delta { unchanged: bool, added: Vec<Row>, changed: Vec<Row>, removed: Vec<Record> },
}

/// An object whose keys keep their order.
#[derive(Debug, Clone, PartialEq)]
struct Row(Vec<(&'static str, Value)>);

/// A name or a region that is not understood.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ViewError {
    /// No field has this name.
    #[error("There is no field {0:?}. The fields are {names}.", names = field_names())]
    Field(String),
    /// No format has this name.
    #[error("There is no format {0:?}. The formats are json, compact, tsv and delta.")]
    Format(String),
    /// These are not the edges of a box.
    #[error("The region {0:?} is not left,top,right,bottom of a box.")]
    Region(String),
}

impl View {
    /// The text to print, with no line break at its end.
    pub fn render(&self, elements: &Elements, context: &Context) -> String {
        if self.format != Format::Tsv {
            return serde_json::to_string(&self.document(elements, context)).unwrap_or_default();
        }
        let shown = self.filter.apply(elements);
        let usual = [Field::Id, Field::Text, Field::Desc, Field::Rid, Field::Clickable];
        let table = tsv::table(self.fields.as_deref().unwrap_or(&usual), &shown, elements);
        if self.no_meta {
            table
        } else {
            tsv::comments(context, elements.len(), shown.len()) + &table
        }
    }

    /// The JSON form. For TSV, that of the compact format.
    pub fn document(&self, elements: &Elements, context: &Context) -> Document {
        let is_full = self.format == Format::Json;
        let usual = if is_full { Field::full() } else { Field::ALL.to_vec() };
        let row = |element: &&Element| {
            let fields = self.fields.as_ref().unwrap_or(&usual).iter();
            let fields = fields
                .filter(|field| is_full || self.fields.is_some() || field.is_telling(element));
            self.row(fields.map(|field| (field.name(), field.of(element, elements))))
        };
        let shown = self.filter.apply(elements);
        let body = match context.previous.as_ref().filter(|_| self.format == Format::Delta) {
            None => Body::Whole { elements: shown.iter().map(row).collect() },
            Some(previous) => {
                let diff = Diff::since(previous, elements);
                let rows = |ids: HashSet<&String>| {
                    shown.iter().filter(|element| ids.contains(&element.handle)).map(row).collect()
                };
                Body::Delta {
                    unchanged: diff.is_empty(),
                    added: rows(diff.added.iter().map(|one| &one.id).collect()),
                    changed: rows(diff.changed.iter().map(|one| &one.element.id).collect()),
                    removed: diff.removed,
                }
            }
        };
        let screen = self.row([
            ("width", context.size.width.into()),
            ("height", context.size.height.into()),
            ("package", context.package.as_deref().into()),
            ("activity", context.activity.as_deref().into()),
            ("source", source(elements).into()),
        ]);
        let mut meta = context.meta.clone();
        meta.retain(|_, value| !self.no_meta && (is_full || !value.is_null()));
        Document { schema_version: 1, screen, body, meta }
    }

    fn row(&self, pairs: impl IntoIterator<Item = (&'static str, Value)>) -> Row {
        let is_kept = |(_, value): &(_, Value)| self.format == Format::Json || !value.is_null();
        Row(pairs.into_iter().filter(is_kept).collect())
    }
}

fn source(elements: &Elements) -> &'static str {
    let has = |source| elements.iter().any(|element| element.source == source);
    match (has(Source::Hierarchy), has(Source::Ocr)) {
        (_, false) => "hierarchy",
        (false, true) => "vision",
        (true, true) => "mixed",
    }
}

fn field_names() -> String {
    Field::ALL.iter().map(|field| field.name()).collect::<Vec<_>>().join(", ")
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl FromStr for Format {
    type Err = ViewError;

    fn from_str(name: &str) -> Result<Self, ViewError> {
        let wanted = Value::from(name.trim().to_ascii_lowercase());
        serde_json::from_value(wanted).map_err(|_| ViewError::Format(name.into()))
    }
}

impl ViewError {
    /// A stable name, for programs and translations.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Field(_) => "unknown_field",
            Self::Format(_) => "unknown_format",
            Self::Region(_) => "bad_region",
        }
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &'static str {
        match self {
            Self::Field(_) | Self::Format(_) => "Use one of the listed names.",
            Self::Region(_) => "Give four whole numbers in screen pixels, such as 0,0,1080,300.",
        }
    }
}

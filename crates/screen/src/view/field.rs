//! The fields of an element's row.

use std::str::FromStr;

use serde_json::{Value, json};

use super::ViewError;
use crate::{Element, Elements, Role};

/// Defines the fields, each with its name and its meaning.
macro_rules! fields {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// A column of a view.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Field {
            $(#[doc = $doc] $variant,)*
        }

        impl Field {
            /// Every field, in the order of a full row.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its key in JSON and its heading in TSV.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

fields! {
    Id "id" "The handle.",
    Type "type" "The class without its package, or `Text` for what OCR read.",
    Text "text" "The text: a row's label, a field's content, dots for a password.",
    Label "label" "What a person would call it.",
    Rid "rid" "The resource id without its package.",
    ResourceId "resource_id" "The whole resource id.",
    Desc "desc" "The description, by its short name.",
    ContentDesc "content_desc" "The description.",
    Bounds "bounds" "Left, top, right and bottom, in device pixels.",
    Center "center" "The middle of the bounds.",
    Clickable "clickable" "Whether it takes a tap.",
    Enabled "enabled" "Whether it responds.",
    Focused "focused" "Whether keys go to it.",
    Checkable "checkable" "Whether it can be on or off.",
    Checked "checked" "Whether it is on.",
    Selected "selected" "Whether it is the chosen one of its group.",
    Scrollable "scrollable" "Whether it has more to scroll to.",
    LongClickable "long_clickable" "Whether it takes a long press.",
    Password "password" "Whether it hides what is typed.",
    Covered "covered" "Whether the keyboard hides it.",
    Parent "parent" "The handle of its nearest listed ancestor.",
    Source "source" "`hierarchy` or `ocr`.",
    Confidence "confidence" "How sure OCR is, from 0 to 1.",
}

impl Field {
    /// Reads names with commas between them, or `all`.
    pub fn list(names: &str) -> Result<Vec<Self>, ViewError> {
        if names.trim().eq_ignore_ascii_case("all") {
            return Ok(Self::full());
        }
        let mut fields = Vec::new();
        for name in names.split(',').filter(|name| !name.trim().is_empty()) {
            let field = name.parse()?;
            fields.extend((!fields.contains(&field)).then_some(field));
        }
        if fields.is_empty() { Err(ViewError::Field(names.into())) } else { Ok(fields) }
    }

    /// Every field but the short forms of others.
    pub(super) fn full() -> Vec<Self> {
        Self::ALL.iter().copied().filter(|field| !matches!(field, Self::Rid | Self::Desc)).collect()
    }

    /// Its value for `element`, one of `elements`. What is not known is null.
    pub fn of(self, element: &Element, elements: &Elements) -> Value {
        let (min, max) = (element.bounds.min, element.bounds.max);
        match self {
            Self::Id => json!(element.handle),
            Self::Type if element.source == crate::Source::Ocr => json!("Text"),
            Self::Type => json!(element.class.rsplit('.').next()),
            Self::Text => json!(element.shown_text()),
            Self::Label => json!(Some(&element.label).filter(|label| !label.is_empty())),
            Self::Rid => json!(element.id_tail()),
            Self::ResourceId => json!(element.resource_id),
            Self::Desc | Self::ContentDesc => json!(element.content_desc),
            Self::Bounds => json!([min.x, min.y, max.x, max.y]),
            Self::Center => json!(element.center().to_array()),
            Self::Clickable => json!(element.clickable),
            Self::Enabled => json!(element.enabled),
            Self::Focused => json!(element.focused),
            Self::Checkable => json!(element.checkable),
            Self::Checked => json!(element.checked),
            Self::Selected => json!(element.selected),
            Self::Scrollable => json!(element.scrollable),
            Self::LongClickable => json!(element.long_clickable),
            Self::Password => json!(element.password),
            Self::Covered => json!(element.covered),
            Self::Parent => {
                json!(element.parent.and_then(|at| elements.get(at)).map(|one| &one.handle))
            }
            Self::Source => json!(element.source),
            Self::Confidence => {
                json!(element.confidence.map(|sure| (f64::from(sure) * 100.0).round() / 100.0))
            }
        }
    }

    /// Whether the compact format prints it unasked: not if it is the usual value, or follows from
    /// the rest of the row.
    pub(super) fn is_telling(self, element: &Element) -> bool {
        let is_on = |flag| flag == Some(true);
        let (text, desc) = (element.shown_text(), element.content_desc.as_deref());
        match self {
            Self::Id | Self::Type | Self::Text | Self::Bounds => true,
            Self::Label => {
                let label = Some(&*element.label);
                matches!(element.role, Role::Field | Role::Slider) && label != text && label != desc
            }
            Self::Rid => element.label.is_empty() || element.role.is_control(),
            Self::ContentDesc => !text.zip(desc).is_some_and(|(text, desc)| text.contains(desc)),
            Self::Clickable => is_on(element.clickable),
            Self::Enabled => element.enabled == Some(false),
            Self::Focused => is_on(element.focused),
            Self::Checked => is_on(element.checkable) || is_on(element.checked),
            Self::Selected => is_on(element.selected),
            Self::Scrollable => is_on(element.scrollable),
            Self::LongClickable => is_on(element.long_clickable) && !is_on(element.clickable),
            Self::Password => is_on(element.password),
            Self::Covered => element.covered,
            Self::Source => element.source == crate::Source::Ocr,
            Self::ResourceId
            | Self::Desc
            | Self::Center
            | Self::Checkable
            | Self::Parent
            | Self::Confidence => false,
        }
    }
}

impl FromStr for Field {
    type Err = ViewError;

    fn from_str(name: &str) -> Result<Self, ViewError> {
        let wanted = name.trim().to_ascii_lowercase().replace('-', "_");
        let found = Self::ALL.iter().find(|field| field.name() == wanted);
        found.copied().ok_or_else(|| ViewError::Field(name.trim().into()))
    }
}

//! Values as written. Their type is decided by the field that holds them, not by their look.

use std::{borrow::Cow, collections::BTreeMap};

use super::{cursor::Cursor, literal::Flavour};

pub(crate) type Fields = BTreeMap<String, Value>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Null,
    /// An unquoted number or boolean, kept as text so that a PIN such as `0071` survives.
    Bare(String),
    Text(String),
    List(Vec<Value>),
    Object(Fields),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Bare(text) | Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.text()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The number that `2.5 seconds` begins with.
    pub fn leading_number(&self) -> Option<f64> {
        self.number().or_else(|| {
            let text = self.text()?.trim();
            let is_past = |&(at, c): &(usize, char)| {
                !matches!((at, c), (_, '0'..='9' | '.') | (0, '-' | '+'))
            };
            text[..text.char_indices().find(is_past)?.0].parse().ok()
        })
    }

    pub fn boolean(&self) -> Option<bool> {
        self.text()?.trim().to_ascii_lowercase().parse().ok()
    }

    /// The list or object that a string spells in JSON; any other value as it is.
    pub fn unpacked(&self) -> Cow<'_, Self> {
        if let Self::Text(text) = self {
            let mut cursor = Cursor::new(text.trim());
            if let Ok(value @ (Self::List(_) | Self::Object(_))) = cursor.value(Flavour::Json)
                && cursor.rest.is_empty()
            {
                return Cow::Owned(value);
            }
        }
        Cow::Borrowed(self)
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Null => serde_json::Value::Null,
            Self::Bare(word) => serde_json::from_str(&word.to_ascii_lowercase())
                .unwrap_or_else(|_| word.as_str().into()),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Object(fields) => fields.iter().map(|(k, v)| (k.clone(), v.to_json())).collect(),
        }
    }
}

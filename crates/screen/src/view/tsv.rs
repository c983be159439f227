//! One element a line, with tabs between its fields.

use serde_json::Value;

use super::{Context, Field};
use crate::{Element, Elements};

pub(super) fn table(fields: &[Field], shown: &[&Element], elements: &Elements) -> String {
    let heading: Vec<_> = fields.iter().map(|field| field.name()).collect();
    let rows = shown.iter().map(|element| {
        let cells: Vec<_> = fields.iter().map(|field| cell(&field.of(element, elements))).collect();
        cells.join("\t")
    });
    [heading.join("\t")].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

/// Two lines that start with `#`.
pub(super) fn comments(context: &Context, count: usize, shown: usize) -> String {
    let pair = |key: &str, value: &Value| match value {
        Value::Null => String::new(),
        value => format!(" {}={}", escape(key), cell(value)),
    };
    let package = pair("package", &context.package.as_deref().into());
    let activity = pair("activity", &context.activity.as_deref().into());
    let meta: String = context.meta.iter().map(|(key, value)| pair(key, value)).collect();
    let (width, height) = context.size.to_tuple();
    format!("#{package}{activity} {width}x{height}\n# elements={count} shown={shown}{meta}\n")
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => escape(text),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        other => escape(&other.to_string()),
    }
}

/// Leaves nothing that ends a cell or a line, or that a terminal would obey.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let steers = matches!(character, '\\' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || steers {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

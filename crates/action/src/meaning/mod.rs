//! Turns a call into a checked action in device pixels.

mod aim;
mod canonical;
mod group;
mod qwen;
mod reader;
mod ui_tars;

use reader::{Problems, Reader};

use crate::{
    Decision, Dialect, ErrorKind, View,
    error::Result,
    syntax::{Candidate, Fields},
};

pub(crate) fn decide(candidate: &Candidate, view: &View) -> Result<Decision> {
    let problems = Problems::default();
    let no_fields = Fields::new();
    let reader = |dialect, fields| Reader { dialect, fields, view, problems: &problems };
    let decision = match candidate {
        Candidate::Object(dialect @ (Dialect::WebdroidJson | Dialect::GeminiJson), fields) => {
            reader(*dialect, fields).named_by_field()
        }
        Candidate::Object(dialect, fields) => reader(*dialect, fields).qwen(),
        Candidate::Function(dialect @ Dialect::OpenAutoglmFunction, call) => {
            let reader = reader(*dialect, &call.fields);
            if call.name == "do" { reader.named_by_field() } else { reader.canonical(&call.name) }
        }
        Candidate::Function(dialect, call) => reader(*dialect, &call.fields).ui_tars(&call.name),
        Candidate::Batch(calls) => reader(Dialect::MobilerunXml, &no_fields).batch(calls),
        Candidate::Malformed => None,
    };
    match (problems.into_inner(), decision) {
        (None, Some(decision)) => Ok(decision),
        (problem, _) => Err(problem.unwrap_or_else(|| {
            ErrorKind::BadValue
                .because("The action is malformed. Check its brackets, commas and quotes.")
        })),
    }
}

/// `Long Press` and `long-press` are `long_press`.
fn normalise(name: &str) -> String {
    let words = name.trim().split([' ', '-']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// The start of the model's own text, quoted, for a message.
fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

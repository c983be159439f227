//! Replies in, actions out.

mod autoglm;
mod canonical;
mod coordinates;
mod corpus;
mod elements;
mod hostile;
mod mobilerun;
mod models;
mod qwen;
mod scanning;
mod ui_tars;

use serde_json::{Value, json};
use tapwire_action::{Dialect, View, parse};
use tapwire_screen::Mapping;

fn view(picture: (i32, i32), device: (i32, i32)) -> View<'static> {
    View { mapping: Mapping { picture: picture.into(), device: device.into() }, elements: None }
}

/// Sizes that are easy to check by eye: picture pixels double, and thousandths keep x and double y.
fn plain_view() -> View<'static> {
    view((500, 1000), (1000, 2000))
}

/// The canonical JSON of a reply, or `{"error": code}`.
fn outcome(dialect: Dialect, reply: &str, view: &View) -> Value {
    match parse(dialect, reply, view) {
        Ok(parsed) => json!(parsed.decision),
        Err(error) => json!({ "error": error.code() }),
    }
}

/// Whether `actual` has all that `expected` has, with coordinates within `slack` pixels.
fn covers(actual: &Value, expected: &Value, slack: i64) -> bool {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(key, value)| {
            let is_coordinate = ["x", "y", "fromX", "fromY", "toX", "toY"].contains(&key.as_str());
            match actual[key].as_i64().zip(value.as_i64()) {
                Some((a, b)) if is_coordinate => (a - b).abs() <= slack,
                _ => covers(&actual[key], value, slack),
            }
        }),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| covers(a, b, slack))
        }
        _ => actual == expected,
    }
}

/// Each case is a reply, and either some of its canonical JSON or an error code.
#[track_caller]
fn check_in(view: &View, dialect: Dialect, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(reply, expected)| {
        let expected = match expected.starts_with('{') {
            true => serde_json::from_str(expected).unwrap(),
            false => json!({ "error": expected }),
        };
        let actual = outcome(dialect, reply, view);
        (!covers(&actual, &expected, 0))
            .then(|| format!("{reply}\n  gave {actual}\n  not {expected}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "in {dialect}:\n{}", wrong.join("\n"));
}

#[track_caller]
fn check(dialect: Dialect, cases: &[(&str, &str)]) {
    check_in(&plain_view(), dialect, cases);
}

const HOME: &str = r#"{"action":"home"}"#;

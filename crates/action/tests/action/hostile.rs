//! Replies that no sane model writes.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};
use tapwire_action::{Dialect, MAX_NESTING, MAX_REPLY_BYTES};

use crate::{check, outcome, plain_view, view};

/// Replies of every syntax, with `#` for a number.
const SHAPES: [&str; 9] = [
    r#"{"action":"tap","x":#,"y":#}"#,
    r#"{"action":"sequence","actions":[{"action":"swipe","from":[#,#],"to":[#,#]}]}"#,
    r#"{"action":"long_press","bounds":[#,#,#,#],"reason":"好\n"}"#,
    r#"{"action":"swipe","direction":"right"}"#,
    r#"do(action="Swipe", start=[#,#], end=[#,#])"#,
    r#"<invoke name="tap"><parameter name="point">[#,#]</parameter></invoke>"#,
    "Action: scroll(point='<point># #</point>', direction='up')",
    "Action: click(start_box='(#,#,#,#)')",
    r#"<tool_call>{"name":"mobile_use","arguments":{"action":"click","coordinate":[#,#]}}"#,
];

const NOISE: [&str; 16] = [
    "\"", "'", "“", "”", "\\", "{", "}", "[", "（", ")", "，", "\n", "</think>", "<think>", "```",
    "🍵",
];

fn reply() -> impl Strategy<Value = String> {
    let number = prop_oneof![
        6 => (0..1001).prop_map(f64::from),
        2 => -5.0..3000.0,
        1 => any::<f64>(),
    ];
    (select(&SHAPES), [number.clone(), number.clone(), number.clone(), number]).prop_map(
        |(shape, numbers)| {
            numbers
                .iter()
                .fold(shape.to_owned(), |text, n| text.replacen('#', &format!("{n:?}"), 1))
        },
    )
}

fn is_on_screen(value: &Value, device: (i32, i32)) -> bool {
    let within = |value: &Value, size: i32| (0..size.into()).contains(&value.as_i64().unwrap());
    match value {
        Value::Array(items) => items.iter().all(|item| is_on_screen(item, device)),
        Value::Object(fields) => fields.iter().all(|(key, value)| match key.as_str() {
            "x" | "fromX" | "toX" => within(value, device.0),
            "y" | "fromY" | "toY" => within(value, device.1),
            _ => is_on_screen(value, device),
        }),
        _ => true,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_reply_panics_or_points_off_the_screen(
        reply in reply(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), select(&NOISE), 0..3usize), 0..4),
        picture in (0..2000, 0..2000),
        device in (1..4000, 1..4000),
    ) {
        let mut chars: Vec<char> = reply.chars().collect();
        for (at, noise, removed) in edits {
            let at = at.index(chars.len());
            chars.splice(at..chars.len().min(at + removed), noise.chars());
        }
        let reply = String::from_iter(chars);
        for dialect in Dialect::ALL {
            let actual = outcome(dialect, &reply, &view(picture, device));
            prop_assert!(is_on_screen(&actual, device), "{dialect}: {reply} gave {actual}");
        }
    }

    #[test]
    fn a_cut_off_reply_is_never_an_action(reply in reply(), cut: prop::sample::Index) {
        let start = &reply[..reply.floor_char_boundary(cut.index(reply.len()))];
        for dialect in Dialect::ALL {
            let error = &outcome(dialect, start, &plain_view())["error"];
            prop_assert!(error == "truncated" || error == "no_action", "{dialect}: {start}");
        }
    }

    #[test]
    fn any_printable_text_arrives_unchanged(parts in prop::collection::vec(select(&NOISE), 1..20)) {
        let text = json!(parts.concat());
        for reply in [format!(r#"{{"action":"type","text":{text}}}"#), format!("do(action='Type', text={text})")] {
            prop_assert_eq!(&outcome(Dialect::WebdroidJson, &reply, &plain_view())["text"], &text);
        }
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let nested =
        |depth| format!(r#"{{"action":"home","a":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    check(
        Dialect::WebdroidJson,
        &[(&nested(MAX_NESTING - 1), crate::HOME), (&nested(MAX_NESTING), "limit")],
    );
    let long = " ".repeat(MAX_REPLY_BYTES) + crate::HOME;
    assert_eq!(outcome(Dialect::WebdroidJson, &long, &plain_view())["error"], "limit");
}

/// A parser that went back over its input would not finish these.
#[test]
fn long_runs_of_openers_are_read_in_one_pass() {
    for (dialect, unit, code) in [
        (Dialect::WebdroidJson, "{ ", "no_action"),
        (Dialect::WebdroidJson, "{“", "truncated"),
        (Dialect::WebdroidJson, r#"{"a":"#, "limit"),
        (Dialect::WebdroidJson, "do(", "no_action"),
        (Dialect::WebdroidJson, r#"do(a="b" c)"#, "limit"),
        (Dialect::WebdroidJson, "<invoke ", "truncated"),
        (Dialect::WebdroidJson, "<think>", "truncated"),
        (Dialect::UiTars1, "\n ", "no_action"),
    ] {
        let reply = unit.repeat(MAX_REPLY_BYTES / 4 / unit.len());
        assert_eq!(outcome(dialect, &reply, &plain_view())["error"], code, "{unit}");
    }
}

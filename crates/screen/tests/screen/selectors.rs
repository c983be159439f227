//! Selectors, predicates and phrases.

use serde_json::{Value, json};
use tapwire_screen::{Elements, Predicate, Role, SelectError, Selector, Term};

use crate::build::*;

fn selector(value: Value) -> Selector {
    serde_json::from_value(value).unwrap()
}

#[track_caller]
fn found(elements: &Elements, value: Value) -> Vec<&str> {
    selector(value).all(elements).unwrap().into_iter().map(|one| &*one.label).collect()
}

fn settings() -> Elements {
    let switch = |top, on| {
        let flags =
            format!(r#"resource-id="org.example:id/toggle" checkable="true" checked="{on}" {TAP}"#);
        node("Switch", right_of(top), &flags, &[])
    };
    let badge = node("ImageView", right_of(700), r#"resource-id="org.example:id/badge""#, &[]);
    let rows = [
        row(300, "Wi-Fi", "Home", &[switch(300, false)]),
        row(500, "Wi-Fi calling", "Carrier", &[switch(500, true)]),
        row(700, "Battery", "Full", &[badge]),
    ];
    let buttons = [button("Save", [40, 2000, 400, 2100]), button("Undo", [600, 2000, 900, 2100])];
    let footer = node(
        "FrameLayout",
        [0, 1950, 1080, 2150],
        r#"resource-id="org.example:id/footer""#,
        &buttons,
    );
    visible(&[button("Save", [800, 80, 1040, 180]), list(&rows), footer])
}

#[test]
fn matching_forgives_how_text_is_encoded() {
    for (shown, asked) in [
        ("Sign\u{a0}in", " SIGN   IN "),
        ("Wi\u{2011}Fi", "wi-fi"),
        ("\u{200e}Pass\u{ad}word\u{200d}", "password"),
        ("ＯＫ（１）", "ok(1)"),
        ("Don’t “ask”", "don't \"ask\""),
        ("Cafe\u{301}", "CAFÉ"),
        ("Straße", "STRASSE"),
        ("İptal", "iptal"),
        ("\u{e5cd}", "\u{e5cd}"),
    ] {
        let elements =
            visible(&[button(shown, [0, 300, 500, 400]), button("Else", [0, 500, 500, 600])]);
        let one = selector(json!({"text": asked, "matching": "exact"})).one(&elements);
        assert_eq!(one, Ok(&elements[0]), "{asked}");
    }
}

#[test]
fn r22_literal_text_matches_itself() {
    for words in ["Dune (2021)", "1+1", "C++ [beta", "$5.00?", "a | b", r"C:\new"] {
        let elements = visible(&[text(words, [0, 300, 500, 400])]);
        for matching in [json!(null), json!("exact"), json!("contains"), json!("regex")] {
            assert_eq!(found(&elements, json!({"text": words, "matching": matching})), [words]);
        }
    }
}

#[test]
fn exact_comes_before_contains_and_a_row_before_its_switch() {
    let elements = settings();
    assert_eq!(found(&elements, json!({"text": "wi-fi"})), ["Wi-Fi | Home"]);
    assert_eq!(found(&elements, json!({"text": "call"})), ["Wi-Fi calling | Carrier"]);
    assert_eq!(found(&elements, json!({"text": "Full"})), ["Battery | Full"]);
    assert_eq!(found(&elements, json!({"text": "Wi-Fi", "checked": false})), ["Wi-Fi"]);
    assert!(found(&elements, json!({"text": "Wi-Fi", "checked": true})).is_empty());
}

#[test]
fn a_caption_names_its_field() {
    let field = node("EditText", [40, 380, 1000, 480], TAP, &[]);
    let elements = visible(&[text("Email", [40, 300, 300, 360]), field]);
    assert_eq!(selector(json!({"text": "Email"})).one(&elements).unwrap().role, Role::Field);
}

#[test]
fn an_id_finds_a_merged_child_and_a_wrapper() {
    let elements = settings();
    for rid in ["badge", "org.example:id/badge", "@id/badge"] {
        assert_eq!(found(&elements, json!({"rid": rid})), ["Battery | Full"]);
    }
    assert!(found(&elements, json!({"rid": "example"})).is_empty());
    assert_eq!(found(&elements, json!({"rid": "footer"})).len(), 1);
    assert_eq!(found(&elements, json!({"within": {"rid": "footer"}})), ["Save", "Undo"]);
}

#[test]
fn relations_and_index_choose_among_equals() {
    let elements = settings();
    let top = |value| selector(value).one(&elements).unwrap().bounds.min.y;
    assert_eq!(top(json!({"text": "Save", "index": 1})), 2000);
    assert_eq!(top(json!({"text": "Save", "above": {"text": "Battery"}})), 80);
    assert_eq!(top(json!({"text": "Save", "below": {"text": "Battery"}})), 2000);
    assert_eq!(top(json!({"text": "Save", "left_of": {"text": "Undo"}})), 2000);
    assert_eq!(top(json!({"rid": "toggle", "right_of": {"text": "Wi-Fi calling"}})), 550);
    assert_eq!(top(json!({"rid": "toggle", "within": {"text": "Home"}})), 350);
    assert_eq!(top(json!({"rid": "toggle", "above": {"text": "Battery"}, "index": 0})), 550);
}

#[test]
fn errors_list_the_matches_or_the_near_misses() {
    let elements = settings();
    let error = |value| selector(value).one(&elements).unwrap_err();
    let several = error(json!({"text": "Save"}));
    assert_eq!(several.code(), "selector_ambiguous");
    assert!(several.to_string().contains(&elements[0].handle));
    let SelectError::NotFound { near, .. } = error(json!({"text": "Batery"})) else { panic!() };
    assert_eq!(near.iter().map(|one| &*one.name).collect::<Vec<_>>(), ["Battery"]);
    assert_eq!(error(json!({})).code(), "bad_selector");
    assert_eq!(error(json!({"text": " "})).code(), "bad_selector");
    for pattern in ["(", "((a{99}){99}){99}"] {
        assert_eq!(error(json!({"text": pattern, "matching": "regex"})).code(), "bad_regex");
    }
    let deep = (0..20).fold(json!({"text": "Save"}), |inner, _| json!({"below": inner}));
    assert_eq!(error(deep).code(), "bad_selector");
}

#[test]
fn a_regex_does_not_backtrack() {
    let elements = visible(&[text(&"a".repeat(5000), [0, 300, 500, 400])]);
    assert!(found(&elements, json!({"text": "(a+)+b", "matching": "regex"})).is_empty());
    assert_eq!(found(&elements, json!({"text": "^A+$", "matching": "regex"})).len(), 1);
}

#[test]
fn one_of_five_thousand_is_found() {
    let at = |n: i32| [n % 50 * 21, n / 50 * 24, n % 50 * 21 + 20, n / 50 * 24 + 20];
    let cells: Vec<_> = (0..5000).map(|n| button(&format!("Seat {n}"), at(n))).collect();
    let elements = visible(&cells);
    let beside = json!({"text": "Seat", "right_of": {"text": "Seat 4321"}, "index": 0});
    assert_eq!(found(&elements, beside), ["Seat 4322"]);
    let missed = selector(json!({"text": "Saet 4321"})).one(&elements).unwrap_err();
    assert!(missed.to_string().contains("\"Seat 4321\""), "{missed}");
}

#[test]
fn predicates_report_each_term() {
    let elements = visible(&[text("Hello, you", [0, 300, 500, 400])]);
    let predicate: Predicate = r" Text:hello\, you , !text:Loading,rid:list,".parse().unwrap();
    let holds: Vec<_> = predicate.check(&elements).iter().map(|term| term.holds).collect();
    assert_eq!(holds, [true, true, false]);
    assert_eq!(predicate.to_string(), r"text:hello\, you,!text:Loading,rid:list");
    assert!(predicate.reads_text() && !"desc:Back".parse::<Predicate>().unwrap().reads_text());
    assert_eq!("12:30".parse::<Term>().unwrap().selector().text.as_deref(), Some("12:30"));
    for bad in ["", "text:", "!", "net:GET /"] {
        assert!(bad.parse::<Predicate>().is_err(), "{bad}");
    }
}

#[test]
fn a_phrase_is_answered_only_when_one_element_stands_out() {
    let elements = settings();
    let best = |query| elements.best_for(query).map(|(one, _)| (one.role, one.bounds.min.y));
    assert_eq!(best("the Undo button"), Some((Role::Button, 2000)));
    assert_eq!(best("save icon top-right"), Some((Role::Button, 80)));
    assert_eq!(best("Wi-Fi switch"), Some((Role::Switch, 350)));
    for vague in ["Save", "the blue button", "button", "Undo everything", ""] {
        assert_eq!(best(vague), None, "{vague}");
    }
}

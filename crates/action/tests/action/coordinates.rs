//! Spaces, bounds and the one conversion.

use tapwire_action::{Dialect::*, smart_resize};

use crate::{check, check_in, mobilerun::invoke, qwen::tool_call, view};

#[test]
fn r6_every_dialect_hits_one_small_button_in_a_half_size_picture() {
    // The picture is 540x1200, which the Qwen2 family sees as 532x1204.
    let view = view((540, 1200), (1080, 2400));
    for (dialect, reply) in [
        (WebdroidJson, r#"{"action":"tap","x":405,"y":300}"#),
        (MobilerunXml, &invoke("click_at", &[("x", "405"), ("y", "300")])),
        (OpenAutoglmFunction, "do(action='Tap', element=[750,250])"),
        (UiTars1, "Action: click(point='750 250')"),
        (UiTars15, "Action: click(point='399 301')"),
        (Qwen25MobileUse, &tool_call(r#""action":"click","coordinate":[399,301]"#)),
        (Qwen3MobileUse, &tool_call(r#""action":"click","coordinate":[749.25,249.75]"#)),
        (GeminiJson, r#"{"action":"tap","point":[250,750]}"#),
    ] {
        check_in(&view, dialect, &[(reply, r#"{"x":810,"y":600}"#)]);
    }
}

#[test]
fn resizing_rounds_ties_to_even_and_keeps_within_the_limits() {
    let resized = |dialect, size: (i32, i32)| smart_resize(dialect, size.into());
    assert_eq!(resized(UiTars15, (574, 1330)), Some((560, 1344)));
    assert_eq!(resized(UiTars15, (100, 200)), Some((224, 420)));
    assert_eq!(resized(Qwen25MobileUse, (100, 200)), Some((112, 196)));
    assert_eq!(resized(Qwen25MobileUse, (4000, 8000)), Some((2520, 5068)));
    assert_eq!(resized(Qwen3MobileUse, (100, 200)), None);
}

#[test]
fn a_space_is_never_guessed() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"tap","position":[499.9,0]}"#, r#"{"x":999,"y":0}"#),
            (r#"{"action":"tap","x":500,"y":5}"#, "out_of_bounds"),
            (r#"{"action":"tap","x":5,"y":-0.1}"#, "out_of_bounds"),
            (r#"{"action":"tap","element":[1000,1000]}"#, r#"{"x":999,"y":1999}"#),
            (r#"{"action":"tap","element":[1001,5]}"#, "out_of_bounds"),
            (r#"{"action":"tap","x":1,"y":0.5}"#, "ambiguous"),
            (r#"{"action":"tap","x":1,"y":0}"#, r#"{"x":2,"y":0}"#),
        ],
    );
}

#[test]
fn a_box_stands_for_its_centre() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"tap","bounds":[0,10,500,21]}"#, r#"{"x":500,"y":31}"#),
            (r#"{"action":"tap","area":[0,0,1,1]}"#, r#"{"x":1,"y":1}"#),
            (r#"{"action":"tap","area":[0.1,0.1,0.2,0.2]}"#, "ambiguous"),
            (r#"{"action":"tap","area":[0,10,600,20]}"#, "out_of_bounds"),
            (r#"{"action":"tap","x1":9,"y1":5,"x2":8,"y2":6}"#, "bad_value"),
            (r#"{"action":"tap","point":[1,2,3]}"#, "bad_value"),
        ],
    );
}

#[test]
fn a_direction_is_the_way_the_finger_moves() {
    check(
        WebdroidJson,
        &[
            (
                r#"{"action":"swipe","direction":"Down"}"#,
                r#"{"fromX":500,"fromY":500,"toX":500,"toY":1500}"#,
            ),
            (
                r#"{"action":"swipe","direction":"left"}"#,
                r#"{"fromX":750,"fromY":1000,"toX":250,"toY":1000}"#,
            ),
        ],
    );
}

#[test]
fn gemini_swaps_arrays_and_never_named_fields() {
    check(
        GeminiJson,
        &[
            (r#"{"action":"tap","x":100,"y":900}"#, r#"{"x":100,"y":1800}"#),
            (r#"{"action":"tap","box_2d":[10,100,30,300]}"#, r#"{"x":200,"y":40}"#),
            (
                r#"{"action":"swipe","from":[10,20],"toX":30,"toY":40}"#,
                r#"{"fromX":20,"fromY":20,"toX":30,"toY":80}"#,
            ),
            (
                r#"{"action":"repeat","count":2,"step":{"action":"tap","point":[10,20]}}"#,
                r#"{"actionToRepeat":{"x":20,"y":20}}"#,
            ),
        ],
    );
}

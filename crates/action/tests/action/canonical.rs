//! Names, fields, defaults and limits.

use serde_json::json;
use tapwire_action::{Dialect::WebdroidJson, parse};

use crate::{HOME, check, outcome, plain_view};

#[test]
fn names_and_fields_have_aliases() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":" Press - HOME ","colour":"red"}"#, HOME),
            (r#"{"action":"Double Click","x":1,"y":2}"#, r#"{"action":"double_tap","x":2,"y":4}"#),
            (
                r#"{"action":"type_text_direct","value":"a","clearFirst":"TRUE"}"#,
                r#"{"text":"a","clear":true}"#,
            ),
            (r#"{"action":"type_secret","id":42}"#, r#"{"secretId":"42","clear":false}"#),
            (
                r#"{"action":"paste_text","thought":"it fits"}"#,
                r#"{"action":"paste","reason":"it fits"}"#,
            ),
            (
                r#"{"action":"remember","information":"gate 4"}"#,
                r#"{"action":"note","message":"gate 4"}"#,
            ),
            (
                r#"{"action":"call_api","reason":"a PIN"}"#,
                r#"{"action":"take_over","message":"a PIN"}"#,
            ),
            (
                r#"{"action":"custom_tool","name":"sum","args":{"n":[1,true]}}"#,
                r#"{"tool":"sum","input":{"n":[1,true]}}"#,
            ),
            (r#"{"action":"view_screenshot","step":"3"}"#, r#"{"step":3}"#),
            (r#"{"action":"view_screenshot","ref":"first"}"#, r#"{"ref":"first"}"#),
            (
                r#"{"action":"complete","message":"No","success":"false"}"#,
                r#"{"summary":"No","success":false}"#,
            ),
            (r#"{"action":"finish"}"#, r#"{"action":"done","success":true}"#),
            (r#"{"action":"shake"}"#, "unknown_action"),
        ],
    );
}

#[test]
fn required_fields_are_required() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"tap","x":5,"y":null}"#, "missing_field"),
            (r#"{"action":"swipe","from":[5,5],"direction":"up"}"#, "missing_field"),
            (r#"{"action":"input_text"}"#, "missing_field"),
            (r#"{"action":"launch"}"#, "missing_field"),
            (r#"{"action":"note"}"#, "missing_field"),
            (r#"{"action":"take_over"}"#, "missing_field"),
            (r#"{"action":"view_screenshot"}"#, "missing_field"),
            (r#"{"action":"repeat","step":{"action":"back"}}"#, "missing_field"),
        ],
    );
}

#[test]
fn types_follow_the_field() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"type","text":0071}"#, r#"{"text":"0071"}"#),
            (r#"{"action":"type","text":2.50}"#, r#"{"text":"2.50"}"#),
            (r#"{"action":"tap","x":" 7.5 ","y":1e2}"#, r#"{"x":15,"y":200}"#),
            (r#"{"action":"tap","x":"NaN","y":3}"#, "bad_value"),
            (r#"{"action":"type","text":["a"]}"#, "bad_value"),
            (r#"{"action":"done","success":"nearly"}"#, "bad_value"),
        ],
    );
}

#[test]
fn durations_are_clamped_and_never_refused() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"wait"}"#, r#"{"ms":1000}"#),
            (r#"{"action":"wait","ms":-3}"#, r#"{"ms":100}"#),
            (r#"{"action":"wait","seconds":"1.5s"}"#, r#"{"ms":1500}"#),
            (r#"{"action":"wait","time":"2-3 seconds"}"#, r#"{"ms":2000}"#),
            (r#"{"action":"wait","duration":"a moment"}"#, r#"{"ms":1000}"#),
            (r#"{"action":"longpress","x":5,"y":5,"ms":""}"#, r#"{"durationMs":800}"#),
            (r#"{"action":"long_press_at","x":5,"y":5}"#, r#"{"durationMs":1000}"#),
            (r#"{"action":"long_press","x":5,"y":5,"time":60}"#, r#"{"durationMs":5000}"#),
            (r#"{"action":"swipe","direction":"up","durationMs":9e9}"#, r#"{"durationMs":2000}"#),
            (
                r#"{"action":"swipe","coordinate":[5,5],"coordinate2":[9,9]}"#,
                r#"{"durationMs":1000}"#,
            ),
        ],
    );
}

#[test]
fn typed_text_is_kept_exactly_or_refused() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"type","text":"\ta\n \ud83c\udf75"}"#, r#"{"text":"\ta\n 🍵"}"#),
            ("{\"action\":\"type\",\"text\":\"one\ntwo\"}", r#"{"text":"one\ntwo"}"#),
            (r#"{"action":"type","text":"a\r\nb"}"#, "bad_value"),
            (r#"{"action":"type","text":"a\u007f"}"#, "bad_value"),
            (r#"{"action":"type","text":""}"#, "bad_value"),
            (r#"{"action":"type","text":"","replace":true}"#, r#"{"text":"","clear":true}"#),
        ],
    );
}

#[test]
fn keys_apps_and_links() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"key","key":"return"}"#, r#"{"key":"ENTER"}"#),
            (r#"{"action":"press_button","button":"recent apps"}"#, r#"{"key":"APP_SWITCH"}"#),
            (r#"{"action":"key","key":"back_button"}"#, r#"{"action":"key","key":"BACK"}"#),
            (r#"{"action":"key","key":"F5"}"#, "bad_value"),
            (r#"{"action":"launch","bundle_id":"a.b"}"#, r#"{"app":"a.b","packageName":"a.b"}"#),
            (
                r#"{"action":"launch","name":"Maps","package":"a.b"}"#,
                r#"{"app":"Maps","packageName":"a.b"}"#,
            ),
            (r#"{"action":"launch","app":"Trip.com"}"#, r#"{"app":"Trip.com","packageName":null}"#),
            (r#"{"action":"open_link","uri":"GEO:0,0?q=a b"}"#, r#"{"url":"GEO:0,0?q=a b"}"#),
            (r#"{"action":"open_url","url":"/go?to=http://a"}"#, "bad_value"),
        ],
    );
}

#[test]
fn a_request_for_confirmation_is_kept() {
    check(
        WebdroidJson,
        &[
            (
                r#"{"action":"tap","x":5,"y":5,"message":"Pays"}"#,
                r#"{"risk":"sensitive","message":"Pays"}"#,
            ),
            (r#"{"action":"tap","x":5,"y":5,"risk":"Sensitive"}"#, r#"{"risk":"sensitive"}"#),
            (r#"{"action":"tap","x":5,"y":5,"risk":"high"}"#, "bad_value"),
            (r#"{"action":"key","key":"enter","risk":"sensitive"}"#, r#"{"risk":"sensitive"}"#),
            (r#"{"action":"back","message":"Leaving"}"#, r#"{"risk":null,"message":null}"#),
            (
                r#"{"action":"tap","x":5,"y":5} {"action":"tap","x":5,"y":5,"message":"Pays"}"#,
                r#"{"risk":"sensitive"}"#,
            ),
        ],
    );
}

#[test]
fn children_are_checked_like_any_action() {
    check(
        WebdroidJson,
        &[
            (
                r#"{"action":"sequence","steps":[{"action":"click","x":3,"y":4},{"action":"wait","ms":1}]}"#,
                r#"{"actions":[{"x":6,"y":8},{"ms":100}]}"#,
            ),
            (r#"{"action":"sequence","actions":[]}"#, "bad_value"),
            (r#"{"action":"sequence","actions":["back"]}"#, "bad_value"),
            (r#"{"action":"sequence","actions":[{"action":"takeover"}]}"#, "bad_value"),
            (
                r#"{"action":"sequence","actions":[{"action":"tap","x":900,"y":4}]}"#,
                "out_of_bounds",
            ),
            (
                r#"{"action":"repeat","count":"2","delay":9,"step":{"action":"back"}}"#,
                r#"{"count":2,"delayMs":5000,"actionToRepeat":{"action":"back"}}"#,
            ),
            (r#"{"action":"repeat","count":0,"step":{"action":"back"}}"#, "bad_value"),
            (r#"{"action":"repeat","count":11,"step":{"action":"back"}}"#, "limit"),
            (r#"{"action":"repeat","count":2,"step":{"action":"repeat"}}"#, "bad_value"),
        ],
    );
}

#[test]
fn the_gravest_fault_is_reported() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"swipe","from":[900,5]}"#, "missing_field"),
            (r#"{"action":"swipe","from":[900,5],"to":[0.2,0.3]}"#, "ambiguous"),
            (r#"{"action":"repeat","count":99,"step":{"action":"shake"}}"#, "unknown_action"),
            (
                r#"{"action":"sequence","actions":[{"action":"tap","x":-1,"y":4},{"action":"key"}]}"#,
                "missing_field",
            ),
            (r#"{"action":"shake"} {"action":"home"}"#, "ambiguous"),
            (r#"{"action":"back"} {"action":"home"} {"action":"#, "truncated"),
        ],
    );
}

#[test]
fn lengths_count_characters() {
    for (action, start, limit) in
        [("type", "", 500), ("set_clipboard", "", 4000), ("open_url", "a:", 2048)]
    {
        let error_at = |length: usize| {
            let text = start.to_owned() + &"🍵".repeat(length - start.len());
            let reply = json!({ "action": action, "text": text }).to_string();
            outcome(WebdroidJson, &reply, &plain_view())["error"].clone()
        };
        assert_eq!([error_at(limit), error_at(limit + 1)], [json!(null), json!("limit")]);
    }
}

#[test]
fn the_json_holds_nothing_but_the_canonical_fields() {
    let reply = r#"{"action":"swipe","start":[1,2],"end":[3,4],"reason":"more"}"#;
    let decision = parse(WebdroidJson, reply, &plain_view()).unwrap().decision;
    assert_eq!(decision.action.name(), "swipe");
    assert_eq!(
        serde_json::to_string(&decision).unwrap(),
        r#"{"action":"swipe","fromX":2,"fromY":4,"toX":6,"toY":8,"durationMs":400,"reason":"more"}"#
    );
}

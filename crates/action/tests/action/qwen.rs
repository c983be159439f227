//! The `mobile_use` tool.

use tapwire_action::Dialect::Qwen3MobileUse;

use crate::check;

pub fn tool_call(arguments: &str) -> String {
    format!(r#"<tool_call>{{"name":"mobile_use","arguments":{{{arguments}}}}}</tool_call>"#)
}

#[test]
fn each_action_has_its_canonical_form() {
    for (arguments, expected) in [
        (r#""action":"click","coordinate":[1000,999]"#, r#"{"x":999,"y":1999}"#),
        (r#""action":"long_press","coordinate":[5,5]"#, r#"{"durationMs":800}"#),
        (r#""action":"swipe","coordinate":[5,5],"direction":"up""#, "missing_field"),
        (r#""action":"key","text":"menu""#, r#"{"key":"MENU"}"#),
        (r#""action":"system_button","button":"Back""#, r#"{"action":"key","key":"BACK"}"#),
        (r#""action":"wait","time":3"#, r#"{"ms":3000}"#),
        (r#""action":"terminate","status":"failure""#, r#"{"action":"done","success":false}"#),
        (r#""action":"terminate","status":"success""#, r#"{"success":true}"#),
        (r#""action":"terminate","status":"maybe""#, "bad_value"),
        (r#""action":"terminate""#, "missing_field"),
        (r#""action":"type","text":"</tool_call>""#, r#"{"text":"</tool_call>"}"#),
        (r#""action":"tap","coordinate":[5,5]"#, "unknown_action"),
    ] {
        check(Qwen3MobileUse, &[(&tool_call(arguments), expected)]);
    }
}

#[test]
fn the_call_itself_is_checked() {
    check(
        Qwen3MobileUse,
        &[
            (r#"<tool_call>{"name":"browser","arguments":{"action":"wait"}}"#, "unknown_action"),
            (r#"<tool_call>{"name":"mobile_use","arguments":"{\"action\""}"#, "bad_value"),
            ("<tool_call>click(5, 5)</tool_call>", "bad_value"),
            (r#"<tool_call>{"name":"mobile_use","arguments":{"action":"wait"}"#, "truncated"),
            ("Action: Wait.\n<tool_call>\n", "truncated"),
            ("Action: wait()", "no_action"),
        ],
    );
}

//! Finding the one action among thinking, prose and wrapping.

use tapwire_action::{
    Dialect::{self, *},
    parse,
};

use crate::{HOME, check, plain_view};

#[test]
fn thinking_is_dropped() {
    check(
        WebdroidJson,
        &[
            (r#"<THINKING>{"action":"back"}</thinking>{"action":"home"}"#, HOME),
            (r#"{"action":"back"} is wrong</think>{"action":"home"}"#, HOME),
            (r#"Perhaps {"action":"tap", or not</think>{"action":"home"}"#, HOME),
            (r#"do(action="Tap", ...) or <function_calls></thought>do(action="Home")"#, HOME),
            (r#"do(action="Type", text="a", ...)</think>do(action="Home")"#, HOME),
            (r#"<think>{"action":"home"}</think>"#, "no_action"),
            (r#"{"action":"home"}<think>but"#, "truncated"),
        ],
    );
}

#[test]
fn strings_hide_what_looks_like_syntax() {
    check(
        WebdroidJson,
        &[
            (
                r#"{"action":"type","text":"</think>} ``` do() <think>"}"#,
                r#"{"text":"</think>} ``` do() <think>"}"#,
            ),
            (
                r#"do(action="Type", text='{"action":"back"}[EOS]')"#,
                r#"{"text":"{\"action\":\"back\"}[EOS]"}"#,
            ),
            (r#"{"hint":"do(action='Back')"}"#, "no_action"),
            (r#"{"action":"type","text":"</think> do(action='Back')"#, "truncated"),
        ],
    );
}

#[test]
fn wrapping_and_prose_are_ignored() {
    check(
        WebdroidJson,
        &[
            ("\u{feff}\r\n```JSON\r\n{\r\n \"action\": \"home\"\r\n}\r\n```\r\n", HOME),
            (r#"<answer>{"action":"home"}<|endoftext|>[EOS]"#, HOME),
            (r#"It's {roughly} "this" {"page": 2} {"a" b} { so: {"action":"home"}"#, HOME),
            (r#"[{"action":"home"}]"#, HOME),
            (r#"{"action":7}"#, "no_action"),
            (r#"{"call":{"action":"home"}}"#, "no_action"),
            ("{'action':'home'}", "no_action"),
            (" \n", "no_action"),
        ],
    );
}

#[test]
fn full_width_marks_are_syntax_only_outside_strings() {
    check(
        WebdroidJson,
        &[
            ("｛“action”：“tap”，“point”：［4，5］｝", r#"{"x":8,"y":10}"#),
            (r#"{"action":"type","text":"“好”，（是）："}"#, r#"{"text":"“好”，（是）："}"#),
            (r#"{“action”:“type”,“text”:“a “b” "c"”}"#, r#"{"text":"a “b” \"c\""}"#),
            ("do（action＝‘Home’）", HOME),
        ],
    );
}

#[test]
fn nothing_is_repaired() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"home""#, "truncated"),
            (r#"{"action":"type","text":"a","clear":tr"#, "truncated"),
            (r#"[{"action":"home"},"#, "truncated"),
            (r#"{"action":"home"} do(action="Tap", element=[1,"#, "truncated"),
            (r#"{"action":"home",}"#, "bad_value"),
            (r#"{"action":"tap","x":1,2}"#, "bad_value"),
        ],
    );
}

#[test]
fn repeats_count_once() {
    check(
        WebdroidJson,
        &[
            (r#"{"action":"home"} Again: {"action":"press_home","reason":"sure"}"#, HOME),
            (r#"{"action":"home"} do(action="Home") <invoke name="home"/>"#, HOME),
            (r#"{"action":"home"} do(action="Back")"#, "ambiguous"),
            (r#"{"action":"shake"}{"action":"shake"}"#, "unknown_action"),
        ],
    );
}

#[test]
fn three_dialects_accept_one_another_each_in_its_own_space() {
    let json = r#"{"action":"long_press","x":100,"y":100}"#;
    let call = "do(action='Long Press', element=[100,100])";
    let xml = "<invoke name='press_home'></invoke>";
    for dialect in Dialect::ALL {
        let [as_json, as_call, as_xml] = match dialect {
            WebdroidJson | OpenAutoglmFunction | MobilerunXml => {
                [r#"{"x":200,"durationMs":800}"#, r#"{"x":100,"durationMs":3000}"#, HOME]
            }
            GeminiJson => [r#"{"x":100}"#, "no_action", "no_action"],
            _ => ["no_action"; 3],
        };
        check(dialect, &[(json, as_json), (call, as_call), (xml, as_xml)]);
    }
}

#[test]
fn the_thought_is_what_surrounds_the_action() {
    let thought = |dialect, reply| parse(dialect, reply, &plain_view()).unwrap().thought;
    let reply = "<think>Lost.</think>Start over.\n```json\n{\"action\":\"home\"}\n```<|im_end|>";
    assert_eq!(thought(WebdroidJson, reply), "Lost.\nStart over.");
    assert_eq!(thought(UiTars1, "Thought: Lost.\nAction: press_home()"), "Lost.");
}

//! `do(action=…)`.

use tapwire_action::Dialect::OpenAutoglmFunction;

use crate::{HOME, check};

#[test]
fn only_four_whole_words_start_a_call() {
    check(
        OpenAutoglmFunction,
        &[
            ("Not undo(a=1) nor do(this) nor do (a=1): 回到桌面do( action = 'Home', )", HOME),
            ("finish()", r#"{"action":"done","success":true}"#),
            (r#"type_secret(secret_id="pin", clear=True)"#, r#"{"secretId":"pin","clear":true}"#),
            (r#"custom_tool(tool="sum", input=[1, 2])"#, r#"{"tool":"sum","input":[1,2]}"#),
            ("tap(element=[1,2])", "no_action"),
            ("do()", "missing_field"),
        ],
    );
}

#[test]
fn it_has_its_own_defaults() {
    check(
        OpenAutoglmFunction,
        &[
            (
                r#"do(action="Swipe", start=[9,500], end=[9,600])"#,
                r#"{"toY":1200,"durationMs":1000}"#,
            ),
            (r#"do(action="Swipe", start=[0,0], end=[500,600])"#, r#"{"durationMs":1690}"#),
            (
                r#"do(action="Swipe", start=[9,0], end=[9,1000])"#,
                r#"{"toY":1999,"durationMs":2000}"#,
            ),
            (
                r#"do(action="Double Tap", x=700, y=10)"#,
                r#"{"action":"double_tap","x":700,"y":20}"#,
            ),
            (r#"do(action="Type", text="", clear=False)"#, r#"{"text":"","clear":true}"#),
            (r#"do(action="Interact")"#, r#"{"action":"take_over"}"#),
            (r#"do(action="Type", text='it\'s\ta\\b \d')"#, r#"{"text":"it's\ta\\b \\d"}"#),
        ],
    );
}

#[test]
fn r3_line_breaks_and_bare_quotes_keep_the_whole_text() {
    check(
        OpenAutoglmFunction,
        &[
            ("do(action=\"Type\", text=\"rice\nleeks\nsoap\")", r#"{"text":"rice\nleeks\nsoap"}"#),
            (r#"do(action="Type", text="shout "go" (once)")"#, r#"{"text":"shout \"go\" (once)"}"#),
            (
                r#"do(action="Type", text="a 6" nail, \"new\"")"#,
                r#"{"text":"a 6\" nail, \"new\""}"#,
            ),
            (
                r#"finish(message="It says "Ready"" )</answer>"#,
                r#"{"summary":"It says \"Ready\""}"#,
            ),
            (r#"do(action="Type", text="a "b" ("c") d")"#, "ambiguous"),
            (r#"do(action="Type", text="a "b" (c) and"#, "truncated"),
        ],
    );
}

#[test]
fn r4_the_action_is_found_inside_wrappers() {
    check(
        OpenAutoglmFunction,
        &[
            (
                r#"I will open it. <|begin_of_box|>do(action="Launch", app="Files")<|end_of_box|>"#,
                r#"{"app":"Files"}"#,
            ),
            (r#"do(action="Launch", app="Files")</answer>"#, r#"{"app":"Files"}"#),
        ],
    );
}

#[test]
fn r5_a_broken_reply_is_an_error_and_never_done() {
    check(
        OpenAutoglmFunction,
        &[
            ("[{'Swipe': 'Swipe'}]", "no_action"),
            ("All finished!", "no_action"),
            ("do(action=Home)", "bad_value"),
            (r#"do(action="Tap" element=[1,2])"#, "bad_value"),
            (r#"do(action="Tap", message="Pays", [1,2])"#, "bad_value"),
            (r#"finish(message="All"#, "truncated"),
        ],
    );
}

//! `Action: name(…)`.

use tapwire_action::Dialect::UiTars1;

use crate::{HOME, check};

#[test]
fn only_a_line_that_starts_with_action_counts() {
    check(
        UiTars1,
        &[
            ("Thought: not Action: press_back()\r\nAction: press_home()", HOME),
            ("<think>Hm.</think>Action：`press_home()`", HOME),
            ("press_home()", "no_action"),
            ("Action: go to the start", "no_action"),
            ("Action: press_home()\nAction: press_back()", "ambiguous"),
            ("Action: click(point='(1,", "truncated"),
            ("Action: type(content='a\nAction: wait()')", r#"{"text":"a\nAction: wait()"}"#),
        ],
    );
}

#[test]
fn points_come_in_many_wrappers() {
    check(
        UiTars1,
        &[
            (
                "Action: left_double(point='<bbox>10 20 30 40</bbox>')",
                r#"{"action":"double_tap","x":20,"y":60}"#,
            ),
            ("Action: click(start_box='[10，20]')", r#"{"x":10,"y":40}"#),
            ("Action: click(start_box=(10, 20))", r#"{"x":10,"y":40}"#),
            ("Action: long_press(point='1 2', time='2')", r#"{"durationMs":2000}"#),
            ("Action: click(start_box='(1,2,3)')", "bad_value"),
            ("Action: drag(start_box='(1,2)')", "missing_field"),
        ],
    );
}

#[test]
fn scrolling_reveals_the_side_it_names() {
    check(
        UiTars1,
        &[
            (
                "Action: scroll(direction='up')",
                r#"{"fromX":500,"fromY":1000,"toY":1500,"durationMs":400}"#,
            ),
            (
                "Action: scroll(point='100 100', direction='right')",
                r#"{"fromX":100,"toX":0,"toY":200}"#,
            ),
            ("Action: scroll(point='900 100', direction='left')", r#"{"toX":999}"#),
            ("Action: scroll(point='9 9')", "missing_field"),
            ("Action: scroll(direction='away')", "bad_value"),
        ],
    );
}

#[test]
fn the_other_actions() {
    check(
        UiTars1,
        &[
            ("Action: type(content='Bo's')", r#"{"text":"Bo's","clear":false}"#),
            (r"Action: type(content='a\n\n')", r#"{"actions":[{"text":"a\n"},{"key":"ENTER"}]}"#),
            (r"Action: type(content='\n')", r#"{"action":"key","key":"ENTER"}"#),
            ("Action: open_app(app_name='Files')", r#"{"action":"launch","app":"Files"}"#),
            ("Action: wait()", r#"{"ms":5000}"#),
            ("Action: call_user()", r#"{"action":"take_over"}"#),
            ("Action: finished()", r#"{"action":"done","success":true}"#),
            ("Action: tap(point='1 2')", "unknown_action"),
        ],
    );
}

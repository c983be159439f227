//! Aiming by handle and by index.

use serde_json::json;
use tapwire_action::{Dialect::*, View};
use tapwire_screen::{Elements, Layout, Tree};

use crate::{check, check_in, mobilerun::invoke, plain_view};

/// A field centred on 500,300, then a button on 400,1000.
fn form() -> Elements {
    let xml = r#"<?xml version="1.0"?><hierarchy rotation="0">
        <node class="android.widget.FrameLayout" bounds="[0,0][1000,2000]">
        <node class="android.widget.EditText" text="City" clickable="true" bounds="[100,200][900,400]"/>
        <node class="android.widget.Button" text="Find" clickable="true" bounds="[200,900][600,1100]"/>
        </node></hierarchy>"#;
    let layout = Layout::of_size(plain_view().mapping.device);
    Elements::visible(&Tree::parse(xml.as_bytes()).unwrap(), &layout)
}

#[test]
fn a_handle_means_the_centre_and_is_recorded() {
    let elements = form();
    let view = View { elements: Some(&elements), ..plain_view() };
    let handle = &elements[1].handle;
    for (reply, expected) in [
        (
            json!({"action": "tap", "target": handle, "x": 1, "y": 1}),
            json!({"x": 400, "y": 1000, "target": handle}),
        ),
        (
            json!({"action": "swipe", "target": handle, "direction": "left"}),
            json!({"fromX": 500, "toX": 300, "toY": 1000, "target": handle}),
        ),
        (json!({"action": "swipe", "target": handle}), json!({"error": "missing_field"})),
        (json!({"action": "tap", "target": "Find"}), json!({"error": "bad_value"})),
    ] {
        check_in(&view, WebdroidJson, &[(&reply.to_string(), &expected.to_string())]);
    }
}

#[test]
fn an_index_on_typing_taps_that_field_first() {
    let elements = form();
    let view = View { elements: Some(&elements), ..plain_view() };
    let typing = |index| invoke("type", &[("text", "Oslo"), ("index", index)]);
    let click = |index| invoke("click", &[("index", index)]);
    let tap = json!({"action": "tap", "x": 500, "y": 300, "target": elements[0].handle});
    let text = json!({"action": "input_text", "text": "Oslo", "target": elements[0].handle});
    check_in(
        &view,
        MobilerunXml,
        &[
            (&typing("0"), &json!({"actions": [tap, text]}).to_string()),
            (
                &(typing("0") + &click("1")),
                &json!({"actions": [tap, text, {"x": 400}]}).to_string(),
            ),
            (&typing("-1"), r#"{"action": "input_text", "text": "Oslo", "target": null}"#),
            (&typing("1"), "bad_value"),
            (&typing("2"), "bad_value"),
            (&click("-1"), "bad_value"),
        ],
    );
}

#[test]
fn neither_is_dropped_when_there_is_no_list() {
    check(
        MobilerunXml,
        &[
            (r#"{"action":"long_press","target":"k3f9"}"#, "needs_element"),
            (&invoke("type_secret", &[("index", "2")]), "needs_element"),
            (&invoke("click", &[("index", "2"), ("x", "5"), ("y", "5")]), "needs_element"),
        ],
    );
}

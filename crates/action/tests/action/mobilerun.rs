//! `<invoke>` elements.

use tapwire_action::Dialect::MobilerunXml;

use crate::{HOME, check};

pub fn invoke(name: &str, parameters: &[(&str, &str)]) -> String {
    let tag =
        |(name, value): &(&str, &str)| format!("<parameter name=\"{name}\">{value}</parameter>");
    format!("<invoke name=\"{name}\">{}</invoke>", parameters.iter().map(tag).collect::<String>())
}

#[test]
fn values_are_literal_but_for_five_entities() {
    let typing = |text| invoke("type", &[("text", text)]);
    check(
        MobilerunXml,
        &[
            (&typing(" 007 "), r#"{"text":" 007 ","clear":false}"#),
            (&typing("&amp;lt; &quot;&apos;&gt; &#65; &"), r#"{"text":"&lt; \"'> &#65; &"}"#),
            (&typing("</invoke></think>[1]"), r#"{"text":"</invoke></think>[1]"}"#),
        ],
    );
}

#[test]
fn lists_are_json_and_a_swipe_takes_a_second() {
    let swipe = |end| invoke("swipe", &[("coordinate", " [1, 2] "), ("coordinate2", end)]);
    let area = invoke("click_area", &[("x1", "10"), ("y1", "10"), ("x2", "21"), ("y2", "30")]);
    check(
        MobilerunXml,
        &[
            (&swipe("[3,4]"), r#"{"fromX":2,"toY":8,"durationMs":1000}"#),
            (&swipe("[3,4"), "bad_value"),
            (&area, r#"{"action":"tap","x":31,"y":40}"#),
        ],
    );
}

#[test]
fn a_batch_is_a_sequence_under_its_rules() {
    let home = invoke("home", &[]);
    let batch = |inner: &str| format!("<function_calls>\n{inner}\n</function_calls>");
    let twice = r#"{"actions":[{"action":"home"},{"action":"home"}]}"#;
    check(
        MobilerunXml,
        &[
            (&batch(&home), HOME),
            (&batch(&home).repeat(2), HOME),
            (&batch(&format!("{home} and {home}")), twice),
            (&format!("{home}\n{home}"), twice),
            (&batch(&home.repeat(9)), "limit"),
            (&batch(&(invoke("complete", &[]) + &home)), "bad_value"),
            (&batch(&format!("{home}<invoke name=\"back\">now</invoke>")), "bad_value"),
            (&(batch(&home) + &batch(&invoke("back", &[]))), "ambiguous"),
            (&batch(""), "no_action"),
            (&format!("<function_calls>{home}"), "truncated"),
            (&format!("{home}<invoke name=\"back\"><para"), "truncated"),
        ],
    );
}

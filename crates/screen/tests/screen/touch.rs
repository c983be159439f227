use tapwire_screen::{Elements, Layout};

use crate::build::*;

fn label_at(elements: &Elements, x: i32, y: i32) -> Option<&str> {
    elements.at((x, y).into()).map(|element| &*element.label)
}

#[test]
fn r20_nothing_is_tapped_under_the_keyboard() {
    let tree = tree(&[
        button("Clear", [0, 200, 1080, 400]),
        button("Half", [0, 1400, 500, 1700]),
        button("Edge", [500, 1490, 1080, 1700]),
        button("Under", [0, 2050, 1080, 2150]),
    ]);
    let elements = Elements::visible(&tree, &with_keyboard());
    let state = |label| {
        let element = named(&elements, label);
        (element.covered, element.tap_point(&with_keyboard()).map(|point| point.to_tuple()))
    };
    assert_eq!(state("Clear"), (false, Some((540, 300))));
    assert_eq!(state("Half"), (false, Some((250, 1450))));
    assert_eq!(state("Edge"), (true, None));
    assert_eq!(state("Under"), (true, None));
    assert_eq!(label_at(&elements, 540, 2100), None);
    assert!(elements.listing(&mapping(), 999).contains(r#""Half" @125,725"#));
}

#[test]
fn r20_a_sliver_of_a_row_has_no_tap_point() {
    let layout = Layout { navigation_bar: Some(rect([0, 2280, 1080, 2400])), ..layout() };
    let rows = [button("Top", [0, 10, 1080, 210]), button("Bottom", [0, 2270, 1080, 2400])];
    let elements = Elements::visible(&tree(&[list(&rows)]), &layout);
    assert_eq!(named(&elements, "Top").tap_point(&layout), None);
    assert_eq!(named(&elements, "Bottom").tap_point(&layout), None);
}

#[test]
fn a_tap_avoids_controls_inside_and_on_top() {
    let elements = visible(&[
        list(&[row(400, "Invoice", "May", &[button("Pay", [400, 400, 700, 600])])]),
        button("New", [0, 380, 400, 620]),
    ]);
    let point = named(&elements, "Invoice | May").tap_point(&layout()).unwrap();
    assert_eq!(point.to_tuple(), (890, 500));
    assert_eq!(label_at(&elements, 890, 500), Some("Invoice | May"));
    assert_eq!(label_at(&elements, 540, 500), Some("Pay"));
    assert_eq!(elements.labels_at((99, 500).into()), ["New", "Invoice | May"]);
}

#[test]
fn drawing_order_decides_and_otherwise_a_backdrop_lies_beneath() {
    let at = [100, 100, 500, 300];
    let drawn = |label: &str, at, order: &str| {
        node("View", at, &format!(r#"text="{label}" {TAP} {order}"#), &[])
    };
    let ordered = visible(&[
        drawn("Over", at, r#"drawing-order="2""#),
        drawn("Under", at, r#"drawing-order="1""#),
    ]);
    assert_eq!(label_at(&ordered, 200, 200), Some("Over"));
    assert_eq!(named(&ordered, "Under").tap_point(&layout()), None);
    let dialog = visible(&[drawn("Delete", at, ""), drawn("Dismiss", SCREEN, "")]);
    assert_eq!(label_at(&dialog, 200, 200), Some("Delete"));
    assert_eq!(label_at(&dialog, 200, 900), Some("Dismiss"));
    let dock = visible(&[drawn("Phone", at, ""), drawn("", [0, 100, 1080, 300], "")]);
    assert_eq!(label_at(&dock, 200, 200), Some("Phone"));
}

#[test]
fn a_label_on_a_clickable_page_is_found_under_the_finger() {
    let texts = [text("Terms", [0, 200, 500, 300]), text("Buy now", [0, 900, 500, 1000])];
    let elements = visible(&[node("View", SCREEN, TAP, &texts)]);
    assert_eq!(label_at(&elements, 99, 950), Some("Buy now"));
    assert_eq!(elements.labels_at((99, 250).into()), ["Terms"]);
    assert_eq!(label_at(&elements, 900, 950), Some("Terms | Buy now"));
}

#[test]
fn with_no_control_a_finger_finds_text_or_nothing() {
    let elements = visible(&[text("Send", [0, 200, 500, 300])]);
    assert_eq!((label_at(&elements, 9, 200), label_at(&elements, 9, 300)), (Some("Send"), None));
}

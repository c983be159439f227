//! Views, diffs and marks.

use serde_json::{Value, json};
use tapwire_screen::{
    Diff, Elements, Frame, Selector, Snapshot,
    view::{self, Context, Field, Filter, Format, View},
};

use crate::build::*;

fn render(view: &View, elements: &Elements, previous: Option<Snapshot>) -> String {
    view.render(elements, &Context { size: layout().size, previous, ..Context::default() })
}

fn json(format: Format, elements: &Elements, previous: Option<Snapshot>) -> Value {
    serde_json::from_str(&render(&View { format, ..View::default() }, elements, previous)).unwrap()
}

fn screen(on: bool, last: &str) -> Elements {
    let flags = format!(r#"resource-id="org.example:id/toggle" checkable="true" checked="{on}""#);
    let switch = node("Switch", right_of(300), &flags, &[]);
    fused(&[list(&[row(300, "Wi-Fi", "Home", &[switch])])], &[line(last, [40, 900, 300, 950])])
}

#[test]
fn json_has_handles_parents_and_three_states() {
    let elements = screen(false, "Drawn");
    let document = json(Format::Json, &elements, None);
    let [list, row, read] = [0, 1, 2].map(|at| &document["elements"][at]);
    assert_eq!((&row["id"], &row["parent"]), (&json!(elements[1].handle), &list["id"]));
    assert_eq!((&row["text"], &row["center"]), (&json!("Wi-Fi | Home"), &json!([540, 400])));
    assert_eq!((&row["checked"], read.get("checked")), (&json!(false), Some(&Value::Null)));
    assert_eq!((&read["source"], &read["confidence"]), (&json!("ocr"), &json!(0.98)));
    let compact = json(Format::Compact, &elements, None);
    assert_eq!(compact["elements"][1]["checked"], false);
    assert!(!compact.to_string().contains("null"));
}

#[test]
fn tsv_keeps_one_element_on_one_line() {
    let elements = visible(&[text(r"a&#9;b&#10;c&#27;[2J\n", [0, 300, 500, 400])]);
    let fields = Field::list(" Text, bounds,checked").ok();
    let view = View { format: Format::Tsv, fields, no_meta: true, ..View::default() };
    let expected = concat!("text\tbounds\tchecked\n", r"a\tb\nc\u{1b}[2J\\n", "\t0,300,500,400\t");
    assert_eq!(render(&view, &elements, None), expected);
    assert!(Field::list("id,txet").unwrap_err().to_string().contains("long_clickable"));
}

#[test]
fn kinds_of_filter_narrow_and_repeats_widen() {
    let elements = screen(false, "Drawn");
    let kept =
        |filter: Filter| filter.apply(&elements).iter().map(|one| &*one.label).collect::<Vec<_>>();
    let either = || Filter { where_text: vec!["HOME".into(), "draw".into()], ..Filter::default() };
    assert_eq!(kept(either()), ["Wi-Fi | Home", "Drawn"]);
    assert_eq!(kept(Filter { limit: Some(1), ..either() }), ["Wi-Fi | Home"]);
    assert_eq!(kept(Filter { where_rid: vec!["toggle".into()], ..either() }), ["Wi-Fi | Home"]);
    let regions = vec![view::region("0, 800, 1080, 1000").unwrap()];
    assert_eq!(kept(Filter { regions, ..either() }), ["Drawn"]);
    assert_eq!(kept(Filter { nonempty: true, ..Filter::default() }).len(), 2);
    assert!(view::region("5,5,1,1").is_err());
}

#[test]
fn a_delta_from_a_stored_look_gives_only_what_changed() {
    let (before, after) = (screen(false, "Waiting"), screen(true, "Joined"));
    let stored = serde_json::to_string(&Snapshot::of(&before)).unwrap();
    let previous = || serde_json::from_str(&stored).ok();
    assert_eq!(json(Format::Delta, &before, previous())["unchanged"], true);
    let delta = json(Format::Delta, &after, previous());
    assert_eq!(delta["added"][0]["text"], "Joined");
    assert_eq!(delta["removed"][0]["label"], "Waiting");
    assert_eq!(delta["changed"][0]["checked"], true);
    let changes = json!(Diff::between(&before, &after).changed[0].changes);
    assert_eq!(changes, json!([{"field": "checked", "from": false, "to": true}]));
}

#[test]
fn a_password_is_never_printed_or_stored() {
    let tree =
        tree(&[node("EditText", [0, 300, 900, 400], r#"text="hunter2" password="true""#, &[])]);
    for elements in [Elements::visible(&tree, &layout()), Elements::all(&tree, &layout())] {
        let miss = Selector { text: Some("hunter3".into()), ..Selector::default() };
        let printed = [
            json(Format::Json, &elements, None).to_string(),
            json!(Snapshot::of(&elements)).to_string(),
            miss.one(&elements).unwrap_err().to_string(),
        ];
        assert!(!printed.concat().contains("hunter2"), "{printed:?}");
    }
}

#[test]
fn marks_outline_each_element_and_fit_any_picture() {
    let elements = visible(&[button("Go", [200, 400, 800, 800])]);
    let black = Frame::from_rgba(540, 1200, vec![0; 540 * 1200 * 4]).unwrap();
    let marked = black.marked(&elements, &mapping());
    let changed = marked.changes_from(&black, black.bounds()).bounds();
    assert_eq!(changed, Some(rect([100, 200, 400, 400]).cast_unit()));
    assert!(marked.pixels().as_chunks().0.contains(&[255; 4]));
    for (factor, size) in
        [(0.5, (270, 600)), (0.0, (1, 1)), (3.0, (540, 1200)), (f32::NAN, (540, 1200))]
    {
        let scaled = black.scaled(factor);
        let mapping = tapwire_screen::Mapping { picture: scaled.size(), ..mapping() };
        assert_eq!(scaled.marked(&elements, &mapping).size(), size.into());
    }
}

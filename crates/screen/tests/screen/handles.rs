use std::collections::HashSet;

use tapwire_screen::{Elements, HandleError, Tree};

use crate::build::*;

type RowOf = fn(i32, &str) -> String;

/// The ways in which toolkits put a button in a row.
const ROWS: [RowOf; 4] = [
    |top, name| row(top, name, "Shared", &[button("Delete", right_of(top))]),
    |top, name| row(top, name, "Shared", &[button("Delete", right_of(top))]).replacen(TAP, "", 1),
    |top, name| text(name, [40, top + 60, 500, top + 140]) + &button("Delete", right_of(top)),
    |top, name| {
        text(name, [40, top, 500, top + 80]) + &button("Delete", [0, top + 90, 1080, top + 190])
    },
];

fn rows(top: i32, names: &[&str], row: RowOf) -> Elements {
    let rows: Vec<_> = (0..).zip(names).map(|(n, name)| row(top + n * 200, name)).collect();
    visible(&[list(&rows)])
}

fn deletes(elements: &Elements) -> Vec<&str> {
    let buttons = elements.iter().filter(|element| element.label == "Delete");
    buttons.map(|element| &*element.handle).collect()
}

fn control(nodes: &[String]) -> String {
    visible(nodes).iter().rfind(|element| element.role.is_control()).unwrap().handle.clone()
}

#[test]
fn a_button_follows_its_row_through_scrolling_and_reordering() {
    for row in ROWS {
        let before = rows(200, &["Ash", "Birch", "Cedar"], row);
        let [ash, birch, cedar] = deletes(&before)[..] else { panic!("three rows") };
        let after = rows(330, &["Cedar", "Elm", "Ash"], row);
        assert_eq!((deletes(&after)[0], deletes(&after)[2]), (cedar, ash));
        assert_eq!(after.by_handle(birch), Err(HandleError::Gone));
        assert_eq!(after.by_handle(&format!(" {} ", ash.to_uppercase())).unwrap().handle, ash);
    }
}

#[test]
fn a_lone_button_is_not_taken_for_another_rows() {
    for row in ROWS {
        let (before, after) = (rows(200, &["Ash"], row), rows(200, &["Birch"], row));
        assert_eq!(after.by_handle(deletes(&before)[0]), Err(HandleError::Gone));
    }
}

#[test]
fn rows_that_differ_only_below_the_title_are_different() {
    assert_ne!(control(&[row(200, "Rent", "$5", &[])]), control(&[row(200, "Rent", "$500", &[])]));
}

#[test]
fn state_and_values_are_not_identity() {
    let same = |class: &str, before: &str, after: &str| {
        let [before, after] =
            [before, after].map(|state| control(&[node(class, right_of(0), state, &[])]));
        assert_eq!(before, after, "{class}");
    };
    same("Switch", r#"text="Sync OFF" checked="false""#, r#"text="Sync ON" checked="true""#);
    same("EditText", r#"text="City" hint="City""#, r#"text="Oslo" hint="City" focused="true""#);
    same("Button", r#"text="Go" enabled="false""#, r#"text="Go" clickable="true" selected="true""#);
    same("SeekBar", r#"content-desc="10%""#, r#"content-desc="90%""#);
    assert_eq!(control(&[row(0, "VPN", "Off", &[])]), control(&[row(900, "VPN", "On", &[])]));

    let setting = |summary: &str| {
        let summary = format!(r#"text="{summary}" resource-id="android:id/summary""#);
        let switch = node("Switch", right_of(0), r#"checkable="true""#, &[]);
        control(&[row(
            0,
            "Backup",
            "",
            &[node("TextView", [0, 99, 500, 180], &summary, &[]), switch],
        )])
    };
    assert_eq!(setting("Never runs"), setting("Runs nightly"));
}

#[test]
fn a_trailing_age_is_not_identity_but_a_bare_one_is() {
    let draft = |summary: &str| control(&[row(200, "Draft", summary, &[])]);
    for age in ["4 days ago", "an hour ago", "5 min. ago", "2h ago", "Just now", "3分钟前"] {
        assert_eq!(draft(age), draft("3 days ago"), "{age}");
        assert_eq!(draft(&format!("Edited · {age}")), draft("Edited 1 week ago"), "{age}");
    }
    assert_ne!(draft("3 versions ago"), draft("4 versions ago"));
    assert_ne!(
        control(&[button("3 days ago", right_of(0))]),
        control(&[button("4 days ago", right_of(0))])
    );
}

#[test]
fn the_same_label_in_another_app_is_another_handle() {
    let here = dump(&[button("OK", right_of(0))]);
    let there = Tree::parse(here.replace("org.example", "org.other").as_bytes()).unwrap();
    let handle = control(&[button("OK", right_of(0))]);
    assert_eq!(Elements::visible(&there, &layout()).by_handle(&handle), Err(HandleError::Gone));
}

#[test]
fn twins_hold_only_while_the_layout_does() {
    let screen = |top, names: &[&str]| rows(top, names, ROWS[0]);
    let before = screen(200, &["Ash", "Ash", "Elm"]);
    let twin = deletes(&before)[1];
    assert_eq!(screen(200, &["Ash", "Ash", "Elm"]).by_handle(twin).unwrap().center().y, 500);
    assert_eq!(screen(210, &["Ash", "Ash", "Elm"]).by_handle(twin), Err(HandleError::Ambiguous));
    assert_eq!(screen(200, &["Ash", "Ash", "Fir"]).by_handle(twin), Err(HandleError::Ambiguous));
    assert_eq!(screen(200, &["Ash", "Elm"]).by_handle(twin), Err(HandleError::Gone));
    let alone = screen(200, &["Ash"]);
    assert_eq!(before.by_handle(deletes(&alone)[0]), Err(HandleError::Ambiguous));
}

#[test]
fn a_keypad_of_unlabelled_keys_stays_usable_while_its_display_changes() {
    let keypad = |display: &str| {
        let corner = |key: i32| (key % 3 * 360, 1000 + key / 3 * 300);
        let keys = (0..12).map(corner).map(|(x, y)| button("", [x, y, x + 360, y + 300]));
        visible(&keys.chain([text(display, [0, 850, 1080, 990])]).collect::<Vec<_>>())
    };
    let (before, after) = (keypad("1"), keypad("12"));
    for key in &before[1..] {
        assert_eq!(after.by_handle(&key.handle).unwrap().bounds, key.bounds);
    }
}

/// So many identities that some hash to the same five characters, and as many twins.
#[test]
fn no_handle_is_shared_on_a_huge_screen() {
    let label = |n: i32| if n % 2 == 0 { format!("Item {n}") } else { "Twin".into() };
    let nodes: Vec<_> = (0..60_000).map(|n| button(&label(n), right_of(n % 2000))).collect();
    let elements = visible(&nodes);
    let handles: HashSet<_> = elements.iter().map(|element| &element.handle).collect();
    assert_eq!(handles.len(), nodes.len());
    assert!(elements.iter().any(|element| element.label != "Twin" && element.handle.len() == 6));
}

use tapwire_screen::{Elements, Layout, Role, Tree};

use crate::build::*;

#[test]
fn wrappers_bars_and_what_is_off_screen_are_left_out() {
    let tree = tree(&[
        text("9:41", [20, 10, 120, 70]),
        list(&[node("LinearLayout", SCREEN, "", &[text("Second", [0, 600, 500, 700])])]),
        text("First", [0, 100, 500, 190]),
        button("Empty", [0, 0, 0, 0]),
        button("Inverted", [0, 2300, 1080, 2200]),
        button("Next page", [1080, 300, 2160, 400]),
    ]);
    let layout = Layout { status_bar: Some(rect([0, 0, 1080, 80])), ..layout() };
    let (visible, all) = (Elements::visible(&tree, &layout), Elements::all(&tree, &layout));
    assert_eq!(labels(&visible), ["First", "", "Second"]);
    assert_eq!((visible[1].role, visible[2].parent), (Role::List, Some(1)));
    assert_eq!((all.len(), all[4].parent), (tree.nodes().len(), Some(3)));
    assert_eq!(all[4].handle, visible[2].handle);
}

#[test]
fn a_row_takes_its_texts_and_the_state_of_its_switch() {
    let switch = node("Switch", right_of(200), r#"text="ON" checkable="true" checked="true""#, &[]);
    let elements = visible(&[row(200, "Night light", "Night light ends at 6", &[switch])]);
    assert_eq!(labels(&elements), ["Night light | Night light ends at 6"]);
    assert_eq!((elements[0].role, elements[0].checked), (Role::Switch, Some(true)));
}

#[test]
fn a_switch_of_its_own_is_named_after_its_row() {
    let switch = node("Switch", right_of(200), r#"clickable="true" checkable="true""#, &[]);
    let elements = visible(&[row(200, "Hotspot", "Not sharing anything", &[switch])]);
    assert_eq!(labels(&elements), ["Hotspot | Not sharing anything", "Hotspot"]);
    assert_eq!((elements[0].role, elements[1].role), (Role::Button, Role::Switch));
}

#[test]
fn unlabelled_controls_take_the_nearest_text_beside_or_above() {
    let elements = visible(&[
        node("CheckBox", [0, 200, 100, 300], TAP, &[]),
        text("Tea", [110, 220, 300, 280]),
        node("CheckBox", [500, 200, 600, 300], TAP, &[]),
        text("Milk", [610, 220, 800, 280]),
        text("Street", [0, 400, 300, 450]),
        node("EditText", [0, 460, 1080, 560], TAP, &[]),
        node("EditText", [0, 900, 1080, 1000], TAP, &[]),
    ]);
    assert_eq!(labels(&elements), ["Tea", "Tea", "Milk", "Milk", "Street", "Street", ""]);
}

#[test]
fn a_hint_is_a_label_and_a_password_is_never_a_value() {
    let field = |attributes: &str| {
        let elements = visible(&[node("EditText", [0, 0, 900, 99], attributes, &[])]);
        (elements[0].label.clone(), elements[0].value.clone(), elements.focused_field().is_some())
    };
    assert_eq!(field(r#"text="City" hint="City""#), ("City".into(), None, false));
    assert_eq!(
        field(r#"text="Oslo" hint="City" focused="true""#),
        ("City".into(), Some("Oslo".into()), true)
    );
    assert_eq!(field(r#"text="••x" password="true""#).1.as_deref(), Some("•••"));
    assert_eq!(field(r#"text="abc" password="true""#).1, None);
}

#[test]
fn open_tabs_and_the_rows_of_old_menus_are_buttons() {
    let open =
        node("View", [0, 0, 500, 99], r#"selected="true""#, &[text("Inbox", [9, 9, 99, 90])]);
    let menu = node(
        "ListView",
        [0, 200, 500, 300],
        r#"focusable="true""#,
        &[text("Help", [0, 200, 500, 300])],
    );
    let bullets = node("ListView", [0, 400, 500, 500], "", &[text("A point", [0, 400, 500, 500])]);
    let elements = visible(&[open, button("Sent", [500, 0, 999, 99]), menu, bullets]);
    let roles: Vec<_> = elements.iter().map(|element| element.role).collect();
    assert_eq!(labels(&elements), ["Inbox", "Sent", "Help", "A point"]);
    assert_eq!(roles, [Role::Button, Role::Button, Role::Button, Role::Text]);
}

#[test]
fn clickable_scaffolding_is_dropped_but_a_picture_card_is_not() {
    let divider = node("View", [0, 399, 1080, 400], TAP, &[]);
    let inner = node("View", [40, 240, 900, 360], TAP, &[text("Erase", [40, 240, 300, 360])]);
    let card =
        [node("ImageView", [0, 500, 500, 900], "", &[]), button("Like", [400, 500, 500, 600])];
    let filled = [node("View", [0, 1000, 200, 1100], TAP, &[])];
    let elements = visible(&[
        node("View", [0, 200, 1080, 400], TAP, &[inner, divider]),
        node("View", [0, 500, 500, 900], TAP, &card),
        node("View", [0, 1000, 200, 1100], r#"clickable="true" content-desc="Share""#, &filled),
    ]);
    assert_eq!(labels(&elements), ["Erase", "", "Like", "Share"]);
    assert_eq!(elements.at((1000, 300).into()).unwrap().label, "Erase");
}

#[test]
fn invisible_characters_cannot_disguise_a_label() {
    let elements =
        visible(&[button(" P\u{200b}ay\u{a0}&#10; \u{202e}now\u{e001}", [0, 0, 500, 99])]);
    assert_eq!(labels(&elements), ["Pay now"]);
}

#[test]
fn a_list_clips_its_rows_unless_it_was_itself_cut_short_with_its_window() {
    let shown = |list_bottom| {
        let list = node(
            "ScrollView",
            [0, 0, 1080, list_bottom],
            "",
            &[button("Last", [0, 2250, 500, 2330])],
        );
        let dump = dump(&[list]).replace("[1080,2400]", "[1080,2200]");
        Elements::visible(&Tree::parse(dump.as_bytes()).unwrap(), &layout()).len()
    };
    assert_eq!((shown(2000), shown(2200)), (0, 1));
}

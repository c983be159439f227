//! Text read from pixels, among the elements of a tree.

use proptest::{prelude::*, test_runner::RngSeed};
use tapwire_screen::{Elements, HandleError, Layout, Source, TextLine};

use crate::build::*;

fn drawn(lines: &[TextLine]) -> Elements {
    Elements::fused(None, &layout(), lines, &mapping())
}

fn web_view(children: &[String]) -> String {
    node("WebView", [0, 200, 1080, 2400], &format!(r#"text="Sign in" {TAP}"#), children)
}

#[test]
fn web_text_is_listed_in_reading_order_and_can_be_tapped() {
    let nodes = [web_view(&[]), button("Next", [800, 2200, 1000, 2300])];
    let lines = [line("Help", [700, 598, 900, 650]), line("Sign in", [100, 600, 300, 650])];
    let elements = fused(&nodes, &lines);
    assert_eq!(labels(&elements), ["Sign in", "Sign in", "Help", "Next"]);
    let read = &elements[1];
    assert_eq!((read.source, read.clickable), (Source::Ocr, None));
    assert_eq!(read.tap_point(&layout()), Some((200, 625).into()));
    assert_eq!(elements.by_handle(&read.handle), Ok(read));
    assert_eq!(elements.at((200, 660).into()), Some(read));
    assert_eq!(elements[3].handle, named(&visible(&nodes), "Next").handle);
}

#[test]
fn what_the_tree_says_is_dropped_despite_errors_ellipsis_and_wrapping() {
    let nodes = [
        text("Connected devices and their preferences, all in one place", [40, 300, 1040, 420]),
        text("Notifications", [40, 500, 500, 560]),
        text("Read the", [40, 700, 240, 760]),
        text("terms", [250, 700, 400, 760]),
    ];
    let lines = [
        line("Connected devices and their", [40, 300, 900, 356]),
        line("preferences, all in o...", [40, 362, 800, 420]),
        line("Q Notlficatlcns", [0, 500, 500, 560]),
        line("Read the terms", [40, 700, 400, 760]),
    ];
    assert_eq!(fused(&nodes, &lines), visible(&nodes));
    let elsewhere = fused(&nodes, &[line("Notifications", [40, 900, 500, 960])]);
    assert_eq!(elsewhere.len(), 5);
}

#[test]
fn bars_keys_and_icons_are_dropped() {
    let lines = [
        line("9:41", [40, 20, 140, 60]),
        line("LTE", [900, 20, 980, 60]),
        line("三", [40, 120, 100, 180]),
        line("Q", [900, 120, 960, 180]),
        line("<>", [700, 120, 760, 180]),
        line("7", [100, 600, 130, 650]),
        line("是", [300, 600, 350, 650]),
        line("English", [400, 2200, 600, 2260]),
    ];
    assert_eq!(labels(&Elements::fused(None, &with_keyboard(), &lines, &mapping())), ["7", "是"]);
}

#[test]
fn a_nameless_control_takes_the_text_drawn_on_it_and_keeps_its_handle() {
    let nodes = [node("View", [100, 1000, 980, 1150], TAP, &[])];
    let elements = fused(&nodes, &[line("Pay now", [450, 1050, 630, 1100])]);
    assert_eq!(labels(&elements), ["Pay now"]);
    assert_eq!(elements[0].handle, visible(&nodes)[0].handle);
    assert_eq!(elements.labels_at((110, 1010).into()), ["Pay now"]);
}

#[test]
fn a_finger_finds_drawn_text_whatever_the_tree_calls_the_control() {
    let lines = [line("Pay now", [450, 1050, 630, 1100])];
    for name in ["Continue", "Play now"] {
        let elements = fused(&[button(name, [100, 1000, 980, 1150])], &lines);
        assert_eq!(elements.labels_at((110, 1010).into()), ["Pay now", name]);
        assert_eq!(elements.at((500, 1070).into()).unwrap().label, name);
    }
    let canvas = drawn(&[lines[0].clone(), line("Cancel", [450, 1130, 630, 1180])]);
    assert_eq!(canvas.at((400, 1030).into()).unwrap().label, "Pay now");
    assert_eq!(canvas.at((500, 1125).into()).unwrap().label, "Cancel");
    assert_eq!(canvas.at((500, 500).into()), None);
}

#[test]
fn a_shown_password_is_not_read() {
    let nodes = [node("EditText", [100, 1000, 980, 1150], r#"password="true""#, &[])];
    assert_eq!(fused(&nodes, &[line("hunter2", [120, 1050, 400, 1100])]), visible(&nodes));
}

#[test]
fn the_page_behind_a_dialog_is_not_listed() {
    let dump = format!("<hierarchy>{}</hierarchy>", text("Sure?", [100, 1000, 980, 1400]));
    let tree = tapwire_screen::Tree::parse(dump.as_bytes()).unwrap();
    let lines = [line("Delete", [100, 300, 300, 350])];
    let elements = Elements::fused(Some(&tree), &layout(), &lines, &mapping());
    assert_eq!(labels(&elements), ["Sure?"]);
    assert_eq!(elements.labels_at((200, 320).into()), ["Delete"]);
}

#[test]
fn handles_follow_their_row_through_scrolling_and_jitter() {
    let rows = |names: &[&str], top: i32, jitter: i32| {
        let row = |(name, y): (&&str, i32)| {
            [
                line(name, [40, y, 300, y + 50]),
                line("Delete", [800 + jitter, y + jitter, 960, y + 50]),
            ]
        };
        drawn(&names.iter().zip((top..).step_by(200)).flat_map(row).collect::<Vec<_>>())
    };
    let (before, after) = (rows(&["Plums", "Figs"], 400, 4), rows(&["Figs", "Dates"], 310, -6));
    assert_eq!(after.by_handle(&before[3].handle), Ok(&after[1]));
    assert_eq!(after.by_handle(&before[1].handle), Err(HandleError::Gone));
}

#[test]
fn equal_words_alone_in_their_rows_go_by_the_row_above() {
    let cards = |names: [&str; 2]| {
        let card = |(name, y)| {
            [line(name, [40, y, 300, y + 50]), line("Buy", [40, y + 100, 200, y + 150])]
        };
        drawn(&names.into_iter().zip([400, 800]).flat_map(card).collect::<Vec<_>>())
    };
    let (before, after) = (cards(["Lamp", "Desk"]), cards(["Desk", "Sofa"]));
    assert_eq!(after.by_handle(&before[3].handle), Ok(&after[1]));
    assert!(after.by_handle(&before[1].handle).is_err());
}

#[test]
fn a_tree_is_poor_when_it_leaves_a_large_surface_undescribed() {
    let title = || text("Title", [40, 100, 500, 180]);
    let is_poor = |nodes: &[String]| tree(nodes).is_poor(&layout());
    assert!(is_poor(&[]));
    assert!(is_poor(&[title(), web_view(&[])]));
    assert!(is_poor(&[title(), node("SurfaceView", SCREEN, "", &[])]));
    assert!(!is_poor(&[title(), list(&[])]));
    assert!(!is_poor(&[title(), node("ImageView", SCREEN, "", &[])]));
    let page = [text("One", [40, 300, 500, 400]), text("Two", [40, 1200, 500, 1300])];
    assert!(!is_poor(&[title(), web_view(&page)]));
}

#[test]
fn only_leaves_with_text_and_the_system_are_explained() {
    let icon = node("ImageButton", [0, 400, 100, 500], r#"content-desc="Back""#, &[]);
    let tree = tree(&[text("Title", [40, 100, 500, 180]), icon, web_view(&[])]);
    let layout = Layout { status_bar: Some(rect([0, 0, 1080, 80])), ..with_keyboard() };
    let expected = [[20, 50, 250, 90], [0, 0, 540, 40], [0, 750, 540, 1200]];
    assert_eq!(tree.explained(&layout, &mapping()), expected.map(|at| rect(at).cast_unit()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_lines_leave_handles_distinct_and_links_right(
        read in prop::collection::vec(("Buy|Figs|\\PC{0,6}", -200..1200, -200..2500, -20..400), 0..40),
    ) {
        let nodes = [list(&[row(300, "Figs", "Ripe", &[button("Buy", right_of(300))])])];
        let lines: Vec<_> = read.iter().map(|(words, x, y, size)| line(words, [*x, *y, x + size, y + size / 4])).collect();
        let (plain, elements) = (visible(&nodes), fused(&nodes, &lines));
        for element in elements.iter() {
            prop_assert_eq!(elements.by_handle(&element.handle), Ok(element));
        }
        for old in plain.iter() {
            let new = elements.by_handle(&old.handle).unwrap();
            prop_assert_eq!(old.parent.map(|at| &plain[at].handle), new.parent.map(|at| &elements[at].handle));
        }
    }
}

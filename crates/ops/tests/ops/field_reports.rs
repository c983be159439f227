//! Troubles that users of real phones have reported.

use serde_json::json;
use tapwire_demo::{Config, Faults, Field, Input, Protected, Screen};

use crate::rig::*;

fn with(faults: Faults) -> Config {
    Config { faults, ..Config::default() }
}

#[test]
fn r7_a_lowered_resolution_is_the_space_of_points() {
    let faults = Faults {
        override_size: Some((540, 1200)),
        capture_at_physical_size: true,
        ..Faults::default()
    };
    on_phone(with(faults), Screen::Notes, async |mut rig| {
        for (x, y) in [(0, 0), (539, 0), (0, 1199), (539, 1199)] {
            rig.ok("tap", json!({ "at": [x, y], "no_observe": true })).await;
            assert_eq!(rig.phone.borrow().inputs().last().unwrap().input, Input::Tap { x, y });
        }
        rig.no("tap", json!({ "at": [540, 1200] }), "outside_screen").await;
        let half = rig.ok("screenshot", json!({ "region": [0, 0, 270, 600] })).await;
        assert_eq!((&half["width"], &half["height"]), (&json!(360), &json!(800)));
        rig.reconnect().await;
        rig.ok("tap", json!({ "text": "New note" })).await;
        assert_eq!(rig.screen(), Screen::NoteEditor);
    });
}

#[test]
fn r10_a_protected_screen_is_named_and_works_from_its_tree() {
    for kind in [Protected::Black, Protected::Empty] {
        on_phone(
            with(Faults { protected: Some(kind), ..Faults::default() }),
            Screen::Notes,
            async |rig| {
                let screen = rig.ok("analyze", json!({})).await;
                assert!(screen["meta"]["protected"] == true && shows(&screen, "Groceries"));
                assert_eq!(
                    rig.run("screenshot", json!({})).await.unwrap_err().code(),
                    "screen_protected"
                );
                rig.ok("scroll-to", json!({ "wanted": "Camping" })).await;
                rig.ok("tap", json!({ "text": "Camping", "until": "rid:title_field" })).await;
                assert_eq!(rig.phone.borrow().state.field(Field::NoteTitle), "Camping");
            },
        );
    }
}

#[test]
fn r12_a_screen_that_never_rests_is_an_error_or_read_by_ocr() {
    on(Screen::Notes, async |mut rig| {
        rig.ok("analyze", json!({})).await;
        rig.open(Screen::Settings);
        rig.phone.borrow_mut().config.faults.never_idle = true;
        for (name, arguments) in [
            ("analyze", json!({})),
            ("has", json!({ "wanted": "Groceries" })),
            ("tap", json!({ "text": "Groceries" })),
            ("wait", json!({ "until": "!text:Loading", "timeout": 0 })),
        ] {
            let error = rig.run(name, arguments).await.unwrap_err();
            assert!(error.to_string().contains("no UI tree"), "{name}: {error}");
        }
        let sent = rig.ok("swipe", json!({ "direction": "down" })).await;
        assert!(sent["observation"].is_null() && sent["observation_error"]["code"].is_string());

        rig.read(&["Bluetooth"]);
        let screen = rig.ok("analyze", json!({})).await;
        let meta = &screen["meta"];
        assert!(meta["tier_used"] == "ocr" && meta["tree"] == "failed" && meta["at_rest"] == false);
        assert!(shows(&screen, "Bluetooth") && !shows(&screen, "Groceries"));
        rig.no("wait", json!({ "until": "!rid:title", "timeout": 0 }), "timeout").await;
        rig.no("wait", json!({ "still": true, "timeout": 3000 }), "timeout").await;
        rig.ok("tap", json!({ "text": "Bluetooth" })).await;
        assert_eq!(rig.screen(), Screen::Bluetooth);
    });
}

#[test]
fn r15_each_call_takes_the_screen_as_it_is_turned() {
    on(Screen::Notes, async |rig| {
        let new_note = rig.handle("New note").await;
        rig.phone.borrow_mut().rotate(1);
        let (report, _) = rig.no("tap", json!({ "at": [100, 1000] }), "outside_screen").await;
        assert_eq!(report["observation"]["screen"]["width"], 1600);
        assert!(rig.ok("tap", json!({ "handle": new_note })).await["at"][0].as_i64() > Some(720));
        assert_eq!(rig.screen(), Screen::NoteEditor);
        rig.phone.borrow_mut().rotate(0);
        rig.no("tap", json!({ "at": [1000, 100] }), "outside_screen").await;
    });
}

#[test]
fn r20_the_keyboard_is_hidden_before_what_it_covers_is_tapped() {
    on(Screen::Notes, async |rig| {
        let typing = rig.ok("tap", json!({ "rid": "search" })).await;
        let elements = typing["observation"]["elements"].as_array().unwrap();
        let button = elements.iter().find(|one| one["label"] == "New note").unwrap();
        assert_eq!(button["covered"], true);
        rig.ok("tap", json!({ "handle": button["id"] })).await;
        assert_eq!(rig.screen(), Screen::NoteEditor);
        assert_eq!(rig.phone.borrow().state.field(Field::NoteSearch), "");
    });
}

#[test]
fn r20_a_row_with_a_sliver_showing_is_scrolled_into_reach() {
    on(Screen::Notes, async |rig| {
        let rows = async || rig.ok("analyze", json!({ "where_rid": ["note_title"] })).await;
        let first = &rows().await["elements"][0];
        let [top, bottom] = [1, 3].map(|side| first["bounds"][side].as_i64().unwrap());
        let to = 900 - (bottom - top - 8);
        let drag = json!({ "from": [360, 900], "to": [360, to], "duration": 900 });
        let after = rig.ok("swipe", drag).await;
        let elements = after["observation"]["elements"].as_array().unwrap();
        let is_sliver = |one: &&serde_json::Value| {
            one["bounds"][3].as_i64().unwrap() - one["bounds"][1].as_i64().unwrap() <= 10
        };
        let sliver = elements.iter().find(is_sliver).expect("a sliver");
        rig.ok("tap", json!({ "handle": sliver["id"] })).await;
        assert_eq!(rig.phone.borrow().state.field(Field::NoteTitle), "Groceries");
        assert_eq!(rig.inputs(), 3, "the test's drag, a scroll back, and the tap");
    });
}

#[test]
fn r20_a_button_at_a_lists_edge_is_scrolled_into_reach() {
    on(Screen::Shop, async |rig| {
        rig.phone.borrow_mut().rotate(1);
        let buttons =
            async || rig.ok("analyze", json!({ "where_rid": ["add"] })).await["elements"].clone();
        let list = rig.ok("analyze", json!({})).await;
        let list =
            list["elements"].as_array().unwrap().iter().find(|one| one["scrollable"] == true);
        let first = &buttons().await[0];
        let past =
            first["bounds"][3].as_i64().unwrap() - list.unwrap()["bounds"][1].as_i64().unwrap() - 8;
        rig.ok("swipe", json!({ "from": [800, 500], "to": [800, 500 - past], "duration": 900 }))
            .await;
        let sliver = &buttons().await[0];
        assert!(
            sliver["bounds"][3].as_i64().unwrap() - sliver["bounds"][1].as_i64().unwrap() <= 10
        );
        rig.ok("tap", json!({ "handle": sliver["id"] })).await;
        assert_eq!(
            (json!(rig.phone.borrow().state.shop.cart), rig.inputs()),
            (json!({ "Coffee beans": 1 }), 3)
        );
    });
}

//! The apps, and how the screen follows an input.

use std::time::Duration;

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};
use tapwire_android::Key;
use tapwire_demo::{App, Config, Delays, Field, Input, Phone, Screen, Toggle};
use tapwire_screen::{Frame, PictureRect};

use crate::with_phone;

#[test]
fn settings_and_the_shell_agree_and_the_dark_theme_is_dark() {
    with_phone(Config::default(), async |rig| {
        rig.tap(&["Settings", "Network & internet", "Wi-Fi", "Use Wi-Fi"]).await;
        assert_eq!(rig.phone().screen().name(), "wifi");
        assert_eq!(
            rig.run("settings get global wifi_on; settings get global none").await.0,
            "0\nnull\n"
        );
        rig.tap(&["Navigate up", "Navigate up", "Display", "Dark theme"]).await;
        assert!(rig.phone().state.is_on(Toggle::DarkTheme));
        assert!(rig.dump().await.contains(r#"text="Dark theme""#));
        assert!(Frame::decode(&rig.picture()).unwrap().pixels()[0] < 40);
    });
}

#[test]
fn a_note_is_written_found_and_deleted() {
    with_phone(Config::default(), async |rig| {
        rig.tap(&["Notes", "New note"]).await;
        assert!(rig.dump().await.contains(r#"text="Title""#), "an empty field shows its hint");
        rig.tap(&["Title", "Shift", "Z", "o", "x", "Backspace", "o", "Enter", "?123", "1", "Save"])
            .await;
        let note = rig.phone().state.notes[0].clone();
        assert_eq!((&*note.title, &*note.body), ("Zoo", "1"));
        rig.tap(&["Search notes"]).await;
        rig.android.type_text("ZOO").await.unwrap();
        assert_eq!(rig.dump().await.matches("id/note_title").count(), 1);
        let (x, y) = rig.locate("Zoo");
        rig.android.swipe((x, y), (x, y), 600).await.unwrap();
        let dump = rig.dump().await;
        assert!(dump.contains("Delete this note?") && !dump.contains("Zoo"), "the dialog alone");
        rig.tap(&["Delete"]).await;
        assert!(!rig.phone().state.notes.contains(&note));
    });
}

#[test]
fn r8_a_long_list_scrolls_to_its_end_and_stops() {
    with_phone(Config::default(), async |rig| {
        rig.tap(&["Notes"]).await;
        let mut dumps = Vec::new();
        for _ in 0..14 {
            dumps.push(rig.dump().await);
            rig.android.swipe((360, 1000), (360, 700), 300).await.unwrap();
        }
        dumps.dedup();
        assert!((11..14).contains(&dumps.len()), "{}", dumps.len());
        assert!(
            !dumps[0].contains("Winter tyres") && dumps.last().unwrap().contains("Winter tyres")
        );
    });
}

#[test]
fn r20_an_order_is_paid_in_chinese_once_the_keyboard_is_out_of_the_way() {
    with_phone(Config::default(), async |rig| {
        rig.tap(&["Shop", "Add", "Add", "Account", "Language", "中文 (Chinese)", "返回"]).await;
        rig.tap(&["购物车 (2)", "去结算", "邮箱"]).await;
        rig.run("input text 'me@example.com\tsesame'").await;
        let dump = rig.dump().await;
        assert!(
            dump.contains(r#"text="••••••""#)
                && dump.contains(r#"password="true""#)
                && !dump.contains("sesame")
        );
        rig.tap(&["登录", "收货地址（选填）"]).await;
        assert!(rig.dump().await.contains("立即支付"), "a node under the keyboard is still listed");
        rig.tap(&["立即支付"]).await;
        assert_eq!(rig.phone().inputs().last().unwrap().label.as_deref(), Some("Space"));
        rig.android.key(Key::Back).await.unwrap();
        rig.tap(&["立即支付"]).await;
        assert_eq!(rig.phone().screen(), Screen::OrderPlaced);
        assert_eq!(rig.phone().state.shop.orders[0].cents, 2500);
    });
}

#[test]
fn the_canvas_has_buttons_but_no_tree() {
    with_phone(Config::default(), async |rig| {
        rig.tap(&["Canvas"]).await;
        let menu = rig.dump().await;
        rig.tap(&["Play", "Mars"]).await;
        assert_eq!(rig.phone().screen(), Screen::CanvasGame);
        assert_eq!(rig.dump().await, menu);
        assert!(!menu.contains("Play") && !menu.contains(r#"clickable="true""#));
    });
}

#[test]
fn the_old_screen_stays_then_slides_then_rests_but_for_its_caret() {
    with_phone(Config { delays: Delays::realistic(), ..Config::default() }, async |rig| {
        let home = rig.picture();
        rig.tap(&["Notes"]).await;
        assert!(rig.picture() == home);
        rig.wait(250).await;
        let sliding = rig.picture();
        assert!(rig.run("dumpsys window").await.0.contains("mCurrentFocus=null"));
        rig.wait(300).await;
        let rested = rig.picture();
        rig.wait(500).await;
        assert!(sliding != home && sliding != rested && rested == rig.picture());

        rig.tap(&["Search notes", "a"]).await;
        rig.wait(300).await;
        let lit = Frame::decode(&rig.picture()).unwrap();
        rig.wait(500).await;
        let all = PictureRect::from_size((720, 1600).into());
        assert!(Frame::decode(&rig.picture()).unwrap().changes_from(&lit, all).is_caret(1.75));
    });
}

#[test]
fn a_locked_phone_takes_nothing_until_it_is_woken_and_swiped() {
    with_phone(Config::default(), async |rig| {
        rig.tap(&["Notes", "Search notes"]).await;
        rig.phone().lock();
        assert!(rig.run("input text a; uiautomator dump").await.1.contains("null root node"));
        rig.android.key(Key::Wake).await.unwrap();
        assert!(rig.dump().await.contains("com.android.systemui"));
        rig.run("input swipe 360 1400 360 400; input text b").await;
        assert_eq!(rig.phone().state.field(Field::NoteSearch), "b");
    });
}

#[test]
fn a_foreign_or_broken_save_is_refused() {
    let saved = Phone::default().save();
    let code = |text: &str| Phone::restore(text).err().map(|error| error.code());
    assert_eq!(code(&format!("\u{feff}{saved}\r\n")), None);
    assert_eq!(
        code(&saved.replace(r#""version":1"#, r#""version":2"#)),
        Some("demo_state_version")
    );
    assert_eq!(code(&saved[..200]), Some("demo_state_unreadable"));
}

#[test]
fn after_any_inputs_at_any_size_a_restored_phone_looks_the_same() {
    let point = || (-10..420, -10..820);
    let input = prop_oneof![
        6 => point().prop_map(|(x, y)| Input::Tap { x, y }),
        1 => (point(), point(), 0..900u32).prop_map(|(from, to, ms)| Input::Swipe { from, to, ms }),
        2 => proptest::sample::select(&[4, 21, 22, 61, 66, 67, 112, 122, 123][..]).prop_map(Input::Key),
        1 => "[a é中\n]{0,40}".prop_map(Input::Text),
    ];
    let apps = proptest::sample::select(
        &[App::Settings, App::Notes, App::Shop, App::Canvas, App::Browser][..],
    );
    let settings =
        ProptestConfig { cases: 60, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner =
        TestRunner::new_with_rng(settings, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let cases = (apps, (0..420u32, 0..820u32), 0..400u32, vec(input, 0..40));
    let outcome = runner.run(&cases, |(app, size, density, inputs)| {
        let delays = Delays::default().scaled(0.0);
        let mut phone = Phone::new(Config { size, density, delays, ..Config::default() });
        phone.state.launch(app);
        inputs.into_iter().for_each(|input| phone.input(Duration::ZERO, input));
        let mut restored = Phone::restore(&phone.save()).unwrap();
        prop_assert_eq!(restored.tree(Duration::ZERO), phone.tree(Duration::ZERO));
        prop_assert!(restored.screenshot(Duration::ZERO) == phone.screenshot(Duration::ZERO));
        Ok(())
    });
    outcome.unwrap();
}

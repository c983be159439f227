//! Each fault, as a client meets it.

use std::time::Duration;

use tapwire_android::{Encoding, ErrorKind, Key};
use tapwire_demo::{Config, Delays, Faults, LateSpinner, Protected, Screen, When};
use tapwire_screen::{Frame, PictureRect};

use crate::{Rig, client::frame, with_phone};

fn with_faults(faults: Faults, test: impl AsyncFnOnce(Rig)) {
    with_phone(Config { faults, ..Config::default() }, test);
}

fn is_black(frame: &Frame) -> bool {
    frame.is_blank(PictureRect::from_size((720, 1600).into()))
}

#[test]
fn r7_input_uses_the_override_size_whatever_the_picture_does() {
    with_faults(Faults { override_size: Some((360, 800)), ..Faults::default() }, async |rig| {
        assert_eq!(rig.run("wm size").await.0, "Physical size: 720x1600\nOverride size: 360x800\n");
        assert_eq!(rig.android.window().await.unwrap().size, Some((360, 800)));
        let bytes = || Frame::decode(&rig.picture()).unwrap().pixels().len();
        assert_eq!(bytes(), 360 * 800 * 4);
        rig.phone().config.faults.capture_at_physical_size = true;
        assert_eq!(bytes(), 720 * 1600 * 4);
        rig.android.tap(315, 740).await.unwrap();
        assert_eq!(rig.phone().screen(), Screen::Browser);
    });
}

#[test]
fn r9_screencap_stalls_once_or_always() {
    for (when, second_works) in [(When::Once, true), (When::Always, false)] {
        with_faults(Faults { screencap_stalls: when, ..Faults::default() }, async |rig| {
            let capture = || {
                rig.runtime
                    .timeout(Duration::from_secs(60), rig.android.screencap(Encoding::Gzip, None))
            };
            assert!(capture().await.is_err());
            assert_eq!(capture().await.is_ok(), second_works);
        });
    }
}

#[test]
fn r10_a_protected_screen_has_a_tree_but_no_picture() {
    with_faults(Faults { protected: Some(Protected::Black), ..Faults::default() }, async |rig| {
        assert!(is_black(&frame(rig.android.screencap(Encoding::Raw, None).await.unwrap().image)));
        rig.phone().config.faults.protected = Some(Protected::Empty);
        for &encoding in rig.android.encodings() {
            assert_eq!(
                rig.android.screencap(encoding, None).await.unwrap_err().kind,
                ErrorKind::ScreenProtected
            );
        }
        assert!(rig.dump().await.contains(r#"text="Settings""#));
    });
}

#[test]
fn r12_a_restless_screen_fails_the_dump_with_exit_0_and_the_old_file_stays() {
    with_phone(Config::default(), async |rig| {
        rig.run("uiautomator dump").await;
        rig.tap(&["Notes"]).await;
        rig.phone().config.faults.never_idle = true;
        let (stdout, stderr, code) =
            rig.run("uiautomator dump && cat /sdcard/window_dump.xml").await;
        assert_eq!((&*stderr, code), ("ERROR: could not get idle state.\n", 0));
        assert!(stdout.contains("com.android.launcher3"));
        let before = rig.picture();
        rig.wait(50).await;
        assert!(rig.picture() != before);
    });
}

#[test]
fn a_ticking_clock_is_never_quiet_for_a_realistic_second() {
    with_faults(Faults { ticking_clock: true, ..Faults::default() }, async |rig| {
        assert_eq!(rig.dump().await.matches("9:30:00").count(), 1);
        rig.phone().config.delays = Delays::realistic();
        assert_eq!(rig.android.dump().await.unwrap_err().kind, ErrorKind::DumpNotIdle);
    });
}

#[test]
fn r16_only_the_second_display_is_lit() {
    with_faults(Faults { two_displays: true, ..Faults::default() }, async |rig| {
        let default = rig.android.screencap(Encoding::Png, None).await.unwrap();
        assert!(default.several_displays && is_black(&frame(default.image)));
        let lit = rig.android.active_display().await.unwrap();
        assert!(!is_black(&frame(rig.android.screencap(Encoding::Gzip, lit).await.unwrap().image)));
    });
}

#[test]
fn r17_xiaomi_refuses_input_at_every_level() {
    for api in [29, 32, 34] {
        let faults = Faults { input_blocked: true, ..Faults::default() };
        with_phone(Config { api, faults, ..Config::default() }, async |rig| {
            assert_eq!(rig.android.key(Key::Back).await.unwrap_err().kind, ErrorKind::InputBlocked);
            assert_eq!(rig.phone().inputs(), []);
        });
    }
}

#[test]
fn a_dump_is_killed_beside_another_or_by_the_fault_and_survives_miuis_noise() {
    with_faults(
        Faults { dump_killed: When::Once, miui_noise: true, ..Faults::default() },
        async |rig| {
            assert_eq!(rig.android.dump().await.unwrap_err().kind, ErrorKind::DumpBusy);
            let (_, stderr, _) = rig.run("uiautomator dump & uiautomator dump").await;
            assert_eq!(
                (stderr.matches("Killed").count(), stderr.matches("theme_compat").count()),
                (1, 2)
            );
            assert!(rig.dump().await.starts_with("<?xml"));
        },
    );
}

#[test]
fn without_gzip_the_pipe_fails() {
    with_faults(Faults { no_gzip: true, ..Faults::default() }, async |rig| {
        assert_eq!(rig.run("screencap | gzip -1").await.2, 127);
    });
}

#[test]
fn a_late_spinner_follows_a_still_empty_screen() {
    let spinner = LateSpinner { after: Duration::from_secs(1), lasts: Duration::from_secs(1) };
    with_faults(Faults { late_spinner: Some(spinner), ..Faults::default() }, async |rig| {
        rig.tap(&["Notes"]).await;
        assert!(!rig.dump().await.contains("Groceries"));
        let empty = rig.picture();
        rig.wait(800).await;
        assert!(rig.picture() != empty);
        assert!(rig.dump().await.contains("Groceries"), "a dump waits for the spinner");
    });
}

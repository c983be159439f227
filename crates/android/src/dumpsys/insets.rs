//! Where the system bars and the keyboard are.

use super::{
    text::{Dump, field, four_numbers},
    windows::Window,
};

/// The rectangles that are showing.
pub(super) struct Insets {
    pub status_bar: Option<[i32; 4]>,
    pub navigation_bar: Option<[i32; 4]>,
    pub keyboard: Option<[i32; 4]>,
    pub keyboard_shown: Option<bool>,
}

/// Reads the `InsetsSource` lines of Android 11 and later, whose types were renamed in 14.
pub(super) fn from_sources(dump: &Dump) -> Option<Insets> {
    const STATUS: &[&str] = &["statusBars", "ITYPE_STATUS_BAR"];
    const NAVIGATION: &[&str] =
        &["navigationBars", "ITYPE_NAVIGATION_BAR", "ITYPE_EXTRA_NAVIGATION_BAR"];
    const KEYBOARD: &[&str] = &["ime", "ITYPE_IME"];

    let sources = |types: &'static [&str]| {
        let lines = dump.after("InsetsSource ");
        lines.filter(move |line| field(line, "type=").is_some_and(|ty| types.contains(&ty)))
    };
    let showing = |types| {
        let visible = sources(types).filter(|line| field(line, "visible=") == Some("true"));
        visible.filter_map(|line| four_numbers(field(line, "frame=")?)).find(has_area)
    };
    [STATUS, NAVIGATION, KEYBOARD].into_iter().flat_map(sources).next()?;
    // A keyboard that has never been shown has no line.
    let keyboard = showing(KEYBOARD);
    Some(Insets {
        status_bar: showing(STATUS),
        navigation_bar: showing(NAVIGATION),
        keyboard,
        keyboard_shown: Some(keyboard.is_some()),
    })
}

pub(super) fn from_windows(windows: &[Window]) -> Insets {
    const KEYBOARD: [&str; 2] = ["INPUT_METHOD", "2011"];
    let of = |types| windows.iter().filter(move |window| window.is_of(types));
    let showing =
        |types| of(types).filter(|w| w.is_visible()).filter_map(Window::content).find(has_area);
    // Up to Android 10 the open shade and the lock screen are the status bar, grown to full height.
    let is_bar =
        |&[left, top, right, bottom]: &[i32; 4]| bottom.abs_diff(top) < right.abs_diff(left) / 4;
    Insets {
        status_bar: showing(["STATUS_BAR", "2000"]).filter(is_bar),
        navigation_bar: showing(["NAVIGATION_BAR", "2019"]),
        keyboard: showing(KEYBOARD),
        keyboard_shown: of(KEYBOARD).map(Window::is_visible).max(),
    }
}

fn has_area(&[left, top, right, bottom]: &[i32; 4]) -> bool {
    left < right && top < bottom
}

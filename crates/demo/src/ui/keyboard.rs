//! The soft keyboard. It covers the app, which does not move out of its way.

use super::{
    Scene, View,
    colour::*,
    geometry::NAVIGATION_BAR,
    icon,
    widgets::{column, glyph, row, spacer, text},
};
use crate::{State, keys, state::Focus};

const LETTERS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const SYMBOLS: [&str; 3] = ["1234567890", "@#$_&-+()", "*\"':;!?"];
const PANEL: Colour = Colour::themed(0xe3e7f2, 0x1a1c22);
const KEY: Colour = Colour::themed(0xffffff, 0x33363f);
const SPECIAL: Colour = Colour::themed(0xc9d2ea, 0x444a5a);

pub(super) fn view(scene: &Scene, focus: Focus) -> View {
    let types = |c: char| {
        text(c, 21.0, TEXT).centred().grow().fill(KEY, 8.0).on_tap(move |state| state.insert(c))
    };
    let letters = |line: usize| {
        let keys = if focus.symbols { SYMBOLS[line] } else { LETTERS[line] };
        keys.chars().map(move |c| types(if focus.shift { c.to_ascii_uppercase() } else { c }))
    };
    let special = |icon, name: &str, ink| {
        View { width: None, height: None, ..glyph(icon, 22.0, ink) }.described(name).weight(1.5)
    };
    let presses = |code| {
        let scene = scene.clone();
        move |state: &mut State| keys::press(state, &scene, code)
    };
    let sets = |changed: Focus| move |state: &mut State| state.focus = Some(changed);
    let shift = special(icon::KEYBOARD_CAPSLOCK, "Shift", TEXT)
        .fill(if focus.shift { KEY } else { SPECIAL }, 8.0)
        .on_tap(sets(Focus { shift: !focus.shift, ..focus }));
    let delete =
        special(icon::BACKSPACE, "Backspace", TEXT).fill(SPECIAL, 8.0).on_tap(presses(keys::DEL));
    let enter = special(icon::KEYBOARD_RETURN, "Enter", ON_PRIMARY)
        .fill(PRIMARY, 28.0)
        .on_tap(presses(keys::ENTER));
    let mode =
        text(if focus.symbols { "ABC" } else { "?123" }, 14.0, TEXT).bold().centred().weight(1.5);
    let mode = mode.fill(SPECIAL, 28.0).on_tap(sets(Focus { symbols: !focus.symbols, ..focus }));
    let rows = [
        row(letters(0)),
        row([spacer().weight(0.4)]).with(letters(1)).with([spacer().weight(0.4)]),
        row([shift]).with(letters(2)).with([delete]),
        row([mode, types(','), types(' ').described("Space").weight(5.5), types('.'), enter]),
    ];
    column(rows.map(|keys| keys.grow().gap(5.0)))
        .gap(9.0)
        .padding([5.0, 12.0, 5.0, NAVIGATION_BAR + 16.0])
        .fill(PANEL, 0.0)
}

//! Which window has the focus and which app is in front: `dumpsys window` and `dumpsys activity`.

use super::{
    text::{Dump, window_name},
    windows::Window,
};
use crate::Component;

/// The focused window's id and title. There is none during a transition.
pub(super) fn window<'a>(dump: &Dump<'a>) -> Option<(&'a str, &'a str)> {
    dump.after("mCurrentFocus=").chain(dump.after("mFocusedWindow=")).find_map(window_name)
}

pub(super) fn app(dump: &Dump, windows: &[Window]) -> Option<Component> {
    let titled = window(dump).and_then(|(_, title)| Component::parse(title));
    // Flip phones name the cover screen's app too, and name it first.
    let focused = || dump.after("mFocusedApp=").filter_map(activity_record);
    let has_focus = |app: &Component| titled.as_ref().is_some_and(|t| t.package == app.package);
    let resumed = || {
        let starts = ["topResumedActivity=", "mResumedActivity:", "ResumedActivity:"];
        starts.into_iter().flat_map(|start| dump.after(start)).find_map(activity_record)
    };
    let topmost = || {
        let mut visible = windows.iter().filter(|window| window.is_visible());
        visible.find_map(|Window { lines }| {
            lines
                .after("mActivityRecord=")
                .chain(lines.after("mAppToken="))
                .find_map(activity_record)
        })
    };
    // An app chooses its own titles, so a title is believed only when there is nothing else.
    (focused().find(has_focus).or_else(|| focused().next_back()))
        .or_else(resumed)
        .or_else(topmost)
        .or(titled)
}

/// The activity in `ActivityRecord{d25cde5 u0 com.example/.Main t9}`. Android 13 puts a stray
/// brace after its name.
fn activity_record(line: &str) -> Option<Component> {
    line.split_once("ActivityRecord{")?.1.split([' ', '}']).find_map(Component::parse)
}

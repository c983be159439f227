//! `dumpsys window windows`: every window, from the top down.

use super::text::{Dump, four_numbers};

/// A window of the main display, and the lines that describe it.
pub(super) struct Window<'a> {
    pub lines: Dump<'a>,
}

pub(super) fn list<'a>(dump: &Dump<'a>) -> Vec<Window<'a>> {
    let blocks = dump.0.split(|line| line.starts_with("Window #")).skip(1);
    blocks
        .map(|lines| Window { lines: Dump(lines.to_vec()) })
        .filter(|window| window.lines.values("mDisplayId=").next().is_none_or(|id| id == "0"))
        .collect()
}

impl Window<'_> {
    /// Whether its type is one of `types`: a name, or before Android 9 a number.
    pub fn is_of(&self, types: [&str; 2]) -> bool {
        self.lines.values("ty=").next().is_some_and(|ty| types.contains(&ty))
    }

    pub fn is_visible(&self) -> bool {
        self.lines.flag("isVisible=").or_else(|| self.lines.flag("shown=")) == Some(true)
    }

    /// Its frame, less the transparent part at the top that a keyboard's window can have.
    pub fn content(&self) -> Option<[i32; 4]> {
        let rect = |key| self.lines.values(key).find_map(four_numbers);
        let [left, top, right, bottom] = rect("mFrame=").or_else(|| rect("frame="))?;
        let gap = rect("mGivenContentInsets=").map_or(0, |insets| insets[1]);
        Some([left, top.saturating_add(gap), right, bottom])
    }
}

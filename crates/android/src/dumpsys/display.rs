//! `dumpsys display` and `dumpsys SurfaceFlinger`: the panels behind the main display.

use serde::{Deserialize, Serialize};

use crate::{Android, Command, Result};

/// Prints the two lines that describe each logical display.
pub(super) const INFO: &str = "dumpsys display | grep -E 'mBaseDisplayInfo=|mOverrideDisplayInfo='";

/// A physical display, by the long number that `screencap -d` takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DisplayId(pub u64);

impl Android {
    /// The panel that shows logical display 0, where input goes, or `None` if the phone has only
    /// one. Folding or unfolding changes it.
    pub async fn active_display(&self) -> Result<Option<DisplayId>> {
        // Panels have had ids since Android 10. Before that, the default one is the main one.
        if self.info.sdk < 29 {
            return Ok(None);
        }
        let reply =
            self.run(Command::new("dumpsys SurfaceFlinger --display-id;").then(INFO)).await?;
        let panels: Vec<u64> = (reply.text.lines())
            .filter_map(|line| line.strip_prefix("Display ")?.split(' ').next()?.parse().ok())
            .collect();
        if panels.len() < 2 {
            return Ok(None);
        }
        match main(&reply.text).and_then(|display| display.panel) {
            Some(id) if panels.contains(&id) => Ok(Some(DisplayId(id))),
            _ => Err(reply.unreadable("which of its displays is in use")),
        }
    }
}

/// What a `DisplayInfo{…}` says.
#[derive(Default)]
pub(super) struct Display {
    pub size: Option<(i32, i32)>,
    pub density: Option<u32>,
    pub rotation: Option<u8>,
    pub on: Option<bool>,
    panel: Option<u64>,
}

/// Logical display 0. Its override info is the current one; the base info never rotates.
pub(super) fn main(text: &str) -> Option<Display> {
    let info = ["mOverrideDisplayInfo=", "mBaseDisplayInfo="].iter().find_map(|start| {
        let infos = text.lines().filter_map(|l| l.trim().strip_prefix(start));
        let mut infos = infos.filter_map(|info| info.strip_prefix("DisplayInfo{"));
        infos.find(|info| entry(info, "displayId ").is_none_or(|id| id == "0"))
    })?;
    let size = entry(info, "real ").and_then(|size| crate::wm::parse_size(&size.replace(' ', "")));
    Some(Display {
        size,
        density: entry(info, "density ").and_then(|dpi| dpi.split(' ').next()?.parse().ok()),
        rotation: entry(info, "rotation ").and_then(|turns| turns.parse().ok()),
        on: entry(info, "state ").map(|state| state == "ON"),
        panel: entry(info, "uniqueId \"local:").and_then(|id| id.parse().ok()),
    })
}

fn entry<'a>(info: &'a str, key: &str) -> Option<&'a str> {
    Some(info.split(", ").find_map(|entry| entry.strip_prefix(key))?.trim_end_matches(['"', '}']))
}

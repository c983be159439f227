//! `wm`: the screen's size and density.

use crate::{Android, Command, Result};

impl Android {
    /// The size that `input` works in, unrotated: the override if one is set.
    pub async fn screen_size(&self) -> Result<(i32, i32)> {
        let reply = self.run(Command::new("wm size")).await?;
        let size = in_effect(&reply.text, "size:").and_then(parse_size);
        size.ok_or_else(|| reply.unreadable("its screen size"))
    }
}

/// The dots per inch in the output of `wm density`.
pub(crate) fn density(text: &str) -> Option<u32> {
    in_effect(text, "density:")?.parse().ok()
}

/// Reads `1080x2400`.
pub(crate) fn parse_size(text: &str) -> Option<(i32, i32)> {
    let (width, height) = text.split_once('x')?;
    Some((width.parse().ok()?, height.parse().ok()?)).filter(|&(w, h)| w > 0 && h > 0)
}

fn in_effect<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    ["Override ", "Physical "].iter().find_map(|origin| {
        let mut lines = text.lines().map(str::trim);
        lines.find_map(|line| Some(line.strip_prefix(origin)?.strip_prefix(label)?.trim()))
    })
}

//! The screen as a model reads it: one element a line.

use crate::{Element, Elements, Mapping, Role, touch::free_point};

/// Where a label, a value and an id are cut. The picture has the rest.
const MAX_LABEL_CHARS: usize = 100;
const MAX_VALUE_CHARS: usize = 200;
const MAX_ID_CHARS: usize = 40;

impl Elements {
    /// One line an element, `HANDLE ROLE "label" FLAGS @x,y`, in at most `max_chars` characters.
    /// When they do not all fit, plain text goes before controls, and a last line counts what
    /// was left out. No line holds a `<`, so no label can close a tag around the listing.
    pub fn listing(&self, mapping: &Mapping, max_chars: usize) -> String {
        let lines: Vec<_> = self.iter().map(|element| line(element, mapping)).collect();
        let cost = |line: &str| line.chars().count() + 1;
        let room = max_chars.saturating_add(1);
        if lines.iter().map(|line| cost(line)).sum::<usize>() <= room {
            return lines.join("\n");
        }
        let Some(mut room) = room.checked_sub(cost(&left_out(lines.len()))) else {
            return String::new();
        };
        let mut by_need: Vec<_> = (0..lines.len()).collect();
        by_need.sort_by_key(|index| need(&self[*index]));
        let mut kept = vec![false; lines.len()];
        for index in by_need {
            let Some(rest) = room.checked_sub(cost(&lines[index])) else { break };
            (room, kept[index]) = (rest, true);
        }
        let mut lines: Vec<_> =
            lines.into_iter().zip(&kept).filter_map(|(line, kept)| kept.then_some(line)).collect();
        lines.push(left_out(self.len() - lines.len()));
        lines.join("\n")
    }
}

/// Lower is kept longer.
fn need(element: &Element) -> impl Ord + use<> {
    let plain = matches!(element.role, Role::Text | Role::Image);
    let nameless = element.role == Role::Button && element.label.is_empty();
    (plain, element.focused != Some(true), element.covered, nameless)
}

fn left_out(count: usize) -> String {
    format!("({count} more left out)")
}

fn line(element: &Element, mapping: &Mapping) -> String {
    let label = quote(&element.label, MAX_LABEL_CHARS);
    let mut line = format!("{} {} {label}", element.handle, element.role.name());
    let checked = element.checked.filter(|_| element.checkable == Some(true));
    let flags = [
        (checked == Some(true), " on"),
        (checked == Some(false), " off"),
        (element.selected == Some(true) && element.role.is_control(), " selected"),
        (element.focused == Some(true) && element.role.is_control(), " focused"),
        (element.enabled == Some(false), " disabled"),
        (element.password == Some(true), " password"),
        (element.covered, " covered"),
    ];
    line.extend(flags.iter().filter(|(set, _)| *set).map(|(_, flag)| *flag));
    if let Some(value) = &element.value {
        line += &format!(" value={}", quote(value, MAX_VALUE_CHARS));
    }
    // A web page chooses its own ids, so they are as untrusted as labels.
    let id = element.id_tail().filter(|_| element.label.is_empty()).unwrap_or_default().chars();
    let id: String =
        id.filter(|c| c.is_alphanumeric() || "_-.".contains(*c)).take(MAX_ID_CHARS).collect();
    if !id.is_empty() {
        line += &format!(" id={id}");
    }
    // A model may tap this very point, so where the centre is a key it gets the part that shows.
    let layout = &element.place.surface.layout;
    let point = free_point(element.bounds, layout.keyboard, layout).unwrap_or(element.center());
    let point = mapping.point_to_picture(point);
    line + &format!(" @{},{}", point.x, point.y)
}

/// A JSON string on one line, with no `<`.
fn quote(text: &str, max_chars: usize) -> String {
    let cut = match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", text[..end].trim_end_matches([' ', '|'])),
        None => text.to_owned(),
    };
    let json = serde_json::Value::String(cut).to_string();
    json.replace('<', "\\u003c").replace(['\u{85}', '\u{2028}', '\u{2029}'], "\\n")
}

//! Guesses the element that a phrase such as "the Submit button" means.

use super::pattern::Key;
use crate::{Element, Elements, Role, fold::fold};

/// The best guess must score this much, and lead the next by this much.
const MIN_SCORE: f32 = 0.7;
const MIN_LEAD: f32 = 0.08;
/// A longer phrase is a job for a model.
const MAX_WORDS: usize = 24;

const FILLERS: [&str; 17] = [
    "the", "a", "an", "at", "in", "on", "of", "for", "that", "says", "with", "labelled", "labeled",
    "named", "called", "corner", "screen",
];

/// What one word of a phrase adds to the element's name.
enum Hint {
    Kind(&'static [Role]),
    /// Towards which edge, as steps across and down.
    Side(f32, f32),
    Nothing,
}

impl Elements {
    /// The element that `query` most likely means, and how surely, from 0 to 1. It goes by words,
    /// kinds ("button", "switch") and sides ("top right"), and gives `None` unless one stands out.
    pub fn best_for(&self, query: &str) -> Option<(&Element, f32)> {
        let asked = words(query);
        if asked.is_empty() || asked.len() > MAX_WORDS {
            return None;
        }
        let shown = self.iter().filter(|element| element.place.shown);
        let mut scores: Vec<_> = shown.map(|element| (element, score(&asked, element))).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (best, score) = *scores.first()?;
        let next = scores.get(1).map_or(0.0, |next| next.1);
        (score >= MIN_SCORE && score - next >= MIN_LEAD).then_some((best, score.min(1.0)))
    }
}

fn score(asked: &[String], element: &Element) -> f32 {
    let names = Key::Text.of(element).into_iter().map(|name| (name, 1.0));
    let names = names.chain(element.id_tail().map(|id| (id, 0.9)));
    let by_name = names.map(|(name, weight)| weight * score_as(asked, &words(name), element));
    by_name.fold(0.0, f32::max) + if element.role.is_control() { MIN_LEAD * 1.1 } else { 0.0 }
}

/// Every word must be in the name or be a hint: "blue" or "second" is beyond this.
fn score_as(asked: &[String], name: &[String], element: &Element) -> f32 {
    let screen = element.place.surface.layout.size.to_f32();
    let centre = element.center().to_f32();
    let (x, y) = (centre.x / screen.width.max(1.0) - 0.5, centre.y / screen.height.max(1.0) - 0.5);
    let (mut shared, mut bonus) = (0, 0.0);
    for word in asked {
        match hint(word) {
            _ if name.contains(word) => shared += 1,
            Some(Hint::Kind(roles)) if roles.contains(&element.role) => bonus += 0.1,
            // Pixels and web pages do not say what is a button.
            Some(Hint::Kind(_)) if element.role == Role::Text => {}
            Some(Hint::Kind(_)) => bonus -= 0.3,
            Some(Hint::Side(across, down)) => bonus += (0.5 * (across * x + down * y)).min(0.15),
            Some(Hint::Nothing) => {}
            None => return 0.0,
        }
    }
    let is_named = asked.iter().any(|word| name.contains(word) && hint(word).is_none());
    if !is_named && shared < name.len().max(1) {
        return 0.0;
    }
    0.5 + 0.35 * (shared as f32 / name.len() as f32).min(1.0) + bonus
}

fn hint(word: &str) -> Option<Hint> {
    Some(match word {
        "button" | "link" | "tab" | "row" | "item" | "option" => {
            Hint::Kind(&[Role::Button, Role::Radio])
        }
        "icon" | "image" => Hint::Kind(&[Role::Button, Role::Image]),
        "switch" | "toggle" | "checkbox" => Hint::Kind(&[Role::Switch, Role::Checkbox]),
        "radio" => Hint::Kind(&[Role::Radio]),
        "field" | "input" | "box" => Hint::Kind(&[Role::Field]),
        "slider" => Hint::Kind(&[Role::Slider]),
        "text" | "label" | "title" | "heading" => Hint::Kind(&[Role::Text]),
        "top" | "upper" => Hint::Side(0.0, -1.0),
        "bottom" | "lower" => Hint::Side(0.0, 1.0),
        "left" => Hint::Side(-1.0, 0.0),
        "right" => Hint::Side(1.0, 0.0),
        _ if FILLERS.contains(&word) => Hint::Nothing,
        _ => return None,
    })
}

fn words(text: &str) -> Vec<String> {
    let text = fold(text).replace("按钮", " button");
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

//! What an input does: it finds the view under the finger, or the focused field.

use crate::{
    App, State, keys,
    ui::{Content, Layer, Scene, View},
};

/// A finger that moves less than this, in dp, has not left its place.
const SLOP: f32 = 8.0;
const LONG_PRESS_MS: u32 = 400;
/// A swipe inwards from this close to a side is the Back gesture.
const EDGE: f32 = 16.0;
/// A list that is let go at more than this many dp a millisecond coasts on.
const FLING_SPEED: f32 = 0.8;
const COAST_MS: f32 = 120.0;

/// Something done to the phone. Points are in the pixels of `input`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(missing_docs, reason = "coordinates and milliseconds")]
pub enum Input {
    /// A short touch.
    Tap { x: i32, y: i32 },
    /// A touch that stays in place. Below 400 ms it acts as a tap.
    LongPress { x: i32, y: i32, ms: u32 },
    /// A touch that moves.
    Swipe { from: (i32, i32), to: (i32, i32), ms: u32 },
    /// One of Android's key codes.
    Key(u32),
    /// Keys held together.
    Combination(Vec<u32>),
    /// Typed text.
    Text(String),
    /// Text that a keyboard puts in whole, with no keys.
    Commit(String),
}

impl Input {
    /// Changes `state`, which `scene` shows, and gives the label of what was hit.
    pub(crate) fn apply(&self, state: &mut State, scene: Scene, api: u32) -> Option<String> {
        match *self {
            Self::Tap { x, y } => touch(state, &scene, (x, y), (x, y), 0),
            Self::LongPress { x, y, ms } => touch(state, &scene, (x, y), (x, y), ms),
            Self::Swipe { from, to, ms } => touch(state, &scene, from, to, ms),
            Self::Key(code) => {
                keys::with_label(state, &scene, |state| keys::press(state, &scene, code))
            }
            Self::Combination(ref codes) => {
                keys::with_label(state, &scene, |state| keys::combine(state, &scene, codes, api))
            }
            Self::Commit(ref text) => keys::with_label(state, &scene, |state| state.commit(text)),
            Self::Text(ref text) => {
                keys::with_label(state, &scene, |state| keys::type_text(state, &scene, text))
            }
        }
    }
}

fn touch(
    state: &mut State,
    scene: &Scene,
    from: (i32, i32),
    to: (i32, i32),
    ms: u32,
) -> Option<String> {
    let metrics = scene.metrics;
    let (from, to) = (metrics.to_dp(from), metrics.to_dp(to));
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let moved = dx.hypot(dy) > SLOP;
    if !state.awake || !metrics.screen().contains(from) {
        return None;
    }
    if state.locked {
        if dy <= -metrics.screen().bottom / 8.0 {
            state.swipe_lock_away();
        }
        return None;
    }
    if metrics.navigation_bar().contains(from) {
        if dy < -SLOP {
            state.launch(App::Launcher);
        }
        return None;
    }
    let inwards =
        (from.0 < EDGE && dx > 0.0) || (from.0 > metrics.screen().right - EDGE && dx < 0.0);
    if moved && inwards && dx.abs() > dy.abs() {
        state.back();
        return None;
    }
    let windows = scene.windows();
    let (layer, window) = windows
        .iter()
        .rev()
        .find(|(layer, window)| *layer == Layer::Dialog || window.rect.contains(from))?;
    if *layer == Layer::Dialog && !window.rect.contains(from) {
        if !moved {
            state.dismiss();
        }
        return None;
    }
    let slider = window.topmost(from, &|view| matches!(view.content, Content::Slider { .. }));
    if let Some(view @ View { content: Content::Slider { setting, most, .. }, .. }) = slider
        && dx.abs() >= dy.abs()
    {
        let share = ((to.0 - view.rect.left) / view.rect.width()).clamp(0.0, 1.0);
        state.set_number(setting, (share * *most as f32).round() as u32);
        return Some(view.label());
    }
    if moved {
        let list =
            window.topmost(from, &|view| view.scroll.is_some()).filter(|_| dy.abs() > dx.abs())?;
        let speed = dy / ms.max(1) as f32;
        let coast = speed.signum() * (speed.abs() - FLING_SPEED).max(0.0) * COAST_MS;
        state.scroll_to((state.scroll().min(list.overflow) - dy - coast).clamp(0.0, list.overflow));
        return None;
    }
    let view = window.topmost(from, &|view| view.on_tap.is_some())?;
    let long = view.on_long_press.as_ref().filter(|_| ms >= LONG_PRESS_MS);
    if let Some(handler) = long.or(view.on_tap.as_ref()).filter(|_| view.enabled) {
        handler(state);
    }
    Some(view.label())
}

//! A press and release of the pointer on the live screen, as an action.

use tapwire_action::Action;
use tapwire_screen::{DevicePoint, DeviceSize};

/// How far a click may wander, in CSS pixels.
const SLOP: f64 = 6.0;
const LONG_PRESS_MS: u32 = 500;
/// A replayed drag holds the phone for as long as it lasts.
const DURATION_MS: (f64, f64) = (80.0, 2000.0);

/// Where and when the pointer was.
#[derive(Debug, Clone, Copy)]
pub struct Touch {
    /// CSS pixels from the screen's left edge.
    pub x: f64,
    /// CSS pixels from its top edge.
    pub y: f64,
    /// The time, in milliseconds.
    pub ms: f64,
}

/// What the pointer did on a screen of size `device` that is drawn at size `drawn`.
pub fn action(down: Touch, up: Touch, drawn: (f64, f64), device: DeviceSize) -> Action {
    let axis = |at: f64, drawn: f64, size: i32| {
        ((at / drawn * f64::from(size)) as i32).min(size - 1).max(0)
    };
    let point = |touch: Touch| {
        DevicePoint::new(
            axis(touch.x, drawn.0, device.width),
            axis(touch.y, drawn.1, device.height),
        )
    };
    let duration_ms = (up.ms - down.ms).clamp(DURATION_MS.0, DURATION_MS.1) as u32;
    if (up.x - down.x).hypot(up.y - down.y) > SLOP {
        Action::Swipe { from: point(down), to: point(up), duration_ms }
    } else if duration_ms >= LONG_PRESS_MS {
        Action::LongPress { at: point(down), duration_ms }
    } else {
        Action::Tap { at: point(down) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_the_middle(x: f64, y: f64, ms: f64) -> Action {
        let down = Touch { x: 135.0, y: 300.0, ms: 0.0 };
        action(down, Touch { x, y, ms }, (270.0, 600.0), DeviceSize::new(1080, 2400))
    }

    #[test]
    fn an_unsteady_click_is_a_tap_where_it_began() {
        let at = DevicePoint::new(540, 1200);
        assert_eq!(from_the_middle(137.0, 302.0, 90.0), Action::Tap { at });
        assert_eq!(
            from_the_middle(137.0, 302.0, 700.0),
            Action::LongPress { at, duration_ms: 700 }
        );
    }

    #[test]
    fn a_drag_off_the_screen_ends_at_its_edge() {
        let (from, to) = (DevicePoint::new(540, 1200), DevicePoint::new(1079, 0));
        let swipe = Action::Swipe { from, to, duration_ms: 2000 };
        assert_eq!(from_the_middle(900.0, -40.0, 60_000.0), swipe);
    }
}

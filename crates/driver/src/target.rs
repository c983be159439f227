//! Finding the element that someone means, and getting it out from under what covers it.

use tapwire_action::{Action, Decision};
use tapwire_screen::{DevicePoint, Element, Elements, Role, SelectError, Selector};

use crate::{Hand, Observation, Problem, hand::refused};

/// One element of the screen.
#[derive(Debug, Clone)]
pub enum Target {
    /// By its handle from an earlier look.
    Handle(String),
    /// By what it says, what state it is in and where it is.
    Selector(Box<Selector>),
}

impl Target {
    fn on(&self, screen: &Observation) -> Result<Element, Problem> {
        let elements = screen.known_elements()?;
        match self {
            Self::Selector(selector) => Ok(selector.one(elements)?.clone()),
            // The view of all nodes has handles for the parts of a row too.
            Self::Handle(handle) => elements.by_handle(handle).cloned().or_else(|missing| {
                let nodes = screen.good_tree().map(|tree| Elements::all(tree, &screen.layout));
                Ok(nodes.unwrap_or_default().by_handle(handle).map_err(|_| missing)?.clone())
            }),
        }
    }
}

/// An element, and a point at which a finger reaches it now.
#[derive(Debug, Clone)]
pub struct Reached {
    /// The element.
    pub element: Element,
    /// The point.
    pub at: DevicePoint,
}

impl Reached {
    /// `action`, aimed by this element.
    pub fn aim(&self, action: Action) -> Decision {
        Decision { target: Some(self.element.handle.clone()), ..action.into() }
    }
}

impl Hand<'_> {
    /// The one element that `target` names. OCR is consulted before giving up.
    pub async fn find(&mut self, target: &Target) -> Result<Element, Problem> {
        if let Ok(element) = target.on(&self.screen().await?) {
            return Ok(element);
        }
        let screen = self.read().await?;
        match (target.on(&screen), target) {
            // Text that the tree has too has another handle in a view of OCR alone.
            (Err(missing), Target::Handle(_)) => {
                target.on(&self.driver.read_alone(screen).await).map_err(|_| missing)
            }
            (result, _) => result,
        }
    }

    /// The same, where a finger can get at it.
    pub async fn reach(&mut self, target: &Target) -> Result<Reached, Problem> {
        let element = self.find(target).await?;
        self.uncover(element).await
    }

    /// Hides the keyboard, then scrolls, if that is what it takes to touch `element`.
    pub(crate) async fn uncover(&mut self, mut element: Element) -> Result<Reached, Problem> {
        let mut screen = self.screen().await?;
        // By its handle: after a scroll, a selector's second match is another element.
        let same = Target::Handle(element.handle.clone());
        let keyboard = screen.layout.keyboard.is_some_and(|keys| keys.intersects(&element.bounds));
        if keyboard && screen.point_on(&element).is_err() {
            self.hide_keyboard().await?;
            element = self.find(&same).await?;
            screen = self.screen().await?;
        }
        if let Err(covered) = screen.point_on(&element) {
            let Some(nudge) = screen.swipe_towards(&element) else { return Err(covered) };
            self.send(nudge).await?;
            let before = std::mem::replace(&mut screen, self.screen().await?);
            let followed = screen.after_scroll(&before, &element).cloned();
            element = followed.or_else(|| same.on(&screen).ok()).ok_or_else(|| {
                let message = format!(
                    "{} After a scroll, it could not be told from the other elements.",
                    covered.message
                );
                refused(covered.code, message, "Choose it again on the screen as it is now.")
            })?;
        }
        Ok(Reached { at: screen.point_on(&element)?, element })
    }

    /// Gives `target` the focus, and makes sure that typing has somewhere to go. With no target,
    /// that is the field which has the focus already.
    pub async fn focus(&mut self, target: Option<&Target>) -> Result<(), Problem> {
        let mut wanted = None;
        if let Some(target) = target {
            let element = self.find(target).await?;
            if element.role == Role::Field && element.focused == Some(true) {
                // A tap would move the caret into the middle of the text.
                return Ok(());
            }
            let reached = self.uncover(element).await?;
            self.send(reached.aim(Action::Tap { at: reached.at })).await?;
            wanted = Some(reached.element.handle);
        }
        let screen = self.screen().await?;
        let focused = screen.elements.focused_field();
        let passed_over = wanted.and_then(|handle| screen.elements.by_handle(&handle).ok());
        let passed_over = passed_over.filter(|field| field.role == Role::Field);
        let problem = match (focused, passed_over) {
            (Some(focused), Some(field)) if focused.handle != field.handle => {
                "Another field kept the focus, so nothing was typed."
            }
            (None, _) if screen.layout.keyboard.is_none() && !screen.has_poor_tree() => {
                "No text field has the focus, so nothing was typed."
            }
            _ => return Ok(()),
        };
        Err(refused("no_focused_field", problem, "Name a field that takes text."))
    }
}

impl From<SelectError> for Problem {
    fn from(error: SelectError) -> Self {
        refused(error.code(), error.to_string(), error.cure())
    }
}

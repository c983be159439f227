//! Sending an action's inputs to the phone.

use std::time::Duration;

use tapwire_action::{Action, Key};

use crate::{Driver, Observation, Origin, Problem, limits, watch::Phone};

/// Presses of Delete that empty a field whose text is unknown.
const LONGEST_FIELD: usize = 500;

impl Driver {
    /// Carries out a person's own action, which needs no gate.
    pub async fn perform(&self, action: &Action) -> Result<(), Problem> {
        self.perform_on(action, None).await
    }

    pub(crate) async fn perform_on(
        &self,
        action: &Action,
        screen: Option<&Observation>,
    ) -> Result<(), Problem> {
        let (phone, android) = (&*self.phone, &self.phone.android);
        match action {
            Action::Tap { at } => phone.input(android.tap(at.x, at.y)).await,
            Action::DoubleTap { at } => phone.input(android.double_tap(at.x, at.y)).await,
            Action::LongPress { at, duration_ms } => {
                phone.input(android.swipe(at.to_tuple(), at.to_tuple(), *duration_ms)).await
            }
            Action::Swipe { from, to, duration_ms } => {
                phone.input(android.swipe(from.to_tuple(), to.to_tuple(), *duration_ms)).await
            }
            Action::Key { key } => phone.input(android.key(android_key(*key))).await,
            Action::Back => phone.input(android.key(tapwire_android::Key::Back)).await,
            Action::Home => phone.input(android.key(tapwire_android::Key::Home)).await,
            Action::OpenUrl { url } => phone.input(android.open_url(url)).await,
            Action::Launch { app, package_name } => {
                let app = self.find_app(package_name.as_ref().unwrap_or(app)).await?;
                phone.input(android.launch(&app)).await
            }
            Action::InputText { text, clear } => {
                tapwire_android::check_typable(text)?;
                let old_text = screen.and_then(|s| s.elements.focused_field()?.text.as_ref());
                let old_length = old_text.map_or(LONGEST_FIELD, |text| text.encode_utf16().count());
                let typing = async {
                    if *clear {
                        android.clear_field(old_length).await?;
                    }
                    android.type_text(text).await
                };
                phone.input(typing).await
            }
            Action::Wait { ms } => {
                phone.runtime.sleep(Duration::from_millis((*ms).into())).await;
                // A tree that failed earlier gets another try.
                phone.update(|state| state.trees.reset());
                Ok(())
            }
            other => Err(Problem::new(
                Origin::Request,
                "unsupported_action",
                format!("The action {} is not available.", other.name()),
                "Use another action.",
            )),
        }
    }
}

/// Marks the span of an input in the timeline, even when the input is cancelled or fails.
struct Input<'a>(&'a Phone);

impl Phone {
    pub(crate) async fn input(
        &self,
        command: impl Future<Output = Result<(), tapwire_android::Error>>,
    ) -> Result<(), Problem> {
        self.update(|state| {
            state.timeline.begin_input();
            state.trees.reset();
        });
        let _input = Input(self);
        limits::command(&*self.runtime, command).await
    }
}

impl Drop for Input<'_> {
    fn drop(&mut self) {
        self.0.update(|state| {
            state.timeline.end_input(self.0.runtime.now());
            state.trees.reset();
            if state.readers > 0 {
                state.trees.want();
            }
        });
    }
}

/// `input text` reports no error when nothing takes the text.
pub fn check_possible(action: &Action, screen: &Observation) -> Result<(), Problem> {
    let Action::InputText { text, .. } = action else { return Ok(()) };
    tapwire_android::check_typable(text)?;
    let unfocused = screen.elements.focused_field().is_none() && screen.layout.keyboard.is_none();
    if unfocused && !screen.has_poor_tree() {
        return Err(Problem::new(
            Origin::Request,
            "no_focused_field",
            "No text field has the focus, so nothing was typed.",
            "Tap the field first.",
        ));
    }
    Ok(())
}

fn android_key(key: Key) -> tapwire_android::Key {
    use tapwire_android::Key as Code;
    match key {
        Key::Back => Code::Back,
        Key::Home => Code::Home,
        Key::Enter => Code::Enter,
        Key::AppSwitch => Code::AppSwitch,
        Key::Menu => Code::Menu,
        Key::Search => Code::Search,
        Key::Power => Code::Power,
        Key::Camera => Code::Camera,
        Key::VolumeUp => Code::VolumeUp,
        Key::VolumeDown => Code::VolumeDown,
    }
}

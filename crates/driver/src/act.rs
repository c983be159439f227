//! Carrying out actions: a person's at once, a model's after a fresh look and the gate.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use tapwire_action::{Action, Decision, Key};

use crate::{Concern, Driver, Need, Observation, Origin, Problem, aim, gate, limits, watch::Phone};

/// Presses of Delete that empty a field whose text is unknown.
const LONGEST_FIELD: usize = 500;

/// An action that waits for a person's yes.
#[derive(Debug, Clone)]
pub struct Confirmation {
    /// The action, in plain words.
    pub question: String,
    /// Why it needs a yes.
    pub concern: Concern,
}

/// What came of asking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// Go ahead.
    Yes,
    /// Do not.
    No,
    /// There is no way to ask, which counts as no.
    NobodyToAsk,
}

/// Whoever can allow a sensitive action.
pub trait Consent {
    /// Asks, and waits for as long as it takes.
    fn confirm(&self, request: &Confirmation) -> LocalBoxFuture<'_, Answer>;
}

/// Why a model's action was not carried out, or not wholly.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// The screen is no longer what it was planned on, in this way.
    Stale(&'static str),
    /// The person said no.
    Declined,
    /// It could not be done.
    Failed(Problem),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

impl Driver {
    /// Carries out one action that a model chose on `planned_on`, if the screen still agrees with it
    /// and the gate, or failing that a person, allows it.
    pub async fn carry_out(
        &self,
        decision: &Decision,
        planned_on: &Observation,
        consent: &dyn Consent,
    ) -> Result<(), Refusal> {
        let _watch = self.attend();
        let mut screen = self.screen_for(decision, planned_on).await?;
        let mut action = aim::on_target(decision, &screen)?;
        check_possible(&action, &screen)?;
        if let Some(concern) = gate::judge(decision, &action, &screen) {
            let request = Confirmation { question: screen.describe(&action), concern };
            match consent.confirm(&request).await {
                Answer::Yes => {}
                Answer::No => return Err(Refusal::Declined),
                Answer::NobodyToAsk => return Err(nobody_to_ask(&request).into()),
            }
            // The yes may have taken minutes, and holds only for what was asked.
            screen = self.screen_for(decision, &screen).await?;
            action = aim::on_target(decision, &screen)?;
            if gate::judge(decision, &action, &screen).is_some_and(|now| now != request.concern) {
                return Err(Refusal::Stale("what was approved has changed"));
            }
        }
        Ok(self.perform_on(&action, Some(&screen)).await?)
    }

    /// Carries out a person's own action, which needs no gate.
    pub async fn perform(&self, action: &Action) -> Result<(), Problem> {
        self.perform_on(action, None).await
    }

    async fn screen_for(
        &self,
        decision: &Decision,
        planned_on: &Observation,
    ) -> Result<Observation, Refusal> {
        match decision.action {
            // These mean the same on any screen.
            Action::Home | Action::Launch { .. } | Action::OpenUrl { .. } | Action::Wait { .. } => {
                Ok(planned_on.clone())
            }
            _ => self.recheck(decision, planned_on).await,
        }
    }

    async fn perform_on(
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

    /// The screen after one action of several, for the next to be checked against. A touch keeps
    /// the screen that it was planned on; typing and keys go wherever the focus now is.
    pub async fn basis_for_next(
        &self,
        next: &Decision,
        planned_on: &Observation,
    ) -> Result<Observation, Refusal> {
        let now = self.observe(Need::Elements).await?;
        if aim::touch_point(&next.action).is_some() { Ok(planned_on.clone()) } else { Ok(now) }
    }
}

/// Marks the span of an input in the timeline, even when the input is cancelled or fails.
struct Input<'a>(&'a Phone);

impl Phone {
    async fn input(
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
fn check_possible(action: &Action, screen: &Observation) -> Result<(), Problem> {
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

fn nobody_to_ask(request: &Confirmation) -> Problem {
    Problem::new(
        Origin::Setup,
        "needs_confirmation",
        format!(
            "{} needs a person's yes, and nobody can be asked. {}",
            request.question, request.concern.reason
        ),
        "Run it in the page or in a terminal, where Tapwire asks, or pass --yes.",
    )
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

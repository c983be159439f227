//! The loop itself.

use std::{ops::ControlFlow, pin::pin, rc::Rc, time::Duration};

use futures::future::{Either, LocalBoxFuture, select};
use tapwire_action::{Action, Decision, Dialect, Parsed, View};
use tapwire_driver::{
    Answer, Confirmation, Consent, Driver, Need, Observation, Origin, Problem, Refusal,
};
use tapwire_model::{Client, Progress, Reply};
use tapwire_screen::Mapping;
use tokio_util::sync::CancellationToken;

use crate::{
    Event, Outcome, Plan, Step, StepResult, Supervisor, Timing,
    history::{History, Turn},
    prompt::{self, Situation},
    repeats::{Repeat, Repeats},
};

/// Unusable replies and failed actions in a row that go back to the model. One more ends the run.
const RECOVERIES: u32 = 3;
/// 576x1280 for a usual phone: no provider shrinks that, which would shift its coordinates.
const PICTURE_LONG_SIDE: i32 = 1280;
const PICTURE_PATCHES: i32 = 720;
const JPEG_QUALITY: u8 = 82;

/// How a run behaves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// `None` picks it by the model's name.
    pub dialect: Option<Dialect>,
    /// The run ends after this many steps.
    pub max_steps: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { dialect: None, max_steps: 50 }
    }
}

/// Carries out `task` on the phone. Once `stop` is cancelled no further input is sent.
pub async fn run(
    task: &str,
    driver: &Driver,
    client: &Client,
    settings: &Settings,
    supervisor: &dyn Supervisor,
    stop: &CancellationToken,
) -> Outcome {
    let mut run = Run {
        task: task.trim(),
        driver,
        client,
        settings,
        supervisor,
        dialect: settings.dialect.unwrap_or_else(|| Dialect::for_model(&client.profile().model)),
        history: History::default(),
        repeats: Repeats::default(),
        failures: 0,
        expects_change: false,
    };
    // Stop is polled first, so a reply that arrives together with it is never acted on.
    match select(pin!(stop.cancelled()), pin!(run.steps())).await {
        Either::Left(_) => Outcome::Stopped,
        Either::Right((outcome, _)) => outcome.unwrap_or_else(Outcome::Failed),
    }
}

struct Run<'a> {
    task: &'a str,
    driver: &'a Driver,
    client: &'a Client,
    settings: &'a Settings,
    supervisor: &'a dyn Supervisor,
    dialect: Dialect,
    history: History,
    repeats: Repeats,
    failures: u32,
    /// Whether the last step sent an input, whose effect the next observation shows.
    expects_change: bool,
}

impl Consent for Run<'_> {
    fn confirm(&self, request: &Confirmation) -> LocalBoxFuture<'_, Answer> {
        self.supervisor.confirm(request)
    }
}

/// What came of a plan: for the watcher, for the model, and for the run.
struct Effect {
    result: StepResult,
    advice: &'static str,
    end: Option<Outcome>,
}

impl Effect {
    fn of(result: StepResult) -> Self {
        Self { result, advice: "", end: None }
    }

    fn ending(result: StepResult, outcome: Outcome) -> Self {
        Self { end: Some(outcome), ..Self::of(result) }
    }

    fn for_model(&self) -> String {
        let told = match &self.result {
            StepResult::Done => "done.".into(),
            StepResult::NotCarriedOut(why) => format!("not carried out: {why}."),
            StepResult::Failed(problem) => format!("failed: {problem} {}", problem.cure),
        };
        told + self.advice
    }
}

impl Run<'_> {
    async fn steps(&mut self) -> Result<Outcome, Problem> {
        let _watch = self.driver.attend();
        for number in 1..=self.settings.max_steps {
            if let ControlFlow::Break(outcome) = self.step(number).await? {
                return Ok(outcome);
            }
        }
        Ok(Outcome::OutOfSteps)
    }

    async fn step(&mut self, number: u32) -> Result<ControlFlow<Outcome>, Problem> {
        let runtime = self.driver.runtime().clone();
        let mut phase_began = runtime.now();
        let mut lap = || {
            let began = std::mem::replace(&mut phase_began, runtime.now());
            phase_began - began
        };

        self.supervisor.notify(Event::Looking { step: number });
        let screen = self.look().await?;
        let picture = screen.shot.frame.shrunk_to(PICTURE_LONG_SIDE, PICTURE_PATCHES);
        let picture = Rc::new(picture.jpeg(JPEG_QUALITY)?);
        let mapping = Mapping { picture: picture.size, device: screen.layout.size };
        let request = prompt::request(
            self.dialect,
            &Situation {
                task: self.task,
                history: &self.history,
                step: number,
                max_steps: self.settings.max_steps,
                screen: &screen,
                picture: &picture,
                mapping,
            },
        );
        self.supervisor.notify(Event::Asking { step: number, picture });
        let look = lap();

        let reply = self.ask(number, &request).await?;
        let think = lap();

        let listed = prompt::lists_elements(self.dialect).then_some(&*screen.elements);
        let parsed =
            tapwire_action::parse(self.dialect, &reply.text, &View { mapping, elements: listed });
        let plan = parsed.as_ref().ok().map(|parsed| plan_of(parsed, &reply, &screen));
        let effect = match &parsed {
            Ok(parsed) => {
                if let Some(plan) = plan.clone() {
                    self.supervisor.notify(Event::Planned { step: number, plan });
                }
                self.follow(number, &parsed.decision, &screen).await
            }
            Err(error) => Effect::of(StepResult::Failed(Problem::new(
                Origin::Request,
                error.code(),
                error.to_string(),
                "Reply with one action in the required format.",
            ))),
        };

        let (thought, call) = match parsed {
            Ok(parsed) => (parsed.thought, parsed.source),
            Err(_) => (String::new(), reply.text),
        };
        self.history.push(Turn {
            number,
            app: screen.package().unwrap_or_default().into(),
            thought,
            call,
            summary: plan.as_ref().map_or("No action".into(), |plan| plan.summary.clone()),
            result: effect.for_model(),
        });
        let end = effect.end.or_else(|| self.give_up_after(&effect.result, plan.is_some()));
        let timing = Timing { look, think, act: lap() };
        let step = Step { number, plan, result: effect.result, timing, usage: reply.usage };
        self.supervisor.notify(Event::Finished(step));
        Ok(end.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    }

    async fn look(&mut self) -> Result<Observation, Problem> {
        let need =
            if prompt::lists_elements(self.dialect) { Need::Elements } else { Need::Picture };
        let screen = self.driver.observe(need).await?;
        if std::mem::take(&mut self.expects_change)
            && !screen.changed
            && let Some(turn) = self.history.turns.last_mut()
        {
            turn.result = turn.result.replacen("done.", "done, but the screen did not change.", 1);
        }
        Ok(screen)
    }

    async fn ask(&self, step: u32, request: &tapwire_model::Request) -> Result<Reply, Problem> {
        let relay = |progress: Progress<'_>| {
            self.supervisor.notify(match progress {
                Progress::Reasoning(text) | Progress::Text(text) => {
                    Event::Thinking { step, text: text.into() }
                }
                Progress::Retrying { after, cause } => {
                    Event::Retrying { step, after, cause: cause.to_string() }
                }
            });
        };
        self.client.complete(request, &relay).await.map_err(|error| {
            Problem::new(Origin::Provider, error.code(), error.to_string(), error.cure())
        })
    }

    async fn follow(&mut self, number: u32, decision: &Decision, screen: &Observation) -> Effect {
        match &decision.action {
            Action::Done { summary, success } => {
                let summary = summary.clone().or(decision.reason.clone()).unwrap_or_default();
                let outcome =
                    if *success { Outcome::Done { summary } } else { Outcome::NotDone { summary } };
                return Effect::ending(StepResult::Done, outcome);
            }
            Action::TakeOver { message } => {
                let outcome = Outcome::HandedOver { message: message.clone() };
                return Effect::ending(StepResult::Done, outcome);
            }
            _ => {}
        }
        let identity = screen.identity();
        let advice = match self.repeats.judge(identity, &decision.action) {
            Repeat::New => "",
            Repeat::Again => " You had done exactly this on this screen before. Find another way.",
            Repeat::Stuck => {
                let why = "it was tried twice on this screen already".into();
                return Effect::ending(StepResult::NotCarriedOut(why), Outcome::Stuck);
            }
        };
        let mut finished = 0;
        let result = self.carry_out(number, decision, screen, &mut finished).await;
        if finished > 0 {
            self.repeats.record(identity, &decision.action);
        }
        let partly = match finished {
            0 => String::new(),
            count => format!(" (the first {count} of its actions were done)"),
        };
        match result {
            Ok(()) => Effect { advice, ..Effect::of(StepResult::Done) },
            Err(Refusal::Stale(what)) => {
                Effect::of(StepResult::NotCarriedOut(format!("{what}{partly}")))
            }
            Err(Refusal::Declined) => Effect::ending(
                StepResult::NotCarriedOut(format!("you said no{partly}")),
                Outcome::NotDone {
                    summary: format!("You refused: {}", screen.describe(&decision.action)),
                },
            ),
            Err(Refusal::Failed(mut problem)) => {
                problem.message += &partly;
                Effect::of(StepResult::Failed(problem))
            }
        }
    }

    /// Carries out a decision's actions in order, counting those that finish.
    async fn carry_out(
        &mut self,
        number: u32,
        decision: &Decision,
        screen: &Observation,
        finished: &mut usize,
    ) -> Result<(), Refusal> {
        let (actions, pause_ms) = match &decision.action {
            Action::Sequence { actions } => (actions.clone(), 0),
            Action::Repeat { count, action, delay_ms } => {
                (vec![(**action).clone(); *count as usize], *delay_ms)
            }
            _ => (vec![decision.clone()], 0),
        };
        for mut next in actions {
            next.sensitive |= decision.sensitive;
            if let Action::Note { message } = &next.action {
                self.history.note(number, message);
            } else {
                let mut basis = screen.clone();
                if *finished > 0 {
                    self.driver.runtime().sleep(Duration::from_millis(pause_ms.into())).await;
                    basis = self.driver.basis_for_next(&next, screen).await?;
                }
                self.driver.carry_out(&next, &basis, self).await?;
                self.expects_change = !matches!(next.action, Action::Wait { .. });
            }
            *finished += 1;
        }
        Ok(())
    }

    /// The model can mend what it asked for, a few times, but not the phone.
    fn give_up_after(&mut self, result: &StepResult, parsed: bool) -> Option<Outcome> {
        let StepResult::Failed(problem) = result else {
            self.failures = 0;
            return None;
        };
        self.failures += 1;
        if problem.origin != Origin::Request {
            return Some(Outcome::Failed(problem.clone()));
        }
        let cure = if parsed {
            problem.cure
        } else {
            "Check that the dialect is the one that this model speaks, or choose another model."
        };
        (self.failures > RECOVERIES).then(|| {
            let message = format!("{} steps in a row failed. The last: {problem}", self.failures);
            Outcome::Failed(Problem::new(Origin::Request, problem.code, message, cure))
        })
    }
}

fn plan_of(parsed: &Parsed, reply: &Reply, screen: &Observation) -> Plan {
    let reason = parsed.decision.reason.as_deref().unwrap_or_default();
    let thoughts = [reply.reasoning.trim(), &parsed.thought, reason];
    Plan {
        decision: parsed.decision.clone(),
        thought: thoughts
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n"),
        summary: screen.describe(&parsed.decision.action),
        device: screen.layout.size,
    }
}

//! The trials and tasks, one after another, each through the ordinary loop.

use std::{cell::Cell, rc::Rc, time::Duration};

use futures::future::{LocalBoxFuture, ready};
use serde_json::{Value, json};
use tapwire_adb::Runtime;
use tapwire_driver::{Driver, MemoryStore, Origin, Problem};
use tapwire_model::{Client, Error, ErrorKind};
use tapwire_screen::{DevicePoint, DeviceSize, Mapping, PictureSize};
use tokio_util::sync::CancellationToken;

use super::{AIM, Aim, Cost, Examiner, Options, Report, Score, Verdict, aim::Trial};
use crate::{Answer, Confirmation, Event, Mode, Outcome, Settings, Supervisor, Thread, run};

const EXAMINER_LIMIT: Duration = Duration::from_secs(30);
/// Failures of one reply, which count against the model. The provider's others would only recur.
const OF_ONE_REPLY: [ErrorKind; 4] =
    [ErrorKind::CutOff, ErrorKind::Empty, ErrorKind::Declined, ErrorKind::ReplyTooLarge];

pub struct Sitting<'a> {
    pub examiner: &'a dyn Examiner,
    pub client: &'a Client,
    pub runtime: Rc<dyn Runtime>,
    pub options: &'a Options,
    pub on_progress: &'a dyn Fn(&Report, &str),
}

/// What one run left behind.
struct Attempt {
    outcome: Outcome,
    cost: Cost,
    picture: PictureSize,
    last_reply: String,
}

impl Sitting<'_> {
    pub async fn fill(&self, report: &mut Report) -> Result<(), Problem> {
        (self.on_progress)(report, "Starting a demo phone");
        self.examiner.new_phone().await?;
        let list = self.ask(json!({ "ask": "list" })).await?;
        let mut tasks: Vec<_> = list["tasks"].as_array().into_iter().flatten().collect();
        let only = &self.options.only;
        let ids: Vec<_> = [AIM].into_iter().chain(tasks.iter().map(|it| text(&it["id"]))).collect();
        if let Some(unknown) = only.iter().find(|id| !ids.contains(&id.as_str())) {
            let message = format!("There is no task {unknown:?}. There are: {}.", ids.join(", "));
            return Err(Problem::new(
                Origin::Request,
                "unknown_task",
                message,
                "Name one of them.",
            ));
        }
        let chosen = |id: &str| only.is_empty() || only.iter().any(|it| it == id);
        tasks.retain(|task| chosen(text(&task["id"])));
        report.planned = tasks.len();

        if chosen(AIM) {
            report.aim = Some(self.aim(report, number(&list["targets"])).await?);
        }
        for task in tasks {
            let score = self.score(report, task).await?;
            report.scores.push(score);
        }
        Ok(())
    }

    async fn aim(&self, report: &Report, targets: i32) -> Result<Aim, Problem> {
        let (mut trials, mut cost) = (Vec::new(), Cost::default());
        for index in 0..targets {
            let (driver, target) = self.set_up(json!({ "ask": "target", "index": index })).await?;
            let title = format!("Aiming trial {} of {targets}", index + 1);
            let settings = Settings { mode: Mode::PlanOneStep, ..self.settings(1) };
            let words = text(&target["words"]);
            let attempt = self.attempt(words, &driver, &settings, report, &title).await?;
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|it| number(&target[it]));
            let mapping =
                Mapping { picture: attempt.picture, device: DeviceSize::new(width, height) };
            trials.push(Trial { reply: attempt.last_reply, mapping, at: DevicePoint::new(x, y) });
            cost = cost.and(attempt.cost);
        }
        Ok(Aim::of(&trials, report.dialect, cost))
    }

    async fn score(&self, report: &Report, task: &Value) -> Result<Score, Problem> {
        let (id, words) = (text(&task["id"]), text(&task["words"]));
        let (driver, _) = self.set_up(json!({ "ask": "begin", "id": id })).await?;
        let title = format!("Task {} of {}, {id}", report.scores.len() + 1, report.planned);
        let limit = self.options.max_steps.unwrap_or(number(&task["steps"]).unsigned_abs());
        let Attempt { outcome, cost, .. } =
            self.attempt(words, &driver, &self.settings(limit), report, &title).await?;
        let (claim, said, ending) = match &outcome {
            Outcome::Done { summary } => ("done", &**summary, ""),
            Outcome::NotDone { summary } => ("not_done", &**summary, "The model gave up."),
            // Some dialects have no other way to say that a task cannot be done.
            Outcome::HandedOver { message } => ("not_done", &**message, "The model handed over."),
            Outcome::Failed(problem) => ("nothing", "", &*problem.message),
            Outcome::Stuck => ("nothing", "", "The model was stuck."),
            _ => ("nothing", "", "It ran out of steps."),
        };
        let judged =
            self.ask(json!({ "ask": "judge", "id": id, "claim": claim, "said": said })).await?;
        let verdict = [Verdict::Passed, Verdict::FalseSuccess]
            .into_iter()
            .find(|verdict| judged["verdict"] == verdict.code())
            .unwrap_or(Verdict::Failed);
        let ending = if verdict == Verdict::Passed { "" } else { ending };
        let why = format!("{ending} {}", text(&judged["why"])).trim().into();
        Ok(Score { id: id.into(), words: words.into(), verdict, why, cost })
    }

    fn settings(&self, max_steps: u32) -> Settings {
        let (dialect, prompt) = (self.options.dialect, self.options.prompt.clone());
        Settings { dialect, prompt, max_steps, stay_awake: false, ..Settings::default() }
    }

    /// A new phone, set up by `question`, and the answer to that.
    async fn set_up(&self, question: Value) -> Result<(Driver, Value), Problem> {
        let connection = Rc::new(self.examiner.new_phone().await?);
        let answer = self.ask(question).await?;
        let store = Rc::new(MemoryStore::default());
        Ok((Driver::connect(connection, self.runtime.clone(), store).await?, answer))
    }

    async fn attempt(
        &self,
        words: &str,
        driver: &Driver,
        settings: &Settings,
        report: &Report,
        title: &str,
    ) -> Result<Attempt, Problem> {
        let tell = |news: &str| (self.on_progress)(report, &format!("{title}: {news}"));
        let watcher = Watcher { tell: &tell, cost: Cell::default(), picture: Cell::default() };
        let (thread, never, began) =
            (Thread::default(), CancellationToken::new(), self.runtime.now());
        let outcome = run(words, &thread, driver, self.client, settings, &watcher, &never).await;
        if let Outcome::Failed(problem) = &outcome
            && problem.origin == Origin::Provider
            && !OF_ONE_REPLY.iter().any(|&kind| Error::new(kind, "").code() == problem.code)
        {
            return Err(problem.clone());
        }
        let cost = Cost { time: self.runtime.now().saturating_sub(began), ..watcher.cost.get() };
        let last_reply = thread.history().turns.pop().map(|turn| turn.call).unwrap_or_default();
        Ok(Attempt { outcome, cost, picture: watcher.picture.get(), last_reply })
    }

    async fn ask(&self, question: Value) -> Result<Value, Problem> {
        let asking = self.examiner.ask(question.to_string());
        let answer = self.runtime.timeout(EXAMINER_LIMIT, asking).await.ok().flatten();
        let answer = answer.and_then(|answer| serde_json::from_str(&answer).ok());
        answer.filter(Value::is_object).ok_or_else(|| {
            let message = "The check's demo phone does not answer.";
            Problem::new(Origin::Phone, "check_phone_silent", message, "Start the check again.")
        })
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> i32 {
    value.as_i64().unwrap_or_default() as i32
}

/// Counts a run's steps and tokens, and says yes to everything, since nothing here is real.
struct Watcher<'a> {
    tell: &'a dyn Fn(&str),
    cost: Cell<Cost>,
    picture: Cell<PictureSize>,
}

impl Supervisor for Watcher<'_> {
    fn notify(&self, event: Event) {
        match event {
            Event::Looking { step } => (self.tell)(&format!("step {step}")),
            Event::Asking { picture, .. } => self.picture.set(picture.size),
            Event::Retrying { cause, .. } => (self.tell)(&format!("asking again. {cause}")),
            Event::Finished(step) => {
                let tokens = step.usage.map(|usage| (usage.input, usage.output));
                self.cost.update(|cost| cost.and(Cost { steps: 1, tokens, ..Cost::default() }));
            }
            _ => {}
        }
    }

    fn confirm(&self, _: &Confirmation) -> LocalBoxFuture<'_, Answer> {
        Box::pin(ready(Answer::Yes))
    }
}

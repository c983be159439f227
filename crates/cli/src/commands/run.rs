//! `tapwire run`.

use std::{
    io::{self, IsTerminal},
    pin::pin,
};

use serde_json::json;
use tapwire_action::Dialect;
use tapwire_agent::{Outcome, Settings};
use tapwire_driver::Driver;
use tokio_util::sync::CancellationToken;

use crate::{
    failure::{Exit, Failure, Result},
    model, output, phone,
    supervisor::Terminal,
};

/// Have a model carry out a task on the phone
#[derive(clap::Args)]
pub struct Args {
    /// What to do, in your own words
    #[arg(value_parser = task)]
    task: String,
    #[command(flatten)]
    model: model::Choice,
    /// The form of the model's replies [default: chosen by its name]
    #[arg(long, requires = "model")]
    dialect: Option<Dialect>,
    /// End the run after this many steps
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_steps)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: u32,
    /// Allow paying, deleting, sending and the like without asking
    #[arg(long, short)]
    yes: bool,
}

pub async fn execute(args: Args, phone: &phone::Choice) -> Result<()> {
    let client = args.model.client(phone.demo)?;
    let settings = Settings { dialect: args.dialect, max_steps: args.max_steps };
    let (terminal, stop) = (Terminal::new(args.yes), CancellationToken::new());
    let work = async |driver: &Driver| {
        let run = tapwire_agent::run(&args.task, driver, &client, &settings, &terminal, &stop);
        let mut run = pin!(run);
        tokio::select! {
            biased;
            Ok(()) = tokio::signal::ctrl_c() => stop.cancel(),
            outcome = &mut run => return Ok(outcome),
        }
        Ok(run.await)
    };
    report(phone.with(work).await?, terminal.steps())
}

fn task(text: &str) -> Result<String, &'static str> {
    (!text.trim().is_empty()).then(|| text.into()).ok_or("the task is empty")
}

/// Prints the outcome, and fails unless it is done.
fn report(outcome: Outcome, steps: u32) -> Result<()> {
    let (name, title, said, hint) = match &outcome {
        Outcome::Done { summary } => ("done", "Done.", &**summary, ""),
        Outcome::NotDone { summary } => {
            ("not_done", "Not done.", &**summary, "Reword the task, or split it into smaller ones.")
        }
        Outcome::Failed(problem) => ("failed", "Failed.", &*problem.message, problem.cure),
        Outcome::Stuck => (
            "stuck",
            "Stuck.",
            "The model chose the same action on the same screen a third time.",
            "Say in the task how to get past that screen, or choose another model.",
        ),
        Outcome::Stopped => ("stopped", "Stopped.", "", "Run the task again to go on from here."),
        Outcome::HandedOver { message } => (
            "handed_over",
            "Handed over to you.",
            &**message,
            "Do that on the phone, then run the task again.",
        ),
        Outcome::OutOfSteps => {
            ("out_of_steps", "Out of steps.", "", "Raise --max-steps, or split the task.")
        }
    };
    let sentence = format!("{title} {said}");
    let sentence = sentence.trim_end();
    if !io::stdout().is_terminal() {
        output::result(&output::json(
            &json!({ "outcome": name, "message": said, "steps": steps }),
        ))?;
    } else if matches!(outcome, Outcome::Done { .. }) {
        // Any other ending is about to appear as the error.
        output::result(sentence)?;
    }
    match outcome {
        Outcome::Done { .. } => Ok(()),
        Outcome::Failed(problem) => Err(problem.into()),
        _ => Err(Failure::new(Exit::Negative, name, sentence, hint)),
    }
}

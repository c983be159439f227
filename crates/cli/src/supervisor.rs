//! Shows a run on stderr, and puts its questions to the person at the terminal.

use std::{
    cell::Cell,
    io::{self, IsTerminal},
};

use futures::future::LocalBoxFuture;
use tapwire_agent::{Answer, Confirmation, Event, Step, StepResult, Supervisor};

use crate::output;

pub struct Terminal {
    always_yes: bool,
    steps: Cell<u32>,
}

impl Terminal {
    pub fn new(always_yes: bool) -> Self {
        Self { always_yes, steps: Cell::new(0) }
    }

    /// The number of steps that have finished.
    pub fn steps(&self) -> u32 {
        self.steps.get()
    }
}

impl Supervisor for Terminal {
    fn notify(&self, event: Event) {
        match event {
            Event::Planned { step, plan } => {
                output::progress(&format!("{step:>2}. {}", plan.summary))
            }
            Event::Retrying { after, cause, .. } => {
                output::progress(&format!("    Asking again in {after:.1?}. {cause}"));
            }
            Event::Finished(step) => {
                self.steps.set(step.number);
                show_end(&step);
            }
            Event::Looking { .. } | Event::Asking { .. } | Event::Thinking { .. } => {}
        }
    }

    fn confirm(&self, request: &Confirmation) -> LocalBoxFuture<'_, Answer> {
        output::progress(&format!("    {}", request.concern.reason));
        let question = format!("    {} [y/N]", request.question);
        Box::pin(async move {
            if self.always_yes {
                output::progress("    Allowed by --yes.");
                return Answer::Yes;
            }
            // A line that happens to be in a pipe is nobody's consent.
            if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
                return Answer::NobodyToAsk;
            }
            output::progress(&question);
            match tokio::task::spawn_blocking(|| io::stdin().lines().next()).await {
                Ok(Some(Ok(line))) if matches!(&*line.trim().to_lowercase(), "y" | "yes") => {
                    Answer::Yes
                }
                _ => Answer::No,
            }
        })
    }
}

fn show_end(Step { number, plan, result, timing, usage }: &Step) {
    if plan.is_none() {
        output::progress(&format!("{number:>2}. No action"));
    }
    match result {
        StepResult::Done => {}
        StepResult::NotCarriedOut(why) => output::progress(&format!("    Not carried out: {why}.")),
        StepResult::Failed(problem) => output::progress(&format!("    Failed: {problem}")),
    }
    let [look, think, act] = [timing.look, timing.think, timing.act].map(|t| t.as_secs_f32());
    let tokens = usage.map(|used| format!("; {} tokens in, {} out", used.input, used.output));
    let tokens = tokens.unwrap_or_default();
    output::progress(&format!("    look {look:.2} s, think {think:.2} s, act {act:.2} s{tokens}"));
}

//! A stand-in for a model, so that the demo phone can be tried with no API key.
//!
//! It reads the chat request as a model would, matches the task's words against the labels on
//! screen, and explores when they are not there. It knows some English, but no task, app or screen.

mod explore;
mod moves;
mod request;
mod run;
mod screen;
mod task;
#[cfg(test)]
mod tests;
mod words;

use std::cell::RefCell;

use futures::future::LocalBoxFuture;
use serde_json::json;
use tapwire_model::{Http, HttpRequest, HttpResponse};

use moves::Move;
use request::{Outcome, Request};
use run::Run;

/// The agent ends a run as stuck at the third same action on one screen.
const MAX_SAME_MOVES: usize = 2;

/// Answers chat requests in the `webdroid_json` dialect, one run at a time.
#[derive(Default)]
pub struct Planner {
    run: Option<Run>,
    /// The run before its last move, to go back to if that move was not carried out.
    before: Option<Run>,
    /// Every move of this run, with the screen that it was made on.
    made: Vec<(String, Move)>,
}

impl Planner {
    /// A chat completion, as JSON, for a chat request.
    pub fn answer(&mut self, chat_request_json: &str) -> String {
        let reply = match Request::read(chat_request_json) {
            Some(request) => self.decide(&request),
            None => Move::give_up(
                "I need a task and the list of what is on screen, in the webdroid_json dialect.",
            ),
        };
        let message = json!({ "role": "assistant", "content": reply.to_json() });
        json!({
            "object": "chat.completion",
            "choices": [{ "index": 0, "message": message, "finish_reason": "stop" }],
        })
        .to_string()
    }

    fn decide(&mut self, request: &Request) -> Move {
        if request.step == 1 {
            *self = Self::default();
        }
        if request.outcome == Outcome::NotCarriedOut {
            self.run = self.before.take();
        }
        let run = match &mut self.run {
            Some(run) => run,
            empty => match task::goals(&request.task) {
                Ok(goals) => empty.insert(Run::new(goals)),
                Err(clause) => return Move::give_up(task::not_understood(&clause)),
            },
        };
        self.before = Some(run.clone());
        let next = run.next_move(&request.screen, &request.outcome);
        if matches!(next, Move::Finish { .. }) {
            return next;
        }
        let made = (request.screen.look(), next.clone());
        if self.made.iter().filter(|(look, old)| *look == made.0 && old.repeats(&next)).count()
            >= MAX_SAME_MOVES
        {
            return run.give_up("I was going round in circles");
        }
        if request.step >= request.last_step {
            return run.give_up("I ran out of steps");
        }
        self.made.push(made);
        next
    }
}

/// The planner where a model's server would be. It sends nothing anywhere.
#[derive(Default)]
pub struct PlannerHttp(RefCell<Planner>);

impl Http for PlannerHttp {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>> {
        Box::pin(async move {
            let answer = self.0.borrow_mut().answer(&request.body.unwrap_or_default());
            Ok(HttpResponse::json(200, answer))
        })
    }
}

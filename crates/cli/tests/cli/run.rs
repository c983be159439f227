//! `tapwire run` on the demo phone.

use std::fs;

use axum::http::StatusCode;
use serde_json::json;
use tokio::process::Command;

use crate::{harness::*, mock::Mock};

pub const FLAGGED: &str = r#"{"action":"tap","x":9,"y":400,"risk":"sensitive"}"#;
pub const DONE: &str = r#"{"action":"done","summary":"Finished"}"#;

pub fn run(home: &Home, mock: &Mock) -> Command {
    home.command(&["run", "Go", "--demo", "--model=seer", "--base-url", &mock.base_url])
}

pub async fn scripted(home: &Home, args: &[&str], replies: &[&str]) -> (Ended, Vec<String>) {
    let mut mock = Mock::start().await;
    let mut command = run(home, &mock);
    mock.converse(finish(command.args(args), b"yes\n"), replies).await
}

#[tokio::test]
async fn r11_the_planner_does_a_task_and_the_phone_stays_as_it_was_left() {
    let home = Home::new();
    let ended = home.run(&["--demo", "run", "Open Settings and go to Wi-Fi"]).await;
    assert_eq!(ended.json()["outcome"], "done");
    assert!(["planner", "look ", "think ", "act "].iter().all(|word| ended.stderr.contains(word)));

    let (_, requests) = scripted(&home, &[], &[DONE]).await;
    assert!(requests[0].contains(r#"<screen app=\"com.android.settings"#));
    assert!(requests[0].contains("Wi-Fi"));

    for file in fs::read_dir(home.0.path().join("state")).unwrap() {
        fs::write(file.unwrap().path(), "{\"cut").unwrap();
    }
    let (ended, _) = scripted(&home, &[], &[DONE]).await;
    assert!(ended.json()["outcome"] == "done" && ended.stderr.contains("starts afresh"));
}

#[tokio::test]
async fn a_task_that_the_planner_cannot_do_is_a_negative_result() {
    let ended = Home::new().run(&["run", "--demo", "Knit a quokka"]).await;
    ended.failed(1, "not_done");
    assert!(ended.stdout.contains(r#""outcome":"not_done""#));
}

#[tokio::test]
async fn r5_no_other_ending_counts_as_success() {
    for (args, reply, code) in [
        (&[][..], "I would rather chat.", "no_action"),
        (&[], r#"{"action":"take_over","message":"Sign in"}"#, "handed_over"),
        (&["--max-steps=1"], r#"{"action":"home"}"#, "out_of_steps"),
    ] {
        scripted(&Home::new(), args, &[reply]).await.0.failed(1, code);
    }
    Home::new().run(&["run", "Go"]).await.failed(5, "no_model");
}

#[tokio::test]
async fn a_sensitive_action_needs_yes_and_a_pipe_cannot_give_it() {
    let (refused, _) = scripted(&Home::new(), &[], &[FLAGGED]).await;
    refused.failed(5, "needs_confirmation");
    let (allowed, requests) = scripted(&Home::new(), &["--yes"], &[FLAGGED, DONE]).await;
    assert_eq!(allowed.json(), json!({"outcome": "done", "message": "Finished", "steps": 2}));
    assert!(requests[1].contains("Result: done"));
}

#[tokio::test]
async fn the_key_goes_to_the_model_and_nothing_that_it_says_steers_the_terminal() {
    let (home, mut mock) = (Home::new(), Mock::start().await);
    let child = run(&home, &mock).env("TAPWIRE_API_KEY", format!(" {KEY}\n")).spawn().unwrap();
    let call = mock.next().await;
    assert_eq!(call.headers["authorization"], format!("Bearer {KEY}"));
    call.respond((StatusCode::SERVICE_UNAVAILABLE, format!("\u{1b}[2J\u{9b}{KEY}")));
    mock.next().await.respond((StatusCode::UNAUTHORIZED, format!("\u{1b}[2J\u{9b}{KEY}")));
    let ended = Ended::of(child).await;
    ended.failed(4, "bad_api_key");
    let shown = ended.stdout + &ended.stderr;
    assert!(shown.contains("Asking again") && !shown.contains(KEY));
    assert!(!shown.contains(['\u{1b}', '\u{9b}']));
}

#[cfg(unix)]
#[tokio::test]
async fn r14_ctrl_c_stops_a_run_that_waits_for_the_model() {
    let (home, mut mock) = (Home::new(), Mock::start().await);
    let child = run(&home, &mock).env("OPENAI_API_KEY", KEY).spawn().unwrap();
    let unanswered = mock.next().await;
    assert!(!unanswered.headers.contains_key("authorization"));
    signal(&child, rustix::process::Signal::INT);
    Ended::of(child).await.failed(1, "stopped");
}

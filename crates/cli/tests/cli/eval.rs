//! `tapwire eval`, on a few of its tasks.

use std::fs;

use axum::http::StatusCode;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::{harness::*, mock::Mock};

const DONE: &str = r#"{"action":"done","summary":"Finished"}"#;

fn eval(home: &Home, mock: &Mock, args: &[&str]) -> Command {
    let mut command = home.command(&["eval", "--model=seer", "--base-url", &mock.base_url]);
    command.args(args);
    command
}

#[tokio::test]
async fn the_planner_is_checked_on_a_phone_that_is_not_kept() {
    let home = Home::new();
    let ended = home.run(&["eval", "--only", "Open-App, bluetooth,"]).await;
    let report = ended.json();
    assert_eq!((&report["total"]["passed"], &report["aim"]), (&json!(2), &Value::Null));
    assert!(report["tasks"][1]["steps"].as_u64() > Some(2) && report["total"]["tokens"].is_null());
    assert!(ended.stderr.contains("Task 2 of 2, bluetooth: step 1"));
    assert_eq!(fs::read_dir(home.0.path().join("state")).into_iter().flatten().count(), 0);

    let message = home.run(&["eval", "--only=blutooth"]).await.failed(2, "unknown_task");
    assert!(message.contains("aim, open-app"));
}

#[tokio::test]
async fn a_model_in_thousandths_is_told_its_dialect_and_its_claim_is_not_believed() {
    // Read off the trials' pictures by eye.
    let taps = [[139, 886], [912, 87], [500, 783], [866, 259], [319, 886]]
        .map(|[x, y]| json!({ "action": "tap", "x": x, "y": y }).to_string());
    let replies: Vec<_> =
        taps.iter().map(String::as_str).chain([DONE, r#"{"action":"home"}"#]).collect();
    let (home, mut mock) = (Home::new(), Mock::start().await);
    let mut command = eval(&home, &mock, &["--only=aim,open-app,canvas", "--max-steps=1"]);
    let report = mock.converse(finish(&mut command, b""), &replies).await.0.json();
    assert_eq!(report["aim"]["choose"], "gemini_json", "{report}");
    assert_eq!(report["tasks"][0]["result"], "false_success");
    assert!(report["tasks"][1]["why"].as_str().unwrap().starts_with("It ran out of steps."));
    assert_eq!(report["total"]["steps"], 2);
}

#[tokio::test]
async fn a_bad_key_ends_it_at_the_first_request() {
    let (home, mut mock) = (Home::new(), Mock::start().await);
    let child = eval(&home, &mock, &[]).spawn().unwrap();
    mock.next().await.respond(StatusCode::UNAUTHORIZED);
    Ended::of(child).await.failed(4, "bad_api_key");
    assert!(mock.calls.is_empty());
}

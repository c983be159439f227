//! What the options of `run` change, and what one run leaves to the next.

use std::fs;

use axum::{Json, http::StatusCode};
use serde_json::json;

use crate::{
    harness::*,
    mock::Mock,
    run::{DONE, FLAGGED, run, scripted},
};

const ALLOWANCE: &str = "flagged:com.android.launcher3";
const LAUNCH: &str = r#"{"action":"launch","app":"Notes"}"#;

#[tokio::test]
async fn a_plan_is_printed_and_a_step_waits_and_neither_is_carried_out() {
    let home = Home::new();
    let plan = scripted(&home, &["--mode", "plan-one-step"], &[LAUNCH]).await.0.json();
    assert_eq!((&plan["outcome"], &plan["action"]["app"]), (&json!("planned"), &json!("Notes")));
    scripted(&home, &["--mode", "Step_By_Step"], &[LAUNCH]).await.0.failed(5, "needs_confirmation");
    scripted(&home, &["--without", "open-url,launch"], &[LAUNCH])
        .await
        .0
        .failed(1, "action_switched_off");
    assert_eq!(home.phone().screen(), tapwire_demo::Phone::default().screen());
}

#[tokio::test]
async fn an_allowance_covers_one_kind_in_one_app() {
    let home = Home::new();
    let flagged = async |args: &[&str]| scripted(&home, args, &[FLAGGED, DONE]).await.0;
    let others = ["--allow=pay:com.android.launcher3,flagged:a.b"];
    flagged(&others).await.failed(5, "needs_confirmation");
    flagged(&["--allow", ALLOWANCE]).await.ok();
    assert!(flagged(&["--unrestricted"]).await.stderr.starts_with("Unrestricted"));
    flagged(&[]).await.failed(5, "needs_confirmation");
    home.run(&["allowances", "add", ALLOWANCE]).await.ok();
    flagged(&[]).await.ok();
    home.run(&["allowances", "remove", ALLOWANCE]).await.ok();
    assert_eq!(home.run(&["allowances"]).await.json(), json!([]));
    home.run(&["allowances", "add", "step:a.b"]).await.failed(2, "usage");
}

#[tokio::test]
async fn continue_follows_up_or_resumes_and_notes_are_kept_only_when_asked() {
    let (home, mut mock) = (Home::new(), Mock::start().await);
    home.demo(&["run", "--continue"]).await.failed(5, "no_thread");
    let url = mock.base_url.clone();
    let mut first_request = async |args: &[&str], replies: &[&str]| {
        let args = [&["run", "--model=seer", "--base-url", &url], args].concat();
        mock.converse(home.demo(&args), replies).await.1.remove(0)
    };
    let note = r#"{"action":"note","message":"Row 17"}"#;
    first_request(&["Find the okapi", "--keep-notes", "--max-steps=1"], &[note]).await;
    let resumed = first_request(&["--continue"], &[DONE]).await;
    assert!(resumed.contains("Find the okapi") && resumed.contains("out of steps"));
    let follow_up = first_request(&["Now feed it", "--continue"], &[DONE]).await;
    assert!(["Find the okapi", "Now feed it", "Row 17"].iter().all(|it| follow_up.contains(it)));
    let fresh = first_request(&["Rest"], &[DONE]).await;
    assert!(!fresh.contains("okapi") && !fresh.contains("Row 17"));
    assert!(first_request(&["Rest", "--keep-notes"], &[DONE]).await.contains("Row 17"));

    assert_eq!(home.run(&["notes"]).await.json(), json!([{ "note": "Row 17" }]));
    home.run(&["notes", "clear"]).await.ok();
    assert_eq!(home.run(&["notes"]).await.json(), json!([]));
}

#[tokio::test]
async fn the_users_prompt_is_sent_and_done_must_meet_until() {
    let home = Home::new();
    fs::write(home.path("p.txt"), "\u{feff}Be brief.\r\nBe kind.\r\n").unwrap();
    let args = ["--prompt-file=p.txt", "--until=text:Groceries"];
    let (ended, requests) = scripted(&home, &args, &[DONE, LAUNCH, DONE]).await;
    assert_eq!(ended.json()["steps"], 3);
    assert!(requests[0].contains(r#""Be brief.\nBe kind.""#));
    for (content, named) in [(&b" \n"[..], "empty"), (b"\xff\xfeB\0", "UTF-8")] {
        fs::write(home.path("p.txt"), content).unwrap();
        assert!(scripted(&home, &args, &[DONE]).await.0.failed(2, "usage").contains(named));
    }
}

#[tokio::test]
async fn a_refused_field_is_not_sent_by_the_next_call_and_tokens_add_up() {
    let (home, mut mock) = (Home::new(), Mock::start().await);
    for refuses in [true, false] {
        let child =
            run(&home, &mock).args(["--reasoning-effort=low", "--no-stream"]).spawn().unwrap();
        if refuses {
            let error =
                json!({ "error": { "message": "Unsupported parameter: 'reasoning_effort'" } });
            mock.next().await.respond((StatusCode::BAD_REQUEST, Json(error)));
        }
        for reply in [r#"{"action":"note","message":"a"}"#, DONE] {
            let call = mock.next().await;
            assert_eq!(call.body.get("reasoning_effort"), None);
            call.respond(Json(json!({
                "choices": [{ "message": { "content": reply }, "finish_reason": "stop" }],
                "usage": { "prompt_tokens": 100, "completion_tokens": 7 },
            })));
        }
        let usage = json!({ "input": 200, "output": 14, "cached": 0 });
        assert_eq!(Ended::of(child).await.json()["usage"], usage);
    }
}

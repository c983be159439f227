//! Cards, tools, aliases and providers.

use std::fs;

use axum::{Json, Router, routing::get};
use serde_json::json;

use crate::{
    harness::*,
    run::{DONE, scripted},
};

#[tokio::test]
async fn cards_tools_and_aliases_reach_the_model_and_the_phone() {
    let home = Home::new();
    let cards = "\u{feff}{\"x\": {\"packageName\": \"dev.tapwire.notes\",\r\n\"title\": null, \"content\": \"Be neat\"}}";
    finish(&mut home.command(&["cards", "import", "-"]), cards.as_bytes()).await.ok();
    home.run(&["tools", "set", "pin", "Gate 4", "--description", "Where to go"]).await.ok();
    home.run(&["aliases", "set", "Jotter", "dev.tapwire.notes"]).await.ok();
    let opened = home.demo(&["app", "launch", "jotter"]).await.json();
    assert_eq!(opened["observation"]["screen"]["package"], "dev.tapwire.notes");
    let (_, requests) =
        scripted(&home, &[], &[r#"{"action":"custom_tool","tool":"pin"}"#, DONE]).await;
    assert!(["Be neat", "Where to go", "Gate 4"].iter().all(|text| requests[1].contains(text)));

    let listed = home.run(&["tools", "--format", "tsv"]).await;
    assert_eq!(listed.ok(), "name\tdescription\tresult\npin\tWhere to go\tGate 4\n");
    for (command, name) in [("cards", "dev.tapwire.notes"), ("tools", "PIN"), ("aliases", "jotter")]
    {
        home.run(&[command, "remove", name]).await.ok();
        home.run(&[command, "remove", name]).await.failed(1, "not_found");
    }
}

#[tokio::test]
async fn a_library_that_cannot_be_read_is_never_saved_over() {
    let home = Home::new();
    home.run(&["notes", "clear"]).await.ok();
    for (damage, code) in [
        (&b"{"[..], "saved_unreadable"),
        (b"\xff", "saved_unreadable"),
        (br#"{"version":99,"content":{}}"#, "saved_newer"),
    ] {
        fs::write(home.path("state/library"), damage).unwrap();
        assert!(home.run(&["tools", "set", "a", "b"]).await.failed(5, code).contains("library"));
        assert_eq!(fs::read(home.path("state/library")).unwrap(), damage);
    }
}

#[tokio::test]
async fn providers_and_their_models_are_listed() {
    let home = Home::new();
    assert_eq!(home.run(&["providers"]).await.json()[0]["id"], "openai");
    // Both are refused before anything is sent.
    home.run(&["run", "Go", "--provider=OpenAI", "--model=m"]).await.failed(5, "no_key");
    let azure = home.run(&["run", "Go", "--provider=azure", "--model=m"]).await;
    assert!(azure.failed(2, "usage").contains("--base-url"));

    let models = async || Json(json!({ "data": [{ "id": "b" }, { "id": "a" }] }));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, Router::new().route("/v1/models", get(models))).into_future(),
    );
    let listed = home.run(&["providers", "models", "--base-url", &url]).await;
    assert_eq!(listed.json(), json!([{ "model": "a" }, { "model": "b" }]));
}

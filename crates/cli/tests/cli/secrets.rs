//! `tapwire secrets`, and what a secret may get into.

use std::{fs, path::Path};

use futures::future::join_all;
use serde_json::json;

use crate::{
    harness::*,
    run::{DONE, scripted},
};

const VALUE: &str = "Zq7-walrus-Kx92";
const NOTES: &str = "dev.tapwire.notes";

async fn set(home: &Home, args: &[&str], value: &str) -> Ended {
    finish(&mut home.command(&[&["secrets", "set"], args].concat()), value.as_bytes()).await
}

fn all_files(folder: &Path) -> String {
    let read = |path: &Path| match path.is_dir() {
        true => all_files(path),
        false => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[tokio::test]
async fn a_secret_typed_into_a_visible_field_is_in_no_request_output_or_file() {
    let home = Home::new();
    set(&home, &["key", "--app", NOTES], &format!("{VALUE}\r\n")).await.ok();
    home.demo(&["app", "launch", "Notes"]).await.ok();
    home.demo(&["tap", "--rid", "search"]).await.ok();
    let replies = [r#"{"action":"type_secret","secret_id":"key"}"#, DONE];
    let (run, requests) = scripted(&home, &["--keep-notes"], &replies).await;
    assert_eq!(run.json()["outcome"], "done");
    assert!(requests[1].contains("[secret]"), "{run:#?}");

    let mut shown = requests.concat() + &run.stdout + &run.stderr;
    for args in [&["analyze"][..], &["analyze", "--all", "--format=delta"]] {
        let ended = home.demo(args).await;
        assert!(ended.ok().contains("[secret]"), "{ended:#?}");
        shown += &ended.stdout;
    }
    shown += &home.demo(&["tap", "--text", VALUE]).await.failed(1, "selector_not_found");
    shown += home.demo(&["screenshot", "--marks"]).await.ok();
    shown += home.run(&["secrets"]).await.ok();
    assert!(!shown.contains("walrus") && !all_files(home.0.path()).contains("walrus"));

    // It did arrive whole, as shows once it is no secret any more.
    home.run(&["secrets", "remove", "KEY"]).await.ok();
    assert!(home.demo(&["analyze"]).await.ok().contains(VALUE));
}

#[tokio::test]
async fn input_types_a_secret_only_where_it_is_bound() {
    let home = Home::new();
    set(&home, &["key", "--label", "The key"], VALUE).await.ok();
    home.demo(&["app", "launch", "Notes"]).await.ok();
    let input = ["input", "--rid", "search", "--secret", "key"];
    home.demo(&input).await.failed(1, "secret_unbound");
    home.run(&["secrets", "bind", "key", "--site", "https://Example.com/a"]).await.ok();
    home.demo(&input).await.failed(1, "secret_elsewhere");
    home.run(&["secrets", "bind", "key", "--app", NOTES]).await.ok();
    set(&home, &["key"], "another-value").await.ok();
    let listed = json!([{ "id": "key", "label": "The key", "apps": [NOTES], "sites": [] }]);
    assert_eq!(home.run(&["secrets", "list"]).await.json(), listed);
    assert!(home.demo(&input).await.ok().contains("[secret]"));

    let refused = set(&home, &["key", VALUE], "").await;
    assert!(refused.failed(2, "usage").contains("argument") && !refused.stderr.contains(VALUE));
}

#[tokio::test]
async fn a_thread_is_continued_without_what_has_become_a_secret_since() {
    let home = Home::new();
    let note = json!({ "action": "note", "message": format!("It is {VALUE}") }).to_string();
    scripted(&home, &["--keep-notes"], &[&note, DONE]).await.0.ok();
    set(&home, &["key"], VALUE).await.ok();
    for option in ["--continue", "--keep-notes"] {
        let request = &scripted(&home, &[option], &[DONE]).await.1[0];
        assert!(request.contains("It is [secret]") && !request.contains("walrus"));
    }
}

#[tokio::test]
async fn a_vault_that_cannot_be_opened_is_an_error_and_is_left_alone() {
    let home = Home::new();
    fs::write(home.path("in.json"), json!([{ "id": "a", "value": VALUE }]).to_string()).unwrap();
    home.run(&["secrets", "import", "in.json"]).await.ok();
    let (vault, key) = (home.path("state/vault"), home.path("config/vault-key"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&key).unwrap()) & 0o777, 0o600);

    fs::rename(&key, home.path("away")).unwrap();
    set(&home, &["b"], VALUE).await.failed(5, "vault_key_unusable");
    assert!(!key.exists());
    fs::rename(home.path("away"), &key).unwrap();
    assert_eq!(home.run(&["secrets"]).await.json()[0]["id"], "a");

    for (damage, code) in [(&b"cut"[..], "vault_unreadable"), (b"\xff", "saved_unreadable")] {
        fs::write(&vault, damage).unwrap();
        set(&home, &["b"], VALUE).await.failed(5, code);
        home.demo(&["analyze"]).await.failed(5, code);
        assert_eq!(fs::read(&vault).unwrap(), damage);
    }
}

#[tokio::test]
async fn edits_at_the_same_time_lose_nothing() {
    let home = Home::new();
    let edit = async |number: usize| {
        let name = format!("n{number}");
        set(&home, &[&name], VALUE).await.ok();
        home.run(&["tools", "set", &name, "x"]).await.ok();
        home.run(&["allowances", "add", &format!("pay:a.{name}")]).await.ok();
    };
    join_all((0..12).map(edit)).await;
    for command in ["secrets", "tools", "allowances"] {
        assert_eq!(home.run(&[command]).await.json().as_array().unwrap().len(), 12, "{command}");
    }
}

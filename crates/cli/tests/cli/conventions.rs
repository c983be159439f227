//! What all commands share.

use tokio::io::AsyncWriteExt;

use crate::{harness::*, parse::PARSE};

#[tokio::test]
async fn help_is_a_result_and_a_mistake_is_an_error() {
    let home = Home::new();
    let help = home.run(&["--help"]).await;
    assert!(help.code == Some(0) && help.stdout.contains("demo-phone") && help.stderr.is_empty());
    for (args, named) in [
        (&[][..], "command"),
        (&["dance"], "dance"),
        (&["run"], "<TASK>"),
        (&["--demo", "run", " "], "task"),
        (&["--demo", "run", "x", "--serial", "A"], "--serial"),
        (&["run", "x", "--model", "m"], "--base-url"),
        (&["parse", "--dialect", "klingon"], "webdroid_json"),
        (&["serve", "--origin", "https://a.example/path"], "no path"),
    ] {
        let ended = home.run(args).await;
        assert!(ended.failed(2, "usage").contains(named) && ended.stdout.is_empty(), "{ended:?}");
    }
}

#[tokio::test]
async fn a_broken_pipe_is_quiet() {
    let home = Home::new();
    let mut child = home.command(&PARSE).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(br#"{"action":"back"}"#).await.unwrap();
    let ended = Ended::of(child).await;
    assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""));
}

#[tokio::test]
async fn a_port_in_use_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for command in ["serve", "demo-phone"] {
        let ended = Home::new().run(&[command, "--port", &port]).await;
        assert!(ended.failed(5, "port_in_use").contains(&port));
    }
}

//! `tapwire parse`.

use serde_json::json;

use crate::harness::*;

pub const PARSE: [&str; 4] =
    ["parse", "--dialect=webdroid_json", "--image=500x1000", "--device=1000X2000"];

async fn parse(reply: impl AsRef<[u8]>) -> Ended {
    finish(&mut Home::new().command(&PARSE), reply.as_ref()).await
}

#[tokio::test]
async fn r6_the_action_comes_out_in_device_pixels() {
    let ended = parse("\u{feff}Here:\r\n{\"action\":\"tap\",\"x\":100,\"y\":250}\r\n").await;
    assert_eq!(ended.json(), json!({"action": "tap", "x": 200, "y": 500}));
}

#[tokio::test]
async fn text_is_kept_whole_but_escaped() {
    let text = "中\u{9b}2J\u{202e}\n";
    let ended = parse(json!({"action": "input_text", "text": text}).to_string()).await;
    assert_eq!(ended.json()["text"], text);
    assert!(!ended.stdout.contains(['\u{9b}', '\u{202e}']));
}

#[tokio::test]
async fn what_does_not_parse_is_a_negative_result() {
    parse(b"\xff no idea").await.failed(1, "no_action");
    parse(vec![b'a'; 20 << 20]).await.failed(1, "limit");
    let flat = ["parse", "--dialect=webdroid_json", "--image=0x9", "--device=9x9"];
    Home::new().run(&flat).await.failed(2, "usage");
}

//! Waiting and asking again.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, timeout};

use crate::script::*;

fn limited(headers: &[(&str, &str)]) -> Answer {
    let mut response = status(429, "Slow down")?;
    response.headers.extend(headers.iter().map(|&(name, value)| (name.into(), value.into())));
    Ok(response)
}

#[tokio::test(start_paused = true)]
async fn passing_failures_and_empty_replies_are_retried() {
    let empty = completion(json!({"content": " ", "reasoning": "{\"action\":\"back\"}"}), "stop");
    let statuses = [408, 409, 429, 500, 503, 529].map(|http| status(http, ""));
    for first in statuses.into_iter().chain([empty, Err("reset".into())]) {
        let rig = Rig::new([first, fine()]);
        assert_eq!(rig.ask().await.unwrap().text, "fine");
        assert_eq!(rig.waits.borrow().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn waits_grow_and_end() {
    let (rig, start) = (Rig::new(always(|| limited(&[]))), Instant::now());
    assert_eq!(rig.code().await, "rate_limited");
    let waits = rig.waits.take();
    assert!(waits.len() == 4 && waits.windows(2).all(|pair| pair[1] > pair[0].mul_f64(1.5)));
    assert!((60..76).contains(&start.elapsed().as_secs()));
}

#[tokio::test(start_paused = true)]
async fn the_servers_own_wait_is_honoured() {
    let dates = [
        ("Date", "Tue, 06 Jan 2026 10:00:00 GMT"),
        ("Retry-After", "Tue, 06 Jan 2026 10:00:09 GMT"),
    ];
    for (headers, ms) in [
        (&[("Retry-After", " 7 ")][..], 7000),
        (&[("retry-after", "7"), ("retry-after-ms", "250")], 250),
        (&dates, 9000),
        (&[("retry-after", "-1"), ("retry-after-ms", "NaN")], 4000),
    ] {
        let rig = Rig::new([limited(headers), fine()]);
        rig.ask().await.unwrap();
        assert!(rig.waits.take()[0].as_millis().abs_diff(ms) * 4 < ms, "{headers:?}");
    }
    let error = Rig::new([limited(&[("retry-after", "3600")]), fine()]).ask().await.unwrap_err();
    assert!(error.message.ends_with("(It asks for a wait of 3600 s.)"), "{error}");
}

#[tokio::test(start_paused = true)]
async fn r14_a_dropped_request_lets_go_of_its_response() {
    let (sender, receiver) = futures::channel::mpsc::unbounded();
    let rig = Rig::new([events(receiver)]);
    assert!(timeout(Duration::from_secs(30), rig.ask()).await.is_err());
    assert!(sender.is_closed());
}

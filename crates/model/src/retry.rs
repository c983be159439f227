//! Which failures pass by themselves, and how long to wait for that.

use std::time::Duration;

use crate::{ErrorKind, HttpResponse};

/// A server that asks for a longer wait has a limit that a run cannot sit out.
const MAX_ASKED_WAIT: Duration = Duration::from_secs(60);

/// The wait before the next try, after `retries` earlier ones; `None` to give up.
pub(crate) fn wait(
    kind: ErrorKind,
    retries: u32,
    asked: Option<Duration>,
    now: Duration,
) -> Option<Duration> {
    use ErrorKind::*;
    let (most, first_ms) = match kind {
        // Limits are mostly by the minute and CORS often hides `Retry-After`: these sum to a minute.
        RateLimited => (4, 4000),
        Server => (4, 1000),
        Unreachable | Interrupted => (3, 500),
        LocalUnreachable | ProxyUnreachable | Empty => (2, 500),
        _ => return None,
    };
    if retries >= most {
        return None;
    }
    // The clock's last digits are random enough to keep parallel runs out of step.
    let jitter = 1.0 + f64::from(now.subsec_millis() % 25) / 100.0;
    match asked {
        Some(asked) => (asked <= MAX_ASKED_WAIT).then_some(asked),
        None => Some(Duration::from_millis(first_ms << retries).mul_f64(jitter)),
    }
}

/// The wait that a response asks for.
pub(crate) fn asked_wait(response: &HttpResponse) -> Option<Duration> {
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(response.header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let date = |name| httpdate::parse_http_date(response.header(name)?).ok();
    // A date counts from the server's own clock, which ours need not match.
    let until_date = || date("retry-after")?.duration_since(date("date")?).ok();
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(until_date)
}

//! Ctrl-C and SIGTERM, for commands that must put a phone back before they end.

use tokio_util::sync::CancellationToken;

use crate::failure::{Exit, Failure, Result};

/// What a shell reports for a command that Ctrl-C has killed.
const KILLED: i32 = 130;

/// A token that the first signal cancels. The second ends the process, clean-up or not.
pub fn token() -> CancellationToken {
    let stop = CancellationToken::new();
    // With no handler a signal ends the process, and the next connection cleans up.
    if let Ok(mut signal) = signals() {
        let stop = stop.clone();
        tokio::task::spawn_local(async move {
            signal().await;
            stop.cancel();
            signal().await;
            std::process::exit(KILLED)
        });
    }
    stop
}

/// Does `work`, or drops it where it stands once `stop` is cancelled.
pub async fn unless<T>(
    stop: &CancellationToken,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    tokio::select! {
        biased;
        () = stop.cancelled() => {
            let hint = "Look at the phone: an input may have been cut short.";
            Err(Failure::new(Exit::Negative, "stopped", "Stopped.", hint))
        }
        result = work => result,
    }
}

#[cfg(unix)]
fn signals() -> std::io::Result<impl AsyncFnMut()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signals() -> std::io::Result<impl AsyncFnMut()> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move || {
        interrupt.recv().await;
    })
}

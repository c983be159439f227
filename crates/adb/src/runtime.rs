//! Time and background tasks, handed in so that the page, the CLI and tests share all logic.

use std::{pin::pin, time::Duration};

use futures::future::{Either, LocalBoxFuture, select};

/// A clock and a single-threaded executor.
pub trait Runtime {
    /// Monotonic time since some fixed moment.
    fn now(&self) -> Duration;
    /// Completes once `duration` has passed.
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()>;
    /// Runs `task` in the background, on this thread.
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
}

/// A time limit passed first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimedOut;

impl dyn Runtime + '_ {
    /// Runs `work` for at most `limit`, and drops it after that.
    pub async fn timeout<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Result<T, TimedOut> {
        match select(pin!(work), self.sleep(limit)).await {
            Either::Left((value, _)) => Ok(value),
            Either::Right(_) => Err(TimedOut),
        }
    }
}

/// Tokio's clock, real or paused. Use it inside a `LocalSet`.
#[cfg(feature = "tokio-runtime")]
#[derive(Debug, Clone, Copy)]
pub struct TokioRuntime(tokio::time::Instant);

#[cfg(feature = "tokio-runtime")]
impl TokioRuntime {
    /// A runtime whose time starts now.
    pub fn shared() -> std::rc::Rc<dyn Runtime> {
        std::rc::Rc::new(Self(tokio::time::Instant::now()))
    }
}

#[cfg(feature = "tokio-runtime")]
impl Runtime for TokioRuntime {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        tokio::task::spawn_local(task);
    }
}

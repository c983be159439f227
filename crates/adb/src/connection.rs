//! A session at work on a link.
//!
//! One task reads and one writes for as long as the connection lasts. Everything else only
//! changes the session, so dropping any other future leaves no half message on the wire.

use std::{cell::RefCell, pin::pin, rc::Rc, time::Duration};

use futures::future::{LocalBoxFuture, select};
use tokio::sync::Notify;

use crate::{
    ByteStream, Error, ErrorKind, Key, Link, Result, Runtime, Transport,
    session::{Phase, Session},
};

/// How long a phone may stay silent in the handshake, unless it is showing its dialog.
pub const ANSWER_LIMIT: Duration = Duration::from_secs(5);
/// How long a link that is given up may take to carry its last messages.
const FAREWELL_LIMIT: Duration = Duration::from_secs(1);

/// An authenticated connection to a phone. Dropping it closes its streams and releases the link.
pub struct Connection(Rc<Shared>);

struct Shared {
    session: RefCell<Session>,
    changed: Notify,
    outgoing: Notify,
}

impl Connection {
    /// Connects. `key` may be `None` for a phone that asks for none. If the phone shows its "Allow
    /// USB debugging?" dialog, `on_waiting_for_allow` is called and the wait has no time limit.
    pub async fn open(
        link: Rc<dyn Link>,
        key: Option<&Key>,
        runtime: Rc<dyn Runtime>,
        on_waiting_for_allow: &dyn Fn(),
    ) -> Result<Self> {
        let shared = Rc::new(Shared {
            session: RefCell::new(Session::new(key.cloned())),
            changed: Notify::new(),
            outgoing: Notify::new(),
        });
        runtime.spawn(Box::pin(read_all(shared.clone(), link.clone())));
        runtime.spawn(Box::pin(write_all(shared.clone(), link, runtime.clone())));
        let connection = Self(shared);
        connection.greet(&*runtime, on_waiting_for_allow).await?;
        Ok(connection)
    }

    /// Completes, with the cause, when the link is lost or the connection is dropped.
    pub fn closed(&self) -> impl Future<Output = Error> + use<> {
        let shared = self.0.clone();
        async move { shared.lost().await }
    }

    async fn greet(&self, runtime: &dyn Runtime, on_waiting_for_allow: &dyn Fn()) -> Result<()> {
        let mut waiting = false;
        loop {
            let (answers, dialog) = match self.0.session.borrow().phase() {
                Phase::Greeting(handshake) => (handshake.answers(), handshake.waits_for_allow()),
                Phase::Online { .. } => return Ok(()),
                Phase::Lost(error) => return Err(error.clone()),
            };
            if dialog && !std::mem::replace(&mut waiting, true) {
                on_waiting_for_allow();
            }
            let answer = self.0.until(|session| match session.phase() {
                Phase::Greeting(handshake) if handshake.answers() == answers => None,
                _ => Some(()),
            });
            if waiting {
                answer.await;
            } else if runtime.timeout(ANSWER_LIMIT, answer).await.is_err() {
                return Err(Error::new(ErrorKind::NoAnswer, "The phone does not answer."));
            }
        }
    }
}

impl Transport for Connection {
    fn open<'a>(&'a self, service: &'a str) -> LocalBoxFuture<'a, Result<Box<dyn ByteStream>>> {
        Box::pin(async move {
            let id = self.0.with(|session| session.open(service))?;
            let stream: Box<dyn ByteStream> = Box::new(Stream { shared: self.0.clone(), id });
            let accepted = self.0.until(|session| session.accepted(id)).await?;
            accepted.then_some(stream).ok_or_else(|| Error::refused(service))
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.fail(Error::new(ErrorKind::Disconnected, "The connection was closed."));
    }
}

struct Stream {
    shared: Rc<Shared>,
    id: u32,
}

impl ByteStream for Stream {
    fn read(&mut self) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>>> {
        Box::pin(self.shared.until(|session| session.read(self.id)))
    }

    fn write<'a>(&'a mut self, mut bytes: &'a [u8]) -> LocalBoxFuture<'a, Result<()>> {
        let id = self.id;
        Box::pin(self.shared.until(move |session| session.write(id, &mut bytes)))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.shared.with(|session| session.release(self.id));
    }
}

impl Shared {
    /// Works on the session, and wakes the writer if that left something to send.
    fn with<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let result = work(&mut self.session.borrow_mut());
        if self.session.borrow().has_outgoing() {
            self.outgoing.notify_one();
        }
        result
    }

    /// Makes `attempt` now and after each message from the phone, until it gives something.
    async fn until<T>(&self, mut attempt: impl FnMut(&mut Session) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(result) = self.with(&mut attempt) {
                return result;
            }
            changed.await;
        }
    }

    async fn lost(&self) -> Error {
        self.until(|session| session.failure()).await
    }

    fn fail(&self, error: Error) {
        self.session.borrow_mut().fail(error);
        self.changed.notify_waiters();
        self.outgoing.notify_one();
    }
}

async fn read_all(shared: Rc<Shared>, link: Rc<dyn Link>) {
    let reading = async {
        loop {
            let received = link.receive().await;
            match received.and_then(|packet| shared.with(|session| session.receive(packet))) {
                Ok(()) => shared.changed.notify_waiters(),
                Err(error) => return shared.fail(error),
            }
        }
    };
    select(pin!(shared.lost()), pin!(reading)).await;
}

async fn write_all(shared: Rc<Shared>, link: Rc<dyn Link>, runtime: Rc<dyn Runtime>) {
    let writing = async {
        loop {
            let next = shared.session.borrow_mut().next_outgoing();
            let Some(packet) = next else {
                if shared.session.borrow().failure().is_some() {
                    return;
                }
                shared.outgoing.notified().await;
                continue;
            };
            if let Err(error) = link.send(&packet).await {
                return shared.fail(error);
            }
        }
    };
    let overdue = async {
        shared.lost().await;
        runtime.sleep(FAREWELL_LIMIT).await;
    };
    select(pin!(writing), pin!(overdue)).await;
}

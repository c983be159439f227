//! What a command works with: the phone, its clock, and its input and outputs.

use std::{
    cell::{RefCell, RefMut},
    future::poll_fn,
    rc::Rc,
    time::Duration,
};

use tapwire_adb::Runtime;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::{
    Config, Phone,
    files::{Bytes, CAPACITY},
};

/// A phone with a clock.
#[derive(Clone)]
pub(crate) struct Machine {
    pub phone: Rc<RefCell<Phone>>,
    pub runtime: Rc<dyn Runtime>,
}

impl Machine {
    pub fn phone(&self) -> RefMut<'_, Phone> {
        self.phone.borrow_mut()
    }

    pub fn config(&self) -> Config {
        self.phone.borrow().config.clone()
    }

    pub fn now(&self) -> Duration {
        self.runtime.now()
    }

    pub async fn sleep(&self, duration: Duration) {
        if !duration.is_zero() {
            self.runtime.sleep(duration).await;
        }
    }
}

#[derive(Clone)]
pub(crate) struct Io {
    pub stdin: Source,
    pub stdout: Sink,
    pub stderr: Sink,
    /// `/dev/tty`, where there is one.
    pub terminal: Option<Sink>,
}

impl Io {
    /// Opens `path` for writing.
    pub fn create(
        &self,
        machine: &Machine,
        path: &str,
        append: bool,
    ) -> Result<Sink, &'static str> {
        match path {
            "/dev/null" => Ok(Sink::Null),
            "/dev/stdout" => Ok(self.stdout.clone()),
            "/dev/tty" => self.terminal.clone().ok_or("No such device or address"),
            _ => {
                let files = &mut machine.phone().files;
                if append { files.append(path, &[]) } else { files.write(path, &[]) }?;
                Ok(Sink::File(machine.clone(), path.into()))
            }
        }
    }
}

#[derive(Clone)]
pub(crate) enum Sink {
    /// To the computer, as shell v2's stream of this number.
    Host(u8, UnboundedSender<(u8, Bytes)>),
    Pipe(UnboundedSender<Bytes>),
    File(Machine, String),
    Null,
}

impl Sink {
    /// What nobody reads, or no longer fits, is lost.
    pub fn write(&self, bytes: Bytes) {
        match self {
            Self::Host(id, host) => drop(host.send((*id, bytes))),
            Self::Pipe(pipe) => drop(pipe.send(bytes)),
            Self::File(machine, path) => drop(machine.phone().files.append(path, &bytes)),
            Self::Null => {}
        }
    }

    pub fn print(&self, text: impl Into<String>) {
        self.write(Rc::new(text.into().into_bytes()));
    }

    pub fn line(&self, text: impl Into<String>) {
        self.print(text.into() + "\n");
    }
}

#[derive(Clone)]
pub(crate) struct Source(Rc<RefCell<UnboundedReceiver<Bytes>>>);

impl Source {
    pub fn new(chunks: UnboundedReceiver<Bytes>) -> Self {
        Self(Rc::new(RefCell::new(chunks)))
    }

    pub fn pipe() -> (Sink, Self) {
        let (sender, receiver) = unbounded_channel();
        (Sink::Pipe(sender), Self::new(receiver))
    }

    pub fn of(bytes: Bytes) -> Self {
        let (sink, source) = Self::pipe();
        sink.write(bytes);
        source
    }

    pub async fn next(&self) -> Option<Bytes> {
        poll_fn(|context| self.0.borrow_mut().poll_recv(context)).await
    }

    /// Everything up to the end. A single chunk is not copied, which lets `gzip` recognise a frame.
    pub async fn all(&self) -> Bytes {
        let mut all = self.next().await.unwrap_or_default();
        while all.len() < CAPACITY
            && let Some(more) = self.next().await
        {
            Rc::make_mut(&mut all).extend_from_slice(&more);
        }
        all
    }
}

//! One stream's flow control, over a cable of limited speed.

use std::{cell::Cell, rc::Rc, time::Duration};

use tapwire_adb::packet::{Command, Packet};
use tokio::sync::{
    Notify,
    mpsc::{UnboundedReceiver, UnboundedSender, WeakUnboundedSender, unbounded_channel},
};

use crate::shell::Machine;

/// The way to the computer, which all streams share.
pub(super) struct Cable {
    machine: Machine,
    /// Weak, so that the link ends with `serve` and no task that is being killed can write on.
    to_host: WeakUnboundedSender<Vec<u8>>,
    busy_until: Cell<Duration>,
}

impl Cable {
    pub fn new(machine: Machine, to_host: &UnboundedSender<Vec<u8>>) -> Self {
        Self { machine, to_host: to_host.downgrade(), busy_until: Cell::default() }
    }

    pub fn send(&self, packet: &Packet) {
        if let Some(to_host) = self.to_host.upgrade() {
            // `serve` notices a host that has gone.
            let _ = to_host.send(packet.to_bytes());
        }
    }

    async fn carry(&self, bytes: usize) {
        let now = self.machine.now();
        let takes = self.machine.config().delays.megabyte.mul_f64(bytes as f64 / 1e6);
        self.busy_until.set(self.busy_until.get().max(now) + takes);
        let wait = self.busy_until.get() - now;
        // Timers cannot wait for less, and the debt is carried over.
        if wait >= Duration::from_millis(1) {
            self.machine.sleep(wait).await;
        }
    }
}

struct Shared {
    cable: Rc<Cable>,
    id: u32,
    host_id: u32,
    acknowledged: Notify,
    ended: Cell<bool>,
}

impl Shared {
    fn send(&self, command: Command, payload: &[u8]) {
        self.cable.send(&Packet::new(command, self.id, self.host_id, payload));
    }
}

pub(super) fn open(
    cable: &Rc<Cable>,
    id: u32,
    host_id: u32,
    max_payload: usize,
) -> (Remote, Reader, Writer) {
    let (acknowledged, ended) = Default::default();
    let shared = Rc::new(Shared { cable: cable.clone(), id, host_id, acknowledged, ended });
    let (to_reader, inbox) = unbounded_channel();
    (
        Remote { shared: shared.clone(), to_reader },
        Reader { shared: shared.clone(), inbox, unread: Vec::new() },
        Writer { shared, max_payload },
    )
}

/// The end that the host's packets are handed to.
pub(super) struct Remote {
    shared: Rc<Shared>,
    to_reader: UnboundedSender<Vec<u8>>,
}

impl Remote {
    pub fn acknowledged(&self) {
        self.shared.acknowledged.notify_one();
    }

    pub fn received(&self, bytes: Vec<u8>) {
        // A service that has ended reads no more.
        let _ = self.to_reader.send(bytes);
    }

    pub fn has_ended(&self) -> bool {
        self.shared.ended.get()
    }
}

pub(super) struct Reader {
    shared: Rc<Shared>,
    inbox: UnboundedReceiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Reader {
    /// The next write of the host, which may then send another.
    pub async fn chunk(&mut self) -> Option<Vec<u8>> {
        let bytes = self.inbox.recv().await?;
        self.shared.send(Command::Okay, &[]);
        Some(bytes)
    }

    pub async fn exactly(&mut self, count: usize) -> Option<Vec<u8>> {
        while self.unread.len() < count {
            let more = self.chunk().await?;
            self.unread.extend(more);
        }
        Some(self.unread.drain(..count).collect())
    }

    pub async fn length(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.exactly(4).await?.try_into().ok()?) as usize)
    }
}

pub(super) struct Writer {
    shared: Rc<Shared>,
    max_payload: usize,
}

impl Writer {
    pub async fn write(&self, bytes: &[u8]) {
        for payload in bytes.chunks(self.max_payload) {
            self.shared.cable.carry(payload.len()).await;
            self.shared.send(Command::Write, payload);
            self.shared.acknowledged.notified().await;
        }
    }

    pub fn close(self) {
        self.shared.ended.set(true);
        self.shared.send(Command::Close, &[]);
    }
}

//! The phone's end of a link, played by the test. It reads and writes the wire format itself, and
//! holds the host to Android 7's rules.

use std::{cell::RefCell, collections::VecDeque, rc::Rc, time::Duration};

use futures::{future::LocalBoxFuture, join};
use tapwire_adb::{ByteStream, ChannelLink, Connection, Link, Result, TokioRuntime, Transport};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub const MAX_PAYLOAD: usize = 256 << 10;
pub const HOUR: Duration = Duration::from_secs(3600);

/// Runs a test on a paused clock; one that hangs fails at once.
pub fn run<T>(test: impl Future<Output = T>) -> T {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build().unwrap();
    let test = async { tokio::time::timeout(1000 * HOUR, test).await.expect("the test hangs") };
    tokio::task::LocalSet::new().block_on(&runtime, test)
}

pub fn header(command: &str, arg0: u32, arg1: u32, payload: &[u8]) -> Vec<u8> {
    let name = u32::from_le_bytes(command.as_bytes().try_into().unwrap());
    let sum = payload.iter().map(|&byte| u32::from(byte)).sum();
    [name, arg0, arg1, payload.len() as u32, sum, !name].map(u32::to_le_bytes).concat()
}

/// Bytes in which a lost, doubled or moved part shows.
pub fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

pub struct Message {
    pub arg0: u32,
    pub arg1: u32,
    pub payload: Vec<u8>,
}

pub struct Peer {
    pub to_host: UnboundedSender<Vec<u8>>,
    pub from_host: UnboundedReceiver<Vec<u8>>,
}

impl Peer {
    pub fn new() -> (Self, Rc<dyn Link>) {
        let ((to_host, from_phone), (to_phone, from_host)) =
            (unbounded_channel(), unbounded_channel());
        (Self { to_host, from_host }, Rc::new(ChannelLink::new(to_phone, from_phone)))
    }

    pub async fn connected() -> (Self, Connection) {
        let (mut peer, link) = Self::new();
        let opening = Connection::open(link, None, TokioRuntime::shared(), &|| {});
        let (connection, ()) = join!(opening, async {
            peer.expect("CNXN").await;
            peer.welcome();
        });
        (peer, connection.unwrap())
    }

    pub fn welcome(&self) {
        self.send("CNXN", 0x0100_0000, MAX_PAYLOAD as u32, b"device::features=shell_v2,cmd\0");
    }

    pub fn send(&self, command: &str, arg0: u32, arg1: u32, payload: &[u8]) {
        self.to_host.send([&header(command, arg0, arg1, payload), payload].concat()).unwrap();
    }

    pub async fn expect(&mut self, command: &str) -> Message {
        let bytes = self.from_host.recv().await.expect("the host has gone");
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let message = Message { arg0: word(4), arg1: word(8), payload: bytes[24..].to_vec() };
        assert_eq!(String::from_utf8_lossy(&bytes[..4]), command);
        assert_eq!(bytes[..24], header(command, message.arg0, message.arg1, &message.payload));
        let limit = if matches!(command, "CNXN" | "AUTH") { 4096 } else { MAX_PAYLOAD };
        assert!(message.payload.len() <= limit);
        message
    }

    pub async fn expect_silence(&mut self) {
        let next = tokio::time::timeout(HOUR, self.from_host.recv()).await;
        assert!(next.is_err(), "the host sent {next:?}");
    }

    /// Accepts `service` under the id `ours`, and gives the host's id.
    pub async fn accept(&mut self, service: &str, ours: u32) -> u32 {
        let open = self.expect("OPEN").await;
        assert_eq!(String::from_utf8_lossy(&open.payload), format!("{service}\0"));
        assert!(open.arg0 != 0 && open.arg1 == 0);
        self.send("OKAY", ours, open.arg0, b"");
        open.arg0
    }

    pub async fn stream(&mut self, host: &Connection, ours: u32) -> (Box<dyn ByteStream>, u32) {
        let (stream, theirs) = join!(host.open("exec:cat"), self.accept("exec:cat", ours));
        (stream.unwrap(), theirs)
    }
}

/// Streams that give set chunks and end, whatever is written to them.
#[derive(Default)]
pub struct Canned {
    answers: RefCell<VecDeque<Vec<Vec<u8>>>>,
    pub written: Rc<RefCell<Vec<u8>>>,
}

impl Canned {
    /// One stream, whose answer comes `size` bytes at a time.
    pub fn new(answer: &[u8], size: usize) -> Self {
        Self::default().then(answer, size)
    }

    pub fn then(self, answer: &[u8], size: usize) -> Self {
        self.answers.borrow_mut().push_back(answer.chunks(size).map(Vec::from).collect());
        self
    }

    pub fn next_stream(&self) -> Option<Box<dyn ByteStream>> {
        let chunks = self.answers.borrow_mut().pop_front()?;
        Some(Box::new(CannedStream(chunks.into(), self.written.clone())))
    }
}

impl Transport for Canned {
    fn open<'a>(&'a self, _: &'a str) -> LocalBoxFuture<'a, Result<Box<dyn ByteStream>>> {
        Box::pin(async { Ok(self.next_stream().unwrap()) })
    }
}

struct CannedStream(VecDeque<Vec<u8>>, Rc<RefCell<Vec<u8>>>);

impl ByteStream for CannedStream {
    fn read(&mut self) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>>> {
        Box::pin(async { Ok(self.0.pop_front()) })
    }

    fn write<'a>(&'a mut self, bytes: &'a [u8]) -> LocalBoxFuture<'a, Result<()>> {
        self.1.borrow_mut().extend(bytes);
        Box::pin(async { Ok(()) })
    }
}

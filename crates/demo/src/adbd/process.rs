//! The services that run a command: `shell,v2`, `shell:` and `exec:`.

use std::{pin::pin, rc::Rc};

use futures::future::{join, pending, select};
use tapwire_adb::packet::MAX_PAYLOAD;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::stream::{Reader, Writer};
use crate::shell::{Io, Machine, Shell, Sink, Source};

const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;
/// The most output in one frame. With its header it overflows a payload, so frames and writes
/// do not line up, as on a real phone.
const FRAME: usize = MAX_PAYLOAD;

/// How a command is to be run.
pub(super) struct Launch {
    line: String,
    /// Shell v2: separate outputs, and an exit code.
    framed: bool,
    /// There is a `/dev/tty`, and stderr is mixed into stdout.
    terminal: bool,
    /// The terminal turns LF into CRLF.
    cooked: bool,
}

impl Launch {
    pub fn parse(service: &str) -> Option<Self> {
        let (head, line) = service.split_once(':')?;
        let options: Vec<_> = head.split(',').collect();
        let has = |option| options.contains(&option);
        let cooked = match options[..] {
            ["exec"] => false,
            ["shell", ..] => has("pty") || (line.is_empty() && !has("raw")),
            _ => return None,
        };
        Some(Self { line: line.into(), framed: has("v2"), terminal: cooked || !has("v2"), cooked })
    }
}

pub(super) async fn run(machine: Machine, launch: Launch, reader: Reader, writer: Writer) {
    let (to_host, mut output) = unbounded_channel();
    let (to_command, stdin) = unbounded_channel();
    let stdout = Sink::Host(STDOUT, to_host.clone());
    let io = Io {
        stdin: Source::new(stdin),
        stderr: Sink::Host(if launch.terminal { STDOUT } else { STDERR }, to_host),
        terminal: launch.terminal.then(|| stdout.clone()),
        stdout,
    };
    let command = Shell::main(machine, &launch.line, io, launch.cooked);
    let send = async {
        while let Some((id, bytes)) = output.recv().await {
            let bytes = if launch.cooked { Rc::new(with_crlf(&bytes)) } else { bytes };
            if launch.framed {
                for part in bytes.chunks(FRAME) {
                    writer.write(&frame(id, part)).await;
                }
            } else {
                writer.write(&bytes).await;
            }
        }
    };
    let work = async {
        let (code, ()) = join(command, send).await;
        if launch.framed {
            writer.write(&frame(EXIT, &[code])).await;
        }
    };
    let feed = async {
        feed_stdin(reader, launch.framed, to_command).await;
        pending::<()>().await;
    };
    select(pin!(work), pin!(feed)).await;
    writer.close();
}

async fn feed_stdin(
    mut reader: Reader,
    framed: bool,
    stdin: UnboundedSender<crate::files::Bytes>,
) -> Option<()> {
    loop {
        let bytes = if framed {
            let id = *reader.exactly(1).await?.first()?;
            let length = reader.length().await.filter(|&length| length <= MAX_PAYLOAD)?;
            match (id, reader.exactly(length).await?) {
                (STDIN, bytes) => bytes,
                (CLOSE_STDIN, _) => return None,
                _ => continue,
            }
        } else {
            reader.chunk().await?
        };
        stdin.send(Rc::new(bytes)).ok()?;
    }
}

fn frame(id: u8, data: &[u8]) -> Vec<u8> {
    [&[id][..], &(data.len() as u32).to_le_bytes(), data].concat()
}

fn with_crlf(bytes: &[u8]) -> Vec<u8> {
    bytes.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

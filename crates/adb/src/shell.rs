//! Running a command line on the phone. Dropping a future or a [`Process`] ends its command.

use crate::{Error, ErrorKind, Result, Transport, reader::Reader};

/// The most output that [`run`] and [`exec`] collect: twice a raw frame of a 4K screen.
pub const MAX_OUTPUT: usize = 64 << 20;

const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;

/// All that a finished command gave.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
    /// Its status; 128 plus the signal's number if it was killed.
    pub exit_code: u8,
}

/// The next thing that a running command gave. Output is cut anywhere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Chunk {
    /// Some standard output.
    Stdout(Vec<u8>),
    /// Some standard error.
    Stderr(Vec<u8>),
    /// Its status. Nothing follows.
    Exit(u8),
}

/// Runs `line` with shell v2. A stream that ends before the exit status is an error.
pub async fn run(transport: &dyn Transport, line: &str) -> Result<Output> {
    let mut process = Process::start(transport, line).await?;
    let mut output = Output::default();
    loop {
        let (id, bytes) = process.next_part().await?;
        check_size(output.stdout.len() + output.stderr.len() + bytes.len())?;
        match (id, bytes) {
            (STDOUT, _) => output.stdout.extend_from_slice(bytes),
            (STDERR, _) => output.stderr.extend_from_slice(bytes),
            (EXIT, &[exit_code]) => return Ok(Output { exit_code, ..output }),
            _ => return Err(garbled()),
        }
    }
}

/// Runs `line` with `exec:`, to its end: standard error is mixed in, and there is no status.
pub async fn exec(transport: &dyn Transport, line: &str) -> Result<Vec<u8>> {
    let mut stream = transport.open(&format!("exec:{line}")).await?;
    let (mut chunks, mut size) = (Vec::new(), 0);
    while let Some(chunk) = stream.read().await? {
        size += chunk.len();
        check_size(size)?;
        chunks.push(chunk);
    }
    Ok(chunks.concat())
}

/// A command that is running under shell v2, for output that is read as it comes.
pub struct Process {
    reader: Reader,
    /// The id of the frame being read, and how much of it is still to come.
    id: u8,
    left: usize,
}

impl Process {
    /// Starts `line`.
    pub async fn start(transport: &dyn Transport, line: &str) -> Result<Self> {
        let stream = transport.open(&format!("shell,v2,raw:{line}")).await?;
        Ok(Self { reader: Reader::new(stream), id: 0, left: 0 })
    }

    /// Waits for output or the exit status. Cancelling this loses nothing.
    pub async fn next(&mut self) -> Result<Chunk> {
        match self.next_part().await? {
            (STDOUT, bytes) => Ok(Chunk::Stdout(bytes.to_vec())),
            (STDERR, bytes) => Ok(Chunk::Stderr(bytes.to_vec())),
            (EXIT, &[code]) => Ok(Chunk::Exit(code)),
            _ => Err(garbled()),
        }
    }

    /// As much of a frame as has arrived, so that no frame's length decides what is held.
    async fn next_part(&mut self) -> Result<(u8, &[u8])> {
        while self.left == 0 {
            let [id, length @ ..] = self.reader.array::<5>().await?;
            let length = u32::from_le_bytes(length) as usize;
            if !matches!((id, length), (STDOUT | STDERR, _) | (EXIT, 1)) {
                return Err(garbled());
            }
            (self.id, self.left) = (id, length);
        }
        let bytes = self.reader.up_to(self.left).await?;
        self.left -= bytes.len();
        Ok((self.id, bytes))
    }
}

fn check_size(size: usize) -> Result<()> {
    if size > MAX_OUTPUT {
        let message = format!("A command printed more than {} MiB.", MAX_OUTPUT >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

fn garbled() -> Error {
    Error::new(ErrorKind::Protocol, "The phone's shell sent a garbled frame.")
}

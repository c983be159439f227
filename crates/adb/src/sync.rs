//! Files on the phone, through the `sync:` service, in bounded memory.

use crate::{Error, ErrorKind, Result, Transport, error::check_sendable, reader::Reader};

/// The longest path, in bytes. For [`push`], the mode that follows it counts too.
pub const MAX_PATH: usize = 1024;
/// The most that one `DATA` or `FAIL` message holds.
const MAX_DATA: usize = 64 << 10;
/// Each write waits for the phone, so several messages go together.
const MESSAGES_PER_WRITE: usize = 15;

/// What the phone knows of a file. A symbolic link is not followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stat {
    /// Its type and permissions, as in `st_mode`.
    pub mode: u32,
    /// Its size in bytes, modulo 2^32.
    pub size: u32,
    /// When it was last changed, in seconds since 1970.
    pub modified: u32,
}

/// Looks `path` up. `None` if it is missing or may not be seen.
pub async fn stat(transport: &dyn Transport, path: &str) -> Result<Option<Stat>> {
    let mut reader = request(transport, b"STAT", path).await?;
    let (id, mode) = reply(&mut reader).await?;
    if &id != b"STAT" {
        return Err(garbled());
    }
    let size = u32::from_le_bytes(reader.array().await?);
    let modified = u32::from_le_bytes(reader.array().await?);
    Ok((mode != 0).then_some(Stat { mode, size, modified }))
}

/// Starts writing the file `path`, with permissions such as `0o644`.
pub async fn push(transport: &dyn Transport, path: &str, permissions: u32) -> Result<Upload> {
    const REGULAR_FILE: u32 = 0o100_000;
    let target = format!("{path},{}", REGULAR_FILE | (permissions & 0o777));
    Ok(Upload(request(transport, b"SEND", &target).await?))
}

/// Starts reading the file `path`.
pub async fn pull(transport: &dyn Transport, path: &str) -> Result<Download> {
    Ok(Download { reader: request(transport, b"RECV", path).await?, left: 0, done: false })
}

/// A file on its way to the phone, which deletes it unless [`Upload::finish`] succeeds.
pub struct Upload(Reader);

impl Upload {
    /// Appends `bytes`.
    pub async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for batch in bytes.chunks(MAX_DATA * MESSAGES_PER_WRITE) {
            let mut messages = Vec::with_capacity(batch.len() + 8 * MESSAGES_PER_WRITE);
            for data in batch.chunks(MAX_DATA) {
                messages.extend(header(b"DATA", data.len() as u32));
                messages.extend_from_slice(data);
            }
            self.send(&messages).await?;
        }
        Ok(())
    }

    /// Ends the file, dated `modified` seconds after 1970, and waits until the phone has it.
    pub async fn finish(mut self, modified: u32) -> Result<()> {
        self.send(&header(b"DONE", modified)).await?;
        match &reply(&mut self.0).await?.0 {
            b"OKAY" => Ok(()),
            _ => Err(garbled()),
        }
    }

    async fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let Err(error) = self.0.write(bytes).await else { return Ok(()) };
        // A phone that gives up says why before it closes the stream.
        Err(reply(&mut self.0).await.err().filter(|e| e.kind == ErrorKind::File).unwrap_or(error))
    }
}

/// A file on its way from the phone.
pub struct Download {
    reader: Reader,
    /// How much of the current `DATA` message is still to come.
    left: usize,
    done: bool,
}

impl Download {
    /// The next bytes, or `None` once the file is complete.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        while self.left == 0 {
            if self.done {
                return Ok(None);
            }
            let (id, length) = reply(&mut self.reader).await?;
            match &id {
                b"DATA" if length as usize <= MAX_DATA => self.left = length as usize,
                b"DONE" => self.done = true,
                _ => return Err(garbled()),
            }
        }
        let bytes = self.reader.up_to(self.left).await?;
        self.left -= bytes.len();
        Ok(Some(bytes.to_vec()))
    }
}

async fn request(transport: &dyn Transport, id: &[u8; 4], path: &str) -> Result<Reader> {
    check_sendable("path", path, MAX_PATH)?;
    let mut reader = Reader::new(transport.open("sync:").await?);
    reader.write(&[&header(id, path.len() as u32), path.as_bytes()].concat()).await?;
    Ok(reader)
}

/// The next message's id and number. `FAIL` becomes an error.
async fn reply(reader: &mut Reader) -> Result<([u8; 4], u32)> {
    let [a, b, c, d, number @ ..] = reader.array::<8>().await?;
    let (id, number) = ([a, b, c, d], u32::from_le_bytes(number));
    if &id == b"FAIL" {
        let reason = reader.text(MAX_DATA.min(number as usize)).await?;
        return Err(Error::new(ErrorKind::File, format!("The file transfer failed: {reason}.")));
    }
    Ok((id, number))
}

fn header(id: &[u8; 4], number: u32) -> Vec<u8> {
    [*id, number.to_le_bytes()].concat()
}

fn garbled() -> Error {
    Error::new(ErrorKind::Protocol, "The phone's file service sent a garbled message.")
}

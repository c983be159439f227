//! The `sync:` service: what `adb push`, `pull` and `ls` speak.

use super::stream::{Reader, Writer};
use crate::{
    files::{CAPACITY, Files, NO_SPACE, is_folder},
    shell::Machine,
};

const MAX_PATH: usize = 1024;
const MAX_DATA: usize = 64 << 10;
/// Files keep no time of their own.
const MODIFIED: u32 = 1_700_000_000;

pub(super) async fn run(machine: Machine, mut reader: Reader, writer: Writer) {
    while let Some(outcome) = answer(&machine, &mut reader).await {
        match outcome {
            Ok(reply) => writer.write(&reply).await,
            Err(why) => {
                writer.write(&message(b"FAIL", &[why.len() as u32], why.as_bytes())).await;
                break;
            }
        }
    }
    writer.close();
}

/// The reply to the next request, or `None` when there are no more.
async fn answer(machine: &Machine, reader: &mut Reader) -> Option<Result<Vec<u8>, String>> {
    let request = reader.exactly(4).await?;
    let length = reader.length().await?;
    if length > MAX_PATH {
        return Some(Err("path too long".into()));
    }
    let path = String::from_utf8_lossy(&reader.exactly(length).await?).into_owned();
    if request == b"SEND" {
        let path = path.rsplit_once(',').map_or(&*path, |(path, _mode)| path);
        let content = receive(reader).await?;
        let written = content.and_then(|bytes| machine.phone().files.write(path, &bytes));
        let reply = written.map(|()| message(b"OKAY", &[0], &[]));
        return Some(reply.map_err(|why| format!("couldn't create file: {why}")));
    }
    let files = &machine.phone().files;
    Some(match &request[..] {
        b"STAT" => Ok(message(b"STAT", &stat(files, &path), &[])),
        b"LIST" => {
            let entries = files.list(&path).into_iter().flat_map(|name| {
                let [mode, size, time] = stat(files, &format!("{path}/{name}"));
                message(b"DENT", &[mode, size, time, name.len() as u32], name.as_bytes())
            });
            Ok(entries.chain(message(b"DONE", &[0; 4], &[])).collect())
        }
        b"RECV" => files.read(&path).map_err(|why| format!("open failed: {why}")).map(|bytes| {
            let data =
                bytes.chunks(MAX_DATA).map(|part| message(b"DATA", &[part.len() as u32], part));
            data.chain([message(b"DONE", &[0], &[])]).collect::<Vec<_>>().concat()
        }),
        b"QUIT" => return None,
        _ => Err("unknown command".into()),
    })
}

async fn receive(reader: &mut Reader) -> Option<Result<Vec<u8>, &'static str>> {
    let mut content = Vec::new();
    loop {
        match (&reader.exactly(4).await?[..], reader.length().await?) {
            (b"DONE", _) => return Some(Ok(content)),
            (b"DATA", _) if content.len() > CAPACITY => return Some(Err(NO_SPACE)),
            (b"DATA", length @ ..=MAX_DATA) => content.extend(reader.exactly(length).await?),
            _ => return Some(Err("invalid data message")),
        }
    }
}

fn stat(files: &Files, path: &str) -> [u32; 3] {
    match files.read(path) {
        Ok(bytes) => [0o100_644, bytes.len() as u32, MODIFIED],
        Err(_) if is_folder(path) => [0o040_755, 4096, MODIFIED],
        Err(_) => [0; 3],
    }
}

fn message(name: &[u8; 4], words: &[u32], data: &[u8]) -> Vec<u8> {
    let words: Vec<_> = words.iter().map(|word| word.to_le_bytes()).collect();
    [name, words.as_flattened(), data].concat()
}

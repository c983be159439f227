//! `uiautomator dump`: the UI tree of the active window.

use tapwire_adb::shell;

use crate::{Android, Command, Error, ErrorKind, Result, find};

/// A failed dump exits 0 and leaves an earlier file alone, so that one is removed first.
const FILE: &str = "/data/local/tmp/tapwire-dump.xml";
const END: &[u8] = b"</hierarchy>";

impl Android {
    /// The current UI tree, as XML from `<?xml` to `</hierarchy>`. It takes seconds, and a phone
    /// runs only one at a time.
    pub async fn dump(&self) -> Result<Vec<u8>> {
        let command = (Command::new("rm -f").then(FILE))
            .then("; uiautomator dump")
            .then(FILE)
            .then("&& cat")
            .then(FILE)
            .then("; rm -f")
            .then(FILE);
        // An abandoned dump must die, or it blocks the next. `exec:` has a pty, whose hang-up
        // reaches the whole process group; for shell v2, adbd signals only the shell
        // (daemon/shell_service.cpp).
        extract(&shell::exec(&*self.transport, command.line()?).await?)
    }
}

fn extract(output: &[u8]) -> Result<Vec<u8>> {
    // Only what precedes the XML is the tool's own: a screen can show any words.
    let (before, xml) = output.split_at(find(output, b"<?xml").unwrap_or(output.len()));
    let before = String::from_utf8_lossy(before);
    let line_with = |words: &str| before.lines().find(|line| line.contains(words));

    if line_with("could not get idle state").is_some() {
        let message = "The screen keeps changing, so Android gave no UI tree.";
        return Err(Error::new(ErrorKind::DumpNotIdle, message));
    }
    let error = line_with("ERROR:");
    if let (None, Some(end)) = (error, find(xml, END)) {
        return Ok(xml[..end + END.len()].to_vec());
    }
    // Android kills a second client, and often the shell's one word about that is all there is.
    if line_with("already registered").or(line_with("Killed")).is_some() {
        let message = "Another program is reading the phone's UI tree.";
        return Err(Error::new(ErrorKind::DumpBusy, message));
    }
    let last_words = before.trim().lines().next_back().filter(|_| xml.is_empty());
    let printed = error.or(last_words).unwrap_or("");
    Err(Error::quoting(ErrorKind::DumpFailed, "The phone gave no complete UI tree", printed))
}

//! `am broadcast`: text for ADB Keyboard, which types any character.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{Android, Command, Error, ErrorKind, Result, check_typable};

/// ADB Keyboard's id among the keyboards.
pub const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";

impl Android {
    /// Hands `text` to ADB Keyboard, in one piece. It succeeds even if nothing is listening.
    pub async fn broadcast_text(&self, text: &str) -> Result<()> {
        check_typable(text)?;
        // Without the package, any app that listens for the action would get the text too.
        let command = Command::new("am broadcast -p com.android.adbkeyboard -a ADB_INPUT_B64")
            .then("--es msg")
            .arg(&BASE64_STANDARD.encode(text));
        let reply = self.run(command).await?;
        // What it printed is not quoted, as it may repeat the text.
        let failed = || Error::new(ErrorKind::InputFailed, "The phone did not pass the text on.");
        reply.failure().map_or(Ok(()), |_| Err(failed()))
    }
}

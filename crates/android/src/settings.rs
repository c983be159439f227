//! `settings`: Android's own table of preferences.

use crate::{Android, Command, Error, ErrorKind, Reply, Result};

impl Android {
    /// The value of `namespace/name`, such as `system/screen_brightness`, if it is set.
    pub async fn setting(&self, path: &str) -> Result<Option<String>> {
        let reply = self.run(naming("settings get", path)).await?;
        self.accepted(&reply, &format!("tell its setting {path}"))?;
        // Warnings go to the error stream, which comes second.
        let value = reply.text.lines().next().unwrap_or_default();
        Ok((value != "null").then(|| value.to_owned()))
    }

    /// Sets `namespace/name`, or with `None` deletes it.
    pub async fn set_setting(&self, path: &str, value: Option<&str>) -> Result<()> {
        let command = match value {
            Some(value) => naming("settings put", path).arg(value),
            None => naming("settings delete", path),
        };
        self.accepted(&self.run(command).await?, &format!("change its setting {path}"))
    }

    /// Fails if the phone did not do `what`, which some makers forbid until a switch is set.
    pub(crate) fn accepted(&self, reply: &Reply, what: &str) -> Result<()> {
        let is_denial = |line: &&str| {
            ["SecurityException", "Permission denial", "WRITE_SECURE_SETTINGS"]
                .iter()
                .any(|words| line.contains(words))
        };
        let refused = |printed| {
            let what = format!("The phone refused to {what}");
            Error::quoting(ErrorKind::SettingRefused, &what, printed)
        };
        match reply.text.lines().find(is_denial) {
            Some(denial) => Err(self.with_makers_switch(refused(denial))),
            None => reply.failure().map_or(Ok(()), |printed| Err(refused(printed))),
        }
    }
}

fn naming(verb: &'static str, path: &str) -> Command {
    path.splitn(2, '/').fold(Command::new(verb), Command::arg)
}

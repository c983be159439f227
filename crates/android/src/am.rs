//! `am`: starting activities.

use crate::{Android, Command, Component, Error, ErrorKind, Reply, Result};

const START: &str = "am start --user current";

impl Android {
    /// Does what a tap on the app's icon does. It returns before the app has drawn.
    pub async fn launch(&self, app: &Component) -> Result<()> {
        // The flags are a launcher's own: NEW_TASK and RESET_TASK_IF_NEEDED.
        let command = Command::new(START)
            .then("-a android.intent.action.MAIN -c android.intent.category.LAUNCHER")
            .then("-f 0x10200000 -n")
            .arg(&app.to_string());
        let Some(printed) = refusal(&self.run(command).await?) else { return Ok(()) };
        let what = format!("The phone did not start {}", app.package);
        Err(Error::quoting(ErrorKind::LaunchFailed, &what, &printed))
    }

    /// Opens a URL or deep link in the app that handles it. A chooser may appear.
    pub async fn open_url(&self, url: &str) -> Result<()> {
        let parts = url.trim().split_once(':').filter(|_| !url.trim().contains(char::is_control));
        let Some((scheme, rest)) = parts else {
            let error = Error::quoting(ErrorKind::InvalidArgument, "This is not a URL", url);
            return Err(error.cured_by("Give a whole address on one line, as in https://…"));
        };
        // Android matches schemes by case, and apps declare them in lower case.
        let url = format!("{}:{rest}", scheme.to_ascii_lowercase());
        let command = Command::new(START).then("-a android.intent.action.VIEW -d").arg(&url);
        match refusal(&self.run(command).await?) {
            None => Ok(()),
            Some(printed) if printed.contains("unable to resolve Intent") => {
                Err(Error::quoting(ErrorKind::NoUrlHandler, "No app on the phone opens this", &url))
            }
            Some(printed) => {
                Err(Error::quoting(ErrorKind::LaunchFailed, "The URL did not open", &printed))
            }
        }
    }

    /// The id of the user whose screen is showing.
    pub(crate) async fn current_user(&self) -> Result<u32> {
        let reply = self.run(Command::new("am get-current-user")).await?;
        let user = reply.text.lines().find_map(|line| line.trim().parse().ok());
        user.ok_or_else(|| reply.unreadable("its current user"))
    }
}

fn refusal(reply: &Reply) -> Option<String> {
    // This warning means that the activity was running already, and is in front now.
    let running = reply.text.lines().any(|line| line.starts_with("Warning: Activity not started"));
    if running { reply.complaint() } else { reply.failure() }.map(str::to_owned)
}

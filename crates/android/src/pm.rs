//! The package manager: what is installed. `cmd package` is `pm` without the start of a VM.

use crate::{Android, Command, Component, Icon, Result, icons};

const LAUNCHER: &str = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";

impl Android {
    /// The activities that have a launcher icon for the current user, in the phone's order.
    pub async fn launchable_apps(&self) -> Result<Vec<Component>> {
        let query = Command::new("cmd package query-activities --components").then(LAUNCHER);
        let reply = self.run(query).await?;
        let apps: Vec<_> = reply.text.lines().filter_map(Component::parse).collect();
        if apps.is_empty() && !reply.text.contains("No activities found") {
            return Err(reply.unreadable("its apps"));
        }
        Ok(apps)
    }

    /// The same activities with what leads to their labels, where the phone tells that.
    pub async fn icons(&self) -> Result<Vec<Icon>> {
        let reply = self.run(Command::new("cmd package query-activities").then(LAUNCHER)).await?;
        let icons = icons::parse(&reply.text);
        if !icons.is_empty() && reply.exit_code == 0 {
            return Ok(icons);
        }
        let bare = |component| Icon { component, label: None, apks: Vec::new() };
        Ok(self.launchable_apps().await?.into_iter().map(bare).collect())
    }

    /// Every package installed for the current user.
    pub async fn packages(&self) -> Result<Vec<String>> {
        // Left alone it lists all users, and fails at one that is closed to the shell, such as
        // Samsung's Secure Folder.
        let user = self.current_user().await?;
        let reply = self.run(Command::new("cmd package list packages --user").number(user)).await?;
        let name = |line: &str| {
            Some(line.trim().strip_prefix("package:")?.split_whitespace().next()?.to_owned())
        };
        let packages: Vec<_> = reply.text.lines().filter_map(name).collect();
        if packages.is_empty() {
            return Err(reply.unreadable("its packages"));
        }
        Ok(packages)
    }
}

//! The installed apps.

use serde::Deserialize;

use crate::{About, Answer, Effect, Job, Needs, Operation, Result};

/// The arguments of `app list`.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct ListApps {}

impl Operation for ListApps {
    const ABOUT: About = About {
        name: "app list",
        help: "List the packages of the apps that have an icon",
        example: "",
        effect: Effect::Reads,
    };

    fn prepare(self) -> Result<Job> {
        Ok(Job::new(Needs::PHONE, async |context| {
            Ok(Answer::Apps { apps: context.driver()?.app_packages().await?.into_iter().collect() }
                .into())
        }))
    }
}

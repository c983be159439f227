//! Which model a command asks.

use std::rc::Rc;

use tapwire_adb::TokioRuntime;
use tapwire_demo::planner::PlannerHttp;
use tapwire_model::{BaseUrl, Client, Http, Profile};

use crate::{
    environment::variable,
    failure::{Exit, Failure, Result},
    http::NativeHttp,
    output,
};

#[derive(clap::Args)]
#[group(id = "model-choice")]
pub struct Choice {
    /// The provider's OpenAI-compatible API; its key is read from TAPWIRE_API_KEY
    #[arg(long, value_name = "URL", requires = "model")]
    base_url: Option<String>,
    /// The name of a vision model there [default for `--demo run`: the demo planner]
    #[arg(long, value_name = "NAME", requires = "base_url")]
    model: Option<String>,
    /// How long the model thinks, in the provider's words, such as low
    #[arg(long, value_name = "EFFORT", requires = "model")]
    reasoning_effort: Option<String>,
}

impl Choice {
    /// The client for a question, which the demo planner cannot answer.
    pub fn named(self) -> Result<Client> {
        self.client(false)
    }

    /// The named model's client. With none named, the planner stands in on the demo phone.
    pub fn client(self, demo_phone: bool) -> Result<Client> {
        let (http, profile): (Rc<dyn Http>, _) = match self.base_url.zip(self.model) {
            Some((base_url, model)) => {
                let base_url = parse(&base_url)?;
                let key = key_for(&base_url, variable);
                let profile = Profile::new(base_url, key, model);
                let profile = Profile { reasoning_effort: self.reasoning_effort, ..profile };
                (Rc::new(NativeHttp::to(&profile.base_url)?), profile)
            }
            None if demo_phone => {
                output::progress("No model is named, so the demo planner stands in for one.");
                let profile = Profile::new(parse("https://planner.invalid")?, "", "demo-planner");
                (Rc::new(PlannerHttp::default()), profile)
            }
            None => {
                let hint = "Give --base-url and --model. Only `--demo run` needs neither.";
                return Err(Failure::new(
                    Exit::Configuration,
                    "no_model",
                    "No model is named.",
                    hint,
                ));
            }
        };
        Ok(Client::new(http, TokioRuntime::shared(), profile))
    }
}

/// Not left to clap, which would print the value, and that may hold a password.
fn parse(base_url: &str) -> Result<BaseUrl> {
    let parsed: tapwire_model::Result<BaseUrl> = base_url.parse();
    parsed.map_err(|error| Failure::new(Exit::Usage, error.code(), &error, error.cure()))
}

fn key_for(base_url: &BaseUrl, variable: impl Fn(&str) -> Option<String>) -> String {
    let openai = || variable("OPENAI_API_KEY").filter(|_| base_url.is_openai());
    variable("TAPWIRE_API_KEY").or_else(openai).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn openais_variable_serves_openai_alone() {
        let [openai, other] = ["api.openai.com/v1", "a.example"].map(|url| parse(url).unwrap());
        let only_openai = |name: &str| (name == "OPENAI_API_KEY").then(|| name.to_owned());
        assert_eq!(key_for(&openai, only_openai), "OPENAI_API_KEY");
        assert_eq!(key_for(&other, only_openai), "");
        assert_eq!(key_for(&openai, |name| Some(name.to_owned())), "TAPWIRE_API_KEY");
    }
}

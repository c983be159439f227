//! What is known of a step, from the news of its run.

use tapwire_agent::{Event, StepResult, Timing};
use tapwire_model::Usage;

use super::mark::Mark;

/// How much of a reply is shown while it arrives, so that each piece costs the same to draw.
const LIVE_THOUGHT_BYTES: usize = 400;

/// What is known of a step so far.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Account {
    /// Where it stands.
    pub phase: Phase,
    /// The model's reasoning; while the reply arrives, its newest part.
    pub thought: String,
    /// The action in plain words.
    pub action: Option<String>,
    /// The action as a drawing.
    pub mark: Option<Mark>,
    /// Its tokens, when the provider counts them.
    pub usage: Option<Usage>,
}

/// Where a step stands.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Phase {
    /// Waiting for the screen to settle.
    #[default]
    Looking,
    /// Waiting for the model.
    Thinking,
    /// The request failed for this reason, and will be sent again.
    Retrying(String),
    /// Checking the action, asking about it or carrying it out.
    Acting,
    /// Over.
    Finished(StepResult, Timing),
    /// The run ended in the middle of it.
    CutShort,
}

impl Account {
    /// Closes a step that was under way when its run ended.
    pub fn cut_short(&mut self) {
        if !matches!(self.phase, Phase::Finished(..)) {
            self.phase = Phase::CutShort;
        }
    }

    /// Takes in news of this step.
    pub fn record(&mut self, event: Event) {
        self.phase = match event {
            Event::Looking { .. } => Phase::Looking,
            Event::Asking { .. } => Phase::Thinking,
            Event::Thinking { text, .. } => {
                self.thought += &text;
                let excess = self.thought.len().saturating_sub(LIVE_THOUGHT_BYTES);
                if excess > 0 {
                    self.thought.replace_range(..self.thought.ceil_char_boundary(excess), "…");
                }
                Phase::Thinking
            }
            Event::Retrying { cause, .. } => {
                self.thought.clear();
                Phase::Retrying(cause)
            }
            Event::Planned { plan, .. } => {
                self.mark = Mark::of(&plan.decision.action, plan.device);
                (self.thought, self.action) = (plan.thought, Some(plan.summary));
                Phase::Acting
            }
            Event::Notice(_) => return,
            Event::Finished(step) => {
                self.usage = step.usage;
                Phase::Finished(step.result, step.timing)
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thinking(text: &str) -> Event {
        Event::Thinking { step: 1, text: text.into() }
    }

    #[test]
    fn a_long_reply_shows_its_newest_part() {
        let mut account = Account::default();
        (0..1000).for_each(|_| account.record(thinking("设置x")));
        account.record(thinking("end"));
        assert!(account.thought.starts_with('…') && account.thought.ends_with("设置xend"));
        assert!(account.thought.len() <= LIVE_THOUGHT_BYTES + '…'.len_utf8());
    }

    #[test]
    fn a_retry_voids_what_was_written() {
        let mut account = Account::default();
        account.record(thinking("half a"));
        account.record(Event::Retrying { step: 1, after: Default::default(), cause: "429".into() });
        account.record(thinking("whole"));
        assert_eq!((account.thought.as_str(), account.phase), ("whole", Phase::Thinking));
    }

    #[test]
    fn a_step_under_way_ends_with_its_run() {
        let mut account = Account::default();
        account.cut_short();
        assert_eq!(account.phase, Phase::CutShort);
    }
}

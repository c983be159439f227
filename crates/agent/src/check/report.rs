//! What a check found.

use std::time::Duration;

use tapwire_action::Dialect;
use tapwire_driver::Problem;

use super::Aim;

/// A check, finished or not.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    /// The model's name.
    pub model: String,
    /// The dialect in use.
    pub dialect: Dialect,
    /// What the aiming trials showed, once all of them are over.
    pub aim: Option<Aim>,
    /// How many tasks were to be run.
    pub planned: usize,
    /// The finished tasks.
    pub scores: Vec<Score>,
    /// Whether the person stopped it.
    pub stopped: bool,
    /// What ended it early, such as a bad key.
    pub problem: Option<Problem>,
}

/// One finished task.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// The task's short name.
    pub id: String,
    /// What the model was asked.
    pub words: String,
    /// What the phone's state says.
    pub verdict: Verdict,
    /// Why it did not pass.
    pub why: String,
    /// What it took.
    pub cost: Cost,
}

/// How a task was judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// What was asked is so, and nothing else has changed.
    Passed,
    /// It is not, or something else has changed too.
    Failed,
    /// It is not, though the model said that it was.
    FalseSuccess,
}

/// Steps, time and tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cost {
    /// One for each reply of the model.
    pub steps: u32,
    /// From the first look to the end of the run.
    pub time: Duration,
    /// Those of requests and those of replies, if the provider counts them.
    pub tokens: Option<(u64, u64)>,
}

impl Verdict {
    /// Its name for programs.
    pub fn code(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::FalseSuccess => "false_success",
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Passed => "Passed",
            Self::Failed => "Failed",
            Self::FalseSuccess => "False success",
        }
    }
}

impl Cost {
    /// The two together.
    pub fn and(self, other: Self) -> Self {
        let both = self.tokens.zip(other.tokens);
        let both = both.map(|(a, b)| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)));
        let tokens = both.or(self.tokens).or(other.tokens);
        Self { steps: self.steps + other.steps, time: self.time + other.time, tokens }
    }

    /// Steps, seconds and tokens, for a table.
    pub fn cells(self) -> [String; 3] {
        let tenths = self.time.as_millis() / 100;
        let tokens = self.tokens.map(|(input, output)| input.saturating_add(output).to_string());
        let seconds = format!("{}.{}", tenths / 10, tenths % 10);
        [self.steps.to_string(), seconds, tokens.unwrap_or_else(|| "–".into())]
    }
}

impl Report {
    pub(super) fn new(model: String, dialect: Dialect) -> Self {
        let scores = Vec::new();
        Self { model, dialect, aim: None, planned: 0, scores, stopped: false, problem: None }
    }

    /// How many tasks got this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.scores.iter().filter(|score| score.verdict == verdict).count()
    }

    /// What the finished tasks took in all.
    pub fn cost(&self) -> Cost {
        self.scores.iter().fold(Cost::default(), |sum, score| sum.and(score.cost))
    }

    /// The result in a line.
    pub fn summary(&self) -> String {
        let (passed, finished) = (self.count(Verdict::Passed), self.scores.len());
        let false_ones = self.count(Verdict::FalseSuccess);
        let line = format!("Passed {passed} of {finished}. False successes: {false_ones}.");
        match self.planned.saturating_sub(finished) {
            0 => line,
            left => format!("{line} Not run: {left}."),
        }
    }
}

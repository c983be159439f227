//! What the model is told of its earlier steps, bounded however long the run.

use std::collections::VecDeque;

/// Past this many whole turns the older half is summarised. Doing so in blocks leaves the start of
/// a request unchanged for many steps, which providers' caches need.
const WHOLE_TURNS: usize = 12;
const SUMMARIES: usize = 30;
const NOTES: usize = 30;
const REPLY_CHARS: usize = 1_200;
const LINE_CHARS: usize = 120;
const NOTE_CHARS: usize = 600;

/// One earlier step.
pub struct Turn {
    pub number: u32,
    /// The app that was in front.
    pub app: String,
    /// The model's reasoning, and the part of its reply that held the action.
    pub thought: String,
    pub call: String,
    /// The action in plain words.
    pub summary: String,
    /// What came of it, as a sentence.
    pub result: String,
}

#[derive(Default)]
pub struct History {
    pub turns: Vec<Turn>,
    summaries: VecDeque<String>,
    notes: VecDeque<String>,
    /// Notes whose turns are still whole, with their step numbers.
    recent_notes: Vec<(u32, String)>,
}

impl History {
    pub fn push(&mut self, mut turn: Turn) {
        turn.thought = cut(&turn.thought, REPLY_CHARS);
        turn.call = cut(&turn.call, REPLY_CHARS * 4);
        self.turns.push(turn);
        if self.turns.len() <= WHOLE_TURNS {
            return;
        }
        for old in self.turns.drain(..WHOLE_TURNS / 2) {
            let (summary, result) = (cut(&old.summary, LINE_CHARS), cut(&old.result, LINE_CHARS));
            push_bounded(
                &mut self.summaries,
                format!("{}. {summary}: {result}", old.number),
                SUMMARIES,
            );
            for (_, note) in self.recent_notes.extract_if(.., |(step, _)| *step == old.number) {
                push_bounded(&mut self.notes, note, NOTES);
            }
        }
    }

    /// Keeps a note after the turn that made it has been summarised.
    pub fn note(&mut self, step: u32, note: &str) {
        self.recent_notes.push((step, cut(note, NOTE_CHARS)));
    }

    /// The steps and notes that are no longer whole turns, if there are any.
    pub fn digest(&self) -> Option<String> {
        let mut text = String::from("Earlier steps:");
        self.summaries.front()?;
        for summary in &self.summaries {
            text.extend(["\n", summary]);
        }
        for note in &self.notes {
            text.extend(["\nYour note: ", note]);
        }
        Some(text)
    }
}

fn push_bounded(list: &mut VecDeque<String>, item: String, most: usize) {
    list.push_back(item);
    if list.len() > most {
        list.pop_front();
    }
}

fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

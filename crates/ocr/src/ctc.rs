//! Turns the recogniser's scores into text.

use crate::Reading;

/// A score this far under the best adds nothing to a softmax.
const NEGLIGIBLE: f32 = 12.0;

/// What the recogniser's classes stand for.
pub struct Alphabet(Vec<String>);

impl Alphabet {
    /// From the model's list, one character a line. The blank comes before it and the space after.
    pub fn new(characters: &str) -> Self {
        Self([""].into_iter().chain(characters.lines()).chain([" "]).map(Into::into).collect())
    }

    /// Reads scores before their softmax, one for each class at each step. A step's best class
    /// counts unless it is the blank or the step before had it; only those steps need a chance.
    pub fn decode(&self, scores: &[f32]) -> Reading {
        let (mut text, mut chances, mut count, mut previous) = (String::new(), 0.0, 0u32, 0);
        for step in scores.chunks_exact(self.0.len()) {
            let (mut class, mut best) = (0, f32::MIN);
            for (index, score) in step.iter().enumerate() {
                if *score > best {
                    (class, best) = (index, *score);
                }
            }
            if class != 0 && class != previous {
                let rivals = step.iter().filter(|score| **score >= best - NEGLIGIBLE);
                chances += rivals.map(|score| (score - best).exp()).sum::<f32>().recip();
                count += 1;
                text.push_str(&self.0[class]);
            }
            previous = class;
        }
        Reading { text: text.trim().into(), confidence: chances / count.max(1) as f32 }
    }
}

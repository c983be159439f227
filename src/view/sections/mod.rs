//! What the settings panel holds: the model in view, and the rest folded.

mod editor;
mod keyboard;
mod lists;
mod model;
mod runs;

use std::sync::Arc;

use leptos::prelude::*;

use super::parts::{fold, group};
use crate::{rules::section::Section, state::workbench::Workbench};

type Content = fn(Workbench) -> Vec<AnyView>;

const FOLDED: [(Section, Content); 8] = [
    (Section::Replies, model::replies),
    (Section::Runs, runs::runs),
    (Section::Safety, runs::safety),
    (Section::Keyboard, keyboard::keyboard),
    (Section::Secrets, lists::secrets),
    (Section::Cards, lists::cards),
    (Section::Tools, lists::tools),
    (Section::Aliases, lists::aliases),
];

/// The fields that name the model, and the folded sections.
pub fn sections(bench: Workbench) -> AnyView {
    let folds = FOLDED.iter().map(|&(section, content)| {
        fold(section.title(), Arc::new(move || group("stack", content(bench))))
    });
    vec![group("stack", model::provider(bench)), group("folds", folds.collect())].into_any()
}

//! How runs behave, and what they may do.

use leptos::prelude::*;
use tapwire_agent::OPTIONAL_ACTIONS;

use super::lists::library_problem;
use crate::{
    rules::{
        preferences::{MOST_STEPS, parse_step_limit},
        wording,
    },
    state::{settings::Settings, workbench::Workbench},
    view::{
        field::{Binding, Field, Kind, toggle},
        notice::shown_problem,
        parts::{button, group, heading, live, nothing, paragraph, remark, row, when},
    },
};

const MAX_STEPS: Field = Field {
    check: |text| {
        let complaint = || format!("Give a whole number from 1 to {MOST_STEPS}.");
        parse_step_limit(text).is_none().then(complaint)
    },
    ..Field::new(Kind::Line, "Max steps", "A run that has not finished by then is ended.")
};

pub fn runs(Workbench { settings, .. }: Workbench) -> Vec<AnyView> {
    let switch = move |read, write| Binding::saved(settings, read, write);
    vec![
        MAX_STEPS.text(Binding::saved(
            settings,
            |it| it.max_steps.to_string(),
            |it, text| it.max_steps = parse_step_limit(&text).unwrap_or(it.max_steps),
        )),
        toggle(
            "Keep the screen on",
            "During a run. The phone's own setting is put back afterwards.",
            switch(|it| it.stay_awake, |it, on| it.stay_awake = on),
        ),
        when(
            move || settings.with(|it| it.stay_awake),
            move || toggle("Dim it meanwhile", "", switch(|it| it.dim, |it, on| it.dim = on)),
        ),
        toggle(
            "Keep notes across conversations",
            "What the model notes down is saved in this browser, and given to later conversations.",
            switch(|it| it.keep_notes, |it, on| it.keep_notes = on),
        ),
        library_problem(settings),
        notes(settings),
    ]
}

fn notes(Settings { library, secrets, .. }: Settings) -> AnyView {
    let problem = RwSignal::new(None);
    let clear = move || problem.set(library.edit(|it| Ok(std::mem::take(&mut it.notes))).err());
    live(move || {
        let notes = &library.content.read().notes;
        if notes.is_empty() {
            return nothing();
        }
        let rows = notes.iter().map(|note| paragraph("row", &secrets.mask(note)));
        let clear = group("buttons", vec![button("", "Clear the notes", clear)]);
        group("stack", vec![group("rows", rows.collect()), clear, shown_problem(problem)])
    })
}

pub fn safety(Workbench { settings, .. }: Workbench) -> Vec<AnyView> {
    let allowances = move || {
        let allowances = settings.with(|it| it.policy.allowances.clone());
        if allowances.is_empty() {
            return remark(
                "Nothing yet. “Always in this app” on a confirmation adds to this list.",
            );
        }
        let rows = allowances.into_iter().map(|allowance| {
            row(wording::risk(allowance.risk), &allowance.app.clone(), "Remove", move || {
                settings.edit(|it| it.policy.allowances.retain(|other| *other != allowance));
            })
        });
        group("rows", rows.collect())
    };
    let actions = OPTIONAL_ACTIONS.iter().map(|&name| {
        let read = move || settings.with(|it| !it.switched_off.contains(name));
        let write = move |on: bool| settings.edit(|it| it.switch_action(name, on));
        toggle(&wording::action_name(name), "", Binding::new(read, write))
    });
    vec![
        toggle(
            "Unrestricted mode",
            "Paying, deleting, sending, granting and signing out go ahead without asking you.",
            Binding::saved(
                settings,
                |it| it.policy.unrestricted,
                |it, on| it.policy.unrestricted = on,
            ),
        ),
        group("part", vec![heading("Allowed without asking"), live(allowances)]),
        group(
            "part",
            vec![heading("Actions that the model may use"), group("pairs", actions.collect())],
        ),
    ]
}

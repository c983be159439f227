//! The commands that come from the catalogue.

use std::{
    io::{self, IsTerminal},
    rc::Rc,
};

use clap::{ArgMatches, Args, Command, FromArgMatches};
use tapwire_ops::{Context, Effect, Job, Report};
use tapwire_screen::view::Field;

use crate::{
    failure::{Exit, Failure, Result},
    files::Disk,
    model, output, phone,
    store::FileStore,
    table,
};

const TABLE_FIELDS: [Field; 7] = [
    Field::Id,
    Field::Type,
    Field::Text,
    Field::Desc,
    Field::Rid,
    Field::Clickable,
    Field::Checked,
];

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Compact,
    Tsv,
    Delta,
}

/// `root` with a command for each operation.
pub fn add_to(root: Command) -> Command {
    tapwire_ops::commands::add_to(root, |about, command| match about.effect {
        Effect::MayAskModel => model::Choice::augment_args(command.next_help_heading("Model")),
        _ => command,
    })
}

/// Gathers what `job` needs and no more, runs it, and prints its report.
pub async fn execute(
    job: Job,
    arguments: &ArgMatches,
    phone: &phone::Choice,
    format: Option<Format>,
) -> Result<()> {
    let mut context =
        Context { driver: None, model: None, reader: None, gate: None, files: Rc::new(Disk) };
    if job.needs.model {
        let choice = model::Choice::from_arg_matches(arguments);
        let choice = choice.map_err(|mistake| tapwire_ops::Error::Usage(mistake.to_string()))?;
        context.model = Some(Rc::new(choice.named()?));
    }
    let usual = if io::stdout().is_terminal() { Format::Table } else { Format::Json };
    let format = format.unwrap_or(usual);
    if !job.needs.phone {
        let of = (format == Format::Delta).then(|| "files".into());
        return print(job.run(context).await?, format, of);
    }
    let (report, name) = phone
        .with(async |driver| {
            let report = job.run(Context { driver: Some(driver.clone()), ..context }).await?;
            Ok((report, phone.name_of(driver)))
        })
        .await?;
    print(report, format, Some(name))
}

/// Prints the report. Its screen is kept as the last one shown `of` that phone.
fn print(mut report: Report, format: Format, of: Option<String>) -> Result<()> {
    if let Some(seen) = &mut report.seen {
        // An input may have been sent by now, and its report matters more than the next delta.
        if let Some(Err(problem)) = of.map(|name| seen.follow_on(&FileStore::in_home()?, &name)) {
            output::progress(&problem.message);
        }
        if format == Format::Table {
            seen.view.fields.get_or_insert(TABLE_FIELDS.into());
        }
    }
    let json = |format| output::result(&output::escaped(&report.render(format)));
    match format {
        Format::Json => json(tapwire_ops::Format::Json),
        Format::Compact => json(tapwire_ops::Format::Compact),
        Format::Delta => json(tapwire_ops::Format::Delta),
        Format::Tsv => output::rows(&report.render(tapwire_ops::Format::Tsv)),
        Format::Table => output::rows(&table::aligned(&report.render(tapwire_ops::Format::Tsv))),
    }?;
    report.negative.map_or(Ok(()), |problem| Err(problem.into()))
}

impl From<tapwire_ops::Error> for Failure {
    fn from(error: tapwire_ops::Error) -> Self {
        match error {
            tapwire_ops::Error::Failed(problem) => problem.into(),
            mistake => Self::new(Exit::Usage, mistake.code(), &mistake, mistake.cure()),
        }
    }
}

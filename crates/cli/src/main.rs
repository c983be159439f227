//! The `tapwire` command. It joins the other crates to a terminal, sockets and files.

mod adb_server;
mod commands;
mod environment;
mod failure;
mod http;
mod model;
mod output;
mod phone;
mod server;
mod store;
mod supervisor;
mod tcp;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{
    commands::{demo_phone, parse, run, serve},
    failure::{Exit, Failure, Result},
};

/// Drive an Android phone with a vision model, from a terminal or a page.
#[derive(Parser)]
#[command(name = "tapwire", bin_name = "tapwire", version)]
struct Cli {
    #[command(flatten)]
    phone: phone::Choice,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Serve(serve::Args),
    Parse(parse::Args),
    DemoPhone(demo_phone::Args),
}

fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => execute(cli),
        Err(help) if !help.use_stderr() => help.exit(),
        Err(mistake) => return failure::report_usage(&mistake),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn execute(Cli { phone, command }: Cli) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| {
        let message = format!("Tapwire could not start: {error}.");
        Failure::new(Exit::Configuration, "cannot_start", message, "Raise the limit on open files.")
    })?;
    let result = tokio::task::LocalSet::new().block_on(&runtime, async {
        match command {
            Command::Run(args) => run::execute(args, &phone).await,
            Command::Serve(args) => serve::execute(args).await,
            Command::Parse(args) => parse::execute(args),
            Command::DemoPhone(args) => demo_phone::execute(args).await,
        }
    });
    // An unanswered prompt or a name lookup may still hold a thread.
    runtime.shutdown_background();
    result
}

//! The command line: which command runs.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::{Parser, Subcommand};

use crate::commands::{self, Answer};

/// Dumps, compares and diagnoses a machine's OpenCL set-up, even when its drivers crash.
#[derive(Parser)]
#[command(name = "clreport", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    collect: commands::collect::Args,
}

#[derive(Subcommand)]
enum Command {
    Collect(commands::collect::Args),
    Watch(commands::watch::Args),
    Replay(commands::replay::Args),
    View(commands::view::Args),
    Convert(commands::convert::Args),
    Diff(commands::diff::Args),
    Doctor(commands::doctor::Args),
    Check(commands::check::Args),
    Explain(commands::explain::Args),
    Inspect(commands::inspect::Args),
    Clinfo(commands::clinfo::Args),
}

pub fn run() -> anyhow::Result<Answer> {
    let cli = Cli::parse_from(arguments());
    match cli.command.unwrap_or(Command::Collect(cli.collect)) {
        Command::Collect(args) => commands::collect::run(args),
        Command::Watch(args) => commands::watch::run(args),
        Command::Replay(args) => commands::replay::run(args),
        Command::View(args) => commands::view::run(args),
        Command::Convert(args) => commands::convert::run(args),
        Command::Diff(args) => commands::diff::run(args),
        Command::Doctor(args) => commands::doctor::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Inspect(args) => commands::inspect::run(args),
        Command::Clinfo(args) => commands::clinfo::run(args),
    }
}

/// Under a name such as `clinfo`, `clinfo.exe` or `clinfo-raw`, the arguments are all the `clinfo` command's.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = env::args_os().collect();
    let name = arguments.first().and_then(|program| Path::new(program).file_name());
    if name.is_some_and(|name| name.to_string_lossy().to_lowercase().contains("clinfo")) {
        arguments.splice(..1, ["clreport".into(), "clinfo".into()]);
    }
    // clinfo warns of an argument that it does not know and goes on, which clap cannot.
    if arguments.get(1).is_some_and(|command| command == "clinfo") {
        let rest = arguments.split_off(2);
        arguments.extend(commands::clinfo::known_arguments(rest));
    }
    arguments
}

//! The `clreport` command.

mod binary;
mod cli;
mod collect;
mod commands;
mod dump;
mod host;
mod input;
mod manual;
mod output;
mod profiles;
mod self_tests;
mod system;
mod watch;

use std::path::Path;
use std::process::ExitCode;
use std::{env, io};

use clap::CommandFactory;
use commands::Answer;

fn main() -> ExitCode {
    let was_double_clicked = env::args_os().len() == 1 && system::owns_its_window();
    let status = match run() {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        // On Windows it may not fit an `ExitCode`.
        Ok(Answer::Status(status)) => system::signals::exit(status),
        Err(error) => {
            output::complain(&anyhow::Error::msg(dump::with_short_home(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    };
    if was_double_clicked && io::IsTerminal::is_terminal(&io::stdin()) {
        output::remark("\nPress Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
    status
}

fn run() -> anyhow::Result<Answer> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match arguments.as_slice() {
        [first, ..] if first == collect::WORKER_ARGUMENT => collect::serve()?,
        [first, folder] if first == manual::MANUAL_ARGUMENT => manual::write(&cli::Cli::command(), Path::new(folder))?,
        _ => return cli::run(),
    }
    Ok(Answer::Yes)
}

//! The `clreport` command.

mod cli;
mod collect;
mod commands;
mod host;
mod input;
mod output;

use std::process::ExitCode;

use commands::Answer;

fn main() -> ExitCode {
    match cli::run() {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            output::complain(&error);
            ExitCode::from(2)
        }
    }
}

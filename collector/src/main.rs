//! The `clreport` command.

mod cli;
mod collect;
mod commands;
mod host;
mod input;
#[cfg(test)]
mod manual;
mod output;

use std::process::ExitCode;
use std::{env, io};

use commands::Answer;

fn main() -> ExitCode {
    let is_worker = env::args_os().nth(1).is_some_and(|argument| argument == collect::WORKER_ARGUMENT);
    let was_double_clicked = env::args_os().len() == 1 && collect::owns_its_window();
    let status = match if is_worker { collect::serve().map(|()| Answer::Yes) } else { cli::run() } {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            output::complain(&error);
            ExitCode::from(2)
        }
    };
    if was_double_clicked && io::IsTerminal::is_terminal(&io::stdin()) {
        output::remark("\nPress Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
    status
}

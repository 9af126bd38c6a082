//! The project's own commands, run as `cargo xtask`.

mod page;
mod shell;
mod tools;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Builds the viewer: a static site in target/site, and one file in collector/viewer.html
    Page,
}

fn main() -> anyhow::Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Page => page::build(),
    }
}

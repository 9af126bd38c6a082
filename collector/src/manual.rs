//! Writes the manual pages and shell completions from the command line's definition, for the release archive.

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;

/// `cargo xtask dist` passes this, and then the archive's `share` folder. It is no public command.
pub const MANUAL_ARGUMENT: &str = "__manual";

const PAGES: &str = "man/man1";
const COMPLETIONS: [(Shell, &str); 4] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Zsh, "zsh/site-functions"),
    (Shell::Fish, "fish/vendor_completions.d"),
    (Shell::PowerShell, "powershell"),
];

pub fn write(share: &Path) -> Result<()> {
    fs::create_dir_all(share.join(PAGES))?;
    clap_mangen::generate_to(Cli::command(), share.join(PAGES))?;
    for (shell, folder) in COMPLETIONS {
        fs::create_dir_all(share.join(folder))?;
        clap_complete::generate_to(shell, &mut Cli::command(), "clreport", share.join(folder))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_a_page_and_completions() {
        let share = tempfile::tempdir().unwrap();
        write(share.path()).unwrap();
        let scripts = COMPLETIONS.map(|(_, folder)| {
            let script = fs::read_dir(share.path().join(folder)).unwrap().next().unwrap().unwrap();
            fs::read_to_string(script.path()).unwrap()
        });

        for command in Cli::command().get_subcommands().filter(|command| !command.is_hide_set()) {
            let name = command.get_name();
            assert!(command.get_about().is_some(), "{name} has no description");
            assert!(share.path().join(PAGES).join(format!("clreport-{name}.1")).is_file(), "{name} has no page");
            assert!(scripts.iter().all(|script| script.contains(name)), "{name} is not completed");
        }
    }
}

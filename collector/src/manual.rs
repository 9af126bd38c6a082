//! Writes the manual pages and shell completions from the command line's definition.
//!
//! It is a test so that the generators stay out of the binary. `cargo xtask dist` runs it with
//! `CLREPORT_SHARE_DIR` naming the archive's `share` folder.

use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;

const COMPLETIONS: [(Shell, &str); 4] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Zsh, "zsh/site-functions"),
    (Shell::Fish, "fish/vendor_completions.d"),
    (Shell::PowerShell, "powershell"),
];

fn create(share: &Path, folder: &str) -> PathBuf {
    let folder = share.join(folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn every_command_has_a_page_and_completions() {
    let scratch = tempfile::tempdir().unwrap();
    let share = env::var_os("CLREPORT_SHARE_DIR").map_or(scratch.path().into(), PathBuf::from);
    let pages = create(&share, "man/man1");
    clap_mangen::generate_to(Cli::command(), &pages).unwrap();
    let scripts = COMPLETIONS.map(|(shell, folder)| {
        let path = clap_complete::generate_to(shell, &mut Cli::command(), "clreport", create(&share, folder));
        fs::read_to_string(path.unwrap()).unwrap()
    });

    for command in Cli::command().get_subcommands().filter(|command| !command.is_hide_set()) {
        let name = command.get_name();
        assert!(command.get_about().is_some(), "{name} has no description");
        assert!(pages.join(format!("clreport-{name}.1")).is_file(), "{name} has no page");
        assert!(scripts.iter().all(|script| script.contains(name)), "{name} is not completed");
    }
}

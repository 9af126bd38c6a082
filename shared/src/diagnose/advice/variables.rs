//! How to set and unset an environment variable.
//!
//! Sources: systemd.exec(5) and flatpak-override(1).

use crate::diagnose::case::Case;
use crate::diagnose::wording::shell;
use crate::report::{Enclosure, System};

/// Such as "run `export A=b` (…)", with how long it lasts.
pub fn set_variable(case: &Case, name: &str, value: &str) -> String {
    let value = shell(value);
    if case.runs_on(System::Windows) {
        return format!(
            "run `set {name}={value}` in a Command Prompt and start the program there (closing it undoes that)"
        );
    }
    if case.inside(Enclosure::Service) {
        return format!(
            "add `Environment={name}={value}` to the service with `systemctl edit` (removing the line undoes it)"
        );
    }
    let to_keep = if case.inside(Enclosure::Container) {
        "pass it to the container with `-e`"
    } else if case.inside(Enclosure::Flatpak) {
        "give it to `flatpak override --user --env`"
    } else if case.runs_on(System::Macos) {
        "add it to `~/.zprofile`"
    } else {
        "add it to `~/.profile`"
    };
    format!("run `export {name}={value}` (closing the terminal undoes it; to keep it, {to_keep})")
}

/// The command alone, between backticks. It lasts as long as the terminal.
pub fn unset_variable(case: &Case, name: &str) -> String {
    let name = shell(name);
    if case.runs_on(System::Windows) { format!("`set {name}=`") } else { format!("`unset {name}`") }
}

//! How to set and unset an environment variable.

use crate::diagnose::case::Case;
use crate::report::{Enclosure, System};

/// Such as "run `export A=b`". The value must be safe in a shell.
pub fn set_variable(case: &Case, name: &str, value: &str) -> String {
    if case.inside(Enclosure::Service) {
        format!("add `Environment={name}={value}` to the service with `systemctl edit`")
    } else {
        format!("run `export {name}={value}` (keep it in `~/.profile`)")
    }
}

pub fn unset_variable(case: &Case, name: &str) -> String {
    if case.runs_on(System::Windows) { format!("`set {name}=`") } else { format!("`unset {name}`") }
}

//! How to add, correct and switch off the entries that register drivers.

use super::packages::{Package, package};
use crate::diagnose::case::Case;
use crate::diagnose::wording::{code, file_name, shell};
use crate::identity::DriverFamily;
use crate::report::{Driver, Registration};

/// Completes "to do without it, …". It renames a file rather than deleting it, and only an `.icd` file.
pub fn switch_off(case: &Case, driver: &Driver) -> String {
    let (entry, library) = (&driver.entry, code(&driver.library));
    match driver.registered_by {
        Registration::IcdFile if entry.ends_with(".icd") => {
            format!("run `{}mv {} {}`", sudo_for(case, entry), shell(entry), shell(&format!("{entry}.off")))
        }
        Registration::Registry => format!("delete the value {library} under the registry key {}", code(entry)),
        Registration::DisplayAdapter => "disable that display adapter in Device Manager".into(),
        _ => format!("take {library} out of {}", code(entry)),
    }
}

fn sudo_for(case: &Case, path: &str) -> &'static str {
    if path.starts_with('~') { "" } else { case.sudo() }
}

/// How to register libraries so that every loader finds them.
pub fn register(case: &Case, libraries: &[&str]) -> String {
    let sudo = case.sudo();
    let mut commands = Vec::new();
    if case.system_entries().next().is_none() {
        commands.push(format!("{sudo}mkdir -p /etc/OpenCL/vendors"));
    }
    for library in libraries {
        let name: String = match DriverFamily::of_library(library) {
            Some(DriverFamily::Maker(vendor)) => vendor.name().into(),
            _ => file_name(library).trim_start_matches("lib").chars().take_while(char::is_ascii_alphanumeric).collect(),
        };
        let file = format!("/etc/OpenCL/vendors/{}.icd", name.to_ascii_lowercase());
        commands.push(format!("echo {} | {sudo}tee {file}", shell(library)));
    }
    format!(
        "Register {} for every loader: `{}`.",
        if libraries.len() == 1 { "it" } else { "them" },
        commands.join(" && ")
    )
}

pub fn rewrite(case: &Case, driver: &Driver, library: &str) -> Option<String> {
    let Driver { entry, .. } = driver;
    entry
        .ends_with(".icd")
        .then(|| format!("`echo {} | {}tee {}`", shell(library), sudo_for(case, entry), shell(entry)))
}

pub fn reinstall(case: &Case, driver: &Driver) -> String {
    let software = case.family_of(driver).and_then(Package::of).map(|wanted| package(case, wanted));
    format!(
        "Reinstall {}. If it is a leftover, {}.",
        software.as_deref().unwrap_or("that driver"),
        switch_off(case, driver)
    )
}

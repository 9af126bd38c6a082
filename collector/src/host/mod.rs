//! Gathers evidence about this machine. It loads no driver, opens no device and changes nothing.

mod enclosures;
mod gpus;
mod libraries;
mod machine;
mod nodes;
mod release;
mod search;
#[cfg(test)]
mod tests;
mod variables;
mod windows;

use shared::report::{Host, System};

pub use libraries::inspect_loader;
use machine::Machine;
pub use search::find_library;
pub use variables::mask_device_ids;

pub fn gather() -> Host {
    let mut host = describe(&Machine::this());
    release::ask_system(&mut host);
    host
}

/// All that files and variables tell.
fn describe(machine: &Machine) -> Host {
    let search = search::Search::new(machine);
    let mut host = Host {
        system: Some(machine.system.clone()),
        architecture: Some(std::env::consts::ARCH.into()),
        inside: Some(enclosures::detect(machine)),
        variables: Some(variables::relevant(machine)),
        loaders: Some(libraries::loaders(machine, &search)),
        layers: Some(libraries::layers(machine)),
        ..Host::default()
    };
    if machine.system != System::Windows {
        host.system_entries = Some(libraries::system_entries(machine));
        host.unwritable_cache = nodes::unwritable_cache(machine);
    }
    if matches!(machine.system, System::Linux | System::Android) {
        host.gpus = gpus::on_pci_bus(machine);
        host.modules = gpus::modules(machine);
        host.nodes = Some(nodes::list(machine));
    }
    if machine.system == System::Linux {
        (host.os, host.distribution) = release::distribution(machine);
        host.unversioned_loader = Some(search.first("libOpenCL.so").is_some());
        host.driver_libraries = Some(libraries::drivers(machine, &search));
    }
    host
}

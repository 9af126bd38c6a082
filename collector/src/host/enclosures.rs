//! What this process runs inside: each has its own libraries, devices or environment.

use shared::report::Enclosure;

use super::machine::Machine;

pub fn detect(machine: &Machine) -> Vec<Enclosure> {
    let mentions = |path, word| machine.text(path).is_some_and(|text| text.to_lowercase().contains(word));
    let is_set = |name| machine.variable(name).is_some();
    let flatpak = machine.exists("/.flatpak-info");
    let signs = [
        (Enclosure::Container, !flatpak && in_container(machine)),
        (Enclosure::Flatpak, flatpak),
        // A terminal that is itself a snap passes its variables on, but not its root file system.
        (Enclosure::Snap, is_set("SNAP") && mentions("/etc/os-release", "ubuntu-core")),
        (Enclosure::Wsl, machine.exists("/dev/dxg") || mentions("/proc/sys/kernel/osrelease", "microsoft")),
        (Enclosure::Conda, is_set("CONDA_PREFIX")),
        (Enclosure::Termux, is_set("TERMUX_VERSION")),
        (Enclosure::Service, in_service(machine)),
    ];
    signs.into_iter().filter_map(|(enclosure, seen)| seen.then_some(enclosure)).collect()
}

fn in_container(machine: &Machine) -> bool {
    let markers = ["/.dockerenv", "/run/.containerenv", "/.singularity.d"];
    // systemd counts WSL among containers.
    let manager = machine.text("/run/systemd/container").filter(|manager| manager != "wsl");
    markers.into_iter().any(|path| machine.exists(path))
        || manager.is_some()
        || ["container", "KUBERNETES_SERVICE_HOST"].into_iter().any(|name| machine.variable(name).is_some())
}

fn in_service(machine: &Machine) -> bool {
    let groups = machine.text("/proc/self/cgroup").unwrap_or_default();
    let is_service = |group: &str| group.contains(":/system.slice/") && group.ends_with(".service");
    groups.lines().any(is_service) && machine.variable("INVOCATION_ID").is_some()
}

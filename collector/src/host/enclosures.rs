//! What this process runs inside: each has its own libraries, devices or environment.

use shared::report::Enclosure;

use super::reader::HostReader;

pub fn detect(reader: &HostReader) -> Vec<Enclosure> {
    let mentions = |path, word| reader.text(path).is_some_and(|text| text.to_lowercase().contains(word));
    let is_set = |name| reader.variable(name).is_some();
    let flatpak = reader.exists("/.flatpak-info");
    let signs = [
        (Enclosure::Container, !flatpak && in_container(reader)),
        (Enclosure::Flatpak, flatpak),
        // A terminal that is itself a snap passes its variables on, but not its root file system.
        (Enclosure::Snap, is_set("SNAP") && mentions("/etc/os-release", "ubuntu-core")),
        (Enclosure::Wsl, reader.exists("/dev/dxg") || mentions("/proc/sys/kernel/osrelease", "microsoft")),
        (Enclosure::Conda, is_set("CONDA_PREFIX")),
        (Enclosure::Termux, is_set("TERMUX_VERSION")),
        (Enclosure::Service, in_service(reader)),
    ];
    signs.into_iter().filter_map(|(enclosure, seen)| seen.then_some(enclosure)).collect()
}

fn in_container(reader: &HostReader) -> bool {
    let markers = ["/.dockerenv", "/run/.containerenv", "/.singularity.d"];
    // systemd counts WSL among containers.
    let manager = reader.text("/run/systemd/container").filter(|manager| manager != "wsl");
    markers.into_iter().any(|path| reader.exists(path))
        || manager.is_some()
        || ["container", "KUBERNETES_SERVICE_HOST"].into_iter().any(|name| reader.variable(name).is_some())
}

fn in_service(reader: &HostReader) -> bool {
    let groups = reader.text("/proc/self/cgroup").unwrap_or_default();
    let is_service = |group: &str| group.contains(":/system.slice/") && group.ends_with(".service");
    groups.lines().any(is_service) && reader.variable("INVOCATION_ID").is_some()
}

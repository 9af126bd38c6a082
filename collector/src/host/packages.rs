//! The versions of the installed loaders and drivers, from the package manager's records.
//!
//! A driver that lists no device cannot be asked for its version.

use std::collections::BTreeMap;
use std::io::Read;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::reader::HostReader;

/// Each package's name, with its version.
type Versions = BTreeMap<String, String>;

/// As the distributions and the GPU makers name them.
const PACKAGES: &[&str] = &[
    // Loaders.
    "OpenCL-ICD-Loader",
    "libOpenCL1",
    "ocl-icd",
    "ocl-icd-libopencl1",
    "opencl-icd-loader",
    // NVIDIA.
    "nvidia-drivers",
    "nvidia-opencl-icd",
    "opencl-nvidia",
    "xorg-x11-drv-nvidia-cuda",
    // AMD.
    "rocm-opencl",
    "rocm-opencl-icd",
    "rocm-opencl-runtime",
    // Intel.
    "beignet-opencl-icd",
    "intel-compute-runtime",
    "intel-opencl",
    "intel-opencl-icd",
    "intel-opencl-icd-legacy1",
    // Mesa.
    "Mesa-libRusticlOpenCL",
    "mesa-libOpenCL",
    "mesa-opencl-icd",
    "mesa-rusticl",
    "opencl-mesa",
    // PoCL.
    "pocl",
    "pocl-opencl-icd",
];

/// Ubuntu ends this name with the driver's branch.
const UBUNTU_NVIDIA: &str = "libnvidia-compute-";
const MAX_DATABASE_BYTES: u64 = 64 << 20;
/// rpm waits for as long as another program has its database locked.
const RPM_TIMEOUT: Duration = Duration::from_secs(2);

/// `None` when no package manager's records can be read.
pub fn installed(reader: &HostReader) -> Option<Versions> {
    for read_records in [from_dpkg, from_pacman, from_apk, from_portage, from_rpm] {
        if let Some(versions) = read_records(reader) {
            return Some(versions);
        }
    }
    None
}

fn add_if_relevant(versions: &mut Versions, name: &str, version: &str) {
    if PACKAGES.contains(&name) || name.starts_with(UBUNTU_NVIDIA) {
        versions.insert(name.into(), version.into());
    }
}

/// `None` for an empty file, which is what a foreign package manager leaves when it is installed as a tool.
fn database(reader: &HostReader, path: &str) -> Option<String> {
    let bytes = reader.start_of(path, MAX_DATABASE_BYTES)?;
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

fn field<'a>(record: &'a str, label: &str) -> Option<&'a str> {
    record.lines().find_map(|line| line.strip_prefix(label))
}

fn from_dpkg(reader: &HostReader) -> Option<Versions> {
    let mut versions = Versions::new();
    for record in database(reader, "/var/lib/dpkg/status")?.split("\n\n") {
        // A removed package stays on record while its settings do.
        let is_installed = field(record, "Status: ").is_some_and(|status| status.ends_with(" installed"));
        if is_installed && let (Some(name), Some(version)) = (field(record, "Package: "), field(record, "Version: ")) {
            add_if_relevant(&mut versions, name, version);
        }
    }
    Some(versions)
}

fn from_apk(reader: &HostReader) -> Option<Versions> {
    let mut versions = Versions::new();
    for record in database(reader, "/lib/apk/db/installed")?.split("\n\n") {
        if let (Some(name), Some(version)) = (field(record, "P:"), field(record, "V:")) {
            add_if_relevant(&mut versions, name, version);
        }
    }
    Some(versions)
}

fn from_pacman(reader: &HostReader) -> Option<Versions> {
    from_folder_names(reader, &["/var/lib/pacman/local"])
}

fn from_portage(reader: &HostReader) -> Option<Versions> {
    from_folder_names(reader, &["/var/db/pkg/dev-libs", "/var/db/pkg/x11-drivers"])
}

/// Each installed package has a folder such as `ocl-icd-2.3.3-1`.
fn from_folder_names(reader: &HostReader, directories: &[&str]) -> Option<Versions> {
    let folders: Vec<_> = directories.iter().filter_map(|directory| reader.names(directory)).flatten().collect();
    let mut versions = Versions::new();
    for folder in &folders {
        let starts_version = |&at: &usize| folder[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        if let Some(dash) = folder.match_indices('-').map(|(at, _)| at).find(starts_version) {
            add_if_relevant(&mut versions, &folder[..dash], &folder[dash + 1..]);
        }
    }
    (!folders.is_empty()).then_some(versions)
}

/// rpm's database has no stable format, so rpm itself is asked.
fn from_rpm(reader: &HostReader) -> Option<Versions> {
    let mut rpm = Command::new(reader.locate("/usr/bin/rpm"))
        .args(["--query", "--queryformat", "%{NAME}=%{VERSION}-%{RELEASE}\n"])
        .args(PACKAGES)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let start = Instant::now();
    while rpm.try_wait().ok()?.is_none() {
        if start.elapsed() > RPM_TIMEOUT {
            rpm.kill().ok()?;
            return None;
        }
        thread::sleep(Duration::from_millis(2));
    }
    let mut answer = String::new();
    rpm.stdout?.read_to_string(&mut answer).ok()?;
    let mut versions = Versions::new();
    for (name, version) in answer.lines().filter_map(|line| line.split_once('=')) {
        add_if_relevant(&mut versions, name, version);
    }
    Some(versions)
}

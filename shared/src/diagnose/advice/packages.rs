//! The packages that hold loaders and drivers, and the command that installs each.

use crate::diagnose::case::Case;
use crate::identity::{DriverFamily, Vendor};

#[derive(Clone, Copy, PartialEq)]
pub enum Package {
    Loader,
    /// The unversioned `libOpenCL.so`.
    Development,
    Nvidia,
    Rocm,
    Intel,
    Rusticl,
    Pocl,
}

/// A distribution, with those that derive from it.
#[derive(Clone, Copy, PartialEq)]
enum Distribution {
    Debian,
    Fedora,
    Arch,
    Suse,
    Alpine,
    Gentoo,
}

impl Package {
    pub fn of(family: DriverFamily) -> Option<Self> {
        match family {
            DriverFamily::Maker(Vendor::Nvidia) => Some(Self::Nvidia),
            DriverFamily::Maker(Vendor::Amd) => Some(Self::Rocm),
            DriverFamily::Maker(Vendor::Intel) => Some(Self::Intel),
            DriverFamily::Rusticl | DriverFamily::Clover => Some(Self::Rusticl),
            DriverFamily::Pocl => Some(Self::Pocl),
            DriverFamily::Beignet | DriverFamily::On12 => None,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Loader => "an OpenCL loader",
            Self::Development => "the loader's development package",
            Self::Nvidia => "NVIDIA's OpenCL driver",
            Self::Rocm => "AMD's OpenCL runtime",
            Self::Intel => "Intel's compute runtime",
            Self::Rusticl => "Mesa's OpenCL drivers",
            Self::Pocl => "PoCL",
        }
    }

    /// Its name in each distribution that has it.
    fn names(self) -> &'static [(Distribution, &'static str)] {
        use Distribution::{Alpine, Arch, Debian, Fedora, Gentoo, Suse};
        match self {
            Self::Loader => &[
                (Debian, "ocl-icd-libopencl1"),
                (Fedora, "ocl-icd"),
                (Arch, "ocl-icd"),
                (Suse, "libOpenCL1"),
                (Alpine, "opencl-icd-loader"),
                (Gentoo, "dev-libs/opencl-icd-loader"),
            ],
            Self::Development => &[
                (Debian, "ocl-icd-opencl-dev"),
                (Fedora, "ocl-icd-devel"),
                (Arch, "ocl-icd"),
                (Suse, "ocl-icd-devel"),
                (Alpine, "opencl-icd-loader-dev"),
                (Gentoo, "dev-libs/opencl-icd-loader"),
            ],
            Self::Nvidia => &[
                (Debian, "nvidia-opencl-icd"),
                (Fedora, "xorg-x11-drv-nvidia-cuda"),
                (Arch, "opencl-nvidia"),
                (Suse, "nvidia-compute-G06"),
                (Gentoo, "x11-drivers/nvidia-drivers"),
            ],
            Self::Rocm => &[
                (Debian, "rocm-opencl-icd"),
                (Fedora, "rocm-opencl"),
                (Arch, "rocm-opencl-runtime"),
                (Gentoo, "dev-libs/rocm-opencl-runtime"),
            ],
            Self::Intel => &[
                (Debian, "intel-opencl-icd"),
                (Fedora, "intel-opencl"),
                (Arch, "intel-compute-runtime"),
                (Suse, "intel-opencl"),
                (Gentoo, "dev-libs/intel-compute-runtime"),
            ],
            Self::Rusticl => &[
                (Debian, "mesa-opencl-icd"),
                (Fedora, "mesa-libOpenCL"),
                (Arch, "opencl-mesa"),
                (Suse, "Mesa-libRusticlOpenCL"),
                (Alpine, "mesa-rusticl"),
            ],
            Self::Pocl => &[
                (Debian, "pocl-opencl-icd"),
                (Fedora, "pocl"),
                (Arch, "pocl"),
                (Suse, "pocl"),
                (Alpine, "pocl"),
                (Gentoo, "dev-libs/pocl"),
            ],
        }
    }
}

impl Distribution {
    /// By an id of `os-release`.
    fn of_id(id: &str) -> Option<Self> {
        match id {
            "debian" | "ubuntu" => Some(Self::Debian),
            "fedora" | "rhel" => Some(Self::Fedora),
            "arch" => Some(Self::Arch),
            "suse" | "opensuse" => Some(Self::Suse),
            "alpine" => Some(Self::Alpine),
            "gentoo" => Some(Self::Gentoo),
            _ => None,
        }
    }

    fn installer(self) -> &'static str {
        match self {
            Self::Debian => "apt install",
            Self::Fedora => "dnf install",
            Self::Arch => "pacman -S",
            Self::Suse => "zypper install",
            Self::Alpine => "apk add",
            Self::Gentoo => "emerge",
        }
    }
}

fn distribution(case: &Case) -> Option<Distribution> {
    case.host.distribution.iter().find_map(|id| Distribution::of_id(id))
}

pub fn has_deb_packages(case: &Case) -> bool {
    distribution(case) == Some(Distribution::Debian)
}

fn is_ubuntu(case: &Case) -> bool {
    case.host.distribution.iter().any(|id| id == "ubuntu")
}

/// The number in a name such as `Debian GNU/Linux 13 (trixie)`.
pub fn debian_release(case: &Case) -> Option<u32> {
    let rest = case.host.os.as_deref()?.strip_prefix("Debian GNU/Linux ")?;
    rest.split(' ').next()?.parse().ok()
}

/// Completes "install …": such as "PoCL (`sudo apt install pocl-opencl-icd`)".
pub fn package(case: &Case, package: Package) -> String {
    let title = package.title();
    if let Some(source) = source_outside_debian(case, package) {
        return format!("{title} from {source} (this release of Debian has no package)");
    }
    let Some(command) = install_command(case, package) else { return title.into() };
    let sudo = case.sudo();
    match extra_repository(case, package) {
        Some(repository) => format!("{title} (`{sudo}{command}`, from {repository})"),
        None => format!("{title} (`{sudo}{command}`)"),
    }
}

/// Sources: Debian 12's package lists; jellyfin/jellyfin.org#1593 for Debian 13.
fn source_outside_debian(case: &Case, package: Package) -> Option<&'static str> {
    match (package, debian_release(case)?) {
        (Package::Intel, 13) => Some("the releases at `github.com/intel/compute-runtime`"),
        (Package::Rocm, ..=12) => Some("AMD's own ROCm repository"),
        _ => None,
    }
}

/// Where the package is, when a fresh system does not look there.
fn extra_repository(case: &Case, package: Package) -> Option<&'static str> {
    match (package, distribution(case)?) {
        (Package::Nvidia, Distribution::Debian) if !is_ubuntu(case) => Some("Debian's non-free component"),
        (Package::Nvidia, Distribution::Fedora) => Some("RPM Fusion's nonfree repository"),
        (Package::Nvidia, Distribution::Suse) => Some("NVIDIA's repository for openSUSE"),
        _ => None,
    }
}

fn install_command(case: &Case, package: Package) -> Option<String> {
    // Ubuntu names the package after the driver's branch.
    if package == Package::Nvidia && is_ubuntu(case) {
        return Some(match nvidia_branch(case) {
            Some(branch) => format!("apt install libnvidia-compute-{branch}"),
            None => "ubuntu-drivers install".into(),
        });
    }
    let distribution = distribution(case)?;
    let (_, name) = package.names().iter().find(|(listed, _)| *listed == distribution)?;
    Some(format!("{} {name}", distribution.installer()))
}

/// The first number of the kernel module's version.
fn nvidia_branch(case: &Case) -> Option<u16> {
    case.nvidia_module()?.split('.').next()?.parse().ok()
}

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

/// Completes "install …": such as "PoCL (`sudo apt install pocl-opencl-icd`)".
pub fn package(case: &Case, package: Package) -> String {
    match install_command(case, package) {
        Some(command) => format!("{} (`{}{command}`)", package.title(), case.sudo()),
        None => package.title().into(),
    }
}

fn install_command(case: &Case, package: Package) -> Option<String> {
    let ids = &case.host.distribution;
    // Ubuntu names the package after the driver's branch.
    if package == Package::Nvidia && ids.iter().any(|id| id == "ubuntu") {
        let branch = case.nvidia_module().and_then(|version| version.split('.').next()?.parse::<u16>().ok());
        return Some(match branch {
            Some(branch) => format!("apt install libnvidia-compute-{branch}"),
            None => "ubuntu-drivers install".into(),
        });
    }
    let distribution = ids.iter().find_map(|id| Distribution::of_id(id))?;
    let (_, name) = package.names().iter().find(|(listed, _)| *listed == distribution)?;
    Some(format!("{} {name}", distribution.installer()))
}

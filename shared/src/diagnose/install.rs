//! How to install a loader or a driver on the machine that a report describes.

use super::case::Case;
use crate::identity::{Family, Vendor};
use crate::report::{Enclosure, System};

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

/// Distribution ids, their command, and their name for each [`Package`] in its order; `-` where there is none.
const DISTRIBUTIONS: [(&[&str], &str, &str); 6] = [
    (
        &["debian", "ubuntu"],
        "apt install",
        "ocl-icd-libopencl1 ocl-icd-opencl-dev nvidia-opencl-icd rocm-opencl-icd intel-opencl-icd mesa-opencl-icd \
         pocl-opencl-icd",
    ),
    (
        &["fedora", "rhel"],
        "dnf install",
        "ocl-icd ocl-icd-devel xorg-x11-drv-nvidia-cuda rocm-opencl intel-opencl mesa-libOpenCL pocl",
    ),
    (
        &["arch"],
        "pacman -S",
        "ocl-icd ocl-icd opencl-nvidia rocm-opencl-runtime intel-compute-runtime opencl-mesa pocl",
    ),
    (
        &["suse", "opensuse"],
        "zypper install",
        "libOpenCL1 ocl-icd-devel nvidia-compute-G06 - intel-opencl Mesa-libRusticlOpenCL pocl",
    ),
    (&["alpine"], "apk add", "opencl-icd-loader opencl-icd-loader-dev - - - mesa-rusticl pocl"),
    (
        &["gentoo"],
        "emerge",
        "dev-libs/opencl-icd-loader dev-libs/opencl-icd-loader x11-drivers/nvidia-drivers dev-libs/rocm-opencl-runtime \
         dev-libs/intel-compute-runtime - dev-libs/pocl",
    ),
];

impl Package {
    pub fn of(family: Family) -> Option<Self> {
        match family {
            Family::Maker(Vendor::Nvidia) => Some(Self::Nvidia),
            Family::Maker(Vendor::Amd) => Some(Self::Rocm),
            Family::Maker(Vendor::Intel) => Some(Self::Intel),
            Family::Rusticl | Family::Clover => Some(Self::Rusticl),
            Family::Pocl => Some(Self::Pocl),
            Family::Beignet | Family::On12 => None,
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
}

impl Case<'_> {
    /// Completes "install …": such as "PoCL (`sudo apt install pocl-opencl-icd`)".
    pub fn package(&self, package: Package) -> String {
        match self.install_command(package) {
            Some(command) => format!("{} (`{}{command}`)", package.title(), self.sudo()),
            None => package.title().into(),
        }
    }

    fn install_command(&self, package: Package) -> Option<String> {
        let is_among = |ids: &[&str]| self.host.distribution.iter().any(|id| ids.contains(&id.as_str()));
        // Ubuntu names the package after the driver's branch.
        if package == Package::Nvidia && is_among(&["ubuntu"]) {
            let branch = self.nvidia_module().and_then(|version| version.split('.').next()?.parse::<u16>().ok());
            return Some(
                branch.map_or("ubuntu-drivers install".into(), |branch| {
                    format!("apt install libnvidia-compute-{branch}")
                }),
            );
        }
        let (_, command, names) = DISTRIBUTIONS.iter().find(|row| is_among(row.0))?;
        let name = names.split(' ').nth(package as usize).filter(|&name| name != "-")?;
        Some(format!("{command} {name}"))
    }

    /// The version of NVIDIA's kernel module, when it is loaded.
    pub fn nvidia_module(&self) -> Option<&str> {
        self.host.modules.as_ref()?.get("nvidia").map(String::as_str)
    }

    pub fn has_pre_vega_gpu(&self) -> bool {
        self.gpus(Vendor::Amd).filter_map(|gpu| gpu.ids()).any(|(_, device)| {
            matches!(device, 0x1304..=0x131D | 0x6600..=0x666F | 0x6700..=0x685F | 0x6880..=0x699F | 0x6FDF)
                || matches!(device, 0x7300..=0x730F | 0x9800..=0x99FF)
        })
    }

    /// Broadwell (Gen8) to Ice Lake and Jasper Lake (Gen11).
    pub fn has_legacy_intel_gpu(&self) -> bool {
        let is_legacy = |[series, model]: [u8; 2]| {
            matches!(series, 0x0A | 0x16 | 0x19 | 0x1A | 0x22 | 0x31 | 0x3E | 0x45 | 0x4E | 0x59 | 0x5A | 0x87 | 0x8A)
                || series == 0x9B
                || [series, model] == [0x98, 0x40]
        };
        self.gpus(Vendor::Intel).filter_map(|gpu| gpu.ids()).any(|(_, device)| is_legacy(device.to_be_bytes()))
    }

    /// How to get a driver for a maker's GPU.
    pub fn driver_advice(&self, vendor: Vendor) -> String {
        if self.runs_on(System::Windows) {
            return format!("Install the graphics driver from {}'s own site: it includes OpenCL.", vendor.name());
        }
        match vendor {
            Vendor::Nvidia if self.inside(Enclosure::Container) => "The driver has to come from the host: start the \
                container with `--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility`."
                .into(),
            Vendor::Nvidia => format!("Install {}.", self.package(Package::Nvidia)),
            Vendor::Amd if self.has_pre_vega_gpu() => format!("Install {}.", self.rusticl_for("radeonsi")),
            Vendor::Amd => format!(
                "Install {}, or where that is not packaged, {}.",
                self.package(Package::Rocm),
                self.rusticl_for("radeonsi")
            ),
            Vendor::Intel if self.has_legacy_intel_gpu() => format!(
                "Install {} if it is release 24.35 or older, and otherwise Intel's `intel-opencl-icd-legacy1` package.",
                self.package(Package::Intel)
            ),
            Vendor::Intel => format!("Install {}.", self.package(Package::Intel)),
        }
    }

    /// Completes "install …".
    pub fn rusticl_for(&self, gallium: &str) -> String {
        format!("{} and {}", self.package(Package::Rusticl), self.set_variable("RUSTICL_ENABLE", gallium))
    }

    /// How to get any driver, when no GPU is known.
    pub fn any_driver_advice(&self) -> String {
        match &self.host.system {
            Some(System::Windows) => "Install the graphics driver from the GPU maker's own site.".into(),
            Some(System::Android) => "In Termux, run `pkg install opencl-vendor-driver`.".into(),
            _ => format!(
                "Install the OpenCL driver for your GPU, or, to run on the processor, {}.",
                self.package(Package::Pocl)
            ),
        }
    }

    /// Such as "run `export A=b`". The value must be safe in a shell.
    pub fn set_variable(&self, name: &str, value: &str) -> String {
        if self.inside(Enclosure::Service) {
            format!("add `Environment={name}={value}` to the service with `systemctl edit`")
        } else {
            format!("run `export {name}={value}` (keep it in `~/.profile`)")
        }
    }

    pub fn unset_variable(&self, name: &str) -> String {
        if self.runs_on(System::Windows) { format!("`set {name}=`") } else { format!("`unset {name}`") }
    }
}

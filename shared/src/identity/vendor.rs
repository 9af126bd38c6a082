//! Who made a GPU, and which well-known driver a library or a platform is.

use crate::catalogue::Key;
use crate::report::{Device, Platform, Subject};

/// The makers of PCI GPUs with OpenCL drivers, the likeliest to be a machine's fastest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vendor {
    Intel,
    Amd,
    Nvidia,
}

impl Vendor {
    pub const ALL: [Self; 3] = [Self::Nvidia, Self::Amd, Self::Intel];

    pub fn name(self) -> &'static str {
        match self {
            Self::Intel => "Intel",
            Self::Amd => "AMD",
            Self::Nvidia => "NVIDIA",
        }
    }

    pub fn of_id(id: u64) -> Option<Self> {
        match id {
            0x8086 => Some(Self::Intel),
            0x1002 => Some(Self::Amd),
            0x10DE => Some(Self::Nvidia),
            _ => None,
        }
    }

    /// `None` for a processor, and for another maker's GPU.
    pub fn of_gpu(platform: &Platform, device: &Device) -> Option<Self> {
        if device.is_gpu() == Some(false) {
            return None;
        }
        let by_text = |key| {
            let text = device.text(key)?;
            let is_amd = ["Advanced Micro", "Radeon", "radeonsi"].iter().any(|word| text.contains(word));
            Self::ALL.into_iter().find(|vendor| text.contains(vendor.name())).or(is_amd.then_some(Self::Amd))
        };
        (device.number(Key::CL_DEVICE_VENDOR_ID).and_then(Self::of_id))
            .or_else(|| by_text(Key::CL_DEVICE_VENDOR))
            .or_else(|| by_text(Key::CL_DEVICE_NAME))
            .or_else(|| DriverFamily::of_platform(platform)?.vendor())
    }
}

/// The maker of a display or compute device, by its PCI vendor id.
pub fn pci_vendor(id: u16) -> Option<&'static str> {
    Some(match id {
        0x102B => "Matrox",
        0x1234 => "QEMU",
        0x1414 => "Microsoft",
        0x15AD => "VMware",
        0x1A03 => "ASPEED",
        0x1AF4 | 0x1B36 => "Red Hat",
        0x1D0F => "Amazon",
        0x80EE => "VirtualBox",
        _ => Vendor::of_id(id.into())?.name(),
    })
}

/// A well-known driver, whatever its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverFamily {
    /// The GPU maker's own.
    Maker(Vendor),
    Beignet,
    Rusticl,
    Clover,
    Pocl,
    /// Microsoft's layer over Direct3D 12.
    On12,
}

/// Each family with words from the names of its libraries, then from those of its platforms.
const FAMILIES: [(DriverFamily, &[&str], &[&str]); 8] = [
    (DriverFamily::Maker(Vendor::Nvidia), &["nvidia-opencl", "nvopencl"], &["NVIDIA"]),
    (DriverFamily::Maker(Vendor::Amd), &["amdocl"], &["AMD Accelerated"]),
    (DriverFamily::Maker(Vendor::Intel), &["igdrcl"], &["OpenCL Graphics", "HD Graphics"]),
    (DriverFamily::Beignet, &["beignet"], &["Intel Gen OCL"]),
    (DriverFamily::Rusticl, &["RusticlOpenCL"], &["rusticl"]),
    (DriverFamily::Clover, &["MesaOpenCL"], &["Clover"]),
    (DriverFamily::Pocl, &["libpocl", "pocl.dll"], &["Portable Computing"]),
    (DriverFamily::On12, &["OpenCLOn12"], &["OpenCLOn12"]),
];

impl DriverFamily {
    pub fn of_library(path: &str) -> Option<Self> {
        FAMILIES.iter().find(|(_, words, _)| words.iter().any(|word| path.contains(word))).map(|row| row.0)
    }

    pub fn of_platform(platform: &Platform) -> Option<Self> {
        let name = platform.name()?;
        FAMILIES.iter().find(|(_, _, words)| words.iter().any(|word| name.contains(word))).map(|row| row.0)
    }

    /// The one maker whose GPUs it drives.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Self::Maker(vendor) => Some(vendor),
            Self::Beignet => Some(Vendor::Intel),
            _ => None,
        }
    }
}

//! What a device is, derived from what its driver reports.

use crate::report::DeviceRef;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// Such as `GCN 1.2`, `RDNA 2` or `Hopper`.
    pub architecture: Option<String>,
    /// Such as `gfx803` or `sm_90`.
    pub target: Option<String>,
    /// The driver stack, with the binary format that it takes.
    pub stack: Option<String>,
}

pub fn identify(_device: DeviceRef) -> Identity {
    Identity::default()
}

/// The maker of a display or compute device, by its PCI vendor id.
pub(crate) fn pci_vendor(id: u16) -> Option<&'static str> {
    Some(match id {
        0x1002 => "AMD",
        0x102B => "Matrox",
        0x10DE => "NVIDIA",
        0x1234 => "QEMU",
        0x1414 => "Microsoft",
        0x15AD => "VMware",
        0x1A03 => "ASPEED",
        0x1AF4 | 0x1B36 => "Red Hat",
        0x1D0F => "Amazon",
        0x8086 => "Intel",
        0x80EE => "VirtualBox",
        _ => return None,
    })
}

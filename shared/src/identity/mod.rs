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

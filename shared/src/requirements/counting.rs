//! Counts a machine's devices, though several drivers may list the same one.

use std::collections::HashMap;

use crate::catalogue::Key;
use crate::report::{DeviceRef, Subject, Value};

/// Without the PCI domain, which AMD's query leaves out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    vendor: Option<u64>,
    bus: u32,
    device: u32,
    function: u32,
}

/// How many separate devices these of one report are. A card that two platforms list at one PCI address counts once.
/// Devices that share an address within a platform, as the tiles of one card do, count each.
pub fn distinct_devices<'a>(devices: impl IntoIterator<Item = DeviceRef<'a>>) -> usize {
    let mut without_address = 0;
    let mut in_slot_by_platform: HashMap<Slot, HashMap<usize, usize>> = HashMap::new();
    for at in devices {
        match slot(at) {
            Some(slot) => *in_slot_by_platform.entry(slot).or_default().entry(at.position.platform).or_default() += 1,
            None => without_address += 1,
        }
    }
    let in_slots: usize = in_slot_by_platform.values().filter_map(|by_platform| by_platform.values().max()).sum();
    without_address + in_slots
}

fn slot(at: DeviceRef) -> Option<Slot> {
    for key in [Key::CL_DEVICE_PCI_BUS_INFO_KHR, Key::CL_DEVICE_TOPOLOGY_AMD] {
        if let Some(Value::Pci(address)) = at.device.properties.get(key) {
            let vendor = at.device.number(Key::CL_DEVICE_VENDOR_ID);
            return Some(Slot { vendor, bus: address.bus, device: address.device, function: address.function });
        }
    }
    None
}

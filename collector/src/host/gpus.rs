//! The GPUs that Linux sees, and its modules for them.

use std::collections::BTreeMap;

use shared::report::Gpu;

use super::machine::Machine;

const BUS: &str = "/sys/bus/pci/devices";
const MODULES: [&str; 8] = ["amdgpu", "fglrx", "i915", "nouveau", "nvidia", "nvidia_uvm", "radeon", "xe"];

pub fn on_pci_bus(machine: &Machine) -> Option<Vec<Gpu>> {
    Some(machine.names(BUS)?.into_iter().filter_map(|address| gpu(machine, address)).collect())
}

/// Reads only attributes that the kernel has cached: `config` would wake a sleeping card.
fn gpu(machine: &Machine, address: String) -> Option<Gpu> {
    let attribute = |name| Some(machine.text(&format!("{BUS}/{address}/{name}"))?.strip_prefix("0x")?.to_owned());
    let class = attribute("class")?;
    // AMD's Instinct cards are "processing accelerators", a class that they share with NPUs.
    let is_gpu = class.starts_with("03") || (class.starts_with("12") && attribute("vendor")? == "1002");
    if !is_gpu {
        return None;
    }
    Some(Gpu {
        id: format!("{}:{}", attribute("vendor")?, attribute("device")?),
        driver: machine.link_name(&format!("{BUS}/{address}/driver")),
        address: Some(address),
        ..Gpu::default()
    })
}

pub fn modules(machine: &Machine) -> Option<BTreeMap<String, String>> {
    let loaded = machine.names("/sys/module").filter(|names| !names.is_empty())?;
    let with_version = |name: String| {
        let version = machine.text(&format!("/sys/module/{name}/version")).unwrap_or_default();
        (name, version)
    };
    Some(loaded.into_iter().filter(|name| MODULES.contains(&name.as_str())).map(with_version).collect())
}

//! The GPUs that Linux sees, and its modules for them.

use std::collections::BTreeMap;

use shared::report::Gpu;

use super::reader::HostReader;

const BUS: &str = "/sys/bus/pci/devices";
const MODULES: [&str; 8] = ["amdgpu", "fglrx", "i915", "nouveau", "nvidia", "nvidia_uvm", "radeon", "xe"];

pub fn on_pci_bus(reader: &HostReader) -> Option<Vec<Gpu>> {
    Some(reader.names(BUS)?.into_iter().filter_map(|address| gpu(reader, address)).collect())
}

/// Reads only attributes that the kernel has cached: `config` would wake a sleeping card.
fn gpu(reader: &HostReader, address: String) -> Option<Gpu> {
    let attribute = |name| Some(reader.text(&format!("{BUS}/{address}/{name}"))?.strip_prefix("0x")?.to_owned());
    let class = attribute("class")?;
    // AMD's Instinct cards are "processing accelerators", a class that they share with NPUs.
    let is_display_or_instinct = class.starts_with("03") || (class.starts_with("12") && attribute("vendor")? == "1002");
    if !is_display_or_instinct {
        return None;
    }
    Some(Gpu {
        id: format!("{}:{}", attribute("vendor")?, attribute("device")?),
        driver: reader.link_name(&format!("{BUS}/{address}/driver")),
        address: Some(address),
        ..Gpu::default()
    })
}

pub fn modules(reader: &HostReader) -> Option<BTreeMap<String, String>> {
    let loaded = reader.names("/sys/module").filter(|names| !names.is_empty())?;
    let with_version = |name: String| {
        let version = reader.text(&format!("/sys/module/{name}/version")).unwrap_or_default();
        (name, version)
    };
    Some(loaded.into_iter().filter(|name| MODULES.contains(&name.as_str())).map(with_version).collect())
}

//! Which of Mesa's drivers serve a machine's GPUs, and which of them rusticl is told to use.

use super::case::{Case, recorded};
use crate::identity::Vendor;

/// Mesa's name for its driver on top of a kernel driver, and the maker of such GPUs.
pub fn gallium(kernel_driver: &str) -> Option<(&'static str, Option<Vendor>)> {
    Some(match kernel_driver {
        "amdgpu" | "radeon" => ("radeonsi", Some(Vendor::Amd)),
        "i915" | "xe" => ("iris", Some(Vendor::Intel)),
        "panfrost" | "panthor" => ("panfrost", None),
        "msm" | "msm_dpu" | "msm_mdp" | "adreno" => ("freedreno", None),
        "v3d" => ("v3d", None),
        "asahi" => ("asahi", None),
        _ => return None,
    })
}

/// Mesa's drivers for the GPUs that no platform lists.
pub fn idle_gallium_drivers(case: &Case) -> Vec<(&'static str, Option<Vendor>)> {
    let on_bus = Vendor::ALL.into_iter().flat_map(|vendor| case.gpus(vendor)).map(|gpu| &gpu.driver);
    let bound = on_bus.chain(recorded(&case.host.nodes).iter().map(|node| &node.driver));
    let mut idle = Vec::new();
    for (name, vendor) in bound.filter_map(|driver| gallium(driver.as_deref()?)) {
        if vendor.map_or(!case.gpu_works, |vendor| case.is_missing(vendor)) && !idle.contains(&(name, vendor)) {
            idle.push((name, vendor));
        }
    }
    idle
}

pub fn is_enabled(case: &Case, gallium: &str) -> bool {
    case.variable("RUSTICL_ENABLE").unwrap_or_default().split(',').any(|entry| entry.split(':').next() == Some(gallium))
}

//! Which driver to install for a GPU.

use super::packages::{Package, package};
use super::variables::set_variable;
use crate::diagnose::case::Case;
use crate::identity::Vendor;
use crate::report::{Enclosure, System};

/// How to get a driver for a maker's GPU.
pub fn driver_advice(case: &Case, vendor: Vendor) -> String {
    if case.runs_on(System::Windows) {
        return format!("Install the graphics driver from {}'s own site: it includes OpenCL.", vendor.name());
    }
    match vendor {
        Vendor::Nvidia if case.inside(Enclosure::Container) => "The driver has to come from the host: start the \
                container with `--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility`."
            .into(),
        Vendor::Nvidia => format!("Install {}.", package(case, Package::Nvidia)),
        Vendor::Amd if case.has_pre_vega_gpu() => format!("Install {}.", rusticl_for(case, "radeonsi")),
        Vendor::Amd => format!(
            "Install {}, or where that is not packaged, {}.",
            package(case, Package::Rocm),
            rusticl_for(case, "radeonsi")
        ),
        Vendor::Intel if case.has_legacy_intel_gpu() => format!(
            "Install {} if it is release 24.35 or older, and otherwise Intel's `intel-opencl-icd-legacy1` package.",
            package(case, Package::Intel)
        ),
        Vendor::Intel => format!("Install {}.", package(case, Package::Intel)),
    }
}

/// Completes "install …".
pub fn rusticl_for(case: &Case, gallium: &str) -> String {
    format!("{} and {}", package(case, Package::Rusticl), set_variable(case, "RUSTICL_ENABLE", gallium))
}

/// How to get any driver, when no GPU is known.
pub fn any_driver_advice(case: &Case) -> String {
    match &case.host.system {
        Some(System::Windows) => "Install the graphics driver from the GPU maker's own site.".into(),
        Some(System::Android) => "In Termux, run `pkg install opencl-vendor-driver`.".into(),
        _ => format!(
            "Install the OpenCL driver for your GPU, or, to run on the processor, {}.",
            package(case, Package::Pocl)
        ),
    }
}

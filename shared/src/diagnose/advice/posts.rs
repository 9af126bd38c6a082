//! Advice for a pasted report, chosen by what its post says about the machine.
//!
//! A post may name a system or a GPU that is not the one at fault, so each piece of advice names what it is for.

use super::drivers::{MALI_DRIVERS, any_driver_advice, driver_advice_for_chip};
use super::obstacles::{Obstacle, obstacle};
use super::packages::{Package, is_nixos, package};
use super::requests::{look_for_device, or_else};
use crate::diagnose::case::Case;
use crate::report::identity::{Generation, Vendor};
use crate::report::{Contrast, GpuKind, Remark, System};

/// Source: NVIDIA/nvidia-container-toolkit#1893, which is in release 1.20.
pub const NVIDIA_ENTRY_IN_CONTAINER: &str = "The container also needs a file `/etc/OpenCL/vendors/nvidia.icd` that \
    holds `libnvidia-opencl.so.1`, which NVIDIA's container toolkit often leaves out.";

const WORKS_ELSEWHERE: &str =
    "As it works elsewhere, the driver is there, and the question is what differs for this program.";

/// What to do when a paste shows no platform, or no GPU.
pub fn get_a_device(case: &Case) -> String {
    match obstacle(case) {
        Some(Obstacle { cause, step }) => format!("{cause} {step}"),
        None => without_known_obstacle(case),
    }
}

/// Why a post's OpenCL has no driver at all, and what to do.
pub fn without_platform(case: &Case) -> Obstacle {
    obstacle(case).unwrap_or_else(|| Obstacle {
        cause: usual_cause(case, why_no_driver(case)).into(),
        step: without_known_obstacle(case),
    })
}

pub fn why_no_driver(case: &Case) -> &'static str {
    if case.post_says(Remark::DriverInstalled) {
        "The driver that you installed is not registered, does not load, or finds no GPU that it can use."
    } else {
        "The GPU's OpenCL driver is missing, is not registered, or does not start."
    }
}

pub fn usual_cause<'a>(case: &Case, otherwise: &'a str) -> &'a str {
    if case.post.works == Some(Contrast::InOtherPrograms) { WORKS_ELSEWHERE } else { otherwise }
}

/// Somebody who has a driver is not told to install one.
fn without_known_obstacle(case: &Case) -> String {
    if case.post.works == Some(Contrast::InOtherPrograms) || case.post_says(Remark::DriverInstalled) {
        format!("Please {}", look_for_device(case))
    } else if case.runs_on(System::Android) {
        install_a_driver(case)
    } else {
        or_else(&install_a_driver(case), &look_for_device(case))
    }
}

/// What to do when a program says in this line that it cannot load OpenCL, and does not give the system's reason.
pub fn get_loader_and_driver(case: &Case, line: &str) -> String {
    let advice = match case.system {
        Some(System::Windows | System::Android | System::Macos) => return get_a_device(case),
        None if !line.contains(".so") => {
            "Install the OpenCL driver from your GPU's maker, and OpenCL's loader if that does not bring it.".into()
        }
        _ => {
            let loader = package(case, Package::Development);
            format!("Install {loader}: it has `libOpenCL.so`, which the GPU's driver alone may not bring.")
        }
    };
    or_else(&advice, &look_for_device(case))
}

pub fn install_a_driver(case: &Case) -> String {
    let (vendor, generation) = match case.named_gpu() {
        _ if case.runs_on(System::Android) => return any_driver_advice(case),
        _ if case.runs_on(System::Macos) => {
            return "On macOS the driver is part of the system, and a program finds it only when it is linked with \
                    `-framework OpenCL`."
                .into();
        }
        Some(GpuKind::Adreno) => {
            return "An Adreno's OpenCL driver comes with Android. On Linux, use Mesa's rusticl.".into();
        }
        Some(GpuKind::Mali) => return MALI_DRIVERS.into(),
        Some(GpuKind::Nvidia) => (Vendor::Nvidia, Generation::Current),
        Some(GpuKind::Amd) => (Vendor::Amd, Generation::Current),
        Some(GpuKind::AmdBeforeVega) => (Vendor::Amd, Generation::PreVega),
        Some(GpuKind::Intel) => (Vendor::Intel, Generation::Current),
        Some(GpuKind::IntelLegacy) => (Vendor::Intel, Generation::Gen8To11),
        _ if case.runs_on(System::Windows) => return any_driver_advice(case),
        _ if is_nixos(case) => {
            return "On NixOS, set `hardware.graphics.enable`, add your GPU's OpenCL driver to \
                    `hardware.graphics.extraPackages`, and rebuild."
                .into();
        }
        _ if case.something_works => return "Install the OpenCL driver from your GPU's maker.".into(),
        _ if case.runs_on(System::Linux) => {
            return "Install the OpenCL driver for your GPU, which is a package of its own. Without a GPU, PoCL runs \
                    OpenCL on the processor."
                .into();
        }
        _ => return "Install the OpenCL driver from your GPU's maker or, without a GPU, one for the processor.".into(),
    };
    if case.system.is_none() {
        return format!("Install {}'s own driver for this GPU, with its OpenCL part.", vendor.name());
    }
    match (vendor, generation) {
        _ if case.runs_on(System::Windows) => driver_advice_for_chip(case, vendor, generation),
        (Vendor::Nvidia, _) => {
            format!("If the driver was just updated, reboot. Otherwise install {}.", package(case, Package::Nvidia))
        }
        (Vendor::Amd, Generation::Current) => format!("Install {}.", package(case, Package::Rocm)),
        (Vendor::Intel, Generation::Current) => format!("Install {}.", package(case, Package::Intel)),
        _ => driver_advice_for_chip(case, vendor, generation),
    }
}

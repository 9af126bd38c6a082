//! What stands between a driver and its GPU: kernel modules and versions.

use crate::diagnose::Severity::Warning;
use crate::diagnose::advice::drivers::rusticl_for;
use crate::diagnose::advice::packages::{Package, package};
use crate::diagnose::case::{Case, recorded};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::code;
use crate::identity::{DriverFamily, Vendor};
use crate::report::{Enclosure, System};

const NVIDIA: DriverFamily = DriverFamily::Maker(Vendor::Nvidia);

/// The maker's GPU is missing, its driver was asked for it, and no cause has been found yet.
fn is_open(case: &Case, diagnosis: &Diagnosis, vendor: Vendor) -> bool {
    case.is_missing(vendor)
        && case.ran(DriverFamily::Maker(vendor))
        && !diagnosis.is_explained(DriverFamily::Maker(vendor))
}

fn report(case: &Case, diagnosis: &mut Diagnosis, vendor: Vendor, evidence: String, fix: String) {
    diagnosis.report(case.severity_without(vendor), evidence, fix).explains(DriverFamily::Maker(vendor));
}

pub fn kernel_driver(case: &Case, diagnosis: &mut Diagnosis) {
    if let Some(line) = case.printed("Fail to load fglrx").filter(|_| case.listed(Vendor::Amd) == 0) {
        let evidence = format!("AMD's Catalyst driver cannot reach a GPU without its kernel module: {}.", code(line));
        let fix = "Catalyst is discontinued. For an AMD GPU, install ROCm or Mesa's rusticl instead.";
        diagnosis.report(case.error_or(Warning), evidence, fix.into()).explains(DriverFamily::Maker(Vendor::Amd));
    }
    for vendor in case.missing() {
        if case.runs_on(System::Linux) && !diagnosis.is_explained(DriverFamily::Maker(vendor)) {
            check_binding(case, diagnosis, vendor);
        }
    }
}

fn check_binding(case: &Case, diagnosis: &mut Diagnosis, vendor: Vendor) {
    let modules: &[_] = match vendor {
        Vendor::Nvidia => &["nvidia"],
        Vendor::Amd => &["amdgpu"],
        Vendor::Intel => &["i915", "xe"],
    };
    let is_bound = case.gpus(vendor).any(|gpu| gpu.driver.as_deref().is_some_and(|name| modules.contains(&name)));
    let Some(gpu) = case.gpus(vendor).next().filter(|_| !is_bound) else { return };
    // Mesa can use `radeon`, and installing NVIDIA's driver brings its module.
    if !case.ran(DriverFamily::Maker(vendor)) && (gpu.driver.is_some() || vendor == Vendor::Nvidia) {
        return;
    }
    let (name, module, sudo) = (case.name_gpu(vendor), modules[0], case.sudo());
    let (evidence, fix) = match gpu.driver.as_deref().map(code) {
        Some(other) => (
            format!("The OpenCL driver needs the kernel module `{module}`, but {name} is bound to {other}."),
            format!("Blacklist {other} in `/etc/modprobe.d`, make sure that `{module}` is installed, and reboot."),
        ),
        None => (
            format!("No kernel driver is bound to {name}."),
            format!(
                "Run `{sudo}modprobe {module}`. If that fails, `{sudo}dmesg` says why: often `nomodeset`, Secure \
                 Boot, missing firmware, or a module that was not rebuilt for this kernel."
            ),
        ),
    };
    report(case, diagnosis, vendor, evidence, fix);
}

pub fn nvidia_mismatch(case: &Case, diagnosis: &mut Diagnosis) {
    let registered = case.drivers.iter().filter_map(|driver| driver.resolved.as_deref());
    let files = registered.chain(recorded(&case.host.driver_libraries).iter().map(|library| library.file()));
    let library = files.filter_map(|file| file.split_once("libnvidia-opencl.so.")).map(|(_, version)| version).next();
    let Some((library, module)) = library.zip(case.nvidia_module()) else { return };
    if library.contains('.') && !module.is_empty() && library != module && is_open(case, diagnosis, Vendor::Nvidia) {
        let evidence =
            format!("NVIDIA's kernel module is version {}, but its OpenCL library is {}.", code(module), code(library));
        let fix = if case.inside(Enclosure::Container) {
            "Remove NVIDIA's driver packages from the image, so that the container toolkit mounts the host's."
        } else {
            "Reboot, to load the module that an update installed. If they still differ, reinstall the whole driver \
             from one source."
        };
        report(case, diagnosis, Vendor::Nvidia, evidence, fix.into());
    }
}

pub fn nvidia_uvm(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(modules) = case.host.modules.as_ref().filter(|modules| modules.contains_key("nvidia")) else { return };
    if !is_open(case, diagnosis, Vendor::Nvidia) || !case.is_empty(NVIDIA) {
        return;
    }
    let sudo = case.sudo();
    let lacks_node = case.host.nodes.is_some() && !case.nodes().iter().any(|node| node.path == "/dev/nvidia-uvm");
    let load =
        format!("Run `{sudo}nvidia-modprobe -u -c 0` on the host, and list `nvidia_uvm` in `/etc/modules-load.d`.");
    let (evidence, fix) = if !modules.contains_key("nvidia_uvm") {
        ("NVIDIA's driver needs the kernel module `nvidia_uvm`, which is not loaded.", load)
    } else if lacks_node {
        ("NVIDIA's driver needs `/dev/nvidia-uvm`, which does not exist.", load)
    } else {
        (
            "NVIDIA's driver finds no GPU, though its kernel modules are loaded. That is how `nvidia_uvm` fails after \
             a suspend.",
            format!(
                "Close the programs that use the GPU and run `{sudo}rmmod nvidia_uvm && {sudo}modprobe nvidia_uvm`, \
                 or reboot."
            ),
        )
    };
    report(case, diagnosis, Vendor::Nvidia, evidence.into(), fix);
}

pub fn intel_legacy(case: &Case, diagnosis: &mut Diagnosis) {
    if is_open(case, diagnosis, Vendor::Intel) && case.has_legacy_intel_gpu() && case.runs_on(System::Linux) {
        let evidence = format!(
            "Intel's runtime does not list {}. That is a Gen8 to Gen11 chip, and releases after 24.35 dropped those.",
            case.name_gpu(Vendor::Intel)
        );
        let fix = format!("Install Intel's `intel-opencl-icd-legacy1` package, or {}.", rusticl_for(case, "iris"));
        report(case, diagnosis, Vendor::Intel, evidence, fix);
    }
}

pub fn intel_kernel(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(kernel) = case.host.kernel.as_deref().filter(|_| case.runs_on(System::Linux)) else { return };
    let mut numbers = kernel.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse::<u32>().ok());
    if (numbers.next().flatten(), numbers.next().flatten()) >= (Some(6), Some(8))
        && is_open(case, diagnosis, Vendor::Intel)
    {
        let evidence = format!(
            "Intel's runtime does not list {} on Linux {}. Runtimes from before spring 2024 find no GPU on Linux 6.8 \
             or later.",
            case.name_gpu(Vendor::Intel),
            code(kernel)
        );
        let fix = format!(
            "Update {}. Until then, try `export NEOReadDebugKeys=1 OverrideGpuAddressSpace=48`.",
            package(case, Package::Intel)
        );
        report(case, diagnosis, Vendor::Intel, evidence, fix);
    }
}

pub fn rocm_unsupported(case: &Case, diagnosis: &mut Diagnosis) {
    if is_open(case, diagnosis, Vendor::Amd) && case.has_pre_vega_gpu() && case.runs_on(System::Linux) {
        let evidence = format!(
            "AMD's runtime does not list {}. It is older than Vega, and ROCm dropped such chips.",
            case.name_gpu(Vendor::Amd)
        );
        let mut fix = format!("Install {}.", rusticl_for(case, "radeonsi"));
        if case.variable("ROC_ENABLE_PRE_VEGA").is_none() {
            fix += " With ROCm 5 and a Polaris card, `export ROC_ENABLE_PRE_VEGA=1` is enough.";
        }
        report(case, diagnosis, Vendor::Amd, evidence, fix);
    }
}

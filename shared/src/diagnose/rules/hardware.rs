//! What stands between a driver and its GPU: kernel modules, device nodes and versions.

use super::rusticl::gallium;
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::case::{Case, node_vendor, recorded};
use crate::diagnose::install::Package;
use crate::diagnose::verdict::Verdict;
use crate::diagnose::wording::{code, list, shell};
use crate::identity::{Family, Vendor};
use crate::report::{Access, Enclosure, Node, System};

const NVIDIA: Family = Family::Maker(Vendor::Nvidia);

/// The maker's GPU is missing, its driver was asked for it, and no cause has been found yet.
fn is_open(case: &Case, verdict: &Verdict, vendor: Vendor) -> bool {
    case.is_missing(vendor) && case.ran(Family::Maker(vendor)) && !verdict.is_explained(Some(Family::Maker(vendor)))
}

fn report(case: &Case, verdict: &mut Verdict, vendor: Vendor, evidence: String, fix: String) {
    verdict.report(case.severity_without(vendor), evidence, fix).explains(Some(Family::Maker(vendor)));
}

pub fn not_shared(case: &Case, verdict: &mut Verdict) {
    let is_flatpak = case.inside(Enclosure::Flatpak);
    if case.host.nodes.is_none() || !(is_flatpak || case.inside(Enclosure::Container)) {
        return;
    }
    for vendor in case.missing().filter(|&vendor| case.gpus(vendor).any(|gpu| gpu.driver.is_some())) {
        let has_kfd = case.nodes().iter().any(|node| node.path == "/dev/kfd");
        let lacks_kfd = vendor == Vendor::Amd && !has_kfd && case.ran(Family::Maker(vendor));
        if !lacks_kfd && case.nodes().iter().any(|node| node_vendor(node) == Some(vendor)) {
            continue;
        }
        let what = if lacks_kfd { "`/dev/kfd` is" } else { "its device files are" };
        let evidence = format!("The host has {}, but {what} not in this container.", case.name_gpu(vendor));
        let fix = match vendor {
            _ if is_flatpak => "Run `flatpak override --user --device=all` with the application's id.",
            Vendor::Nvidia => "Start the container with `--gpus all`; the host needs NVIDIA's container toolkit.",
            Vendor::Amd => "Start the container with `--device /dev/kfd --device /dev/dri`.",
            Vendor::Intel => "Start the container with `--device /dev/dri`.",
        };
        // A container without that maker's driver was never meant to use the GPU.
        let is_wanted = case.ran(Family::Maker(vendor));
        let severity = if is_wanted { case.severity_without(vendor) } else { case.error_or(Note) };
        verdict.report(severity, evidence, fix.into()).explains(Some(Family::Maker(vendor)));
    }
}

pub fn kernel_driver(case: &Case, verdict: &mut Verdict) {
    if let Some(line) = case.printed("Fail to load fglrx").filter(|_| case.listed(Vendor::Amd) == 0) {
        let evidence = format!("AMD's Catalyst driver cannot reach a GPU without its kernel module: {}.", code(line));
        let fix = "Catalyst is discontinued. For an AMD GPU, install ROCm or Mesa's rusticl instead.";
        verdict.report(case.error_or(Warning), evidence, fix.into()).explains(Some(Family::Maker(Vendor::Amd)));
    }
    for vendor in case.missing().filter(|_| case.runs_on(System::Linux)) {
        let modules: &[_] = match vendor {
            Vendor::Nvidia => &["nvidia"],
            Vendor::Amd => &["amdgpu"],
            Vendor::Intel => &["i915", "xe"],
        };
        let is_right = |driver: &Option<String>| driver.as_deref().is_some_and(|name| modules.contains(&name));
        let Some(gpu) = case.gpus(vendor).next() else { continue };
        let is_installed = case.ran(Family::Maker(vendor));
        if case.gpus(vendor).any(|gpu| is_right(&gpu.driver)) || verdict.is_explained(Some(Family::Maker(vendor))) {
            continue;
        }
        let (name, module, sudo) = (case.name_gpu(vendor), modules[0], case.sudo());
        match &gpu.driver {
            // Mesa can use `nouveau` and `radeon`, and installing NVIDIA's driver brings its module.
            _ if !is_installed && (gpu.driver.is_some() || vendor == Vendor::Nvidia) => {}
            Some(other) => {
                let evidence = format!(
                    "{}'s driver needs the kernel module `{module}`, but {name} is bound to {}.",
                    vendor.name(),
                    code(other)
                );
                let fix = format!(
                    "Blacklist {} in `/etc/modprobe.d`, make sure that `{module}` is installed, and reboot.",
                    code(other)
                );
                report(case, verdict, vendor, evidence, fix);
            }
            None => {
                let fix = format!(
                    "Run `{sudo}modprobe {module}`. If that fails, `{sudo}dmesg` says why: often `nomodeset`, Secure \
                     Boot, missing firmware, or a module that was not rebuilt for this kernel."
                );
                report(case, verdict, vendor, format!("No kernel driver is bound to {name}."), fix);
            }
        }
    }
}

pub fn permission(case: &Case, verdict: &mut Verdict) {
    let is_needed = |node: &&Node| match node_vendor(node) {
        // Mesa does without `/dev/kfd`.
        Some(vendor) => case.is_missing(vendor) && (node.path != "/dev/kfd" || case.ran(Family::Maker(vendor))),
        None => !case.gpu_works && node.driver.as_deref().is_none_or(|name| gallium(name).is_some()),
    };
    let mut rest: Vec<_> =
        case.nodes().iter().filter(|node| node.access != Access::Allowed).filter(is_needed).collect();
    while let Some(&first) = rest.first() {
        let same: Vec<_>;
        (same, rest) = rest.into_iter().partition(|node| (&node.group, &node.access) == (&first.group, &first.access));
        let paths: Vec<_> = same.iter().map(|node| node.path.as_str()).collect();
        let evidence = format!(
            "This user cannot open {} (group {}, mode {}).",
            list(&paths),
            code(&first.group),
            code(&first.mode)
        );
        let vendors = || same.iter().filter_map(|node| node_vendor(node));
        let severity = vendors().max().map_or(Error, |vendor| case.severity_without(vendor));
        verdict.report(severity, evidence, permission_fix(case, first)).explains(Some(Family::Rusticl));
        // A driver that is not installed is a second cause.
        for vendor in vendors().filter(|&vendor| case.ran(Family::Maker(vendor))) {
            verdict.explains(Some(Family::Maker(vendor)));
        }
    }
    let is_refusal = |line: &&String| line.contains("/dev/") && line.contains("Permission denied");
    if let Some(line) =
        case.report.output.iter().find(is_refusal).filter(|_| case.host.nodes.is_none() && !case.gpu_works)
    {
        let fix = "See which group owns that file with `ls -l`, join it with `sudo usermod -aG GROUP \"$USER\"`, and log in again.";
        verdict
            .report(Error, format!("A driver could not open its device: {}.", code(line.trim())), fix.into())
            .explains_everything();
    }
}

fn permission_fix(case: &Case, node: &Node) -> String {
    let (group, sudo) = (shell(&node.group), case.sudo());
    let group_may_open =
        matches!(node.mode.as_bytes(), [_, b'6' | b'7', _]) && !["root", "0"].contains(&node.group.as_str());
    match node.access {
        Access::AfterLogin => "You have joined that group, but this session began before: log out and in again.".into(),
        Access::Blocked => "A device rule or security policy refuses it, whatever its mode. Ask for the GPU when you \
                            start the job or container: Slurm's `--gres=gpu:1`, Docker's `--device`, or systemd's `DeviceAllow=`."
            .into(),
        _ if !group_may_open => "Give it to the `video` group with a udev rule that sets `GROUP=\"video\", MODE=\"0660\"`, and join that group.".into(),
        _ if case.inside(Enclosure::Container) => format!("Start the container with `--group-add {group}`."),
        _ if case.inside(Enclosure::Service) => format!("Add `SupplementaryGroups={group}` to the service with `systemctl edit`."),
        _ => format!("Run `{sudo}usermod -aG {group} \"$USER\"`, then log out and in again."),
    }
}

pub fn nvidia_mismatch(case: &Case, verdict: &mut Verdict) {
    let registered = case.drivers.iter().filter_map(|driver| driver.resolved.as_deref());
    let files = registered.chain(recorded(&case.host.driver_libraries).iter().map(|library| library.file()));
    let library = files.filter_map(|file| file.split_once("libnvidia-opencl.so.")).map(|(_, version)| version).next();
    let Some((library, module)) = library.zip(case.nvidia_module()) else { return };
    if library.contains('.') && !module.is_empty() && library != module && is_open(case, verdict, Vendor::Nvidia) {
        let evidence =
            format!("NVIDIA's kernel module is version {}, but its OpenCL library is {}.", code(module), code(library));
        let fix = if case.inside(Enclosure::Container) {
            "Remove NVIDIA's driver packages from the image, so that the container toolkit mounts the host's."
        } else {
            "Reboot, to load the module that an update installed. If they still differ, reinstall the whole driver from one source."
        };
        report(case, verdict, Vendor::Nvidia, evidence, fix.into());
    }
}

pub fn nvidia_uvm(case: &Case, verdict: &mut Verdict) {
    let Some(modules) = case.host.modules.as_ref().filter(|modules| modules.contains_key("nvidia")) else { return };
    if !is_open(case, verdict, Vendor::Nvidia) || !case.is_empty(NVIDIA) {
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
            "NVIDIA's driver finds no GPU, though its kernel modules are loaded. That is how `nvidia_uvm` fails after a suspend.",
            format!(
                "Close the programs that use the GPU and run `{sudo}rmmod nvidia_uvm && {sudo}modprobe nvidia_uvm`, or reboot."
            ),
        )
    };
    report(case, verdict, Vendor::Nvidia, evidence.into(), fix);
}

pub fn intel_legacy(case: &Case, verdict: &mut Verdict) {
    if is_open(case, verdict, Vendor::Intel) && case.has_legacy_intel_gpu() && case.runs_on(System::Linux) {
        let evidence = format!(
            "Intel's runtime does not list {}. That is a Gen8 to Gen11 chip, and releases after 24.35 dropped those.",
            case.name_gpu(Vendor::Intel)
        );
        let fix = format!("Install Intel's `intel-opencl-icd-legacy1` package, or {}.", case.rusticl_for("iris"));
        report(case, verdict, Vendor::Intel, evidence, fix);
    }
}

pub fn intel_kernel(case: &Case, verdict: &mut Verdict) {
    let Some(kernel) = case.host.kernel.as_deref().filter(|_| case.runs_on(System::Linux)) else { return };
    let mut numbers = kernel.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse::<u32>().ok());
    if (numbers.next().flatten(), numbers.next().flatten()) >= (Some(6), Some(8))
        && is_open(case, verdict, Vendor::Intel)
    {
        let evidence = format!(
            "Intel's runtime does not list {} on Linux {}. Runtimes from before spring 2024 find no GPU on Linux 6.8 or later.",
            case.name_gpu(Vendor::Intel),
            code(kernel)
        );
        let fix = format!(
            "Update {}. Until then, try `export NEOReadDebugKeys=1 OverrideGpuAddressSpace=48`.",
            case.package(Package::Intel)
        );
        report(case, verdict, Vendor::Intel, evidence, fix);
    }
}

pub fn rocm_unsupported(case: &Case, verdict: &mut Verdict) {
    if is_open(case, verdict, Vendor::Amd) && case.has_pre_vega_gpu() && case.runs_on(System::Linux) {
        let evidence = format!(
            "AMD's runtime does not list {}. It is older than Vega, and ROCm dropped such chips.",
            case.name_gpu(Vendor::Amd)
        );
        let mut fix = format!("Install {}.", case.rusticl_for("radeonsi"));
        if case.variable("ROC_ENABLE_PRE_VEGA").is_none() {
            fix += " With ROCm 5 and a Polaris card, `export ROC_ENABLE_PRE_VEGA=1` is enough.";
        }
        report(case, verdict, Vendor::Amd, evidence, fix);
    }
}

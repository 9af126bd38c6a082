//! Device nodes that this process lacks, or may not open.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::case::{Case, node_vendor};
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::mesa::gallium;
use crate::diagnose::wording::{code, list, shell};
use crate::identity::{DriverFamily, Vendor};
use crate::report::{Access, Enclosure, Node};

pub fn not_shared(case: &Case, diagnosis: &mut Diagnosis) {
    let is_flatpak = case.inside(Enclosure::Flatpak);
    if case.host.nodes.is_none() || !(is_flatpak || case.inside(Enclosure::Container)) {
        return;
    }
    for vendor in case.missing().filter(|&vendor| case.gpus(vendor).any(|gpu| gpu.driver.is_some())) {
        let has_kfd = case.nodes().iter().any(|node| node.path == "/dev/kfd");
        let lacks_kfd = vendor == Vendor::Amd && !has_kfd && case.ran(DriverFamily::Maker(vendor));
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
        let is_wanted = case.ran(DriverFamily::Maker(vendor));
        let severity = if is_wanted { case.severity_without(vendor) } else { case.error_or(Note) };
        diagnosis.report(severity, evidence, fix.into()).explains(DriverFamily::Maker(vendor));
    }
}

pub fn permission(case: &Case, diagnosis: &mut Diagnosis) {
    let is_refused = |node: &&Node| node.access != Access::Allowed && is_needed(case, node);
    let mut rest: Vec<_> = case.nodes().iter().filter(is_refused).collect();
    while let Some(&first) = rest.first() {
        let alike: Vec<_>;
        (alike, rest) = rest.into_iter().partition(|node| node.group == first.group && node.access == first.access);
        report_nodes(case, diagnosis, &alike);
    }
    let refusal = case.printed("Permission denied").filter(|line| line.contains("/dev/"));
    if let Some(line) = refusal.filter(|_| case.host.nodes.is_none() && !case.gpu_works) {
        let evidence = format!("A driver could not open its device: {}.", code(line));
        let fix = "See which group owns that file with `ls -l`, join it with `sudo usermod -aG GROUP \"$USER\"`, and \
                   log in again.";
        diagnosis.report(Error, evidence, fix.into()).explains_everything();
    }
}

fn is_needed(case: &Case, node: &Node) -> bool {
    match node_vendor(node) {
        Some(vendor) => case.is_missing(vendor),
        None => !case.gpu_works && node.driver.as_deref().is_none_or(|name| gallium(name).is_some()),
    }
}

fn report_nodes(case: &Case, diagnosis: &mut Diagnosis, nodes: &[&Node]) {
    let paths: Vec<_> = nodes.iter().map(|node| node.path.as_str()).collect();
    let (group, mode) = (code(&nodes[0].group), code(&nodes[0].mode));
    let evidence = format!("This user cannot open {} (group {group}, mode {mode}).", list(&paths));
    let vendors = || nodes.iter().filter_map(|node| node_vendor(node));
    let severity = match vendors().max() {
        // Only ROCm uses this node, so until that is installed it is not the cause.
        _ if paths == ["/dev/kfd"] && !case.ran(DriverFamily::Maker(Vendor::Amd)) => Warning,
        vendor => vendor.map_or(Error, |vendor| case.severity_without(vendor)),
    };
    diagnosis.report(severity, evidence, permission_fix(case, nodes[0])).explains(DriverFamily::Rusticl);
    // A driver that is not installed is a second cause.
    for family in vendors().map(DriverFamily::Maker).filter(|&family| case.ran(family)) {
        diagnosis.explains(family);
    }
}

fn permission_fix(case: &Case, node: &Node) -> String {
    const BLOCKED: &str = "A device rule or security policy refuses it, whatever its mode. Ask for the GPU when you \
                           start the job: Slurm's `--gres=gpu:1`, Docker's `--device`, or systemd's `DeviceAllow=`.";
    const NO_GROUP: &str = "Join the `video` group, and give it the node with a udev rule that sets \
                            `GROUP=\"video\", MODE=\"0660\"`.";
    let group = shell(&node.group);
    let group_may_open = matches!(node.mode.as_bytes(), [_, b'6' | b'7', _]) && group != "root" && group != "0";
    match node.access {
        Access::AfterLogin => "You have joined that group, but this session began before: log out and in again.".into(),
        Access::Blocked => BLOCKED.into(),
        _ if !group_may_open => NO_GROUP.into(),
        _ if case.inside(Enclosure::Container) => format!("Start the container with `--group-add {group}`."),
        _ if case.inside(Enclosure::Service) => format!("With `systemctl edit`, add `SupplementaryGroups={group}`."),
        _ => format!("Run `{}usermod -aG {group} \"$USER\"`, then log out and in again.", case.sudo()),
    }
}

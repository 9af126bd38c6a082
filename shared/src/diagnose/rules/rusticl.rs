//! Mesa's rusticl, which offers only the GPUs that `RUSTICL_ENABLE` names.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::case::{Case, recorded};
use crate::diagnose::verdict::Verdict;
use crate::diagnose::wording::setting;
use crate::identity::{Family, Vendor};

const NAME: &str = "RUSTICL_ENABLE";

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

pub fn not_enabled(case: &Case, verdict: &mut Verdict) {
    if !case.ran(Family::Rusticl) || verdict.is_explained(None) {
        return;
    }
    let mut idle = idle_gallium_drivers(case);
    idle.retain(|&(name, vendor)| !is_enabled(case, name) && !verdict.is_explained(vendor.map(Family::Maker)));
    if idle.is_empty() { without_gpu(case, verdict) } else { with_gpus(case, verdict, &idle) }
}

pub fn is_enabled(case: &Case, gallium: &str) -> bool {
    case.variable(NAME).unwrap_or_default().split(',').any(|entry| entry.split(':').next() == Some(gallium))
}

fn state(case: &Case) -> String {
    match case.variable(NAME) {
        Some(value) => format!("{} names no driver for it", setting(NAME, value)),
        None if case.host.variables.is_some() => format!("`{NAME}` is not set"),
        None => format!("`{NAME}` may not be set"),
    }
}

fn with_gpus(case: &Case, verdict: &mut Verdict, idle: &[(&str, Option<Vendor>)]) {
    let vendor = idle[0].1;
    let gpu = vendor.map_or("the GPU".into(), |vendor| case.name_gpu(vendor));
    let evidence =
        format!("Mesa's rusticl could drive {gpu}, but offers only what is switched on, and {}.", state(case));
    let names: Vec<_> = idle.iter().map(|(name, _)| *name).collect();
    let fix = format!("To switch it on, {}.", case.set_variable(NAME, &names.join(",")));
    let severity = vendor.map_or(Error, |vendor| case.severity_without(vendor));
    verdict.report(severity, evidence, fix).explains(Some(Family::Rusticl));
    for (_, vendor) in idle {
        verdict.explains(vendor.map(Family::Maker));
    }
}

/// The report shows no GPU for rusticl to drive, so this matters only when little else works.
fn without_gpu(case: &Case, verdict: &mut Verdict) {
    if !case.is_empty(Family::Rusticl) || verdict.is_explained(Some(Family::Rusticl)) || case.report.source.incomplete {
        return;
    }
    let severity = match case.variable(NAME) {
        Some(value) if value.len() <= 1 || ["true", "yes", "all", "on"].contains(&value) => case.error_or(Warning),
        Some(_) => return,
        None if case.gpu_works || case.missing().next().is_some() => return,
        None if verdict.has_error() => Note,
        None => case.error_or(Note),
    };
    let evidence = format!("Mesa's rusticl lists no device. It offers only what is switched on, and {}.", state(case));
    let fix = format!(
        "Set it to `radeonsi` for an AMD GPU, or `iris` for an Intel one. To use the processor, {}.",
        case.set_variable(NAME, "llvmpipe")
    );
    verdict.report(severity, evidence, fix).explains(Some(Family::Rusticl));
}

//! Mesa's rusticl, which offers only the GPUs that `RUSTICL_ENABLE` names.

use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::variables::set_variable;
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::mesa::{idle_gallium_drivers, is_enabled};
use crate::diagnose::wording::setting;
use crate::identity::{DriverFamily, Vendor};

const NAME: &str = "RUSTICL_ENABLE";

pub fn not_enabled(case: &Case, diagnosis: &mut Diagnosis) {
    if !case.ran(DriverFamily::Rusticl) || diagnosis.is_everything_explained() {
        return;
    }
    let mut idle = idle_gallium_drivers(case);
    idle.retain(|&(name, vendor)| !is_enabled(case, name) && !diagnosis.is_explained(vendor.map(DriverFamily::Maker)));
    if idle.is_empty() { without_gpu(case, diagnosis) } else { with_gpus(case, diagnosis, &idle) }
}

fn state(case: &Case) -> String {
    match case.variable(NAME) {
        Some(value) => format!("{} names no driver for it", setting(NAME, value)),
        None if case.host.variables.is_some() => format!("`{NAME}` is not set"),
        None => format!("`{NAME}` may not be set"),
    }
}

fn with_gpus(case: &Case, diagnosis: &mut Diagnosis, idle: &[(&str, Option<Vendor>)]) {
    let vendor = idle[0].1;
    let gpu = vendor.map_or("the GPU".into(), |vendor| case.name_gpu(vendor));
    let evidence =
        format!("Mesa's rusticl could drive {gpu}, but offers only what is switched on, and {}.", state(case));
    let names: Vec<_> = idle.iter().map(|(name, _)| *name).collect();
    let fix = format!("To switch it on, {}.", set_variable(case, NAME, &names.join(",")));
    let severity = vendor.map_or(Error, |vendor| case.severity_without(vendor));
    diagnosis.report(severity, evidence, fix).explains(DriverFamily::Rusticl);
    for (_, vendor) in idle {
        diagnosis.explains(vendor.map(DriverFamily::Maker));
    }
}

/// The report shows no GPU for rusticl to drive, so this matters only when little else works.
fn without_gpu(case: &Case, diagnosis: &mut Diagnosis) {
    if !case.is_empty(DriverFamily::Rusticl)
        || diagnosis.is_explained(DriverFamily::Rusticl)
        || case.report.source.incomplete
    {
        return;
    }
    let severity = match case.variable(NAME) {
        Some(value) if value.len() <= 1 || ["true", "yes", "all", "on"].contains(&value) => case.error_or(Warning),
        Some(_) => return,
        None if case.gpu_works || case.missing().next().is_some() => return,
        None if diagnosis.has_error() => Note,
        None => case.error_or(Note),
    };
    let evidence = format!("Mesa's rusticl lists no device. It offers only what is switched on, and {}.", state(case));
    let fix = format!(
        "Set it to `radeonsi` for an AMD GPU, or `iris` for an Intel one. To use the processor, {}.",
        set_variable(case, NAME, "llvmpipe")
    );
    diagnosis.report(severity, evidence, fix).explains(DriverFamily::Rusticl);
}

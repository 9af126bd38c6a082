//! Where a finished replay did not reach, so that a program which passed is not taken for one that fits the device.

use shared::diagnose::watched::{Overview, Standing};
use shared::display::first_few;
use shared::report::{CallKind, Program, Unwatched};

const MOST_NAMED: usize = 3;

/// What a reader needs in order to judge the outcome. It plays no part in the status.
pub fn remarks(program: &Program) -> Vec<String> {
    let mut remarks = Vec::new();
    if program.unwatched.is_none() && program.chosen.is_empty() {
        remarks.push("The program made no context, so only its queries were replayed.".into());
    }
    if !program.extension_functions.is_empty() {
        let names = first_few(program.extension_functions.iter().cloned(), MOST_NAMED).join(", ");
        remarks.push(format!("No limit applied to any calls of the extension functions that it looked up: {names}."));
    }
    let run = Overview::of(program);
    let has_refusal = program.failures.iter().any(|failed| failed.refusal.is_some());
    if run.crash_signal().is_some() && !has_refusal {
        remarks.push(
            "The crash may be the local driver's. See whether it also comes with --optimise, or --on another.".into(),
        );
    }
    let local = run.calls.iter().find(|call| call.standing == Standing::Problem && call.failed.refusal.is_none());
    if let Some(call) = local {
        remarks.push(format!("The local driver gave this, and the real device may not: {}.", call.title()));
    }
    remarks
}

/// What the report's own program met, and no replay can show. It would otherwise look mended.
pub fn out_of_reach(reported: &Program) -> Option<String> {
    let run = Overview::of(reported);
    let call = run.calls.iter().find(|call| call.standing != Standing::Harmless && call.kind() == CallKind::Listing)?;
    Some(format!(
        "A replay has one platform and one device, so it may not repeat the report's failure: {}.",
        call.title()
    ))
}

pub fn caveats(program: &Program) -> Vec<String> {
    if let Some(reason) = &program.unwatched {
        let loader = program.loader.as_deref().unwrap_or_default();
        let cause = match reason {
            Unwatched::NoLoader => "no OpenCL call reached clreport".into(),
            Unwatched::CannotRecord => "the program could not write to clreport's temporary folder".into(),
            Unwatched::NoCalls => "the program made no OpenCL call".into(),
            Unwatched::Elevated => "no layer starts in an elevated prompt".into(),
            Unwatched::NoLayers => format!("its loader, {loader}, does not support layers"),
            Unwatched::NoDrivers => format!("its loader, {loader}, finds no driver"),
            _ => format!("its loader, {loader}, did not start the layer"),
        };
        return vec![format!("NOTHING WAS REPLAYED: {cause}.")];
    }
    let mut caveats = Vec::new();
    for loader in &program.unwatched_loaders {
        caveats.push(format!("The program also used {loader}, and no limit applied to its calls through that loader."));
    }
    for name in &program.unwatched_processes {
        caveats.push(format!("No limit applied to {name}, which could not write to clreport's temporary folder."));
    }
    let mut builds = program.devices().flat_map(|(_, device)| &device.builds);
    if builds.any(|build| build.is_from_binary() || build.is_from_il()) {
        caveats.push(
            "The program loaded kernels that were compiled elsewhere, beyond the reach of the compiler's limits. \
             If they come from its cache, give it an empty one."
                .into(),
        );
    }
    caveats
}

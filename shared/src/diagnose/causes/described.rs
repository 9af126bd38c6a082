//! What can be said to a post whose words are all the evidence: what they point to, and the one thing to do next.

use itertools::Itertools;

use super::remarks::of_remark;
use crate::diagnose::Severity::Note;
use crate::diagnose::advice::drivers::{another_release, reach_android_library};
use crate::diagnose::advice::obstacles::{
    LEAVE_CLOVER, ON_CLOVER, Obstacle, in_container, obstacle, of_jetson, of_setting, runs_on_clover,
    try_another_driver,
};
use crate::diagnose::advice::posts::install_a_driver;
use crate::diagnose::advice::requests::{
    Request, describe_machine, look_for_device, measure_speed, or_else, record_the_build, record_the_failure,
    record_the_hang, record_the_results, test_driver,
};
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::code;
use crate::report::{Complaint, Contrast, Enclosure, Remark, Source, System};

const NO_KNOWN_CAUSE: &str = "The post's words point to no cause that clreport knows.";

pub fn answer(case: &Case, diagnosis: &mut Diagnosis) {
    if let Some(Obstacle { cause, step }) = known_cause(case) {
        diagnosis.report(Note, cause, step);
    } else {
        let (opening, step) = opening_and_step(case);
        // A program's own errors have findings of their own, which may name the cause.
        let evidence =
            if case.quoted.is_some() && case.has_only_messages() { Source::ONLY_ERRORS } else { NO_KNOWN_CAUSE };
        diagnosis.ask(evidence.into(), step, opening);
    }
}

fn opening_and_step(case: &Case) -> (String, String) {
    let has_looked_into_it = [Remark::GivesCause, Remark::GivesFix, Remark::ProposesChange];
    if has_looked_into_it.into_iter().any(|remark| case.post_says(remark)) {
        let step =
            format!("We will check what you found. To show the driver's side, please also {}", describe_machine(case));
        return ("Thanks for the report, and for looking into it.".into(), step);
    }
    let request = request(case);
    if case.post_says(Remark::AnotherVersionWorks) {
        let step = format!("Keep to that version for now. If you can try the one that fails again, please {request}");
        return ("Thanks for the report, and for naming a version that works.".into(), step);
    }
    let step = match first_thing_to_try(case) {
        Some(step) => or_else(step, &request),
        None => format!("Please {request}"),
    };
    (["Thanks for the report."].into_iter().chain(open_question(case)).join(" "), step)
}

fn has_failed(case: &Case) -> bool {
    matches!(
        case.post.complaint,
        Some(Complaint::Crash | Complaint::Hang | Complaint::WrongResults | Complaint::Failure)
    )
}

fn first_thing_to_try(case: &Case) -> Option<&'static str> {
    // Sources: darktable-org/darktable#12266, #15837 and #15853.
    const WITHOUT_PACK: &str = "If Microsoft's OpenCL Compatibility Pack is among your apps, uninstall it: it has kept \
                                several programs from starting.";
    if !has_failed(case) {
        return None;
    }
    let fails_to_start_on_windows = case.post_says(Remark::AtStart) && case.runs_on(System::Windows);
    try_another_driver(case).or(fails_to_start_on_windows.then_some(WITHOUT_PACK))
}

fn known_cause(case: &Case) -> Option<Obstacle> {
    if let Some(remarked) = of_large_dag(case).or_else(|| of_remark(case)).or_else(|| of_jetson(case)) {
        Some(remarked)
    } else if runs_on_clover(case) && (has_failed(case) || case.post.complaint == Some(Complaint::NoDevice)) {
        Some(Obstacle { cause: ON_CLOVER.into(), step: or_else(LEAVE_CLOVER, &record_the_failure(case)) })
    } else if case.post_says(Remark::SelfTestFails) {
        // Sources: hashcat/hashcat#1584 and #1828.
        let cause =
            "A kernel gave a wrong answer to a known input, which mostly means that this driver miscompiles it.";
        Some(Obstacle { cause: cause.into(), step: or_else(another_release(case), &test_driver(case)) })
    } else if let Some(model) = gpu_without_opencl(case) {
        let cause = format!("There is no OpenCL driver for your {}, which is too old for it.", code(model));
        Some(Obstacle { cause, step: "OpenCL on a GPU takes newer hardware.".into() })
    } else if case.post_says(Remark::AboutOpencl2) && case.runs_on(System::Macos) {
        let cause = "Apple's OpenCL ends at 1.2, and the function that you name came with 2.0.".into();
        Some(Obstacle { cause, step: "Use only the functions of 1.2 there, such as `clCreateCommandQueue`.".into() })
    } else if case.post_says(Remark::AboutTargetVersion) && case.post_says(Remark::AboutWarning) {
        // Source: fixstars/clpy#290.
        let cause = "`CL_TARGET_OPENCL_VERSION is not defined` is only a note from OpenCL's headers, and does no harm.";
        let step = "To silence it, define that macro as the version to use, such as 120 for OpenCL 1.2.";
        Some(Obstacle { cause: cause.into(), step: step.into() })
    } else if case.post_says(Remark::AsksForDriver) {
        let cause = "OpenCL needs a driver that is made for the device.".into();
        Some(Obstacle { cause, step: or_else(&install_a_driver(case), &look_for_device(case)) })
    } else if case.post_says(Remark::NvidiaEntry) && case.post.inside.contains(&Enclosure::Container) {
        in_container(case)
    } else if case.post.complaint == Some(Complaint::NoDevice) || case.post.works == Some(Contrast::AsRoot) {
        obstacle(case).or_else(|| on_android(case))
    } else if case.post_says(Remark::GivesFix) {
        of_setting(case)
    } else {
        None
    }
}

/// Sources: NebuTech/NBMiner#189 and #193.
fn of_large_dag(case: &Case) -> Option<Obstacle> {
    let cause =
        "Memory runs out while the DAG is built. It grows with each epoch, and must fit on the card as a whole.";
    let step = "Use a card with more memory, or a coin with a smaller DAG. A lower intensity does not shrink it.";
    let is_too_large = case.post_says(Remark::BuildsDag) && case.post_says(Remark::OutOfMemory);
    is_too_large.then(|| Obstacle { cause: cause.into(), step: step.into() })
}

/// Beside another GPU, nothing says that the old one is meant.
fn gpu_without_opencl<'a>(case: &'a Case) -> Option<&'a str> {
    let is_only_gpu = case.post.gpus.len() <= 1;
    if is_only_gpu && case.post_says(Remark::OnGpuWithoutOpencl) { case.post.gpu_model.as_deref() } else { None }
}

fn on_android(case: &Case) -> Option<Obstacle> {
    let cause = "Android often keeps a program from loading the device's own `libOpenCL.so`.";
    case.runs_on(System::Android).then(|| Obstacle { cause: cause.into(), step: reach_android_library(case).into() })
}

/// What the post leaves open, where that is more than the request says by itself.
fn open_question(case: &Case) -> Option<&'static str> {
    Some(match case.post.complaint.as_ref()? {
        Complaint::NoDevice if case.post.works == Some(Contrast::InOtherPrograms) => {
            "As OpenCL works elsewhere, the question is which library and drivers this program gets."
        }
        Complaint::NoDevice if case.post_says(Remark::DriverInstalled) => {
            "As the driver is installed, the question is whether it starts, and what it offers to programs."
        }
        Complaint::WrongResults => "Wrong output with OpenCL can come from a fault in a kernel or in the driver.",
        Complaint::Crash | Complaint::Hang if case.post_says(Remark::WhileCompiling) => {
            "Kernels are compiled by the OpenCL driver, so its exact version and the build options matter here."
        }
        Complaint::Crash | Complaint::Failure if case.post_says(Remark::GivesBacktrace) => {
            "Beside the backtrace, it would help to see the OpenCL driver's side."
        }
        Complaint::Crash if case.post_says(Remark::AtStart) => {
            "Every installed OpenCL driver gets loaded at the start, and one that is broken can end a program."
        }
        Complaint::DeviceChoice => "OpenCL groups devices by driver, and the first one listed need not be the fastest.",
        Complaint::Question => "The answer depends on what your OpenCL driver offers.",
        _ => return None,
    })
}

fn request(case: &Case) -> Request {
    match case.post.complaint {
        Some(Complaint::NoDevice) => look_for_device(case),
        Some(Complaint::WrongResults) => record_the_results(case),
        Some(Complaint::Crash | Complaint::Hang) if case.post_says(Remark::WhileCompiling) => record_the_build(case),
        Some(Complaint::Crash | Complaint::Failure) => record_the_failure(case),
        Some(Complaint::Hang) => record_the_hang(case),
        Some(Complaint::Slow) => measure_speed(case),
        Some(Complaint::Build) => Request::from(
            "add what is missing of these: the build command, your compiler's version, and your OpenCL SDK",
        ),
        _ => describe_machine(case),
    }
}

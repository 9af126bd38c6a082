//! Whether a program could be watched, and how it ended.

use crate::catalogue::ErrorCode;
use crate::diagnose::Severity::{Error, Note, Warning};
use crate::diagnose::advice::drivers::NO_DRIVER_IN_PROGRAM;
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::watched::{self, Ending, Overview, Standing};
use crate::diagnose::wording::{code, list, shell};
use crate::report::{Call, CallKind, CrashedThread, System, Unwatched};

/// What a script exits with when its command met `SIGILL`, `SIGABRT`, `SIGBUS`, `SIGFPE` or `SIGSEGV`.
const STATUSES_AFTER_A_CRASH: [i32; 5] = [132, 134, 135, 136, 139];
const NOT_THE_DRIVER: &str = "This does not show a fault of the driver. A backtrace will show where it happened.";

pub fn not_watched(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(run @ Overview { program, .. }) = &case.run else { return };
    let name = code(&program.name);
    let loader = program.loader.as_ref().map_or("its loader".into(), |path| format!("its loader {}", code(path)));
    let unknown = if program.replayed.is_some() {
        "No limit was applied, and it is not known whether calls failed."
    } else {
        "It is not known whether calls failed."
    };
    if let Some(unwatched) = &program.unwatched {
        let (reason, fix) = reason_and_fix(unwatched, &loader);
        let evidence =
            format!("The calls of {name} could not be seen: {reason}. {unknown}{}", run.variables_sentence());
        let other_loader = if *unwatched == Unwatched::NoLayers { preloading(case) } else { None };
        diagnosis.report(Warning, evidence, other_loader.unwrap_or(fix.into())).explains_failures();
    } else if !program.unwatched_loaders.is_empty() {
        let others = list(&program.unwatched_loaders);
        let evidence =
            format!("Besides {loader}, {name} loaded {others}, where its calls could not be seen. {unknown}");
        let fix = "If the fault may lie in the part that uses the other loader, run that part by itself.";
        diagnosis.report(Warning, evidence, fix.into()).explains_failures();
    } else if !program.unwatched_processes.is_empty() {
        let others = list(&program.unwatched_processes);
        let (reason, fix) = reason_and_fix(&Unwatched::CannotRecord, &loader);
        let evidence = format!("The calls of a further process, {others}, could not be seen: {reason}. {unknown}");
        diagnosis.report(Warning, evidence, fix.into()).explains_failures();
    }
}

/// The stand-in does not reach a loader that a script or a library's `DT_RPATH` puts before it.
fn preloading(case: &Case) -> Option<String> {
    let host = case.report.host.as_ref().filter(|host| host.system == Some(System::Linux))?;
    let loader = host.loaders.iter().flatten().find(|loader| loader.layers == Some(true))?;
    Some(format!(
        "Another loader on this machine has layers. To use it for one run, put {} before the same command. \
         It may find other drivers, and it does not replace a loader that the program opens by its path.",
        code(&format!("LD_PRELOAD={}", shell(&loader.path)))
    ))
}

/// Sources: ocl-icd's `NEWS` and `__initClIcd`; in Khronos's loader, `khrIcdLayersEnumerateEnv` and its history.
fn reason_and_fix(unwatched: &Unwatched, loader: &str) -> (String, &'static str) {
    match unwatched {
        Unwatched::NoLoader => (
            "it made none, or made them out of clreport's reach".into(),
            "If it runs in a sandbox or a container, run clreport inside that. If the command hands over to a service \
             or a copy that is already running, watch that one. Otherwise see that OpenCL is switched on in the \
             program, and that this run gets as far as using it.",
        ),
        Unwatched::CannotRecord => (
            "it called OpenCL, but could not write to clreport's temporary folder".into(),
            "If it runs in a sandbox, run clreport inside that, or set `TMPDIR` to a folder that the sandbox can write.",
        ),
        Unwatched::NoCalls => (
            format!("it made none, though it had loaded {loader}"),
            "See that OpenCL is switched on in the program, and that this run gets as far as using it.",
        ),
        Unwatched::Elevated => (
            format!("it ran in an elevated prompt, where {loader} starts no layer"),
            "Watch it from a prompt that was not opened with \"Run as administrator\".",
        ),
        Unwatched::NoLayers => (
            format!("{loader} does not support layers, and clreport could not stand in for it"),
            "Start the program's own executable, and set any `LD_LIBRARY_PATH` before `clreport` and not after it. Or \
             let it use a loader with layers, such as ocl-icd 2.3 or later, or Khronos's from 2021 on.",
        ),
        Unwatched::NoDrivers => (format!("{loader} found no driver, and then loads no layer"), NO_DRIVER_IN_PROGRAM),
        Unwatched::LayerNotStarted => (
            format!("{loader} supports layers, but did not start ours"),
            "The report does not show why. It happens when a program makes no call, clears `OPENCL_LAYERS`, or runs in \
             a sandbox, with privileges or on another architecture. Start its own executable directly, or run \
             clreport inside the sandbox.",
        ),
        Unwatched::Other(word) => (code(word), "Open the report in a newer release of clreport."),
    }
}

pub fn crashed(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(run) = case.run.as_ref().filter(|run| has_crashed(run)) else { return };
    let ended = how_it_ended(run);
    let thread = run.program.sudden_end.as_ref().and_then(|end| end.thread.as_ref());
    let is_in_call = !run.program.open_calls.is_empty() && matches!(thread, None | Some(CrashedThread::InCall));
    let has_launches = !run.program.unfinished_launches.is_empty();
    let may_be_kernel = has_launches && thread == Some(&CrashedThread::Unknown);
    // A program that goes on with the results of failed calls crashes sooner or later.
    if !may_be_kernel && run.calls.last().is_some_and(|call| matches!(call.standing, Standing::Follows(_))) {
        return;
    }
    let launches = run.unfinished_sentences();
    let (evidence, fix) = if is_in_call {
        let fix = if diagnosis.has_error() {
            "It may have used the result of a call that failed, so mend the other errors first."
        } else if is_building(run) && (thread.is_some() || run.crash_signal().is_none()) {
            "No source should end a compiler, so the driver is likely at fault. Update it, and if that does not help, \
             send this report to the driver's maker."
        } else if thread.is_some() {
            "The cause can be the driver, a bad pointer from the program, or a kernel that goes out of bounds. Try \
             another driver, and get a backtrace."
        } else {
            "It is not known which thread crashed. The cause can be the driver, a kernel or the program's own code: \
             get a backtrace."
        };
        (format!("{ended} {}{launches}", where_it_was(run)), format!("{fix}{}", run.sync_advice()))
    } else if !may_be_kernel && (diagnosis.has_error() || run.suspect().is_some()) {
        // After either of those, a crash is most likely how the program gave up.
        return;
    } else if thread == Some(&CrashedThread::Own) {
        (format!("{ended} in one of its own threads, outside any OpenCL call."), NOT_THE_DRIVER.into())
    } else if has_launches {
        let fix = "A driver for the CPU runs kernels in such threads, where one that goes out of bounds ends the \
                   program. `oclgrind` finds such an access, and a backtrace shows whose thread it was.";
        (format!("{ended} in a thread that was in no OpenCL call.{launches}"), format!("{fix}{}", run.sync_advice()))
    } else if thread.is_some() {
        let evidence = format!("{ended} in a thread that was in no OpenCL call, and no launch was unfinished.");
        (evidence, "That thread can be the program's or a driver's. A backtrace shows which.".into())
    } else {
        let place = if run.was_watched() { ", outside any OpenCL call that was seen" } else { "" };
        (format!("{ended}{place}."), NOT_THE_DRIVER.into())
    };
    diagnosis.report(Error, evidence, fix).explains_failures();
}

fn has_crashed(run: &Overview) -> bool {
    match run.ending {
        _ if run.crash_signal().is_some() => true,
        Ending::Failed(_) if run.program.open_calls.is_empty() => false,
        // A compiler that gives up ends the process with an ordinary status.
        Ending::Failed(status) => {
            STATUSES_AFTER_A_CRASH.contains(&status) || (is_building(run) && run.program.sudden_end.is_none())
        }
        _ => false,
    }
}

pub fn interrupted(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(run) = case.run.as_ref().filter(|run| !has_crashed(run)) else { return };
    let is_in_call = !run.program.open_calls.is_empty();
    let was_cut_short = match run.ending {
        Ending::Interrupted | Ending::Stopped(_) => is_in_call || !run.program.unfinished_launches.is_empty(),
        // As by `timeout`, or by another of its own threads.
        Ending::Failed(_) => is_in_call && !diagnosis.has_error(),
        _ => run.program.sudden_end.is_some(),
    };
    if !was_cut_short {
        return;
    }
    let ended = how_it_ended(run);
    let mut evidence = match &run.program.sudden_end {
        Some(_) => format!("{ended}. A process of {} had ended {}", code(&run.program.name), where_it_was(run)),
        None if is_in_call => format!("{ended} {}", where_it_was(run)),
        None => format!("{ended}."),
    };
    evidence += &run.unfinished_sentences();
    let fix = if run.ending == Ending::Succeeded {
        "That process was killed, or crashed with a handler of its own. Watch it by itself."
    } else if is_building(run) {
        "A large build can take minutes. If it never ends, update the driver, and send this report to its maker."
    } else {
        "A busy program spends most of its time waiting for its device, so this matters only if it hung. Then a kernel \
         likely never ends, or the driver is stuck: try another driver."
    };
    diagnosis.report(Warning, evidence, format!("{fix}{}", run.sync_advice())).explains_failures();
}

pub fn driver_complains(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(run) = &case.run else { return };
    let complaints = run.driver_complaints();
    if !complaints.is_empty() {
        let evidence =
            format!("The driver reported to a context of {}: {}.", code(&run.program.name), list(&complaints));
        let fix = "Drivers report errors in this way that no call returns, so the program's results may be wrong. If \
                   the message names a kernel, check that kernel; otherwise try another driver.";
        diagnosis.report(Warning, evidence, fix.into()).explains_failures();
    }
}

pub fn unexplained(case: &Case, diagnosis: &mut Diagnosis) {
    if diagnosis.are_failures_explained() {
        return;
    }
    let Some(run) = &case.run else { return };
    let ended = how_it_ended(run);
    if let Some(suspect) = run.suspect() {
        let call = code(&suspect.title());
        let evidence = if suspect.failed.was_last {
            format!("{ended} right after {call}.")
        } else {
            format!("{ended}. It went on after {call}, and so its later calls failed.")
        };
        let fix = if suspect.fails_with(ErrorCode::CL_PLATFORM_NOT_FOUND_KHR) {
            NO_DRIVER_IN_PROGRAM
        } else if suspect.found_no_device() {
            "Some programs expect every platform, or the first, to have the device that they ask for. Choose one \
             platform in its options or settings."
        } else {
            "Most programs carry on when this call fails, and this one should too."
        };
        diagnosis.report(Warning, evidence, fix.into());
    } else if run.ending.is_failure() {
        let evidence = format!("{ended}, and no OpenCL call is known to be the cause.");
        let fix = "Read the program's own messages. If its results are wrong, `clreport --deep` tests the driver.";
        diagnosis.report(Note, evidence, fix.into());
    }
}

/// Such as "`blur` exited with status 1".
fn how_it_ended(run: &Overview) -> String {
    watched::how_it_ended(run.program, code)
}

/// Ends the sentence about how it ended.
fn where_it_was(run: &Overview) -> String {
    format!("while it was in {}.", list(&run.open_calls()))
}

fn is_building(run: &Overview) -> bool {
    let is_build = |call: &Call| call.kind() == CallKind::Build;
    !run.program.open_calls.is_empty() && run.program.open_calls.iter().all(is_build)
}

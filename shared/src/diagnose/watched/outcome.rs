//! What a run comes to as a whole.

use super::{DeviceBuild, Ending, JudgedCall, Overview, Standing};
use crate::diagnose::wording::{joined, setting};
use crate::report::Program;

impl<'a> Overview<'a> {
    /// The first call, build or message that went wrong and that the program did not get over. Its status may be 0.
    pub fn first_failure(&self) -> Option<String> {
        let call = self.calls.iter().find(|call| call.standing != Standing::Harmless).map(JudgedCall::title);
        let build = self.build_that_failed_for_good().map(|each| format!("{} did not build", each.build.source));
        let complaint = self.driver_complaints().first().map(|message| format!("the driver reported: {message}"));
        call.or(build).or(complaint)
    }

    /// Whether it looked for a device, was refused, and used none.
    pub fn found_no_device(&self) -> bool {
        self.program.chosen.is_empty() && self.calls.iter().any(JudgedCall::found_no_device)
    }

    /// Each is held against every build of its device, so past the first few a failure counts without that.
    fn build_that_failed_for_good(&self) -> Option<DeviceBuild<'a>> {
        const MOST_RETRIES: usize = 64;
        let mut failed = self.builds.iter().copied().filter(|each| !each.build.built);
        let among_first = failed.by_ref().take(MOST_RETRIES).find(DeviceBuild::failed_for_good);
        among_first.or_else(|| failed.next())
    }

    /// The signal with which the process that used OpenCL crashed, also where that was a child.
    pub fn crash_signal(&self) -> Option<&'a str> {
        let own = if let Ending::Crashed(signal) = self.ending { Some(signal) } else { None };
        own.or_else(|| self.program.sudden_end.as_ref()?.signal.as_deref())
    }

    /// What a driver told a context's callback, apart from Intel's hints and what only repeats a call's error.
    pub fn driver_complaints(&self) -> Vec<&'a str> {
        let errors: Vec<_> = self.calls.iter().map(|call| call.failed.error.to_string()).collect();
        let messages = self.program.context_messages.iter().map(String::as_str);
        let messages = messages.filter(|message| !message.starts_with("Performance hint"));
        messages.filter(|message| !errors.iter().any(|error| message.contains(error))).collect()
    }

    /// Such as " It had `PYOPENCL_CTX=1`.", or nothing.
    pub(crate) fn variables_sentence(&self) -> String {
        let settings: Vec<_> = self.program.variables.iter().map(|(name, value)| setting(name, value)).collect();
        if settings.is_empty() { String::new() } else { format!(" It had {}.", joined(settings)) }
    }

    /// Only launches that finished show that, and any crash, error or gap in the record speaks against it.
    pub fn was_seen_to_work(&self) -> bool {
        let program = self.program;
        let is_whole = self.was_watched()
            && program.unwatched_loaders.is_empty()
            && program.unwatched_processes.is_empty()
            && program.extension_functions.is_empty()
            && !program.overflowed
            && self.calls.len() == program.failures.len();
        let has_fault = self.first_failure().is_some()
            || program.sudden_end.is_some()
            || !program.open_calls.is_empty()
            || !program.driver_errors.is_empty();
        let did_work = !program.chosen.is_empty() && program.finished_launches > 0;
        did_work && is_whole && !has_fault && self.ending == Ending::Succeeded
    }
}

/// Such as "blur exited with status 1", with the report's own words passed through `quote`.
pub(crate) fn how_it_ended(program: &Program, quote: fn(&str) -> String) -> String {
    let (name, ending) = (quote(&program.name), Ending::of(program).words(quote));
    let in_child = program.sudden_end.as_ref().filter(|end| end.in_child);
    match (in_child.and_then(|end| end.signal.as_deref()), &program.started_by) {
        (Some(signal), Some(_)) => format!("{name} crashed with {}", quote(signal)),
        (Some(signal), None) => format!("A child process of {name} crashed with {}", quote(signal)),
        (None, Some(command)) => format!("{name} ran under {}, which {ending}", quote(command)),
        (None, None) => format!("{name} {ending}"),
    }
}

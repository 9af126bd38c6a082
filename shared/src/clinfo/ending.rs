//! The last line, which says what the lines above it do not: whether the report is whole, and that a driver failed.
//!
//! clinfo has no such line. It is never needed for a machine whose drivers all answer.

use super::layout::{CUT_OFF, WHOLE};
use super::{Form, Options};
use crate::catalogue::Key;
use crate::report::{Call, Device, Failure, Incident, NullCall, Report, RequestedType};

/// The line names no driver or call, since scripts search a list for words such as `Device` and `NVIDIA`.
const DRIVER_FAILED: &str = "; a driver failed: ";
const DRIVER_FAILED_AT_EXIT: &str = "; a driver failed at exit: ";

#[derive(Debug)]
pub struct End {
    pub is_whole: bool,
    /// A crash or a hang that no other line shows.
    failure: Option<Failure>,
    failed_at_exit: bool,
}

impl End {
    /// `None` when the output speaks for itself.
    pub(super) fn of(report: &Report, options: &Options) -> Option<Self> {
        let is_list = options.list && options.form == Form::Human && options.properties.is_empty();
        // Scripts take a value from each line of the other narrowed forms, which never read back as whole.
        if !options.is_complete() && !is_list {
            return None;
        }
        let unshown = report.incidents.iter().filter(|incident| !is_shown(report, incident, options));
        let gravest = unshown.min_by_key(|incident| incident.call == Call::Exit);
        let end = Self {
            is_whole: !report.source.incomplete,
            failure: gravest.map(|incident| incident.failure.clone()).filter(Failure::is_fatal),
            failed_at_exit: gravest.is_some_and(|incident| incident.call == Call::Exit),
        };
        let speaks_for_itself = is_list || (end.is_whole && looks_whole(report, options));
        (end.failure.is_some() || !speaks_for_itself).then_some(end)
    }

    pub(super) fn words(&self) -> String {
        let state = if self.is_whole { WHOLE } else { CUT_OFF };
        let joint = if self.failed_at_exit { DRIVER_FAILED_AT_EXIT } else { DRIVER_FAILED };
        match &self.failure {
            Some(failure) => format!("{state}{joint}{failure}"),
            None => state.into(),
        }
    }

    /// The reverse of [`Self::words`].
    pub fn read(words: &str) -> Option<Self> {
        let at_exit = words.split_once(DRIVER_FAILED_AT_EXIT);
        let (state, failure) = match at_exit.or_else(|| words.split_once(DRIVER_FAILED)) {
            Some((state, failure)) => (state, Some(Failure::from(failure.to_owned()))),
            None => (words, None),
        };
        let is_known = [WHOLE, CUT_OFF].contains(&state) && failure.as_ref().is_none_or(Failure::is_fatal);
        is_known.then_some(Self { is_whole: state == WHOLE, failure, failed_at_exit: at_exit.is_some() })
    }

    pub fn incident(&self) -> Option<Incident> {
        let call = if self.failed_at_exit { Call::Exit } else { Call::Unnamed };
        Some(Incident { call, failure: self.failure.clone()?, ..Incident::default() })
    }
}

/// Whether the failure is printed in place of a value.
fn is_shown(report: &Report, incident: &Incident, options: &Options) -> bool {
    let Some(platform) = incident.platform.and_then(|index| report.platforms.get(index)) else { return false };
    let device = incident.device.and_then(|index| platform.devices.get(index));
    if let Call::Query(key) = incident.call {
        let is_printed = if options.list { key == Key::CL_DEVICE_NAME } else { options.keys().contains(&key) };
        let errors = device.map_or(&platform.errors, |device| &device.errors);
        return is_printed && errors.get(key) == Some(&incident.failure);
    }
    let Some(probe) = device.and_then(|device| device.probe.as_ref()) else { return false };
    let has_that_failure = probe.failure.as_ref().is_some_and(|failure| failure.error == incident.failure);
    options.shows_kernel_multiple() && probe.work_group_multiple.is_none() && has_that_failure
}

fn looks_whole(report: &Report, options: &Options) -> bool {
    let has_last_section = options.form != Form::Human || report.platforms.is_empty() || has_last_null_call(report);
    let is_loader_whole =
        report.loader.as_ref().is_none_or(|loader| loader.name.is_none() || loader.declared_opencl.is_some());
    has_last_section && is_loader_whole && report.devices().all(|at| has_last_properties(at.device))
}

/// Whether the report has the call that ends clinfo's section on the NULL platform.
pub fn has_last_null_call(report: &Report) -> bool {
    let Some(last) = report.null_platform.last() else { return false };
    let is_last = last.call == Call::Null(NullCall::ContextFromType(RequestedType::All));
    is_last && (last.error.is_some() || !last.devices.is_empty())
}

/// Both clinfos print a device's extensions last.
pub fn has_last_properties(device: &Device) -> bool {
    let has = |key| device.properties.get(key).is_some() || device.errors.get(key).is_some();
    let has_versions = device.properties.get(Key::CL_DEVICE_NUMERIC_VERSION).is_some();
    has(Key::CL_DEVICE_EXTENSIONS) && (!has_versions || has(Key::CL_DEVICE_EXTENSIONS_WITH_VERSION))
}

//! The last line, which says whether a report is whole where the lines above it would suggest otherwise.
//!
//! clinfo has no such line. It is never needed for a machine whose drivers all answer.

use super::layout::{CUT_OFF, WHOLE};
use super::{Form, Options};
use crate::catalogue::Key;
use crate::report::{Call, Device, NullCall, Report, RequestedType};

/// `None` when the output speaks for itself.
pub fn word(report: &Report, options: &Options) -> Option<&'static str> {
    if !options.is_complete() {
        return None;
    }
    if report.source.incomplete {
        return Some(CUT_OFF);
    }
    let has_last_section = options.form != Form::Human || report.platforms.is_empty() || has_last_null_call(report);
    let is_loader_whole =
        report.loader.as_ref().is_none_or(|loader| loader.name.is_none() || loader.declared_opencl.is_some());
    let looks_whole = has_last_section && is_loader_whole && report.devices().all(|at| has_last_properties(at.device));
    (!looks_whole).then_some(WHOLE)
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

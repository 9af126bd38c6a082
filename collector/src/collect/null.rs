//! What the loader does for a program that names no platform. The calls are those that clinfo reports on.

use cl3::device as kinds;
use cl3::error_codes::{CL_DEVICE_NOT_FOUND, CL_INVALID_PLATFORM};
use shared::catalogue::Key;
use shared::report::{Failure, NullAttempt, Platform, Subject};

use super::NullPlatform;
use super::protocol::{NullAnswer, NullCall, Task};
use super::session::Session;

const DEVICE_TYPES: [(&str, u64); 6] = [
    ("DEFAULT", kinds::CL_DEVICE_TYPE_DEFAULT),
    ("CPU", kinds::CL_DEVICE_TYPE_CPU),
    ("GPU", kinds::CL_DEVICE_TYPE_GPU),
    ("ACCELERATOR", kinds::CL_DEVICE_TYPE_ACCELERATOR),
    ("CUSTOM", kinds::CL_DEVICE_TYPE_CUSTOM),
    ("ALL", kinds::CL_DEVICE_TYPE_ALL),
];

/// Stops at the first call that crashes or hangs: the others reach the same driver.
pub fn attempts(session: &mut Session, wanted: NullPlatform, platforms: &[Platform]) -> Vec<NullAttempt> {
    let mut attempts = Attempts { session, platforms, default: None, made: Vec::new() };
    if wanted != NullPlatform::Skip && !platforms.is_empty() {
        attempts.make("clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)", Ok(NullCall::PlatformName));
        attempts.default = attempts.make("clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)", Ok(NullCall::Devices));
        if wanted == NullPlatform::All {
            attempts.make_contexts();
        }
    }
    attempts.made
}

struct Attempts<'s, 'a> {
    session: &'s mut Session<'a>,
    platforms: &'s [Platform],
    /// The platform that stands in for NULL, once it is known.
    default: Option<usize>,
    made: Vec<NullAttempt>,
}

impl Attempts<'_, '_> {
    fn make_contexts(&mut self) {
        let default = self.default;
        let has_device = |&index: &usize| self.platforms.get(index).is_some_and(|it| !it.devices.is_empty());
        let context = |platform: Option<usize>| platform.map(NullCall::Context).ok_or(CL_DEVICE_NOT_FOUND);
        let is_empty = |attempt: &NullAttempt| attempt.error == Some(Failure::Error(CL_DEVICE_NOT_FOUND));
        let has_default = default.is_some() || self.made.iter().any(is_empty);
        let on_default = if has_default { context(default.filter(has_device)) } else { Err(CL_INVALID_PLATFORM) };
        let on_other = context((0..self.platforms.len()).filter(has_device).find(|&index| Some(index) != default));
        self.make("clCreateContext(NULL, ...) [default]", on_default);
        if default.is_none() || self.platforms.len() > 1 {
            self.make("clCreateContext(NULL, ...) [other]", on_other);
        }
        for (name, kind) in DEVICE_TYPES {
            let label = format!("clCreateContextFromType(NULL, CL_DEVICE_TYPE_{name})");
            self.make(&label, Ok(NullCall::ContextFromType(kind)));
        }
    }

    /// Makes a call, or records the error code that says why there is none to make. Returns the platform that
    /// answered.
    fn make(&mut self, label: &str, call: Result<NullCall, i32>) -> Option<usize> {
        let has_died = self.made.iter().filter_map(|attempt| attempt.error.as_ref()).any(Failure::is_fatal);
        if has_died || self.session.has_given_up() {
            return None;
        }
        let asked = |call| self.session.ask::<NullAnswer>(Task::Null(call)).map_err(|fault| fault.failure);
        let outcome = call.map_err(Failure::Error).and_then(asked);
        let error = outcome.as_ref().err().cloned();
        if let Some(incident) = self.session.journal.incidents.last_mut() {
            incident.platform = if let Ok(NullCall::Context(platform)) = call { Some(platform) } else { self.default };
        }
        let mut answer = outcome.unwrap_or_default();
        if matches!((call, &error), (Ok(NullCall::Devices), Some(Failure::Error(CL_DEVICE_NOT_FOUND)))) {
            answer.platform = self.only_platform_without_devices();
        }
        let platform = answer.platform.and_then(|index| self.platforms.get(index));
        let text = |key| platform?.text(key).map(String::from);
        self.made.push(NullAttempt {
            call: label.into(),
            error,
            platform: answer.platform_name.or_else(|| text(Key::CL_PLATFORM_NAME)),
            suffix: text(Key::CL_PLATFORM_ICD_SUFFIX_KHR),
            devices: answer.device_names,
            ..NullAttempt::default()
        });
        answer.platform
    }

    fn only_platform_without_devices(&self) -> Option<usize> {
        let mut empty = (0..self.platforms.len()).filter(|&index| self.platforms[index].devices.is_empty());
        empty.next().filter(|_| empty.next().is_none())
    }
}

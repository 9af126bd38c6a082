//! `builds` and `builds has FILE`: whether the source files of `--kernel` build on a device, and fit it.

use super::expression::Test;
use crate::report::{Build, BuildOutcome, DeviceRef};

/// `None` when the report holds no build that the test is about.
pub(super) fn all_succeed(test: &Test, at: DeviceRef) -> Option<bool> {
    deciding(test, at).map(|build| build.outcome(at.device) == BuildOutcome::Builds)
}

pub(super) fn fact(test: &Test, at: DeviceRef) -> String {
    match (deciding(test, at), test) {
        (Some(build), _) => format!("{} {}", build.title(), build.outcome(at.device).words()),
        (None, Test::HasText(file)) => format!("the report holds no build of {file}; collect it with --kernel"),
        (None, _) => "the report holds no build; collect it with --kernel".into(),
    }
}

/// Of the builds that the test is about, the first with a problem, or else any.
fn deciding<'a>(test: &Test, at: DeviceRef<'a>) -> Option<&'a Build> {
    let is_named = |build: &&Build| match test {
        Test::HasText(file) => build.source.eq_ignore_ascii_case(file) || build.title().eq_ignore_ascii_case(file),
        _ => true,
    };
    at.device.builds.iter().filter(is_named).min_by_key(|build| build.outcome(at.device) == BuildOutcome::Builds)
}

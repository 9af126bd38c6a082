//! `builds` and `builds has FILE`: whether the source files of `--kernel` build on a device, and fit it.

use super::expression::Test;
use crate::report::{Build, BuildOutcome, DeviceRef};

/// `None` when the report holds no build that the test is about, or does not show whether one fits.
pub(super) fn all_succeed(test: &Test, at: DeviceRef) -> Option<bool> {
    let build = deciding(test, at)?;
    let builds = build.outcome(at.device) == BuildOutcome::Builds;
    (!builds || build.failed_query().is_none()).then_some(builds)
}

pub(super) fn fact(test: &Test, at: DeviceRef) -> String {
    match (deciding(test, at), test) {
        (Some(build), _) => match (build.outcome(at.device), build.failed_query()) {
            (BuildOutcome::Builds, Some(query)) => format!("{} builds, but {query}", build.title()),
            (outcome, _) => format!("{} {}", build.title(), outcome.words()),
        },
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
    at.device
        .builds
        .iter()
        .filter(is_named)
        .min_by_key(|build| (build.outcome(at.device) == BuildOutcome::Builds, build.failed_query().is_none()))
}

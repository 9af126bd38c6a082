//! What `--deep`, `--speed` and `--kernel` showed, over all devices.

use super::device::{runs_only_binaries, was_measured};
use super::{Judgement, Part, State};
use crate::display::{counted, first_few};
use crate::report::{Build, BuildOutcome, Device, Report, Speed, TestOutcome};

const MOST_NAMED: usize = 3;

pub(super) fn self_tests(report: &Report) -> Judgement {
    let tests = || report.devices().flat_map(|at| at.device.tests.iter().map(move |test| (at.position, test)));
    if tests().next().is_none() {
        return Part::SelfTests.is(State::NotExamined, "");
    }
    let failed = tests().filter(|(_, test)| test.outcome == TestOutcome::Failed || test.error.is_some());
    let passed = tests().filter(|(_, test)| test.outcome == TestOutcome::Passed).count();
    let trial = Trial {
        part: Part::SelfTests,
        failures: failed.map(|(position, test)| format!("{} on {position}", test.name)).collect(),
        success: format!("{passed} passed"),
        was_tried: |device| device.tests.iter().any(|test| test.outcome == TestOutcome::Passed),
    };
    trial.judge(report)
}

pub(super) fn speed(report: &Report) -> Option<Judgement> {
    report.devices().find(|at| at.device.speed.is_some())?;
    let mut failures = Vec::new();
    for at in report.devices() {
        let own = at.device.speed.iter().flat_map(Speed::faults);
        failures.extend(own.map(|failure| format!("{} on {} ({})", failure.label(), at.position, failure.error)));
    }
    Some(Trial { part: Part::Speed, failures, success: "measured".into(), was_tried: was_measured }.judge(report))
}

pub(super) fn builds(report: &Report) -> Option<Judgement> {
    report.devices().find(|at| !at.device.builds.is_empty())?;
    let (mut failures, mut count) = (Vec::new(), 0);
    for at in report.devices() {
        for build in &at.device.builds {
            count += 1;
            let what_failed = match build.outcome(at.device) {
                BuildOutcome::Builds => None,
                outcome => Some(outcome.words()),
            };
            failures.extend(what_failed.map(|words| format!("{} {words} on {}", build.source, at.position)));
        }
    }
    let success = format!("{} succeeded", counted(count, "build"));
    let builds = || report.devices().flat_map(|at| &at.device.builds);
    if failures.is_empty() {
        if let Some(query) = builds().find_map(Build::failed_query) {
            return Some(Part::Builds.is(State::FailsInPart, format!("{success}, but {query}")));
        }
        if builds().any(Build::was_binary_too_slow) {
            let evidence = format!("{success}, but a binary was not ready in time; raise --timeout");
            return Some(Part::Builds.is(State::NotExamined, evidence));
        }
    }
    Some(Trial { part: Part::Builds, failures, success, was_tried: |device| !device.builds.is_empty() }.judge(report))
}

struct Trial {
    part: Part,
    failures: Vec<String>,
    success: String,
    was_tried: fn(&Device) -> bool,
}

impl Trial {
    fn judge(self, report: &Report) -> Judgement {
        if !self.failures.is_empty() {
            return self.part.is(State::Fails, first_few(self.failures, MOST_NAMED).join(", "));
        }
        let was_any_tried = report.devices().any(|at| (self.was_tried)(at.device));
        let left_out = report.devices().filter(|at| !(self.was_tried)(at.device) && !runs_only_binaries(at.device));
        let left_out = first_few(left_out.map(|at| at.position.to_string()), MOST_NAMED);
        match (was_any_tried, left_out.is_empty()) {
            (false, _) => self.part.is(State::NotExamined, "none could run"),
            (true, false) => {
                self.part.is(State::NotExamined, format!("{}, but not on {}", self.success, left_out.join(", ")))
            }
            (true, true) => self.part.succeeded(report, &self.success),
        }
    }
}

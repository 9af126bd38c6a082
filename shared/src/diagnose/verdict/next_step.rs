//! The one step that would tell more.

use super::program::has_finding;
use super::{Part, State, Verdict};
use crate::diagnose::Severity;
use crate::report::{SourceFormat, Subject, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStep {
    Collect,
    /// A paste lists a device, so the fault may be one program's.
    CollectOrWatch,
    PostWholeDump,
    ApplyFix,
    ReadBuildLog,
    ExamineAsRoot,
    CollectWithoutQuick,
    RunSelfTests,
    TryAnotherDriver,
    Watch,
    /// Where programs cannot be watched.
    BuildKernels,
    WatchAgain,
    Rerun,
    CaptureAgain,
    ApplyFixToProgram,
    TellMakers,
}

impl NextStep {
    /// A sentence, with commands between backticks.
    pub fn words(self) -> &'static str {
        match self {
            Self::Collect => "Run `clreport` on that machine, and attach the file that it writes.",
            Self::CollectOrWatch => {
                "Run `clreport`, and attach the file that it writes. If the trouble is with one program, run that as \
                 `clreport watch -- PROGRAM` instead."
            }
            Self::PostWholeDump => "Attach the whole file that `clreport` wrote.",
            Self::ApplyFix => "Try the first fix, then run `clreport` again.",
            Self::ReadBuildLog => {
                "Go by the compiler's message. If the same file builds elsewhere, add `--deep` to test this driver."
            }
            Self::ExamineAsRoot => "Run the same command with `sudo` in front.",
            Self::CollectWithoutQuick => "Run `clreport` without `--quick`, to try a kernel on each device.",
            Self::RunSelfTests => "Run `clreport --deep`, to test what the devices advertise.",
            Self::TryAnotherDriver => "Try the same with a newer driver, or on another device.",
            Self::Watch => "If a program fails, run `clreport watch -- PROGRAM` and let it fail.",
            Self::BuildKernels => "If a program fails, build its kernels with `clreport --kernel FILE`.",
            Self::WatchAgain => "Watch the program again, from its start to the end of a short job that uses OpenCL.",
            Self::Rerun => "Run `clreport rerun` on the capture, to learn whose fault a wrong result is.",
            Self::ApplyFixToProgram => "Try the first fix, then run the program in the same way again.",
            Self::CaptureAgain => "No launch was captured. Remove the cause that is named, and capture again.",
            Self::TellMakers => "Send this report to the program's makers.",
        }
    }
}

impl Verdict<'_> {
    /// `None` when everything was seen to work.
    pub fn next_step(&self) -> Option<NextStep> {
        let report = self.report;
        let has_failing_device = self.devices().any(|judged| judged.state == State::Fails);
        let trials = [Part::SelfTests, Part::Speed, Part::Builds];
        let system = report.host.as_ref().and_then(|host| host.system.as_ref());
        let program = self.state_of(Part::Program);
        let has_launches = report.capture.as_ref().is_some_and(|capture| !capture.launches.is_empty());
        Some(if has_launches {
            NextStep::Rerun
        } else if report.capture.as_ref().is_some_and(|capture| !capture.left_out.is_empty()) {
            NextStep::CaptureAgain
        } else if report.source.format != SourceFormat::Clreport {
            let is_on_mac = report.platforms.iter().any(|platform| platform.name() == Some("Apple"));
            let has_device = report.program.is_some() || report.devices().next().is_some();
            if has_device && !is_on_mac { NextStep::CollectOrWatch } else { NextStep::Collect }
        } else if report.source.incomplete {
            NextStep::PostWholeDump
        } else if self.state_of(Part::SetUp) == State::Fails
            || has_failing_device
            || self.state_of(Part::Process).is_failure()
        {
            NextStep::ApplyFix
        } else if self.state_of(Part::Builds) == State::Fails && report.devices().all(|at| at.device.tests.is_empty()) {
            NextStep::ReadBuildLog
        } else if report.process.as_ref().is_some_and(|process| process.view.is_none()) {
            NextStep::ExamineAsRoot
        } else if report.source.quick {
            NextStep::CollectWithoutQuick
        } else if self.is_fix_for_program_enough() {
            NextStep::ApplyFixToProgram
        } else if report.program.is_some() && program == State::NotExamined {
            NextStep::WatchAgain
        } else if report.devices().all(|at| at.device.tests.is_empty()) {
            NextStep::RunSelfTests
        } else if trials.into_iter().any(|part| self.state_of(part).is_failure()) {
            NextStep::TryAnotherDriver
        } else if program.is_failure() {
            NextStep::TellMakers
        } else if program == State::SeenToWork {
            return None;
        } else if system == Some(&System::Macos) {
            NextStep::BuildKernels
        } else {
            NextStep::Watch
        })
    }

    /// Self-tests say nothing about a program that reached no device, or only a posed one.
    fn is_fix_for_program_enough(&self) -> bool {
        let Some(program) = &self.report.program else { return false };
        let has_fix =
            [Severity::Error, Severity::Warning].into_iter().any(|severity| has_finding(self.findings, severity));
        has_fix && (program.chosen.is_empty() || program.replayed.is_some())
    }
}

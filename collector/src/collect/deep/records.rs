//! How a try of a self-test can end, and what the dump then records.

use shared::catalogue::ErrorCode;
use shared::report::{Call, Device, Failure, SelfTest, TestOutcome};

use crate::collect::printed;
use crate::collect::session::{Fault, Session};
use crate::self_tests::{Mismatch, Plan, Test, reproducer};

pub const NOT_RELOADED: &str = "the driver did not load again";

/// How one try of a test ended, when it did not fail.
pub enum Finish {
    Passed,
    ShowedNothing(&'static str),
}

pub fn skipped(test: &Test, reason: String) -> SelfTest {
    SelfTest { name: test.name.into(), outcome: TestOutcome::Skipped, reason: Some(reason), ..SelfTest::default() }
}

pub fn finished(test: &Test, finish: Finish) -> SelfTest {
    match finish {
        Finish::Passed => SelfTest { name: test.name.into(), outcome: TestOutcome::Passed, ..SelfTest::default() },
        Finish::ShowedNothing(reason) => skipped(test, reason.into()),
    }
}

pub fn not_reloaded() -> Miss {
    let fault = Fault { call: Some(Call::Load), failure: Failure::Other(NOT_RELOADED.into()) };
    Miss::Build { fault, log: String::new() }
}

/// Why one try of a test failed.
pub enum Miss {
    Build { fault: Fault, log: String },
    Run { fault: Fault, plan: Box<Plan> },
    Wrong { mismatch: Mismatch, plan: Box<Plan> },
}

impl Miss {
    pub fn is_hang(&self) -> bool {
        self.error() == Some(&Failure::Timeout)
    }

    pub fn error(&self) -> Option<&Failure> {
        match self {
            Self::Build { fault, .. } | Self::Run { fault, .. } => Some(&fault.failure),
            Self::Wrong { .. } => None,
        }
    }

    pub fn may_be_lack_of_room(&self) -> bool {
        matches!(self, Self::Build { fault, .. } if is_out_of_room(&fault.failure))
    }
}

fn is_out_of_room(error: &Failure) -> bool {
    error.is(ErrorCode::CL_OUT_OF_RESOURCES) || error.is(ErrorCode::CL_OUT_OF_HOST_MEMORY)
}

pub struct FailedSharedBuild {
    /// For the test whose turn it was.
    pub record: SelfTest,
    /// One of its kernels does not build alone either.
    pub is_explained: bool,
}

impl FailedSharedBuild {
    /// What no kernel explains happened only once, and is not to be lost.
    pub fn report(self, records: &mut [SelfTest], session: &mut Session) {
        let Self { record, is_explained: false } = self else { return };
        let error = record.error.clone().unwrap_or_default();
        // A small or slow device may well have no room or time for so large a program.
        let is_too_large = error == Failure::Timeout || is_out_of_room(&error);
        let passed = records.iter_mut().find(|own| own.name == record.name && own.outcome != TestOutcome::Failed);
        match passed {
            Some(own) if !is_too_large => *own = SelfTest { intermittent: true, ..record },
            _ => session.journal.warnings.push(format!("Building the self-tests as one program gave {error}.")),
        }
    }
}

pub fn failed(device: &Device, test: &Test, miss: Miss) -> SelfTest {
    let mut record = SelfTest {
        name: test.name.into(),
        outcome: TestOutcome::Failed,
        checks: Some(test.checks().into()),
        ..SelfTest::default()
    };
    let (outcome, plan) = match miss {
        Miss::Build { fault, log } => {
            record.build_log = Some(printed::capped(log.trim())).filter(|log| !log.is_empty());
            (record_fault(&mut record, fault), None)
        }
        Miss::Run { fault, plan } => (record_fault(&mut record, fault), Some(plan)),
        Miss::Wrong { mismatch: Mismatch { at, expected, got }, plan } => {
            let outcome = format!("For {at}, expected {expected}, got {got}.");
            record.at = Some(at);
            record.expected = Some(expected);
            record.got = Some(got);
            (outcome, Some(plan))
        }
    };
    record.reproducer = Some(reproducer(test, test.program(device).as_ref(), plan.as_deref(), &outcome));
    record
}

/// Returns the same as a sentence.
fn record_fault(record: &mut SelfTest, fault: Fault) -> String {
    let outcome = format!("{} gave {}.", fault.call.clone().unwrap_or_default(), fault.failure);
    record.expected = Some("CL_SUCCESS".into());
    record.got = Some(fault.failure.to_string());
    record.call = fault.call;
    record.error = Some(fault.failure);
    outcome
}

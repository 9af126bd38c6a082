//! The outcome of one self-test on a device.

use super::{Call, Device, Failure, is_default, record, words};

record! {
    pub struct SelfTest {
        /// Such as `local-reduction`.
        pub name: String,
        pub outcome: TestOutcome,
        /// Why it was skipped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<String>,
        /// What a failed test checks, in words.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub checks: Option<String>,
        /// Which value was wrong, such as `the sum of 256 ones`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub expected: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub got: Option<String>,
        /// The call that failed, where the test got no result to check.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
        pub call: Option<Call>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<Failure>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub build_log: Option<String>,
        /// How a call failed in another of its tries, where that differs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub other_error: Option<Failure>,
        /// The outcome of a second try with `-cl-opt-disable`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unoptimised: Option<TestOutcome>,
        /// It failed once, and passed when it was repeated.
        #[serde(default, skip_serializing_if = "is_default")]
        pub intermittent: bool,
        /// The failed test's OpenCL C, under a comment that says how to run it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reproducer: Option<String>,
    }
}

words! {
    #[derive(Default)]
    pub enum TestOutcome {
        Passed,
        Failed,
        #[default]
        Skipped,
    }
}

impl TestOutcome {
    pub fn word(&self) -> &str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
            Self::Other(word) => word,
        }
    }
}

impl Device {
    pub fn test(&self, name: &str) -> Option<&SelfTest> {
        self.tests.iter().find(|test| test.name == name)
    }
}

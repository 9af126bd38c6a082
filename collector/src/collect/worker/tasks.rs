//! Everything that a worker can be asked to do, each with the type of its answer.
//!
//! A task redoes whatever it needs of an earlier one, except loading libraries and listing platforms, so a new
//! worker can take over at any point.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use shared::report::Failure;

use super::{Workbench, Worker, builds, launches, listing, loading, null, probe, self_test, speed};

pub trait Task: Into<AnyTask> {
    type Answer: Serialize + DeserializeOwned;

    fn perform(self, worker: &mut Worker) -> Result<Self::Answer, Failure>;
}

/// Work in a context on one device. The worker makes the context first, if it has none.
pub trait DeviceTask: Into<AnyDeviceTask> {
    type Answer: Serialize + DeserializeOwned;

    fn perform(self, bench: &mut Workbench) -> Result<Self::Answer, Failure>;
}

/// Declares the enum in which tasks of one kind travel to the worker.
macro_rules! task_enum {
    ($name:ident on $subject:ty { $($module:ident::$task:ident,)* }) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum $name {
            $($task($module::$task),)*
        }

        $(
            impl From<$module::$task> for $name {
                fn from(task: $module::$task) -> Self {
                    Self::$task(task)
                }
            }
        )*

        impl $name {
            pub fn perform(self, subject: &mut $subject) -> Result<Box<RawValue>, Failure> {
                match self {
                    $(Self::$task(task) => encode(task.perform(subject)?),)*
                }
            }
        }
    };
}

task_enum! {
    AnyTask on Worker {
        loading::OpenLoader,
        loading::IdentifyLoader,
        loading::FindDriver,
        loading::OpenDriver,
        listing::ListPlatforms,
        listing::ListDriverPlatforms,
        listing::ListDevices,
        listing::ListOfflineDevices,
        listing::Query,
        listing::SizedQuery,
        null::TryNull,
        probe::ReleaseContext,
    }
}

task_enum! {
    AnyDeviceTask on Workbench {
        builds::BuildSource,
        builds::DescribeKernels,
        builds::ReadBinary,
        builds::ReleaseProgram,
        launches::RunLaunch,
        probe::CreateContext,
        probe::ListImageFormats,
        probe::BuildProbe,
        probe::ReadProbeLog,
        probe::QueryProbe,
        probe::RunProbe,
        probe::RecogniseProbeBinary,
        self_test::BuildTest,
        self_test::ReadTestLog,
        self_test::RunTest,
        speed::MeasureSpeed,
    }
}

fn encode(answer: impl Serialize) -> Result<Box<RawValue>, Failure> {
    to_raw_value(&answer).map_err(|error| Failure::Other(error.to_string()))
}

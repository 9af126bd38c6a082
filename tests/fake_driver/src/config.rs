//! What a copy of the driver serves, and how it misbehaves.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use shared::report::{Call, Report};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Config {
    /// Recorded error codes are returned again. Any other recorded failure, and any property that the
    /// report lacks, is `CL_INVALID_VALUE`.
    pub report: Report,
    /// All that match a call take effect, in this order.
    #[serde(default)]
    pub faults: Vec<Fault>,
    /// The binary of every program.
    #[serde(default)]
    pub binary: Vec<u8>,
    /// A file that gets a [`LoggedCall`] as a line of JSON before each call.
    #[serde(default)]
    pub log: Option<PathBuf>,
}

impl Config {
    /// Where the copy of the driver at this path looks for its configuration.
    pub fn path(library: &Path) -> PathBuf {
        library.with_extension("json")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// A bare `clGetPlatformInfo` or `clGetDeviceInfo` stands for every query of that kind.
    pub call: Call,
    pub effect: Effect,
    /// Only in calls about the device with this index in its platform.
    #[serde(default)]
    pub device: Option<usize>,
    /// Only while the process has loaded a file whose path holds this text.
    #[serde(default)]
    pub beside: Option<String>,
}

impl Fault {
    pub fn new(call: Call, effect: Effect) -> Self {
        Self { call, effect, device: None, beside: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// A real segmentation fault.
    Crash,
    /// Only the first time in any process. The file records that it has been.
    CrashOnce(PathBuf),
    Abort,
    Hang,
    Delay(Duration),
    /// Leaves a child process that holds every open descriptor for this long. The log names it too.
    Fork(Duration),
    /// Forks, and both processes return from the call.
    ForkAndReturn,
    /// Closes these descriptors, and opens `/dev/null` in their places if `reopen` is set.
    Close {
        descriptors: std::ops::Range<i32>,
        reopen: bool,
    },
    /// Reads from standard input.
    ReadInput,
    /// Calls C's `exit`.
    Exit(i32),
    /// Returns this OpenCL error code.
    Error(i32),
    Print {
        stream: Stream,
        bytes: Vec<u8>,
        times: usize,
    },
    /// Answers with these bytes in place of the recorded ones.
    Reply(Vec<u8>),
    /// Announces this size, or this count for a list, and writes what fits of the true answer.
    Size(usize),
    /// Announces the true size, but writes only this many bytes.
    ShortWrite(usize),
    /// Writes this many bytes after the answer, however small the buffer is.
    Overrun(usize),
    /// Announces the size, then returns this error code when it is given a buffer.
    FetchError(i32),
    /// Crashes only when it is asked for the size alone.
    CrashWithoutBuffer,
    /// At [`Call::clBuildProgram`]: `CL_BUILD_PROGRAM_FAILURE`, with this log.
    BuildFailure(String),
    /// At [`Call::clEnqueueNDRangeKernel`]: the kernel gets its last value wrong.
    WrongResult,
}

impl Effect {
    pub fn print(stream: Stream, text: &str) -> Self {
        Self::Print { stream, bytes: text.into(), times: 1 }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stream {
    Stdout,
    Stderr,
    /// Through `printf`, which holds the text back until C's streams are flushed.
    BufferedStdout,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoggedCall {
    pub process: u32,
    pub call: Call,
}

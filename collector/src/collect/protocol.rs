//! What the supervisor and a worker say to each other, as one JSON value a line.
//!
//! The supervisor sends lists of tasks. The worker answers each task in order, and names each function before it
//! calls it, so that the supervisor knows where a worker died.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use shared::catalogue::Key;
use shared::report::{Failure, ImageQuery, Position, Version};

pub use super::worker::Function;

/// The first argument that makes this program a worker.
pub const WORKER_ARGUMENT: &str = "__worker";

/// Each comment ends with the type of the answer. A task redoes whatever it needs of an earlier one, except
/// loading libraries and listing platforms, so a new worker can take over at any point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Loads the first of these libraries that loads: [`OpenedLoader`].
    OpenLoader(Vec<String>),
    /// [`LoaderIdentity`].
    IdentifyLoader,
    /// The index after the last platform then stands for the NULL platform: `usize`.
    ListPlatforms,
    /// Looks for a driver among those that the loader has loaded: `Option<`[`LoadedDriver`]`>`.
    FindDriver(String),
    /// Loads a driver without a loader, and gives its path: `Option<String>`.
    OpenDriver(String),
    /// Adds the platforms of the driver that was opened last: `usize`.
    ListDriverPlatforms,
    /// `usize`.
    ListDevices(usize),
    /// `usize`.
    ListOfflineDevices(usize),
    /// [`Reply`].
    Query(Target, Key),
    Exercise(Position, Exercise),
    /// [`NullAnswer`].
    Null(NullCall),
    /// Ends the process as any program does, through the drivers' exit handlers. It has no answer.
    Exit,
    /// The same, but closes the worker's output as soon as those handlers have run.
    Leave,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Target {
    Platform(usize),
    Device(Position),
    OfflineDevice(Position),
}

impl Target {
    pub fn platform(self) -> usize {
        match self {
            Self::Platform(platform) => platform,
            Self::Device(position) | Self::OfflineDevice(position) => position.platform,
        }
    }
}

/// Work in a device's context.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Exercise {
    /// `()`.
    CreateContext,
    /// `Vec<ImageFormat>`.
    ImageFormats(ImageQuery),
    /// `()`.
    Build,
    /// `String`.
    BuildLog,
    /// `u64`.
    WorkGroupMultiple,
    /// What the kernel wrote: `Vec<u32>`.
    Run,
    /// `Option<BinaryFormat>`.
    BinaryFormat,
    /// `()`.
    Release,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum NullCall {
    PlatformName,
    Devices,
    /// With the first device of this platform.
    Context(usize),
    ContextFromType(u64),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// It holds until the next one, across tasks.
    Calling(Function),
    Done(Box<RawValue>),
    Failed(Failure),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OpenedLoader {
    pub path: String,
    pub supported_opencl: Version,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LoaderIdentity {
    pub name: Option<String>,
    pub vendor: Option<String>,
    pub version: Option<String>,
    pub declared_opencl: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LoadedDriver {
    pub path: Option<String>,
    /// For each of the loader's platforms, its index among this driver's own.
    pub places: Vec<Option<usize>>,
}

/// A property as the driver gave it.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Bytes(Vec<u8>),
    /// The strings behind an array of pointers.
    Strings(Vec<String>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct NullAnswer {
    /// The platform that answered.
    pub platform: Option<usize>,
    pub platform_name: Option<String>,
    pub device_names: Vec<String>,
}

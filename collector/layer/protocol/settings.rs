//! What `clreport` tells the layer to do.

use super::capture::Wishes;
use super::codec::{Message, message};
use super::events::ImageFormat;

message! {
    pub struct Settings {
        /// The names of the error codes, for the lines that the layer prints.
        pub errors: Vec<ErrorName>,
        /// The queries whose answers describe a platform in the journal.
        pub platform_queries: Vec<u32>,
        pub device_queries: Vec<u32>,
        /// The names of the environment variables to record.
        pub variables: Vec<String>,
        /// Wait for each launch.
        pub sync: bool,
        pub capture: Option<Wishes>,
        pub stand_ins: Vec<StandIn>,
        /// Present under `replay`.
        pub pose: Option<Pose>,
    }
}

message! {
    /// A copy of the library under a loader's name.
    pub struct StandIn {
        pub name: String,
        /// What that name leads to in a process that has no folders of its own to search.
        pub loader: String,
        /// It is loaded before the program, whose own loader then comes after it.
        pub is_preloaded: bool,
    }
}

message! {
    pub struct ErrorName {
        pub code: i32,
        pub symbol: String,
    }
}

message! {
    /// How one local device is to pose as another. Whatever is absent stays as the local driver has it.
    pub struct Pose {
        /// The names of the local platform and device. The program sees no others.
        pub local_platform: String,
        pub local_device: String,
        /// The same in every replay of one report on one device. It marks the binaries that the program is given.
        pub id: u64,
        pub device_type: u64,
        pub platform_answers: Vec<PosedAnswer>,
        pub device_answers: Vec<PosedAnswer>,
        pub absent_functions: Vec<AbsentFunction>,
        /// The bits of a queue's properties that the device refuses.
        pub absent_queue_properties: u64,
        pub launches: LaunchLimits,
        pub memory: MemoryLimits,
        pub images: ImageLimits,
        pub compiler: Compiler,
    }
}

message! {
    pub struct AbsentFunction {
        pub name: String,
        pub error: i32,
        pub reason: String,
    }
}

message! {
    pub struct PosedAnswer {
        pub query: u32,
        pub reply: Reply,
    }
}

message! {
    pub enum Reply {
        Bytes(Vec<u8>),
        /// An array of pointers to these strings, each of which ends in a NUL.
        Pointers(Vec<String>),
        Error(i32),
    }
}

impl Default for Reply {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

message! {
    pub struct LaunchLimits {
        pub work_group_size: Option<u64>,
        pub work_item_sizes: Vec<u64>,
        /// The global size must be a multiple of the local size.
        pub uniform_only: bool,
        /// No global size may be 0.
        pub refuses_empty: bool,
        pub preferred_multiple: Option<u64>,
        pub local_memory: Option<u64>,
        pub constant_buffer_size: Option<u64>,
        pub constant_arguments: Option<u64>,
        pub kernels: Vec<PosedKernel>,
    }
}

message! {
    /// One kernel's own limits, when it is built with these options.
    pub struct PosedKernel {
        pub name: String,
        pub options: String,
        pub work_group_size: u64,
        /// Otherwise that size is only the answer to a query.
        pub is_enforced: bool,
        pub preferred_multiple: Option<u64>,
    }
}

message! {
    pub struct MemoryLimits {
        pub largest_allocation: Option<u64>,
        pub total: Option<u64>,
        /// In bytes.
        pub sub_buffer_alignment: Option<u64>,
    }
}

message! {
    pub struct ImageLimits {
        pub lacks_images: bool,
        pub sizes: Vec<ImageSizeLimit>,
        pub layers: Option<u64>,
        pub formats: Vec<PosedFormats>,
        /// Of the channel orders and types, for the lines that the layer prints.
        pub names: Vec<Name>,
    }
}

message! {
    pub struct Name {
        pub value: u32,
        pub symbol: String,
    }
}

message! {
    pub struct ImageSizeLimit {
        pub image_type: u32,
        /// For the width, height and depth, as far as the type has them.
        pub largest: Vec<Option<u64>>,
    }
}

message! {
    /// The answer to one call of `clGetSupportedImageFormats`.
    pub struct PosedFormats {
        pub image_type: u32,
        pub access: u64,
        pub formats: Vec<ImageFormat>,
        pub error: Option<i32>,
    }
}

/// A source does not compile when this macro is defined, and its log then names it.
pub const LARGE_CONSTANT: &str = "constant_array_is_too_large_for_the_replayed_device";

message! {
    pub struct Compiler {
        /// Goes before every source.
        pub prefix: String,
        /// In bytes, of an array that a source defines.
        pub largest_constant: Option<u64>,
        /// Is added to build options that name no `-cl-std`.
        pub default_standard: String,
        pub lacks: Vec<Lack>,
        /// Build options that start with one of these are left out.
        pub ignored_options: Vec<String>,
        /// Is added to all build options.
        pub extra_options: String,
        /// Is added to the options of a source that may have a barrier.
        pub barrier_options: String,
    }
}

message! {
    /// Something that the posed device's compiler does not have.
    pub struct Lack {
        /// An extension, a feature, or the option that asks for a version of OpenCL C.
        pub name: String,
        /// An unknown identifier, which the prefix turns each use into. It shows in the log of a build that fails.
        pub marker: String,
        /// Other words by which a compiler's error shows that this is what it lacks.
        pub signs: Vec<String>,
    }
}

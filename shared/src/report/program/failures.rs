//! A program's failed calls, with the arguments that matter.

use crate::report::{Call, Code, Failure, KernelProperties, Position, is_default, record};

record! {
    /// A call that failed, each time with the same error and arguments.
    pub struct FailedCall {
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        pub call: Call,
        pub error: Failure,
        pub count: u64,
        /// Its place in the program's own `platforms`. For a context, that of its first device.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub device: Option<Position>,
        #[serde(default, skip_serializing_if = "is_default")]
        pub arguments: Arguments,
        /// The driver accepted the command, and `error` is the status that it ended with.
        #[serde(default, skip_serializing_if = "is_default")]
        pub after_queuing: bool,
        /// After its last failure and on the same device, the same source was built, or a launch of that kernel, a
        /// buffer or an image of a like size made.
        #[serde(default, skip_serializing_if = "is_default")]
        pub later_succeeded: bool,
        /// The program made no other call afterwards, apart from releases.
        #[serde(default, skip_serializing_if = "is_default")]
        pub was_last: bool,
        /// What the driver told the context's callback during the call.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub driver_message: Option<String>,
        /// Why `replay` refused it. Absent when the driver did.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub refusal: Option<String>,
        /// The message in which a `quoted` program reported it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub line: Option<String>,
    }
}

record! {
    /// The arguments that matter to a failure, and the state that it met. Sizes of memory are in bytes.
    pub struct Arguments {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kernel: Option<String>,
        /// That kernel's own limits at a launch. Its local memory then includes the `local` arguments.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kernel_properties: Option<KernelProperties>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub global_size: Vec<u64>,
        /// Absent when the program left the choice to the driver.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub local_size: Vec<u64>,
        /// The kernel's arguments that had no value at a launch, counted from 0.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub unset_arguments: Vec<u64>,
        /// The kernel argument that was being set.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub index: Option<u64>,
        /// Of an allocation, a transfer or a kernel argument.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub size: Option<u64>,
        /// Where a transfer starts in its buffer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub offset: Option<u64>,
        /// The size of that buffer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub buffer_size: Option<u64>,
        /// What the process held when memory or resources first ran out in this way.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub allocated: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub image: Option<RequestedImage>,
        /// The `source` of the build that failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub source: Option<String>,
        /// The types of device that it asked for, such as `CL_DEVICE_TYPE_GPU`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub device_types: Vec<Code>,
        /// The id of a query that the catalogue does not know.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub query: Option<u64>,
    }
}

record! {
    pub struct RequestedImage {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub image_type: Option<Code>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub access: Option<Code>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub channel_order: Option<Code>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub channel_type: Option<Code>,
        /// In pixels: the width, then the height and depth where the type has them.
        #[serde(default)]
        pub size: Vec<u64>,
        /// The number of images in an array.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub layers: Option<u64>,
        /// Whether the device lists this format for this type and access. Absent when it would not say.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub format_listed: Option<bool>,
    }
}

//! The loader, the registered drivers, and what went wrong while they ran.

use super::{Call, Failure, is_default, record, words};
use crate::catalogue::ErrorCode;

/// The variables that tell a loader which drivers to use. No loader reads them all.
pub const LOADER_VARIABLES: [&str; 3] = ["OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"];

record! {
    /// The OpenCL library that programs call.
    pub struct Loader {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub path: Option<String>,
        /// Why no OpenCL library could be loaded.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub vendor: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub version: Option<String>,
        /// The OpenCL version that it claims, in its own words.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub declared_opencl: Option<String>,
        /// The newest OpenCL version whose functions it exports.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub supported_opencl: Option<super::Version>,
    }
}

record! {
    /// One registration of a driver.
    pub struct Driver {
        #[serde(default)]
        pub registered_by: Registration,
        /// The `.icd` file, variable or registry key that names it.
        #[serde(default)]
        pub entry: String,
        /// The library as the entry names it, stray spaces included.
        #[serde(default)]
        pub library: String,
        /// The file that the name leads to, with links followed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub resolved: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub problem: Option<DriverProblem>,
        /// The system's exact words for the problem.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<String>,
        /// Its platforms, as indices into the report's.
        #[serde(default)]
        pub platforms: Vec<usize>,
        /// It listed platforms only when it was tried alone, so other programs do not see them.
        #[serde(default, skip_serializing_if = "is_default")]
        pub only_alone: bool,
    }
}

words! {
    #[derive(Default)]
    pub enum Registration {
        #[default]
        IcdFile,
        Variable,
        Registry,
        DisplayAdapter,
        /// One of Windows' app packages.
        Package,
    }
}

words! {
    pub enum DriverProblem {
        /// The entry cannot be read, or names nothing.
        BadEntry,
        /// The registry value switches it off.
        Disabled,
        /// Its display adapter needs a restart, until which the loader skips it.
        AwaitsReboot,
        NotFound,
        /// The library exists but does not load.
        LoadFailed,
        /// The library loads but is no OpenCL driver.
        NotADriver,
        /// The driver loads but lists no platform.
        NoPlatform,
    }
}

record! {
    /// A call that crashed, hung or ended the process.
    pub struct Incident {
        /// The library at fault. Absent when no single one is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub driver: Option<String>,
        /// Such as `clGetDeviceInfo(CL_DEVICE_NAME)`, `clBuildProgram`, `load` or `exit`.
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        pub call: Call,
        pub failure: Failure,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub platform: Option<usize>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub device: Option<usize>,
        /// It did not happen when each driver was tried alone.
        #[serde(default, skip_serializing_if = "is_default")]
        pub only_together: bool,
        /// The fewest libraries that made it happen together, where they were found.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub clashing: Vec<String>,
        /// The kernel function in which a hung call slept.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub waiting_in: Option<String>,
        /// The hung process could not be killed: it is stuck inside a kernel driver.
        #[serde(default, skip_serializing_if = "is_default")]
        pub unkillable: bool,
    }
}

record! {
    /// What the loader does for a program that names no platform.
    pub struct NullAttempt {
        /// Such as `clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU)`.
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        pub call: Call,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<Failure>,
        /// The name of the platform that answered.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub platform: Option<String>,
        /// That platform's extension function suffix.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub suffix: Option<String>,
        /// The names of the devices in the context.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub devices: Vec<String>,
    }
}

impl NullAttempt {
    /// Its error, unless sound machines give that too: loaders may refuse NULL, and most types of device are absent.
    pub fn fault(&self) -> Option<&Failure> {
        const ROUTINE: [ErrorCode; 6] = [
            ErrorCode::CL_DEVICE_NOT_FOUND,
            ErrorCode::CL_INVALID_PLATFORM,
            ErrorCode::CL_INVALID_DEVICE_TYPE,
            ErrorCode::CL_INVALID_DEVICE,
            ErrorCode::CL_INVALID_VALUE,
            ErrorCode::CL_PLATFORM_NOT_FOUND_KHR,
        ];
        self.error.as_ref().filter(|error| error.is_fatal() || error.code().is_some_and(|it| !ROUTINE.contains(&it)))
    }
}

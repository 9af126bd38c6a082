//! Safe wrappers around OpenCL. Each holds a handle that a driver gave, and releases it when it is dropped.
//!
//! To add a call, declare it in `api` and wrap it in the file of the object that it acts on.

mod api;
mod buffers;
mod context;
mod device;
mod event;
mod image;
mod kernel;
mod libraries;
mod linking;
mod memory;
mod platform;
mod program;
mod properties;
mod queue;
mod shared_memory;
mod transfers;

use std::ffi::CString;

use shared::report::Failure;

pub use api::release_all;
pub use context::Context;
pub use device::Device;
pub use event::Event;
pub use image::Sampler;
pub use kernel::Kernel;
pub use libraries::{DriverLibrary, LoaderLibrary};
pub use memory::Memory;
pub use platform::Platform;
pub use program::Program;
pub use queue::Queue;
pub use shared_memory::SharedMemory;

/// For a source, a name or build options.
pub fn c_string(text: &str) -> Result<CString, Failure> {
    CString::new(text).map_err(|error| Failure::Other(error.to_string()))
}

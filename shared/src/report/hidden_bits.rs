//! The flags that a source's format never prints, and that an import therefore does not know.

use super::{Source, SourceFormat};
use crate::catalogue::Key::{self, *};

const DEFAULT_DEVICE: u64 = 1;
const SOFT_FLOAT: u64 = 1 << 6;
const CORRECTLY_ROUNDED: u64 = 1 << 7;
const BEYOND_PROFILING: u64 = !0b11;

impl Source {
    /// A mask of the bits of that property that may be set though the report shows them clear.
    pub fn hidden_bits(&self, key: Key) -> u64 {
        use SourceFormat::*;
        match (&self.format, key) {
            (AmdClinfo, CL_DEVICE_SINGLE_FP_CONFIG) => SOFT_FLOAT | CORRECTLY_ROUNDED,
            (Clinfo | ClinfoRaw, CL_DEVICE_HALF_FP_CONFIG | CL_DEVICE_DOUBLE_FP_CONFIG) => CORRECTLY_ROUNDED,
            (Clinfo | AmdClinfo, CL_DEVICE_QUEUE_PROPERTIES | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) => BEYOND_PROFILING,
            (Clinfo, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR) => BEYOND_PROFILING,
            (AmdClinfo, CL_DEVICE_TYPE) => DEFAULT_DEVICE,
            _ => 0,
        }
    }
}

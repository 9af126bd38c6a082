//! The outcome of building and running a small kernel on a device.

use super::{Failure, is_default, record, words};

record! {
    pub struct Probe {
        /// The preferred work-group size multiple of the compiled kernel.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub work_group_multiple: Option<u64>,
        /// The kernel ran and its result was right.
        #[serde(default, skip_serializing_if = "is_default")]
        pub verified: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub failure: Option<ProbeFailure>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub build_log: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub binary_format: Option<BinaryFormat>,
    }
}

record! {
    pub struct ProbeFailure {
        pub step: ProbeStep,
        pub error: Failure,
    }
}

words! {
    #[derive(Default)]
    pub enum ProbeStep {
        #[default]
        CreateContext,
        CreateProgram,
        Build,
        CreateKernel,
        QueryKernel,
        CreateQueue,
        CreateBuffer,
        Run,
        ReadResult,
        CheckResult,
        ReadBinary,
        Release,
    }
}

impl ProbeStep {
    /// Completes "cannot …".
    pub fn action(&self) -> &str {
        match self {
            Self::CreateContext => "create a context",
            Self::CreateProgram => "create a program",
            Self::Build => "compile a kernel",
            Self::CreateKernel => "create a kernel",
            Self::QueryKernel => "query a kernel",
            Self::CreateQueue => "create a queue",
            Self::CreateBuffer => "create a buffer",
            Self::Run => "run a kernel",
            Self::ReadResult => "read a result",
            Self::CheckResult => "compute the right result",
            Self::ReadBinary => "give a program's binary",
            Self::Release => "release what a kernel used",
            Self::Other(word) => word,
        }
    }

    pub fn is_query(&self) -> bool {
        matches!(self, Self::QueryKernel | Self::ReadBinary)
    }

    /// Whether an error in it leaves a kernel running and its result right.
    pub fn is_dispensable(&self) -> bool {
        self.is_query() || *self == Self::Release
    }
}

words! {
    #[derive(Default)]
    pub enum BinaryFormat {
        Ptx,
        SpirV,
        LlvmBitcode,
        Elf,
        AmdCatalyst,
        AmdOpencl2,
        Gallium,
        Rocm,
        Pocl,
        #[default]
        Unrecognised,
    }
}

impl BinaryFormat {
    pub fn title(&self) -> &str {
        match self {
            Self::Ptx => "PTX",
            Self::SpirV => "SPIR-V",
            Self::LlvmBitcode => "LLVM bitcode",
            Self::Elf => "native ELF",
            Self::AmdCatalyst => "AMD Catalyst",
            Self::AmdOpencl2 => "AMD OpenCL 2.0",
            Self::Gallium => "Gallium",
            Self::Rocm => "ROCm",
            Self::Pocl => "PoCL's container",
            Self::Unrecognised => "the driver's own",
            Self::Other(word) => word,
        }
    }
}

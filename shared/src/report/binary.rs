//! What a program's binary says about itself.

use super::{BinaryFormat, is_default, record};
use crate::catalogue::Unit;

record! {
    pub struct Binary {
        pub format: BinaryFormat,
        /// In bytes.
        pub size: u64,
        /// The version of the format: of PTX, of SPIR-V, or of ROCm's code object.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub version: Option<String>,
        /// Such as `gfx906`, `sm_90` or `spir64`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub target: Option<String>,
        /// Such as `GCN 1.4` or `Hopper`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub generation: Option<String>,
        #[serde(default)]
        pub kernels: Vec<KernelResources>,
        /// The instructions, as text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub code: Option<String>,
        /// The SHA-256 of all of that text, in hexadecimal. A dump has the code itself only with `--keep-code`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub code_sha256: Option<String>,
        /// Why there is no code, or what it lacks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub code_note: Option<String>,
    }
}

record! {
    /// What a kernel needs. A figure that the binary does not record is absent.
    pub struct KernelResources {
        pub name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub vector_registers: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scalar_registers: Option<u64>,
        /// PTX's registers, which the driver later maps to fewer real ones.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub virtual_registers: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub spilled_vector_registers: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub spilled_scalar_registers: Option<u64>,
        /// Local memory for each work-group, without what arguments add.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub local_bytes: Option<u64>,
        /// Private memory outside registers, for each work-item.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scratch_bytes: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub wavefront_size: Option<u64>,
        /// The size of its machine code.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub code_bytes: Option<u64>,
        /// The length of its PTX or SPIR-V.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub instructions: Option<u64>,
        /// Registers and memory are rounded up to the blocks that the hardware allocates.
        #[serde(default, skip_serializing_if = "is_default")]
        pub rounded_up: bool,
    }
}

/// One number about a kernel, ready to be shown or compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// Its member's name in a dump.
    pub name: &'static str,
    pub label: &'static str,
    pub unit: Unit,
    pub value: u64,
}

/// A figure's name, label and unit, and its value where one is recorded.
pub(super) type FigureRow = (&'static str, &'static str, Unit, Option<u64>);

impl Figure {
    /// Those of the rows that have a value.
    pub(super) fn recorded<const N: usize>(rows: [FigureRow; N]) -> Vec<Self> {
        rows.into_iter()
            .filter_map(|(name, label, unit, value)| Some(Self { name, label, unit, value: value? }))
            .collect()
    }
}

impl Binary {
    /// Such as `PTX 8.7 for sm_90 (Hopper)`.
    pub fn title(&self) -> String {
        let mut title = self.format.title().to_string();
        match (&self.format, &self.version) {
            (BinaryFormat::Rocm, Some(version)) => title += &format!(" code object {version}"),
            (_, Some(version)) => title += &format!(" {version}"),
            (_, None) => {}
        }
        match (&self.target, &self.generation) {
            (Some(target), Some(generation)) => format!("{title} for {target} ({generation})"),
            (Some(name), None) | (None, Some(name)) => format!("{title} for {name}"),
            (None, None) => title,
        }
    }
}

impl KernelResources {
    /// The figures that the binary records.
    pub fn figures(&self) -> Vec<Figure> {
        Figure::recorded(self.rows())
    }

    /// Of each figure that there can be, with its name.
    pub fn labels() -> [(&'static str, &'static str); 10] {
        Self::default().rows().map(|(name, label, ..)| (name, label))
    }

    fn rows(&self) -> [FigureRow; 10] {
        [
            ("vector_registers", "Vector registers", Unit::None, self.vector_registers),
            ("scalar_registers", "Scalar registers", Unit::None, self.scalar_registers),
            ("virtual_registers", "Virtual registers", Unit::None, self.virtual_registers),
            ("spilled_vector_registers", "Spilled vector registers", Unit::None, self.spilled_vector_registers),
            ("spilled_scalar_registers", "Spilled scalar registers", Unit::None, self.spilled_scalar_registers),
            ("local_bytes", "Declared local memory", Unit::Bytes, self.local_bytes),
            ("scratch_bytes", "Scratch memory", Unit::Bytes, self.scratch_bytes),
            ("wavefront_size", "Wavefront size", Unit::None, self.wavefront_size),
            ("code_bytes", "Code size", Unit::Bytes, self.code_bytes),
            ("instructions", "Instructions", Unit::None, self.instructions),
        ]
    }
}

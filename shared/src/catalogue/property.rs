//! The columns of the catalogue.

use super::{Names, Version};

#[derive(Debug)]
pub struct Property {
    /// The key in a dump: the core name if there is one, and of two core names the older.
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub id: u32,
    pub ty: Type,
    pub unit: Unit,
    pub group: Group,
    pub label: &'static str,
    pub explanation: &'static str,
    /// The OpenCL version that made it core.
    pub since: Option<Version>,
    /// Extensions, any one of which provides it.
    pub extensions: &'static [&'static str],
    /// The extension answers it on GPUs alone.
    pub gpu_only: bool,
    /// Only some revisions of the extension have it, so a sound driver may reject it.
    pub revision_dependent: bool,
    pub nature: Nature,
}

impl Property {
    pub fn scope(&self) -> Scope {
        match self.group {
            Group::Platform => Scope::Platform,
            _ => Scope::Device,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.alias)
    }

    /// Whether it is one number that measures something, so that ratios and thresholds make sense.
    pub fn is_quantity(&self) -> bool {
        matches!(self.ty, Type::Uint | Type::Ulong | Type::Size) && !matches!(self.unit, Unit::Hex | Unit::Ordinal)
    }

    /// What provides it, such as `OpenCL 2.1 or cl_khr_il_program`.
    pub fn provider(&self) -> String {
        let core = self.since.map(|since| format!("OpenCL {}", since.short()));
        let extensions = self.extensions.iter().map(|name| name.to_string());
        core.into_iter().chain(extensions).collect::<Vec<_>>().join(" or ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Platform,
    Device,
}

/// A property's C type. Each variant's comment names the `Value` that a report holds for it.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    /// `cl_bool`: `Bool`.
    Bool,
    /// `cl_uint`: `Number`.
    Uint,
    /// `cl_int`: `Signed`.
    Int,
    /// `cl_ulong`: `Number`.
    Ulong,
    /// `size_t`: `Number`.
    Size,
    /// `cl_uint[]`, or `cl_int[]` of counts: `Numbers`.
    Uints,
    /// `size_t[]`: `Numbers`.
    Sizes,
    /// `char[]`: `Text`.
    Text,
    /// `char[]` of names with this separator: `Names`.
    List(char),
    /// `const char*[]`, pointing into the driver: `Names`.
    StringPointers,
    /// `cl_version`: `Version`.
    Version,
    /// `cl_name_version[]`: `NamedVersions`.
    NamedVersions,
    /// `cl_bitfield`: `Number`.
    Flags(&'static Names),
    /// `cl_bitfield[]`: `Numbers`.
    FlagsList(&'static Names),
    /// A struct of `cl_bool`: `Number`, with one bit for each member.
    BoolStruct(&'static Names),
    /// `cl_uint` enumeration: `Number`.
    Enum(&'static Names),
    /// `cl_uint[]` of enumerations: `Numbers`.
    Enums(&'static Names),
    /// `intptr_t[]` of enumerations: `Numbers`.
    PointerSizedEnums(&'static Names),
    /// `cl_ulong[]` of enumerations: `Numbers`.
    WideEnums(&'static Names),
    /// `cl_uchar[N]`: `Bytes`, or `Masked`.
    Bytes(usize),
    /// `cl_device_pci_bus_info_khr`: `Pci`.
    PciBusInfo,
    /// `cl_device_topology_amd`: `Pci` without a domain, or `Numbers` when it is not PCI.
    AmdTopology,
    /// `cl_queue_family_properties_intel[]`: `QueueFamilies`.
    QueueFamilies,
    /// An object's address: `Number`.
    Handle,
    /// Objects' addresses: `Numbers`.
    Handles,
}

impl Type {
    /// Whether each of its numbers is a set of flags.
    pub fn is_bitfield(self) -> bool {
        matches!(self, Self::Flags(_) | Self::FlagsList(_) | Self::BoolStruct(_))
    }

    /// The names of its flags or enumerations.
    pub fn names(self) -> Option<&'static Names> {
        match self {
            Self::Flags(names)
            | Self::FlagsList(names)
            | Self::BoolStruct(names)
            | Self::Enum(names)
            | Self::Enums(names)
            | Self::PointerSizedEnums(names)
            | Self::WideEnums(names) => Some(names),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    None,
    Bytes,
    Kibibytes,
    Bits,
    Megahertz,
    Nanoseconds,
    Pixels,
    Celsius,
    /// An id or a mask: read in hexadecimal, and no quantity.
    Hex,
    /// A number that names something, such as a revision, and is no quantity.
    Ordinal,
}

impl Unit {
    /// What follows an exact number. Empty for a plain number.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Kibibytes => "KiB",
            Self::Bits => "bits",
            Self::Megahertz => "MHz",
            Self::Nanoseconds => "ns",
            Self::Pixels => "pixels",
            Self::Celsius => "°C",
            Self::None | Self::Hex | Self::Ordinal => "",
        }
    }
}

/// What it means when two devices disagree on a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// They are different kinds of device.
    Stable,
    /// They sit in different slots.
    Location,
    /// They are different cards. Masked unless the user asks to keep it.
    Identifier,
    /// Nothing: it changes from one run to the next.
    Volatile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    Identity,
    Compute,
    Memory,
    SharedMemory,
    Arithmetic,
    Atomics,
    Images,
    Language,
    Queues,
    Partitioning,
    Interop,
    Hardware,
    Extensions,
    Platform,
}

impl Group {
    pub const ALL: [Self; 14] = {
        use Group::*;
        [
            Identity,
            Compute,
            Memory,
            SharedMemory,
            Arithmetic,
            Atomics,
            Images,
            Language,
            Queues,
            Partitioning,
            Interop,
            Hardware,
            Extensions,
            Platform,
        ]
    };

    pub fn title(self) -> &'static str {
        match self {
            Self::Identity => "Device",
            Self::Compute => "Compute",
            Self::Memory => "Memory",
            Self::SharedMemory => "Shared memory",
            Self::Arithmetic => "Arithmetic",
            Self::Atomics => "Atomics",
            Self::Images => "Images",
            Self::Language => "Compiler and language",
            Self::Queues => "Queues and pipes",
            Self::Partitioning => "Partitioning",
            Self::Interop => "Interoperation",
            Self::Hardware => "Hardware",
            Self::Extensions => "Extensions",
            Self::Platform => "Platform",
        }
    }
}

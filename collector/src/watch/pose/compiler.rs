//! Writes the lines that go before each source, and take from the local compiler what the posed one lacks.
//!
//! Every missing extension and feature loses its macro. Those in [`VOCABULARIES`] also lose their types and functions.

use std::collections::BTreeSet;

use shared::catalogue::{FEATURE_PREFIX, Key};
use shared::report::{Device, Reading, Subject, Value, Version};

use crate::watch::protocol::settings::{Compiler, LARGE_CONSTANT, Lack};

const VERSIONS: [Version; 5] =
    [Version::new(1, 1, 0), Version::new(1, 2, 0), Version::new(2, 0, 0), Version::new(3, 0, 0), Version::new(3, 1, 0)];
const WIDTHS: [&str; 6] = ["", "2", "3", "4", "8", "16"];

/// The words of OpenCL C that a device has only with one of these extensions or features.
struct Vocabulary {
    /// The first is the one that messages name.
    any_of: &'static [&'static str],
    /// Each stands for its vectors and its conversions too.
    numbers: &'static [&'static str],
    types: &'static [&'static str],
    functions: &'static [&'static str],
    /// With their parameters. They stay for 32-bit values.
    atomics: &'static [(&'static str, &'static str)],
}

const NO_WORDS: Vocabulary = Vocabulary { any_of: &[], numbers: &[], types: &[], functions: &[], atomics: &[] };

#[rustfmt::skip]
const VOCABULARIES: [Vocabulary; 19] = [
    Vocabulary { any_of: &["cl_khr_fp64", "cl_amd_fp64", "__opencl_c_fp64"], numbers: &["double"], ..NO_WORDS },
    // Every device may point to a `half`. Without the pragma, the compiler itself refuses to compute with one.
    Vocabulary { any_of: &["cl_khr_fp16"], types: &["half2", "half3", "half4", "half8", "half16"], ..NO_WORDS },
    Vocabulary { any_of: &["__opencl_c_int64", "cles_khr_int64"], numbers: &["long", "ulong"], ..NO_WORDS },
    Vocabulary {
        any_of: &["__opencl_c_images"],
        types: &["image1d_t", "image1d_array_t", "image1d_buffer_t", "image2d_t", "image2d_array_t", "image3d_t"],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_int64_base_atomics"],
        atomics: &[
            ("add", "p, v"), ("sub", "p, v"), ("xchg", "p, v"), ("inc", "p"), ("dec", "p"), ("cmpxchg", "p, old, v"),
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_int64_extended_atomics"],
        atomics: &[("min", "p, v"), ("max", "p, v"), ("and", "p, v"), ("or", "p, v"), ("xor", "p, v")],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_subgroups", "cl_intel_subgroups", "__opencl_c_subgroups"],
        functions: &[
            "get_sub_group_size", "get_max_sub_group_size", "get_num_sub_groups", "get_sub_group_id",
            "get_sub_group_local_id", "sub_group_barrier", "sub_group_all", "sub_group_any", "sub_group_broadcast",
            "sub_group_reduce_add", "sub_group_reduce_min", "sub_group_reduce_max", "sub_group_scan_inclusive_add",
            "sub_group_scan_exclusive_add",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_subgroup_shuffle"],
        functions: &[
            "sub_group_shuffle", "sub_group_shuffle_xor",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_subgroup_shuffle_relative"],
        functions: &[
            "sub_group_shuffle_up", "sub_group_shuffle_down",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_subgroup_ballot"],
        functions: &[
            "sub_group_ballot", "sub_group_inverse_ballot", "sub_group_ballot_bit_count", "sub_group_broadcast_first",
            "sub_group_non_uniform_broadcast",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_subgroup_non_uniform_vote"],
        functions: &[
            "sub_group_elect", "sub_group_non_uniform_all", "sub_group_non_uniform_any",
            "sub_group_non_uniform_all_equal",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_subgroup_non_uniform_arithmetic"],
        functions: &[
            "sub_group_non_uniform_reduce_add", "sub_group_non_uniform_reduce_min",
            "sub_group_non_uniform_reduce_max", "sub_group_non_uniform_scan_inclusive_add",
            "sub_group_non_uniform_scan_exclusive_add",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_intel_subgroups"],
        functions: &[
            "intel_sub_group_shuffle", "intel_sub_group_shuffle_xor", "intel_sub_group_shuffle_up",
            "intel_sub_group_shuffle_down", "intel_sub_group_block_read", "intel_sub_group_block_write",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_extended_bit_ops"],
        functions: &[
            "bitfield_insert", "bitfield_extract_signed", "bitfield_extract_unsigned", "bit_reverse",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["cl_khr_integer_dot_product"],
        functions: &[
            "dot_acc_sat", "dot_4x8packed_uu_uint", "dot_4x8packed_ss_int", "dot_4x8packed_us_int",
            "dot_4x8packed_su_int",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["__opencl_c_work_group_collective_functions"],
        functions: &[
            "work_group_all", "work_group_any", "work_group_broadcast", "work_group_reduce_add", "work_group_reduce_min",
            "work_group_reduce_max", "work_group_scan_inclusive_add", "work_group_scan_exclusive_add",
        ],
        ..NO_WORDS
    },
    Vocabulary {
        any_of: &["__opencl_c_generic_address_space"],
        functions: &["to_global", "to_local", "to_private", "get_fence"],
        ..NO_WORDS
    },
    Vocabulary { any_of: &["__opencl_c_pipes"], functions: &["read_pipe", "write_pipe"], ..NO_WORDS },
    Vocabulary { any_of: &["__opencl_c_device_enqueue"], functions: &["enqueue_kernel"], ..NO_WORDS },
];

/// Defined when a source is built with the default version of OpenCL C, which is never refused.
const DEFAULT_MARK: &str = "CLREPORT_DEFAULT_STANDARD";

/// Unoptimised, a call of an inline function needs a definition elsewhere. PoCL itself defines `inline` away for that.
const UNOPTIMISED: &str = "-cl-opt-disable -D__inline= -D__inline__=";

pub fn compiler(posed: &Device, local: &Device, optimises_barriers: bool) -> Compiler {
    let mut lines = vec!["#ifndef CLREPORT_REPLAY".to_string(), "#define CLREPORT_REPLAY".into()];
    let mut lacks = Vec::new();

    let mut names: BTreeSet<&str> = VOCABULARIES.iter().flat_map(|words| words.any_of).copied().collect();
    names.extend(local.extensions().into_iter().flat_map(Value::names).chain(local.features().unwrap_or_default()));
    for name in names.into_iter().filter(|name| is_identifier(name) && has(posed, name) == Some(false)) {
        lines.push(format!("#undef {name}"));
        // Clang's own errors quote the type, as in `'__private half'`.
        let signs = if name == "cl_khr_fp16" { vec!["half'".into()] } else { Vec::new() };
        lacks.push(Lack { name: name.into(), marker: marker(name), signs });
    }
    for words in VOCABULARIES.iter().filter(|words| words.is_lacking_on(posed)) {
        lines.extend(words.removal());
    }
    for version in VERSIONS.into_iter().filter(|&version| compiles(posed, version) == Some(false)) {
        let marker = marker(&format!("opencl_c_{}_{}", version.major, version.minor));
        lines.push(format!(
            "#if __OPENCL_C_VERSION__ == {} && !defined({DEFAULT_MARK})\n#error {marker}\n#endif",
            as_macro(version)
        ));
        lacks.push(Lack { name: format!("-cl-std=CL{}", version.short()), marker, signs: Vec::new() });
    }
    lines.push(format!("#ifdef {LARGE_CONSTANT}\n#error {LARGE_CONSTANT}\n#endif"));
    lines.extend(device_macros(posed));
    lines.push("#endif\n#line 1\n".into());

    // Without the option, the specification takes the newest OpenCL C 1.x. No option names 1.0.
    let default_standard = match compiles(posed, Version::new(1, 2, 0)) {
        Some(true) => "-cl-std=CL1.2".into(),
        Some(false) => format!("-cl-std=CL1.1 -D{DEFAULT_MARK}"),
        None => String::new(),
    };
    Compiler {
        prefix: lines.join("\n"),
        largest_constant: posed.number(Key::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        default_standard,
        ignored_options: ignored_options(posed, local),
        lacks,
        // It tells which arguments are `constant`.
        extra_options: "-cl-kernel-arg-info".into(),
        barrier_options: if optimises_barriers { "" } else { UNOPTIMISED }.into(),
    }
}

/// The options of `cl_nv_compiler_options` only tune NVIDIA's code, and any other compiler refuses them.
fn ignored_options(posed: &Device, local: &Device) -> Vec<String> {
    let takes_them = |device: &Device| device.has_extension("cl_nv_compiler_options") == Some(true);
    if takes_them(posed) && !takes_them(local) { vec!["-cl-nv-".into()] } else { Vec::new() }
}

impl Vocabulary {
    /// Only when the report rules the first name out, and shows none of the others.
    fn is_lacking_on(&self, device: &Device) -> bool {
        has(device, self.any_of[0]) == Some(false) && self.any_of.iter().all(|name| has(device, name) != Some(true))
    }

    fn removal(&self) -> Vec<String> {
        let marker = marker(self.any_of[0]);
        let vectors = self.numbers.iter().flat_map(|number| WIDTHS.map(|width| format!("{number}{width}")));
        let vectors: Vec<String> = vectors.collect();
        let conversions = vectors.iter().flat_map(|vector| [format!("convert_{vector}"), format!("as_{vector}")]);

        let mut lines = Vec::new();
        for name in vectors.iter().map(String::as_str).chain(self.types.iter().copied()) {
            // The program's own `-Ddouble=float` stays.
            lines.push(format!("#ifndef {name}\n#define {name} {marker}\n#endif"));
        }
        for name in conversions.chain(self.functions.iter().map(|&name| name.into())) {
            // Each has a name of its own, so a program may still define its own stand-ins.
            lines.push(format!("#undef {name}\n#define {name} {marker}_{name}"));
        }
        for (operation, parameters) in self.atomics {
            let check = format!("sizeof(struct {{ _Static_assert(sizeof(*(p)) < 8, \"{marker}\"); int unused; }})");
            let call = format!("((void){check}, atomic_{operation}({parameters}))");
            lines.push(format!("#undef atom_{operation}\n#define atom_{operation}({parameters}) {call}"));
        }
        lines
    }
}

fn device_macros(device: &Device) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(version) = device.opencl_version() {
        lines.push(format!("#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {}", as_macro(version)));
    }
    if device.boolean(Key::CL_DEVICE_IMAGE_SUPPORT) == Some(false) {
        lines.push("#undef __IMAGE_SUPPORT__".into());
    }
    if device.text(Key::CL_DEVICE_PROFILE) == Some("EMBEDDED_PROFILE") {
        lines.push("#undef __EMBEDDED_PROFILE__\n#define __EMBEDDED_PROFILE__ 1".into());
    }
    lines
}

fn marker(name: &str) -> String {
    format!("{name}_is_missing_on_the_replayed_device")
}

/// Whether programs need this extension or feature for types or functions of their own.
pub fn has_vocabulary(name: &str) -> bool {
    VOCABULARIES.iter().any(|words| words.any_of.contains(&name))
}

/// Such as 120.
fn as_macro(version: Version) -> u64 {
    u64::from(version.major) * 100 + u64::from(version.minor) * 10
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(['c', '_']) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// An extension or a feature. `None` when the report does not say.
fn has(device: &Device, name: &str) -> Option<bool> {
    let is_full_profile = device.text(Key::CL_DEVICE_PROFILE) == Some("FULL_PROFILE");
    // Some drivers of OpenCL 3.0 leave out of their list what their other answers promise.
    match name {
        "__opencl_c_images" => device.boolean(Key::CL_DEVICE_IMAGE_SUPPORT),
        "__opencl_c_int64" if is_full_profile => Some(true),
        _ if name.starts_with(FEATURE_PREFIX) => Some(device.features()?.contains(&name)),
        _ => device.has_extension(name),
    }
}

/// Whether it compiles that version of OpenCL C. `None` when the report does not say.
pub fn compiles(device: &Device, version: Version) -> Option<bool> {
    let is_same = |other: Version| (other.major, other.minor) == (version.major, version.minor);
    // OpenCL 1.0 has no query for it.
    if device.opencl_version() == Some(Version::new(1, 0, 0)) {
        return Some(false);
    }
    let stated = Version::of_opencl(device.text(Key::CL_DEVICE_OPENCL_C_VERSION)?)?;
    match device.reading(Key::CL_DEVICE_OPENCL_C_ALL_VERSIONS) {
        _ if version <= stated => Some(true),
        Reading::Value(Value::NamedVersions(all)) => Some(all.iter().any(|entry| is_same(entry.version))),
        Reading::NotOffered => Some(false),
        _ => None,
    }
}

pub fn takes_il(device: &Device) -> Option<bool> {
    match device.reading(Key::CL_DEVICE_IL_VERSION) {
        Reading::Value(Value::Text(text)) => Some(!text.trim().is_empty()),
        Reading::Value(versions) => Some(versions.names().next().is_some()),
        Reading::NotOffered => Some(false),
        Reading::Failed(_) | Reading::NotRecorded => None,
    }
}

/// The versions of OpenCL C that the first device compiles and the second does not.
pub fn versions_beyond(posed: &Device, local: &Device) -> Vec<Version> {
    let is_beyond =
        |&version: &Version| compiles(posed, version) == Some(true) && compiles(local, version) == Some(false);
    VERSIONS.into_iter().filter(is_beyond).collect()
}

//! What a program can do on a device, in the few respects that decide whether most programs run.

use super::machines::DeviceKind;
use crate::catalogue::Key::{self, *};
use crate::report::substitutes::substitute;
use crate::report::{BuildOutcome, Device, DeviceRef, Reading, Subject, TestOutcome, Value, Version};

/// Something that a device has or lacks.
pub struct Feature {
    /// Follows "has".
    pub words: &'static str,
    pub label: &'static str,
    /// It is told only where two devices differ in it, never as agreed on or as unknown.
    pub(super) is_detail: bool,
    /// The words of a feature without which this one goes without saying.
    pub(super) part_of: Option<&'static str>,
    /// `None` when the report does not say.
    is_on: fn(&Device) -> Option<bool>,
}

const fn feature(words: &'static str, label: &'static str, is_on: fn(&Device) -> Option<bool>) -> Feature {
    Feature { words, label, is_detail: false, part_of: None, is_on }
}

impl Feature {
    const fn detail(self) -> Self {
        Self { is_detail: true, ..self }
    }

    const fn detail_of(self, whole: &'static str) -> Self {
        Self { part_of: Some(whole), ..self.detail() }
    }
}

const IMAGES: &str = "images";
const SVM: &str = "shared virtual memory";

pub const FEATURES: [Feature; 11] = [
    feature("doubles", "Doubles", |device| has_in_any_form(device, "cl_khr_fp64")),
    feature("halves", "Halves", |device| device.has_extension("cl_khr_fp16")),
    feature(IMAGES, "Images", has_images),
    feature("3D image writes", "3D image writes", writes_3d_images).detail_of(IMAGES),
    feature("sub-groups", "Sub-groups", has_sub_groups),
    feature("64-bit integers", "64-bit integers", has_long_integers).detail(),
    feature("64-bit atomics", "64-bit atomics", |device| device.has_extension("cl_khr_int64_base_atomics")),
    feature("64-bit addresses", "64-bit addresses", has_wide_addresses).detail(),
    feature(SVM, "Shared virtual memory", |device| is_set(device, CL_DEVICE_SVM_CAPABILITIES)),
    feature("fine-grained SVM", "Fine-grained SVM", has_fine_grained_svm).detail_of(SVM),
    feature("SPIR-V", "SPIR-V", takes_spir_v),
];

pub(super) struct Limit {
    pub key: Key,
    /// Follows "has", for the device with the greater limit.
    pub more: &'static str,
    /// `None` for a detail, which is told only where two devices differ in it.
    pub noun: Option<&'static str>,
}

pub(super) const LIMITS: [Limit; 6] = [
    Limit { key: CL_DEVICE_MAX_WORK_GROUP_SIZE, more: "larger work-groups", noun: Some("work-group size") },
    Limit { key: CL_DEVICE_LOCAL_MEM_SIZE, more: "more local memory", noun: Some("local memory") },
    Limit { key: CL_DEVICE_GLOBAL_MEM_SIZE, more: "more memory", noun: Some("memory") },
    Limit { key: CL_DEVICE_MAX_MEM_ALLOC_SIZE, more: "larger buffers", noun: Some("buffer size") },
    Limit { key: CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, more: "more constant memory", noun: None },
    Limit { key: CL_DEVICE_IMAGE2D_MAX_WIDTH, more: "wider images", noun: None },
];

/// `CL_DEVICE_SVM_FINE_GRAIN_BUFFER`, which every finer level implies.
const FINE_GRAINED_BUFFERS: u64 = 1 << 1;

/// `None` stands wherever the report does not say.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    pub(super) kind: Option<DeviceKind>,
    pub(super) has_compiler: Option<bool>,
    pub opencl_c: Option<Version>,
    /// Much of OpenCL C 2.0 is optional in 3.0, so most devices of the latter do not list the former.
    pub(super) skips_opencl_c_2: bool,
    /// For each of [`FEATURES`].
    pub features: [Option<bool>; FEATURES.len()],
    /// For each of [`LIMITS`].
    pub(super) limits: [Option<u64>; LIMITS.len()],
    /// Why programs cannot use it, in the words of the report's verdict.
    pub(super) fault: Option<String>,
    pub(super) trials: Vec<Trial>,
}

/// Something that was tried on the device.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Trial {
    pub kind: TrialKind,
    pub name: String,
    pub passed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TrialKind {
    SelfTest,
    Build,
}

impl Abilities {
    pub(super) fn of(at: DeviceRef, fault: Option<String>) -> Self {
        let device = at.device;
        Self {
            // Without a type, the kind is a guess from the name: enough for pairing, but not to be told as a fact.
            kind: device.number(CL_DEVICE_TYPE).is_some().then(|| DeviceKind::of(at)),
            fault,
            has_compiler: device.boolean(CL_DEVICE_COMPILER_AVAILABLE),
            opencl_c: device.opencl_c_version(),
            skips_opencl_c_2: skips_opencl_c_2(device),
            features: FEATURES.map(|feature| (feature.is_on)(device)),
            limits: LIMITS.map(|limit| limit_of(device, limit.key)),
            trials: trials(device),
        }
    }

    /// Whether it is known to lack the feature with these words.
    pub(super) fn lacks(&self, words: &str) -> bool {
        FEATURES.iter().zip(self.features).any(|(feature, has)| feature.words == words && has == Some(false))
    }
}

fn trials(device: &Device) -> Vec<Trial> {
    let mut trials = Vec::new();
    for test in device.tests.iter().filter(|test| matches!(test.outcome, TestOutcome::Passed | TestOutcome::Failed)) {
        let passed = test.outcome == TestOutcome::Passed;
        trials.push(Trial { kind: TrialKind::SelfTest, name: test.name.clone(), passed });
    }
    for build in &device.builds {
        let passed = build.outcome(device) == BuildOutcome::Builds;
        trials.push(Trial { kind: TrialKind::Build, name: build.title(), passed });
    }
    trials
}

/// Some drivers give a size for images that they do not have.
fn limit_of(device: &Device, key: Key) -> Option<u64> {
    if key == CL_DEVICE_IMAGE2D_MAX_WIDTH && device.boolean(CL_DEVICE_IMAGE_SUPPORT) != Some(true) {
        return None;
    }
    device.number(key)
}

fn has_images(device: &Device) -> Option<bool> {
    if device.fault_of_images().is_some() { None } else { is_set(device, CL_DEVICE_IMAGE_SUPPORT) }
}

fn writes_3d_images(device: &Device) -> Option<bool> {
    if is_set(device, CL_DEVICE_IMAGE_SUPPORT)? {
        has_in_any_form(device, "cl_khr_3d_image_writes")
    } else {
        Some(false)
    }
}

/// Only the embedded profile may go without them.
fn has_long_integers(device: &Device) -> Option<bool> {
    if device.text(CL_DEVICE_PROFILE)? == "FULL_PROFILE" || device.has_extension("cles_khr_int64")? {
        return Some(true);
    }
    is_set(device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG)
}

fn has_wide_addresses(device: &Device) -> Option<bool> {
    Some(device.number(CL_DEVICE_ADDRESS_BITS)? >= 64)
}

fn has_fine_grained_svm(device: &Device) -> Option<bool> {
    let has_any = is_set(device, CL_DEVICE_SVM_CAPABILITIES)?;
    Some(has_any && device.number(CL_DEVICE_SVM_CAPABILITIES)? & FINE_GRAINED_BUFFERS != 0)
}

fn skips_opencl_c_2(device: &Device) -> bool {
    match device.properties.get(CL_DEVICE_OPENCL_C_ALL_VERSIONS) {
        Some(Value::NamedVersions(all)) => all.iter().all(|entry| entry.version.major != 2),
        _ => false,
    }
}

fn has_in_any_form(device: &Device, extension: &str) -> Option<bool> {
    if substitute(extension, device).is_some() { Some(true) } else { device.has_extension(extension) }
}

/// Since OpenCL 2.1 a device can have them without any extension, and only its number of sub-groups says so.
fn has_sub_groups(device: &Device) -> Option<bool> {
    match has_in_any_form(device, "cl_khr_subgroups")? {
        true => Some(true),
        false => is_set(device, CL_DEVICE_MAX_NUM_SUB_GROUPS),
    }
}

fn takes_spir_v(device: &Device) -> Option<bool> {
    match device.reading(CL_DEVICE_IL_VERSION) {
        Reading::Value(Value::Text(languages)) => Some(languages.contains("SPIR-V")),
        Reading::Value(languages) => Some(languages.names().any(|name| name.contains("SPIR-V"))),
        Reading::NotOffered => Some(false),
        Reading::Failed(_) | Reading::NotRecorded => None,
    }
}

fn is_set(device: &Device, key: Key) -> Option<bool> {
    match device.reading(key) {
        Reading::Value(&Value::Bool(is_true)) => Some(is_true),
        Reading::Value(&Value::Number(number)) => Some(number != 0),
        Reading::NotOffered => Some(false),
        _ => None,
    }
}

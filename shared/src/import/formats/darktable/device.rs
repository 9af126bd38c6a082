//! The lines in which darktable describes one device.

use crate::catalogue::Key::{self, *};
use crate::import::formats::{log, values};
use crate::report::Value;

/// Forums curl darktable's quotes, and Markdown takes its backtick.
const QUOTES: [char; 5] = ['\'', '`', '‘', '’', '"'];

/// Labels that start darktable's own settings and findings, which are no answers of the driver.
#[rustfmt::skip]
const SETTINGS: [&str; 17] = [
    "CONF KEY", "CANONICAL NAME", "ADDRESS ALIGN", "ASYNC PIXELPIPE", "PINNED MEMORY", "MEMORY TUNING",
    "FORCED HEADROOM", "AVOID ATOMICS", "MICRO NAP", "ROUNDUP ", "CHECK EVENT HANDLES", "PERFORMANCE",
    "TILING ADVANTAGE", "DEFAULT DEVICE", "KERNEL ", "CL COMPILER", "UNIFIED MEM SIZE",
];

/// A line with a label in capitals. Where a variant holds `None`, the value was not understood.
pub enum Field<'a> {
    /// darktable's number for the device, and its name.
    Device(Option<(usize, &'a str)>),
    Platform(Option<PlatformLine<'a>>),
    Properties(Option<Vec<(Key, Value)>>),
    Setting,
    Unknown,
}

pub struct PlatformLine<'a> {
    pub name: &'a str,
    pub vendor: &'a str,
    pub device_vendor_id: Option<u32>,
}

/// Whether no other program prints such a line.
pub fn is_distinctive(text: &str) -> bool {
    let labels = ["PLATFORM, VENDOR & ID:", "PLATFORM NAME & VENDOR:", "CANONICAL NAME:", "ASYNC PIXELPIPE:"];
    labels.iter().any(|label| text.starts_with(label))
}

pub fn field(text: &str) -> Option<Field<'_>> {
    if SETTINGS.iter().any(|label| text.starts_with(label)) {
        return Some(Field::Setting);
    }
    let (label, value) = log::label_and_value(text)?;
    let one = |key, value: Option<Value>| Field::Properties(value.map(|value| vec![(key, value)]));
    let size = || log::size(value).map(Value::Number);
    // Before 4.0, the labels have underscores.
    Some(match label.replace('_', " ").as_str() {
        "DEVICE" => Field::Device(numbered_name(value)),
        "PLATFORM NAME & VENDOR" | "PLATFORM, VENDOR & ID" => Field::Platform(platform(value)),
        "DRIVER VERSION" => one(CL_DRIVER_VERSION, log::text(value)),
        "DEVICE VERSION" => one(CL_DEVICE_VERSION, log::text(value.trim_end_matches(", SM_20 SUPPORT"))),
        "DEVICE TYPE" => Field::Properties(device_type(value)),
        "GLOBAL MEM SIZE" => Field::Properties(size().map(accepted_with_memory)),
        "MAX MEM ALLOC" => one(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size()),
        "MAX CONSTANT BUFFER" => one(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, size()),
        "MAX IMAGE SIZE" => Field::Properties(image_size(value)),
        "COMPUTE UNITS" => one(CL_DEVICE_MAX_COMPUTE_UNITS, log::number(value)),
        "MAX WORK GROUP SIZE" => one(CL_DEVICE_MAX_WORK_GROUP_SIZE, log::number(value)),
        "MAX WORK ITEM DIMENSIONS" => one(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, log::number(value)),
        "MAX WORK ITEM SIZES" => one(CL_DEVICE_MAX_WORK_ITEM_SIZES, work_item_sizes(value)),
        other if other.contains(' ') && other.chars().all(|c| c.is_ascii_uppercase() || c == ' ') => Field::Unknown,
        _ => return None,
    })
}

/// Reads `0: 'gfx803'`, after which may stand `, NEW`.
fn numbered_name(text: &str) -> Option<(usize, &str)> {
    let (number, quoted) = text.split_once(':')?;
    let (name, _) = quoted.trim_start().strip_prefix(QUOTES)?.rsplit_once(QUOTES)?;
    Some((number.parse().ok()?, name.trim()))
}

/// Reads `NAME, VENDOR` or `NAME, VENDOR, ID=4098`. A vendor's name may hold a comma.
fn platform(text: &str) -> Option<PlatformLine<'_>> {
    let (names, id) = match text.rsplit_once(", ID=") {
        // It is printed as a signed number.
        Some((names, id)) => (names, Some(id.parse::<i64>().ok()? as u32)),
        None => (text, None),
    };
    let (name, vendor) = names.split_once(',')?;
    // darktable marks Mesa's platforms with this word.
    let vendor = vendor.trim().trim_start_matches("Mesa:");
    Some(PlatformLine { name: name.trim(), vendor, device_vendor_id: id })
}

/// Reads `GPU`, `GPU, unified mem` or `, Accelerator, dedicated mem`.
fn device_type(text: &str) -> Option<Vec<(Key, Value)>> {
    let mut properties = Vec::new();
    let mut kind = 0;
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        match part {
            "unified mem" => properties.push((CL_DEVICE_HOST_UNIFIED_MEMORY, Value::Bool(true))),
            "dedicated mem" => properties.push((CL_DEVICE_HOST_UNIFIED_MEMORY, Value::Bool(false))),
            // A device may claim both types, and darktable puts nothing between them.
            "CPUGPU" => kind |= log::device_type("CPU")? | log::device_type("GPU")?,
            word => kind |= log::device_type(word).unwrap_or(0),
        }
    }
    properties.push((CL_DEVICE_TYPE, Value::Number(kind)));
    (kind != 0).then_some(properties)
}

/// darktable prints the memory only of a device that has passed these checks.
fn accepted_with_memory(size: Value) -> Vec<(Key, Value)> {
    let checked = [CL_DEVICE_AVAILABLE, CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_ENDIAN_LITTLE];
    let mut properties = Vec::from(checked.map(|key| (key, Value::Bool(true))));
    properties.push((CL_DEVICE_GLOBAL_MEM_SIZE, size));
    properties
}

/// Reads `16384 x 32768`.
fn image_size(text: &str) -> Option<Vec<(Key, Value)>> {
    let [width, height] = values::numbers(text)?[..] else { return None };
    Some(vec![
        (CL_DEVICE_IMAGE2D_MAX_WIDTH, Value::Number(width)),
        (CL_DEVICE_IMAGE2D_MAX_HEIGHT, Value::Number(height)),
    ])
}

/// Reads `[ 1024 1024 64 ]`.
fn work_item_sizes(text: &str) -> Option<Value> {
    values::numbers(text.strip_prefix('[')?.strip_suffix(']')?).map(Value::Numbers)
}

/// The property that darktable gives as its reason not to use a device.
pub fn reason_for_refusal(complaint: &str) -> Option<(Key, Value)> {
    if let Some((_, size)) = complaint.split_once("insufficient global memory (") {
        return Some((CL_DEVICE_GLOBAL_MEM_SIZE, Value::Number(log::size(size.split_once(')')?.0)?)));
    }
    let lacks = [
        ("device is not available", CL_DEVICE_AVAILABLE),
        ("as it is not available", CL_DEVICE_AVAILABLE),
        ("provide image support", CL_DEVICE_IMAGE_SUPPORT),
        ("missing image support", CL_DEVICE_IMAGE_SUPPORT),
        ("not little endian", CL_DEVICE_ENDIAN_LITTLE),
    ];
    lacks.into_iter().find(|(words, _)| complaint.contains(words)).map(|(_, key)| (key, Value::Bool(false)))
}

/// Before 4.0, darktable writes sentences such as ``device 0 `Hawaii' supports image sizes of 16384 x 16384``.
pub struct OldLine<'a> {
    pub number: usize,
    pub name: &'a str,
    /// What follows the name.
    pub remark: &'a str,
    pub is_discarded: bool,
    is_cpu: bool,
}

impl<'a> OldLine<'a> {
    pub fn read(message: &'a str) -> Option<Self> {
        let after_verb = message.trim_start_matches("discarding ");
        let after_kind = after_verb.trim_start_matches("CPU ");
        let numbered = after_kind.strip_prefix("device ")?;
        let (number, rest) = numbered.split_once(' ')?;
        let is_heading = number.ends_with(':');
        let (name, remark) =
            if is_heading { (rest, "") } else { rest.trim_start_matches(QUOTES).split_once(QUOTES)? };
        Some(Self {
            number: number.trim_end_matches(':').parse().ok()?,
            name: name.trim(),
            remark: remark.trim(),
            is_discarded: after_verb != message,
            is_cpu: after_kind != after_verb,
        })
    }

    pub fn properties(&self) -> Vec<(Key, Value)> {
        if self.is_cpu {
            return device_type("CPU").unwrap_or_default();
        }
        if let Some(sizes) = self.remark.strip_prefix("supports image sizes of") {
            return image_size(sizes).unwrap_or_default();
        }
        let largest = self.remark.strip_prefix("allows GPU memory allocations of up to").and_then(log::size);
        Vec::from_iter(largest.map(|size| (CL_DEVICE_MAX_MEM_ALLOC_SIZE, Value::Number(size))))
    }
}

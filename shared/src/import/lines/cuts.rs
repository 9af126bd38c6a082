//! Tells whole values from those that a cut may have shortened.

use super::Fact;
use crate::catalogue::{Key, Type, extension_docs, known_extensions};
use crate::import::paste::Line;
use crate::report::{Device, Subject, Value};

/// AMD's drivers list nothing after these.
const LAST_EXTENSIONS: [&str; 2] = ["cl_amd_assembly_program", "cl_amd_planar_yuv"];

/// A file's first line may be the end of a longer label: `Semaphore types` of `Platform Semaphore types`.
pub fn may_lack_its_start(line: &Line, facts: &[Fact]) -> bool {
    let is_ambiguous = |key: Key| !matches!(key, Key::CL_PLATFORM_NAME | Key::CL_DEVICE_TYPE);
    let is_property = matches!(facts[0], Fact::Property(key, _) | Fact::Failed(key, _) if is_ambiguous(key));
    is_property && line.number == 1 && line.indent() < 2 && !line.trimmed().starts_with("Device ")
}

/// Whether somebody, or a cut, may have taken the end of the line or a part of its list.
pub fn is_suspect(line: &Line) -> bool {
    let is_list = || line.text.contains(" cl_") && (line.text.contains("...") || line.text.contains('…'));
    line.open || line.text.ends_with("...") || line.text.ends_with('…') || is_list()
}

/// Whether a value on a suspect line shows by itself that it is whole.
pub fn is_plainly_whole(line: &Line, key: Key, value: &Value) -> bool {
    let has_unit = || !line.text.contains("0x") && line.text.ends_with(char::is_alphabetic);
    match key.ty {
        Type::Bool | Type::Enum(_) => true,
        Type::Bytes(_) => *value != Value::Masked,
        Type::Uint | Type::Ulong | Type::Size | Type::Version => line.text.ends_with(')') || has_unit(),
        Type::List(_) => {
            line.open
                && !line.text.contains('…')
                && !line.text.contains("...")
                && value.names().last().is_some_and(|last| LAST_EXTENSIONS.contains(&last))
        }
        _ => false,
    }
}

/// Whether the rest of the report vouches for the last device's value: by the same names without versions, or by
/// the same list on an identical device.
pub fn is_vouched_for(devices: &[Device], line: &Line, key: Key, value: &Value) -> bool {
    match (key, devices) {
        (Key::CL_DEVICE_EXTENSIONS_WITH_VERSION, [.., device]) if line.text.ends_with(')') => {
            let plain = device.properties.get(Key::CL_DEVICE_EXTENSIONS);
            plain.is_some_and(|plain| plain.names().count() == value.names().count())
        }
        (Key::CL_DEVICE_EXTENSIONS, [.., twin, device]) => {
            twin.name().is_some() && twin.name() == device.name() && twin.properties.get(key) == Some(value)
        }
        _ => false,
    }
}

/// Whether a value that ends a report is short of what the device promises, or stops within a name.
pub fn is_visibly_cut(device: &Device, key: Key) -> bool {
    match (key, device.properties.get(key)) {
        (Key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Some(Value::Numbers(sizes))) => {
            device.number(Key::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).is_some_and(|count| (sizes.len() as u64) < count)
        }
        (Key::CL_DEVICE_EXTENSIONS, Some(Value::Names(names))) => names.last().is_none_or(|last| {
            let starts_a_name =
                extension_docs(last).is_none() && known_extensions().any(|name| name.starts_with(last) && name != last);
            starts_a_name || !last.ends_with(|c: char| c.is_ascii_alphanumeric())
        }),
        _ => false,
    }
}

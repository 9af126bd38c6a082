//! The respects in which devices can differ, the most telling first.

use super::{Field, SortKey};
use crate::catalogue::Key::{self, *};
use crate::catalogue::names::set_bits;
use crate::catalogue::{Group, Nature, Type};
use crate::compare::canonical;
use crate::diagnose::{Severity, findings};
use crate::display::{NaturalKey, quantity, readable};
use crate::order::set;
use crate::report::{DeviceRef, Reading, Subject, Value};

/// A field says the same more plainly, or their names are attributes of their own.
const COVERED: [Key; 10] = [
    CL_DEVICE_NAME,
    CL_DEVICE_VENDOR,
    CL_DEVICE_TYPE,
    CL_DEVICE_NUMERIC_VERSION,
    CL_DRIVER_VERSION,
    CL_DEVICE_OPENCL_C_ALL_VERSIONS,
    CL_DEVICE_OPENCL_C_FEATURES,
    CL_PLATFORM_NAME,
    CL_PLATFORM_EXTENSIONS,
    CL_PLATFORM_EXTENSIONS_WITH_VERSION,
];

/// One observation for each device; `None` where its report does not say.
pub(super) enum Attribute {
    /// Such as an extension. The phrases are for having and for lacking it.
    Binary {
        phrases: [String; 2],
        name: Option<String>,
        has: Vec<Option<bool>>,
    },
    Category {
        label: String,
        values: Vec<Option<String>>,
    },
    /// Each value comes with its words.
    Ordered {
        label: String,
        values: Vec<Option<(SortKey, String)>>,
    },
}

/// Hands over one attribute at a time, as all of them for thousands of devices would fill memory.
pub(super) fn each(devices: &[DeviceRef], visit: &mut dyn FnMut(Attribute)) {
    let category = |label: &str, value: &dyn Fn(DeviceRef) -> Option<String>| Attribute::Category {
        label: label.into(),
        values: devices.iter().map(|&at| value(at)).collect(),
    };
    listed(devices, ["Has the finding", "Lacks the finding"], false, grave_findings, visit);
    driver_versions(devices, visit);
    for field in [Field::Platform, Field::Vendor, Field::Architecture, Field::Name, Field::Type, Field::Driver] {
        visit(category(field.title(), &|at| field.text(at)));
    }
    for field in [Field::Opencl, Field::OpenclC] {
        let values = devices.iter().map(|&at| field.sort_key(at).zip(field.text(at))).collect();
        visit(Attribute::Ordered { label: field.title().into(), values });
    }
    listed(devices, ["Has", "Lacks"], true, |at| Some(at.device.extensions()?.names().collect()), visit);
    listed(devices, ["Has", "Lacks"], true, |at| at.device.features(), visit);
    visit(category("Operating system", &|at| at.report.host.as_ref()?.os.clone()));
    visit(category("Kernel", &|at| at.report.host.as_ref()?.kernel.clone()));
    let is_telling =
        |key: &&Key| key.nature == Nature::Stable && key.group != Group::Extensions && !COVERED.contains(key);
    for &key in Key::ALL.iter().filter(is_telling) {
        match key.ty {
            Type::Flags(_) => flags(devices, key, visit),
            _ if key.is_quantity() => visit(quantities(devices, key)),
            _ => visit(category(&label(key), &|at| words(key, at))),
        }
    }
}

fn label(key: Key) -> String {
    if key.group == Group::Platform && !key.label.contains("latform") {
        format!("Platform: {}", key.label)
    } else {
        key.label.into()
    }
}

fn grave_findings(at: DeviceRef<'_>) -> Option<Vec<&str>> {
    Some(
        findings(at.report)
            .iter()
            .filter(|finding| finding.severity != Severity::Note)
            .map(|finding| finding.id)
            .collect(),
    )
}

fn listed<'a>(
    devices: &[DeviceRef<'a>],
    verbs: [&str; 2],
    are_extensions: bool,
    list: fn(DeviceRef<'a>) -> Option<Vec<&'a str>>,
    visit: &mut dyn FnMut(Attribute),
) {
    let lists: Vec<_> = devices.iter().map(|&at| list(at).map(set)).collect();
    for name in set(lists.iter().flatten().flatten().copied()) {
        visit(Attribute::Binary {
            phrases: verbs.map(|verb| format!("{verb} {name}")),
            name: are_extensions.then(|| name.into()),
            has: lists.iter().map(|list| Some(list.as_ref()?.binary_search(&name).is_ok())).collect(),
        });
    }
}

/// Each platform numbers its drivers in its own way, so versions are only ordered within one.
fn driver_versions(devices: &[DeviceRef], visit: &mut dyn FnMut(Attribute)) {
    for platform in set(devices.iter().filter_map(|at| at.platform.name())) {
        let version = |at: &DeviceRef| {
            let version = at.device.text(CL_DRIVER_VERSION).filter(|_| at.platform.name() == Some(platform))?;
            Some((SortKey::Text(NaturalKey::new(version)), version.into()))
        };
        visit(Attribute::Ordered {
            label: format!("On {platform}, the driver"),
            values: devices.iter().map(version).collect(),
        });
    }
}

fn flags(devices: &[DeviceRef], key: Key, visit: &mut dyn FnMut(Attribute)) {
    let flags_of = |at: &DeviceRef| match at.reading(key) {
        Reading::Value(&Value::Number(flags)) => Some((flags, at.report.source.hidden_bits(key))),
        Reading::NotOffered => Some((0, 0)),
        _ => None,
    };
    let all: Vec<_> = devices.iter().map(flags_of).collect();
    for mask in set_bits(all.iter().flatten().fold(0, |union, (flags, _)| union | flags)) {
        let flag = readable(key, &Value::Number(mask));
        visit(Attribute::Binary {
            phrases: ["has", "lacks"].map(|verb| format!("{} {verb} “{flag}”", label(key))),
            name: None,
            has: all
                .iter()
                .map(|seen| seen.filter(|(_, hidden)| hidden & mask == 0).map(|(flags, _)| flags & mask != 0))
                .collect(),
        });
    }
}

fn quantities(devices: &[DeviceRef], key: Key) -> Attribute {
    let value = |at: &DeviceRef| match at.reading(key) {
        Reading::Value(&Value::Number(number)) => Some((SortKey::Number(number), quantity(number, key.unit))),
        _ => None,
    };
    Attribute::Ordered { label: label(key), values: devices.iter().map(value).collect() }
}

/// A property that is not offered adds nothing to the extension or version that is missing.
fn words(key: Key, at: DeviceRef) -> Option<String> {
    match at.reading(key) {
        Reading::Value(value) => Some(readable(key, &canonical(key, value)).to_string()),
        Reading::Failed(failure) => Some(format!("a failed query ({failure})")),
        Reading::NotOffered | Reading::NotRecorded => None,
    }
}

//! The JSON that OpenCLCapsViewer saves and opencl.gpuinfo.org takes: one device with its platform.
//!
//! It is read as a plain JSON tree: derived readers for its structs would add to the page's size.

use serde_json::Value as Json;

use super::documents::{Piece, find_tokens};
use super::{ImportError, machine};
use crate::catalogue::names::{IMAGE_ACCESS, IMAGE_TYPE};
use crate::catalogue::{Key, Scope, Type};
use crate::report::{
    Device, Host, ImageFormat, ImageFormats, ImageQuery, NamedVersion, PciAddress, Platform, Properties, QueueFamily,
    Report, Source, SourceFormat, System, Value, Version,
};

const WHAT: &str = "OpenCLCapsViewer report";
const CAVEAT: &str = "OpenCLCapsViewer saves one device, and ignores errors: a failed query leaves an arbitrary value.";

/// Qt may hold a number as a double, which is exact only up to here.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

pub fn recognises(text: &str) -> bool {
    find_tokens(text, &["\"enumvalue\"", ":"]).is_some()
}

/// The report that starts the piece, and its length.
pub fn read(piece: Piece) -> Result<(Report, usize), ImportError> {
    let (saved, length) = piece.parse::<Json>(WHAT)?;
    if !saved["device"]["info"].is_array() {
        return Err(piece.damaged(WHAT, 0, "it has no `device` with `info`"));
    }
    let mut warnings = vec![CAVEAT.to_owned()];
    let mut device = Device {
        properties: properties(&saved["device"], Scope::Device, &mut warnings),
        image_formats: image_formats(items(&saved["device"]["imageformats"]), &mut warnings),
        ..Device::default()
    };
    machine::forget_leftover_luid(&mut device);
    let properties = properties(&saved["platform"], Scope::Platform, &mut warnings);
    let tool_version = text(&saved["environment"]["appversion"]).map(Into::into);
    let report = Report {
        source: Source { format: SourceFormat::CapsViewer, tool_version, warnings, ..Source::default() },
        host: host(&saved["environment"]),
        platforms: vec![Platform { properties, devices: vec![device], ..Platform::default() }],
        ..Report::default()
    };
    Ok((report, length))
}

fn host(environment: &Json) -> Option<Host> {
    let os = [text(&environment["name"])?, text(&environment["version"]).unwrap_or_default()].join(" ");
    let systems = [System::Windows, System::Linux, System::Android];
    Some(Host {
        system: number(&environment["type"]).and_then(|index| systems.into_iter().nth(index as usize)),
        os: Some(os.trim_end().into()),
        architecture: text(&environment["architecture"]).map(Into::into),
        ..Host::default()
    })
}

fn properties(subject: &Json, scope: Scope, warnings: &mut Vec<String>) -> Properties {
    let mut properties = Properties::default();
    for info in items(&subject["info"]) {
        let (name, stated, details) =
            (text(&info["name"]).unwrap_or_default(), &info["value"], items(&info["details"]));
        let key = number(&info["enumvalue"]).and_then(|id| Key::from_id(scope, id.try_into().ok()?));
        match key.or_else(|| Key::from_name(name)) {
            Some(key) if is_misread(key, stated, details) => {}
            Some(key) => match value(key.ty, stated, details) {
                Some(value) => properties.insert(key, value),
                None => warnings.push(format!("{key} is left out: its value does not fit its type.")),
            },
            None => drop(properties.unknown.insert(name.into(), stated.clone())),
        }
    }
    let (plain, versioned) = match scope {
        Scope::Platform => (Key::CL_PLATFORM_EXTENSIONS, Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION),
        Scope::Device => (Key::CL_DEVICE_EXTENSIONS, Key::CL_DEVICE_EXTENSIONS_WITH_VERSION),
    };
    if let Some(extensions) = subject["extensions"].as_array().and_then(|list| named_versions(list, "version")) {
        properties.insert(plain, Value::Names(extensions.iter().map(|entry| entry.name.clone()).collect()));
        // Before OpenCL 3.0, every version is written as 0.
        if extensions.iter().any(|entry| entry.version != Version::default()) {
            properties.insert(versioned, Value::NamedVersions(extensions));
        }
    }
    properties
}

/// The program never fetches partition lists, and reads one version number as text.
fn is_misread(key: Key, stated: &Json, details: &[Json]) -> bool {
    matches!(key.ty, Type::PointerSizedEnums(_)) && details.is_empty()
        || key == Key::CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT && !stated.is_number()
}

/// A list or a struct is mostly in the details, and its stated value is then a count or null.
fn value(ty: Type, stated: &Json, details: &[Json]) -> Option<Value> {
    let numbers = || -> Option<Vec<u64>> {
        let list = stated.as_array().map_or(details, Vec::as_slice);
        list.iter().map(|item| number(item.get("value").unwrap_or(item))).collect()
    };
    Some(match ty {
        Type::Text => Value::Text(text(stated)?.into()),
        Type::List(separator) => Value::split(text(stated)?, separator),
        Type::Bool => Value::Bool(number(stated).filter(|&flag| flag <= 1)? == 1),
        Type::Uint | Type::Ulong | Type::Size | Type::Flags(_) | Type::Enum(_) => Value::Number(number(stated)?),
        Type::Version => Value::Version(version(stated)?),
        Type::NamedVersions => Value::NamedVersions(named_versions(details, "value")?),
        Type::Uints | Type::Sizes | Type::Enums(_) | Type::PointerSizedEnums(_) => Value::Numbers(numbers()?),
        Type::Bytes(_) => Value::from_hex(text(stated)?)?,
        Type::BoolStruct(members) => {
            let answers = numbers().filter(|answers| answers.len() == members.0.len())?;
            Value::Number(members.0.iter().zip(answers).filter(|pair| pair.1 != 0).map(|pair| pair.0.value).sum())
        }
        Type::PciBusInfo => {
            let [domain, bus, device, function] = <[u64; 4]>::try_from(numbers()?).ok()?.map(|part| part as u32);
            Value::Pci(PciAddress { domain: Some(domain), bus, device, function })
        }
        Type::QueueFamilies => Value::QueueFamilies(details.chunks(4).map(queue_family).collect::<Option<_>>()?),
        _ => return None,
    })
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn text(json: &Json) -> Option<&str> {
    json.as_str().map(str::trim)
}

/// Qt writes a `size_t` as a string, and a large `cl_ulong` as a negative number or a double.
fn number(json: &Json) -> Option<u64> {
    let exact = json.as_f64().filter(|number| number.fract() == 0.0 && (0.0..=LARGEST_EXACT).contains(number));
    (json.as_u64().or(json.as_i64().map(i64::cast_unsigned)).or(exact.map(|number| number as u64)))
        .or(json.as_bool().map(u64::from))
        .or_else(|| json.as_str()?.parse().ok())
}

fn version(json: &Json) -> Option<Version> {
    number(json).map(|packed| Version::from_packed(packed as u32))
}

fn named_versions(entries: &[Json], member: &str) -> Option<Vec<NamedVersion>> {
    let read =
        |entry: &Json| Some(NamedVersion { name: text(&entry["name"])?.into(), version: version(&entry[member])? });
    entries.iter().map(read).collect()
}

fn queue_family(details: &[Json]) -> Option<QueueFamily> {
    let [name, count, properties, capabilities] = details else { return None };
    Some(QueueFamily {
        name: text(&name["value"])?.into(),
        count: number(&count["value"])?.try_into().ok()?,
        properties: number(&properties["value"])?,
        capabilities: Some(number(&capabilities["value"])?),
    })
}

/// The program asks for every image type with every access mode, and merges the modes into `flags`.
fn image_formats(formats: &[Json], warnings: &mut Vec<String>) -> Option<ImageFormats> {
    let read = |format: &Json| {
        let [image_type, flags, order, ty] =
            ["type", "flags", "channelorder", "channeltype"].map(|name| number(&format[name]));
        Some([image_type?, flags?, order?, ty?])
    };
    let Some(formats) = formats.iter().map(read).collect::<Option<Vec<_>>>() else {
        warnings.push("The image formats are left out: one of them lacks a number.".into());
        return None;
    };
    let mut answers = Vec::new();
    for image_type in IMAGE_TYPE.0.iter().map(|name| name.value) {
        for access in IMAGE_ACCESS.0.iter().map(|name| name.value) {
            let supported = formats.iter().filter(|format| format[0] == image_type && format[1] & access != 0);
            let supported =
                supported.map(|&[.., order, ty]| ImageFormat { channel_order: order as u32, channel_type: ty as u32 });
            answers.push((ImageQuery { image_type: image_type as u32, access }, Ok(supported.collect())));
        }
    }
    (!formats.is_empty()).then(|| ImageFormats::from_answers(answers))
}

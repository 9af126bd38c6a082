//! The JSON that OpenCLCapsViewer saves and opencl.gpuinfo.org takes: one device with its platform.

use serde::Deserialize;
use serde_json::Value as Json;

use super::documents::{Piece, find_tokens};
use super::{ImportError, machine};
use crate::catalogue::names::{IMAGE_ACCESS, IMAGE_TYPE};
use crate::catalogue::{Key, Scope, Type};
use crate::report::{
    Device, Host, ImageFormat, ImageFormats, ImageQuery, NamedVersion, PciAddress, Platform, Properties, QueueFamily,
    Report, Source, SourceFormat, System, Value, Version,
};

const CAVEAT: &str = "OpenCLCapsViewer saves one device, and ignores errors: a failed query leaves an arbitrary value.";

/// Qt may hold a number as a double, which is exact only up to here.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

#[derive(Deserialize)]
struct Saved {
    #[serde(default)]
    environment: Json,
    #[serde(default)]
    platform: Subject,
    device: Subject,
}

#[derive(Default, Deserialize)]
struct Subject {
    extensions: Option<Vec<Detail>>,
    info: Vec<Info>,
    #[serde(default)]
    imageformats: Vec<Format>,
}

#[derive(Deserialize)]
struct Info {
    name: String,
    enumvalue: u32,
    #[serde(default)]
    value: Json,
    #[serde(default)]
    details: Vec<Detail>,
}

#[derive(Deserialize)]
struct Detail {
    name: String,
    #[serde(default, alias = "version")]
    value: Json,
}

#[derive(Deserialize)]
struct Format {
    #[serde(rename = "type")]
    image_type: u32,
    channelorder: u32,
    channeltype: u32,
    flags: u64,
}

pub fn recognises(text: &str) -> bool {
    find_tokens(text, &["\"enumvalue\"", ":"]).is_some()
}

/// The report that starts the piece, and its length.
pub fn read(piece: Piece) -> Result<(Report, usize), ImportError> {
    let (saved, length) = piece.parse::<Saved>("OpenCLCapsViewer report")?;
    let stated = |name: &str| saved.environment[name].as_str().filter(|text| !text.is_empty()).map(String::from);
    let mut warnings = vec![CAVEAT.to_owned()];
    let mut device = Device {
        properties: properties(&saved.device, Scope::Device, &mut warnings),
        image_formats: image_formats(&saved.device.imageformats),
        ..Device::default()
    };
    machine::forget_leftover_luid(&mut device);
    let properties = properties(&saved.platform, Scope::Platform, &mut warnings);
    let os =
        stated("name").map(|name| [Some(name), stated("version")].into_iter().flatten().collect::<Vec<_>>().join(" "));
    let systems = [System::Windows, System::Linux, System::Android];
    let system = saved.environment["type"].as_u64().and_then(|index| systems.into_iter().nth(index as usize));
    let report = Report {
        source: Source {
            format: SourceFormat::CapsViewer,
            tool_version: stated("appversion"),
            warnings,
            ..Source::default()
        },
        host: os.map(|os| Host { system, os: Some(os), architecture: stated("architecture"), ..Host::default() }),
        platforms: vec![Platform { properties, devices: vec![device], ..Platform::default() }],
        ..Report::default()
    };
    Ok((report, length))
}

fn properties(subject: &Subject, scope: Scope, warnings: &mut Vec<String>) -> Properties {
    let mut properties = Properties::default();
    for info in &subject.info {
        match Key::from_id(scope, info.enumvalue) {
            Some(key) if is_misread(key, info) => {}
            Some(key) => match value(key.ty, info) {
                Some(value) => properties.insert(key, value),
                None => warnings.push(format!("{key} is left out: {} is not a value of its type.", info.value)),
            },
            None if Key::from_name(&info.name).is_some() => warnings.push(format!("{} has the wrong id.", info.name)),
            None => drop(properties.unknown.insert(info.name.clone(), info.value.clone())),
        }
    }
    let (plain, versioned) = match scope {
        Scope::Platform => (Key::CL_PLATFORM_EXTENSIONS, Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION),
        Scope::Device => (Key::CL_DEVICE_EXTENSIONS, Key::CL_DEVICE_EXTENSIONS_WITH_VERSION),
    };
    if let Some(extensions) = &subject.extensions {
        properties.insert(plain, Value::Names(extensions.iter().map(|entry| entry.name.trim().into()).collect()));
        // Before OpenCL 3.0, every version is written as 0.
        let has_versions =
            |entries: &Vec<NamedVersion>| entries.iter().any(|entry| entry.version != Version::default());
        if let Some(entries) = named_versions(extensions).filter(has_versions) {
            properties.insert(versioned, Value::NamedVersions(entries));
        }
    }
    properties
}

/// The program never fetches partition lists, and reads one version number as text.
fn is_misread(key: Key, info: &Info) -> bool {
    matches!(key.ty, Type::PointerSizedEnums(_)) && info.details.is_empty()
        || key == Key::CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT && !info.value.is_number()
}

fn value(ty: Type, info: &Info) -> Option<Value> {
    let details = || info.details.iter().map(|detail| number(&detail.value)).collect::<Option<Vec<_>>>();
    let text = || info.value.as_str().map(str::trim);
    Some(match ty {
        Type::Text => Value::Text(text()?.into()),
        Type::List(separator) => Value::split(text()?, separator),
        Type::Bool => Value::Bool(number(&info.value).filter(|&flag| flag <= 1)? == 1),
        Type::Uint | Type::Ulong | Type::Size | Type::Flags(_) | Type::Enum(_) => Value::Number(number(&info.value)?),
        Type::Version => Value::Version(version(&info.value)?),
        Type::NamedVersions => Value::NamedVersions(named_versions(&info.details)?),
        Type::Uints | Type::Sizes | Type::Enums(_) | Type::PointerSizedEnums(_) => match info.value.as_array() {
            Some(items) => Value::Numbers(items.iter().map(number).collect::<Option<_>>()?),
            None => Value::Numbers(details()?),
        },
        Type::Bytes(_) => Value::from_hex(text()?)?,
        Type::BoolStruct(members) => {
            let answers = details().filter(|answers| answers.len() == members.0.len())?;
            Value::Number(members.0.iter().zip(answers).filter(|pair| pair.1 != 0).map(|pair| pair.0.value).sum())
        }
        Type::PciBusInfo => {
            let [domain, bus, device, function] = <[u64; 4]>::try_from(details()?).ok()?.map(|part| part as u32);
            Value::Pci(PciAddress { domain: Some(domain), bus, device, function })
        }
        Type::QueueFamilies => Value::QueueFamilies(info.details.chunks(4).map(queue_family).collect::<Option<_>>()?),
        _ => return None,
    })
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

fn named_versions(details: &[Detail]) -> Option<Vec<NamedVersion>> {
    details
        .iter()
        .map(|entry| Some(NamedVersion { name: entry.name.trim().into(), version: version(&entry.value)? }))
        .collect()
}

fn queue_family(details: &[Detail]) -> Option<QueueFamily> {
    let [name, count, properties, capabilities] = details else { return None };
    Some(QueueFamily {
        name: name.value.as_str()?.into(),
        count: number(&count.value)?.try_into().ok()?,
        properties: number(&properties.value)?,
        capabilities: Some(number(&capabilities.value)?),
    })
}

/// The program asks for every image type with every access mode, and merges the modes into `flags`.
fn image_formats(formats: &[Format]) -> Option<ImageFormats> {
    let answer = |query: ImageQuery| {
        let supported =
            formats.iter().filter(|format| format.image_type == query.image_type && format.flags & query.access != 0);
        let supported = supported
            .map(|format| ImageFormat { channel_order: format.channelorder, channel_type: format.channeltype });
        (query, Ok(supported.collect()))
    };
    let queries = IMAGE_TYPE.0.iter().flat_map(|image_type| {
        IMAGE_ACCESS.0.iter().map(|access| ImageQuery { image_type: image_type.value as u32, access: access.value })
    });
    (!formats.is_empty()).then(|| ImageFormats::from_answers(queries.map(answer)))
}

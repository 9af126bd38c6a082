//! A made-up device, for tests in which the values do not matter.

use shared::catalogue::names::{IMAGE_ACCESS, IMAGE_TYPE};
use shared::catalogue::{Key, Scope, Type};
use shared::report::{
    Device, ImageFormat, ImageFormats, ImageQuery, NamedVersion, Platform, Probe, Properties, Report, Value, Version,
};

const VERSION: Version = Version::new(3, 0, 0);

/// A healthy OpenCL 3.0 platform called `NAME`, with one device called `NAME GPU`. Both answer every core query.
pub fn synthetic_gpu(name: &str) -> Report {
    let device = Device {
        properties: core_properties(Scope::Device, name),
        image_formats: Some(image_formats()),
        probe: Some(Probe { work_group_multiple: Some(32), verified: true, ..Probe::default() }),
        ..Device::default()
    };
    let mut properties = core_properties(Scope::Platform, name);
    properties.insert(Key::CL_PLATFORM_ICD_SUFFIX_KHR, Value::Text(name.to_uppercase()));
    Report {
        platforms: vec![Platform { properties, devices: vec![device], ..Platform::default() }],
        ..Report::default()
    }
}

fn core_properties(scope: Scope, name: &str) -> Properties {
    let is_core = |key: &Key| key.since.is_some_and(|since| since <= VERSION);
    Key::of(scope).filter(is_core).map(|key| (key, value(key, name))).collect()
}

fn value(key: Key, name: &str) -> Value {
    let text = |text: &str| Value::Text(text.into());
    let versioned = |name: &str, version| Value::NamedVersions(vec![NamedVersion { name: name.into(), version }]);
    match key {
        Key::CL_PLATFORM_NAME => text(name),
        Key::CL_DEVICE_NAME => text(&format!("{name} GPU")),
        Key::CL_PLATFORM_VERSION | Key::CL_DEVICE_VERSION => text("OpenCL 3.0 replay"),
        Key::CL_PLATFORM_PROFILE | Key::CL_DEVICE_PROFILE => text("FULL_PROFILE"),
        Key::CL_DEVICE_OPENCL_C_VERSION => text("OpenCL C 1.2"),
        Key::CL_DEVICE_OPENCL_C_ALL_VERSIONS => versioned("OpenCL C", Version::new(1, 2, 0)),
        Key::CL_PLATFORM_EXTENSIONS => Value::Names(vec!["cl_khr_icd".into()]),
        Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION => versioned("cl_khr_icd", Version::new(1, 0, 0)),
        Key::CL_DEVICE_EXTENSIONS => Value::Names(vec!["cl_khr_fp64".into()]),
        Key::CL_DEVICE_EXTENSIONS_WITH_VERSION => versioned("cl_khr_fp64", Version::new(1, 0, 0)),
        Key::CL_DEVICE_TYPE => Value::Number(1 << 2),
        Key::CL_DEVICE_GLOBAL_MEM_SIZE => Value::Number(8 << 30),
        Key::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => Value::Number(3),
        Key::CL_DEVICE_MAX_WORK_ITEM_SIZES => Value::Numbers(vec![1024, 1024, 64]),
        _ => any_value(key.ty),
    }
}

fn any_value(ty: Type) -> Value {
    match ty {
        Type::Bool => Value::Bool(true),
        Type::Uint | Type::Ulong | Type::Size => Value::Number(64),
        Type::Flags(names) | Type::Enum(names) => Value::Number(names.0[0].value),
        Type::Handle => Value::Number(0),
        Type::Text => Value::Text("replay".into()),
        Type::List(_) => Value::Names(Vec::new()),
        Type::Version => Value::Version(VERSION),
        Type::NamedVersions => Value::NamedVersions(Vec::new()),
        _ => Value::Numbers(Vec::new()),
    }
}

/// `CL_RGBA` as `CL_UNORM_INT8` and `CL_FLOAT`, for every image type and access mode.
fn image_formats() -> ImageFormats {
    let formats = [0x10D2, 0x10DE].map(|channel_type| ImageFormat { channel_order: 0x10B5, channel_type });
    let queries = IMAGE_TYPE.0.iter().flat_map(|ty| {
        IMAGE_ACCESS.0.iter().map(|access| ImageQuery { image_type: ty.value as u32, access: access.value })
    });
    ImageFormats::from_answers(queries.map(|query| (query, Ok(formats.into()))))
}

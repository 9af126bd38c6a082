//! Printing as clinfo does, for reports that no driver would give.

use clreport_shared::catalogue::{Key, Scope};
use clreport_shared::clinfo::{Form, Options, Unoffered, print};
use clreport_shared::report::{
    Device, Failure, Loader, NamedVersion, NullAttempt, Platform, QueueFamily, Report, Value, Version,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const HOSTILE: &str = "\"\\\u{1b}[2J\u{9b}\r\t\u{202e}é";

/// Any kind of value, whatever the property's type.
fn value() -> impl Strategy<Value = Value> {
    let number = || prop_oneof![Just(0), Just(u64::MAX), 0..2000u64, any::<u64>()];
    let version = || any::<u32>().prop_map(Version::from_packed);
    prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        number().prop_map(Value::Number),
        any::<i64>().prop_map(Value::Signed),
        vec(number(), 0..4).prop_map(Value::Numbers),
        vec(any::<u8>(), 0..20).prop_map(Value::Bytes),
        version().prop_map(Value::Version),
        version().prop_map(|version| Value::NamedVersions(vec![NamedVersion { name: HOSTILE.into(), version }])),
        (number(), proptest::option::of(number())).prop_map(|(properties, capabilities)| {
            Value::QueueFamilies(vec![QueueFamily { name: HOSTILE.into(), count: 1, properties, capabilities }])
        }),
        Just(Value::Text(HOSTILE.into())),
        Just(Value::Names(vec![HOSTILE.into()])),
        Just(Value::Masked),
        Just(Value::Other(Box::new(serde_json::json!({ HOSTILE: [HOSTILE, null] })))),
    ]
}

/// A property without a value gets an error.
fn report(values: &[Option<Value>]) -> Report {
    let (mut platform, mut device) = (Platform::default(), Device::default());
    for (&key, value) in Key::ALL.iter().zip(values) {
        let (properties, errors) = match key.scope() {
            Scope::Platform => (&mut platform.properties, &mut platform.errors),
            Scope::Device => (&mut device.properties, &mut device.errors),
        };
        match value {
            Some(value) => properties.insert(key, value.clone()),
            None => errors.insert(key, Failure::Other(HOSTILE.into())),
        }
    }
    let text = || Some(HOSTILE.to_owned());
    let attempt = NullAttempt { call: HOSTILE.into(), suffix: text(), ..NullAttempt::default() };
    Report {
        platforms: vec![Platform { devices: vec![device.clone()], offline_devices: vec![device], ..platform }],
        loader: Some(Loader { name: text(), declared_opencl: text(), ..Loader::default() }),
        null_platform: vec![attempt],
        ..Report::default()
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_values_give_valid_json_and_inert_text(
        values in vec(proptest::option::weighted(0.9, value()), Key::ALL.len()),
        list in proptest::bool::weighted(0.2),
    ) {
        let report = report(&values);
        for form in [Form::Human, Form::Raw, Form::Json] {
            let unoffered = Unoffered::ValuesAndErrors;
            let output = print(&report, &Options { form, list, unoffered, offline_devices: true, ..Options::default() });
            prop_assert!(!output.contains(|c: char| c.is_control() && c != '\n'), "{form:?}");
            prop_assert!(form != Form::Json || serde_json::from_str::<serde_json::Value>(&output).is_ok(), "{output}");
        }
    }
}

#[test]
fn a_huge_suffix_does_not_widen_every_line() {
    let mut report = report(&[]);
    let platform = &mut report.platforms[0];
    platform.properties.insert(Key::CL_PLATFORM_ICD_SUFFIX_KHR, Value::Text("X".repeat(100_000)));
    platform.devices[0].properties.insert(Key::CL_DEVICE_NAME, Value::Text("GPU".into()));
    let options = Options { form: Form::Raw, properties: vec!["DEVICE_NAME".into()], ..Options::default() };
    assert_eq!(print(&report, &options), format!("[{}/0]    {:48}GPU\n", "X".repeat(64), "CL_DEVICE_NAME"));
}

#[test]
fn a_loader_that_understates_its_version_or_trails_a_platform_gets_a_note() {
    let notes = |declared: &str, supported| {
        let mut report = report(&[]);
        report.platforms[0].properties.insert(Key::CL_PLATFORM_VERSION, Value::Text("OpenCL 3.0 ".into()));
        let (declared_opencl, supported_opencl) = (Some(declared.into()), Some(supported));
        report.loader = Some(Loader { declared_opencl, supported_opencl, ..Loader::default() });
        let output = print(&report, &Options::default());
        output.lines().filter_map(|line| line.strip_prefix("\tNOTE:\t")).map(String::from).collect::<Vec<_>>()
    };
    assert!(notes("OpenCL 3.0", Version::new(3, 0, 0)).is_empty());
    assert_eq!(notes("OpenCL 2.1", Version::new(2, 1, 0)), ["your OpenCL library only supports OpenCL 2.1,"]);
    assert_eq!(notes("OpenCL 2.2", Version::new(3, 0, 0)), ["your OpenCL library declares to support OpenCL 2.2,"]);
}

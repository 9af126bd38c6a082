//! PoCL, rusticl, Clover and Oclgrind, with clinfo as the witness.

use clreport_tests::{Machine, Real, Run};
use serde_json::{Value as Json, json};
use shared::catalogue::{Key, Nature, Type};
use shared::report::{BinaryFormat, ImageQuery, Properties, Subject, Value};

use crate::{collect, device, driver, platform};

/// PoCL derives these from the memory that is free when it starts.
const DRIFTING: [Key; 2] = [Key::CL_DEVICE_GLOBAL_MEM_SIZE, Key::CL_DEVICE_MAX_MEM_ALLOC_SIZE];

#[test]
fn every_value_that_clinfo_prints_is_in_the_dump() {
    let machine = Machine::four_drivers().env("POCL_MEMORY_LIMIT", "1");
    let report = collect(&machine, &["--keep-identifiers"]);
    let clinfo: Json = serde_json::from_str(&machine.clinfo(&["--json"]).succeeds()).unwrap();

    assert_eq!((report.platforms.len(), report.devices().count()), (4, 3));
    let mut compared = 0;
    for (index, platform) in report.platforms.iter().enumerate() {
        compared += compare(&platform.properties, &clinfo["platforms"][index]);
        for (number, device) in platform.devices.iter().enumerate() {
            let theirs = &clinfo["devices"][index]["online"][number];
            compared += compare(&device.properties, theirs);
        }
    }
    assert!(compared > 280, "only {compared} values were compared");
    let loader = report.loader.unwrap();
    let ours = [loader.name, loader.vendor, loader.version, loader.declared_opencl];
    let theirs = ["NAME", "VENDOR", "VERSION", "OCL_VERSION"].map(|id| &clinfo["icd_loader"][format!("CL_ICDL_{id}")]);
    assert_eq!(json!(ours), json!(theirs));
}

/// Returns how many values it compared.
fn compare(ours: &Properties, theirs: &Json) -> usize {
    let known = theirs.as_object().unwrap().iter().filter_map(|(name, json)| Some((Key::from_name(name)?, json)));
    let steady = known.filter(|(key, _)| key.nature != Nature::Volatile && !DRIFTING.contains(key));
    let check = |(key, json): (Key, &Json)| {
        let value = ours.get(key).unwrap_or_else(|| panic!("{key} is missing; clinfo has {json}"));
        assert!(agrees(key, value, json), "{key}: ours is {value:?}, clinfo's {json}");
    };
    steady.map(check).count()
}

fn agrees(key: Key, ours: &Value, theirs: &Json) -> bool {
    match (ours, key.ty) {
        (Value::Number(flags), Type::Flags(_)) => theirs["raw"] == *flags,
        (Value::Version(version), _) => theirs["version"] == version.to_string(),
        (Value::Names(_), Type::List(separator)) => Value::split(theirs.as_str().unwrap(), separator) == *ours,
        // clinfo keys them by name, so the last of each name wins.
        (Value::NamedVersions(entries), _) => {
            let entry = |version: shared::report::Version| json!({ "raw": version.packed(), "version": version });
            *theirs == entries.iter().map(|named| (&named.name, entry(named.version))).collect::<Json>()
        }
        (Value::Numbers(none), Type::PointerSizedEnums(_)) if none == &[0] => *theirs == json!(["CL_NONE"]),
        _ => ours.to_json(key.ty) == *theirs,
    }
}

#[test]
fn the_kernel_and_the_null_platform_agree_with_clinfo() {
    let machine = Machine::four_drivers();
    let (report, text) = (collect(&machine, &[]), machine.clinfo(&[]).succeeds());
    let values = |label: &str| -> Vec<&str> {
        text.lines().filter_map(|line| Some(line.trim().strip_prefix(label)?.trim())).collect()
    };

    let multiples = report.devices().map(|found| found.device.probe.as_ref().unwrap().work_group_multiple.unwrap());
    let multiples: Vec<_> = multiples.map(|multiple| multiple.to_string()).collect();
    assert_eq!(multiples, values("Preferred work group size multiple (kernel)"));

    assert_eq!(report.null_platform.len(), 10);
    for attempt in &report.null_platform {
        let expected = match (&attempt.error, &attempt.suffix, attempt.devices.len()) {
            (Some(_), ..) => "No devices found in platform".into(),
            (None, None, _) => attempt.platform.clone().unwrap(),
            (None, Some(suffix), 0) => format!("Success [{suffix}]"),
            (None, Some(_), devices) => format!("Success ({devices})"),
        };
        assert_eq!(values(&attempt.call.to_string()), [expected], "{}", attempt.call);
    }
}

#[test]
fn each_driver_is_traced_to_its_platform_and_computes() {
    let report = collect(&Machine::four_drivers(), &[]);
    assert_eq!(report.incidents, []);
    assert_eq!(platform(&report, "mesa").name(), Some("Clover"));
    let formats =
        [("pocl", BinaryFormat::Pocl), ("rusticl", BinaryFormat::SpirV), ("oclgrind", BinaryFormat::LlvmBitcode)];
    for (name, format) in formats {
        let (entry, device) = (driver(&report, name), device(&report, name));
        assert!(entry.resolved.as_ref().unwrap().starts_with('/') && !entry.only_alone, "{entry:?}");
        let probe = device.probe.as_ref().unwrap();
        assert_eq!((probe.verified, &probe.failure, &probe.binary_format), (true, &None, &Some(format)), "{name}");
        assert!(device.errors.iter().all(|(key, _)| key.revision_dependent), "{name}: {:?}", device.errors);
    }
    let readable_2d = ImageQuery { image_type: 0x10F1, access: 4 };
    let support = device(&report, "pocl").image_formats.as_ref().unwrap().answer(readable_2d).unwrap();
    assert!(support.pairs().any(|(order, ty)| (order.as_str(), ty.as_str()) == ("CL_RGBA", "CL_FLOAT")));
}

#[test]
fn a_driver_gives_the_same_answers_without_the_loader() {
    for real in [Real::Pocl, Real::Rusticl, Real::Oclgrind] {
        let limited = |machine: Machine| machine.env("POCL_MEMORY_LIMIT", "1").env("RUSTICL_ENABLE", "llvmpipe");
        let usual = collect(&limited(Machine::new().real(real)), &[]);
        // ocl-icd ignores this variable, so only the trial of the lone driver finds the device.
        let alone = collect(&limited(Machine::new().env("OCL_ICD_FILENAMES", real.library())), &[]);

        let entry = &alone.drivers.as_ref().unwrap()[0];
        assert_eq!(
            (entry.entry.as_str(), entry.only_alone, &entry.platforms[..]),
            ("OCL_ICD_FILENAMES", true, &[0][..])
        );
        let (usual, alone) = (&usual.platforms[0].devices[0], &alone.platforms[0].devices[0]);
        assert_eq!((&usual.probe, &usual.image_formats), (&alone.probe, &alone.image_formats), "{real:?}");
        for (key, value) in usual.properties.iter().filter(|(key, _)| key.nature != Nature::Volatile) {
            assert_eq!(alone.properties.get(key), Some(value), "{real:?}: {key}");
        }
    }
}

#[test]
fn all_tries_every_property() {
    let report = collect(&Machine::four_drivers(), &["--all", "--quick"]);
    for found in report.devices() {
        let asked = |key: &Key| {
            let maps = [
                (&found.platform.properties, &found.platform.errors),
                (&found.device.properties, &found.device.errors),
            ];
            maps.iter().any(|(values, errors)| values.get(*key).is_some() || errors.get(*key).is_some())
        };
        assert_eq!(Key::ALL.iter().find(|key| !asked(key)), None, "{:?}", found.device.name());
    }
}

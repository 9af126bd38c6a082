//! What can be shown without a driver, also for the tests that no driver in Debian can run.

use std::collections::HashSet;

use shared::report::Device;

use super::script::{KernelLimits, NewObject, Step};
use super::{Code, Plan, TESTS, Target, reproducer};

fn device(properties: serde_json::Value) -> Device {
    serde_json::from_value(serde_json::json!({ "properties": properties })).unwrap()
}

fn plans(size: usize) -> Vec<Plan> {
    let device = device(serde_json::json!({
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [size, size, size],
        "CL_DEVICE_MAX_WORK_GROUP_SIZE": size,
        "CL_DEVICE_LOCAL_MEM_SIZE": size,
        "CL_DEVICE_MEM_BASE_ADDR_ALIGN": size,
    }));
    let target = Target { device: &device, kernel: KernelLimits { work_group_size: size, local_bytes_used: 1 } };
    TESTS.iter().map(|test| (test.plan)(&target)).collect()
}

/// What each read would give if the device did nothing at all.
fn untouched_contents(plan: &Plan) -> Vec<Vec<u8>> {
    let mut objects = Vec::new();
    let mut reads = Vec::new();
    for step in &plan.steps {
        match step {
            Step::Create(
                NewObject::Buffer(values) | NewObject::Shared(values) | NewObject::Image { pixels: values, .. },
            ) => {
                objects.push(values.bytes.clone());
            }
            Step::Create(_) => objects.push(Vec::new()),
            Step::Read(object) | Step::ReadMapped(object) => reads.push(objects[object.0].clone()),
            _ => {}
        }
    }
    reads
}

#[test]
fn each_test_has_a_name_and_a_kernel_of_its_own() {
    assert_eq!(TESTS.iter().map(|test| test.name).collect::<HashSet<_>>().len(), TESTS.len());
    for test in TESTS {
        if let Code::Source(source, _) | Code::Linked([source, _]) = test.code {
            assert!(source.contains(&format!("kernel void {}(", test.kernel_name())), "{}", test.name);
        }
    }
}

#[test]
fn every_test_fails_on_a_device_that_does_nothing() {
    for (test, plan) in TESTS.iter().zip(plans(256)) {
        let mismatch = plan.verify(&untouched_contents(&plan), &[]).expect_err(test.name);
        assert_ne!(mismatch.at, "the number of values read", "{}", test.name);
    }
}

#[test]
fn wild_limits_and_short_answers_cause_no_panic() {
    for size in [0, 1, 3, usize::MAX] {
        for (test, plan) in TESTS.iter().zip(plans(size)) {
            assert!(plan.verify(&[vec![1]], &[]).is_err(), "{}", test.name);
        }
    }
}

#[test]
fn what_a_device_does_not_advertise_is_skipped() {
    let plain = device(serde_json::json!({
        "CL_DEVICE_VERSION": "OpenCL 1.1",
        "CL_DEVICE_PROFILE": "EMBEDDED_PROFILE",
        "CL_DEVICE_ENDIAN_LITTLE": cfg!(target_endian = "little"),
        "CL_DEVICE_COMPILER_AVAILABLE": true,
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16"],
    }));
    let cases = [
        ("fp16-arithmetic", None),
        ("local-reduction", None),
        ("fp64-maths", Some("needs cl_khr_fp64")),
        ("atomics-global", Some("needs 32-bit atomics")),
        ("printf-formats", Some("needs OpenCL 1.2")),
        ("image-2d", Some("needs CL_DEVICE_IMAGE_SUPPORT")),
    ];
    for (name, expected) in cases {
        let test = TESTS.iter().find(|test| test.name == name).unwrap();
        assert_eq!(test.reason_to_skip(&plain).as_deref(), expected, "{name}");
    }
}

#[test]
fn reproducers_are_small() {
    for (test, plan) in TESTS.iter().zip(plans(1024)) {
        let text = reproducer(test, test.program(&Device::default()).as_ref(), Some(&plan), "It failed.");
        assert!(text.len() < 2000, "{text}");
    }
}

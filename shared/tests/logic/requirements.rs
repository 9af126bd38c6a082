use clreport_shared::catalogue::Key;
use clreport_shared::report::{Report, Value};
use clreport_shared::requirements::Outcome::{self, *};
use clreport_shared::requirements::{Profile, Requirement, distinct_devices, verdict};
use proptest::prelude::*;
use serde_json::json;

use crate::{first, gpu};

#[test]
fn requirements_get_the_right_outcome() {
    let report = gpu(json!({
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1500,
        "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_FMA"],
        "CL_DEVICE_SVM_CAPABILITIES": ["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"],
        "CL_DEVICE_LOCAL_MEM_TYPE": "CL_LOCAL",
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2",
        "CL_DEVICE_OPENCL_C_ALL_VERSIONS": [{ "name": "OpenCL C", "version": "3.0.0" }],
        "CL_DEVICE_OPENCL_C_FEATURES": [{ "name": "__opencl_c_images", "version": "3.0.0" }],
        "CL_DEVICE_EXTENSIONS_WITH_VERSION": [{ "name": "cl_khr_fp64", "version": "1.0.0" }],
    }));
    let cases = [
        ("cl_khr_fp64", Meets),
        ("CL_KHR_FP64", Meets),
        ("fp64 and images and not fp16 and not rdna2 and not nvidia", Meets),
        ("cl_khr_fp16", Fails),
        ("cl_*_fp*", Meets),
        ("cl_khr_fp64 >= 1.1", Fails),
        ("cl_khr_icd >= 1.0", Unknown),
        ("__opencl_c_images and not __opencl_c_pipes", Meets),
        ("CL_DEVICE_GLOBAL_MEM_SIZE >= 4GiB", Meets),
        ("memory>4 gib", Fails),
        ("memory > 4GB, memory < 4.5GiB, memory == 4,294,967,296", Meets),
        ("CL_DEVICE_MAX_CLOCK_FREQUENCY == 1.5GHz", Meets),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES >= 128", Fails),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES[1] >= 128 && CL_DEVICE_MAX_WORK_ITEM_SIZES has 64", Meets),
        ("CL_DEVICE_VERSION >= 2.0 and opencl == 3", Meets),
        ("opencl_c >= 3.0 and CL_DEVICE_OPENCL_C_VERSION < 2.0", Meets),
        ("driver >= 535.9 and driver < 535.104 and driver == 535", Meets),
        ("gpu and CL_DEVICE_TYPE == CL_DEVICE_TYPE_GPU and type != cpu", Meets),
        ("CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", Meets),
        ("CL_DEVICE_SINGLE_FP_CONFIG has CL_FP_DENORM", Fails),
        ("CL_DEVICE_LOCAL_MEM_TYPE == CL_LOCAL", Meets),
        ("CL_DEVICE_IMAGE_SUPPORT == false", Fails),
        ("name == “test gpu” and vendor has TEST", Meets),
        ("CL_DEVICE_WARP_SIZE_NV == 32", Fails),
        ("CL_DEVICE_WARP_SIZE_NV != 32", Fails),
        ("not CL_DEVICE_WARP_SIZE_NV == 32", Meets),
        ("CL_DEVICE_GPU_OVERLAP_NV == false or CL_DEVICE_GPU_OVERLAP_NV != true", Fails),
        ("CL_DEVICE_BOARD_NAME_AMD != Radeon", Fails),
        ("cl_khr_fp16 != 1.0", Fails),
        ("cl_khr_fp64 != 1.1 and opencl_c != 2 and CL_DEVICE_IMAGE_SUPPORT != false", Meets),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES != 64", Fails),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES[3] != 64", Fails),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES != 32 and CL_DEVICE_MAX_WORK_ITEM_SIZES[0] != 64", Meets),
        ("compute_units != 1", Unknown),
        ("compute_units >= 1", Unknown),
        ("not compute_units >= 1", Unknown),
        ("compute_units >= 1 or gpu", Meets),
        ("compute_units >= 1 and cpu", Fails),
        ("gpu or cpu and cl_khr_fp16", Meets),
        ("(gpu or cpu) and cl_khr_fp16", Fails),
    ];
    for (text, expected) in cases {
        let requirement = Requirement::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(requirement.outcome(first(&report)), expected, "{text}");
    }
}

#[test]
fn features_of_older_devices_are_implied() {
    let outcome = |version: &str, text: &str| {
        let report = gpu(
            json!({ "CL_DEVICE_VERSION": format!("OpenCL {version}"), "CL_DEVICE_OPENCL_C_VERSION": format!("OpenCL C {version}") }),
        );
        Requirement::parse(text).unwrap().outcome(first(&report))
    };
    assert_eq!(outcome("2.0", "__opencl_c_generic_address_space"), Meets);
    assert_eq!(outcome("1.2", "__opencl_c_generic_address_space"), Fails);
    assert_eq!(outcome("1.2", "__opencl_c_fp64"), Meets);
    assert_eq!(outcome("3.0", "__opencl_c_fp64"), Unknown);
}

#[test]
fn mistakes_are_errors_that_say_what_to_write() {
    let cases = [
        ("CL_DEVICE_GLOBAL_MEMSIZE >= 4GiB", "did you mean `CL_DEVICE_GLOBAL_MEM_SIZE`?"),
        ("GLOBAL_MEM_SIZE >= 1", "did you mean `CL_DEVICE_GLOBAL_MEM_SIZE`?"),
        ("cl_device_image_suport", "did you mean `CL_DEVICE_IMAGE_SUPPORT`?"),
        ("khr_fp64", "did you mean `cl_khr_fp64`?"),
        ("radeon", "no property, flag or extension"),
        ("CL_FP_FMA", "`CL_DEVICE_SINGLE_FP_CONFIG has CL_FP_FMA`"),
        ("type has CL_DEVICE_TYPE_GUP", "did you mean `CL_DEVICE_TYPE_GPU`?"),
        ("memory >= 4G", "write a number in GiB"),
        ("memory >= 4MHz", "write a number in GiB"),
        ("memory >= 1,5GiB", "`1,5GiB` is no value"),
        ("memory >= 1.5", "`1.5` is no value"),
        ("memory >= 99999999999TiB", "is no value"),
        ("memory >=", "expected a value"),
        ("name >= Tahiti", "cannot be held against"),
        ("name has \"Tahiti", "never closed"),
        ("cl_khr_fp64 cl_khr_fp16", "expected `and`"),
        ("", "expected an extension or a property"),
        (&"(".repeat(1000), "nest at most 32"),
    ];
    for (text, advice) in cases {
        let error = Requirement::parse(text).unwrap_err().to_string();
        assert!(error.contains(advice), "{text}: {error}");
    }
}

#[test]
fn a_verdict_names_the_requirement_and_the_actual_value() {
    let profile =
        Profile::parse("name: Mine\r\n\r\ncompute_units > 1\r\nmemory >= 8GiB # for tiles\r\ngpu and cl_khr_fp46\r\n")
            .unwrap();
    let verdict = verdict(&profile.requirements, first(&gpu(json!({}))));
    let unmet: Vec<_> = verdict.unmet.iter().map(|unmet| (unmet.outcome, unmet.actual.as_str())).collect();
    assert_eq!(verdict.outcome, Fails);
    assert_eq!(verdict.unmet[0].reason.as_deref(), Some("for tiles"));
    assert_eq!(
        unmet,
        [
            (Fails, "CL_DEVICE_GLOBAL_MEM_SIZE is 4 GiB (4294967296 bytes)"),
            (Fails, "cl_khr_fp46 is missing (did you mean cl_khr_fp64?)"),
            (Unknown, "the report does not record CL_DEVICE_MAX_COMPUTE_UNITS"),
        ]
    );
}

#[test]
fn a_mistyped_extension_gets_a_hint_whatever_the_outcome() {
    let cases: [(&str, &[&str]); 9] = [
        ("not cl_khr_f64", &["cl_khr_fp64"]),
        ("vendor == Nvida or vendor != Itnel", &["Intel", "NVIDIA"]),
        ("self_test.local-reducton or self_test.local-reduction or self_test.image-*", &["local-reduction"]),
        ("vendor == amd or vendor has nvid or vendor == Mesa or nvidia", &[]),
        ("cl_khr_fp46 or cl_khr_fp61 or cl_khr_fp46", &["cl_khr_fp64", "cl_khr_fp16"]),
        ("gpu and cl_khr_sub_groups", &["cl_khr_subgroups"]),
        ("__opencl_c_pipe", &["__opencl_c_pipes"]),
        ("cl_khr_fp64 and cl_*_fp46 and __opencl_c_pipes", &[]),
        ("cl_acme_warp_drive_controls_extended", &[]),
    ];
    for (text, expected) in cases {
        let hints = Requirement::parse(text).unwrap().spelling_hints();
        assert_eq!(hints.iter().map(|hint| hint.suggestion).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    assert!(Profile::parse("gpu\n\nmemry > 1").unwrap_err().to_string().starts_with("line 3: `memry`"));
    assert!(Profile::parse("# nothing\n").unwrap_err().to_string().starts_with("holds no requirement"));
}

#[test]
fn shipped_profiles_name_their_source_and_date() {
    for name in Profile::shipped_names() {
        let profile = Profile::shipped(name).unwrap();
        assert!(profile.source.is_some() && profile.date.is_some(), "{name}");
    }
    assert!(Profile::shipped("darktabel").unwrap_err().to_string().contains("did you mean `darktable`?"));
}

#[test]
fn gromacs_depends_on_the_vendor() {
    let outcome = |changes| -> Outcome {
        verdict(&Profile::shipped("gromacs").unwrap().requirements, first(&gpu(changes))).outcome
    };
    let nvidia = |major: u32| json!({ "CL_DEVICE_VENDOR": "NVIDIA Corporation", "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": major });
    let amd = |name: &str, width: u32| json!({ "CL_DEVICE_VENDOR": "Advanced Micro Devices, Inc.", "CL_DEVICE_NAME": name, "CL_DEVICE_WAVEFRONT_WIDTH_AMD": width });
    assert_eq!([outcome(nvidia(6)), outcome(nvidia(7))], [Meets, Fails]);
    assert_eq!([outcome(amd("gfx906", 64)), outcome(amd("gfx1030", 32))], [Meets, Fails]);
    assert_eq!(outcome(json!({})), Fails);
}

#[test]
fn profiles_refuse_what_their_programs_refuse() {
    let outcome = |app: &str, platform: (&str, &str), changes: serde_json::Value| {
        let mut properties = json!({
            "CL_DEVICE_ENDIAN_LITTLE": true,
            "CL_DEVICE_COMPILER_AVAILABLE": true,
            "CL_DEVICE_EXECUTION_CAPABILITIES": ["CL_EXEC_KERNEL"],
            "CL_DEVICE_LOCAL_MEM_TYPE": "CL_GLOBAL",
            "CL_DEVICE_IL_VERSION": ["SPIR-V_1.2"],
            "CL_DEVICE_EXTENSIONS":
                ["cl_khr_global_int32_base_atomics", "cl_khr_byte_addressable_store", "cl_intel_unified_shared_memory"],
        });
        properties.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let mut report = gpu(properties);
        report.platforms[0].properties.insert(Key::CL_PLATFORM_NAME, Value::Text(platform.0.into()));
        report.platforms[0].properties.insert(Key::CL_PLATFORM_VERSION, Value::Text(platform.1.into()));
        Profile::shipped(app).unwrap().outcome(first(&report))
    };
    let driver = |version: &str| json!({ "CL_DRIVER_VERSION": version });
    let cpu = || json!({ "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_CPU"] });
    let neo = |extension: &str| json!({ "CL_DEVICE_VERSION": "OpenCL 3.0 NEO ", "CL_DEVICE_EXTENSIONS": [extension] });
    let pocl = |version| ("Portable Computing Language", version);
    let amd = ("AMD Accelerated Parallel Processing", "OpenCL 3.0 AMD-APP");
    let nvidia = ("NVIDIA CUDA", "OpenCL 3.0 CUDA 12.2");
    let intel = ("Intel(R) OpenCL Graphics", "OpenCL 3.0 ");
    let cases = [
        ("hashcat", pocl("OpenCL 1.2 pocl 1.4, None+Asserts, LLVM 9.0.1"), driver("1.4"), Fails),
        ("hashcat", pocl("OpenCL 1.2 pocl 1.6, None+Asserts, LLVM 8.0.1"), driver("1.6"), Fails),
        ("hashcat", pocl("OpenCL 3.0 PoCL 6.0+debian  Linux, LLVM 18.1.8"), driver("6.0+debian"), Meets),
        ("hashcat", amd, driver("1912.5 (VM)"), Fails),
        ("hashcat", amd, driver("2264.10"), Fails),
        ("hashcat", amd, driver("3649.0 (HSA1.1,LC)"), Meets),
        ("hashcat", nvidia, driver("440.33.01"), Fails),
        ("hashcat", nvidia, driver("440.100"), Meets),
        (
            "hashcat",
            ("Clover", "OpenCL 1.1 Mesa 22.3.6"),
            json!({ "CL_DEVICE_VERSION": "OpenCL 1.1 Mesa 22.3.6" }),
            Fails,
        ),
        ("adaptivecpp", intel, json!({}), Meets),
        ("adaptivecpp", ("Intel(R) OpenCL HD Graphics", "OpenCL 2.1 "), json!({}), Fails),
        ("adaptivecpp", amd, json!({}), Fails),
        ("adaptivecpp", nvidia, json!({}), Fails),
        ("opencv", intel, json!({}), Meets),
        ("opencv", intel, cpu(), Fails),
        ("darktable", intel, json!({}), Meets),
        ("darktable", intel, cpu(), Fails),
        ("darktable", intel, neo("cl_khr_fp16"), Meets),
        ("darktable", intel, neo("cl_khr_d3d11_sharing"), Fails),
        ("darktable", intel, json!({ "CL_DEVICE_VERSION": "OpenCL 1.2 beignet 1.3" }), Fails),
    ];
    for (app, platform, changes, expected) in cases {
        assert_eq!(outcome(app, platform, changes.clone()), expected, "{app} {platform:?} {changes}");
    }
}

/// The test GPU's report, with members added to its device and to the report itself.
fn gpu_with(changes: serde_json::Value, device: serde_json::Value, report: serde_json::Value) -> Report {
    let mut json = serde_json::to_value(gpu(changes)).unwrap();
    json["platforms"][0]["devices"][0].as_object_mut().unwrap().extend(device.as_object().unwrap().clone());
    json.as_object_mut().unwrap().extend(report.as_object().unwrap().clone());
    serde_json::from_value(json).unwrap()
}

#[test]
fn only_a_device_that_works_meets_requirements() {
    let probe = |step: &str, error: &str| json!({ "probe": { "failure": { "step": step, "error": error } } });
    let with_device = |device| gpu_with(json!({}), device, json!({}));
    let with_report = |report| gpu_with(json!({}), json!({}), report);
    let crash = |call: &str, platform: usize| {
        with_report(json!({ "incidents": [{ "call": call, "failure": "crash: SIGSEGV", "platform": platform }] }))
    };
    let alone = |platform: usize| {
        with_report(json!({ "drivers": [{ "library": "libx.so", "platforms": [platform], "only_alone": true }] }))
    };
    let fpga = json!({ "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_ACCELERATOR"], "CL_DEVICE_COMPILER_AVAILABLE": false });
    let cases = [
        (with_device(probe("build", "CL_BUILD_PROGRAM_FAILURE")), Fails, "cannot compile a kernel: CL_BUILD_PROGRAM"),
        (with_device(probe("build", "CL_COMPILER_NOT_AVAILABLE")), Fails, "cannot compile"),
        (with_device(probe("check-result", "bad reply: 3")), Fails, "cannot compute the right result"),
        (with_device(probe("query-kernel", "CL_INVALID_VALUE")), Meets, ""),
        (with_device(probe("query-kernel", "crash: SIGSEGV")), Fails, "cannot query a kernel"),
        (with_device(json!({ "tests": [{ "name": "barrier", "outcome": "failed" }] })), Meets, ""),
        (with_device(json!({ "tests": [{ "name": "half", "outcome": "skipped" }] })), Meets, ""),
        (gpu(json!({ "CL_DEVICE_AVAILABLE": false })), Fails, "not available"),
        (gpu(json!({ "CL_DEVICE_COMPILER_AVAILABLE": false })), Fails, "no compiler"),
        (gpu_with(fpga, probe("build", "CL_COMPILER_NOT_AVAILABLE"), json!({})), Meets, ""),
        (alone(0), Fails, "libx.so works only when it is loaded alone"),
        (alone(1), Meets, ""),
        (crash("clGetPlatformIDs", 1), Fails, "in clGetPlatformIDs (crash: SIGSEGV)"),
        (crash("clGetDeviceInfo(CL_DEVICE_VENDOR)", 0), Fails, "CL_DEVICE_VENDOR"),
        (crash("clGetDeviceInfo(CL_DEVICE_VENDOR)", 1), Meets, ""),
        (crash("clGetDeviceInfo(CL_DEVICE_WARP_SIZE_NV)", 0), Meets, ""),
        (crash("the call after CL_DEVICE_NAME", 0), Unknown, "the call after"),
        (crash("exit", 0), Meets, ""),
        (with_report(json!({ "source": { "format": "clreport", "incomplete": true } })), Unknown, "cut off"),
        (crash("clReleaseContext", 0), Fails, "in clReleaseContext"),
        (crash("clReleaseContext", 1), Meets, ""),
        (with_device(probe("read-binary", "CL_INVALID_VALUE")), Meets, ""),
    ];
    let profile = Profile::parse("cl_khr_fp64").unwrap();
    for (number, (report, expected, words)) in cases.iter().enumerate() {
        let verdict = verdict(&profile.requirements, first(report));
        let actual: String = verdict.unmet.iter().map(|unmet| unmet.actual.as_str()).collect();
        assert_eq!((verdict.outcome, profile.outcome(first(report))), (*expected, *expected), "case {number}");
        assert!(actual.contains(words), "case {number}: {actual}");
        assert_eq!(profile.requirements[0].outcome(first(report)), Meets, "a filter still finds case {number}");
    }
}

#[test]
fn a_rounded_size_decides_only_what_it_can() {
    let cases = [
        ("hashcat", "memory >= 4GiB", Meets),
        ("hashcat", "memory > 4GiB", Unknown),
        ("hashcat", "memory == 4GiB", Unknown),
        ("hashcat", "memory >= 4097MiB", Fails),
        ("darktable", "memory >= 4GiB", Unknown),
        ("darktable", "memory >= 4095MiB", Meets),
        ("clinfo", "memory == 4GiB", Meets),
    ];
    for (format, text, expected) in cases {
        let report = gpu_with(json!({}), json!({}), json!({ "source": { "format": format } }));
        assert_eq!(Requirement::parse(text).unwrap().outcome(first(&report)), expected, "{format}: {text}");
    }
}

#[test]
fn a_card_that_two_drivers_list_counts_once() {
    let at = |address: &str| gpu(json!({ "CL_DEVICE_PCI_BUS_INFO_KHR": address })).platforms.remove(0);
    let mut report = gpu(json!({}));
    report.platforms.extend([at("0000:01:00.0"), at("0000:01:00.0"), at("0000:02:00.0")]);
    assert_eq!(distinct_devices(report.devices()), 3);
    let second_tile = report.platforms[3].devices[0].clone();
    report.platforms[3].devices.push(second_tile);
    assert_eq!(distinct_devices(report.devices()), 4);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(vec![
        "memory", "name", "type", "cl_*", "CL_DEVICE_MAX_WORK_ITEM_SIZES", "[", "]", "9", ".", ",", "GiB", " ", ">=", "!=", "~",
        "(", ")", "\"", "”", "“", "not ", " or ", "#", "é", "0x", "*", "opencl", "&",
    ]), 0..9)) {
        match Requirement::parse(&pieces.concat()) {
            Ok(requirement) => {
                let verdict = verdict([&requirement], first(&gpu(json!({}))));
                prop_assert_eq!(verdict.unmet.is_empty(), verdict.outcome == Meets);
            }
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}

#[test]
fn images_are_unknown_where_their_formats_cannot_be_listed() {
    let formats = json!([{ "image_types": ["CL_MEM_OBJECT_IMAGE2D"], "access": ["CL_MEM_READ_ONLY"], "error": "crash: SIGSEGV" }]);
    let report = gpu_with(json!({ "CL_DEVICE_IMAGE_SUPPORT": true }), json!({ "image_formats": formats }), json!({}));
    let verdict = verdict(&Profile::parse("images").unwrap().requirements, first(&report));
    assert_eq!(verdict.outcome, Unknown);
    assert_eq!(verdict.unmet[0].actual, "the query for image formats failed with crash: SIGSEGV");
}

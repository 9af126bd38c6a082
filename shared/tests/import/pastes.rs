//! What broken machines, older programs and hurried people put into a report.

use clreport_shared::import;
use serde_json::{Value as Json, json};

use super::{fixture, one};

const START: &str = "Number of platforms   1\n  Platform Name   P\n  Platform Vendor   V\n\n  Platform Name   P\n\
                     Number of devices   2\n  Device Name   D\n";
const AMD_START: &str = "Number of platforms:\t1\n  Platform Profile:\tFULL_PROFILE\n  Platform Name:\tP\n\
                         Platform Vendor:\tV\n\n  Platform Name:\tP\n";
const JSON_START: &str =
    r#"{ "platforms" : [ { "CL_PLATFORM_NAME" : "P" } ], "devices" : [ { "online" : [ { "CL_DEVICE_NAME" : "D""#;

/// Each case is a text, a JSON pointer into its dump, and the value there. `~d` stands for the first device.
#[track_caller]
fn check(start: &str, cases: &[(&str, &str, Json)]) {
    for (text, pointer, expected) in cases {
        let dump = serde_json::to_value(one(&format!("{start}{text}"))).unwrap();
        let pointer = pointer.replace("~d", "/platforms/0/devices/0").replace("/CL_", "/properties/CL_");
        assert_eq!(dump.pointer(&pointer).unwrap_or(&Json::Null), expected, "{pointer} of {text:?}");
    }
}

#[test]
#[rustfmt::skip]
fn what_clinfo_misprints_never_becomes_a_wrong_value() {
    let families = "Device queue families   ccs   (1)\n  Queue properties  Profiling\n  Capabilities  create cross-queue events\n\
                    Image support   No\n";
    check(START, &[
        ("Device Topology (AMD)   PCI-E, 0000:ffffffc3:00.0\n", "~d/CL_DEVICE_TOPOLOGY_AMD", json!("c3:00.0")),
        ("Device Topology (NV)   PCI-E, 0000:00:00.6\n", "~d/CL_DEVICE_PCI_SLOT_ID_NV", json!(6)),
        ("Device Topology (NV)   PCI-E, 0000:00:00.6\n", "~d/CL_DEVICE_PCI_DOMAIN_ID_NV", Json::Null),
        ("Max planar YUV image size   16384x16352 pixels\n", "~d/CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL", json!(16352)),
        ("Max planar YUV image size   16384x16352 pixels\n", "~d/CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", Json::Null),
        ("Valid Device LUID   No\nDevice LUID   6d69-637300000000\n", "~d/CL_DEVICE_LUID", Json::Null),
        ("Device UUID   xxxxxxxx-xxxx\n", "~d/CL_DEVICE_UUID", json!("masked")),
        (families, "~d/CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL/0/count", json!(1)),
        (families, "~d/CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL/0/capabilities", Json::Null),
    ]);
}

#[test]
#[rustfmt::skip]
fn older_versions_are_read() {
    let sizes = "Max work item size[0]   8\nMax work item size[1]   4\nMax work item size[2]   2\n";
    let note = "ICD loader Profile   OpenCL 1.2\n\tNOTE:\tyour OpenCL library declares to support OpenCL 1.2,\n\
                \t\tbut it seems to support up to OpenCL 2.1 too.\n";
    check(START, &[
        ("NVIDIA Compute Capability   5.2\n", "~d/CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", json!(2)),
        ("Global Memory cache size   49152\n", "~d/CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", json!(49152)),
        ("Supported partition types   none specified\n", "~d/CL_DEVICE_PARTITION_PROPERTIES", json!([])),
        ("Preferred work group size multiple   64\n", "~d/probe/work_group_multiple", json!(64)),
        (sizes, "~d/CL_DEVICE_MAX_WORK_ITEM_SIZES", json!([8, 4, 2])),
        (note, "/loader/supported_opencl", json!("2.1.0")),
    ]);
}

#[test]
#[rustfmt::skip]
fn failures_and_crashes_are_kept() {
    let build = "=== CL_PROGRAM_BUILD_LOG ===\nfatal error: no libclc  Preferred work group size multiple (kernel)   \
                 <getWGsizes:1504: create kernel : error -46>\n";
    let failure = json!({ "step": "build", "error": "CL_BUILD_PROGRAM_FAILURE" });
    let crash = json!([{ "call": "the call after CL_DEVICE_NAME", "failure": "crash: SIGSEGV", "platform": 0, "device": 0 }]);
    check(START, &[
        (build, "~d/probe", json!({ "failure": failure, "build_log": "fatal error: no libclc" })),
        ("Segmentation fault (core dumped)\n", "/incidents", crash.clone()),
        ("Device Vendor   AdvSegmentation fault (core dumped)\n", "/incidents", crash.clone()),
        ("[1]    4711 segmentation fault (core dumped)  clinfo\n", "/incidents", crash),
        ("zsh: abort      clinfo\n", "/incidents/0/failure", json!("crash: SIGABRT")),
        ("^C\n", "/incidents/0/failure", json!("timeout")),
        ("^C\n", "/platforms/0/announced_devices", json!(2)),
        ("$ ./miner\nSegmentation fault\n", "/incidents", Json::Null),
    ]);
    check("", &[
        ("$ clinfo\nSegmentation fault\n", "/incidents/0/call", json!("clGetPlatformIDs")),
        ("$ clinfo\nclinfo: error while loading shared libraries: libOpenCL.so.1: no\n", "/loader/error", json!("libOpenCL.so.1: no")),
        ("ERROR: clGetPlatformIDs(-1001)", "/platform_error", json!("CL_PLATFORM_NOT_FOUND_KHR")),
        ("main:3415: number of platforms : error -6\n", "/platform_error", json!("CL_OUT_OF_HOST_MEMORY")),
        ("dlerror: libfoo.so: cannot open\nNumber of platforms   0", "/output", json!(["dlerror: libfoo.so: cannot open"])),
        ("It says: Number of platforms 0", "/source", json!({ "format": "clinfo" })),
        (r#"{ "platforms" : [ ] }"#, "/source", json!({ "format": "clinfo-json" })),
        ("#PLATFORMS   0\n", "/source", json!({ "format": "clinfo-raw" })),
    ]);
    check(AMD_START, &[
        ("ERROR: clGetDeviceIDs(-1)\n", "/platforms/0/device_error", Json::Null),
        ("ERROR: clGetDeviceIDs(-6)\n", "/platforms/0/device_error", json!("CL_OUT_OF_HOST_MEMORY")),
        ("Number of devices:\t1\nDevice Type:\tCL_DEVICE_TYPE_GPU\nERROR: clBuildProgram(-11)\n", "~d/probe/failure", failure),
        ("Number of devices:\t1\nDevice Topology:\tPCI[ B#-61, D#0, F#1 ]\n", "~d/CL_DEVICE_TOPOLOGY_AMD", json!("c3:00.1")),
    ]);
}

#[test]
#[rustfmt::skip]
fn lines_that_are_not_understood_are_kept_with_their_numbers() {
    let unread = |text: &str| json!([{ "line": 8, "text": text }]);
    check(START, &[
        ("  Tensor cores (NV)   4\n  Image support   No\n", "/source/unread", unread("Tensor cores (NV)   4")),
        ("  Max compute units   many\n", "/source/unread", unread("Max compute units   many")),
        ("  Device Name Suffix   X\n  Image support   No\n", "/source/unread", unread("Device Name Suffix   X")),
        ("  Max compute units   12", "/source/unread", unread("Max compute units   12")),
        ("  Device Extensions   cl_khr_fp64 ...\n", "~d/CL_DEVICE_EXTENSIONS", Json::Null),
        ("  Device Extensions   cl_khr_fp64 cl_khr_byte_addr\n", "~d/CL_DEVICE_EXTENSIONS", Json::Null),
        ("  Device Vendor   <b>V</b>\n", "~d/CL_DEVICE_VENDOR", json!("<b>V</b>")),
    ]);
}

#[test]
#[rustfmt::skip]
fn invalid_json_is_read() {
    let end = " } ] } ] }";
    let addresses = format!(r#", "CL_DEVICE_P2P_DEVICES_AMD" : [ 0x55d0, 0x55d8 ]{end}"#);
    let log = format!("=== CL_PROGRAM_BUILD_LOG ===\nerror: {{ \"x\n, \"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE\" : \
                       \"<getWGsizes:1: create kernel : error -46>\"{end}");
    check(JSON_START, &[
        (&addresses, "~d/CL_DEVICE_P2P_DEVICES_AMD", json!(["0x55d0", "0x55d8"])),
        (&format!(r#", "CL_DEVICE_VENDOR_ID" : 0x1002{end}"#), "~d/CL_DEVICE_VENDOR_ID", json!(0x1002)),
        (&format!(r#", "CL_DEVICE_NEW" : [ 1 ]{end}"#), "/source/unread/0/text", json!(r#""CL_DEVICE_NEW": [ 1 ]"#)),
        (&log, "~d/probe/build_log", json!("error: { \"x")),
        (r#", "CL_DEVICE_MAX_COMPUTE_UNITS" : 12"#, "~d/CL_DEVICE_MAX_COMPUTE_UNITS", Json::Null),
        ("Segmentation fault\n", "/incidents/0/failure", json!("crash: SIGSEGV")),
    ]);
    for banner in ["arm_release_ver: g13p0", "arm_release_ver: g13p0\n"] {
        check(banner, &[(&fixture("samples/nvidia-h100.json"), "/output", json!(["arm_release_ver: g13p0"]))]);
    }
}

#[test]
fn a_thread_gives_each_report_and_nothing_for_a_quotation() {
    let names =
        ["nvidia-h100.txt", "four-cpu-drivers.list.txt", "nvidia-h200.json", "nvidia-h200.raw.txt", "nvidia-h100.txt"];
    let texts = names.map(|name| fixture(&format!("samples/{name}")));
    let chat = "\nann commented on May 1\n> Max compute units   7\n\nDevice Name looks right to me. Here is mine:\n";
    for separator in ["\n", chat] {
        let reports = import::read(&texts.join(separator)).unwrap();
        assert_eq!(reports.len(), texts.len(), "{separator}");
        for (report, text) in reports.iter().zip(&texts) {
            assert!(*report == one(text), "{:?} {:?}", report.source, report.output);
        }
    }
}

#[test]
fn filtered_output_gives_what_it_holds() {
    let filtered = |name: &str, words: &[&str]| {
        let text = fixture(&format!("samples/four-cpu-drivers.{name}"));
        one(&text.split_inclusive('\n').filter(|line| words.iter().any(|word| line.contains(word))).collect::<String>())
    };
    for report in
        [filtered("txt", &["Platform Name", "Device Name", "Version"]), filtered("raw.txt", &["CL_DEVICE_NAME"])]
    {
        assert_eq!(report.devices().count(), 3, "{:?}", report.source.format);
        assert!(report.source.incomplete);
    }
}

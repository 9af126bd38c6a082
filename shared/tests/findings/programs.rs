//! Watched programs, each with every finding that it must give and words that those must hold.

use clreport_shared::diagnose::findings;
use clreport_shared::diagnose::watched::summary;
use serde_json::{Value as Json, json};

use crate::cases::{Case, case};
use crate::machine::*;

const DEVICE: &str = "/program/platforms/0/devices/0";
const WHEEL_LOADER: &str = "~/venv/pyopencl.libs/libOpenCL-1f2e.so.1";
const LAUNCH: &str = "clEnqueueNDRangeKernel";
const CALL_ERROR: &str = "error program-call-fails";
const BUILD_ERROR: &str = "error program-build-fails";

/// A healthy machine, on whose small GPU `blur` ran and exited with that status.
fn watched(status: i32) -> Machine {
    let properties = json!({
        "CL_DEVICE_NAME": "Small GPU", "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"], "CL_DEVICE_VERSION": "OpenCL 1.2",
        "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2", "CL_DEVICE_PROFILE": "EMBEDDED_PROFILE",
        "CL_DEVICE_EXTENSIONS": ["cl_khr_icd"], "CL_DEVICE_MAX_WORK_GROUP_SIZE": 512,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [512, 512, 4], "CL_DEVICE_LOCAL_MEM_SIZE": 32768,
        "CL_DEVICE_GLOBAL_MEM_SIZE": 1 << 30, "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 1 << 28, "CL_DEVICE_IMAGE_SUPPORT": true,
        "CL_DEVICE_IMAGE2D_MAX_WIDTH": 8192, "CL_DEVICE_IMAGE2D_MAX_HEIGHT": 4096, "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE": 256,
    });
    let platform = json!({
        "properties": { "CL_PLATFORM_NAME": "NVIDIA CUDA", "CL_PLATFORM_VERSION": "OpenCL 1.1" },
        "devices": [{ "properties": properties, "builds": [] }],
    });
    let program = json!({
        "name": "blur", "loader": SYSTEM_LOADER, "exit_status": status, "platforms": [platform],
        "chosen": [{ "platform": 0, "device": 0 }], "failures": [],
    });
    debian().h100().working(&NVIDIA).set("/program", program)
}

impl Machine {
    fn fails(self, call: &str, error: &str, arguments: Json) -> Self {
        let device = json!({ "platform": 0, "device": 0 });
        let failure = json!({ "call": call, "error": error, "count": 1, "device": device, "arguments": arguments });
        self.push("/program/failures", failure)
    }

    /// Sets a member of the call that failed last.
    fn and(self, member: &str, value: Json) -> Self {
        let last = self.0["program"]["failures"].as_array().unwrap().len() - 1;
        self.set(&format!("/program/failures/{last}/{member}"), value)
    }

    fn retried(self) -> Self {
        self.and("later_succeeded", json!(true))
    }

    fn built(self, source: &str) -> Self {
        self.push(&format!("{DEVICE}/builds"), json!({ "source": source, "built": true }))
    }

    fn not_built(self, source: &str, options: &str, log: &str) -> Self {
        self.push(
            &format!("{DEVICE}/builds"),
            json!({ "source": source, "options": options, "built": false, "log": log }),
        )
        .fails("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", json!({ "source": source }))
    }

    fn with(self, member: &str, value: Json) -> Self {
        self.set(&format!("/program/{member}"), value)
    }

    fn killed_by(self, signal: &str) -> Self {
        self.with("exit_status", Json::Null).with("signal", json!(signal))
    }

    fn without_context(self) -> Self {
        self.with("chosen", json!([]))
    }
}

fn launch(kernel: &str, local: &[u64], limits: Json) -> Json {
    json!({ "kernel": kernel, "global_size": vec![4096; local.len().max(1)], "local_size": local, "kernel_properties": limits })
}

fn too_wide(machine: Machine, kernel: &str) -> Machine {
    machine.fails(
        LAUNCH,
        "CL_INVALID_WORK_GROUP_SIZE",
        launch(kernel, &[1024], json!({ "CL_KERNEL_WORK_GROUP_SIZE": 256 })),
    )
}

fn too_large(machine: Machine) -> Machine {
    machine.fails("clCreateBuffer", "CL_INVALID_BUFFER_SIZE", json!({ "size": (1 << 28) + 1 }))
}

pub fn cases() -> Vec<Case> {
    [healthy(), launches(), memory(), chains(), builds(), endings(), blame(), devices(), silence()]
        .into_iter()
        .flatten()
        .collect()
}

#[rustfmt::skip]
fn healthy() -> Vec<Case> {
    let like_clinfo = watched(0)
        .fails("clGetDeviceInfo(CL_DEVICE_HALF_FP_CONFIG)", "CL_INVALID_VALUE", json!({}))
        .fails("clGetDeviceIDs", "CL_DEVICE_NOT_FOUND", json!({ "device_types": ["CL_DEVICE_TYPE_CPU"] }))
        .fails("clCreateContextFromType", "CL_INVALID_PLATFORM", json!({}))
        .fails("clReleaseMemObject", "CL_INVALID_MEM_OBJECT", json!({}));
    [
        like_clinfo.clone(),
        like_clinfo.without_context(),
        too_large(watched(0)).retried(),
        too_wide(watched(0), "tuned").retried().with("interrupted", json!(true)).killed_by("SIGINT"),
        watched(0).not_built("source 1", "-cl-nv-verbose", "").retried().built("source 1"),
        watched(0).not_built("binary 1", "", "").built("source 2"),
        watched(0).fails("clCreateProgramWithBinary", "CL_INVALID_BINARY", json!({})).built("source 2"),
        watched(0).with("open_calls", json!(["clWaitForEvents"])),
        watched(0).killed_by("SIGPIPE"),
        watched(0).with("loader", json!(WHEEL_LOADER)),
        watched(0).with("replayed", json!("FD643")).set("/program/platforms/0/properties/CL_PLATFORM_NAME", json!("rusticl")),
    ].map(|machine| case(machine, "", "")).into()
}

#[rustfmt::skip]
fn launches() -> Vec<Case> {
    let group = |local: &[u64], limits| watched(1).fails(LAUNCH, "CL_INVALID_WORK_GROUP_SIZE", launch("blur", local, limits));
    let required = json!({ "CL_KERNEL_COMPILE_WORK_GROUP_SIZE": [8, 8, 1] });
    let argument = |error| watched(1).fails("clSetKernelArg", error, json!({ "kernel": "blur", "index": 2, "size": 8 }));
    let resources = |bytes| watched(1).fails(LAUNCH, "CL_OUT_OF_RESOURCES", launch("blur", &[64], json!({ "CL_KERNEL_LOCAL_MEM_SIZE": bytes })));
    let replayed = || watched(1).with("replayed", json!("Small GPU"));
    vec![
        case(too_wide(watched(0), "blur"), CALL_ERROR, "groups of 1024, but the device allows 512. The driver gives this kernel 256."),
        case(too_wide(watched(0), "blur").set(&format!("{DEVICE}/properties/CL_DEVICE_MAX_WORK_GROUP_SIZE"), json!(1024)), CALL_ERROR, "Kernel `blur` was launched with groups of 1024, but allows 256 here"),
        case(group(&[32, 32], json!({ "CL_KERNEL_WORK_GROUP_SIZE": 512 })), CALL_ERROR, "groups of 32 × 32 = 1024, but the device allows 512."),
        case(group(&[1, 1, 8], json!({})), CALL_ERROR, "allows 4 in dimension 2: its limits are 512 × 512 × 4"),
        case(group(&[16, 4], required.clone()), CALL_ERROR, "but its source requires 8 × 8 × 1"),
        case(group(&[], required), CALL_ERROR, "without a group size"),
        case(group(&[100], json!({})), CALL_ERROR, "groups of 100, which do not divide its global size of 4096"),
        case(group(&[64], json!({})), CALL_ERROR, "The report does not show the cause"),
        case(resources(32769), CALL_ERROR, "needs 32,769 bytes of local memory, but the device has 32,768 bytes"),
        case(watched(1).fails(LAUNCH, "CL_OUT_OF_RESOURCES", launch("blur", &[512], json!({ "CL_KERNEL_WORK_GROUP_SIZE": 256 }))), CALL_ERROR, "up to 512. That is the likely cause."),
        case(resources(32768), CALL_ERROR, "too many registers"),
        case(watched(1).fails(LAUNCH, "CL_INVALID_KERNEL_ARGS", json!({ "kernel": "blur", "unset_arguments": [1, 3] })), CALL_ERROR, "arguments 1 and 3 (counted from 0) were never set"),
        case(argument("CL_INVALID_ARG_SIZE"), CALL_ERROR, "argument 2 (counted from 0), but does not take a value of 8 bytes"),
        case(argument("CL_INVALID_ARG_INDEX"), CALL_ERROR, "has no such argument"),
        case(replayed().fails("clCreatePipe", "CL_INVALID_OPERATION", json!({})).and("refusal", json!("it has no pipes")), CALL_ERROR, "`replay` refused it: `it has no pipes`"),
        case(too_wide(replayed(), "blur"), CALL_ERROR, "The local driver refused it"),
        case(debian().h100().working(&NVIDIA).set("/program", json!({ "name": "a", "failures": [{ "call": LAUNCH, "error": "error -9999", "count": 7 }] })), CALL_ERROR, "`error -9999`, 7 times"),
    ]
}

#[rustfmt::skip]
fn memory() -> Vec<Case> {
    let full = |held: u64| watched(1).fails("clCreateBuffer", "CL_MEM_OBJECT_ALLOCATION_FAILURE", json!({ "size": 1 << 28, "allocated": held }));
    let image = |error, size: [u64; 2], layers: Option<u64>, listed: bool| {
        let image = json!({
            "image_type": "CL_MEM_OBJECT_IMAGE2D", "channel_order": "CL_R", "channel_type": "CL_FLOAT", "size": size,
            "layers": layers, "format_listed": listed,
        });
        watched(1).fails("clCreateImage", error, json!({ "image": image }))
    };
    let read = |offset: u64| watched(1).fails("clEnqueueReadBuffer", "CL_INVALID_VALUE", json!({ "size": 64, "offset": offset, "buffer_size": 100 }));
    vec![
        case(too_large(watched(1)), CALL_ERROR, "268,435,457 bytes (256.00 MiB) was asked for, but the device's largest allocation is 268,435,456 bytes"),
        case(too_large(watched(0)), "warning program-call-fails", "may have handled this"),
        case(too_large(watched(1)).retried(), "warning program-call-fails", "may have handled this"),
        case(watched(1).fails("clCreateBuffer", "CL_INVALID_BUFFER_SIZE", json!({ "size": 0 })), CALL_ERROR, "A buffer of 0 bytes"),
        case(full(900 << 20), CALL_ERROR, "ran out: the program held 900 MiB and asked for 256 MiB more, and the device has 1 GiB"),
        case(full(100 << 20), CALL_ERROR, "other programs likely hold the rest"),
        case(image("CL_IMAGE_FORMAT_NOT_SUPPORTED", [8, 8], None, false), CALL_ERROR, "lacks the image format `CL_R` with `CL_FLOAT`"),
        case(image("CL_IMAGE_FORMAT_NOT_SUPPORTED", [8, 8], None, true), CALL_ERROR, "though it lists that format"),
        case(image("CL_INVALID_IMAGE_SIZE", [5000, 5000], None, true), CALL_ERROR, "5000 × 5000 pixels was asked for, but the device allows 8192 × 4096"),
        case(image("CL_INVALID_IMAGE_SIZE", [8, 8], Some(300), true), CALL_ERROR, "300 images was asked for, but the device allows 256"),
        case(image("CL_INVALID_OPERATION", [8, 8], None, false).set(&format!("{DEVICE}/properties/CL_DEVICE_IMAGE_SUPPORT"), json!(false)), CALL_ERROR, "does not support images"),
        case(read(37), CALL_ERROR, "64 bytes at offset 37 goes beyond the end of its buffer, which has 100 bytes"),
        case(read(37).with("exit_status", json!(0)), CALL_ERROR, ""),
        case(read(36), CALL_ERROR, "The report does not show the cause"),
    ]
}

/// One cause gives one finding.
#[rustfmt::skip]
fn chains() -> Vec<Case> {
    let unchecked = too_large(watched(0)).retried()
        .fails("clSetKernelArg", "CL_INVALID_MEM_OBJECT", json!({ "kernel": "blur", "index": 0 }))
        .fails(LAUNCH, "CL_INVALID_KERNEL_ARGS", json!({ "kernel": "blur", "unset_arguments": [0] }))
        .fails("clWaitForEvents", "CL_INVALID_EVENT", json!({}));
    let unbuilt = watched(0).built("source 2").not_built("source 1", "", "error: oops")
        .fails("clCreateKernel", "CL_INVALID_PROGRAM_EXECUTABLE", json!({}))
        .fails(LAUNCH, "CL_INVALID_KERNEL", json!({}));
    let faulted = watched(1).fails("clFinish", "CL_OUT_OF_RESOURCES", json!({})).fails("clEnqueueReadBuffer", "CL_INVALID_COMMAND_QUEUE", json!({}));
    vec![
        case(unchecked, CALL_ERROR, "so `clSetKernelArg`, `clEnqueueNDRangeKernel` and `clWaitForEvents` failed too"),
        case(unbuilt.clone().killed_by("SIGSEGV").with("open_calls", json!([LAUNCH])), BUILD_ERROR, ""),
        case(unbuilt, BUILD_ERROR, "`error: oops`"),
        case(faulted, CALL_ERROR, "so `clEnqueueReadBuffer` failed too"),
        case(too_wide(too_wide(watched(1), "blur"), "sharpen"), CALL_ERROR, "2 times. The same happened to `sharpen`."),
        case(too_wide(watched(1), "blur").killed_by("SIGABRT"), CALL_ERROR, ""),
        case(too_wide(too_large(watched(1)), "blur"), "error program-call-fails, error program-call-fails", ""),
    ]
}

#[rustfmt::skip]
fn builds() -> Vec<Case> {
    let log = |text: &str| watched(1).not_built("source 1", "", text);
    let needs_double = "1:1: warning: odd\n2:3: error: use of type 'double' requires cl_khr_fp64 support";
    vec![
        case(log(needs_double), BUILD_ERROR, "for `Small GPU`: `2:3: error: use of type 'double' requires cl_khr_fp64 support`. It assumes double precision"),
        case(log("error: unknown type name 'cl_khr_fp64_is_missing_on_the_replayed_device'"), BUILD_ERROR, "assumes double precision (`cl_khr_fp64`)"),
        case(log("error: declaring variable of type '__private half4' is not allowed"), BUILD_ERROR, "assumes half precision"),
        case(log("error: cannot combine with previous 'half' declaration specifier"), BUILD_ERROR, "The report holds its log"),
        case(log("error: 'sub_group_any' requires cl_khr_subgroups"), BUILD_ERROR, "assumes `cl_khr_subgroups`, which the device lacks"),
        case(log(needs_double).set(&format!("{DEVICE}/properties/CL_DEVICE_EXTENSIONS"), json!(["cl_khr_fp64"])), BUILD_ERROR, "The report holds its log"),
        case(watched(1).not_built("source 1", "-cl-std=CL2.0", ""), BUILD_ERROR, "asks for OpenCL C 2.0, but the device's newest is 1.2"),
        case(log("").and("error", json!("CL_INVALID_BUILD_OPTIONS")), BUILD_ERROR, "refuses one of the build options"),
        case(log("error: opencl_c_2_0_is_missing_on_the_replayed_device"), BUILD_ERROR, "assumes OpenCL C 2.0, which"),
        case(log("error: invalid output constraint in asm").with("replayed", json!("H100")), BUILD_ERROR, "`--limits-only`"),
        case(log("a.cl:1:1: error: no such thing").not_built("source 2", "", "b.cl:9:9: error: no such thing"), BUILD_ERROR, "1 more build failed in the same way"),
        case(watched(0).not_built("source 1", "", "error: oops"), BUILD_ERROR, ""),
        case(watched(0).not_built("source 1", "", "error: oops").built("source 2"), "warning program-build-fails", "may have handled this"),
    ]
}

#[rustfmt::skip]
fn endings() -> Vec<Case> {
    let inside = |call: &str| watched(139).with("open_calls", json!([call])).with("last_kernel", json!("blur"));
    let unwatched = |why: &str| watched(0).without_context().with("unwatched", json!(why));
    let empty_platform = || {
        let machine = watched(0).without_context().set("/program/platforms/0/devices", json!([]));
        machine.with("asked", json!(["CL_PLATFORM_NAME"])).fails("clGetDeviceIDs", "CL_DEVICE_NOT_FOUND", json!({}))
    };
    let otherwise = "warning program-fails-otherwise";
    let not_watched = "warning program-not-watched";
    vec![
        case(inside("clFinish").killed_by("SIGSEGV"), "error program-crashed", "crashed with `SIGSEGV` while it was in `clFinish`."),
        case(inside("clBuildProgram"), "error program-crashed", "the driver is likely at fault"),
        case(watched(0).killed_by("SIGSEGV"), "error program-crashed", "does not show a fault of the driver"),
        case(inside("clFinish").with("interrupted", json!(true)), "warning program-interrupted", "was interrupted while it was in `clFinish`"),
        case(inside("clFinish").killed_by("SIGTERM"), "warning program-interrupted", "stopped by `SIGTERM`"),
        case(inside("clFinish"), "error program-crashed", "exited with status 139 while"),
        case(inside("clFinish").with("exit_status", json!(124)), "warning program-interrupted", "only if it hung"),
        case(too_large(inside("clSetKernelArg")), "error program-call-fails, error program-crashed", "mend the other errors first"),
        case(empty_platform().and("was_last", json!(true)).killed_by("SIGABRT"), otherwise, "`SIGABRT` right after `clGetDeviceIDs: CL_DEVICE_NOT_FOUND`"),
        case(empty_platform().fails("clCreateContext", "CL_INVALID_DEVICE", json!({})), otherwise, "It went on after `clGetDeviceIDs"),
        case(watched(3), "note program-fails-otherwise", "exited with status 3"),
        case(unwatched("no-layers"), not_watched, "`/usr/lib/x86_64-linux-gnu/libOpenCL.so.1` does not support layers, and clreport could not stand in for it. It is not known whether calls failed"),
        case(unwatched("no-loader").with("loader", Json::Null).with("exit_status", json!(1)), not_watched, "it made none, or made them out of clreport's reach"),
        case(unwatched("cannot-record"), not_watched, "it called OpenCL, but could not write"),
        case(watched(0).with("unwatched_processes", json!(["helper"])), not_watched, "a further process, `helper`"),
        case(unwatched("layer-not-started").with("replayed", json!("FD643")), not_watched, "No limit was applied"),
        case(unwatched("later-word"), not_watched, "`later-word`"),
        case(watched(0).with("unwatched_loaders", json!([WHEEL_LOADER])), not_watched, "loaded `~/venv/"),
    ]
}

#[rustfmt::skip]
fn devices() -> Vec<Case> {
    let bundled = |status| watched(status).with("loader", json!(WHEEL_LOADER));
    let blind = bundled(1).without_context().with("platforms", json!([])).with("unwatched", json!("no-drivers"));
    let asked = json!(["CL_PLATFORM_VERSION", "CL_DEVICE_NAME", "CL_DEVICE_PROFILE"]);
    let wants = |status, kind: &str| {
        let machine = watched(status).without_context().set("/program/platforms/0/devices", json!([]));
        machine.fails("clGetDeviceIDs", "CL_DEVICE_NOT_FOUND", json!({ "device_types": [kind] }))
    };
    let ignores_it = wants(0, "CL_DEVICE_TYPE_CPU").fails("clCreateContext", "CL_INVALID_DEVICE", json!({})).fails("clCreateBuffer", "CL_INVALID_CONTEXT", json!({}));
    vec![
        case(blind, "error program-loader-differs, warning program-not-watched", "not the system's `/usr/lib/x86_64-linux-gnu/libOpenCL.so.1`. It sees no platform, and misses `NVIDIA CUDA`"),
        case(bundled(0).working(&POCL), "warning program-loader-differs", "--no-binary pyopencl"),
        case(bundled(0).empty(&CLOVER), "", ""),
        case(watched(0).working(&POCL), "warning program-loader-differs", "The report does not show why"),
        case(watched(0).working(&POCL).with("variables", json!({ "OCL_ICD_VENDORS": "/a" })), "warning program-loader-differs", "It had another `OCL_ICD_VENDORS` than"),
        case(bundled(0).push("/program/platforms", json!({ "properties": { "CL_PLATFORM_NAME": "Oclgrind" } })), "note program-loader-differs", "also sees `Oclgrind`"),
        case(watched(1).without_context().with("asked", asked), "warning program-uses-no-device", "`Small GPU` has `CL_DEVICE_PROFILE` = `EMBEDDED_PROFILE` and `CL_PLATFORM_VERSION` = `OpenCL 1.1`"),
        case(wants(1, "CL_DEVICE_TYPE_CPU"), "error program-uses-no-device", "type `CPU`, which no platform has"),
        case(wants(1, "CL_DEVICE_TYPE_GPU"), "error program-uses-no-device", "though the platform `NVIDIA CUDA` has one"),
        case(ignores_it, "error program-uses-no-device", "type `CPU`"),
        case(too_wide(watched(1), "blur").set("/platforms/0/devices/0/properties/CL_DEVICE_AVAILABLE", json!(false)), "error program-call-fails, error device-unavailable", ""),
    ]
}

#[rustfmt::skip]
fn blame() -> Vec<Case> {
    let crashed = "error program-crashed";
    let launches = json!([
        { "kernel": "sum", "global_size": [256], "local_size": [64], "local_arguments": [{ "index": 1, "size": 1024 }], "count": 1, "milliseconds": 20 },
        { "kernel": "tidy", "global_size": [8, 8], "count": 3, "milliseconds": 12_000 },
    ]);
    let waiting = |call: &str| watched(0).with("open_calls", json!([call])).with("unfinished_launches", launches.clone());
    let in_thread = |call, thread: &str| waiting(call).killed_by("SIGSEGV").with("sudden_end", json!({ "signal": "SIGSEGV", "thread": thread }));
    let in_child = |end: Json| waiting("clFinish").with("started_by", json!("sh")).with("sudden_end", end);
    let (fill, first, second) = ("clEnqueueFillBuffer", "CL_INVALID_VALUE", "CL_INVALID_EVENT_WAIT_LIST");
    vec![
        case(in_thread("clFinish", "unknown"), crashed, "`sum` (global size 256, groups of 64, `local` argument 1 of 1 KiB, queued 20 ms before); `tidy` (global size 8 × 8, 3 times, first 12 s before)"),
        case(in_thread("clFinish", "unknown").with("synchronous", json!(true)), crashed, "The launch that had not finished is `sum`"),
        case(too_large(in_thread("clFinish", "unknown")), "error program-call-fails, error program-crashed", ""),
        case(in_thread("clBuildProgram", "own"), crashed, "does not show a fault of the driver"),
        case(in_thread("clBuildProgram", "in-call"), crashed, "the driver is likely at fault"),
        case(waiting("clBuildProgram").killed_by("SIGSEGV"), crashed, "not known which thread crashed"),
        case(in_child(json!({ "in_child": true, "signal": "SIGSEGV", "thread": "in-call" })), crashed, "`blur` crashed with `SIGSEGV` while it was in `clFinish`"),
        case(in_child(json!({ "in_child": true })), "warning program-interrupted", "`blur` ran under `sh`, which exited with status 0. A process of `blur` had ended while"),
        case(watched(1).fails("clFinish", "CL_OUT_OF_RESOURCES", json!({})).with("unfinished_launches", launches.clone()), CALL_ERROR, "the oldest first: `sum`"),
        case(watched(1).fails(fill, first, json!({})).fails(fill, second, json!({})), "error program-call-fails, error program-call-fails", ""),
        case(too_wide(too_wide(watched(1), "tuned").retried(), "real"), "error program-call-fails, warning program-call-fails", "Kernel `real` was launched"),
    ]
}

/// Programs that exit with 0.
#[rustfmt::skip]
fn silence() -> Vec<Case> {
    let without = "warning program-goes-without";
    let no_gpu = |machine: Machine| machine.fails("clGetDeviceIDs", "CL_DEVICE_NOT_FOUND", json!({ "device_types": ["CL_DEVICE_TYPE_GPU"] }));
    let profile = |refuses_all: bool| {
        let refused = json!([{ "device": "Small GPU", "requirement": "opencl >= 3.0", "actual": "it has 1.2" }]);
        watched(0).without_context().with("profile", json!({ "name": "OpenCV", "refused": refused, "refuses_all": refuses_all }))
    };
    let clash = json!([{ "library": "/lib/libdriver.so", "error": "version `GLIBCXX_3.4.30' not found" }]);
    let told = |message: &str| watched(0).with("context_messages", json!([message]));
    vec![
        case(no_gpu(watched(0).without_context().set("/program/platforms/0/devices", json!([]))), without, "used no OpenCL device"),
        case(profile(true), without, "`OpenCV` needs `opencl >= 3.0`"),
        case(profile(false), "", ""),
        case(profile(false).with("variables", json!({ "OPENCV_OPENCL_DEVICE": "AMD::" })), without, "It had `OPENCV_OPENCL_DEVICE=AMD::`"),
        case(no_gpu(watched(0)).set(&format!("{DEVICE}/properties/CL_DEVICE_TYPE"), json!(["CL_DEVICE_TYPE_CPU"])), "note program-goes-without", "which is a CPU"),
        case(no_gpu(watched(0)), "", ""),
        case(watched(0).without_context().with("platforms", json!([])).with("driver_errors", clash), "error program-driver-does-not-load", "GLIBCXX_3.4.30"),
        case(watched(0).fails(LAUNCH, "CL_DEVICE_NOT_FOUND", json!({ "kernel": "ids" })).and("after_queuing", json!(true)), CALL_ERROR, "its command then failed with the status -1. It was called with `kernel ids`."),
        case(told("Performance hint: the buffer is not aligned"), "", ""),
        case(told("the device was lost"), "warning program-driver-complains", "`the device was lost`"),
        case(too_wide(told("CL_INVALID_WORK_GROUP_SIZE error executing"), "tuned").retried(), "", ""),
    ]
}

#[test]
fn many_causes_give_few_findings() {
    let mut machine = watched(1);
    for number in 0..300 {
        machine = machine.fails(&format!("clLater{number}"), "CL_INVALID_VALUE", json!({}));
        machine = machine.not_built(&format!("source {number}"), "", &format!("error: fault {number}"));
    }
    let found = findings(&machine.report());
    assert_eq!(found.len(), 12);
    assert!(found[5].evidence.starts_with("295 more builds"), "{}", found[5].evidence);
    assert!(found[11].evidence.ends_with("and 290 more."), "{}", found[11].evidence);
}

#[test]
fn the_summary_is_short_and_never_clears_a_program_that_was_not_watched() {
    let text = |machine: Machine| summary(&machine.report().program.unwrap());
    let failing = too_wide(watched(1).built("source 1"), "blur").with("peak_allocation", json!(3 << 20));
    let expected = "blur exited with status 1.\n  \
        Loader           /usr/lib/x86_64-linux-gnu/libOpenCL.so.1\n  \
        Devices used     Small GPU\n  \
        Builds           1 build, none failed\n  \
        Peak allocation  3 MiB\n  \
        Failed calls     clEnqueueNDRangeKernel (CL_INVALID_WORK_GROUP_SIZE)\n";
    assert_eq!(text(failing), expected);
    let unwatched = text(watched(0).with("unwatched", json!("no-layers")).with("name", json!("a\u{1b}[2J")));
    assert!(unwatched.contains("does not support layers") && !unwatched.contains("Failed calls"), "{unwatched}");
    assert!(!unwatched.contains('\u{1b}'));
}

//! Machines, each with every finding that it must give and words that those must hold.

use serde_json::json;

use crate::machine::*;

pub struct Case {
    pub machine: Machine,
    /// Such as `error no-driver, note report-incomplete`.
    pub findings: &'static str,
    pub words: &'static str,
}

pub fn case(machine: Machine, findings: &'static str, words: &'static str) -> Case {
    Case { machine, findings, words }
}

pub fn all() -> impl Iterator<Item = Case> {
    let machines = [healthy(), loaders(), registration(), variables(), hardware(), devices(), builds(), pastes()];
    machines
        .into_iter()
        .flatten()
        .chain(crate::programs::cases())
        .chain(crate::releases::cases())
        .chain(crate::processes::all())
}

const RX_6800: &str = "1002:73bf";
const RX_580: &str = "1002:67df";
const CUDA_LOADER: &str = "/usr/local/cuda/lib64/libOpenCL.so.1";

#[rustfmt::skip]
fn healthy() -> Vec<Case> {
    vec![
        case(debian().h100().working(&NVIDIA).empty(&CLOVER).empty(&RUSTICL), "", ""),
        case(debian().gpu("1a03:2000", Some("ast")).gpu("1002:515e", Some("radeon")).working(&POCL).empty(&CLOVER), "note no-gpu", ""),
        case(debian().gpu("10de:2684", Some("vfio-pci")).working(&POCL), "note no-gpu", ""),
        case(debian().radeon(RX_6800, "allowed").working(&RUSTICL).variable("RUSTICL_ENABLE", "radeonsi"), "", ""),
        case(debian().h100().node("/dev/nvidia1", None, "blocked").working(&NVIDIA), "", ""),
        case(debian().working(&POCL).empty(&RUSTICL), "note rusticl-not-enabled, note no-gpu", "RUSTICL_ENABLE=llvmpipe"),
        case(debian().h100().gpu("8086:4680", Some("i915")).working(&NVIDIA), "warning no-driver", "intel-opencl-icd"),
        case(debian().working(&POCL).without_platform(&NVIDIA), "note no-devices, note no-gpu", "does no harm"),
        case(debian().gpu("10de:2330", Some("nvidia")).inside("container").working(&POCL), "note gpu-not-shared", "--gpus all"),
        case(debian().h100().working(&NVIDIA).driver(&ROCM, json!({ "problem": "not-found" })), "warning icd-library-missing", ".icd.off"),
    ]
}

#[rustfmt::skip]
fn loaders() -> Vec<Case> {
    let absent = json!({ "error": "libOpenCL.so.1: cannot open shared object file: No such file or directory" });
    let refused = json!({ "error": "library \"/vendor/lib64/libOpenCL.so\" is not accessible for the namespace \"(default)\"" });
    let entries = json!({ "/etc/OpenCL/vendors/nvidia.icd": "libnvidia-opencl.so.1" });
    let conda = || debian().h100().inside("conda").set("/host/system_entries", entries.clone());
    let with_cuda = || debian().working(&POCL).set("/loader/path", json!(CUDA_LOADER));
    let framework = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
    vec![
        case(debian().h100().set("/loader", absent), "error loader-missing", "`sudo apt install ocl-icd-libopencl1`"),
        case(other_system("android", "").set("/loader", refused), "error android-library-blocked", "/vendor/lib64"),
        case(debian().working(&POCL).set("/host/unversioned_loader", json!(false)), "note loader-unversioned-missing, note no-gpu", "ocl-icd-opencl-dev"),
        case(debian().working(&POCL).set("/loader/supported_opencl", json!("1.0.0")), "note no-gpu", "no GPU"),
        case(debian().working(&POCL).set("/loader/supported_opencl", json!("1.2.0")), "warning loader-outdated, note no-gpu", "OpenCL 1.2"),
        case(with_cuda().set("/host/loaders", json!([{ "path": CUDA_LOADER }, { "path": SYSTEM_LOADER }])), "note loader-shadowed, note no-gpu", "--library /usr/lib/"),
        case(with_cuda(), "note no-gpu", ""),
        case(conda().set("/host/loaders/0/vendors", json!("~/conda/etc/OpenCL/vendors")), "error loader-private", "ocl-icd-system"),
        case(
            conda().working(&NVIDIA).push("/host/loaders", json!({ "path": "~/conda/lib/libOpenCL.so.1", "vendors": "~/conda/etc/OpenCL/vendors" })),
            "note loader-private", "~/conda/lib",
        ),
        case(other_system("macos", "/opt/homebrew/lib/libOpenCL.dylib"), "error macos-icd-loader", "-framework OpenCL"),
        case(
            other_system("macos", framework).working(&INTEL).driver(&POCL, json!({ "only_alone": true })),
            "note driver-skipped", "no ICD loader",
        ),
        case(other_system("macos", framework).inside("virtual-machine"), "error macos-virtual-machine", "real hardware"),
    ]
}

#[rustfmt::skip]
fn registration() -> Vec<Case> {
    let radeon = || debian().radeon(RX_6800, "allowed");
    let failed = |error: &str| radeon().driver(&ROCM, json!({ "problem": "load-failed", "error": error }));
    let windows = || other_system("windows", r"C:\Windows\System32\OpenCL.dll").set("/host/gpus", json!([{ "id": RX_6800 }]));
    let registry = |problem| windows().push("/drivers", json!({
        "registered_by": "registry", "entry": r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors", "library": "amdocl64.dll", "problem": problem,
    }));
    let installed = |machine: Machine, path| machine.push("/host/driver_libraries", json!({ "path": path, "off_path": true }));
    let distribution = |machine: Machine, ids| machine.set("/host/distribution", ids);
    let under_layer = json!({ "call": "clReleaseContext", "failure": "crash: SIGSEGV", "only_together": true, "driver": "libpocl.so.2" });
    let clash = json!({
        "call": "clGetPlatformIDs", "failure": "crash: SIGABRT", "only_together": true, "clashing": ["libamdocl64.so", "libpocl.so.2"],
    });
    let hang = json!({ "driver": "libamdocl64.so", "call": "load", "failure": "timeout", "waiting_in": "kfd_wait", "unkillable": true });
    let crash = |library, call| json!({ "driver": library, "call": call, "failure": "crash: SIGSEGV" });
    vec![
        case(debian(), "error no-driver", "`sudo apt install pocl-opencl-icd`"),
        case(debian().h100().working(&POCL), "error no-driver", "`sudo apt install nvidia-opencl-icd`"),
        case(distribution(debian().h100(), json!(["pop", "ubuntu", "debian"])), "error no-driver", "libnvidia-compute-580"),
        case(distribution(radeon(), json!(["fedora"])), "error no-driver", "`sudo dnf install rocm-opencl`"),
        case(distribution(debian().radeon(RX_580, "allowed"), json!(["manjaro", "arch"])), "error no-driver", "pacman -S opencl-mesa"),
        case(debian().h100().inside("container"), "error no-driver", "NVIDIA_DRIVER_CAPABILITIES=compute"),
        case(debian().node("/dev/dri/renderD128", Some("panfrost"), "allowed"), "error no-driver", "RUSTICL_ENABLE=panfrost"),
        case(windows(), "error no-driver", "AMD's own site"),
        case(registry("not-found"), "error icd-library-missing", "set the value `amdocl64.dll`"),
        case(registry("bad-entry"), "error icd-entry-invalid", "DWORD"),
        case(registry("awaits-reboot"), "error driver-awaits-reboot", "Restart Windows"),
        case(registry("disabled"), "error icd-entry-disabled", "to 0"),
        case(
            installed(radeon(), "/opt/rocm/lib/libamdocl64.so").driver(&ROCM, json!({ "problem": "not-found" })),
            "error icd-library-missing", "`echo /opt/rocm/lib/libamdocl64.so | sudo tee /etc/OpenCL/vendors/libamdocl64.icd`",
        ),
        case(failed("libamd_comgr.so.2: cannot open shared object file: No such file"), "error driver-dependency-missing", "`libamd_comgr.so.2`"),
        case(failed("/lib/libc.so.6: version `GLIBC_2.38' not found"), "error driver-load-failed", "other versions"),
        case(failed("/opt/libamdocl64.so: invalid ELF header"), "error not-a-driver", "invalid ELF header"),
        case(
            installed(debian().h100().inside("container"), "/usr/lib/libnvidia-opencl.so.1"),
            "error driver-not-registered", "tee /etc/OpenCL/vendors/nvidia.icd",
        ),
        case(radeon().working(&ROCM).set("/drivers/0/only_alone", json!(true)), "error driver-skipped", "OCL_ICD_DEBUG"),
        case(radeon().working(&ROCM).working(&POCL).set("/host/layers", json!(["libtrace.so"])).push("/incidents", under_layer), "error drivers-clash", "without the layers: `libtrace.so`"),
        case(radeon().working(&ROCM).set("/host/layers", json!(["libtrace.so"])).set("/output", json!([": CommandLine Error: Option 'h' registered more than once!"])), "error drivers-clash", "without the layers"),
        case(radeon().working(&ROCM).working(&POCL).push("/incidents", clash), "error drivers-clash", "libpocl.icd.off"),
        case(radeon().driver(&ROCM, json!({})).push("/incidents", hang), "error driver-hung", "`kfd_wait`"),
        case(debian().working(&INTEL).push("/incidents", crash("libigdrcl.so", "exit")), "warning driver-crashed", "process ended"),
        case(windows().working(&ROCM).working(&ON_12), "note opencl-on-12", "Compatibility Pack"),
        case(
            windows().working(&ROCM).working(&ON_12).push("/incidents", crash("OpenCLOn12.dll", "clCreateContext")),
            "error driver-crashed", "Compatibility Pack",
        ),
    ]
}

#[rustfmt::skip]
fn variables() -> Vec<Case> {
    let by_variable = || {
        let machine = debian().h100().working(&POCL).working(&NVIDIA).variable("OCL_ICD_FILENAMES", "libpocl.so.2:libnvidia-opencl.so.1");
        let machine = machine.set("/drivers/1/registered_by", json!("variable")).set("/drivers/1/entry", json!("OCL_ICD_FILENAMES"));
        machine.push("/host/loaders", json!({ "path": CUDA_LOADER, "reads": ["OCL_ICD_FILENAMES"] }))
    };
    let khronos = json!(["OCL_ICD_FILENAMES", "OCL_ICD_VENDORS"]);
    let skipped_by_khronos = |directory| {
        let machine = debian().h100().working(&NVIDIA).set("/drivers/0/only_alone", json!(true));
        machine.set("/host/loaders/0/reads", json!(["OCL_ICD_FILENAMES", "OCL_ICD_VENDORS"])).variable("OCL_ICD_VENDORS", directory)
    };
    let rusticl = || debian().radeon(RX_6800, "allowed").empty(&RUSTICL).empty(&CLOVER);
    let entries = json!({ "/etc/OpenCL/vendors/nvidia.icd": "libnvidia-opencl.so.1" });
    let redirected = |value| debian().h100().set("/host/system_entries", entries.clone()).variable("OCL_ICD_VENDORS", value);
    vec![
        case(by_variable().set("/drivers/1/only_alone", json!(true)), "error variable-ignored", "Those that load `/usr/local/cuda"),
        case(by_variable().set("/loader/path", json!(CUDA_LOADER)), "warning driver-depends-on-loader", "nvidia.icd"),
        case(skipped_by_khronos("/opt/x"), "error vendors-slash-missing", "`export OCL_ICD_VENDORS=/opt/x/`"),
        case(skipped_by_khronos("/opt/x/"), "error driver-skipped", "OCL_ICD_ENABLE_TRACE"),
        case(redirected("/opt/x").working(&POCL), "error vendors-redirected", "`unset OCL_ICD_VENDORS`"),
        case(redirected("/etc/a.icd").set("/host/loaders/0/reads", khronos), "error vendors-redirected", "only a directory"),
        case(debian().h100().without_platform(&NVIDIA).variable("CUDA_VISIBLE_DEVICES", ""), "error variable-hides-devices", "unset"),
        case(debian().h100().without_platform(&NVIDIA).variable("CUDA_VISIBLE_DEVICES", "1"), "error variable-hides-devices", "unset"),
        case(debian().h100().h100().working(&NVIDIA).variable("CUDA_VISIBLE_DEVICES", "1"), "note variable-hides-devices", "1 of 2"),
        case(rusticl(), "error rusticl-not-enabled", "`export RUSTICL_ENABLE=radeonsi`"),
        case(rusticl().variable("RUSTICL_ENABLE", "1"), "error rusticl-not-enabled", "`RUSTICL_ENABLE=1` names no driver"),
        case(rusticl().variable("RUSTICL_ENABLE", "iris,radeonsi:0"), "error no-driver", "too old"),
        case(rusticl().inside("service"), "error rusticl-not-enabled, note service-environment", "`Environment=RUSTICL_ENABLE=radeonsi`"),
    ]
}

#[rustfmt::skip]
fn hardware() -> Vec<Case> {
    let rocm = |access| debian().radeon(RX_6800, access).empty(&ROCM).empty(&RUSTICL);
    let nvidia = || debian().h100().without_platform(&NVIDIA);
    let intel = |id| debian().gpu(id, Some("i915")).without_platform(&INTEL);
    vec![
        case(rocm("denied"), "error device-permission", "`sudo usermod -aG render \"$USER\"`"),
        case(rocm("after-login"), "error device-permission", "You have joined"),
        case(rocm("blocked"), "error device-permission", "--gres"),
        case(rocm("denied").inside("container"), "error device-permission", "`--group-add render`"),
        case(debian().radeon(RX_6800, "denied"), "error device-permission, error no-driver", "renderD128"),
        case(
            debian().radeon(RX_6800, "allowed").set("/host/nodes/0/access", json!("denied")).empty(&RUSTICL),
            "error rusticl-not-enabled, warning device-permission", "`/dev/kfd`",
        ),
        case(debian().node("/dev/mali0", None, "denied").driver(&POCL, json!({})), "error device-permission", "/dev/mali0"),
        case(rocm("allowed").set("/host/nodes", json!([])).inside("container"), "error gpu-not-shared", "--device /dev/kfd"),
        case(debian().gpu("10de:2684", Some("nouveau")).without_platform(&NVIDIA), "error kernel-driver-missing", "`nouveau`"),
        case(debian().gpu(RX_6800, None).empty(&ROCM), "error kernel-driver-missing", "`sudo modprobe amdgpu`"),
        case(nvidia().set("/host/modules", json!({ "nvidia": "580.178.04" })), "error nvidia-uvm", "not loaded"),
        case(nvidia().variable("CUDA_VISIBLE_DEVICES", "0"), "error nvidia-uvm", "after a suspend"),
        case(nvidia().set("/drivers/0/resolved", json!("/usr/lib/libnvidia-opencl.so.590.44")), "error nvidia-version-mismatch", "`590.44`"),
        case(intel("8086:5917"), "error intel-legacy-gpu", "legacy1"),
        case(intel("8086:46a6").set("/host/kernel", json!("6.10.3-arch1")), "error intel-kernel-mismatch", "6.10.3"),
        case(intel("8086:46a6"), "error no-devices", "8086:46a6"),
        case(intel("8086:22b0"), "error gpu-unsupported", "Cherryview"),
        case(intel("8086:56a0").set("/host/gpus/0/bar_size", json!(256 << 20)), "error small-bar", "Above 4G"),
        case(intel("8086:5917").package("intel-opencl-icd", "25.13.33276.16"), "error intel-legacy-gpu", "25.13"),
        case(node_of_h100s(4, 3), "warning gpu-not-listed", "nvidia-smi"),
        case(debian().radeon(RX_580, "allowed").empty(&ROCM), "error rocm-unsupported-gpu", "ROC_ENABLE_PRE_VEGA=1"),
        case(debian().radeon(RX_6800, "allowed").inside("flatpak"), "error sandbox-lacks-driver", "native package"),
        case(debian().gpu("1414:008e", Some("dxgkrnl")).inside("wsl"), "error wsl-no-gpu", "on Windows itself"),
    ]
}

#[rustfmt::skip]
fn devices() -> Vec<Case> {
    let failing = |stack, step: &str, error: &str, log: &str| {
        debian().tested(stack, json!({ "failure": { "step": step, "error": error }, "build_log": log }))
    };
    let limited = |machine: Machine, bytes: u64| machine.set("/host/limits", json!({ "address_space": bytes }));
    let bitcode = "fatal error: cannot open file '/usr/lib/clc/gfx1102-amdgcn-mesa-mesa3d.bc': No such file or directory";
    let device = |pointer: &str, value| debian().working(&NVIDIA).set(&format!("/platforms/0/devices/0/{pointer}"), value);
    let semaphores = device("properties/CL_DEVICE_EXTENSIONS", json!(["cl_khr_semaphore"]));
    vec![
        case(failing(&NVIDIA, "create-context", "CL_OUT_OF_RESOURCES", ""), "error device-no-context", "nvidia-smi"),
        case(failing(&CLOVER, "build", "CL_BUILD_PROGRAM_FAILURE", bitcode), "error libclc-missing", "gfx1102"),
        case(failing(&ROCM, "build", "CL_BUILD_PROGRAM_FAILURE", "\nnote: x\nerror: no lld"), "error device-cannot-compile", "`error: no lld`"),
        case(failing(&ROCM, "check-result", "bad reply: 7", ""), "error device-cannot-compute", "right result"),
        case(
            failing(&ROCM, "build", "CL_INVALID_BUILD_OPTIONS", "").variable("AMD_OCL_BUILD_OPTIONS", "-x").variable("POCL_X", "1"),
            "error device-cannot-compile", "without `AMD_OCL_BUILD_OPTIONS=-x`.",
        ),
        case(limited(failing(&ROCM, "build", "CL_OUT_OF_HOST_MEMORY", ""), 1 << 30), "error resource-limit", "`ulimit -v`"),
        case(limited(failing(&NVIDIA, "create-context", "CL_OUT_OF_HOST_MEMORY", ""), 8 << 30), "error device-no-context, warning resource-limit", "possible"),
        case(limited(debian().working(&NVIDIA), 1 << 30), "", ""),
        case(failing(&POCL, "build", "CL_OUT_OF_HOST_MEMORY", "").set("/host/limits", json!({ "data": 1 << 30 })), "error resource-limit", "`ulimit -d`"),
        case(failing(&INTEL, "build", "CL_COMPILER_NOT_AVAILABLE", ""), "note device-no-compiler", "FPGA"),
        case(debian().working(&NVIDIA).set("/platforms/0/devices/0/tests", json!([{ "name": "local-reduction", "outcome": "failed", "expected": "256", "got": "1" }])), "warning self-test-fails", "expected `256`, got `1`"),
        case(debian().working(&NVIDIA).set("/platforms/0/devices/0/speed", json!({ "failures": [{ "measure": "fp32_gflops", "call": "clFinish", "error": "crash: SIGSEGV" }] })), "warning speed-test-fails", "`clFinish` gave `crash: SIGSEGV`"),
        case(debian().empty(&POCL).set("/host/unwritable_cache", json!("~/.cache")), "error pocl-cache-unwritable", "\"$USER\" ~/.cache`"),
        case(debian().empty(&POCL).set("/host/unwritable_cache", json!("/")), "error pocl-cache-unwritable", "POCL_CACHE_DIR"),
        case(device("properties/CL_DEVICE_AVAILABLE", json!(false)), "error device-unavailable", "H100"),
        case(device("errors", json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": "CL_INVALID_VALUE" })), "warning core-query-fails", "MEM_SIZE"),
        case(
            semaphores.set("/platforms/0/devices/0/errors", json!({ "CL_DEVICE_SEMAPHORE_TYPES_KHR": "CL_INVALID_VALUE" })),
            "note extension-query-fails", "`cl_khr_semaphore`",
        ),
    ]
}

#[rustfmt::skip]
fn pastes() -> Vec<Case> {
    let printed = |machine: Machine, line: &str| machine.set("/output", json!([line]));
    let cut = |machine: Machine| machine.set("/source/incomplete", json!(true));
    vec![
        case(paste(), "error no-platforms", "Install the OpenCL driver"),
        case(
            paste().working(&ROCM).set("/platforms/0/devices", json!([90, 40, 91].map(|gb_per_s| {
                json!({ "properties": { "CL_DEVICE_NAME": "gfx1030", "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"] }, "speed": { "to_device_gb_per_s": gb_per_s } })
            }))),
            "note device-slow", "Device 0:1, `gfx1030`, is slower than others of its model. Transfer to the device: 40.0 GB/s, against 90.0",
        ),
        case(cut(paste()), "note report-incomplete", ""),
        case(cut(paste().empty(&ROCM)), "note report-incomplete", ""),
        case(cut(paste().empty(&ROCM)).set("/platforms/0/announced_devices", json!(0)), "error no-devices, note report-incomplete", ""),
        case(paste().working(&POCL), "note no-gpu", "lists no GPU"),
        case(cut(paste().working(&POCL)), "note report-incomplete", ""),
        case(paste().empty(&ROCM).empty(&CLOVER), "error no-devices", "render"),
        case(paste().empty(&ROCM).working(&CLOVER), "note no-devices", "Another platform"),
        case(printed(debian().working(&NVIDIA), "[opencl_init] FINALLY: opencl is AVAILABLE and NOT ENABLED."), "warning program-without-opencl", "preferences"),
        case(
            printed(paste(), "Memory access fault by GPU node-1").set("/incidents", json!([{ "call": "the call after CL_X", "failure": "crash: SIGABRT" }])),
            "error driver-crashed", "after it had answered `CL_X`. The output holds `Memory access fault",
        ),
        case(paste().empty(&CLOVER), "error no-devices", "Clover"),
        case(paste().empty(&RUSTICL), "error rusticl-not-enabled", "may not be set"),
        case(paste().empty(&ROCM).working(&POCL), "warning no-devices, note no-gpu", "run `clreport`"),
        case(
            debian().working(&POCL).set("/drivers/0/resolved", json!("/usr/lib/libpocl.so.2")).push(
                "/drivers",
                json!({ "entry": "/etc/OpenCL/vendors/old.icd", "library": "libpocl.so", "resolved": "/usr/lib/libpocl.so.2" }),
            ),
            "warning driver-registered-twice, note no-gpu", "old.icd",
        ),
        case(printed(paste(), "Name: amdgcn-amd-amdhsa--gfx1101"), "error no-driver", "`rocminfo` reaches the GPU"),
        case(printed(paste().empty(&ROCM), "Name: amdgcn-amd-amdhsa--gfx1101"), "error no-devices", "`rocminfo` reaches"),
        case(paste().working(&ROCM).working(&ROCM).working(&ROCM), "warning driver-registered-twice", "more than once"),
        case(
            printed(paste(), "dlerror: /opt/rocm-3.3.0/lib/libamdocl64.so: cannot open shared object file: No such file"),
            "error icd-library-missing", "`grep -rlF /opt/rocm-3.3.0/lib/libamdocl64.so /etc/OpenCL/vendors`",
        ),
        case(printed(paste(), ": CommandLine Error: Option 'h' registered more than once!"), "error drivers-clash", "LLVM"),
        case(printed(paste(), "failed to open /dev/dri/renderD128: Permission denied"), "error device-permission", "renderD128"),
    ]
}

#[rustfmt::skip]
fn builds() -> Vec<Case> {
    let on = |machine: Machine, platform: usize, mut build: serde_json::Value| {
        build["source"] = json!("blur.cl");
        let device = format!("/platforms/{platform}/devices/0");
        machine
            .set(&format!("{device}/builds"), json!([build]))
            .set(&format!("{device}/properties/CL_DEVICE_LOCAL_MEM_SIZE"), json!(49152))
            .set(&format!("{device}/properties/CL_DEVICE_MAX_WORK_GROUP_SIZE"), json!(1024))
            .set(&format!("{device}/properties/CL_DEVICE_MAX_WORK_ITEM_SIZES"), json!([1024, 1024, 64]))
    };
    let with = |build| on(debian().radeon(RX_6800, "allowed").working(&ROCM), 0, build);
    let kernel = |properties| json!({ "built": true, "kernels": [{ "name": "blur", "properties": properties }] });
    let failed = json!({ "built": false, "log": "1:1: warning: odd\n2:3: error: no half", "error": "CL_BUILD_PROGRAM_FAILURE" });
    let mut exactly_fits = kernel(json!({ "CL_KERNEL_LOCAL_MEM_SIZE": 49156 }));
    exactly_fits["binary"] = json!({ "format": "ptx", "size": 9, "kernels": [{ "name": "blur", "local_bytes": 49152 }] });
    let broken_compiler = debian().tested(&POCL, json!({ "failure": { "step": "build", "error": "CL_BUILD_PROGRAM_FAILURE" } }));
    vec![
        case(with(kernel(json!({ "CL_KERNEL_LOCAL_MEM_SIZE": 49152, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE": [32, 32, 1] }))), "", ""),
        case(with(exactly_fits), "", ""),
        case(with(failed.clone()), "error kernel-does-not-build", "`2:3: error: no half`"),
        case(on(on(debian().h100().working(&POCL).working(&NVIDIA), 0, failed.clone()), 1, kernel(json!({}))), "error kernel-does-not-build", "It builds for `NVIDIA"),
        case(on(broken_compiler, 0, failed), "error device-cannot-compile", ""),
        case(with(json!({ "built": false, "error": "CL_INVALID_BUILD_OPTIONS" })), "error kernel-does-not-build", "refuses one of the build options"),
        case(with(json!({ "built": true, "kernels": [{ "name": "blur", "errors": { "clCreateKernel": "CL_OUT_OF_RESOURCES" } }] })), "error kernel-does-not-build", "`blur` cannot be created"),
        case(with(json!({ "built": false, "failed_call": "clBuildProgram", "error": "crash: SIGSEGV" })), "error kernel-stops-compiler", "-cl-opt-disable"),
        case(with(json!({ "built": false, "failed_call": "clBuildProgram", "error": "timeout" })), "warning kernel-stops-compiler", "--timeout"),
        case(with(kernel(json!({ "CL_KERNEL_LOCAL_MEM_SIZE": 49153 }))), "error kernel-does-not-fit", "needs 49,153 bytes"),
        case(with(kernel(json!({ "CL_KERNEL_COMPILE_WORK_GROUP_SIZE": [64, 32, 1] }))), "error kernel-does-not-fit", "work-groups of 2048"),
        case(with(kernel(json!({ "CL_KERNEL_COMPILE_WORK_GROUP_SIZE": [1, 1, 128] }))), "error kernel-does-not-fit", "dimension 2"),
        case(with(kernel(json!({ "CL_KERNEL_COMPILE_WORK_GROUP_SIZE": [512, 1, 1], "CL_KERNEL_WORK_GROUP_SIZE": 256 }))), "warning kernel-does-not-fit", "this kernel 256"),
    ]
}

//! Every known message. The first row that fits a line counts, so a narrow pattern stands above a wider one.
//!
//! A pattern must fit only lines about OpenCL or a GPU, since it is tried on any text that people paste.

use super::meaning::Meaning::{self, *};

pub struct KnownMessage {
    /// Text that the line holds. A `*` stands for any text, and a `^` in front for the start of the line.
    pub pattern: &'static str,
    pub meaning: Meaning,
    /// A GitHub issue that shows the message, or else the software that prints it.
    pub source: &'static str,
}

const fn row(pattern: &'static str, meaning: Meaning, source: &'static str) -> KnownMessage {
    KnownMessage { pattern, meaning, source }
}

#[rustfmt::skip]
pub const KNOWN_MESSAGES: &[KnownMessage] = &[
    // The loader.
    row("lib*OpenCL*is not accessible for the namespace", AndroidRefusesLibrary, "BOINC/boinc#5931"),
    row("/vendor/*is not accessible for the namespace", AndroidRefusesLibrary, "BOINC/boinc#5931"),
    row("loading shared libraries: libOpenCL.so", LoaderNotFound, "glibc, ld.so(8)"),
    row("libOpenCL.so*: cannot open shared object file", LoaderNotFound, "mathiasbourgoin/Sarek#44"),
    row("not defined in file libOpenCL", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("libOpenCL.so*version*OPENCL_*not found", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("undefined symbol: cl*, version OPENCL_", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("clinfo: undefined symbol: cl", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("what():*clGetPlatformIDs", NoPlatforms, "AMD's clinfo, through OpenCL's C++ bindings"),
    row("clGetPlatformIDs*-1001", NoPlatforms, "termux/termux-packages#13821"),
    row("clGetPlatformIDs*PLATFORM_NOT_FOUND_KHR", NoPlatforms, "cl_khr_icd"),
    row("PLATFORM_NOT_FOUND_KHR*clGetPlatformIDs", NoPlatforms, "cl_khr_icd"),
    row("^dlerror: *: cannot open shared object file", LibraryNotFound, "ROCm/legacy-rocm-build#1331"),
    row("error while dlopening the IDL: *: cannot open shared object file", LibraryNotFound, "ocl-icd, ocl_icd_loader.c"),
    row("^dlerror: *undefined symbol", LibraryDoesNotFit, "glibc, dlerror(3)"),
    row("^dlerror: *version*not found", LibraryDoesNotFit, "glibc, dlerror(3)"),
    row("error while dlopening the IDL: *undefined symbol", LibraryDoesNotFit, "ocl-icd, ocl_icd_loader.c"),
    row("error while dlopening the IDL: *version*not found", LibraryDoesNotFit, "ocl-icd, ocl_icd_loader.c"),
    row("clinfo: symbol lookup error: /", LibraryDoesNotFit, "glibc, ld.so(8)"),
    // Crashes.
    row("Option*registered more than once", LlvmLoadedTwice, "pocl/pocl#474"),
    row("inconsistency in registered CommandLine options", LlvmLoadedTwice, "ROCm/ROCm-OpenCL-Runtime#153"),
    row("Abort was called at*line in file", IntelRuntimeAborted, "intel/compute-runtime#861"),
    row("Memory access fault by GPU node", GpuMemoryFault, "ROCm/ROCm-OpenCL-Runtime#41"),
    row("amdgpu*page fault (src_id", AmdGpuPageFault, "Linux, amdgpu"),
    row("clinfo[*]: segfault at", ClinfoCrashed, "Linux, arch/x86/mm/fault.c"),
    // Device files and kernel drivers.
    row("/dev/kfd*Permission denied", DeviceFileRefused, "ROCm/rocminfo#34"),
    row("/dev/dri/*Permission denied", DeviceFileRefused, "open(2)"),
    row("/dev/nvidia*Permission denied", DeviceFileRefused, "open(2)"),
    row("/dev/mali*Permission denied", DeviceFileRefused, "Oblomov/clinfo#30"),
    row("/dev/kgsl*Permission denied", DeviceFileRefused, "open(2)"),
    row("/dev/galcore*Permission denied", DeviceFileRefused, "open(2)"),
    row("/dev/kfd*Operation not permitted", DeviceFileRefused, "ROCm/rocminfo#37"),
    row("[VC4CL]*should be run as root", NeedsRoot, "doe300/VC4CL"),
    row("[VC4CL] can't open /dev/mem", NeedsRoot, "doe300/VC4CL"),
    row("ROCk module is NOT loaded", AmdKernelDriverMissing, "ROCm/rocminfo, rocminfo.cc"),
    row("open /dev/kfd*No such file or directory", AmdKernelDriverMissing, "ROCm/legacy-rocm-build#1643"),
    row("Unable to open /dev/kfd read-write", AmdKernelDriverFails, "ROCm/legacy-rocm-build#1185"),
    row("Fail to load fglrx", CatalystModuleMissing, "AMD's Catalyst driver"),
    row("NVRM: API mismatch", NvidiaVersionsDiffer, "tinygrad/open-gpu-kernel-modules#32"),
    row("NVML: Driver/*ibrary version mismatch", NvidiaVersionsDiffer, "intel/llvm#17614"),
    row("could not insert 'nvidia*uvm'", NvidiaUvmMissing, "kmod, modprobe(8)"),
    row("Module nvidia*uvm not found", NvidiaUvmMissing, "kmod, modprobe(8)"),
    row("could not insert 'nvidia", NvidiaKernelDriverMissing, "kmod, modprobe(8)"),
    row("FATAL: Module nvidia*not found", NvidiaKernelDriverMissing, "kmod, modprobe(8)"),
    row("NVIDIA-SMI has failed because it couldn", NvidiaKernelDriverMissing, "nvidia-smi"),
    row("NVRM:*RmInitAdapter failed", NvidiaGpuFailed, "NVIDIA/open-gpu-kernel-modules, nv.c"),
    row("NVRM:*fallen off the bus", NvidiaGpuFailed, "NVIDIA/open-gpu-kernel-modules"),
    row("Failed creating base context during opening of kernel driver", MaliKernelDriverUnreachable, "Joshua-Riek/ubuntu-rockchip#1200"),
    row("The DDK*is not compatible with*Mali GPU", MaliLibraryDoesNotFit, "rockchip-linux/libmali#20"),
    row("Failed creating base context during DDK compatibility check", MaliLibraryDoesNotFit, "tsukumijima/libmali-rockchip#7"),
    // GPUs that a driver turns down.
    row("Small BAR detected for device", SmallBar, "intel/compute-runtime#872"),
    row("WARNING: Small BAR detected", SmallBar, "intel/compute-runtime#831"),
    row("Resizable BAR not detected", SmallBar, "intel/compute-runtime, FAQ"),
    row("PCI rejects atomics", PcieAtomicsMissing, "ROCm/legacy-rocm-build#1214"),
    row("kfd*not supported in kfd", RocmDoesNotKnowGpu, "ROCm/legacy-rocm-build#2232"),
    row("The GPU node has an unrecognized id", RocmDoesNotKnowGpu, "ROCm/ROCR-Runtime"),
    row("FATAL: Unknown device: deviceId", IntelDoesNotKnowGpu, "intel/compute-runtime"),
    row("beignet-opencl-icd: no supported GPU found", BeignetFindsNoGpu, "yoshimoto/libk4w2#16"),
    row("cl_get_gt_device(): error, unknown device", BeignetFindsNoGpu, "Beignet"),
    row("^ERROR: clGetDeviceIDs(-1)", NoDevices, "AMD's clinfo"),
    row("what():*clGetDeviceIDs", NoDevices, "AMD's clinfo, through OpenCL's C++ bindings"),
    row("FINALLY: opencl*NOT AVAILABLE", DarktableWithoutOpencl, "darktable, opencl.c"),
    row("FINALLY: opencl*NOT ENABLED", DarktableWithoutOpencl, "darktable, opencl.c"),
    row("clGetDeviceIDs*DEVICE_NOT_FOUND", NoDevices, "The OpenCL specification, clGetDeviceIDs"),
    row("DEVICE_NOT_FOUND when calling clGetDeviceIDs", NoDevices, "fireice-uk/xmr-stak#1491"),
    // Compilers.
    row("Could not create top*for cache", PoclCacheUnwritable, "pocl/pocl#289"),
    row("CL_DEVICE_NOT_FOUND Cache directory initialization failed", PoclCacheUnwritable, "pocl/pocl#1887"),
    row("cannot open file*/clc/*.bc", LibclcFileMissing, "llvm/llvm-project#68451"),
    row("error: unknown target CPU 'generic'", ProcessorUnknownToLlvm, "lightvector/KataGo#907"),
    row("unknown argument: '-mlink-builtin-bitcode", AmdCompilerMismatch, "ROCm/ROCm#3798"),
    row("fatal error: 'clc/clc.h' file not found", BuildFailed, "Clang, as Clover calls it"),
    row("<getWGsizes:*create kernel : error -4", BuildFailed, "Oblomov/clinfo#63"),
    row("<getWGsizes:*build program : error -11", BuildFailed, "Oblomov/clinfo, clinfo.c"),
    row("^ERROR: clBuildProgram(-11)", BuildFailed, "ROCm/ROCm-OpenCL-Runtime#110"),
    row("Failed to compile source (from CL or HIP source", BuildFailed, "ROCm/ROCm#3798"),
    // The program that was asked for a report.
    row("clinfo: command not found", ClinfoNotInstalled, "bash(1)"),
    row("command not found: clinfo", ClinfoNotInstalled, "zsh(1)"),
    row("Command 'clinfo' not found", ClinfoNotInstalled, "Ubuntu's command-not-found"),
    row("^ERROR: clGetDeviceInfo(", AmdClinfoQueryFailed, "AMD's clinfo"),
    row("^ERROR: clGetPlatformInfo(", AmdClinfoQueryFailed, "AMD's clinfo"),
    // No faults, but clues to one.
    row("^Name:*amdgcn-amd-amdhsa--gfx", RocmReachesGpu, "ROCm/legacy-rocm-build#1535"),
    row("/com.termux/", RunsInTermux, "termux/termux-packages#13821"),
    row("^~ $ pkg ", RunsInTermux, "Termux's prompt and package manager"),
    row("^u0_a*@localhost", RunsInTermux, "A prompt with Android's name for an app's user"),
    row("LD_LIBRARY_PATH=*/vendor/lib", RunsInTermux, "BOINC/boinc#5931"),
    row("^PS C:\\*>", RunsOnWindows, "PowerShell's prompt"),
    row("^C:\\*>", RunsOnWindows, "cmd.exe's prompt"),
];

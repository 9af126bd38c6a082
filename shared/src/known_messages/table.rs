//! Every known message. The first row that fits a line counts, so a narrow pattern stands above a wider one.
//!
//! The pattern of a fault must fit only lines about OpenCL or a GPU, since it is tried on any text that people paste.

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
    row("lib*OpenCL*is not accessible for the namespace", AndroidRefusesLibrary, "alibaba/MNN#1058"),
    row("/vendor/*is not accessible for the namespace", AndroidRefusesLibrary, "alibaba/MNN#1058"),
    row("loading shared libraries: libOpenCL.so", LoaderNotFound, "glibc, ld.so(8)"),
    row("libOpenCL.so*: cannot open shared object file", LoaderNotFound, "FoldingAtHome/fah-issues#1246"),
    row("Error loading shared library libOpenCL.so*No such file", LoaderNotFound, "musl's dynamic linker"),
    row("cannot find -lOpenCL", LoaderNotFound, "GNU ld"),
    row("because OpenCL.dll was not found", LoaderNotFoundOnWindows, "Windows' loader"),
    row("Library not loaded: *libOpenCL", LoaderNotFoundOnMacos, "Apple's dyld"),
    row("library \"libOpenCL.so\" not found", LoaderNotFoundOnAndroid, "Android's linker"),
    row("not defined in file libOpenCL", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("libOpenCL.so*version*OPENCL_*not found", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("undefined symbol: cl*, version OPENCL_", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("clinfo: undefined symbol: cl", LoaderLacksFunction, "glibc, ld.so(8)"),
    row("what():*clGetPlatformIDs", NoPlatforms, "AMD's clinfo, through OpenCL's C++ bindings"),
    row("clGetPlatformIDs*-1001", NoPlatforms, "termux/termux-packages#13821"),
    row("Failed to get number of OpenCL platforms: -1001", NoPlatforms, "linuxserver/docker-mods#871"),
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
    row("ROCk module is NOT live", AmdKernelDriverMissing, "ROCm/rocminfo, rocminfo.cc"),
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
    row("NVRM:*RmInitAdapter failed", NvidiaGpuFailed, "NVIDIA/open-gpu-kernel-modules, osinit.c"),
    row("NVRM:*fallen off the bus", NvidiaGpuFailed, "NVIDIA/open-gpu-kernel-modules, osinit.c"),
    row("Failed creating base context during opening of kernel driver", MaliKernelDriverUnreachable, "Joshua-Riek/ubuntu-rockchip#1200"),
    row("The DDK*is not compatible with*Mali GPU", MaliLibraryDoesNotFit, "rockchip-linux/libmali#20"),
    row("Failed creating base context during DDK compatibility check", MaliLibraryDoesNotFit, "tsukumijima/libmali-rockchip#7"),
    // GPUs that a driver turns down.
    row("Small BAR detected for device", SmallBar, "intel/compute-runtime#872"),
    row("WARNING: Small BAR detected", SmallBar, "intel/compute-runtime#831"),
    row("Resizable BAR not detected", SmallBar, "intel/compute-runtime, FAQ"),
    row("PCI rejects atomics", PcieAtomicsMissing, "ROCm/legacy-rocm-build#1214"),
    row("kfd*not supported in kfd", RocmDoesNotKnowGpu, "ROCm/legacy-rocm-build#2232"),
    row("The GPU node has an unrecognized id", RocmDoesNotKnowGpu, "ROCm/ROCR-Runtime, amd_gpu_agent.cpp"),
    row("FATAL: Unknown device: deviceId", IntelDoesNotKnowGpu, "intel/compute-runtime, drm_neo.cpp"),
    row("beignet-opencl-icd: no supported GPU found", BeignetFindsNoGpu, "yoshimoto/libk4w2#16"),
    row("cl_get_gt_device(): error, unknown device", BeignetFindsNoGpu, "intel/beignet, cl_device_id.c"),
    row("^ERROR: clGetDeviceIDs(-1)", NoDevices, "AMD's clinfo"),
    row("gatherPlatformInfo:*number of devices : error", NoDevices, "actions/runner-images#13223"),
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
    row("fatal error: 'clc/clc.h' file not found", LibclcHeaderMissing, "Clang, as Clover calls it"),
    row("<getWGsizes:*create kernel : error -", BuildFailed, "Oblomov/clinfo#63"),
    row("<getWGsizes:*build program : error -11", BuildFailed, "Oblomov/clinfo, clinfo.c"),
    row("^ERROR: clBuildProgram(-11)", BuildFailed, "ROCm/ROCm-OpenCL-Runtime#110"),
    row("Failed to compile source (from CL or HIP source", BuildFailed, "ROCm/ROCm#3798"),
    // The program that was asked for a report.
    row("clinfo: command not found", ClinfoNotInstalled, "bash(1)"),
    row("command not found: clinfo", ClinfoNotInstalled, "zsh(1)"),
    row("Command 'clinfo' not found", ClinfoNotInstalled, "Ubuntu's command-not-found"),
    row("'clinfo' is not recognized", ClinfoNotInstalled, "cmd.exe and PowerShell"),
    row("^ERROR: clGetDeviceInfo(", AmdClinfoQueryFailed, "AMD's clinfo"),
    row("^ERROR: clGetPlatformInfo(", AmdClinfoQueryFailed, "AMD's clinfo"),
    // No faults, but clues to one.
    row("^Name:*amdgcn-amd-amdhsa--gfx", RocmReachesGpu, "ROCm/legacy-rocm-build#1535"),
    row("/com.termux/", RunsInTermux, "termux/termux-packages#13821"),
    row("^~ $ pkg ", RunsInTermux, "Termux's prompt and package manager"),
    row("^u0_a*@localhost", RunsInTermux, "A prompt with Android's name for an app's user"),
    row("LD_LIBRARY_PATH=*/vendor/lib", RunsInTermux, "termux/termux-packages#7510"),
    row("^PS C:\\*>", RunsOnWindows, "PowerShell's prompt"),
    row("^C:\\*>", RunsOnWindows, "cmd.exe's prompt"),
    row("-microsoft-standard-WSL", RunsInWsl, "microsoft/WSL#6372"),
    row("@*:/mnt/c/*$", RunsInWsl, "A prompt in WSL's folder for drive C"),
    row("docker run*--gpus", RunsInNvidiaContainer, "NVIDIA/nvidia-container-toolkit#1893"),
    row("conda*/site-packages/pyopencl/", RunsInConda, "inducer/pyopencl#199"),
    row("miniforge*/site-packages/pyopencl/", RunsInConda, "The folder of conda-forge's installer"),
];

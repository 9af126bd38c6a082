//! The causes that one remark in a post is enough to name.

use super::Cause;
use crate::diagnose::advice::obstacles::{GO_BACK, Obstacle};
use crate::diagnose::advice::requests::{Request, describe_machine, measure_speed, or_else, record_the_failure};
use crate::diagnose::case::Case;
use crate::report::Complaint::{self, *};
use crate::report::Remark;

pub const WITHOUT_DOUBLES: &str = "Use single precision (`float`) on this device, or a device that has `cl_khr_fp64`.";
pub const NEW_DRIVER: &str = "As this came with a new release of the driver, that release is the likely cause.";
pub const NEWER_RELEASE: &str = "As an earlier release works, a change in the newer one is the likely cause.";
pub const WATCHDOG: &str =
    "The system resets the GPU when a kernel faults, or when it runs for more than a few seconds.";
pub const SHORTER_KERNELS: &str = "Try a smaller work size or intensity, so that each launch ends sooner.";
pub const SHARING: &str =
    "OpenCL can share with OpenGL only if both run on the same GPU, and its driver has `cl_khr_gl_sharing`.";
pub const ONE_GPU_FOR_BOTH: &str = "On a machine with two GPUs, choose the OpenCL device that also draws the window.";
pub const REMOVE_PACK: &str = "Update that pack, or uninstall it: the GPU's own driver does not need it.";
pub const SMALLER_JOB: &str = "Try a smaller input, batch or intensity, and close other programs that use the GPU.";

struct Row {
    remark: Remark,
    /// It explains only these. Empty when the remark is itself the complaint.
    complaints: &'static [Complaint],
    cause: &'static str,
    step: &'static str,
    /// What to ask for if the step does not help.
    request: Option<fn(&Case) -> Request>,
}

/// From the most telling.
#[rustfmt::skip]
const ROWS: &[Row] = &[
    // Source: buddhi1980/mandelbulber2#528.
    Row {
        remark: Remark::BuiltWithoutOpencl, complaints: &[], request: None,
        cause: "This build was made without OpenCL, so no driver or setting can switch it on.",
        step: "Use a build with OpenCL, or build again with its option on and OpenCL's headers and library installed.",
    },
    // Source: ROCm/ROCm-OpenCL-Runtime#42.
    Row {
        remark: Remark::LibraryUnresolved, complaints: &[], request: Some(describe_machine),
        cause: "`ldd` shows a library as `not found`, and nothing that needs it can be loaded.",
        step: "Install or reinstall the package that has it, or add its folder to the library path.",
    },
    // Source: doe300/VC4C#114.
    Row {
        remark: Remark::LibraryDoesNotLoad, complaints: &[], request: None,
        cause: "The program cannot start, as the system does not find the library that the message names.",
        step: "Install that library. If it is there, run `sudo ldconfig`, or add its folder to `LD_LIBRARY_PATH`.",
    },
    // Source: ARM-software/armnn#33.
    Row {
        remark: Remark::LibraryOfOtherArchitecture, complaints: &[], request: None,
        cause: "That `libOpenCL` is built for another architecture than the program.",
        step: "Use the target's own copy of it, and for a build, configure afresh with its path.",
    },
    // Source: nanopool/nanominer#276.
    Row {
        remark: Remark::AboutAllocationPercent, complaints: &[Failure, Crash], request: Some(describe_machine),
        cause: "AMD's driver limits a single buffer to a part of the GPU's memory, and this job needs more.",
        step: "Set `GPU_MAX_ALLOC_PERCENT=100` and `GPU_SINGLE_ALLOC_PERCENT=100` as environment variables, before the \
               program starts.",
    },
    // Source: andru-kun/wildrig-multi#60.
    Row {
        remark: Remark::ChipUnsupported, complaints: &[], request: Some(describe_machine),
        cause: "The program sees your GPU, but this release does not support that model.",
        step: "For a recent GPU, try the newest release. An old or an integrated one may not be supported at all.",
    },
    // hashcat, JavaCL and John the Ripper have each passed such a path unquoted.
    Row {
        remark: Remark::PathWithSpace, complaints: &[Failure], request: None,
        cause: "OpenCL's build options are split at spaces, so a path with one breaks them.",
        step: "Until that is mended, use a path without spaces.",
    },
    // clFFT and ArrayFire have each written numbers into kernels by the locale.
    Row {
        remark: Remark::AboutLocale, complaints: &[], request: None,
        cause: "Numbers that are written into a kernel's source get a decimal comma under some locales.",
        step: "Run it with `LC_ALL=C` until the program writes them in the C locale.",
    },
    // Source: opencv/opencv#11494.
    Row {
        remark: Remark::OpencvWantsIntel, complaints: &[], request: None,
        cause: "OpenCV's DNN module uses OpenCL only on Intel's GPUs by default, and has switched to the processor.",
        step: "Set `OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES=1` to try your GPU all the same.",
    },
    // Source: buddhi1980/mandelbulber2#965.
    Row {
        remark: Remark::PtxTooNew, complaints: &[], request: Some(describe_machine),
        cause: "NVIDIA's driver was given code that was compiled for a later release, mostly from a cache of kernels.",
        step: "Delete the program's cached kernels, so that they are compiled afresh.",
    },
    // Source: Khanattila/KNLMeansCL#35.
    Row {
        remark: Remark::OnBasicDisplayAdapter, complaints: &[Failure, NoDevice], request: Some(describe_machine),
        cause: "Microsoft's Basic Display Adapter has no OpenCL, and Windows has none for the processor either.",
        step: "Install the graphics driver from the GPU maker's own site or, to run on the processor, Intel's CPU \
               Runtime for OpenCL.",
    },
    // Sources: TianZerL/Anime4KCPP#16 and HolyWu/VapourSynth-EEDI3#3.
    Row {
        remark: Remark::OnMachineWithoutOpencl, complaints: &[], request: None,
        cause: "A program that is linked to OpenCL does not load without that library, even if it would not use it.",
        step: "Install OpenCL's loader, which needs no device: `OpenCL.dll` on Windows, `libOpenCL.so.1` on Linux. \
               Otherwise it takes a build without OpenCL.",
    },
    // Source: fireice-uk/xmr-stak-amd#130.
    Row {
        remark: Remark::IndexOutOfRange, complaints: &[], request: Some(describe_machine),
        cause: "The program refuses the chosen number of a platform or a device. Each driver is one platform, and \
                OpenCL counts platforms, and the devices of each, from 0.",
        step: "Use the numbers that the program lists for your GPU, or else those of `clinfo -l`.",
    },
    // Sources: inducer/pyopencl#242 and #442.
    Row {
        remark: Remark::DllLacksFunction, complaints: &[], request: Some(describe_machine),
        cause: "A DLL lacks a function that the module was built to call. With OpenCL that is mostly an old `OpenCL.dll`.",
        step: "Update the graphics driver, which brings that file, or use a build for an older version of OpenCL.",
    },
    // Source: clEsperanto/pyclesperanto#102.
    Row {
        remark: Remark::DllMissing, complaints: &[], request: Some(describe_machine),
        cause: "A DLL that the module needs is missing, most often `OpenCL.dll` or Microsoft's Visual C++ runtime.",
        step: "Install the graphics driver from the GPU maker's own site, and the Visual C++ Redistributable.",
    },
    Row {
        remark: Remark::OldSystemLibrary, complaints: &[], request: None,
        cause: "That `version … not found` means that something was built for a newer C or C++ library than the one \
                that gets loaded.",
        step: "If the old library is a copy inside conda or an AppImage, update or remove that copy. If it is the \
               system's own, use a build for this system.",
    },
    // Source: nicehash/nheqminer#31.
    Row {
        remark: Remark::KernelSourceMissing, complaints: &[Failure, NoDevice], request: None,
        cause: "The program does not find its kernels' source, which it reads at run time.",
        step: "Start it from the folder that holds the kernel files, which is mostly its own.",
    },
    // Source: justxi/rocm#18.
    Row {
        remark: Remark::LlvmError, complaints: &[Failure, Crash], request: Some(record_the_failure),
        cause: "That `LLVM ERROR` is from the compiler that the OpenCL driver uses.",
        step: "See that the driver and its compiler's packages come from one release, or try another release.",
    },
    // Source: uxlfoundation/oneDPL#400.
    Row {
        remark: Remark::InternalCompilerError, complaints: &[Failure, Crash], request: Some(record_the_failure),
        cause: "An `internal compiler error` is a fault of the compiler itself, and kernels are compiled by the driver.",
        step: "Update the GPU's driver.",
    },
    // Source: diku-dk/futhark#1449.
    Row {
        remark: Remark::LacksDoubles, complaints: &[], request: None, step: WITHOUT_DOUBLES,
        cause: "Double precision is optional in OpenCL, and this device or its driver does not offer it.",
    },
    // Source: mbevand/silentarmy#72.
    Row {
        remark: Remark::LoaderLacksVersions, complaints: &[], request: None,
        cause: "`no version information available` is only a warning. It comes when the `libOpenCL.so.1` that gets \
                loaded, such as a GPU maker's own, is not the one that the program was linked with.",
        step: "If all works, you can ignore it. It goes when the program is built and run with the same library.",
    },
    // Source: darktable-org/darktable#6740.
    Row {
        remark: Remark::AfterDriverUpdate, complaints: &[Crash, Hang, WrongResults, Failure, Slow],
        cause: NEW_DRIVER, step: GO_BACK, request: Some(record_the_failure),
    },
    // Source: LWJGL's `CL.java`, up to 3.4.0.
    Row {
        remark: Remark::AboutUnversionedName, complaints: &[], request: None,
        cause: "Many systems have only `libOpenCL.so.1`. The name without a version comes with a development package.",
        step: "Installing that package (`ocl-icd-opencl-dev` on Debian and Ubuntu) helps until the program also tries \
               `libOpenCL.so.1`.",
    },
    // Source: ROCm/legacy-rocm-build#5970.
    Row {
        remark: Remark::OlderReleaseWorks, complaints: &[Crash, Hang, WrongResults, Failure, Slow, NoDevice], request: None,
        cause: NEWER_RELEASE,
        step: "Keep the older one for now. If you can, run `clreport` under each and attach both files, to show what \
               changed.",
    },
    // Source: zelikos/davincibox#193.
    Row {
        remark: Remark::LacksDeviceFile, complaints: &[], request: Some(describe_machine),
        cause: "OpenCL finds no GPU without access to its device files, such as `/dev/kfd` and those in `/dev/dri`.",
        step: "See that your user is in the group that owns them, mostly `render`, and that a udev rule gives them \
               mode 660. A container must also be given those files, and that group.",
    },
    // Source: KhronosGroup/OpenCL-SDK#116.
    Row {
        remark: Remark::SharesWithOpengl, complaints: &[Failure, Crash],
        cause: SHARING, step: ONE_GPU_FOR_BOTH, request: Some(record_the_failure),
    },
    Row {
        remark: Remark::OutOfMemory, complaints: &[Failure, Crash], step: SMALLER_JOB, request: Some(record_the_failure),
        cause: "The driver reports that memory ran out. A GPU's limit for one buffer is often a quarter of what it has.",
    },
    // Source: lachesis/scallion#73.
    Row {
        remark: Remark::DisplayResets, complaints: &[Failure, Crash, Hang],
        cause: WATCHDOG, step: SHORTER_KERNELS, request: Some(record_the_failure),
    },
    // Sources: microsoft/OpenCLOn12#20 and darktable-org/darktable#12266.
    Row {
        remark: Remark::CompatibilityPack, complaints: &[Crash], request: Some(record_the_failure),
        cause: "Microsoft's OpenCL Compatibility Pack adds a driver of its own, which has crashed several programs.",
        step: REMOVE_PACK,
    },
    // Source: arrayfire/arrayfire#687.
    Row {
        remark: Remark::OnFirstRun, complaints: &[Slow], request: Some(measure_speed),
        cause: "OpenCL compiles its kernels when they are first used, which can take seconds or minutes.",
        step: "Time only the runs after the first.",
    },
    // Source: fireice-uk/xmr-stak#56.
    Row {
        remark: Remark::BuildFindsCudasLibrary, complaints: &[Build, NoDevice], request: None,
        cause: "CMake has taken the OpenCL headers and library of NVIDIA's CUDA toolkit, which can be older than \
                another SDK's.",
        step: "Configure afresh, with `OpenCL_INCLUDE_DIR` and `OpenCL_LIBRARY` set to the ones that you want.",
    },
    Row {
        remark: Remark::PythonError, complaints: &[Failure], request: None,
        cause: "That exception comes from the Python code, and is no error of OpenCL's.",
        step: "Please post your Python version and the output of `pip list`, so that we can reproduce it.",
    },
];

/// Those that also explain a quoted error from building kernels.
const OF_FAILED_BUILDS: [Remark; 3] = [Remark::LacksDoubles, Remark::AboutLocale, Remark::PathWithSpace];

pub fn of_failed_build(case: &Case) -> Option<Cause> {
    let remark = OF_FAILED_BUILDS.into_iter().find(|remark| case.post_says(remark.clone()))?;
    let row = ROWS.iter().find(|row| row.remark == remark)?;
    Some(Cause { evidence: row.cause.into(), fix: row.step })
}

pub fn of_remark(case: &Case) -> Option<Obstacle> {
    let fits = |row: &&Row| {
        row.complaints.is_empty() || row.complaints.iter().any(|it| case.post.complaint.as_ref() == Some(it))
    };
    let row = ROWS.iter().filter(fits).find(|row| case.post_says(row.remark.clone()))?;
    let step = match row.request {
        Some(request) => or_else(row.step, &request(case)),
        None => row.step.into(),
    };
    Some(Obstacle { cause: row.cause.into(), step })
}

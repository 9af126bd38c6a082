//! What each finding means. A test holds the table in `docs/findings.md` against this one.

pub struct FindingText {
    pub id: &'static str,
    pub evidence: &'static str,
    pub fix: &'static str,
}

pub static FINDINGS: &[FindingText] = &[
    FindingText {
        id: "program-loader-differs",
        evidence: "A watched program's loader lists other platforms than the system's. An error when the program \
            failed without a device; a note when it only sees more.",
        fix: "Make it use the system's loader.",
    },
    FindingText {
        id: "program-not-watched",
        evidence: "The layer did not load, or the program used a second loader. Nothing is then known about those \
            calls.",
        fix: "Use a loader that supports layers.",
    },
    FindingText {
        id: "program-build-fails",
        evidence: "One of its builds failed. The finding quotes the first error, and names an extension or a \
            version of OpenCL C that the source assumes and the device lacks.",
        fix: "Use another device or setting, or tell the program's makers.",
    },
    FindingText {
        id: "program-call-fails",
        evidence: "One of its calls failed: a work-group, a buffer or an image is too large, memory ran out, an \
            argument is wrong or was never set, or an image format is missing. A warning when the program \
            may have handled it.",
        fix: "Lower that size, or tell the program's makers.",
    },
    FindingText {
        id: "program-crashed",
        evidence: "It crashed, or a build ended it. A crash outside any call is not blamed on the driver.",
        fix: "Try another driver, and get a backtrace.",
    },
    FindingText {
        id: "program-interrupted",
        evidence: "It was stopped, or exited with an error, while a call had not returned.",
        fix: "Nothing, unless it hung.",
    },
    FindingText {
        id: "program-uses-no-device",
        evidence: "It failed after listing platforms, and made no context. It asked for a type of device that is \
            not there, or likely refuses what it was told about them.",
        fix: "Choose another device in its settings, or another driver.",
    },
    FindingText {
        id: "program-fails-otherwise",
        evidence: "It failed, and no rule above says why. A warning when it stumbled over a routine call, such as a \
            search for devices on an empty platform; otherwise a note.",
        fix: "Read its own messages.",
    },
    FindingText {
        id: "resource-limit",
        evidence: "A driver fails while a `ulimit` is low: under 4 GiB of address space, 2 GiB of data, 1 MiB of stack, \
            16 MiB a file, 64 open files or 256 processes. A warning for any higher limit on address space.",
        fix: "Raise it.",
    },
    FindingText {
        id: "android-library-blocked",
        evidence: "Android's linker refuses the vendor's library for this namespace.",
        fix: "Set `LD_LIBRARY_PATH` for the one program, or list the library in the manifest.",
    },
    FindingText { id: "loader-missing", evidence: "No OpenCL library loads.", fix: "Install the loader." },
    FindingText {
        id: "loader-outdated",
        evidence: "The loader's OpenCL version is below a platform's, or it lacks a function.",
        fix: "Update the loader.",
    },
    FindingText {
        id: "loader-private",
        evidence: "A loader, such as conda's, is built to read a vendors directory of its own.",
        fix: "Expose the system's drivers to it.",
    },
    FindingText {
        id: "macos-icd-loader",
        evidence: "On macOS an ICD loader is in use, and Apple's platform is absent.",
        fix: "Use the system's framework.",
    },
    FindingText {
        id: "macos-virtual-machine",
        evidence: "macOS in a virtual machine has no GPU.",
        fix: "Use real hardware, or PoCL.",
    },
    FindingText {
        id: "drivers-clash",
        evidence: "Drivers work alone and fail together, or LLVM says that an option is registered twice.",
        fix: "Switch one off. With ocl-icd 2.3.3, update the loader or stop its sorting.",
    },
    FindingText {
        id: "driver-crashed",
        evidence: "A driver crashed or ended the process. Only a warning at exit, in a query that it never offered, or when asked for the size of a number.",
        fix: "Update it, or switch it off.",
    },
    FindingText {
        id: "driver-hung",
        evidence: "A call ran past `--timeout`, or a paste ends in `^C`.",
        fix: "Reboot, update it, or switch it off.",
    },
    FindingText {
        id: "icd-entry-invalid",
        evidence: "An entry is empty, unreadable, or a registry value of the wrong type.",
        fix: "Repair or remove it.",
    },
    FindingText { id: "icd-entry-disabled", evidence: "A registry value switches a driver off.", fix: "Set it to 0." },
    FindingText {
        id: "driver-awaits-reboot",
        evidence: "On Windows, the loader skips a display adapter whose driver was installed since the last boot.",
        fix: "Reboot.",
    },
    FindingText {
        id: "icd-library-missing",
        evidence: "An entry names a library that does not exist, or has stray characters such as a carriage return. \
            Khronos's loader also counts a second line, even an empty one.",
        fix: "Correct it, reinstall the driver, or switch it off.",
    },
    FindingText {
        id: "driver-dependency-missing",
        evidence: "A driver needs a library that is not found.",
        fix: "Install that library.",
    },
    FindingText {
        id: "driver-load-failed",
        evidence: "A driver does not load: a symbol or a glibc version is missing. Only a note for a 32-bit driver.",
        fix: "Install a build for this system.",
    },
    FindingText {
        id: "not-a-driver",
        evidence: "An entry names a file that is no OpenCL driver.",
        fix: "Correct it, or switch it off.",
    },
    FindingText {
        id: "driver-registered-twice",
        evidence: "Two `.icd` files lead to one library, or a platform is listed twice with the same devices.",
        fix: "Keep one.",
    },
    FindingText {
        id: "variable-ignored",
        evidence: "This loader does not read a variable that is set. Windows reads only `OCL_ICD_FILENAMES`, and not \
            for an administrator. An error when a driver is lost.",
        fix: "Register the driver.",
    },
    FindingText {
        id: "driver-depends-on-loader",
        evidence: "Only `OCL_ICD_FILENAMES` names a driver, and another loader on the machine ignores it.",
        fix: "Register the driver in an `.icd` file.",
    },
    FindingText {
        id: "variable-hides-devices",
        evidence: "`CUDA_VISIBLE_DEVICES`, `ROCR_VISIBLE_DEVICES`, `GPU_DEVICE_ORDINAL`, `ZE_AFFINITY_MASK` or \
            `POCL_DEVICES` picks no device. A note when it picks some.",
        fix: "Unset it.",
    },
    FindingText {
        id: "vendors-redirected",
        evidence: "`OCL_ICD_VENDORS` or `OPENCL_VENDOR_PATH` hides the system's drivers.",
        fix: "Unset it.",
    },
    FindingText {
        id: "vendors-slash-missing",
        evidence: "`OCL_ICD_VENDORS` does not end in `/`, and a Khronos loader finds none of the drivers there. CUDA's \
            needs the slash.",
        fix: "Add it.",
    },
    FindingText {
        id: "gpu-unsupported",
        evidence: "No maintained driver supports the chip, which is Intel's Cherryview. A note when something else \
            works. Also when Intel's runtime says that it does not know the GPU.",
        fix: "Use another device, or PoCL.",
    },
    FindingText {
        id: "gpu-not-shared",
        evidence: "A container sees a GPU on the bus, but not its device nodes.",
        fix: "Pass the devices in.",
    },
    FindingText {
        id: "kernel-driver-missing",
        evidence: "A missing GPU has no kernel driver, or one that its OpenCL driver cannot use.",
        fix: "Load the right module.",
    },
    FindingText {
        id: "device-permission",
        evidence: "This user cannot open a missing GPU's device nodes.",
        fix: "Join the group, log in again, or ask the scheduler for the GPU.",
    },
    FindingText {
        id: "driver-not-registered",
        evidence: "A well-known driver's library is installed, and no entry names it.",
        fix: "Write its `.icd` file.",
    },
    FindingText {
        id: "nvidia-version-mismatch",
        evidence: "NVIDIA's GPU is missing, and its kernel module and library differ in version.",
        fix: "Reboot, or reinstall.",
    },
    FindingText {
        id: "nvidia-uvm",
        evidence: "NVIDIA's driver finds no GPU: `nvidia_uvm` or its node is absent, or it may have failed after a \
            suspend.",
        fix: "Load or reload the module.",
    },
    FindingText {
        id: "small-bar",
        evidence: "Intel's runtime does not list a card whose memory window is small, in a release that refuses such \
            cards.",
        fix: "Switch Resizable BAR on.",
    },
    FindingText {
        id: "intel-legacy-gpu",
        evidence: "Intel's runtime, in release 24.35 or later, does not list a Gen8 to Gen11 GPU.",
        fix: "Install the legacy runtime, or use rusticl.",
    },
    FindingText {
        id: "intel-kernel-mismatch",
        evidence: "Intel's runtime, in a release from before April 2024, does not list the GPU on Linux 6.8 or later.",
        fix: "Update the runtime.",
    },
    FindingText {
        id: "rocm-unsupported-gpu",
        evidence: "AMD's runtime does not list a GPU that is older than Vega. Or ROCm says that it does not know the \
            GPU, or that its slot lacks PCIe atomics.",
        fix: "Use rusticl.",
    },
    FindingText {
        id: "pocl-cache-unwritable",
        evidence: "PoCL has no working device, and its cache cannot be written.",
        fix: "Repair the ownership, or move the cache.",
    },
    FindingText { id: "device-unavailable", evidence: "`CL_DEVICE_AVAILABLE` is false.", fix: "Free the device." },
    FindingText {
        id: "device-no-context",
        evidence: "The test could not create a context.",
        fix: "Free the device, or update the driver.",
    },
    FindingText {
        id: "libclc-missing",
        evidence: "The build log names a libclc file that does not exist.",
        fix: "Use ROCm or rusticl in place of Clover.",
    },
    FindingText {
        id: "device-cannot-compile",
        evidence: "The test kernel did not build.",
        fix: "Repair the driver's compiler.",
    },
    FindingText {
        id: "device-cannot-compute",
        evidence: "The test kernel did not run, or its result was wrong.",
        fix: "Update the driver.",
    },
    FindingText { id: "device-no-compiler", evidence: "The device takes only binaries.", fix: "None for an FPGA." },
    FindingText {
        id: "self-test-fails",
        evidence: "A self-test of `--deep` gave a wrong result, an error, a crash or a hang.",
        fix: "Try a newer driver, or send the reproducer to its maker.",
    },
    FindingText {
        id: "core-query-fails",
        evidence: "A query that the device's OpenCL version requires fails. An error when it ends AMD's clinfo.",
        fix: "Update the driver.",
    },
    FindingText {
        id: "extension-query-fails",
        evidence: "An extension is advertised, and its queries fail.",
        fix: "Treat the error as \"not supported\".",
    },
    FindingText {
        id: "driver-skipped",
        evidence: "A driver works alone, and the loader leaves it out. A note when the library in use is no ICD loader, \
            such as Apple's.",
        fix: "Trace the loader.",
    },
    FindingText {
        id: "sandbox-lacks-driver",
        evidence: "A GPU is missing inside a Flatpak or a Snap.",
        fix: "Update the runtime, or use a native package.",
    },
    FindingText {
        id: "wsl-no-gpu",
        evidence: "No GPU works under WSL.",
        fix: "Use Windows itself, a WSL build of the runtime, or PoCL.",
    },
    FindingText {
        id: "rusticl-not-enabled",
        evidence: "`RUSTICL_ENABLE` does not name Mesa's driver for a missing GPU, or rusticl lists nothing and no GPU \
            works.",
        fix: "Name the driver.",
    },
    FindingText {
        id: "no-driver",
        evidence: "No driver is registered for a GPU, or none at all. In a paste: `rocminfo` lists a GPU, and there is \
            no AMD platform.",
        fix: "Install the package for that GPU.",
    },
    FindingText {
        id: "gpu-not-listed",
        evidence: "A warning: some of a maker's GPUs on the bus are listed and others are not, and no variable, \
            container or job scheduler explains it.",
        fix: "Find out why that GPU did not start.",
    },
    FindingText {
        id: "no-devices",
        evidence: "A driver loads and lists nothing, and no rule above says why. Clover and rusticl count only when \
            nothing else works.",
        fix: "The usual causes for that driver.",
    },
    FindingText {
        id: "no-platforms",
        evidence: "There is no platform, and the report does not say why.",
        fix: "Install a driver, or collect a dump.",
    },
    FindingText {
        id: "program-without-opencl",
        evidence: "darktable's log ends without OpenCL, and no error explains it.",
        fix: "Read its reasons, or switch OpenCL on in its preferences.",
    },
    FindingText {
        id: "kernel-does-not-build",
        evidence: "A file of `--kernel` does not build on a device that builds the test kernel.",
        fix: "Read the log, and check the options.",
    },
    FindingText {
        id: "kernel-stops-compiler",
        evidence: "Building such a file crashed the driver. A warning when it ran out of time.",
        fix: "Update the driver, or allow more time.",
    },
    FindingText {
        id: "kernel-does-not-fit",
        evidence: "One of its kernels needs more local memory or a larger work-group than the device has. A warning \
            when only the kernel's own limit is too low.",
        fix: "Make it smaller.",
    },
    FindingText {
        id: "loader-shadowed",
        evidence: "Another loader, such as CUDA's or oneAPI's, comes before the system's.",
        fix: "Compare the two with `--library`.",
    },
    FindingText {
        id: "loader-unversioned-missing",
        evidence: "There is no `libOpenCL.so`.",
        fix: "Install the development package.",
    },
    FindingText {
        id: "opencl-on-12",
        evidence: "Microsoft's `OpenCLOn12` is listed beside a native driver.",
        fix: "Uninstall the Compatibility Pack.",
    },
    FindingText {
        id: "no-gpu",
        evidence: "Devices work, none is a GPU, and no other finding says that one is missing.",
        fix: "Nothing, unless there should be one.",
    },
    FindingText {
        id: "service-environment",
        evidence: "Something is missing inside a systemd service.",
        fix: "Compare with a shell, and edit the unit.",
    },
    FindingText {
        id: "device-slow",
        evidence: "A device is much slower than others of its model, in its report or in the others given.",
        fix: "Measure again while it is idle; then check its clocks, cooling or link.",
    },
    FindingText {
        id: "report-incomplete",
        evidence: "The report is cut off. Or the text holds only error messages.",
        fix: "Post the whole of it, or a dump.",
    },
];

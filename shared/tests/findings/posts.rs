//! Opening posts: what each is told, and whose evidence counts.

use clreport_shared::catalogue::known_messages::{KNOWN_MESSAGES, meaning_of};
use clreport_shared::catalogue::{ErrorCode, Key};
use clreport_shared::compare::{Column, Comparison, Options};
use clreport_shared::diagnose::{Severity, findings};
use clreport_shared::export::{self, Summary, summaries_as_markdown};
use clreport_shared::import;
use clreport_shared::report::{Failure, Report, SourceFormat};

use super::pastes::fixture;

const CLASH: &str = ": CommandLine Error: Option 'h' registered more than once!\n";
const NO_PLATFORMS: &str = "Number of platforms   0\n";
const LIST: &str = "Platform #0: Clover\nPlatform #1: NVIDIA CUDA\n `-- Device #0: NVIDIA GeForce RTX 3060\n";
const XMRIG_GPU: &str = " * OPENCL GPU   #0 n/a Radeon RX 6600 (gfx1032) 2400 MHz cu:28 mem:2047/8192 MB\n";
const OLD_DARKTABLE: &str = "[opencl_init] found 1 device\n\
    [opencl_init] discarding device 0 `Small' due to missing image support.\n\
    [opencl_init] FINALLY: opencl is NOT AVAILABLE on this system.\n";

fn read(text: &str) -> Vec<Report> {
    import::read_post(text).expect(text)
}

fn reply(text: &str) -> String {
    let reports = read(text);
    let summaries: Vec<_> = reports.iter().map(|report| Summary::new("post.txt", report, &[])).collect();
    summaries_as_markdown(&summaries, None)
}

fn compare(reports: &[Report; 2]) -> Comparison {
    let columns = [("a", &reports[0]), ("b", &reports[1])].map(|(name, report)| Column::all_of(name, report)).concat();
    Comparison::arranged(&columns, Options::default())
}

/// A post, the id of its first finding, words that its reply holds, and words that it must not.
#[rustfmt::skip]
fn cases() -> Vec<(String, &'static str, &'static str, &'static str)> {
    let post = |name: &str| fixture(&format!("posts/{name}.txt"));
    let without_name = fixture("import/nvidia-h100.amd.txt").split("  Max work items dim").next().unwrap().to_owned();
    vec![
        (post("advice-for-another-system"), "no-platforms", "hardware.graphics.extraPackages", "apt"),
        (post("android-app-gets-termux-advice"), "loader-missing", "uses-native-library", "$PREFIX"),
        (post("buffer-over-limit"), "program-call-fails", "2,147,483,648 bytes", "cut off"),
        (post("build-log-refused"), "program-build-fails", "undeclared identifier", "CL_INVALID_PROGRAM"),
        (post("call-error-refused"), "program-call-fails", "clreport watch", "does not show the cause"),
        (post("darktable-reason-withheld"), "program-without-opencl", "too little memory", "Its log"),
        (post("evidence-beside-no-platforms-ignored"), "no-platforms", "usermod -aG render", "Install"),
        (post("failure-beside-healthy-report"), "program-call-fails", "`clLinkProgram(): CL_OUT_OF_HOST_MEMORY`", "No problems"),
        (post("hashcat-run-banner-unread"), "no-gpu", "cpu-haswell", "cut off"),
        (post("hashcat-run-banner-unread"), "no-gpu", "GPU's maker", "the processor"),
        (post("intel-abort-loses-its-file"), "driver-crashed", "drm_command_stream", "one release"),
        (post("no-device-wording-refused"), "no-devices", "clGetDeviceIDs (-1)", "watch"),
        (post("old-amd-gpu-told-to-install-rocm"), "no-driver", "rusticl", "AMD's OpenCL runtime"),
        (post("prose-only-refused"), "report-incomplete", "run `clreport`", "watch"),
        ("# LogicError: clGetPlatformIDs failed: PLATFORM_NOT_FOUND_KHR\n\nWhy?\n".into(), "no-platforms", "Install", "# Logic"),
        (format!("It works with sudo.\n\n$ clinfo\n{NO_PLATFORMS}"), "no-platforms", "usermod", "Install"),
        ("clinfo lists my GPU.\nNo OpenCL platforms found\n".into(), "no-platforms", "clreport watch", "Install"),
        (post("denied-message-taken-as-evidence"), "report-incomplete", "clreport watch", "Move the card"),
        ("On Ubuntu. I have no GPU, only a Xeon.\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "pocl-opencl-icd", "GPU's"),
        ("Windows 10. This server doesn't have a GPU.\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "CPU Runtime", "GPU's"),
        ("I have no GPU in the list.\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "GPU's maker", "Without a GPU"),
        ("In conda:\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "A likely cause is conda's", "does not see"),
        ("On Ubuntu:\n# /opt/rocm/bin/clinfo\nNumber of platforms:  1\n  Platform Name:  AMD Accelerated Parallel Processing\nNumber of devices:  0\n".into(), "no-devices", "did not start it", "usermod"),
        ("It keeps saying no open cl, and fails.".into(), "report-incomplete", "run `clreport`", "watch"),
        ("Exception: There is no registered Platform called \"OpenCL\"\n".into(), "report-incomplete", "run `clreport`", "watch"),
        ("From the snap store:\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "`classic`", "only another build"),
        ("$ groups\nusers render docker video\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "Install", "container"),
        ("docker run --group-add video --group-add render app\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "container", "Install"),
        ("ROCm 5.1 on Ubuntu. A friend sees the same on an RX 480.\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "Install", "Vega"),
        ("OpenCL is missing.\nclIcdGetPlatformIDsKHR () from libamdocl64.so returns -32\n".into(), "report-incomplete", "run `clreport`", "CL_INVALID_PLATFORM"),
        ("---\ntitle: 'Fails with CL_INVALID_PROGRAM'\n---\nclFinish failed: -5\n".into(), "program-call-fails", "CL_OUT_OF_RESOURCES", "CL_INVALID_PROGRAM"),
        (format!("{XMRIG_GPU}error CL_INVALID_BUFFER_SIZE when calling clCreateBuffer with buffer size 3000000000\n"), "program-call-fails", "allocation is about", "2,146,435,072"),
        ("With OpenCL, a large image may end in CL_INVALID_COMMAND_QUEUE on the card.".into(), "report-incomplete", "run `clreport`", "CL_INVALID_COMMAND_QUEUE"),
        ("OpenCL crashes on my GPU.\n\nPlatform #0: Clover\n `-- Device #0: NV106\n".into(), "complaint-unexplained", "your GPU's maker", "AMD"),
        ("I am having trouble with sorting on my GPU.".into(), "report-incomplete", "clreport", "Install"),
        ("thrown: boost::compute::program_build_failure\n  what():  Build Program Failure\n".into(), "program-build-fails", "do not compile", "Install"),
        ("OpenCL crashes.\n    std::cerr << \"OpenCL platforms not found.\" << std::endl;\n".into(), "report-incomplete", "watch", "no driver"),
        ("With OpenCL it fails.\nApr 17 22:30:37 box app[18]: ffmpeg -preset slow\n".into(), "report-incomplete", "watch", "--speed"),
        ("In Termux:\nld.lld: error: unable to find library -lOpenCL\n".into(), "loader-missing", "pkg install", "NDK"),
        ("I have an ATI card. Are old nvidia files left?\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "GPU's maker", "NVIDIA"),
        (format!("It does not find my GPU.\n\n{OLD_DARKTABLE}"), "program-without-opencl", "supports images", "cut off"),
        (format!("On macOS:\n\n{OLD_DARKTABLE}"), "program-without-opencl", "supports images", "Clover"),
        ("a.cl:1:9: error: unknown name 'PI'\nI changed that, and now it compiles.\nclFinish failed: -5\n".into(), "program-call-fails", "clFinish", "compile"),
        ("build_opts '-I a -D AMD_ROCM=0'\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "GPU's maker", "AMD"),
        ("hashcat (v6.1.1) starting...\n\nOpenCL API (OpenCL 1.2 pocl 1.6) - Platform #1 [The pocl project]\n==========\n\nStatus: Cracked\n".into(), "report-incomplete", "cut off", "lists no device"),
        ("My GPU is not detected.".into(), "report-incomplete", "run `clreport`", "watch"),
        ("It says error: Double type is not supported on this platform.".into(), "program-build-fails", "single precision", "watch"),
        ("OpenCL does not find the GPU over ssh, unless I log in locally.".into(), "report-incomplete", "usermod", "watch"),
        ("As a systemd service it has no OpenCL.".into(), "report-incomplete", "PrivateDevices", "watch"),
        ("clinfo segfaults here.".into(), "report-incomplete", "run `clreport`", "watch"),
        ("clBuildProgram failed with -43: -DAPI_TOKEN=hunter2".into(), "program-call-fails", "API_TOKEN", "hunter2"),
        ("Exports crash when OpenCL is on.".into(), "report-incomplete", "clreport watch", "--deep"),
        ("With OpenCL I get artifacts.".into(), "report-incomplete", "holds the kernels' source and all their data", "--deep"),
        ("With OpenCL on macOS I get artifacts.".into(), "report-incomplete", "clreport --deep", "watch"),
        ("clEnqueueNDRangeKernel: -55\nThe size should be changed to NULL.\n".into(), "program-call-fails", "what you found", "divide"),
        ("On Windows:\nclFinish failed: -4\n".into(), "program-call-fails", "page file", "the GPU has free"),
        ("On Ubuntu:\nclFinish failed: -4\n".into(), "program-call-fails", "smaller", "page file"),
        ("libOpenCL.so not found\nI got it to work with uses-native-library.\n".into(), "loader-missing", "nothing on the phone", "clreport"),
        ("Where is the OpenCL driver for Mali\n".into(), "report-incomplete", "libmali", "not offered"),
        ("OpenCL is slow since the update.".into(), "report-incomplete", "clreport --speed", "watch"),
        ("In the Flatpak, OpenCL is not available.".into(), "report-incomplete", "flatpak update", "watch"),
        ("clEnqueueNDRangeKernel failed.\n  Error= -54\n".into(), "program-call-fails", "`CL_INVALID_WORK_GROUP_SIZE`", "cause yet"),
        ("LogicError: clFinish failed: OUT_OF_RESOURCES\n".into(), "program-call-fails", "many reasons", "registers"),
        ("It stops, and I get \"OpenCL error -4\" each time.\n".into(), "program-call-fails", "more memory than", "each time"),
        ("input.cl:9:2: error: use of undeclared identifier 'amd_bfe'\n".into(), "program-build-fails", "cl_amd_media_ops", "watch"),
        ("Error -11 when calling clBuildProgram.\n".into(), "program-build-fails", "the whole log", "first error"),
        (format!("Orange Pi 5 with a Mali-G610\n\n$ clinfo\n{NO_PLATFORMS}"), "no-platforms", "libmali", "NVIDIA"),
        (format!("Fedora 43, RTX 3060\n\n$ clinfo\n{NO_PLATFORMS}"), "no-platforms", "dnf install xorg-x11-drv-nvidia-cuda", "Intel"),
        (format!("PS C:\\Users\\ann> wsl\nann@pc:~$ clinfo\n{NO_PLATFORMS}"), "wsl-no-gpu", "Windows itself", "maker's own site"),
        (format!("$ LD_LIBRARY_PATH=/opt/myapp/vendor/lib clinfo\n{NO_PLATFORMS}"), "no-platforms", "Install", "Android"),
        ("  File \"/home/a/micromamba/x.py\", line 1\nclGetPlatformIDs failed: PLATFORM_NOT_FOUND_KHR\n".into(), "no-platforms", "ocl-icd-system", "PoCL"),
        ("~ $ pkg install clinfo\nfailed to open /dev/mali0: Permission denied\n".into(), "device-permission", "Android", "sudo"),
        ("# No GPU since the Windows update\n\nIt is no longer found.\n".into(), "report-incomplete", "maker's own site", "apt"),
        ("# Quadro K620 not available for OpenCL\n\nMy drivers are up to date.\n".into(), "report-incomplete", "the driver is installed", "Install"),
        ("# Segfault with Beignet\n\nThis doesn't happen with NVIDIA.\n".into(), "report-incomplete", "discontinued", "NVIDIA"),
        ("# Intel GPU: float64 is not supported\n".into(), "report-incomplete", "single precision", "watch"),
        ("ATTENTION! OpenCL kernel self-test failed.\n".into(), "report-incomplete", "miscompiles", "Install"),
        ("OpenCL crashes after updating the driver.".into(), "report-incomplete", "last release of the driver that worked", "Install"),
        ("# OpenGL interop\n\nclCreateContext failed: -9999\n".into(), "program-call-fails", "same GPU", "outside its buffers"),
        ("# It fails on macOS\n\nclGetDeviceIDs failed: INVALID_VALUE\nWindows is fine.\n".into(), "program-call-fails", "virtual machine", "watch"),
        ("# OpenCL hangs on my RX 580\n".into(), "report-incomplete", "Ctrl-C", "--deep"),
        ("OpenCL freezes the whole system.".into(), "report-incomplete", "run `clreport`", "watch"),
        ("OpenCL is slow, but only in the first iteration.".into(), "report-incomplete", "compiles its kernels", "watch"),
        ("Rusticl lists no device for my Radeon.".into(), "report-incomplete", "RUSTICL_ENABLE=radeonsi", "iris"),
        ("OpenCL was broken, and I fixed it by moving a file.".into(), "report-incomplete", "what you found", "watch"),
        ("OpenCL crashes. It turns out that a buffer is freed twice.".into(), "report-incomplete", "looking into it", "watch"),
        ("I fixed it by installing headers.\nNo OpenCL platforms found\n".into(), "no-platforms", "Install", "that you found"),
        ("# Help\n\n  File \"C:/lib/cx_Freeze/start.py\", line 2\nRuntimeError: opencl call failed\n".into(), "report-incomplete", "repeat the problem", "hangs"),
        ("# The snap fails to detect OpenCL\n\nPackages: 1200 (dpkg), 4 (flatpak)\n".into(), "report-incomplete", "A Snap", "flatpak"),
        ("# Rusticl won't compile\n\nOpenCL is greyed out.\n".into(), "report-incomplete", "Please run `clreport`", "RUSTICL_ENABLE"),
        ("[ 40%] Checking blur.cl\nblur.cl:3:8: error: expected ';'\n".into(), "program-build-fails", "that the build runs", "driver"),
        ("Bug: it fails in blur.cl:3:8: error: expected ';'\n".into(), "program-build-fails", "`blur.cl:3:8: error", "Bug"),
        ("<kernel>:3:1: fatal error: '/usr/share/a/b.cl' file not found\n".into(), "program-build-fails", "not at that path", "accents"),
        ("# Add OpenCL on Android\n\nIt prints: not using OpenCL\n".into(), "report-incomplete", "run `clreport`", "manifest"),
        ("# GPU not recognized\n\nIt is an Intel HD Graphics 3000.\n".into(), "report-incomplete", "too old", "clreport"),
        ("# GPU not recognized\n\nI have an HD Graphics 3000 and a GT 540M.\n".into(), "report-incomplete", "clreport", "too old"),
        ("ROCm fails. It does not have access to /dev/kfd.".into(), "report-incomplete", "group that owns them", "watch"),
        ("In distrobox, OpenCL does not find my Radeon.".into(), "report-incomplete", "inside the container", "--device"),
        ("OpenCL crashes with 7.2. Rolling back to 7.1 works.".into(), "report-incomplete", "newer one", "watch"),
        ("OpenCL crashes. Downgrading has not fixed it.".into(), "report-incomplete", "watch", "newer one"),
        ("It crashes on a machine that doesn't have OpenCL.".into(), "report-incomplete", "OpenCL.dll", "watch"),
        ("OpenCL gives an error.\nMicrosoft Basic Display Adapter\n".into(), "report-incomplete", "CPU Runtime", "watch"),
        ("OpenCL says:\nptxas input, line 9; fatal : Unsupported .version 8.4\n".into(), "report-incomplete", "cached kernels", "watch"),
        ("DNN: OpenCL target is not supported (tested with Intel GPUs only)\n".into(), "report-incomplete", "ALLOW_ALL_DEVICES", "watch"),
        ("No OpenCL platforms found\n$ locate libOpenCL\n/var/lib/flatpak/runtime/a/libOpenCL.so.1\n".into(), "no-platforms", "Install", "Flatpak"),
        ("# Wrong detection of OpenCL platforms\n".into(), "report-incomplete", "run `clreport`", "capture"),
        ("# Help\n\n0.09 [init] could not find default opencl library 'libOpenCL'\nIt crashes later.\n".into(), "report-incomplete", "clreport watch", "not offered"),
        ("# OpenCL hangs\n\nI see no output.\n\nbob commented on May 1\n\nI solved it with -d.\n".into(), "report-incomplete", "Ctrl-C", "that you found"),
        (format!("# It fails to detect OpenCL\n\n{without_name}"), "complaint-unexplained", "lists a device", "Unnamed"),
        ("# How do I get this to work?\n\nRuntimeError: opencl call failed\n".into(), "report-incomplete", "clreport watch", "The answer"),
        ("$ clinfo\nSegmentation fault (core dumped)\n".into(), "driver-crashed", "before any platform", "ocl-icd"),
        ("$ clinfo\nAbort was called at 9 line in file:\n../built_ins/a.cpp\nAborted (core dumped)\n".into(), "driver-crashed", "from one release", "its maker"),
        ("Abort was called at 5 line in file: ./os_interface/windows/wddm/a.cpp\n".into(), "driver-crashed", "driver on Windows", "IGC"),
        ("sudo clinfo lists nothing.\n[VC4CL] can't open /dev/mem\n".into(), "device-permission", "If it fails that way too", "As it fails"),
        ("\"/tmp/OCL1.cl\", line 2: error: identifier \"double\" is undefined\n".into(), "program-build-fails", "`OCL1.cl, line 2: error", "another driver"),
        (" | ERROR | error: /tmp/a.cl:27:39 <Spelling=b.h:1:2>: call to '_cl_min' is ambiguous\n".into(), "program-build-fails", "mixed types", "watch"),
        ("OpenCL crashes:\n000001fe002b0560()\tUnknown\namdocl64.dll!00007ffe0fc2ea27()\tUnknown\n".into(), "driver-crashed", "inside AMD's", "we need"),
        ("OpenCL crashes:\n#0  0x01 in raise () from /lib/libc.so.6\n#1  0x02 in ?? () from /lib/libigdfcl.so\n".into(), "driver-crashed", "inside Intel's", "we need"),
        ("OpenCL crashes:\n#0  0x01 in draw () at a.c:3\n#1  0x02 in ?? () from /lib/libpocl.so\n".into(), "report-incomplete", "Beside the backtrace", "PoCL"),
        ("OpenCL crashes:\n#0  0x01 in pthread_cond_wait () from /lib/libc.so.6\n#1  0x02 in ?? () from /lib/libpocl.so\n".into(), "report-incomplete", "watch", "PoCL"),
        ("OpenCL fails. I was able to fix this by setting LC_NUMERIC.".into(), "report-incomplete", "what you found", "watch"),
        ("OpenCL Error -30\nFix: delete the cache of kernels.\n".into(), "program-call-fails", "what you found", "watch"),
        ("# Help\n\nOpenCL is slow.\n### Stacktrace or crash log\n".into(), "report-incomplete", "--speed", "crash"),
        ("After installing the latest driver, OpenCL does not find my Radeon.".into(), "report-incomplete", "last release", "Install"),
        ("We have libOpenCL.so.1, but it asks for the unversioned name.".into(), "report-incomplete", "development package", "watch"),
        ("OpenCL now hangs instead of printing \"clGetPlatformIDs(-1001)\", as I saw before.".into(), "report-incomplete", "Ctrl-C", "1001"),
        ("hashcat (v3.10) starting...\nOpenCL Platform #1: Mesa, skipped! No OpenCL compatible devices found\nERROR: No devices found/left\n".into(), "no-devices", "Only Mesa", "dmesg"),
        ("Failed to list OpenCL platforms.\n".into(), "no-platforms", "Install", "watch"),
        ("ERROR: clGetPlatformIDs from stub libOpenCL.so library called!\nAborted\n".into(), "no-platforms", "empty stub", "watch"),
        ("OpenCL kernels fail when my home directory has a space.".into(), "report-incomplete", "split at spaces", "watch"),
        ("OpenCL fails, as my locale has a decimal comma.".into(), "report-incomplete", "LC_ALL=C", "watch"),
        ("Exception thrown at 0x01 in module CLOn12Compiler.dll\n".into(), "driver-crashed", "uninstall it", "another release"),
        ("clBuildProgram failed(-11)\nIt works fine with NVIDIA.\n".into(), "program-build-fails", "do not compile:", "NVIDIA"),
        (format!("I removed Mesa's package, and all is well again.\n{CLASH}I removed it, and it works again.\n"), "drivers-clash", "what you found", ".off"),
        ("Attempting a clGetDeviceIDs fails on my machine:\nclGetDeviceIDs (-1)\n".into(), "no-devices", "(-1)", "does not give"),
        ("clEnqueueReadBuffer(queue, out)\nerror: out of resources\n".into(), "program-call-fails", "CL_OUT_OF_RESOURCES", "we need"),
        ("OpenCL fails, and I have an ATI card and not an nVidia.".into(), "report-incomplete", "watch", "NVIDIA"),
        ("# It hangs while compiling OpenCL kernels\n".into(), "report-incomplete", "the build options matter", "where it hangs"),
        ("<source>:24:5: error: implicit declarations are not allowed\n".into(), "program-build-fails", "above the call", "another driver"),
        ("ErrorCode:'-1001'\n  at Devices.GetPlatformIds ()\n".into(), "program-call-fails", "finds no driver", "watch"),
        ("With OpenCL it stops.\n[ 3.5] amdgpu: resume failed, error -62\n".into(), "report-incomplete", "clreport", "CL_"),
        (format!("sudo apt install intel-opencl-icd\n$ clinfo\n{NO_PLATFORMS}"), "no-platforms", "that you installed", "Install"),
        ("make: *** No rule to make target '/opt/sdk/libOpenCL.so', needed by 'a'.  Stop.\n".into(), "loader-missing", "Install", "how it is built"),
        ("It worked in the previous version.\nclEnqueueNDRangeKernel: -54\n".into(), "program-call-fails", "newer one", "Try a smaller"),
        ("In conda:\nCLError(code=-1001, CL_PLATFORM_NOT_FOUND_KHR)\n\n$ clinfo\nNumber of platforms   1\n  Platform Name   Clover\n".into(), "program-without-opencl", "ocl-icd-system", "cut off"),
        ("root@pc:~# clinfo\nNumber of platforms:\t1\n  Platform Name:\tAMD Accelerated Parallel Processing\n\n  Platform Name:\tAMD Accelerated Parallel Processing\nERROR: clGetDeviceIDs(-1)\n".into(), "no-devices", "may not support", "usermod"),
        ("hashcat (v3.00) starting...\nOpenCL Platform #1: Intel\n- Device #1: Intel(R) HD Graphics 5500, 1024/2048 MB allocatable, 24MCU\nERROR: clGetDeviceIDs() : -1 : CL_DEVICE_NOT_FOUND\n".into(), "program-without-opencl", "If the program stops at that message", "Install"),
        ("error: <invalid loc>: unknown target CPU 'generic'\n".into(), "device-cannot-compile", "update PoCL", "watch"),
        ("No AMD OpenCL platforms found\n\nI have an RTX 3090.\n".into(), "no-platforms", "does not drive", "Install"),
        ("ERROR: No devices found/left\n".into(), "no-devices", "turns down", "mostly"),
        ("OpenCL fails:\nlibhsa-runtime64.so.1 => not found\n".into(), "report-incomplete", "`ldd`", "watch"),
        ("clCreateContext failed: -6\nWorking with driver version 391.\n".into(), "program-call-fails", "last release", "holds it"),
        ("OpenCL fails. A restart fixes the problem until the next boot.".into(), "report-incomplete", "clreport", "that you found"),
        ("# It only sees my Intel GPU\n".into(), "report-incomplete", "run `clreport`", "watch"),
        ("It crashes:\nwhat(): OpenCL self-check mismatch.\n".into(), "report-incomplete", "miscompiles", "where it happens"),
        ("With multiprocessing:\nclCreateBuffer failed: -34\n".into(), "program-call-fails", "forked", "two drivers"),
        ("clEnqueueNDRangeKernel: -54\nI reverted that commit and it works.\n".into(), "program-call-fails", "newer one", "smaller"),
        ("On my MacBook, clCreateCommandQueueWithProperties is not supported.".into(), "report-incomplete", "ends at 1.2", "--deep"),
        ("Help\n\nNo OpenCL device found for this configuration:\n  GTX 970: invalid vendor type\n".into(), "no-devices", "invalid vendor type", "Install"),
        ("Error CL_INVALID_VALUE when calling clCreateProgramWithBinary\n".into(), "program-call-fails", "caches its kernels", "many reasons"),
        ("<kernel>:3:9: error: constant variables are required to be initialized\n".into(), "program-build-fails", "needs a value", "there"),
        ("OpenCL fails:\n  File \"/Users/ann/a.py\", line 1\n".into(), "report-incomplete", "run `clreport` and", "watch"),
        ("Error: Not compiled for opencl\n".into(), "report-incomplete", "made without OpenCL", "clreport"),
        ("import pyopencl\nImportError: DLL load failed: The specified procedure could not be found.\n".into(), "report-incomplete", "old `OpenCL.dll`", "pip list"),
        (format!("Selected OpenCL platform index 2 doesn't exist.\n\n$ clinfo -l\n{LIST}"), "complaint-unexplained", "from 0", "watch"),
        ("CL/cl.h missing\n\nOn CentOS.\n".into(), "loader-missing", "ocl-icd-devel", "clreport"),
        ("On Fedora:\nError: Unable to find a match: rocm-opencl-runtime\n".into(), "no-driver", "dnf install rocm-opencl", "clreport"),
        ("In the container, with my GTX 1080:\nNo OpenCL platform found.\nSee https://example.org/WSL/1\n".into(), "no-platforms", "nvidia.icd", "WSL"),
        (format!("My RTX 3060 is not detected.\n\n{}", fixture("samples/four-cpu-drivers.txt")), "no-driver", "NVIDIA's own driver", "cut off"),
        ("The systemd service finds no GPU, but clinfo lists it.".into(), "report-incomplete", "sudo clreport --process PID", "watch"),
        ("opencl.cpp:3:1: error: expected ';'\n".into(), "report-incomplete", "compiler's version", "watch"),
        ("import pyopencl fails\nTypeError: bad operand\n".into(), "report-incomplete", "pip list", "watch"),
        ("The build goes well until it dies with /usr/bin/ld: cannot find -lOpenCL".into(), "loader-missing", "`cannot find -lOpenCL`", "goes well"),
        ("CL_OUT_OF_RESOURCES when running the examples in the second chapter.".into(), "program-call-fails", "CL_OUT_OF_RESOURCES", "chapter"),
        ("In adb shell:\nlibrary \"libOpenCL.so\" not found\n".into(), "loader-missing", "/data/local/tmp", "$PREFIX"),
        ("Undefined symbols for architecture arm64:\n  \"_clSVMAlloc\", referenced from:\n".into(), "loader-outdated", "Apple's OpenCL ends at 1.2", "ocl-icd"),
        ("a.c:1:1: error: 'clCreatePipe' was not declared in this scope\n".into(), "loader-outdated", "newer headers", "Apple"),
        ("1:9:2: error: use of type 'double' requires cl_khr_fp64 extension to be enabled\n".into(), "program-build-fails", "#pragma OPENCL EXTENSION", "watch"),
        ("Build log:\nsha.h:9:2: error: passing '__generic uchar *' changes address space of pointer\n".into(), "program-build-fails", "-cl-std=CL1.2", "watch"),
        ("[1/2/12 5:46:28 AM] clEnqueueNDRangeKernel: -54: local_size[0] (256) != required local_size[0] (64)\n".into(), "program-call-fails", "requires 64", "5:46"),
        ("clEnqueueNDRangeKernel -54, global size: [100, 4], local size: [16, 4]\n".into(), "program-call-fails", "do not divide", "watch"),
        ("# CL_INVALID_WORK_GROUP_SIZE on the CPU under macOS\n".into(), "program-call-fails", "Apple's CPU device", "watch"),
        (format!("# Artifacts with OpenCL\n\n$ clinfo -l\n{LIST}"), "complaint-unexplained", "kernel or in the driver", "does not show"),
        ("# It builds for my Quadro K620\n\nclBuildProgram failed: -11\n".into(), "program-build-fails", "do not compile:", "Quadro"),
        ("No OpenCL platforms found\n".into(), "no-platforms", "your GPU's maker", "Windows"),
        ("No OpenCL platforms found\nAborted (core dumped)\n".into(), "no-platforms", "a package of its own", "Windows"),
        ("$ miner.exe\nNo OpenCL platforms found\n".into(), "no-platforms", "maker's own site", "package"),
        ("System.DllNotFoundException: libOpenCL.so\n".into(), "loader-missing", "development package", "Windows"),
        ("# No GPU leads to OpenCL always starting\n".into(), "report-incomplete", "run `clreport`", "leads"),
        ("# OpenCL crashes\n\nDevice: AMD TAHITI (DRM 2.49.0, LLVM 5.0.0)\n".into(), "report-incomplete", "is Mesa's Clover", "If this runs"),
        ("# OpenCL crashes\n\nOpenGL renderer: AMD TAHITI (DRM 2.49.0, LLVM 5.0.0)\n".into(), "report-incomplete", "watch", "Clover"),
        ("Platform: OpenCL 1.1 Mesa 19.0\nclCreateImage failed: -59\n".into(), "program-call-fails", "without images", "If this runs"),
        ("<kernel>:3:1: error: unknown type name 'uint32_t'\n".into(), "program-build-fails", "`stdint.h`", "watch"),
        ("OpenCL stops:\nLLVM ERROR: Cannot select: intrinsic\n".into(), "report-incomplete", "from one release", "Install"),
        ("OpenCL fails:\nCould not open the kernel file\n".into(), "report-incomplete", "the folder that holds", "watch"),
        ("OpenCL gives up:\nerror 1001 while listing\n".into(), "program-call-fails", "finds no driver", "watch"),
        ("OpenCL crashes:\n0x00007f01 in ?? () from /usr/lib/gallium-pipe/pipe_r600.so\n".into(), "driver-crashed", "driver Clover", "we need"),
        ("OpenCL fails:\nclFinish(): CL_UNKNOWN_ERROR\n".into(), "program-call-fails", "clFinish", "Install"),
        ("My system doesn't have libOpenCL.so at all.".into(), "report-incomplete", "development package", "watch"),
        ("A folder with spaces breaks it:\nclSetKernelArg: CL_INVALID_KERNEL\n".into(), "program-call-fails", "split at spaces", "not built"),
        ("OpenCL crashes. All that changed is that I updated the graphics driver.".into(), "report-incomplete", "last release", "Install"),
        ("OpenCL crashes, and is the same after I updated the driver.".into(), "report-incomplete", "watch", "last release"),
        ("clCreateBuffer failed: -34\nVersion 2.1 worked.\n".into(), "program-call-fails", "what changed", "two drivers"),
        ("fatal error: /a/b/c.cpp:1:2: fatal error: 'CL/cl2.hpp' file not found\n".into(), "loader-missing", "OpenCL-CLHPP", "Debian"),
        ("I see \"Error in f(a, \"b\", c) : clBuildProgram failed (with -11)\" each time.".into(), "program-build-fails", "do not compile", ", c)"),
        ("# OpenCL fails\n\n## Workaround\nUse the other header.\n".into(), "report-incomplete", "what you found", "watch"),
        ("# OpenCL fails\n\n### Workaround\n_No response_\n".into(), "report-incomplete", "watch", "that you found"),
        ("# [Solved] OpenCL fails\n".into(), "report-incomplete", "what you found", "watch"),
        ("OpenCL fails. Removing that flag allows it to run.".into(), "report-incomplete", "what you found", "watch"),
        ("OpenCL fails. Removing that flag does not mean that it works.".into(), "report-incomplete", "watch", "that you found"),
        ("macOS does not ship the cl.hpp headers for OpenCL.".into(), "loader-missing", "OpenCL-CLHPP", "Debian"),
        ("On macOS:\nSystem.DllNotFoundException: opencl.dll\n".into(), "loader-missing", "OpenCL.framework", "maker"),
        ("/opt/lib/libOpenCL.so: error adding symbols: File in wrong format\n".into(), "report-incomplete", "another architecture", "compiler's version"),
        ("# Does OpenCL run on the Jetson?\n".into(), "report-incomplete", "no OpenCL driver", "clreport"),
        ("# My GPU fails\n\nError: no room. Try setting GPU_MAX_ALLOC_PERCENT.\n".into(), "report-incomplete", "environment variables", "watch"),
        ("I get the error architecture gfx1201 not supported".into(), "report-incomplete", "newest release", "watch"),
        ("# OpenCL 2.0 not found\n\n-- Found OpenCL: C:/CUDA/v9.0/OpenCL.lib\n".into(), "report-incomplete", "OpenCL_INCLUDE_DIR", "clreport"),
        ("I get this warning:\nnote: CL_TARGET_OPENCL_VERSION is not defined.\n".into(), "report-incomplete", "does no harm", "clreport"),
        ("# OpenCL: /dev/kfd has the wrong permissions\n".into(), "report-incomplete", "udev", "capture"),
        ("No OpenCL platforms found\nNo AMD/NVIDIA devices\n".into(), "no-platforms", "your GPU's maker", "NVIDIA's own"),
        ("It worked before.\nNo OpenCL platforms found\n".into(), "no-platforms", "that you installed", "Install"),
        ("clFinish: -5\ntotal local memory size (40000) exceeds the maximum\n".into(), "program-call-fails", "more local memory", "many reasons"),
        ("OpenCL fails, as the library is libOpenCL.so.1 and not libOpenCL.so here.".into(), "report-incomplete", "development package", "watch"),
        ("Could NOT find OPENCL (missing: OPENCL_LIBRARY)\n".into(), "loader-missing", "The linker needs", "opencl-headers"),
        ("CL/cl.h missing\nAdding a path works.\n".into(), "loader-missing", "post the new error", "clreport"),
        ("My decimal separator is a comma.\n<kernel>:3:1: error: invalid digit\n".into(), "program-build-fails", "LC_ALL=C", "suit this"),
        ("# No OpenCL on a Jetson\n\nlibOpenCL.so: cannot open shared object file\n".into(), "loader-missing", "Use CUDA", "development"),
        ("It works with sudo in Blender. Here it fails even with sudo.\nNo OpenCL platforms found\n".into(), "no-platforms", "clreport", "usermod"),
        ("I only get errors on my RX 480.".into(), "report-incomplete", "watch", "Install"),
        ("# OpenCL compilation failed on Arc\n".into(), "report-incomplete", "watch", "build command"),
        ("a.cl:1:1: error: use of type 'atomic_long' requires cl_khr_int64_base_atomics extension to be enabled\n".into(), "program-build-fails", "#pragma", "watch"),
        ("With OpenCL on:\nmake: *** [all] Error 1\n".into(), "report-incomplete", "build command", "watch"),
        ("My OpenCL tool says:\ntool: error while loading shared libraries: liba.so.1\n".into(), "report-incomplete", "ldconfig", "watch"),
        ("# It fails\n\n### Resolution\nThe headers were not there.\n### Issue\nCL/cl.h: No such file\n".into(), "loader-missing", "what you found", "Install"),
        ("OpenCL program build log: -D a=1\n26:7:6: error: bad operand\n".into(), "program-build-fails", "bad operand", "build command"),
        ("# clFinish(): CL_OUT_OF_RESOURCES on my phone #4550\n\nHelp.\n".into(), "program-call-fails", "CL_OUT_OF_RESOURCES", "phone"),
        ("On macOS:\n[opencl_init] could not find opencl runtime library '/System/Library/OpenCL'\n".into(), "loader-missing", "part of the system", "development"),
        ("liba.so: undefined reference to `clFlush@OPENCL_1.0'\n".into(), "loader-outdated", "clFlush", "not linked"),
        ("**Error CL_OUT_OF_RESOURCES when calling clFinish**\n".into(), "program-call-fails", "`Error CL_OUT", "**Error"),
        ("The clinfo command returns error -1001.".into(), "no-platforms", "Install", "watch"),
        (format!("# It crashes\n\nMemory access fault by GPU node-1\n\n$ clinfo -l\n{LIST}"), "driver-crashed", "touched memory", "Thanks"),
        ("# It can't find my GPU\n\nOpenGL renderer string: Mesa Intel(R) UHD Graphics\n".into(), "report-incomplete", "run `clreport`", "watch"),
        ("OpenCL is greyed out in 2.6.2. It works fine with 2.6.1.".into(), "report-incomplete", "a version that works", "likely"),
        ("# OpenCL crashes\n\nIt has loaded OpenCL.dll and OpenCLOn12.dll by then.".into(), "report-incomplete", "watch", "Compatibility Pack"),
        ("# OpenCL crashes\n\nThe platform is OpenCLOn12 here.".into(), "report-incomplete", "Compatibility Pack", "--deep"),
        ("* Hash-Mode 7100 (macOS v10.8+)\nclGetPlatformIDs(): CL_PLATFORM_NOT_FOUND_KHR\n".into(), "no-platforms", "Install", "macOS"),
        ("# Crash at startup on Windows with OpenCL\n".into(), "report-incomplete", "Compatibility Pack", "--deep"),
        ("On macOS:\nOpenCL self-check mismatch.\n".into(), "report-incomplete", "update macOS", "another release"),
        ("# OpenCL is not working\n\nThe processor runs it, though slowly.\n".into(), "report-incomplete", "watch", "--speed"),
        ("# Freeze after clinfo\n".into(), "report-incomplete", "survives", "watch"),
        ("I get an error when compiling with OpenCL, see the picture.".into(), "report-incomplete", "build command", "watch"),
        ("# It crashes after updating to Radeon 24.1.1\n".into(), "report-incomplete", "that release is the likely", "Thanks"),
        ("# Fails with the AMD drivers of May\n".into(), "report-incomplete", "watch", "likely"),
        ("# I need sudo to run clinfo\n".into(), "report-incomplete", "lacks a right", "Thanks"),
        ("E run.cc:5] Program build log: (19:0) : error : function: 'write_imageh' hasn't the corresponding declaration\n".into(), "program-build-fails", "half precision", "run.cc"),
        ("The compilation of OpenCL programs ends with the error that CL/cl_new.h is missing.".into(), "report-incomplete", "Thanks", "kernels"),
        ("OpenCL error -52 in clEnqueueNDRangeKernel\n".into(), "program-call-fails", "earlier failure", "never set"),
        ("# OpenCL self test fails\n".into(), "report-incomplete", "watch", "Wrong output"),
        ("# OpenCL fails\n\ninternal compiler error, abnormal program termination\n".into(), "report-incomplete", "Update the GPU's driver", "Thanks"),
        ("I installed OpenCL with apt.\nclGetPlatformIDs failed: -1001\n".into(), "no-platforms", "is missing", "that you installed"),
        ("# The rig freezes with OpenCL\n".into(), "report-incomplete", "run `clreport`", "Ctrl-C"),
        ("CVMS_ERROR_COMPILER_FAILURE: CVMS compiler has crashed or hung building an element.\n".into(), "program-build-fails", "compiler itself", "watch"),
        ("/usr/bin/ld: cannot find -l-lOpenCL\ncollect2: error: ld returned 1 exit status\n".into(), "report-incomplete", "build command", "Install"),
        ("I built it with OpenCL. It only uses the CPU and is very slow.".into(), "report-incomplete", "why any device is missing", "--speed"),
        ("# Cannot install the OpenCL driver\n".into(), "report-incomplete", "which OpenCL drivers are installed", "build command"),
        ("On my GPU:\nWARNING: Reverting to threads: FP64 required but not supported\nIt fails.\n".into(), "report-incomplete", "single precision", "Thanks"),
        ("On a Radeon:\nBuilding DAG for epoch 400\nERROR: out of memory\n".into(), "report-incomplete", "smaller DAG", "smaller input"),
        (format!("My Radeon RX 7800 under WSL2:\n$ clinfo\n{NO_PLATFORMS}"), "wsl-no-gpu", "only some recent Radeons", "NVIDIA"),
        ("No OpenCL device found which would match provided configuration:\n  GTX 970: invalid vendor type\n".into(), "no-devices", "turns it down", "Either"),
        ("# ROCm 6.1 does not find my Vega 56 on Ubuntu\n\nVGA: Ellesmere [Radeon RX 580]\n".into(), "report-incomplete", "run `clreport`", "before Vega"),
        ("dlerror: libtinfo.so.5: cannot open shared object file\nA symlink fixed the issue for me.\n".into(), "driver-dependency-missing", "what you found", "Install"),
        (format!("My Intel GPU is not listed, as clinfo only lists these:\n\n{}", fixture("samples/four-cpu-drivers.txt")), "no-driver", "Intel's own driver", "works elsewhere"),
        (format!("# CL_OUT_OF_RESOURCES\n\n$ clinfo -l\n{LIST}"), "program-call-fails", "many reasons", "does not show"),
        (format!("$ clinfo -l\n{LIST}$ ./sim\nclGetDeviceIDs (-1)\n"), "program-without-opencl", "platform `Clover`", "Install"),
        (format!("$ clinfo -l\n{LIST}$ ./sim\nlibOpenCL.so: cannot open shared object file\n"), "program-without-opencl", "development package", "watch"),
    ]
}

pub fn reports() -> Vec<Report> {
    cases().iter().flat_map(|(text, ..)| read(text)).collect()
}

#[test]
fn each_kind_of_post_gets_a_reply_that_fits_it() {
    let mut wrong = Vec::new();
    for (text, id, says, never_says) in cases() {
        let (found, reply) = (findings(&read(&text)[0]), reply(&text));
        let leads_with_it = reply.lines().next().is_some_and(|first| first.ends_with(&format!("<!-- {id} -->")));
        let has_no_clutter = ["post.txt", "0 devices", "makers", never_says].iter().all(|words| !reply.contains(words));
        let has_one_step = reply.matches("**Next step:**").count() == 1;
        if found[0].id != id || !leads_with_it || !reply.contains(says) || !has_no_clutter || !has_one_step {
            wrong.push(format!("{text}\n--->\n{reply}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n=====\n"));
}

#[test]
fn a_driver_that_another_run_lists_is_not_called_missing() {
    let post = format!("$ clinfo\n{NO_PLATFORMS}$ OCL_ICD_VENDORS=/etc/OpenCL/vendors clinfo -l\n{LIST}");
    let first = findings(&read(&post)[0]).remove(0);
    assert!(first.evidence.contains("Your other run") && !first.fix.contains("Install"), "{first:?}");
    assert!(!first.evidence.contains("works"), "a listing does not show that: {first:?}");
}

#[test]
fn a_reply_says_when_it_answers_a_later_comment() {
    let opening = "# No GPU\n\nann commented on May 1\n\nThe program does not see my card at all.\n\n";
    let is_about_comment = |rest: &str| reply(&format!("{opening}{rest}")).contains("a later comment");
    assert!(is_about_comment(&format!("bob commented on May 2\n\n{CLASH}")));
    assert!(is_about_comment(&format!("bob commented on May 2\n\n$ clinfo\n{NO_PLATFORMS}")));
    assert!(!is_about_comment(&format!("{CLASH}\nbob commented on May 2\n\nThat is what I get too.\n")));
    assert!(!is_about_comment(&format!("Same problem with the newest release:\n\n{CLASH}")));

    let healthy = fixture("samples/nvidia-h100.txt");
    let thread = format!("ann commented on May 1\n\n{healthy}\nbob commented on May 2\n\n$ clinfo\n{NO_PLATFORMS}");
    assert!(reply(&thread).contains("a later comment"));
}

#[test]
fn a_comment_on_the_openers_error_is_no_second_case() {
    let opening = "ann commented on May 1\n\nIt stops for me.\nclFinish failed: -5\n\nbob commented on May 2\n\n";
    let reports = |comment: &str| read(&format!("{opening}{comment}\n")).len();
    assert_eq!(reports("There is an error in `clGetPlatformIDs failed: -1001`. Did it work before?"), 1);
    assert_eq!(reports("Error `-5` means `CL_OUT_OF_RESOURCES`."), 1);
    assert_eq!(reports("I get `clGetPlatformIDs failed: -1001` on a laptop."), 2);
}

#[test]
fn an_archive_s_heading_parts_one_writer_s_error_from_another_s_report() {
    for heading in [
        "## Comment 2",
        "### Reply by bob",
        "> Username: bob",
        "**Author:** bob",
        "From bob at example.org  Thu Aug  7 13:17:21 2025",
    ] {
        let reports = read(&format!("$ clinfo -l\n{LIST}\n{heading}\n\nclFinish failed: -5\n"));
        assert!(reports.len() == 2 && reports[0].program.is_none(), "{heading}");
    }
    let with_commit = format!("$ clinfo -l\n{LIST}\nAuthor: Ann <ann@example.org>\n\nclFinish failed: -5\n");
    assert_eq!(read(&with_commit).len(), 1);
}

#[test]
fn a_gpu_that_is_named_beside_two_machines_is_given_to_neither() {
    let listing = |device: &str| {
        format!("$ clinfo -l\nPlatform #0: rusticl\n `-- Device #0: {device}\n\nclFinish failed: -5\n\n")
    };
    let named = |devices: [&str; 2]| {
        let reports = read(&format!("One has a GeForce GTX 1080.\n\n{}", devices.map(listing).concat()));
        reports[0].source.post.clone().unwrap_or_default().gpus
    };
    assert_eq!(named(["llvmpipe", "llvmpipe"]).len(), 1);
    assert_eq!(named(["llvmpipe", "softpipe"]), []);
}

#[test]
fn a_failed_build_is_not_put_on_all_of_several_devices() {
    let reply = reply(&format!("$ clinfo -l\n{LIST} `-- Device #1: NVIDIA T400\n\nclBuildProgram failed: -11\n"));
    assert!(reply.contains("do not compile on at least one device"), "{reply}");
}

#[test]
fn a_line_that_a_comment_repeats_from_a_log_is_no_second_report() {
    let repeated = OLD_DARKTABLE.lines().nth(1).unwrap();
    let reports = read(&format!("{OLD_DARKTABLE}\nbob commented on May 2\n\nThis one:\n{repeated}\n"));
    assert!(reports.len() == 1 && !reports[0].source.incomplete, "{reports:?}");
}

#[test]
fn one_program_that_does_not_build_condemns_no_device_that_built_another() {
    let failure = |earlier: &str| {
        let log = format!(
            "[opencl_init] found 1 device\n[opencl_init] device 0: Small\n{earlier}\
             [opencl_build_program] could not build program: -30\n[opencl_init] failed to compile program `a.cl'!\n\
             [opencl_init] FINALLY: opencl is NOT AVAILABLE on this system.\n"
        );
        let report = read(&log).remove(0);
        let probe = report.platforms[0].devices[0].probe.clone();
        (probe.and_then(|probe| probe.failure).map(|failure| failure.error), findings(&report)[0].id)
    };
    assert_eq!(failure(""), (Some(Failure::Error(ErrorCode::CL_INVALID_VALUE)), "device-cannot-compile"));
    assert_eq!(failure("[opencl_build_program] successfully built program\n"), (None, "program-build-fails"));
}

#[test]
fn platforms_differ_in_their_versions_though_a_paste_ends_before_their_devices() {
    let cut = |version: &str| {
        let platform = |name| format!("  Platform Name    {name}\n  Platform Version    OpenCL 3.0 {version}\n\n");
        read(&format!("Number of platforms    2\n{}{}", platform("First"), platform("Second"))).remove(0)
    };
    let comparison = compare(&[cut("A"), cut("B")]);
    let differing: Vec<_> = comparison.rows().filter(|row| row.differs).map(|row| row.label.as_str()).collect();
    assert!(differing.contains(&"First") && differing.contains(&"Second"), "{differing:?}");
}

#[test]
fn only_a_reply_thanks_the_writer() {
    let post = "The program crashes with OpenCL.";
    assert!(reply(post).starts_with("Thanks for the report."));
    assert_eq!(findings(&read(post)[0])[0].evidence, "The post's words point to no cause that clreport knows.");
}

#[test]
fn neither_a_finding_nor_a_comparison_repeats_the_name_in_a_posts_home_folder() {
    let posts = [
        "OpenCL error at /home/quillon/src/helpers.cpp, line 18, error CL_PLATFORM_NOT_FOUND_KHR\n",
        "C:\\Users\\quillon\\run.cpp:7: clCreateBuffer failed with CL_INVALID_BUFFER_SIZE\n",
        "clBuildProgram failed\n/Users/quillon/a.cl:1:9: error: use of undeclared identifier 'x'\n",
        "/g/g91/quillon/run.py:7: clFinish failed with CL_OUT_OF_RESOURCES\n",
        "/home/physics/quillon/run.py:7: clFinish failed with CL_OUT_OF_RESOURCES\n",
    ];
    for post in posts {
        let reports = [read(LIST).remove(0), read(post).remove(0)];
        let comparison = export::markdown(&compare(&reports), &export::Options::default());
        let said = format!("{:?} {comparison} {}", findings(&reports[1]), reports[1].to_json());
        assert!((said.contains("<user>") || said.contains("<folder>")) && !said.contains("quillon"), "{said}");
    }
}

/// hashcat 4 says which platform has no device, skips it and goes on.
const HASHCAT_SKIPS_MESA: &str = "hashcat (v4.0.1) starting...\n\nclGetDeviceIDs(): CL_DEVICE_NOT_FOUND\n\n\
    OpenCL Platform #1: NVIDIA Corporation\n* Device #1: GeForce GTX 960, 1024/4096 MB allocatable, 8MCU\n\n\
    OpenCL Platform #2: Mesa, skipped or no OpenCL compatible devices found.\n";

#[test]
fn a_platform_that_hashcat_skips_is_no_error() {
    let found = findings(&read(HASHCAT_SKIPS_MESA)[0]);
    assert!(found.iter().all(|finding| finding.severity == Severity::Note), "{found:?}");
}

#[test]
fn a_platform_is_not_called_absent_beside_one_without_a_name() {
    let said = |other: &str| {
        let reports = [read(LIST).remove(0), read(other).remove(0)];
        export::markdown(&compare(&reports), &export::Options::default())
    };
    assert!(!said(HASHCAT_SKIPS_MESA).contains("the platform Clover"));
    assert!(
        said("Platform #0: NVIDIA CUDA\n `-- Device #0: NVIDIA GeForce RTX 3060\n").contains("the platform Clover")
    );
}

#[test]
fn no_note_denies_the_cause_that_a_quoted_error_shows() {
    let found = findings(&read("clEnqueueNDRangeKernel failed with CL_INVALID_WORK_GROUP_SIZE\n")[0]);
    assert_eq!(found[0].id, "program-call-fails");
    assert!(found.iter().all(|finding| !finding.evidence.contains("no cause")), "{found:?}");
}

#[test]
fn two_reports_that_fail_alike_are_not_just_called_equal() {
    let reports = [NO_PLATFORMS, NO_PLATFORMS].map(|text| read(text).remove(0));
    let text = export::text(&compare(&reports), &export::Options::default(), 200);
    for words in ["a shows no device", "Errors in both: no-platforms", "No differences"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn errors_are_named_even_where_they_cannot_be_compared() {
    let reports = [NO_PLATFORMS, CLASH].map(|text| read(text).remove(0));
    let text = export::text(&compare(&reports), &export::Options::default(), 200);
    assert!(text.contains("no-platforms") && text.contains("drivers-clash"), "{text}");
}

#[test]
fn the_baselines_errors_are_named_beside_a_report_of_another_format() {
    let with_error = format!("{}$ ./sim\nclFinish(): CL_OUT_OF_RESOURCES\n", fixture("samples/nvidia-h100.txt"));
    let reports = [&with_error, LIST].map(|text| read(text).remove(0));
    let text = export::text(&compare(&reports), &export::Options::default(), 200);
    assert!(text.contains("which the other report may not show: program-call-fails"), "{text}");
}

#[test]
fn a_row_that_only_one_report_has_is_not_counted_as_equal() {
    let whole = fixture("samples/nvidia-h100.txt");
    let reports = [&whole, whole.split("  Max clock").next().unwrap()].map(|text| read(text).remove(0));
    let text = export::text(&compare(&reports), &export::Options::default(), 200);
    assert!(text.contains("Not compared, as only one report has them"), "{text}");
}

#[test]
fn a_driver_is_not_called_absent_from_a_list_of_platforms_that_is_cut_off() {
    let whole = fixture("samples/four-cpu-drivers.txt");
    let first_platform = whole.split_inclusive("\n\n").next().unwrap();
    let reply = reply(&format!("My RTX 3060 is not detected.\n\n{first_platform}"));
    assert!(!reply.contains("no platform from"), "{reply}");
}

#[test]
fn the_empty_list_that_nvidia_refuses_to_clinfo_is_no_fault() {
    let ids = |platform: &str| {
        let paste = fixture("samples/nvidia-h100.txt").replace("NVIDIA CUDA", platform);
        let mut report = read(&paste).remove(0);
        let refusal = Failure::Error(ErrorCode::CL_INVALID_VALUE);
        report.platforms[0].devices[0].properties.remove(Key::CL_DEVICE_ILS_WITH_VERSION);
        report.platforms[0].devices[0].errors.insert(Key::CL_DEVICE_ILS_WITH_VERSION, refusal);
        Vec::from_iter(findings(&report).into_iter().map(|finding| finding.id))
    };
    assert!(!ids("NVIDIA CUDA").contains(&"core-query-fails"));
    assert!(ids("Portable Computing Language").contains(&"core-query-fails"));
}

#[test]
fn a_title_with_an_error_is_no_case_of_its_own() {
    for head in [
        "clBuildProgram failed #9\n\nann commented on May 1",
        "Hanging on clCreateContext(): CL_DEVICE_NOT_AVAILABLE\n\nann commented on May 1",
        "title:\tError CL_OUT_OF_RESOURCES\nauthor:\tann\n--",
    ] {
        let reports = read(&format!("{head}\nclFinish failed: -4\n"));
        assert_eq!(reports.len(), 1, "{head}");
    }
}

#[test]
fn posts_with_other_errors_differ_and_are_not_called_cut_off() {
    let reports = [CLASH, "No OpenCL platforms found\n"].map(|text| read(text).remove(0));
    let comparison = compare(&reports);
    assert!(comparison.differences() > 0);
    let sentences = comparison.layout.sentences(comparison.layout.pairs()[0]);
    assert_eq!(sentences[0].text, "a holds no report of devices.");
}

#[test]
fn hashcats_devices_are_read_with_markdowns_signs_before_them() {
    let run = fixture("posts/hashcat-run-banner-unread.txt");
    let devices = |text: &str| read(text)[0].devices().map(|at| at.name().to_owned()).collect::<Vec<_>>();
    assert!(!devices(&run).is_empty());
    assert_eq!(devices(&run.replace("* Device", "- Device").replace("OpenCL API", "# OpenCL API")), devices(&run));
}

#[test]
fn a_text_without_opencl_is_no_question() {
    assert!(import::read_post("The window stays black on my laptop.\n").is_err());
    assert!(import::read_post("Vulkan does not find my GPU.\n").is_err());
}

#[test]
fn a_message_joins_a_report_only_within_one_post() {
    let healthy = fixture("samples/nvidia-h100.txt");
    let headings = [
        "bob commented on May 1",
        "bob commented 3 days ago",
        "on Jan 3, 2024",
        "2 Likes\n\nbob\nMar 2024",
        "bob March 3, 2024, 4:12pm 2",
        "author:\tbob",
        "Same here, on my laptop:",
        "### Kommentar 4: bob (2024-05-01T10:00:00Z)",
        "On another computer it stops:",
    ];
    for heading in headings {
        let reports = read(&format!("{healthy}\n{heading}\n\n{CLASH}"));
        assert_eq!(reports.len(), 2, "{heading}");
        assert_eq!(reports[0], read(&healthy)[0]);
        assert_eq!(findings(&reports[1])[0].id, "drivers-clash");

        let reports = read(&format!("{CLASH}\n{heading}\n\n{healthy}"));
        assert_eq!((&reports[0].source.format, &reports[1]), (&SourceFormat::Messages, &read(&healthy)[0]));
    }
    assert_eq!(read(&format!("{healthy}\nOn my laptop it stops here:\n\n{CLASH}")).len(), 2);
    assert_eq!(read(&format!("{CLASH}\nbob commented on May 1\n\n> {CLASH}\nUpdate Mesa.\n")).len(), 1);
}

#[test]
fn an_answer_that_repeats_an_error_is_no_second_case() {
    let error = "ERROR: clGetPlatformIDs(-1001)";
    assert_eq!(read(&format!("{error}\n\nbob commented on May 1\n\n> {error}\n\nUpdate it.\n")).len(), 1);
    assert_eq!(read(&format!("{error}\n\nbob commented on May 1\n\n{error}\n")).len(), 2);
    let error = "kfd: PCI rejects atomics";
    assert_eq!(read(&format!("{error}\n\nbob commented on May 1\n\n{error}\nYour card needs them.\n")).len(), 1);
}

#[test]
fn a_warning_of_an_error_is_not_that_error() {
    for lead in ["", "* Device #1: WARNING! "] {
        let text = format!("# OpenCL is slow\n\n{lead}This may cause \"CL_OUT_OF_RESOURCES\" or related errors.\n");
        assert!(read(&text)[0].program.is_none(), "{text}");
    }
}

#[test]
fn a_call_that_a_post_quotes_is_never_called_routine() {
    let reports = ["clCreateCommandQueue failed: -35\n", CLASH].map(|text| read(text).remove(0));
    let comparison = compare(&reports);
    assert!(comparison.rows().any(|row| row.label == "clCreateCommandQueue"));
}

#[test]
fn hashcats_list_is_cut_off_where_it_ends_inside_a_heading() {
    let platform = "hashcat (v4.0.0) starting...\n\nOpenCL Info:\n\nPlatform ID #1\n  Vendor  : Mesa\n  Name    : Clover\n  \
                    Version : OpenCL 1.1\n\n";
    assert!(!read(platform)[0].source.incomplete);
    assert!(read(&format!("{platform}  Device"))[0].source.incomplete);
}

#[test]
fn posts_that_quote_different_calls_differ() {
    let reports = ["clFinish failed: -5\n", "clCreateContext failed: -6\n"].map(|text| read(text).remove(0));
    assert_eq!(compare(&reports).differences(), 1);
}

#[test]
fn a_comment_says_what_a_thread_is_about_and_nothing_of_its_opener() {
    let reply = reply("# It closes\n\nI see nothing.\n\nbob commented on May 1\n\nMy Snap does not find OpenCL.\n");
    assert!(reply.contains("run `clreport`") && !reply.contains("Snap"), "{reply}");
}

#[test]
fn a_few_lines_of_amds_clinfo_are_read() {
    let lines = "Device Type:\tCL_DEVICE_TYPE_GPU\nVendor ID:\t1002h\nBoard name:\tRadeon VII\nName:\tgfx906\n\
                 Vendor:\tAdvanced Micro Devices, Inc.\nDriver version:\t3212.0\nProfile:\tFULL_PROFILE\n";
    assert_eq!(read(lines)[0].devices().map(|at| at.name()).collect::<Vec<_>>(), ["gfx906"]);
}

#[test]
fn a_post_that_complains_of_a_crash_is_not_said_to_have_no_errors() {
    let reports = [format!("# It crashes\n\n$ clinfo -l\n{LIST}"), CLASH.into()].map(|text| read(&text).remove(0));
    let comparison = compare(&reports);
    let errors = comparison.rows().find(|row| row.label == "Errors").unwrap();
    assert_eq!(errors.cells[0].words(), "not recorded");
}

#[test]
fn somebody_elses_error_does_not_join_a_report_of_a_machine_that_works() {
    for answer in ["It works for me:", "Please check what you get from clinfo. Mine says:"] {
        let reports = read(&format!("> No OpenCL platforms found\n\n{answer}\n\n$ clinfo -l\n{LIST}"));
        let [errors, listing] = &reports[..] else { panic!("{reports:?}") };
        assert_eq!((findings(errors)[0].id, listing), ("no-platforms", &read(LIST)[0]));
    }
}

#[test]
fn a_quoted_mail_or_title_is_no_second_case() {
    let heading = "bob commented on May 1\n\nTry as root.\n\nOn May 1, 2024, Ann wrote:\n\n";
    assert_eq!(read(&format!("{CLASH}\n{heading}{CLASH}\n")).len(), 1);
    assert_eq!(read(&format!("{CLASH}\n{heading}> {CLASH}\n\nNo OpenCL platforms found\n")).len(), 2);
    let title = "bob commented on May 1\n\nThe title is just \"No OpenCL platforms found\"\n";
    assert_eq!(read(&format!("{CLASH}\n{title}")).len(), 1);
}

#[test]
fn a_denied_system_a_logs_warning_and_a_drivers_own_header_are_no_clues() {
    let reply_to_log = reply("# OpenCL on Arm (not Apple Silicon)\n\n0.01 [init] no SSE2, some functions are slower\n");
    assert!(!reply_to_log.contains("macOS") && !reply_to_log.contains("--speed"), "{reply_to_log}");
    let of_header =
        |name| reply(&format!("OpenCL does not build\n\nfatal error: CL/{name}: No such file or directory\n"));
    assert!(
        of_header("cl_ext.h").contains("opencl-headers") && !of_header("cl_exp_tensor.h").contains("opencl-headers")
    );
}

#[test]
fn several_runs_in_one_post_get_one_answer() {
    let reports = read(&format!("$ clinfo -l\n{LIST}$ clinfo\n{NO_PLATFORMS}$ sudo clinfo\n{NO_PLATFORMS}"));
    let summaries =
        Summary::worth_answering(reports.iter().map(|report| Summary::new("post.txt", report, &[])).collect());
    let reply = summaries_as_markdown(&summaries, None);
    assert!(
        reports.len() == 3 && reply.starts_with("OpenCL lists no platform") && !reply.contains("Report 2"),
        "{reply}"
    );
}

#[test]
fn a_title_or_a_reaction_is_no_part_of_a_report() {
    for report in [fixture("samples/four-cpu-drivers.list.txt"), fixture("samples/nvidia-h100.txt")] {
        for (above, below) in [("Error: it stops (again) #412\n", "👍 1\n"), ("Fails with an error\n", "👍\n2\n")] {
            assert_eq!(read(&format!("{above}{report}{below}")), read(&report), "{above}");
        }
    }
}

#[test]
fn a_message_that_is_denied_searched_for_or_in_source_code_is_no_evidence() {
    let texts = [
        fixture("posts/denied-message-taken-as-evidence.txt"),
        "$ dmesg | grep 'PCI rejects atomics'\n".into(),
        "if (error == CL_DEVICE_NOT_FOUND) {\n  printf(\"No OpenCL devices found\");\n".into(),
        "main.cpp:12:3: error: expected ';'\n".into(),
    ];
    for text in texts {
        let reports = read(&format!("{text}\nOn OpenCL.\n"));
        assert!(reports[0].output.is_empty() && reports[0].program.is_none(), "{text}");
    }
}

#[test]
fn a_mails_subject_is_no_evidence_in_the_replies_that_repeat_it() {
    let mail =
        |body: &str| format!("From ann  Thu Aug 28 13:17:21 2025\nSubject: CL/cl.hpp file not found\n\n{body}\n\n");
    let thread = mail("a.cpp:3:10: fatal error: 'CL/cl.hpp' file not found") + &mail("Thank you, it builds now.");
    assert_eq!(read(&thread).len(), 1);
    assert!(!reply(&thread).contains("Subject"), "{}", reply(&thread));
}

#[test]
fn a_commenters_working_gpu_is_not_given_to_the_opener() {
    let thread = format!("# No GPU in clinfo\n\nI see nothing.\n\nbob commented on May 1\n\n$ clinfo -l\n{LIST}");
    assert!(reply(&thread).contains("about a later comment"), "{}", reply(&thread));
}

#[test]
fn each_known_message_has_a_near_miss_that_it_does_not_fit() {
    let near_misses = fixture("posts/near-misses.tsv");
    for known in KNOWN_MESSAGES {
        let line = near_misses.lines().find_map(|row| row.strip_prefix(&format!("{}\t", known.pattern)));
        assert_ne!(meaning_of(line.expect(known.pattern)), Some(known.meaning), "{}", known.pattern);
    }
}

#[test]
fn a_paste_is_whole_without_its_last_line_break() {
    let one_device = fixture("posts/one-device-clinfo-called-cut-off.txt");
    let full = fixture("samples/nvidia-h100.txt");
    let without_loader = full.split("\nICD loader properties").next().unwrap().to_owned();
    let others = ["samples/four-cpu-drivers.list.txt", "samples/nvidia-h100.raw.txt", "import/nvidia-h100.amd.txt"];
    for text in [one_device, full, without_loader].into_iter().chain(others.map(fixture)) {
        let text = text.trim_end_matches(['$', '\n', ' ']);
        let whole = read(&format!("{text}\n"));
        assert!(!whole[0].source.incomplete, "{:?}", text.lines().last());
        let mut selected = read(text);
        for platform in &mut selected[0].platforms {
            platform.open_end = None;
            platform.devices.iter_mut().for_each(|device| device.open_end = None);
        }
        assert!(selected == whole, "{:?}", text.lines().last());
    }
}

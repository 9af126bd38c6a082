//! What a sentence mentions that bears on a cause: an update, a driver, a workaround, or a place where it works.

use super::words::{NEGATIONS, Words};
use crate::report::Contrast;
use crate::report::Remark::{self, *};

#[rustfmt::skip]
const ANYWHERE: &[(Remark, &[&str])] = &[
    (BuiltWithoutOpencl, &[
        "not compiled for opencl", "not compiled with opencl", "not built with opencl", "was compiled without opencl",
        "was built without opencl", "opencl support not compiled", "not enabled in this build",
    ]),
    (OutOfMemory, &[
        "out of memory", "not enough memory", "insufficient memory", "not enough allocatable", "not enough device memory",
        "not enough gpu memory",
    ]),
    (NvidiaEntry, &["nvidia icd"]),
    (BuildsDag, &["building dag", "dag building", "generating dag", "dag generation"]),
    (LacksDoubles, &["fp64 required but not supported"]),
    (MesaPackage, &["mesa libopencl", "mesa opencl", "opencl mesa"]),
    (AfterDriverUpdate, &[
        "after driver up", "after a driver up", "after the driver up", "after updating the driver", "after updating driver",
        "after updating my driver", "after updating nvidia", "after updating amd", "after upgrading the driver",
        "after upgrading nvidia", "since the driver up", "since driver up", "with the new driver", "with new driver",
        "with the previous driver", "after updating radeon", "after updating adrenalin",
        "after updating mesa", "after updating rocm", "after upgrading mesa", "after upgrading rocm",
        "reversing the driver", "reverting the driver", "rolling back the driver",
        "rolled back the driver", "downgrading the driver", "with the old driver", "working with driver version",
        "works with driver version", "worked with driver", "works with the older driver",
    ]),
    (SelfTestFails, &["kernel self test fail", "opencl self check mismatch"]),
    (AboutCompiling, &["not compile", "compiler error", "compile error", "compilation error", "compilation fail"]),
    (DllMissing, &["can not find dependent libraries", "winerror 126"]),
    (LibraryDoesNotLoad, &["error while loading shared libraries"]),
    (LlvmError, &["llvm error "]),
    (InternalCompilerError, &["internal compiler error"]),
    (ChipUnsupported, &["unknown device name"]),
    (StubLibrary, &["from stub libopencl"]),
    (WhileCompiling, &[
        "compiling opencl", "compiling kernel", "compiling the kernel", "kernel compilation", "on clbuildprogram",
        "in clbuildprogram",
    ]),
    (PtxTooNew, &["fatal unsupported version", "unsupported ptx version"]),
    (OpencvWantsIntel, &["tested with intel gpus only"]),
    (WantsAmd, &["no amd opencl", "no amd platform"]),
    (AsRoot, &["root is member of", "sudo clinfo"]),
    (InForkedChild, &["multiprocessing", "after fork", "forked process", "os fork"]),
    (AboutOpencl2, &["clcreatecommandqueuewithproperties", "clsvmalloc", "clcreatesamplerwithproperties"]),
    (WithDeviceFiles, &["distrobox", "toolbox", "privileged", "device dev dri", "device dev kfd", "dev dri dev dri"]),
    (OnBasicDisplayAdapter, &["microsoft basic display"]),
    (OnMachineWithoutOpencl, &[
        "non opencl machine", "machine that does not have opencl", "machine without opencl", "machines without opencl",
        "system without opencl", "systems without opencl", "computer without opencl", "computers without opencl",
    ]),
    (OnGpuWithoutOpencl, &["hd graphics 2000 ", "hd graphics 3000 ", "intel hd 2000 ", "intel hd 3000 ", "mali 400", "mali 450"]),
    (OnFirstRun, &["first iteration", "first run", "first time", "first call", "first launch", "first execution"]),
    (PythonError, &[
        "attributeerror ", "typeerror ", "nameerror ", "unboundlocalerror ", "syntaxerror ", "modulenotfounderror ",
        "keyerror ", "importerror no module",
    ]),
    (NoDriverRegistered, &[
        "opencl vendors no such file", "opencl vendors is empty", "opencl vendors does not exist", "no etc opencl vendors",
        "opencl vendors directory is empty", "opencl vendors folder is empty",
    ]),
    (AfterUpdate, &[
        "after updat", "after upgrad", "after the update", "after an update", "after a system up", "since the update",
        "since updat", "since upgrad", "driver update", "driver upgrade", "kernel update", "kernel upgrade",
    ]),
    (AfterWindowsUpdate, &[
        "windows update", "windows 10 update", "windows 11 update", "updated windows", "updating windows",
        "creators update", "upgrade to windows", "upgrading to windows", "upgraded to windows",
    ]),
    (AfterSuspend, &["after suspend", "from suspend", "suspend resume", "hibernat", "after sleep", "from sleep", "after resum"]),
    (AtStart, &["startup", "start up", "on start", "at start", "on launch", "at launch", "to launch ", "and launch", "upon launch", "not launch", "not start", "app starts"]),
    (DisplayResets, &[
        "driver crashed and", "stopped responding and has", "display driver stopped", "tdr ", "gpu hang", "gpu reset",
        "ring gfx timeout", "launch timed out", "launch timeout", "screen blacks", "screen goes black",
    ]),
    (MachineFreezes, &[
        "rig freez", "system freez", "computer freez", "pc freez", "system hang", "system crash", "computer crash", "bsod",
        "blue screen", "kernel panic", "hard reset", "whole system", "entire system", "hard lock",
    ]),
    (ClinfoCrashes, &["clinfo segfault", "clinfo crash", "clinfo hang", "clinfo segmentation", "clinfo results in a seg"]),
    (OnProcessor, &["cpu device", "using device intel r core", "using opencl device intel r core"]),
    (OnRaspberryPi, &["raspberry", "raspbian", "rpi "]),
    (AboutLocale, &["lc numeric", "decimal separat", "decimal comma"]),
    (AboutTargetVersion, &["cl target opencl version is not defined"]),
    (AboutWarning, &["this warning", "the warning", "these warnings"]),
    (OnHostedRunner, &["github actions", "github workflow", "github test workflow", "travis", "appveyor", "circleci"]),
    (OnLinux68, &["kernel 6 8 ", "linux 6 8 ", "6 8 kernel"]),
    (InAndroidShell, &["can not link executable", "adb shell", "data local tmp"]),
    (Beignet, &["beignet"]),
    (Bumblebee, &["optirun", "bumblebee", "primusrun"]),
    (Clover, &["clover", "libmesaopencl", "opencl 1 1 mesa"]),
    (CompatibilityPack, &["compatibility pack"]),
    (Nouveau, &["driver in use nouveau", "using nouveau", "nouveau driver"]),
    (RecentRocm, &["rocm 4 ", "rocm 5 ", "rocm 6 ", "rocm 7 "]),
    (Rusticl, &["rusticl"]),
    (RusticlVariable, &["rusticl enable"]),
    (IntelAddressSpaceVariable, &["overridegpuaddressspace"]),
    (AndroidManifest, &["uses native library"]),
];

/// These count only in a clause that does not deny them.
#[rustfmt::skip]
const WHEN_AFFIRMED: &[(Remark, &[&str])] = &[
    (DriverInstalled, &[
        "drivers are up to date", "driver is up to date", "driver is installed", "drivers are installed",
        "drivers installed", "driver installed", "latest driver", "latest nvidia", "latest amd",
        "reinstalled the driver", "reinstalled driver", "apt install intel opencl", "apt install rocm opencl",
        "apt install nvidia opencl", "amdgpu install usecase", "cat etc opencl vendors", "installed the driver",
        "installed the appropriate", "installed all", "installed the nvidia", "installed nvidia",
        "installed the latest", "installed rocm", "installed amdgpu", "installed the amd", "installed the intel",
        "installed intel", "installed cuda", "cuda installed",
        "cuda version", "opt rocm opencl", "icd package installed", "icd installed", "icd is installed",
        "nvidia opencl icd", "intel opencl icd", "used to work", "worked before", "was working", "were working", "happens randomly", "happen randomly",
    ]),
    (CudaWorks, &[
        "cuda works", "cuda is working", "cuda running", "cuda runs", "cuda examples are running", "cuda samples work",
        "nvidia smi works", "nvidia smi shows",
    ]),
];

/// A sentence with one phrase of each list, and with none of the others.
struct Combination {
    remark: Remark,
    all_of: &'static [&'static [&'static str]],
    none_of: &'static [&'static str],
}

const fn when(remark: Remark, all_of: &'static [&[&str]], none_of: &'static [&str]) -> Combination {
    Combination { remark, all_of, none_of }
}

const DOUBLES: &[&str] = &["double precision", "float64", "fp64", "doubles ", "double type", "type double"];
const A_SPACE: &[&str] = &["a space ", "spaces ", "contains space", "space character", "whitespace", "white space"];
const RENEWING: &[&str] = &["updat", "upgrad"];
/// These tie an event to the start of the trouble.
const SINCE: &[&str] =
    &["after ", "since ", "changed", "started", "began", "before i ", "broke", "ever since", "until i "];
/// These make an update an attempt to end the trouble.
const AS_A_CURE: &[&str] = &[
    "still",
    "even ",
    "if ",
    "tried",
    "try ",
    "same ",
    "no change",
    "not help",
    "not change",
    "nothing",
    "works",
    "fixed",
];
const GOING_BACK: &[&str] = &["rolling back", "rolled back", "downgrad", "revert", "going back to"];
#[rustfmt::skip]
const EARLIER_RELEASE: &[&str] = &[
    "previous version", "previous release", "older version", "older release", "earlier version", "earlier release",
    "old version",
];
const NUMBERED: &[&str] =
    &["platform index", "device index", "platform argument", "selected opencl device", "platform id "];

#[rustfmt::skip]
const COMBINED: &[Combination] = &[
    // A list of a program's modules names every driver's library.
    when(CompatibilityPack, &[&["openclon12", "clon12"]], &["dll", "not ", "no ", "if "]),
    when(PathWithSpace, &[&["path", "directory", "folder", "user name", "username"], A_SPACE], &["not the", "no spaces"]),
    when(PathWithSpace, &[&["spaces "], &["cause", "break"]], &["address spaces", "color spaces", "colour spaces"]),
    when(KernelSourceMissing, &[&["kernel file", "kernel source", "source files"], &["not found", "not open", "not find", "failed to open", "failed to load"]], &["make", "if "]),
    when(LibraryOfOtherArchitecture, &[&["libopencl"], &["wrong format", "wrong elf class", "incompatible with", "is incompatible", "skipping incompatible"]], &[]),
    when(OnJetson, &[&["jetson"], &["opencl"]], &["pocl"]),
    when(BuildFindsCudasLibrary, &[&["found opencl"], &["cuda v"]], &[]),
    when(AboutAllocationPercent, &[&["gpu single alloc percent", "gpu max alloc percent"], &["try setting", "error"]], &[]),
    when(LocalMemoryExceeded, &[&["local memory size", "local memory usage"], &["exceed"]], &["not exceed"]),
    when(ChipUnsupported, &[&["architecture gfx", "device gfx", "target gfx", "name gfx"], &["not supported", "unsupported", "unknown"]], &[]),
    when(AboutUnversionedName, &[&["ln s"], &["libopencl so 1 "], &["so 1 usr lib", "so 1 libopencl"]], &[]),
    when(AboutUnversionedName, &[&["libopencl so 1 "], &["and not libopencl", "instead of libopencl", "rather than libopencl"]], &[]),
    when(LacksDeviceFile, &[&["dev kfd", "dev dri"], &["wrong permission"]], &[]),
    when(AboutLocale, &[&["locale"], &["comma ", "decimal"]], &[]),
    when(AfterDriverUpdate, &[&["after installing"], &["latest"], &["driver"]], AS_A_CURE),
    when(AfterDriverUpdate, &[SINCE, RENEWING, &["driver", "adrenalin", "catalyst", "to radeon"]], AS_A_CURE),
    when(AboutUnversionedName, &[&["libopencl so 1"], &["unversioned", "without the 1"]], &[]),
    when(AboutUnversionedName, &[&["not have libopencl so ", "no libopencl so "]], &["so 1 "]),
    // Benchmarks say so too, as they skip a test.
    when(LacksDoubles, &[DOUBLES, &["not support", "unsupported", "no support", "lacks "]], &["skip", "tflops", "if ", "warning"]),
    when(OldSystemLibrary, &[&["version glibcxx", "version glibc ", "version cxxabi"], &["not found"]], &[]),
    when(IndexOutOfRange, &[NUMBERED, &["not exist", "out of range", "outside of range"]], &["if "]),
    when(DllLacksFunction, &[&["dll load failed"], &["procedure could not"]], &[]),
    when(DllMissing, &[&["dll load failed"], &["module could not"]], &[]),
    when(LacksDeviceFile, &[&["dev kfd", "dev dri"], &["not ", "no "], &["access", "exist"]], &["if "]),
    when(OlderReleaseWorks, &[EARLIER_RELEASE, &["works", "worked", "was fine", "was working"]], &["not ", "no ", "if ", "never"]),
    when(OlderReleaseWorks, &[GOING_BACK, &["works", "worked", "fixes", "fixed", "solves", "solved", "resolves"]], &["not ", "no ", "if ", "until "]),
];

/// Elsewhere these stand in lists of extensions, among harmless warnings, or in what was tried.
#[rustfmt::skip]
const COMBINED_IN_TITLE: &[Combination] = &[
    when(AsksForDriver, &[&["where is", "where can", "where to", "how to install", "how do i install"], &["driver", "install opencl"]], &[]),
    when(AboutDoubles, &[&["double", "float64", "fp64"]], &["double free"]),
    when(AfterDriverUpdate, &[&["driver update", "driver upgrade", "new driver"]], &[]),
    when(SharesWithOpengl, &[&["interop", "gl sharing", "gl shared", "clgl"], &["gl ", "opengl", "clgl"]], &[]),
    when(LoaderLacksVersions, &[&["no version information"]], &[]),
    when(ClinfoCrashes, &[&["clinfo"], &["freez", "hang", "crash", "segfault"]], &["works", "fine", "but "]),
    when(OnProcessor, &[&["cpu "]], &["gpu", "works", "fine"]),
];

pub fn in_table(words: &Words, table: &[(Remark, &[&str])]) -> Vec<Remark> {
    table.iter().filter(|(_, phrases)| words.has(phrases)).map(|(remark, _)| remark.clone()).collect()
}

/// Those of what a clause states as a fact.
pub fn affirmed_remarks(affirmed: &Words) -> Vec<Remark> {
    in_table(affirmed, WHEN_AFFIRMED)
}

pub fn remarks(words: &Words, is_title: bool) -> Vec<Remark> {
    let mut found = in_table(words, ANYWHERE);
    let mut combinations = COMBINED.iter().collect::<Vec<_>>();
    if is_title {
        combinations.extend(COMBINED_IN_TITLE);
    }
    for Combination { remark, all_of, none_of } in combinations {
        if all_of.iter().all(|phrases| words.has(phrases)) && !words.has(none_of) {
            found.push(remark.clone());
        }
    }
    found
}

/// Whether its writer answers somebody else's error with a machine that works.
pub fn answers_another(words: &Words) -> bool {
    #[rustfmt::skip]
    const PHRASES: [&str; 19] = [
        "works for me", "works fine for me", "works here", "works fine here", "here is mine", "here s mine",
        "your error", "error you ", "not reproduce this", "not reproduce your", "what you get", "like my computer",
        "like my machine", "for comparison", "should look like", "your card", "your gpu is", "your log", "your output",
    ];
    words.has(&PHRASES)
}

/// Where a clause says that OpenCL works.
pub fn contrast(clause: &Words) -> Option<Contrast> {
    if clause.has(&["need sudo", "needs sudo", "need to use sudo", "requires sudo", "only with sudo", "only as root"])
        && !clause.has(&NEGATIONS)
    {
        return Some(Contrast::AsRoot);
    }
    if clause.has(&["over ssh", "via ssh", "through ssh"]) && clause.has(&["locally", "local login"]) {
        return Some(Contrast::AtTheConsole);
    }
    let works = clause.has(&[
        "works",
        "work as expected",
        "work fine",
        "working fine",
        "working just fine",
        "finds",
        "lists",
        "detects",
        "sees",
        "shows devices",
        "can do it",
    ]);
    if !works || clause.has(&NEGATIONS) || clause.has(&["0 ", "zero", "version", "cpu", "only "]) {
        return None;
    }
    if clause.has(&["as root", "for root", "with sudo", "sudo clinfo"]) {
        return Some(Contrast::AsRoot);
    }
    let others = [
        "clinfo",
        "opencl works",
        "clpeak",
        "other applications",
        "other programs",
        "other opencl",
        "other apps",
        "other miners",
    ];
    clause.has(&others).then_some(Contrast::InOtherPrograms)
}

//! Messages that say that OpenCL's library, its headers or one of its functions is not there.

use crate::catalogue::known_messages::Meaning::*;
use crate::catalogue::known_messages::newer_function;
use crate::diagnose::Severity::Error;
use crate::diagnose::advice::drivers::reach_android_library;
use crate::diagnose::advice::obstacles::{Obstacle, expose_drivers_to_conda, of_jetson, of_manifest};
use crate::diagnose::advice::packages::{Package, has_known_packages, package};
use crate::diagnose::advice::posts::get_loader_and_driver;
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, compiler_error, quoting};
use crate::report::{Enclosure, System};

/// Only a loader gives these errors, so a post that also tells of a missing one tells of an earlier try.
fn has_reached_loader(case: &Case) -> bool {
    case.messages(NoPlatforms).any(|line| ["-1001", "NOT_FOUND_KHR", "what():"].iter().any(|it| line.contains(it)))
}

pub fn loader_missing(case: &Case, diagnosis: &mut Diagnosis) {
    if !case.platforms.is_empty() || has_reached_loader(case) || diagnosis.is_everything_explained() {
        return;
    }
    let Some((line, fix)) = missing_loader_and_fix(case) else { return };
    let (evidence, fix) = match of_manifest(case).or_else(|| of_jetson(case)) {
        Some(Obstacle { cause, step }) => (cause, step),
        None => (quoting("The OpenCL library is not found", line), fix),
    };
    diagnosis.report(Error, evidence, fix).explains_everything();
}

fn missing_loader_and_fix<'a>(case: &Case<'a>) -> Option<(&'a str, String)> {
    if let Some(line) = case.message(LoaderNotFoundOnWindows) {
        let fix = match case.system {
            Some(System::Macos) => "That is its name on Windows. On macOS the program has to load `OpenCL.framework`.",
            Some(System::Linux) if line.contains("DllNotFound") => {
                "That is its name on Windows. On Linux the program has to load `libOpenCL.so.1`."
            }
            _ => "Install the graphics driver from the GPU maker's own site, and restart: that library comes with it.",
        };
        return Some((line, fix.into()));
    }
    if let Some(line) = case.message(LoaderNotFoundOnAndroid) {
        return Some((line, reach_android_library(case).into()));
    }
    if let Some(line) = case.message(LoaderNotFoundOnMacos) {
        let fix = "It was linked to an ICD loader, which macOS does not have. Install the one that it was built with, or \
                   link it with `-framework OpenCL`.";
        return Some((line, fix.into()));
    }
    let Some(line) = case.message(LoaderNotFound) else {
        let line = case.message(LoaderDoesNotLoad)?;
        return Some((line, get_loader_and_driver(case, line)));
    };
    let fix = if case.runs_on(System::Android) {
        reach_android_library(case).into()
    } else if line.contains("libOpenCL.so.") {
        let names = if has_known_packages(case) { "" } else { " (`ocl-icd-libopencl1` on Debian and Ubuntu)" };
        format!("Install {}{names}, and your GPU's OpenCL driver if you have none yet.", package(case, Package::Loader))
    } else {
        format!("Install {}: only that has the name without a version.", package(case, Package::Development))
    };
    Some((line, fix))
}

pub fn missing_for_build(case: &Case, diagnosis: &mut Diagnosis) {
    if has_reached_loader(case) {
        return;
    }
    let (evidence, fix) = if let Some(line) = case.message(CppBindingsMissing) {
        let shows = "The build does not find OpenCL's C++ bindings, which are apart from its C headers";
        (format!("{shows}: {}.", compiler_error(line)), get_cpp_bindings(case, line))
    } else if let Some(line) = case.message(DevelopmentFilesMissing) {
        let what = if lacks_only_library(line) { "library" } else { "development files" };
        let evidence = format!("The build does not find OpenCL's {what}: {}.", compiler_error(line));
        (evidence, get_development_files(case, line))
    } else if let Some(line) = case.message(LibraryNotLinked) {
        let fix = match case.system {
            Some(System::Macos) => "Add `-framework OpenCL` to the linker's flags.",
            Some(System::Windows) => {
                "Link with an `OpenCL.lib` of the same architecture, 32-bit or 64-bit, as the build."
            }
            _ => {
                "Put `-lOpenCL` at the end of the link command. The headers hold no library: that is in the loader's \
                  development package, which is `ocl-icd-opencl-dev` on Debian and Ubuntu."
            }
        };
        (quoting("The OpenCL library is not linked in, as even its basic functions are missing", line), fix.into())
    } else {
        return;
    };
    diagnosis.report(Error, evidence, fix);
}

fn lacks_only_library(line: &str) -> bool {
    ["-lOpenCL", ".lib", ".so", "_LIBRAR"].iter().any(|it| line.contains(it)) && !line.contains("_INCLUDE")
}

fn get_development_files(case: &Case, line: &str) -> String {
    match case.system {
        _ if case.runs_on(System::Windows) || line.contains(".lib") => {
            "Install Khronos's OpenCL SDK, and point the build at its `include` and `lib` folders.".into()
        }
        Some(System::Macos) => "On macOS, include `<OpenCL/opencl.h>`, and link with `-framework OpenCL`.".into(),
        // Source: termux/termux-packages#7441.
        _ if case.post.inside.contains(&Enclosure::Termux) => "In Termux, run `pkg install opencl-headers ocl-icd`.".into(),
        _ if case.runs_on(System::Android) || line.contains("jni/") => {
            "The NDK has no OpenCL. Fetch the phone's own library, as with `adb pull /vendor/lib64/libOpenCL.so` (`lib` \
             for 32 bits), and link with that. The headers are Khronos's OpenCL-Headers."
                .into()
        }
        _ if lacks_only_library(line) => format!(
            "Install {}. The linker needs `libOpenCL.so`, and a driver brings only `libOpenCL.so.1`.",
            package(case, Package::Development)
        ),
        _ => format!("Install `opencl-headers` and {}, then build afresh.", package(case, Package::Development)),
    }
}

/// Source: the README of KhronosGroup/OpenCL-CLHPP.
fn get_cpp_bindings(case: &Case, line: &str) -> String {
    let source = match case.system {
        Some(System::Linux) => "They are `opencl-clhpp-headers` on Debian and Ubuntu, and `opencl-clhpp` on Arch.",
        _ => "They are at `github.com/KhronosGroup/OpenCL-CLHPP`.",
    };
    let renamed =
        if line.contains("/cl.hpp") { " Their newer releases have `opencl.hpp` in place of `cl.hpp`." } else { "" };
    format!("Install them. {source}{renamed}")
}

/// Sources: kenba/opencl3#67 and CryptoGraphics/lyclMiner#8.
pub fn lacks_function(case: &Case, diagnosis: &mut Diagnosis) {
    // Where no library is linked, the newer functions are missing too.
    if case.message(LibraryNotLinked).is_some() || case.message(LoaderLacksFunction).is_some() {
        return;
    }
    let in_headers = case.message(HeadersLackFunction);
    let Some((function, version)) = in_headers.or(case.message(LibraryLacksFunction)).and_then(newer_function) else {
        return;
    };
    let added = format!("{} is a function of OpenCL {version}", code(function));
    let (evidence, fix) = if case.runs_on(System::Macos) {
        (
            format!("{added}, and Apple's OpenCL ends at 1.2."),
            "On macOS, build for OpenCL 1.2, with any option or feature for later versions switched off.".into(),
        )
    } else if in_headers.is_some() {
        (
            format!("{added}, which the OpenCL headers of this build do not declare."),
            format!("Install newer headers, and see that `CL_TARGET_OPENCL_VERSION` is not set below {version}."),
        )
    } else {
        let step = match case.system {
            Some(System::Windows) => {
                "Update the graphics driver, which brings `OpenCL.dll`, and remove any older copy of \
                                      that file from beside the program."
            }
            Some(System::Android) => {
                "That library comes with the device, so only a build for its version can run there."
            }
            _ => {
                "Use a current `libOpenCL.so`, such as the distribution's `ocl-icd`, and not an older one from CUDA or \
                  another SDK. Or build for the older version of OpenCL."
            }
        };
        (format!("{added}, and the OpenCL library in use is older than that."), step.into())
    };
    diagnosis.report(Error, evidence, fix);
}

/// Sources: KhronosGroup/OpenCL-CLHPP#40 and #158, and clEsperanto/CLIc#20.
pub fn headers_do_not_fit(case: &Case, diagnosis: &mut Diagnosis) {
    if case.message(HeadersLackFunction).is_some() {
        return;
    }
    if let Some(line) = case.message(HeadersDoNotFit) {
        let fix = if case.runs_on(System::Macos) {
            "Apple's headers end at OpenCL 1.2: build with `CL_HPP_TARGET_OPENCL_VERSION` and \
             `CL_HPP_MINIMUM_OPENCL_VERSION` set to 120."
        } else {
            "Build with Khronos's current C headers and C++ bindings, both of one release, and see that no older copy \
             from an SDK comes first in the include path."
        };
        let evidence =
            format!("The OpenCL headers are of another version than this code expects: {}.", compiler_error(line));
        diagnosis.report(Error, evidence, fix.into());
    } else if let Some(line) = case.message(FunctionDeprecated) {
        let evidence = format!("Newer OpenCL headers mark that function as deprecated: {}.", compiler_error(line));
        diagnosis.report(Error, evidence, "It still works. Build with `-DCL_USE_DEPRECATED_OPENCL_1_2_APIS`.".into());
    }
}

pub fn package_not_found(case: &Case, diagnosis: &mut Diagnosis) {
    let Some(line) = case.message(PackageNotFound) else { return };
    let wanted = [
        ("rocm", Package::Rocm),
        ("amd", Package::Rocm),
        ("intel", Package::Intel),
        ("nvidia", Package::Nvidia),
        ("mesa", Package::Rusticl),
    ];
    let fix = match wanted.into_iter().find(|(name, _)| line.contains(name)) {
        Some((_, wanted)) if has_known_packages(case) => {
            format!(
                "Add the repository that has it, or install the distribution's own build of {}.",
                package(case, wanted)
            )
        }
        _ => {
            "Refresh the lists of packages, and see that the repository that has it is enabled for this release.".into()
        }
    };
    diagnosis.report(Error, quoting("No enabled repository has a package of that name", line), fix);
}

/// Source: magnus-haw/arcjetCV#21.
pub fn conda_has_no_driver(case: &Case, diagnosis: &mut Diagnosis) {
    if case.message(CondaHasNoDriver).is_some() && !case.something_works {
        let evidence = "`No ICDs were found` means that this environment has no OpenCL driver. Conda's OpenCL loader \
                        looks for drivers only inside the environment, and does not see the system's."
            .into();
        diagnosis.report(Error, evidence, expose_drivers_to_conda(case).into()).explains_everything();
    }
}

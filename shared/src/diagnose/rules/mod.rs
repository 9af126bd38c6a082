//! Every rule. `docs/findings.md` describes them, in this order.
//!
//! No file here imports another. What rules share is in `case`, `causes`, `mesa` and `advice`.

mod absence;
mod access;
mod builds;
mod devices;
mod entries;
mod hardware;
mod incidents;
mod limits;
mod loader;
mod messages;
mod program_builds;
mod program_calls;
mod program_devices;
mod program_run;
mod queries;
mod registration;
mod rusticl;
mod self_tests;
pub mod speed;
mod variables;
mod visibility;

use super::case::Case;
use super::diagnosis::Diagnosis;
use super::diagnosis::Earlier::{self, Causes, Errors, Failures, LoaderChoice};

pub struct Rule {
    /// The id of its findings, which never changes its meaning. Rules that share an id stand next to each other.
    pub id: &'static str,
    pub check: fn(&Case, &mut Diagnosis),
    /// What it asks of the rules above it. A rule without dependencies says the same wherever it stands.
    pub dependencies: &'static [Earlier],
}

impl Rule {
    const fn new(id: &'static str, check: fn(&Case, &mut Diagnosis)) -> Self {
        Self { id, check, dependencies: &[] }
    }

    const fn depends_on(self, dependencies: &'static [Earlier]) -> Self {
        Self { dependencies, ..self }
    }
}

/// The rules for a watched program. Its faults say nothing about the set-up, so they and `RULES` do not see each other.
pub const PROGRAM_RULES: &[Rule] = &[
    Rule::new("program-loader-differs", program_devices::loader_differs),
    Rule::new("program-not-watched", program_run::not_watched),
    Rule::new("program-build-fails", program_builds::failing),
    Rule::new("program-call-fails", program_calls::failing),
    Rule::new("program-crashed", program_run::crashed).depends_on(&[Errors]),
    Rule::new("program-interrupted", program_run::interrupted).depends_on(&[Errors]),
    Rule::new("program-uses-no-device", program_devices::uses_none).depends_on(&[Failures]),
    Rule::new("program-fails-otherwise", program_run::unexplained).depends_on(&[Failures]),
];

/// Particular causes come first: a later rule is silent about what an earlier one has explained.
pub const RULES: &[Rule] = &[
    // Limits on the process, which make anything below fail.
    Rule::new("resource-limit", limits::too_low),
    // The loader, without which nothing else matters.
    Rule::new("android-library-blocked", loader::android_blocked),
    Rule::new("loader-missing", loader::missing).depends_on(&[Causes]),
    Rule::new("loader-missing", messages::loader_missing).depends_on(&[Causes]),
    Rule::new("loader-outdated", loader::outdated),
    Rule::new("loader-private", loader::private),
    Rule::new("macos-icd-loader", loader::macos_icd),
    Rule::new("macos-virtual-machine", loader::macos_virtual).depends_on(&[Causes]),
    // Drivers that crash or hang.
    Rule::new("drivers-clash", incidents::clash).depends_on(&[Failures]),
    Rule::new("driver-crashed", incidents::crashed).depends_on(&[Failures]),
    Rule::new("driver-crashed", messages::crashed),
    Rule::new("driver-hung", incidents::hung).depends_on(&[Failures]),
    // Entries that lead to no working driver.
    Rule::new("icd-entry-invalid", entries::invalid),
    Rule::new("icd-entry-disabled", entries::disabled),
    Rule::new("driver-awaits-reboot", entries::awaits_reboot),
    Rule::new("icd-library-missing", entries::library_missing),
    Rule::new("driver-dependency-missing", entries::dependency_missing).depends_on(&[Failures]),
    Rule::new("driver-load-failed", entries::load_failed).depends_on(&[Failures]),
    Rule::new("driver-load-failed", messages::load_failed),
    Rule::new("not-a-driver", entries::not_a_driver),
    Rule::new("driver-registered-twice", registration::same_library_twice),
    Rule::new("driver-registered-twice", registration::same_platform_twice),
    // Variables that choose drivers and devices.
    Rule::new("variable-ignored", variables::ignored),
    Rule::new("driver-depends-on-loader", variables::loader_dependent),
    Rule::new("variable-hides-devices", visibility::hidden_by_variable),
    Rule::new("vendors-redirected", variables::redirected),
    Rule::new("vendors-slash-missing", variables::slash_missing).depends_on(&[Causes]),
    // What keeps a driver from its GPU.
    Rule::new("gpu-unsupported", hardware::unsupported),
    Rule::new("gpu-unsupported", messages::intel_unknown_gpu).depends_on(&[Causes]),
    Rule::new("gpu-not-shared", access::not_shared),
    Rule::new("kernel-driver-missing", hardware::kernel_driver).depends_on(&[Causes]),
    Rule::new("kernel-driver-missing", messages::kernel_driver).depends_on(&[Causes]),
    Rule::new("device-permission", access::permission),
    Rule::new("device-permission", messages::permission),
    Rule::new("driver-not-registered", registration::unregistered).depends_on(&[Causes]),
    Rule::new("nvidia-version-mismatch", hardware::nvidia_mismatch).depends_on(&[Causes]),
    Rule::new("nvidia-version-mismatch", messages::nvidia_mismatch).depends_on(&[Causes]),
    Rule::new("nvidia-uvm", hardware::nvidia_uvm).depends_on(&[Causes]),
    Rule::new("nvidia-uvm", messages::nvidia_uvm).depends_on(&[Causes]),
    Rule::new("small-bar", hardware::small_bar).depends_on(&[Causes]),
    Rule::new("small-bar", messages::small_bar).depends_on(&[Causes]),
    Rule::new("intel-legacy-gpu", hardware::intel_legacy).depends_on(&[Causes]),
    Rule::new("intel-kernel-mismatch", hardware::intel_kernel).depends_on(&[Causes]),
    Rule::new("rocm-unsupported-gpu", hardware::rocm_unsupported).depends_on(&[Causes]),
    Rule::new("rocm-unsupported-gpu", messages::rocm_unsupported).depends_on(&[Causes]),
    // Devices that are listed and fail.
    Rule::new("pocl-cache-unwritable", devices::pocl_cache).depends_on(&[Causes]),
    Rule::new("pocl-cache-unwritable", messages::pocl_cache).depends_on(&[Causes]),
    Rule::new("device-unavailable", devices::unavailable),
    Rule::new("device-no-context", devices::no_context).depends_on(&[Causes, Failures]),
    Rule::new("libclc-missing", devices::libclc_missing).depends_on(&[Causes, Failures]),
    Rule::new("libclc-missing", messages::libclc_missing),
    Rule::new("device-cannot-compile", devices::cannot_compile).depends_on(&[Causes, Failures]),
    Rule::new("device-cannot-compile", messages::cannot_compile),
    Rule::new("device-cannot-compute", devices::cannot_compute).depends_on(&[Causes, Failures]),
    Rule::new("device-no-compiler", devices::no_compiler),
    Rule::new("self-test-fails", self_tests::failing),
    Rule::new("core-query-fails", queries::core).depends_on(&[Failures]),
    Rule::new("core-query-fails", messages::query_ended_clinfo),
    Rule::new("extension-query-fails", queries::extension),
    // General advice, for whatever is still missing without a cause.
    Rule::new("driver-skipped", absence::skipped).depends_on(&[Causes]),
    Rule::new("sandbox-lacks-driver", absence::sandbox).depends_on(&[Causes, Errors]),
    Rule::new("wsl-no-gpu", absence::wsl).depends_on(&[Causes, Errors]),
    Rule::new("rusticl-not-enabled", rusticl::not_enabled).depends_on(&[Causes, Errors]),
    Rule::new("no-driver", absence::no_driver).depends_on(&[Causes, Errors]),
    Rule::new("no-driver", messages::rocm_without_opencl).depends_on(&[Causes]),
    Rule::new("gpu-not-listed", visibility::not_listed).depends_on(&[Causes]),
    Rule::new("no-devices", messages::rocm_opencl_lists_nothing).depends_on(&[Causes]),
    Rule::new("no-devices", absence::no_devices).depends_on(&[Causes, Errors]),
    Rule::new("no-devices", messages::no_devices).depends_on(&[Errors]),
    Rule::new("no-platforms", absence::no_platforms).depends_on(&[Errors]),
    Rule::new("no-platforms", messages::no_platforms).depends_on(&[Errors]),
    Rule::new("program-without-opencl", messages::program_without_opencl).depends_on(&[Errors]),
    // The source files of `--kernel`. Their errors say nothing about the set-up, so no rule above may see them.
    Rule::new("kernel-does-not-build", builds::does_not_build),
    Rule::new("kernel-stops-compiler", builds::stops_compiler),
    Rule::new("kernel-does-not-fit", builds::does_not_fit),
    // Remarks that explain nothing.
    Rule::new("loader-shadowed", loader::shadowed).depends_on(&[Causes, LoaderChoice]),
    Rule::new("loader-unversioned-missing", loader::unversioned),
    Rule::new("opencl-on-12", incidents::on_12).depends_on(&[Causes]),
    Rule::new("no-gpu", absence::no_gpu).depends_on(&[Causes]),
    Rule::new("service-environment", absence::service),
    Rule::new(speed::ID, speed::slow),
    Rule::new("report-incomplete", absence::incomplete),
    Rule::new("report-incomplete", messages::no_report),
];

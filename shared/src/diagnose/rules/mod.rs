//! Every rule. `docs/findings.md` describes them, in this order.

mod absence;
mod access;
mod devices;
mod hardware;
mod incidents;
mod loader;
mod registration;
mod rusticl;
mod variables;

use super::case::Case;
use super::verdict::Verdict;

type Rule = (&'static str, fn(&Case, &mut Verdict));

/// Particular causes come first: a later rule is silent about what an earlier one has explained.
/// An id never changes its meaning.
pub const RULES: &[Rule] = &[
    ("android-library-blocked", loader::android_blocked),
    ("loader-missing", loader::missing),
    ("loader-outdated", loader::outdated),
    ("loader-private", loader::private),
    ("macos-icd-loader", loader::macos_icd),
    ("macos-virtual-machine", loader::macos_virtual),
    ("drivers-clash", incidents::clash),
    ("driver-crashed", incidents::crashed),
    ("driver-hung", incidents::hung),
    ("icd-entry-invalid", registration::invalid_entry),
    ("icd-entry-disabled", registration::disabled_entry),
    ("icd-library-missing", registration::library_missing),
    ("driver-dependency-missing", registration::dependency_missing),
    ("driver-load-failed", registration::load_failed),
    ("not-a-driver", registration::not_a_driver),
    ("driver-registered-twice", registration::twice),
    ("variable-ignored", variables::ignored),
    ("driver-depends-on-loader", variables::loader_dependent),
    ("variable-hides-devices", variables::hides_devices),
    ("vendors-redirected", variables::redirected),
    ("gpu-not-shared", access::not_shared),
    ("kernel-driver-missing", hardware::kernel_driver),
    ("device-permission", access::permission),
    ("driver-not-registered", registration::unregistered),
    ("nvidia-version-mismatch", hardware::nvidia_mismatch),
    ("nvidia-uvm", hardware::nvidia_uvm),
    ("intel-legacy-gpu", hardware::intel_legacy),
    ("intel-kernel-mismatch", hardware::intel_kernel),
    ("rocm-unsupported-gpu", hardware::rocm_unsupported),
    ("pocl-cache-unwritable", devices::pocl_cache),
    ("device-unavailable", devices::unavailable),
    ("device-no-context", devices::no_context),
    ("libclc-missing", devices::libclc_missing),
    ("device-cannot-compile", devices::cannot_compile),
    ("device-cannot-compute", devices::cannot_compute),
    ("device-no-compiler", devices::no_compiler),
    ("core-query-fails", devices::core_query),
    ("extension-query-fails", devices::extension_query),
    ("driver-skipped", absence::skipped),
    ("sandbox-lacks-driver", absence::sandbox),
    ("wsl-no-gpu", absence::wsl),
    ("rusticl-not-enabled", rusticl::not_enabled),
    ("no-driver", absence::no_driver),
    ("no-devices", absence::no_devices),
    ("no-platforms", absence::no_platforms),
    ("loader-shadowed", loader::shadowed),
    ("loader-unversioned-missing", loader::unversioned),
    ("opencl-on-12", incidents::on_12),
    ("service-environment", absence::service),
    ("report-incomplete", absence::incomplete),
];

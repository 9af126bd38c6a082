//! The environment variables that bear on OpenCL. No other is ever recorded.

use std::collections::BTreeMap;

use shared::report::Host;

use super::reader::HostReader;

const RELEVANT: &[&str] = &[
    // Which libraries are loaded.
    "CONDA_PREFIX",
    "DYLD_LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "OPENCL_DYLIB_PATH",
    // The loaders.
    "OCL_ICD_ASSUME_ICD_EXTENSION",
    "OCL_ICD_DEFAULT_PLATFORM",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_PLATFORM_SORT",
    "OCL_ICD_VENDORS",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH",
    // NVIDIA.
    "CUDA_DEVICE_ORDER",
    "CUDA_VISIBLE_DEVICES",
    "NVIDIA_DRIVER_CAPABILITIES",
    "NVIDIA_VISIBLE_DEVICES",
    // AMD.
    "GPU_DEVICE_ORDINAL",
    "GPU_MAX_ALLOC_PERCENT",
    "GPU_MAX_HEAP_SIZE",
    "GPU_SINGLE_ALLOC_PERCENT",
    "HIP_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION",
    "ROCR_VISIBLE_DEVICES",
    "ROC_ENABLE_PRE_VEGA",
    // Intel.
    "IGC_EnableDPEmulation",
    "NEOReadDebugKeys",
    "OverrideDefaultFP64Settings",
    "OverrideGpuAddressSpace",
    "ZE_AFFINITY_MASK",
    "ZE_FLAT_DEVICE_HIERARCHY",
    // Mesa.
    "DRI_PRIME",
    "MESA_LOADER_DRIVER_OVERRIDE",
    "RUSTICL_CL_VERSION",
    "RUSTICL_DEVICE_TYPE",
    "RUSTICL_ENABLE",
    "RUSTICL_FEATURES",
    // PoCL.
    "POCL_CACHE_DIR",
    "POCL_DEVICES",
    "POCL_MEMORY_LIMIT",
];

/// An empty value is kept: an empty `CUDA_VISIBLE_DEVICES` hides every NVIDIA GPU.
pub fn relevant(reader: &HostReader) -> BTreeMap<String, String> {
    let is_relevant = |name: &str| RELEVANT.iter().any(|listed| listed.eq_ignore_ascii_case(name));
    let set = reader.variables.iter().filter(|(name, _)| is_relevant(name));
    set.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Variables such as `CUDA_VISIBLE_DEVICES` can choose cards by their UUIDs, which identify them.
pub fn mask_device_ids(host: &mut Host) {
    let mask = |entry: &str| match entry.trim().split_once('-') {
        Some((kind @ ("GPU" | "MIG"), _)) => format!("{kind}-<masked>"),
        _ => entry.into(),
    };
    for value in host.variables.iter_mut().flat_map(BTreeMap::values_mut) {
        *value = value.split(',').map(mask).collect::<Vec<_>>().join(",");
    }
}

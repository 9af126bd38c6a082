//! What released and unreleased clinfos since 2.0 have printed in other words.

pub const OFFLINE_DEVICE_COUNT: &str = "Number of offline devices (AMD)";

/// Lines with `Yes` or `No` that stand for no property.
pub const FLAGS: [&str; 2] = ["Intel local thread execution", "Device enqueue support"];

/// Each old label, and today's.
pub const LABELS: &[(&str, &str)] = &[
    ("Available core IDs", "Available core IDs (ARM)"),
    ("Base address for 2D image buffer", "Base address alignment for 2D image buffers"),
    ("Board Name", "Device Board Name (AMD)"),
    ("Board Name (AMD)", "Device Board Name (AMD)"),
    ("Core temperature (Altera)", "Core Temperature (Altera)"),
    ("Device Board Name", "Device Board Name (AMD)"),
    ("Externa memory padding (QCOM)", "External memory padding (QCOM)"),
    ("Externa memory padding (QUALCOMM)", "External memory padding (QCOM)"),
    ("Free global memory (AMD)", "Global free memory (AMD)"),
    ("GFXIP (AMD)", "Graphics IP (AMD)"),
    ("Global Memory cache line", "Global Memory cache line size"),
    ("Latest comfornace test passed", "Latest conformance test passed"),
    ("Local Memory size", "Local memory size"),
    ("Local Memory type", "Local memory type"),
    ("Local memory syze", "Local memory size"),
    ("Local memory syze per CU (AMD)", "Local memory size per CU (AMD)"),
    ("Max 1D image size", "Max size for 1D images from buffer"),
    ("Max constant strbuf size", "Max constant buffer size"),
    ("NVIDIA Compute Capability", "Compute Capability (NV)"),
    ("NVIDIA concurrent copy and kernel execution", "Concurrent copy and kernel execution (NV)"),
    ("NVIDIA integrated memory", "Integrated memory (NV)"),
    ("NVIDIA kernel execution timeout", "Kernel execution timeout (NV)"),
    ("NVIDIA registers per CU", "Registers per block (NV)"),
    ("Number of async copy engines (NV)", "Number of async copy engines"),
    ("Number of copy engines", "Number of async copy engines"),
    ("Number of simulataneous interops (Intel)", "Number of simultaneous interops (Intel)"),
    ("Page size (QUALCOMM)", "Page size (QCOM)"),
    ("Pitch alignment for 2D image buffer", "Pitch alignment for 2D image buffers"),
    ("Platform Extensions' versions", "Platform Extensions with Version"),
    ("Prefer user sync for interops", "Prefer user sync for interop"),
    ("Preferred work group size multiple", "Preferred work group size multiple (kernel)"),
    ("Queue properties support", "Queue properties"),
    ("SIMD per compute units (AMD)", "SIMD per compute unit (AMD)"),
    ("Simulataneous interops", "Simultaneous interops"),
    ("Terminate capability", "Terminate capability (2.x and later)"),
    ("Terminate capability (2.x define)", "Terminate capability (2.x and later)"),
    ("Warp size (NVIDIA)", "Warp size (NV)"),
    ("printf() strbuf size", "printf() buffer size"),
];

/// clinfo 2.0.14 gives each work-item size a line, such as `Max work item size[0]`.
pub const WORK_ITEM_SIZE: [&str; 3] = ["Max work item size[0]", "Max work item size[1]", "Max work item size[2]"];

#[cfg(test)]
mod tests {
    use crate::clinfo::layout::{DEVICE_LINES, PLATFORM_LINES};

    #[test]
    fn every_old_label_leads_to_one_of_today() {
        for (old, new) in super::LABELS {
            assert!(DEVICE_LINES.iter().chain(PLATFORM_LINES).any(|line| line.label.trim() == *new), "{old}");
        }
    }
}

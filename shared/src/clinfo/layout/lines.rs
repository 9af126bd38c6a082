//! Every line that clinfo prints for a platform or a device, in its order.

use super::When::{self, *};
use super::Wording::{self, *};
use super::words::*;
use super::{DOUBLE_EXTENSIONS, HALF_EXTENSIONS, LineLayout};
use crate::catalogue::Key::{self, *};

const BYTES: &str = " bytes";
const PIXELS: &str = " pixels";

const IMAGES: When = Set(CL_DEVICE_IMAGE_SUPPORT);
const CACHE: When = Set(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE);
const HALF: When = Extension(HALF_EXTENSIONS);
const DOUBLE: When = Extension(DOUBLE_EXTENSIONS);
const ARM_REGISTER_ALLOCATION: When = Flagged(CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM, 1 << 4);

const fn line(label: &'static str, keys: &'static [Key], wording: Wording) -> LineLayout {
    LineLayout { label, keys, wording, suffix: "", when: Offered, aliased: false, last: false, recent: false }
}

impl LineLayout {
    const fn suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }

    const fn when(self, when: When) -> Self {
        Self { when, ..self }
    }

    const fn aliased(self) -> Self {
        Self { aliased: true, ..self }
    }

    const fn last(self) -> Self {
        Self { last: true, ..self }
    }

    const fn recent(self) -> Self {
        Self { recent: true, ..self }
    }
}

#[rustfmt::skip]
pub static PLATFORM_LINES: &[LineLayout] = &[
    line("Platform Name", &[CL_PLATFORM_NAME], Plain),
    line("Platform Vendor", &[CL_PLATFORM_VENDOR], Plain),
    line("Platform Version", &[CL_PLATFORM_VERSION], Plain),
    line("Platform Profile", &[CL_PLATFORM_PROFILE], Plain),
    line("Platform Extensions", &[CL_PLATFORM_EXTENSIONS], Plain),
    line("Platform Extensions with Version", &[CL_PLATFORM_EXTENSIONS_WITH_VERSION], Plain),
    line("Platform Numeric Version", &[CL_PLATFORM_NUMERIC_VERSION], Plain),
    line("Platform Extensions function suffix", &[CL_PLATFORM_ICD_SUFFIX_KHR], Plain),
    line("Platform Max metadata object keys (AMD)", &[CL_PLATFORM_MAX_KEYS_AMD], Plain),
    line("Platform Host timer resolution", &[CL_PLATFORM_HOST_TIMER_RESOLUTION], Plain).suffix("ns"),
    line("Platform External memory handle types", &[CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR], Choices(&MEMORY_HANDLE)),
    line("Platform Semaphore types", &[CL_PLATFORM_SEMAPHORE_TYPES_KHR], Choices(&SEMAPHORE_TYPE)),
    line("Platform External semaphore import types", &[CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR], Choices(&SEMAPHORE_HANDLE)),
    line("Platform External semaphore export types", &[CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR], Choices(&SEMAPHORE_HANDLE)),
];

#[rustfmt::skip]
pub static DEVICE_LINES: &[LineLayout] = &[
    line("Device Name", &[CL_DEVICE_NAME], Plain),
    line("Device Vendor", &[CL_DEVICE_VENDOR], Plain),
    line("Device Vendor ID", &[CL_DEVICE_VENDOR_ID], Hex),
    line("Device Version", &[CL_DEVICE_VERSION], Plain),
    line("Device Extensions", &[CL_DEVICE_EXTENSIONS], Plain).last(),
    line("Device Extensions with Version", &[CL_DEVICE_EXTENSIONS_WITH_VERSION], Plain).last(),
    line("Device UUID", &[CL_DEVICE_UUID], Plain).aliased(),
    line("Driver UUID", &[CL_DRIVER_UUID], Plain).aliased(),
    line("Valid Device LUID", &[CL_DEVICE_LUID_VALID], Plain).aliased(),
    line("Device LUID", &[CL_DEVICE_LUID], Plain).aliased(),
    line("Device Node Mask", &[CL_DEVICE_NODE_MASK], Hex).aliased(),
    line("Device Numeric Version", &[CL_DEVICE_NUMERIC_VERSION], Plain),
    line("Driver Version", &[CL_DRIVER_VERSION], Plain),
    line("Device OpenCL C Version", &[CL_DEVICE_OPENCL_C_VERSION], Plain),
    line("Device OpenCL C Numeric Version", &[CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR], Plain),
    line("Device OpenCL C all versions", &[CL_DEVICE_OPENCL_C_ALL_VERSIONS], Plain),
    line("Device OpenCL C features", &[CL_DEVICE_OPENCL_C_FEATURES], Plain),
    line("Device C++ for OpenCL Numeric Version", &[CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT], Plain),
    line("Latest conformance test passed", &[CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED], Plain),
    line("Device Type", &[CL_DEVICE_TYPE], Flags(&DEVICE_TYPE)),
    line("Device Board Name (AMD)", &[CL_DEVICE_BOARD_NAME_AMD], Plain),
    line("Device PCI-e ID (AMD)", &[CL_DEVICE_PCIE_ID_AMD], Hex),
    line("Device Topology (AMD)", &[CL_DEVICE_TOPOLOGY_AMD], Plain),
    line("Device Topology (NV)", &[CL_DEVICE_PCI_BUS_ID_NV, CL_DEVICE_PCI_SLOT_ID_NV, CL_DEVICE_PCI_DOMAIN_ID_NV], NvidiaTopology),
    line("Device PCI bus info (KHR)", &[CL_DEVICE_PCI_BUS_INFO_KHR], Plain),
    line("Device Profile", &[CL_DEVICE_PROFILE], Plain),
    line("Device Available", &[CL_DEVICE_AVAILABLE], Plain),
    line("Compiler Available", &[CL_DEVICE_COMPILER_AVAILABLE], Plain),
    line("Linker Available", &[CL_DEVICE_LINKER_AVAILABLE], Plain),

    line("Max compute units", &[CL_DEVICE_MAX_COMPUTE_UNITS], Plain),
    line("Available core IDs (ARM)", &[CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM], BitRanges),
    line("Available job slots (ARM)", &[CL_DEVICE_JOB_SLOTS_ARM], BitRanges),
    line("SIMD per compute unit (AMD)", &[CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD], Plain),
    line("SIMD width (AMD)", &[CL_DEVICE_SIMD_WIDTH_AMD], Plain),
    line("SIMD instruction width (AMD)", &[CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD], Plain),
    line("Max clock frequency", &[CL_DEVICE_MAX_CLOCK_FREQUENCY], Plain).suffix("MHz"),
    line("Compute Capability (NV)", &[CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV], MajorMinor),
    line("Graphics IP (AMD)", &[CL_DEVICE_GFXIP_MAJOR_AMD, CL_DEVICE_GFXIP_MINOR_AMD], MajorMinor),
    line("Device IP (Intel)", &[CL_DEVICE_IP_VERSION_INTEL], Plain),
    line("Device ID (Intel)", &[CL_DEVICE_ID_INTEL], Plain),
    line("Slices (Intel)", &[CL_DEVICE_NUM_SLICES_INTEL], Plain),
    line("Sub-slices per slice (Intel)", &[CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL], Plain),
    line("EUs per sub-slice (Intel)", &[CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL], Plain),
    line("Threads per EU (Intel)", &[CL_DEVICE_NUM_THREADS_PER_EU_INTEL], Plain),
    line("Feature capabilities (Intel)", &[CL_DEVICE_FEATURE_CAPABILITIES_INTEL], Flags(&FEATURES_INTEL)),
    line("Core Temperature (Altera)", &[CL_DEVICE_CORE_TEMPERATURE_ALTERA], Plain).suffix(" C"),

    line("Device Partition", &[], PartitionHeading).when(Partitions),
    line("  Max number of sub-devices", &[CL_DEVICE_PARTITION_MAX_SUB_DEVICES], Plain),
    line("  Supported partition types", &[CL_DEVICE_PARTITION_PROPERTIES], Choices(&PARTITION)),
    line("  Supported affinity domains", &[CL_DEVICE_PARTITION_AFFINITY_DOMAIN], Flags(&AFFINITY)),
    line("  Supported partition types (ext)", &[CL_DEVICE_PARTITION_TYPES_EXT], Choices(&PARTITION_EXT)),
    line("  Supported affinity domains (ext)", &[CL_DEVICE_AFFINITY_DOMAINS_EXT], Choices(&AFFINITY_EXT)),

    line("Max work item dimensions", &[CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS], Plain),
    line("Max work item sizes", &[CL_DEVICE_MAX_WORK_ITEM_SIZES], Numbers("x")),
    line("Max work group size", &[CL_DEVICE_MAX_WORK_GROUP_SIZE], Plain),
    line("Preferred work group size (AMD)", &[CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD], Plain).when(RecentAmdGpu),
    line("Max work group size (AMD)", &[CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD], Plain).when(RecentAmdGpu),
    line("Preferred work group size multiple (device)", &[CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE], Plain),
    line("Preferred work group size multiple (kernel)", &[], KernelMultiple).when(Set(CL_DEVICE_COMPILER_AVAILABLE)),
    line("Warp size (NV)", &[CL_DEVICE_WARP_SIZE_NV], Plain),
    line("Wavefront width (AMD)", &[CL_DEVICE_WAVEFRONT_WIDTH_AMD], Plain),
    line("Max sub-groups per work group", &[CL_DEVICE_MAX_NUM_SUB_GROUPS], Plain),
    line("Max named sub-group barriers", &[CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR], Plain),
    line("Sub-group sizes (Intel)", &[CL_DEVICE_SUB_GROUP_SIZES_INTEL], Numbers(", ")),

    line("Preferred / native vector sizes", &[], Heading),
    line("  char", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR], VectorWidths),
    line("  short", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT], VectorWidths),
    line("  int", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT], VectorWidths),
    line("  long", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG], VectorWidths),
    line("  half", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF], VectorWidths),
    line("  float", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT], VectorWidths),
    line("  double", &[CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE], VectorWidths),
    line("Half-precision Floating-point support", &[CL_DEVICE_HALF_FP_CONFIG], ProvidedChecklist(&OTHER_FLOAT)).when(HALF),
    line("Single-precision Floating-point support", &[CL_DEVICE_SINGLE_FP_CONFIG], ProvidedChecklist(&SINGLE_FLOAT)),
    line("Double-precision Floating-point support", &[CL_DEVICE_DOUBLE_FP_CONFIG], ProvidedChecklist(&OTHER_FLOAT)).when(DOUBLE),
    line("Address bits", &[CL_DEVICE_ADDRESS_BITS, CL_DEVICE_ENDIAN_LITTLE], Architecture),

    line("External memory handle types", &[CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR], Choices(&MEMORY_HANDLE)),
    line("External memory assume linear img handle types", &[CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR], Choices(&MEMORY_HANDLE)).recent(),
    line("Semaphore types", &[CL_DEVICE_SEMAPHORE_TYPES_KHR], Choices(&SEMAPHORE_TYPE)),
    line("External semaphore import types", &[CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR], Choices(&SEMAPHORE_HANDLE)),
    line("External semaphore export types", &[CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR], Choices(&SEMAPHORE_HANDLE)),

    line("Global memory size", &[CL_DEVICE_GLOBAL_MEM_SIZE], Memory),
    line("Global free memory (AMD)", &[CL_DEVICE_GLOBAL_FREE_MEMORY_AMD], FreeMemory),
    line("Global memory channels (AMD)", &[CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD], Plain),
    line("Global memory banks per channel (AMD)", &[CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD], Plain),
    line("Global memory bank width (AMD)", &[CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD], Plain).suffix(BYTES),
    line("Error Correction support", &[CL_DEVICE_ERROR_CORRECTION_SUPPORT], Plain),
    line("Max memory allocation", &[CL_DEVICE_MAX_MEM_ALLOC_SIZE], Memory),
    line("Unified memory for Host and Device", &[CL_DEVICE_HOST_UNIFIED_MEMORY], Plain),
    line("Integrated memory (NV)", &[CL_DEVICE_INTEGRATED_MEMORY_NV], Plain),
    line("Shared Virtual Memory (SVM) capabilities", &[CL_DEVICE_SVM_CAPABILITIES], ProvidedChecklist(&SVM)),
    line("Shared Virtual Memory (SVM) capabilities (ARM)", &[CL_DEVICE_SVM_CAPABILITIES_ARM], Checklist(&SVM)),
    line("Unified Shared Memory (USM)", &[], Heading).suffix("(cl_intel_unified_shared_memory)").when(OfferedWith(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL)),
    line("Host USM capabilities (Intel)", &[CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL], Flags(&USM)),
    line("Device USM capabilities (Intel)", &[CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL], Flags(&USM)),
    line("Single-Device USM caps (Intel)", &[CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL], Flags(&USM)),
    line("Cross-Device USM caps (Intel)", &[CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL], Flags(&USM)),
    line("Shared System USM caps (Intel)", &[CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL], Flags(&USM)),
    line("Minimum alignment for any data type", &[CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE], Plain).suffix(BYTES),
    line("Alignment of base address", &[CL_DEVICE_MEM_BASE_ADDR_ALIGN], BitsAndBytes),
    line("Page size (QCOM)", &[CL_DEVICE_PAGE_SIZE_QCOM], Plain).suffix(BYTES),
    line("External memory padding (QCOM)", &[CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM], Plain).suffix(BYTES),

    line("Preferred alignment for atomics", &[], Heading).when(OfferedWith(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT)),
    line("  SVM", &[CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT], Plain).suffix(BYTES),
    line("  Global", &[CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT], Plain).suffix(BYTES),
    line("  Local", &[CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT], Plain).suffix(BYTES),
    line("Atomic memory capabilities", &[CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES], Flags(&ATOMICS)),
    line("Atomic fence capabilities", &[CL_DEVICE_ATOMIC_FENCE_CAPABILITIES], Flags(&ATOMICS)),
    line("Half-precision Floating-point atomic capabilities", &[CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT], Checklist(&FLOAT_ATOMICS)).when(HALF).recent(),
    line("Single-precision Floating-point atomic capabilities", &[CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT], Checklist(&FLOAT_ATOMICS)).recent(),
    line("Double-precision Floating-point atomic capabilities", &[CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT], Checklist(&FLOAT_ATOMICS)).when(DOUBLE).recent(),

    line("Max size for global variable", &[CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE], Memory),
    line("Preferred total size of global vars", &[CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE], Memory),
    line("Global Memory cache type", &[CL_DEVICE_GLOBAL_MEM_CACHE_TYPE], Choice(&CACHE_TYPE)),
    line("Global Memory cache size", &[CL_DEVICE_GLOBAL_MEM_CACHE_SIZE], Memory).when(CACHE),
    line("Global Memory cache line size", &[CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE], Plain).suffix(BYTES).when(CACHE),

    line("Image support", &[CL_DEVICE_IMAGE_SUPPORT], Plain),
    line("  Max number of samplers per kernel", &[CL_DEVICE_MAX_SAMPLERS], Plain).when(IMAGES),
    line("  Max size for 1D images from buffer", &[CL_DEVICE_IMAGE_MAX_BUFFER_SIZE], Plain).suffix(PIXELS).when(IMAGES),
    line("  Max 1D or 2D image array size", &[CL_DEVICE_IMAGE_MAX_ARRAY_SIZE], Plain).suffix(" images").when(IMAGES),
    line("  Base address alignment for 2D image buffers", &[CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT], Plain).suffix(BYTES).when(ImagesFromBuffers),
    line("  Pitch alignment for 2D image buffers", &[CL_DEVICE_IMAGE_PITCH_ALIGNMENT], Plain).suffix(PIXELS).when(ImagesFromBuffers),
    line("  Max 2D image size", &[CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE2D_MAX_WIDTH], ImageSize).suffix(PIXELS).when(IMAGES),
    line("  Max planar YUV image size", &[CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL, CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL], ImageSize).suffix(PIXELS),
    line("  Max 3D image size", &[CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_DEPTH], ImageSize).suffix(PIXELS).when(IMAGES),
    line("  Max number of read image args", &[CL_DEVICE_MAX_READ_IMAGE_ARGS], Plain).when(IMAGES),
    line("  Max number of write image args", &[CL_DEVICE_MAX_WRITE_IMAGE_ARGS], Plain).when(IMAGES),
    line("  Max number of read/write image args", &[CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS], Plain).when(IMAGES),

    line("Pipe support", &[CL_DEVICE_PIPE_SUPPORT], Plain),
    line("Max number of pipe args", &[CL_DEVICE_MAX_PIPE_ARGS], Plain),
    line("Max active pipe reservations", &[CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS], Plain),
    line("Max pipe packet size", &[CL_DEVICE_PIPE_MAX_PACKET_SIZE], Memory),

    line("Local memory type", &[CL_DEVICE_LOCAL_MEM_TYPE], Choice(&LOCAL_MEMORY_TYPE)),
    line("Local memory size", &[CL_DEVICE_LOCAL_MEM_SIZE], Memory).when(Set(CL_DEVICE_LOCAL_MEM_TYPE)),
    line("Local memory size per CU (AMD)", &[CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD], Memory),
    line("Local memory banks (AMD)", &[CL_DEVICE_LOCAL_MEM_BANKS_AMD], Plain),
    line("Registers per block (NV)", &[CL_DEVICE_REGISTERS_PER_BLOCK_NV], Plain),
    line("Max number of constant args", &[CL_DEVICE_MAX_CONSTANT_ARGS], Plain),
    line("Max constant buffer size", &[CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE], Memory),
    line("Preferred constant buffer size (AMD)", &[CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD], Memory).when(RecentAmdGpu),
    line("Generic address space support", &[CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT], Plain),
    line("Max size of kernel argument", &[CL_DEVICE_MAX_PARAMETER_SIZE], Memory),
    line("Max number of atomic counters", &[CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT], Plain),

    line("Queue properties", &[CL_DEVICE_QUEUE_PROPERTIES], Checklist(&QUEUE)).when(BeforeOpencl2),
    line("Queue properties (on host)", &[CL_DEVICE_QUEUE_PROPERTIES], Checklist(&QUEUE)).aliased().when(SinceOpencl2),
    line("Device enqueue capabilities", &[CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES], Flags(&DEVICE_ENQUEUE)),
    line("Queue properties (on device)", &[CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES], Checklist(&QUEUE)),
    line("  Preferred size", &[CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE], Memory),
    line("  Max size", &[CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE], Memory),
    line("Max queues on device", &[CL_DEVICE_MAX_ON_DEVICE_QUEUES], Plain),
    line("Max events on device", &[CL_DEVICE_MAX_ON_DEVICE_EVENTS], Plain),
    line("Device queue families", &[CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL], QueueFamilies),
    line("Command buffer capabilities", &[CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR], Flags(&COMMAND_BUFFER)),
    line("  Required queue properties for command buffer", &[CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR], Checklist(&QUEUE)),
    line("Mutable dispatch capabilities", &[CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR], Flags(&MUTABLE_DISPATCH)),
    line("Terminate capability (1.2 define)", &[CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x], Flags(&TERMINATE)),
    line("Terminate capability (2.x and later)", &[CL_DEVICE_TERMINATE_CAPABILITY_KHR], Flags(&TERMINATE)),
    line("Controlled termination caps. (ARM)", &[CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM], Flags(&TERMINATION_ARM)),

    line("Prefer user sync for interop", &[CL_DEVICE_PREFERRED_INTEROP_USER_SYNC], Plain),
    line("Number of simultaneous interops (Intel)", &[CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL], Plain),
    line("Simultaneous interops", &[CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL], ChoiceGroups(&INTEROP)),
    line("Number of P2P devices (AMD)", &[CL_DEVICE_NUM_P2P_DEVICES_AMD], Plain),
    line("P2P devices (AMD)", &[CL_DEVICE_P2P_DEVICES_AMD], Plain).when(Set(CL_DEVICE_NUM_P2P_DEVICES_AMD)),
    line("Profiling timer resolution", &[CL_DEVICE_PROFILING_TIMER_RESOLUTION], Plain).suffix("ns"),
    line("Profiling timer offset since Epoch (AMD)", &[CL_DEVICE_PROFILING_TIMER_OFFSET_AMD], TimeOffset),

    line("Execution capabilities", &[CL_DEVICE_EXECUTION_CAPABILITIES], Checklist(&EXECUTION)),
    line("  Non-uniform work-groups", &[CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT], Plain),
    line("  Work-group collective functions", &[CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT], Plain),
    line("  Sub-group independent forward progress", &[CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS], Plain),
    line("  Thread trace supported (AMD)", &[CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD], Plain),
    line("  Kernel execution timeout (NV)", &[CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV], Plain),
    line("  Concurrent copy and kernel execution (NV)", &[CL_DEVICE_GPU_OVERLAP_NV], Plain),
    line("    Number of async copy engines", &[CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV], Plain),
    line("  Number of async queues (AMD)", &[CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD], Plain).when(RecentAmdGpu),
    line("  Max real-time compute queues (AMD)", &[CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD], Plain).when(RecentAmdGpu),
    line("  Max real-time compute units (AMD)", &[CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD], Plain).when(RecentAmdGpu),
    line("  Scheduling controls (ARM)", &[CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM], Flags(&SCHEDULING_ARM)),
    line("  Supported reg allocs (ARM)", &[CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM], Numbers(", ")).when(ARM_REGISTER_ALLOCATION),
    line("  Max warps/CU (ARM)", &[CL_DEVICE_MAX_WARP_COUNT_ARM], Plain).when(Set(CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM)),
    line("  IL version", &[CL_DEVICE_IL_VERSION], Plain),
    line("  ILs with version", &[CL_DEVICE_ILS_WITH_VERSION], Plain),
    line("  SPIR versions", &[CL_DEVICE_SPIR_VERSIONS], Plain),
    line("printf() buffer size", &[CL_DEVICE_PRINTF_BUFFER_SIZE], Memory),
    line("Built-in kernels", &[CL_DEVICE_BUILT_IN_KERNELS], Plain),
    line("Built-in kernels with version", &[CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION], Plain),
    line("Motion Estimation accelerator version (Intel)", &[CL_DEVICE_ME_VERSION_INTEL], Plain),
    line("  Device-side AVC Motion Estimation version", &[CL_DEVICE_AVC_ME_VERSION_INTEL], Plain),
    line("    Supports texture sampler use", &[CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL], Plain),
    line("    Supports preemption", &[CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL], Plain),
];
